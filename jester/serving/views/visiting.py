"""Who is asking for a page."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse

from jester.ratings.cookies import find_visitor, token_of
from jester.ratings.visitors import Visitor, digest_of
from jester.training.snapshot import current

View = Callable[Concatenate[HttpRequest, ...], HttpResponse]


def newcomer() -> Visitor:
    return Visitor(gauge_set_id=current().catalogue.active_gauge_set_id)


def owner_mark(request: HttpRequest) -> str:
    """Lets outbox.js tell whether a rating that it kept while offline is this visitor's."""
    return digest_of(token_of(request))[:8]


def account_of(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def personal(view: Callable[Concatenate[HttpRequest, Visitor, ...], HttpResponse]) -> View:
    """Pass the visitor to the view, and keep its reply from caches, the back button's too."""

    @wraps(view)
    def with_visitor(request: HttpRequest, /, **parameters: Any) -> HttpResponse:
        response = view(request, find_visitor(request) or newcomer(), **parameters)
        response["Cache-Control"] = "no-store"
        return response

    return with_visitor
