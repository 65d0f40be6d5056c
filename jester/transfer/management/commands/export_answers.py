from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from jester.core import commands
from jester.ratings.models import RaterGroup
from jester.transfer import answer_export, separators


class Command(commands.Command):
    help = "Export every rating, change, skip and undo, in order, to a .csv or .tsv file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("path", type=Path, metavar="FILE")
        add("--group", type=RaterGroup.with_code, metavar="CODE", help="only its members'")
        add("--dictionary", action="store_true", help="write what each column means instead")

    def handle(self, *args: Any, path: Path, dictionary: bool, **options: Any) -> None:
        separator = separators.separator_for(path)
        with commands.new_file(path) as file, commands.progress_bar() as progress:
            file.writelines(
                answer_export.dictionary(separator)
                if dictionary
                else answer_export.answer_rows(separator, progress, options["group"])
            )
        self.stdout.write(f"Wrote {path}.")
