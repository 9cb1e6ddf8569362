"""Only the prover may make an answer `proved`, `exact` or `sharp`. These run in this process, to tamper with it."""

from importlib import import_module

import pytest
from flint import ctx

from proofs_check import parse, sharpen, simplify, solve
from proofs_check.algebra import confirmation, questions
from proofs_check.algebra.solving import solve as solving
from proofs_check.algebra.solving.derivations import Waypoint
from proofs_check.prover import Attempt, find_proof


@pytest.fixture(autouse=True)
def in_process(monkeypatch):
    def work(module, seconds, *question):
        return import_module(f"proofs_check.algebra.{module}").answer(*question, confirmation.Referee(seconds))

    precision = ctx.prec
    monkeypatch.setattr(questions, "_in_worker", work)
    yield
    ctx.prec = precision


def limit_prover(monkeypatch, allowed):
    def prover(claim, seconds):
        return find_proof(claim, seconds) if allowed(claim) else Attempt("unknown")

    monkeypatch.setattr(confirmation, "find_proof", prover)


def test_with_no_prover_nothing_is_proved(monkeypatch):
    limit_prover(monkeypatch, lambda claim: False)
    simpler = simplify("ln(2*N) - ln(N)", "N > 0", timeout=120)
    assert (simpler.verdict, simpler.result, simpler.unproved) == ("unknown", "ln(2*N) - ln(N)", parse("ln(2)"))
    for solved in (solve("x^2 <= 4", timeout=120), solve("exp(x) <= a", "x", "a > 0", timeout=120)):
        assert (solved.verdict, solved.condition, solved.exact) == ("unknown", None, False)
        assert solved.unproved is not None
        assert "not proved" in solved._repr_latex_()
    best = sharpen("x*(1 - x) <= c", "c", timeout=120)
    assert (best.verdict, best.best, best.upper, best.sharp) == ("unknown", None, None, False)


def test_without_the_converse_nothing_is_exact_or_sharp(monkeypatch):
    wanted = {parse("x^2 <= 4"), parse("x*(1 - x) <= 1/4")}
    limit_prover(monkeypatch, lambda claim: claim.conclusion in wanted)
    solved = solve("x^2 <= 4", timeout=120)
    assert (solved.condition, solved.exact) == ("-2 <= x <= 2", False)
    best = sharpen("x*(1 - x) <= c", "c", timeout=120)
    assert (best.best, best.sharp) == ("1/4", False)
    assert best.lower < best.upper


@pytest.mark.parametrize(("condition", "verdict"), [("x <= a", "unknown"), ("x <= ln(a) - 1", "proved")])
def test_a_wrong_proposal_with_a_wrong_derivation_does_not_pass(monkeypatch, condition, verdict):
    claim, wrong = parse("exp(x) <= a"), parse(condition)
    route = Waypoint(claim, (parse("a"),), [Waypoint(wrong)])
    monkeypatch.setattr(solving, "_proposals", lambda *_: [solving.Proposal(wrong, route)])
    monkeypatch.setattr(solving, "_is_refuted", lambda *_: False)
    found = solve(claim, "x", "a > 0", timeout=120)
    assert (found.verdict, found.exact) == (verdict, False)
