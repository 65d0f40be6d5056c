from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from jester.core import commands
from jester.core.database import writing
from jester.core.errors import UserError
from jester.core.models import Site
from jester.groups.forms import GroupForm


class Command(commands.Command):
    help = "Make a group, for a class or a party, and print its addresses."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument("--gauge-set", type=int, metavar="ID", help="(default: the active one)")
        parser.add_argument("--json", action="store_true", help="print JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        form = GroupForm({"name": options["name"], "gauge_set": options["gauge_set"]})
        if not form.is_valid():
            raise UserError(
                " ".join(f"{name}: {faults[0]}" for name, faults in form.errors.items())
            )
        with writing():
            group = form.save()
        site = settings.SITE_URL or Site.load().address
        url, screen = site + group.join_path, site + group.screen_path
        if options["json"]:
            self.print_json({"code": group.code, "url": url, "screen": screen})
        else:
            self.stdout.write(
                f"Its code is {group.code}.\nJoin at {url}\nIts screen is at {screen}"
            )
