"""The published figures, on the standard split of Berkeley's data."""

import os
from pathlib import Path

import numpy as np
import pytest

from jester.core.jobs import no_progress
from jester.research.file_datasets import of_files
from jester.transfer.reading.options import Options
from recommender import AdaptiveEigentaste, Eigentaste, Popularity, UserKNN
from recommender.eigentaste.adaptive import taste_model
from recommender.evaluation.comparison import evaluate
from recommender.evaluation.gauge_design import GaugeTrials
from recommender.evaluation.metrics import Errors, visit_scores
from recommender.evaluation.protocols import Task, rater_splits, split_raters
from recommender.evaluation.replay import Replay
from recommender.features import NO_FEATURES

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def data(jester_folder):
    paths = [jester_folder / f"jester_dataset_1_{part}.zip" for part in (1, 3)]
    return of_files(paths, Options(), no_progress)


@pytest.fixture(scope="module")
def split(data):
    return next(rater_splits(data.ratings, data.gauge, ["gauge", "warm", "visit"]))


def test_the_standard_split(data, split):
    assert (data.ratings.n_raters, len(data.ratings)) == (49_921, 2_427_367)
    assert [task.visible.n_raters for task in split.tasks.values()] == [9972, 9972, 1462]


def test_goldbergs_algorithms_reproduce(data, split):
    expected = {
        Eigentaste(gauge=data.gauge): 0.1906,
        UserKNN(gauge=data.gauge, neighbors=1): 0.2306,
        UserKNN(gauge=data.gauge, neighbors=80): 0.1882,
    }
    for model, nmae in expected.items():
        errors = Errors.of(model.fit(split.train), split.tasks["gauge"])
        assert errors.absolute.mean() / 20 == pytest.approx(nmae, abs=0.0003)


def test_adaptive_eigentaste_meets_its_targets(data, split):
    metrics = evaluate(AdaptiveEigentaste(gauge=data.gauge), [split]).metrics
    assert metrics["gauge"]["nmae"].value <= 0.1870
    assert metrics["warm"]["rmse"].value <= 3.912
    assert metrics["visit"]["score"].value >= 3.78


@pytest.mark.parametrize("count", [80, 500])
def test_it_beats_popularity_with_few_raters(data, split, count):
    few = split.train.take(np.arange(count) * (split.train.n_raters // count))
    ours, popular = AdaptiveEigentaste(gauge=data.gauge).fit(few), Popularity().fit(few)
    visit, warm = split.tasks["visit"], split.tasks["warm"]
    assert visit_scores(ours, visit).mean() > visit_scores(popular, visit).mean()
    assert Errors.of(ours, warm).rmse().value < Errors.of(popular, warm).rmse().value


def test_five_suggested_jokes_do_as_well_as_berkeleys_ten(data):
    five = GaugeTrials(data.ratings).suggest(5, lean=0).items
    assert GaugeTrials(data.ratings).back_test(five, data.gauge).difference.high <= 0


def test_a_whole_visit(data):
    replay = Replay(lambda gauge: taste_model(gauge, NO_FEATURES))
    assert replay.whole_visits(*split_raters(data.ratings))["score"].mean() >= 3.4


def test_thin_data():
    if not (path := os.environ.get("MOVIELENS_FILE")):
        pytest.skip("needs MOVIELENS_FILE: ratings.csv of MovieLens small, or a zip of it")
    ratings = of_files([Path(path)], Options(scale=(0.5, 5)), no_progress).ratings
    task = Task.hiding(ratings, np.arange(len(ratings)) % 5 == 4)
    assert Errors.of(AdaptiveEigentaste().fit(task.visible), task).rmse().value <= 0.869
