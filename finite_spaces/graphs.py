"""From the edges of a graph to its shortest-path distances, refusing any graph that does not define a metric."""

from collections import Counter
from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from finite_spaces.errors import SpaceError
from finite_spaces.literals import as_typed, common_denominator, counted, exact, scaled
from finite_spaces.parts import Parts, Repairs, component_leaders, merge, point_names
from finite_spaces.paths import shortest_paths


class Edge(NamedTuple):
    """An edge between the points at two positions. `line` is where a file states it, or 0."""

    source: int
    target: int
    weight: Fraction | None = None
    line: int = 0
    directed: bool = False


def networkx_edges(graph: Any, weight: str | None) -> list[Edge]:
    position = {node: i for i, node in enumerate(graph)}
    directed = graph.is_directed()
    known: dict[tuple[type, Any], Fraction] = {}
    edges = []
    for u, v, attributes in graph.edges(data=True):
        value = None if weight is None else attributes.get(weight)
        if value is not None and type(value) is not Fraction:
            key = (type(value), value if isinstance(value, Hashable) else None)
            if key not in known:
                known[key] = exact(value, f"the weight of the edge {u} – {v}")
            value = known[key]
        edges.append(Edge(position[u], position[v], value, 0, directed))
    return edges


def graph_parts(names: Sequence[Hashable], edges: Sequence[Edge], repairs: Repairs) -> Parts:
    """The space of a graph. Of parallel edges the lightest counts; with no weights at all, every edge is 1."""
    points = point_names(names, len(names))
    weights, denominator, notes = _lightest_edges(points, edges, repairs)
    leaders = component_leaders(len(points), [edge for edge, weight in weights.items() if not weight])
    kept, merged, merging = merge(points, leaders)
    components = component_leaders(len(points), weights)
    sizes = Counter(components[i] for i in kept)
    if len(sizes) > 1:
        main, size = sizes.most_common(1)[0]
        if not repairs.largest_component:
            stray = next(leader for leader in sizes if leader != main)
            raise SpaceError(
                f"the graph is not connected: its {len(kept):,} points and {counted(len(weights), 'edge')} form "
                f"{len(sizes):,} components, and no path joins {points[main]} to {points[stray]}; add edges, or pass "
                f"--largest-component to keep the {counted(size, 'point')} of the largest"
            )
        notes.append(
            f"kept the largest of {len(sizes):,} components, that of {points[main]}: {size:,} of {len(kept):,} points"
        )
        kept = [i for i in kept if components[i] == main]
        merged = {gone: stays for gone, stays in merged.items() if components[points.index(stays)] == main}
    if len(kept) < len(points):
        weights = _contracted(weights, leaders, kept)
    return Parts(
        tuple(points[i] for i in kept),
        shortest_paths(len(kept), weights),
        denominator,
        edges=weights,
        merged=merged,
        notes=(*notes, *merging),
    )


def _lightest_edges(
    points: Sequence[Hashable], edges: Sequence[Edge], repairs: Repairs
) -> tuple[dict[tuple[int, int], int], int, list[str]]:
    def place(edge: Edge) -> str:
        return f"{f'line {edge.line}: ' if edge.line else ''}the edge {points[edge.source]} – {points[edge.target]}"

    given = [edge.weight for edge in edges if edge.weight is not None]
    denominator = common_denominator(given)
    weights: dict[tuple[int, int], int] = {}
    unequal = []
    for edge in edges:
        u, v, value, _, directed = edge
        if directed and not repairs.undirected:
            raise SpaceError(
                f"{place(edge)} is directed, but a distance is the same both ways; "
                "pass --undirected to ignore the directions"
            )
        weight = 1 if value is None else scaled(value, denominator)
        if value is not None and weight < 0:
            raise SpaceError(
                f"{place(edge)} has the negative weight {as_typed(value)}, but a length must be positive; "
                "correct it, or pass --unweighted to make every edge 1"
            )
        if u == v:
            continue
        if value is None and given:
            raise SpaceError(
                f"{place(edge)} has no weight, though other edges have; the missing weight is not guessed: "
                "fill it in, or pass --unweighted to make every edge 1"
            )
        if not weight and not repairs.merge_duplicates:
            raise SpaceError(
                f"{place(edge)} has weight zero, which puts two points at distance 0; "
                "make it positive, or pass --merge-duplicates to treat them as one"
            )
        pair = (u, v) if u < v else (v, u)
        if weights.setdefault(pair, weight) != weight:
            weights[pair] = min(weight, weights[pair])
            unequal.append(edge)
    notes = (
        [f"{place(unequal[0])} repeats with another weight; of parallel edges the lightest counts"] if unequal else []
    )
    return weights, denominator, notes


def _contracted(weights: dict[tuple[int, int], int], leaders: list[int], kept: list[int]) -> dict[tuple[int, int], int]:
    position = {old: new for new, old in enumerate(kept)}
    contracted: dict[tuple[int, int], int] = {}
    for (u, v), weight in weights.items():
        if leaders[u] != leaders[v] and leaders[u] in position:
            low, high = sorted((position[leaders[u]], position[leaders[v]]))
            contracted[low, high] = min(weight, contracted.get((low, high), weight))
    return contracted
