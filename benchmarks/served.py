from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from benchmarks.baselines import bandit
from benchmarks.climbing import climb
from benchmarks.measuring import GAUGE, SCALE, jester_matrix, joke_lengths, print_table
from benchmarks.peer_settings import PEERS
from benchmarks.sites import new_site
from recommender import Popularity, Ratings
from recommender.arrays import Array
from recommender.eigentaste.adaptive import taste_model
from recommender.evaluation.metrics import Estimate
from recommender.evaluation.protocols import split_raters
from recommender.evaluation.replay import WHOLE_VISIT, YOUNG_DRAWS, MakeModel, Replay, complete_rows
from recommender.features import ItemFeatures
from tests.harness.api import ApiVisitor

BANDIT_ALPHAS = (2, 4, 6, 8, 12)
LENSKIT = PEERS["LensKit BiasedMF"]
LENSKIT_CHOICES = {"regularization": [0.3, 0.5, 0.7, 1, 2, 4, 8], "damping": [0, 2, 5, 15, 50]}


def lenskit(**changes: float) -> MakeModel:
    return lambda gauge: LENSKIT.make(**LENSKIT.settings("Jester") | changes)


def with_margin(values: Array) -> str:
    estimate = Estimate.of(values)
    return f"{estimate.value:.3f} ± {estimate.margin:.3f}"


def contenders(
    features: ItemFeatures, play: Callable[[Replay], dict[str, Array]]
) -> dict[str, MakeModel]:
    """LensKit is tuned by `play`, on training raters, as our constants were."""

    def loss(**changes: float) -> float:
        return -play(Replay(lenskit(**changes), features))["score"].mean()

    best, _ = climb(LENSKIT_CHOICES, {"regularization": 0.7, "damping": 5}, loss)
    return {
        "`AdaptiveEigentaste`": partial(taste_model, features=features),
        f"LensKit BiasedMF, {best}": lenskit(**best),
        "`Popularity`": lambda gauge: Popularity(),
    }


def whole_rows(features: ItemFeatures, train: Ratings, test: Ratings) -> Iterator[list[Any]]:
    makers = contenders(features, lambda replay: replay.whole_visits(*split_raters(train)))
    scores = {
        name: Replay(make, features).whole_visits(train, test) for name, make in makers.items()
    }
    ours, *_, popular = scores.values()
    for name, each in scores.items():
        yield [
            name,
            *(f"{each[part].mean():.3f}" for part in ("score", "after_gauge")),
            with_margin(each["after_gauge"] - popular["after_gauge"]),
            with_margin(ours["score"] - each["score"]),
        ]


def young_rows(features: ItemFeatures, train: Ratings, test: Ratings) -> Iterator[list[Any]]:
    for name, make in contenders(features, lambda replay: replay.young_site(train)).items():
        own, berkeley = (Replay(make, features, gauge).young_site(test) for gauge in (None, GAUGE))
        yield [name, with_margin(own["score"]), with_margin(berkeley["after_gauge"])]

    def draws(ratings: Ratings, gauge: list[int], alpha: float) -> Array:
        truth = complete_rows(ratings)
        return np.array(
            [bandit.young_site(truth, gauge, seed, alpha) for seed in range(YOUNG_DRAWS)]
        )

    alpha = max(BANDIT_ALPHAS, key=lambda each: draws(train, [], each).mean())
    cells = (with_margin(draws(test, gauge, alpha)) for gauge in ([], GAUGE))
    yield [f"MABWiser Thompson sampling, alpha {alpha}", *cells]


def through_the_api(options: Namespace, train: Ratings, test: Ratings) -> Array:
    """A default site that holds the training raters alone."""
    with new_site(options.postgres) as site:
        site.python("Policy.change(retrain_minutes=5)")
        site.run("import_jokes", options.data / "jester_dataset_1_joke_texts.zip")
        rows = np.column_stack([train.raters(), train.items + 1, train.values])
        np.savetxt(
            site.folder / "train.csv", rows, "%d,%d,%.2f", header="rater,joke,rating", comments=""
        )
        site.run("import_ratings", "train.csv")
        site.start()
        truth = complete_rows(test)
        values = np.zeros((len(truth), WHOLE_VISIT))
        for rater, turn in product(range(len(truth)), range(WHOLE_VISIT)):
            if turn == 0:
                visitor = ApiVisitor.at(site.port)
            values[rater, turn] = truth[rater, int(visitor.next["source_id"]) - 1]
            visitor.rate(values[rater, turn])
    return values


def main(options: Namespace) -> None:
    train, test = split_raters(Ratings.from_dense(jester_matrix(options.data), scale=SCALE))
    values = through_the_api(options, train, test)
    after_gauge = values[:, 5:15].mean()
    print(f"Through the API: all 20 {values.mean():.3f}, the ten after the gauge {after_gauge:.3f}")
    features = ItemFeatures(lengths=joke_lengths(options.data))
    headings = ["", "All 20", "Ten after the gauge", "Over popularity", "Our lead on all 20"]
    print_table("Whole visit", headings, whole_rows(features, train, test))
    headings = ["", "All 30, own gauge", "The 20 after Berkeley's ten"]
    print_table("Young site", headings, young_rows(features, train, test))
