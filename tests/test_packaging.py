import re
import subprocess
import sys
import tomllib
import urllib.request
from pathlib import Path

import pytest
from django.core.management import get_commands, load_command_class
from packaging.requirements import Requirement

from jester.environment import Environment
from tests.harness.api import ApiVisitor
from tests.harness.processes import ROOT, RunningSite

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
OUR_COMMANDS = {name: app for name, app in get_commands().items() if app.startswith("jester.")}


@pytest.mark.parametrize(
    ("file", "wanted"),
    [
        ("requirements.txt", PROJECT["project"]["dependencies"]),
        ("requirements-dev.txt", PROJECT["dependency-groups"]["dev"]),
    ],
)
def test_the_requirements_are_pinned_and_agree_with_pyproject(file, wanted):
    lines = [line for line in (ROOT / file).read_text().splitlines() if not line.startswith("#")]
    pins = [re.match(r"([\w.-]+)==(\S+)", line).groups() for line in lines]
    for requirement in map(Requirement, wanted):
        versions = [version for name, version in pins if name == requirement.name]
        assert versions, requirement
        assert all(version in requirement.specifier for version in versions), requirement


@pytest.mark.parametrize("name", OUR_COMMANDS)
def test_every_command_explains_itself_and_is_in_the_manual(name):
    parser = load_command_class(OUR_COMMANDS[name], name).create_parser("jester", name)
    assert parser.description
    assert all(action.help for action in parser._actions if action.option_strings)
    assert any(name in page.read_text() for page in (ROOT / "docs").glob("*.md"))


def test_help_lists_our_commands_and_stores_nothing(tmp_path):
    listed = re.findall(r"^  (\w+)", RunningSite(tmp_path).run("help").stdout, re.MULTILINE)
    assert {*listed} == {*OUR_COMMANDS, "changepassword", "createsuperuser"}
    assert not (tmp_path / "data").exists()


@pytest.mark.slow
def test_the_wheel_serves_the_demo_outside_the_checkout(tmp_path):
    def run(*command):
        subprocess.run(command, cwd=tmp_path, check=True)

    run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", ROOT)
    run(sys.executable, "-m", "venv", "clean")
    [wheel] = tmp_path.glob("*.whl")
    run("clean/bin/pip", "install", "-q", "-c", ROOT / "requirements.txt", wheel)
    with RunningSite(tmp_path / "site", XDG_DATA_HOME=str(tmp_path / "share")) as site:
        site.program = [tmp_path / "clean/bin/jester"]
        del site.environment["PYTHONPATH"], site.environment["JESTER_DATA_DIR"]
        ApiVisitor.at(site.start("--demo").port).finish_gauge()
        for path in ("/rate/", "/static/jester/rate.js", "/static/admin/css/base.css"):
            with urllib.request.urlopen(site.url + path) as response:
                assert response.read()
    assert Path(tmp_path, "share/jester/demo/jester.sqlite3").exists()


def test_compose_passes_on_every_setting():
    fixed_by_the_image = {"JESTER_DATA_DIR", "JESTER_DEMO"}
    compose = (ROOT / "compose.yaml").read_text()
    assert [
        name
        for name in Environment.model_fields.keys() - fixed_by_the_image
        if f"{name}:" not in compose
    ] == []


def test_a_web_worker_starts_without_the_heavy_libraries(tmp_path):
    loaded = RunningSite(tmp_path).python("import sys, jester.urls; print(*sys.modules)").split()
    assert "jester.groups.admin" in loaded
    assert {"polars", "scipy", "sklearn", "matplotlib"}.isdisjoint(loaded)
