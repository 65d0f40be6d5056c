"""The API's OpenAPI description, as a page with no script and nothing from elsewhere."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from jester.serving.api import api


@require_safe
def api_docs(request: HttpRequest) -> HttpResponse:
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
