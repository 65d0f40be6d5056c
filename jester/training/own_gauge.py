"""The gauge set that the site picks for itself, until staff choose one."""

from jester.core.database import writing
from jester.core.models import Site
from jester.jokes import gauge_sets
from jester.jokes.models import GaugeSet
from jester.training.models import Policy
from jester.training.snapshot import Snapshot, current
from recommender import gauge_choice


def review_gauge_set() -> bool:
    """Pick a set if there is none, or replace the site's own if it should be. Whether it did."""
    active, serving = gauge_sets.active_gauge_set(), Policy.load().serving
    n_raters = serving.n_raters if serving else 0
    if not (jokes := _replacement(current(poll=True), active, n_raters)):
        return False
    with writing():
        Site.locked()
        now_active = gauge_sets.active_gauge_set()
        if now_active != active or (now_active and not now_active.picked_by_site):
            return False
        name = f"Picked by the site, from {n_raters:,} raters" if n_raters else "Picked by the site"
        gauge_sets.activate(gauge_sets.create_draft(name, jokes), picked_on_raters=n_raters)
    return True


def _replacement(snapshot: Snapshot, active: GaugeSet | None, n_raters: int) -> list[int]:
    size, taste = _size(snapshot), snapshot.taste
    if size < gauge_sets.MIN_SIZE or (active and not active.picked_by_site):
        return []
    if active is None or len(snapshot.catalogue.gauge(active.pk)) < size:
        picked = gauge_choice.pick_gauge(taste.algorithm, size, excluded=taste.unservable_columns())
        return [taste.joke_ids[column] for column in picked]
    is_due = gauge_choice.is_due_for_review(n_raters, active.picked_on_raters or 0)
    return better_gauge(snapshot) if is_due else []


def better_gauge(snapshot: Snapshot) -> list[int]:
    """Jokes that visitors would surely enjoy more than the active set, if there are any."""
    active = snapshot.catalogue.gauge(snapshot.catalogue.active_gauge_set_id)
    size, taste = _size(snapshot), snapshot.taste
    if size < gauge_sets.MIN_SIZE or not active:
        return []
    better = gauge_choice.clearly_better_gauge(
        taste.algorithm, taste.columns(active), size, taste.unservable_columns()
    )
    return [taste.joke_ids[column] for column in better or []]


def figures_of(snapshot: Snapshot, joke_ids: list[int]) -> gauge_choice.GaugeFigures | None:
    """By the serving model. None while there is no model, or no joke, to speak of."""
    columns = snapshot.taste.columns(joke_ids)
    if not (columns and snapshot.taste.algorithm.counts.any()):
        return None
    return gauge_choice.gauge_figures(snapshot.taste.algorithm, columns)


def _size(snapshot: Snapshot) -> int:
    return min(gauge_choice.GAUGE_SIZE, len(snapshot.catalogue.live_ids) // 2)
