from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import surprise
from lenskit.als import BiasedMFScorer
from lenskit.knn import ItemKNNScorer

from benchmarks.baselines.peers import LensKit, MyFM, Surprise
from benchmarks.measuring import GAUGE, SCALE, jester_matrix, movielens, print_table, seconds
from recommender import AdaptiveEigentaste, Algorithm, Popularity, Ratings
from recommender.evaluation.metrics import Errors
from recommender.evaluation.protocols import Task, split_raters, warm_task

BY_ITEM = {"name": "pearson_baseline", "user_based": False}


def on_jester() -> dict[str, Any]:
    tuned = {
        "n_factors": 100,
        "lr_all": 0.001,
        "reg_all": 0.1,
        "n_epochs": 30,
        "init_std_dev": 0.02,
    }
    return {
        "`AdaptiveEigentaste`": AdaptiveEigentaste(gauge=GAUGE),
        "LensKit BiasedMF": LensKit(partial(BiasedMFScorer, embedding_size=64, regularization=0.4)),
        "LensKit ItemKNN": LensKit(partial(ItemKNNScorer, max_nbrs=20)),
        "Surprise SVD": Surprise(surprise.SVD(**tuned, random_state=0)),
        "Surprise KNNBaseline": Surprise(surprise.KNNBaseline(sim_options=BY_ITEM, verbose=False)),
        "myFM": MyFM(rank=32, draws=100),
    }


def on_movielens() -> dict[str, Any]:
    return {
        "`AdaptiveEigentaste`": AdaptiveEigentaste(),
        "`Popularity`": Popularity(),
        "LensKit BiasedMF": LensKit(partial(BiasedMFScorer, embedding_size=64, regularization=0.1)),
        "LensKit ItemKNN": LensKit(partial(ItemKNNScorer, max_nbrs=20)),
        "Surprise SVD": Surprise(
            surprise.SVD(n_epochs=50, lr_all=0.01, reg_all=0.1, random_state=0)
        ),
        "Surprise KNNBaseline": Surprise(surprise.KNNBaseline(sim_options=BY_ITEM, verbose=False)),
        "myFM": MyFM(rank=16, draws=200),
    }


def fit_seconds(model: Any, train: Ratings) -> float:
    """The median of five, for those quick enough that a first run's imports would count."""
    if hasattr(model, "prepare"):
        model.prepare(train)
    work = model.train if hasattr(model, "prepare") else partial(model.fit, train)
    first = seconds(work)
    return seconds(work, 5) if first < 3 else first


def rows(contenders: dict[str, Any], train: Ratings, task: Task) -> Iterator[list[Any]]:
    """Those that cannot answer for a new rater are trained with the task's visible ratings too."""
    known = train if train is task.visible else train + task.visible
    raters = task.hidden.raters() + known.n_raters - task.hidden.n_raters
    for name, model in contenders.items():
        if isinstance(model, Algorithm):
            took, rmse = fit_seconds(model, train), Errors.of(model, task).rmse().value
        else:
            took = fit_seconds(model, known)
            predicted = model.predict_pairs(raters, task.hidden.items).clip(*train.scale)
            rmse = np.sqrt(np.square(predicted - task.hidden.values).mean())
        yield [name, f"{rmse:.3f}", took]


def main(options: Namespace) -> None:
    headings = ["", "RMSE", "Fit (s)"]
    if options.movielens:
        ratings = movielens(options.movielens)
        task = Task.hiding(ratings, np.arange(len(ratings)) % 5 == 4)
        print_table(
            "MovieLens, every fifth row hidden", headings, rows(on_movielens(), task.visible, task)
        )
    train, test = split_raters(Ratings.from_dense(jester_matrix(options.data), scale=SCALE))
    print_table("Jester, warm", headings, rows(on_jester(), train, warm_task(test, GAUGE)))
