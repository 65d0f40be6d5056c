"""Keep what this release stores, for later ones to open: python -m tests.releases.make

The jokes are the starter jokes, and the raters are simulated.
"""

import gzip
import json
import tempfile
import tomllib
from pathlib import Path

from recommender import algorithms, create
from tests.harness.api import ApiVisitor
from tests.harness.processes import ROOT, RunningSite
from tests.releases.contents import GAUGE, contents, newcomers, rows, training_ratings

FILL = """
from django.db import connection
from jester.jokes import gauge_sets
from jester.transfer.starter import simulate_raters
from tests.factories import run_jobs
simulate_raters(110, 0.1, lambda *_: None)
User.objects.create_user("curator", is_staff=True).groups.set(Group.objects.all())
Joke.objects.filter(pk=100).set_status("retired")
Joke.objects.create(text="Two lines,\\nand a café 😀", status="suggested")
Report.objects.create(joke_id=3, note="Heard it")
FriendLink.objects.create(rater_id=1, slug="friend")
gauge_sets.create_draft("Draft", [3, 1, 2])
from jester.jokes.schedule import joke_of_the_day
from jester.ratings.membership import join_afresh
Branding.change(name="Ours", accent="#1a73e8", logo=b"\\x89PNG")
study = RaterGroup.objects.create(name="A study")
Protocol.objects.create(group=study, consent="May we?", n_jokes=2, joke_ids=[4, 2, 9])
join_afresh(study, "token", "p1")
Comparison.objects.create(link=FriendLink.objects.get(), friend_id=2, name="A friend")
joke_of_the_day()
run_jobs()
"""
COMPACT = "from django.db import connection; connection.cursor().execute(\"VACUUM INTO 'copy'\")"


def keep_site(site, folder):
    visitor = ApiVisitor.at(site.start("--only", "web").port)
    visitor.rate(-7.25)
    visitor.skip()
    visitor.rate(0)
    site.stop()
    site.python(FILL)
    site.run("train")
    site.run("backup", folder / "site.backup")
    site.python(COMPACT)
    (folder / "jester.sqlite3.gz").write_bytes(gzip.compress((site.folder / "copy").read_bytes()))
    return {"token": visitor.token, "site": contents(site, visitor.token), "rows": rows(site)}


def keep_models(folder):
    predictions = {}
    for name in algorithms():
        model = create(name, {}, gauge=GAUGE).fit(training_ratings())
        model.save(folder / f"{name}.npz")
        predictions[name] = model.predict(newcomers()).round(6).tolist()
    return predictions


if __name__ == "__main__":
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    folder = Path(__file__).resolve().parent / version
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch, RunningSite(Path(scratch)) as site:
        expected = keep_site(site, folder) | {"predictions": keep_models(folder)}
    (folder / "expected.json").write_text(json.dumps(expected) + "\n")
