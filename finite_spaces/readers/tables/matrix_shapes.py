"""How a table holds a matrix: full or triangular, with or without its diagonal and the names of rows and columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb, isqrt

from finite_spaces.errors import SpaceError
from finite_spaces.readers.cells import BLANKS, is_numeric, is_word
from finite_spaces.readers.tables.table import Row, Table
from finite_spaces.storage import check_size

_RESIDUE = re.compile(r"-?[1-9](\.[0-9]+)?[eE]-1[5-7]")


@dataclass(frozen=True)
class Grid:
    """Where a table holds each entry of a matrix."""

    names: Sequence[str]
    runs: Sequence[tuple[int, Row, int, int]]
    """For (i, row, k, j): the row's cells from the k-th on are the entries (i, j), (i, j + 1), ..."""
    evident: bool = True
    """Whether the table could hardly be anything but a matrix."""
    titled: bool = False
    """Whether the last of the table's titles is in truth the name of the first point."""


def find_grid(table: Table) -> Grid:
    """How the table is a matrix. Raises a SpaceError that says why, if it is not one."""
    if size := condensed_size(table):
        return _condensed(table, size)
    rows = _in_row_order(list(table.rows))
    if len(rows) > 1 and rows[0].cells == (str(len(rows) - 1),) and len(rows[1].cells) != 2:
        del rows[0]  # the number of points
    header = list(rows.pop(0).cells) if (_has_header(rows) if table.headed is None else table.headed) else []
    check_size(count := len(rows))
    labels = _labels(rows, header)
    skip = int(bool(labels))
    spans = [_span(row, skip) for row in rows]
    widths = [len(span) for span in spans]
    if (
        labels
        and header
        and (not header[0] or (len(header) > count and header[0] not in labels and _is_corner(header, labels, rows)))
    ):
        del header[0]
    numeric = all(is_numeric(row.cells[span[0]]) for row, span in zip(rows[-3:], spans[-3:], strict=True) if span)
    evident = numeric and (count > 2 or (bool(labels) and count > 1))

    def has_diagonal(end: int) -> bool:
        return 2 * sum(_is_zero(row.cells[span[end]]) for row, span in zip(rows, spans, strict=True)) >= count

    if widths == list(range(1, count + 1)) and not has_diagonal(-1) and header != (labels or None):
        # The first point has no row. Its name is in the header, or stands alone above the table.
        above = [title.cells[-1] for title in table.titles[-1:] if not any(title.cells[:-1])]
        names = [*(header or above)[:1], *labels] if labels else header
        runs = [(i + 1, row, skip, 0) for i, row in enumerate(rows)]
        return Grid(_checked(table, names, count + 1), runs, evident, titled=bool(labels) and not header)
    if widths == list(range(count, 0, -1)) and not has_diagonal(0) and header != (labels or None):
        names = [*labels, *header[-1:]] if labels else header  # the last point has no row
        runs = [(i, row, spans[i].start, i + 1) for i, row in enumerate(rows)]
        return Grid(_checked(table, names, count + 1), runs, evident)
    agreed = _agreed(table, header, labels, rows)
    for gap in (0, 1):  # an upper triangle, with its diagonal or without
        if widths == list(range(count - gap, -gap, -1)):
            return Grid(
                agreed, [(i, row, spans[i].start, i + gap) for i, row in enumerate(rows)], numeric and count > 1
            )
    zeros = sum(_is_zero(row.cell(skip + i)) for i, row in enumerate(rows))
    blanks = sum(row.cell(skip + i) in BLANKS for i, row in enumerate(rows))
    evident = (bool(labels) and header == labels) or zeros >= count - (count > 3) or (blanks == count and evident)
    square = max(widths) >= count - 1 and (count > 1 or widths == [1])
    return Grid(agreed, [(i, row, skip, 0) for i, row in enumerate(rows)], numeric and square and evident)


def condensed_size(table: Table) -> int | None:
    """The number of points, if the table is one row or column with as many positive numbers as they have pairs."""
    if len(table.rows) > 1 and any(len(row.cells) > 1 for row in table.rows):
        return None
    cells = [cell for row in table.rows for cell in row.cells]
    size = (1 + isqrt(1 + 8 * len(cells))) // 2
    fits = size > 2 and comb(size, 2) == len(cells) and all(map(is_numeric, cells)) and not _is_zero(cells[0])
    return size if fits else None


def _condensed(table: Table, size: int) -> Grid:
    check_size(size)
    cells = (Row(row.line, (cell,)) for row in table.rows for cell in row.cells)
    runs = [(i, row, 0, j) for (i, j), row in zip(combinations(range(size), 2), cells, strict=True)]
    return Grid([str(i) for i in range(size)], runs, evident=False)


def _is_zero(cell: str) -> bool:
    """Whether the cell is 0, or what rounding leaves of it, such as 2.2e-16."""
    if _RESIDUE.fullmatch(cell):
        return True
    return is_numeric(cell) and not cell.lower().partition("e")[0].partition("/")[0].strip("+-0., ")


