"""The rating page. Every form that answers a joke is posted here, by a script or the browser."""

from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from jester.core import limits
from jester.core.error_pages import wants_json
from jester.core.errors import UserError
from jester.ratings import visitors
from jester.ratings.cookies import logged_in_user_id, renew_token, token_of
from jester.ratings.events import Event, hundredths
from jester.ratings.models import SCALE, Action
from jester.ratings.visitors import Visitor
from jester.serving import answering
from jester.serving.answering import MAX_MILLISECONDS, Wish
from jester.serving.choosing import Offer, gauge_progress, standing_offer
from jester.serving.explaining import feedback, stored_feedback
from jester.serving.replies import reply
from jester.serving.views.visiting import BAR, form_fields, personal, posted
from jester.training.snapshot import Snapshot, current

ACTIONS = {action.label: action for action in Action if action != Action.CHANGE}


@require_http_methods(["GET", "HEAD", "POST"])
@personal
def rate(request: HttpRequest, visitor: Visitor) -> HttpResponse:
    if request.method == "POST":
        return _take_answer(request, visitor)
    snapshot = current()
    renew_token(request)
    state = _state(request, snapshot, visitor, standing_offer(snapshot, visitor))
    told = stored_feedback(snapshot, visitor, request.GET.get("done", ""))
    return render(request, "visitor/rate.html", {**state, "feedback": told, "bar": BAR})


def _take_answer(request: HttpRequest, visitor: Visitor) -> HttpResponse:
    form = posted(request)
    wish = _parse(form)
    if wish.action == Action.RATE and form["value"] == BAR.untouched:
        messages.warning(
            request, "Nothing was stored. Move the handle along the bar, then press Rate."
        )
        return _back(request, wish.joke_id)
    limits.RATINGS.spend(request)
    snapshot = answering.snapshot_knowing(wish.joke_id)
    if visitor.rater_id is None and wish.action in (Action.RATE, Action.SKIP):
        limits.NEW_RATERS.spend(request)
        visitor = visitors.create_rater(
            visitor.gauge_set_id, token_of(request), logged_in_user_id(request)
        )
    outcome = answering.answer(snapshot, visitor, wish)
    told, event = feedback(snapshot, wish, outcome), outcome.result
    if wants_json(request):
        state = _state(request, snapshot, outcome.visitor, outcome.next)
        return reply(**state, feedback=told._asdict(), stored=isinstance(event, Event))
    if isinstance(event, Event):
        return _back(request, wish.joke_id, done=event.number)
    messages.info(request, f"{told.verdict} {told.why}")
    return _back(request, wish.joke_id)


def _parse(form: Mapping[str, Any]) -> Wish:
    def number(name: str) -> int | None:
        return (
            min(max(int(text), 0), MAX_MILLISECONDS) if (text := form.get(name, "")) != "" else None
        )

    try:
        action = ACTIONS[form.get("action", "rate")]
        return Wish(
            action,
            joke_id=int(form.get("joke", "")),
            value=hundredths(float(form.get("value", ""))) if action == Action.RATE else None,
            undoes=number("undoes") if action == Action.UNDO else None,
            response_ms=number("response_ms"),
            screen=number("screen"),
            tap=number("tap"),
            seen=number("seen") or 0,
            waited_ms=number("waited_ms") or 0,
        )
    except (KeyError, ValueError, TypeError, OverflowError):
        raise UserError(
            f"A rating needs a joke, and a number from {SCALE[0]:g} to {SCALE[1]:g}."
        ) from None


def _back(request: HttpRequest, joke_id: int, done: int | None = None) -> HttpResponse:
    """To the page that the form was on, which tells of the answer numbered `done`."""
    pages = {"history": reverse("history"), "joke": reverse("joke", args=[abs(joke_id)])}
    query = request.GET.copy()
    query.setlist("done", [str(done)] if done else [])
    page = pages.get(request.POST.get("return", ""), reverse("rate"))
    return redirect(f"{page}?{query.urlencode()}".rstrip("?"))


def _state(
    request: HttpRequest, snapshot: Snapshot, visitor: Visitor, offer: Offer | None
) -> dict[str, Any]:
    done, size = gauge_progress(snapshot, visitor)
    rated = len(visitor.answers) - list(visitor.answers.values()).count(None)
    return {
        "joke": offer and {"id": offer.joke.id, "text": offer.joke.text},
        "gauge_done": done,
        "gauge_size": size,
        "just_placed": bool(offer and rated) and done == size == len(visitor.answers),
        "progress": f"Warm-up: {done + 1} of {size}" if done < size else f"{rated} rated",
        **form_fields(request, visitor),
    }
