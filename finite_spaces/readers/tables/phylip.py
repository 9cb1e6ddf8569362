"""PHYLIP distance matrices: square or triangular, with names of ten characters or of any length, and wrapped rows."""

from collections.abc import Callable

from finite_spaces.errors import SpaceError
from finite_spaces.parts import Parts
from finite_spaces.readers.cells import is_numeric
from finite_spaces.readers.graphs.dimacs import is_count
from finite_spaces.readers.options import Options
from finite_spaces.readers.tables.matrices import grid_parts
from finite_spaces.readers.tables.matrix_shapes import Grid
from finite_spaces.readers.tables.table import Row, Table
from finite_spaces.readers.text import numbered_lines
from finite_spaces.storage import check_size


def read_phylip(text: str, source: str, options: Options) -> Parts:
    lines = list(numbered_lines(text, ("#",)))
    if not lines or not is_count(lines[0][1]):
        raise SpaceError("a PHYLIP distance matrix starts with a line that holds only the number of points")
    count = int(lines[0][1])
    check_size(count)
    records = _records(lines[1:], count, text)
    # The columns that row i fills: square, then lower and upper triangles with and without the diagonal.
    shapes: list[Callable[[int], range]] = [
        lambda i: range(count),
        lambda i: range(i + 1),
        lambda i: range(i),
        lambda i: range(i, count),
        lambda i: range(i + 1, count),
    ]
    faults: list[SpaceError] = []
    # A name such as `Sample 1` may pass for a name and a distance, so the first reading that is a space counts.
    for split in (_one_word_name, _ten_character_name, _name_before_gap):
        rows = [Row(line, split(record)) for line, record in records]
        for shape in shapes:
            if all(len(row.cells) == 1 + len(shape(i)) for i, row in enumerate(rows)):
                grid = Grid([row.cells[0] for row in rows], [(i, row, 1, shape(i).start) for i, row in enumerate(rows)])
                try:
                    return grid_parts(Table(source, tuple(rows), (), " ", options.decimal, ()), grid, options)
                except SpaceError as fault:
                    faults.append(fault)
    if faults:
        raise faults[-1]
    widths = [len(record.split()) - 1 for _, record in records]
    shape = max(shapes, key=lambda shape: sum(width == len(shape(i)) for i, width in enumerate(widths)))
    i = next(i for i, width in enumerate(widths) if width != len(shape(i)))
    raise SpaceError(f"line {records[i][0]}: expected a name and {len(shape(i))} distances, but there are {widths[i]}")


def _records(lines: list[tuple[int, str]], count: int, text: str) -> list[tuple[int, str]]:
    """The lines, with each that continues a row joined to it."""
    if len(lines) == count:
        return lines
    raw = text.split("\n")
    by_name = [not is_numeric(content.split()[0]) for _, content in lines]
    by_margin = [not raw[line - 1][0].isspace() for line, _ in lines]
    starts = by_margin if sum(by_margin) == count else by_name
    if sum(starts) != count or not starts[0]:
        raise SpaceError(f"{count} points are announced but {sum(starts)} rows have a name; give one whole matrix")
    records: list[tuple[int, list[str]]] = []
    for start, (line, content) in zip(starts, lines, strict=True):
        if start:
            records.append((line, []))
        records[-1][1].append(content)
    return [(line, " ".join([parts[0].ljust(10), *parts[1:]])) for line, parts in records]


def _one_word_name(record: str) -> tuple[str, ...]:
    return tuple(record.split())


def _ten_character_name(record: str) -> tuple[str, ...]:
    return (record[:10].strip(), *record[10:].split())


def _name_before_gap(record: str) -> tuple[str, ...]:
    name, _, rest = record.replace("\t", "  ").partition("  ")
    return (name, *rest.split())
