"""Tables as people save them: any separator or decimal mark, with titles, comments and blank rows."""

from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain, islice
from os import PathLike

from finite_spaces.errors import SpaceError
from finite_spaces.readers.cells import DECIMAL_MARKS, evident_marks, heading, number_with
from finite_spaces.readers.tables.headers import trim
from finite_spaces.readers.tables.splitting import Row, find_separator, split_rows
from finite_spaces.readers.text import located, read_text

__all__ = ["Row", "Table", "heading", "parse_table", "read_table"]


@dataclass(frozen=True)
class Table:
    """The rows of a table, from its header if it has one. Every row knows its line in the file."""

    source: str
    rows: tuple[Row, ...]
    titles: tuple[Row, ...]
    separator: str
    decimal: str | None
    notes: tuple[str, ...]
    headed: bool | None = None
    """Whether the first row is a header, if that is settled."""

    @property
    def header(self) -> Row:
        return self.rows[0]

    @property
    def body(self) -> tuple[Row, ...]:
        return self.rows[1:]

    def place(self, row: Row, column: int | None = None) -> str:
        """How a message names a row, or a cell of it."""
        return f"{self.source}, line {row.line}" + ("" if column is None else f", column {column + 1}")

    def find(self, *names: str) -> int | None:
        """The column whose header is the first of `names` that any has, whatever its letter case."""
        for name in names:
            matches = [i for i, cell in enumerate(self.header.cells) if cell == name] or [
                i for i, cell in enumerate(self.header.cells) if heading(cell) == heading(name)
            ]
            if len(matches) > 1:
                raise SpaceError(f"{self.place(self.header)}: two columns are named {name}; rename one")
            if matches:
                return matches[0]
        return None

    def column(self, *names: str) -> int:
        """Like `find`, for a column that must be there."""
        column = self.find(*names)
        if column is None:
            found = ", ".join(self.header.cells[:12])
            raise SpaceError(f"{self.place(self.header)}: no column is named {names[0]}; the header has {found}")
        return column

    def number(self, row: Row, column: int) -> Fraction:
        """The exact value of a cell. Text, an empty cell and a number with two readings are errors."""
        cell = row.cell(column)
        try:
            point = number_with(cell, "point")
            comma = number_with(cell, "comma") if "," in cell or "." in cell else point
        except SpaceError as error:
            raise SpaceError(f"{self.place(row, column)}: {error}") from None
        if self.decimal is not None:
            point = comma = point if self.decimal == "point" else comma
        if point is not None and comma is not None and point != comma:
            if mark := self._mark(cell):
                return point if mark == "point" else comma
            raise SpaceError(
                f"{self.place(row, column)}: {cell} can be read two ways, as the mark may be decimal or group "
                "thousands; pass --decimal point or --decimal comma"
            )
        value = comma if point is None else point
        if value is None:
            fault = f"{cell!r:.60} is not a number" if cell else "a number is missing"
            mend = f"with a decimal {self.decimal}" if self.decimal else "like 3, 0.1, 1/3 or 2e-3"
            raise SpaceError(f"{self.place(row, column)}: {fault}; write one {mend}")
        return value

    def _mark(self, cell: str) -> str | None:
        """The decimal mark for a cell such as 1,234: that of the other cells, or the one the separator implies."""
        usual = "comma" if self.separator == ";" else "point"
        implied = ("," if usual == "comma" else ".") in cell
        if implied and self.separator == ",":
            return usual if self._marks != {"comma"} else "comma"
        if len(self._marks) == 1:
            return next(iter(self._marks))
        return usual if implied and not self._marks else None

    @cached_property
    def _marks(self) -> set[str]:
        return evident_marks(set(islice(chain.from_iterable(row.cells for row in self.rows), 200_000)))


def read_table(path: str | PathLike[str], *, expected: Collection[str] = (), decimal: str | None = None) -> Table:
    """Read a CSV, TSV or whitespace table. A row with two of the `expected` column names is the header for sure."""
    with located(path):
        return parse_table(read_text(path), str(path), expected=expected, decimal=decimal)


def parse_table(text: str, source: str, *, expected: Collection[str] = (), decimal: str | None = None) -> Table:
    if decimal not in (None, *DECIMAL_MARKS):
        raise SpaceError(f"there is no decimal mark {decimal!r}; pass --decimal point or --decimal comma")
    separator = find_separator(text)
    rows = list(split_rows(text, separator))
    if separator == "\t":
        rows = _without_alignment(rows)
    titles, rows, notes = trim(rows, separator, {heading(name) for name in expected})
    if not rows:
        raise SpaceError("the table has no rows")
    if margin := min(next(i for i, cell in enumerate(row.cells) if cell) for row in rows):
        rows = [Row(row.line, row.cells[margin:]) for row in rows]
    if text.startswith('"') and _lacks_corner(rows, separator):
        rows[0] = Row(rows[0].line, ("", *rows[0].cells))
    return Table(source, tuple(rows), tuple(titles), separator, decimal, tuple(notes))


def _lacks_corner(rows: list[Row], separator: str) -> bool:
    """R's write.table heads every column but the row names. A decimal comma also makes a row one cell longer."""
    header, *body = rows
    names = [row.cells[0] for row in body]
    if len(set(names)) < max(len(body), 2) or any(len(row.cells) != len(header.cells) + 1 for row in body):
        return False
    return separator != "," or names == [str(i) for i in range(1, len(body) + 1)]


def _without_alignment(rows: list[Row]) -> list[Row]:
    """Drop empty cells if they only come from runs of tabs that line the columns up."""
    filled = {sum(map(bool, row.cells)) for row in rows}
    if len({len(row.cells) for row in rows}) > 1 and len(filled) == 1 and all(row.cells[0] for row in rows):
        return [Row(row.line, tuple(filter(None, row.cells))) for row in rows] if min(filled) <= 3 else rows
    return rows
