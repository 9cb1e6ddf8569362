"""Rigorous evaluation: ties are settled exactly, near-ties are not mistaken for them, and values agree with Arb."""

import random
from fractions import Fraction

import pytest
from flint import arb, ctx, fmpq

from proofs_check.kernel import evaluation
from proofs_check.kernel.evaluation import Undecided, Undefined, enclose, judge, truth, value
from proofs_check.kernel.numbers import ties
from proofs_check.notation import parse, read_claim

TIES = [
    ("ceil(log2(131072))", "17"),
    ("floor(log2(2^31 - 1) + 1)", "31"),
    ("floor(log10(10^400))", "400"),
    ("sqrt(2)^2", "2"),
    ("sqrt(2)*sqrt(3)", "sqrt(6)"),
    ("sqrt(8) + sqrt(18)", "sqrt(50)"),
    ("1/(1 + sqrt(2))", "sqrt(2) - 1"),
    ("sqrt(3 + 2*sqrt(2))", "1 + sqrt(2)"),
    ("(2^(1/3) - 1)^(1/3)", "(1/9)^(1/3) - (2/9)^(1/3) + (4/9)^(1/3)"),
    ("ln(4)", "2*ln(2)"),
    ("ln(1009*1013)", "ln(1009) + ln(1013)"),
    ("ln(1009) + ln(1013)", "ln(1009^2*1013^2)/2"),
    ("ln(36)/ln(6)", "2"),
    ("exp(ln(3))", "3"),
    ("2^log2(3)", "3"),
    ("2^ln(3)", "3^ln(2)"),
    ("exp(2*ln(ln(3/2)^2))", "ln(2/3)^4"),
    ("ln(1 + 1/(1 + e))", "ln(2 + e) - ln(1 + e)"),
    ("cosh(3)^2 - sinh(3)^2", "1"),
    ("tanh(ln(2))", "3/5"),
    ("ln(2)/sqrt(8*ln(2)) + sqrt(8*ln(2))/8", "sqrt(ln(2)/2)"),
    ("sqrt((1 - pi)^2)", "pi - 1"),
    ("2^(10^30 + 1)", "2*2^(10^30)"),
    ("(-2)^(sqrt(2)^2 + 1)", "-8"),
    ("0^0 + binomial(3, 5) + binomial(3, -1)", "1"),
    ("sum(i for i in 1..0) + prod(i for i in 1..0)", "1"),
    ("sum(ln(i) for i in 1..30)", "ln(factorial(30))"),
    ("sum(s[1] + s[3] for s in tuples(0..1, 3) if s[2] == 0)", "4"),
    ("if(1 > 2, 1/0, 5)", "5"),
]


@pytest.mark.parametrize(("left", "right"), TIES)
def test_a_tie_is_settled_and_a_near_tie_is_not_taken_for_one(left, right):
    assert truth(parse(f"{left} == {right}"))
    assert not truth(parse(f"{left} < {right}"))
    assert not truth(parse(f"{left} == ({right})*(1 + 10^(-200))"))


@pytest.mark.parametrize(
    "text",
    [
        "1/(sqrt(2)^2 - 2)",
        "ln(ln(4) - 2*ln(2))",
        "sqrt(1 - exp(10^(-100)))",
        "0^(-2)",
        "(-8)^(1/3)",
        "factorial(-1)",
        "factorial(1/2)",
        "binomial(-1, 0)",
        "binomial(2, e)",
        "0*(1/0)",
        "(1/0)^0",
        "min(i for i in 1..0)",
        "sum(i for i in 1..3/2)",
        "sum(s[3] for s in tuples(0..1, 2))",
    ],
)
def test_no_value(text):
    with pytest.raises(Undefined):
        value(parse(text))


def test_only_and_or_if_and_filters_guard():
    assert not truth(parse("1 > 2 and 1/0 > 0"))
    assert truth(parse("2 > 1 or 1/0 > 0"))
    assert truth(parse("all(1/i != 0 for i in -1..1 if i != 0)"))
    for text in ("2 < 1 < 1/0", "any(1/i < 0 for i in -1..1)"):
        with pytest.raises(Undefined):
            truth(parse(text))


def test_what_cannot_be_settled_is_never_answered():
    for text in ("sqrt(e^2 + 2*e + 1) == e + 1 + exp(-10^9)", "9^9^9^9^9 > 9^9^9^9^8", "floor(exp(10^9)) < exp(10^9)"):
        with pytest.raises(Undecided):
            truth(parse(text))
    assert judge(read_claim("sqrt(e^2 + 2*e + 1) == e + 1 + exp(-10^9)"), {}).outcome == "undecided"


