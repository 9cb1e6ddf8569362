"""Sufficient conditions for inequalities that have no solution in closed form, as sample complexities do not."""

from __future__ import annotations

from typing import TYPE_CHECKING

import sympy

from proofs_check.algebra.proposals.symbolic import Expression, split_logs
from proofs_check.expressions.statements import all_of, any_of, compare, op
from proofs_check.kernel.terms import Op, Term, rational
from proofs_check.notation.sympy_terms import from_sympy

if TYPE_CHECKING:
    from proofs_check.algebra.solving.isolation import Isolator


class NoRule(Exception):
    """A rule does not apply, or no rule does."""


def _surplus(left: Expression, relation: str, right: Expression) -> tuple[Expression, str]:
    """The inequality as `surplus >= 0` or `surplus > 0`."""
    if relation in ("==", "!="):
        raise NoRule
    return (left - right if ">" in relation else right - left), relation.replace("<", ">")


def has_rooted_log(expression: Expression, x: Expression) -> bool:
    """Whether a log of x stands under a root, and x outside the logs too. Squaring a sum of such terms never ends."""
    logs = [part for part in expression.atoms(sympy.log) if part.has(x)]
    is_rooted = any(not power.exp.is_integer and power.base.has(*logs) for power in expression.atoms(sympy.Pow))
    return is_rooted and expression.subs({part: sympy.Dummy() for part in logs}).has(x)


def _cleared(at: Isolator, surplus: Expression) -> list[Expression]:
    """The surplus, and the same with its positive denominator removed."""
    top, bottom = sympy.fraction(sympy.together(surplus))
    return [surplus, *([top] if bottom.has(at.x) and at.signs(bottom) == {1} else [])]


def invert_logarithm(at: Isolator, left: Expression, relation: str, right: Expression) -> Term:
    """y >= a·ln(y) + b follows from y >= 2·a·ln(a) + 2·b, for a > 0 and y > 0, by the tangent to ln at 2·a.

    Here y is a power of x, or linear in x. In the other direction, y <= a·ln(y) + b if a <= y <= a·ln(a) + b.
    """
    surplus, relation = _surplus(left, relation, right)
    for form in _cleared(at, surplus):
        form = form.replace(lambda part: isinstance(part, sympy.log) and part.has(at.x), split_logs)
        logs = [part for part in form.atoms(sympy.log) if part.has(at.x)]
        if len(logs) != 1 or not (inner := logs[0].args[0]).is_polynomial(at.x) or sympy.degree(inner, at.x) != 1:
            continue
        y, logarithm = sympy.Dummy(positive=True), sympy.Dummy()
        slope, shift = sympy.Poly(inner, at.x).all_coeffs()
        form = sympy.expand(form.subs(logs[0], logarithm).subs(at.x, (y - shift) / slope), log=False, power_exp=False)
        constant, moving = form.as_independent(y, logarithm, as_Add=True)
        of_log = moving.coeff(logarithm)
        of_power, power = sympy.factor_terms(sympy.expand(moving - of_log * logarithm, log=False)).as_coeff_exponent(y)
        if any(part.has(y, logarithm) for part in (of_log, of_power, power)) or at.signs(power) != {1}:
            continue
        a, b = sympy.factor(-of_log / (of_power * power)), sympy.expand_mul(-constant / of_power)
        if at.signs(a) != {1} or at.signs(of_power) not in ({1}, {-1}):
            continue
        if at.signs(of_power) == {1}:
            return _beyond_the_tangent(at, inner**power, relation, a, b)
        ends = ((sympy.S.One, b), (a, sympy.expand_mul(a * split_logs(sympy.log(a)) + b)))
        below = relation.replace(">", "<")
        return any_of(
            all_of([at.solve(inner**power, ">=", low), at.solve(inner**power, below, high)]) for low, high in ends
        )
    raise NoRule


def _beyond_the_tangent(at: Isolator, y: Expression, relation: str, a: Expression, b: Expression) -> Term:
    k, p, q = tuple(map(from_sympy, (y, a, b)))
    pattern = tuple(part for part in (k, p, q) if part != rational(2))
    general = compare(k, relation, Op("+", (Op("*", (p, op("ln", k))), q)))
    enough = compare(k, ">=", op("*", 2, Op("+", (Op("*", (p, op("ln", p))), q))))
    threshold = sympy.expand_mul(2 * a * split_logs(sympy.log(a)) + 2 * b)
    return at.via(general, lambda: at.via(enough, lambda: at.solve(y, ">=", threshold)), pattern)


def drop_rounding(at: Isolator, left: Expression, relation: str, right: Expression) -> Term:
    """A floor or a ceiling of x is replaced by the end of its range that makes the inequality harder."""
    surplus, relation = _surplus(left, relation, right)
    for rounding in sorted(surplus.atoms(sympy.floor, sympy.ceiling), key=lambda part: -sympy.count_ops(part)):
        if rounding.has(at.x):
            low = rounding.args[0] - int(isinstance(rounding, sympy.floor))
            lower, higher = surplus.subs(rounding, low), surplus.subs(rounding, low + 1)
            for harder in (lower, higher):
                if -1 not in at.algebra.signs(surplus - harder):
                    return at.solve(harder, relation, sympy.S.Zero)
    raise NoRule


def take_roots(at: Isolator, left: Expression, relation: str, right: Expression) -> Term:
    """x >= a·ln(x)^k follows from x^(1/k) >= a^(1/k)·ln(x), where the log is not negative."""
    surplus, relation = _surplus(left, relation, right)
    for form in _cleared(at, surplus):
        powers = [
            p for p in form.atoms(sympy.Pow) if isinstance(p.base, sympy.log) and p.has(at.x) and p.exp.is_positive
        ]
        if len(powers) != 1 or len(addends := sympy.Add.make_args(form)) != 2:
            continue
        small, large = sorted(addends, key=lambda addend: not addend.has(powers[0]))
        logarithm, k = powers[0].args
        if k == 1 or (large / small * powers[0]).has(logarithm):
            continue
        if at.signs(large) == {1} and at.signs(weight := -small / powers[0]) == {1}:
            main = at.solve(sympy.expand_power_base((large / weight) ** (1 / k), force=True), relation, logarithm)
            return all_of([at.solve(logarithm, ">=", sympy.S.Zero), main])
    raise NoRule


def share_out(at: Isolator, left: Expression, relation: str, right: Expression) -> Term:
    """t1 + ... + tk <= r follows if each ti <= r/k."""
    surplus, relation = _surplus(left, relation, right)
    addends = sympy.Add.make_args(surplus)
    for expanded in (False, True):
        if expanded:
            addends = sympy.Add.make_args(sympy.Add(*(sympy.expand_mul(each, deep=False) for each in addends)))
        gains = [addend for addend in addends if -1 not in at.algebra.signs(addend)]
        costs = [addend for addend in addends if addend not in gains]
        fixed = sympy.Add(*(cost for cost in costs if not cost.has(at.x)))
        costs = [cost for cost in costs if cost.has(at.x)]
        budget = sympy.Add(*gains)
        if not budget.has(at.x):
            budget, fixed = budget + fixed, sympy.S.Zero
        costs += [fixed] if fixed != 0 else []
        if gains and len(costs) > 1:
            return all_of(at.solve(budget / len(costs), relation, -cost) for cost in costs)
    raise NoRule


RULES = (drop_rounding, invert_logarithm, take_roots, share_out)
