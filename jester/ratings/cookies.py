"""Telling which rater a browser is: its account's if it is logged in, and else its cookie's."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from jester.core.middleware import Handler
from jester.ratings.visitors import Visitor, find_by_token, find_by_user, new_token

COOKIE_AGE = 400 * 24 * 3600  # the most that browsers allow
TOKEN_LENGTH = len(new_token())
TO_SEND = "jester.cookie_to_send"


def token_of(request: HttpRequest) -> str:
    """The browser's token. A new one costs no write: it means nothing until the first rating."""
    token = request.META.get(TO_SEND) or request.COOKIES.get(settings.VISITOR_COOKIE_NAME, "")
    return token if len(token) == TOKEN_LENGTH else replace_token(request)


def replace_token(request: HttpRequest) -> str:
    token = request.META[TO_SEND] = new_token()
    return token


def renew_token(request: HttpRequest) -> None:
    """Start the cookie's lifetime afresh, so that regulars are never forgotten."""
    request.META[TO_SEND] = token_of(request)


def logged_in_user_id(request: HttpRequest) -> int | None:
    return request.user.pk if settings.SESSION_COOKIE_NAME in request.COOKIES else None


def find_visitor(request: HttpRequest) -> Visitor | None:
    user_id = logged_in_user_id(request)
    return find_by_user(user_id) if user_id else find_by_token(token_of(request))


def set_lasting_cookie(response: HttpResponse, name: str, value: str) -> None:
    response.set_cookie(
        name,
        value,
        path=settings.SESSION_COOKIE_PATH,
        max_age=COOKIE_AGE,
        secure=settings.HTTPS,
        httponly=True,
        samesite="Lax",
    )


def send_visitor_cookie(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if token := request.META.get(TO_SEND):
            set_lasting_cookie(response, settings.VISITOR_COOKIE_NAME, token)
        return response

    return middleware


def study_tokens(request: HttpRequest) -> dict[str, str]:
    """By the study's code. A participant is a rater apart from the browser's own."""
    prefix = settings.STUDY_COOKIE_PREFIX
    return {
        name.removeprefix(prefix): token
        for name, token in request.COOKIES.items()
        if name.startswith(prefix)
    }
