"""Graphs whose edges carry named attributes, and the choice of the attribute that is the length."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from finite_spaces.errors import SpaceError
from finite_spaces.graphs import Edge
from finite_spaces.literals import read_number
from finite_spaces.readers.cells import heading, is_numeric
from finite_spaces.readers.options import Graph, Options

WEIGHT_NAMES = ("weight", "weights", "w", "length", "len", "distance", "dist", "d", "cost", "value")
NOT_WEIGHTS = ("id", "key", "label", "name", "index")


class Link(NamedTuple):
    """An edge between the nodes with two ids."""

    source: str
    target: str
    attributes: Mapping[str, str]
    line: int
    directed: bool


def weight_name(names: Iterable[str]) -> str | None:
    """The name, of an attribute or a column, that says it is the length of an edge."""
    candidates = [name for name in names if heading(name) in WEIGHT_NAMES]
    candidates = [name for name in candidates if heading(name) == "weight"] or candidates
    if len(candidates) > 1:
        raise SpaceError(f"any of {', '.join(candidates)} could be the length of an edge; choose with --weight NAME")
    return candidates[0] if candidates else None


def weight_on_line(text: str, line: int, what: str = "the weight") -> Fraction:
    place = f"line {line}: " if line else ""
    try:
        value = read_number(text)
    except SpaceError as error:
        raise SpaceError(f"{place}{error}") from None
    if value is None:
        raise SpaceError(f"{place}{what} is {text!r:.60}, which is not a number; write it like 3, 0.1, 1/3 or 2e-3")
    return value


def linked_graph(ids: Sequence[str], links: Sequence[Link], options: Options, labels: Sequence[str] = ()) -> Graph:
    """The graph on nodes with these ids. Its points take the labels as names if there is one each, all different."""
    position: dict[str, int] = {}
    for i, node in enumerate(ids):
        if position.setdefault(node, i) != i:
            raise SpaceError(f"two nodes have the id {node}; rename one")
    names = labels if len(set(labels) - {""}) == len(ids) else ids
    weight, notes = _weight_attribute(links, options)
    if any(labels) and names is ids:
        notes.append("the points are named by their ids, since the labels are not all there and different")
    edges = []
    for source, target, attributes, line, directed in links:
        for end in (source, target):
            if end not in position:
                place = f"line {line}: " if line else ""
                raise SpaceError(f"{place}the edge {source} – {target} ends at {end}, which is not a node; declare it")
        u, v = position[source], position[target]
        text = "" if weight is None else attributes.get(weight, "").strip()
        value = weight_on_line(text, line, f"the {weight} of the edge {names[u]} – {names[v]}") if text else None
        edges.append(Edge(u, v, value, line, directed))
    return Graph(names, edges, notes)


def _weight_attribute(links: Sequence[Link], options: Options) -> tuple[str | None, list[str]]:
    if options.unweighted:
        return None, []
    samples = {name: text.strip() for link in links for name, text in link.attributes.items() if text.strip()}
    if options.weight is not None:
        for name in (options.weight, *samples):
            if name in samples and heading(name) == heading(options.weight):
                return name, []
        raise SpaceError(f"no edge has the attribute {options.weight}; they have {', '.join(samples) or 'none'}")
    if (weight := weight_name(samples)) is not None:
        usual = heading(weight) == "weight"
        return weight, [] if usual else [f"took the attribute {weight} as the length; see --weight and --unweighted"]
    numeric = [name for name, text in samples.items() if is_numeric(text) and heading(name) not in NOT_WEIGHTS]
    return None, [f"every edge has length 1; to use {' or '.join(numeric)}, pass --weight NAME"] if numeric else []
