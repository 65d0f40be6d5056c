"""Who is asking for a page."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import wraps
from typing import Any, Concatenate, NamedTuple

import orjson
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from jester.core import limits
from jester.core.errors import ConflictError, UserError
from jester.ratings.cookies import find_visitor, logged_in_user_id, study_tokens, token_of
from jester.ratings.models import SCALE
from jester.ratings.owners import check_owner, owner_mark
from jester.ratings.visitors import Visitor, create_rater, find_by_token
from jester.serving.completion import is_under_way
from jester.training.snapshot import current

MOST_STUDIES = 20  # that one browser is checked for

View = Callable[Concatenate[HttpRequest, ...], HttpResponse]
VisitorView = Callable[Concatenate[HttpRequest, Visitor, ...], HttpResponse]


class Bar(NamedTuple):
    low: int = round(SCALE[0])
    high: int = round(SCALE[1])
    # With no script, a bar that nobody has touched still sends the value that it started with.
    untouched: str = f"{sum(SCALE) / 2 + 0.0001:g}"


BAR = Bar()


def newcomer() -> Visitor:
    return Visitor(gauge_set_id=current().catalogue.active_gauge_set_id)


def with_a_rater(request: HttpRequest, visitor: Visitor) -> Visitor:
    """A newcomer is stored only once there is something of theirs to keep."""
    if visitor.rater_id is not None:
        return visitor
    limits.NEW_RATERS.spend(request)
    return create_rater(visitor.gauge_set_id, token_of(request), logged_in_user_id(request))


def form_fields(request: HttpRequest, visitor: Visitor) -> dict[str, Any]:
    """What a page's forms say of whose they are, and of what that visitor had done by then."""
    return {"owner": owner_mark(request, visitor), "seen": len(visitor.answered_jokes)}


def posted(request: HttpRequest) -> Mapping[str, Any]:
    """A form's fields. Our scripts send them as JSON, which is far quicker to read."""
    if request.content_type != "application/json":
        return request.POST
    with suppress(ValueError):
        if isinstance(fields := orjson.loads(request.body), dict):
            return fields
    raise UserError("The request's body is not a JSON object.")


def offered_choices(request: HttpRequest) -> dict[str, Any]:
    def has_choices() -> bool:
        catalogue = current().catalogue
        return catalogue.allows_adult or bool(catalogue.languages)

    return {"has_choices": has_choices}


def account_of(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def away_from_studies(view: View) -> View:
    """Keep a browser that is part of the way through a study from all that could sway it."""

    @wraps(view)
    def unless_in_a_study(request: HttpRequest, /, **parameters: Any) -> HttpResponse:
        for code, token in list(study_tokens(request).items())[:MOST_STUDIES]:
            if code.isalpha() and is_under_way(find_by_token(token) or Visitor()):
                if request.method == "POST":
                    raise ConflictError("Nothing was changed: finish or leave the study first.")
                return redirect("study", code)
        return view(request, **parameters)

    return unless_in_a_study


def call_privately(
    view: VisitorView, request: HttpRequest, visitor: Visitor, **parameters: Any
) -> HttpResponse:
    """Refuse someone else's form, and keep the reply from caches, the back button's too."""
    if request.method == "POST":
        check_owner(request, visitor, posted(request).get("owner"))
    response = view(request, visitor, **parameters)
    response["Cache-Control"] = "no-store"
    return response


def personal(view: VisitorView) -> View:
    """Pass the browser's own visitor to the view."""

    @wraps(view)
    def with_visitor(request: HttpRequest, /, **parameters: Any) -> HttpResponse:
        return call_privately(view, request, find_visitor(request) or newcomer(), **parameters)

    return away_from_studies(with_visitor)
