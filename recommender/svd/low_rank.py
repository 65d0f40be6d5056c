"""Choosing the rank."""

from abc import abstractmethod
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from recommender.algorithm import Algorithm, Stage, algorithm
from recommender.arrays import Array
from recommender.ratings import Ratings
from recommender.svd.factors import Factors

CANDIDATE_RANKS = (1, 2, 3, 5, 8, 12, 20, 30)
VALIDATION_RATERS = 500
RULE_SIDE_LIMIT = 3000


def ninety_percent_rank(singular_values: Array, shape: tuple[int, int]) -> int:
    """The largest k whose singular values sum to under 90% of all, with (m + n)k < mn."""
    rows, columns = shape
    under = int(np.count_nonzero(singular_values.cumsum() < 0.9 * singular_values.sum()))
    return max(1, min(under, (rows * columns - 1) // (rows + columns)))


@algorithm
class LowRank(Algorithm):
    """`rank` is a number, "90%" for the Optimal rank paper's rule, or "validation"."""

    streams: ClassVar[bool] = False

    rank: Annotated[int, Field(ge=1, le=300)] | Literal["validation", "90%"] = "validation"

    def stages(self) -> list[Stage]:
        return [Stage(lambda ratings: ratings, self._learn)]

    @abstractmethod
    def _factorise(self, ratings: Ratings, rank: int) -> Factors: ...

    def _use(self, factors: Factors) -> None:
        self.factors_ = factors

    def _learn(self, ratings: Ratings) -> None:
        if self.rank == "validation":
            self.rank_ = self._validated_rank(ratings)
        elif self.rank == "90%":
            self.rank_ = self._rule_rank(ratings)
        else:
            self.rank_ = self.rank
        self._use(self._factorise(ratings, self.rank_))

    def _rule_rank(self, ratings: Ratings) -> int:
        shape = ratings.n_raters, ratings.n_items
        if min(shape) > RULE_SIDE_LIMIT:
            raise ValueError(
                f'rank="90%" needs every singular value, so at most {RULE_SIDE_LIMIT:,} items'
            )
        return ninety_percent_rank(self._factorise(ratings, min(shape)).singular_values, shape)

    def _validated_rank(self, ratings: Ratings) -> int:
        """The rank that best predicts a hidden fifth of the ratings of raters left out."""
        random = np.random.default_rng(self.seed)
        order = random.permutation(ratings.n_raters)
        held_out, kept = np.split(order, [min(ratings.n_raters // 5, VALIDATION_RATERS)])
        test = ratings.take(held_out)
        hide = random.random(len(test)) < 0.2
        visible, hidden = test.where(~hide), test.where(hide)
        factors = self._factorise(ratings.take(np.sort(kept)), max(CANDIDATE_RANKS))

        def error(rank: int) -> float:
            self._use(factors.truncated(rank))
            predicted = self.predict(visible)[hidden.raters(), hidden.items]
            return float(np.square(predicted - hidden.values).sum())

        return min(CANDIDATE_RANKS, key=error)
