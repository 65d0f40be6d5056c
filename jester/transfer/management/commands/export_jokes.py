from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from jester.core import commands
from jester.transfer import joke_export, separators


class Command(commands.Command):
    help = "Export the live and retired jokes to a .csv, .tsv or .json file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="FILE")

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        with commands.new_file(path) as file:
            if path.suffix.lower() == ".json":
                file.writelines(joke_export.jokes_json())
            else:
                file.writelines(joke_export.jokes_table(separators.separator_for(path)))
        self.stdout.write(f"Wrote {path}.")
