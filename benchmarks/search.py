from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.climbing import climb
from benchmarks.measuring import print_table
from benchmarks.peer_settings import PEERS, Peer
from benchmarks.peers import DATASETS, Trial


def rows(dataset: str, trial: Trial) -> Iterator[list[Any]]:
    def rmse(peer: Peer, **settings: Any) -> float:
        model = peer.make(**settings)
        trial.fitting(model)()
        return trial.rmse(model)

    for name, peer in PEERS.items():
        settings, least = climb(peer.choices, peer.settings(dataset), partial(rmse, peer))
        yield [name, settings, f"{least:.4f}"]


def main(options: Namespace) -> None:
    for dataset, (read, split) in DATASETS.items():
        within_training = split(split(read(options)).train)
        headings = ["", "Best settings", "RMSE on held-out training data"]
        print_table(dataset, headings, rows(dataset, within_training))
