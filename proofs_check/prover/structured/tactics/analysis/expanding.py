"""Taylor's theorem between two points at which the goal or the facts speak of an unknown function.

It proves `f(x) <= c*x^2/2` given `f(0) == 0`, `f'(0) == 0` and `f''(u) <= c` for every u.
"""

from __future__ import annotations

from functools import partial
from itertools import combinations

from proofs_check.kernel.analysis.ring import normal
from proofs_check.kernel.logic.statements import ONE, ZERO, compare, implies, negation
from proofs_check.kernel.terms import Bind, Call, Compare, Term, Var, children, free_variables, subterms
from proofs_check.prover.analysis.plans import at, function
from proofs_check.prover.structured.proofs import QUICK, Proof
from proofs_check.prover.structured.shapes import is_binder, is_link, outer_parts
from proofs_check.prover.structured.tactics.tactic import Tactic

_MOST_PLACES = 3


def _rates(proof: Proof, goal: Compare) -> list[Bind]:
    """The derivatives that a for-all speaks of, of functions that the goal calls."""
    called = {part.name for part in outer_parts(goal) if isinstance(part, Call)}
    found = (
        part
        for fact in (proof.facts if called else ())
        if is_binder(fact, "all") and is_link(fact.body) and fact.body.sides[0] != fact.body.sides[1]
        for part in subterms(fact.body)
        if is_binder(part, "derivative") and children(part.domain)[0] == Var(fact.variable)
    )
    return [
        rate
        for rate in dict.fromkeys(found)
        if isinstance(rate.body, Call)
        and rate.body.name in called
        and rate.body.args == (Var(rate.variable),)
        and proof.forms.sort(rate) == "number"
        and type(normal(children(rate.domain)[1]).number) is int
    ]


def _places(proof: Proof, goal: Compare, rate: Bind) -> list[Term]:
    """Where the function or a derivative is taken, in the goal first."""
    found = []
    for part in (part for term in (goal, *filter(is_link, proof.facts)) for part in outer_parts(term)):
        point = children(part.domain)[0] if is_binder(part, "derivative") else next(iter(children(part)), None)
        if point is not None and at(rate, point) == (at(part, point) if isinstance(part, Bind) else part):
            found += [point] if set(free_variables(point)) <= proof.context.scope else []
    return list(dict.fromkeys(found))


def _between(proof: Proof, goal: Compare, rate: Bind, low: Term, high: Term) -> bool:
    """Expand at either end, name the point of the remainder, and use what the facts say of the derivative there."""

    def run(inner: Proof, _: Term, forwards: Term) -> bool:
        body, order = function(rate.variable, rate.body), children(rate.domain)[1]
        somewhere = inner.apply("mean_value", body, low, high, forwards, order, budget=QUICK)
        return isinstance(somewhere, Bind) and inner.choose(somewhere) is not None and inner.close(goal)

    return any(proof.have(goal, partial(run, forwards=forwards)) for forwards in (ONE, ZERO))


def _expand(proof: Proof, goal: Compare) -> bool:
    for rate in _rates(proof, goal):
        for a, b in combinations(_places(proof, goal, rate)[:_MOST_PLACES], 2):
            if orders := [pair for pair in ((a, b), (b, a)) if proof.prove(compare(pair[0], "<=", pair[1]), QUICK)]:
                if _between(proof, goal, rate, *orders[0]):
                    return True
                continue
            test = compare(a, "<=", b)
            cases = ((test, a, b), (negation(test), b, a))
            if all(
                proof.inside(implies(case, goal), partial(_between, rate=rate, low=x, high=y)) for case, x, y in cases
            ):
                return proof.apply("cases", test, goal) is not None
    return False


EXPAND = Tactic("Taylor's theorem", 1, _rates, _expand, is_decisive=True)
