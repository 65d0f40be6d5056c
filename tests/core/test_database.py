import numpy as np
import pytest
from django.core.management import call_command
from django.db import connection

from jester.core.database import is_sqlite
from jester.core.integer_rows import NULL, insert_integers, read_integers
from jester.ratings.models import Rater


def test_commits_survive_a_power_cut(db):
    with connection.cursor() as cursor:
        if is_sqlite():
            assert cursor.execute("PRAGMA synchronous").fetchone() == (3,)
            assert cursor.execute("PRAGMA fullfsync").fetchone() == (1,)
            for table in ("ratings_rating", "ratings_answer"):
                cursor.execute("SELECT sql FROM sqlite_master WHERE name = %s", [table])
                assert cursor.fetchone()[0].endswith("WITHOUT ROWID")
        else:
            assert cursor.execute("SHOW synchronous_commit").fetchone() == ("on",)


@pytest.mark.parametrize("count", [0, 1, 450])
def test_integers_go_in_and_come_out(db, count):
    ids = np.arange(1, count + 1)
    columns = {"id": ids, "standing": ids % 3, "source_id": np.full(count, NULL)}
    insert_integers("ratings_rater", columns)
    found, standings = read_integers(["id", "standing"], "ratings_rater WHERE id > %s", [0])
    assert sorted(zip(found, standings, strict=True)) == list(zip(ids, ids % 3, strict=True))
    assert Rater.objects.filter(source=None).count() == count


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")
