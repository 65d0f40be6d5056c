import json

import pytest
from django.db.models import Avg

from jester.core.errors import UserError
from jester.ratings.models import Rating
from tests.factories import command, simulate


@pytest.fixture
def stars(tmp_path):
    """In MovieLens's layout: no gauge set, and a scale of 1 to 5."""
    rows = (
        f"{u}::{m}::{1 + (u % 2 + m % 2) * 2}::978300760"
        for u in range(40)
        for m in range(u % 3, 30, 2)
    )
    (tmp_path / "ratings.dat").write_text("\n".join(rows))
    return tmp_path / "ratings.dat"


@pytest.mark.slow
def test_on_the_sites_ratings(jokes):
    simulate(150, density=1)
    results = json.loads(command("evaluate", "--json"))["results"]
    ours, popular = (results[name]["metrics"] for name in ("AdaptiveEigentaste", "Popularity"))
    assert ours.keys() == {"whole", "gauge", "warm", "visit"}
    assert ours["warm"].keys() == {
        *["mae", "nmae", "rmse", "precision", "recall", "f1", "ndcg", "coverage"]
    }
    assert ours["warm"]["rmse"]["high"] < popular["warm"]["rmse"]["low"]
    assert ours["visit"]["score"]["value"] > popular["visit"]["score"]["value"]
    assert ours["whole"]["score"]["value"] > popular["whole"]["score"]["value"]


def test_goldbergs_table_shows_what_was_computed(jokes):
    simulate(150, density=1)
    results = json.loads(command("evaluate", "--goldberg", "--json"))["results"]
    table = command("evaluate", "--goldberg")
    nearest, eighty = (
        results[f"UserKNN:neighbors={n}"]["metrics"]["gauge"]["nmae"]["value"] for n in (1, 80)
    )
    assert eighty < nearest
    assert f"{nearest:.4f}" in table


@pytest.mark.slow
def test_the_young_site_protocol_beats_jokes_at_random(jokes):
    simulate(150, density=1)
    arguments = ["evaluate", "--protocol", "young", "--algorithm", "AdaptiveEigentaste", "--json"]
    [result] = json.loads(command(*arguments))["results"].values()
    at_random = Rating.objects.aggregate(mean=Avg("value"))["mean"] / 100
    assert result["metrics"]["young"]["after_gauge"]["low"] > at_random + 1


def test_k_fold_on_a_file_keeps_its_scale(stars):
    arguments = ["evaluate", stars, "--scale", 1, 5, "--algorithm", "SVD:rank=2,fill=rater"]
    [result] = json.loads(command(*arguments, "--json"))["results"].values()
    metrics = result["metrics"]["kfold"]
    assert metrics["mae"]["value"] == pytest.approx(4 * metrics["nmae"]["value"])
    assert "nDCG" in command(*arguments)


def test_the_report_has_the_five_plots(stars, tmp_path):
    command(
        "evaluate", stars, "--scale", 1, 5, "--algorithm", "all", "--report", tmp_path / "r.html"
    )
    assert (tmp_path / "r.html").read_text().count("<svg") == 5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--algorithm", "Magic"], "Unknown algorithm"),
        (["--algorithm", "SVD:rnak=2"], "rnak"),
        (["--protocol", "visit"], "--gauge"),
        (["--gauge", "1,999"], "999"),
        (["--folds", 1], "--folds"),
    ],
)
def test_a_mistake_is_named(stars, arguments, cause):
    with pytest.raises(UserError, match=cause):
        command("evaluate", stars, "--scale", 1, 5, *arguments)
