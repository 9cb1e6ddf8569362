"""Fast approximate values and truth, in Arb's balls. They guide the searches, and decide nothing.

Two numbers that the balls cannot tell apart count as equal, so that a point on a boundary is seen to be on it.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq

from proofs_check.kernel.evaluation import SIGNS
from proofs_check.kernel.terms import Bind, Compare, Num, Op, Term, Var

Ball: TypeAlias = Any
Values: TypeAlias = dict[str, Ball]
Function: TypeAlias = Callable[[Values], Ball]

BITS = 448
_LONGEST_RANGE = 400
_TIE = arb(2) ** -64


class NoValue(ArithmeticError):
    """The term is undefined at the point, or its value is out of reach."""


class Undefined(NoValue):
    """The term is certainly undefined at the point."""


def set_precision() -> None:
    ctx.prec = BITS


def ball(value: Fraction | float) -> Ball:
    return arb(fmpq(value.numerator, value.denominator)) if isinstance(value, Fraction) else arb(value)


def fraction(x: Ball) -> Fraction:
    mantissa, exponent = map(int, x.mid().man_exp())
    if abs(exponent) > 20_000:
        raise NoValue
    return mantissa * Fraction(2) ** exponent


def magnitude(x: Ball) -> float:
    """About log2 |x|, also far beyond the range of floats."""
    mantissa, exponent = map(int, x.mid().man_exp())
    return math.log2(abs(mantissa)) + max(min(exponent, 10**300), -(10**300)) if mantissa else -math.inf


def sign(x: Ball) -> int:
    if x > 0:
        return 1
    if x < 0:
        return -1
    if x.rad() < _TIE:
        return 0
    raise NoValue


def may_vanish(x: Ball) -> bool:
    return bool(x.contains(0))


def side(left: Ball, right: Ball) -> int:
    """The sign of left - right."""
    if left > right:
        return 1
    if left < right:
        return -1
    if left.is_finite() and right.is_finite() and (left - right).rad() <= _TIE * (1 + abs(left.mid())):
        return 0
    raise NoValue


def floor(x: Ball) -> Ball:
    low = x.floor()
    return low if low.is_exact() else (x.mid() + 0.5).floor() if x.rad() < _TIE else low


def _whole(x: Ball) -> int:
    if not abs(x) < 1e100:
        raise NoValue
    return int(floor(x).mid().unique_fmpz())


def _positive(x: Ball) -> Ball:
    if x > 0:
        return x
    raise Undefined if x <= 0 else NoValue


def _divide(top: Ball, bottom: Ball) -> Ball:
    if bottom != 0:
        return top / bottom
    raise Undefined if bottom == 0 else NoValue


def _power(base: Ball, exponent: Ball) -> Ball:
    if base > 0:
        return base**exponent
    if exponent.is_integer():
        n = _whole(exponent)
        if 0 <= n < 9:  # Arb has no power of a ball around zero.
            return math.prod([base] * n, start=arb(1))
        return base**n if n > 0 else _divide(arb(1), base**-n)
    if sign(base) == 0 and exponent > 0:
        return arb(0)
    raise Undefined


def _factorial(n: Ball) -> Ball:
    if n < 0:
        raise Undefined
    return arb.fac_ui(_whole(n)) if n.is_integer() and n < 80 else (n + 1).gamma()


def _binomial(n: Ball, k: Ball) -> Ball:
    whole = _factorial(n)
    return arb(0) if k < 0 or k > n else whole / (_factorial(k) * _factorial(n - k))


_HALF = arb(0.5)
_OPERATIONS: dict[str, Callable[..., Ball]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "^": _power,
    "neg": operator.neg,
    "abs": abs,
    "sqrt": lambda x: x.sqrt() if x > 0 else _power(x, _HALF),
    "ln": lambda x: _positive(x).log(),
    "log2": lambda x: _positive(x).log() / arb.const_log2(),
    "log10": lambda x: _positive(x).log() / arb.const_log10(),
    "floor": floor,
    "ceil": lambda x: -floor(-x),
    "factorial": _factorial,
    "binomial": _binomial,
    "e": arb.const_e,
    "pi": arb.pi,
    "min": lambda *values: reduce(arb.min, values),
    "max": lambda *values: reduce(arb.max, values),
    "sum": lambda *values: sum(values, arb(0)),
    "prod": lambda *values: math.prod(values, start=arb(1)),
    **{name: getattr(arb, name) for name in ("exp", "sinh", "cosh", "tanh")},
}


def _out_of_reach(_: Values) -> Any:
    raise NoValue


@lru_cache(maxsize=4096)
def function(term: Term) -> Function:
    """The term's value as a function of its variables. It raises NoValue."""
    match term:
        case Num(exact):
            constant = ball(exact)
            return lambda _: constant
        case Var(name):
            return operator.itemgetter(name)
        case Op("if", (condition, then, otherwise)):
            test, first, second = predicate(condition), function(then), function(otherwise)
            return lambda at: first(at) if test(at) else second(at)
        case Op(name, args) if name in _OPERATIONS:
            apply, inner = _OPERATIONS[name], [function(arg) for arg in args]
            if len(inner) == 2:
                left, right = inner
                return lambda at: apply(left(at), right(at))
            return lambda at: apply(*[each(at) for each in inner])
        case Bind(kind, _, _, body, _) if kind in _OPERATIONS:
            each, scopes = function(body), _scopes(term)

            def fold(at: Values) -> Ball:
                if not (values := [each(scope) for scope in scopes(at)]) and kind in ("min", "max"):
                    raise Undefined
                return _OPERATIONS[kind](*values)

            return fold
    return _out_of_reach


