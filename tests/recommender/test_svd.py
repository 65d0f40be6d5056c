import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array, random_array

from recommender import SVD, ApproSVD, IncrementalSVD, ItemSVD, Ratings
from recommender.svd.factors import Factors
from recommender.svd.low_rank import ninety_percent_rank
from recommender.svd.preparation import Matrix

MARKOVIC = """
    30503400000 03530403003 40533440400 53505500005 44554503033 44445500000
    05004003000 04505300050 54053450540 05504200000 30545045205
"""


def markovic():
    table = np.array([list(map(float, row)) for row in MARKOVIC.split()])
    return Ratings.from_dense(np.where(table == 0, np.nan, table), scale=(1, 5))


def matrix(array):
    return Matrix.of_sparse(csr_array(array))


def product(factors):
    return factors.left * factors.singular_values @ factors.right.T


def test_markovics_worked_example():
    model = ItemSVD(rank=4).fit(markovic())
    expected = [3.8664, 3.6269, 3.2647, 2.4602]
    np.testing.assert_allclose(model.factors_.singular_values, expected, atol=1e-4)
    similarities = [model.similarity(*pair) for pair in [(2, 6), (0, 8), (7, 10)]]
    np.testing.assert_allclose(similarities, [0.8223, 0.7467, 0.7884], atol=1e-4)
    predictions = ItemSVD(rank=2, neighbors=2).fit(markovic()).predict(markovic())
    assert predictions[6, 0] == pytest.approx(4.0177, abs=1e-4)


@given(st.integers(0, 999), st.integers(1, 12), st.integers(1, 12), st.integers(1, 12))
def test_the_update_equals_a_fresh_svd_at_full_rank(seed, old, new, columns):
    table = np.random.default_rng(seed).normal(size=(old + new, columns))
    by_rows = Factors.of(matrix(table[:old]), 99).with_rows(matrix(table[old:]), 99)
    by_columns = Factors.of(matrix(table[:old].T), 99).with_columns(matrix(table[old:].T), 99)
    for factors in (by_rows, by_columns.transposed()):
        np.testing.assert_allclose(product(factors), table, atol=1e-6)
        np.testing.assert_allclose(factors.singular_values, np.linalg.svd(table)[1], atol=1e-6)


def test_lanczos_agrees_with_a_dense_svd():
    sparse = random_array((900, 700), density=0.02, rng=0, format="csr")
    expected = np.linalg.svd(sparse.toarray(), compute_uv=False)[:3]
    np.testing.assert_allclose(Factors.of(matrix(sparse), 3).singular_values, expected, rtol=1e-3)


@pytest.mark.parametrize("fill", ["item", "rater"])
@pytest.mark.parametrize("normalise", ["centre", "zscore", "none"])
def test_folding_a_known_rater_in_gives_their_row_of_the_factors(people, fill, normalise):
    model = SVD(rank=4, fill=fill, normalise=normalise).fit(people[0])
    scaling = model.scaling_
    expected = product(model.factors_) * scaling.spreads[:, None] + scaling.offsets[:, None]
    np.testing.assert_allclose(model.predict(people[0]), expected.clip(-10, 10), atol=1e-8)


def test_folding_in_keeps_v_and_updates_the_means(people):
    model = SVD(rank=3).fit(people[0])
    right, means = model.factors_.right, model.means_
    model.fold_in(people[1])
    assert model.factors_.right is right
    assert len(model.factors_.left) == 640
    np.testing.assert_allclose(model.means_, np.nanmean((people[0] + people[1]).dense(), axis=0))
    assert not np.allclose(model.means_, means)


def test_folding_up_redoes_the_folded_raters_past_the_limit(people):
    model = SVD(rank=3, fold_limit=0.1).fit(people[0])
    assert model.fold_up(people[1]).folded_.n_raters == 40
    assert model.fold_up(people[1]).folded_.n_raters == 0
    left = model.factors_.left
    assert len(left) == 680
    np.testing.assert_allclose(left.T @ left, np.eye(3), atol=1e-8)


@pytest.mark.parametrize("kind", [SVD, ItemSVD, IncrementalSVD, ApproSVD])
def test_new_items_are_predicted_once_added(people, kind):
    table = people[0].dense()
    old, new = (Ratings.from_dense(part, scale=(-10, 10)) for part in np.hsplit(table, [22]))
    model = kind(rank=4).fit(old).add_items(new)
    actual = table[:, 23]
    predicted = model.predict(people[0].where(people[0].items != 23))[:, 23]
    assert np.corrcoef(predicted[~np.isnan(actual)], actual[~np.isnan(actual)])[0, 1] > 0.5


def test_appro_svd_projects_onto_the_scaled_popular_columns(people):
    ratings = people[0]
    model = ApproSVD(rank=3, new_share=0, column_share=0.5).fit(ratings)
    table = ratings.dense()
    counts = (~np.isnan(table)).sum(axis=0)
    filled = np.where(np.isnan(table), np.nanmean(table, axis=1, keepdims=True), table)
    kept = np.argsort(-counts, kind="stable")[:12]
    basis = np.linalg.svd(filled[:, kept] / np.sqrt(12 * counts[kept] / counts.sum()))[0][:, :3]
    np.testing.assert_allclose(product(model.factors_), basis @ basis.T @ filled, atol=1e-6)


def test_the_ninety_percent_rule():
    assert ninety_percent_rank(np.array([50, 30, 9, 6, 5.0]), (1000, 5)) == 3
    assert ninety_percent_rank(np.ones(10), (10, 10)) == 4  # (m + n)k < mn


def test_validation_finds_a_rank_near_the_true_one(people):
    assert 2 <= SVD().fit(people[0]).rank_ <= 5  # four topics, less the rater's mean
