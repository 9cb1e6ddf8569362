"""Good choices of a variable: where a term that rises with it balances one that falls."""

from __future__ import annotations

import contextlib
import itertools
import math
from collections.abc import Iterator
from functools import reduce

import sympy

from proofs_check.algebra.deriving.problems import Problem
from proofs_check.algebra.proposals.symbolic import cost
from proofs_check.expressions.building import summands
from proofs_check.expressions.inversion import isolate
from proofs_check.expressions.statements import ONE, ZERO, op, rewrite
from proofs_check.kernel.analysis.ring import chained
from proofs_check.kernel.terms import Op, Term, Var, free_variables, rational
from proofs_check.numerics.sympy_calls import SYMPY_ERRORS, attempted
from proofs_check.prover.analysis.symbolic import critical_points

_MOST_TERMS = 5
_SIMPLICITY = 0.01  # Of two choices that are about as good, the shorter is better.


def balanced_choices(problem: Problem) -> Iterator[tuple[Term, Term]]:
    """Bounds and the places that give them. First is the one that is never far behind the best of the others."""
    terms = _terms(problem)
    if not 1 < len(terms) <= _MOST_TERMS:
        return
    places = list(dict.fromkeys(_places(problem, terms)))
    places = [place for place in places if free_variables(place)] or places  # A number balances nothing in general.
    choices = [choice for place in places if (choice := _choice(problem, terms, place))]
    side = 1 if problem.least else -1
    columns = [[side * float(x) for x in problem.points.values(_everything(problem, value))] for value, _ in choices]
    best = [min(row) for row in zip(*columns, strict=False)]

    def regret(index: int) -> float:
        gaps = [(x - low) / (abs(low) or 1) for x, low in zip(columns[index], best, strict=False)]
        return math.log1p(max((gap for gap in gaps if gap >= 0), default=0)) + _SIMPLICITY * cost(choices[index][0])

    yield from (choices[index] for index in sorted(range(len(choices)), key=regret))


def _everything(problem: Problem, term: Term) -> Term:
    """The term with every parameter in it, so that all terms are sampled at the same points."""
    names = [Var(name) for name in free_variables(problem.body, *problem.limits) if name != problem.name]
    return chained("+", [term, *(Op("*", (ZERO, name)) for name in names)])


def _terms(problem: Problem) -> list[Term]:
    body = problem.body
    if len(summands(body)) == 1:
        body = attempted(lambda: problem.algebra.term(sympy.expand_mul(problem.algebra.expression(body)))) or body
    return [term if sign > 0 else op("neg", term) for sign, term in summands(body)]


def _trend(problem: Problem, term: Term) -> int:
    """1 if the term seems to get worse as the variable grows, -1 if it gets better, and otherwise 0."""
    later = op("+", Var(problem.name), ONE) if problem.whole else op("*", Var(problem.name), rational(2))
    signs = problem.inside.signs(op("-", problem.at(term, later), term)) - {0}
    return signs.pop() * (1 if problem.least else -1) if len(signs) == 1 else 0


def _places(problem: Problem, terms: list[Term]) -> Iterator[Term]:
    """The critical points of each two terms, and where they are equal; also with logarithms and factors left out."""
    x, inside = problem.name, problem.inside

    def without_logs(term: Term) -> Term:
        return ONE if isinstance(term, Op) and term.name in ("ln", "log2") and x in free_variables(term) else term

    yield from critical_points(problem.body, x, inside)
    for pair in itertools.combinations([term for term in terms if x in free_variables(term)], 2):
        if _trend(problem, pair[0]) * _trend(problem, pair[1]) > 0:
            continue
        for one, other in dict.fromkeys((pair, tuple(rewrite(term, without_logs) for term in pair))):
            yield from critical_points(op("+", one, other), x, inside)
            with contextlib.suppress(*SYMPY_ERRORS):
                ratio = problem.algebra.term(sympy.powsimp(problem.algebra.expression(op("/", one, other))))
                yield from (root.value for level in (1, -1) for root in isolate(ratio, rational(level), x))
        for one, other in (pair, pair[::-1]):  # An exponential is brought down to the other term's value at 1.
            if problem.inside.signs(one) == {1} and _is_exponential(one, x):
                yield from (root.value for root in isolate(one, problem.at(other, ONE), x))


def _is_exponential(term: Term, x: str) -> bool:
    match term:
        case Op("exp", (exponent,)) | Op("^", (_, exponent)):
            return x in free_variables(exponent)
        case Op("*" | "/", args):
            return any(_is_exponential(arg, x) for arg in args)
    return False


def _choice(problem: Problem, terms: list[Term], place: Term) -> tuple[Term, Term] | None:
    """The place moved into the range, and rounded up for an integer. Each term then takes its worse side."""
    points = problem.points
    if problem.name in free_variables(place) or not points.has_value(place := problem.tidy(place)):
        return None
    unraised = place
    for end, is_lower in problem.bounds():
        lowest = op("-", end, ONE) if problem.whole and is_lower else end
        signs = points.signs(op("-", place, lowest) if is_lower else op("-", end, place))
        if signs <= {-1, 0}:
            return None
        if -1 in signs:
            place = Op("max" if is_lower else "min", (place, end))
            unraised = unraised if is_lower else place
    if not problem.whole:
        value = problem.tidy(problem.at(problem.body, place))
        return (value, place) if problem.admits(place) and points.has_value(value) else None
    for name, low, high in (("ceil", unraised, op("+", place, ONE)), ("floor", op("/", place, rational(2)), place)):
        rounded, trends = op(name, place), [_trend(problem, term) for term in terms]
        ends = [high if trend > 0 else low if trend else rounded for trend in trends]
        parts = (problem.tidy(problem.at(term, end)) for term, end in zip(terms, ends, strict=True))
        value = problem.tidy(reduce(lambda total, part: op("+", total, part), parts))
        if problem.admits(rounded) and points.has_value(value):
            return value, rounded
    return None
