import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender import AdaptiveEigentaste, Eigentaste, Eigentaste5, Popularity, Ratings
from recommender.eigentaste.cells import CrowdSummary, Rectangles
from recommender.eigentaste.gaussian import Gaussian

GAUGE = [0, 1, 2, 3]
NAN = np.nan


def dense(rows):
    return Ratings.from_dense(rows, scale=(-10, 10))


def test_a_case_worked_by_hand():
    """Both gauge columns have mean 0 and variance 10/3, and their correlation is 8/10.

    So the eigenvalues are 1.8 and 0.2, along (1, 1)/√2 and (1, −1)/√2, and each of the four
    complete raters has a quadrant to themselves. The fifth counts only in the overall means.
    """
    rows = [[2, 1, 8, NAN], [1, 2, 4, 1], [-1, -2, -6, 2], [-2, -1, 0, 3], [NAN, 5, 9, 6]]
    model = Eigentaste(gauge=[0, 1], levels=1).fit(dense(rows))
    np.testing.assert_allclose(model.plane_.eigenvalues, [1.8, 0.2])
    np.testing.assert_allclose(model.plane_.axes * np.sqrt(2), [[1, 1], [1, -1]])
    position = model.position(np.array([0, 1]), np.array([2.0, 1.0]))
    np.testing.assert_allclose(position, np.array([3, 1]) / np.sqrt(2 * 10 / 3))
    predictions = model.predict(dense([[9, 3, NAN, NAN], [-1, -4, NAN, NAN]]))
    assert predictions[:, 2:].tolist() == [[8, 3], [-6, 2]]


@pytest.mark.parametrize(("levels", "cells"), [(1, 4), (2, 16), (3, 28), (4, 40)])
def test_levels_give_goldbergs_numbers_of_cells(people, levels, cells):
    assert Eigentaste(gauge=GAUGE, levels=levels).fit(people[0]).n_cells == cells


@given(st.integers(0, 999), st.integers(1, 5), st.integers(1, 3))
def test_the_cells_tile_the_plane_and_outliers_join_the_nearest(seed, levels, components):
    random = np.random.default_rng(seed)
    crowd = CrowdSummary.of(random.normal(size=(50, components)), random.random(50)).crowd
    cells = Rectangles.of(crowd, levels)
    low, high = cells.boxes().transpose(1, 0, 2)
    assert (high - low).prod(axis=1).sum() == pytest.approx((crowd.high - crowd.low).prod())
    points = random.normal(scale=2, size=(200, 1, components))
    distances = np.linalg.norm(np.maximum(low - points, points - high).clip(min=0), axis=2)
    assert ((distances == 0).sum(axis=1) <= 1).all()
    np.testing.assert_array_equal(cells.locate(points[:, 0]), distances.argmin(axis=1))


def test_on_a_star_scale_the_crowd_is_sampled_fairly():
    stars = np.random.default_rng(0).integers(1, 6, (60_000, 3))
    model = Eigentaste(gauge=[0, 1, 2], clustering="kmeans").fit(
        Ratings.from_dense(stars, scale=(1, 5))
    )
    assert model.n_cells == 40
    assert len(np.unique(model.crowd_.sample.round(6), axis=0)) > 100


def test_the_map_does_not_flip_between_trainings(people):
    axes = [
        Eigentaste(gauge=GAUGE).fit(people[0].take(np.arange(n))).plane_.axes for n in (500, 600)
    ]
    assert ((axes[0] * axes[1]).sum(axis=0) > 0.9).all()


@settings(max_examples=6)
@given(size=st.integers(300, 5000), clustering=st.sampled_from(["rectangles", "kmeans"]))
def test_statistics_summed_in_chunks_equal_those_of_the_whole(people, size, clustering):
    train, new = people
    whole, chunked = (AdaptiveEigentaste(gauge=GAUGE, clustering=clustering) for _ in range(2))
    chunked.fit_chunks(list(train.chunks(size)))
    np.testing.assert_allclose(chunked.predict(new), whole.fit(train).predict(new), atol=1e-3)


def test_the_low_rank_solve_equals_the_textbook_formulas():
    random = np.random.default_rng(0)
    gaussian = Gaussian(random.normal(size=(9, 3)), random.uniform(1, 2, 9), np.zeros((9, 3)))
    full = gaussian.loadings @ gaussian.loadings.T + np.diag(gaussian.noise)
    rated, others, residuals = np.arange(4), np.arange(4, 9), random.normal(size=4)
    gain = full[np.ix_(others, rated)] @ np.linalg.inv(full[np.ix_(rated, rated)])
    left = full[np.ix_(others, others)] - gain @ full[np.ix_(rated, others)]
    np.testing.assert_allclose(gaussian.expected(rated, residuals)[others], gain @ residuals)
    np.testing.assert_allclose(gaussian.contributions(rated, residuals, 4), gain[0] * residuals)
    assert gaussian.explained(rated) == pytest.approx(1 - left.trace() / full.diagonal()[4:].sum())
    removed = (left**2).sum(axis=0) / left.diagonal() - left.diagonal()
    np.testing.assert_allclose(gaussian.information(rated)[others], removed)


def test_with_no_ratings_at_all_it_adapts_by_topic():
    model = AdaptiveEigentaste(gauge=[0], topics=[0, 0, 1, 1]).fit(dense(np.zeros((0, 4))))
    predictions = model.predict(dense([[8, NAN, -8, NAN]]))[0]
    assert predictions[1] > 0 > predictions[3]


def test_ratings_after_the_gauge_count_and_a_skipped_gauge_joke_is_estimated(people):
    model = AdaptiveEigentaste(gauge=GAUGE).fit(people[0])
    rows = np.full((2, 24), NAN)
    rows[:, 1:4], rows[:, 4] = 0, [9, -9]  # items 0, 4 and 8 share a topic
    fond, averse = model.predict(dense(rows))
    assert fond[8] > averse[8] + 3
    assert len({model.cell(*row) for row in dense(rows).rows()}) == 2


def test_an_explanation_adds_up_to_the_estimate(people):
    model, row = AdaptiveEigentaste(gauge=GAUGE).fit(people[0]), next(people[1].rows())
    entry, lifts = model.explain(*row, 9)
    assert entry + lifts.sum() == pytest.approx(model.estimate(*row)[9])


def test_a_gauge_outside_the_items_is_named(people):
    with pytest.raises(ValueError, match="gauge"):
        Eigentaste(gauge=np.array([1, 24])).fit(people[0])


def test_eigentaste5_follows_the_latest_ratings(people):
    model = Eigentaste5(gauge=GAUGE, item_clusters=4, window=1).fit(people[0])
    biggest = np.bincount(model.cluster_of_item_[4:]).argmax()
    pair = 4 + np.flatnonzero(model.cluster_of_item_[4:] == biggest)[:2]

    def serves_that_cluster(values):
        best = model.ranking(np.append(GAUGE, pair), np.array([0.0] * 4 + values), 1)[0]
        return model.cluster_of_item_[best] == biggest

    assert serves_that_cluster([-10, 10])
    assert not serves_that_cluster([10, -10])


def test_popularity_is_each_items_mean():
    model = Popularity().fit(dense([[1, 0, NAN], [5, NAN, NAN]]))
    assert model.predict(dense([[NAN] * 3])).tolist() == [[3, 0, 2]]
