import csv
import json
import re
from itertools import pairwise

import numpy as np
import pytest
from django.test import Client

from jester.core.staff import admin_url
from jester.groups.class_map import ClassMap
from jester.groups.views.screen import STEPS
from jester.jokes import gauge_sets
from jester.jokes.catalogue import Catalogue
from jester.ratings.models import Rater, RaterGroup, Rating, Standing
from jester.ratings.scan import trusted_ratings
from recommender.eigentaste.steady_plane import steady_points
from recommender.simulation import Population
from tests.factories import command, rater_with, simulate
from tests.groups.conftest import JSON, Member

pytestmark = pytest.mark.django_db


def rate_on_the_page(client, values):
    served = []
    for value in values:
        served.append(client.get("/rate/").context["joke"]["id"])
        client.post("/rate/", {"joke": served[-1], "value": value})
    return served


def test_a_group_is_made_by_a_command_and_joined_by_its_code_in_any_case(jokes, client):
    made = json.loads(command("add_group", "Tuesday", "--json"))
    assert made["url"].endswith(f"/join/{made['code']}/")
    assert client.get("/join/", {"code": f" {made['code'].lower()}"}).url in made["url"]
    assert "No group has that code" in client.get("/join/?code=NOPE").text
    client.get(made["url"])
    assert not Rater.objects.exists()
    for _ in range(2):
        assert client.post(made["url"]).url == "/rate/"
    assert RaterGroup.objects.get().members.count() == 1


def test_a_regular_keeps_their_ratings_and_is_given_the_groups_gauge(group, jokes, client):
    before = rate_on_the_page(client, [1, 2, 3, 4, 5, 6])
    offered = client.get("/rate/").context["joke"]["id"]
    fresh = [joke.pk for joke in jokes if joke.pk not in [*before, offered]][:2]
    group.gauge_set = gauge_sets.create_draft("Ours", [before[0], *fresh])
    group.save()
    client.post(group.join_path)
    assert "Your dot appears once" in client.get(group.join_path).text
    assert rate_on_the_page(client, [7, 8]) == fresh
    assert Rating.objects.count() == 8
    assert "Yours is the marked dot" in client.get(group.join_path).text
    group.gauge_set.refresh_from_db()
    assert group.gauge_set.used


def test_a_closed_group_admits_no_one_and_lets_its_members_carry_on(group, client):
    member = Member(group)
    RaterGroup.objects.update(closed=True)
    assert client.post(group.join_path).status_code == 403
    assert client.post("/api/v1/raters", {"group": group.code}, JSON).status_code == 403
    member.rate([1])
    assert (Rater.objects.count(), Rating.objects.count()) == (1, 1)


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("raters", {"grup": "X"}),
        ("raters", {"participant": "p1"}),
        ("ratings", {"joke": 1, "value": 1, "note": ""}),
        ("skips", {"joke": 1, "value": 1}),
    ],
)
def test_the_api_refuses_fields_that_it_cannot_use(group, path, body):
    assert Member(group).post(path, **body).status_code == 422


@pytest.mark.parametrize("size", [0, 1, 3, 40])
def test_every_step_of_the_screen_shows_with_any_number(group, client, size):
    for values in np.random.default_rng(0).uniform(-10, 10, (size, 7)):
        Member(group).rate(values)
    Member(group).rate([1])
    pages = {step: client.get(group.screen_path, {"step": step}).text for step in STEPS}
    assert f"<b>{size + 1}</b> joined · <b>{size}</b> finished" in pages["map"]
    assert re.search(r'class="crowd" d="(.*?)"', pages["map"])[1].count("M") == size
    assert "&lt;b&gt;class" in pages["map"]
    assert ("This step needs 3" in pages["verdicts"]) == (size < 3)


def test_the_lesson_is_on_the_groups_own_ratings(group, client):
    simulate(50)
    table = np.array([[9, 8, -1, 2, 0], [8, -9, 0, 1, 3], [7, 9, 2, -2, 1], [9, -8, 1, 0, -4.0]])
    for values in table:
        gauge = Member(group).rate(values)
    lesson = client.get(group.screen_path, {"step": "verdicts"}).context["lesson"]
    assert np.allclose(lesson.correlations(), np.corrcoef(table.T))
    favourite, divisive = lesson.verdicts().values()
    assert (favourite.joke.id, favourite.mean, divisive.joke.id) == (gauge[0], 8.25, gauge[1])


@pytest.mark.parametrize("seed", range(4))
def test_the_map_neither_flips_nor_jumps_as_people_arrive(seed):
    table = Population(np.arange(5), seed).rate(120, density=1, gauge=[]).dense()
    maps = [steady_points(table[:count], (-10, 10)) for count in range(1, 121)]
    moves = [np.abs(after[:-1] - before).mean() for before, after in pairwise(maps)]
    assert max(moves) < 0.25  # of the six standard deviations across the map
    assert np.corrcoef(maps[-1][:, 0], table.mean(axis=1))[0, 1] > 0.9


def test_a_withdrawn_link_opens_nothing(group, curator, client):
    page, old = admin_url(group), group.screen_path
    curator.post(
        page.rsplit("/", 3)[0] + "/", {"action": "withdraw_screen", "_selected_action": group.pk}
    )
    assert client.get(old).status_code == 404
    assert "has been withdrawn" in curator.get(page).text


def test_one_group_is_exported_left_out_and_deleted(group, jokes, client, admin, tmp_path):
    rater_with({jokes[0].pk: 1})
    rate_on_the_page(client, [2])
    client.post(group.join_path)
    Member(group).rate([3])
    command("export_ratings", tmp_path / "r.csv", "--group", group.code)
    rows = csv.DictReader((tmp_path / "r.csv").read_text().splitlines())
    assert [row["rating"] for row in rows] == ["2.0", "3.0"]

    RaterGroup.objects.update(left_out=True)
    assert trusted_ratings(Catalogue.load().ids).values.tolist() == [1]
    admin.post(admin_url(group).replace("change", "delete"), {"post": "yes"})
    assert not RaterGroup.objects.exists()
    assert trusted_ratings(Catalogue.load().ids).values.tolist() == [1, 2]


def test_sixty_raters_are_evaluated_in_five_folds_with_a_caution(group, curator):
    for values in np.random.default_rng(0).uniform(-10, 10, (60, 8)):
        Member(group).rate(values)
    Rater.objects.update(standing=Standing.TRUSTED)
    simulate(100)
    page = curator.get(f"/admin/ratings/ratergroup/{group.pk}/evaluation/").text
    assert "These are 60 raters, tested in 5 folds" in page


def test_membership_follows_ratings_into_an_account(group, client, django_user_model):
    user = django_user_model.objects.create_user("ann")
    own = rater_with({}, user=user)
    client.post(group.join_path)
    rate_on_the_page(client, [1, 2, 3, 4, 5])
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    client.post("/accounts/merge/")
    assert ClassMap(RaterGroup.objects.get()).rater_ids.tolist() == [own.pk]
    assert "Join and start" in Client().get(group.join_path).text


def test_a_draft_that_a_group_is_waiting_on_cannot_be_deleted(group, jokes, curator):
    group.gauge_set = gauge_sets.create_draft("Ours", [joke.pk for joke in jokes[:3]])
    group.save()
    page = curator.post(admin_url(group.gauge_set).replace("change", "delete"), {"post": "yes"})
    assert "The group Tuesday" in page.text
