"""Real processes dying under rating load."""

import resource
import subprocess
import threading

import pytest

from tests.faults.conftest import (
    SIMULATE,
    kill_worker_in_mid_training,
    request_training,
    trainings,
    wait_for_model,
)
from tests.harness.api import ApiVisitor, Load
from tests.harness.waiting import wait_for

pytestmark = pytest.mark.slow


def test_killing_web_processes_and_then_the_whole_site(site):
    with Load(site.start().port) as load:
        for victim in (-1, 0):  # a web worker, then the process that runs them
            load.wait_for_more()
            before = site.processes("web")
            before[victim].kill()
            wait_for(lambda old=before: len(set(site.processes("web")) - set(old)) > 0)
        load.wait_for_more()
        for process in [site.servers[0], *site.processes()]:
            process.kill()
        site.stop()
        site.start()
        load.wait_for_more()
    assert load.failures
    assert load.lost() == []


def test_the_children_do_not_outlive_a_killed_supervisor(site):
    children = site.start().processes()
    site.servers[0].kill()
    wait_for(
        lambda: all(not each.is_running() or each.status() == "zombie" for each in children), 5
    )
    assert len(children) >= 4


def test_killing_the_worker_in_mid_training(site):
    site.python(SIMULATE.format(12_000))
    site.run("train")
    with Load(site.start().port) as load:
        kill_worker_in_mid_training(site)
        assert site.status()["model"]["training"] == 1
        wait_for_model(site, 2)
    assert [training["attempts"] for training in trainings(site)] == [1, 2]
    assert load.failures == load.lost() == []


def test_a_corrupt_model_is_replaced_while_the_last_good_one_serves(site):
    site.python(SIMULATE.format(300))
    for _ in range(2):
        site.run("train")
    site.python("StoredModel.objects.filter(pk=2).update(data=b'PK rubbish')")
    with Load(site.start().port) as load:
        wait_for_model(site, 3)
    assert "A stored model is damaged" in site.log
    assert load.failures == load.lost() == []


def test_a_full_disk_gives_a_clear_error_and_never_a_false_success(site):
    site.environment.pop("DATABASE_URL", None)  # it is our own files that must fail to grow
    with Load(site.start().port) as load:
        load.wait_for_more()
        for process in site.processes():
            process.rlimit(resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
        wait_for(lambda: len(load.failures) > 20)
        for process in site.processes():
            process.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        load.wait_for_more()
    assert all(error.errno == 503 and "full" in error.strerror["detail"] for error in load.failures)
    assert load.lost() == []
    wait_for_model(site, request_training(site))


def test_one_rater_from_two_clients_at_once(site):
    token = ApiVisitor.at(site.start().port).token

    def rate_everything(value):
        visitor = ApiVisitor.at(site.port, token)
        visitor.call("GET", "next")
        for joke in range(1, 101):
            visitor.rate(value, joke=joke)
        finished.append(value)

    finished, clients = [], [threading.Thread(target=rate_everything, args=[n]) for n in (1, 2)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, clients))
    assert sorted(finished) == [1, 2]
    assert sorted(ApiVisitor.at(site.port, token).ratings()) == list(range(1, 101))
    assert site.status()["ratings"] == 100


def test_a_killed_import_stores_nothing_and_visitors_rate_through_the_next(site, tmp_path):
    rows = (f"{n // 50},{n % 50 + 1},{n % 199 / 10 - 9.9:.1f}\n" for n in range(1_000_000))
    (tmp_path / "big.csv").write_text("".join(rows))
    arguments = ["import_ratings", tmp_path / "big.csv", "--jokes", "site"]
    site.start()
    importer = site.spawn(*arguments, stderr=subprocess.PIPE)
    next(line for line in importer.stderr if line.startswith("Storing") and ": 0%" not in line)
    importer.kill()
    importer.communicate()
    assert (site.status()["raters"], site.status()["ratings"]) == (0, 0)
    with Load(site.port) as load:
        site.run(*arguments)
    assert load.failures == load.lost() == []
    assert site.status()["ratings"] == 1_000_000 + len(load.seconds)
