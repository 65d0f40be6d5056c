"""What a table is taken to hold. It is always shown, and with a doubt nothing is stored."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from jester.core.errors import UserError
from jester.transfer.reading.options import LEFT_OUT, Options
from jester.transfer.reading.tables import Row, Table

NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)
LISTED = 12


def name_of(cell: str) -> str:
    """A heading without its case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", cell.casefold())


def width_of(row: Row) -> int:
    return max((place + 1 for place, cell in enumerate(row) if cell), default=0)


def mostly(truths: Collection[object]) -> bool:
    return 2 * sum(map(bool, truths)) > len(truths)


@dataclass
class Description:
    table: Table
    header: int | None  # counting from 0
    skip: int  # rows, before the data
    headings: Row = field(default_factory=list)
    roles: list[str] = field(default_factory=list)
    doubt: str = ""

    def __post_init__(self) -> None:
        self.rows = [row for row in self.table.head[self.skip :] if any(row)]
        if self.header is None:
            self.headings = [""] * max(map(width_of, self.rows), default=1)
        else:
            self.headings = self.table.head[self.header][: width_of(self.table.head[self.header])]
        self.roles = [LEFT_OUT] * len(self.headings)

    @classmethod
    def as_stated(cls, table: Table, options: Options) -> "Description | None":
        """If the format or the user has said where the header is."""
        number = 1 if table.named else options.header
        if number is not None and not 0 <= number <= len(table.head):
            raise UserError(
                f"--header must be a row's number, up to {len(table.head)}, or 0 for none."
            )
        return None if number is None else cls(table, number - 1 if number else None, number)

    def state_roles(self, columns: str, known: Collection[str]) -> None:
        roles = [name_of(role) or LEFT_OUT for role in columns.split(",")]
        if not {*roles} <= {*known} or len(roles) > len(self.table.head[0]):
            raise UserError(f"--columns takes one of these for each column: {', '.join(known)}.")
        self.headings += [""] * (len(roles) - len(self.headings))
        self.roles = roles + [LEFT_OUT] * (len(self.headings) - len(roles))

    def places(self, role: str) -> list[int]:
        return [place for place, each in enumerate(self.roles) if each == role]

    def cells(self, place: int) -> Row:
        """The first few in this column that are not empty."""
        return [row[place] for row in self.rows if place < len(row) and row[place]]

    def lines(self) -> list[str]:
        header = "No header." if self.header is None else f"The header is row {self.header + 1}."
        lines = [] if self.table.named else [header]
        for role in dict.fromkeys(self.roles):
            names = [self._name(place) for place in self.places(role)]
            if len(names) > LISTED and role != LEFT_OUT:
                names[LISTED:] = [f"and {len(names) - LISTED:,} more"]
            lines.append(f"{'Left out' if role == LEFT_OUT else role.title()}: {', '.join(names)}.")
        return lines

    def _name(self, place: int) -> str:
        example = "".join(f" ({cell[:30]!r}…)" for cell in self.cells(place)[:1])
        return self.headings[place][:40] or f"column {place + 1}{example}"

    def refuse_if_unclear(self, name: str) -> None:
        if self.doubt:
            first = f"{name} is unclear, so nothing was stored. {self.doubt}"
            raise UserError("\n  ".join([first, *self.lines()]))
