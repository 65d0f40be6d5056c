"""Staff pages for jokes, topics, suggestions and reports."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join

from jester.core.staff import admin_url, report_action
from jester.core.tags import signed
from jester.jokes.models import (
    Joke,
    JokeQuerySet,
    Report,
    Status,
    Suggestion,
    Topic,
    check_room_for,
)
from jester.jokes.text import DuplicateFinder, opening

admin.site.register(Topic)


def whole_text(text: str) -> str:
    return format_html('<div class="joke-text">{}</div>', text)


class StatusFilter(admin.SimpleListFilter):
    title = parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(status.value, status.label) for status in model_admin.statuses]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Joke]) -> QuerySet[Joke]:
        return queryset.filter(status=self.value()) if self.value() else queryset


class JokeForm(forms.ModelForm[Joke]):
    status = forms.ChoiceField(
        choices=Status.choices[:2], help_text="A retired joke is not served, but keeps its ratings."
    )

    class Meta:
        model = Joke
        fields = ["text", "topic", "status"]


@admin.register(Joke)
class JokeAdmin(admin.ModelAdmin[Joke]):
    form = JokeForm
    list_display = ["id", "joke", "topic", "status", "n_ratings", "mean_rating", "rating_spread"]
    list_display_links = ["id", "joke"]
    statuses = [Status.LIVE, Status.RETIRED]
    list_filter = [StatusFilter, "topic"]
    list_select_related = ["topic"]
    list_per_page = 50
    search_fields = ["text", "=source_id"]
    actions = ["retire", "restore"]
    change_list_template = "staff/joke_list.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Joke]:
        return Joke.objects.published()

    def get_readonly_fields(self, request: HttpRequest, obj: Joke | None = None) -> list[str]:
        figures = ["n_ratings", "mean_rating", "rating_spread", "imported_from", "source_id"]
        return figures if obj else []

    def save_model(self, request: HttpRequest, obj: Joke, form: Any, change: bool) -> None:
        check_room_for(not change)
        obj.save(update_fields=JokeForm.Meta.fields if change else None)

    @admin.display(ordering="text")
    def joke(self, joke: Joke) -> str:
        return opening(joke.text, 90)

    @admin.display(description="mean", ordering="mean")
    def mean_rating(self, joke: Joke) -> str:
        return signed(joke.mean)

    @admin.display(description="spread", ordering="spread")
    def rating_spread(self, joke: Joke) -> str:
        return "–" if joke.spread is None else f"{joke.spread:.1f}"

    @admin.action(description="Retire: stop serving, and keep the ratings", permissions=["change"])
    def retire(self, request: HttpRequest, jokes: JokeQuerySet) -> None:
        report_action(self, request, jokes, "Retired")
        jokes.set_status(Status.RETIRED)

    @admin.action(description="Restore: serve again", permissions=["change"])
    def restore(self, request: HttpRequest, jokes: JokeQuerySet) -> None:
        report_action(self, request, jokes, "Restored")
        jokes.set_status(Status.LIVE)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Refuse for jokes in use, without loading their ratings as Django would."""
        jokes = Joke.objects.filter(pk__in=[joke.pk for joke in objs])
        in_use = jokes.filter(Q(n_ratings__gt=0) | Q(gauge_entries__isnull=False)).distinct()[:20]
        # The tally can lag, so the ratings themselves have the last word.
        protected = list(in_use) or list(jokes.filter(pk__in=jokes.answered_ids()))
        reasons = [
            f"“{joke}” has ratings or is in a gauge set. Retire it instead." for joke in protected
        ]
        return [] if protected else list(map(str, jokes)), {"jokes": len(objs)}, set(), reasons


@admin.register(Suggestion)
class SuggestionAdmin(admin.ModelAdmin[Suggestion]):
    fields = ["text", "topic"]
    list_display = ["id", "joke", "topic", "status", "created_at", "looks_like"]
    statuses = [Status.SUGGESTED, Status.REJECTED]
    list_filter = [StatusFilter]
    list_select_related = ["topic"]
    list_per_page = 50
    ordering = ["-status", "pk"]  # those still waiting come first
    actions = ["approve", "reject"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Suggestion]:
        return super().get_queryset(request).filter(status__in=self.statuses)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_changelist_instance(self, request: HttpRequest) -> ChangeList:
        page = super().get_changelist_instance(request)
        if page.result_list:
            jokes = dict(Joke.objects.published().values_list("pk", "text"))
            finder = DuplicateFinder(jokes.items())
            for suggestion in page.result_list:
                suggestion.twins = {pk: jokes[pk] for pk in finder.near(suggestion.text)[:3]}
        return page

    def joke(self, suggestion: Suggestion) -> str:
        return whole_text(suggestion.text)

    @admin.display(description="near-duplicate of")
    def looks_like(self, suggestion: Any) -> str:
        twins = ((admin_url(Joke(pk=pk)), opening(text)) for pk, text in suggestion.twins.items())
        return format_html_join("", '<p class="warning-text"><a href="{}">{}</a></p>', twins)

    @admin.action(description="Approve: start serving", permissions=["change"])
    def approve(self, request: HttpRequest, suggestions: JokeQuerySet) -> None:
        check_room_for(suggestions.count())
        report_action(self, request, suggestions, "Approved")
        suggestions.set_status(Status.LIVE)

    @admin.action(description="Reject", permissions=["change"])
    def reject(self, request: HttpRequest, suggestions: JokeQuerySet) -> None:
        report_action(self, request, suggestions, "Rejected")
        suggestions.set_status(Status.REJECTED)


@admin.register(Report)
class ReportAdmin(admin.ModelAdmin[Report]):
    list_display = ["id", "reported_joke", "reason", "note", "created_at", "closed"]
    list_filter = ["closed", "reason"]
    list_select_related = ["joke"]
    list_per_page = 50
    ordering = ["closed", "-pk"]
    readonly_fields = ["joke", "reason", "note", "created_at"]
    actions = ["uphold", "dismiss"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_retire_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perms(["jokes.change_report", "jokes.change_joke"])

    def reported_joke(self, report: Report) -> str:
        text = whole_text(report.joke.text)
        return format_html('{}<a href="{}">Edit</a>', text, admin_url(report.joke))

    @admin.action(
        description="Retire the joke, and close all reports of it", permissions=["retire"]
    )
    def uphold(self, request: HttpRequest, reports: QuerySet[Report]) -> None:
        jokes = Joke.objects.filter(pk__in=set(reports.values_list("joke", flat=True)))
        report_action(self, request, jokes, "Retired after a report")
        jokes.set_status(Status.RETIRED)
        Report.objects.filter(joke__in=jokes).update(closed=True)

    @admin.action(description="Dismiss: close, and keep the joke", permissions=["change"])
    def dismiss(self, request: HttpRequest, reports: QuerySet[Report]) -> None:
        report_action(self, request, reports, "Dismissed")
        reports.update(closed=True)
