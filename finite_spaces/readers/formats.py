"""Reading a space from a file of any supported format."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path

from finite_spaces.errors import SpaceError
from finite_spaces.graphs import graph_parts
from finite_spaces.parts import Parts, Repairs
from finite_spaces.readers.cells import is_numeric
from finite_spaces.readers.graphs import graph6, networkx_lists
from finite_spaces.readers.graphs.dimacs import is_count, read_dimacs, read_orlib
from finite_spaces.readers.graphs.gml import read_gml
from finite_spaces.readers.graphs.graphml import read_graphml
from finite_spaces.readers.graphs.node_link import read_node_link
from finite_spaces.readers.graphs.pajek import read_pajek
from finite_spaces.readers.options import Graph, Options
from finite_spaces.readers.tables.layouts import LAYOUTS, read_table_space
from finite_spaces.readers.tables.matrix_market import BANNER, read_matrix_market
from finite_spaces.readers.tables.phylip import read_phylip
from finite_spaces.readers.text import located, numbered_lines, read_text
from finite_spaces.space import FiniteSpace

_GRAPH_READERS: dict[str, Callable[[str, Options], Graph]] = {
    "graphml": read_graphml,
    "gml": read_gml,
    "pajek": read_pajek,
    "graph6": graph6.read_graph6,
    "json": read_node_link,
    "adjlist": networkx_lists.read_adjacency_list,
    "dimacs": read_dimacs,
    "pace": read_dimacs,
    "orlib": read_orlib,
}
FORMATS = (*LAYOUTS, *_GRAPH_READERS, "phylip", "mtx")

_SUFFIXES = {
    ".graphml": "graphml",
    ".gml": "gml",
    ".g6": "graph6",
    ".s6": "graph6",
    ".d6": "graph6",
    ".json": "json",
    ".paj": "pajek",
    ".phy": "phylip",
    ".phylip": "phylip",
    ".adjlist": "adjlist",
    ".edges": "edges",
    ".edgelist": "edges",
}
_OTHER_NAMES = {"node-link": "json", "nodelink": "json", "g6": "graph6", "sparse6": "graph6", "edgelist": "edges"}


def read_space(
    path: str | PathLike[str],
    format: str | None = None,
    *,
    metric: str | None = None,
    weight: str | None = None,
    unweighted: bool = False,
    columns: Sequence[str] = (),
    decimal: str | None = None,
    graph: int | None = None,
    header: bool | None = None,
    label: str | None = None,
    closure: bool = False,
    merge_duplicates: bool = False,
    undirected: bool = False,
    largest_component: bool = False,
) -> FiniteSpace:
    """The space in a file. Each argument is the command line's flag of the same name.

    The points' names are strings. The space's `notes` list every choice that was made in reading it.
    """
    repairs = Repairs(closure, merge_duplicates, undirected, largest_component)
    chosen = tuple(columns.split(",") if isinstance(columns, str) else map(str, columns))
    metric = metric and metric.lower()
    options = Options(_known(format), metric, weight, unweighted, chosen, decimal, graph, header, label, repairs)
    with located(path):
        return _space(_content(read_text(path), path, options), options)


def _known(format: str | None) -> str | None:
    if format is None:
        return None
    name = _OTHER_NAMES.get(format.lower(), format.lower())
    if name not in FORMATS:
        raise SpaceError(f"there is no format {format!r}; choose from {', '.join(FORMATS)}")
    return name


def _content(text: str, path: str | PathLike[str], options: Options) -> Graph | Parts:
    format = options.format or _recognised(text, path)
    if format == "edges" and networkx_lists.is_adjacency_list(text):
        raise SpaceError("this is an adjacency list from networkx, whose lines are not edges; pass --format adjlist")
    if options.metric is not None and options.format is None and format == "graph6":
        format = None  # short words can have just the length of a graph
    if options.metric is not None and format not in (None, "points"):
        raise SpaceError(f"--metric is for tables of points, and this is read as {format}; leave it out")
    if options.columns and format not in (None, "points", "edges"):
        raise SpaceError(f"--columns is for tables of edges or points, and this is read as {format}; leave it out")
    if options.weight is not None and format not in (None, "edges", "graphml", "gml", "json", "adjlist"):
        raise SpaceError(f"--weight names a column or an attribute, and {format} has none; leave it out")
    if format in _GRAPH_READERS:
        return _GRAPH_READERS[format](text, options)
    if format == "phylip":
        return read_phylip(text, str(path), options)
    if format == "mtx":
        return read_matrix_market(text, str(path), options)
    if networkx_lists.has_dictionaries(text):
        return networkx_lists.read_dictionary_edges(text, options)
    return read_table_space(networkx_lists.with_quoted_tuples(text), str(path), replace(options, format=format))


def _recognised(text: str, path: str | PathLike[str]) -> str | None:
    """The format that the content shows, or else the one that the name does. None is a table."""
    lines = [line[:2000] for _, line in islice(numbered_lines(text, ("#", "%")), 500)] or [""]
    first, opening = lines[0], "\n".join(lines[:8])
    if text[: len(BANNER)].lower() == BANNER:
        return "mtx"
    if networkx_lists.is_adjacency_list(text):
        return "adjlist"
    if re.match(r"<[?!]|<graphml", first, re.IGNORECASE):
        return "graphml"
    if re.match(r'\{\s*"', opening):
        return "json"
    if re.search(r"^\*(vertices|network)\b", opening, re.IGNORECASE | re.MULTILINE):
        return "pajek"
    if re.search(r'(^|")\s*graph\s*\[', opening, re.IGNORECASE | re.MULTILINE):
        return "gml"
    statement = next((line for line in lines if line[:1] not in "cC"), "")
    if re.fullmatch(r"p\s+[a-z]+(\s+\d+){2,}", statement, re.IGNORECASE):
        return "dimacs"
    if (
        is_count(first)
        and len(lines) > 1
        and _is_phylip_row(lines[-1])
        and not is_numeric(lines[1].split()[0])
        and _is_phylip_row(lines[1])
    ):
        return "phylip"
    name = Path(str(path).lower().removesuffix(".gz"))
    if first.startswith((">>graph6<<", ">>sparse6<<")) or (
        name.suffix not in (".csv", ".tsv") and all(map(graph6.has_short_form, lines))
    ):
        return "graph6"
    return _SUFFIXES.get(name.suffix)


def _is_phylip_row(line: str) -> bool:
    return re.search(r"[;,]\s*[0-9]", line) is None or (" " in line.strip().partition(",")[0] and ";" not in line)


def _space(content: Graph | Parts, options: Options) -> FiniteSpace:
    if isinstance(content, Graph):
        parts = graph_parts(content.names, content.edges, options.repairs)
        content = replace(parts, notes=(*content.notes, *parts.notes))
    return FiniteSpace.from_parts(content)
