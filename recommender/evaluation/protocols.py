"""What an algorithm is trained on, what it is shown, and what is hidden from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from recommender.arrays import Array
from recommender.ratings import Ratings

FOLDS = 5
VISIT_LENGTH = 10


@dataclass(frozen=True)
class Task:
    """The same raters twice: the ratings that a model sees, and those it is judged on."""

    visible: Ratings
    hidden: Ratings

    @classmethod
    def hiding(cls, ratings: Ratings, hide: Array) -> "Task":
        return cls(ratings.where(~hide), ratings.where(hide))

    def take(self, raters: Array) -> "Task":
        return Task(self.visible.take(raters), self.hidden.take(raters))


@dataclass(frozen=True)
class Split:
    train: Ratings
    tasks: dict[str, Task]


def split_raters(ratings: Ratings, fold: int = 0) -> tuple[Ratings, Ratings]:
    """Training and test raters. Fold 0, which tests rows 4, 9, 14…, is the standard split."""
    tested = np.arange(ratings.n_raters) % FOLDS == FOLDS - 1 - fold
    return ratings.take(~tested), ratings.take(tested)


def completed(ratings: Ratings, gauge: Sequence[int]) -> Array:
    return np.asarray(ratings.where(np.isin(ratings.items, gauge)).counts == len(gauge))


def gauge_task(test: Ratings, gauge: Sequence[int]) -> Task:
    """See the gauge ratings, and predict the rest."""
    return Task.hiding(test, ~np.isin(test.items, gauge)).take(completed(test, gauge))


def hiding_a_fifth(test: Ratings, gauge: Sequence[int]) -> Task:
    """Predict a fifth of the ratings outside the gauge from all the others."""
    hide = ((test.raters() + test.items) % FOLDS == 0) & ~np.isin(test.items, gauge)
    return Task.hiding(test, hide)


def warm_task(test: Ratings, gauge: Sequence[int]) -> Task:
    return hiding_a_fifth(test, gauge).take(completed(test, gauge))


def visit_task(test: Ratings, gauge: Sequence[int]) -> Task:
    """The gauge task for raters who rated everything, so that any item can be served to them."""
    return gauge_task(test.take(test.counts == np.unique(test.items).size), gauge)


RATER_PROTOCOLS = {"gauge": gauge_task, "warm": warm_task, "visit": visit_task}


def rater_splits(
    ratings: Ratings, gauge: Sequence[int], protocols: Sequence[str], folds: int = 1
) -> Iterator[Split]:
    """Test on raters who are left out of training altogether."""
    for fold in range(folds):
        train, test = split_raters(ratings, fold)
        yield Split(train, {name: RATER_PROTOCOLS[name](test, gauge) for name in protocols})


def rating_splits(ratings: Ratings, folds: int = FOLDS, seed: int = 0) -> Iterator[Split]:
    """k-fold over single ratings, for data that has no gauge set."""
    fold_of_rating = np.random.default_rng(seed).permutation(len(ratings)) % folds
    for fold in range(folds):
        task = Task.hiding(ratings, fold_of_rating == fold)
        yield Split(task.visible, {"kfold": task})
