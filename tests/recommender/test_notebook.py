import numpy as np
import polars as pl
import pytest

from recommender import (
    SVD,
    AdaptiveEigentaste,
    Eigentaste,
    Popularity,
    Ratings,
    algorithms,
    compare,
    create,
    predictions,
    recommendations,
    similar_items,
    tune,
)
from recommender.evaluation.sarwar import sarwars_errors
from recommender.simulation import Population

SCALE = (-10, 10)


@pytest.fixture(scope="module")
def frame():
    ratings = Population(np.arange(24) % 4).rate(700, density=0.5, gauge=[0, 1, 2])
    raters = [f"r{row:03}" for row in ratings.raters()]
    return pl.DataFrame({"rater": raters, "item": ratings.items + 100, "rating": ratings.values})


@pytest.fixture(scope="module")
def ratings(frame):
    return Ratings.from_frame(frame, scale=SCALE)


@pytest.fixture(scope="module")
def model(ratings):
    return AdaptiveEigentaste(gauge_ids=np.array([102, 100, 101])).fit(ratings)


def test_a_frame_is_read_by_its_names_in_order_of_time():
    frame = pl.DataFrame({"u": [7, 7], "i": ["a", "b"], "r": [1, 2], "t": [9, 3]})
    ratings = Ratings.from_frame(frame, scale=SCALE, rater="u", item="i", value="r", time="t")
    assert ratings.item_ids[ratings.items].tolist() == ["b", "a"]
    with pytest.raises(ValueError, match="no column 'rater'"):
        Ratings.from_frame(frame, scale=SCALE)


@pytest.mark.parametrize(
    "raters", [[None, None], [np.nan, 1], ["a", np.nan], [0, "0"], np.array([2.0**60, 2.0**60 + 1])]
)
def test_ids_that_could_merge_are_refused(raters):
    with pytest.raises(ValueError, match="raters"):
        Ratings.from_columns(raters, [1, 2], [1, 2], scale=SCALE)


@pytest.mark.parametrize("raters", [[2**63, 2**63 + 1, -1], [2**70, 2**70 + 1, 1]])
def test_huge_ids_stay_apart(raters):
    assert Ratings.from_columns(raters, [1, 1, 1], [1, 2, 3], scale=SCALE).n_raters == 3


def test_a_mask_is_unrated():
    masked = np.ma.masked_equal([[0, 3], [4, 0]], 0)
    assert Ratings.from_dense(masked, scale=SCALE).values.tolist() == [3, 4]


def test_text_is_not_taken_for_a_number_nor_an_id_for_a_column(model, ratings):
    with pytest.raises(ValueError, match="both text, or both numbers"):
        model.predict(Ratings.from_columns(["new"], ["100"], [9], scale=SCALE))
    assert model.gauge_.tolist() == [2, 0, 1]
    for options in ({"gauge": [100, 101]}, {"gauge_ids": [1, 2]}):
        with pytest.raises(ValueError, match="gauge_ids"):
            Eigentaste(**options).fit(ratings)


@pytest.mark.parametrize("name", algorithms())
def test_a_batch_gives_what_each_rater_would_get_alone(name, ratings):
    model = create(name, {}, gauge=[0, 1, 2]).fit(ratings)
    thinned = ratings.where(np.random.default_rng(0).random(len(ratings)) < 0.2)
    assert (thinned.counts == 0).any()
    alone = np.array([model.estimate(*row) for row in thinned.rows()])
    np.testing.assert_allclose(model.predict(thinned), alone.clip(*SCALE), atol=1e-4)
    for best, row in zip(model.recommend(thinned, 3), thinned.rows(), strict=True):
        scores = model.scores(*row)
        np.testing.assert_allclose(scores[best - 100], scores[model.ranking(*row, 3)], atol=1e-4)


def test_recommendations_for_some_raters_among_candidates(model, ratings, frame):
    candidates = list(range(100, 112))
    table = recommendations(model, ratings, 2, raters=["r650", "r003"], candidates=candidates)
    assert table.select("rater", "rank").rows() == [
        ("r650", 1),
        ("r650", 2),
        ("r003", 1),
        ("r003", 2),
    ]
    assert table.join(frame, ["rater", "item"]).is_empty()
    in_order = model.recommend(ratings, 24)[650].tolist()
    assert table["item"][:2].to_list() == [item for item in in_order if item in candidates][:2]


def test_predictions_for_pairs(model, ratings):
    rows, columns = np.random.default_rng(0).integers([700, 24], size=(3000, 2)).T
    table = predictions(model, ratings, ratings.rater_ids[rows], columns + 100)
    np.testing.assert_allclose(table["prediction"], model.predict(ratings)[rows, columns])


def test_similar_items_share_a_topic(model, ratings):
    assert {item % 4 for item in similar_items(model, ratings, 105, 3)["item"]} == {105 % 4}


def test_compare_gives_a_row_for_each_model(ratings):
    models = [Popularity(), AdaptiveEigentaste(), SVD(rank=1), SVD(rank=4)]
    table = compare(models, ratings, gauge_ids=[100, 101, 102])
    assert table.select("algorithm", "options").rows()[1:] == [
        ("AdaptiveEigentaste", ""),
        ("SVD", "rank=1"),
        ("SVD", "rank=4"),
    ]
    popularity, ours, *_ = table.iter_rows(named=True)
    assert ours["rmse"] + ours["rmse_margin"] < popularity["rmse"] - popularity["rmse_margin"]


def test_tuning_never_sees_the_test_raters(ratings, frame):
    is_tested = pl.col("rater").str.slice(1).cast(int) % 5 == 4
    spoiled = frame.with_columns(rating=pl.when(is_tested).then(-10.0).otherwise("rating"))
    grid = {"rank": [1, 4]}
    table = tune(SVD(), grid, ratings)
    assert table.equals(tune(SVD(), grid, Ratings.from_frame(spoiled, scale=SCALE)))
    assert table["rank"].to_list() == [4, 1]


def test_a_margin_is_no_metric_to_tune_by(ratings):
    with pytest.raises(ValueError, match="metric must be one of rmse, mae"):
        tune(SVD(), {"rank": [1]}, ratings, metric="rmse_margin")


def test_sarwars_errors_fall_with_more_training(ratings):
    errors = sarwars_errors(ratings)
    for label in ("SVD, rank 5", "Pearson neighbours"):
        assert errors[label] == sorted(errors[label], reverse=True)
    assert errors["SVD, rank 5"][-1] < errors["SVD, rank 100"][-1]
