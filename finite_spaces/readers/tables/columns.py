"""Columns known by their numbers: in `--columns`, and in the headers that pandas and R make up."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from finite_spaces.errors import SpaceError
from finite_spaces.readers.cells import is_numeric, is_word, number_with
from finite_spaces.readers.tables.table import Row, Table

_RANGE = re.compile(r"([0-9]{1,9}) ?(?:-|–|:|\.\.) ?([0-9]{1,9})")


def spelled_out(table: Table, columns: Sequence[str]) -> tuple[str, ...]:
    """The columns with each range such as `1-3` as 1, 2, 3, unless a column has that name."""
    width = max(len(row.cells) for row in table.rows)
    names: list[str] = []
    for name in columns:
        if name in table.header.cells or not (ends := _RANGE.fullmatch(name)):
            names.append(name)
        elif 1 <= int(ends[1]) <= int(ends[2]) <= width:
            names += map(str, range(int(ends[1]), int(ends[2]) + 1))
        else:
            raise SpaceError(f"there are no columns {name}; they are numbered from 1 to {width}")
    return tuple(names)


def chosen_columns(table: Table, columns: Sequence[str]) -> list[int]:
    """The columns with these headers, or with these numbers from 1."""
    width = max(len(row.cells) for row in table.rows)
    numbers = {str(i + 1): i for i in range(width)}
    return [numbers[name] if name in numbers else table.column(name) for name in columns]


def has_made_up_names(table: Table) -> bool:
    """Whether the header has R's V1 and V2, which say nothing of what the columns hold."""
    return {"V1", "V2"} <= {cell.upper() for cell in table.header.cells}


def with_numbered_header(table: Table, edges: bool) -> Table:
    """The table with a first row 0, 1, ... taken for pandas' header or for data, and a note where that is a guess."""
    first, body = table.header, table.body
    if edges and table.headed is None and first.cells[2:] == ("0",) and body and _has_other_ends(first, body):
        return replace(table, headed=True)  # A stacked matrix, whose one column of values pandas calls 0.
    start = int(not is_numeric(first.cells[0]))  # after the row names
    count = len(list(takewhile(lambda pair: pair[1] == str(pair[0]), enumerate(first.cells[start:]))))
    rest = range(start + count, len(first.cells))
    if table.headed is not None or not body or not count or not all(is_word(first.cells[i]) for i in rest):
        return table
    if not first.cells[0] or any(all(is_numeric(row.cell(i)) for row in body) for i in (*range(start), *rest)):
        return replace(table, headed=True)  # A word stands above numbers.
    if start or rest:
        return table
    shown = ",".join(first.cells[:3]) + ",..." * (count > 3)
    if count > 1 and _stands_apart(first, body, edges):
        note = f"took line {first.line} ({shown}) for a header of column numbers; if it is data, pass --no-header"
        return replace(table, headed=True, notes=(*table.notes, note))
    if count > 2 or not edges:
        note = f"took line {first.line} ({shown}) for data; if it is a header of column numbers, pass --header"
        return replace(table, notes=(*table.notes, note))
    return table


def _has_other_ends(first: Row, body: Sequence[Row]) -> bool:
    return set(first.cells[:2]).isdisjoint(end for row in body for end in row.cells[:2])


def _stands_apart(first: Row, body: Sequence[Row], edges: bool) -> bool:
    """Whether the first row is written unlike all the others, or lies far from them."""
    columns = [[row.cell(i) for row in body] for i in range(len(first.cells))]
    if len(body) < 2:
        return False
    if any(all(map(is_word, cells)) or all("." in cell or "," in cell for cell in cells) for cells in columns):
        return True
    if edges:
        return _has_other_ends(first, body)
    for own, cells in enumerate(columns):
        values = [value for cell in cells if (value := number_with(cell, "point")) is not None]
        if len(values) < 3 or abs(2 * own - min(values) - max(values)) <= 3 * (max(values) - min(values)):
            return False  # It is nearer to the others than they are to each other.
    return True
