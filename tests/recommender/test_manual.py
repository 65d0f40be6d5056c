"""The manual's examples, as they are written there."""

import json
import re
import subprocess
import sys

import pytest

from tests.harness.api import ApiVisitor
from tests.harness.processes import ROOT

NOTEBOOK, OWN_CLASS = re.findall(
    r"```python\n(.*?)```", (ROOT / "docs/algorithms.md").read_text(), re.S
)


def test_the_notebook_runs(tmp_path):
    script = f"{NOTEBOOK}\nprint(best.columns)"
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env={"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.stdout.strip() == "['rater', 'item', 'score', 'rank']", done.stderr


@pytest.mark.slow
def test_an_algorithm_of_ones_own_is_evaluated_served_and_missed(site):
    (site.folder / "mine.py").write_text(OWN_CLASS)
    site.python(
        "from jester.transfer.starter import *\n"
        "load_starter_jokes(); simulate_raters(300, 0.3, lambda *_: None)"
    )
    labels = ["mine.py:Generosity:caution=2", "Popularity"]
    output = site.run(
        "evaluate", "--json", "--protocol=warm", *(f"--algorithm={each}" for each in labels)
    )
    own, popularity = (
        each["metrics"]["warm"] for each in json.loads(output.stdout)["results"].values()
    )
    assert own["rmse"]["value"] < popularity["rmse"]["value"]

    site.environment["JESTER_ALGORITHMS"] = f"{site.folder}/mine.py:Generosity"
    site.python("Policy.change(algorithm='Generosity')")
    site.run("train")
    serving = "from jester.training.snapshot import current; print(current().bundle.model.name)"
    assert site.python(serving) == "Generosity"
    visitor = ApiVisitor.at(site.start("--only", "web").port)
    for _ in range(8):
        visitor.rate(3)
    site.stop()

    del site.environment["JESTER_ALGORITHMS"]
    assert "its class Generosity is missing" in site.run("shell", "-c", serving).stderr
