"""Surprise, LensKit and myFM behind our contract, so that the same code judges everyone."""

from collections.abc import Callable
from typing import Any, Self

import myfm
import numpy as np
import pandas as pd
import surprise
from lenskit.data import ItemList, RecQuery, from_interactions_df
from scipy.sparse import csr_matrix

from recommender import Algorithm, Ratings
from recommender.algorithm import Stage
from recommender.arrays import Array


def frame_of(ratings: Ratings) -> pd.DataFrame:
    columns = {"user_id": ratings.raters(), "item_id": ratings.items, "rating": ratings.values}
    return pd.DataFrame(columns)


class LensKit(Algorithm):
    """`prepare` converts the data, and is not timed. `train` is."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self.make = make

    def stages(self) -> list[Stage]:
        return []

    def fit(self, ratings: Ratings) -> Self:
        self.prepare(ratings)
        self.train()
        return self

    def prepare(self, train: Ratings) -> None:
        self.n_items_, self.scale_ = train.n_items, train.scale
        self.data = from_interactions_df(frame_of(train)) if len(train) else None
        self.mean = train.values.mean() if len(train) else sum(train.scale) / 2
        self.everything = ItemList(item_ids=np.arange(train.n_items, dtype=np.int32))

    def train(self) -> None:
        if self.data is not None:
            self.scorer = self.make()
            self.scorer.train(self.data)

    def estimate(self, items: Array, values: Array) -> Array:
        if self.data is None:
            return np.full(self.n_items_, self.mean)
        history = ItemList(item_ids=items.astype(np.int32), rating=values.astype(np.float32))
        scores = self.scorer(RecQuery(user_items=history), self.everything).scores()
        return np.where(np.isnan(scores), self.mean, scores)


class Surprise:
    """It answers only for raters that it was trained on."""

    def __init__(self, model: Any) -> None:
        self.model = model

    def prepare(self, train: Ratings) -> None:
        reader = surprise.Reader(rating_scale=train.scale)
        self.data = surprise.Dataset.load_from_df(frame_of(train), reader).build_full_trainset()

    def train(self) -> None:
        self.model.fit(self.data)

    def predict_pairs(self, raters: Array, items: Array) -> Array:
        pairs = zip(raters.tolist(), items.tolist(), strict=True)
        return np.array([self.model.predict(*pair).est for pair in pairs])


class MyFM:
    """Gibbs sampling. It too answers only for raters that it was trained on."""

    def __init__(self, rank: int, draws: int) -> None:
        self.model, self.draws = myfm.MyFMRegressor(rank, random_seed=0), draws

    def prepare(self, train: Ratings) -> None:
        self.shape = [train.n_raters, train.n_items]
        self.design, self.values = self._one_hot(train.raters(), train.items), train.values

    def _one_hot(self, raters: Array, items: Array) -> csr_matrix:
        columns = np.column_stack([raters, self.shape[0] + items]).ravel()
        layout = np.ones(len(columns)), columns, np.arange(0, len(columns) + 1, 2)
        return csr_matrix(layout, shape=(len(raters), sum(self.shape)))

    def train(self) -> None:
        options = {"n_iter": self.draws, "n_kept_samples": self.draws - 5}
        self.model.fit(self.design, self.values, group_shapes=self.shape, **options)

    def predict_pairs(self, raters: Array, items: Array) -> Array:
        return self.model.predict(self._one_hot(raters, items))
