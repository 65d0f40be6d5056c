from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from jester.core import commands
from jester.transfer import berkeley


class Command(commands.Command):
    help = "Import UC Berkeley's Jester jokes, ratings and gauge set. A second run adds nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "folder", nargs="?", type=Path, metavar="DIR", help="its zips (default: download them)"
        )
        parser.add_argument(
            "--url", help="a mirror to download from, in place of Berkeley and its lab"
        )

    def handle(self, *args: Any, folder: Path | None, url: str | None, **options: Any) -> None:
        self.stdout.write(berkeley.TERMS)
        with commands.progress_bar() as progress:
            folder = folder or berkeley.download(
                settings.DATA_DIR / "downloads", [url] if url else berkeley.SOURCES, progress
            )
            summary = berkeley.import_folder(folder, progress)
        self.stdout.write(summary)
