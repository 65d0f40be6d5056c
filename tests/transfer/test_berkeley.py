import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from jester.core.errors import UserError
from jester.jokes.gauge_sets import active_gauge_set
from jester.jokes.models import GaugeSet, Joke
from jester.ratings.models import Rating
from jester.transfer import berkeley
from tests.factories import command
from tests.transfer.conftest import workbook, zipped

pytestmark = pytest.mark.django_db(transaction=True)

RATINGS = "jester_dataset_1_1.zip"


@pytest.fixture
def mirror(save, tmp_path, monkeypatch, settings):
    """A local server of small stand-ins for the published files."""
    page = "<!--begin of joke -->Stand-in {}<!--end of joke -->"
    files = {
        berkeley.TEXTS: zipped({f"jokes/init{n}.html": page.format(n) for n in range(1, 21)}),
        RATINGS: zipped({"jester-data-1.xlsx": workbook(S=[[19, 99, *range(-9, 10)]])}),
    }
    for name, content in files.items():
        save(name, content)
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    monkeypatch.setattr(berkeley, "SHA256", hashes)
    settings.DATA_DIR = tmp_path / "data"
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_it_downloads_credits_and_adds_nothing_the_second_time(mirror, client):
    assert "crude" not in client.get("/").text
    for _ in range(2):
        said = command("import_jester", "--url", mirror)
    assert "research use" in said
    assert "Ken Goldberg" in said
    assert (Joke.objects.count(), Rating.objects.count(), GaugeSet.objects.count()) == (20, 19, 1)
    assert [
        entry.joke.source_id for entry in GaugeSet.objects.get().entries.all()
    ] == berkeley.GAUGE
    assert active_gauge_set() is None
    assert "crude" in client.get("/").text


@pytest.mark.parametrize("fault", ["SHA-256", "404"])
def test_a_failed_download_says_how_to_get_the_files(mirror, tmp_path, fault):
    (tmp_path / RATINGS).unlink()
    if fault == "SHA-256":
        (tmp_path / RATINGS).write_text("tampered")
    with pytest.raises(UserError, match=rf"(?s){fault}.*by hand.*import_jester DIR"):
        command("import_jester", "--url", mirror)
    assert not Joke.objects.exists()
    assert not (tmp_path / "data/downloads" / RATINGS).exists()


def test_a_second_source_stands_in_for_the_first(mirror, monkeypatch):
    monkeypatch.setattr(berkeley, "SOURCES", [f"{mirror}/nowhere", mirror])
    command("import_jester")
    assert Rating.objects.count() == 19


def test_a_folder_without_the_files_is_named(tmp_path):
    with pytest.raises(UserError, match="does not hold"):
        command("import_jester", tmp_path)


@pytest.mark.slow
def test_the_real_files(jester_folder):
    said = command("import_jester", jester_folder)
    assert "1,810,455 ratings by 24,983 raters" in said
    assert Joke.objects.count() == 100
    assert not Joke.objects.filter(text__regex="<[a-zA-Z/]|&[a-z]+;").exists()
