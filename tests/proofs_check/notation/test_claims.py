"""Claims with their hypotheses, declarations and definitions."""

import pickle
import subprocess
import sys

import pytest

from exactwidth import search
from proofs_check import simplify
from proofs_check.errors import InputError
from proofs_check.notation import parse, read_claim, read_definitions, reading, to_plain


@pytest.mark.parametrize(
    ("claim", "options", "expected"),
    [
        ("m < 2^m", {"given": "m >= 0", "integers": "m,unused"}, "m < 2^m for m >= 0, integer m"),
        ("a*b > 0", {"given": ["a, b > 0"]}, "a*b > 0 for a > 0, b > 0"),
        ("a < 1", {"given": [r"a, b \in (0,1), c \in [2,\infty)"]}, "a < 1 for 0 < a < 1, 0 < b < 1, 2 <= c"),
        ("m >= 1", {"given": [r"m \in \mathbb{Z}_{>0}"]}, "m >= 1 for m > 0, integer m"),
        (r"x^2 \ge x \quad \text{for all } x \ge 1", {}, "x^2 >= x for x >= 1"),
        (r"x^2 \ge x \text{ if $x \ge 1$}.", {}, "x^2 >= x for x >= 1"),
        (r"\forall x > 0: \ln x < x", {}, "ln(x) < x for x > 0"),
        (r"e^x > 0, \quad \forall x \in \mathbb{R}", {}, "e^x > 0"),
        (r"x^2 \le x \quad \forall x \in [0, 1]", {}, "x^2 <= x for 0 <= x <= 1"),
        (r"\ell \ge x'", {"integers": [r"\ell, x'"]}, "ell >= x_prime for integer ell, x_prime"),
        (r"m_\gamma > 0 \text{ for } 0 < \gamma < 1", {}, "m_gamma > 0 for 0 < gamma < 1"),
        (r"\forall 1 \le i \le k: a_i > 0", {}, "all(a[i] > 0 for i in 1..k)"),
        ("N(2) <= N(1)", {"functions": ["N:decreasing", "M"]}, "N(2) <= N(1) for decreasing N"),
        (
            r"\gamma_1 > 0",
            {"given": ["all(gamma[i] > 0 for i in 1..k)"]},
            "gamma[1] > 0 for all(gamma[i] > 0 for i in 1..k)",
        ),
        ("t >= 1", {"let": ["t = D/alpha"], "given": ["t > 2"]}, "D/alpha >= 1 for D/alpha > 2"),
    ],
)
def test_reading(claim, options, expected):
    assert reading(read_claim(claim, **options)) == expected


@pytest.mark.parametrize(
    ("claim", "options", "cause"),
    [
        ("x + 1", {}, "is a number, not a statement"),
        ("  ", {}, "empty"),
        (True, {}, "already True"),
        (object(), {}, "text or a SymPy expression"),
        ("x > 0", {"given": ["x"]}, "the hypothesis at column 1"),
        ("x > 0", {"given": ["0 < a, b < 1"]}, "may bound both"),
        ("n > 0", {"given": [r"n \in \mathbb{N}"]}, "authors differ"),
        ("x[1] > 0", {"given": ["x > 0"]}, "both as a sequence and as a number"),
        ("N(1) > N", {"functions": ["N"]}, "both as a function and as a variable"),
        ("N(1) > N(1, 2)", {"functions": ["N"]}, "with 1 and with 2 arguments"),
        ("N(1, 2) > 0", {"functions": ["N:decreasing"]}, "takes one argument"),
        ("N(1) > 0", {"functions": ["N:smooth"]}, "increasing or decreasing"),
        ("x > 0", {"functions": ["ln"]}, "built in"),
        ("x > 0", {"integers": ["e"]}, "built in"),
        ("x > 0", {"log_base": 3}, "e, 2 or 10"),
        ("t > 0", {"let": ["t = 2*x"], "integers": ["t"]}, "is a definition"),
        ("t > 0", {"let": ["t = t + 1"]}, "in terms of itself"),
        ("t > 0", {"let": ["t = u", "u = 1"]}, "before it is defined"),
        ("t > 0", {"let": ["t = 1", "t = 2"]}, "already defined"),
        ("h > 0", {"let": ["h(u) = u"]}, r"defined as h\(u\)"),
        ("h(1, 2) > 0", {"let": ["h(u) = u"]}, r"defined as h\(u\)"),
        ("h(1) > 0", {"let": ["h(u, u) = u"]}, "two parameters"),
        ("s(2) > 0", {"let": ["s(a) = a[1]"]}, "takes a sequence"),
        ("ok + 1 > 0", {"let": ["ok = x > 0"]}, "where a number is needed"),
    ],
)
def test_refusal(claim, options, cause):
    with pytest.raises(InputError, match=cause):
        read_claim(claim, **options)


