"""Timing things, and printing the results."""

import io
import re
import time
import zipfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from python_calamine import CalamineWorkbook
from selectolax.lexbor import LexborHTMLParser

from recommender import Ratings
from recommender.arrays import Array

GAUGE = [4, 6, 7, 12, 14, 15, 16, 17, 18, 19]
SCALE = (-10, 10)


def jester_matrix(folder: Path) -> Array:
    """The standard split's two files, by the barest parse: it is also the import's baseline."""
    parts = []
    for number in (1, 3):
        with zipfile.ZipFile(folder / f"jester_dataset_1_{number}.zip") as archive:
            book = CalamineWorkbook.from_filelike(
                io.BytesIO(archive.read(f"jester-data-{number}.xls"))
            )
        parts.append(
            np.array(book.get_sheet_by_index(0, load_merged_cells=False).to_python())[:, 1:]
        )
    table = np.vstack(parts)
    return np.where(table == 99, np.nan, table)


def joke_lengths(folder: Path) -> list[int]:
    with zipfile.ZipFile(folder / "jester_dataset_1_joke_texts.zip") as archive:
        pages = [archive.read(f"jokes/init{n}.html").decode("latin-1") for n in range(1, 101)]
    jokes = (re.split("<!--.*? of joke -->", page)[1] for page in pages)
    return [len(" ".join(LexborHTMLParser(joke).text().split())) for joke in jokes]


def movielens(path: Path) -> Ratings:
    raters, items, values, _ = pd.read_csv(path).to_numpy().T
    return Ratings.from_columns(raters, items, values, scale=(0.5, 5))


def seconds(work: Callable[[], Any], repeats: int = 1) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return float(np.median(times))


def print_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """As Markdown, a row at a time."""
    print(f"\n{title}\n\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(_cell, row))} |", flush=True)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return f"{value:,}" if isinstance(value, int) else str(value)
