"""What the commands share."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import orjson
from django.core.management.base import BaseCommand
from django.db import connection

from jester.core.database import is_sqlite
from jester.core.errors import UserError
from jester.core.jobs import Progress


class Command(BaseCommand):
    requires_system_checks: list[str] = []  # they would load every page's code first
    suppressed_base_arguments = {
        *("--force-color", "--no-color", "--pythonpath", "--settings"),
        *("--traceback", "--verbosity", "--version"),
    }

    def print_json(self, value: Any) -> None:
        self.stdout.write(orjson.dumps(value, option=orjson.OPT_INDENT_2).decode())


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Progress on standard error: a bar on a terminal, and otherwise a line for each step."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    columns = progress.Progress.get_default_columns()[1:]
    label = progress.TextColumn("{task.description}", markup=False)
    with progress.Progress(
        label, *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task, shown = bar.add_task("", total=1), set()

        def report(step: str, share: float) -> None:
            bar.update(task, description=step, completed=share)
            if not console.is_terminal and (step, int(share * 10)) not in shown:
                shown.add((step, int(share * 10)))
                console.print(f"{step}: {share:.0%}", markup=False, highlight=False)

        yield report


@contextmanager
def new_file(path: Path) -> Iterator[IO[bytes]]:
    """A private file that takes the place of `path` only once it is whole and on disk."""
    if not path.parent.is_dir() or (path.exists() and not path.is_file()):
        raise UserError(f"Cannot write {path}: name a file in a folder that exists.")
    if is_sqlite() and str(path.resolve()).startswith(str(connection.settings_dict["NAME"])):
        raise UserError(f"Cannot write {path}: that is the site's own database.")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as folder:
        partial = Path(folder) / path.name
        partial.touch(mode=0o600)
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
