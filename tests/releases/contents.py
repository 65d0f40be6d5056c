"""What a site holds, seen in ways that later releases must keep."""

import hashlib

import numpy as np

from recommender import Ratings
from recommender.simulation import Population
from tests.harness.api import ApiVisitor

GAUGE = [0, 1, 2]
RECORDS = """
print(list(Joke.objects.order_by("pk").values_list("text", "status", "topic__name")))
print([(each.name, each.active, each.joke_ids()) for each in GaugeSet.objects.order_by("pk")])
print(list(User.objects.values_list("username", "password", "groups__name")))
print(list(Report.objects.values_list("joke", "note")), FriendLink.objects.get().slug)
print(list(Rating.objects.order_by("rater", "joke").values_list(
    "rater", "joke", "value", "rated_at", "reason", "predicted")))
print(Site.load().secret_key)
"""
LATER_RECORDS = """
print(list(Answer.objects.order_by("number").values_list("joke", "action", "value", "probability")))
print(Branding.load().name, Branding.load().accent, bytes(Branding.load().logo))
print(list(Member.objects.values_list("participant", "group__code", "group__protocol__joke_ids")))
print(list(Comparison.objects.values_list("friend", "name")), DailyJoke.objects.get().joke_id)
"""


def training_ratings():
    return Population(np.arange(8) % 2).rate(30, 0.7, GAUGE)


def newcomers():
    return Ratings.from_dense([[5, -3, 0, np.nan, 8, np.nan, np.nan, np.nan]], scale=(-10, 10))


def contents(site, token):
    status = site.status()
    visitor = ApiVisitor.at(site.start("--only", "web").port, token)
    return {
        "counts": [status[name] for name in ("jokes", "raters", "ratings")],
        "model": status["model"]["algorithm"],
        "model_opens": site.health()["checks"]["model"],
        "ratings": [list(pair) for pair in visitor.ratings().items()],
        "recommendations": visitor.recommendations(),
        "records": hashlib.sha256(site.python(RECORDS).encode()).hexdigest(),
    }


def rows(site):
    """Of the tables that 1.0.0 did not have."""
    return site.python(LATER_RECORDS).splitlines()
