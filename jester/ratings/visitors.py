"""Reading and writing one rater's answers. The two statements of the rating path are here."""

import hashlib
import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db import IntegrityError, transaction

from jester.core.database import run_prepared, write_turn
from jester.core.errors import NotFoundError, UserError
from jester.core.group_commit import GroupedUpsert
from jester.core.models import Site
from jester.ratings.models import SCALE, STEPS, Rater, Rating, Token, microseconds

READ = """
    SELECT joke_id, value, next_joke, next_reason, next_probability, rater.id, gauge_set_id
    FROM ratings_rater AS rater LEFT JOIN ratings_rating ON rater_id = rater.id
    WHERE rater.id = {} ORDER BY rated_at
"""
READ_BY_ID = READ.format("%s")
READ_BY_TOKEN = READ.format("(SELECT rater_id FROM ratings_token WHERE digest = %s)")

# A repeat changes nothing, and a skip never replaces a rating.
WRITE = GroupedUpsert("""
    INSERT INTO ratings_rating
        (rater_id, joke_id, rated_at, value, reason, probability, predicted, baseline,
        next_joke, next_reason, next_probability)
    VALUES {}
    ON CONFLICT (rater_id, joke_id) DO UPDATE SET
        value = excluded.value, rated_at = excluded.rated_at,
        next_joke = excluded.next_joke, next_reason = excluded.next_reason,
        next_probability = excluded.next_probability
    WHERE excluded.value != COALESCE(ratings_rating.value, 32767)
""")


@dataclass
class Visitor:
    """A rater with all their answers, oldest first. Someone who has yet to answer has no id."""

    rater_id: int | None = None
    gauge_set_id: int | None = None
    answers: dict[int, int | None] = field(default_factory=dict)  # hundredths; None is a skip
    # Why each joke was offered, and with what probability.
    offers: dict[int, tuple[int, int | None]] = field(default_factory=dict)
    last_offered: int | None = None

    @property
    def ratings(self) -> dict[int, float]:
        return {joke: value / STEPS for joke, value in self.answers.items() if value is not None}


class Answer(NamedTuple):
    value: int | None
    reason: int
    probability: int | None = None
    predicted: int | None = None
    baseline: int | None = None
    next_joke: int | None = None
    next_reason: int | None = None
    next_probability: int | None = None


def new_token() -> str:
    return secrets.token_urlsafe(32)


def digest_of(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def hundredths(value: float) -> int:
    if not SCALE[0] <= value <= SCALE[1]:  # NaN fails too
        raise UserError(f"A rating is a number from {SCALE[0]:g} to {SCALE[1]:g}.")
    return round(value * STEPS)


def find_by_token(token: str) -> Visitor | None:
    return _read(READ_BY_TOKEN, digest_of(token))


def find_by_id(rater_id: int) -> Visitor | None:
    return _read(READ_BY_ID, rater_id)


def _read(query: str, key: str | int) -> Visitor | None:
    if not (rows := run_prepared(query, [key])):
        return None
    jokes, values, next_jokes, *hows, rater_ids, gauge_set_ids = zip(*rows, strict=True)
    answers = {} if jokes[0] is None else dict(zip(jokes, values, strict=True))
    offers = dict(zip(next_jokes, zip(*hows, strict=True), strict=True))
    return Visitor(rater_ids[0], gauge_set_ids[0], answers, offers, next_jokes[-1])


def create_rater(token: str, gauge_set_id: int | None, user_id: int | None = None) -> Visitor:
    """The token's rater. Two requests at once with the same new token make one between them."""
    with suppress(IntegrityError), write_turn(), transaction.atomic():
        rater = Rater.objects.create(gauge_set_id=gauge_set_id, user_id=user_id)
        Token.objects.create(digest=digest_of(token), rater=rater)
        return Visitor(rater.pk, gauge_set_id)
    if visitor := find_by_token(token):
        return visitor
    raise UserError("Your account is being set up on another device. Try again.")


def store_answer(visitor: Visitor, joke_id: int, answer: Answer) -> None:
    """Durable once this returns."""
    try:
        WRITE.store([visitor.rater_id, joke_id, microseconds(), *answer])
    except IntegrityError:
        raise NotFoundError("That joke or rater has just been deleted.") from None


def remove_answer(visitor: Visitor, joke_id: int) -> None:
    if joke_id in visitor.answers:
        with write_turn(), transaction.atomic():
            Rating.objects.filter(pk=(visitor.rater_id, joke_id)).delete()
            Site.note_data_change()
        del visitor.answers[joke_id]
        visitor.last_offered = None
