import socket
import threading
import urllib.request
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from secrets import token_hex

from benchmarks.measuring import print_table
from benchmarks.sites import new_site, web_server
from benchmarks.visits import Burst, burst, by_api, by_baseline, by_browser
from tests.harness.processes import RunningSite

ROUNDS = 3
CLASS_OF_300 = """
group = RaterGroup.objects.create(name="A class", gauge_set=GaugeSet.objects.earliest("pk"))
for rater in Rater.objects.order_by("pk")[:300]:
    group.members.create(rater=rater, was_new=False)
print(group.screen_path)
"""
VISITS = {
    "Plain ORM view": by_baseline("/baseline/orm"),
    "Floor: one raw upsert": by_baseline("/baseline/floor"),
    "Jester's API": by_api,
    "Jester's page request": by_browser,
}


def median(bursts: list[Burst]) -> Burst:
    return sorted(bursts, key=lambda each: each.per_second)[len(bursts) // 2]


@contextmanager
def stalled_connections(port: int) -> Iterator[None]:
    with ExitStack() as links:
        for _ in range(500):
            link = links.enter_context(socket.create_connection(("127.0.0.1", port)))
            link.sendall(
                b"POST /rate/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 30\r\n\r\njoke=1&val"
            )
        yield


@contextmanager
def sign_ups(port: int) -> Iterator[None]:
    def sign_up() -> None:
        secret = token_hex(16)
        form = f"username={token_hex(4)}&password1={secret}&password2={secret}"
        headers = {"Cookie": f"csrftoken={secret}", "X-CSRFToken": secret}
        url = f"http://127.0.0.1:{port}/accounts/signup/"
        urllib.request.urlopen(urllib.request.Request(url, form.encode(), headers)).close()

    threads = [threading.Thread(target=sign_up) for _ in range(50)]
    for thread in threads:
        thread.start()
    yield
    for thread in threads:
        thread.join()


def class_screen(site: RunningSite) -> Callable[[int], AbstractContextManager[None]]:
    """A projector that follows a class of 300, all of whom have finished the gauge."""
    path = site.python(CLASS_OF_300)

    @contextmanager
    def watching(port: int) -> Iterator[None]:
        def watch() -> None:
            while not done.wait(1):
                urllib.request.urlopen(f"http://127.0.0.1:{port}{path}?live").close()

        done, thread = threading.Event(), threading.Thread(target=watch)
        thread.start()
        yield
        done.set()
        thread.join()

    return watching


def main(options: Namespace) -> None:
    troubles = {"500 stalled connections": stalled_connections, "50 sign-ups": sign_ups}
    with new_site(options.postgres) as site:
        site.run("import_jester", options.data)
        for _ in range(2):  # the first picks the gauge set
            site.run("train")
        troubles["a class's screen"] = class_screen(site)
        site.start("--only", "worker", "--only", "beat")

        def measure(visit, trouble=nullcontext) -> Burst:
            with trouble(site.port):
                return burst(site.port, visit, 32, options.seconds)

        with web_server(site):
            measure(by_api)
            # In turn, so that a slow spell of the machine falls on all alike.
            rounds = [
                [
                    *map(measure, VISITS.values()),
                    *(measure(by_api, each) for each in troubles.values()),
                ]
                for _ in range(ROUNDS)
            ]
    names = [*VISITS, *(f"The API, during {name}" for name in troubles)]
    results = dict(zip(names, map(median, zip(*rounds, strict=True)), strict=True))
    orm, floor, *_ = (result.per_second for result in results.values())
    print_table(
        "32 visitors at once, two web workers",
        ["", "Ratings a second", "× ORM", "Of the floor", "p50 (ms)", "p99 (ms)", "Errors"],
        (
            [
                *(name, each.per_second, each.per_second / orm, f"{each.per_second / floor:.0%}"),
                *(each.milliseconds(50), each.milliseconds(99), each.errors),
            ]
            for name, each in results.items()
        ),
    )
