"""Proofs of false claims, each of which is wrong in just one respect, such as one side condition.

Most apply a rule where it does not hold, so that its conclusion contradicts the hypotheses and `0 > 1` follows. Each
comes with a point at which the evaluator shows that the claim fails. For the names, see `Author` in conftest.py.
"""

from dataclasses import dataclass
from fractions import Fraction

import pytest

from proofs_check.kernel import certificates, evaluation
from proofs_check.kernel.polynomials import ZERO, Rejected, atom, lift


@dataclass
class Forgery:
    given: str
    point: str
    steps: list
    claim: str = "0 > 1"
    lemmas: tuple = ()
    start: tuple = ("read_given",)


def forge(given, point, *steps, **options):
    return Forgery(given, point, list(steps), **options)


def conclude(claim, given, point, *steps):
    return forge(given, point, *steps, "conclude", claim=claim)


def mean_value(hypotheses, f, a, b, given="", point="", *, limit=False, shown="", proof=(), x="t"):
    return forge(given, point, ("monotone", 0, f, x, a, b, limit), lemmas=[(hypotheses, shown, proof)])


def induction(hypotheses, measure, smaller, start):
    lemma = (hypotheses, "0 > 1", [("use", -1, [("t", smaller)])], *measure)
    return forge("", "", ("use", 0, [("t", start)]), lemmas=[lemma])


HALF = Fraction(1, 2)
ALL = "all(a[i] > 0 for i in 1..n)"
FROM_ZERO = "all(a[i] > 0 for i in 0..n)"
INVERSES = "sum(1/a[i] for i in 1..n)"
GREATEST = "max(a[i] for i in 1..n)"
N_WHOLE, N_REAL = (lift(atom(kind, (ZERO,), "N")) for kind in ("integer call", "call"))

