import subprocess
import sys
from pathlib import Path

import pytest

from jester.core import polled
from jester.core.models import Site
from jester.jokes import gauge_sets
from jester.jokes.models import Joke, Status, announce_catalogue_change
from jester.ratings.models import CERTAIN, Answer, Rater, Rating, Reason
from jester.ratings.tally import tally
from jester.training.models import Policy
from jester.training.runs import train_now
from jester.training.snapshot import current
from tests.factories import simulate, statements
from tests.harness.api import ApiVisitor


def test_the_gauge_comes_first_and_each_reason_and_probability_is_stored(trained, visitor):
    served = [visitor.rate(1) for _ in range(30)]
    stored = Answer.objects.order_by("number")
    assert [joke["id"] for joke in served[:5]] == gauge_sets.active_gauge_set().joke_ids()
    assert [joke["reason"] == "gauge" for joke in served] == [True] * 5 + [False] * 25
    assert [Reason(row.reason).label for row in stored] == [joke["reason"] for joke in served]
    assert [row.probability for row in stored[:5]] == [CERTAIN] * 5
    assert 0 < min(row.probability for row in stored) < CERTAIN
    assert served[0].keys() == {"id", "text", "source_id", "reason"}


def test_not_even_a_new_model_changes_the_joke_on_offer(transactional_db, visitor):
    visitor.finish_gauge()
    offered = visitor.next
    simulate(300)
    Rating.objects.filter(joke=offered["id"]).update(value=-1000)
    train_now()
    assert visitor.recommendations(1) != [offered["id"]]
    assert visitor.call("GET", "next")["next"] == offered


def test_staff_can_have_every_joke_picked_at_random(jokes, visitor):
    Policy.change(explore_percent=100)
    Site.announce_change()
    visitor.finish_gauge()
    assert visitor.rate(1)["reason"] == "explore"
    assert Answer.objects.latest("number").probability == round(CERTAIN / (len(jokes) - 5))


def test_every_live_joke_is_served_once_and_then_nothing(jokes, visitor):
    retired = {gauge_sets.active_gauge_set().joke_ids()[3], jokes[-2].pk}
    Joke.objects.filter(pk__in=retired).set_status(Status.RETIRED)
    served = []
    while visitor.next:
        served.append((visitor.skip() if len(served) % 3 else visitor.rate(2))["id"])
    assert sorted(served) == [joke.pk for joke in jokes if joke.pk not in retired]
    assert visitor.call("GET", "next") == {"next": None}
    assert visitor.recommendations() == []


def test_it_adapts_to_its_very_first_visitor(jokes, visitor):
    topics = {joke.pk: joke.topic.name for joke in jokes}
    liked = topics[visitor.rate(9)["id"]]
    visitor.finish_gauge(-5)
    assert {topics[joke] for joke in visitor.recommendations(5)} == {liked}


def test_recommendations_come_ten_at_a_time_unless_asked(visitor):
    assert len(visitor.call("GET", "recommendations")["items"]) == 10
    assert visitor.attempt("GET", "recommendations?limit=0")[0] == 422


def test_each_rating_refines_the_recommendations(trained, visitor):
    visitor.finish_gauge()
    before = visitor.recommendations(11)
    visitor.rate(-10, joke=before[0])
    assert visitor.recommendations() != before[1:]


def test_a_new_joke_is_served_without_a_training(trained, visitor):
    new = Joke.objects.create(text="Fresh")
    assert new.pk in [visitor.rate(1)["id"] for _ in range(60)]


def test_500_new_jokes_do_not_take_over_a_visit(trained, visitor):
    new = {
        joke.pk for joke in Joke.objects.bulk_create(Joke(text=f"Fresh {n}") for n in range(500))
    }
    announce_catalogue_change()
    visitor.finish_gauge()
    assert 0 < len(new.intersection(visitor.rate(1)["id"] for _ in range(40))) <= 14


