from typing import Annotated

import numpy as np
from pydantic import Field

from recommender.algorithm import algorithm
from recommender.arrays import Array, k_means
from recommender.eigentaste.classic import Eigentaste
from recommender.totals import Totals


@algorithm
class Eigentaste5(Eigentaste):
    """Serve from the cluster of items that the rater has liked best lately (Nathanson).

    Each item cluster is judged by the rater's last `window` ratings in it, padded with their
    cell's mean for that cluster. Predictions are Eigentaste's: only the order differs.
    """

    item_clusters: Annotated[int, Field(ge=1, le=200)] = 15
    window: Annotated[int, Field(ge=1, le=100)] = 5

    def _learn_tables(self, totals: Totals) -> None:
        super()._learn_tables(totals)
        self.cluster_of_item_ = k_means(self.tables_.T, self.item_clusters, self.seed)[1]

    def scores(self, items: Array, values: Array) -> Array:
        table = self.table(items, values)
        sizes = np.bincount(self.cluster_of_item_).clip(min=1)
        padding = np.bincount(self.cluster_of_item_, table) / sizes
        windows = [[mean] * self.window for mean in padding.tolist()]
        for cluster, value in zip(self.cluster_of_item_[items], values.tolist(), strict=True):
            windows[cluster].append(value)
        places = np.argsort([sum(window[-self.window :]) for window in windows]).argsort()
        # A step wider than the scale sorts by cluster first, and by the table within a cluster.
        step = 2 * (self.scale_[1] - self.scale_[0])
        return np.asarray(places[self.cluster_of_item_] * step + table)
