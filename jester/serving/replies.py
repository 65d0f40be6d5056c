from typing import Any

import orjson
from django.http import HttpResponse


def reply(**fields: Any) -> HttpResponse:
    """JSON that is for one rater only."""
    body = orjson.dumps(fields)
    headers = {"Content-Length": len(body), "Cache-Control": "no-store"}
    return HttpResponse(body, content_type="application/json", headers=headers)
