import json
import re

import pytest
from django.contrib.auth.models import User
from django.test import Client

from jester.core import polled
from jester.jokes.gauge_sets import active_gauge_set
from jester.jokes.models import Joke, Status
from jester.ratings.models import Rater, Rating
from jester.serving.views.accounts import BACKEND
from tests.factories import statements

FORM = "application/x-www-form-urlencoded"
JSON = {"Accept": "application/json"}


def post(client, **fields):
    return client.post("/rate/", fields, headers=JSON)


def first_joke():
    return active_gauge_set().joke_ids()[0]


def test_a_rater_is_made_by_the_first_rating_and_not_by_a_page_view(jokes, client):
    for path in ("/", "/rate/", "/taste/", "/history/", "/jokes/"):
        assert client.get(path).status_code == 200
    assert not Rater.objects.exists()
    for _ in range(2):
        state = post(client, joke=first_joke(), value=2).json()
    assert (Rater.objects.count(), Rating.objects.count()) == (1, 1)
    assert state["progress"] == "Warm-up: 2 of 5"


def test_the_prediction_and_its_reason_come_only_after_the_rating(trained, client):
    assert "predicted" not in client.get("/rate/").text
    joke, gauge = first_joke(), active_gauge_set().joke_ids()
    for _ in range(6):
        state = post(client, joke=joke, value=9 if joke == gauge[2] else -3).json()
        joke = state["joke"]["id"]
    assert state["joke"].keys() == {"id", "text", "language"}
    assert re.search(r"you said −3.0, we predicted [+−]?\d", state["feedback"]["verdict"])
    assert f"because you liked “{Joke.objects.get(pk=gauge[2])}”" in state["feedback"]["why"]
    assert state["feedback"]["why"] in client.get("/rate/?done=6").text


def test_the_end_of_the_gauge_is_announced_once(jokes, client):
    joke, placed = first_joke(), []
    for _ in range(7):
        state = post(client, joke=joke, value=1).json()
        joke = state["joke"]["id"]
        placed.append(state["just_placed"])
    assert placed == [False] * 4 + [True, False, False]


def test_a_joke_retired_while_on_screen_still_takes_its_rating(jokes, client):
    Joke.objects.filter(pk=first_joke()).set_status(Status.RETIRED)
    assert post(client, joke=first_joke(), value=2).status_code == 200
    assert Rating.objects.get().value == 200


@pytest.mark.parametrize("value", ["nan", "inf", "10.5", "", "funny"])
def test_a_bad_value_stores_nothing(jokes, client, value):
    assert post(client, joke=first_joke(), value=value).status_code == 422
    assert not Rater.objects.exists()


def test_only_our_own_page_can_rate_for_a_visitor(jokes):
    browser = Client(enforce_csrf_checks=True)
    browser.get("/rate/")

    def rate(joke, token):
        body, kind = f"joke={joke.pk}&value=1", "application/x-www-form-urlencoded"
        return browser.post("/rate/", body, kind, headers=JSON | {"X-CSRFToken": token})

    own = browser.cookies["csrftoken"].value
    assert [rate(joke, own).status_code for joke in jokes[:2]] == [200, 200]
    for forged in ("", "x" * 32):
        assert "Reload the page" in rate(jokes[2], forged).json()["detail"]
    assert Rating.objects.count() == 2


@pytest.mark.parametrize(("logged_in", "reads"), [(False, 1), (True, 3)])
def test_the_queries_of_the_request_that_browsers_send(trained, monkeypatch, logged_in, reads):
    monkeypatch.setattr(polled, "POLL_SECONDS", 1e9)
    browser = Client(enforce_csrf_checks=True)
    if logged_in:
        browser.force_login(User.objects.create_user("pat"), BACKEND)
    state = browser.get("/rate/").context
    headers = JSON | {
        "Origin": "http://testserver",
        "X-CSRFToken": browser.cookies["csrftoken"].value,
    }
    runs = []
    for tap in range(1, 21):
        fields = {
            "joke": state["joke"]["id"],
            "value": 1,
            "owner": state["owner"],
            "seen": state["seen"],
        }
        body = json.dumps(fields | {"response_ms": 2000, "screen": 7, "tap": tap, "waited_ms": 0})
        with statements() as run:
            state = browser.post("/rate/", body, "application/json", headers=headers).json()
        runs.append(run)
    assert runs[1:] == [["SELECT"] * reads + ["INSERT"]] * 19


@pytest.mark.parametrize(
    ("header", "status"),
    [({"Origin": "http://evil.example"}, 403), ({"Host": "evil.example"}, 400)],
)
def test_a_rating_passes_the_origin_and_host_checks(jokes, header, status):
    browser = Client(enforce_csrf_checks=True)
    browser.get("/rate/")
    headers = JSON | {"X-CSRFToken": browser.cookies["csrftoken"].value}
    replies = [
        browser.post("/rate/", f"joke={jokes[0].pk}&value={value}", FORM, headers=headers | more)
        for value, more in ((1, {}), (2, header))
    ]
    assert [reply.status_code for reply in replies] == [200, status]
    assert Rating.objects.get().value == 100


def test_a_site_with_no_jokes_says_so(db, client):
    assert "whole act" in client.get("/rate/").text
    assert client.post("/api/v1/raters").json()["next"] is None
