import resource
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

import numpy as np

from benchmarks.measuring import GAUGE, SCALE, jester_matrix, print_table
from recommender import Ratings, algorithms, create
from recommender.evaluation.comparison import evaluate
from recommender.evaluation.protocols import Split, rater_splits, warm_task
from recommender.simulation import Population


def on_jester(split: Split) -> Iterator[list[Any]]:
    for name in algorithms():
        model = create(name, {}, gauge=GAUGE)
        model.fit(split.train.take(np.arange(100)))  # so that imports are not timed
        result = evaluate(model, [split])
        gauge, warm, visit = result.metrics.values()
        yield [
            f"`{name}`",
            *(f"{each['nmae'].value:.4f}" for each in (gauge, warm)),
            *(f"{each.value:.3f}" for each in (warm["rmse"], visit["score"])),
            result.fit_seconds,
            result.serve_milliseconds,
        ]


def with_few_raters(split: Split) -> Iterator[list[Any]]:
    for count in (80, 500):
        few = split.train.take(np.arange(count) * (split.train.n_raters // count))
        visit = Split(few, {"visit": split.tasks["visit"]})
        names = ["Popularity", "Eigentaste", "AdaptiveEigentaste"]
        results = [evaluate(create(name, {}, gauge=GAUGE), [visit]) for name in names]
        yield [count, *(result.metrics["visit"]["score"].value for result in results)]


def on_a_big_catalogue(name: str) -> list[Any]:
    population = Population(np.arange(5000) % 12)
    train, test = population.rate(200_000, 0.01), population.rate(1000, 0.01)
    result = evaluate(create(name, {}), [Split(train, {"warm": warm_task(test, [])})])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return [f"`{name}`", result.fit_seconds, peak, result.serve_milliseconds]


def main(options: Namespace) -> None:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        print_table(
            "5,000 items × 200,000 simulated raters at 1% density",
            ["", "Fit (s)", "Peak memory with the data (MB)", "Rank one (ms)"],
            fresh.map(on_a_big_catalogue, ["AdaptiveEigentaste", "SVD"]),
        )
    ratings = Ratings.from_dense(jester_matrix(options.data), scale=SCALE)
    [split] = rater_splits(ratings, GAUGE, ["gauge", "warm", "visit"])
    headings = ["", "Gauge NMAE", "Warm NMAE", "Warm RMSE", "Visit", "Fit (s)", "Rank one (ms)"]
    print_table("On the standard split", headings, on_jester(split))
    headings = ["Training raters", "`Popularity`", "`Eigentaste`", "`AdaptiveEigentaste`"]
    print_table("Visit scores with few raters", headings, with_few_raters(split))
