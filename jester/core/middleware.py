from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from jester.core.error_pages import OUTAGES, outage, refusal
from jester.core.errors import TooLargeError, TooManyRequestsError, UserError

BODY_LIMIT = 64 * 1024
STAFF_BODY_LIMIT = 100 * 1024 * 1024
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

Handler = Callable[[HttpRequest], HttpResponse]


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Content-Security-Policy"] = POLICY
        return response

    return middleware


class Refusals:
    """Turns away oversized bodies, and answers users' errors and outages in plain words."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        length = str(request.META.get("CONTENT_LENGTH", ""))
        if length.isdecimal() and int(length) > BODY_LIMIT:
            by_staff = request.path.startswith("/admin/") and request.user.is_staff
            limit, words = (STAFF_BODY_LIMIT, "100 MB") if by_staff else (BODY_LIMIT, "64 KB")
            if int(length) > limit:
                return refusal(request, TooLargeError.status, f"A request is limited to {words}.")
        elif length:
            # Left unread by an early error, it would make the server hang up on the client.
            request.body  # noqa: B018
        if "%00" in request.META.get("QUERY_STRING", ""):  # PostgreSQL cannot hold one
            return refusal(request, 400, "The address contains a NUL character.")
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, UserError):
            response = refusal(request, error.status, str(error))
            if isinstance(error, TooManyRequestsError):
                response["Retry-After"] = error.retry_after
            return response
        return outage(request, error) if isinstance(error, OUTAGES) else None
