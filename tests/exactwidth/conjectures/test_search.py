import json
import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import product
from pathlib import Path

import flint
import networkx as nx
import pytest

from exactwidth import search
from exactwidth.conjectures.language.cases import Case
from exactwidth.conjectures.language.conjecture import read_conjecture
from exactwidth.conjectures.witnesses import witness
from finite_spaces import FiniteSpace
from proofs_check.deadline import Deadline
from proofs_check.errors import InputError
from proofs_check.kernel.functions import FUNCTIONS
from proofs_check.kernel.terms import Bind, Compare, Op, Var

LIPSCHITZ = "abs(f(k,x) - f(k,y)) <= 2*d(x,y)"
NAMED = {"points": "x,y", "classes": "k", "timeout": 600}
FOUR_POINTS = "d(x,y) + d(z,w) <= max(d(x,z) + d(y,w), d(x,w) + d(y,z))"
REFERENCE = json.loads((Path(__file__).parents[2] / "cases" / "reference.json").read_text())


def test_the_lipschitz_claim_holds_for_all_real_metrics_up_to_8_points():
    result = search(LIPSCHITZ, **NAMED, class_count=[2, 3], max_points=8)
    assert (result.verdict, result.evidence, result.cases) == ("checked", "solver", None)
    assert result.scope == "all real metrics on 2 to 8 points; 2 or 3 classes, none empty"
    assert result.tightest.comparison.left == result.tightest.comparison.right == 2


@pytest.mark.parametrize("over", ["metrics", "graphs", "integer:3"])
@pytest.mark.parametrize("count", [2, 3, 5])
def test_a_smaller_constant_fails_on_as_many_points_as_classes(count, over):
    result = search(LIPSCHITZ.replace("2*", "1.99*"), **NAMED, class_count=count, over=over)
    assert result.verdict == "refuted"
    assert sorted(result.witness.labels) == list(range(1, count + 1))
    assert result.witness.space.diameter == 1


def test_cases_count_every_labelling_and_every_named_value():
    result = search(LIPSCHITZ, **NAMED, given="x != y", class_count=3, over="graphs", max_points=5)
    assert result.cases == 3 * (2 * 6 * 6 + 6 * 36 * 12 + 21 * 150 * 20)
    empty = search("dist(x,k) >= 0", **NAMED, class_count=3, over="graphs", max_points=4, empty_classes="diameter")
    assert empty.cases == 3 * (1 * 9 * 4 + 2 * 27 * 9 + 6 * 81 * 16)


def test_the_four_point_condition_fails_first_on_4_points_and_holds_on_trees():
    assert len(search(FOUR_POINTS, points="x,y,z,w").witness.distances) == 4
    trees = search(FOUR_POINTS, points="x,y,z,w", over="trees", max_points=7)
    assert trees.verdict == "checked"
    assert trees.cases == sum(count * size**4 for size, count in enumerate([1, 1, 2, 3, 6, 11], 2))


@pytest.mark.parametrize(("over", "how"), [("metrics", "every real r"), ("integer:3", "every real r, by breakpoints")])
def test_packings_enclose_covers(over, how):
    result = search("packing(2*r) <= cover(r) <= packing(r)", given="r >= 0", over=over, max_points=5)
    assert result.verdict == "checked" and result.scope.endswith(how)
    assert search("packing(1.99*r) <= cover(r)", given="r >= 0", over=over).verdict == "refuted"
    assert search("cover(r) <= packing(r)", over=over, max_points=3).witness.values == {"r": -1}


def test_covers_of_larger_spaces_are_solved_one_by_one():
    result = search("cover(1) == ceil(size/3) and packing(1) == ceil(size/2)", over=map(nx.path_graph, range(9, 14)))
    assert (result.verdict, result.cases) == ("checked", 5)


@pytest.mark.parametrize("space", REFERENCE["function_covers"][:7], ids=lambda space: f"{space['space']} {space['C']}")
def test_function_cover_has_the_reference_values(space):
    claim = " and ".join(f"function_cover({row['alpha']}) == {row['N_F']}" for row in space["rows"])
    options = {"over": [space["distance"]], "class_count": space["C"], "timeout": 600}
    assert search(claim, **options).verdict == "checked"
    assert search(f"not ({claim})", **options).verdict == "refuted"


@pytest.mark.parametrize("empty_classes", ["infinite", "diameter"])
def test_function_cover_with_empty_classes(empty_classes):
    found = search("function_cover(100) == 0", over="graphs", max_points=2, empty_classes=empty_classes)
    assert found.witness.comparison.left == {"infinite": 3, "diameter": 1}[empty_classes]


