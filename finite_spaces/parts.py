"""What a space is made from, and what the graph, matrix and coordinate constructions share."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from finite_spaces.errors import SpaceError
from finite_spaces.literals import counted
from finite_spaces.storage import Array, check_size


@dataclass(frozen=True)
class Repairs:
    """What the user allows to be done to an input that is not a metric space as it stands."""

    closure: bool = False
    merge_duplicates: bool = False
    undirected: bool = False
    largest_component: bool = False


@dataclass(frozen=True, eq=False)
class Parts:
    """The distances between named points, as integers over one denominator, and where they came from."""

    points: tuple[Hashable, ...]
    stored: Array
    denominator: int = 1
    squared: bool = False
    """Whether the integers are the squares of the distances, as they are for irrational Euclidean ones."""
    edges: Mapping[tuple[int, int], int] | None = None
    """The graph that the space came from, by the points' positions, with weights over `denominator`."""
    coordinates: tuple[str, Sequence[Sequence[Fraction | str]]] | None = None
    """The metric and the coordinates that the space came from."""
    merged: Mapping[Hashable, Hashable] = field(default_factory=dict)
    """Each point that was merged away, with the point that stands for it."""
    notes: tuple[str, ...] = ()
    """Every choice that was made in reading the input."""


def point_names(names: Iterable[Hashable] | None, count: int) -> tuple[Hashable, ...]:
    """The names of `count` points: those given, which must differ, or 0..count-1."""
    check_size(count)
    points = tuple(range(count) if names is None else names)
    if len(points) != count:
        raise SpaceError(f"there are {count} points but {len(points)} names; give one name to each point")
    seen = set()
    for name in points:
        if name in seen:
            raise SpaceError(f"two points are named {name}; rename one")
        seen.add(name)
    return points


def component_leaders(count: int, pairs: Iterable[Sequence[int]]) -> list[int]:
    """For each of 0..count-1, the least number that a chain of `pairs` joins it to."""
    leaders = list(range(count))
    for u, v in pairs:
        while u != leaders[u]:
            leaders[u] = u = leaders[leaders[u]]
        while v != leaders[v]:
            leaders[v] = v = leaders[leaders[v]]
        leaders[max(u, v)] = min(u, v)
    for point in range(count):
        leaders[point] = leaders[leaders[point]]
    return leaders


def merge(points: Sequence[Hashable], leaders: Sequence[int]) -> tuple[list[int], dict[Hashable, Hashable], list[str]]:
    """The positions that stay when each point is merged into its leader, the merged names, and a note of it."""
    kept = [i for i, leader in enumerate(leaders) if i == leader]
    merged = {points[i]: points[leader] for i, leader in enumerate(leaders) if i != leader}
    if not merged:
        return kept, merged, []
    gone, stays = next(iter(merged.items()))
    return kept, merged, [f"merged {counted(len(merged), 'point')} at distance 0, such as {gone} into {stays}"]
