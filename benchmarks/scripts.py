import os
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import django
import numpy as np

from benchmarks.measuring import GAUGE, SCALE, jester_matrix, print_table
from recommender import Ratings
from recommender.arrays import Array
from recommender.eigentaste.adaptive import taste_model
from recommender.evaluation.metrics import top_lists
from recommender.evaluation.protocols import gauge_task, split_raters
from recommender.evaluation.replay import Replay, complete_rows
from recommender.features import NO_FEATURES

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
    lists = top_lists(taste_model(GAUGE, NO_FEATURES).fit(train), gauge_task(test, GAUGE), 100)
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


def inverting_rows(table: Array) -> Iterator[list[Any]]:
    """200 test raters with the gauge and ten other ratings each, and 500 more as the visitors."""
    truth = complete_rows(split_raters(Ratings.from_dense(table, scale=SCALE))[1])
    means = np.nanmean(table, axis=0)
    replay, outcomes = Replay(partial(taste_model, features=NO_FEATURES)), defaultdict(list)
    for seed in range(6):
        random = np.random.default_rng(seed)
        people, visitors, others = np.split(random.permutation(truth), [200, 700])
        order = np.where(np.isin(np.arange(100), GAUGE), -1, random.random(people.shape))
        people[order.argsort().argsort() >= 20] = np.nan
        kinds = {
            "No script": others[:0],
            "Each joke's mean, negated": np.tile(-means, (5, 1)),
            "−10 for good jokes, +10 for poor": np.tile(
                np.where(means > np.median(means), -10, 10), (5, 1)
            ),
            "Real raters, negated": -others[:5],
        }
        for (name, scripts), count in product(kinds.items(), (1, 5)):
            known = Ratings.from_dense(np.vstack([people, scripts[:count]]), scale=SCALE)
            shown = replay.serve(known, GAUGE, visitors, 20, np.random.default_rng(0))[:, 10:]
            score = np.take_along_axis(visitors, shown, axis=1).mean()
            outcomes[name].append([score, (shown == means.argmin()).any(axis=1).mean()])
    for name, pairs in outcomes.items():
        one, five = np.reshape(pairs, (-1, 2, 2)).mean(axis=0)
        yield [name, one[0], five[0], f"{five[1]:.1%}"]


def main(options: Namespace) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "jester.settings"
    django.setup()
    table = jester_matrix(options.data)
    headings = ["Scripts", "Score with one", "With five", "Then shown the worst joke"]
    print_table("Scripts that invert the scale, among 200 raters", headings, inverting_rows(table))
    print_table(
        f"Where the worst of 90 jokes stands after {SCRIPTS} scripts give it +10",
        ["Scripts", "Flagged", "40,000 raters", "1,000 raters", "1,000, unscreened"],
        rows(table),
    )
    mistakes = is_flagged(Ratings.from_dense(table, scale=SCALE), 0).sum()
    print(f"\nReal raters flagged: {mistakes} of {len(table):,} (their data has no times).")