def test_huge_numbers_are_compared_without_being_written_out():
    assert truth(parse("9^9^9^9 > 8^9^9^9 > 1"))
    assert truth(parse("10^5565708 < factorial(10^6) < 10^5565709"))
    assert truth(parse("exp(10^9)/2 < ceil(exp(10^9)) < 2*exp(10^9)"))
    assert truth(parse("0 < exp(-10^300) < exp(-10^299)"))


def test_a_very_long_sum_is_enclosed_in_blocks():
    assert truth(parse("23.5 < sum(1/i for i in 1..10^10) < 23.7"))  # 23.6030...


def ball(end):
    return arb(fmpq(end.top, end.bottom)) * arb(2) ** end.shift


@pytest.mark.parametrize("n", [5001, 10**6, 10**40])
def test_large_factorials_agree_with_arb(n):
    around = enclose(parse("factorial(n)"), {"n": n}, 200)
    with ctx.workprec(1000):
        assert ball(around.low) < arb(n + 1).gamma() < ball(around.high)


def random_number(rng, depth):
    """A formula and its value from Arb."""
    if depth == 0:
        n = rng.choice([1, 2, 2, 3, 4, 6, 8, 9])
        return rng.choice([(f"{n}", arb(n))] * 4 + [(f"(1/{n})", 1 / arb(n)), ("e", arb(1).exp()), ("pi", arb.pi())])
    (a, x), (b, y) = random_number(rng, depth - 1), random_number(rng, rng.randrange(depth))
    return rng.choice(
        [
            lambda: (f"({a} + {b})", x + y),
            lambda: (f"({a} - {b})", x - y),
            lambda: (f"({a}*{b})", x * y),
            lambda: (f"({a}/{b})", x / y),
            lambda: (f"({a}^{b})", x**y),
            lambda: (f"({a}^2)", x * x),
            lambda: (f"sqrt({a})", x.sqrt()),
            lambda: (f"exp({a})", x.exp()),
            lambda: (f"ln({a})", x.log()),
            lambda: (f"log2({a})", x.log() / arb(2).log()),
            lambda: (f"abs({a})", abs(x)),
            lambda: (f"tanh({a})", x.tanh()),
        ]
    )()


def test_random_values_and_their_exact_rewritings_agree_with_arb():
    rng, rewritten = random.Random(2), 0
    with ctx.workprec(1500):
        for _ in range(700):
            text, expected = random_number(rng, rng.randrange(1, 5))
            if not (expected.is_finite() and abs(expected) < 1e30 and expected.rad() < 1e-200):
                continue
            try:
                x = value(parse(text))
                around = evaluation.narrow(x, 60)
            except Undecided:
                continue
            assert not (ball(around.low) > expected or ball(around.high) < expected), text
            if not isinstance(x, Fraction) and (exact := ties.rational_value(x)) is not None:
                rewritten += 1
                assert expected.overlaps(arb(fmpq(exact.numerator, exact.denominator))), text
    assert rewritten > 8


def point(**values):
    return {name: parse(text) for name, text in values.items()}


def test_an_integer_may_be_too_long_to_write_out():
    claim = read_claim("n^1.000001 <= 2*n", integers=["n"])
    assert judge(claim, point(n="10^400000")).outcome == "fails"
    assert judge(claim, point(n="10^400000 + 1/2")).outcome == "undecided"
    assert judge(claim, point(n="10^(-400000)")).outcome == "inadmissible"


def test_judging_a_claim_at_a_point():
    claim = read_claim("ln(x) < x/e", ["sqrt(x + 1) >= 0", "n != 0"], ["n"])
    assert judge(claim, point(x="1", n="1")).outcome == "holds"
    assert judge(claim, point(x="e", n="ln(e)")).outcome == "fails"
    assert judge(claim, point(x="0", n="1")).outcome == "undefined"
    assert judge(claim, point(x="e")).outcome == "undecided"
    for outside in (point(x="-2", n="1"), point(x="e", n="0"), point(x="e", n="1/2"), point(x="1/0", n="1")):
        assert judge(claim, outside).outcome == "inadmissible"


@pytest.mark.parametrize(
    ("kind", "table", "outcome"),
    [
        ("N:increasing", {"N(1)": 2, "N(2)": 3}, "fails"),
        ("N:decreasing", {"N(1)": 2, "N(2)": 3}, "inadmissible"),
        ("N", {"N(1)": 2, "N(2)": 3, "N(sqrt(2)^2)": 4}, "inadmissible"),
        ("N", {"N(1)": 2, "N(2)": Fraction(7, 2)}, "inadmissible"),
        ("N", {"N(1)": 2}, "undecided"),
    ],
)
def test_a_functions_values_must_fit_its_declaration(kind, table, outcome):
    claim = read_claim("N(2) <= N(1)", integers=["N"], functions=[kind])
    assert judge(claim, {parse(call, functions=["N"]): y for call, y in table.items()}).outcome == outcome
