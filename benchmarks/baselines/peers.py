"""Surprise and LensKit behind our contract, so that the same code judges everyone."""

from typing import Any

import numpy as np
import pandas as pd
import surprise
from lenskit.data import ItemList, RecQuery, from_interactions_df

from recommender import Algorithm, Ratings
from recommender.algorithm import Stage
from recommender.arrays import Array


def frame_of(ratings: Ratings) -> pd.DataFrame:
    columns = {"user_id": ratings.raters(), "item_id": ratings.items, "rating": ratings.values}
    return pd.DataFrame(columns)


class Peer(Algorithm):
    """`prepare` converts the data, and is not timed. `train` is."""

    def stages(self) -> list[Stage]:
        return []

    def train(self) -> None:
        raise NotImplementedError


class LensKit(Peer):
    def __init__(self, scorer: Any) -> None:
        self.make = scorer

    def prepare(self, train: Ratings, visible: Ratings) -> None:
        self.n_items_, self.scale_ = train.n_items, train.scale
        self.data, self.mean = from_interactions_df(frame_of(train)), train.values.mean()
        self.everything = ItemList(item_ids=np.arange(train.n_items, dtype=np.int32))

    def train(self) -> None:
        self.scorer = self.make()
        self.scorer.train(self.data)

    def estimate(self, items: Array, values: Array) -> Array:
        history = ItemList(item_ids=items.astype(np.int32), rating=values.astype(np.float32))
        scores = self.scorer(RecQuery(user_items=history), self.everything).scores()
        return np.where(np.isnan(scores), self.mean, scores)


class Surprise(Peer):
    """It cannot answer for a new rater, so it also trains on the test raters' visible ratings."""

    def __init__(self, model: Any) -> None:
        self.model = model

    def prepare(self, train: Ratings, visible: Ratings) -> None:
        self.n_items_, self.scale_ = train.n_items, train.scale
        reader = surprise.Reader(rating_scale=train.scale)
        self.data = surprise.Dataset.load_from_df(
            frame_of(train + visible), reader
        ).build_full_trainset()
        rows = enumerate(visible.rows(), train.n_raters)
        self.rater_of = {
            items.tobytes() + values.tobytes(): rater for rater, (items, values) in rows
        }

    def train(self) -> None:
        self.model.fit(self.data)

    def estimate(self, items: Array, values: Array) -> Array:
        rater = self.rater_of[items.tobytes() + values.tobytes()]
        return np.array([self.model.predict(rater, item).est for item in range(self.n_items_)])