AXIOMS = {
    "an argument has a value": forge("x < 0", "x=-1", ("floor_bounds", "ln(x)")),
    "ln_product: positive": forge("x < 0; y < 0", "x=-1 y=-1", ("ln_product", "x*y", [("x", 1), ("y", 1)])),
    "ln_product: not zero": forge("x == 0", "x=0", ("ln_product", "x^2", [("x", 2)])),
    "ln_product: equal": forge("y > 0; ln(x) > ln(y)", "x=2 y=1", ("ln_product", "x", [("y", 1)])),
    "power_product: not negative": forge("x < 0", "x=-1", ("power_product", "x^2", HALF, [("x", 2)])),
    "power_product: equal": forge("x > y > 0", "x=2 y=1", ("power_product", "x", 1, [("y", 1)])),
    "power_product: no division by zero": forge("x == 0", "x=0", ("power_product", "x^2", -HALF, [("x", 2)])),
    "ln_increasing: first": forge("x == 0", "x=0", ("ln_increasing", "x", "1")),
    "ln_increasing: second": forge("x == 0", "x=0", ("ln_increasing", "1", "x")),
    "power_increasing: exponent 0": forge("x > 0; x > y > 0", "x=2 y=1", ("power_increasing", "x", "y", 0)),
    "power_increasing: exponent -1": forge("", "", ("power_increasing", "2", "1", -1)),
    "power_increasing: first": forge("", "", ("power_increasing", "-2", "1", 2)),
    "power_increasing: second": forge("", "", ("power_increasing", "1", "-2", 2)),
    "exp_tangent: equality at 0": forge("x == 0; exp(x) == 1 + x", "x=0", ("exp_tangent", "x")),
    "floor_bounds: equality": forge("x == floor(x)", "x=0", ("floor_bounds", "x")),
    "round_whole: whole": forge("", "", ("round_whole", "1/2")),
    "round_whole: positive": forge("", "", ("round_whole", "0")),
    "whole_power: whole base": forge("", "", ("whole_power", "1/2", "1", "1")),
    "whole_power: whole exponent": forge("sqrt(2) > floor(sqrt(2))", "", ("whole_power", "2", "1/2", "1")),
    "whole_power: whole multiple": forge("", "", ("whole_power", "1", "1", "1/2")),
    "whole_power: positive base": forge("k == 0; n >= 0", "k=0 n=1", ("whole_power", "k", "n", "1")),
    "whole_power: exponent not negative": forge("", "", ("whole_power", "2", "-1", "1")),
    "maximum_of: the greater": conclude("max(x, y) == x", "x <= y", "x=0 y=1", ("maximum_of", "x", "y")),
    "factorial_step: whole": forge("", "", ("factorial_step", "1/2")),
    "factorial_step: not negative": forge("", "", ("factorial_step", "-1")),
    "robbins: positive": forge("n == 0", "n=0", ("robbins", "n")),
    "basel: the body": forge("n >= 1; sum(i for i in 1..n) > pi^2/6", "n=2", ("basel", "sum(i for i in 1..n)")),
    "robbins: whole": forge("", "", ("robbins", "1/2")),
    "binomial_value: k >= 0": conclude("k >= 0", "n >= 0; n >= k", "n=1 k=-1", ("binomial_value", "binomial(n, k)")),
    "binomial_value: k <= n": conclude("k <= n", "n >= 0; k >= 0", "n=0 k=1", ("binomial_value", "binomial(n, k)")),
    "binomial_value: k = 0": forge("k == 0; binomial(n, k) > 0", "n=1 k=0", ("binomial_value", "binomial(n, k)")),
    "binomial_value: k = n": forge("k == n; binomial(n, k) > 0", "n=1 k=1", ("binomial_value", "binomial(n, k)")),
    "binomial_value: a binomial": forge("y < 0; max(x, y) > 0", "x=1 y=-1", ("binomial_value", "max(x, y)")),
    "empty_range: empty": forge(
        "n == 1; sum(a[i] for i in 1..n) > 0", "n=1 a[1]=1", ("empty_range", "sum(a[i] for i in 1..n)")
    ),
    "empty_range: a range": forge("x > y; max(x, y) > 1", "x=2 y=0", ("empty_range", "max(x, y)")),
    "subrange: it holds": conclude(ALL, "", "n=1 a[1]=0", ("subrange", ALL, "1", "n")),
    "subrange: whole low": forge(ALL, "n=0", ("subrange", ALL, "3/2", "n")),
    "subrange: whole high": forge(ALL, "n=0", ("subrange", ALL, "1", "n - 1/2")),
    "subrange: low": conclude(FROM_ZERO, ALL, "n=0 a[0]=0", ("subrange", ALL, "0", "n")),
    "subrange: high": conclude(ALL.replace("..n", "..(n + 1)"), ALL, "n=0 a[1]=0", ("subrange", ALL, "1", "n + 1")),
    "subrange: not of a sum": conclude(
        "sum(a[i] for i in 2..n) > 0",
        "sum(a[i] for i in 1..n) > 0",
        "n=1 a[1]=1",
        ("subrange", "sum(a[i] for i in 1..n)", "2", "n"),
    ),
    "declared_monotone: declared": forge("F(1) > F(0)", "F(0)=0 F(1)=1", ("declared_monotone", "F(0)", "F(1)")),
    "declared_monotone: one function": forge("N(0) > F(1)", "N(0)=1 F(1)=0", ("declared_monotone", "N(0)", "F(1)")),
    "declared_monotone: order": forge("N(1) > N(0)", "N(0)=0 N(1)=1", ("declared_monotone", "N(1)", "N(0)")),
    "declared_monotone: direction": forge("D(0) > D(1)", "D(0)=1 D(1)=0", ("declared_monotone", "D(0)", "D(1)")),
    "declared_monotone: first value": forge("x < 0", "x=-1", ("declared_monotone", "N(-sqrt(x))", "N(0)")),
    "declared_monotone: second value": forge("x < 0", "x=-1", ("declared_monotone", "N(0)", "N(sqrt(x))")),
    "declared_monotone: one sort": forge(
        "0 < N(0) < 1",
        "N(0)=1/2",
        ("declared_monotone", N_REAL, N_WHOLE),
        ("declared_monotone", N_WHOLE, N_REAL),
        ("combine", N_WHOLE, [[(N_WHOLE - N_REAL, 1)], [(N_REAL, 1)]]),
        ("round_whole", N_WHOLE),
        ("combine", N_REAL - 1, [[(N_REAL - N_WHOLE, 1)], [(N_WHOLE - 1, 1)]]),
    ),
}

