"""The normal form of operations on vectors and matrices, and where those operations have values."""

from __future__ import annotations

from proofs_check.kernel.logic.statements import ONE, ZERO, compare, is_infinite, op, whole
from proofs_check.kernel.polynomials import Poly
from proofs_check.kernel.terms import Op, Term
from proofs_check.kernel.vocabulary import Sort

_TOTAL = "dimension zero_vector inner some_norm zero_matrix identity outer transpose trace determinant"
_TOTAL += " operator_norm frobenius_norm succeq succ"


def linear_form(name: str, args: tuple[Poly, ...], sorts: tuple[Sort, ...]) -> Poly | None:
    """The form of an operation, from the forms and sorts of its arguments; None leaves it to the general rules.

    Each monomial of a vector or a matrix has exactly one factor of that sort.
    """
    return Poly() if name in ("zero_vector", "zero_matrix") else None


def linear_guards(term: Op) -> list[Term] | None:
    """What gives the operation a value once its arguments have values; None if only a law can say so."""
    match term.name, term.args:
        case "norm", (_, p):
            return [] if p == Op("infinity") else None if is_infinite(p) else [compare(p, ">=", ONE)]
        case "coordinate", (_, i):
            return [whole(i), compare(i, ">=", ONE), compare(i, "<=", Op("dimension"))]
        case "inverse", (a,):
            return [compare(op("determinant", a), "!=", ZERO)]
    return [] if term.name in _TOTAL.split() else None
