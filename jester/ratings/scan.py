"""Reading everyone's ratings into arrays, a range of raters at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from jester.core.integer_rows import read_integers
from jester.jokes.models import Joke
from jester.ratings.models import LEFT_OUT, SCALE, STEPS, Rater, Standing
from jester.ratings.screening import judge
from recommender.arrays import Array
from recommender.ratings import Ratings

LOWEST = round(SCALE[0] * STEPS)

STANDING_WITH_GROUPS = f"""CASE WHEN id IN (
    SELECT rater_id FROM ratings_member
    WHERE group_id IN (SELECT id FROM ratings_ratergroup WHERE left_out)
) THEN {Standing.EXCLUDED.value} ELSE standing END"""

RaterRange = tuple[int, int]  # the first and last id


def in_group(column: str, group_id: int | None) -> str:
    """SQL that narrows a column of rater ids to one group's, if there is one."""
    members = "AND {} IN (SELECT rater_id FROM ratings_member WHERE group_id = {:d})"
    return members.format(column, group_id) if group_id else ""


def rater_ranges(
    after: int = 0, through: int | None = None, group_id: int | None = None
) -> list[RaterRange]:
    """Ranges that cover these raters, each small enough to read at once."""
    size = 2_000_000 // min(max(Joke.objects.published().count(), 200), 1000)
    through = Rater.objects.last_id() if through is None else through
    ids = Rater.objects.filter(pk__lte=through).order_by("pk").values_list("pk", flat=True)
    ids = ids.filter(memberships__group=group_id) if group_id else ids
    ranges = []
    while first := ids.filter(pk__gt=after).first():
        after = min(first + size - 1, through)
        ranges.append((first, after))
    return ranges


@dataclass(frozen=True)
class Scan:
    """The visible raters in one range. The ratings' columns are joke ids."""

    ratings: Ratings
    times: Array  # of each rating, in microseconds; 0 if unknown
    reasons: Array
    stored_standings: Array  # of each rater

    @property
    def rater_ids(self) -> Array:
        assert self.ratings.rater_ids is not None
        return self.ratings.rater_ids

    def standings(self) -> Array:
        return judge(self.ratings, self.times, self.stored_standings)

    def trusted(self, joke_ids: Array) -> Ratings:
        """What models may learn from, with these jokes as its columns."""
        ratings = self.ratings.over(joke_ids)
        return ratings.take((ratings.counts > 0) & ~np.isin(self.standings(), LEFT_OUT))


def scan(
    span: RaterRange, until: int | None = None, in_order: bool = False, group_id: int | None = None
) -> Scan:
    """Read the ratings given up to the time `until`, or all: each rater's by joke, or in order.

    The members of a group that is left out count as left out, unless one group is asked for.
    """
    first, last = span
    # Raters first: then an import that becomes ready in between is left out whole.
    rater_ids, standings = read_integers(
        ["id", "standing" if group_id else STANDING_WITH_GROUPS],
        f"""ratings_rater WHERE id BETWEEN %s AND %s {in_group("id", group_id)}
        AND COALESCE(source_id, 0) NOT IN (SELECT id FROM jokes_source WHERE NOT ready)""",
        [first, last],
    )
    packed, times, *numbers = read_integers(
        [
            # Rater, joke, reason and value in one number, which sorts by rater and then by joke.
            f"((CAST(rater_id - %s AS int8) << 31 | joke_id) << 3 | reason) << 11 | "
            f"(value - ({LOWEST}))",
            "COALESCE(rated_at, 0)",
            *(["COALESCE(number, 0)"] if in_order else []),
        ],
        f"""ratings_rating WHERE rater_id BETWEEN %s AND %s {in_group("rater_id", group_id)}
        AND value IS NOT NULL AND COALESCE(rated_at, 0) <= %s""",
        [first, first, last, until or 2**62],
    )
    order = packed.argsort(kind="stable")
    if in_order and times.any():
        order = order[np.lexsort([numbers[0][order], packed[order] >> 45])]
    order = order[np.isin((packed[order] >> 45) + first, rater_ids, kind="table")]
    packed, times = packed[order], times[order]
    by_id = rater_ids.argsort()
    jokes = (packed >> 14 & 2**31 - 1).astype(np.int32)
    ratings = Ratings(
        starts=np.append(((packed >> 45) + first).searchsorted(rater_ids[by_id]), len(packed)),
        items=jokes,
        values=((packed & 2047) + LOWEST) / STEPS,
        n_items=int(jokes.max(initial=0)) + 1,
        scale=SCALE,
        rater_ids=rater_ids[by_id],
    )
    return Scan(ratings, times, packed >> 11 & 7, standings[by_id])


def scans(group_id: int | None = None) -> Iterator[Scan]:
    return (scan(span, group_id=group_id) for span in rater_ranges(group_id=group_id))


def no_ratings(joke_ids: Array) -> Ratings:
    none = np.zeros(0, dtype=np.int32)
    return Ratings(np.zeros(1, dtype=int), none, np.zeros(0), len(joke_ids), SCALE, none, joke_ids)


def trusted_ratings(
    joke_ids: Array, limit: int | None = None, group_id: int | None = None
) -> Ratings:
    """All trusted ratings, each rater's in order; or about `limit` of them, spread over time."""
    ranges, parts = rater_ranges(group_id=group_id), [no_ratings(joke_ids)]
    for span in ranges:
        part = scan(span, in_order=True, group_id=group_id).trusted(joke_ids)
        share = limit / len(ranges) / max(len(part), 1) if limit else 1
        parts.append(part.sample(share, "study"))
    return Ratings.stack(parts)