def _span(row: Row, skip: int) -> range:
    """The columns from the row's first entry to its last."""
    start, stop = skip, len(row.cells)
    while start < stop and row.cells[start] in BLANKS:
        start += 1
    while start < stop and row.cells[stop - 1] in BLANKS:
        stop -= 1
    return range(start, stop)


def _in_row_order(rows: list[Row]) -> list[Row]:
    """If the header names every row, put the names first and the columns in their order, and leave out remarks."""
    header, *body = rows
    column = {cell: j for j, cell in enumerate(header.cells)}
    width = max(len(row.cells) for row in rows)
    for side in (0, width - 1) if len(body) > 1 else ():
        labels = [row.cell(side) for row in body]
        if is_numeric(header.cell(side)) or len(set(labels)) < len(labels) or not all(labels):
            continue
        cornerless = header.cell(side) in labels
        if cornerless and (side or any(len(row.cells) != len(header.cells) + 1 for row in body)):
            continue
        order = [side, *(column.get(label, side - cornerless) + cornerless for label in labels)]
        others = set(range(width)).difference(order)
        if len(set(order)) < len(order) or any(is_numeric(row.cell(j)) for j in others for row in body):
            continue
        if order != list(range(width)) and (is_word(labels[0]) or _is_zero(body[0].cell(order[1]))):
            return [Row(header.line, ("", *labels)), *(Row(row.line, tuple(map(row.cell, order))) for row in body)]
    return rows


def _has_header(rows: Sequence[Row]) -> bool:
    if len(rows) < 2:
        return False
    first, second = rows[0].cells, rows[1]
    if 2 * sum(map(is_word, first[1:])) > len(first) - 1 or (len(rows) == 2 and not first[0] and second.cell(1)):
        return True
    if not first[0] and all(len(row.cells) == len(rows) and _is_zero(row.cells[i]) for i, row in enumerate(rows) if i):
        return True  # an empty corner, and a zero diagonal beside the row names
    # Points named by numbers: the header repeats the first column, or is the one row too many.
    if list(first[1:]) == [row.cells[0] for row in rows[1:]] and len(set(first)) == len(first):
        if first[0]:
            return is_word(first[0]) and first[0].lower() not in ("inf", "n/a") and all(map(str.isdigit, first[1:]))
        counting = all(name == str(i) for i, name in enumerate(first[1:], first[1] != "0"))
        return counting or second.cell(1) not in BLANKS or len(second.cells) == 1
    return len(first) == len(rows) - 1 and len(set(first)) == len(first) > 1 and _is_zero(rows[-1].cells[-1])


def _labels(rows: Sequence[Row], header: list[str]) -> list[str]:
    """The first column, if it names the rows."""
    firsts, lengths, count = [row.cells[0] for row in rows], [len(row.cells) for row in rows], len(rows)
    if (
        2 * sum(map(is_word, firsts)) > count
        or (header and header[1:] == firsts)
        or (header[:1] == [""] and all(firsts))
    ):
        return firsts
    one_column_more = set(lengths) == {count + 1} or (lengths == list(range(2, count + 2)) and count > 2)
    return firsts if one_column_more and len(set(firsts)) == count and all(map(str.isdigit, firsts)) else []


def _is_corner(header: list[str], labels: list[str], rows: Sequence[Row]) -> bool:
    """Whether the first word of the header heads the names, and is not the point whose row a triangle leaves out."""
    return header[1:] != labels or len(rows[0].cells) != 2 or _is_zero(rows[0].cells[1])


def _checked(table: Table, names: Sequence[str], count: int) -> Sequence[str]:
    if names and (len(names) != count or not all(names)):
        named = sum(map(bool, names))
        raise SpaceError(f"{table.place(table.header)}: the matrix has {count} rows but {named} names; name each once")
    return names or [str(i) for i in range(count)]


def _agreed(table: Table, header: list[str], labels: list[str], rows: Sequence[Row]) -> Sequence[str]:
    """The names of the points of a square matrix, on which its header and its first column must not disagree."""
    for row in rows:
        if (entries := len(row.cells) - bool(labels)) > len(rows):
            raise SpaceError(
                f"{table.place(row)}: the matrix is not square: this row has {entries} entries, "
                f"and there are {len(rows)} rows; is a row missing?"
            )
    names = _checked(table, labels or header, len(rows))
    # R turns 1 into X1 and "New York" into New.York in a header, and a triangle may leave one name out.
    columns, wanted = ([_plain(name) for name in side] for side in (header, names))
    if columns not in (wanted, wanted[:-1], wanted[1:]) and not set(columns).isdisjoint(wanted):
        _checked(table, header, len(rows))
        i = next(i for i, name in enumerate(wanted) if name != columns[i])
        raise SpaceError(
            f"{table.place(rows[i])}: this row is {names[i]}, but its column is {header[i]}; make them agree"
        )
    return names


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold())).removeprefix("x")