@pytest.mark.parametrize(
    ("text", "let", "expected"),
    [
        ("h(t)", ["t = D/alpha", "h(u) = u*ln(u)"], "D/alpha*ln(D/alpha)"),
        ("g(y, x)", ["g(x, y) = x - y"], "y - x"),
        ("sum(t for i in 1..k)", ["t = i + 1"], "sum(i + 1 for i_ in 1..k)"),
        ("sum(t for t in 1..t)", ["t = 5"], "sum(t for t in 1..5)"),
        ("s(i)", ["s(x) = sum(x*i for i in 1..3)"], "sum(i*i_ for i_ in 1..3)"),
        ("g(2)", ["t = D/alpha", "g(alpha) = t*alpha"], "D/alpha*2"),
        ("g(2)", ["t = 7", "g(t) = t + 1"], "2 + 1"),
        ("s(b, 3)", ["s(a, k) = sum(a[i] for i in 1..k)"], "sum(b[i] for i in 1..3)"),
        (r"s(b)", [r"s(a) = a_1 + \sum_{i=2}^3 a_i"], "b[1] + sum(b[i] for i in 2..3)"),
        ("ok(y) and y < 1", ["ok(x) = x > 0"], "y > 0 and y < 1"),
        (r"2rate(1 + x)", [r"rate := \frac1m"], "2*(1/m)*(1 + x)"),
        (r"\gamma_0^2", [r"\gamma_0 = R/2"], "(R/2)^2"),
        (r"\sum_{i=1}^k g_i", ["g(i) = 2^i"], "sum(2^i for i in 1..k)"),
    ],
)
def test_definitions_expand_without_capture(text, let, expected):
    assert to_plain(parse(text, let=let)) == expected
    assert parse(text, let=read_definitions(let)) == parse(text, let=let)


def test_a_parameter_hides_a_declared_function():
    claim = read_claim("bound(N(r)) > 0", let=["bound(N) = N^2"], functions=["N"])
    assert reading(claim) == "N(r)^2 > 0"


def test_a_claim_or_its_terms_may_be_passed_again():
    claim = read_claim("N(m) > 0", ["m > 0"], ["m"], functions=["N:increasing"])
    assert read_claim(claim) == claim
    assert read_claim(claim.conclusion, claim.given, claim.integers, functions=claim.functions) == claim


def test_an_error_survives_the_trip_from_a_worker():
    with pytest.raises(InputError) as caught:
        parse("x +")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)  # noqa: S301


def test_reading_text_imports_no_heavy_library():
    script = r"import sys; from proofs_check.notation import parse; parse('\\ln x'); sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize(
    ("claim", "given"),
    [("2^{-m} <= rate", "rate > 1"), (r"\frac{eps}{2} \le 1", "eps < 2"), ("eps/2 <= eps", r"eps \ge 0")],
)
def test_a_word_is_not_a_name_in_one_formula_and_a_product_in_another(claim, given):
    with pytest.raises(InputError, match="mathit"):
        read_claim(claim, given)


@pytest.mark.parametrize(("ask", "text"), [(search, "2^{-size} <= rate"), (simplify, r"\frac{rate}{2}")])
def test_commands_that_read_their_formulas_one_by_one_refuse_such_a_word_too(ask, text):
    with pytest.raises(InputError, match="mathit"):
        ask(text, given="rate > 1")


def test_a_word_may_be_kept_whole_or_split_everywhere():
    assert reading(read_claim(r"2^{-m} \le \mathit{rate}", "rate > 1")) == "2^(-m) <= rate for rate > 1"
    assert reading(read_claim(r"\sqrt{ab} \ge 0", r"ab \ge 0")) == "sqrt(a*b) >= 0 for a*b >= 0"


@pytest.mark.parametrize(
    ("claim", "given", "count"),
    [
        (r"\epsilon \ge 0", "eps > 0", 1),
        ("x_1 >= 0", "x1 > 0", 1),
        ("epsilon >= 0", "epsilon > eps > 0", 0),
        ("gamma_1 >= 0", "gamma > 0", 0),
    ],
)
def test_two_spellings_of_a_variable_get_a_warning(claim, given, count):
    warnings = []
    read_claim(claim, given, warn=warnings.append)
    assert sum("use one name" in warning for warning in warnings) == count


@pytest.mark.parametrize(
    ("given", "count"), [("e > 0", 1), ("0 < pi <= x", 1), ("x >= e", 0), ("all(i >= e for i in 3..x)", 0)]
)
def test_a_hypothesis_on_a_constant_gets_a_warning(given, count):
    warnings = []
    read_claim("x*e^2 >= x*e*pi", given, warn=warnings.append)
    assert sum("is the constant" in warning for warning in warnings) == count


@pytest.mark.parametrize("given", ["m>=d, d>=1, 0<eps<1", "0 < x_1, x_1 < 1", r"m \ge \ell, \ell \ge 1"])
def test_a_name_on_both_sides_of_a_comma_has_one_reading(given):
    assert read_claim("y > 0", given) == read_claim("y > 0", given.split(","))


@pytest.mark.parametrize("claim", [r"\lg n > 0", "lg(n) > 0"])
def test_lg_takes_the_base_2_or_10(claim):
    for base in (2, 10):
        assert read_claim(claim, log_base=base) == read_claim(f"log{base}(n) > 0")
    for base in (None, "e"):
        with pytest.raises(InputError, match="--log-base 2 or 10"):
            read_claim(claim, log_base=base)
