"""Suggestions from SymPy: derivatives, and the points where they vanish. Nothing rests on them."""

from __future__ import annotations

from functools import lru_cache

from proofs_check.errors import InputError
from proofs_check.kernel.terms import Op, Term, Var, children, free_variables, map_children, substitute
from proofs_check.prover.structured.shapes import is_arithmetic

_MOST_OPERATIONS = 40  # SymPy may take seconds to solve more.


@lru_cache(maxsize=256)
def turning_points(term: Term, name: str) -> tuple[Term, ...]:
    """Where an elementary function of the variable may have a zero derivative."""
    import sympy

    from proofs_check.notation.sympy_terms import from_sympy, to_sympy

    hidden: dict[Term, Var] = {}

    def hide(part: Term) -> Term:
        if name not in free_variables(part) and children(part) and not is_arithmetic(part):
            return hidden.setdefault(part, Var(f"hidden{len(hidden)}"))
        return map_children(part, hide)

    plain = hide(term)
    if not _is_elementary(plain):
        return ()
    try:
        expression = to_sympy(plain)
        x = next(symbol for symbol in expression.free_symbols if symbol.name == name)
        slope = sympy.factor_terms(sympy.diff(expression, x))
        moving = [factor for factor in sympy.Mul.make_args(slope) if factor.has(x) and not isinstance(factor, sympy.exp)]
        if sympy.count_ops(sympy.Mul(*moving)) > _MOST_OPERATIONS:
            return ()
        roots = [from_sympy(root) for root in sympy.solve(sympy.Mul(*moving), x, check=False, simplify=False)]
    except (NotImplementedError, StopIteration, InputError):
        return ()
    return tuple(substitute(root, {x.name: part for part, x in hidden.items()}) for root in roots)


def _is_elementary(term: Term) -> bool:
    smooth = not isinstance(term, Op) or term.name not in ("if", "abs", "min", "max", "floor", "ceil")
    return isinstance(term, Var) or (smooth and is_arithmetic(term) and all(map(_is_elementary, children(term))))
