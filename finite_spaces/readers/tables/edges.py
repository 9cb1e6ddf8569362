"""Tables that list edges: two columns of names, and perhaps one of weights."""

import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction

from finite_spaces.errors import SpaceError
from finite_spaces.graphs import Edge
from finite_spaces.literals import read_number
from finite_spaces.readers.cells import BLANKS, is_numeric
from finite_spaces.readers.graphs.attributes import NOT_WEIGHTS, WEIGHT_NAMES, weight_name
from finite_spaces.readers.options import Graph, Options
from finite_spaces.readers.tables.columns import chosen_columns, has_made_up_names
from finite_spaces.readers.tables.table import Row, Table, heading

_STEM = "(?:node|vertex|point|city|station|site|place|name|id|v|n|p)"
_SOURCE = re.compile(rf"(?:source|src|from|origin|start|tail){_STEM}*|{_STEM}+(?:1|a|from)|u|i")
_TARGET = re.compile(rf"(?:target|tgt|dst|dest|destination|to|end|head){_STEM}*|{_STEM}+(?:2|b|to)|v|j")
EDGE_HEADINGS = (
    *("source", "target", "from", "to", "origin", "destination", "src", "dst", "node1", "node2", "u", "v"),
    *("fromnodeid", "tonodeid", *WEIGHT_NAMES),
)


def named_ends(table: Table) -> tuple[int, int] | None:
    """The columns that the header calls source and target, or the like."""
    cells = table.header.cells
    if table.headed is False or len(cells) > 60 or any(is_numeric(cell) for cell in cells):
        return None
    sources, targets = (
        [i for i, cell in enumerate(cells) if end.fullmatch(heading(cell))] for end in (_SOURCE, _TARGET)
    )
    if not sources or not targets:
        return None
    source, target = sources[0], targets[0]
    # Points can be called u and v, or source and target, too. Then they come up again.
    usual = heading(cells[source]) in ("source", "from") and heading(cells[target]) in ("target", "to")
    ends = {cells[source], cells[target]}
    weighted = any(heading(cell) in WEIGHT_NAMES[:2] for cell in cells)
    if not (usual or weighted) and any(row.cell(source) in ends or row.cell(target) in ends for row in table.body):
        return None
    return source, target


def has_header(table: Table) -> bool:
    """Whether the first row is all words, has one where the rows below have numbers, and names no point of theirs."""
    first = table.header.cells
    if table.headed is not None:
        return table.headed
    if any(map(is_numeric, first)) or len(first) < 2:
        return False
    if first[2:] and first[0] and any(first[0] in row.cells[:2] or first[1] in row.cells[:2] for row in table.body):
        return heading(first[2]) in WEIGHT_NAMES or len(first) > 3
    return any(cell not in BLANKS and _is_numeric_column(table.body, i) for i, cell in enumerate(first))


def _is_numeric_column(rows: Sequence[Row], column: int) -> bool:
    cells = [row.cell(column) for row in rows[:200] if row.cell(column) not in BLANKS]
    return 2 * sum(map(is_numeric, cells)) > len(cells)


def read_edges(table: Table, options: Options) -> Graph:
    headed = named_ends(table) is not None or has_header(table) or not all(map(str.isdigit, options.columns))
    rows = table.body if headed else table.rows
    source, target, weight, notes = _edge_columns(table, rows, headed, options)
    kind = table.find("type") if headed else None
    width = len(table.header.cells) if headed else 3
    extras_allowed = options.columns or (not headed and (options.unweighted or options.weight))
    spelling = _whole_numbers({row.cell(column) for row in rows for column in (source, target)})
    position: dict[str, int] = {}
    values: dict[str, Fraction | None] = dict.fromkeys(BLANKS)
    edges = []
    for row in rows:
        if len(row.cells) > width and not extras_allowed and not row.cells[width].startswith("#"):
            raise SpaceError(
                f"{table.place(row)}: this row has {len(row.cells)} cells, not {width}; quote any name or number "
                "that holds the separator, or choose the two ends and the weight with --columns"
            )
        ends = row.cell(source), row.cell(target)
        if not all(ends):
            raise SpaceError(
                f"{table.place(row)}: an edge needs two ends, and one is missing; fill it in or remove the row"
            )
        cell = "" if weight is None else row.cell(weight)
        if weight is not None and cell not in values:
            values[cell] = None if cell.startswith("# ") or cell == "#" else table.number(row, weight)
        u, v = (position.setdefault(spelling.get(end, end), len(position)) for end in ends)
        edges.append(Edge(u, v, values[cell], row.line, kind is not None and row.cell(kind).lower() == "directed"))
    if not edges:
        raise SpaceError(f"{table.place(table.header)}: there is a header, but no edge below it")
    return Graph(list(position), edges, [*notes, *_look_alikes(list(position))])


def _whole_numbers(names: set[str]) -> dict[str, str]:
    """If the names are whole numbers and some went through floats, as 1.0 or 1e+00, how each is spelled plainly."""
    if not all(re.fullmatch(r"\d{1,15}(\.\d{1,30})?([eE]\+\d\d)?", name) for name in names):
        return {}
    values = {name: read_number(name) for name in names if not name.isdigit()}
    whole = all(value is not None and value.denominator == 1 for value in values.values())
    return {name: str(value) for name, value in values.items()} if whole else {}


def _look_alikes(names: list[str]) -> list[str]:
    seen: dict[str, str] = {}
    for name in names:
        plain = " ".join(unicodedata.normalize("NFKC", name).casefold().strip(".,;:*").split())
        if len(plain) > 1 and seen.setdefault(plain, name) != name:
            return [f"{seen[plain]} and {name} are spelled almost alike, and were taken as two points"]
    return []


def _edge_columns(
    table: Table, rows: Sequence[Row], headed: bool, options: Options
) -> tuple[int, int, int | None, list[str]]:
    if options.columns:
        if len(options.columns) not in (2, 3):
            raise SpaceError("for edges, --columns takes the two ends and perhaps the weight, as in from,to,km")
        source, target, *rest = chosen_columns(table, options.columns)
        rest = rest or (chosen_columns(table, [options.weight]) if options.weight else [])
        return source, target, rest[0] if rest and not options.unweighted else None, []
    cells = table.header.cells
    weight = None
    if options.weight is not None:
        weight = chosen_columns(table, [options.weight])[0]
    elif not headed:
        weight = 2
    elif (name := None if options.unweighted else weight_name(cells)) is not None:
        weight = cells.index(name)
    free = [i for i, cell in enumerate(cells) if i != weight and cell and heading(cell) not in WEIGHT_NAMES]
    ends = named_ends(table) or (tuple(free[:2]) if headed and len(free) > 1 else (0, 1))
    notes = []
    if headed and (named_ends(table) is None or has_made_up_names(table)):
        taken = " and ".join(map(table.header.cell, ends))
        notes.append(
            f"took the columns {taken} as the ends of each edge; see --columns, or --metric if the rows are points"
        )
    if weight is None and not options.unweighted:
        numeric = [
            i for i in free if i not in ends and heading(cells[i]) not in NOT_WEIGHTS and _is_numeric_column(rows, i)
        ]
        if len(numeric) > 1:
            raise SpaceError(
                f"{table.place(table.header)}: any of {', '.join(cells[i] for i in numeric)} could be the length of an "
                "edge; choose with --weight NAME, or pass --unweighted"
            )
        if numeric:
            weight = numeric[0]
            notes.append(f"took the column {cells[weight]} as the length; see --weight and --unweighted")
    return ends[0], ends[1], None if options.unweighted else weight, notes
