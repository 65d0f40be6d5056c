"""The site as real processes."""

import json
import signal

import psutil
import pytest

from jester import sqlite
from tests.harness.api import ApiVisitor
from tests.harness.processes import RunningSite
from tests.harness.waiting import wait_for

DESCRIBE_SQLITE = """
import json
from django.db import connection
[mode] = connection.cursor().execute("PRAGMA journal_mode").fetchone()
print(json.dumps([connection.Database.sqlite_version_info, mode]))
"""
MANY_RATERS = """
from jester.transfer.starter import simulate_raters
simulate_raters(200, 0.5, lambda *_: None)
"""


@pytest.mark.slow
def test_beat_and_a_worker_make_a_model_that_the_running_site_then_serves(site):
    site.start("--host", "localhost")
    assert "/welcome/" in site.log
    visitor = ApiVisitor.at(site.port)
    assert site.status()["model"] is None
    untrained = visitor.recommendations()
    site.python(MANY_RATERS)
    wait_for(lambda: visitor.recommendations() != untrained)
    assert site.status()["model"]["raters"] == 200
    wait_for(lambda: site.health()["status"] == "ok")

    second = site.run("serve", "--port", site.port, check=False)
    assert second.returncode == 1
    assert second.stderr.startswith(f"Error: Cannot use port {site.port}")

    processes = site.processes()
    site.servers[0].send_signal(signal.SIGINT)
    assert site.servers[0].wait(10) == 0
    wait_for(lambda: not any(map(is_running, processes)), 5)
    assert "Traceback" not in site.log
    assert {path.name for path in site.folder.iterdir()} <= {"data", "log"}
    logged = [json.loads(line) for line in site.log.splitlines() if line.startswith("{")]
    assert any(entry.get("job") == "Training 1" for entry in logged)


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.slow
def test_the_demo_is_trained_labelled_and_apart(site):
    site.start("--demo")
    demo = json.loads(site.run("status", "--json", "--demo").stdout)
    assert (demo["raters"], demo["simulated"], bool(demo["model"])) == (3000, True, True)
    assert "simulated" in site.log
    assert (site.status()["jokes"], site.status()["raters"]) == (0, 0)


def test_the_deployment_check_is_clean_behind_https(tmp_path):
    site = RunningSite(tmp_path, JESTER_SITE_URL="https://jokes.example")
    assert "no issues (2 silenced)" in site.run("check", "--deploy", "--fail-level=WARNING").stdout
    assert (tmp_path / "data").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("settings", "arguments", "cause"),
    [
        ({"JESTER_RATE_LIMITS": "maybe"}, ["status"], "JESTER_RATE_LIMITS"),
        ({"JESTER_SITE_URL": "jokes.example"}, ["status"], "JESTER_SITE_URL"),
        ({"DATABASE_URL": "postgres:///none?host=/no/such/folder"}, ["status"], "database failed"),
        ({"DATABASE_URL": "postgres://me:a/b@localhost/x"}, ["status"], "write / as %2F"),
        ({"REDIS_URL": "redis://:12/b@localhost/0"}, ["status"], "write / as %2F"),
        ({}, ["import_jokes", "missing.csv"], "no file missing.csv"),
        ({}, ["serve", "--demo", "--jester"], "never mix"),
    ],
)
def test_a_mistake_gets_a_message_and_no_traceback(tmp_path, settings, arguments, cause):
    result = RunningSite(tmp_path, **settings).run(*arguments, check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr
    assert "Traceback" not in result.stderr


def test_commands_started_together_set_up_one_database(site):
    assert [each.wait() for each in [site.spawn("status") for _ in range(3)]] == [0, 0, 0]


def test_a_child_that_cannot_start_stops_the_site_with_its_reason(tmp_path):
    site = RunningSite(tmp_path)
    (tmp_path / "granian.py").write_text("raise SystemExit('No web server here')")
    result = site.run("serve", "--port", site.port, check=False)
    assert result.returncode == 1
    assert "No web server here" in result.stderr
    assert "The web process could not start" in result.stderr


@pytest.mark.parametrize(
    ("version", "is_safe"),
    [
        ("3.40.1", False),
        ("3.44.6", True),
        ("3.46.1", False),
        ("3.50.7", True),
        ("3.51.2", False),
        ("3.54.1", True),
    ],
)
def test_which_sqlites_may_use_wal(version, is_safe):
    assert sqlite.is_safe_in_wal_mode(tuple(map(int, version.split(".")))) == is_safe


@pytest.mark.slow
def test_without_pysqlite3_it_serves_and_leaves_wal_unless_that_is_safe(tmp_path):
    with RunningSite(tmp_path) as site:
        site.run("status")
        (tmp_path / "pysqlite3.py").write_text("raise ImportError")
        site.environment["PYTHONPATH"] += f":{tmp_path}"
        ApiVisitor.at(site.start().port).finish_gauge()
        site.run("train")
        version, mode = json.loads(site.python(DESCRIBE_SQLITE))
    assert (mode == "wal") == sqlite.is_safe_in_wal_mode(tuple(version))
