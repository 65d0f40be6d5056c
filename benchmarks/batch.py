from argparse import Namespace

from lenskit import batch
from lenskit.als import BiasedMFScorer
from lenskit.data import from_interactions_df
from lenskit.pipeline import topn_pipeline

from benchmarks.baselines.peers import frame_of
from benchmarks.measuring import GAUGE, SCALE, jester_matrix, print_table, seconds
from benchmarks.peer_settings import PEERS
from recommender import AdaptiveEigentaste, Ratings, recommendations


def main(options: Namespace) -> None:
    ratings = Ratings.from_dense(jester_matrix(options.data), scale=SCALE)
    model = AdaptiveEigentaste(gauge=GAUGE).fit(ratings)
    ours = seconds(lambda: recommendations(model, ratings, 10), 3)

    scorer = BiasedMFScorer(**PEERS["LensKit BiasedMF"].settings("Jester"))
    pipeline = topn_pipeline(scorer, n=10)
    pipeline.train(from_interactions_df(frame_of(ratings)))
    theirs = seconds(lambda: batch.recommend(pipeline, list(range(ratings.n_raters)), 10))
    print_table(
        f"The top ten for {ratings.n_raters:,} raters",
        ["", "Seconds", "× ours"],
        [
            ["`AdaptiveEigentaste`", ours, 1.0],
            ["LensKit's batch run, BiasedMF", theirs, theirs / ours],
        ],
    )
