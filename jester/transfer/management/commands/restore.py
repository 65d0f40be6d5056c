from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from jester.core import commands
from jester.transfer.reading.files import open_path
from jester.transfer.restore import MAX_UNPACKED, restore


class Command(commands.Command):
    help = "Restore a backup into SQLite or PostgreSQL. If it fails, nothing has changed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="FILE")
        parser.add_argument("--overwrite", action="store_true", help="replace the site's data")

    def handle(self, *args: Any, path: Path, overwrite: bool, **options: Any) -> None:
        with open_path(path, MAX_UNPACKED) as file, commands.progress_bar() as progress:
            restore(file, overwrite, progress)
        self.stdout.write(f"Restored {path}.")
