"""Oversized and damaged formulas get a message, never a traceback."""

import json
import random
import re
from pathlib import Path

import pytest

from proofs_check.errors import InputError
from proofs_check.kernel.terms import Op, subterms
from proofs_check.notation import parse, read_claim, reading, to_latex, to_mathml, to_plain, to_unicode

CASES = Path(__file__).parents[2] / "cases" / "notation.jsonl"
SCRAPS = r"""
    ( ) [ ] { } \{ \} | \| ^ _ ' ! , ; : . .. + - * / = < >= != & \\ $ % ~ 0 1 2.5 1e9 x i k e d N h t O pi eps
    and or not for in if if( sum( all( min( tuples( ln log sqrt binomial( √ ² ⁻ ᵢ ½ ⌈ ⌉ ∑ ∞ ∀ ∈ ∨ γ 𝒩 ℝ 𝟙 ⟨ ⟩ … =>
    \frac \sqrt \left( \right) \left| \right| \right. \big \sum_{i=1}^k \prod \max_{ \ln \log_ \mathcal \mathbb{Z}
    \mathbb{1} \hat \text{ \text{for} \text{otherwise} \text{(by)} \operatorname{ \over \choose \quad \dots \in \forall
    \begin{cases} \end{cases} \begin{align} \end{align} \label \overset \underbrace \substack \abs \sim {\rm \ integer
"""


def damaged(count, seed=0):
    rng, scraps = random.Random(seed), SCRAPS.split()
    texts = [json.loads(line)["text"] for line in CASES.read_text(encoding="utf-8").splitlines()]
    texts += ["sum(a[i] for i in 1..k if i != 2) >= if(x > 0, N(x), h(t))", r"a, b > 0, m \in \mathbb{Z}_{>0}"]
    texts += [r"a &\le b && \text{(by A)} \\ &= \begin{cases} x & x > 0 \\ 0 & \text{otherwise} \end{cases}"]
    texts += [r"\sum_{i \in [k]} a_i > 0 \quad \forall j = 1, \dots, k", "g(u, v) = u_v + t", "", "", "", ""]
    for _ in range(count):
        parts = re.findall(r"\\[A-Za-z]+|.", rng.choice(texts))
        for _ in range(rng.randint(1, 3 if parts else 6)):
            at = rng.randint(0, len(parts))
            parts[at : at + rng.choice([0, 0, 1, 2, 50])] = rng.choice(
                [[], *[[rng.choice(scraps), " "]] * 2, [rng.choice(scraps)]]
            )
        yield "".join(parts)


def read_in_every_role(text):
    """The terms that the text gives as a formula, a claim, a hypothesis, a definition or a declaration."""
    known = {"functions": ["N"], "let": ["t = 2*x", "h(u) = u^2"], "log_base": 2}
    for read in (
        lambda: parse(text, **known),
        lambda: read_claim(text, latex=True).conclusion,
        lambda: read_claim("x > 0", given=[text]).given[-1:],
        lambda: parse("x", let=[text]),
        lambda: read_claim("x > 0", integers=[text], functions=[text]).conclusion,
    ):
        try:
            result = read()
        except InputError as error:
            assert str(error).strip()
        else:
            yield from result if isinstance(result, tuple) else [result]


def test_damaged_formulas_are_read_or_refused():
    read = 0
    for text in damaged(1000):
        for term in read_in_every_role(text):
            read += all(show(term) for show in (to_plain, to_unicode, to_latex, to_mathml))
    assert read > 100


def test_no_number_or_letter_is_dropped_from_a_formula_that_is_read():
    """The oracle is the text itself. Words and commands aside, each letter and digit must show in the reading."""
    for text in damaged(2000, seed=1):
        warnings = []
        try:
            shown = to_plain(parse(text, warn=warnings.append))
        except InputError:
            continue
        if not re.search(r"%|1e|\\(label|overset|begin|sqrt *\[)|[.,]", text) and "not checked" not in str(warnings):
            bare = re.sub(r"\\[A-Za-z]+|[A-Za-z]{2,}", "", text)
            assert set(re.findall("[A-Za-z1-9]", bare)) <= set(shown), text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x + " * 10_000 + "x", "longer than 20,000 characters"),
        ("x+" * 5_000 + "x", "more than 160 operations"),
        ("x " * 5_000, "more than 160 operations"),
        ("x>0 and " * 2_000 + "x>0", "more than 160 operations"),
        ("(" * 5_000 + "x" + ")" * 5_000, "nested more than 50"),
        ("-" * 5_000 + "x", "nested more than 50"),
        ("not " * 2_000 + "x > 0", "nested more than 50"),
        ("2^" * 5_000 + "2", "nested more than 50"),
        ("ln " * 5_000 + "x", "nested more than 50"),
        ("|" * 5_000 + "x", "nested more than 50"),
        ("{" * 5_000 + "x" + "}" * 5_000, "nested more than 50"),
        (r"\sqrt" * 3_000 + " x", "nested more than 50"),
        (r"\hat" * 3_000 + " x", "nested more than 50"),
        ("x_{" * 3_000 + "x" + "}" * 3_000, "nested more than 50"),
        (r"\sum_{i=1}^k " * 1_000 + "x", "nested more than 50"),
        ("9" * 5_000, "at most 4,000 digits"),
        ("1e999999999999", "at most 4,000 digits"),
        ("1e-5000", "at most 4,000 digits"),
    ],
    ids=lambda value: value[:16],
)
def test_each_limit_is_named(text, cause):
    with pytest.raises(InputError, match=cause) as caught:
        parse(text)
    assert len(str(caught.value)) < 400


@pytest.mark.parametrize("wrap", ["({})", "min(1, {})", "sqrt(1 + {})", r"\frac{{1}}{{1 + {}}}", r"\ln\left({}\right)"])
def test_nesting_up_to_the_limit_is_read_and_printed(wrap):
    text = "x"
    for _ in range(49):
        text = wrap.format(text)
    term = parse(text)
    assert parse(to_plain(term)) == term


def test_the_longest_chain_is_read_and_printed():
    claim = read_claim("+".join(["t"] * 150) + " > 0", let=["t = x"])
    assert all(reading(claim, style).count("+") == 149 for style in ("plain", "unicode", "latex"))
    assert to_mathml(claim.conclusion).count(">+</mo>") == 149


def test_a_tower_is_read_without_being_worked_out():
    assert sum(isinstance(node, Op) for node in subterms(parse("9^9^9^9"))) == 3


@pytest.mark.parametrize(
    ("let", "text"),
    [
        (["a0 = x", *(f"a{i + 1} = a{i} + a{i}" for i in range(60))], "a60"),
        (["f(u) = u*u*u*u"], "f(" * 40 + "x" + ")" * 40),
        (["f0(u) = u + u", *(f"f{i + 1}(u) = f{i}(f{i}(u))" for i in range(30))], "f30(x)"),
    ],
)
def test_definitions_cannot_expand_without_bound(let, text):
    with pytest.raises(InputError, match="more than 50,000 parts"):
        parse(text, let=let)
