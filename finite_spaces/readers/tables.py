"""Tables as people save them: any separator or decimal mark, with titles, comments and blank rows."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain, islice
from os import PathLike

from finite_spaces.errors import SpaceError
from finite_spaces.readers.cells import DECIMAL_MARKS, evident_marks, is_numeric, number_with
from finite_spaces.readers.splitting import COMMENTS, SPACE, Row, find_separator, split_rows
from finite_spaces.readers.text import located, read_text

__all__ = ["Row", "Table", "heading", "parse_table", "read_table"]

_MAX_TITLE_ROWS = 12


def heading(cell: str) -> str:
    """A column's name without its letter case, punctuation and unit: `Road_Length (km)` is `roadlength`."""
    return re.sub(r"\s*[(\[].*[)\]]$|[\W_]", "", cell.casefold()) or cell


@dataclass(frozen=True)
class Table:
    """The rows of a table, from its header if it has one. Every row knows its line in the file."""

    source: str
    rows: tuple[Row, ...]
    titles: tuple[Row, ...]
    separator: str
    decimal: str | None
    notes: tuple[str, ...]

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
    names = {heading(name) for name in expected}
    rows, notes = _without_comments(list(split_rows(text, separator)), names)
    if not rows:
        raise SpaceError("the table has no rows")
    if separator == "\t":
        rows = _without_alignment(rows)
    start = _header_position(rows, names, separator)
    titles, rows = rows[:start], rows[start:]
    footer = _footer(rows, separator)
    if footer:
        notes.append(f"took line {footer[0].line} and what follows for a footnote")
        rows = rows[: -len(footer)]
    if not all(map(is_numeric, rows[0].cells)) and _names_in(rows[0], names) >= 2:
        rows = [rows[0], *(row for row in rows[1:] if row.cells != rows[0].cells)]  # files joined end to end
    if margin := min(next(i for i, cell in enumerate(row.cells) if cell) for row in rows):
        rows = [Row(row.line, row.cells[margin:]) for row in rows]
    return Table(source, tuple(rows), tuple(titles), separator, decimal, tuple(notes))


def _names_in(row: Row, names: Collection[str]) -> int:
    return len({heading(cell) for cell in row.cells[:100]}.intersection(names))


def _usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row.cells) for row in rows[-200:])
    return max(widths, key=lambda width: (widths[width], width))


def _without_comments(rows: list[Row], names: Collection[str]) -> tuple[list[Row], list[str]]:
    """Drop the comments, but for a header written as one, and rows that only start with a name such as `#3`."""
    plain = [row for row in rows if not row.cells[0].startswith(COMMENTS)]
    if len(plain) == len(rows):
        return rows, []
    width = _usual_width(plain or rows)
    tagged = not plain or any(re.match(r"#\w", cell) for row in rows for cell in row.cells[1:3])
    kept, notes = [], []
    for row in rows:
        first = row.cells[0]
        if not first.startswith(COMMENTS) or (tagged and re.match(r"#\w", first) and len(row.cells) >= width):
            kept.append(row)
            continue
        if first == "#" and len(row.cells) == width and not kept and _names_in(row, names) >= 2:
            kept.append(row)  # a header whose first column numbers the rows
            continue
        bare = first.lstrip("#%/ ")
        uncommented = Row(row.line, ((bare,) if bare else ()) + row.cells[1:])
        if len(uncommented.cells) == width and not kept and _names_in(uncommented, names) >= min(2, width):
            kept.append(uncommented)
        elif len(row.cells) == width > 1 and re.match(r"#\w", first) and not notes:
            notes.append(f"took line {row.line} for a comment, since it starts with #")
    if len(kept) > 1 and kept[0] not in plain and _names_in(kept[1], names) >= 2:
        del kept[0]
    return kept, notes


def _without_alignment(rows: list[Row]) -> list[Row]:
    """Drop empty cells if they only come from runs of tabs that line the columns up."""
    if len({len(row.cells) for row in rows}) > 1 and len({sum(map(bool, row.cells)) for row in rows}) == 1:
        return [Row(row.line, tuple(filter(None, row.cells))) for row in rows]
    return rows


def _header_position(rows: Sequence[Row], names: Collection[str], separator: str) -> int:
    """How many rows of titles come first."""
    width = _usual_width(rows)
    top = rows[: _MAX_TITLE_ROWS + 1]

    def is_data(row: Row) -> bool:
        return len(row.cells) >= width - 1 and is_numeric(row.cells[-1]) and sum(map(bool, row.cells)) > 1

    for i, row in enumerate(top):
        if _names_in(row, names) >= 2 and abs(len(row.cells) - width) <= 1 and not any(map(is_numeric, row.cells)):
            later = top[i + 1 : i + 2]
            if not later or _names_in(later[0], names) < _names_in(row, names):
                if not any(
                    len(title.cells) == width
                    and title.line + 1 == top[j + 1].line
                    and separator != SPACE
                    and all(title.cells)
                    for j, title in enumerate(top[:i])
                ):
                    return i
    for i, row in enumerate(top[:-1]):
        words = [cell for cell in row.cells if cell]
        if len(words) >= max(2, width - 1) and not any(map(is_numeric, words)) and is_data(top[i + 1]):
            if all(len(title.cells) < len(words) or (separator == SPACE and not is_data(title)) for title in top[:i]):
                return i
    start = 0
    while start < len(top) - 1 and _is_prose(top[start], width, separator):
        start += 1
    return start


def _is_prose(row: Row, width: int, separator: str) -> bool:
    words = [cell for cell in row.cells if cell]
    if separator == SPACE:
        return (
            len(words) != width
            and sum(not is_numeric(word) for word in words) > max(2, len(words) // 2)
            and len(words) > width + 1
        )
    return width > 1 and len(words) == 1 and not is_numeric(words[0])


def _footer(rows: Sequence[Row], separator: str) -> Sequence[Row]:
    """The sentences that stand below the table, after a blank line."""
    width, end = _usual_width(rows), len(rows)
    while end > 2 and _is_prose(rows[end - 1], width, separator) and " " in " ".join(rows[end - 1].cells).strip():
        end -= 1
    return rows[end:] if end < len(rows) and rows[end].line > rows[end - 1].line + 1 else ()
