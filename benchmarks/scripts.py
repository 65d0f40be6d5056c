import os
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

import django
import numpy as np

from benchmarks.measuring import GAUGE, SCALE, jester_matrix, print_table
from recommender import AdaptiveEigentaste, Ratings
from recommender.arrays import Array
from recommender.evaluation.metrics import top_lists
from recommender.evaluation.protocols import gauge_task, split_raters

SCRIPTS = 500


def attacks(table: Array, target: int) -> Iterator[tuple[str, Array, float]]:
    """What each kind of script rates, and the seconds between its ratings."""
    random = np.random.default_rng(0)
    disguised = random.normal(np.nanmean(table, axis=0), 4, (SCRIPTS, 100)).clip(*SCALE)
    gauge_only = np.where(np.isin(np.arange(100), GAUGE), disguised, np.nan)
    for rows in (disguised, gauge_only):
        rows[:, target] = 10
    yield "Fast", disguised, 0.05
    yield "Slow, +10 throughout", np.where(np.isnan(gauge_only), np.nan, 10), 5
    yield "Only that joke", np.where(np.arange(100) == target, disguised, np.nan), 5
    yield "Slow, the gauge in disguise", gauge_only, 5
    yield "Slow, every joke in disguise", disguised, 5


def is_flagged(ratings: Ratings, seconds_apart: float) -> Array:
    from jester.ratings.screening import judge

    times = (np.arange(1, len(ratings) + 1) * seconds_apart * 1e6).astype(int)
    return judge(ratings, times, np.zeros(ratings.n_raters, dtype=int)) > 0


def place(train: Ratings, test: Ratings, target: int) -> int:
    """The joke's median place in newcomers' recommendations."""
    lists = top_lists(AdaptiveEigentaste(gauge=GAUGE).fit(train), gauge_task(test, GAUGE), 100)
    return 1 + int(np.median([best.tolist().index(target) for best in lists]))


def rows(table: Array) -> Iterator[list[Any]]:
    train, test = split_raters(Ratings.from_dense(table, scale=SCALE))
    sites, test = [train, train.take(np.arange(0, 39_000, 39))], test.take(np.arange(0, 9000, 9))
    target = int(np.nanmean(table, axis=0).argmin())
    yield ["None", "", *(place(site, test, target) for site in sites), ""]
    for name, scripted, pace in attacks(table, target):
        scripts = Ratings.from_dense(scripted, scale=SCALE)
        flagged = is_flagged(scripts, pace)
        places = [place(site + scripts.take(~flagged), test, target) for site in sites]
        yield [name, int(flagged.sum()), *places, place(sites[1] + scripts, test, target)]


def main(options: Namespace) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "jester.settings"
    django.setup()
    table = jester_matrix(options.data)
    print_table(
        f"Where the worst of 90 jokes stands after {SCRIPTS} scripts give it +10",
        ["Scripts", "Flagged", "40,000 raters", "1,000 raters", "1,000, unscreened"],
        rows(table),
    )
    mistakes = is_flagged(Ratings.from_dense(table, scale=SCALE), 0).sum()
    print(f"\nReal raters flagged: {mistakes} of {len(table):,} (their data has no times).")
