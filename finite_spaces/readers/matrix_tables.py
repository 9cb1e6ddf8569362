"""Tables that hold a matrix: full or triangular, with or without its diagonal and the names of rows and columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from finite_spaces.errors import SpaceError
from finite_spaces.graphs import Edge
from finite_spaces.matrices import matrix_parts, over_one_denominator
from finite_spaces.parts import Parts, point_names
from finite_spaces.readers.cells import is_numeric
from finite_spaces.readers.options import Graph, Options
from finite_spaces.readers.tables import Row, Table
from finite_spaces.storage import Array, check_size

BLANKS = frozenset(("", "-", "–", "—", ".", "NA", "N/A", "NaN", "nan"))
_ZERO, _BLANK = 0, 1


@dataclass(frozen=True)
class Grid:
    """Where a table holds each entry of a matrix."""

    names: Sequence[str]
    runs: Sequence[tuple[int, Row, int, int]]
    """For (i, row, k, j): the row's cells from the k-th on are the entries (i, j), (i, j + 1), ..."""
    order: Sequence[int] | None = None
    """The column of each row's point, if the columns are in another order than the rows."""
    evident: bool = True
    """Whether the table could hardly be anything but a matrix."""
    titled: bool = False
    """Whether the last of the table's titles is in truth the name of the first point."""


def find_grid(table: Table) -> Grid:
    """How the table is a matrix. Raises a SpaceError that says why, if it is not one."""
    rows = list(table.rows)
    if len(rows) > 1 and rows[0].cells == (str(len(rows) - 1),) and len(rows[1].cells) != 2:
        del rows[0]  # the number of points
    header = list(rows.pop(0).cells) if _has_header(rows) else []
    texts = sum(_is_name(row.cells[0]) for row in rows)
    firsts = [row.cells[0] for row in rows]
    labelled = 2 * texts > len(rows) or (header[1:] == firsts and bool(header))
    labelled |= (header[:1] == [""] and all(firsts)) or {len(row.cells) for row in rows} == {len(rows) + 1}
    labelled |= [len(row.cells) for row in rows] == list(range(2, len(rows) + 2)) and len(rows) > 2
    skip = int(labelled)
    labels = firsts if labelled else []
    spans = [_span(row, skip) for row in rows]
    widths = [len(span) for span in spans]
    count = len(rows)
    check_size(count)
    if (
        header
        and labelled
        and (not header[0] or (len(header) > max(widths) and header[0] not in labels and len(header) != count))
    ):
        del header[0]

    def has_diagonal(end: int) -> bool:
        return 2 * sum(_is_zero(row.cells[span[end]]) for row, span in zip(rows, spans, strict=True)) > count

    if widths == list(range(1, count + 1)) and not has_diagonal(-1) and (count > 1 or labelled == bool(header)):
        # The first point has no row. Its name is in the header, or stands alone above the table.
        if all(span.start == skip for span in spans) and not (labelled and header == labels):
            above = [title.cells[0] for title in table.titles[-1:] if len(title.cells) == 1]
            names = [*(header or above)[:1], *labels] if labelled else header
            runs = [(i + 1, row, skip, 0) for i, row in enumerate(rows)]
            return Grid(_checked(table, names, count + 1), runs, evident=count > 2 or labelled, titled=labelled)
    if widths == list(range(count, 0, -1)) and count > 1 and not has_diagonal(0):
        names = [*labels, *header[-1:]] if labelled else header  # the last point has no row
        runs = [(i, row, spans[i].start, i + 1) for i, row in enumerate(rows)]
        return Grid(_checked(table, names, count + 1), runs, evident=count > 2 or labelled)
    for gap in (0, 1):
        if widths == list(range(count - gap, -gap, -1)):
            runs = [(i, row, spans[i].start, i + gap) for i, row in enumerate(rows)]
            return _named(table, header, labels, runs, count > 1)
    for row in rows:
        if len(row.cells) - skip > count:
            raise SpaceError(
                f"{table.place(row)}: this row has {len(row.cells) - skip} entries, but a matrix with {count} rows "
                "has as many columns; is a row missing?"
            )
    zeros = sum(_is_zero(row.cell(skip + i)) or row.cell(skip + i) in BLANKS for i, row in enumerate(rows))
    square = max(widths) >= count - 1 and count > 1
    evident = square and ((bool(labels) and set(header) == set(labels)) or zeros >= count - (count > 3))
    if evident and count <= 4 and not header and max(widths) < count and min(widths) > 0:
        evident = False  # so few rows of an edge list also leave the diagonal empty
    return _named(table, header, labels, [(i, row, skip, 0) for i, row in enumerate(rows)], evident)


def _is_name(cell: str) -> bool:
    return cell not in BLANKS and not is_numeric(cell)


def _is_zero(cell: str) -> bool:
    return is_numeric(cell) and not cell.lower().partition("e")[0].partition("/")[0].strip("+-0., ")


def _span(row: Row, skip: int) -> range:
    """The columns from the row's first entry to its last."""
    start, stop = skip, len(row.cells)
    while start < stop and row.cells[start] in BLANKS:
        start += 1
    while start < stop and row.cells[stop - 1] in BLANKS:
        stop -= 1
    return range(start, stop)


