import numpy as np
import polars as pl
import pytest

from jester.jokes.models import Joke, Status
from jester.training.models import Policy
from jester.transfer.answer_export import COLUMNS
from tests.factories import command, rater_with
from tests.groups.conftest import Member

pytestmark = pytest.mark.django_db


def exported(path, *options):
    command("export_answers", path / "answers.csv", *options)
    return pl.read_csv(path / "answers.csv", try_parse_dates=True)


def test_every_event_is_a_row_in_order(group, jokes, tmp_path):
    rater_with({jokes[0].pk: 1})
    member = Member(group, participant="p1")
    [first] = member.rate([3.25])
    second = member.next["id"]
    member.post("skips", joke=second)
    member.post("ratings", joke=first, value=-1)
    member.post("undo")
    table = exported(tmp_path, "--group", group.code)
    assert table.columns == list(COLUMNS)
    assert table.select("position", "action", "joke", "rating", "probability", "undoes").rows() == [
        (1, "rate", first, 3.25, 1, None),
        (2, "skip", second, None, 1, None),
        (3, "change", first, -1, None, None),
        (4, "undo", first, 3.25, None, 3),
    ]
    assert set(table.select("group", "participant", "reason").rows()) == {
        (group.code, "p1", "gauge")
    }
    assert exported(tmp_path)["group"].to_list() == [None, *[group.code] * 4]
    assert exported(tmp_path, "--dictionary")["column"].to_list() == list(COLUMNS)


@pytest.mark.slow
def test_the_probabilities_recover_another_policys_score(trained, group, tmp_path):
    """The site favours good jokes. Reweighted, its log gives the score of picking at random."""
    gauge = Member(group).rate([0] * 5)
    others = list(Joke.objects.exclude(pk__in=gauge).order_by("pk").values_list("pk", flat=True))
    Policy.change(explore_percent=40)
    Joke.objects.filter(pk__in=others[8:]).set_status(Status.RETIRED)
    first = Member(group)
    first.rate([1] * 5)
    ranked = first.client.get("/api/v1/recommendations").json()["items"]
    worth = dict(zip([joke["id"] for joke in ranked], [9, 5, 1, 0, -1, -3, -5, -6], strict=True))
    for _ in range(400):
        Member(group).rate([1] * 5 + [worth.get])

    served = exported(tmp_path).filter(position=6)
    weights = 1 / len(worth) / served["probability"].to_numpy()
    estimates = weights * served["rating"].to_numpy()
    margin = 4 * estimates.std() / np.sqrt(len(estimates))
    assert abs(estimates.mean() - 0) < margin < served["rating"].mean() - margin
    assert weights.mean() == pytest.approx(1, abs=0.22)
