from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from jester.core.error_pages import EXPECTED, explain, refusal
from jester.core.errors import TooLargeError

BODY_LIMIT = 64 * 1024
STAFF_BODY_LIMIT = 100 * 1024 * 1024
TOO_LARGE = "A request is limited to 64 KB, and an upload by staff to 100 MB."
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
        length = _length(request)
        if length > (STAFF_BODY_LIMIT if request.path.startswith("/admin/") else BODY_LIMIT):
            return refusal(request, TooLargeError.status, TOO_LARGE)
        if 0 < length <= BODY_LIMIT:
            # Left unread by an early error, it would make the server hang up on the client.
            request.body  # noqa: B018
        if "%00" in request.META.get("QUERY_STRING", "") or "\0" in request.path:
            return refusal(request, 400, "The address contains a NUL character.")
        return self.get_response(request)

    def process_view(self, request: HttpRequest, *_: object) -> HttpResponse | None:
        """By now it is known who is asking, and the body has yet to be read."""
        if _length(request) > BODY_LIMIT and not request.user.is_staff:
            return refusal(request, TooLargeError.status, TOO_LARGE)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return explain(request, error) if isinstance(error, EXPECTED) else None


def _length(request: HttpRequest) -> int:
    length = str(request.META.get("CONTENT_LENGTH", ""))
    return int(length) if length.isdecimal() else 0
