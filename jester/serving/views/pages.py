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
from jester.serving.api import api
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


@require_safe
def api_docs(request: HttpRequest) -> HttpResponse:
    """The OpenAPI description as a page, with no script and nothing from elsewhere."""
    description = api.get_openapi_schema()
    operations = [
        {
            "method": method.upper(),
            "path": path,
            **operation,
            "takes": _schema_name(operation.get("requestBody", {})),
            "gives": _schema_name(operation["responses"].get(200, {})),
        }
        for path, methods in description["paths"].items()
        for method, operation in methods.items()
    ]
    schemas = {
        name: [(key, _type(field), field.get("description", "")) for key, field in fields.items()]
        for name, schema in description["components"]["schemas"].items()
        for fields in [schema["properties"]]
    }
    return render(request, "visitor/api.html", {"operations": operations, "schemas": schemas})


def _schema_name(body: dict[str, Any]) -> str:
    return _type(body["content"]["application/json"]["schema"]) if "content" in body else ""


def _type(schema: dict[str, Any]) -> str:
    match schema:
        case {"$ref": reference}:
            return str(reference).rpartition("/")[2]
        case {"allOf": [only]}:
            return _type(only)
        case {"anyOf": choices}:
            return " or ".join(map(_type, choices))
        case {"enum": choices}:
            return " or ".join(f'"{choice}"' for choice in choices)
        case {"items": item}:
            return f"list of {_type(item)}"
        case {"minimum": least, "maximum": most}:
            return f"{schema['type']} from {least:g} to {most:g}"
    return str(schema["type"])
