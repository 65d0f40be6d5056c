"""Who is asking for a page."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, NamedTuple

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse

from jester.ratings.cookies import find_visitor
from jester.ratings.models import SCALE
from jester.ratings.owners import check_owner, owner_mark
from jester.ratings.visitors import Visitor
from jester.training.snapshot import current

View = Callable[Concatenate[HttpRequest, ...], HttpResponse]


class Bar(NamedTuple):
    low: int = round(SCALE[0])
    high: int = round(SCALE[1])
    # With no script, a bar that nobody has touched still sends the value that it started with.
    untouched: str = f"{sum(SCALE) / 2 + 0.0001:g}"


BAR = Bar()


def newcomer() -> Visitor:
    return Visitor(gauge_set_id=current().catalogue.active_gauge_set_id)


def form_fields(request: HttpRequest, visitor: Visitor) -> dict[str, Any]:
    """What a page's forms say of whose they are, and of what that visitor had done by then."""
    return {"owner": owner_mark(request, visitor), "seen": len(visitor.answered_jokes)}


def account_of(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def personal(view: Callable[Concatenate[HttpRequest, Visitor, ...], HttpResponse]) -> View:
    """Pass the visitor to the view, and keep its reply from caches, the back button's too."""

    @wraps(view)
    def with_visitor(request: HttpRequest, /, **parameters: Any) -> HttpResponse:
        visitor = find_visitor(request) or newcomer()
        if request.method == "POST":
            check_owner(request, visitor)
        response = view(request, visitor, **parameters)
        response["Cache-Control"] = "no-store"
        return response

    return with_visitor
