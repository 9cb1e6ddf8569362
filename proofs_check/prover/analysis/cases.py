"""Plans with a case for each sign of a quantity that the hypotheses leave open."""

from __future__ import annotations

from contextlib import suppress

from proofs_check.expressions.statements import (
    ONE,
    ZERO,
    comparisons,
    needs,
    negation,
    op,
)
from proofs_check.kernel.analysis.derivatives import is_explicit
from proofs_check.kernel.analysis.limits import limit
from proofs_check.kernel.analysis.ring import relate
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import (
    Bind,
    Term,
    Var,
    free_variables,
    substitute,
)
from proofs_check.prover.analysis.integrals import kinks
from proofs_check.prover.analysis.plans import (
    Closer,
    Plan,
    ends,
    inside,
    is_closed_form,
    move,
)
from proofs_check.prover.analysis.points import Points
from proofs_check.prover.analysis.symbolic import antiderivative


def divisors_in(formula: Term, points: Points) -> list[Term]:
    """The variables at whose 0 the formula seems to have no value."""
    divisors = [link.sides[0] for link in comparisons(*needs(formula)) if link.relations == ("!=",)]
    names = map(Var, free_variables(*divisors))
    return [x for x in names if not points.has_value(substitute(formula, {x.name: ZERO}))]


def plan_by_cases(term: Bind, quantities: list[Term], points: Points, closed: Closer) -> Plan | None:
    """Where the value turns on a sign that the hypotheses leave open."""
    gaps = (gap for gap in quantities if len(points.signs(gap)) > 1)
    if not is_explicit(term.body, term.variable) or (gap := next(gaps, None)) is None:
        return None
    test = relate(gap, ">" if 1 in points.signs(gap) else "<", 0)
    if test in points.given or negation(test) in points.given:
        return None
    yes = closed(term, points.assuming(test))
    if not is_closed_form(yes) or not is_closed_form(no := closed(term, points.assuming(negation(test)))):
        return None
    value = op("if", test, yes, no)
    return Plan(value, (move("cases", test, relate(term, "==", value)),))


def turning_points(term: Bind, points: Points) -> list[Term]:
    """The quantities whose signs may be why a term, whose variable is apart, has no one plan."""
    if term.kind == "limit":
        asked: dict[Term, int | None] = {}
        with suppress(Rejected):
            limit(term.body, term.variable, term.domain, lambda c: asked.setdefault(c, points.sign(c)), [])
        return [c for c, sign in asked.items() if sign is None]
    if term.kind == "integral":
        gaps = (op("-", root, end) for root in kinks(term) for end in ends(term) if not st.is_infinite(end))
        length = op("-", *ends(term)[::-1]) if ends(term) and not any(map(st.is_infinite, ends(term))) else ONE
        found = is_explicit(term.body, term.variable) and antiderivative(term.body, term.variable, inside(term, points))
        return [
            *(gap for gap in gaps if points.signs(gap) >= {1, -1}),
            *[length] * (points.signs(length) == {0, 1}),
            *(x for x in (divisors_in(found.main, points) if found else ()) if x != Var(term.variable)),
        ]
    is_extreme = term.kind in ("sup", "inf")
    return [x for x in map(Var, free_variables(term)) if is_extreme and points.signs(x) == {0, 1}]
