"""A participant's pages: the jokes, the attention check, and the end."""

from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from jester.core import limits
from jester.core.database import writing
from jester.core.error_pages import wants_json
from jester.core.errors import ConflictError, ForbiddenError, UserError
from jester.ratings.cookies import study_tokens
from jester.ratings.events import Event
from jester.ratings.models import SCALE, Member, RaterGroup
from jester.ratings.personal_data import erase
from jester.ratings.visitors import Visitor, find_by_token
from jester.serving import answering
from jester.serving.choosing import Offer, standing_offer
from jester.serving.completion import completion
from jester.serving.replies import reply
from jester.serving.views.answer_form import read_answer, warn_if_untouched
from jester.serving.views.visiting import (
    BAR,
    View,
    VisitorView,
    call_privately,
    form_fields,
    posted,
)
from jester.training.snapshot import current

PASSING = SCALE[0] + 0.15 * (SCALE[1] - SCALE[0])  # the highest tap that is at the far left


def for_participants(view: VisitorView) -> View:
    @wraps(view)
    def with_participant(request: HttpRequest, code: str) -> HttpResponse:
        visitor = find_by_token(study_tokens(request).get(code, ""))
        if not (visitor and visitor.study_id):
            if request.method == "POST":
                raise ConflictError("Nothing was changed: this browser is not in the study.")
            return redirect("join", code)
        return call_privately(view, request, visitor, code=code)

    return with_participant


@for_participants
def take_part(request: HttpRequest, visitor: Visitor, code: str) -> HttpResponse:
    if request.method == "POST":
        return _take_answer(request, visitor, code)
    state = _state(request, visitor, standing_offer(current(), visitor))
    context = {**state, "group": RaterGroup.with_code(code), "bar": BAR}
    if state["joke"]:
        return render(request, "groups/study.html", context)
    if _check_is_due(visitor):
        return render(request, "groups/check.html", context)
    return render(request, "groups/end.html", context | {"completion": completion(visitor)})


def _take_answer(request: HttpRequest, visitor: Visitor, code: str) -> HttpResponse:
    form = posted(request)
    asked = read_answer(form)
    if warn_if_untouched(request, form):
        return redirect("study", code)
    limits.RATINGS.spend(request)
    try:
        outcome = answering.answer(answering.snapshot_knowing(asked.joke_id), visitor, asked)
        visitor, offer, stored = outcome.visitor, outcome.next, isinstance(outcome.result, Event)
    except ForbiddenError:
        if not (wants_json(request) and asked.joke_id in visitor.answers):
            raise
        offer, stored = standing_offer(current(), visitor), False  # a stale tab catches up
    if not wants_json(request):
        return redirect("study", code)
    verdict = "" if stored else "You had answered that joke already, and that answer stands."
    return reply(**_state(request, visitor, offer), stored=stored, feedback={"verdict": verdict})


def _state(request: HttpRequest, visitor: Visitor, offer: Offer | None) -> dict[str, Any]:
    """With no joke, the page loads again, to show the check or the end."""
    done = len(visitor.answers)
    length = current().study(visitor.study_id or 0).length(visitor.answers)
    return {
        "joke": None if _check_is_due(visitor) else offer and offer.joke.for_a_page(),
        "done": done,
        "length": length,
        "progress": f"Joke {done + 1} of {length}",
        **form_fields(request, visitor),
    }


def _check_is_due(visitor: Visitor) -> bool:
    study = current().study(visitor.study_id or 0)
    return (
        study.has_check
        and 2 * len(visitor.answers) >= study.length(visitor.answers)
        and Member.objects.filter(rater=visitor.rater_id or 0, passed_check=None).exists()
    )


@require_POST
@for_participants
def check(request: HttpRequest, visitor: Visitor, code: str) -> HttpResponse:
    if _check_is_due(visitor) and not warn_if_untouched(request, request.POST):
        try:
            passed = float(request.POST.get("value", "")) <= PASSING
        except ValueError:
            raise UserError("The check needs a place on the bar.") from None
        with writing():
            waiting = Member.objects.filter(rater=visitor.rater_id or 0, passed_check=None)
            waiting.update(passed_check=passed)
    return redirect("study", code)


@for_participants
def leave(request: HttpRequest, visitor: Visitor, code: str) -> HttpResponse:
    context = {"group": RaterGroup.with_code(code), **form_fields(request, visitor)}
    if request.method != "POST":
        return render(request, "groups/leave.html", context)
    erase(visitor.rater_id)
    messages.success(request, "You have left the study. Your answers and your id are deleted.")
    response = redirect("home")
    response.delete_cookie(settings.STUDY_COOKIE_PREFIX + code, settings.SESSION_COOKIE_PATH)
    return response