def test_widths_and_margins_have_the_reference_values():
    data = REFERENCE["graphs"]["path4"]
    conjecture = read_conjecture("width(x) < f(k,x) - 100", points="x", classes="k", class_count=3)
    distances = tuple(tuple(map(Fraction, row)) for row in data["distance"])
    for x, (width, margins) in enumerate(zip(data["w"], data["f"], strict=True)):
        for k, margin in enumerate(margins, 1):
            case = Case(distances, 3, tuple(data["h"]), {"x": Fraction(x), "k": Fraction(k)})
            found = witness(conjecture, case, "fails", Deadline(math.inf))
            assert [str(value) for _, value in found.measures] == [width, margin]
            assert witness(conjecture, case, "holds", Deadline(math.inf)) is None


def test_the_covering_theorem_is_decided_for_every_radius_and_is_slack():
    claim = "function_cover(alpha) <= (9*diam/alpha)^(class_count*cover(alpha/3))"
    result = search(claim, given="0 < alpha <= diam", max_points=3, timeout=600)
    assert (result.verdict, result.cases) == ("checked", 3 + 9) and "every real alpha" in result.scope
    assert result.tightest.comparison.right == 6561


@pytest.mark.parametrize("over", ["metrics", "integer:2"])
def test_the_three_conventions_for_an_empty_class(over):
    def run(claim, convention):
        return search(claim, points="x", classes="k", over=over, max_points=3, empty_classes=convention)

    bounded = "-diam <= f(k,x) <= diam"
    assert [run(bounded, each).verdict for each in ("forbid", "diameter")] == ["checked", "checked"]
    assert run(bounded, "infinite").to_json()["witness"]["sides"]["left"] == "inf"
    for claim in ("f(k,x) - f(k,x) == 0", "0*width(x) == 0"):
        assert run(claim, "infinite").verdict == "undefined"
    assert (
        run("1/width(x) >= 0 and exp(-dist(x,k)) <= 1" if over != "metrics" else "1/width(x) >= 0", "infinite").verdict
        == "checked"
    )


def test_a_witness_is_shrunk_to_the_smallest_whole_distances_and_fewest_edges():
    found = search("diam <= 100*width(x)", points="x").witness
    assert sorted(weight for *_, weight in found.edges) == [1, 100]
    assert search("diam > 1/3").witness.distances[0][1] == Fraction(1, 3)
    assert search("diam < 3", over="integer:6", min_points=4).witness.space.diameter == 3


@pytest.mark.parametrize("over", ["metrics", "graphs"])
def test_a_counterexample_wins_over_an_undefined_case(over):
    assert (
        search("1/d(x,y) > 0", points="x,y", over=over, max_points=3).to_json()["witness"]["undefined"] == "1/d(x, y)"
    )
    assert search("1/d(x,y) > 0 and size < 4", points="x,y", over=over).verdict == "refuted"
    assert search("x == y or 1/d(x,y) > 0", points="x,y", over=over, max_points=3).verdict == "checked"


@pytest.mark.parametrize("over", ["metrics", "graphs"])
@pytest.mark.parametrize("given", [["diam < 0"], ["r > diam", "r^2 < 0"], ["1/(diam - diam) > 0"]])
def test_hypotheses_that_nothing_meets_are_unknown(over, given):
    result = search("diam < 0", given=given, over=over, max_points=3)
    assert (result.verdict, result.note) == ("unknown", "no case met the hypotheses")


@pytest.mark.parametrize(
    ("claim", "integers"),
    [("r != diam + 1/997", ""), ("(r - 7.123)^2 > diam/10^8", ""), ("r*s != 391*diam or r < 2 or s < 2", "r,s")],
)
def test_a_narrow_counterexample_in_the_variables_is_found(claim, integers):
    assert search(claim, integers=integers, over="graphs", max_points=2, timeout=600).verdict == "refuted"


def test_integer_variables_take_only_integers():
    assert search("m <= diam or m >= diam + 1", integers="m,unused", over="graphs", max_points=4).verdict == "checked"
    assert search("m <= diam or m >= diam + 1", over="graphs").witness.values == {"m": Fraction(3, 2)}


def test_a_variable_that_nothing_decides_is_said_to_be_sampled():
    claim = "sum(dist(x,k)*i for i in 1..ceil(r)) >= 0 or width(x) > r"
    result = search(claim, **NAMED, over="graphs", max_points=2, empty_classes="infinite")
    assert (result.verdict, result.evidence) == ("checked", "samples") and "r only sampled" in result.scope


def test_a_range_may_depend_on_a_variable():
    claim = "any(abs(f(k,x) - i*a) <= a/3 for i in -ceil(diam/a)..ceil(diam/a))"
    found = search(claim, given="0 < a <= diam", points="x", classes="k", over="graphs").witness
    assert (found.values["a"], found.comparison.left) == (Fraction(2, 3), Fraction(1, 3))


