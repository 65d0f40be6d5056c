"""Gauge design on the site's own ratings."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any

from jester.core.errors import UserError
from jester.jokes.catalogue import Catalogue
from jester.jokes.models import MAX_GAUGE_SIZE
from jester.ratings.scan import trusted_ratings
from jester.training.models import GaugeStudy
from recommender.evaluation.gauge_design import GaugeTrials
from recommender.gauge_choice import BALANCED

STUDIED_RATINGS = 5_000_000  # more would not change the answer


class GaugeDesigner:
    """The jokes and their ratings, read and fitted once however many questions are asked."""

    def __init__(self) -> None:
        self.catalogue = Catalogue.load()

    @cached_property
    def _trials(self) -> GaugeTrials:
        ratings = trusted_ratings(self.catalogue.ids, STUDIED_RATINGS)
        return GaugeTrials(ratings, self.catalogue.features())

    def suggest(
        self,
        size: int,
        pinned: Sequence[int] = (),
        excluded: Sequence[int] = (),
        lean: float = BALANCED,
    ) -> dict[str, Any]:
        catalogue = self.catalogue
        if unknown := sorted({*pinned} - {*catalogue.live_ids} | {*excluded} - {*catalogue.jokes}):
            raise UserError(f"These are not the ids of live jokes: {unknown}.")
        if size > MAX_GAUGE_SIZE:
            raise UserError(f"A gauge set holds at most {MAX_GAUGE_SIZE} jokes.")
        if not catalogue.live_ids:
            raise UserError("There are no jokes yet.")
        left_out = [*excluded, *catalogue.jokes.keys() - set(catalogue.live_ids)]
        try:
            pinned_columns, excluded_columns = map(catalogue.columns, (list(pinned), left_out))
            suggestion = self._trials.suggest(size, pinned_columns, excluded_columns, lean)
        except ValueError as error:
            raise UserError(str(error)) from error
        return {
            "jokes": catalogue.ids[suggestion.items].tolist(),
            **suggestion.figures._asdict(),
            "nmae_by_size": suggestion.errors,
            "test_raters": suggestion.n_test_raters,
        }

    def back_test(self, jokes: list[int]) -> dict[str, Any]:
        """Against the active set. Empty if too few raters have rated both sets."""
        catalogue = self.catalogue
        draft = [joke for joke in jokes if joke in catalogue.jokes]
        active = catalogue.gauge(catalogue.active_gauge_set_id)
        if not (draft and active):
            raise UserError(
                "A back-test needs jokes in this set, and an active set to compare with."
            )
        result = self._trials.back_test(catalogue.columns(draft), catalogue.columns(active))
        if result is None:
            return {}
        return {**asdict(result), "clear": result.difference.excludes_zero, "against": active}


def run(study: GaugeStudy) -> None:
    study.report("Reading ratings and testing on held-out raters", 0.3)
    work = (
        GaugeDesigner.suggest if study.kind == GaugeStudy.Kind.SUGGEST else GaugeDesigner.back_test
    )
    study.finish(result=work(GaugeDesigner(), **study.request))
