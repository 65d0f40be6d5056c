"""The address that a group's members are given."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from jester.core import limits
from jester.core.errors import NotFoundError
from jester.groups.class_map import ClassMap
from jester.ratings import membership
from jester.ratings.cookies import (
    logged_in_user_id,
    renew_token,
    set_lasting_cookie,
    study_tokens,
    token_of,
)
from jester.ratings.models import RaterGroup
from jester.ratings.visitors import Visitor, find_by_token, new_token
from jester.serving.views.visiting import form_fields, personal

PANELS_PARAMETERS = ["PROLIFIC_PID", "workerId"]


@require_safe
def ask_for_code(request: HttpRequest) -> HttpResponse:
    code = request.GET.get("code", "")
    try:
        return redirect(RaterGroup.with_code(code).join_path)
    except NotFoundError as error:
        return render(request, "groups/code.html", {"code": code, "fault": code and error})


@never_cache
def join(request: HttpRequest, code: str) -> HttpResponse:
    group = RaterGroup.with_code(code)
    return _consent(request, group) if group.is_study else _join_class(request, group=group)


@personal
def _join_class(request: HttpRequest, visitor: Visitor, group: RaterGroup) -> HttpResponse:
    is_member = group.members.filter(rater=visitor.rater_id or 0).exists()
    if request.method == "POST":
        if not is_member:
            limits.NEW_RATERS.spend(request)
            membership.join_as_oneself(
                group, token_of(request), logged_in_user_id(request), visitor
            )
        return redirect("rate")
    if is_member:
        class_map = ClassMap(group)
        context = {"group": group, "map": class_map, "plane": class_map.chart(visitor.rater_id)}
        return render(request, "groups/member.html", context)
    membership.check_may_join(group)
    renew_token(request)
    context = {"group": group, "n_ratings": len(visitor.ratings), **form_fields(request, visitor)}
    return render(request, "groups/join.html", context)


def _consent(request: HttpRequest, group: RaterGroup) -> HttpResponse:
    names = [group.protocol.id_parameter] if group.protocol.id_parameter else PANELS_PARAMETERS
    given = {name.lower(): value.strip() for name, value in request.GET.dict().items()}
    name = next((name for name in names if given.get(name.lower())), "")
    participant = given[name.lower()] if name else ""

    known = find_by_token(study_tokens(request).get(group.code, "")) or Visitor()
    member = group.members.filter(rater=known.rater_id or 0).first()
    if member and participant in ("", member.participant):
        return redirect("study", group.code)
    if "decline" in request.POST:
        return render(request, "groups/declined.html", {"group": group})
    membership.check_may_join(group, participant)
    if "agree" not in request.POST:
        return render(request, "groups/consent.html", {"group": group})
    limits.NEW_RATERS.spend(request)
    token, response = new_token(), redirect("study", group.code)
    membership.join_afresh(group, token, participant, name)
    set_lasting_cookie(response, settings.STUDY_COOKIE_PREFIX + group.code, token)
    return response
