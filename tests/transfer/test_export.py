import csv
import io
import json
import tempfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from jester.core.errors import UserError
from jester.jokes.models import GaugeSet, Joke, Source
from jester.jokes.text import tidy
from jester.ratings.models import Rater
from tests.factories import command, rater_with, ratings_by_text, simulate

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
@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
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


def test_a_site_its_export_and_their_import_all_evaluate_the_same(jokes, tmp_path):
    def evaluation(*files):
        found = json.loads(command("evaluate", *files, "--json", "--protocol", "warm"))
        return (
            found["raters"],
            len(found["gauge"]),
            [each["metrics"] for each in found["results"].values()],
        )

    simulate(60)
    rater_with({joke.pk: n - 5 for n, joke in enumerate(jokes[:12])}, seconds_apart=0.1)
    Joke.objects.filter(pk=jokes[50].pk).update(adult=True, language="de", credit="=Anon")
    on_the_site = evaluation()
    command("export_jokes", tmp_path / "j.csv")
    command("export_ratings", tmp_path / "r.csv")
    assert on_the_site[:2] == (60, 5)
    assert evaluation(tmp_path / "r.csv") == on_the_site

    for model in (Rater, GaugeSet, Source, Joke):
        model.objects.all().delete()
    command("import_jokes", tmp_path / "j.csv")
    command("import_ratings", tmp_path / "r.csv")
    assert evaluation() == on_the_site
    assert Joke.objects.filter(adult=True, language="de", credit="=Anon").count() == 1


@pytest.mark.parametrize(
    ("text", "is_accepted"),
    [("a\r\n" * 1999, True), ("\u0958" * 2001, False), ("\u200b", False)],
    ids=range(3),
)
def test_a_suggestion_is_checked_as_it_will_be_stored(client, text, is_accepted):
    client.post("/suggest/", {"text": text})
    assert Joke.objects.exists() == is_accepted
