"""The `jester` command: Django's commands, on a database that is set up first."""

import io
import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class
from django.db import DatabaseError

from jester.core.errors import UserError

WITHOUT_SET_UP = {"makemigrations", "migrate", "showmigrations", "sqlmigrate"}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "jester.settings"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # jokes outrun some terminals' alphabets
    arguments = sys.argv[1:]
    if "--demo" in arguments:  # it chooses the database, so the settings must know first
        os.environ["JESTER_DEMO"] = "on"
        arguments.remove("--demo")
    try:
        django.setup()
        if arguments in ([], ["help"], ["-h"], ["--help"]):
            return print(_overview())
        if _needs_database(arguments):
            from jester.core.setup import set_up_database

            set_up_database()
        execute_from_command_line(["jester", *arguments])
    except (UserError, ImproperlyConfigured, OSError) as error:
        sys.exit(f"Error: {error}")
    except DatabaseError as error:
        sys.exit(f"Error: the database failed: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _overview() -> str:
    """Django's own would bury our commands among its tools for developers."""
    lines = [
        f"  {name:16}{load_command_class(app, name).help}"
        for name, app in sorted(get_commands().items())
        if app.startswith("jester.") or name in ("changepassword", "createsuperuser")
    ]
    footer = "COMMAND --help shows its options, and help --commands adds Django's own."
    return "\n".join(["Commands:", *lines, "", footer])


def _needs_database(arguments: list[str]) -> bool:
    wants_help = not {"-h", "--help"}.isdisjoint(arguments)
    return not wants_help and arguments[0] in get_commands().keys() - WITHOUT_SET_UP
