from argparse import Namespace
from collections.abc import Iterator
from functools import cache
from typing import Any

from benchmarks.measuring import print_table
from benchmarks.peer_settings import PEERS, Peer, Settings
from benchmarks.peers import DATASETS, Trial

WORTH_A_STEP = 1e-4  # as a share of the error


def climb(peer: Peer, start: Settings, trial: Trial) -> tuple[Settings, float]:
    """Move one setting at a time to its next value, until no such step lowers the error."""

    @cache
    def error(**settings: Any) -> float:
        model = peer.make(**settings)
        trial.fitting(model)()
        return trial.rmse(model)

    best, previous = start, None
    while best != previous:
        previous = best
        for name, values in peer.choices.items():
            for step in (-1, 1):
                while 0 <= (place := values.index(best[name]) + step) < len(values):
                    tried = best | {name: values[place]}
                    if error(**tried) > error(**best) * (1 - WORTH_A_STEP):
                        break
                    best = tried
    return best, error(**best)


def rows(dataset: str, trial: Trial) -> Iterator[list[Any]]:
    for name, peer in PEERS.items():
        settings, rmse = climb(peer, peer.settings(dataset), trial)
        yield [name, settings, f"{rmse:.4f}"]


def main(options: Namespace) -> None:
    for dataset, (read, split) in DATASETS.items():
        within_training = split(split(read(options)).train)
        headings = ["", "Best settings", "RMSE on held-out training data"]
        print_table(dataset, headings, rows(dataset, within_training))
