"""Cancel the summands, factors and increasing functions that two sides share, and clear a divisor that is a sum.

They prove `c + exp(-t/sum(a[i])) <= c + exp(-t/(n*b))` given `t >= 0` and `0 < a[i] <= b`, from `sum(a[i]) <= n*b`.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import TypeAlias

from proofs_check.expressions.building import add, div, mul, neg, summands
from proofs_check.kernel.logic.statements import ONE, ZERO, compare
from proofs_check.kernel.signs import NONPOSITIVE, within
from proofs_check.kernel.terms import Compare, Op, Term
from proofs_check.prover.structured.proofs import QUICK, Proof
from proofs_check.prover.structured.shapes import exponent_of, is_aggregate, is_op, outer_parts, rising
from proofs_check.prover.structured.tactics.tactic import Tactic

#: The operands of a sum or a product, each with 1, or with -1 if it is subtracted or divides.
Operands: TypeAlias = list[tuple[int, Term]]

_SIGN_BUDGET = 1  # A sum is positive by one lift.


def _has_aggregate(term: Term) -> bool:
    return any(map(is_aggregate, outer_parts(term)))


def _factors(term: Term, way: int = 1) -> Operands:
    match term:
        case Op("*" | "/" as name, (a, b)):
            return _factors(a, way) + _factors(b, way if name == "*" else -way)
        case Op("neg", (a,)):
            return [(1, neg(ONE)), *_factors(a, way)]
    return [] if term == ONE else [(way, term)]


def _sum(operands: Operands) -> Term:
    return reduce(add, (term if way > 0 else neg(term) for way, term in operands), ZERO)


def _product(operands: Operands) -> Term:
    return reduce(lambda total, each: (mul if each[0] > 0 else div)(total, each[1]), operands, ONE)


def _apart(proof: Proof, split: Callable[[Term], Operands], low: Term, high: Term) -> tuple[Operands, ...]:
    """The operands of each side alone, and those that they share."""
    left, right, shared = [], split(high), []
    for way, term in split(low):
        twin = next(
            (each for each in right if each[0] == way and proof.forms.form(each[1]) == proof.forms.form(term)), None
        )
        if twin is None:
            left.append((way, term))
        else:
            right.remove(twin)
            shared.append(twin)
    return left, right, shared


def _inside(proof: Proof, low: Term, high: Term) -> tuple[Term, Term] | None:
    """The arguments, if both are the same function that rises where its argument is positive."""
    if (a := exponent_of(low)) and (b := exponent_of(high)):
        return a, b
    if is_op(low, "ln", "log2", "sqrt", "^") and is_op(high, low.name) and low.args[1:] == high.args[1:]:
        falls = low.name == "^" and (proof.forms.form(low.args[1]).number or 0) < 0
        return (high.args[0], low.args[0]) if falls else (low.args[0], high.args[0])
    return None


def _core(proof: Proof, low: Term, high: Term) -> tuple[Term, Term, list[Term]]:
    """The smaller and the larger side with nothing left to cancel, and the terms whose signs that took.

    A factor counts as positive unless it is known not to be.
    """
    left, right, shared = _apart(proof, summands, low, high)
    if shared:
        low, high = _sum(left), _sum(right)
    left, right, shared = _apart(proof, _factors, low, high)
    signed = [term for _, term in shared]
    if shared and all(proof.forms.sort(term) == "number" for _, term in (*left, *right, *shared)):
        flips = sum(within(proof.context.sign(proof.forms.form(term)), NONPOSITIVE) for term in signed)
        if all(way < 0 for way, _ in (*left, *right)):
            left, right = ([(1, term) for _, term in side] for side in (right, left))
            signed += [_product(left), _product(right)]
        inner = (_product(right), _product(left)) if flips % 2 else (_product(left), _product(right))
    elif found := _inside(proof, low, high):
        inner, signed = found, [] if exponent_of(low) else [*found]
    else:
        return low, high, []
    low, high, others = _core(proof, *inner)
    return low, high, [*signed, *others] or [ONE]


def _can_cancel(proof: Proof, goal: Compare) -> bool:
    low, relation, high = rising(goal)
    if relation != "<=" or not _has_aggregate(goal):
        return False
    low, high, signed = _core(proof, low, high)
    return bool(signed) and _has_aggregate(compare(low, "<=", high))


def _cancel(proof: Proof, goal: Compare) -> bool:
    low, high, signed = _core(proof, *rising(goal)[::2])
    if not proof.prove(compare(low, "<=", high)):
        return False
    for term in filter(_has_aggregate, signed):
        proof.prove(compare(term, ">=", ZERO), QUICK)
    return proof.close(goal)


def _cleared(proof: Proof, goal: Compare) -> tuple[Compare, Term] | None:
    """The goal times an aggregate that divides one whole side, and that aggregate."""
    for k, side in enumerate(goal.sides):
        factors = _factors(side)
        divisor = next((each for each in factors if each[0] < 0 and _has_aggregate(each[1])), None)
        if divisor and not is_op(divisor[1], "size") and all(proof.forms.sort(x) == "number" for _, x in factors):
            factors.remove(divisor)
            sides = _product(factors), mul(goal.sides[1 - k], divisor[1])
            return Compare(sides[::-1] if k else sides, goal.relations), divisor[1]
    return None


def _clear(proof: Proof, goal: Compare) -> bool:
    found = _cleared(proof, goal)
    if found is None or not proof.prove(found[0]):
        return False
    if goal.relations != ("==",):
        proof.prove(compare(found[1], ">=", ZERO), _SIGN_BUDGET)
    return proof.close(goal)


CANCEL = Tactic("cancelling what the sides share", 0, _can_cancel, _cancel)
CLEAR = Tactic("clearing a divisor", 1, _cleared, _clear, descends=True)
