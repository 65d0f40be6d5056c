from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from benchmarks.measuring import GAUGE, SCALE, jester_matrix, movielens, print_table, seconds
from benchmarks.peer_settings import PEERS
from recommender import AdaptiveEigentaste, Algorithm, Ratings
from recommender.evaluation.metrics import Errors
from recommender.evaluation.protocols import Task, split_raters, warm_task


class Trial(NamedTuple):
    train: Ratings
    task: Task

    @classmethod
    def hiding_rows(cls, ratings: Ratings) -> Trial:
        task = Task.hiding(ratings, np.arange(len(ratings)) % 5 == 4)
        return cls(task.visible, task)

    @classmethod
    def hiding_raters(cls, ratings: Ratings) -> Trial:
        train, test = split_raters(ratings)
        return cls(train, warm_task(test, GAUGE))

    def _for_a_peer(self, model: Any) -> Ratings:
        """Those that cannot answer for a new rater also get the task's visible ratings."""
        if isinstance(model, Algorithm) or self.train is self.task.visible:
            return self.train
        return self.train + self.task.visible

    def fitting(self, model: Any) -> Callable[[], Any]:
        """The work to time, which leaves out a peer's conversion of the data."""
        if not hasattr(model, "prepare"):
            return partial(model.fit, self.train)
        model.prepare(self._for_a_peer(model))
        return model.train

    def rmse(self, model: Any) -> float:
        if isinstance(model, Algorithm):
            return Errors.of(model, self.task).rmse().value
        hidden = self.task.hidden
        raters = hidden.raters() + self._for_a_peer(model).n_raters - hidden.n_raters
        predicted = model.predict_pairs(raters, hidden.items).clip(*hidden.scale)
        return float(np.sqrt(np.square(predicted - hidden.values).mean()))


DATASETS: dict[str, tuple[Callable[[Namespace], Ratings], Callable[[Ratings], Trial]]] = {
    "MovieLens": (lambda options: movielens(options.movielens), Trial.hiding_rows),
    "Jester": (
        lambda options: Ratings.from_dense(jester_matrix(options.data), scale=SCALE),
        Trial.hiding_raters,
    ),
}


def rows(dataset: str, trial: Trial) -> Iterator[list[Any]]:
    ours = AdaptiveEigentaste(gauge=GAUGE if dataset == "Jester" else None)
    peers = {name: peer.make(**peer.settings(dataset)) for name, peer in PEERS.items()}
    for name, model in ({"`AdaptiveEigentaste`": ours} | peers).items():
        fit = trial.fitting(model)
        took = seconds(fit)
        if took < 3:  # a first run's imports would count
            took = seconds(fit, 5)
        yield [name, f"{trial.rmse(model):.3f}", took]


def main(options: Namespace) -> None:
    for dataset, (read, split) in DATASETS.items():
        print_table(dataset, ["", "RMSE", "Fit (s)"], rows(dataset, split(read(options))))
