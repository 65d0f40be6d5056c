"""Whose page a form came from, so that it is never acted on for someone else."""

import hashlib
from functools import lru_cache

from django.conf import settings
from django.http import HttpRequest

from jester.core.errors import ConflictError
from jester.ratings.cookies import logged_in_user_id
from jester.ratings.visitors import Visitor

NEWCOMER = "new"
FORMER_MARKS = "former_owner_marks"


def owner_mark(request: HttpRequest, visitor: Visitor) -> str:
    if not visitor.study_id and (user_id := logged_in_user_id(request)):
        return _mark(f"user {user_id}")
    return _mark(f"rater {visitor.rater_id}") if visitor.rater_id else NEWCOMER


def inherit_pages(request: HttpRequest, rater_id: int | None) -> None:
    """Let the account answer for the pages that this browser opened before it had one."""
    marks = [NEWCOMER, _mark(f"rater {rater_id}")]
    request.session[FORMER_MARKS] = [*request.session.get(FORMER_MARKS, []), *marks]


def check_owner(request: HttpRequest, visitor: Visitor, mark: str | None) -> None:
    if mark is None or mark == owner_mark(request, visitor):
        return
    if not visitor.study_id and mark in (
        request.session.get(FORMER_MARKS, []) if logged_in_user_id(request) else [NEWCOMER]
    ):
        return
    raise ConflictError(
        "Nothing was changed: since this page was opened, you have been logged out, "
        "or someone else has logged in."
    )


@lru_cache(maxsize=4096)
def _mark(owner: str) -> str:
    return hashlib.sha256(f"{settings.SECRET_KEY} {owner}".encode()).hexdigest()[:16]
