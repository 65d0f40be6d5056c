import json

import pytest
from django.contrib.admin.models import LogEntry

from jester.core.errors import UserError
from jester.core.staff import admin_url
from jester.jokes import gauge_sets
from jester.jokes.models import Joke
from jester.ratings.tally import tally
from tests.factories import command, run_jobs, simulate

pytestmark = pytest.mark.django_db(transaction=True)


def test_building_and_ordering_a_draft_is_logged(jokes, curator):
    draft = gauge_sets.create_draft("Draft", [])
    a, b, c = (joke.pk for joke in jokes[:3])
    for do, joke in [("add", a), ("add", b), ("add", c), ("add", c), ("move_up", c), ("remove", a)]:
        curator.post(admin_url(draft), {"do": do, "joke": joke})
    assert draft.joke_ids() == [c, b]
    assert LogEntry.objects.count() == 5


def test_it_shows_correlations_and_warns_of_near_duplicates(trained, jokes, curator):
    tally()
    twin = Joke.objects.create(text=f"{jokes[0].text} Really.")
    draft = gauge_sets.create_draft("Draft", [jokes[0].pk, jokes[8].pk, jokes[1].pk, twin.pk])
    page = curator.get(admin_url(draft))
    _, same_topic, other_topic, unrated = (cell.correlation for cell in page.context["heat"][0])
    assert same_topic > other_topic
    assert unrated is None
    assert "Jokes 1 and 4 are near-duplicates" in page.text


def test_a_suggestion_honours_pins_and_exclusions(trained, jokes, curator):
    usual = [
        joke["id"] for joke in json.loads(command("suggest_gauge", "--size", 3, "--json"))["jokes"]
    ]
    pinned = next(joke.pk for joke in jokes if joke.pk not in usual)
    draft = gauge_sets.create_draft("Draft", [pinned])
    for fields in [("pin", pinned), *(("exclude_joke", joke) for joke in usual), ("suggest", 0)]:
        curator.post(admin_url(draft), {"do": fields[0], "joke": fields[1], "size": 4, "lean": 50})
    run_jobs()
    curator.post(admin_url(draft), {"do": "use_suggestion"})
    assert (len(draft.joke_ids()), draft.joke_ids()[0]) == (4, pinned)
    assert set(draft.joke_ids()).isdisjoint(usual)


def test_a_suggestion_and_a_back_test_lapse_when_what_they_rested_on_changes(jokes, curator):
    simulate(200, density=1)
    draft = gauge_sets.create_draft("Draft", [joke.pk for joke in jokes[:3]])
    for fields in ({"do": "suggest", "size": 3, "lean": 50}, {"do": "back_test"}):
        curator.post(admin_url(draft), fields)
    run_jobs("studies")
    page = curator.get(admin_url(draft))
    assert "held-out raters.</p>" in page.text

    curator.post(
        admin_url(draft), {"do": "exclude_joke", "joke": page.context["suggested_jokes"][0].pk}
    )
    gauge_sets.activate(gauge_sets.create_draft("Other", [joke.pk for joke in jokes[5:8]]))
    stale = curator.post(
        admin_url(draft), {"do": "activate", "version": page.context["version"]}, follow=True
    )
    assert "has changed since you opened" in stale.text
    assert stale.context["back_test"] is None
    curator.post(admin_url(draft), {"do": "use_suggestion"})
    assert draft.joke_ids() == [joke.pk for joke in jokes[:3]]


def test_a_back_test_on_thin_data_says_so(jokes, curator):
    page = admin_url(gauge_sets.create_draft("Draft", [joke.pk for joke in jokes[:3]]))
    curator.post(page, {"do": "back_test"})
    assert "Waiting for a worker" in curator.get(page).text
    run_jobs()
    assert "too thin to tell" in curator.get(page).text


def test_a_used_set_can_only_be_copied(jokes, curator):
    active = gauge_sets.active_gauge_set()
    before = active.joke_ids()
    curator.post(admin_url(active), {"do": "remove", "joke": before[0]})
    assert (
        curator.post(f"/admin/jokes/gaugeset/{active.pk}/delete/", {"post": "y"}).status_code == 403
    )
    copy = curator.post(admin_url(active), {"do": "copy"}, follow=True).context["item"]
    assert active.joke_ids() == copy.joke_ids() == before
    assert not copy.used
    assert (
        curator.post(f"/admin/jokes/gaugeset/{copy.pk}/delete/", {"post": "y"}).status_code == 302
    )


@pytest.mark.parametrize("arguments", [["--size", 0], ["--size", 99], ["--pin", 10**6]])
def test_an_impossible_wish_is_refused(jokes, arguments):
    with pytest.raises(UserError):
        command("suggest_gauge", *arguments)
