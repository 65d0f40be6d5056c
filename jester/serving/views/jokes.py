"""Browsing, suggesting and reporting jokes."""

import numpy as np
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from jester.core import limits
from jester.core.charts import histogram
from jester.jokes.catalogue import CachedJoke
from jester.jokes.models import Joke, Status, Topic
from jester.ratings.cookies import token_of
from jester.ratings.visitors import Visitor
from jester.serving.explaining import stored_feedback
from jester.serving.forms import ReportForm, SuggestionForm
from jester.serving.views.visiting import BAR, away_from_studies, form_fields, personal
from jester.training.snapshot import Snapshot, current

PAGE_SIZE = 20
ORDERS = {"best": "-merit", "divisive": "-divisiveness", "newest": "-created_at"}


@require_safe
@away_from_studies
def browse(request: HttpRequest) -> HttpResponse:
    words, topic = request.GET.get("q", ""), request.GET.get("topic", "")
    sort = request.GET.get("sort", "best")
    jokes = Joke.objects.shown().search(words).order_by(ORDERS.get(sort, ORDERS["best"]), "-pk")
    if topic:
        jokes = jokes.filter(topic__name=topic)
    context = {
        "page": Paginator(jokes.select_related("topic"), PAGE_SIZE).get_page(
            request.GET.get("page")
        ),
        "topics": Topic.objects.filter(joke__in=Joke.objects.shown()).distinct(),
        "words": words,
        "topic": topic,
        "sort": sort,
    }
    return render(request, "visitor/jokes.html", context)


@require_safe
@personal
def detail(request: HttpRequest, visitor: Visitor, joke_id: int) -> HttpResponse:
    joke = get_object_or_404(Joke.objects.shown(), pk=joke_id)
    context = {
        "joke": joke,
        **form_fields(request, visitor),
        "feedback": stored_feedback(current(), visitor, request.GET.get("done", "")),
        "bar": BAR,
        "yours": visitor.ratings.get(joke_id),
        "histogram": histogram(joke.histogram, BAR.low, BAR.high),
        "similar": _similar(current(), joke_id),
    }
    return render(request, "visitor/joke.html", context)


def _similar(snapshot: Snapshot, joke_id: int) -> list[CachedJoke]:
    """The jokes whose ratings go most closely with this one's."""
    taste = snapshot.taste
    if joke_id not in taste.column_of:
        return []
    column, everything = np.array([taste.column_of[joke_id]]), np.arange(len(taste.joke_ids))
    correlations = taste.algorithm.whole_gaussian.correlations(column, everything)[0]
    return [snapshot.catalogue.jokes[other] for other in taste.top(correlations, 3, [joke_id])]


def suggest(request: HttpRequest) -> HttpResponse:
    form = SuggestionForm(request.POST or None, instance=Joke(status=Status.SUGGESTED))
    if form.is_valid():
        limits.MESSAGES_PER_VISITOR.spend(request, token_of(request))
        limits.SUGGESTIONS.spend(request)
        form.save()
        messages.success(request, "Thank you. It will appear once staff have approved it.")
        return redirect("suggest")
    return render(request, "visitor/suggest.html", {"form": form})


@away_from_studies
def report(request: HttpRequest, joke_id: int) -> HttpResponse:
    joke = get_object_or_404(Joke.objects.shown(), pk=joke_id)
    form = ReportForm(request.POST or None)
    if form.is_valid():
        limits.MESSAGES_PER_VISITOR.spend(request, token_of(request))
        limits.REPORTS.spend(request)
        form.instance.joke = joke
        form.save()
        messages.success(request, "Thank you. Staff will take a look.")
        return redirect("rate")
    return render(request, "visitor/report.html", {"form": form, "joke": joke})