def _has_header(rows: Sequence[Row]) -> bool:
    if len(rows) < 2:
        return False
    first, second = rows[0].cells, rows[1]
    if 2 * sum(map(_is_name, first[1:])) > len(first) - 1 or (len(rows) == 2 and not first[0]):
        return True
    # Points named by numbers: the header repeats the first column, or is the one row too many.
    if list(first[1:]) == [row.cells[0] for row in rows[1:]] and len(first) > 1:
        return _is_name(first[0]) or (not first[0] and (second.cell(1) not in BLANKS or len(second.cells) == 1))
    return len(first) == len(rows) - 1 and len(set(first)) == len(first) > 1 and _is_zero(rows[-1].cells[-1])


def _checked(table: Table, names: Sequence[str], count: int) -> Sequence[str]:
    if names and (len(names) != count or not all(names)):
        named = sum(map(bool, names))
        raise SpaceError(
            f"{table.place(table.header)}: the matrix has {count} points but {named} names; name each once"
        )
    return names or [str(i) for i in range(count)]


def _named(
    table: Table, header: list[str], labels: list[str], runs: list[tuple[int, Row, int, int]], evident: bool
) -> Grid:
    names = _checked(table, labels or header, len(runs))
    # R turns 1 into X1 and "New York" into New.York in a header, and a triangle may leave one name out.
    plain, wanted = ([_plain(name) for name in side] for side in (header, names))
    if not header or header == names or plain in (wanted, wanted[:-1], wanted[1:]):
        return Grid(names, runs, evident=evident)
    _checked(table, header, len(runs))
    column = {name: j for j, name in enumerate(header)}
    if set(header) == set(names):
        return Grid(names, runs, [column[name] for name in names], evident)
    if any(name in column for name in names):
        i = next(i for i, name in enumerate(names) if name not in column)
        raise SpaceError(f"{table.place(runs[i][1])}: the row {names[i]} has no column of that name; make them agree")
    return Grid(names, runs, evident=evident)


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold())).removeprefix("x")


def grid_parts(table: Table, grid: Grid, options: Options) -> Parts:
    """The space whose distances the grid holds."""
    points = point_names(grid.names, len(grid.names))
    codes, values = _coded(table, grid)
    blank = codes == _BLANK
    for empty_half in (np.tril, np.triu):
        if not empty_half(~blank & (codes != _ZERO)).any():  # one triangle is given, and the other is blank or 0
            mirrored = empty_half(np.ones_like(blank))
            codes, blank = np.where(mirrored, codes.T, codes), np.where(mirrored, blank.T, blank)
            break
    np.fill_diagonal(blank, False)
    if blank.any():
        i, j = divmod(int(blank.argmax()), len(blank))
        row = next((row for at, row, _, _ in grid.runs if at == i), table.header)
        raise SpaceError(f"{table.place(row)}: the distance from {points[i]} to {points[j]} is missing; fill it in")
    if (
        len(points) > 3
        and 4 * np.count_nonzero(codes == _ZERO) > codes.size + 4 * len(points)
        and not options.repairs.merge_duplicates
    ):
        raise SpaceError(
            "many distinct points are at distance zero; if 0 means that there is no edge, pass --format adjacency, "
            "and if they are duplicates, pass --merge-duplicates"
        )
    numerators, denominator = over_one_denominator(values)
    matrix = numerators[codes]
    del codes, blank
    return matrix_parts(points, matrix, denominator, options.repairs)


def adjacency_graph(table: Table, grid: Grid, options: Options) -> Graph:
    """The graph whose weights the grid holds, where 0 or a blank is no edge."""
    codes, values = _coded(table, grid)
    present = codes > _BLANK
    triangular = not np.tril(present, -1).any() or not np.triu(present, 1).any()
    lines = {i: row.line for i, row, _, _ in grid.runs}
    edges = [
        Edge(
            i,
            j,
            None if options.unweighted else values[codes[i, j]],
            lines[i],
            not triangular and codes[i, j] != codes[j, i],
        )
        for i, j in np.argwhere(present).tolist()
    ]
    return Graph(grid.names, edges)


def _coded(table: Table, grid: Grid) -> tuple[Array, list[Fraction]]:
    """The matrix as positions in a list of values, so that each distinct text is read and held once."""
    values = [Fraction(0), Fraction(0)]
    of_value = {(0, 1): _ZERO}
    of_text = dict.fromkeys(BLANKS, _BLANK)
    codes = np.full((len(grid.names),) * 2, _BLANK, dtype=np.int32)
    for i, row, start, j in grid.runs:
        cells = row.cells[start : start + len(codes) - j]
        if not all(map(of_text.__contains__, cells)):
            for column, cell in enumerate(cells, start):
                if cell not in of_text:
                    value = table.number(row, column)
                    of_text[cell] = of_value.setdefault(value.as_integer_ratio(), len(values))
                    if of_text[cell] == len(values):
                        values.append(value)
        codes[i, j : j + len(cells)] = list(map(of_text.__getitem__, cells))
    return codes if grid.order is None else codes[:, grid.order], values
