"""A derived bound as a textbook would print it."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import sympy

from proofs_check.algebra.proposals.symbolic import Algebra, Expression, cost, signs
from proofs_check.expressions.building import summands
from proofs_check.expressions.statements import ZERO, op
from proofs_check.kernel.terms import Op, Term, map_children
from proofs_check.numerics.sympy_calls import attempted

_SHORT = 14  # A term that costs no more than this is left as it is.


def tidied(algebra: Algebra, expression: Expression) -> Term:
    """The shortest of several forms, with every difference in a product turned so that it is positive."""
    best = algebra.tidy(expression)
    for form in _forms(expression) if cost(best) > _SHORT else ():
        if (term := attempted(algebra.term, form)) and cost(term) < cost(best) and algebra.agree(best, term):
            best = term
    sign, turned = _turned(algebra, best)
    return turned if sign > 0 else op("neg", turned)


def _forms(expression: Expression) -> Iterator[Expression]:
    def by_logs(e: Expression) -> Expression:
        e = e.replace(sympy.log, lambda inside: sympy.log(sympy.factor(inside)))
        return sympy.collect(sympy.expand(e, log=False), list(e.atoms(sympy.log)), sympy.factor)

    def by_roots(e: Expression) -> Expression:
        """With each root of a sum named, the expression is rational, and cancels."""
        radicand = next(p.base for p in e.atoms(sympy.Pow) if p.base.is_Add and p.exp.is_Rational and p.exp.q == 2)
        root, x = sympy.Dummy(positive=True), min(radicand.free_symbols, key=lambda s: (e.count(s), s.name))
        cancelled = sympy.factor(
            sympy.powdenest(e.subs(x, sympy.solve(radicand - root**2, x)[0]).simplify(), force=True)
        )
        return cancelled.subs(root, sympy.sqrt(radicand))

    def by_ratio(e: Expression) -> Expression:
        """Two powers that balance each other differ by a plain factor."""
        first, second = (_one_power_each(part) for part in e.args)
        return sympy.factor(1 + _one_power_each(second / first)) * first

    rewritings: list[Callable[[Expression], Expression]] = [by_logs] if expression.has(sympy.log) else []
    if any(p.base.is_Add and p.exp.is_Rational and p.exp.q == 2 for p in expression.atoms(sympy.Pow)):
        rewritings.append(by_roots)
    if expression.is_Add and len(expression.args) == 2 and any(p.exp.free_symbols for p in expression.atoms(sympy.Pow)):
        rewritings.append(by_ratio)
    for rewriting in rewritings:
        if (form := attempted(rewriting, expression)) is not None:
            yield from (form, sympy.factor_terms(form))


def _one_power_each(product: Expression) -> Expression:
    """With one exponent for each base, in lowest terms; and then one base for each exponent."""
    powers = sympy.powsimp(sympy.expand_power_base(sympy.powdenest(product, force=True), force=True), combine="exp")
    pairs = (factor.as_base_exp() for factor in sympy.Mul.make_args(powers))
    return sympy.powsimp(sympy.Mul(*(base ** sympy.factor(power) for base, power in pairs)), combine="base")


def _turned(algebra: Algebra, term: Term, is_factor: bool = False) -> tuple[int, Term]:
    """A sign, and a term that gives this one when multiplied by it."""

    def whole(part: Term) -> Term:
        sign, turned = _turned(algebra, part)
        return turned if sign > 0 else op("neg", turned)

    match term:
        case Op("neg", (inner,)):
            sign, turned = _turned(algebra, inner, is_factor)
            return -sign, turned
        case Op("*" | "/" as name, args):
            (first, a), (second, b) = (_turned(algebra, arg, True) for arg in args)
            return first * second, Op(name, (a, b))
        case Op("+" | "-"):
            flip = -1 if is_factor and signs(term, algebra.samples) - {0} == {-1} else 1
            parts = [(flip * side * sign, part) for side, x in summands(term) for sign, part in [_turned(algebra, x)]]
            total = ZERO
            for sign, part in sorted(parts, key=lambda pair: -pair[0]):
                total = op("+" if sign > 0 else "-", total, part)
            return flip, total
    return 1, map_children(term, whole)
