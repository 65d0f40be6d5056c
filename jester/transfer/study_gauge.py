from jester.jokes.gauge_sets import active_gauge_set
from jester.jokes.models import BERKELEYS_GAUGE_NAME, GaugeSet
from jester.ratings.models import Protocol, RaterGroup
from jester.training.models import Policy


def gauge_to_study(group: RaterGroup | None = None) -> list[int]:
    """The gauge set of exports and of `evaluate`.

    It is the group's, or the active one unless the site picked that: few may have had it yet.
    """
    if group:
        has_none = group.is_study and group.protocol.order != Protocol.Order.RECOMMENDED
        return [] if has_none or not group.gauge_set else group.gauge_set.live_joke_ids()
    active, serving = active_gauge_set(), Policy.load().serving
    if active is None or active.picked_by_site:
        berkeleys = GaugeSet.objects.filter(name=BERKELEYS_GAUGE_NAME).first()
        active = berkeleys or (serving.gauge_set if serving else None) or active
    return active.live_joke_ids() if active else []


def gauge_places(group: RaterGroup | None = None) -> dict[int, int]:
    return {joke_id: place for place, joke_id in enumerate(gauge_to_study(group), 1)}
