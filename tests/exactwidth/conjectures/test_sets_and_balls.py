"""Subsets, balls, `doubling()` and `vc_balls()`, against brute force that shares no code with the search."""

import math
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product

import networkx as nx
import numpy as np
import pytest

from exactwidth import search
from exactwidth.conjectures.backends import balls
from exactwidth.conjectures.backends.batches import Batch, Classifiers, Spaces
from exactwidth.conjectures.backends.columns import coded
from exactwidth.conjectures.backends.reference import Reference
from exactwidth.conjectures.language.cases import Case
from exactwidth.conjectures.language.conjecture import read_conjecture
from exactwidth.report.terminal.searches import search_lines
from finite_spaces.enumeration.stacks import Stack
from proofs_check.deadline import Deadline
from proofs_check.errors import InputError

SLOWLY = {"timeout": 600}


def subsets(points):
    return [set(each) for size in range(len(points) + 1) for each in combinations(points, size)]


def ball(d, x, radius):
    return {y for y in range(len(d)) if d[x][y] <= radius}


def radii(d):
    return [half / 2 for half in range(2 * max(map(max, d)) + 2)]


def doubling(d):
    def needed(x, radius):
        target, halves = ball(d, x, radius), [ball(d, centre, radius / 2) for centre in range(len(d))]
        return next(k for k in range(1, len(d) + 1) for some in combinations(halves, k) if target <= set().union(*some))

    return max(needed(x, radius) for x in range(len(d)) for radius in radii(d))


def vc_balls(d):
    every = [ball(d, x, radius) for x in range(len(d)) for radius in radii(d)]
    return max(len(T) for T in subsets(range(len(d))) if all(any(B & T == U for B in every) for U in subsets(T)))


def spread(d):
    points = range(len(d))
    return sum(min(d[x][y] for y in S) * len(S) for S in subsets(points) if S for x in points)


def independent(d):
    return max(len(S) for S in subsets(range(len(d))) if all(ball(d, x, 1) & S == {x} for x in S))


WORDS = {
    "doubling()": doubling,
    "vc_balls()": vc_balls,
    "sum(dist(x,S)*size(S) for S in subsets(points) if size(S) > 0 for x in points)": spread,
    "max(size(S) for S in subsets(points) if all(y == x or not (y in S) for x in S for y in ball(x, 1)))": independent,
}


@cache
def small_spaces(size):
    """One of each isometry class with distances 1 to 3, and every connected graph."""
    pairs = list(combinations(range(size), 2))
    matrices = np.zeros((3 ** len(pairs), size, size), int)
    for (i, j), column in zip(pairs, np.array(list(product((1, 2, 3), repeat=len(pairs)))).T, strict=True):
        matrices[:, i, j] = matrices[:, j, i] = column
    matrices = matrices[(matrices[:, :, None] <= matrices[..., None] + matrices[:, None]).all(axis=(1, 2, 3))]
    digits = 4 ** np.arange(size * size).reshape(size, size)
    keys = np.min([np.tensordot(matrices, digits[np.ix_(p, p)]) for p in permutations(range(size))], axis=0)
    found = matrices[np.unique(keys, return_index=True)[1]].tolist()
    graphs = (graph for graph in nx.graph_atlas_g()[1:53] if len(graph) == size and nx.is_connected(graph))
    return found + [nx.floyd_warshall_numpy(graph).astype(int).tolist() for graph in graphs]


def by_the_batches(term, matrices):
    spaces = Spaces(Stack(np.array(matrices)), 2, "forbid", Deadline())
    each = Classifiers(spaces, np.arange(len(matrices)), np.ones((1, len(matrices[0])), np.int8))
    value = Batch(each, {}).evaluate(term, {})
    if isinstance(value, Fraction):
        return [value] * len(matrices)
    column = coded(value)
    return [column.table[code] for code in np.broadcast_to(column.codes, len(matrices))]


def by_the_reference(term, matrix):
    return Reference(Case(tuple(tuple(map(Fraction, row)) for row in matrix)), Deadline()).value(term, {})


@pytest.mark.parametrize("size", range(1, 6))
@pytest.mark.parametrize("word", WORDS)
def test_the_words_agree_with_brute_force_on_all_small_spaces(word, size):
    term, matrices = read_conjecture(f"{word} > 0").claim.conclusion.sides[0], small_spaces(size)
    expected = [WORDS[word](matrix) for matrix in matrices]
    assert by_the_batches(term, matrices) == expected
    step = 1 if size < 5 or word.endswith("()") else 20  # The reference evaluator is slow over subsets.
    assert [by_the_reference(term, matrix) for matrix in matrices[::step]] == expected[::step]


@pytest.mark.parametrize("most", [9, 4])
def test_larger_spaces_agree_with_brute_force(most, monkeypatch):
    monkeypatch.setattr(balls, "_CENTRES_UP_TO", most)
    size = 9
    graphs = [nx.cycle_graph(size), nx.star_graph(size - 1), nx.connected_watts_strogatz_graph(size, 4, 0.5, seed=1)]
    matrices = [nx.floyd_warshall_numpy(graph).astype(int).tolist() for graph in graphs]
    stack = Stack(np.array(matrices))
    for name, brute_force in (("doubling", doubling), ("vc_balls", vc_balls)):
        expected = list(map(brute_force, matrices))
        assert balls.OF_A_STACK[name](stack, stack.matrices.transpose(1, 2, 0), Deadline()).tolist() == expected
        assert [balls.OF_ONE_SPACE[name](matrix, Deadline()) for matrix in matrices] == expected


