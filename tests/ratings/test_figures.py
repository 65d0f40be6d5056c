from datetime import timedelta

from django.utils import timezone

from jester.ratings import figures
from jester.ratings.models import Figure


def test_a_figure_rests_after_it_is_computed(db):
    figures.refresh("count", lambda: {"runs": 1})
    figures.refresh("count", lambda: {"runs": 2})
    assert figures.read("count").data == {"runs": 1}


def test_a_slow_figure_is_claimed_for_longer_than_it_takes(db):
    def compute():
        claimed_for = figures.read("slow").resting_until - timezone.now()
        return {"long_enough": claimed_for > timedelta(hours=1)}

    Figure.objects.create(name="slow", seconds=3600)
    figures.refresh("slow", compute)
    assert figures.read("slow").data == {"long_enough": True}
