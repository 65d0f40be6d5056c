"""AdaptiveEigentaste on thin data, on new items, and under attack."""

import tracemalloc

import numpy as np
import pytest

from recommender import AdaptiveEigentaste, Popularity, Ratings
from recommender.arrays import inverses
from recommender.evaluation.metrics import Errors, visit_scores
from recommender.evaluation.protocols import gauge_task, warm_task
from recommender.features import ItemFeatures
from recommender.simulation import Population


def rmse(model, task):
    return Errors.of(model, task).rmse().value


@pytest.mark.parametrize(("items", "raters", "density"), [(2000, 500, 0.02), (40, 6000, 0.8)])
def test_it_beats_the_means_by_far_whether_thin_or_dense(items, raters, density):
    population = Population(np.arange(items) % 4)
    train, task = population.rate(raters, density), warm_task(population.rate(200, density), [])
    model = AdaptiveEigentaste().fit(train)
    assert rmse(model, task) < 0.85 * rmse(Popularity().fit(train), task)
    assert (model.n_passes_ == 0) == (density > 0.5)


def test_it_knows_how_unsure_it_is_of_each_mean():
    population = Population(np.arange(300) % 4)
    ratings = population.rate(1500, 0.2)
    kept = np.random.default_rng(0).random(len(ratings)) < (ratings.items / 300) ** 2
    model = AdaptiveEigentaste(gauge=[], self_selected=False).fit(ratings.where(kept))
    misses = model.means_ - population.qualities
    assert model.uncertainty[:30].mean() > 4 * model.uncertainty[-30:].mean()
    assert 0.7 < np.std(misses / model.uncertainty) < 1.4


def test_memory_grows_with_the_items_and_not_their_square():
    ratings = Ratings.from_dense([[1] + [np.nan] * 11_999], scale=(-10, 10))
    tracemalloc.start()
    AdaptiveEigentaste(max_rank=4).fit(ratings)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12_000**2 / 3


@pytest.mark.parametrize("raters", [300, 5000])
def test_a_new_item_gets_its_topics_tastes_and_its_lengths_mean(raters):
    population = Population(np.arange(60) % 3)
    lengths = np.exp(5 + population.qualities / 2).astype(int).tolist()
    topics = population.topics.tolist()
    model = AdaptiveEigentaste(gauge=[0, 1, 2], topics=topics, lengths=lengths).fit(
        population.rate(raters)
    )
    grown = model.with_new_items(
        np.arange(3), ItemFeatures([*topics, 0, 0, 1], [*lengths, 50, 500, 500])
    )
    row = np.array([0, 1, 2, 3]), np.array([9.0, -9, 0, 9])
    *old, short, long, other_topic = grown.estimate(*row)
    np.testing.assert_allclose(old, model.estimate(*row))
    assert long > short + 2
    assert long > other_topic + 4
    assert grown.uncertainty[-1] > 2 * grown.uncertainty[0]


@pytest.mark.parametrize("scripts", [1, 5])
def test_scripts_that_invert_the_scale_change_little(scripts):
    population, gauge = Population(np.arange(100) % 5), [0, 1, 2, 3, 4]
    people, task = population.rate(200, 0.16, gauge), gauge_task(population.rate(150), gauge)
    inverted = np.tile(np.where(population.qualities > 0.8, -10, 10), (scripts, 1))
    clean, attacked = (
        AdaptiveEigentaste(gauge=gauge).fit(ratings)
        for ratings in (people, people + Ratings.from_dense(inverted, scale=(-10, 10)))
    )
    assert visit_scores(attacked, task).mean() > visit_scores(clean, task).mean() - 0.15
    assert not any(
        population.qualities.argmin() in best for best in attacked.recommend(task.visible)
    )


def short_visits(population, gauge, item, value):
    """150 raters of the gauge and one more item."""
    table = population.rate(150).dense()
    table[:, len(gauge) :] = np.nan
    table[:, item] = value
    return Ratings.from_dense(table, scale=(-10, 10))


def test_many_short_visits_cannot_outvote_those_who_stayed():
    population, gauge = Population(np.arange(100) % 5), [0, 1, 2, 3, 4]
    worst = 5 + population.qualities[5:].argmin()
    ratings = population.rate(300, 0.4, gauge) + short_visits(population, gauge, worst, 10)
    means = AdaptiveEigentaste(gauge=gauge, self_selected=False).fit(ratings).means_
    assert means[worst] < np.median(means)


def test_a_new_item_is_learned_from_short_visits_alone():
    population, gauge = Population(np.arange(100) % 5), [0, 1, 2, 3, 4]
    stayed = population.rate(300, 0.4, gauge)
    ratings = stayed.where(stayed.items != 99) + short_visits(population, gauge, 99, 5)
    model = AdaptiveEigentaste(gauge=gauge, self_selected=False).fit(ratings)
    assert model.means_[99] == pytest.approx(5, abs=0.3)
    assert model.uncertainty[99] < np.median(model.uncertainty)


@pytest.mark.parametrize("size", [1, 2, 13])
def test_many_inverses_at_once_are_lapacks(size):
    roots = np.random.default_rng(0).normal(size=(50, size, 2 * size))
    matrices = roots @ roots.transpose(0, 2, 1)
    np.testing.assert_allclose(inverses(matrices), np.linalg.inv(matrices), rtol=1e-6)
