from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from jester.core import commands
from jester.core.errors import UserError
from jester.core.jobs import Progress
from jester.ratings.models import RaterGroup
from jester.research import datasets, file_datasets, tables
from jester.research.datasets import Dataset
from jester.research.running import FEW, REPLAYS, USUAL, Evaluation
from jester.transfer.reading.options import Options, add_arguments
from recommender import algorithms
from recommender.evaluation import protocols, sarwar
from recommender.evaluation.comparison import Result

PROTOCOLS = [*REPLAYS, *protocols.RATER_PROTOCOLS, "kfold"]


class Command(commands.Command):
    help = "Compare algorithms on held-out ratings: the site's, or those in files."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("paths", type=Path, nargs="*", metavar="FILE", help="or a folder of Berkeley's zips")
        add(
            "--algorithm",
            action="append",
            metavar="NAME[:OPTION=VALUE,…]",
            help=f"repeatable; all, FILE.py:Class, or one of {', '.join(algorithms())} "
            f"(default: {', '.join(USUAL)})",
        )
        add(
            "--protocol",
            action="append",
            choices=PROTOCOLS,
            help="repeatable (default: whole, gauge, warm and visit; with no gauge set, kfold)",
        )
        add("--gauge", metavar="ID,ID,…", help="the gauge set (default: the site's, or Jester's)")
        add("--group", type=RaterGroup.with_code, metavar="CODE", help="only its members' ratings")
        add("--folds", type=int, help=f"how many (default: 5; by rater, 1 from {FEW} raters)")
        add("--top", type=int, default=10, metavar="N", help="the length of a list (default: 10)")
        add("--goldberg", action="store_true", help="reproduce Goldberg's table")
        add("--sarwar", action="store_true", help="run Sarwar's experiment, as on MovieLens")
        add("--json", action="store_true", help="print JSON")
        add("--report", type=Path, metavar="FILE.html", help="also write the papers' plots")
        add_arguments(parser, "scale", "layout", "case")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["goldberg"]:
            options |= {"algorithm": list(tables.GOLDBERG), "protocol": ["gauge"]}
        with commands.progress_bar() as progress:
            data = _dataset(options, progress)
            for note in data.notes:
                self.stderr.write(note, style_func=str)
            if options["sarwar"]:
                self._sarwar(data, options["json"])
                return
            evaluation = Evaluation(
                data,
                labels=options["algorithm"] or USUAL,
                protocols=options["protocol"] or (),
                asked_folds=options["folds"],
                top=options["top"],
                keeps_gauge=bool(options["gauge"]),
            )
            results = evaluation.run(progress)
            text = evaluation.with_notes(
                tables.goldberg_table(results)
                if options["goldberg"]
                else tables.results_tables(results, options["top"])
            )
            if options["report"]:
                progress("Drawing the report", 0)
                _write_report(options["report"], data, text)
        if options["json"]:
            self.print_json(_as_json(data, results, options["top"]))
        else:
            self.stdout.write(text)

    def _sarwar(self, data: Dataset, as_json: bool) -> None:
        try:
            errors = sarwar.sarwars_errors(data.ratings)
        except ValueError as error:
            raise UserError(str(error)) from error
        if as_json:
            self.print_json({"shares": sarwar.SHARES, "mae": errors})
        else:
            self.stdout.write(tables.sarwar_table(errors))


def _dataset(options: dict[str, Any], progress: Progress) -> Dataset:
    paths = options["paths"]
    if paths and options["group"]:
        raise UserError("--group is one of the site's groups, so it cannot go with files.")
    data = (
        file_datasets.of_files(paths, Options.from_values(options), progress)
        if paths
        else datasets.of_site(options["group"])
    )
    gauge = options["gauge"]
    return data.with_gauge(gauge.replace(",", " ").split()) if gauge else data


def _write_report(path: Path, data: Dataset, text: str) -> None:
    from recommender.evaluation.report import html_report  # Matplotlib is slow to import

    with commands.new_file(path) as file:
        file.write(html_report(data.ratings, data.gauge or None, text).encode())


def _as_json(data: Dataset, results: dict[str, Result], top: int) -> dict[str, Any]:
    return {
        "raters": data.ratings.n_raters,
        "jokes": data.ratings.n_items,
        "ratings": len(data.ratings),
        "gauge": [data.ids[column] for column in data.gauge],
        "top": top,
        "results": {label: asdict(result) for label, result in results.items()},
    }
