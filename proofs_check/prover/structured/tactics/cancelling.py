"""Cancel the summands, factors and increasing functions that two sides share, and clear a divisor that is a sum.

They prove `c + exp(-t/sum(a[i])) <= c + exp(-t/(n*b))` given `t >= 0` and `0 < a[i] <= b`, from `sum(a[i]) <= n*b`.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import TypeAlias, TypeGuard

from proofs_check.expressions.building import add, div, mul, neg, summands
from proofs_check.kernel.logic.statements import ONE, ZERO, compare
from proofs_check.kernel.signs import NONPOSITIVE, within
from proofs_check.kernel.terms import Compare, Num, Op, Term, children
from proofs_check.prover.structured.arithmetic import by_linear
from proofs_check.prover.structured.proofs import GLANCE, QUICK, SIGN_BUDGET, Proof
from proofs_check.prover.structured.shapes import (
    as_exponential,
    exponent_of,
    head,
    is_aggregate,
    is_link,
    is_op,
    outer_parts,
    rising,
)
from proofs_check.prover.structured.tactics.tactic import Tactic

#: The operands of a sum or a product, each with 1, or with -1 if it is subtracted or divides.
Operands: TypeAlias = list[tuple[int, Term]]

#: Where both sides are one of these or exp, its arguments are compared before anything else is tried.
RISING = ("ln", "log2", "sqrt", "min", "max")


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


def _arguments(proof: Proof, low: Term, high: Term) -> list[Term]:
    """Comparisons of the arguments, if both sides are one function that rises, or is a power of something positive."""
    if (a := exponent_of(low)) and (b := exponent_of(high)):
        return [compare(a, "<=", b)]
    if not (isinstance(low, Op) and isinstance(high, Op) and head(low) == head(high)):
        return []
    if low.name == "^" and low.args[1] == high.args[1] and proof.forms.sort(low.args[0]) == "number":
        falls = (proof.forms.form(low.args[1]).number or 0) < 0
        return [compare(low.args[0], ">=" if falls else "<=", high.args[0])]
    pairs = zip(low.args, high.args, strict=True)
    return [compare(a, "<=", b) for a, b in pairs] if low.name in RISING else []


def _without_shared(proof: Proof, low: Term, high: Term) -> tuple[Compare, list[Term]] | None:
    """The comparison without its shared summands, or else factors, and the terms whose signs that takes.

    A factor counts as positive unless it is known not to be.
    """
    if isinstance(low, Num) and isinstance(high, Num):
        return None
    left, right, shared = _apart(proof, summands, low, high)
    if shared:
        return compare(_sum(left), "<=", _sum(right)), []
    left, right, shared = _apart(proof, _factors, low, high)
    if not shared or any(proof.forms.sort(term) != "number" for _, term in (*left, *right, *shared)):
        return None
    signed = [term for _, term in shared]
    flips = sum(within(proof.context.sign(proof.forms.form(term)), NONPOSITIVE) for term in signed)
    if all(way < 0 for way, _ in (*left, *right)):
        left, right = ([(1, term) for _, term in side] for side in (right, left))
        signed += [_product(left), _product(right)]
    return compare(_product(left), ">=" if flips % 2 else "<=", _product(right)), signed


def _core(proof: Proof, goal: Compare) -> tuple[Term, Term]:
    """The smaller and the larger side, once they share no summand and no factor."""
    low, _, high = rising(goal)
    found = _without_shared(proof, low, high)
    return (low, high) if found is None else _core(proof, found[0])


def _cancel(proof: Proof, goal: Compare) -> bool:
    """One layer at a time, so that each step back is a small one."""
    low, _, high = rising(goal)
    if (found := _without_shared(proof, low, high)) is not None:
        inner, signed = found
        if not (proof.exists(inner) and _cancel(proof, inner)):
            return False
    elif not (arguments := _arguments(proof, low, high)):
        return proof.prove(goal)
    elif not all(map(proof.prove, arguments)):
        return False
    else:
        signed = [] if exponent_of(low) or not is_op(low, "^") else [*children(arguments[0])]
        proof.apply("increasing", as_exponential(low), as_exponential(high), budget=GLANCE)
    for term in filter(_has_aggregate, signed):
        proof.prove(compare(term, ">=", ZERO), QUICK)
    return proof.close(goal)


def _is_weak(goal: Term) -> TypeGuard[Compare]:
    return is_link(goal) and goal.relations[0] in ("<=", ">=")


def _can_cancel(proof: Proof, goal: Compare) -> bool:
    if not (_is_weak(goal) and _has_aggregate(goal)):
        return False
    low, high = _core(proof, goal)
    is_smaller = any(is_op(side, "*", "/") for side in goal.sides) and (low, high) != rising(goal)[::2]
    is_power = is_op(low, "^") and not exponent_of(low) and _arguments(proof, low, high)
    return bool(is_smaller or is_power) and _has_aggregate(compare(low, "<=", high))


def by_shared_function(proof: Proof, goal: Term) -> bool:
    """Take off a function that both sides have around all that differs. The scalar prover is slow to see it."""
    if not _is_weak(goal):
        return False
    low, high = _core(proof, goal)
    is_function = exponent_of(low) or is_op(low, *RISING)
    return bool(is_function and _arguments(proof, low, high)) and (by_linear(proof, goal) or proof.have(goal, _cancel))


def _cleared(proof: Proof, goal: Compare) -> tuple[Compare, Term] | None:
    """The goal times an aggregate that divides another on one whole side, and that aggregate."""
    for k, side in enumerate(goal.sides):
        factors = _factors(side)
        divisor = next((each for each in factors if each[0] < 0 and _has_aggregate(each[1])), None)
        is_mean = divisor and not is_op(divisor[1], "size") and any(way > 0 and _has_aggregate(x) for way, x in factors)
        if divisor and is_mean and all(proof.forms.sort(x) == "number" for _, x in factors):
            factors.remove(divisor)
            sides = _product(factors), mul(goal.sides[1 - k], divisor[1])
            return Compare(sides[::-1] if k else sides, goal.relations), divisor[1]
    return None


def _clear(proof: Proof, goal: Compare) -> bool:
    found = _cleared(proof, goal)
    if found is None or not proof.prove(found[0]):
        return False
    if goal.relations != ("==",):
        proof.prove(compare(found[1], ">=", ZERO), SIGN_BUDGET)
    return proof.close(goal)


CANCEL = Tactic("cancelling what the sides share", 0, _can_cancel, _cancel)
CLEAR = Tactic("clearing a divisor", 1, _cleared, _clear, descends=True)
