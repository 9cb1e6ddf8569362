"""The values that a claim about spaces computes with, and what each operation does to them.

A value is a rational (points and classes too), an infinity, a truth value, UNDEFINED, or a term. A term stands for
whatever cannot be finished here: an irrational number, or a formula in free variables. The two infinities are Python's
floats, and no other float occurs.
"""

import math
import operator
from collections.abc import Callable, Mapping
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias, TypeGuard

from proofs_check.api.terms import ARITY, FUNCTIONS, formula
from proofs_check.api.values import evaluation
from proofs_check.kernel import terms
from proofs_check.kernel.terms import (
    Bind,
    Compare,
    Num,
    Op,
    Term,
    Var,
    free_variables,
    map_children,
    rational,
    substitute,
    subterms,
)


class NoValue(Enum):
    UNDEFINED = "undefined"


Value: TypeAlias = Fraction | float | bool | NoValue | Term

UNDEFINED, INFINITY, ZERO, ONE = NoValue.UNDEFINED, math.inf, Fraction(0), Fraction(1)
#: For each binder, the operation that joins its members and its value over nothing. Unlike `and` and `or`, the
#: operations `all` and `any` need both sides to be defined, so the order of the points cannot matter.
FOLDS: Mapping[str, tuple[str, Value]] = {
    "sum": ("+", ZERO),
    "prod": ("*", ONE),
    "min": ("min", UNDEFINED),
    "max": ("max", UNDEFINED),
    "all": ("all", True),
    "any": ("any", False),
}
RELATIONS: Mapping[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_TOTAL: Mapping[str, Callable[..., Value]] = {
    **RELATIONS,
    "min": min,
    "max": max,
    "neg": operator.neg,
    "abs": abs,
    "not": operator.not_,
    "all": operator.and_,
    "any": operator.or_,
}
_RATIONAL: Mapping[str, Callable[..., Value]] = {
    **_TOTAL,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda x, y: x / y if y else UNDEFINED,
    "floor": lambda x: Fraction(math.floor(x)),
    "ceil": lambda x: Fraction(math.ceil(x)),
    "integer": lambda x: x if x.denominator == 1 else UNDEFINED,
}
_ENDS: Mapping[str, Value] = {"": UNDEFINED, "infinity": INFINITY, "-infinity": -INFINITY}
#: The limits of a function at -infinity and at +infinity.
_LIMITS = {name: record.limits for name, record in FUNCTIONS.items() if any(record.limits)}
_WHOLE = frozenset(name for name, record in FUNCTIONS.items() if record.gives_integers and not record.takes_integers)
_NEUTRAL: Mapping[str, Value] = {"+": ZERO, "*": ONE, "min": INFINITY, "max": -INFINITY, "all": True, "any": False}
_INFINITY, _ZERO = Op("inf"), Num(ZERO)
_TRUE, _FALSE, _NO_NUMBER = Compare((_ZERO, _ZERO), ("==",)), Compare((_ZERO, _ZERO), ("<",)), Op("/", (_ZERO, _ZERO))
_NO_TRUTH = Compare((_NO_NUMBER, _ZERO), ("==",))


def is_term(value: object) -> TypeGuard[Term]:
    return isinstance(value, Op | Var | Compare | Bind | Num)


def is_statement(term: Term) -> bool:
    return terms.is_statement(term) or (isinstance(term, Op) and term.name in ("all", "any"))


def is_integer(value: object) -> TypeGuard[Fraction]:
    return isinstance(value, Fraction) and value.denominator == 1


def entry_name(sequence: str, index: Fraction) -> str:
    return f"{sequence}[{index}]"


def apply(name: str, *args: Value) -> Value:
    """An operation, relation or connective of the notation, or one of four more.

    `all` and `any` are the strict connectives, `integer` is undefined off the integers, and `admits` joins two
    hypotheses, of which an undefined one counts as false.
    """
    if name in _RATIONAL and all(type(arg) is Fraction for arg in args):
        return _RATIONAL[name](*args)
    if name in ("if", "and", "or", "admits"):
        return _guarded(name, *args)
    if name == "inf":
        return INFINITY
    if name not in _RATIONAL and name not in ARITY:
        raise ValueError(f"`{name}` is no operation on values")
    if any(arg is UNDEFINED for arg in args):
        return UNDEFINED
    if any(map(is_term, args)):
        return _symbolic(name, args)
    if name in _TOTAL:
        return _TOTAL[name](*args)
    if any(isinstance(arg, float) for arg in args):
        return _infinite(name, *args)
    return settle(Op(name, tuple(map(as_term, args))))


def _guarded(name: str, first: Value, *rest: Value) -> Value:
    if name == "admits":
        return False if any(arg is False or arg is UNDEFINED for arg in (first, *rest)) else apply("and", first, *rest)
    if first is UNDEFINED:
        return UNDEFINED
    if name == "if":
        if not is_term(first):
            return rest[0 if first else 1]
        if all(branch is UNDEFINED for branch in rest):
            return UNDEFINED
        if any(isinstance(branch, bool) or (is_term(branch) and is_statement(branch)) for branch in rest):
            return apply("or", apply("and", first, rest[0]), apply("and", apply("not", first), rest[1]))
        return Op("if", (first, *map(as_term, rest)))
    if not is_term(first):
        return first if first is (name == "or") else rest[0]
    if rest[0] is (name == "and"):
        return first
    return Op(name, (first, as_statement(rest[0])))


def _symbolic(name: str, args: tuple[Value, ...]) -> Value:
    for place, arg in enumerate(args):
        if name in _NEUTRAL and not is_term(arg) and arg == _NEUTRAL[name]:
            return args[1 - place]
    parts = tuple(map(as_term, args))
    term: Term = Compare(parts, (name,)) if name in RELATIONS else Op(name, parts)
    if name == "integer":
        return apply("if", apply("==", apply("floor", *args), *args), *args, UNDEFINED)
    if name != "^" and any(isinstance(arg, float) for arg in args):
        # Beside an infinity, only the sign of a finite number matters.
        signs = [_sign(arg) if is_term(arg) else arg for arg in args]
        return term if any(map(is_term, signs)) else apply(name, *signs)
    return settle(term) if name in RELATIONS or name in _WHOLE else term


def _sign(term: Term) -> Value:
    if free_variables(term) or _INFINITY in subterms(term):
        return term
    sign = apply("if", apply(">", term, ZERO), ONE, apply("if", apply("<", term, ZERO), -ONE, ZERO))
    return term if is_term(sign) else sign


def _infinite(name: str, *args: Any) -> Value:
    if name in _LIMITS:
        limit_at = _LIMITS[name][args[0] > 0]
        return _ENDS[limit_at] if limit_at in _ENDS else settle(formula(limit_at))
    if name == "^" and isinstance(exponent := args[1], Fraction) and (args[0] > 0 or is_integer(exponent)):
        sign = -1 if args[0] < 0 and exponent % 2 else 1
        return sign * INFINITY if exponent > 0 else ZERO if exponent else ONE
    if name not in ("+", "-", "*", "/") or (name == "/" and args[1] == 0):
        return UNDEFINED
    signs = [arg if isinstance(arg, float) else (arg > 0) - (arg < 0) for arg in args]
    limit = signs[0] / signs[1] if name == "/" else _RATIONAL[name](*signs)
    return limit if limit in (INFINITY, -INFINITY) else ZERO if limit == 0 else UNDEFINED


@lru_cache(maxsize=2**14)
def settle(term: Term) -> Value:
    """The plain value of a term, if it has one and the kernel can tell; otherwise the term."""
    if free_variables(term):
        return term
    try:
        found = evaluation.truth(term) if is_statement(term) else evaluation.value(term)
    except evaluation.Undefined:
        return UNDEFINED
    except evaluation.Undecided:
        return term
    return found if isinstance(found, bool | Fraction) else term


@lru_cache(maxsize=2**14)
def enclosure(value: Value | frozenset[Fraction]) -> tuple[Fraction, Fraction] | None:
    """Close rational bounds on a finite number, or None if there are none of a manageable size."""
    if not is_term(value):
        return (value, value) if isinstance(value, Fraction) else None
    try:
        around = evaluation.enclose(value, bits=64)
    except (evaluation.Undefined, evaluation.Undecided):
        return None
    manageable = not around.low.sign or abs(around.low.magnitude) < 10_000
    return (around.low.fraction(), around.high.fraction()) if manageable else None


def as_term(value: Value) -> Term:
    if isinstance(value, bool):
        return _TRUE if value else _FALSE
    if isinstance(value, Fraction):
        return Num(value)
    if isinstance(value, float):
        return _INFINITY if value > 0 else Op("neg", (_INFINITY,))
    return _NO_NUMBER if isinstance(value, NoValue) else value


def as_statement(value: Value) -> Term:
    return _NO_TRUTH if value is UNDEFINED else as_term(value)


def in_notation(term: Term) -> Term:
    """The same term as the readers would write it, but for an infinity, which becomes the variable `inf`."""
    term = map_children(term, in_notation)
    match term:
        case Num(number):
            return rational(number)
        case Op("inf", _):
            return Var("inf")
        case Bind(kind, variable, domain, body, condition) if variable.startswith("#"):
            name = f"index_{variable[1:]}"
            renaming = {variable: Var(name)}
            return Bind(kind, name, domain, substitute(body, renaming), condition and substitute(condition, renaming))
        case Op("all", (first, second)):
            return Op("or", (Op("and", (first, second)), Op("and", (second, Op("not", (second,))))))
        case Op("any", (first, second)):
            return Op("and", (Op("or", (first, second)), Op("or", (second, Op("not", (second,))))))
    return term
