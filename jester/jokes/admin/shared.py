"""What the pages for jokes and for moderating have in common."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join

from jester.core.staff import admin_url, report_action
from jester.jokes.gauge_sets import active_gauge_set
from jester.jokes.models import (
    Joke,
    JokeQuerySet,
    Status,
)
from jester.jokes.text import opening


def whole_text(text: str) -> str:
    return format_html('<div class="joke-text">{}</div>', text)


def links_to(jokes: dict[int, str]) -> str:
    links = ((admin_url(Joke(pk=pk)), opening(text)) for pk, text in jokes.items())
    return format_html_join(" ", '<a href="{}">{}</a>', links)


def retire(
    page: admin.ModelAdmin[Any], request: HttpRequest, jokes: JokeQuerySet, done: str
) -> None:
    ids = list(jokes.live().values_list("pk", flat=True))
    report_action(page, request, jokes.live(), done)
    jokes.live().set_status(Status.RETIRED)
    warn_of_a_thin_gauge(request, ids)


def warn_of_a_thin_gauge(request: HttpRequest, changed_ids: list[int]) -> None:
    if not (active := active_gauge_set()):
        return
    jokes, live = active.joke_ids(), active.live_joke_ids()
    if set(changed_ids) & (set(jokes) - set(live)):
        remedy = (
            "The site will pick another when it next trains."
            if active.picked_by_site
            else "Consider activating another."
        )
        left = (
            f"{len(live)} of its {len(jokes)} jokes"
            if live
            else "no jokes, so newcomers get no warm-up"
        )
        messages.warning(request, f"The active gauge set now has {left}. {remedy}")


class StatusFilter(admin.SimpleListFilter):
    title = parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(status.value, status.label) for status in model_admin.statuses]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Joke]) -> QuerySet[Joke]:
        return queryset.filter(status=self.value()) if self.value() else queryset
