"""The sweep's pages, API calls and library calls. These run in the measured site's shell."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from django.contrib import admin
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from benchmarks.measuring import seconds
from jester.core.staff import admin_url
from jester.groups.views.screen import STEPS
from jester.jokes import gauge_sets
from jester.jokes.models import GaugeSet, Joke, Report, Status
from jester.ratings.models import FriendLink, Member, Rater, RaterGroup
from jester.ratings.scan import trusted_ratings
from jester.training.models import Experiment
from jester.training.snapshot import current
from jester.transfer.models import Import
from jester.transfer.starter import load_starter_jokes
from recommender import algorithms, create, storage
from tests.factories import run_jobs
from tests.harness.api import ApiVisitor

Call = tuple[str, str, Callable[[], Any]]

PAGES = [
    *("/", "/rate/", "/taste/", "/history/", "/jokes/", "/jokes/?q=the&sort=divisive", "/jokes/1/"),
    *("/jokes/1/report/", "/compare/friend/", "/suggest/", "/about/", "/data/", "/data/download/"),
    *("/accounts/login/", "/accounts/signup/", "/api/v1/docs", "/health/"),
    *("/compare/", "/choices/", "/today/", "/today/frame/", "/today/feed/", "/preview.png"),
    *("/robots.txt", "/sitemap.xml", "/sitemap-jokes.xml"),
]


def prepare() -> None:
    """Something in every staff list."""
    load_starter_jokes()
    jokes = list(Joke.objects.all()[:50])
    Joke.objects.bulk_create(Joke(text=f"{joke.text}!", status=Status.SUGGESTED) for joke in jokes)
    Report.objects.bulk_create(Report(joke=joke) for joke in jokes)
    gauge_sets.create_draft("Draft", [joke.pk for joke in jokes[:10]])
    Experiment.objects.create(running=False)
    Import.objects.create(name="file", state="done")
    run_jobs()


def fetch(client: Client, path: str, data: Any = None) -> None:
    reply = client.post(path, data) if data else client.get(path)
    assert reply.status_code in (200, 302, 403), path


def visitor_calls() -> Iterator[Call]:
    client = Client(headers={"Host": "localhost"})
    visitor = ApiVisitor.through(client)
    for place in range(60):
        visitor.rate(place % 19 - 9)
    FriendLink.objects.create(rater=Rater.objects.latest("pk"), slug="friend")
    client.cookies["jester_visitor"] = visitor.token
    for path in PAGES:
        yield "page", path, partial(fetch, client, path)
    group = RaterGroup.objects.create(name="A class", gauge_set=GaugeSet.objects.earliest("pk"))
    members = Rater.objects.order_by("-pk")[:1000]
    Member.objects.bulk_create(Member(group=group, rater=each, was_new=False) for each in members)
    yield "page", "/join/CODE/, of up to 1,000", partial(fetch, client, group.join_path)
    for query in ["live", *(f"step={step}" for step in STEPS)]:
        yield "screen", query, partial(fetch, client, f"{group.screen_path}?{query}")
    yield "page", "POST /rate/", partial(fetch, client, "/rate/", {"joke": 1, "value": 2})
    yield "API", "POST raters", partial(ApiVisitor.through, client)
    yield "API", "POST ratings", partial(visitor.rate, 1)
    yield "API", "POST skips", visitor.skip
    for call in ("GET next", "GET ratings", "GET recommendations", "POST undo", "DELETE ratings/1"):
        yield "API", call, partial(visitor.call, *call.split())


def staff_calls() -> Iterator[Call]:
    client = Client(headers={"Host": "localhost"})
    user = User.objects.create_superuser("admin")
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    Joke.objects.create(text="Unrated, so deleting it has to look through every rating")
    for path in ("/admin/", "/metrics", "/admin/ratings/rater/?standing=flagged"):
        yield "admin", path, partial(fetch, client, path)
    for model, pages in admin.site._registry.items():
        listing = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        yield "admin", listing, partial(fetch, client, listing)
        yield "admin", f"{listing}add/", partial(fetch, client, f"{listing}add/")
        if newest := pages.get_queryset(client.request().wsgi_request).order_by("-pk").first():
            for view in ("change", "delete"):
                path = admin_url(newest).replace("/change/", f"/{view}/")
                yield "admin", f"{listing}N/{view}/", partial(fetch, client, path)
    everything = {
        "action": "delete_selected",
        "select_across": 1,
        "_selected_action": 1,
        "index": 0,
    }
    yield "admin", "delete every joke?", partial(fetch, client, "/admin/jokes/joke/", everything)


def library_timings() -> Iterator[tuple[str, str, float]]:
    ratings = trusted_ratings(current().catalogue.ids, 5_000_000)
    hundred = ratings.take(np.arange(100))
    for name in algorithms():
        model = create(name, {}, gauge=list(range(10)))
        yield "library", f"{name}.fit (5 million at most)", seconds(partial(model.fit, ratings))
        yield "library", f"{name}.recommend, 100", seconds(partial(model.recommend, hundred), 3)
        yield (
            "library",
            f"{name} save and load",
            seconds(lambda m=model: storage.loads(storage.dumps(m))),
        )


def time_calls(with_library: bool) -> None:
    calls = (call for source in (visitor_calls, staff_calls) for call in source())
    timings = [(kind, name, seconds(call, 5)) for kind, name, call in calls]
    print(json.dumps(timings + list(library_timings() if with_library else [])))
