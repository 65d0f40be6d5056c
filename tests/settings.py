"""The real settings, kept away from the data of any site that this checkout runs."""

import os
import tempfile
from importlib import import_module

from tests.harness.processes import clean_environment

_scratch = tempfile.TemporaryDirectory(prefix="jester-tests-")
_environment = clean_environment(
    JESTER_DATA_DIR=_scratch.name,
    JESTER_SECRET_KEY="only for tests",
    JESTER_RATE_LIMITS="off",
    DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""),
    DJANGO_SETTINGS_MODULE=__name__,
    DJANGO_ALLOW_ASYNC_UNSAFE="1",  # Playwright keeps an event loop in the tests' thread
)
os.environ.clear()
os.environ.update(_environment)

_real = import_module("jester.settings")
globals().update({name: value for name, value in vars(_real).items() if name.isupper()})

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if not os.environ["DATABASE_URL"]:
    _real.DATABASES["default"]["TEST"] = {"NAME": f"{_scratch.name}/test.sqlite3"}
    _real.DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA journal_mode=WAL"
