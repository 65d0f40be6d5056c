"""Every URL, as a stranger, a visitor, a curator and an admin."""

import re

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.test import Client
from django.urls import URLResolver, get_resolver

from jester.core.models import Branding
from jester.jokes.models import Joke, Report, Status
from jester.jokes.schedule import joke_of_the_day
from jester.ratings.membership import join_afresh
from jester.ratings.models import FriendLink, Protocol, RaterGroup
from jester.training.models import Experiment, Policy
from jester.transfer.models import Import
from tests.factories import rater_with, run_jobs

PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>|\(\?P<(\w+)>.*?\)")
NOT_FOR_CURATORS = re.compile(
    r"/admin/(auth|core)/|export/ratings|participants|^/metrics|/rater(group)?/\d+/delete"
)
PRIVATE = ["private-name", "private@example.com", "7.77", "A private suggestion", "private note"]


def patterns(resolver=None, prefix="/"):
    for entry in (resolver or get_resolver()).url_patterns:
        route = prefix + str(entry.pattern).strip("^$")
        yield from patterns(entry, route) if isinstance(entry, URLResolver) else [route]


@pytest.fixture
def urls(trained, jokes):
    victim = User.objects.create_user(*PRIVATE[:2])
    FriendLink.objects.create(rater=rater_with({jokes[0].pk: 7.77}, user=victim), slug="slug")
    suggestion = Joke.objects.create(text=PRIVATE[3], status=Status.SUGGESTED)
    Report.objects.create(joke=jokes[0], note=PRIVATE[4])
    Experiment.objects.create()
    Import.objects.create(name="file.csv", state="done")
    Policy.load()
    Branding.load()
    joke_of_the_day()
    group = RaterGroup.objects.create(name="A study")
    Protocol.objects.create(group=group, consent="May we?", n_jokes=1)
    join_afresh(group, "token", PRIVATE[1])
    run_jobs()

    def filled(route):
        def value(match):
            name = match[1] or match[2]
            if name in ("object_id", "id") and "/r/" not in route:
                model = apps.get_model(*route.split("/")[2:4])
                is_suggestion = model.__name__ == "Suggestion"
                return str(suggestion.pk if is_suggestion else model.objects.earliest("pk").pk)
            known = {"joke_id": jokes[0].pk, "joke": jokes[0].pk, "app_label": "jokes"}
            known |= {"code": group.code, "pk": group.pk}
            return str((known | {"slug": "slug", "name": "ratings.csv"}).get(name, 1))

        return PARAMETER.sub(value, route)

    found = [filled(route) for route in patterns() if "logout" not in route]
    return [*found, f"/jokes/{suggestion.pk}/"]


def others_data():
    names = ["Joke", "GaugeSet", "Report", "Policy", "Training", "Import", "Source", "FriendLink"]
    names += ["Branding", "DailyJoke", "Member", "Protocol", "RaterGroup"]
    tables = [model.objects.all() for model in apps.get_models() if model.__name__ in names]
    victim = User.objects.filter(username=PRIVATE[0])
    tables += [victim, victim.get().rater.ratings.all()]
    return [sorted(map(repr, table.values_list())) for table in tables]


@pytest.mark.parametrize("role", ["stranger", "visitor", "staff with no permissions"])
@pytest.mark.slow
def test_outsiders_neither_see_nor_change_what_is_not_theirs(urls, jokes, role):
    user = User.objects.create_user("outsider", is_staff=role.startswith("staff"))
    before = others_data()
    for url in urls:
        browser = Client()
        if role != "stranger" and User.objects.filter(pk=user.pk).exists():
            browser.force_login(user, "django.contrib.auth.backends.ModelBackend")
        replies = [browser.get(url), browser.delete(url)]
        replies += [
            browser.post(url, {"do": do, "post": "yes"}) for do in ("serve", "undo", "copy")
        ]
        for reply in replies:
            assert reply.status_code < 500, url
            assert not any(secret.encode() in reply.content for secret in PRIVATE), url
            assert "script-src 'self'" in reply["Content-Security-Policy"]
        open_to_staff = url in (
            "/admin/",
            "/admin/jsi18n/",
            "/admin/password_change/",
            "/admin/password_change/done/",
        )
        if url.startswith(("/admin/", "/metrics")) and url != "/admin/login/":
            assert replies[0].status_code != 200 or (user.is_staff and open_to_staff), url
    assert others_data() == before


def test_curators_get_their_pages_and_admins_get_all(urls, curator, admin):
    for url in urls:
        as_curator, as_admin = curator.get(url), admin.get(url)
        assert max(as_curator.status_code, as_admin.status_code) < 500, url
        assert PRIVATE[1].encode() not in as_curator.getvalue(), url
        if NOT_FOR_CURATORS.search(url):
            assert as_curator.status_code != 200, url
        elif not url.endswith("/delete/"):
            assert as_curator.status_code == as_admin.status_code, url
        if url.endswith("/change/") or url in ("/metrics", "/admin/"):
            assert as_admin.status_code == 200, url
