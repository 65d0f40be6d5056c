"""Browsing, suggesting and reporting jokes."""

import numpy as np
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from jester.core import limits
from jester.jokes.catalogue import CachedJoke
from jester.jokes.models import Joke, JokeQuerySet, Status, Topic
from jester.ratings.cookies import renew_token, token_of
from jester.ratings.models import Action
from jester.ratings.visitors import Visitor
from jester.serving.answer_rules import AnswerRequest
from jester.serving.answering import answer, snapshot_knowing
from jester.serving.choosing import audience_of
from jester.serving.crowd import everyone_else
from jester.serving.explaining import stored_feedback
from jester.serving.forms import ReportForm, SuggestionForm
from jester.serving.views.visiting import BAR, form_fields, personal, with_a_rater
from jester.training.snapshot import Snapshot, current

PAGE_SIZE = 20
ORDERS = {"best": "-merit", "divisive": "-divisiveness", "newest": "-created_at"}


@require_safe
@personal
def browse(request: HttpRequest, visitor: Visitor) -> HttpResponse:
    words, topic = request.GET.get("q", ""), request.GET.get("topic", "")
    sort, shown = request.GET.get("sort", "best"), _jokes_for(visitor)
    jokes = shown.search(words).order_by(ORDERS.get(sort, ORDERS["best"]), "-pk")
    if topic:
        jokes = jokes.filter(topic__name=topic)
    pages = Paginator(jokes.select_related("topic"), PAGE_SIZE)
    context = {
        "page": pages.get_page(request.GET.get("page")),
        "topics": Topic.objects.filter(pk__in=shown.values("topic")),
        "words": words,
        "topic": topic,
        "sort": sort,
    }
    return render(request, "visitor/jokes.html", context)


def _jokes_for(visitor: Visitor) -> JokeQuerySet:
    audience = audience_of(current(), visitor)
    jokes = Joke.objects.shown(audience.adult)
    if not audience.languages:
        return jokes
    codes = jokes.values_list("language", flat=True).distinct()
    return jokes.filter(language__in=[code for code in codes if audience.takes(False, code)])


def _linked_joke(visitor: Visitor, joke_id: int) -> Joke:
    """A link opens a joke in any language."""
    return get_object_or_404(Joke.objects.shown(audience_of(current(), visitor).adult), pk=joke_id)


@require_safe
@personal
def detail(request: HttpRequest, visitor: Visitor, joke_id: int) -> HttpResponse:
    joke, is_answered = _linked_joke(visitor, joke_id), joke_id in visitor.answers
    context = {
        "joke": joke,
        **form_fields(request, visitor),
        "feedback": stored_feedback(current(), visitor, request.GET.get("done", "")),
        "bar": BAR,
        "yours": visitor.ratings.get(joke_id),
        "is_answered": is_answered,
        "crowd": is_answered and everyone_else(joke, visitor.rater_id),
        "similar": _similar(current(), visitor, joke_id),
    }
    return render(request, "visitor/joke.html", context)


def _similar(snapshot: Snapshot, visitor: Visitor, joke_id: int) -> list[CachedJoke]:
    """The jokes whose ratings go most closely with this one's."""
    taste = snapshot.taste
    if joke_id not in taste.column_of:
        return []
    column, everything = np.array([taste.column_of[joke_id]]), np.arange(len(taste.joke_ids))
    correlations = taste.algorithm.whole_gaussian.correlations(column, everything)[0]
    others = taste.top(correlations, 3, [joke_id], audience_of(snapshot, visitor))
    return [snapshot.catalogue.jokes[other] for other in others]


def suggest(request: HttpRequest) -> HttpResponse:
    form = SuggestionForm(request.POST or None, instance=Joke(status=Status.SUGGESTED))
    if form.is_valid():
        limits.MESSAGES_PER_VISITOR.spend(request, token_of(request))
        limits.SUGGESTIONS.spend(request)
        form.save()
        messages.success(request, "Thank you. It will appear once staff have approved it.")
        return redirect("suggest")
    return render(request, "visitor/suggest.html", {"form": form})


@personal
def report(request: HttpRequest, visitor: Visitor, joke_id: int) -> HttpResponse:
    """A reported joke counts as skipped, so that it is not served to them again."""
    joke, form = _linked_joke(visitor, joke_id), ReportForm(request.POST or None)
    was_browsing = request.GET.get("from") == "joke"
    if form.is_valid():
        limits.MESSAGES_PER_VISITOR.spend(request, token_of(request))
        limits.REPORTS.spend(request)
        form.instance.joke = joke
        form.save()
        skip = AnswerRequest(Action.SKIP, joke_id)
        answer(snapshot_knowing(joke_id), with_a_rater(request, visitor), skip)
        messages.success(request, "Thank you. Staff will take a look.")
        return redirect("jokes" if was_browsing else "rate")
    renew_token(request)
    back = joke.get_absolute_url() if was_browsing else reverse("rate")
    return render(request, "visitor/report.html", {"form": form, "joke": joke, "back": back})