def _scopes(binder: Bind) -> Callable[[Values], Iterator[Values]]:
    if not (isinstance(binder.domain, Op) and binder.domain.name == "range"):
        return _out_of_reach
    first, last = map(function, binder.domain.args)
    passes = predicate(binder.condition) if binder.condition else bool

    def scopes(at: Values) -> Iterator[Values]:
        low, high = _whole(first(at)), _whole(last(at))
        if high - low > _LONGEST_RANGE:
            raise NoValue
        return filter(passes, ({**at, binder.variable: arb(i)} for i in range(low, high + 1)))

    return scopes


@lru_cache(maxsize=4096)
def predicate(statement: Term, doubt: bool | None = None) -> Callable[[Values], bool]:
    """The statement's truth as a function. If `doubt` is given, it is the answer for an inexact tie."""
    match statement:
        case Compare((left, right), (relation,)):
            first, second, allowed = function(left), function(right), SIGNS[relation]

            def holds(at: Values) -> bool:
                found = side(x := first(at), y := second(at))
                return found in allowed if found or doubt is None or x == y else doubt

            return holds
        case Compare():
            return predicate(Op("and", statement.links()), doubt)
        case Op("and" | "or" as name, args):
            tests, combine = [predicate(arg, doubt) for arg in args], all if name == "and" else any
            return lambda at: combine(test(at) for test in tests)
        case Op("not", (inner,)):
            test = predicate(inner, None if doubt is None else not doubt)
            return lambda at: not test(at)
        case Bind("all" | "any" as kind, _, _, body, _):
            test, scopes = predicate(body, doubt), _scopes(statement)
            return lambda at: (all if kind == "all" else any)(map(test, scopes(at)))
    return _out_of_reach


def slack(statement: Term) -> Function:
    """A function that is positive where the statement holds and negative where it fails, for finding the border."""
    match statement:
        case Compare((left, right), (relation,)) if relation[0] in "<>":
            return function(Op("-", (left, right) if relation[0] == ">" else (right, left)))
        case Compare(_, (_, _, *_)):
            return slack(Op("and", statement.links()))
        case Op("and" | "or" as name, args):
            inner, combine = [slack(arg) for arg in args], _OPERATIONS["min" if name == "and" else "max"]
            return lambda at: combine(*[each(at) for each in inner])
    return _out_of_reach


def value(term: Term | Function, at: Values) -> Ball | None:
    """The value at the point, or None."""
    try:
        found = (term if callable(term) else function(term))(at)
    except NoValue:
        return None
    return found if found.is_finite() else None


def truth(statement: Term, at: Values) -> bool | None:
    try:
        return predicate(statement)(at)
    except NoValue:
        return None


def middle(low: Ball, high: Ball) -> Ball:
    """A point that halves the range, on a logarithmic scale if its ends differ greatly in size."""
    if low < 0 < high:
        return arb(0)
    small, large = sorted((abs(low), abs(high)))
    if not large > 16 * small:
        return ((low + high) / 2).mid()
    between = (small * large).sqrt() if small > 0 else large.sqrt() / 4 if large > 1 else large * large / 16
    return (between if high > 0 else -between).mid()


def border(
    inside: Callable[[Ball], bool], gauge: Callable[[Ball], Ball | None], low: Ball, high: Ball, bits: int
) -> Ball:
    """The last point that is inside, from `low`, which is, to `high`, which is not.

    `gauge` vanishes at the border. Secants on it are used while they help, and bisection otherwise.
    """
    trail, tolerance, stalls = [(low, gauge(low)), (high, gauge(high))], arb(2) ** -bits, 0
    for _ in range(bits + 30):
        if (width := high - low) <= 4 * tolerance * abs(low).max(abs(high)) + tolerance**2:
            break
        (a, at_a), (b, at_b) = trail[-2:]
        guess = None if at_a is None or at_b is None else (b - at_b * (b - a) / (at_b - at_a)).mid()
        if guess is None or stalls > 3 or not low <= guess <= high:
            guess, stalls = middle(low, high), 0
        else:
            nudge = tolerance * abs(guess) + tolerance**2 / 4
            guess = (guess - nudge).max(low + 2 * nudge).mid()
        low, high = (guess, high) if inside(guess) else (low, guess)
        stalls = 0 if 2 * (high - low) < width else stalls + 1
        trail.append((guess, gauge(guess)))
    return low
