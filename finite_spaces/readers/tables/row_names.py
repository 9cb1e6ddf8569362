"""The columns of row names that pandas and R put before a table, once for each time that it was saved."""

import re
from collections.abc import Sequence
from dataclasses import replace

from finite_spaces.readers.cells import is_word
from finite_spaces.readers.tables.table import Row, Table

#: What pandas and readr call a column of row names when they read it back as data, and what `reset_index` calls it.
_READ_BACK = re.compile(r"Unnamed: 0(\.\d+)*|\.\.\.\d+")
_RESET = ("index", "level_0")
#: R's name for it, which may also be a coordinate.
_READ_BACK_BY_R = re.compile(r"X(\.\d+)?")


def row_name_columns(table: Table) -> int:
    """How many of the first columns only name the rows."""
    columns = range(len(table.header.cells) - 1 if table.body and table.headed is not False else 0)
    return next((column for column in columns if not _names_rows(table, column)), len(columns))


def with_oldest_row_names(table: Table) -> Table:
    """The table with at most one such column, under an empty heading, and a note on the others."""
    count, header = row_name_columns(table), table.header
    if not (headings := [cell for cell in header.cells[:count] if cell]):
        return table
    rows = (Row(row.line, row.cells[count - 1 :]) for row in table.body)
    note = f"took {' and '.join(headings)} for row names from an earlier saving, not for data; see --columns"
    return replace(table, rows=(Row(header.line, ("", *header.cells[count:])), *rows), notes=(*table.notes, note))


def counts_rows(rows: Sequence[Row], column: int) -> bool:
    """Whether the column reads 0, 1, 2, ... or 1, 2, 3, ..."""
    return all(row.cell(column) == str(i) for i, row in enumerate(rows, rows[0].cell(column) == "1"))


def _names_rows(table: Table, column: int) -> bool:
    name, *others = table.header.cells[column:]
    if _READ_BACK.fullmatch(name) or (not name and column == 0):
        return True
    if len({row.cell(column) for row in table.body}) < len(table.body):
        return False
    if name in _RESET:
        return column > 0
    if not _READ_BACK_BY_R.fullmatch(name) or "Y" in others:
        return False
    if {"x", "V1", "X1", "X"}.intersection(others):  # That is the first coordinate, so this is none.
        return True
    return column > 0 and all(row.cell(column) == row.cell(0) or is_word(row.cell(column)) for row in table.body)
