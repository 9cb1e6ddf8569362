import doctest
import importlib
from fractions import Fraction
from math import inf
from random import Random

import networkx as nx
import pytest

from exactwidth import Classifier, learning
from finite_spaces import FiniteSpace, SpaceError
from proofs_check.errors import InputError

LINE = FiniteSpace.from_points({"a": 0, "b": 1, "c": 3}, metric="l1")


@pytest.mark.parametrize("name", ["path4", "two_triangles7"])
def test_reference_widths_and_errors_at_ties(reference, name):
    case = reference["graphs"][name]
    graph = nx.empty_graph(case["n"])
    graph.add_weighted_edges_from((u, v, Fraction(length)) for u, v, length in case["edges"])
    h, points = Classifier(FiniteSpace.from_graph(graph), case["h"]), range(case["n"])
    assert [str(h.width(x)) for x in points] == case["w"]
    assert [[str(h.f(k, x)) for k in range(1, case["C"] + 1)] for x in points] == case["f"]
    margins = [margin for margin, count in h.margins(case["sample"]).items() for _ in range(count)]
    assert margins == sorted(map(Fraction, case["sample_margins"]))
    assert str(h.sample_error(case["sample"])) == case["sample_error"]
    for row in case["E"]:
        assert str(h.width_error(case["sample"], row["gamma"])) == row["E"]
        assert str(Fraction(sum(m < Fraction(row["gamma"]) for m in margins), len(margins))) == row["E_strict"]


@pytest.mark.parametrize("seed", range(25))
def test_f_follows_the_definition_with_empty_classes_too(plain_space, seed):
    random = Random(seed)
    plain = plain_space(random, random.randint(2, 6))
    labels = random.choices("uvw", k=len(plain.d))
    h = Classifier(plain.space, labels, classes="uvw")
    for x in plain.points:
        assert [h.f(k, x) for k in "uvw"] == [plain.f(labels, "uvw", k, x) for k in "uvw"]
        assert h.width(x) == min((plain.d[x][y] for y in plain.points if labels[y] != labels[x]), default=inf)


def test_irrational_widths_are_compared_by_their_squares():
    h = Classifier(FiniteSpace.from_points([(0, 0), (1, 1)]), "xy")
    assert (str(h.width(0)), str(h.f("y", 0))) == ("sqrt(2)", "-sqrt(2)")
    assert h.width_error([(0, "x")], "sqrt(2)") == 1
    assert h.width_error([(0, "x")], "1.41421356237309504880168872420") == 0
    assert h.width_error([(0, "x")], "1.41421356237309504880168872421") == 1


def test_distances_beyond_64_bits():
    space = FiniteSpace.from_points([0, 256**9, 10**30, 10**30 + 1], metric="l1")
    h = Classifier.nearest_neighbour(space, [(0, "a"), (2, "b"), (3, "c")])
    assert [h.width(x) for x in range(4)] == [10**30, 10**30 - 256**9, 1, 1]


def test_a_float_is_the_decimal_that_it_prints_as():
    h = Classifier(FiniteSpace.from_points([0, 0.3], metric="l1"), [1, 2])
    assert h.width_error([(0, 1)], 0.3) == 1


def test_nearest_neighbour_takes_the_commonest_label_and_then_the_earlier_example():
    space = FiniteSpace.from_points([0, 1, 2, 7], metric="l1")
    h = Classifier.nearest_neighbour(space, [(2, "rare"), (0, "left"), (2, "right"), (2, "right")])
    assert [h(x) for x in range(4)] == ["left", "right", "right", "right"]
    assert h.f("rare", 0) == -inf


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ({"a": 1, "b": 2}, "point c has no label"),
        ([1, None, 2], "point b has no label"),
        ([1, 2, float("nan")], "point c has no label"),
        ([1, 2], "3 points but 2 labels"),
        ({"a": 1, "b": 2, "c": 1, "z": 1}, "no point z"),
    ],
)
def test_bad_labels(labels, message):
    with pytest.raises((InputError, SpaceError), match=message):
        Classifier(LINE, labels)


@pytest.mark.parametrize(("sample", "message"), [([], "empty"), (["ab"], "pairs"), ([("z", 1)], "no point z")])
def test_bad_samples(sample, message):
    with pytest.raises((InputError, SpaceError), match=message):
        Classifier(LINE, [1, 1, 2]).width_error(sample, 1)


@pytest.mark.parametrize("name", ["widths", "bounds", "failure", "committees"])
def test_docstring_examples(name):
    outcome = doctest.testmod(importlib.import_module(f"exactwidth.learning.{name}"))
    assert outcome.attempted and not outcome.failed


def test_every_exported_name_exists():
    assert all(callable(getattr(learning, name)) for name in learning.__all__)
