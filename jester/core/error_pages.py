"""Every refusal and failure, as a page or as JSON, whichever the client reads."""

import logging
import sys
from typing import Any

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from jester.core.branding import BRANDING
from jester.core.errors import UnavailableError, UserError
from jester.core.models import Branding

EXPECTED = (UserError, OperationalError, InterfaceError, OSError)
UNAVAILABLE = "The database is unavailable or full, so this may not have been saved. Try again."
TITLES = {
    403: "Not on the guest list",
    404: "A page walks into a bar…",
    429: "Tough crowd: too much, too fast",
    500: "We fluffed the punchline",
    503: "A short intermission",
}

logger = logging.getLogger(__name__)


def wants_json(request: HttpRequest) -> bool:
    return (
        request.path_info.startswith("/api/")
        or request.META.get("HTTP_ACCEPT") == "application/json"
    )


def refusal(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if wants_json(request):
        return JsonResponse({"detail": message}, status=status)
    context: dict[str, Any] = {
        "status": status,
        "title": TITLES.get(status, "That did not land"),
        "message": message,
    }
    # With the request, the page would ask who is logged in of a database that may be down.
    known = request if status < 500 and hasattr(request, "user") else None
    if not known:
        context["branding"] = BRANDING.last_known or Branding()
    return HttpResponse(render_to_string("error.html", context, known), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, 400, "The request is malformed, or is for another site's address.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, 403, "You do not have permission for this.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refusal(request, 403, "This form has expired, or cookies are off. Reload the page.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, 404, "There is nothing at this address.")


def locked_out(request: HttpRequest, *_: Any) -> HttpResponse:
    return refusal(request, 429, "Too many failed log-ins. Try again in 15 minutes.")


def explain(request: HttpRequest, error: BaseException) -> HttpResponse:
    """Answer one of the EXPECTED errors: the user's, or else an outage."""
    if not isinstance(error, UserError):
        logger.error("Storage failed", extra={"why": str(error)})
        error = UnavailableError(UNAVAILABLE)
    response = refusal(request, error.status, str(error))
    if error.retry_after:
        response["Retry-After"] = error.retry_after
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(error := sys.exception(), EXPECTED):  # raised by middleware
        return explain(request, error)
    return refusal(request, 500, "Something went wrong on our side. It has been logged.")
