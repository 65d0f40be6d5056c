from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import surprise
from lenskit.als import BiasedMFScorer
from lenskit.knn import ItemKNNScorer

from benchmarks.baselines.peers import LensKit, Peer, Surprise
from benchmarks.measuring import GAUGE, SCALE, jester_matrix, print_table, seconds
from recommender import AdaptiveEigentaste, Algorithm, Ratings
from recommender.evaluation.metrics import Errors, Estimate, top_lists, visit_scores
from recommender.evaluation.protocols import Split, rater_splits

TUNED = {"n_factors": 100, "lr_all": 0.001, "reg_all": 0.1, "n_epochs": 30, "init_std_dev": 0.02}
BY_ITEM = {"name": "pearson_baseline", "user_based": False}


def contenders() -> dict[str, Algorithm]:
    als = partial(BiasedMFScorer, embedding_size=64)
    return {
        "AdaptiveEigentaste": AdaptiveEigentaste(gauge=GAUGE),
        "LensKit BiasedMF, reg 0.4": LensKit(partial(als, regularization=0.4)),
        "LensKit BiasedMF, reg 0.5": LensKit(partial(als, regularization=0.5)),
        "LensKit ItemKNN, 20": LensKit(partial(ItemKNNScorer, max_nbrs=20)),
        "Surprise SVD, defaults": Surprise(surprise.SVD(random_state=0)),
        "Surprise SVD, tuned": Surprise(surprise.SVD(**TUNED, random_state=0)),
        "Surprise KNNBaseline": Surprise(surprise.KNNBaseline(sim_options=BY_ITEM, verbose=False)),
    }


def fit(model: Any, split: Split, repeats: int = 1) -> float:
    if not isinstance(model, Peer):
        return seconds(partial(model.fit, split.train), repeats)
    model.prepare(split.train, split.tasks["warm"].visible)
    first = seconds(model.train)
    return seconds(model.train, repeats) if first < 3 and repeats > 1 else first


def rows(splits: list[Split]) -> Iterator[list[Any]]:
    ours = None
    for name, model in contenders().items():
        warm = splits[0].tasks["warm"]
        fit_seconds, errors = fit(model, splits[0], repeats=5), Errors.of(model, warm)
        rank_ms = seconds(partial(top_lists, model, warm.take(np.arange(1000)), 100), 3)
        visit = ["", "", ""]
        if not isinstance(model, Surprise):
            scores = [visit_scores(model, splits[0].tasks["visit"])]
            for split in splits[1:]:
                fit(model, split)
                scores.append(visit_scores(model, split.tasks["visit"]))
            pooled = np.concatenate(scores)
            ours = pooled if ours is None else ours
            lead = Estimate.of(ours - pooled)
            visit = [
                f"{scores[0].mean():.3f}",
                f"{pooled.mean():.3f}",
                f"{lead.value:+.3f} ± {lead.margin:.3f}",
            ]
        accuracy = [f"{errors.absolute.mean() / 20:.4f}", f"{errors.rmse().value:.3f}"]
        yield [name, *accuracy, *visit, fit_seconds, rank_ms]


def main(options: Namespace) -> None:
    ratings = Ratings.from_dense(jester_matrix(options.data), scale=SCALE)
    splits = list(rater_splits(ratings, GAUGE, ["warm", "visit"], folds=5))
    headings = ["Warm NMAE", "Warm RMSE", "Visit", "Visit, 5 folds", "Our lead, paired"]
    print_table("On the standard split", ["", *headings, "Fit (s)", "Rank one (ms)"], rows(splits))
