from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from jester.core import commands
from jester.transfer.importing import import_ratings, importing_now
from jester.transfer.models import Import
from jester.transfer.reading.files import open_path
from jester.transfer.reading.options import Options, add_arguments


class Command(commands.Command):
    help = (
        "Import ratings, as rows or as a matrix, from CSV, Excel, JSON or Parquet, packed or not. "
        "All the files are stored, or none. Import their jokes first."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", type=Path, nargs="+", metavar="FILE")
        add_arguments(parser, "scale", "layout", "case", "jokes")

    def handle(self, *args: Any, paths: list[Path], **options: Any) -> None:
        with ExitStack() as stack:
            files = [stack.enter_context(open_path(path)) for path in paths]
            progress = stack.enter_context(commands.progress_bar())
            name = ", ".join(file.name for file in files)
            job = stack.enter_context(importing_now(name, Import.Holds.RATINGS, progress))
            import_ratings(job, files, Options.from_values(options))
        self.stdout.write(job.message)
