"""Suggested markers: their hypotheses, and that pasting one makes a step."""

import random
from fractions import Fraction

import pytest

from exactwidth.manuscripts.marked.definedness import needs
from exactwidth.manuscripts.marked.suggestions import suggest
from proofs_check.kernel.evaluation import judge
from proofs_check.kernel.terms import Claim
from proofs_check.notation import read_claim, reading


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        (r"x^2 + e^x \ge \frac{\sqrt{1 + x^2}}{2\pi}", ""),
        (r"\frac{3D}{2\alpha m} > 0", r"; given \alpha \ne 0; given m \ne 0"),
        (r"\ln\frac{2}{\delta} \le \frac{1}{\delta^2}", r"; given \delta > 0"),
        (r"\sqrt{\frac{\ln n}{n}} < 1", r"; given n \ge 1"),
        (r"\frac{\sqrt{x}}{x} > \ln(1 - y)", r"; given y < 1; given x > 0"),
        (r"\ln\ln n > \sqrt{a - b}", r"; given n > 1; given a \ge b"),
        (r"\ln(xy) > 0", r"; given x y > 0"),
        (r"x^{3/2} + y^{-1} + z^t > 0", r"; given z > 0; given x \ge 0; given y \ne 0"),
        (r"\binom{n}{k} \le 2^n", r"; given n \ge 0; int n, k"),
        (r"\sum_{i=1}^k \frac{r^i}{i} < \max_{1 \le i \le k} a_i", r"; given k \ge 1; int k"),
        (r"\sum_{i=1}^k \ln\gamma_i < 1", r"; given \forall i \in \{1, \dots, k\} : \gamma_{i} > 0; int k"),
        (r"\frac{1}{\operatorname{diam}(X)} > 0", r"; given \mathit{diam\_X} \ne 0"),
        (r"f(x) \le d(x, y) + m(x + 1)", "; function f, d"),
    ],
)
def test_the_marker_has_what_definedness_needs(read, formula, options):
    display = f"\\[ {formula} \\]"
    (suggestion,) = suggest(read(display))
    assert suggestion.marker == "% exactwidth: id line-1" + options
    (step,) = read(f"{suggestion.marker}\n{display}").steps
    assert step.table["claim"] == suggestion.reading


def formula(rng, depth):
    if not depth:
        return rng.choice(["x", "y", "n", "1", "2", "0"])
    shapes = "A+B A-B A*B A/B A/B ln(A) sqrt(A) abs(A) -A A^2 A^(-1) A^(1/2) A^n x^y n! binomial(n,y) if(x>0,A,B)"
    shape = rng.choice([*shapes.split(), "sum(A/i for i in 1..n)", "min(A+i for i in 1..n)", "n^(n-1)!", "A"])
    return shape.replace("A", f"({formula(rng, depth - 1)})").replace("B", f"({formula(rng, rng.randrange(depth))})")


def test_under_the_suggested_hypotheses_the_kernel_finds_a_value(count=200):
    rng, admissible = random.Random(0), 0
    for _ in range(count):
        bare = read_claim(formula(rng, rng.randint(1, 3)) + " > 7")
        given, integers = needs(bare)
        claim = Claim(bare.conclusion, tuple(given), tuple(integers))
        for _ in range(8):
            point = {name: Fraction(rng.randint(-2, 4), 1 if name in integers else 2) for name in "xyn"}
            outcome = judge(claim, point, max_bits=256).outcome
            assert outcome != "undefined", (reading(claim), point)
            admissible += outcome in ("holds", "fails")
    assert admissible > count


def test_the_preamble_s_hypotheses_are_not_repeated(read):
    preamble = "% exactwidth: given 0 < \\delta < 1; log_base e\n\\begin{document}"
    (suggestion,) = suggest(read(preamble + r"\[ \log\frac{m}{\delta} > 0 \label{eq:a} \]"))
    assert suggestion.marker == "% exactwidth: id eq-a; given m > 0"


def test_an_unreadable_display_gets_the_reason(read):
    suggestions = suggest(read(r"\def\a{\a} \[ f \ll n \] \[ \a \] \[ x > 0 \] \[ y > 0 \]"))
    assert "name the constant" in suggestions[0].reason
    assert "expansion of macros" in suggestions[1].reason
    assert [each.marker for each in suggestions] == ["", "", "% exactwidth: id line-1", "% exactwidth: id line-1-2"]
