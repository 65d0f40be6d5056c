"""What each release stored opens whole."""

import gzip
import json
from pathlib import Path

import numpy as np
import pytest

from recommender import Algorithm
from tests.harness.processes import RunningSite
from tests.releases.contents import contents, newcomers, rows

RELEASES = ["1.0.0", "2.0.0"]


@pytest.fixture(params=RELEASES)
def folder(request):
    return Path(__file__).parent / request.param


@pytest.fixture
def expected(folder):
    return json.loads((folder / "expected.json").read_text())


def check_whole(site, expected):
    assert contents(site, expected["token"]) == expected["site"]
    if "rows" in expected:
        assert rows(site) == expected["rows"]


def test_its_database(folder, expected, tmp_path):
    (tmp_path / "data").mkdir()
    database = gzip.decompress((folder / "jester.sqlite3.gz").read_bytes())
    (tmp_path / "data/jester.sqlite3").write_bytes(database)
    with RunningSite(tmp_path) as site:
        check_whole(site, expected)


@pytest.mark.slow
def test_the_old_default_share_of_exploring_becomes_none_and_its_gauge_set_stays(site):
    site.run("restore", Path(__file__).parent / "1.0.0/site.backup")
    query = "print(Policy.load().explore_percent, GaugeSet.objects.get(active=True).picked_by_site)"
    assert site.python(query) == "0 False"


@pytest.mark.slow
def test_its_backup(folder, expected, site):
    site.run("restore", folder / "site.backup")
    check_whole(site, expected)


def test_its_models(folder, expected):
    for name, predictions in expected["predictions"].items():
        model = Algorithm.load(folder / f"{name}.npz")
        np.testing.assert_allclose(model.predict(newcomers()), predictions, atol=1e-4)
