"""Every answer as a stream of rows, with what each column means."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from jester.core.integer_rows import NULL, read_integers
from jester.core.jobs import Progress, no_progress
from jester.ratings.models import CERTAIN, LEFT_OUT, STEPS, Action, Member, RaterGroup, Reason
from jester.ratings.scan import RaterRange, in_group, rater_ranges, scan

if TYPE_CHECKING:
    import polars as pl

COLUMNS = {
    "rater": "A number that stands for the rater",
    "group": "The code of the rater's group; of several, with spaces between",
    "participant": "The id that they came with. It is personal data.",
    "position": "1, 2, 3... for each rater. This is the order, whatever the clock said.",
    "action": "rate, change, skip, remove or undo",
    "joke": "The site's joke id",
    "rating": "The joke's rating after this event, from -10 to 10; blank if it then has none",
    "time": "When it was stored, in UTC",
    "response_ms": "From the joke's appearing to the answer, by the page's clock or else ours",
    "reason": "Why it was shown: gauge, recommended, explore, assigned (by a study) or browsed",
    "probability": "That this joke would be the one shown, given all before; on a rate or a skip",
    "prediction": "The model's, from the rater's other answers so far",
    "popularity": "The prediction of plain popularity",
    "model": "The number of the training that served",
    "side": "In a live comparison, 0 for the incumbent and 1 for the challenger",
    "undoes": "The position of the event that an undo took back",
    "flagged": "1 if the rater is left out of training",
}
STORED_AS = {
    "rater": "rater_id",
    "position": "number",
    "joke": "joke_id",
    "rating": "value",
    "prediction": "predicted",
    "popularity": "baseline",
    "model": "training",
    **{
        name: name
        for name in ("action", "time", "response_ms", "reason", "probability", "side", "undoes")
    },
}


def dictionary(separator: str = ",") -> Iterator[bytes]:
    import polars as pl

    frame = pl.DataFrame({"column": list(COLUMNS), "meaning": list(COLUMNS.values())})
    yield frame.write_csv(separator=separator).encode()


def answer_rows(
    separator: str = ",", report: Progress = no_progress, group: RaterGroup | None = None
) -> Iterator[bytes]:
    yield f"{separator.join(COLUMNS)}\n".encode()
    group_id = group.pk if group else None
    ranges = rater_ranges(group_id=group_id)
    for done, span in enumerate(ranges):
        report("Exporting", done / len(ranges))
        text = _answers(span, group_id).write_csv(
            include_header=False, separator=separator, datetime_format="%FT%T%.3fZ"
        )
        yield text.encode()


def _answers(span: RaterRange, group_id: int | None) -> "pl.DataFrame":
    import polars as pl

    source = f"ratings_answer WHERE rater_id BETWEEN %s AND %s {in_group('rater_id', group_id)}"
    arrays = read_integers(
        [f"COALESCE({name}, {NULL})" for name in STORED_AS.values()], source, span
    )
    frame = pl.DataFrame(dict(zip(STORED_AS, arrays, strict=True)))
    if frame.is_empty():
        return frame
    raters = scan(span, group_id=group_id)
    flagged = raters.rater_ids[np.isin(raters.standings(), LEFT_OUT)].tolist()
    return (
        frame.select(pl.all().replace(NULL, None))
        .join(_memberships(span, group_id), "rater", "left")
        .with_columns(
            (pl.col("rating", "prediction", "popularity") / STEPS).round(2),
            probability=(pl.col("probability") / CERTAIN).round(9),
            time=pl.from_epoch("time", "us"),
            action=pl.col("action").replace_strict(dict(Action.choices)),
            reason=pl.col("reason").replace_strict(dict(Reason.choices)),
            flagged=pl.col("rater").is_in(flagged).cast(pl.Int8),
        )
        .sort("rater", "position")
        .select(list(COLUMNS))
    )


def _memberships(span: RaterRange, group_id: int | None) -> "pl.DataFrame":
    import polars as pl

    members = Member.objects.filter(rater__gte=span[0], rater__lte=span[1]).order_by("joined_at")
    members = members.filter(group=group_id) if group_id else members
    rows = list(members.values_list("rater", "group__code", "participant"))
    schema = {"rater": pl.Int64, "group": pl.String, "participant": pl.String}
    return (
        pl.DataFrame(rows, schema, orient="row")
        .group_by("rater")
        .agg(pl.col("group").str.join(" "), pl.col("participant").max().replace("", None))
    )
