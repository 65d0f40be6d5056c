"""What a process holds in memory to serve from, and how it notices that this has changed."""

import logging
import threading
import time
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np

from jester.core.models import Site
from jester.jokes.catalogue import Catalogue
from jester.training.bundle import Bundle
from jester.training.models import Experiment, Policy, StoredModel
from jester.training.predictor import Predictor
from recommender import AdaptiveEigentaste, Algorithm
from recommender.arrays import Array

POLL_SECONDS = 1.0
NEW_JOKE_BOOST = 100_000

ModelKey = tuple[int, datetime]  # its training, and when it was stored

logger = logging.getLogger(__name__)


def side_of(rater_ids: Any) -> Any:
    """0 for the incumbent and 1 for the challenger, by a golden-ratio hash of an id or of many."""
    return rater_ids * 2654435761 % 2**32 >> 31


@dataclass(frozen=True)
class Live:
    revision: int
    catalogue: Catalogue
    bundle: Bundle
    model_key: ModelKey | None  # None while the prior serves
    model_is_damaged: bool  # so that an older one stands in
    explore_percent: int
    first_compared_rater: int | None

    @cached_property
    def model(self) -> Predictor[Algorithm]:
        return Predictor(self.bundle.model, self.catalogue)

    @cached_property
    def guide(self) -> Predictor[AdaptiveEigentaste]:
        return Predictor(self.bundle.guide, self.catalogue)

    @cached_property
    def popular_ratings(self) -> dict[int, int | None]:
        """What plain popularity predicts for each joke, whoever is asking."""
        popularity = Predictor(self.bundle.popularity, self.catalogue)
        return {joke_id: popularity.forecast({}, joke_id).value for joke_id in popularity.joke_ids}

    @cached_property
    def challenger(self) -> Predictor[Algorithm]:
        return Predictor(self.bundle.challenger or self.bundle.model, self.catalogue)

    def model_for(self, rater_id: int | None) -> Predictor[Algorithm]:
        first = self.first_compared_rater
        compared = first is not None and rater_id is not None and rater_id >= first
        return self.challenger if compared and side_of(rater_id or 0) else self.model

    @cached_property
    def live_place_of(self) -> dict[int, int]:
        return {joke_id: place for place, joke_id in enumerate(self.catalogue.live_ids)}

    @cached_property
    def explore_weights(self) -> Array:
        """For each live joke: more for fewer ratings, and most if the model has yet to meet it."""
        ids = self.catalogue.live_ids
        counts = np.array([self.catalogue.jokes[joke_id].n_ratings for joke_id in ids])
        return np.asarray(
            np.where(np.isin(ids, self.model.joke_ids), 1, NEW_JOKE_BOOST) / (1 + counts)
        )


class _Cache:
    def __init__(self) -> None:
        self.live: Live | None = None
        self.polled_at = 0.0
        self.local_revision = 0
        self.lock = threading.Lock()

    def get(self, poll: bool) -> Live:
        due = time.monotonic() - self.polled_at > POLL_SECONDS
        if self.live and not (poll or due or self.local_revision != Site.local_revision):
            return self.live
        with self.lock:
            self.polled_at, self.local_revision = time.monotonic(), Site.local_revision
            revision = Site.objects.values_list("revision", flat=True).first() or 0
            if self.live is None or self.live.revision != revision:
                self.live = _load(revision, self.live)
            return self.live


_cache = _Cache()


def current(poll: bool = False) -> Live:
    """At most a second out of date, or up to date if `poll` is set."""
    return _cache.get(poll)


def _load(revision: int, previous: Live | None) -> Live:
    catalogue, policy, experiment = Catalogue.load(), Policy.load(), Experiment.current()
    key, bundle = _last_good_model(previous)
    return Live(
        revision=revision,
        catalogue=catalogue,
        bundle=bundle or Bundle.prior(catalogue),
        model_key=key,
        model_is_damaged=policy.serving_id is not None and (key or [0])[0] != policy.serving_id,
        explore_percent=policy.explore_percent,
        first_compared_rater=experiment.first_rater if experiment else None,
    )


def _last_good_model(previous: Live | None) -> tuple[ModelKey | None, Bundle | None]:
    served = StoredModel.objects.filter(training__switched_at__isnull=False)
    for key in served.order_by("-training__switched_at").values_list("pk", "stored_at"):
        if previous and previous.model_key == key:
            return key, previous.bundle
        if bundle := Bundle.load(key[0]):
            return key, bundle
        logger.error("A stored model is damaged", extra={"training": key[0]})
    return None, None
