from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_vary_headers

from jester.core.branding import BRANDING
from jester.core.error_pages import EXPECTED, explain, refusal
from jester.core.errors import TooLargeError

BODY_LIMIT = 64 * 1024
STAFF_BODY_LIMIT = 100 * 1024 * 1024
TOO_LARGE = "A request is limited to 64 KB, and an upload by staff to 100 MB."
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST, DELETE",
    "Access-Control-Allow-Headers": "Authorization, Content-Type",
    "Access-Control-Max-Age": "600",
}

Handler = Callable[[HttpRequest], HttpResponse]


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def cross_origin_api(get_response: Handler) -> Handler:
    """Lets the owner's other sites call the API, which takes tokens and never cookies."""

    def middleware(request: HttpRequest) -> HttpResponse:
        origin = request.path_info.startswith("/api/") and request.META.get("HTTP_ORIGIN")
        if not origin or origin not in BRANDING.get().api_origins.split():
            return get_response(request)
        is_asking_first = request.method == "OPTIONS"
        response = HttpResponse(headers=PREFLIGHT) if is_asking_first else get_response(request)
        response["Access-Control-Allow-Origin"] = origin
        patch_vary_headers(response, ["Origin"])
        return response

    return middleware


class Refusals:
    """Turns away oversized bodies, and answers users' errors and outages in plain words."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if "%00" in request.META.get("QUERY_STRING", "") or "\0" in request.path:
            return refusal(request, 400, "The address contains a NUL character.")
        response = self.get_response(request)
        if response.status_code != 405:
            return response
        explained = refusal(request, 405, f"This address takes only {response['Allow']} requests.")
        explained["Allow"] = response["Allow"]
        return explained

    def process_view(self, request: HttpRequest, *_: object) -> HttpResponse | None:
        """By now it is known who is asking, and the body has yet to be parsed."""
        length = int(request.META.get("CONTENT_LENGTH") or 0)
        if length <= BODY_LIMIT:
            return None
        if (
            length <= STAFF_BODY_LIMIT
            and request.path_info.startswith("/admin/")
            and request.user.is_staff
        ):
            return None
        return refusal(request, TooLargeError.status, TOO_LARGE)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return explain(request, error) if isinstance(error, EXPECTED) else None
