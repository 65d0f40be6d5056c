from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from jester.core import commands
from jester.ratings.models import RaterGroup
from jester.transfer import rating_export, separators


class Command(commands.Command):
    help = "Export every rating, with raters as numbers, to a .csv or .tsv file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="FILE")
        parser.add_argument(
            "--layout",
            choices=["rows", "matrix"],
            default="rows",
            help="a rating per row (the default), or Jester's matrix",
        )
        parser.add_argument(
            "--group", type=RaterGroup.with_code, metavar="CODE", help="only its members'"
        )

    def handle(self, *args: Any, path: Path, layout: str, **options: Any) -> None:
        write = rating_export.rating_rows if layout == "rows" else rating_export.rating_matrix
        separator = separators.separator_for(path)
        with commands.new_file(path) as file, commands.progress_bar() as progress:
            file.writelines(write(separator, progress, options["group"]))
        self.stdout.write(f"Wrote {path}.")
