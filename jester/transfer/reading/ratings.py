"""Any described table of ratings as one row per rating: its row, rater, joke, text and value."""

from collections.abc import Iterator

import polars as pl

from jester.transfer.reading.description import Description
from jester.transfer.reading.problems import OVERFLOW, Problems
from jester.transfer.reading.rating_columns import BLANKS, JESTER_BLANK

# From our own exports, a joke's label is its id followed by these, with this mark between them.
ABOUT_A_JOKE, MARK = ["key", "gauge", "topic", "length"], "\x1f"


def read_ratings(found: Description, problems: Problems) -> Iterator[pl.DataFrame]:
    for frame in found.table.frames(found.skip):
        frame = frame.filter(pl.any_horizontal(pl.exclude("row") != ""))
        overflows = pl.any_horizontal(
            False, *(pl.col(name) != "" for name in frame.columns[len(found.roles) + 1 :])
        )
        ratings = _one_per_row(problems.without(frame, overflows, OVERFLOW), found)
        numbers = ratings["text"].cast(pl.Float64, strict=False)
        if numbers.has_nulls() or numbers.is_nan().any():
            ratings = ratings.filter(~pl.col("text").str.to_lowercase().is_in(BLANKS))
            numbers = (
                ratings["text"]
                .str.replace_many([",", "−"], [".", "-"])
                .cast(pl.Float64, strict=False)
            )
        ratings = ratings.with_columns(value=numbers)
        if found.places("count"):
            ratings = ratings.filter(pl.col("value").ne_missing(JESTER_BLANK))
        unnamed = (pl.col("rater") == "") | (pl.col("joke") == "")
        ratings = problems.without(ratings, unnamed, "Ratings with no rater or no joke")
        not_numbers = ~pl.col("value").is_finite().fill_null(False)
        yield problems.without(ratings, not_numbers, "Ratings that are not numbers")


def _one_per_row(frame: pl.DataFrame, found: Description) -> pl.DataFrame:
    def column(role: str, otherwise: pl.Expr) -> pl.Expr:
        places = found.places(role)  # spreadsheets and pandas write a whole number with ".0"
        return pl.col(str(places[0])).str.strip_suffix(".0") if places else otherwise

    rated, blank = found.places("rating"), pl.lit("")
    joke = column("joke", blank)
    rater = column("rater", (pl.col("row") - found.skip).cast(pl.String))
    if found.places("key"):
        joke = pl.concat_str(joke, *(column(role, blank) for role in ABOUT_A_JOKE), separator=MARK)
    named = {"rater": rater, "joke": joke, "flagged": column("flagged", blank) == "1"}
    if found.places("joke") and found.places("rater"):
        return frame.select("row", text=str(rated[0]), **named)
    # In a matrix, each column's heading names the other party; with none, its place does.
    labels = {str(place): found.headings[place] or str(n) for n, place in enumerate(rated, 1)}
    cells = frame.with_columns(**named).unpivot(
        list(labels), index=["row", *named], value_name="text"
    )
    other = pl.col("variable").replace_strict(labels, return_dtype=pl.String)
    return cells.with_columns(other.alias("rater" if found.places("joke") else "joke")).sort(
        "row", maintain_order=True
    )
