"""Ratings to evaluate on, read from files."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from jester.core.errors import UserError
from jester.core.jobs import Progress
from jester.core.spool import spool
from jester.ratings.models import SCALE
from jester.research.datasets import Dataset, rated_only
from jester.transfer import berkeley
from jester.transfer.joke_finders import OwnIds
from jester.transfer.reading.files import open_path
from jester.transfer.reading.options import Options
from jester.transfer.staging import StagedRatings
from recommender import Ratings
from recommender.evaluation.protocols import completed
from recommender.features import ItemFeatures

NEARLY_EVERYONE = 0.95


def of_files(paths: list[Path], options: Options, report: Progress) -> Dataset:
    """The files' raters, one after another, on the files' own scale. Flagged ones are left out."""
    finder = OwnIds()
    with spool() as scratch:
        staged = []
        for path in (each for given in paths for each in _expanded(given)):
            with open_path(path) as file:
                staged.append(StagedRatings(file, options, finder, scratch, report))
        columns = np.arange(len(finder.ids))
        chunks = (chunk for file in staged for chunk in file.chunks())
        ratings = Ratings.stack([chunk.take(~flagged).over(columns) for chunk, flagged in chunks])
    if options.scale:
        low, high = options.scale
        values = np.interp(ratings.values, SCALE, (low, high))
        ratings = replace(ratings, values=values, scale=(low, high))
    notes = tuple("\n  ".join([f"{file.name}:", *file.notes]) for file in staged)
    dataset = Dataset(ratings.take(ratings.counts > 0), finder.ids, [], notes=notes)
    if all(finder.about.values()):
        dataset = _with_what_our_export_says(dataset, [finder.about[each] for each in finder.ids])
    return rated_only(dataset if dataset.gauge else _with_published_gauge(dataset))


def _with_what_our_export_says(dataset: Dataset, about: list[list[str]]) -> Dataset:
    places, topics, lengths = (
        [int(joke[n]) if joke[n].isdecimal() else 0 for joke in about] for n in (1, 2, 3)
    )
    gauge = sorted((column for column, place in enumerate(places) if place), key=places.__getitem__)
    features = ItemFeatures([topic or -1 for topic in topics], lengths)
    return replace(dataset, gauge=gauge, features=features, self_selected=False)


def _expanded(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if not (paths := berkeley.ratings_files(path)):
        raise UserError(f"{path} is a folder that holds none of Berkeley's ratings zips.")
    return paths


def _with_published_gauge(dataset: Dataset) -> Dataset:
    """Jester's files do not mark their gauge set, but nearly everyone in them has rated it."""
    for ids in (berkeley.GAUGE, berkeley.LATER_GAUGE):
        if set(ids) <= set(dataset.ids):
            gauged = dataset.with_gauge(ids)
            if completed(gauged.ratings, gauged.gauge).mean() >= NEARLY_EVERYONE:
                return gauged
    return dataset
