"""Floating-point estimates of series and integrals that have no unknown. They only suggest where a claim fails."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from flint import arb

from proofs_check.kernel.analysis.derivatives import is_explicit
from proofs_check.kernel.analysis.ring import INFINITY, MINUS_INFINITY
from proofs_check.kernel.logic.statements import between
from proofs_check.kernel.terms import Bind, Op, Term, Var, map_children, rational, substitute
from proofs_check.numerics import balls
from proofs_check.numerics.effort import Meter
from proofs_check.prover.analysis.integrals import kinks
from proofs_check.prover.analysis.plans import ends, is_analytic

_TERMS = 64  # of a series; its tail is taken for an integral
_PIECES = 20  # into which the quadrature may cut a range
_TOLERANCE = 1e-3  # An integral whose error seems larger than this share may not converge.
_INSTANCES = (Fraction(1, 8), Fraction(1, 2), 1, 2, 3, 10, 0, -1)


def estimated(term: Term) -> Term:
    """The term with a rational for each series and integral, and a few instances for each for-all.

    It raises ArithmeticError where there is no estimate.
    """
    if isinstance(term, Bind) and term.kind == "all" and isinstance(term.domain, Op):
        return _instances(term)
    if not is_analytic(term):
        return term if isinstance(term, Bind) else map_children(term, estimated)
    if not (isinstance(term, Bind) and ends(term) and is_explicit(term.body, term.variable)):
        raise ArithmeticError("there is no estimate of this term")
    f, (low, high) = _function(term.body, term.variable), map(_number, ends(term))
    if term.kind == "sum":
        value = sum(f(low + k) for k in range(_TERMS)) + _tail(f, low + _TERMS)
    else:
        value = _integral(f, [low, *sorted(x for x in map(_number, kinks(term)) if low < x < high), high])
    if not math.isfinite(value):
        raise ArithmeticError("the term has no value")
    return rational(Fraction(value))


def _instances(term: Bind) -> Term:
    x, edges = Var(term.variable), ends(replace(term, kind="sum", condition=None))
    tests, is_range = between(edges[0], "<=", x, edges[1]) if edges else [], bool(edges)
    tests += [term.condition] if term.condition else []
    body = Op("or", (*(Op("not", (test,)) for test in tests), term.body))
    values = (value for value in _INSTANCES if isinstance(value, int) or not is_range)
    return Op("and", tuple(estimated(substitute(body, {x.name: rational(value)})) for value in values))


def _function(body: Term, x: str) -> Callable[[float], float]:
    compiled = balls.compile_term(body, Meter())
    return lambda value: float(compiled({x: arb(value)}))


def _number(term: Term) -> float:
    return math.inf if term == INFINITY else -math.inf if term == MINUS_INFINITY else _function(term, "")(0)


def _tail(f: Callable[[float], float], start: float) -> float:
    return 0.0 if abs(f(start)) < _TOLERANCE**4 else _integral(f, [start - 0.5, math.inf])


def _integral(f: Callable[[float], float], cuts: list[float]) -> float:
    from scipy.integrate import quad

    pieces = [quad(f, *pair, epsrel=_TOLERANCE**2, limit=_PIECES, full_output=True)[:2] for pair in pairwise(cuts)]
    value, error = map(sum, zip(*pieces, strict=True))
    if not error <= _TOLERANCE * abs(value) + _TOLERANCE**4:
        raise ArithmeticError("the integral may diverge")
    return float(value)