def test_balls_shatter_at_most_two_points_of_a_tree_but_three_of_a_square():
    trees = search("vc_balls() <= 2", over="trees", max_points=8, **SLOWLY)
    assert (trees.verdict, trees.cases) == ("checked", 1 + 1 + 2 + 3 + 6 + 11 + 23)
    for over in ("graphs", "metrics"):
        found = search("vc_balls() <= 2", over=over, **SLOWLY).witness
        assert len(found.distances) == 4 and vc_balls([list(map(int, row)) for row in found.distances]) == 3


@pytest.mark.parametrize("over", ["graphs", "integer:3", "metrics"])
def test_doubling_exceeds_two_first_on_three_points(over):
    found = search("doubling() <= 2", over=over, **SLOWLY).to_json()["witness"]
    assert (len(found["distances"]), found["measures"]) == (3, {"doubling()": "3"})


@pytest.mark.parametrize("over", ["integer:2", "metrics"])
@pytest.mark.parametrize(
    "claim",
    [
        "all(abs(dist(x,S) - dist(y,S)) <= d(x,y) for S in subsets(points) if size(S) > 0)",
        "r < 0 or cover(r) == min(size(S) for S in subsets(points) if all(dist(z,S) <= r for z in points))",
        "sum(1 for S in subsets(ball(x, r))) == prod(2 for z in ball(x, r))",
        "r < 0 or cover(diam/2) <= doubling() and x in ball(x, r)",
        r"\forall S \in subsets(points): |S \cup ball(x,r)| + |S \cap ball(x,r)| = |S| + |ball(x,r)|",
        r"\{z \in points : d(x,z) > r\} \setminus \{y\} \subseteq points \setminus ball(x,r)",
        "ball(x, diam) == points and size(points) == size and size(ball(x, -1)) == 0",
    ],
)
def test_known_identities_are_checked(claim, over):
    assert search(claim, points="x,y", over=over, max_points=3, **SLOWLY).verdict == "checked"


def test_the_empty_set_is_infinitely_far():
    found = search("all(dist(x,S) <= diam for S in subsets(points))", points="x", over="graphs").witness
    assert (found.comparison.left, found.comparison.bound) == (math.inf, (("S", "{}"),))
    undefined = search("size(ball(x, 1/(diam - 1))) > 0", points="x", over="graphs", max_points=2)
    assert (undefined.verdict, undefined.to_json()["witness"]["undefined"]) == ("undefined", "1/(diam - 1)")


def test_a_witness_shows_sets_by_the_names_of_their_points():
    path = nx.path_graph("abc")
    result = search("all(y in S or dist(y,S) > 1 for S in subsets(points) if size(S) > 1 for y in points)", over=path)
    assert "at S = {a, b}, y = c" in "\n".join(search_lines(result, unicode=False))
    assert result.to_json()["witness"]["sides"]["bound"] == {"S": "{0, 1}", "y": "2"}
    lines = search_lines(search("y in ball(x, 1)", points="x,y", over=path), unicode=False)
    assert lines[2:4] == ["  ball(x, 1) = {a, b}", "  the sides: c not in {a, b}"]


@pytest.mark.parametrize(
    ("claim", "let", "verdict"),
    [
        ("doubling + vc_balls + ball + subsets > 0", (), "refuted"),
        ("doubling() <= doubling", (), "refuted"),
        ("size(size - 1)/2 == binomial(size, 2)", (), "checked"),
        ("size(diam)^2 == size*diam*diam", (), "checked"),
        ("ball(x, 2) == 2 + diam", "ball(u, r) = r + diam + d(u,u)", "checked"),
        ("doubling == 2*size and vc_balls(1) == 1", ["doubling = 2*size", "vc_balls(t) = t"], "checked"),
        ("size(near(x)) >= 2", "near(u) = ball(u, 1)", "checked"),
        ("all(gap(S) <= diam for S in subsets(points) if x in S)", "gap(T) = dist(x, T)*size(T)", "checked"),
    ],
)
def test_the_new_words_are_not_reserved(claim, let, verdict):
    assert search(claim, let=let, points="x", over="graphs", max_points=3, **SLOWLY).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "options", "message"),
    [
        ("all(size(S) >= 0 for S in subsets(points))", {"over": nx.path_graph(40)}, "1,099,511,627,776 subsets"),
        (
            "all(size(S) >= size(T) for S in subsets(points) for T in subsets(S))",
            {"over": "trees", "max_points": 16},
            "too large.*4,294,967,296 subsets",
        ),
        ("all(size(S) >= 0 for S in subsets(points))", {"random_points": 30}, "1,073,741,824 subsets"),
        ("vc_balls() > 0", {"over": nx.path_graph(300)}, "too large.*subsets"),
        ("x in S", {"points": "x"}, r"bind it with `for S in subsets\(points\)`"),
        ("all(x in S for S in points)", {"points": "x"}, r"bind it with `for S in subsets\(points\)`"),
        ("size(points)*size(size - 1) > 0", {}, r"a product is size\*\(size - 1\)"),
        ("ball(x, 1) > 0", {"points": "x"}, r"write size\(ball\(x, 1\)\)"),
        ("all(d(x, S) > 0 for S in subsets(points))", {"points": "x"}, "S is a set of points, but is used as a point"),
        ("size(ball(1, x)) > 0", {"points": "x"}, r"the form is ball\(x, r\)"),
        ("subsets(points) > 0", {}, "stands only in a binder"),
        ("all(S[1] == S[2] for S in tuples(subsets(points), 2))", {}, "fixed set of entries"),
    ],
)
def test_bad_input_gets_a_message(claim, options, message):
    with pytest.raises(InputError, match=message):
        search(claim, **options)
