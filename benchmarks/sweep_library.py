"""The sweep's library calls, on the measured site's ratings."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl

from benchmarks.measuring import seconds
from jester.ratings.scan import trusted_ratings
from jester.training.models import DEFAULT_ALGORITHM
from jester.training.snapshot import current
from recommender import (
    Algorithm,
    Eigentaste,
    Popularity,
    Ratings,
    algorithms,
    compare,
    create,
    predictions,
    recommendations,
    similar_items,
    storage,
    tune,
)

MOST_RATINGS = 5_000_000


def library_timings() -> Iterator[tuple[str, float]]:
    ratings = trusted_ratings(current().catalogue.ids, MOST_RATINGS)
    hundred = ratings.take(np.arange(100))
    for name in algorithms():
        model = create(name, {}, gauge=list(range(10)))
        yield f"{name}.fit", seconds(partial(model.fit, ratings))
        yield f"{name}.recommend, 100", seconds(partial(model.recommend, hundred), 3)
        yield f"{name} save and load", seconds(partial(save_and_load, model))
        if name == DEFAULT_ALGORITHM:
            yield from table_timings(model, ratings)


def save_and_load(model: Algorithm) -> None:
    storage.loads(storage.dumps(model))


def table_timings(model: Algorithm, ratings: Ratings) -> Iterator[tuple[str, float]]:
    raters, items = ratings.per_rating(ratings.rater_ids), ratings.item_ids[ratings.items]
    frame = pl.DataFrame({"rater": raters, "item": items, "rating": ratings.values})
    some = ratings.rater_ids[:10_000]
    calls = {
        "from_frame": lambda: Ratings.from_frame(frame, scale=ratings.scale),
        "recommendations, 10,000": lambda: recommendations(model, ratings, raters=some),
        "predictions, 100,000": lambda: predictions(
            model, ratings, raters[:100_000], items[:100_000]
        ),
        "similar_items": lambda: similar_items(model, ratings, items[0]),
        "compare, two": lambda: compare([model, Popularity()], ratings),
        "tune, two": lambda: tune(Eigentaste(), {"levels": [2, 4]}, ratings),
    }
    return ((name, seconds(call)) for name, call in calls.items())
