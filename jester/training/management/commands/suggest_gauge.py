from argparse import ArgumentParser
from typing import Any

from jester.core import commands
from jester.training.studies import Evidence


class Command(commands.Command):
    help = "Suggest the gauge set that tells most about the other jokes, and back-test it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        ids: dict[str, Any] = {"type": int, "nargs": "+", "action": "extend", "metavar": "ID"}
        parser.add_argument("--size", type=int, default=10, help="how many jokes (default: 10)")
        parser.add_argument("--pin", **ids, default=[], help="jokes that must be in it")
        parser.add_argument("--exclude", **ids, default=[], help="jokes that must not")
        parser.add_argument("--json", action="store_true", help="print JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        evidence = Evidence()
        found = evidence.suggest(options["size"], options["pin"], options["exclude"])
        has_active = evidence.catalogue.active_gauge_set_id is not None
        test = (evidence.back_test(found["jokes"]) if has_active else None) or None
        jokes = [evidence.catalogue.jokes[joke_id] for joke_id in found["jokes"]]
        if options["json"]:
            self.print_json(found | {"jokes": [joke.public() for joke in jokes], "back_test": test})
            return
        for place, joke in enumerate(jokes):
            error = f"NMAE {found['nmae_by_size'][place]:.4f}  " if found["nmae_by_size"] else ""
            self.stdout.write(f"{place + 1:2}. {error}joke {joke.id}: {joke.opening}")
        self.stdout.write(
            f"Back-test on {test['n_test_raters']:,} held-out raters: NMAE "
            f"{test['draft']['value']:.4f}, and the active set {test['active']['value']:.4f}."
            if test
            else "There is too little data to back-test this against an active set."
        )
