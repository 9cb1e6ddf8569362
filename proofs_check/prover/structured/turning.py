"""Suggestions from SymPy: derivatives, and the points where they vanish. Nothing rests on them."""

from __future__ import annotations

from functools import lru_cache

from proofs_check.errors import InputError
from proofs_check.kernel.logic import symbols
from proofs_check.kernel.logic.forms import Forms
from proofs_check.kernel.logic.statements import defined
from proofs_check.kernel.polynomials import Poly
from proofs_check.kernel.terms import Claim, Op, Term, Var, children, free_variables, map_children, substitute
from proofs_check.prover.structured.shapes import is_arithmetic
from proofs_check.prover.structured.writing import written

_MOST_OPERATIONS = 40  # SymPy may take seconds to solve more.


@lru_cache(maxsize=256)
def turning_points(term: Term, name: str) -> tuple[Term, ...]:
    """Where an elementary function of the variable may have a zero derivative."""
    hidden: dict[Term, Var] = {}

    def hide(part: Term) -> Term:
        if name not in free_variables(part) and children(part) and not is_arithmetic(part):
            return hidden.setdefault(part, Var(f"hidden{len(hidden)}"))
        return map_children(part, hide)

    plain = hide(term)
    if not _is_elementary(plain):
        return ()
    vertex = _vertex(plain, name)
    roots = _solved(plain, name) if vertex is None else [vertex]
    return tuple(substitute(root, {x.name: part for part, x in hidden.items()}) for root in roots)


def _solved(plain: Term, name: str) -> list[Term]:
    import sympy

    from proofs_check.notation.sympy_terms import from_sympy, to_sympy

    try:
        expression = to_sympy(plain)
        x = next(symbol for symbol in expression.free_symbols if symbol.name == name)
        slope = sympy.factor_terms(sympy.diff(expression, x))
        moving = [
            factor for factor in sympy.Mul.make_args(slope) if factor.has(x) and not isinstance(factor, sympy.exp)
        ]
        if sympy.count_ops(sympy.Mul(*moving)) > _MOST_OPERATIONS:
            return []
        return [from_sympy(root) for root in sympy.solve(sympy.Mul(*moving), x, check=False, simplify=False)]
    except (NotImplementedError, StopIteration, InputError):
        return []


def _vertex(term: Term, name: str) -> Term | None:
    """Of a parabola, which is common enough to spare loading SymPy."""
    forms = Forms(Claim(defined(term)))
    (x,) = forms.form(Var(name)).atoms
    powers = forms.form(term).by_powers(x)
    if 2 not in powers or set(powers) - {0, 1, 2} or any(x in c.variables for c in powers.values()):
        return None
    return written(symbols.times([-powers.get(1, Poly()), symbols.power(powers[2] * 2, -1)]))


def _is_elementary(term: Term) -> bool:
    smooth = not isinstance(term, Op) or term.name not in ("if", "abs", "min", "max", "floor", "ceil")
    return isinstance(term, Var) or (smooth and is_arithmetic(term) and all(map(_is_elementary, children(term))))
