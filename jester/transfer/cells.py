"""Turning either layout into one row per rating: its row, rater, joke, text and value."""

from collections.abc import Iterator

import polars as pl

from jester.transfer.layouts import BLANKS, JESTER_BLANK, Layout, MatrixLayout, RowsLayout
from jester.transfer.problems import Problems
from jester.transfer.tables import Table

KEY_MARK = "\x1f"  # between a joke's id and its key


def read_cells(
    table: Table, layout: Layout, problems: Problems
) -> Iterator[tuple[pl.DataFrame, float]]:
    raters_so_far = 0
    for frame, share in table.frames(layout.skip, layout.width):
        cells = pl.exclude("row")
        frame = frame.with_columns(cells.str.strip_chars().fill_null(""))
        frame = frame.filter(pl.any_horizontal(cells != ""))
        overflows = pl.col(str(layout.width)) != ""
        frame = without(frame, overflows, "Rows with more cells than there are columns", problems)
        if isinstance(layout, RowsLayout):
            ratings = _from_rows(frame, layout)
        else:
            ratings = _from_matrix(frame, layout, raters_so_far)
            raters_so_far += len(frame)
        unnamed = (pl.col("rater") == "") | (pl.col("joke") == "")
        ratings = without(ratings, unnamed, "Ratings with no rater or no joke", problems)
        not_numbers = ~pl.col("value").is_finite().fill_null(False)
        yield without(ratings, not_numbers, "Ratings that are not numbers", problems), share


def without(frame: pl.DataFrame, wrong: pl.Expr, what: str, problems: Problems) -> pl.DataFrame:
    is_wrong = frame.select(wrong).to_series()
    if not is_wrong.any():
        return frame
    faulty = frame.filter(is_wrong)
    problems.add(what, faulty["row"].to_numpy(), faulty["text"][0] if "text" in faulty else "")
    return frame.filter(~is_wrong)


def _numbers(texts: pl.Series) -> pl.Series:
    numbers = texts.cast(pl.Float64, strict=False)
    if numbers.has_nulls():
        numbers = texts.str.replace_many([",", "−"], [".", "-"]).cast(pl.Float64, strict=False)
    return numbers


def _id(column: int) -> pl.Expr:
    return pl.col(str(column)).str.strip_suffix(
        ".0"
    )  # as spreadsheets and pandas write whole numbers


def _from_rows(frame: pl.DataFrame, layout: RowsLayout) -> pl.DataFrame:
    joke = _id(layout.joke)
    if layout.key is not None:
        joke = joke + KEY_MARK + pl.col(str(layout.key))
    text = frame[str(layout.rating)]
    return frame.select("row", rater=_id(layout.rater), joke=joke, text=text, value=_numbers(text))


def _from_matrix(frame: pl.DataFrame, layout: MatrixLayout, raters_so_far: int) -> pl.DataFrame:
    ordinal = (pl.int_range(pl.len()) + raters_so_far + 1).cast(pl.String)
    frame = frame.with_columns(rater=ordinal if layout.rater is None else _id(layout.rater))
    labels = {str(place): label for place, label in layout.jokes.items()}
    cells = frame.unpivot(list(labels), index=["row", "rater"], value_name="text")
    cells = cells.filter(~pl.col("text").str.to_lowercase().is_in(BLANKS))
    cells = cells.with_columns(value=_numbers(cells["text"]))
    if layout.is_jester:
        cells = cells.filter(pl.col("value").ne_missing(JESTER_BLANK))
    joke = pl.col("variable").replace_strict(labels, return_dtype=pl.String)
    return cells.select("row", "rater", "text", "value", joke=joke).sort("row", maintain_order=True)
