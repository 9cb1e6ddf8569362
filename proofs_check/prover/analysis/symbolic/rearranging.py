"""Critical points, and plainer forms of a term."""

from __future__ import annotations

from itertools import product

import sympy

from proofs_check.expressions.inversion import isolate
from proofs_check.expressions.statements import ZERO, outside_binders
from proofs_check.kernel.analysis.ring import has
from proofs_check.kernel.terms import Op, Term
from proofs_check.prover.analysis.symbolic.symbols import Symbols, flattened


def separated(term: Term, symbols: Symbols) -> tuple[Term, ...]:
    """The factor that is free of the variable, and the rest."""
    factors = sympy.expand_power_base(sympy.factor_terms(flattened(symbols.expression(term), symbols.x)))
    return tuple(map(symbols.term, factors.as_independent(symbols.x, as_Add=False)))


def beta_shape(body: Term, symbols: Symbols) -> tuple[Term, ...] | None:
    """w, a and b, if the body is w·x^(a-1)·(1 - x)^(b-1)."""
    x, f, y = symbols.x, symbols.expression(body), sympy.Dummy(positive=True)
    powers = sympy.expand_power_base(f.subs(x, 1 / (1 + y)).replace(lambda e: e.is_Add and e.has(y), sympy.factor))
    exponents = {y: sympy.S.Zero, 1 + y: sympy.S.Zero}
    weight, rest = powers.as_independent(y, as_Add=False)
    for base, exponent in (factor.as_base_exp() for factor in sympy.Mul.make_args(rest)):
        if base not in exponents or exponent.has(y):
            return None
        exponents[base] += exponent
    return tuple(map(symbols.term, (weight, 1 - exponents[y] - exponents[1 + y], 1 + exponents[y])))


def simplified(term: Term, symbols: Symbols) -> Term:
    return symbols.term(sympy.powsimp(sympy.expand_power_base(sympy.factor_terms(symbols.expression(term)))))


def critical_points(body: Term, symbols: Symbols) -> list[Term]:
    """Where a factor of the derivative is 0, and the corners."""
    x, found = symbols.name, list[Term]()
    for part in outside_binders(body):
        if isinstance(part, Op) and part.name in ("abs", "min", "max") and has(part, x):
            for one, other in product(*(_branches(side) for side in (*part.args, ZERO)[:2])):
                found += [root.value for root in isolate(one, other, x)]
    slope = sympy.factor_terms(sympy.together(sympy.diff(symbols.expression(body), symbols.x)))
    for factor in sympy.Mul.make_args(sympy.factor(sympy.numer(slope))):
        base = factor.as_base_exp()[0]
        if base.has(symbols.x) and not base.is_positive and not base.has(sympy.Heaviside, sympy.sign):
            roots = [root.value for root in isolate(symbols.term(base), ZERO, x)]
            found += roots or [symbols.term(root) for root in sympy.solve(base, symbols.x) if not root.has(sympy.I)]
    return [simplified(place, symbols) for place in found]


def _branches(term: Term) -> tuple[Term, ...]:
    return (term.args[0], Op("neg", term.args)) if isinstance(term, Op) and term.name == "abs" else (term,)
