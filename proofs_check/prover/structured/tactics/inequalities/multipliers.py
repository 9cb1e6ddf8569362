"""Compare two bodies after subtracting small multiples of the hypotheses on the same sums or means.

It proves `E[max(X, 0)] == E[|X|]/2` given `E[X] == 0`. The multiples are those at which a model finds no fault.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from proofs_check.expressions.building import add, mul, number
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.statements import compare
from proofs_check.kernel.terms import Compare, Term
from proofs_check.prover.structured.arithmetic import relevant
from proofs_check.prover.structured.instances import is_given
from proofs_check.prover.structured.proofs import Proof
from proofs_check.prover.structured.shapes import exponent_of, is_link, is_op, outer_parts, rising
from proofs_check.prover.structured.tactics.chaining import aggregates, is_chance_bound
from proofs_check.prover.structured.tactics.existence import by_points
from proofs_check.prover.structured.tactics.lifting import bodies, functionals, gathered, lift
from proofs_check.prover.structured.tactics.tactic import Tactic
from proofs_check.prover.structured.writing import written

_WEIGHTS = tuple(map(Fraction, ("0", "1", "-1", "1/2", "-1/2", "2", "-2")))
_MOST_FACTS = 2
_MOST_LIFTS = 2  # of the combinations that pass


def _usable(proof: Proof, goal: Compare) -> list[Compare]:
    models = functionals(proof, goal)
    facts = [fact for fact in relevant(proof, goal, True) if is_link(fact)] if len(models) == 1 else []
    facts = [
        fact for fact in facts if fact.relations != ("!=",) and is_given(proof, fact) and not is_chance_bound(fact)
    ]
    if goal.relations == ("==",):
        facts = [fact for fact in facts if fact.relations == ("==",)]
    return [fact for fact in facts if _bounds(proof, fact, models[0])][:_MOST_FACTS]


def _bounds(proof: Proof, fact: Compare, model: Term) -> bool:
    """Whether one side applies the model's functional, and the other has no aggregate."""
    pairs = (fact.sides, fact.sides[::-1])
    return any(gathered(proof, one, model)[0] and not aggregates(proof, other) for one, other in pairs)


def _rates(proof: Proof, goal: Compare) -> list[Term]:
    """s and -s for each exp(s·X) under a mean: its slope at 0 is what a hypothesis on E[X] has to cancel."""
    means = (part for part in outer_parts(goal) if is_op(part, "expect"))
    exponents = ((mean, u) for mean in means for u in map(exponent_of, outer_parts(mean.args[0])) if u)
    slopes = dict.fromkeys(c for mean, u in exponents for m, c in by_points(proof, mean, u).items() if m)
    return [written(each) for c in slopes if c.number is None for each in (c, -c)]


def _shifted(proof: Proof, goal: Compare, facts: list[Compare]) -> Iterator[Compare]:
    signed, unsigned = [*map(number, _WEIGHTS), *_rates(proof, goal)], [number(w) for w in _WEIGHTS if w >= 0]
    options = [signed if fact.relations == ("==",) else unsigned for fact in facts]
    for weights in sorted(product(*options), key=lambda chosen: sum(map(signed.index, chosen)))[1:]:
        left, relation, right = rising(goal)
        for weight, (low, _, high) in zip(weights, map(rising, facts), strict=True):
            left, right = add(left, mul(weight, high)), add(right, mul(weight, low))
        yield compare(left, relation, right)


def _with_multipliers(proof: Proof, goal: Compare) -> bool:
    model, left = functionals(proof, goal)[0], _MOST_LIFTS
    for shifted in _shifted(proof, goal, _usable(proof, goal)):
        for functional, low, high in list(bodies(proof, shifted, model))[-1:]:
            each = compare(low, relation := shifted.relations[0], high)
            if proof.prover.seems_false(proof, st.pointwise(functional, each)) is not False:
                continue
            if lift(proof, functional, low, relation, high) and proof.close(goal):
                return True
            if not (left := left - 1):
                return False
    return False


MULTIPLIERS = Tactic("multiples of the hypotheses", 1, _usable, _with_multipliers, descends=True)
