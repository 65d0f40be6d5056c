from argparse import Namespace

import pandas as pd
from lenskit import batch
from lenskit.als import BiasedMFScorer
from lenskit.data import from_interactions_df
from lenskit.pipeline import topn_pipeline

from benchmarks.measuring import GAUGE, SCALE, jester_matrix, print_table, seconds
from recommender import AdaptiveEigentaste, Ratings, recommendations


def main(options: Namespace) -> None:
    ratings = Ratings.from_dense(jester_matrix(options.data), scale=SCALE)
    model = AdaptiveEigentaste(gauge=GAUGE).fit(ratings)
    ours = seconds(lambda: recommendations(model, ratings, 10), 3)

    columns = {"user_id": ratings.raters(), "item_id": ratings.items, "rating": ratings.values}
    pipeline = topn_pipeline(BiasedMFScorer(embedding_size=64, regularization=0.5), n=10)
    pipeline.train(from_interactions_df(pd.DataFrame(columns)))
    theirs = seconds(lambda: batch.recommend(pipeline, list(range(ratings.n_raters)), 10))
    print_table(
        f"The top ten for {ratings.n_raters:,} raters",
        ["", "Seconds", "× ours"],
        [
            ["`AdaptiveEigentaste`", ours, 1.0],
            ["LensKit's batch run, BiasedMF", theirs, theirs / ours],
        ],
    )