def test_definitions_tuples_and_sequences():
    margin = "gap(x, k) = min(dist(x,l) for l in classes if l != k) - dist(x,k)"
    assert search("gap(x,k) == f(k,x)", **NAMED, let=margin, class_count=3, max_points=4).verdict == "checked"
    path = "all(d(s[1], s[3]) <= sum(d(s[i], s[i+1]) for i in 1..2) for s in tuples(points, 3))"
    assert search(path, max_points=4).verdict == "checked"
    mean = "sum(w[y]*d(x,y) for y in points) <= diam/2"
    weights = ["all(w[y] >= 0 for y in points)", "sum(w[y] for y in points) == 1"]
    assert search(mean, given=weights, points="x", over="graphs").witness.values == {"x": 0, "w[0]": 0, "w[1]": 1}


def test_a_class_that_is_used_as_a_number_is_not_renamed():
    for over, (large, small) in product(("metrics", "graphs"), ((1, 2), (2, 1))):
        found = search(f"sum(1 for x in points if h(x) == {large}) < 2", over=over).witness
        assert sorted(found.labels) == sorted([large, large, small])


def test_irrational_ties_and_huge_numbers_are_exact():
    on_graphs = {"over": "graphs", "max_points": 4}
    assert search("sqrt(diam)*sqrt(diam) <= diam and ln(diam^2) >= 2*ln(diam)", **on_graphs).verdict == "checked"
    assert search("sqrt(diam)*sqrt(diam) < diam", **on_graphs).verdict == "refuted"
    assert search("(10^6*diam)^8 + 1 > (10^6*diam)^8", **on_graphs).verdict == "checked"
    tiny = FiniteSpace.from_points([0, Fraction(1, 10**30), 1], metric="l1")
    assert search("x == y or d(x,y) > 10^(-30)", points="x,y", over=tiny).verdict == "refuted"


@pytest.mark.parametrize("name", [name for name, record in FUNCTIONS.items() if record.arity == 1 and record.ball])
def test_every_function_with_a_record_takes_distances(name):
    at_three = round(float(FUNCTIONS[name].ball(flint.arb(3))) * 1000)
    claim = f"if(abs(1000*{name}(diam) - ({at_three})) < 1, 1, 0) == if(diam == 3, 1, 0)"
    assert search(claim, over="graphs", max_points=4).verdict == "checked"


def test_the_solver_takes_a_function_by_its_definition_or_says_that_it_cannot():
    assert search("sign(d(x,y)) == if(x == y, 0, 1)", **NAMED, over="metrics", max_points=3).verdict == "checked"
    assert search("sign(diam - 1) != 0", over="metrics").witness.space.diameter == 1
    assert search("erf(size)*diam <= diam", over="metrics", max_points=3).verdict == "checked"
    with pytest.raises(InputError, match="cannot take sin of a distance"):
        search("sin(diam) <= diam", over="metrics")


def test_functions_take_their_limits_at_an_empty_class():
    options = {**NAMED, "over": "graphs", "max_points": 2, "empty_classes": "infinite"}
    assert search("0 < erf(width(x)) <= 1 and arctan(width(x)) <= pi/2", **options).verdict == "checked"
    assert search("sin(width(x)) <= 1", **options).verdict == "undefined"


@pytest.mark.parametrize("term", [Op("trace", (Var("diam"),)), Bind("limit", "t", Var("points"), Var("diam"))])
def test_a_name_that_the_search_has_no_meaning_for_is_refused(term):
    with pytest.raises(InputError, match="a search over spaces has no"):
        search(Compare((term, Var("diam")), ("<=",)))


def test_the_default_family_is_the_strongest_that_the_claim_allows():
    assert "real metrics" in search("diam^2 >= d(x,y)^2", points="x,y", max_points=3, timeout=600).scope
    assert "distances 1..3" in search("ln(diam) >= 0", max_points=3).scope


def test_the_random_search_goes_past_the_exhaustive_range_and_says_so():
    options = {"points": "x", "over": "trees", "max_points": 4, "random_points": 12, "tries": 200}
    result = search("width(x) <= 6", **options)
    assert len(result.witness.distances) == 8 and "random and local search" in result.scope
    assert result == search("width(x) <= 6", **options)
    holds = search("width(x) <= diam", **options | {"tries": 25, "seed": 1})
    assert holds.verdict == "checked" and "200 spaces on 5 to 12 points (seed 1)" in holds.scope


