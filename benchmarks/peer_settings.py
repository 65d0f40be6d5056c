"""Each peer's settings: the values to try, and those that `./run benchmark search` chose."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import surprise
from lenskit.als import BiasedMFScorer
from lenskit.knn import ItemKNNScorer

from benchmarks.baselines.peers import LensKit, MyFM, Surprise
from benchmarks.climbing import Settings


class Peer(NamedTuple):
    make: Callable[..., Any]
    choices: dict[str, list[Any]]
    chosen: dict[str, tuple[Any, ...]]  # for each dataset, in the order of `choices`

    def settings(self, dataset: str) -> Settings:
        return dict(zip(self.choices, self.chosen[dataset], strict=True))


def knn_baseline(k: int, shrinkage: int, reg_i: int, reg_u: int) -> Surprise:
    similarity = {"name": "pearson_baseline", "user_based": False, "shrinkage": shrinkage}
    biases = {"reg_i": reg_i, "reg_u": reg_u}
    return Surprise(
        surprise.KNNBaseline(k, sim_options=similarity, bsl_options=biases, verbose=False)
    )


PEERS = {
    "LensKit BiasedMF": Peer(
        lambda **settings: LensKit(partial(BiasedMFScorer, **settings)),
        {
            "regularization": [0.05, 0.07, 0.1, 0.14, 0.2, 0.3, 0.4, 0.5, 0.7, 1.0],
            "damping": [0, 1, 2, 5, 10, 20, 50],
            "embedding_size": [16, 32, 64, 128, 256],
            "epochs": [5, 10, 20],
        },
        {"Jester": (0.4, 1, 64, 10), "MovieLens": (0.14, 5, 128, 10)},
    ),
    "LensKit ItemKNN": Peer(
        lambda **settings: LensKit(partial(ItemKNNScorer, **settings)),
        {
            "max_nbrs": [5, 10, 15, 20, 30, 50, 80, 120, 200, 400],
            "min_nbrs": [1, 2, 3, 5],
            "min_sim": [1e-6, 0.02, 0.05, 0.1, 0.2],
        },
        {"Jester": (15, 1, 1e-6), "MovieLens": (400, 1, 1e-6)},
    ),
    "Surprise SVD": Peer(
        lambda **settings: Surprise(surprise.SVD(**settings, random_state=0)),
        {
            "reg_all": [0.02, 0.04, 0.06, 0.08, 0.1, 0.14, 0.2, 0.3, 0.5],
            "lr_all": [0.0005, 0.0007, 0.001, 0.002, 0.005, 0.01, 0.02],
            "init_std_dev": [0.005, 0.01, 0.02, 0.05, 0.1],
            "n_epochs": [20, 30, 50, 100],
            "n_factors": [25, 50, 100, 200, 400],
        },
        {"Jester": (0.08, 0.001, 0.02, 30, 400), "MovieLens": (0.06, 0.01, 0.01, 50, 400)},
    ),
    "Surprise KNNBaseline": Peer(
        knn_baseline,
        {
            "k": [10, 15, 20, 30, 40, 60, 100, 200],
            "shrinkage": [0, 30, 100, 300, 1000, 3000],
            "reg_i": [1, 2, 5, 10, 25],
            "reg_u": [1, 2, 5, 15, 40],
        },
        {"Jester": (20, 100, 10, 40), "MovieLens": (60, 1000, 5, 15)},
    ),
    "myFM": Peer(
        MyFM,
        {"rank": [4, 8, 16, 32, 64], "draws": [100, 200]},
        {"Jester": (64, 200), "MovieLens": (8, 200)},
    ),
}
