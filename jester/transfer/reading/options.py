"""What a user can say about a file that does not speak for itself."""

from argparse import ArgumentParser
from dataclasses import dataclass, fields
from typing import Any

from jester.core.errors import UserError

LEFT_OUT = "-"
SITE = "site"  # as --jokes: the ids are this site's own
# What a column can hold: its name in --columns, and in the admin.
JOKE_ROLES = {
    LEFT_OUT: "Leave out",
    "text": "The joke",
    "setup": "Set-up",
    "punchline": "Punchline",
    "id": "Id",
    "topic": "Topic",
    "language": "Language",
    "credit": "Credit",
    "adult": "Is adult",
    "safe": "Is not adult",
    "status": "Status",
    "gauge": "Place in the gauge set",
    "key": "Our export’s key",
}
RATING_ROLES = {
    LEFT_OUT: "Leave out",
    "rater": "Rater",
    "joke": "Joke",
    "rating": "Ratings",
    "count": "Count of the row’s ratings",
    "flagged": "Is a script",
    "key": "Our export’s key",
    "gauge": "Place in the gauge set",
    "topic": "Topic’s number",
    "length": "Joke’s length",
}
ARGUMENTS: dict[str, tuple[str, dict[str, Any]]] = {
    "columns": ("what each column holds, in order, with - for one to leave out", {}),
    "header": ("the number of the row that heads the columns, or 0 for none", {"type": int}),
    "encoding": ("the text's encoding, such as windows-1252 (default: UTF-8)", {}),
    "part": ("which sheet of a workbook, or file of a zip, to read", {"metavar": "NAME"}),
    "skip_bad_rows": ("leave out what is reported as wrong", {"action": "store_true"}),
    "split": ("what a joke is, in plain text", {"choices": ["paragraphs", "lines"]}),
    "scale": ("the file's lowest and highest rating, such as 1 5", {"type": float, "nargs": 2}),
    "layout": (
        "a rating per row, a rater per row, or Jester's",
        {"choices": ["rows", "matrix", "jester"]},
    ),
    "case": ("whether raters Ann and ann are one (ignore) or two", {"choices": ["ignore", "keep"]}),
    "jokes": ("whose joke ids the file uses: an imported jokes file, or site", {"metavar": "NAME"}),
}


@dataclass(frozen=True)
class Options:
    columns: str = ""
    header: int | None = None
    encoding: str = ""
    part: str = ""
    skip_bad_rows: bool = False
    split: str = ""
    scale: list[float] | None = None
    layout: str = ""
    case: str = ""
    jokes: str = ""

    def __post_init__(self) -> None:
        if self.scale and not -1e9 < self.scale[0] < self.scale[1] < 1e9:
            raise UserError("--scale takes the lowest rating and then the highest.")

    @classmethod
    def from_values(cls, values: dict[str, Any]) -> "Options":
        given = [each.name for each in fields(cls) if values.get(each.name) is not None]
        return cls(**{name: values[name] for name in given})


def add_arguments(parser: ArgumentParser, *more: str) -> None:
    for name in ("columns", "header", "encoding", "part", "skip_bad_rows", *more):
        about, details = ARGUMENTS[name]
        parser.add_argument(f"--{name.replace('_', '-')}", help=about, **details)
