"""Taylor's theorem between two points at which the goal or the facts speak of an unknown function.

It proves `f(x) <= c*x^2/2` given `f(0) == 0`, `f'(0) == 0` and `f''(u) <= c` for every u.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations, product

from proofs_check.kernel.analysis.ring import has, normal, written
from proofs_check.kernel.logic.laws import LAWS
from proofs_check.kernel.logic.statements import ONE, ZERO, compare, op
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Bind, Call, Compare, Term, Var, children, free_variables, subterms
from proofs_check.prover.analysis.plans import at, function
from proofs_check.prover.structured.proofs import QUICK, Proof
from proofs_check.prover.structured.shapes import is_binder, is_link, outer_parts
from proofs_check.prover.structured.tactics.analysis.evaluating import evaluate
from proofs_check.prover.structured.tactics.tactic import Tactic

_MOST_PLACES = 3


def _rates(proof: Proof, goal: Compare) -> list[tuple[Bind, Bind]]:
    """The derivatives that a for-all speaks of, of functions that the goal calls, each with that for-all."""
    called = {part.name for part in outer_parts(goal) if isinstance(part, Call)}
    found = {
        part: fact
        for fact in (proof.facts if called else ())
        if is_binder(fact, "all") and is_link(fact.body) and fact.body.sides[0] != fact.body.sides[1]
        for part in subterms(fact.body)
        if is_binder(part, "derivative") and children(part.domain)[0] == Var(fact.variable)
    }
    return [
        (rate, fact)
        for rate, fact in found.items()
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


def _functions(goal: Compare, rate: Bind, fact: Bind, places: tuple[Term, ...]) -> Iterator[Term]:
    """The function itself; the goal's gap as a function of one place; and that over a growth that the fact allows."""
    yield function(rate.variable, rate.body)
    for x in (place for place in places if isinstance(place, Var) and children(rate.domain)[1] == ONE):
        yield function(x.name, gap := op("-", *goal.sides))
        (value,) = normal(at(rate, Var(fact.variable))).atoms
        bound = next((side for side in children(fact.body) if side != rate), ZERO)
        if (speed := normal(bound).by_powers(value).get(1)) and not has(written(speed), fact.variable):
            yield function(x.name, op("*", gap, op("exp", op("neg", op("*", written(speed), x)))))


def _between(proof: Proof, goal: Compare, pair: tuple[Bind, Bind], low: Term, high: Term) -> bool:
    """Expand at either end, name the point of the remainder, and use what the facts say of the derivative there."""
    order = children(pair[0].domain)[1]

    def run(inner: Proof, _: Term, body: Term, forwards: Term) -> bool:
        args = body, low, high, forwards, order
        somewhere = LAWS["mean_value"].instance(inner.context, args).conclusion
        # Only the conclusion is kept, since its premise would be tried at every point that comes up.
        if not inner.have(somewhere, lambda own, _: own.apply("mean_value", *args, budget=QUICK) is not None):
            return False
        inner.done.add(("opened", inner.forms.shape(somewhere)))
        if not isinstance(somewhere, Bind) or (point := inner.choose(somewhere)) is None:
            return False
        for part in outer_parts(at(somewhere, point)):
            if is_binder(part, "derivative") and evaluate(inner, part):
                any(inner.prove(compare(part, relation, ZERO), QUICK) for relation in ("<=", ">="))
        return inner.close(goal)

    tries = product(_functions(goal, *pair, (low, high)), (ONE,) if order == ONE else (ONE, ZERO))
    with suppress(Rejected):
        return any(proof.have(goal, partial(run, body=body, forwards=forwards)) for body, forwards in tries)
    return False


def _expand(proof: Proof, goal: Compare) -> bool:
    for pair in _rates(proof, goal):
        for a, b in combinations(_places(proof, goal, pair[0])[:_MOST_PLACES], 2):
            if orders := [(x, y) for x, y in ((a, b), (b, a)) if proof.prove(compare(x, "<=", y), QUICK)]:
                if _between(proof, goal, pair, *orders[0]):
                    return True
                continue
            rising, falling = (partial(_between, pair=pair, low=x, high=y) for x, y in ((a, b), (b, a)))
            if proof.by_cases(compare(a, "<=", b), goal, rising, falling):
                return True
    return False


EXPAND = Tactic("Taylor's theorem", 1, _rates, _expand, is_decisive=True)
