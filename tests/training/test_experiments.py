from dataclasses import replace

import numpy as np
import pytest
from django.contrib.admin.models import LogEntry

from jester.jokes.models import Source
from jester.ratings.batches import store_raters
from jester.ratings.models import Action, Rater, Standing
from jester.ratings.visitors import create_rater, new_token
from jester.serving import answer_rules, answering, choosing
from jester.training import experiments
from jester.training.models import Experiment, Policy
from jester.training.runs import train_now
from jester.training.snapshot import current
from recommender.simulation import Population
from tests.factories import run_jobs


@pytest.fixture
def population(transactional_db, jokes):
    catalogue = current().catalogue
    people = Population(np.unique(catalogue.features().topics, return_inverse=True)[1])
    ratings = replace(people.rate(500, 0.5), item_ids=catalogue.ids)
    store_raters(Source.objects.create(kind=Source.Kind.SIMULATED, ready=True), ratings)
    Policy.change(algorithm="Popularity", explore_percent=0)
    train_now()
    return people


def compare_with(challenger, population, curator):
    curator.post("/admin/training/experiment/add/", {"algorithm": challenger})
    run_jobs()
    now = current()
    for tastes in population.rate(300).dense():
        visitor = create_rater(now.catalogue.active_gauge_set_id, new_token())
        offer = choosing.standing_offer(now, visitor)
        for _ in range(15):
            value = round(tastes[now.model.column_of[offer.joke.id]] * 100)
            offer = answering.answer(
                now, visitor, answer_rules.AnswerRequest(Action.RATE, offer.joke.id, value)
            ).next
    experiment = Experiment.objects.get()
    # Simulated visitors are faster than any reader, so staff must vouch for them.
    Rater.objects.filter(source=None).update(standing=Standing.TRUSTED)
    experiments.measure_all()
    return f"/admin/training/experiment/{experiment.pk}/change/"


def test_the_better_algorithm_wins_and_is_adopted(population, curator):
    page = compare_with("AdaptiveEigentaste", population, curator)
    results = curator.get(page).context["results"]
    assert results["winner"] == "challenger"
    assert all(145 <= count <= 155 for count in results["jokes_rated"]["raters"])
    assert results["jokes_rated"]["sides"][0]["value"] == 15
    curator.post(page, {"do": "adopt"})
    logged = LogEntry.objects.count()
    stale = curator.post(page, {"do": "end"}, follow=True).text
    assert "had ended already" in stale
    assert "The challenger was adopted" in stale
    assert LogEntry.objects.count() == logged
    run_jobs()
    assert current().bundle.model.name == "AdaptiveEigentaste"
    assert current().first_compared_rater is None


@pytest.mark.slow
def test_two_equal_sides_have_no_winner(population, curator):
    page = compare_with("Popularity", population, curator)
    assert "Both sides are the same algorithm" in curator.get(page).text
    assert "no clear winner" in curator.post(page, {"do": "adopt"}, follow=True).text


def test_only_new_raters_are_split_and_a_rollback_ends_it(population, curator):
    before = Policy.load().serving
    curator.post("/admin/training/experiment/add/", {"algorithm": "SVD"})
    run_jobs()
    now = current()
    first = now.first_compared_rater
    assert {now.model_for(n).algorithm.name for n in range(first - 50, first)} == {"Popularity"}
    assert {now.model_for(first + n).algorithm.name for n in range(9)} == {"Popularity", "SVD"}
    assert (
        "End it first" in curator.post("/admin/training/experiment/add/", {"algorithm": "SVD"}).text
    )
    page = f"/admin/training/training/{before.pk}/change/"
    assert "ends the live comparison" in curator.get(page).text
    assert "That ended the comparison" in curator.post(page, {"do": "serve"}, follow=True).text
    assert Experiment.current() is None
