"""The ratings to evaluate on, with their gauge set if they have one."""

from dataclasses import dataclass, replace

import numpy as np

from jester.core.errors import UserError
from jester.jokes.catalogue import Catalogue
from jester.ratings.models import RaterGroup
from jester.ratings.scan import trusted_ratings
from jester.transfer.study_gauge import gauge_to_study
from recommender import Ratings
from recommender.evaluation.protocols import FOLDS
from recommender.features import NO_FEATURES, ItemFeatures

MAX_SITE_RATINGS = 20_000_000


@dataclass(frozen=True)
class Dataset:
    ratings: Ratings
    ids: list[str]  # of its columns
    gauge: list[int]
    features: ItemFeatures = NO_FEATURES
    self_selected: bool = True  # whether raters chose what to rate
    notes: tuple[str, ...] = ()  # on how each file was read

    def with_gauge(self, ids: list[str]) -> "Dataset":
        if unknown := [each for each in ids if each not in self.ids]:
            raise UserError(f"--gauge names jokes that are not in the data: {', '.join(unknown)}.")
        gauge = [self.ids.index(each) for each in dict.fromkeys(ids)]
        return replace(self, gauge=gauge, self_selected=False)


def of_site(group: RaterGroup | None = None) -> Dataset:
    catalogue = Catalogue.load()
    ratings = trusted_ratings(catalogue.ids, MAX_SITE_RATINGS, group.pk if group else None)
    ids, gauge = list(map(str, catalogue.jokes)), catalogue.columns(gauge_to_study(group))
    return rated_only(Dataset(ratings, ids, gauge, catalogue.features(), self_selected=False))


def rated_only(dataset: Dataset) -> Dataset:
    """With no trace of where the data came from, so that a site and its export score the same."""
    if dataset.ratings.n_raters < FOLDS:
        raise UserError(f"An evaluation needs ratings by at least {FOLDS} raters.")
    kept = np.flatnonzero(np.bincount(dataset.ratings.items)).tolist()
    ratings = replace(dataset.ratings, item_ids=None, rater_ids=None).over(np.array(kept))
    return replace(
        dataset,
        ratings=ratings,
        ids=[dataset.ids[column] for column in kept],
        gauge=[kept.index(column) for column in dataset.gauge if column in kept],
        features=ItemFeatures(
            *(each and [each[column] for column in kept] for each in dataset.features)
        ),
    )
