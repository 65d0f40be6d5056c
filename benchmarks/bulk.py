from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from benchmarks.measuring import print_table
from benchmarks.sites import new_site, timed
from recommender.simulation import Population
from tests.harness.processes import RunningSite

BASELINE = "from benchmarks.baselines.database import *; "
RATINGS_EACH = 50


def baseline(site: RunningSite, call: str) -> float:
    """Timed like the product's commands, from the start of a process to its exit."""
    return timed(site, "shell", "--no-imports", "-c", BASELINE + call)[0]


def bare_load(options: Namespace, path: Path, raters: int) -> float:
    with new_site(options.postgres) as site:
        baseline(site, f"make_jokes_and_raters({raters})")
        return baseline(site, f"parse_and_load({str(path)!r})")


def row(name: str, measured: tuple[float, float], bare: float | None = None) -> list[Any]:
    return [name, *measured, bare or "", measured[0] / bare if bare else ""]


def on_jester(options: Namespace) -> Iterator[list[Any]]:
    with new_site(options.postgres) as site:
        bare = bare_load(options, options.data, 49_921)
        yield row("Import, Jester's 2.4 million", timed(site, "import_jester", options.data), bare)
        yield row("Training", timed(site, "train"), baseline(site, "scan()"))


def write_ratings(path: Path, raters: int) -> None:
    population = Population(np.arange(100) % 8)
    with path.open("wb") as file:
        for first in range(0, raters, 10_000):
            part = population.rate(10_000, RATINGS_EACH / 100)
            columns = {
                "rater": part.raters() + first + 1,
                "joke": part.items + 1,
                "rating": part.values,
            }
            pl.DataFrame(columns).write_csv(file, include_header=first == 0)


def on_simulated(options: Namespace, millions: int) -> Iterator[list[Any]]:
    raters = millions * 1_000_000 // RATINGS_EACH
    with new_site(options.postgres) as site:
        ratings = site.folder / "ratings.csv"
        write_ratings(ratings, raters)
        (site.folder / "jokes.txt").write_text("".join(f"Joke {n}\n\n" for n in range(100)))
        site.run("import_jokes", "jokes.txt")
        bare = bare_load(options, ratings, raters)
        yield row(f"Import, {millions} million", timed(site, "import_ratings", ratings), bare)
        yield row("Export", timed(site, "export_ratings", "out.csv"), baseline(site, "scan()"))
        yield row("Backup", timed(site, "backup", "backup.zip"))
        with new_site(options.postgres) as empty:
            yield row("Restore", timed(empty, "restore", site.folder / "backup.zip"), bare)


def main(options: Namespace) -> None:
    parts = [on_jester(options), *(on_simulated(options, count) for count in options.millions)]
    print_table(
        "Whole commands, beside a bare load with parsing or a bare scan",
        ["", "Seconds", "Peak MB", "Bare (s)", "Ratio"],
        (each for part in parts for each in part),
    )
