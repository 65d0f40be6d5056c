from typing import Annotated

import numpy as np
from pydantic import Field

from recommender.algorithm import algorithm
from recommender.arrays import Array, divide, largest
from recommender.svd.factors import Factors
from recommender.svd.sarwar import SVD


@algorithm
class ItemSVD(SVD):
    """Smooth the SVD's estimates over similar items (Marković).

        prediction = Σ similarity · estimate / Σ |similarity|

    over the `neighbors` items nearest by cosine between columns of √ΣVᵀ, the item itself included.
    """

    neighbors: Annotated[int, Field(ge=1, le=100)] = 3

    def _use(self, factors: Factors) -> None:
        super()._use(factors)
        directions = self._directions()
        nearest, rows = [], []
        for item, direction in enumerate(directions):
            similarities = directions @ direction
            similarities[item] = np.inf  # first, even among ties
            nearest.append(largest(similarities, self.neighbors))
            rows.append(similarities[nearest[-1]])
        self.nearest_ = np.array(nearest)
        weights = np.array(rows)
        weights[:, 0] = 1
        self.weights_ = weights / abs(weights).sum(axis=1, keepdims=True)

    def _directions(self) -> Array:
        vectors = self.factors_.right * np.sqrt(self.factors_.singular_values)
        return divide(vectors, np.linalg.norm(vectors, axis=1, keepdims=True))

    def similarity(self, item: int, other: int) -> float:
        directions = self._directions()
        return float(directions[item] @ directions[other])

    def estimate(self, items: Array, values: Array) -> Array:
        estimates = super().estimate(items, values)
        return np.asarray((self.weights_ * estimates[self.nearest_]).sum(axis=1))
