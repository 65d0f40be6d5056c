"""A fitted model's answers, by id, as Polars tables. `ratings` is what is known of the raters."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from recommender.algorithm import Algorithm
from recommender.arrays import Array, divide, largest
from recommender.ids import places_of
from recommender.ratings import Ratings

if TYPE_CHECKING:
    import polars as pl

SIMILARITY_RATERS = 1000


def table(columns: Any) -> pl.DataFrame:
    import polars as pl  # slow to import, and never needed for serving

    return pl.DataFrame(columns)


def recommendations(
    model: Algorithm, ratings: Ratings, n: int = 10, *, raters: Any = None, candidates: Any = None
) -> pl.DataFrame:
    """Rater, item, score and rank: the best `n` unrated items of these raters, or of all."""
    ratings = model.aligned(ratings)
    ids = ratings.ids_or_rows()
    if raters is not None:
        rows = places_of(raters, ids, "raters")
        ratings, ids = ratings.take(rows), ids[rows]
    columns = None if candidates is None else places_of(candidates, model.item_ids, "candidates")
    none = np.zeros(0, dtype=int)
    parts: list[tuple[Array, ...]] = [(none, none, np.zeros(0), none)]
    for first, best, scores, _ in model.best_items(ratings, n, columns):
        rows, ranks = listed = np.nonzero(scores > -np.inf)
        parts.append((first + rows, best[listed], scores[listed], ranks + 1))
    rows, items, scores, ranks = map(np.concatenate, zip(*parts, strict=True))
    return table(
        {"rater": ids[rows], "item": model.item_ids[items], "score": scores, "rank": ranks}
    )


def predictions(model: Algorithm, ratings: Ratings, raters: Any, items: Any) -> pl.DataFrame:
    """Rater, item and prediction, for each pair in turn."""
    ratings = model.aligned(ratings)
    rows = places_of(raters, ratings.ids_or_rows(), "raters")
    columns = places_of(items, model.item_ids, "items")
    if len(rows) != len(columns):
        raise ValueError("raters and items must be equally long")
    asked, places = np.unique(rows, return_inverse=True)
    order, values = places.argsort(), np.empty(len(rows))
    in_order = places[order]
    for first, block in model.blocks(ratings.take(asked)):
        pairs = order[slice(*in_order.searchsorted([first, first + block.n_raters]))]
        values[pairs] = model.estimate_many(block)[places[pairs] - first, columns[pairs]]
    pairs_by_id = {"rater": ratings.ids_or_rows()[rows], "item": model.item_ids[columns]}
    return table(pairs_by_id | {"prediction": values.clip(*model.scale_)})


def similar_items(model: Algorithm, ratings: Ratings, item: Any, n: int = 10) -> pl.DataFrame:
    """The items whose predictions go most closely with this one's, generosity aside."""
    [column] = places_of([item], model.item_ids, "item")
    sample = ratings.sample(SIMILARITY_RATERS / max(ratings.n_raters, 1), "similar items")
    leans = model.predict(sample)
    leans -= leans.mean(axis=1, keepdims=True)
    leans -= leans.mean(axis=0)
    lengths = np.linalg.norm(leans, axis=0)
    if lengths[column] < 1e-9:
        raise ValueError(f"{model.name} predicts the same of that item for all these raters")
    similarities = divide(leans[:, column] @ leans, lengths * lengths[column])
    similarities[column] = -np.inf
    best = largest(similarities, min(n, model.n_items_ - 1))
    return table({"item": model.item_ids[best], "similarity": similarities[best]})
