"""Tables that list points: a row each, with its coordinates and perhaps its name."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from finite_spaces.coordinates import coordinate_parts
from finite_spaces.errors import SpaceError
from finite_spaces.parts import Parts, point_names
from finite_spaces.readers.cells import is_numeric
from finite_spaces.readers.options import Options
from finite_spaces.readers.tables.edges import chosen_columns
from finite_spaces.readers.tables.table import Row, Table, heading
from finite_spaces.storage import check_size

_NAMES = ("point", "name", "id", "node", "city", "site", "station", "sample", "index", "no", "nr", "#", "unnamed0")
_WORDS = ("word", "codeword", "sequence", "string", "bits", "code")
POINT_HEADINGS = (*_NAMES, *_WORDS, "label", "x", "y", "z", "x1", "x2")


def read_points(table: Table, options: Options) -> Parts:
    hamming = options.metric == "hamming"
    headed = _has_header(table, hamming) or not all(map(str.isdigit, options.columns))
    rows = table.body if headed else table.rows
    check_size(len(rows))
    width = max(len(table.header.cells), len(rows[0].cells))
    if table.separator == " " and headed and width == len(table.header.cells) + 1:  # R leaves the corner out
        table = replace(table, rows=(Row(table.header.line, ("", *table.header.cells)), *rows))
    chosen = chosen_columns(table, options.columns)
    name = _name_column(table, rows, headed, [i for i in range(width) if i not in chosen]) if width > 1 else None
    axes = chosen or [i for i in range(width) if i != name]
    if options.metric is None and (len(axes) > 1 or options.format is None):
        raise SpaceError(
            "the rows look like points with coordinates; choose their distance with --metric l1|l2|linf|hamming"
        )
    axes, notes = (axes, []) if chosen else _coordinates(table, rows, headed, axes, hamming)
    for row in rows:
        if len(row.cells) > (len(table.header.cells) if headed else width):
            raise SpaceError(
                f"{table.place(row)}: this row has more cells than the first; quote any that holds the separator"
            )
    vectors = [_word(table, row, axes) if hamming else [table.number(row, i) for i in axes] for row in rows]
    names = [str(i) for i in range(len(rows))] if name is None else _names(table, rows, name)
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
    for axis in axes if headed and len(axes) > 1 else ():
        if heading(table.header.cell(axis)) in (*_NAMES, "label", "class"):
            raise SpaceError(
                f"{table.place(table.header, axis)}: the column {table.header.cell(axis)} does not look like a "
                "coordinate; list those that are with --columns, such as --columns x,y"
            )
    if len(axes) > 2 and len(rows) > 3 and all(row.cell(axes[0]) == str(i) for i, row in enumerate(rows, 1)):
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
