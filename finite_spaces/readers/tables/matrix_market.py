"""Matrix Market, which SciPy's `mmwrite` and R's `writeMM` write: a sparse matrix is a graph, a dense one distances."""

from finite_spaces.errors import SpaceError
from finite_spaces.graphs import Edge
from finite_spaces.parts import Parts
from finite_spaces.readers.graphs.attributes import weight_on_line
from finite_spaces.readers.graphs.dimacs import is_count, numbers_as_names, position
from finite_spaces.readers.options import Graph, Options
from finite_spaces.readers.tables.matrices import grid_parts
from finite_spaces.readers.tables.matrix_shapes import Grid
from finite_spaces.readers.tables.table import Row, Table
from finite_spaces.readers.text import numbered_lines

BANNER = "%%matrixmarket"


def read_matrix_market(text: str, source: str, options: Options) -> Graph | Parts:
    banner = text.partition("\n")[0].lower().split()
    rows = [Row(line, tuple(content.split())) for line, content in numbered_lines(text, ("%",))]
    if banner[:2] != [BANNER, "matrix"] or banner[-1] not in ("general", "symmetric") or "complex" in banner:
        raise SpaceError("line 1: expected a banner such as %%MatrixMarket matrix coordinate real symmetric")
    sparse, symmetric = "coordinate" in banner, banner[-1] == "symmetric"
    size, *entries = rows or [Row(1, ())]
    if len(size.cells) != 2 + sparse or not all(map(is_count, size.cells)) or size.cells[0] != size.cells[1]:
        raise SpaceError(f"line {size.line}: expected the size of a square matrix")
    count = len(names := numbers_as_names(int(size.cells[0])))
    columns = [range(j * symmetric, count) for j in range(count)]
    announced = int(size.cells[2]) if sparse else sum(map(len, columns))
    if len(entries) != announced:
        raise SpaceError(f"{announced:,} entries are announced but {len(entries):,} are listed; is the file whole?")
    width = (2 if "pattern" in banner else 3) if sparse else 1
    for row in entries:
        if len(row.cells) != width:
            raise SpaceError(f"line {row.line}: expected {width} numbers, but there are {len(row.cells)}")
    if sparse:
        return Graph(names, _edges(entries, count, symmetric, options))
    places = ((i, j) for j, column in enumerate(columns) for i in column)
    grid = Grid(names, [(i, row, 0, j) for (i, j), row in zip(places, entries, strict=True)])
    return grid_parts(Table(source, tuple(rows), (), " ", "point", ()), grid, options)


def _edges(entries: list[Row], count: int, symmetric: bool, options: Options) -> list[Edge]:
    """A general matrix is undirected if it has only one triangle, or where it equals its transpose."""
    edges = []
    for line, (u, v, *value) in entries:
        weight = weight_on_line(value[0], line) if value and not options.unweighted else None
        edges.append(Edge(position(u, count, line), position(v, count, line), weight, line))
    arcs = {edge[:3] for edge in edges}
    if symmetric or len({u < v for u, v, _ in arcs if u != v}) < 2:
        return edges
    return [edge._replace(directed=(edge[1], edge[0], edge[2]) not in arcs) for edge in edges]
