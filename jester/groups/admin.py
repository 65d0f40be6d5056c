"""Staff pages for classes and studies."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path

from jester.core.errors import UserError
from jester.core.models import Site
from jester.core.staff import GuardedAdmin, admin_url, report_action
from jester.groups.forms import GroupForm, ProtocolForm
from jester.groups.participants import as_csv, participants
from jester.ratings import membership
from jester.ratings.models import Protocol, RaterGroup
from jester.ratings.models.groups import new_screen_key
from jester.research import datasets, tables
from jester.research.running import Evaluation
from jester.transfer.downloads import EXPORT_RATINGS

SHOWN_PARTICIPANTS = 200
MOST_EVALUATED = 2000  # members, while staff wait for the page


def has_begun(group: RaterGroup | None) -> bool:
    return bool(group and group.pk and group.members.exists())


class ProtocolInline(admin.StackedInline[Protocol, RaterGroup]):
    model = Protocol
    form = ProtocolForm
    extra = 0
    verbose_name_plural = "For a study: its protocol, which is fixed once someone has begun"

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return not has_begun(obj) and super().has_add_permission(request, obj)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return not has_begun(obj) and super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return not has_begun(obj) and super().has_delete_permission(request, obj)


@admin.register(RaterGroup)
class GroupAdmin(GuardedAdmin[RaterGroup]):
    form = GroupForm
    inlines = [ProtocolInline]
    change_form_template = "staff/group.html"
    list_display = ["name", "code", "kind", "n_members", "closed", "left_out", "created_at"]
    search_fields = ["name", "code"]
    ordering = ["-pk"]
    actions = ["withdraw_screen", "new_screen"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[RaterGroup]:
        return RaterGroup.objects.select_related("protocol").annotate(n_members=Count("members"))

    def get_readonly_fields(self, request: HttpRequest, obj: RaterGroup | None = None) -> list[str]:
        return ["gauge_set"] if has_begun(obj) else []

    def shown_state(self, item: RaterGroup) -> object:
        protocol = list(Protocol.objects.filter(group=item).values())
        return super().shown_state(item), item.screen_key, protocol, has_begun(item)

    @admin.display(description="members")
    def n_members(self, group: Any) -> int:
        return int(group.n_members)

    def kind(self, group: RaterGroup) -> str:
        return "Study" if group.is_study else "Class"

    def save_model(self, request: HttpRequest, obj: RaterGroup, form: Any, change: bool) -> None:
        obj.save(update_fields=form.changed_data if change else None)
        if "left_out" in form.changed_data:
            Site.note_data_change()

    def response_add(self, request: HttpRequest, obj: RaterGroup, *_: Any, **__: Any) -> Any:
        self.message_user(request, f"Made the group. Its code is {obj.code}.")
        return redirect(admin_url(obj))

    def response_post_save_change(self, request: HttpRequest, obj: RaterGroup) -> Any:
        return redirect(admin_url(obj))

    def render_change_form(
        self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any
    ) -> Any:
        if (group := context["original"]) and group.is_study:
            rows = participants(group)
            context["participants"] = rows[::-1][:SHOWN_PARTICIPANTS]
            context["n_finished"] = sum(row.finished for row in rows)
        return super().render_change_form(request, context, *args, **kwargs)

    def buttons_for(self, item: RaterGroup) -> dict[str, str]:
        if item.screen_key:
            return {"withdraw_screen": "Withdraw the screen’s link"}
        return {"new_screen": "Make a new link to the screen"}

    @admin.action(description="Withdraw the screen’s link", permissions=["change"])
    def withdraw_screen(self, request: HttpRequest, groups: QuerySet[RaterGroup]) -> None:
        report_action(self, request, groups.exclude(screen_key=""), "Withdrew the screen’s link")
        groups.update(screen_key="")

    @admin.action(description="Make a new link to the screen", permissions=["change"])
    def new_screen(self, request: HttpRequest, groups: QuerySet[RaterGroup]) -> None:
        report_action(self, request, groups, "Made a new link to the screen")
        for group in groups:
            RaterGroup.objects.filter(pk=group.pk).update(screen_key=new_screen_key())

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        actions = super().get_actions(request)
        actions.pop("delete_selected", None)  # each needs its own word on whose ratings go
        return actions

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        [group] = objs
        going = len(membership.raters_of_this_group_alone(group))
        lines = [
            f"The group, with every participant’s id, and {going} raters with all their answers.",
            f"Its other {group.n_members - going} members keep their ratings: "
            "they had rated before, or have an account or another group.",
        ]
        return lines, {}, set(), []

    def delete_model(self, request: HttpRequest, obj: RaterGroup) -> None:
        membership.delete_group(obj)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("<int:pk>/participants.csv", view(self.download), name="participants"),
            path("<int:pk>/evaluation/", view(self.evaluate), name="evaluate_group"),
            *super().get_urls(),
        ]

    def download(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not request.user.has_perm(EXPORT_RATINGS):
            raise PermissionDenied
        group = get_object_or_404(RaterGroup.objects.exclude(protocol=None), pk=pk)
        headers = {"Content-Disposition": f'attachment; filename="{group.code}-participants.csv"'}
        return HttpResponse(as_csv(participants(group)), "text/csv; charset=utf-8", headers=headers)

    def evaluate(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        group = get_object_or_404(RaterGroup, pk=pk)
        try:
            if group.members.count() > MOST_EVALUATED:
                raise UserError(f"With over {MOST_EVALUATED:,} members, use the command.")
            evaluation = Evaluation(datasets.of_site(group))
            text = evaluation.with_notes(tables.results_tables(evaluation.run(), evaluation.top))
        except UserError as error:
            text = str(error)
        title = f"Evaluation of {group}"
        return self.show(request, "staff/evaluation.html", title, group=group, text=text)