def test_a_predicate_on_graphs():
    def matching_is_within_harmonic_index(graph):
        harmonic = sum(Fraction(2, graph.degree[u] + graph.degree[v]) for u, v in graph.edges)
        cliques = nx.find_cliques(nx.complement(nx.line_graph(graph)))
        return min(map(len, cliques)) <= harmonic

    triangles = nx.windmill_graph(4, 3)
    graphs = [nx.path_graph(9), nx.cycle_graph(9), nx.star_graph(8), triangles, nx.wheel_graph(9)]
    result = search(matching_is_within_harmonic_index, over=graphs, of_graph=True)
    assert result.verdict == "refuted" and nx.is_isomorphic(result.witness.space.to_graph(), triangles)
    small = search(lambda space: matching_is_within_harmonic_index(space.to_graph()), max_points=5)
    assert (small.verdict, small.cases) == ("checked", 1 + 2 + 6 + 21)


def test_a_predicate_has_hypotheses_and_must_answer():
    assert search(lambda graph: nx.is_bipartite(graph), given=nx.is_tree, of_graph=True, max_points=5).cases == 7
    with pytest.raises(InputError, match="must return True or False"):
        search(lambda space: None)
    with pytest.raises(ZeroDivisionError) as raised:
        search(lambda space: 1 / 0)
    assert "on the space with distances" in raised.value.__notes__[0]


def test_searches_run_on_two_threads_at_once_and_their_results_pickle():
    def run(constant):
        return search(f"diam <= {constant}*width(x) or size < 4", points="x", timeout=600)

    with ThreadPoolExecutor(2) as threads:
        results = list(threads.map(run, (10, 20, 30, 40)))
    assert [each.witness.space.diameter for each in results] == [11, 21, 31, 41]
    assert pickle.loads(pickle.dumps(results[0])) == results[0]  # noqa: S301


def test_the_time_limit_leaves_an_honest_scope():
    result = search(LIPSCHITZ, **NAMED | {"timeout": 0.001}, over="graphs", max_points=8)
    assert (result.verdict, result.note) == ("unknown", "the time limit was reached")
    assert "in part" in result.scope and "to 8" not in result.scope


@pytest.mark.parametrize(
    ("claim", "options", "message"),
    [
        ("margin(x) > 0", {"points": "x"}, "`margin` is not a known function.*--let"),
        ("x + 1 > 0", {"points": "x"}, "x is a point, but is used as a number"),
        ("x < y", {"points": "x,y"}, "is a point"),
        ("d(0, 1) > 0", {}, "0 is a number, but is used as a point"),
        ("d(x,y) > 0", {"points": "x"}, "declare it with --point y"),
        ("f(k,x) > 0", {"points": "x"}, "declare it with --class k"),
        ("f(x,k) > 0", {"points": "x", "classes": "k"}, r"the form is f\(k, x\)"),
        ("f(3,x) > 0", {"points": "x"}, "there is no class 3"),
        ("d(x) > 0", {"points": "x"}, r"d\(x, y\)|arguments"),
        ("points > 2", {}, "write size"),
        ("diam", {}, "statement|comparison"),
        ("diam > 0", {"points": "d"}, "reserved"),
        ("diam > 0", {"points": "x", "classes": "x"}, "as a point and as a class"),
        ("diam > 0", {"class_count": 1}, "from 2 to"),
        ("diam > 0", {"empty_classes": "allow"}, "forbid, infinite or diameter"),
        ("diam > 0", {"over": "graph"}, "no such family or file"),
        ("diam > 0", {"over": "integer:0"}, "K goes from 1"),
        ("diam > 0", {"over": []}, "at least one space"),
        ("diam > 0", {"max_points": 1}, "below --min-points"),
        ("diam > 0", {"jobs": 0}, "--jobs"),
        ("diam > 0", {"max_points": 5, "random_points": 4}, "--random-points"),
        ("width(x) > 0", {"points": "x", "class_count": 4, "max_points": 3}, "raise --max-points"),
        ("function_cover(1) > 0", {"over": "metrics"}, "cannot take function_cover"),
        ("diam > 0", {"over": "graphs", "max_points": 10}, "11,716,571 connected graphs.*geng"),
        ("diam > 0", {"over": "integer:5", "max_points": 12}, r"estimated \d.\de\d+ metrics.*--max-points 6"),
        ("diam > 0", {"over": "trees", "max_points": 10**9}, "too large"),
        ("cover(1) > 0", {"over": "metrics", "max_points": 20}, "too large"),
        ("sum(s[1] for s in tuples(0..1, 60)) > diam", {}, "too large"),
    ],
)
def test_bad_input_gets_a_message(claim, options, message):
    with pytest.raises(InputError, match=message):
        search(claim, **options)
