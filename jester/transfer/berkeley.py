"""Berkeley's Jester data: fetching it, and importing it."""

import hashlib
import http.client
import urllib.request
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from jester.core.commands import new_file
from jester.core.database import writing
from jester.core.errors import UserError
from jester.core.jobs import Progress
from jester.jokes import gauge_sets
from jester.jokes.models import BERKELEYS_GAUGE_NAME, GaugeSet, Source, announce_catalogue_change
from jester.transfer.importing import import_ratings, importing_now
from jester.transfer.joke_import import JokeImport
from jester.transfer.models import Import
from jester.transfer.reading.files import open_path
from jester.transfer.reading.jokes import read_jokes
from jester.transfer.reading.options import Options

SOURCES = [
    "https://eigentaste.berkeley.edu/dataset/archive/",
    # The lab's own repository.
    "https://raw.githubusercontent.com/BerkeleyAutomation/jester/"
    "621774e31b02d75e585e8500fa33c2882f87f48f/jester-data/",
]
TEXTS = "jester_dataset_1_joke_texts.zip"
SHA256 = {
    TEXTS: "874a97180ac49a1d815ab6829fd9411021cdd25a92557dc39af46a26d5d1a9da",
    "jester_dataset_1_1.zip": "cb7841756ded125b15f3d95c9f8241224065e96354c132a46ae4214deeab7615",
    "jester_dataset_1_2.zip": "4d312fd824d8c8cb2c9c952a7b1fb7c00d1f5fd3ece370f7285aa701d371748b",
    "jester_dataset_1_3.zip": "7f548d3762d3506cf7cd37d8cb9e3adb67984a7da7aa2d2096d5e0b1b884758d",
}
GAUGE = ["5", "7", "8", "13", "15", "16", "17", "18", "19", "20"]
LATER_GAUGE = ["7", "8", "13", "15", "16", "17", "18", "19"]  # of Jester 2, 3 and 4
MAX_DOWNLOAD = 20 * 2**20
TERMS = """\
UC Berkeley offers the Jester data for research use, with this credit:
  Ken Goldberg, Theresa Roeder, Dhruv Gupta and Chris Perkins, "Eigentaste: A Constant Time
  Collaborative Filtering Algorithm", Information Retrieval 4(2), 133-151, 2001.
The jokes date from 1999, and some are crude or offensive."""


def download(folder: Path, sources: Sequence[str], report: Progress) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    remaining = list(sources)
    for done, name in enumerate(SHA256):
        if not (folder / name).exists():
            report(f"Downloading {name}", done / len(SHA256))
            data = _fetch(name, remaining)
            with new_file(folder / name) as file:
                file.write(data)
    return folder


def _fetch(name: str, sources: list[str]) -> bytes:
    """From the first source that has it. One that fails goes to the back of the list."""
    faults = []
    for source in list(sources):
        try:
            with urllib.request.urlopen(f"{source.rstrip('/')}/{name}", timeout=20) as response:
                data: bytes = response.read(MAX_DOWNLOAD)
            if hashlib.sha256(data).hexdigest() != SHA256[name]:
                raise ValueError("its SHA-256 is not the published one")
            return data
        except (OSError, ValueError, http.client.HTTPException) as error:
            faults.append(f"  {source}: {error}")
            sources.append(sources.pop(0))
    lines = [
        f"Could not download {name}:",
        *faults,
        "Fetch these by hand:",
        *(f"  {each}" for each in SHA256),
    ]
    raise UserError(
        "\n".join([*lines, "then give their folder: import_jester DIR, or --jester DIR."])
    )


def ratings_files(folder: Path) -> list[Path]:
    return [folder / name for name in SHA256 if name != TEXTS and (folder / name).exists()]


def import_folder(folder: Path, watcher: Progress) -> str:
    paths = ratings_files(folder)
    with importing_now("Berkeley's Jester data", Import.Holds.RATINGS, watcher) as job:
        jokes = _import_jokes(folder / TEXTS)
        with ExitStack() as stack:
            files = [stack.enter_context(open_path(path)) for path in paths]
            import_ratings(job, files, Options(jokes=str(jokes.pk), layout="jester"))
    return f"{jokes.name}: {len(jokes.joke_ids)} jokes.\n{job.message}"


def _import_jokes(path: Path) -> Source:
    if source := Source.objects.filter(crude=True).first():
        return source
    if not path.is_file():
        raise UserError(
            f"{path.parent} does not hold {TEXTS}. Leave the folder out to download it."
        )
    with open_path(path) as file, writing():
        source = JokeImport(file.name, read_jokes(file, Options())[0]).store()
        source.crude = True
        source.save()
        announce_catalogue_change()
        if not GaugeSet.objects.filter(name=BERKELEYS_GAUGE_NAME).exists():
            ids = [source.joke_ids[number] for number in GAUGE if number in source.joke_ids]
            gauge_sets.create_draft(BERKELEYS_GAUGE_NAME, ids)
    return source