POSITIVE_IS_ONE = ("k > 0", "k >= 1", [("round_whole", "k")])
RULES = {
    "the proof closes its scope": forge("", ""),
    "conclude: true": forge("", "", "conclude"),
    "conclude: not in a lemma": forge("", "", ("use", 0, []), lemmas=[("", "0 > 1", ["conclude"])]),
    "evaluate: true": forge("", "", "evaluate"),
    "evaluate: has a value": forge("", "", "evaluate", claim="0*ln(0) == 0"),
    "evaluate: no variables": forge("", "x=0", "evaluate", claim="x/x == 1"),
    "evaluate: not in a lemma": forge("", "", ("use", 0, []), lemmas=[("", "0 > 1", ["evaluate"])]),
    "contradict: has a value": forge("x < 0", "x=-1", ("contradict", "sqrt(x)", "<", [])),
    "contradict: closes": forge("", "", ("contradict", "1", ">", [])),
    "contradict: the case stays inside": forge("", "", ("contradict", "1", "<", [])),
    "combine: the term has a value": forge("x + 1 == 0", "x=-1", ("combine", "(x + 1)/(x + 1)", [[]])),
    "combine: the factors have values": forge("x == 0", "x=0", ("combine", "1", [[("1/x", 1), ("x", 1)]])),
    "combine: no division by zero": forge("x == 0", "x=0", ("combine", "1", [[("x", -1), ("x", 1)]])),
    "combine: no root of a negative": forge("x < 0", "x=-1", ("combine", "x", [[("x", HALF), ("x", HALF)]])),
    "combine: adds up": forge("", "", ("combine", "-1", [[]])),
    "combine: high powers add up too": forge(
        "x > 0; (x + 1)^20 > x/(x + 1) + 1/(x + 1)", "x=1", ("combine", "x/(x + 1) + 1/(x + 1) - (x + 1)^20", [[]])
    ),
    "combine: the root of a square": forge("x < 0", "x=-1", ("combine", "x", [[("x^2", HALF)]])),
    "congruence: equal": forge("F(0) > F(1)", "F(0)=1 F(1)=0", ("congruence", "F(t)", "t", "0", "1")),
    "congruence: the second has a value": forge("x == 0", "x=0", ("congruence", "F(t)", "t", "0", "x*ln(x)")),
    "congruence: the first has a value": forge("x == 0", "x=0", ("congruence", "F(t)", "t", "x*ln(x)", "0")),
    "congruence: the template has a value": forge("x < 0", "x=-1", ("congruence", "ln(t)", "t", "x", "x")),
    "lemma: shown": forge("", "", ("use", 0, []), lemmas=[("", "0 > 1", [])]),
    "lemma: has a value": forge("x < 0", "x=-1", ("use", 0, []), lemmas=[("", "sqrt(x) >= 0", [])]),
    "lemma: cannot see the hypotheses": forge(
        "x > 0", "x=1", ("use", 0, [("x", "-1")]), lemmas=[("", "x > 0", ["read_given"])]
    ),
    "use: hypotheses hold": forge("", "", ("use", 0, [("k", "0")]), lemmas=[POSITIVE_IS_ONE]),
    "use: hypotheses have values": forge("x < 0", "x=-1", ("use", 0, []), lemmas=[("sqrt(x) >= 0", "x >= 0", [])]),
    "use: whole values": forge("", "", ("use", 0, [("k", "1/2")]), lemmas=[POSITIVE_IS_ONE]),
    "use: values have values": forge("x < 0", "x=-1", ("use", 0, [("t", "ln(x)")]), lemmas=[("", "t^2 >= 0", [])]),
    "use: not itself": forge("", "", ("use", 0, []), lemmas=[("", "0 > 1", [("use", 0, [])])]),
    "use: not a later lemma": forge("", "", ("use", 0, []), lemmas=[("", "0 > 1", [("use", n, [])]) for n in (1, 0)]),
    "induction: a measure": induction("", [], "t - 1", "0"),
    "induction: the measure is not negative": induction("", ["t"], "t - 1", "0"),
    "induction: the measure falls": induction("t >= 0", ["t"], "t", "0"),
    "induction: the measure falls by 1": induction("t > 0", ["t"], "t/2", "1"),
    "induction: hypotheses hold": induction("t >= 1", ["t"], "t - 1", "1"),
    "generalise: closes": conclude(ALL, "", "n=1 a[1]=0", ("generalise", ALL, "j", [])),
    "generalise: has a value": forge("", "", ("generalise", "all(i == i for i in 1..(n + 1/2))", "j", ["conclude"])),
    "generalise: fresh for the facts": conclude(ALL, "j < 1", "j=0 n=1 a[1]=0", ("generalise", ALL, "j", [])),
    "generalise: fresh for the body": conclude(
        "all(i == k for i in 1..n)", "", "k=0 n=1", ("generalise", "all(i == k for i in 1..n)", "k", ["conclude"])
    ),
    "generalise: cannot see the hypotheses": forge(
        "j < 1", "j=0 n=1 a[1]=0", ("generalise", ALL, "j", ["read_given"]), "conclude", claim=ALL, start=()
    ),
    "specialise: it holds": conclude("a[1] > 0", "n >= 1", "n=1 a[1]=0", ("specialise", ALL, "1")),
    "specialise: whole": forge(f"{ALL}; n >= 3/2", "n=2 a[1]=1 a[2]=1", ("specialise", ALL, "3/2")),
    "specialise: low": conclude("a[0] > 0", f"{ALL}; n >= 0", "n=0 a[0]=0", ("specialise", ALL, "0")),
    "specialise: high": conclude("a[1] > 0", ALL, "n=0 a[1]=0", ("specialise", ALL, "1")),
    "specialise: the index has a value": forge(
        f"{FROM_ZERO}; n >= 0; k == 0", "n=0 k=0 a[0]=1", ("specialise", FROM_ZERO, "k*floor(1/k)")
    ),
    "peel: has a value": forge("n >= 1; a[1] == 0", "n=1 a[1]=0", ("peel", INVERSES, True)),
    "peel: not empty": forge(f"n == 0; a[1] == 0; {INVERSES} == 0", "n=0 a[1]=0", ("peel", INVERSES, True)),
    "peel: a maximum of one": conclude("n >= 2", f"{GREATEST} > 0", "n=1 a[1]=1", ("peel", GREATEST, True)),
    "enclose: positive": forge("0 <= x <= 1", "x=0", ("enclose", "-1", [("x", 0, 1)], [], 64)),
    "enclose: strictly": forge("x == 0; x <= 1", "x=0", ("enclose", "x", [("x", 0, 1)], [], 8)),
    "enclose: has a value": forge("-1 <= x <= 0; x < 0", "x=-1", ("enclose", "sqrt(x) + 1", [("x", -1, 0)], [], 64)),
    "enclose: the facts have values": forge(
        "-1 <= x < 0", "x=-1", ("enclose", "-1", [("x", -1, 0)], ["sqrt(x) - 1"], 64)
    ),
    "enclose: the facts hold": forge("", "", ("enclose", "-1", [], ["-1"], 64)),
    "enclose: low": forge("x <= 0; x <= 2", "x=0", ("enclose", "x", [("x", 1, 2)], [], 64)),
    "enclose: high": forge("x >= 0; x >= 2", "x=2", ("enclose", "2 - x", [("x", 0, 1)], [], 64)),
    "enclose: the whole of Taylor's remainder": forge(
        "-1 <= x <= 1; 1/10 + 2*x/5 - x^3/3 < 0", "x=-3/5", ("enclose", "1/10 + 2*x/5 - x^3/3", [("x", -1, 1)], [], 64)
    ),
    "enclose: every variable": forge("y == 0", "y=0", ("enclose", "y", [], [], 64)),
}

