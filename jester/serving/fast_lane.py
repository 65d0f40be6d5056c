"""Lets a well-formed rating by a known rater pass the machinery that only other requests need.

URL matching, sessions, messages and the like cost more than storing the rating and choosing the
next joke. Anything else, and so every error in a request's form, takes the usual way.
"""

from urllib.parse import parse_qsl

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import resolve, reverse
from django.utils.crypto import constant_time_compare
from pydantic import ValidationError

from jester.core.error_pages import EXPECTED, explain, wants_json
from jester.core.middleware import Handler
from jester.ratings.cookies import cookie_of
from jester.ratings.visitors import find_by_token
from jester.serving import api
from jester.serving.views.rate import take_answer


def _from_api(request: HttpRequest) -> HttpResponse | None:
    scheme, _, token = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    try:
        rating = api.Rating.model_validate_json(request.body)
    except ValidationError:
        return None
    visitor = find_by_token(token) if scheme == "Bearer" else None
    return api.answer(request, visitor, rating.joke, rating.value) if visitor else None


def _from_page(request: HttpRequest) -> HttpResponse | None:
    # Another site can neither read this cookie nor make a browser send this header.
    secret = request.COOKIES.get(settings.CSRF_COOKIE_NAME)
    is_ours = secret and constant_time_compare(secret, request.META.get("HTTP_X_CSRFTOKEN", ""))
    is_form = request.content_type == "application/x-www-form-urlencoded"
    if not (is_ours and is_form and wants_json(request)):
        return None
    visitor = find_by_token(cookie_of(request))
    form = dict(parse_qsl(request.body.decode(errors="replace")))
    return take_answer(request, visitor, form) if visitor else None


def fast_lane(get_response: Handler) -> Handler:
    lanes = {reverse("api:rate"): _from_api, reverse("rate"): _from_page}
    matches = {path: resolve(path) for path in lanes}

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method != "POST" or request.path not in lanes:
            return get_response(request)
        request.resolver_match = matches[request.path]
        try:
            response = lanes[request.path](request)
        except EXPECTED as error:
            return explain(request, error)
        return response or get_response(request)

    return middleware
