"""`solve`, `sharpen`, `simplify` and `minimise` on claims with means, norms, series and suprema."""

import pytest

from proofs_check import InputError, sharpen, simplify, solve, verify
from proofs_check.algebra import minimise, unroll

PATIENT = 120


def replays(answer):
    return answer.proofs and all(verify(proof.certificate, proof.claim).valid for proof in answer.proofs)


@pytest.mark.parametrize(
    ("claim", "given", "best"),
    [
        (r"\|x + y\|^2 \le c (\|x\|^2 + \|y\|^2)", (), "2"),
        (r"\mathbb{E}[XY] \le c (\mathbb{E}[X^2] + \mathbb{E}[Y^2])", (), "1/2"),
        (r"\sum_{k=1}^\infty 1/k^2 \le c", (), "pi^2/6"),
        (
            r"\sup_{h \in H} |f(h) - g(h)| \le c",
            [r"\forall h \in H: |f(h)| \le 1", r"\forall h \in H: |g(h)| \le 1"],
            "2",
        ),
    ],
)
def test_sharpen(claim, given, best):
    found = sharpen(claim, "c", given, timeout=PATIENT)
    assert (found.best, found.sharp, found.direction) == (best, True, "least")
    assert replays(found)


@pytest.mark.parametrize(
    ("claim", "name", "given", "condition", "exact"),
    [
        (r"\Pr[X > t] \le \delta", "t", ["X >= 0", "delta > 0", "t > 0"], "t >= expect(X)/delta", False),
        (
            r"\Pr[X > t] \le \delta",
            "t",
            [r"\forall s > 0: \Pr[X > s] \le e^{-s^2/2}", "0 < delta < 1", "t > 0"],
            "t >= sqrt(2*ln(1/delta))",
            False,
        ),
        (r"\|w\|^2/T \le r", "T", "T > 0, r > 0", "T >= norm(w, 2)^2/r", True),
        (r"\int_t^\infty e^{-x} dx \le \delta", "t", "delta > 0", "t >= -ln(delta)", True),
    ],
)
def test_solve(claim, name, given, condition, exact):
    found = solve(claim, name, given, timeout=PATIENT)
    assert (found.condition, found.exact) == (condition, exact)
    assert replays(found)


def test_a_tail_of_which_nothing_is_known_has_no_solution():
    found = solve(r"\Pr[X > t] \le 1/2", "t", "t > 0", timeout=PATIENT)
    assert (found.verdict, found.condition) == ("unknown", None)
    assert "t stands inside a quantity" in found.reason


@pytest.mark.parametrize(
    ("expression", "result"),
    [
        (r"\|x + y\|^2 - \|x\|^2 - \|y\|^2", "2*inner(x, y)"),
        (r"\mathbb{E}[2X + 3] - 2\mathbb{E}[X]", "3"),
        (r"\int_0^1 x^2 dx", "1/3"),
        (r"\sqrt{\|x\|^2}", "norm(x, 2)"),
    ],
)
def test_simplify(expression, result):
    found = simplify(expression, timeout=PATIENT)
    assert found.result == result and replays(found)


def test_minimise_takes_a_norm_for_a_parameter():
    found = minimise(r"\|u\|^2/\eta + \eta", "eta", [r"\eta > 0", r"\|u\| > 0"], timeout=PATIENT)
    assert (found.value, found.at, found.exact) == ("2*norm(u, 2)", "norm(u, 2)", True)


@pytest.mark.parametrize(
    ("expression", "name", "given", "at"),
    [
        (r"\mathbb{E}[(X - c)^2]", "c", (), "expect(X)"),
        (r"e^{-s t} \mathbb{E}[e^{s X}]", "s", [r"X \sim \mathcal{N}(0, 1)", "s > 0", "t > 0"], "t"),
        ("max(abs(1 - x*m), abs(1 - x*L))", "x", "0 < m <= L, x > 0", "2/(L + m)"),
    ],
)
def test_minimise_reaches_inside(expression, name, given, at):
    found = minimise(expression, name, given, timeout=PATIENT)
    assert (found.at, found.exact) == (at, True) and replays(found)


@pytest.mark.parametrize(
    ("ask", "text", "name", "words"),
    [
        (solve, r"\|x\| \le 1", "x", "cannot solve for x, which is a vector"),
        (sharpen, r"\|x\| \le 1", "x", "cannot sharpen x, which is a vector"),
        (minimise, r"\|x\|^2", "x", "cannot minimise over x, which is a vector"),
        (unroll, r"a_{t+1} \le a_t + O(1)", "t", "one constant for all its steps"),
    ],
)
def test_what_is_no_number_is_refused(ask, text, name, words):
    with pytest.raises(InputError, match=words):
        ask(text, name)


def test_an_equation_of_vectors_is_not_solved_as_one_of_numbers():
    found = solve("x + y = c*x", "c", vectors="x,y", timeout=PATIENT)
    assert (found.verdict, found.unproved) == ("unknown", None)
