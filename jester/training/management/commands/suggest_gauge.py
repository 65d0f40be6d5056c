from argparse import ArgumentParser
from typing import Any

from jester.core import commands
from jester.training.gauge_studies import GaugeDesigner
from recommender.gauge_choice import BALANCED, GAUGE_SIZE


class Command(commands.Command):
    help = "Suggest a gauge set that is both informative and enjoyable, and back-test it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        ids: dict[str, Any] = {"type": int, "nargs": "+", "action": "extend", "metavar": "ID"}
        parser.add_argument(
            "--size", type=int, default=GAUGE_SIZE, help=f"how many jokes (default: {GAUGE_SIZE})"
        )
        parser.add_argument(
            "--lean",
            type=float,
            default=BALANCED,
            help=f"from 0, information alone, to 1, enjoyment alone (default: {BALANCED})",
        )
        parser.add_argument("--pin", **ids, default=[], help="jokes that must be in it")
        parser.add_argument("--exclude", **ids, default=[], help="jokes that must not")
        parser.add_argument("--json", action="store_true", help="print JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        designer = GaugeDesigner()
        found = designer.suggest(
            options["size"], options["pin"], options["exclude"], options["lean"]
        )
        has_active = designer.catalogue.active_gauge_set_id is not None
        test = (designer.back_test(found["jokes"]) if has_active else None) or None
        jokes = [designer.catalogue.jokes[joke_id] for joke_id in found["jokes"]]
        if options["json"]:
            self.print_json(found | {"jokes": [joke.public() for joke in jokes], "back_test": test})
            return
        for place, joke in enumerate(jokes):
            error = f"NMAE {found['nmae_by_size'][place]:.4f}  " if found["nmae_by_size"] else ""
            self.stdout.write(f"{place + 1:2}. {error}joke {joke.id}: {joke.opening}")
        self.stdout.write(
            f"Its jokes average {found['enjoyment']:+.2f}, and explain "
            f"{found['information']:.0%} of how people differ on the others."
        )
        self.stdout.write(
            f"Back-test on {test['n_test_raters']:,} held-out raters: NMAE "
            f"{test['draft']['value']:.4f}, and the active set {test['active']['value']:.4f}."
            if test
            else "There is too little data to back-test this against an active set."
        )
