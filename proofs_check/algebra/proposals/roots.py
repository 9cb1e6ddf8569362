"""A closed form for a root that is known numerically."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from functools import partial

import sympy

from proofs_check.algebra.proposals.symbolic import Algebra, cost, split_logs, tidy_constant
from proofs_check.expressions.inversion import principal_root
from proofs_check.expressions.statements import ZERO, op
from proofs_check.kernel.terms import Term
from proofs_check.notation.sympy_terms import from_sympy
from proofs_check.numerics import closed_forms
from proofs_check.numerics.balls import Ball
from proofs_check.numerics.sympy_calls import SYMPY_ERRORS, attempted

_DIGITS, _LONGEST = 36, 70


def exact_root(equation: Term, name: str, x: Ball) -> Term | None:
    """A closed term that agrees with x, at which the equation's term vanishes; or None."""
    recognised = closed_forms.closed_form(x, _DIGITS) if abs(x) > 1e-15 else None
    with contextlib.suppress(*SYMPY_ERRORS):
        for root in _solutions(equation, name, x, thorough=recognised is None):
            for signed in (root, op("neg", root)):
                if closed_forms.agrees(signed, x, _DIGITS) and cost(tidy := tidy_constant(signed)) < _LONGEST:
                    return min(filter(None, (recognised, tidy)), key=cost)
    return recognised


def _solutions(equation: Term, name: str, x: Ball, thorough: bool) -> Iterator[Term]:
    if root := principal_root(equation, ZERO, name):
        yield root
    if not thorough:
        return
    algebra = Algebra([name], [{name: x}])
    expression, symbol = algebra.expression(equation), algebra.symbols[name]
    top = sympy.numer(sympy.together(expression))
    forms = [sympy.collect(sympy.expand(split_logs(top)), [symbol, sympy.log(symbol)])]
    if top.is_Add and len(top.args) == 2:
        first, second = (sympy.log(sympy.Abs(addend)) for addend in top.args)
        forms.append(sympy.collect(sympy.expand(split_logs(first - second)), [symbol, sympy.log(symbol)]))
    for form in forms:
        if root := principal_root(from_sympy(form), ZERO, name):
            yield root
    # SymPy can take minutes over a mixture of powers and logs, which has no closed form in any case.
    transcendental = [part for part in top.atoms(sympy.Function, sympy.Pow) if part.has(symbol) and not _is_root(part)]
    bare = top.xreplace(dict.fromkeys(transcendental, sympy.Dummy())).has(symbol)
    if not (transcendental and bare) and all(abs(p.exp) < 9 for p in top.atoms(sympy.Pow) if p.exp.is_Rational):
        solve = partial(sympy.solve, check=False, simplify=False, cubics=False, quartics=False)
        yield from filter(None, (attempted(from_sympy, each) for each in attempted(solve, top, symbol) or ()))


def _is_root(expression: sympy.Expr) -> bool:
    return bool(expression.is_Pow and expression.exp.is_Rational)
