"""Pages that are much the same for everyone."""

from typing import Any

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from jester.jokes.models import Joke
from jester.jokes.schedule import joke_of_the_day
from jester.jokes.starters import starter_jokes
from jester.ratings.models import moment_of
from jester.ratings.visitors import Visitor
from jester.serving.choosing import audience_of, gauge_progress
from jester.serving.views.visiting import personal
from jester.training.snapshot import Snapshot, current


@require_safe
@personal
def home(request: HttpRequest, visitor: Visitor) -> HttpResponse:
    snapshot = current()
    context = {
        "returning": bool(visitor.answers),
        "gauge_size": gauge_progress(snapshot, visitor)[1],
        "n_jokes": len(snapshot.catalogue.ids_for(audience_of(snapshot, visitor))),
        "news": _news(snapshot, visitor),
        "joke": joke_of_the_day(),
        "crude": snapshot.catalogue.has_crude_jokes,
    }
    return render(request, "visitor/home.html", context)


def _news(snapshot: Snapshot, visitor: Visitor) -> dict[str, Any] | None:
    """The jokes that have come since their last answer, and the one that should suit them best."""
    if visitor.last_time is None:
        return None
    added = Joke.objects.filter(created_at__gt=moment_of(visitor.last_time))
    model = snapshot.model_for(visitor.rater_id)
    is_new = np.isin(model.joke_ids, list(added.values_list("pk", flat=True)))
    is_new &= model.available(visitor.answers, audience_of(snapshot, visitor))
    if not is_new.any():
        return None
    best = model.joke_ids[np.where(is_new, model.scores(visitor.answers), -np.inf).argmax()]
    return {"count": int(is_new.sum()), "best": [snapshot.catalogue.jokes[best]]}


@require_safe
def about(request: HttpRequest) -> HttpResponse:
    snapshot = current()
    model, starters = snapshot.bundle.model, {joke["text"] for joke in starter_jokes()}
    context = {
        "crude": snapshot.catalogue.has_crude_jokes,
        "has_starters": any(
            j.text in starters and j.suits() for j in snapshot.catalogue.jokes.values()
        ),
        "model": model,
        "uses_cells": model.taste_map() is not None,
        "adapts": model.name == snapshot.bundle.taste_model.name,
    }
    return render(request, "visitor/about.html", context)
