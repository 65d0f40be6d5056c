import numpy as np
import pytest

from jester.core.staff import admin_url
from jester.jokes import gauge_sets
from jester.jokes.gauge_sets import active_gauge_set
from jester.jokes.models import GaugeSet, Joke, Status, Topic
from jester.training.own_gauge import review_gauge_set
from jester.training.runs import train_now
from jester.training.snapshot import side_of
from recommender.sampling import lots
from tests.factories import rater_with

pytestmark = pytest.mark.django_db(transaction=True)


def come_and_prefer(favourites, count):
    random = np.random.default_rng(count)
    for _ in range(count):
        dull = dict.fromkeys(active_gauge_set().joke_ids(), -3)
        means = dull | dict.fromkeys(favourites, 5)
        rater_with({joke: mean + random.uniform(-3, 3) for joke, mean in means.items()})


def outside_the_gauge(jokes):
    return [joke.pk for joke in jokes if joke.pk not in active_gauge_set().joke_ids()]


def test_the_first_set_is_five_jokes_on_five_topics_and_not_the_first_rows(db):
    topics = [Topic.objects.create(name=f"Topic {n}") for n in range(6)]
    made = [Joke.objects.create(text=f"Joke {n}", topic=topics[n // 10]) for n in range(60)]
    assert review_gauge_set()
    picked = Joke.objects.filter(pk__in=active_gauge_set().joke_ids())
    assert len({joke.topic for joke in picked}) == picked.count() == 5
    assert not {*picked} <= {*made[::10]}
    assert not review_gauge_set()


def test_it_is_replaced_when_the_evidence_is_clear_and_then_not_soon_again(jokes):
    first, others = active_gauge_set(), outside_the_gauge(jokes)
    come_and_prefer(others[:5], 5)
    train_now()
    assert active_gauge_set() == first
    come_and_prefer(others[:5], 25)
    train_now()
    second = active_gauge_set()
    assert sorted(second.joke_ids()) == others[:5]
    come_and_prefer(others[5:10], 40)
    train_now()
    assert active_gauge_set() == second


def test_a_set_that_staff_chose_stays_and_the_dashboard_proposes_a_better(jokes, curator):
    chosen, favourites = active_gauge_set(), outside_the_gauge(jokes)[:5]
    curator.post(admin_url(chosen), {"do": "activate"})
    assert "A better gauge set" not in curator.get("/admin/").text
    come_and_prefer(favourites, 30)
    train_now()
    assert active_gauge_set() == chosen
    assert "A better gauge set" in curator.get("/admin/").text
    page = curator.post(admin_url(chosen), {"do": "draft_better"}, follow=True)
    assert sorted(page.context["item"].joke_ids()) == favourites
    assert page.context["figures"].enjoyment > 3 > -2 > page.context["active_figures"].enjoyment


def test_only_its_own_set_is_made_whole_after_a_joke_is_retired(jokes):
    Joke.objects.filter(pk=active_gauge_set().joke_ids()[0]).set_status(Status.RETIRED)
    assert review_gauge_set()
    gauge_sets.activate(active_gauge_set())
    Joke.objects.filter(pk=active_gauge_set().joke_ids()[0]).set_status(Status.RETIRED)
    assert not review_gauge_set()
    assert GaugeSet.objects.count() == 2


def test_a_training_sample_holds_both_sides_of_a_comparison_alike():
    ids = np.arange(1, 20_000)
    assert side_of(ids[lots(ids, "training") < 0.4]).mean() == pytest.approx(0.5, abs=0.02)
