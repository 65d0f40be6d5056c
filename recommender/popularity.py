from typing import ClassVar

import numpy as np

from recommender.algorithm import Algorithm, Stage, algorithm
from recommender.arrays import Array
from recommender.ratings import Ratings
from recommender.totals import Totals


@algorithm
class Popularity(Algorithm):
    """Each item's mean rating, the same for everyone (Goldberg's baseline)."""

    why: ClassVar[str] = "We picked it because it was among the best-rated jokes left."

    def stages(self) -> list[Stage]:
        return [Stage(Totals.of_items, self._learn)]

    def _learn(self, totals: Totals) -> None:
        self.means_ = totals.item_means(self.scale_)

    def estimate(self, items: Array, values: Array) -> Array:
        return self.means_

    def estimate_many(self, ratings: Ratings) -> Array:
        return np.tile(self.means_, (ratings.n_raters, 1))
