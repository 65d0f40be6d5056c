"""The sweep's pages and API calls. These run in the measured site's shell."""

import json
import secrets
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial
from itertools import chain
from typing import Any

from django.contrib import admin
from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from benchmarks.measuring import seconds
from benchmarks.sweep_library import library_timings
from jester.core.staff import admin_url
from jester.groups.views.screen import STEPS
from jester.jokes import gauge_sets
from jester.jokes.models import GaugeSet, Joke, Report, Status
from jester.ratings.models import FriendLink, Member, Protocol, Rater, RaterGroup, Standing
from jester.training.models import Experiment
from jester.transfer.models import Import
from jester.transfer.starter import load_starter_jokes
from tests.factories import run_jobs
from tests.harness.api import ApiVisitor

Call = tuple[str, str, Callable[[], Any]]

REPEATS, PARTICIPANTS, SESSIONS = 5, 300, 10_000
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


def browser(user: User | None = None) -> Client:
    client = Client(headers={"Host": "localhost"})
    if user:
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


def fetch(client: Client, path: str, data: Any = None) -> None:
    reply = client.post(path, data) if data else client.get(path)
    assert reply.status_code in (200, 302, 403), path


def visitor_calls() -> Iterator[Call]:
    client = browser()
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
    card = client.post("/card/", {"show": "mood"}).url
    yield "page", "/card/KEY/", partial(fetch, client, card)
    yield "page", "POST /rate/", partial(fetch, client, "/rate/", {"joke": 1, "value": 2})
    yield "API", "POST raters", partial(ApiVisitor.through, client)
    yield "API", "POST ratings", partial(visitor.rate, 1)
    yield "API", "POST skips", visitor.skip
    for call in ("GET next", "GET ratings", "GET recommendations", "POST undo", "DELETE ratings/1"):
        yield "API", call, partial(visitor.call, *call.split())


def study_calls() -> Iterator[Call]:
    group = RaterGroup.objects.create(name="A study")
    Protocol.objects.create(group=group, consent="May we?", n_jokes=20, attention_check=True)
    client, path = browser(), reverse("study", args=[group.code])
    for number in range(PARTICIPANTS):
        joined = client.post("/api/v1/raters", {"group": group.code}, "application/json").json()
        participant = ApiVisitor.through(client, joined["token"])
        participant.next = joined["next"]
        for place in range(5 if number == PARTICIPANTS - 1 else 20):
            participant.rate((number + place) % 19 - 9)
    Rater.objects.filter(study=group).update(standing=Standing.TRUSTED)  # though they were so fast
    yield "study", "consent", partial(fetch, client, group.join_path)
    client.cookies[f"jester_study_{group.code}"] = participant.token
    yield "study", "a joke", partial(fetch, client, path)
    yield "study", "POST ratings", partial(participant.rate, 1)
    staff = browser(User.objects.create_superuser("researcher"))
    for view in ("participants", "evaluate_group"):
        page = reverse(f"admin:{view}", args=[group.pk])
        yield "admin", f"{view}, of {PARTICIPANTS}", partial(fetch, staff, page)


def account_calls() -> Iterator[Call]:
    session = SessionStore().encode({SESSION_KEY: "0", HASH_SESSION_KEY: secrets.token_hex()})
    expiry = timezone.now() + timedelta(days=1)
    Session.objects.bulk_create(Session(f"{n:032}", session, expiry) for n in range(SESSIONS))
    clients = [browser(User.objects.create_user(f"leaver{n}")) for n in range(REPEATS)]
    name = f"POST /data/delete/, among {SESSIONS:,} logged in"
    yield "page", name, lambda: fetch(clients.pop(), "/data/delete/", {"sure": 1})


def staff_calls() -> Iterator[Call]:
    client = browser(User.objects.create_superuser("admin"))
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


def time_calls(with_library: bool) -> None:
    calls = chain(visitor_calls(), study_calls(), account_calls(), staff_calls())
    timings = [(kind, name, seconds(call, REPEATS)) for kind, name, call in calls]
    if with_library:
        timings += [("library", *timing) for timing in library_timings()]
    print(json.dumps(timings))
