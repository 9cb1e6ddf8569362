"""The numbers of a table that holds a matrix, as distances or as the weights of edges."""

from fractions import Fraction

import numpy as np

from finite_spaces.errors import SpaceError
from finite_spaces.graphs import Edge
from finite_spaces.matrices import matrix_parts, over_one_denominator
from finite_spaces.parts import Parts, point_names
from finite_spaces.readers.cells import BLANKS
from finite_spaces.readers.options import Graph, Options
from finite_spaces.readers.tables.matrix_shapes import Grid
from finite_spaces.readers.tables.table import Table
from finite_spaces.storage import Array

_ZERO, _BLANK = 0, 1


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
    return codes, values
