import os
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import connection

from jester.core import commands
from jester.core.errors import UserError
from jester.core.setup import set_up_lock
from jester.groups.demo import simulated_class
from jester.jokes.gauge_sets import active_gauge_set
from jester.operations import first_admin
from jester.operations.addresses import check_port, is_answering, resolve_host, settle_address
from jester.operations.supervisor import supervise
from jester.ratings.models import Rating
from jester.ratings.tally import tally
from jester.training.models import Policy, Training
from jester.training.own_gauge import review_gauge_set
from jester.training.runs import train_now
from jester.transfer.starter import load_demo_raters, load_starter_jokes

ROLES = ["web", "worker", "beat"]


class Command(commands.Command):
    help = "Run the site: a web server, a Celery worker and beat. Ctrl-C stops them all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--port", type=int, default=8000, help="(default: 8000)")
        add("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
        add("--workers", type=int, default=min(os.cpu_count() or 1, 4), help="web processes")
        add("--only", choices=ROLES, action="append", help="run just this process; repeatable")
        add("--demo", action="store_true", help="use simulated raters, in a database of their own")
        add("--jester", nargs="?", const="", metavar="DIR", help="first import Berkeley's data")

    def handle(self, *args: Any, host: str, port: int, workers: int, **options: Any) -> None:
        roles, folder = options["only"] or ROLES, options["jester"]
        if settings.DEMO and folder is not None:
            raise UserError("Choose --demo or --jester: simulated and real raters never mix.")
        if workers < 1:
            raise UserError("--workers must be 1 or more.")
        if "web" in roles:
            host = resolve_host(host)
            check_port(host, port)
        if folder is not None:
            call_command("import_jester", *filter(None, [folder]), stdout=self.stderr._out)
        if "web" in roles:
            _prepare()
            greeting = _greeting(settle_address(host, port))
        else:
            greeting = f"Running {' and '.join(roles)}."
        connection.close()

        def announce() -> bool:
            if ready := "web" not in roles or is_answering(host, port):
                self.stdout.write(greeting)
                self.stdout.flush()
            return ready

        children = {"web": [["web", host, str(port), str(workers)]], "worker": [["worker", "jobs"]]}
        if settings.REDIS_URL:  # without it, the worker keeps its own time and trains alone
            children["worker"].append(["worker", "shares"])
            children["beat"] = [["beat"]]
        supervise([child for role in roles for child in children.get(role, [])], announce)


def _prepare() -> None:
    with set_up_lock(), commands.progress_bar() as progress:
        load_starter_jokes()
        if settings.DEMO:
            load_demo_raters(progress)
        untrained = Policy.load().retrain_minutes and not Training.objects.exists()
        if untrained and Rating.objects.exists():
            tally()
            # The first model may lead to a new gauge set, which then needs a map of its own.
            if train_now(progress).gauge_set != active_gauge_set():
                train_now(progress)
        review_gauge_set()


def _greeting(url: str) -> str:
    crowd = " with simulated raters" if settings.DEMO else ""
    lines = [f"Jester is running at {url}{settings.BASE_PATH}/{crowd}"]
    if first_admin.has_admin():
        lines.append(f"Staff log in at {url}{settings.BASE_PATH}/admin/")
    else:
        lines.append(f"Make the first admin at {url}{first_admin.welcome_path()}")
    if settings.DEMO and (screen := simulated_class().screen_path):
        lines.append(f"A simulated class's screen is at {url}{screen}")
    return "\n".join([*lines, "Ctrl-C stops it."])
