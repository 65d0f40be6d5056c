"""Staff pages for what visitors send: suggestions and reports."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.db.models import QuerySet, TextField
from django.http import HttpRequest
from django.utils.html import format_html

from jester.core.staff import GuardedAdmin, admin_url, report_action
from jester.jokes.admin.shared import (
    StatusFilter,
    links_to,
    retire,
    whole_text,
)
from jester.jokes.duplicates import near_duplicates
from jester.jokes.forms import JokeTextField
from jester.jokes.models import (
    Joke,
    JokeQuerySet,
    Report,
    Status,
    Suggestion,
    check_room_for,
)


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
            found = near_duplicates([each.text for each in page.result_list], jokes)
            for suggestion, twins in zip(page.result_list, found, strict=True):
                suggestion.twins = {pk: jokes[pk] for pk in twins[:3]}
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
