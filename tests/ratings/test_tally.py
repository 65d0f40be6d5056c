import numpy as np
import pytest

from jester.jokes.models import Joke
from jester.ratings.activity import activity
from jester.ratings.models import Rater, Rating, Standing
from jester.ratings.scan import trusted_ratings
from jester.ratings.tally import tally
from tests.factories import rater_with


def test_counts_means_and_histograms(jokes):
    for value in (-10, 0, 10):
        rater_with({jokes[0].pk: value})
    assert tally() == {"raters": 3, "ratings": 3}
    joke, unrated = Joke.objects.order_by("pk")[:2]
    assert (joke.n_ratings, joke.mean, joke.spread) == (3, 0, pytest.approx(10))
    assert joke.histogram == [1, 0, 0, 0, 0, 1, 0, 0, 0, 1]
    assert (unrated.n_ratings, unrated.mean, unrated.spread) == (0, None, None)


def test_scripts_are_flagged_and_left_out_reversibly(jokes, curator):
    varied = {joke.pk: place - 6 for place, joke in enumerate(jokes[:12])}
    person = rater_with(varied, seconds_apart=3)
    hasty = rater_with(varied, seconds_apart=0.2)
    stuck = rater_with(dict.fromkeys(varied, 10))
    brief = rater_with(dict.fromkeys(list(varied)[:3], 10), seconds_apart=0.5)

    def trained_on():
        return trusted_ratings(np.array(list(varied))).rater_ids.tolist()

    tally()
    standings = [Standing.ORDINARY, Standing.TOO_FAST, Standing.ONE_VALUE, Standing.ORDINARY]
    assert [rater.standing for rater in Rater.objects.order_by("pk")] == standings
    assert trained_on() == [person.pk, brief.pk]
    assert Rating.objects.count() == 39
    assert f"Rater {stuck.pk}" in curator.get("/admin/ratings/rater/?standing=flagged").text

    for action, rater in (("trust", hasty), ("leave_out", person)):
        curator.post("/admin/ratings/rater/", {"action": action, "_selected_action": rater.pk})
    tally()
    assert trained_on() == [hasty.pk, brief.pk]


def test_activity_shows_where_visitors_drop_out(visitor, client):
    visitor.finish_gauge(1)
    visitor.rate(6)
    leaver = visitor.through(client)
    leaver.rate(1)
    leaver.skip()
    figures = activity()
    assert (figures["raters"][-1], figures["ratings"][-1]) == (2, 7)
    assert figures["gauge"]["answered"] == [2, 2] + [1] * 3
    assert figures["gauge"]["completed"] == 1
    assert figures["served"]["gauge"] == {"count": 6, "share": 6 / 7, "mean": 1}
    assert figures["served"]["all"]["mean"] == pytest.approx(12 / 7)
    assert figures["errors"]["model"] > 0
