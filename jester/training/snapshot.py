"""What a process serves from: the jokes, the model and the settings, as of one moment."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from jester.core.polled import Polled, Revisions
from jester.jokes.catalogue import Catalogue
from jester.ratings.models import Protocol
from jester.ratings.protocols import Study
from jester.training.bundle import Bundle
from jester.training.models import Experiment, Policy
from jester.training.predictor import Picker, Predictor
from jester.training.served_model import ServedModel, load_served_model
from recommender import AdaptiveEigentaste


def side_of(rater_ids: Any) -> Any:
    """0 for the incumbent and 1 for the challenger, by a golden-ratio hash of an id or of many."""
    return rater_ids * 2654435761 % 2**32 >> 31


@dataclass(frozen=True)
class Snapshot:
    catalogue: Catalogue
    catalogue_revision: int
    served: ServedModel | None  # None before the first training
    model_is_damaged: bool  # so that an older one stands in
    random_share: float
    first_compared_rater: int | None
    _studies: dict[int, Study] = field(default_factory=dict)

    @cached_property
    def bundle(self) -> Bundle:
        return self.served.bundle if self.served else Bundle.untrained(self.catalogue)

    @cached_property
    def taste(self) -> Predictor[AdaptiveEigentaste]:
        return Predictor(self.bundle.taste_model, self.catalogue)

    @cached_property
    def model(self) -> Picker:
        return Picker(self.bundle.model, self.catalogue, self.taste, self.random_share)

    @cached_property
    def challenger(self) -> Picker:
        algorithm = self.bundle.challenger or self.bundle.model
        return Picker(algorithm, self.catalogue, self.taste, self.random_share)

    def study(self, group_id: int) -> Study:
        """Read at its first use, by when it has a participant and so is fixed."""
        if group_id not in self._studies:
            self._studies[group_id] = Study.of(Protocol.objects.get(group=group_id), self.catalogue)
        return self._studies[group_id]

    def side_for(self, rater_id: int | None) -> int | None:
        """None for a rater who is in no live comparison."""
        first = self.first_compared_rater
        compared = first is not None and rater_id is not None and rater_id >= first
        return side_of(rater_id) if compared else None

    def model_for(self, rater_id: int | None) -> Picker:
        return self.challenger if self.side_for(rater_id) else self.model

    @cached_property
    def popular_ratings(self) -> dict[int, int | None]:
        """What plain popularity predicts for each joke, whoever is asking."""
        popularity = Predictor(self.bundle.popularity, self.catalogue)
        return {joke_id: popularity.forecast({}, joke_id).value for joke_id in popularity.joke_ids}


def _load(revisions: Revisions, before: Snapshot | None) -> Snapshot:
    policy, experiment = Policy.load(), Experiment.current()
    served = load_served_model(policy.serving_id, before.served if before else None)
    same_jokes = before is not None and before.catalogue_revision == revisions.catalogue
    return Snapshot(
        catalogue=before.catalogue if before and same_jokes else Catalogue.load(),
        catalogue_revision=revisions.catalogue,
        served=served,
        model_is_damaged=policy.serving_id not in (None, served and served.training_id),
        random_share=policy.explore_percent / 100,
        first_compared_rater=experiment.first_rater if experiment else None,
    )


SNAPSHOT = Polled(_load)
current = SNAPSHOT.get
