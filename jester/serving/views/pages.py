"""Pages that are much the same for everyone."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from jester.ratings.visitors import Visitor
from jester.serving.api import api
from jester.serving.choosing import gauge_progress
from jester.serving.views.visiting import personal
from jester.training.snapshot import current


@require_safe
@personal
def home(request: HttpRequest, visitor: Visitor) -> HttpResponse:
    snapshot = current()
    context = {
        "returning": bool(visitor.answers),
        "gauge_size": gauge_progress(snapshot, visitor)[1],
        "n_jokes": len(snapshot.catalogue.live_ids),
        "crude": snapshot.catalogue.has_crude_jokes,
    }
    return render(request, "visitor/home.html", context)


@require_safe
def about(request: HttpRequest) -> HttpResponse:
    return render(request, "visitor/about.html", {"crude": current().catalogue.has_crude_jokes})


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
        case {"anyOf": choices}:
            return " or ".join(map(_type, choices))
        case {"enum": choices}:
            return " or ".join(f'"{choice}"' for choice in choices)
        case {"items": item}:
            return f"list of {_type(item)}"
        case {"minimum": least, "maximum": most}:
            return f"{schema['type']} from {least:g} to {most:g}"
    return str(schema["type"])
