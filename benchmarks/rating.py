from argparse import Namespace

from benchmarks.measuring import print_table
from benchmarks.sites import new_site, web_server
from benchmarks.visits import Burst, burst, by_api, by_baseline, by_browser

ROUNDS = 3
VISITS = {
    "Floor: one raw upsert": by_baseline("/baseline/floor"),
    "Plain ORM view": by_baseline("/baseline/orm"),
    "The floor with no middleware": by_baseline("/baseline/bare"),
    "Jester's API": by_api,
    "Jester's page request": by_browser,
}


def median(bursts: list[Burst]) -> Burst:
    return sorted(bursts, key=lambda each: each.per_second)[len(bursts) // 2]


def main(options: Namespace) -> None:
    with new_site(options.postgres) as site:
        site.run("import_jester", options.data)
        site.run("train")
        with web_server(site):
            burst(site.port, by_api, 32, 2)
            # In turn, so that a slow spell of the machine falls on all alike.
            rounds = [
                [burst(site.port, visit, 32, options.seconds) for visit in VISITS.values()]
                for _ in range(ROUNDS)
            ]
            results = dict(zip(VISITS, map(median, zip(*rounds, strict=True)), strict=True))
            results["Jester's API, 200 visitors"] = burst(site.port, by_api, 200, options.seconds)
    floor, orm, *_ = (result.per_second for result in results.values())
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
