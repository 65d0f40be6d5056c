from argparse import Namespace

import numpy as np

from benchmarks.measuring import SCALE, jester_matrix, print_table
from recommender import Ratings
from recommender.arrays import Array
from recommender.eigentaste.adaptive import taste_model
from recommender.evaluation.protocols import split_raters
from recommender.evaluation.replay import Replay
from recommender.evaluation.sequential import MIN_PER_SIDE, margin_at_any_look
from recommender.features import NO_FEATURES

RUNS, MOST_PER_SIDE = 2000, 10_000


def raters_until_a_winner(scores: Array, gap: float, seed: int) -> float:
    """Looking after every rater. Each side draws real raters' whole-visit scores."""
    sides = np.random.default_rng(seed).choice(scores, (2, MOST_PER_SIDE))
    counts = np.arange(1, MOST_PER_SIDE + 1)
    means = sides.cumsum(axis=1) / counts
    variances = (np.square(sides).cumsum(axis=1) - counts * means**2) / np.maximum(counts - 1, 1)
    margins = margin_at_any_look(np.sqrt(variances.sum(axis=0).clip(min=0) / counts), counts)
    is_named = (abs(means[0] + gap - means[1]) > margins) & (counts >= MIN_PER_SIDE)
    return counts[is_named.argmax()] if is_named.any() else np.inf


def main(options: Namespace) -> None:
    split = split_raters(Ratings.from_dense(jester_matrix(options.data), scale=SCALE))
    scores = Replay(lambda gauge: taste_model(gauge, NO_FEATURES)).whole_visits(*split)["score"]
    rows = []
    for gap in (0, 0.5):
        needed = np.array([raters_until_a_winner(scores, gap, seed) for seed in range(RUNS)])
        shares = [f"{(needed <= count).mean():.1%}" for count in (1000, MOST_PER_SIDE)]
        rows.append([gap, *shares, *np.quantile(needed, [0.5, 0.8], method="higher")])
    headings = [
        "True gap",
        "A winner by 1,000 a side",
        "By 10,000",
        "Raters a side: median",
        "In 4 runs of 5",
    ]
    print_table(f"{RUNS:,} simulated comparisons", headings, rows)
