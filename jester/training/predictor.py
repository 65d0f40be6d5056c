"""A fitted algorithm, spoken to in joke ids."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from jester.jokes.audience import ANYONE, Audience
from jester.jokes.catalogue import MOST_AUDIENCES, Catalogue
from jester.ratings.models import SCALE, STEPS
from recommender import AdaptiveEigentaste, Algorithm
from recommender.arrays import Array, largest
from recommender.choosing import Choice, Chooser

NOTABLE_LIFT = 0.05  # points on the scale

Answers = Mapping[int, int | None]  # hundredths by joke id, oldest first; None is a skip
A = TypeVar("A", bound=Algorithm, covariant=True)


class Forecast(NamedTuple):
    value: int | None  # in hundredths; None for a new joke of which the model can tell nothing
    because_of: int | None = None  # the liked joke that raised it most, if the model can tell


class Predictor(Generic[A]):
    """Its columns are the model's, followed by the live jokes that were added since."""

    def __init__(self, algorithm: A, catalogue: Catalogue) -> None:
        assert algorithm.item_ids_ is not None
        live_ids = np.array(catalogue.ids_for(Audience(adult=True)), dtype=int)
        new_ids = np.setdiff1d(live_ids, algorithm.item_ids_)
        ids = np.append(algorithm.item_ids_, new_ids)
        self.algorithm = algorithm.with_new_items(new_ids, catalogue.features(ids))
        self.joke_ids: list[int] = ids.tolist()
        self.column_of = {joke_id: column for column, joke_id in enumerate(self.joke_ids)}
        self._modelled = dict(list(self.column_of.items())[: self.algorithm.n_items_])
        self._suits = lru_cache(MOST_AUDIENCES)(lambda each: np.isin(ids, catalogue.ids_for(each)))
        self._is_live = self._suits(ANYONE)

    def columns(self, joke_ids: Iterable[int]) -> list[int]:
        return [self.column_of[joke_id] for joke_id in joke_ids if joke_id in self.column_of]

    def unservable_columns(self) -> list[int]:
        return [int(column) for column in np.flatnonzero(~self._is_live)]

    def row(self, answers: Answers) -> tuple[Array, Array]:
        """The columns and values of those ratings that the model has a column for."""
        columns, values = list(map(self._modelled.get, answers)), list(answers.values())
        if None in columns or None in values:
            pairs = [pair for pair in zip(columns, values, strict=True) if None not in pair]
            columns, values = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
        return np.array(columns, dtype=np.intp), np.array(values, dtype=float) / STEPS

    def forecast(self, answers: Answers, joke_id: int) -> Forecast:
        if (column := self._modelled.get(joke_id)) is None:
            return Forecast(None)
        items, values = self.row(answers)
        start, lifts = self.algorithm.explain(items, values, column)
        estimate = _hundredths(start + lifts.sum())
        lifts *= (values > sum(SCALE) / 2) & self._is_live.take(items)
        if lifts.max(initial=0) <= NOTABLE_LIFT:
            return Forecast(estimate)
        return Forecast(estimate, self.joke_ids[items[lifts.argmax()]])

    def scores(self, answers: Answers) -> Array:
        """For every column. A joke of which the model can tell nothing counts as average."""
        scores = self.algorithm.scores(*self.row(answers))
        unknown = len(self.joke_ids) - len(scores)
        return np.append(scores, np.full(unknown, scores.mean())) if unknown else scores

    def available(self, answered: Iterable[int], audience: Audience = ANYONE) -> Array:
        available: Array = self._suits(audience).copy()
        available.put(self.columns(answered), False)
        return available

    def top(
        self,
        scores: Array,
        count: int,
        leaving_out: Iterable[int] = (),
        audience: Audience = ANYONE,
    ) -> list[int]:
        available = self.available(leaving_out, audience)
        best = largest(np.where(available, scores, -np.inf), min(count, int(available.sum())))
        return [self.joke_ids[column] for column in best]


class Picker(Predictor[Algorithm]):
    """A predictor that also chooses, exploring as far as the taste model is unsure."""

    def __init__(
        self,
        algorithm: Algorithm,
        catalogue: Catalogue,
        taste: Predictor[AdaptiveEigentaste],
        random_share: float,
    ) -> None:
        super().__init__(algorithm, catalogue)
        # A joke that the taste model lacks is not live, so any column will do for it.
        columns = [taste.column_of.get(joke_id, 0) for joke_id in self.joke_ids]
        uncertainty, counts = taste.algorithm.uncertainty[columns], taste.algorithm.counts[columns]
        self._chooser = Chooser(uncertainty, counts, SCALE[1] - SCALE[0], random_share)

    def choose(
        self, answers: Answers, lot: float, audience: Audience, among: list[int] | None = None
    ) -> Choice | None:
        available = self.available(answers, audience)
        if among is not None:
            available &= np.isin(self.joke_ids, among)
        return self._chooser.choose(self.scores(answers), available, lot)


def _hundredths(estimate: float) -> int:
    return round(min(max(float(estimate), SCALE[0]), SCALE[1]) * STEPS)
