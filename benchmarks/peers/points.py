"""Evaluate a claim at a point with exact rationals and Arb's balls, so that no peer is blamed for a rounding error."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpq

from proofs_check.kernel.terms import Bind, Call, Claim, Compare, Entry, Num, Op, Term, Var, free_variables

ctx.prec = 400
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "neg": operator.neg}
ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne}
OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
MIRROR = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
LONGEST = 2000  # the most terms of a sum, and the largest exponent or factorial that is computed exactly


class UndefinedError(Exception):
    """The term has no value at the point."""


class UnsettledError(Exception):
    """The balls are too wide to tell, or the computation is too long."""


def exact(number: Fraction | float) -> Any:
    return fmpq(*number.as_integer_ratio())


def compare(left: Any, relation: str, right: Any) -> bool:
    if ORDER[relation](left, right):
        return True
    if ORDER[OPPOSITE[relation]](left, right):
        return False
    raise UnsettledError


def require(condition: bool) -> None:
    if not condition:
        raise UndefinedError


def floor(number: Any) -> int:
    if isinstance(number, fmpq):
        return int(number.floor())
    if not abs(number) < 1e100 or (whole := number.floor().unique_fmpz()) is None:
        raise UnsettledError
    return int(whole)


def integer(number: Any) -> int:
    require(compare(number, "==", whole := floor(number)))
    return whole


def power(base: Any, exponent: Any) -> Any:
    if isinstance(exponent, fmpq) and exponent.q == 1 and abs(exponent) <= LONGEST:
        require(exponent >= 0 or compare(base, "!=", 0))
        return base ** int(exponent.p)
    if compare(base, ">", 0):
        if isinstance(base, fmpq) and isinstance(exponent, fmpq) and 1 < exponent.q <= LONGEST:
            root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
            if root ** int(exponent.q) == base:
                return power(root, fmpq(exponent.p))
        return arb(base) ** arb(exponent)
    if compare(base, "==", 0):
        require(compare(exponent, ">=", 0))
        return fmpq(int(compare(exponent, "==", 0)))
    return arb(-base) ** arb(exponent) * (-1 if integer(exponent) % 2 else 1)


def factorial(n: int) -> Any:
    require(n >= 0)
    return fmpq(math.factorial(n)) if n <= LONGEST else arb(n + 1).gamma()


def apply(name: str, args: list[Any]) -> Any:
    match name, args:
        case (("+" | "-" | "*" | "/" | "neg"), _):
            require(name != "/" or compare(args[1], "!=", 0))
            return ARITHMETIC[name](*args)  # type: ignore[operator]
        case "^", [base, exponent]:
            return power(base, exponent)
        case "sqrt", [x]:
            return power(x, fmpq(1, 2))
        case (("ln" | "log2" | "log10"), [x]):
            require(compare(x, ">", 0))
            if name == "ln":
                return fmpq(0) if x == 1 else arb(x).log()
            base, logarithm = int(name[3:]), arb(x).log() / arb(int(name[3:])).log()
            whole = logarithm.unique_fmpz() if isinstance(x, fmpq) else None
            return fmpq(whole) if whole is not None and fmpq(base) ** int(whole) == x else logarithm
        case (("exp" | "sinh" | "cosh" | "tanh"), [x]):
            return getattr(arb(x), name)()
        case (("floor" | "ceil"), [x]):
            return fmpq(floor(x) if name == "floor" else -floor(-x))
        case "abs", [x]:
            return abs(x)
        case (("min" | "max"), _):
            require(bool(args))
            best = args[0]
            for other in args[1:]:
                best = other if compare(other, "<" if name == "min" else ">", best) else best
            return best
        case "factorial", [n]:
            return factorial(integer(n))
        case "binomial", _:
            n, k = map(integer, args)
            require(n >= 0)
            return factorial(n) / (factorial(k) * factorial(n - k)) if 0 <= k <= n else fmpq(0)
        case (("e" | "pi"), []):
            return arb.const_e() if name == "e" else arb.pi()
    raise NotImplementedError(name)


def value(term: Term, point: Mapping[str, Any]) -> Any:
    """`point` maps a variable to a number, and a sequence or an unknown function to a callable."""
    match term:
        case Num(number):
            return exact(number)
        case Var(name):
            return point[name]
        case Entry(name, index):
            return point[name](fmpq(integer(value(index, point))))
        case Call(name, args):
            return point[name](*(value(arg, point) for arg in args))
        case Compare(sides, relations):
            values = [value(side, point) for side in sides]
            return all(map(compare, values, relations, values[1:]))
        case Op("and" | "or" as name, args):
            return (all if name == "and" else any)(value(arg, point) for arg in args)
        case Op("not", (arg,)):
            return not value(arg, point)
        case Op("if", (condition, then, otherwise)):
            return value(then if value(condition, point) else otherwise, point)
        case Op(name, args):
            return apply(name, [value(arg, point) for arg in args])
        case Bind(kind, variable, Op("range", ends), body, condition):
            low, high = (integer(value(end, point)) for end in ends)
            if high - low > LONGEST:
                raise UnsettledError
            points = ({**point, variable: fmpq(index)} for index in range(low, high + 1))
            terms = (value(body, inner) for inner in points if condition is None or value(condition, inner))
            folds: dict[str, Callable[[Any], Any]] = {"all": all, "any": any}
            folds |= {"sum": lambda xs: sum(xs, fmpq(0)), "prod": lambda xs: math.prod(xs, start=fmpq(1))}
            return folds[kind](terms) if kind in folds else apply(kind, list(terms))
    raise NotImplementedError("a binder over tuples")


def fails_at(claim: Claim, point: Mapping[str, Any]) -> bool:
    """Whether the hypotheses certainly hold at the point, and the conclusion is certainly false or undefined."""
    admissible = False
    try:
        admissible = all(value(hypothesis, point) for hypothesis in claim.given)
        return admissible and not value(claim.conclusion, point)
    except UndefinedError:
        return admissible
    except UnsettledError:
        return False


def bounds(claim: Claim) -> Iterator[tuple[str, str, Term]]:
    """The hypotheses that read `variable relation term`, either way round, with the variable on one side only."""
    for link in (link for given in claim.given if isinstance(given, Compare) for link in given.links()):
        (left, right), (relation,) = link.sides, link.relations
        for side, sign, other in ((left, relation, right), (right, MIRROR[relation], left)):
            if isinstance(side, Var) and side.name not in free_variables(other):
                yield side.name, sign, other


def constant(term: Term) -> Fraction | None:
    """The term's value, if it is plainly a rational number."""
    try:
        number = value(term, {})
    except (KeyError, UndefinedError, UnsettledError):
        return None
    return Fraction(int(number.p), int(number.q)) if isinstance(number, fmpq) else None
