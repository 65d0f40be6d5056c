"""Finding a rater, with how each joke stands with them: the first query of the rating path."""

import hashlib
import secrets
from contextlib import suppress
from dataclasses import dataclass, field

from django.db import IntegrityError

from jester.core.database import run_prepared, writing
from jester.core.errors import NotFoundError
from jester.jokes.audience import ANYONE, Audience
from jester.ratings.models import STEPS, Rater, Token

READ = """
    SELECT joke_id, value, answered, time, next_joke, next_reason, next_probability,
        rater.id, gauge_set_id, study_id, wants_adult, languages
    FROM ratings_rater AS rater LEFT JOIN ratings_answer ON rater_id = rater.id
    WHERE {} ORDER BY number
"""
READ_BY_ID = READ.format("rater.id = %s")
READ_BY_USER = READ.format("user_id = %s")
READ_BY_TOKEN = READ.format("rater.id = (SELECT rater_id FROM ratings_token WHERE digest = %s)")


@dataclass
class Visitor:
    """A rater, as their answers have left them. Someone who has yet to answer has no id."""

    rater_id: int | None = None
    gauge_set_id: int | None = None
    study_id: int | None = None
    asked_for: Audience = ANYONE
    answers: dict[int, int | None] = field(default_factory=dict)  # hundredths; None is a skip
    answered_jokes: tuple[int, ...] = ()  # the joke of every answer, in order, even if undone
    last_time: int | None = None
    # The joke that was offered last, why, and with what probability.
    offer: tuple[int | None, int | None, int | None] = (None, None, None)

    @property
    def ratings(self) -> dict[int, float]:
        return {joke: value / STEPS for joke, value in self.answers.items() if value is not None}

    def note(self, joke_id: int, value: int | None, answered: int) -> None:
        self.answers.pop(joke_id, None)  # so that they stay oldest first
        if answered:
            self.answers[joke_id] = value


def new_token() -> str:
    return secrets.token_urlsafe(32)


def digest_of(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def find_by_token(token: str) -> Visitor | None:
    return _read(READ_BY_TOKEN, digest_of(token))


def find_by_user(user_id: int) -> Visitor | None:
    return _read(READ_BY_USER, user_id)


def find_by_id(rater_id: int) -> Visitor | None:
    return _read(READ_BY_ID, rater_id)


def _read(query: str, key: str | int) -> Visitor | None:
    if not (rows := run_prepared(query, key)):
        return None
    jokes, values, answered, *_ = zip(*rows, strict=True)
    time, *offer, rater_id, gauge_set_id, study_id, adult, languages = rows[-1][3:]
    visitor = Visitor(rater_id, gauge_set_id, study_id)
    if adult or languages:
        visitor.asked_for = Audience(bool(adult), tuple((languages or "").split()))
    if time is None:
        return visitor
    visitor.answers, visitor.answered_jokes = dict(zip(jokes, values, strict=True)), jokes
    visitor.last_time, visitor.offer = time, tuple(offer)
    if len(visitor.answers) < len(rows):  # some joke has been answered more than once
        for answer in zip(jokes, values, answered, strict=True):
            visitor.note(*answer)
    return visitor


def create_rater(gauge_set_id: int | None, token: str = "", user_id: int | None = None) -> Visitor:
    """The account's rater, or else the token's. Two requests at once make one between them."""
    with suppress(IntegrityError), writing():
        rater = Rater.objects.create(gauge_set_id=gauge_set_id, user_id=user_id)
        if user_id is None:
            Token.objects.create(digest=digest_of(token), rater=rater)
        return Visitor(rater.pk, gauge_set_id)
    if visitor := find_by_user(user_id) if user_id else find_by_token(token):
        return visitor
    raise NotFoundError("This account has just been deleted.")
