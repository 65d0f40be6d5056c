from dataclasses import replace

import numpy as np
import pytest

from recommender import Popularity, Ratings
from recommender.evaluation import protocols
from recommender.evaluation.comparison import evaluate
from recommender.evaluation.gauge_design import GaugeTrials
from recommender.evaluation.metrics import Errors, Estimate, ranking_outcomes, visit_scores
from recommender.evaluation.protocols import Task
from recommender.evaluation.replay import Replay
from recommender.simulation import Population

NAN = np.nan


def dense(rows):
    return Ratings.from_dense(rows, scale=(-10, 10))


class Spy(Popularity):
    def fit(self, ratings):
        super().fit(ratings)
        self.seen = set(ratings.values)
        return self

    def estimate(self, items, values):
        self.seen |= set(values)
        return super().estimate(items, values)


def numbered_ratings():
    """Every rating has a value of its own, so it can be traced."""
    ratings = Population(np.arange(30) % 3).rate(50)
    return replace(ratings, values=np.linspace(-10, 10, len(ratings)))


@pytest.mark.parametrize("protocol", ["gauge", "warm", "kfold"])
def test_no_hidden_rating_reaches_a_model(protocol):
    ratings = numbered_ratings()
    by_rater = protocols.rater_splits(ratings, [0, 1], [protocol], 5)
    for split in protocols.rating_splits(ratings) if protocol == "kfold" else by_rater:
        spy, task = Spy(), split.tasks[protocol]
        evaluate(spy, [split])
        assert len(task.hidden) > 0
        assert spy.seen >= set(task.visible.values)
        assert spy.seen.isdisjoint(task.hidden.values)


def test_a_visit_reveals_a_rating_only_after_serving_it():
    [split] = protocols.rater_splits(numbered_ratings(), [0, 1], ["visit"])
    spy, task = Spy().fit(split.train), split.tasks["visit"]
    visit_scores(spy, task)
    first_nine = spy.ranking(np.array([0, 1]), task.visible.values[:2], 9)
    assert spy.seen & set(task.hidden.values) == set(task.hidden.dense(first_nine).ravel())


def test_mae_is_by_rater_and_rmse_by_rating():
    model = Popularity().fit(dense([[0, 0, 0]]))
    errors = Errors.of(model, Task(dense([[NAN] * 3] * 2), dense([[1, 1, 1], [5, NAN, NAN]])))
    assert errors.absolute.mean() == 3
    assert errors.rmse().value == pytest.approx(np.sqrt(28 / 4))


def test_ranking_metrics_by_hand():
    task = Task(dense([[NAN] * 5] * 2), dense([[9, 5, 4.9, 7, NAN], [0, 0, 0, 0, 0]]))
    outcomes = ranking_outcomes([np.array([2, 1])] * 2, task, 2)
    second = 1 / np.log2(3)
    expected = {"precision": 1 / 2, "recall": 1 / 3, "f1": 0.4, "ndcg": second / (1 + second)}
    assert {name: values.item() for name, values in outcomes.items()} == pytest.approx(expected)


def test_intervals_cover_the_truth_nineteen_times_in_twenty():
    samples = np.random.default_rng(0).normal(size=(1000, 8))
    assert 30 < sum(Estimate.of(sample).excludes_zero for sample in samples) < 70


def test_a_suggested_gauge_covers_every_topic_and_honours_pins_and_exclusions():
    ratings = Population(np.arange(24) % 4).rate(1000, 0.9)
    suggestion = GaugeTrials(ratings).suggest(4, pinned=[8], excluded=[1, 5, 9, 13, 17], lean=0)
    assert suggestion.items[0] == 8
    assert 21 in suggestion.items
    assert {item % 4 for item in suggestion.items} == {0, 1, 2, 3}
    assert suggestion.errors == sorted(suggestion.errors, reverse=True)


def test_the_lean_trades_information_for_enjoyment():
    ratings = Population(np.arange(24) % 4).rate(1000, 0.9)
    informative, enjoyable = (GaugeTrials(ratings).suggest(3, lean=lean).figures for lean in (0, 1))
    assert informative.information > enjoyable.information
    assert informative.enjoyment < enjoyable.enjoyment


def test_a_whole_visit_counts_every_joke_shown_the_gauge_too():
    ratings = dense([np.linspace(9, -9, 37)] * 3000)
    replay = Replay(lambda gauge: Popularity(), fixed_gauge=[36, 35])
    scores = replay.whole_visits(ratings, ratings.take(np.arange(3)))
    np.testing.assert_allclose(scores["score"], (-17.5 + np.linspace(9, 0.5, 18).sum()) / 20)
    np.testing.assert_allclose(scores["after_gauge"], 6.75)


def test_a_back_test_prefers_variety_and_admits_thin_data():
    ratings = Population(np.arange(24) % 4).rate(1000, 0.9)
    result = GaugeTrials(ratings).back_test([0, 1, 2, 3], [4, 8, 12, 16])
    assert result.difference.high < 0
    assert GaugeTrials(ratings.take(np.arange(50))).back_test([0, 1], [2, 3]) is None
