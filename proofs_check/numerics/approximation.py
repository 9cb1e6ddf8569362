"""Fast approximate values and truth, in Arb's balls. They guide the searches, and decide nothing.

Two numbers that the balls cannot tell apart count as equal, so that a point on a boundary is seen to be on it.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

from flint import arb, ctx

from proofs_check.expressions.definedness import domain
from proofs_check.kernel.evaluation import SIGNS
from proofs_check.kernel.terms import Bind, Compare, Op, Term, subterms
from proofs_check.kernel.vocabulary import BINDERS, OPERATORS
from proofs_check.numerics import balls
from proofs_check.numerics.balls import Ball, Function, Values, compile_term, log_size
from proofs_check.numerics.effort import Meter

BITS = 448
_LONGEST_RANGE = 400  # Answers need many digits, so a longer sum is out of reach and is not estimated.
_TIE = arb(2) ** -64


class NoValue(ArithmeticError):
    """The term is undefined at the point, or its value is out of reach."""


class Undefined(NoValue):
    """The term is certainly undefined at the point."""


def set_precision() -> None:
    ctx.prec = BITS


def fraction(x: Ball) -> Fraction:
    if (exact := balls.fraction(x, 20_000)) is None:
        raise NoValue
    return exact


def magnitude(x: Ball) -> float:
    """About log2 |x|, also far beyond the range of floats."""
    return -math.inf if x.mid().is_zero() else log_size(x) / math.log(2)


def sign(x: Ball) -> int:
    if (found := balls.sign(x)) or x.rad() < _TIE:
        return found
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


def _out_of_reach(_: Values) -> Any:
    raise NoValue


@lru_cache(maxsize=4096)
def function(term: Term) -> Function:
    """The term's value as a function of its variables. It raises NoValue."""
    if any(map(_is_structured, subterms(term))):
        return _out_of_reach
    compiled = compile_term(term, Meter(), _LONGEST_RANGE)

    def evaluate(at: Values) -> Ball:
        if (x := compiled(at)).is_finite():
            return x
        raise Undefined if _is_undefined(term, at) else NoValue

    return evaluate


def _is_structured(term: Term) -> bool:
    if isinstance(term, Bind):
        return not BINDERS[term.kind].joins
    return isinstance(term, Op) and term.name in OPERATORS and term.name not in ("range", "tuples")


def _is_undefined(term: Term, at: Values) -> bool:
    """For a term that the balls give no value. A part that has none either raises its own error."""
    match term:
        case Op("if", (test, then, otherwise)):
            function(then if predicate(test)(at) else otherwise)(at)
        case Bind(_, index, Op("range", ends), body, None):
            low, high = (function(end)(at) for end in ends)
            for end in (low, high) if low <= high else ():
                function(body)({**at, index: end})
            return bool(low > high)
        case Op(name, args):
            values = [function(arg)(at) for arg in args]
            outside = (sign(function(part)(at)) not in SIGNS[relation] for part, relation in domain(term))
            return sign(values[0]) <= 0 if name == "^" else any(outside)
    return False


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
        case Bind():
            holds_throughout = function(statement)
            return lambda at: bool(holds_throughout(at) > 0)
    return _out_of_reach


def slack(statement: Term) -> Function:
    """A function that is positive where the statement holds and negative where it fails, for finding the border."""
    match statement:
        case Compare((left, right), (relation,)) if relation[0] in "<>":
            return function(Op("-", (left, right) if relation[0] == ">" else (right, left)))
        case Compare(_, (_, _, *_)):
            return slack(Op("and", statement.links()))
        case Op("and" | "or" as name, args):
            inner, combine = [slack(arg) for arg in args], arb.min if name == "and" else arb.max
            return lambda at: reduce(combine, (each(at) for each in inner))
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
