from typing import ClassVar

from recommender.algorithm import Algorithm, Stage, algorithm
from recommender.arrays import Array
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
