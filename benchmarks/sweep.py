import json
import time
from argparse import Namespace
from collections.abc import Iterator

from benchmarks.measuring import print_table
from benchmarks.sites import new_site, simulate, timed
from tests.harness.processes import RunningSite

Timing = tuple[str, str, float, float | None]  # kind, name, seconds, peak MB

COMMANDS = [
    ["help"],
    ["status"],
    ["train"],
    ["suggest_gauge", "--size", "5"],
    ["export_jokes", "jokes.csv"],
    ["export_ratings", "ratings.csv"],
    ["export_answers", "answers.csv"],
    ["add_group", "A class"],
    ["backup", "backup.zip"],
]
IMPORTS = [["import_jokes", "jokes.csv"], ["import_ratings", "ratings.csv"]]
RESTORE = [["restore", "backup.zip"]]


def sweep(site: RunningSite, postgres: bool, has_data: bool) -> Iterator[Timing]:
    site.python("from benchmarks.sweep_calls import prepare; prepare()")
    for arguments in [*COMMANDS, ["evaluate"]] if has_data else COMMANDS:
        yield "command", arguments[0], *timed(site, *arguments)
    calls = site.python(f"from benchmarks.sweep_calls import time_calls; time_calls({has_data})")
    yield from ((*timing, None) for timing in json.loads(calls))
    started = time.perf_counter()
    site.start()
    took = time.perf_counter() - started
    memory = [p.memory_full_info().pss for p in site.processes()]
    site.stop()
    yield "command", "serve, until it answers", took, sum(memory) / 2**20
    for commands in [IMPORTS, RESTORE] if has_data else [RESTORE]:
        with new_site(postgres) as empty:
            for name, file in commands:
                yield "command", name, *timed(empty, name, site.folder / file)


def main(options: Namespace) -> None:
    table: dict[tuple[str, str], dict[int, tuple[float, float | None]]] = {}
    for size in range(3):
        with new_site(options.postgres) as site:
            if size == 1:
                site.run("import_jester", options.data)
            elif size == 2:
                simulate(site, raters=500_000, jokes=10_000)
            for kind, name, seconds, megabytes in sweep(site, options.postgres, size > 0):
                table.setdefault((kind, name), {})[size] = seconds, megabytes
    worst_first = sorted(table, key=lambda key: -max(cell[0] for cell in table[key].values()))
    print_table(
        "Milliseconds (and peak MB), slowest first",
        ["Kind", "", "Starter jokes only", "Jester data", "25 million ratings, 10,000 jokes"],
        ([*key, *(_cell(table[key].get(size)) for size in range(3))] for key in worst_first),
    )


def _cell(timing: tuple[float, float | None] | None) -> str:
    if timing is None:
        return ""
    seconds, megabytes = timing
    return f"{1000 * seconds:,.{2 if seconds < 0.01 else 0}f}" + (
        f" ({megabytes:,.0f})" if megabytes else ""
    )
