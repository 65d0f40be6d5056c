"""Staff pages for jokes, topics, suggestions and reports."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.views.main import ChangeList
from django.db.models import Q, QuerySet, TextField
from django.http import HttpRequest
from django.utils import timezone
from django.utils.html import format_html, format_html_join

from jester.core.staff import GuardedAdmin, admin_url, report_action
from jester.core.tags import signed
from jester.jokes.forms import JokeTextField
from jester.jokes.gauge_sets import active_gauge_set
from jester.jokes.models import (
    DailyJoke,
    Joke,
    JokeQuerySet,
    Report,
    Status,
    Suggestion,
    Topic,
    check_room_for,
)
from jester.jokes.text import DuplicateFinder, opening

admin.site.register(Topic, GuardedAdmin)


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


class JokeForm(forms.ModelForm[Joke]):
    status = forms.ChoiceField(
        choices=Status.choices[:2], help_text="A retired joke is not served, but keeps its ratings."
    )

    class Meta:
        model = Joke
        fields = ["text", "topic", "status", "adult", "language", "credit", "live_at"]
        field_classes = {"text": JokeTextField}

    def clean(self) -> None:
        live_at = self.cleaned_data.get("live_at")
        if live_at and live_at > timezone.now() and self.cleaned_data.get("status") == Status.LIVE:
            self.cleaned_data["status"] = Status.SCHEDULED


@admin.register(Joke)
class JokeAdmin(GuardedAdmin[Joke]):
    form = JokeForm
    list_display = ["id", "joke", "topic", "status", "n_ratings", "mean_rating", "rating_spread"]
    list_display_links = ["id", "joke"]
    statuses = [Status.LIVE, Status.RETIRED, Status.SCHEDULED]
    list_filter = [StatusFilter, "adult", "topic", "language"]
    list_select_related = ["topic"]
    list_per_page = 50
    search_fields = ["text"]
    actions = ["retire", "restore"]
    change_list_template = "staff/joke_list.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Joke]:
        return Joke.objects.filter(status__in=self.statuses)

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        term = search_term.strip()
        by_id = Q(pk=term) if term.isdecimal() and len(term) < 10 else Q()
        return queryset.search(term) | queryset.filter(by_id | Q(source_id=term)), False

    def get_exclude(self, request: HttpRequest, obj: Joke | None = None) -> list[str]:
        """A joke that has been out may have ratings, so it cannot go back to waiting."""
        return ["live_at"] if obj and obj.status != Status.SCHEDULED else []

    def get_readonly_fields(self, request: HttpRequest, obj: Joke | None = None) -> list[str]:
        figures = ["n_ratings", "mean_rating", "rating_spread", "imported_from", "source_id"]
        return figures if obj else []

    def save_model(self, request: HttpRequest, obj: Joke, form: Any, change: bool) -> None:
        check_room_for(not change)
        obj.retired_by_undo &= "status" not in form.changed_data
        obj.save(
            update_fields=[*JokeForm.Meta.fields, "folded_text", "retired_by_undo"]
            if change
            else None
        )
        if "text" in form.changed_data:
            others = dict(Joke.objects.published().exclude(pk=obj.pk).values_list("pk", "text"))
            if twins := DuplicateFinder(others.items()).near(obj.text)[:3]:
                links = links_to({pk: others[pk] for pk in twins})
                messages.warning(request, format_html("This is much the same as: {}", links))
        if {"status", "adult"} & {*form.changed_data}:
            warn_of_a_thin_gauge(request, [obj.pk])

    def view_on_site(self, joke: Joke) -> str | None:
        return joke.get_absolute_url() if Joke.objects.shown().filter(pk=joke.pk).exists() else None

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
        retire(self, request, jokes, "Retired")

    @admin.action(description="Restore: serve again", permissions=["change"])
    def restore(self, request: HttpRequest, jokes: JokeQuerySet) -> None:
        report_action(self, request, jokes.filter(status=Status.RETIRED), "Restored")
        jokes.filter(status=Status.RETIRED).set_status(Status.LIVE)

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


class DailyJokeForm(forms.ModelForm[DailyJoke]):
    def clean_joke(self) -> Joke:
        joke: Joke = self.cleaned_data["joke"]
        if joke.adult or joke.status not in (Status.LIVE, Status.SCHEDULED):
            raise forms.ValidationError("Choose a joke that anyone can be shown.")
        return joke


@admin.register(DailyJoke)
class DailyJokeAdmin(GuardedAdmin[DailyJoke]):
    form = DailyJokeForm
    list_display = ["date", "joke"]
    list_select_related = ["joke"]
    raw_id_fields = ["joke"]


@admin.register(Suggestion)
class SuggestionAdmin(GuardedAdmin[Suggestion]):
    fields = ["text", "topic", "adult", "language", "credit"]
    formfield_overrides = {TextField: {"form_class": JokeTextField}}
    list_display = ["id", "joke", "topic", "status", "created_at"]
    list_display_links = ["id"]
    view_on_site = False
    statuses = [Status.SUGGESTED, Status.REJECTED]
    list_filter = [StatusFilter]
    list_select_related = ["topic"]
    list_per_page = 50
    ordering = ["-status", "pk"]  # those still waiting come first
    actions = ["approve", "reject", "reconsider"]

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

    def joke(self, suggestion: Any) -> str:
        warning = format_html(
            '<p class="warning-text">Much the same as: {}</p>', links_to(suggestion.twins)
        )
        return format_html("{}{}", whole_text(suggestion.text), warning if suggestion.twins else "")

    def buttons_for(self, suggestion: Suggestion) -> dict[str, str]:
        if suggestion.status == Status.REJECTED:
            return {"reconsider": "Put it back in the queue"}
        return {"approve": "Approve", "reject": "Reject"}

    @admin.action(description="Approve: start serving", permissions=["change"])
    def approve(self, request: HttpRequest, suggestions: JokeQuerySet) -> None:
        suggestions = suggestions.filter(status=Status.SUGGESTED)
        check_room_for(suggestions.count())
        report_action(self, request, suggestions, "Approved")
        suggestions.set_status(Status.LIVE)

    @admin.action(description="Reject", permissions=["change"])
    def reject(self, request: HttpRequest, suggestions: JokeQuerySet) -> None:
        report_action(self, request, suggestions.filter(status=Status.SUGGESTED), "Rejected")
        suggestions.set_status(Status.REJECTED)

    @admin.action(description="Put rejected ones back in the queue", permissions=["change"])
    def reconsider(self, request: HttpRequest, suggestions: JokeQuerySet) -> None:
        report_action(self, request, suggestions.filter(status=Status.REJECTED), "Put back")
        suggestions.set_status(Status.SUGGESTED)


@admin.register(Report)
class ReportAdmin(GuardedAdmin[Report]):
    list_display = ["id", "reported_joke", "reason", "created_at", "closed"]
    list_filter = ["closed", "reason"]
    list_select_related = ["joke"]
    list_per_page = 50
    ordering = ["closed", "-pk"]
    fields = ("reported_joke", "reason", "created_at", "closed")
    readonly_fields = ["reported_joke", "reason", "created_at"]
    actions = ["uphold", "dismiss"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_retire_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perms(["jokes.change_report", "jokes.change_joke"])

    def reported_joke(self, report: Report) -> str:
        text = whole_text(report.joke.text)
        note = (
            format_html('<p class="joke-text"><b>Their note:</b> {}</p>', report.note)
            if report.note
            else ""
        )
        return format_html('{}{}<a href="{}">Edit the joke</a>', text, note, admin_url(report.joke))

    def buttons_for(self, report: Report) -> dict[str, str]:
        return {} if report.closed else {"uphold": "Retire the joke", "dismiss": "Dismiss"}

    @admin.action(
        description="Retire the joke, and close all reports of it", permissions=["retire"]
    )
    def uphold(self, request: HttpRequest, reports: QuerySet[Report]) -> None:
        jokes = Joke.objects.filter(
            pk__in=set(reports.filter(closed=False).values_list("joke", flat=True))
        )
        retire(self, request, jokes, "Retired after a report")
        Report.objects.filter(joke__in=jokes).update(closed=True)

    @admin.action(description="Dismiss: close, and keep the joke", permissions=["change"])
    def dismiss(self, request: HttpRequest, reports: QuerySet[Report]) -> None:
        report_action(self, request, reports.filter(closed=False), "Dismissed")
        reports.update(closed=True)
