"""Per-rater outcomes, and their means with confidence intervals over raters."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recommender.algorithm import Algorithm
from recommender.arrays import Array, divide
from recommender.evaluation.protocols import VISIT_LENGTH, Task

RELEVANT_FROM = 0.75  # of the way up the scale: +5 on Jester's, four stars out of five


@dataclass(frozen=True)
class Estimate:
    """A mean, and its 95% confidence interval if there are two raters or more."""

    value: float
    low: float | None
    high: float | None

    @classmethod
    def of(cls, per_rater: Array) -> Estimate:
        from scipy.special import stdtrit

        count, mean = len(per_rater), float(per_rater.mean())
        if count < 2:
            return cls(mean, None, None)
        margin = float(stdtrit(count - 1, 0.975) * per_rater.std(ddof=1) / np.sqrt(count))
        return cls(mean, mean - margin, mean + margin)

    @property
    def margin(self) -> float | None:
        return None if self.high is None else self.high - self.value

    @property
    def excludes_zero(self) -> bool:
        return self.margin is not None and abs(self.value) > self.margin


@dataclass(frozen=True)
class Errors:
    """For each rater who has hidden ratings: how many, and the mean absolute and squared error."""

    counts: Array
    absolute: Array
    squared: Array

    @classmethod
    def of(cls, model: Algorithm, task: Task) -> Errors:
        task = task.take(task.hidden.counts > 0)
        pairs = zip(task.visible.rows(), task.hidden.rows(), strict=True)
        estimates = [model.estimate(*visible)[items] for visible, (items, _) in pairs]
        errors = np.concatenate([[], *estimates]).clip(*model.scale_) - task.hidden.values
        means = task.hidden.rater_means
        return cls(task.hidden.counts, means(abs(errors)), means(errors**2))

    def __add__(self, other: Errors) -> Errors:
        return Errors(
            np.append(self.counts, other.counts),
            np.append(self.absolute, other.absolute),
            np.append(self.squared, other.squared),
        )

    def rmse(self) -> Estimate:
        """Over all ratings. The interval treats raters as the sample (the delta method)."""
        weights = self.counts / self.counts.mean()
        mean_square = float((weights * self.squared).mean())
        root = np.sqrt(mean_square)
        return Estimate.of(root + weights * (self.squared - mean_square) / (2 * root or 1))


def top_lists(model: Algorithm, task: Task, n: int) -> list[Array]:
    return [model.ranking(items, values, n) for items, values in task.visible.rows()]


def ranking_outcomes(lists: Sequence[Array], task: Task, n: int) -> dict[str, Array]:
    """Precision, recall, F1 and nDCG at `n`, for each rater who has a relevant hidden item."""
    hidden = task.hidden
    relevant = hidden.where(hidden.values >= hidden.scale[0] + RELEVANT_FROM * hidden.width)
    served = np.full((len(lists), n), -1)
    for row, best in zip(served, lists, strict=True):
        row[: len(best)] = best
    cells = np.arange(len(lists))[:, None] * hidden.n_items + served
    hits = np.isin(cells, relevant.raters() * hidden.n_items + relevant.items) & (served >= 0)
    hits, counts = hits[relevant.counts > 0], relevant.counts[relevant.counts > 0]
    precision, recall = hits.sum(axis=1) / n, hits.sum(axis=1) / counts
    discounts = 1 / np.log2(np.arange(2, n + 2))
    return {
        "precision": precision,
        "recall": recall,
        "f1": divide(2 * precision * recall, precision + recall),
        "ndcg": hits @ discounts / discounts.cumsum()[np.minimum(counts, n) - 1],
    }


def visit_scores(model: Algorithm, task: Task) -> Array:
    """Each rater's mean rating of ten items, each served best-first and then revealed."""
    scores = []
    for (items, values), (hidden_items, hidden_values) in zip(
        task.visible.rows(), task.hidden.rows(), strict=True
    ):
        length = min(VISIT_LENGTH, len(hidden_items))
        unserved = np.ones(len(hidden_items), dtype=bool)
        for _ in range(length):
            best = np.where(unserved, model.scores(items, values)[hidden_items], -np.inf).argmax()
            unserved[best] = False
            items = np.append(items, hidden_items[best])
            values = np.append(values, hidden_values[best])
        if length:
            scores.append(values[-length:].mean())
    return np.array(scores)
