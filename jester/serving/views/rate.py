"""The rating page. Its form is posted by rate.js, which asks for JSON, or by the browser itself."""

from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from jester.core import limits
from jester.core.error_pages import wants_json
from jester.core.errors import UserError
from jester.ratings import visitors
from jester.ratings.cookies import renew_token, token_of
from jester.ratings.models import Rating
from jester.ratings.visitors import Answer, Visitor
from jester.serving import answering
from jester.serving.choosing import Offer, gauge_progress, standing_offer
from jester.serving.explaining import feedback
from jester.serving.replies import reply
from jester.serving.views.visiting import owner_mark, personal
from jester.training.snapshot import Snapshot, current

RETURN_PAGES = {"history", "joke"}


@require_http_methods(["GET", "HEAD", "POST"])
@personal
def rate(request: HttpRequest, visitor: Visitor) -> HttpResponse:
    if request.method == "POST":
        return take_answer(request, visitor, request.POST.dict())
    snapshot = current()
    renew_token(request)
    state = _state(snapshot, visitor, standing_offer(snapshot, visitor))
    if "answered" in request.GET:
        state["feedback"] = _stored_feedback(snapshot, visitor)
    return render(request, "visitor/rate.html", {**state, "owner": owner_mark(request)})


def take_answer(request: HttpRequest, visitor: Visitor, form: Mapping[str, Any]) -> HttpResponse:
    action, joke_id, value = _parse(form)
    limits.RATINGS.spend(request)
    snapshot, told = answering.snapshot_knowing(joke_id), None
    if action == "undo":
        offer = answering.undo(snapshot, visitor, joke_id)
    else:
        if visitor.rater_id is None:
            limits.NEW_RATERS.spend(request)
            visitor = visitors.create_rater(
                token_of(request), visitor.gauge_set_id, request.user.pk
            )
        answer, because_of, offer = answering.answer(snapshot, visitor, joke_id, value)
        told = feedback(snapshot, visitor, answer, because_of)
    if wants_json(request):
        return reply(**_state(snapshot, visitor, offer), feedback=told)
    return _redirect(request, joke_id, stored=told is not None)


def _parse(form: Mapping[str, Any]) -> tuple[str, int, int | None]:
    action = form.get("action", "rate")
    try:
        joke_id = int(form.get("joke", ""))
        if action in ("skip", "undo"):
            return action, joke_id, None
        return action, joke_id, visitors.hundredths(float(form.get("value", "")))
    except ValueError:
        raise UserError("A rating needs a joke, and a number from -10 to 10.") from None


def _redirect(request: HttpRequest, joke_id: int, stored: bool) -> HttpResponse:
    page = request.POST.get("return")
    if page not in RETURN_PAGES:
        return redirect("/rate/?answered" if stored else "rate")
    messages.success(request, "Rating saved." if stored else "Rating removed.")
    if page == "joke":
        return redirect("joke", joke_id)
    return redirect(f"/history/?{request.GET.urlencode()}")


def _state(snapshot: Snapshot, visitor: Visitor, offer: Offer | None) -> dict[str, Any]:
    done, size = gauge_progress(snapshot, visitor)
    rated = len(visitor.answers) - list(visitor.answers.values()).count(None)
    return {
        "joke": offer and {"id": offer.joke.id, "text": offer.joke.text},
        "gauge_done": done,
        "gauge_size": size,
        "just_placed": bool(offer and rated) and done == size == len(visitor.answers),
        "progress": f"Warm-up: {done + 1} of {size}" if done < size else f"{rated} rated",
        "last": next(reversed(visitor.answers), None),
    }


def _stored_feedback(snapshot: Snapshot, visitor: Visitor) -> dict[str, str] | None:
    *earlier, latest = visitor.answers or [0]
    if not (row := Rating.objects.filter(pk=(visitor.rater_id or 0, latest)).first()):
        return None
    before = {joke_id: visitor.answers[joke_id] for joke_id in earlier}
    because_of = snapshot.model_for(visitor.rater_id).forecast(before, latest).because_of
    return feedback(
        snapshot, visitor, Answer(row.value, row.reason, predicted=row.predicted), because_of
    )
