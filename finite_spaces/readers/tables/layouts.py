"""Whether a table holds edges, a matrix or points. Where its content does not settle that, the user is asked."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from finite_spaces.errors import SpaceError
from finite_spaces.parts import Parts
from finite_spaces.readers.cells import is_numeric, is_word
from finite_spaces.readers.graphs.attributes import WEIGHT_NAMES
from finite_spaces.readers.graphs.dimacs import is_count, read_orlib
from finite_spaces.readers.options import Graph, Options
from finite_spaces.readers.tables.columns import has_made_up_names, spelled_out, with_numbered_header
from finite_spaces.readers.tables.edges import EDGE_HEADINGS, has_header, named_ends, read_edges
from finite_spaces.readers.tables.matrices import adjacency_graph, grid_parts
from finite_spaces.readers.tables.matrix_shapes import condensed_size, find_grid
from finite_spaces.readers.tables.points import POINT_HEADINGS, PointColumns, point_columns, read_points
from finite_spaces.readers.tables.row_names import with_oldest_row_names
from finite_spaces.readers.tables.table import Row, Table, heading, parse_table

LAYOUTS = ("edges", "matrix", "adjacency", "points")

Content = TypeVar("Content", Graph, Parts)


def read_table_space(text: str, source: str, options: Options) -> Graph | Parts:
    expected = {"edges": EDGE_HEADINGS, "points": POINT_HEADINGS, None: EDGE_HEADINGS}
    layout = options.format or (None if options.metric is None else "points")
    table, options = _parsed(text, source, expected.get(layout, ()), options)
    if options.format is None and layout == "points" and named_ends(table) and not has_made_up_names(table):
        raise SpaceError("the header says that the rows are edges, but --metric is for points; leave it out")
    if layout is None and _is_orlib(table) and int(table.header.cells[1]) > max(20, int(table.header.cells[0])):
        note = "read as an OR-Library graph, since the first line counts the points and the edges; see --format"
        return replace(read_orlib(text, options), notes=[note])
    _refuse_total(table)
    layout = layout or _layout(table, options)
    if layout in ("edges", "points"):
        table = with_numbered_header(table, edges=layout == "edges")
    if layout == "edges":
        return _noted(read_edges(table, options), table, table.titles)
    if layout == "points":
        return _noted(read_points(table, options), table, table.titles)
    grid = find_grid(table)
    if all(map(is_numeric, grid.names)) and not all(map(str.isdigit, grid.names)):
        table = replace(table, notes=(*table.notes, f"took numbers such as {grid.names[0]} for the names of points"))
    titles = table.titles[:-1] if grid.titled else table.titles
    if layout == "adjacency":
        return _noted(adjacency_graph(table, grid, options), table, titles)
    return _noted(grid_parts(table, grid, options), table, titles)


def labelled_points(text: str, source: str, options: Options) -> PointColumns:
    """Where a table of points has their names and labels, as `read_table_space` finds them."""
    table, options = _parsed(text, source, POINT_HEADINGS, options)
    return point_columns(with_numbered_header(table, edges=False), options)


def _parsed(text: str, source: str, expected: Collection[str], options: Options) -> tuple[Table, Options]:
    """Where the user chooses columns, each stays as it is in the file."""
    table = replace(parse_table(text, source, expected=expected, decimal=options.decimal), headed=options.header)
    if options.columns or (options.weight or options.label or "").isdigit():
        return table, replace(options, columns=spelled_out(table, options.columns))
    return with_oldest_row_names(table), options


def _noted(content: Content, table: Table, titles: tuple[Row, ...]) -> Content:
    skipped: list[str] = [f"took line {title.line} for a title" for title in titles]
    return replace(content, notes=(*skipped, *table.notes, *content.notes))


def _refuse_total(table: Table) -> None:
    last = table.rows[-1]
    total = heading(last.cells[0]) in ("total", "totals", "grandtotal") and not is_word(last.cell(1))
    if total and not any(last.cells[0] in row.cells[:2] for row in table.rows[:-1]):
        raise SpaceError(f"{table.place(last)}: this looks like a row of totals; remove it, or rename the point")


def _is_orlib(table: Table) -> bool:
    head = table.header.cells
    if len(head) != 3 or not all(map(is_count, head)) or int(head[1]) != len(table.body):
        return False
    return all(is_count(end) and 1 <= int(end) <= int(head[0]) for row in table.body for end in row.cells[:2])


def _may_be_edges(table: Table) -> bool:
    """Whether the columns V1 and V2 hold names or whole numbers."""
    ends = {row.cell(i) for row in table.body for i in named_ends(table) or ()}
    return bool(ends) and all(is_word(cell) or re.fullmatch(r"\d+(\.0*)?", cell) for cell in ends)


def _layout(table: Table, options: Options) -> str:
    first = table.header.cells
    made_up = has_made_up_names(table)
    edges = named_ends(table) is not None
    named_twice = set(first) & {row.cells[0] for row in table.body}
    with suppress(SpaceError):
        if (not edges or made_up or len(named_twice) > 1) and find_grid(table).evident:
            return "matrix"
    if made_up and not (options.weight or options.unweighted or options.columns or _may_be_edges(table)):
        return "points"
    if edges or options.weight is not None or options.unweighted:
        return "edges"
    if len(first) > 3 and 2 * len(named_twice) >= len(first) and not any(map(is_numeric, first)):
        return "matrix"  # though a faulty one, whose reader will say how
    headed = has_header(with_numbered_header(table, edges=True))
    rows = table.body if headed else table.rows
    if headed and "x" in map(heading, first):
        return "points"
    if not first[0] and {row.cell(1) for row in rows if is_word(row.cell(1))} & {row.cell(2) for row in rows}:
        return "edges"
    width = max(len(row.cells) for row in rows)
    textual = [any(is_word(row.cell(i)) for row in rows) for i in range(min(width, 3))]
    sources, targets = ({row.cell(i) for row in rows} for i in (0, 1))
    if textual[1:2] == [True] and (width <= 3 or len(sources & targets) > 0) and (textual[0] or sources & targets):
        return "edges"
    if headed and any(heading(cell) in WEIGHT_NAMES[:-1] for cell in first) and width > 2:
        if sources & targets and heading(first[2]) in WEIGHT_NAMES:
            return "edges"
        raise SpaceError(
            f"{table.place(table.header)}: the columns {', '.join(first[:8])} look like a long table of distances, but "
            "the header does not say which are the two ends; name them and the length with --columns FROM,TO,LENGTH "
            "and --format edges to use shortest paths, which also fill in the pairs that the table leaves out"
        )
    readings = ["points (--format points with --metric l1|l2|linf|hamming)"]
    if width in (2, 3):
        readings.insert(0, "edges (--format edges)")
    if abs(width - len(rows)) <= 1 and width > 1:
        readings.insert(0, "a distance matrix (--format matrix)")
    if condensed_size(table):
        readings.insert(0, "the condensed distances of SciPy's pdist (--format matrix)")
    if _is_orlib(table):
        readings.insert(0, "an OR-Library graph (--format orlib)")
    if len(readings) == 1:
        raise SpaceError(
            f"a table of {len(rows)} × {width} cells is not a square matrix, and has no header such as "
            f"source,target,weight; read it as {readings[0]}, or as edges (--format edges with --columns)"
        )
    raise SpaceError(f"this table can be read in more than one way; say whether it is {', or '.join(readings)}")
