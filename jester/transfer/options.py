"""What a user can say about a file that does not speak for itself."""

from argparse import ArgumentParser
from dataclasses import dataclass, fields
from typing import Any

from jester.core.errors import UserError

HELP = {
    "encoding": "the text's encoding, such as windows-1252 (default: UTF-8)",
    "part": "which sheet of a workbook, or file of a zip, to read",
    "skip_bad_rows": "leave out what is reported as wrong, and take the rest",
    "scale": "the file's lowest and highest rating, such as 1 5",
    "layout": "rows: a rating per row; matrix: a rater per row; jester: a matrix with counts first",
    "columns": "what each column holds, in order, such as joke,-,rater,rating",
    "case": "whether raters Ann and ann are one person (ignore) or two (keep)",
    "jokes": "whose joke ids the file uses: the name of an imported jokes file, or site",
}
CASES = ["ignore", "keep"]
LAYOUTS = ["rows", "matrix", "jester"]


@dataclass(frozen=True)
class Options:
    encoding: str = ""
    part: str = ""
    skip_bad_rows: bool = False
    scale: list[float] | None = None
    layout: str = ""
    columns: str = ""
    case: str = ""
    jokes: str = ""

    def __post_init__(self) -> None:
        if self.scale and not -1e9 < self.scale[0] < self.scale[1] < 1e9:
            raise UserError("--scale takes the lowest rating and then the highest, such as 1 5.")

    @classmethod
    def among(cls, values: dict[str, Any]) -> "Options":
        return cls(
            **{each.name: values[each.name] for each in fields(cls) if values.get(each.name)}
        )


def add_file_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--encoding", help=HELP["encoding"])
    parser.add_argument("--part", metavar="NAME", help=HELP["part"])
    parser.add_argument("--skip-bad-rows", action="store_true", help=HELP["skip_bad_rows"])


def add_ratings_arguments(parser: ArgumentParser) -> None:
    add_file_arguments(parser)
    parser.add_argument("--scale", type=float, nargs=2, metavar=("LOW", "HIGH"), help=HELP["scale"])
    parser.add_argument("--layout", choices=LAYOUTS, help=HELP["layout"])
    parser.add_argument("--columns", help=HELP["columns"])
    parser.add_argument("--case", choices=CASES, help=HELP["case"])
