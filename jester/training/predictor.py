"""A fitted algorithm, spoken to in joke ids."""

from collections.abc import Mapping
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from jester.jokes.catalogue import Catalogue
from jester.ratings.models import SCALE, STEPS
from recommender import AdaptiveEigentaste, Algorithm
from recommender.arrays import Array, largest

NOTABLE_LIFT = 0.05  # points on the scale

Answers = Mapping[int, int | None]  # hundredths by joke id, oldest first; None is a skip
A = TypeVar("A", bound=Algorithm, covariant=True)


class Forecast(NamedTuple):
    value: int | None  # in hundredths; None for a joke newer than the model
    because_of: int | None = None  # the liked joke that raised it most, if the model can tell


class Predictor(Generic[A]):
    def __init__(self, algorithm: A, catalogue: Catalogue) -> None:
        assert algorithm.item_ids_ is not None
        self.algorithm = algorithm
        self.joke_ids: list[int] = algorithm.item_ids_.tolist()
        self.column_of = {joke_id: column for column, joke_id in enumerate(self.joke_ids)}
        self._is_live = np.isin(algorithm.item_ids_, catalogue.live_ids)
        self._penalties = np.where(self._is_live, 0, -np.inf)

    def row(self, answers: Answers) -> tuple[Array, Array]:
        """The columns and values of those ratings that the model has a column for."""
        known = self.column_of
        rated = {known[joke]: n for joke, n in answers.items() if n is not None and joke in known}
        columns = np.fromiter(rated, np.intp, len(rated))
        return columns, np.fromiter(rated.values(), float, len(rated)) / STEPS

    def forecast(self, answers: Answers, joke_id: int) -> Forecast:
        if (column := self.column_of.get(joke_id)) is None:
            return Forecast(None)
        items, values = self.row(answers)
        if not (isinstance(self.algorithm, AdaptiveEigentaste) and len(items)):
            return Forecast(_hundredths(self.algorithm.estimate(items, values)[column]))
        entry, lifts = self.algorithm.explain(items, values, column)
        estimate = _hundredths(entry + lifts.sum())
        lifts *= (values > 0) & self._is_live.take(items)
        best = lifts.argmax()
        return Forecast(
            estimate, self.joke_ids[items[best]] if lifts[best] > NOTABLE_LIFT else None
        )

    def best(self, answers: Answers, count: int) -> list[int]:
        """The live jokes, neither rated nor skipped, that the model ranks highest."""
        return self.top(self.algorithm.scores(*self.row(answers)), count, leaving_out=answers)

    def top(self, scores: Array, count: int, leaving_out: Answers | None = None) -> list[int]:
        scores, known = scores + self._penalties, self.column_of
        scores[[known[joke] for joke in leaving_out or () if joke in known]] = -np.inf
        columns = [scores.argmax()] if count == 1 else largest(scores, count)
        return [self.joke_ids[column] for column in columns if scores[column] > -np.inf]


def _hundredths(estimate: float) -> int:
    return round(min(max(float(estimate), SCALE[0]), SCALE[1]) * STEPS)
