"""Whether the ratings have changed, without reading them."""

from jester.core.models import Site
from jester.ratings.models import Rating, microseconds


def latest_rating_time() -> int:
    times = Rating.objects.filter(rated_at__isnull=False).values_list("rated_at", flat=True)
    return times.order_by("-rated_at").first() or 0


def anything_new_since(moment: int) -> bool:
    return (
        moment > microseconds()  # the clock has been set back, so there is no telling
        or microseconds(Site.load().data_changed_at) > moment
        or Rating.objects.filter(rated_at__gt=moment).exists()
    )
