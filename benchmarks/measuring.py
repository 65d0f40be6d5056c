"""Timing things, and printing the results."""

import io
import time
import zipfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from python_calamine import CalamineWorkbook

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
