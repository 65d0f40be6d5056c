import numpy as np
import pytest
from django.test import Client

from jester.core.jobs import no_progress
from jester.jokes.gauge_sets import active_gauge_set
from jester.jokes.models import Report
from jester.ratings.models import FriendLink, Rating
from jester.ratings.tally import tally
from jester.ratings.visitors import Visitor
from jester.research.file_datasets import of_files
from jester.serving.friends import Likeness
from jester.transfer.reading.options import Options
from recommender import AdaptiveEigentaste, Ratings
from tests.factories import rater_with

pytestmark = pytest.mark.django_db


def browser_with(values, joke_ids=None):
    client = Client()
    for joke, value in zip(joke_ids or active_gauge_set().joke_ids(), values, strict=False):
        client.post("/rate/", {"joke": joke, "value": value})
    return client


def likeness(one, other):
    answers = ({n: round(100 * v) for n, v in enumerate(each)} for each in (one, other))
    return Likeness.of(*(Visitor(answers=each) for each in answers))


def link_of(client):
    client.post("/compare/")
    return f"/compare/{FriendLink.objects.latest('pk').slug}/"


def test_the_score_is_what_a_person_would_call_agreeing():
    wobble = np.array([0, 0.5, -0.5, 0.3, -0.3])
    assert likeness(9 + wobble, -9 + wobble).percent == 0
    assert likeness(8.7 + wobble, 8.7 - wobble).percent == 100
    assert not likeness([1] * 4, [1] * 4).is_known


@pytest.mark.parametrize("n_shared", [5, 20])
@pytest.mark.slow
def test_real_strangers_score_evenly_from_0_to_100(jester_folder, n_shared):
    table = of_files([jester_folder], Options(), no_progress).ratings.dense()[
        ::5
    ]  # the test raters
    random, scores = np.random.default_rng(0), []
    for one, other in table[random.integers(len(table), size=(3000, 2))]:
        shared = random.permutation(np.flatnonzero(~np.isnan(one + other)))[:n_shared]
        scores += [likeness(one[shared], other[shared]).percent] * (len(shared) == n_shared)
    assert np.percentile(scores, [10, 50, 90]) == pytest.approx([10, 50, 90], abs=4)


def test_both_see_the_result_once_the_friend_has_agreed(trained):
    sender, friend = browser_with([9, 8, 9, 7, 9]), browser_with([9, 7, 9, 8, 9])
    link = link_of(sender)
    assert "you will both see" in friend.get(link).text
    assert sender.get("/compare/").context["results"] == []
    result = friend.post(link, {"name": "<Sam>"}).url
    assert friend.get(link).url == result
    for client in (sender, friend):
        assert result in client.get("/compare/").text
        assert client.get(result).context["likeness"].percent == 100
    assert "&lt;Sam&gt;" in sender.get(result).text
    assert len(friend.get(result).context["for_both"]) == 3
    assert Client().get(result).url == link

    grouch = browser_with([-10, -9.9, -10, -10, -9.8])
    assert grouch.post(link, follow=True).context["for_both"] == []


def test_a_link_can_always_be_withdrawn_and_then_says_so(jokes):
    sender, friend = browser_with([5]), Client()
    link = link_of(sender)
    assert "Too little to go on" in friend.post(link, follow=True).text
    sender.post("/rate/", {"joke": active_gauge_set().joke_ids()[0], "action": "remove"})
    friend.post("/compare/", {"revoke": ""})
    assert "Withdraw the link" in sender.get("/compare/").text
    sender.post("/compare/", {"revoke": ""})
    assert "has withdrawn it" in friend.get(link).text
    assert friend.get("/compare/").context["results"] == []


def test_a_card_shows_only_what_was_ticked(jokes):
    by_topic = {
        name: [j.pk for j in jokes if j.topic.name == name][:3] for name in ("Puns", "Animals")
    }
    client = browser_with([9, 8, 7, -8, -9, -7], by_topic["Puns"] + by_topic["Animals"])
    page = client.get("/taste/")
    assert page.context["portrait"].line == (
        "Loves it or hates it, with a soft spot for Puns and little time for Animals."
    )
    assert "other people" not in page.text
    card = client.post("/card/", {"show": ["liked"]}).url
    shown = Client().get(card).text
    assert "A soft spot for Puns." in shown
    assert not any(words in shown for words in ("Animals", "Loves it", "Rated highest"))
    assert Client().get(f"{card}picture.png").content.startswith(b"\x89PNG")
    assert Client().get(card.replace("/card/", "/card/x")).status_code == 404


def test_everyone_else_is_hidden_until_you_rate_and_never_includes_you(jokes):
    joke = jokes[40]
    for value in (2, 4):
        rater_with({joke.pk: value})
    tally()
    assert not Client().get(joke.get_absolute_url()).context["crowd"]
    client = browser_with([-9], [joke.pk])
    for then in (lambda: None, tally, lambda: client.post("/rate/", {"joke": joke.pk, "value": 9})):
        then()
        assert client.get(joke.get_absolute_url()).context["crowd"][:2] == (2, pytest.approx(3))


def test_someone_who_skipped_one_gauge_joke_counts_toward_the_map():
    table = np.random.default_rng(0).uniform(-10, 10, (30, 6))
    table[:10, 0] = table[:3, 1] = np.nan
    model = AdaptiveEigentaste(gauge=[0, 1, 2, 3], self_selected=False)
    assert model.fit(Ratings.from_dense(table, scale=(-10, 10))).plane_.n_raters == 27


def test_reporting_moves_on(jokes, client):
    reported = client.get("/rate/").context["joke"]["id"]
    path = f"/jokes/{reported}/report/"
    assert "checked" not in client.get(path).text
    page = client.post(path, {"reason": "offensive"}, follow=True)
    assert page.context["joke"]["id"] != reported
    client.post("/rate/", {"joke": reported, "value": 2})
    assert client.post(f"{path}?from=joke", {"reason": "broken"}).url == "/jokes/"
    assert (Report.objects.count(), Rating.objects.get().value) == (2, 200)
