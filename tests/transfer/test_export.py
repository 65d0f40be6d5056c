import csv
import io
import tempfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from jester.core.errors import UserError
from jester.jokes.models import Joke, Source
from jester.jokes.text import tidy
from jester.ratings.models import Rater
from tests.factories import command, rater_with, ratings_by_text

pytestmark = pytest.mark.django_db(transaction=True)

pieces = st.sampled_from(["=", "'", '"', ",", ";", "\t", "\n", "<b>", "&amp;", "1", "é", "😀", " "])
texts = st.lists(pieces | st.text(max_size=4), min_size=1, max_size=6).map("".join).map(tidy)
raters = st.dictionaries(st.integers(0, 3), st.integers(-1000, 1000), min_size=1)


def wipe():
    for model in (Rater, Source, Joke):
        model.objects.all().delete()


@given(
    texts=st.lists(texts.filter(bool), min_size=4, max_size=5),
    raters=st.lists(raters, min_size=1, max_size=4),
    jokes_file=st.sampled_from(["j.csv", "j.tsv", "j.json"]),
    layout=st.sampled_from(["rows", "matrix"]),
)
@example(["Twin", "Twin", "text", "1"], [{0: 0, 1: 100}], "j.csv", "rows")
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_export_then_import_gives_back_the_same(texts, raters, jokes_file, layout):
    wipe()
    ids = [Joke.objects.create(text=text).pk for text in texts]
    for ratings in raters:
        rater_with({ids[place]: value / 100 for place, value in ratings.items()})
    before = ratings_by_text()
    with tempfile.TemporaryDirectory() as folder:
        jokes, ratings = Path(folder, jokes_file), Path(folder, "r.csv")
        command("export_jokes", jokes)
        command("export_ratings", ratings, "--layout", layout)
        wipe()
        command("import_jokes", jokes)
        command("import_ratings", ratings)
    assert [joke.text for joke in Joke.objects.order_by("pk")] == texts
    assert ratings_by_text() == before


def test_pandas_reads_the_time_the_order_and_the_reason(visitor, tmp_path):
    visitor.skip()
    served = [visitor.rate(-2.5 - n / 4) for n in range(14)]
    command("export_ratings", tmp_path / "r.csv")
    frame = pd.read_csv(tmp_path / "r.csv", parse_dates=["time"])
    assert frame["joke"].tolist() == [joke["id"] for joke in served]
    assert frame["reason"].tolist() == [joke["reason"] for joke in served]
    assert frame["order"].tolist() == list(range(1, 15))
    assert frame["rating"][0] == -2.5
    assert frame["time"].is_monotonic_increasing
    assert frame["time"].dt.year.min() > 2020
    assert visitor.token not in (tmp_path / "r.csv").read_text()


def test_the_admin_streams_exports_in_which_a_formula_stays_text(admin):
    rater_with({Joke.objects.create(text="=1+1").pk: -3})
    jokes, ratings = (
        admin.get(f"/admin/transfer/import/export/{n}.csv") for n in ("jokes", "ratings")
    )
    assert next(csv.DictReader(io.StringIO(jokes.getvalue().decode())))["text"] == "'=1+1"
    assert ratings.streaming
    assert b",-3.0," in ratings.getvalue()


@pytest.mark.parametrize("name", ["r.xlsx", "missing/r.csv"])
def test_an_impossible_file_is_refused(tmp_path, name):
    with pytest.raises(UserError, match="Cannot write"):
        command("export_ratings", tmp_path / name)
    assert not any(tmp_path.iterdir())
