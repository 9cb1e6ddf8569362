from fractions import Fraction
from itertools import product

import networkx as nx
from hypothesis import find, given, settings

from exactwidth.strategies import classifiers, graphs, spaces, trees

QUICK = settings(max_examples=20, derandomize=True, deadline=None, database=None)


@QUICK
@given(spaces(1, 5, max_distance=3, denominator=2))
def test_spaces_are_metrics_on_the_grid(space):
    d = space.distance
    assert all(d(x, z) <= d(x, y) + d(y, z) for x, y, z in product(space.points, repeat=3))
    assert all(d(x, y) in {Fraction(i, 2) for i in range(1, 7)} for x, y in product(space.points, repeat=2) if x != y)


@QUICK
@given(graphs(), trees())
def test_graphs_and_trees_have_unit_edges(space, tree):
    lengths = dict(nx.shortest_path_length(space.to_graph()))
    assert all(space.distance(x, y) == lengths[x][y] for x, y in product(space.points, repeat=2))
    assert nx.is_tree(tree.to_graph())


@QUICK
@given(classifiers(trees(), class_count=3))
def test_classifiers_leave_no_class_empty(h):
    assert {h(x) for x in h.space.points} == {1, 2, 3}


def test_a_failing_example_shrinks():
    space = find(spaces(), lambda space: space.diameter >= 3, settings=settings(QUICK, max_examples=100))
    assert (len(space), space.diameter) == (2, 3)
