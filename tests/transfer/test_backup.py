import json
import zipfile

import pytest
from django.apps import apps

from jester.core.errors import UserError
from jester.jokes.models import Joke
from jester.training.snapshot import current
from tests.factories import command, run_jobs
from tests.harness.api import ApiVisitor, Load
from tests.harness.processes import RunningSite
from tests.transfer.conftest import zipped


def everything():
    models = [model for model in apps.get_models() if model.__name__ not in ("Site", "Submission")]
    return {model.__name__: sorted(map(repr, _rows(model))) for model in models}


def _rows(model):
    for row in model._base_manager.values_list():
        yield [bytes(cell) if isinstance(cell, memoryview) else cell for cell in row]


@pytest.fixture
def backup(trained, visitor, curator, tmp_path):
    visitor.rate(-3)
    visitor.skip()
    visitor.rate(4, joke=visitor.rate(5)["id"])
    visitor.rate(6)
    visitor.call("POST", "undo")
    run_jobs()
    command("backup", tmp_path / "backup")
    return tmp_path / "backup"


def test_restore_gives_back_everything_but_only_when_told_to_overwrite(backup, visitor, curator):
    before = everything()
    Joke.objects.create(text="Later")
    with pytest.raises(UserError, match="--overwrite"):
        command("restore", backup)
    command("restore", backup, "--overwrite")
    assert everything() == before
    assert backup.stat().st_mode & 0o077 == 0
    assert current().served
    assert curator.get("/admin/").status_code == 200
    visitor.rate(1)
    assert Joke.objects.create(text="New").pk


def test_a_damaged_file_changes_nothing(backup):
    whole = backup.read_bytes()
    with zipfile.ZipFile(backup) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
        inside_ratings = archive.getinfo("ratings.Rating/0.npy").header_offset + 500
    manifest = json.loads(members["manifest.json"])
    damaged = [
        whole[: len(whole) // 2],
        whole[:inside_ratings] + bytes(8) + whole[inside_ratings + 8 :],
        zipped({name: data for name, data in members.items() if "Rating/" not in name}),
        zipped(members | {"jokes.Joke/0.json": "[]"}),
        zipped(members | {"manifest.json": json.dumps(manifest | {"format": 99})}),
        zipped({"holiday.jpg": "x"}),
    ]
    Joke.objects.create(text="Later")
    before = everything()
    for content in damaged:
        backup.write_bytes(content)
        with pytest.raises(UserError, match=r"damaged|newer release"):
            command("restore", backup, "--overwrite")
        assert everything() == before


@pytest.mark.slow
def test_a_site_in_use_moves_from_sqlite_to_postgresql(tmp_path, postgres):
    with (
        RunningSite(tmp_path / "old") as old,
        RunningSite(tmp_path / "new", DATABASE_URL=postgres.url) as new,
    ):
        old.start()
        old.run("train")
        with Load(old.port) as load:
            load.wait_for_more()
            before = {token: dict(ratings) for token, ratings in list(load.acknowledged.items())}
            old.run("backup", tmp_path / "backup")
        assert load.failures == []
        new.run("restore", tmp_path / "backup")
        new.start()
        for token, ratings in before.items():
            assert ApiVisitor.at(new.port, token).ratings().items() >= ratings.items()
        ApiVisitor.at(new.port).rate(1)
        assert new.status()["model"]
        key = "print(Site.load().secret_key)"
        assert new.python(key) == old.python(key)
