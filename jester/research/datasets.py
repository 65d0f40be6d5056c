"""The ratings to evaluate on, with their gauge set if they have one."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from jester.core.errors import UserError
from jester.core.jobs import Progress
from jester.core.spool import spool
from jester.jokes.catalogue import Catalogue
from jester.jokes.gauge_sets import active_gauge_set
from jester.ratings.models import SCALE
from jester.ratings.scan import trusted_ratings
from jester.transfer import berkeley
from jester.transfer.files import open_path
from jester.transfer.joke_finders import OwnIds
from jester.transfer.options import Options
from jester.transfer.staging import StagedRatings
from recommender import Ratings
from recommender.evaluation.protocols import completed
from recommender.features import NO_FEATURES, ItemFeatures

MAX_SITE_RATINGS = 20_000_000
NEARLY_EVERYONE = 0.95


@dataclass(frozen=True)
class Dataset:
    ratings: Ratings
    ids: list[str]  # of its columns
    gauge: list[int]
    features: ItemFeatures = NO_FEATURES
    self_selected: bool = True  # whether raters chose what to rate

    def with_gauge(self, ids: list[str]) -> "Dataset":
        if unknown := [each for each in ids if each not in self.ids]:
            raise UserError(f"--gauge names jokes that are not in the data: {', '.join(unknown)}.")
        gauge = [self.ids.index(each) for each in dict.fromkeys(ids)]
        return replace(self, gauge=gauge, self_selected=False)


def of_site() -> Dataset:
    catalogue = Catalogue.load()
    ratings = trusted_ratings(catalogue.ids, MAX_SITE_RATINGS)
    gauges = [catalogue.columns(jokes) for jokes in catalogue.gauge_sets.values()]
    if (active := active_gauge_set()) and not active.picked_by_site:
        gauges = [catalogue.columns(catalogue.gauge(active.pk))]
    # A set that the site picked may be one that few have been given yet.
    gauge = max(gauges, key=lambda each: completed(ratings, each).sum(), default=[])
    ids = list(map(str, catalogue.jokes))
    return Dataset(ratings, ids, gauge, catalogue.features(), self_selected=False)


def of_files(paths: list[Path], options: Options, report: Progress) -> Dataset:
    """The files' raters, one after another, on the files' own scale."""
    paths = [each for path in paths for each in _expanded(path)]
    finder = OwnIds()
    with spool() as scratch:
        staged = []
        for path in paths:
            with open_path(path) as file:
                staged.append(StagedRatings(file, options, finder, scratch, report))
        columns = np.arange(len(finder.ids))
        ratings = Ratings.stack([chunk.over(columns) for file in staged for chunk in file.chunks()])
    if options.scale:
        low, high = options.scale
        values = np.interp(ratings.values, SCALE, (low, high))
        ratings = replace(ratings, values=values, scale=(low, high))
    dataset = Dataset(ratings.take(ratings.counts > 0), finder.ids, [])
    return _with_published_gauge(dataset)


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
