"""Making, changing and activating gauge sets."""

from collections.abc import Sequence

from django.utils import timezone

from jester.core.database import writing
from jester.core.errors import UserError
from jester.core.models import Site
from jester.jokes.models import (
    MAX_GAUGE_SIZE,
    GaugeEntry,
    GaugeSet,
    Joke,
    announce_catalogue_change,
)

MIN_SIZE = 2


def active_gauge_set() -> GaugeSet | None:
    return GaugeSet.objects.filter(active=True).first()


@writing()
def create_draft(name: str, joke_ids: Sequence[int]) -> GaugeSet:
    draft = GaugeSet.objects.create(name=name[:100])
    set_jokes(draft, joke_ids)
    return draft


@writing()
def set_jokes(draft: GaugeSet, joke_ids: Sequence[int]) -> None:
    if GaugeSet.objects.select_for_update().get(pk=draft.pk).used:
        raise UserError("Visitors have been given this set, so it cannot change. Copy it instead.")
    if len(set(joke_ids)) > MAX_GAUGE_SIZE:
        raise UserError(f"A gauge set holds at most {MAX_GAUGE_SIZE} jokes.")
    known = set(Joke.objects.published().filter(pk__in=joke_ids).values_list("pk", flat=True))
    draft.entries.all().delete()
    GaugeEntry.objects.bulk_create(
        GaugeEntry(gauge_set=draft, joke_id=joke_id, position=position)
        for position, joke_id in enumerate(dict.fromkeys(filter(known.__contains__, joke_ids)))
    )


@writing()
def activate(gauge_set: GaugeSet, picked_on_raters: int | None = None) -> None:
    """Give this set to newcomers. Everyone else keeps the set that they started with."""
    Site.locked()  # one activation at a time
    if len(gauge_set.live_joke_ids()) < MIN_SIZE:
        raise UserError(f"A gauge set needs at least {MIN_SIZE} live jokes.")
    GaugeSet.objects.filter(active=True).update(active=False)
    gauge_set.active, gauge_set.activated_at = True, gauge_set.activated_at or timezone.now()
    gauge_set.picked_on_raters = picked_on_raters
    gauge_set.save(update_fields=["active", "activated_at", "picked_on_raters"])
    announce_catalogue_change()
