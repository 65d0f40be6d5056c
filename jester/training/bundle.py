"""What one training stores."""

import numpy as np

from jester.jokes.catalogue import Catalogue
from jester.ratings.scan import no_ratings
from jester.training.models import StoredModel
from recommender import AdaptiveEigentaste, Algorithm, Popularity, storage


@storage.record
class Bundle:
    model: Algorithm
    popularity: Algorithm
    # Draws the taste map and finds similar jokes when `model` is of a kind that cannot.
    separate_guide: AdaptiveEigentaste | None = None
    challenger: Algorithm | None = None

    @classmethod
    def prior(cls, catalogue: Catalogue) -> "Bundle":
        """What serves before any training: it knows only which jokes share a topic."""
        nothing = no_ratings(catalogue.ids if catalogue.jokes else np.zeros(1, dtype=int))
        model = AdaptiveEigentaste(gauge=[], topics=catalogue.topics or None)
        return cls(model.fit(nothing), Popularity().fit(nothing))

    @classmethod
    def load(cls, training_id: int | None) -> "Bundle | None":
        """None if it was pruned or is damaged."""
        data = (
            StoredModel.objects.filter(pk=training_id or 0).values_list("data", flat=True).first()
        )
        try:
            bundle: Bundle = storage.loads(bytes(data or b""))
        except storage.UnreadableModelError:
            return None
        return bundle

    @property
    def guide(self) -> AdaptiveEigentaste:
        guide = self.separate_guide or self.model
        assert isinstance(guide, AdaptiveEigentaste)
        return guide

    def members(self) -> list[Algorithm]:
        members = [self.model, self.popularity, self.separate_guide, self.challenger]
        return [member for member in members if member]