SLOPE = "(y - 1)*exp(y*ln(t))/t^2"
MEAN_VALUE = {
    "no pole between": mean_value("", "1/t", "-1", "1"),
    "no zero under a root": mean_value("y == 0", "sqrt(y*t)", "0", "1", "y == 0", "y=0"),
    "no jump": mean_value("", "floor(t)", "0", "1/2"),
    "a real variable": mean_value("k > 0", "k^2/2 - k", "0", "1", shown="k >= 1", proof=[("round_whole", "k")], x="k"),
    "ends in order": mean_value("", "t", "1", "0"),
    "ends may meet": mean_value("", "t", "0", "x", "x == 0", "x=0"),
    "a value at the start": mean_value("t > 0", "ln(t)", "0", "1"),
    "a value at the end": mean_value("-t > 0", "ln(-t)", "-1", "0"),
    "other hypotheses hold": mean_value("y > 0", "y*t", "0", "1", "y < 0", "y=-1"),
    "other hypotheses have values": mean_value("sqrt(y) >= 0", "y*t", "0", "1", "y < 0", "y=-1"),
    "hypotheses are inequalities": mean_value("t < 0", "t^2", "1", "2"),
    "hypotheses are linear": mean_value("t^2 + t > 0", "t^3/3 + t^2/2", "-1", "0"),
    "hypotheses hide no variable": mean_value(
        "t + 1 > 0; t + 4/(t + 1) > 4", "t^2/2 + 4*ln(t + 1) - 4*t", "0", "3", "4*ln(4) < 15/2"
    ),
    "hypotheses hold at the start": mean_value("t > 0", "t^2", "-2", "1"),
    "hypotheses hold at the end": mean_value("-t > 0", "t^2", "-1", "2"),
    "hypotheses have values at the ends": mean_value("t + sqrt(y) > 0", "y*t", "0", "1", "y < 0", "y=-1"),
    "hypotheses have a slope": mean_value("y >= 0; y*t > 0", "y*t^2", "0", "1", "y == 0", "y=0"),
    "a limit is at 0": mean_value("t > 1", "t^2 - 2*t", "1", "2", limit=True),
    "a limit is finite": mean_value("t > 0", "1/t", "0", "1", limit=True),
    "a limit of a logarithm is finite": mean_value("t > 0", "ln(t)", "0", "1", limit=True),
    "a limit under ln is positive": mean_value("t > 0", "ln(2*t)", "0", "1", limit=True),
    "a divisor's limit is not 0": mean_value("t > 0; y == 0", "1/(t + y)", "0", "1", "y == 0", "y=0", limit=True),
    "an exponential falls": mean_value("t > 0", "exp(1/t)", "0", "1", limit=True),
    "a power falls": mean_value("t > 0; y > 0", "exp(-y*ln(t))", "0", "1", "y > 0", "y=1", limit=True),
    "a power falls slowly": mean_value(
        "t > 0; y > 0; y < 1",
        "exp(y*ln(t))/t",
        "0",
        "1",
        "y > 0; y < 1",
        "y=1/2",
        limit=True,
        shown=f"{SLOPE} < 0",
        proof=[("combine", SLOPE, [[("y - 1", 1), ("exp(y*ln(t))/t^2", 1)]])],
    ),
}


