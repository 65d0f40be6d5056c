"""A group's live map, straight from its members' gauge ratings."""

import numpy as np

from jester.core.integer_rows import NULL, read_integers
from jester.ratings.models import SCALE, STEPS, RaterGroup, Standing
from jester.training.eigenplane import MARGIN, SIZE, PlaneChart, dots
from jester.training.snapshot import current
from recommender.eigentaste.steady_plane import steady_points

REACH = 3  # standard deviations from the middle to each edge
GAUGE_ANSWERS = f"""
    ratings_member AS member JOIN ratings_rater AS rater ON rater.id = member.rater_id
    JOIN ratings_rating AS rating ON rating.rater_id = member.rater_id
    WHERE group_id = %s AND standing != {Standing.EXCLUDED.value} AND joke_id IN ({{}})
"""


class ClassMap:
    """Those who have finished have answered the whole gauge, and rated some of it."""

    def __init__(self, group: RaterGroup) -> None:
        self.gauge = current().catalogue.gauge(group.gauge_set_id)
        self.n_joined = group.members.count()
        raters, jokes, values = read_integers(
            ["rating.rater_id", "joke_id", f"COALESCE(value, {NULL})"],
            GAUGE_ANSWERS.format(", ".join(["0", *["%s"] * len(self.gauge)])),
            [group.pk, *self.gauge],
        )
        ids, rows, counts = np.unique(raters, return_inverse=True, return_counts=True)
        table = np.full((len(ids), len(self.gauge)), np.nan)
        columns = list(map(self.gauge.index, jokes.tolist()))
        table[rows, columns] = np.where(values == NULL, np.nan, values / STEPS)
        finished = (counts == len(self.gauge)) & ~np.isnan(table).all(axis=1)
        self.rater_ids, self.gauge_ratings = ids[finished], table[finished]
        self.n_finished = len(self.rater_ids)

    def chart(self, own_rater_id: int | None = None) -> PlaneChart:
        """The frame is fixed, so that a newcomer at the edge moves no one else."""
        points = steady_points(self.gauge_ratings, SCALE).clip(-REACH, REACH) * [1, -1]
        middle, half = SIZE // 2, SIZE // 2 - MARGIN
        pixels = np.rint(middle + points * half / REACH).astype(int)
        quarters = [
            {"x": x, "y": y, "width": half, "height": half}
            for x in (MARGIN, middle)
            for y in (MARGIN, middle)
        ]
        own = pixels[self.rater_ids == own_rater_id].tolist()
        return PlaneChart(quarters, dots(pixels), own[0] if own else None, None)

    @property
    def density(self) -> str:
        """Sets the size of the dots."""
        return "few" if self.n_finished <= 100 else "many"
