"""Names that hang together on the page give no counterexample that treats them as strangers."""

import pytest

from proofs_check import prove
from proofs_check.notation import read_claim, reading


def claims(text):
    return [(cells[0], cells[1:]) for line in text.strip().splitlines() if (cells := line.strip().split("  ~~  "))]


@pytest.mark.parametrize(
    ("text", "given"),
    claims(r"""
    x_{2(k+1)} = x_{2k+2}
    x_{2k} = x_{2 \cdot k}
    x_{0.5} = x_{1/2}
    x_{t+1,i} = x_{1+t,i}
    a_{ij} = a_{ji}  ~~  i = j
    a_{i} \le a_j  ~~  i - j = 0
    a_{i} \le a_j  ~~  i \le j  ~~  j \le i
    a_{\min(i,j)} \le \max(a_i, a_j)
    a_{n+1} = O(1)  ~~  a_n = O(1)
    a_{2n} \lesssim 1  ~~  a_n \lesssim 1
    """),
)
def test_members_that_may_be_one_keep_their_indices(text, given):
    assert read_claim(text, given).functions


@pytest.mark.parametrize(
    ("text", "given"),
    claims(r"""
    \sum_{i=1}^2 \sum_{j=1}^2 a_{ij} = a_{11} + a_{12} + a_{21} + a_{22}
    a_{mn} \le \sum_{i=1}^{mn} |a_i|
    \eta_{t+1} \le \eta_t  ~~  \eta_t = 1/t  ~~  t \ge 1
    a_n = a_m  ~~  n = m
    x_{\min} \le x_{\max}
    \hat{\mathbb{P}}_n(X > 0) \le 1
    \mathbb{Q}(A) \le 1
    \hat{\mathbb{E}}[2X] = 2 \hat{\mathbb{E}}[X]
    \widehat{\operatorname{Var}}(X) \ge 0
    \operatorname{dist}(x, S) \ge 0
    \operatorname{arctanh}(0) = 0
    \mathcal{N}(x; \mu, \sigma^2) \ge 0
    Q(X > 0) \le 1
    \mathcal{D}(\{x : h(x) \ne f(x)\}) \le 1
    \Pr[A'] = 1 - \Pr[A]
    u' v \le |u| \cdot |v|
    (P_n f)^2 \le P_n f^2
    C_{1}(a - b) = -C_1(b - a)
    """),
)
def test_a_tie_that_the_reading_lacks_bars_counterexamples(text, given):
    assert read_claim(text, given).standard


@pytest.mark.parametrize(
    ("text", "given"),
    claims(r"""
    x_{t+1} \le x_t  ~~  x_{t+1} = x_t + 1/t  ~~  t \ge 1000
    a_{i} \le a_j  ~~  i < j
    x_{\max} \le x_{\min}  ~~  x_{\min} \le x_{\max}
    """),
)
def test_members_that_differ_are_still_refuted_by_their_flat_names(text, given):
    result = prove(text, given, timeout=60)
    assert (result.verdict, result.claim.functions) == ("refuted", ())


@pytest.mark.parametrize("name", [r"\delta", r"\hat\mu", r"\mu_i"])
def test_a_marked_letter_that_only_stands_before_brackets_is_called(name):
    assert read_claim(f"{name}(t + 1) > {name}(t - 1)").functions
    assert not read_claim(f"{name}(t + 1) > {name}(t - 1)", [f"{name} > 0"]).functions
    assert not read_claim(f"{name}(a + b)^2 = {name}(a^2 + 2ab + b^2)").functions


@pytest.mark.parametrize(
    ("text", "meant"),
    claims(r"""
    1_{[0,1]}(y) \le 1  ~~  \mathbb{1}_{[0,1]}(y) \le 1
    1_{S_t}(y) \le 1_{\mathcal{E}}  ~~  \mathbb{1}_{S_t}(y) \le \mathbb{1}_{\mathcal{E}}
    u' v \le \|u\| \|v\|  ~~  u^\top v \le \|u\| \|v\|
    x' A y \le y' A x  ~~  x^\top A y \le y^\top A x
    \lambda^T \lambda \ge 0  ~~  \lambda^\top \lambda \ge 0
    """),
)
def test_a_rarer_spelling_is_read_as_the_usual_one(text, meant):
    assert reading(read_claim(text)) == reading(read_claim(*meant))


@pytest.mark.parametrize(
    ("text", "given"),
    claims(r"""
    |xy - x'y| \le |x - x'|
    x' L y \ge 0  ~~  x' > 0
    \gamma^T \gamma \le 1  ~~  0 < \gamma < 1
    """),
)
def test_numbers_are_not_transposed(text, given):
    assert not read_claim(text, given).vectors


def test_little_o_asks_what_grows():
    assert "--large" in read_claim(r"\ln n = o(n)").warnings[0]
    assert not read_claim(r"\ln n = o(n)", large="n").warnings
