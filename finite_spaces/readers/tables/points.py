"""Tables that list points: a row each, with its coordinates and perhaps its name."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from finite_spaces.coordinates import coordinate_parts
from finite_spaces.errors import SpaceError
from finite_spaces.parts import Parts, point_names
from finite_spaces.readers.cells import is_numeric
from finite_spaces.readers.options import Options
from finite_spaces.readers.tables.columns import chosen_columns
from finite_spaces.readers.tables.row_names import counts_rows
from finite_spaces.readers.tables.table import Row, Table, heading
from finite_spaces.storage import check_size

_NAMES = ("point", "name", "id", "node", "city", "site", "station", "sample", "index", "no", "nr", "#", "unnamed0")
_WORDS = ("word", "codeword", "sequence", "string", "bits", "code")
POINT_HEADINGS = (*_NAMES, *_WORDS, "label", "x", "y", "z", "x1", "x2")
_LABELS = ("label", "class", "target", "category")


class PointColumns(NamedTuple):
    """The rows that are points, and the columns with their names and their labels, where there are such."""

    table: Table
    rows: tuple[Row, ...]
    headed: bool
    width: int
    name: int | None
    label: int | None

    def names(self) -> list[str]:
        return (
            [str(i) for i in range(len(self.rows))] if self.name is None else _names(self.table, self.rows, self.name)
        )


def point_columns(table: Table, options: Options) -> PointColumns:
    by_header = not all(map(str.isdigit, (*options.columns, options.label or "1")))
    headed = by_header or (_has_header(table, options.metric == "hamming") if table.headed is None else table.headed)
    rows = table.body if headed else table.rows
    check_size(len(rows))
    width = max(len(table.header.cells), len(rows[0].cells))
    if table.separator in " \t" and headed and width == len(table.header.cells) + 1:  # R leaves the corner out
        table = replace(table, rows=(Row(table.header.line, ("", *table.header.cells)), *rows))
    chosen = chosen_columns(table, options.columns)
    label = chosen_columns(table, [options.label])[0] if options.label else None
    if label in chosen:
        raise SpaceError(f"the column {options.label} is both the label and a coordinate; leave it out of --columns")
    free = [i for i in range(width) if i not in (*chosen, label)]
    name = _name_column(table, rows, headed, free) if width > 1 else None
    if label is None and headed and width > 1:
        label = next((i for word in _LABELS for i in free if heading(table.header.cell(i)) == word), None)
    return PointColumns(table, rows, headed, width, name, label)


def read_points(table: Table, options: Options) -> Parts:
    hamming = options.metric == "hamming"
    table, rows, headed, width, name, label = columns = point_columns(table, options)
    chosen = chosen_columns(table, options.columns)
    axes = chosen or [i for i in range(width) if i not in (name, label)]
    if not axes:
        raise SpaceError("the table has names and labels, but no coordinates; list them with --columns")
    if options.metric is None and (len(axes) > 1 or options.format is None):
        raise SpaceError(
            "the rows look like points with coordinates; choose their distance with --metric l1|l2|linf|hamming"
        )
    axes, notes = (axes, []) if chosen else _coordinates(table, rows, headed, axes, hamming)
    if label not in (None, name) and not chosen and not options.label:
        notes.append(f"took the column {table.header.cell(label or 0)} for labels, not for a coordinate; see --columns")
    for row in rows:
        if len(row.cells) > (len(table.header.cells) if headed else width):
            raise SpaceError(
                f"{table.place(row)}: this row has more cells than the first; quote any that holds the separator"
            )
    vectors = [_word(table, row, axes) if hamming else [table.number(row, i) for i in axes] for row in rows]
    names = columns.names()
    if hamming and width == 1 and len({row.cells[0] for row in rows}) == len(rows):
        names = [row.cells[0] for row in rows]
    parts = coordinate_parts(point_names(names, len(rows)), vectors, options.metric or "l1", options.repairs)
    return replace(parts, notes=(*notes, *parts.notes))


def _has_header(table: Table, hamming: bool) -> bool:
    first, below = table.header, table.body[:50]
    known = sum(heading(cell) in POINT_HEADINGS and (len(cell) > 1 or not hamming) for cell in first.cells)
    if any(map(is_numeric, first.cells)):  # pandas numbers the columns of an array
        numbered = first.cells[1:] == tuple(map(str, range(len(first.cells) - 1)))
        return numbered and (not first.cells[0] or heading(first.cells[0]) in _NAMES)
    if known or not first.cells[0] or not below:
        return bool(known or below)
    if not hamming or any(all(is_numeric(row.cell(i)) for row in below) for i in range(len(first.cells))):
        return True
    if len(first.cells) == 1:
        return len(first.cells[0]) != len(below[0].cells[0])
    # Symbols throughout: a header's words do not come up again, while the symbols below repeat.
    columns = [[row.cell(i) for row in table.body] for i in range(len(first.cells))]
    fresh = all(cell not in column for cell, column in zip(first.cells, columns, strict=True))
    return fresh and any(len(set(column)) < len(column) for column in columns)


def _name_column(table: Table, rows: Sequence[Row], headed: bool, free: list[int]) -> int | None:
    def distinct(column: int) -> bool:
        """Whether the column's cells all differ, and none is also a symbol in the next column."""
        cells = {row.cell(column) for row in rows}
        return len(cells) == len(rows) and cells.isdisjoint(row.cell(column + 1) for row in rows if not headed)

    if headed:
        for wanted in (*_NAMES, ""):
            for column in free:
                if heading(table.header.cell(column)) == wanted and (wanted or column == 0):
                    return column
    for column in free:
        textual = 2 * sum(not is_numeric(row.cell(column)) for row in rows) > len(rows)
        label = headed and heading(table.header.cell(column)) == "label"
        if (textual or label) and distinct(column) and (column == 0 or (label and textual)):
            return column
    return None


