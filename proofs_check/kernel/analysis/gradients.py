"""The gradient of a number as a function of a vector, by the chain rule from the outside in."""

from __future__ import annotations

from collections.abc import Callable

from proofs_check.kernel.analysis.derivatives import derivative
from proofs_check.kernel.analysis.ring import INFINITY, chained, exists, has, op, relate
from proofs_check.kernel.functions import ARITY
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import (
    Bind,
    Call,
    Op,
    Term,
    Var,
    children,
    free_variables,
    rational,
    substitute,
    subterms,
)

_TWO = rational(2)


def gradient(term: Term, x: str, sort: Callable[[Term], str]) -> tuple[Term, list[Term]]:
    """A formula and its duties. At an x where they hold, the term is differentiable and the formula is its gradient.

    If x is a number that moves some vectors, the formula is the derivative.
    """
    duties = [exists(term)]
    return _pulled(term, rational(1), x, sort, duties), duties


def _pulled(term: Term, w: Term, x: str, sort: Callable[[Term], str], duties: list[Term]) -> Term:
    """The gradient of w·term for a number, or of <w, term> for a vector, with w held fixed."""

    def pull(*pairs: tuple[Term, Term]) -> Term:
        parts = [_pulled(part, weight, x, sort, duties) for part, weight in pairs if has(part, x)]
        return chained("+", parts or [op("zero_vector")])

    y = Var(x + "_" * max(map(len, free_variables(term, w)), default=1))
    moving = [i for i, part in enumerate(children(term)) if has(part, x)]
    match term:
        case _ if not has(term, x):
            return pull()
        case Var():
            return w
        case Op("+" | "-" as name, (a, b)):
            return pull((a, w), (b, w if name == "+" else op("neg", w)))
        case Op("neg", (a,)):
            return pull((a, op("neg", w)))
        case Op("/", (a, b)):
            return pull((op("*", op("^", b, -1), a), w))
        case Op("*", (a, b)) if sort(a) == "matrix" and sort(b) == "vector" and not has(a, x):
            return pull((b, op("*", op("transpose", a), w)))
        case Op("*" | "inner" as name, (a, b)) if "matrix" not in (sort(a), sort(b)):
            weights = (op("inner" if name == "*" and sort(other) == "vector" else "*", w, other) for other in (b, a))
            return pull(*zip((a, b), weights, strict=True))
        case Op("^", (Op("norm", (a, p)), n)) if p == n == _TWO:
            return pull((op("inner", a, a), w))
        case Op("norm", (a, p)) if p == _TWO:
            duties.append(relate(term, ">", 0))
            return pull((a, op("*", op("/", w, term), a)))
        case Op(name, args) if name in ARITY and len(moving) == 1 and sort(term) == sort(args[moving[0]]) == "number":
            (i,) = moving
            slope, own = derivative(Op(name, (*args[:i], y, *args[i + 1 :])), y.name)
            slope, *own = (substitute(each, {y.name: args[i]}) for each in (slope, *own))
            duties += own
            return pull((args[i], op("*", w, slope)))
        case Call(name, args) if len(moving) == 1 and sort(term) == "number":
            (i,) = moving
            outer = Bind("derivative", y.name, op("at", args[i], 1), Call(name, (*args[:i], y, *args[i + 1 :])))
            duties.append(exists(outer))
            return pull((args[i], op("*", w, outer)))
        case Bind("sum", i, Op("range") as domain, body, None) if not has(domain, x) and not has(w, i):
            if INFINITY not in subterms(domain):
                inner: list[Term] = []
                each = _pulled(body, w, x, sort, inner)
                duties += [Bind("all", i, domain, duty) for duty in inner]
                return Bind("sum", i, domain, each)
    raise Rejected("the kernel cannot take the gradient of a part of the term")
