"""Telling which rater a browser is."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from jester.core.middleware import Handler
from jester.ratings.models import Rater, Token
from jester.ratings.visitors import Visitor, digest_of, find_by_id, find_by_token, new_token

ANONYMOUS_AGE = 400 * 24 * 3600  # the most that browsers allow
TOKEN_LENGTH = len(new_token())
TO_SEND = "jester.cookie_to_send"


def cookie_of(request: HttpRequest) -> str:
    return request.COOKIES.get(settings.VISITOR_COOKIE_NAME, "")


def token_of(request: HttpRequest) -> str:
    """The browser's token. A new one costs no write: it means nothing until the first rating."""
    token = request.META.get(TO_SEND) or cookie_of(request)
    return token if len(token) == TOKEN_LENGTH else replace_token(request)


def replace_token(request: HttpRequest) -> str:
    token = request.META[TO_SEND] = new_token()
    return token


def renew_token(request: HttpRequest) -> None:
    """Start an anonymous cookie's lifetime afresh, so that regulars are never forgotten."""
    if not request.user.is_authenticated:
        request.META[TO_SEND] = token_of(request)


def find_visitor(request: HttpRequest) -> Visitor | None:
    if visitor := find_by_token(token_of(request)):
        return visitor
    if request.user.is_authenticated and (rater := Rater.objects.filter(user=request.user).first()):
        Token.objects.create(digest=digest_of(replace_token(request)), rater=rater)
        return find_by_id(rater.pk)
    return None


def send_visitor_cookie(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if token := request.META.get(TO_SEND):
            # An account's token must not outlast the session that could log it out.
            logged_in = request.user.is_authenticated
            response.set_cookie(
                settings.VISITOR_COOKIE_NAME,
                token,
                expires=request.session.get_expiry_date() if logged_in else None,
                max_age=None if logged_in else ANONYMOUS_AGE,
                secure=settings.HTTPS,
                httponly=True,
                samesite="Lax",
            )
        return response

    return middleware
