"""A site run by its own commands, as an operator would run it."""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from tests.harness.api import Connection
from tests.harness.waiting import free_port, wait_for

ROOT = Path(__file__).resolve().parents[2]
SITE_SETTINGS = re.compile(r"JESTER_(?!DATASET_DIR)|DATABASE_URL|REDIS_URL|DJANGO_")
IMPORT_MODELS = """
from django.apps import apps
globals().update((model.__name__, model) for model in apps.get_models())
"""


def clean_environment(**settings):
    kept = {name: value for name, value in os.environ.items() if not SITE_SETTINGS.match(name)}
    return kept | settings


class RunningSite:
    program = (sys.executable, str(ROOT / "manage.py"))

    def __init__(self, folder, **settings):
        self.folder, self.port, self.servers = folder, free_port(), []
        folder.mkdir(parents=True, exist_ok=True)
        own = {"JESTER_DATA_DIR": str(folder / "data"), "JESTER_RATE_LIMITS": "off"}
        self.environment = clean_environment(PYTHONPATH=str(ROOT), **own | settings)
        self.url, self.log_path = f"http://127.0.0.1:{self.port}", folder / "log"
        self.log_path.touch()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()
        if "PYTEST_CURRENT_TEST" in os.environ:
            print(self.log[-6000:])  # shown if the test failed

    @property
    def log(self):
        return self.log_path.read_text()

    def spawn(self, *arguments, **options):
        command = [*self.program, *map(str, arguments)]
        return subprocess.Popen(
            command, env=self.environment, cwd=self.folder, text=True, **options
        )

    def run(self, *arguments, check=True):
        process = self.spawn(*arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        output, errors = process.communicate()
        assert process.returncode == 0 or not check, errors
        return subprocess.CompletedProcess(arguments, process.returncode, output, errors)

    def python(self, code):
        """Run code with every model imported, and return what it prints."""
        script = f"{IMPORT_MODELS}\n{code}"
        return self.run("shell", "--no-imports", "-c", script).stdout.strip()

    def status(self):
        return json.loads(self.run("status", "--json").stdout)

    def start(self, *arguments, **options):
        greetings = len(re.findall("is running|Running", self.log))
        with self.log_path.open("a") as log:
            arguments = ["serve", "--port", self.port, "--workers", 2, *arguments]
            self.servers.append(server := self.spawn(*arguments, stdout=log, stderr=log, **options))

        def greeted():
            assert server.poll() is None, self.log
            return len(re.findall("is running|Running", self.log)) > greetings

        wait_for(greeted, 600)
        return self

    def stop(self):
        for server in self.servers:
            server.terminate()
        while self.servers:
            self.servers.pop().wait()

    def processes(self, role=""):
        """This site's own descendants that have this role. A web server's workers follow it."""
        found = []
        for server in self.servers:
            with suppress(psutil.Error):
                for child in psutil.Process(server.pid).children():
                    if not role or role in child.cmdline():
                        found += [child, *child.children(recursive=True)]
        return found

    def health(self):
        with suppress(OSError):
            return Connection(self.port).request("GET", "/health/")[1]
        return {"status": "unreachable", "checks": {}}
