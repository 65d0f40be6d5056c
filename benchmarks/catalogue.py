from argparse import Namespace

from benchmarks.measuring import print_table
from benchmarks.sites import new_site, simulate, timed


def main(options: Namespace) -> None:
    with new_site(options.postgres) as site:
        simulate(site, raters=500_000, jokes=10_000)
        print(f"{site.status()['ratings']:,} simulated ratings of 10,000 jokes")
        rows = ([name, *timed(site, name)] for name in ("train", "suggest_gauge"))
        print_table("Whole commands", ["", "Seconds", "Peak MB"], rows)
