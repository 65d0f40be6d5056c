from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from jester.core import commands
from jester.transfer.backup import write_backup


class Command(commands.Command):
    help = "Write everything to one file, while the site is in use. It holds secrets: keep it safe."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="FILE")

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        with commands.new_file(path) as file, commands.progress_bar() as progress:
            write_backup(file, progress)
        self.stdout.write(f"Wrote {path}.")
