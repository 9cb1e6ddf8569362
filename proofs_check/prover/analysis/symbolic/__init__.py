"""What SymPy proposes. It is loaded only when it is asked, and a call that fails or takes a second gives None."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, TypeVar

from proofs_check.expressions.statements import outside_binders
from proofs_check.kernel.analysis.ring import has, normal, written
from proofs_check.kernel.polynomials import lift, total
from proofs_check.kernel.terms import Call, Compare, Entry, Op, Term, Var
from proofs_check.prover.analysis.plans import Antiderivative, PartialSums
from proofs_check.prover.analysis.points import Points

T = TypeVar("T")
_ANSWERS: dict[object, Any] = {}
_MOST_ANSWERS = 1000


def _ask(function: Callable[[Term, Any], T], term: Term, x: str, points: Points) -> T | None:
    """The answer turns on the signs of the term's parts, so a question with the same signs is asked only once."""
    key = function, term, x, tuple(frozenset(points.signs(part)) for part in _turning_parts(term))
    if key not in _ANSWERS:
        from proofs_check.numerics.sympy_calls import attempted
        from proofs_check.prover.analysis.symbolic.symbols import Symbols

        if len(_ANSWERS) > _MOST_ANSWERS:
            _ANSWERS.clear()
        _ANSWERS[key] = attempted(function, term, Symbols(x, points))
    answer: T | None = _ANSWERS[key]
    return answer


def _turning_parts(term: Term) -> Iterator[Term]:
    for part in dict.fromkeys(outside_binders(term)):
        match part:
            case Op("+" | "-" | "ln" | "norm" | "expect") | Var() | Call() | Entry():
                yield part
            case Op("min" | "max", (a, b)) | Compare((a, b), _):
                yield Op("-", (a, b))


def antiderivative(body: Term, x: str, inside: Points) -> Antiderivative | None:
    """`inside` has x between the ends of the integral. A sum of whole powers needs no SymPy."""
    (variable,) = normal(Var(x)).atoms
    powers = normal(body).by_powers(variable)
    if -1 not in powers and not any(has(written(c), x) for c in powers.values()):
        return Antiderivative(written(total(c * lift(variable, n + 1) * Fraction(1, n + 1) for n, c in powers.items())))
    from proofs_check.prover.analysis.symbolic import antiderivatives

    return _ask(antiderivatives.antiderivative, body, x, inside)


def partial_sums(body: Term, k: str, inside: Points) -> PartialSums | None:
    from proofs_check.prover.analysis.symbolic import series

    return _ask(series.partial_sums, body, k, inside)


def critical_points(body: Term, x: str, inside: Points) -> list[Term]:
    from proofs_check.prover.analysis.symbolic import rearranging

    return _ask(rearranging.critical_points, body, x, inside) or []


def simplified(term: Term, x: str, points: Points) -> Term:
    from proofs_check.prover.analysis.symbolic import rearranging

    return _ask(rearranging.simplified, term, x, points) or term


def separated(term: Term, x: str, points: Points) -> tuple[Term, ...] | None:
    from proofs_check.prover.analysis.symbolic import rearranging

    return _ask(rearranging.separated, term, x, points)


def beta_shape(body: Term, x: str, inside: Points) -> tuple[Term, ...] | None:
    from proofs_check.prover.analysis.symbolic import rearranging

    return _ask(rearranging.beta_shape, body, x, inside)
