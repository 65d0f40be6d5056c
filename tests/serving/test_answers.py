"""An answer is an event: its order, its repeats, and undoing it."""

from itertools import count

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from jester.ratings.models import Action, Answer, Rater, Rating, microseconds
from jester.ratings.scan import scan
from jester.ratings.visitors import find_by_id
from jester.serving import answering
from jester.serving.answer_rules import AnswerRequest
from jester.training.snapshot import current
from tests.factories import rater_with


@pytest.fixture
def send(jokes, client):
    def send(joke=jokes[0], **fields):
        fields["joke"] = joke.pk
        return client.post("/rate/", fields, headers={"Accept": "application/json"}).json()

    return send


def undo(send, reply):
    return send(action="undo", undoes=reply["feedback"]["undo"]["undoes"])


def stored():
    return list(
        Rating.objects.exclude(number=None).order_by("number").values_list("value", flat=True)
    )


def test_every_answer_is_kept_with_what_we_knew(trained, send):
    send(value=7, response_ms=4200)
    undo(send, send(value=1.5))
    send(action="remove")
    send(action="skip")
    answers = list(Answer.objects.order_by("number"))
    assert [(each.number, each.get_action_display(), each.value) for each in answers] == [
        (1, "rate", 700),
        (2, "change", 150),
        (3, "undo", 700),
        (4, "remove", None),
        (5, "skip", None),
    ]
    assert (answers[0].response_ms, answers[0].training, answers[2].undoes) == (4200, trained.pk, 2)
    assert answers[0].predicted is not None
    assert stored() == [None]


def test_undo_names_what_it_did_and_works_once(send):
    send(value=7)
    change = send(value=1.5)
    assert change["feedback"]["verdict"] == "Changed your +7.0 to +1.5."
    assert undo(send, change)["feedback"]["verdict"] == "Your rating is +7.0 again."
    assert undo(send, change)["feedback"]["verdict"] == "There was nothing left to undo."
    assert stored() == [700]


def test_a_stale_tab_can_neither_skip_nor_undo_anothers_rating_away(send):
    stale = send(value=2)
    send(value=9)
    skip = send(action="skip")["feedback"]
    assert (skip["why"], skip["undo"]) == ("Your +9.0 stands.", None)
    assert "nothing was changed" in undo(send, stale)["feedback"]["verdict"]
    assert stored() == [900]


def test_a_resent_tap_changes_nothing_even_after_its_undo(send):
    first = send(value=3, screen=1, tap=1)
    assert (
        send(value=3, screen=1, tap=1, waited_ms=900)["feedback"]["undo"]
        == first["feedback"]["undo"]
    )
    send(action="undo", undoes=1, screen=1, tap=2)
    send(value=3, screen=1, tap=1)
    assert (stored(), Answer.objects.count()) == ([], 2)


@pytest.mark.parametrize(("waited_ms", "standing"), [(60_000, 900), (1, -500)])
def test_a_rating_that_was_held_up_gives_way_to_a_newer_one_only(
    send, monkeypatch, waited_ms, standing
):
    send(value=9)
    monkeypatch.setattr(answering, "microseconds", lambda: microseconds() + 10**6)
    send(value=-5, screen=1, tap=1, seen=0, waited_ms=waited_ms)
    assert stored() == [standing]


def test_the_order_does_not_depend_on_the_clock(send, jokes, client, monkeypatch):
    monkeypatch.setattr(answering, "microseconds", count(microseconds(), -(10**9)).__next__)
    order = [jokes[3], jokes[1], jokes[2]]
    for joke in order:
        send(joke, value=1)
    ids, rater = [joke.pk for joke in order], Rater.objects.get().pk
    assert [joke.id for joke, _ in client.get("/history/").context["page"]] == ids[::-1]
    assert scan((rater, rater), in_order=True).ratings.items.tolist() == ids


def test_history_offers_to_undo_a_removal_and_admits_when_there_was_none(send, jokes, client):
    send(value=7)
    remove = {"joke": jokes[0].pk, "action": "remove", "return": "history"}
    page = client.post("/rate/", remove, follow=True)
    assert "Removed your +7.0" in page.text
    assert "no such rating" in client.post("/rate/", remove, follow=True).text
    send(action="undo", undoes=page.context["feedback"].undo["undoes"])
    assert stored() == [700]


def test_a_request_that_lost_a_race_is_decided_again(transactional_db, jokes):
    rater = rater_with({})
    one, other = find_by_id(rater.pk), find_by_id(rater.pk)
    answering.answer(current(), one, AnswerRequest(Action.RATE, jokes[0].pk, 500))
    answering.answer(current(), other, AnswerRequest(Action.SKIP, jokes[0].pk))
    assert stored() == [500]


steps = st.tuples(
    st.sampled_from(["rate", "skip", "remove", "undo"]), st.integers(0, 2), st.integers(0, 2)
)


@given(st.lists(steps, max_size=12))
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_current_ratings_follow_from_the_answers(jokes, steps):
    rater, states = rater_with({}), {joke.pk: ["nothing"] for joke in jokes[:3]}
    numbers = {joke_id: [] for joke_id in states}
    for name, place, value in steps:
        joke_id = jokes[place].pk
        past = states[joke_id]
        undoes = numbers[joke_id].pop() if name == "undo" and numbers[joke_id] else None
        asked = AnswerRequest(
            Action[name.upper()], joke_id, value if name == "rate" else None, undoes
        )
        result = answering.answer(current(), find_by_id(rater.pk), asked).result
        after = {
            "rate": value,
            "remove": "nothing",
            "skip": None if past[-1] == "nothing" else past[-1],
        }
        if undoes:
            past.pop()
        elif after.get(name, past[-1]) != past[-1]:
            past.append(after[name])
            numbers[joke_id].append(result.number)
    expected = {joke_id: past[-1] for joke_id, past in states.items() if past[-1] != "nothing"}
    assert (
        dict(rater.ratings.values_list("joke", "value")) == find_by_id(rater.pk).answers == expected
    )
