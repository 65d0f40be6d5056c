"""The rating page. Every form that answers a joke is posted here, by a script or the browser."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from jester.core import limits
from jester.core.error_pages import wants_json
from jester.ratings.cookies import renew_token
from jester.ratings.events import Event
from jester.ratings.membership import latest_group
from jester.ratings.models import Action
from jester.ratings.visitors import Visitor
from jester.serving import answering
from jester.serving.choosing import Offer, gauge_progress, standing_offer
from jester.serving.explaining import feedback, stored_feedback
from jester.serving.replies import reply
from jester.serving.views.answer_form import read_answer, warn_if_untouched
from jester.serving.views.visiting import BAR, form_fields, personal, posted, with_a_rater
from jester.training.snapshot import Snapshot, current


@require_http_methods(["GET", "HEAD", "POST"])
@personal
def rate(request: HttpRequest, visitor: Visitor) -> HttpResponse:
    if request.method == "POST":
        return _take_answer(request, visitor)
    snapshot = current()
    renew_token(request)
    state = _state(request, snapshot, visitor, standing_offer(snapshot, visitor))
    told = stored_feedback(snapshot, visitor, request.GET.get("done", ""))
    context = {**state, "feedback": told, "bar": BAR, "group": latest_group(visitor)}
    return render(request, "visitor/rate.html", context)


def _take_answer(request: HttpRequest, visitor: Visitor) -> HttpResponse:
    form = posted(request)
    asked = read_answer(form)
    if warn_if_untouched(request, form):
        return _back(request, asked.joke_id)
    limits.RATINGS.spend(request)
    snapshot = answering.snapshot_knowing(asked.joke_id)
    if asked.action in (Action.RATE, Action.SKIP):
        visitor = with_a_rater(request, visitor)
    outcome = answering.answer(snapshot, visitor, asked)
    told, event = feedback(snapshot, asked, outcome), outcome.result
    if wants_json(request):
        state = _state(request, snapshot, outcome.visitor, outcome.next)
        return reply(**state, feedback=told._asdict(), stored=isinstance(event, Event))
    if isinstance(event, Event):
        return _back(request, asked.joke_id, done=event.number)
    messages.info(request, f"{told.verdict} {told.why}")
    return _back(request, asked.joke_id)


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
        "joke": offer and offer.joke.for_a_page(),
        "gauge_done": done,
        "gauge_size": size,
        "just_placed": bool(offer and rated) and done == size == len(visitor.answers),
        "progress": f"Warm-up: {done + 1} of {size}" if done < size else f"{rated} rated",
        **form_fields(request, visitor),
    }
