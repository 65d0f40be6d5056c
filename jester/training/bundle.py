"""What one training stores."""

import logging
from typing import Any, cast

import numpy as np

from jester.jokes.catalogue import Catalogue
from jester.ratings.scan import no_ratings
from jester.training.models import StoredModel
from recommender import AdaptiveEigentaste, Algorithm, Popularity, storage
from recommender.eigentaste.adaptive import taste_model

logger = logging.getLogger(__name__)


@storage.record
class Bundle:
    model: Algorithm
    popularity: Algorithm
    # Draws the map, finds similar jokes and steers the exploring, where `model` is of another kind.
    separate_taste_model: AdaptiveEigentaste | None = None
    challenger: Algorithm | None = None

    @staticmethod
    def from_format_1(parts: dict[str, Any]) -> None:
        parts["separate_taste_model"] = parts.pop("separate_guide")

    @classmethod
    def untrained(cls, catalogue: Catalogue) -> "Bundle":
        """What serves before any training: it knows only which jokes share a topic."""
        ids = catalogue.ids if catalogue.jokes else np.zeros(1, dtype=int)
        nothing = no_ratings(ids)
        return cls(taste_model([], catalogue.features(ids)).fit(nothing), Popularity().fit(nothing))

    @classmethod
    def load(cls, training_id: int | None) -> "Bundle | None":
        """None if it was pruned, is damaged, or is of a class that is no longer set up."""
        data = (
            StoredModel.objects.filter(pk=training_id or 0).values_list("data", flat=True).first()
        )
        try:
            bundle: Bundle = storage.loads(bytes(data or b""))
        except storage.UnreadableModelError as error:
            if data:
                logger.error(str(error), extra={"training": training_id})
            return None
        return bundle

    @property
    def taste_model(self) -> AdaptiveEigentaste:
        return self.separate_taste_model or cast(AdaptiveEigentaste, self.model)

    def members(self) -> list[Algorithm]:
        members = [self.model, self.popularity, self.separate_taste_model, self.challenger]
        return [member for member in members if member]
