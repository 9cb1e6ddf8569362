"""Hypothesis strategies for finite metric spaces and classifiers. They need the `strategies` extra.

A failing example shrinks as a search's witness does: to fewer points, then to shorter distances.

>>> from hypothesis import given
>>> @given(classifiers(spaces(min_points=3), class_count=3))
... def test_widths_are_positive(h):
...     assert all(h.width(x) > 0 for x in h.space.points)
>>> test_widths_are_positive()
"""

from itertools import combinations

import numpy as np

from exactwidth.learning.widths import Classifier
from finite_spaces import FiniteSpace
from finite_spaces.api.enumeration import graph_metrics, metric_space, shortest_paths

try:
    from hypothesis import strategies as st
    from hypothesis.errors import InvalidArgument
except ImportError as error:
    raise ImportError("these strategies need Hypothesis: pip install 'exactwidth[strategies]'") from error

__all__ = ["classifiers", "graphs", "spaces", "trees"]


@st.composite
def spaces(
    draw: st.DrawFn, min_points: int = 2, max_points: int = 8, *, max_distance: int = 10, denominator: int = 1
) -> FiniteSpace:
    """Any metric whose distances are multiples of 1/`denominator` and at most `max_distance`."""
    if min(max_distance, denominator) < 1:
        raise InvalidArgument("max_distance and denominator must be at least 1")
    size = draw(_sizes(min_points, max_points))
    weights = np.zeros((size, size), object)
    for i, j in combinations(range(size), 2):
        weights[i, j] = weights[j, i] = draw(st.integers(1, max_distance * denominator))
    return metric_space(shortest_paths(weights[None])[0], denominator)


@st.composite
def graphs(draw: st.DrawFn, min_points: int = 2, max_points: int = 8) -> FiniteSpace:
    """The metric of any connected graph with unit edges."""
    adjacency = draw(trees(min_points, max_points)).matrix == 1
    for i, j in combinations(range(len(adjacency)), 2):
        if draw(st.booleans()):
            adjacency[i, j] = adjacency[j, i] = True
    return metric_space(graph_metrics(adjacency[None])[0])


@st.composite
def trees(draw: st.DrawFn, min_points: int = 2, max_points: int = 8) -> FiniteSpace:
    """The metric of any tree with unit edges."""
    size = draw(_sizes(min_points, max_points))
    adjacency = np.zeros((size, size), bool)
    for point in range(1, size):
        parent = draw(st.integers(0, point - 1))
        adjacency[parent, point] = adjacency[point, parent] = True
    return metric_space(graph_metrics(adjacency[None])[0])


@st.composite
def classifiers(
    draw: st.DrawFn, over: st.SearchStrategy[FiniteSpace] | None = None, *, class_count: int = 2
) -> Classifier:
    """A classifier on a space drawn from `over`, with the classes 1..`class_count` and none of them empty."""
    if class_count < 2:
        raise InvalidArgument("class_count must be at least 2")
    over = spaces(class_count, max(8, class_count)) if over is None else over
    space = draw(over.filter(lambda each: len(each) >= class_count))
    others = [draw(st.integers(1, class_count)) for _ in range(len(space) - class_count)]
    labels = draw(st.permutations([*range(1, class_count + 1), *others]))
    return Classifier(space, dict(zip(space.points, labels, strict=True)))


def _sizes(min_points: int, max_points: int) -> st.SearchStrategy[int]:
    if not 1 <= min_points <= max_points:
        raise InvalidArgument(f"need 1 <= min_points <= max_points, not {min_points} and {max_points}")
    return st.integers(min_points, max_points)
