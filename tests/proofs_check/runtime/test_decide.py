"""Verdicts from Python, with their grounds; and the prover and the refuter against each other."""

import itertools
import json
import random
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

from proofs_check import InputError, parse, prove
from proofs_check.expressions import finite_scope
from proofs_check.kernel.evaluation import value
from proofs_check.kernel.terms import Claim, Num, map_children, subterms
from proofs_check.notation import read_claim, reading
from proofs_check.prover import find_proof
from proofs_check.refute.refuter import find_counterexample
from proofs_check.runtime import worker
from proofs_check.runtime.schedule import Schedule
from proofs_check.runtime.sides import sides_at, written


def test_a_refutation_has_its_witness_and_both_sides():
    result = prove("0 < ceil(x) < 2*x", ["x >= 0.5"], timeout=60)
    assert (result.verdict, result.witness, result.certificate) == ("refuted", {"x": "1/2"}, None)
    sides = {"link": "ceil(x) < 2*x", "left": "1", "relation": "==", "right": "1", "gap": None}
    assert json.loads(json.dumps(result.to_json()))["sides"] == sides
    assert r"\frac{1}{2}" in result._repr_latex_()
    with pytest.raises(TypeError):
        bool(result)


def test_a_proof_comes_with_a_point_that_meets_the_hypotheses():
    result = prove("x^2 > 4", ["x > 2"], timeout=60)
    assert (result.verdict, result.evidence, result.example) == ("proved", "certificate", {"x": "3"})


@pytest.mark.parametrize("claim", ["x < 0", "x^2 >= 0"])
def test_contradictory_hypotheses_are_vacuous_even_if_the_claim_is_true_anyway(claim):
    assert prove(claim, ["x > 2", "x^2 < 4"], timeout=60).verdict == "vacuous"


def test_unknown_says_what_was_tried_and_where_the_claim_is_tightest():
    schedule = Schedule(read_claim("exp(x) >= x + 1"), 600, {}, proving=False)
    while schedule.refuter.points.record.points < 100:
        assert not schedule.refute(0.05)
    schedule.give_up()
    assert (schedule.known.verdict, schedule.known.tightest) == ("unknown", {"x": "0"})
    assert "points" in schedule.known.tried[0]


def test_a_limit_too_short_for_anything_gives_unknown():
    assert prove("x^3 + y^3 != z^3", ["x >= 1", "y >= 1"], ["x", "y", "z"], timeout=0.001).verdict == "unknown"


def test_a_crash_of_the_prover_leaves_the_refuter_its_turn(monkeypatch):
    call = worker.call

    def crash_while_proving(function, *args, **options):
        if args[-1]:
            raise worker.Crashed
        return call(function, *args, **options)

    monkeypatch.setattr(worker, "call", crash_while_proving)
    assert prove("x > 0", timeout=60).verdict == "refuted"


def test_threads_decide_side_by_side():
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda n: prove(f"x != {n}", timeout=60), range(6)))
    assert [result.witness for result in results] == [{"x": str(n)} for n in range(6)]


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf"), "10"])
def test_a_bad_time_limit(timeout):
    with pytest.raises(InputError, match="positive number of seconds"):
        prove("x > 0", timeout=timeout)


@pytest.mark.parametrize(
    ("up_to", "message"),
    [("x=3", "--int x"), ("k=3", "no variable k"), ("n", "such as m=40"), ("n=3,n=4", "two limits"), (40, "m=40")],
)
def test_bad_limits(up_to, message):
    with pytest.raises(InputError, match=message):
        prove("x + n > 0", integers=["n"], up_to=up_to)


def test_the_cases_of_a_scope_are_all_the_admissible_ones():
    claim = read_claim("d + k + m > 0", ["1/2 < d < k", "m >= k", "m != 5"], ["d", "k", "m"])
    listed = sorted((case["d"], case["k"], case["m"]) for case, _ in finite_scope.cases(claim, {"m": 7}))
    assert listed == [(d, k, m) for d, k, m in itertools.product(range(-9, 8), repeat=3) if 0.5 < d < k <= m != 5]
    assert finite_scope.describe(read_claim("n^2 >= 0", integers=["n"]), {"n": 3}) == "-3 <= n <= 3"


