"""Critical points, and plainer forms of a term."""

from __future__ import annotations

import sympy

from proofs_check.expressions.inversion import isolate
from proofs_check.expressions.statements import ZERO, outside_binders
from proofs_check.kernel.analysis.ring import has
from proofs_check.kernel.terms import Op, Term
from proofs_check.prover.analysis.symbolic.symbols import Symbols, flattened


def separated(term: Term, symbols: Symbols) -> tuple[Term, ...]:
    """The factor that is free of the variable, and the rest."""
    product = sympy.expand_power_base(sympy.factor_terms(flattened(symbols.expression(term), symbols.x)))
    return tuple(map(symbols.term, product.as_independent(symbols.x, as_Add=False)))


def simplified(term: Term, symbols: Symbols) -> Term:
    return symbols.term(sympy.powsimp(sympy.expand_power_base(sympy.factor_terms(symbols.expression(term)))))


def critical_points(body: Term, symbols: Symbols) -> list[Term]:
    """Where a factor of the derivative is 0, and the corners."""
    x, found = symbols.name, list[Term]()
    for part in outside_binders(body):
        if isinstance(part, Op) and part.name in ("abs", "min", "max") and has(part, x):
            found += [root.value for root in isolate(part.args[0], (*part.args, ZERO)[1], x)]
    slope = sympy.factor_terms(sympy.together(sympy.diff(symbols.expression(body), symbols.x)))
    for factor in sympy.Mul.make_args(sympy.factor(sympy.numer(slope))):
        base = factor.as_base_exp()[0]
        if base.has(symbols.x) and not base.is_positive and not base.has(sympy.Heaviside, sympy.sign):
            roots = [root.value for root in isolate(symbols.term(base), ZERO, x)]
            found += roots or [symbols.term(root) for root in sympy.solve(base, symbols.x) if not root.has(sympy.I)]
    return [simplified(place, symbols) for place in found]