def reflexive(expression, given, point):
    return conclude(f"{expression} == {expression}", given, point)


MEANING = {
    "a divisor": conclude("x/x == 1", "", "x=0"),
    "a factor 0 hides nothing": conclude("0*ln(x) == 0", "x >= 0", "x=0"),
    "a root": conclude("sqrt(x)^2 == x", "", "x=-1"),
    "an exponent 0 hides nothing": conclude("(1/x)^0 == 1", "", "x=0"),
    "a negative power": reflexive("x^(-2)", "", "x=0"),
    "an odd root": reflexive("x^(1/3)", "", "x=-1"),
    "a power of any base": reflexive("x^y", "", "x=-1 y=1/2"),
    "a power of zero": conclude("0^y == 0", "y != 0", "y=-1"),
    "zero to the zero": conclude("0^y == 0", "y >= 0", "y=0"),
    "a power of a negative": reflexive("(-1)^y", "", "y=1/2"),
    "log2": reflexive("log2(x)", "", "x=0"),
    "a factorial is whole": reflexive("factorial(x)", "x >= 0", "x=1/2"),
    "a factorial is not negative": reflexive("factorial(n)", "", "n=-1"),
    "a binomial is whole": reflexive("binomial(3, x)", "", "x=1/2"),
    "an index is whole": reflexive("a[x]", "", "x=1/2"),
    "an index is in its tuple": reflexive("sum(s[0] for s in tuples(0..1, 2))", "", ""),
    "a range is whole": reflexive("sum(1 for i in x..(x + 1))", "", "x=1/2"),
    "a maximum of nothing": reflexive("max(i for i in 1..0)", "", ""),
    "a maximum of perhaps nothing": conclude(
        f"{GREATEST} == {GREATEST}", "", "n=0", ("generalise", f"defined {GREATEST}", "j", ["conclude"])
    ),
    "a filtered maximum": conclude(
        "max(-1 for i in 1..n if i > 1) == max(if(i > 1, -1, 0) for i in 1..n)",
        "max(if(i > 1, -1, 0) for i in 1..n) == 0",
        "n=2",
    ),
    "summands": reflexive(INVERSES, "", "n=1 a[1]=0"),
    "an all is not false by default": conclude(
        f"not {ALL}",
        "",
        "n=0",
        ("generalise", f"defined {ALL}", "j", [("contradict", "a[j]", ">", ["conclude"]), "conclude"]),
    ),
    "an unproved all": conclude(ALL, "", "n=1 a[1]=0"),
    "an unproved any": conclude("not any(a[i] > 0 for i in 1..n)", "", "n=1 a[1]=1"),
    "every side of a chain": conclude("not (1 < 0 < 1/x)", "", "x=0"),
    "every index of any": conclude("any(1/(2 - i) > 0 for i in 1..2)", "", ""),
    "or guards only what follows": conclude("1/x == 1/x or x == 0", "x == 0", "x=0"),
    "an open condition": conclude("if(x > 0, 1, 0) == 0", "", "x=1"),
    "a guarded hypothesis": conclude("x != 0", "x == 0 or 1/x > 0", "x=0"),
    "a guarded branch": conclude("x != 0", "if(x == 0, 1, 1/x) > 0", "x=0"),
    "a false conjunction": conclude("y <= 0", "not (x > 0 and y > 0)", "x=0 y=1"),
    "an all that fails may have no value": conclude(
        "not all(1/a[i] > 0 for i in 1..n)",
        "n >= 1; a[1] == 0",
        "n=1 a[1]=0",
        ("contradict", "all(1/a[i] > 0 for i in 1..n)", ">", [("specialise", "all(1/a[i] > 0 for i in 1..n)", "1")]),
    ),
    "a false all": conclude(ALL, f"not {ALL}", "n=1 a[1]=0"),
    "a true any": conclude("not any(a[i] > 0 for i in 1..n)", "any(a[i] > 0 for i in 1..n)", "n=1 a[1]=1"),
    "a bound tuple is no free sequence": conclude(
        "sum(sum(s[1] for i in 1..n) for s in tuples(1..1, 1)) == 0", "sum(s[1] for i in 1..n) == 0", "n=1 s[1]=0"
    ),
    "an inner index": conclude(
        "sum(sum(i for i in 1..m) for i in 1..n) > 2", "sum(sum(i for j in 1..m) for i in 1..n) > 2", "m=1 n=2"
    ),
}

CASES = AXIOMS | RULES | {f"monotone: {name}": case for name, case in MEAN_VALUE.items()} | MEANING


@pytest.mark.parametrize("name", CASES)
def test_a_forged_proof_is_rejected(name, author):
    case = CASES[name]
    claim = author.claim(case.claim, case.given)
    point = {author.term(key): author.term(value) for key, value in (part.split("=") for part in case.point.split())}
    assert evaluation.judge(claim, point).outcome in ("fails", "undefined")
    certificate = author.certificate(claim, [*case.start, *case.steps], case.lemmas)
    with pytest.raises(Rejected):
        certificates.check(claim, certificate)