def check_scope(claim, given, limits, proving):
    schedule = Schedule(read_claim(claim, given, list(limits)), 600, limits, proving)
    schedule.check_scope(600 if proving else 1)
    return schedule.known


def test_checked_needs_every_case_to_be_decided():
    result = check_scope("n^3 <= 3^n", ["n >= 0"], {"n": 40}, False)
    assert (result.verdict, result.scope, result.cases) == ("checked", "0 <= n <= 40", 41)
    assert check_scope("(1 + x)^n >= 1 + n*x", ["n >= 1", "x >= 0"], {"n": 4}, True).verdict == "checked"
    assert check_scope("(1 + x)^n >= 1 + n*x", ["n >= 1", "x >= 0"], {"n": 4}, False).verdict == "unknown"
    assert check_scope("n > 0", ["n >= 50"], {"n": 40}, False).verdict == "unknown"
    assert check_scope("n != 37", ["n >= 0"], {"n": 40}, False).witness == {"n": "37"}


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("22/7", "22/7"),
        ("-pi", "-3.14159..."),
        ("123456789/10^10", "0.0123456..."),
        ("10^30", "1e30"),
        ("10^30 - 1", "9.99999...e29"),
        ("exp(-1000)", "5.07595...e-435"),
        ("9^9^9", "4.28124...e369693099"),
    ],
)
def test_values_are_cut_off_and_never_rounded_up(text, shown):
    assert written(value(parse(text))) == shown


def test_close_sides_get_the_digits_that_tell_them_apart():
    sides = sides_at(parse("pi >= 355/113 - 10^(-9)"), {})
    assert (sides.left, sides.relation, sides.right) == ("3.14159265...", "<", "3.14159291...")
    assert sides_at(parse("1 + 10^(-50) <= 1"), {}).gap == "1e-50"


def random_term(rng, depth):
    if depth == 0:
        return rng.choice(["x", "x", "y", "n", "1", "2", "(1/2)"])
    a, b = random_term(rng, depth - 1), random_term(rng, rng.randrange(depth))
    shapes = "({}+{}) ({}-{}) ({}*{}) ({}/{}) ({}^{}) ({}^2) sqrt({}) exp({}) ln({}) abs({}) floor({}) max({},{})"
    return rng.choice(shapes.split()).format(a, b)


def random_claims(rng):
    ranges = ["x > 0", "x >= 1", "0 <= x <= 1", "y > 0", "y >= x", "n >= 1", "n >= 0", "x*y < 1"]
    for _ in range(70):
        relation = rng.choice(["<", "<=", "<=", "!="])
        text = f"{random_term(rng, rng.randrange(3))} {relation} {random_term(rng, rng.randrange(1, 3))}"
        yield read_claim(text, rng.sample(ranges, 4), ["n"])


def nudged_claims(rng):
    for claim in (
        read_claim("2*ceil(3*t) + 1 <= 9*t", ["t >= 1"]),
        read_claim("cosh(x) <= exp(x^2/2)"),
        read_claim("ln(1 + x) >= 2*x/(2 + x)", ["x >= 0"]),
        read_claim("x >= a*ln(x)", ["a > 0", "x > 0", "x >= 2*a*ln(a)"]),
        read_claim("2*N*exp(-eps^2*m/8) <= d", ["0 < eps < 1", "0 < d < 1", "N >= 1", "m >= 8/eps^2*ln(2*N/d)"]),
    ):
        numbers = [t for part in (claim.conclusion, *claim.given) for t in subterms(part) if isinstance(t, Num)]
        for _ in range(6):
            chosen, step = rng.choice(numbers), Fraction(rng.choice([-1, 1]), 10 ** rng.choice([1, 3, 12]))

            def nudge(term, chosen=chosen, step=step):
                return Num(abs(term.value + step)) if term is chosen else map_children(term, nudge)

            yield Claim(nudge(claim.conclusion), tuple(map(nudge, claim.given)))


@pytest.mark.parametrize("claims", [random_claims, nudged_claims])
def test_the_prover_and_the_refuter_never_both_succeed(claims):
    refuted = 0
    for claim in claims(random.Random(4)):
        if find_counterexample(claim, 0.03):
            refuted += 1
            assert find_proof(claim, 0.05).verdict == "unknown", reading(claim)
    assert refuted