def test_a_tally_reloads_nothing_and_a_training_keeps_the_catalogue(trained):
    before = current(poll=True)
    tally()
    assert current(poll=True) is before
    train_now()
    assert current(poll=True).catalogue is before.catalogue
    assert current().served.training_id == trained.pk + 1


def test_a_joke_added_by_another_process_can_be_rated_at_once(visitor):
    [new] = Joke.objects.bulk_create([Joke(text="Fresh")])
    Site.change(revision=1, catalogue_revision=1)
    visitor.rate(1, joke=new.pk)
    assert visitor.ratings() == {new.pk: 1}


def test_repeats_change_nothing_and_a_skip_never_erases_a_rating(visitor):
    joke = visitor.rate(3.256)["id"]
    stored, offered = Rating.objects.values().get(), visitor.next
    visitor.rate(3.26, joke=joke)
    visitor.call("POST", "skips", {"joke": joke})
    assert (Rating.objects.values().get(), visitor.next) == (stored, offered)
    visitor.rate(0, joke=joke)
    assert visitor.ratings() == {joke: 0}


def test_undoing_a_change_changes_it_back(visitor):
    joke = visitor.rate(7)["id"]
    visitor.rate(1.5, joke=joke)
    visitor.call("POST", "undo")
    assert visitor.ratings() == {joke: 7}


def test_a_wrong_method_is_refused_in_json(visitor):
    status, reply = visitor.attempt("PUT", "ratings")
    assert (status, "POST" in reply["detail"]) == (405, True)


def test_undo_and_delete(visitor):
    first, second = visitor.rate(1), visitor.rate(2)
    assert visitor.call("POST", "undo")["next"] == second
    assert visitor.call("DELETE", f"ratings/{first['id']}")["next"] == first
    assert visitor.call("POST", "undo")["next"] == first
    visitor.rate(1)
    visitor.call("DELETE", "raters/me")
    assert not Rater.objects.exists()
    assert visitor.attempt("GET", "next")[0] == 401


@pytest.mark.parametrize("value", [float("nan"), float("inf"), 10.01, -11, "3", None, True, []])
def test_a_bad_value_is_named(visitor, value):
    status, reply = visitor.attempt("POST", "ratings", {"joke": visitor.next["id"], "value": value})
    assert (status, reply["detail"].split(":")[0]) == (422, "value")
    assert not Rating.objects.exists()


def test_an_unknown_joke_a_bad_token_and_a_bad_body_are_refused(visitor, client):
    assert visitor.attempt("POST", "ratings", {"joke": 10**6, "value": 1})[0] == 404
    assert visitor.attempt("POST", "ratings", {"joke": 10**30, "value": 1})[0] == 422
    assert ApiVisitor.through(client, "wrong").attempt("GET", "next")[0] == 401
    headers = {"Authorization": f"Bearer {visitor.token}"}
    for body in ("{", "[" * 20_000, b"\xff"):
        reply = client.post("/api/v1/ratings", body, "application/json", headers=headers)
        assert reply.status_code == 400


def test_a_rating_takes_two_queries(trained, visitor, monkeypatch):
    monkeypatch.setattr(polled, "POLL_SECONDS", 1e9)
    for _ in range(20):
        with statements() as run:
            visitor.rate(1)
        assert run == ["SELECT", "INSERT"]


@pytest.mark.slow
def test_schemathesis_finds_no_500_and_no_undescribed_reply(site):
    site.start()
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    # The call that deletes the rater goes last, as it spends the token.
    for selection in ("--exclude-path", "--include-path"):
        arguments = [f"{site.url}/api/v1/openapi.json", selection, "/api/v1/raters/me"]
        arguments += ["--header", f"Authorization: Bearer {ApiVisitor.at(site.port).token}"]
        arguments += ["--checks", checks, "--seed", "1", "--max-examples", "50"]
        subprocess.run(
            [Path(sys.executable).with_name("st"), "run", *arguments], cwd=site.folder, check=True
        )
