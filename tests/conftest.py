import os
from pathlib import Path

import pytest
from django.contrib.auth.models import Group, User
from django.test import Client
from hypothesis import settings as hypothesis_settings

from jester.core.branding import BRANDING
from jester.jokes.models import Joke
from jester.training.runs import train_now
from jester.training.snapshot import SNAPSHOT
from jester.transfer.starter import load_starter_jokes
from tests import factories
from tests.harness.api import ApiVisitor
from tests.harness.processes import RunningSite
from tests.harness.services import Postgres, Redis, new_database

hypothesis_settings.register_profile(
    "seeded", derandomize=True, max_examples=30, deadline=None, database=None
)
hypothesis_settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the longer tests")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--slow"):
        items[:] = [item for item in items if "slow" not in item.keywords]


def require(found, what):
    """Skip where a service is missing; but where CI has promised it, fail."""
    if not found:
        (pytest.fail if os.environ.get("TEST_REQUIRE_SERVICES") else pytest.skip)(f"needs {what}")
    return found


@pytest.fixture(autouse=True)
def forget_what_is_cached():
    SNAPSHOT.forget()
    BRANDING.forget()


@pytest.fixture
def jokes(db):
    """The starter jokes, with their gauge set."""
    load_starter_jokes()
    return list(Joke.objects.order_by("pk"))


@pytest.fixture
def trained(transactional_db, jokes):
    """A site with simulated raters and a model."""
    factories.simulate(400)
    return train_now()


@pytest.fixture
def visitor(jokes):
    return ApiVisitor.through(Client())


@pytest.fixture
def curator(db):
    user = User.objects.create_user("curator", is_staff=True)
    user.groups.add(Group.objects.get(name="Curators"))
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def admin(db):
    client = Client()
    user = User.objects.create_superuser("admin")
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture(scope="session")
def jester_folder():
    if not (folder := os.environ.get("JESTER_DATASET_DIR")):
        pytest.skip("needs JESTER_DATASET_DIR: a folder of Berkeley's zips")
    return Path(folder)


@pytest.fixture
def postgres():
    require(Postgres.programs(), "PostgreSQL")
    with Postgres() as server:
        yield server


@pytest.fixture
def redis():
    require(Redis.program(), "Redis")
    with Redis() as server:
        yield server


@pytest.fixture
def site(tmp_path, request):
    """A site of real processes, not yet started, on the database that the suite is using."""
    environment = {}
    if server_url := os.environ.get("TEST_DATABASE_URL"):
        environment["DATABASE_URL"] = new_database(server_url)
        environment["REDIS_URL"] = request.getfixturevalue("redis").url
    with RunningSite(tmp_path / "a site", **environment) as site:
        yield site
