from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from jester.core import commands
from jester.transfer.importing import import_jokes, importing_now
from jester.transfer.models import Import
from jester.transfer.reading.files import open_path
from jester.transfer.reading.options import Options, add_arguments


class Command(commands.Command):
    help = "Import jokes from CSV, Excel, JSON, Parquet, plain text or Jester's layouts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="FILE")
        add_arguments(parser, "split")

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        with (
            open_path(path) as file,
            commands.progress_bar() as progress,
            importing_now(file.name, Import.Holds.JOKES, progress) as job,
        ):
            import_jokes(job, file, Options.from_values(options))
        self.stdout.write(job.message)