def _coordinates(
    table: Table, rows: Sequence[Row], headed: bool, axes: list[int], hamming: bool
) -> tuple[list[int], list[str]]:
    """The columns that are coordinates, with a note on any that is left out or doubtful."""
    words = [] if hamming or not headed else [i for i in axes if not any(is_numeric(row.cell(i)) for row in rows)]
    words = words if len(words) < len(axes) else []
    notes = [f"left out the column {table.header.cell(i) or i + 1}, which holds no number" for i in words]
    axes = [i for i in axes if i not in words]
    if headed and len(axes) > 1 and not table.header.cell(0):  # row names, beside a column of better ones
        axes = [i for i in axes if i != 0]
    for axis in axes if headed and len(axes) > 1 else ():
        if heading(table.header.cell(axis)) in (*_NAMES, *_LABELS):
            raise SpaceError(
                f"{table.place(table.header, axis)}: the column {table.header.cell(axis)} does not look like a "
                "coordinate; list those that are with --columns, such as --columns x,y"
            )
    named = headed and heading(table.header.cell(axes[0])) in ("x", "x1", "v1", "0") and len(axes) == 2
    if len(axes) > 1 and len(rows) > 2 and not named and not hamming and counts_rows(rows, axes[0]):
        notes.append(
            f"column {axes[0] + 1} counts the rows, and was taken as a coordinate; leave it out with --columns"
        )
    return axes, notes


def _word(table: Table, row: Row, axes: list[int]) -> Sequence[Fraction | str]:
    """The symbols of a row: its cells, or the characters of its one cell."""
    for axis in axes:
        if not row.cell(axis):
            raise SpaceError(f"{table.place(row, axis)}: a symbol is missing; fill it in")
    if len(axes) == 1:
        return row.cell(axes[0])
    return [row.cell(axis) for axis in axes]


def _names(table: Table, rows: Sequence[Row], column: int) -> list[str]:
    lines: dict[str, int] = {}
    for row in rows:
        name = row.cell(column)
        if not name:
            raise SpaceError(f"{table.place(row, column)}: this point has no name; give it one")
        if lines.setdefault(name, row.line) != row.line:
            raise SpaceError(f"{table.place(row)}: the point on line {lines[name]} is also named {name}; rename one")
    return list(lines)
