"""The staff page for raters, where flags are reviewed."""

from typing import Any

from django.contrib import admin
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join

from jester.core.models import Site
from jester.core.staff import report_action
from jester.core.tags import signed
from jester.ratings.models import STEPS, Rater, Rating, Standing, moment_of
from jester.ratings.personal_data import erase

SHOWN_RATINGS = 30


class FlagFilter(admin.SimpleListFilter):
    title = parameter_name = "standing"
    groups = {
        "flagged": [Standing.TOO_FAST, Standing.ONE_VALUE],
        "trusted": [Standing.TRUSTED],
        "excluded": [Standing.EXCLUDED],
    }

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        labels = ["Flagged as a script", Standing.TRUSTED.label, Standing.EXCLUDED.label]
        return list(zip(self.groups, map(str, labels), strict=True))

    def queryset(self, request: HttpRequest, queryset: QuerySet[Rater]) -> QuerySet[Rater]:
        standings = self.groups.get(self.value() or "")
        return queryset.filter(standing__in=standings) if standings else queryset


@admin.register(Rater)
class RaterAdmin(admin.ModelAdmin[Rater]):
    list_display = ["__str__", "standing", "n_ratings", "created_at", "source"]
    list_filter = [FlagFilter]
    list_select_related = ["source"]
    list_per_page = 50
    sortable_by = ["created_at"]
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    fields = readonly_fields = ("standing", "created_at", "source", "gauge_set", "latest_ratings")
    actions = ["trust", "leave_out", "judge_automatically"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Rater]:
        counts = (
            Rating.objects.filter(rater=OuterRef("pk")).values("rater").annotate(n=Count("value"))
        )
        return Rater.objects.visible().annotate(n_ratings=Subquery(counts.values("n")))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        actions = super().get_actions(request)
        actions.pop("delete_selected", None)  # it would load every rater and rating
        return actions

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        return [f"{rater}, with {rater.n_ratings or 0} ratings" for rater in objs], {}, set(), []

    def delete_model(self, request: HttpRequest, obj: Rater) -> None:
        erase(obj.pk)

    @admin.display(description="ratings")
    def n_ratings(self, rater: Any) -> int:
        return rater.n_ratings or 0

    def latest_ratings(self, rater: Rater) -> str:
        latest = rater.ratings.exclude(value=None).select_related("joke").order_by("-number")
        rows = (
            (
                f"{moment_of(each.rated_at):%F %T}" if each.rated_at else "imported",
                signed((each.value or 0) / STEPS, 2),
                each.joke,
            )
            for each in latest[:SHOWN_RATINGS]
        )
        cells = format_html_join("", "<tr><td>{}</td><td>{}</td><td>{}</td></tr>", rows)
        return format_html("<table>{}</table>", cells)

    def _set(self, request: HttpRequest, raters: QuerySet[Rater], standing: Standing) -> None:
        report_action(
            self, request, raters.exclude(standing=standing), f"Marked “{standing.label}”"
        )
        raters.update(standing=standing)
        Site.note_data_change()

    @admin.action(description="Trust: always use in training", permissions=["change"])
    def trust(self, request: HttpRequest, raters: QuerySet[Rater]) -> None:
        self._set(request, raters, Standing.TRUSTED)

    @admin.action(description="Leave out of training, and keep the ratings", permissions=["change"])
    def leave_out(self, request: HttpRequest, raters: QuerySet[Rater]) -> None:
        self._set(request, raters, Standing.EXCLUDED)

    @admin.action(description="Go back to automatic screening", permissions=["change"])
    def judge_automatically(self, request: HttpRequest, raters: QuerySet[Rater]) -> None:
        self._set(request, raters, Standing.ORDINARY)
