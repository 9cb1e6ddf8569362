"""Terms compiled to Arb's balls, whose exponents are unbounded and whose errors are known. These values only guide the
search: a ball that contains an integer is taken for that integer, and long sums are estimated. NaN means no value."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, reduce
from operator import add, itemgetter, mul
from typing import Any, TypeAlias

from flint import arb, ctx, fmpz

from proofs_check.expressions.definedness import gives_integers
from proofs_check.expressions.statements import size
from proofs_check.kernel.analysis.ring import has
from proofs_check.kernel.evaluation import SIGNS
from proofs_check.kernel.functions import FUNCTIONS
from proofs_check.kernel.functions.record import applied
from proofs_check.kernel.terms import CONNECTIVES, Bind, Compare, Entry, Num, Op, Term, Var, subterms
from proofs_check.kernel.vocabulary import BINDERS
from proofs_check.numerics.effort import Meter

Ball: TypeAlias = Any
Values: TypeAlias = dict[str, Ball]
Function: TypeAlias = Callable[[Values], Ball]

ZERO, HALF, ONE, TWO, NAN = arb(0), arb(0.5), arb(1), arb(2), arb.nan()
_BLURRED = arb(2.0**-30)


def ball(value: Fraction | float) -> Ball:
    return arb(value.numerator) / value.denominator if isinstance(value, Fraction) else arb(value)


def fraction(x: Ball, bits: int = 4000) -> Fraction | None:
    """The midpoint, unless it is too long to write out."""
    if not x.is_finite():
        return None
    mantissa, exponent = map(int, x.mid().man_exp())
    return mantissa * Fraction(2) ** exponent if abs(exponent + mantissa.bit_length()) < bits else None


def log_size(x: Ball) -> float:
    """ln|x| of the midpoint, as a float."""
    if 1e-300 < (plain := abs(float(x))) < 1e300:
        return math.log(plain)
    mantissa, exponent = map(int, x.mid().man_exp())
    return math.log(abs(mantissa)) + max(min(exponent, 10**200), -(10**200)) * math.log(2) if mantissa else -1e201


def exp_of(u: float) -> Ball:
    """An exact ball near e^u."""
    if abs(u) < 700:
        return arb(math.exp(u))
    twos, rest = divmod(u / math.log(2), 1)
    return arb(2**rest) * TWO ** int(twos)


def sign(x: Ball) -> int:
    return 1 if x > ZERO else -1 if x < ZERO else 0


def floor(x: Ball) -> Ball:
    result = x.floor()
    if result.is_exact():
        return result
    return (x + HALF).mid().floor() if x.rad() < _BLURRED else x + arb(-0.5, 0.5)


def ceil(x: Ball) -> Ball:
    return -floor(-x)


def whole(x: Ball) -> Ball:
    """The integer that x appears to be, or NaN."""
    if x.is_integer():
        return x
    return floor(x) if x.is_finite() and x.contains_integer() and x.rad() < _BLURRED else NAN


def _sqrt(x: Ball) -> Ball:
    return x.sqrt() if x > ZERO or x < ZERO or not x.is_finite() else x.nonnegative_part().sqrt()


def _power(x: Ball, y: Ball) -> Ball:
    if x > ZERO:
        return x**y
    if x < ZERO:
        return x ** whole(y)
    if not x.is_finite() or x.is_zero():
        return x**y if x.is_finite() else NAN
    return arb(0, x.abs_upper() ** y) if y > ZERO else ONE if y.is_zero() else NAN


def _factorial(n: Ball) -> Ball:
    return (n + ONE).gamma() if (n := whole(n)) >= ZERO else NAN


def _binomial(n: Ball, k: Ball) -> Ball:
    n, k = whole(n), whole(k)
    if not (n >= ZERO and k.is_finite()):
        return NAN
    if k < ZERO or k > n:
        return ZERO
    if n < 300:
        return arb(fmpz.bin_uiui(int(float(n)), int(float(k))))
    return ((n + ONE).lgamma() - (k + ONE).lgamma() - (n - k + ONE).lgamma()).exp()


#: The records' own functions, and those that have to take a near tie for a tie.
_OPERATIONS: dict[str, Callable[..., Ball]] = {
    **{name: record.ball for name, record in FUNCTIONS.items() if record.ball},
    "e": arb.const_e,
    "pi": arb.pi,
    "neg": arb.__neg__,
    "sqrt": _sqrt,
    "^": _power,
    "floor": floor,
    "ceil": ceil,
    "factorial": _factorial,
    "binomial": _binomial,
    "min": lambda *xs: reduce(arb.min, xs),
    "max": lambda *xs: reduce(arb.max, xs),
}
_JOINS = {"+": add, "*": mul, "min": arb.min, "and": arb.min, "max": arb.max, "or": arb.max}


def compile_term(term: Term, meter: Meter, most: int = 0) -> Function:
    """The term as a function of its variables' values. A statement gives 1, 0 or NaN. Raises KeyError on a name
    that has no record. With `most`, a range of up to so many members is worked out, and none is estimated."""
    match term:
        case Num(value):
            top, bottom = arb(value.numerator), arb(value.denominator)
            return (lambda _: top) if value.denominator == 1 else lambda _: top / bottom
        case Var(name):
            return itemgetter(name)
        case Bind():
            return _binder(term, meter, most)
        case Entry(name, index):
            position = compile_term(index, meter, most)
            return lambda at: dict(enumerate(at.get(name, ()), 1)).get(float(whole(position(at))), NAN)  # type: ignore[call-overload]
        case Compare(sides, relations):
            return _chain([compile_term(side, meter, most) for side in sides], relations)
        case Op(name, args) if name not in _OPERATIONS and name in FUNCTIONS:
            return compile_term(applied(FUNCTIONS[name].definition, *args), meter, most)
        case Op(name, args):
            parts = [compile_term(arg, meter, most) for arg in args]
            return _logic(name, parts) if name == "if" or name in CONNECTIVES else _operation(name, parts)
    return lambda _: NAN


def _operation(name: str, parts: list[Function]) -> Function:
    if len(parts) == 2:
        f, g = parts
        if name in ("+", "-"):
            return (lambda at: f(at) + g(at)) if name == "+" else lambda at: f(at) - g(at)
        if name in ("*", "/"):
            return (lambda at: f(at) * g(at)) if name == "*" else lambda at: f(at) / g(at)
        binary = _OPERATIONS[name]
        return lambda at: binary(f(at), g(at))
    operation = _OPERATIONS[name]
    if len(parts) == 1:
        (f,) = parts
        return lambda at: operation(f(at))
    return lambda at: operation(*(part(at) for part in parts))


def _chain(sides: list[Function], relations: tuple[str, ...]) -> Function:
    def truth(at: Values) -> Ball:
        gaps = [a - b for a, b in itertools.pairwise(side(at) for side in sides)]
        if not all(gap.is_finite() for gap in gaps):
            return NAN
        return ONE if all(sign(gap) in SIGNS[r] for gap, r in zip(gaps, relations, strict=True)) else ZERO

    return truth


def _logic(name: str, parts: list[Function]) -> Function:
    if name == "not":
        return lambda at: ONE - parts[0](at)
    if name == "if":
        return lambda at: parts[1](at) if (test := parts[0](at)) == ONE else parts[2](at) if test == ZERO else NAN
    neutral = ONE if name == "and" else ZERO
    return lambda at: next((answer for part in parts if not ((answer := part(at)) - neutral).is_zero()), neutral)


def _binder(term: Bind, meter: Meter, most: int) -> Function:
    record = BINDERS[term.kind]
    join = _JOINS[record.joins]

    def fold(values: Iterator[Ball]) -> Ball:
        return reduce(join, values, next(values, NAN) if record.empty is None else arb(record.empty))

    body, cost = compile_term(term.body, meter, most), size(term.body) + 4
    condition = compile_term(term.condition, meter, most) if term.condition else None
    domain, width = term.domain, None
    if isinstance(term.domain, Op) and term.domain.name == "tuples":
        domain, width = term.domain.args[0], compile_term(term.domain.args[1], meter, most)
    if not (isinstance(domain, Op) and domain.name == "range"):
        return lambda _: NAN
    first, last = (compile_term(end, meter, most) for end in domain.args)
    smooth = term.kind in ("sum", "prod") and not condition and not width and _is_smooth(term.body, term.variable)

    def values(at: Values, elements: Iterator[Any]) -> Iterator[Ball]:
        inner = dict(at)
        for inner[term.variable] in elements:
            meter.spend(cost * (1 + ctx.prec / 500))
            if condition is None or (test := condition(inner)) == ONE:
                yield body(inner)
            elif not test.is_zero():
                yield NAN

    def evaluate(at: Values) -> Ball:
        low, high = whole(first(at)), whole(last(at))
        count, longest = max(float(high - low) + 1, 0), most or min(130 + meter.work / 2000, 2500)
        if not (low.is_finite() and high.is_finite()):
            return NAN
        if width:
            n = float(whole(width(at)))
            if not (0 <= n < 20 and count < longest and count**n <= 4 * longest):
                return NAN
            return fold(values(at, itertools.product([low + i for i in range(int(count))], repeat=int(n))))
        if smooth and not most and 100 + longest / 5 < count < 1e60 and low >= ZERO:
            if term.kind == "sum":
                return _long_sum(lambda indices: list(values(at, iter(indices))), low, high)
            return _long_sum(lambda indices: [x.log() for x in values(at, iter(indices))], low, high).exp()
        return fold(values(at, (low + i for i in range(int(count))))) if count <= longest else NAN

    return evaluate


def _is_smooth(body: Term, index: str) -> bool:
    return not any((isinstance(part, Bind) or gives_integers(part)) and has(part, index) for part in subterms(body))


def _long_sum(terms: Callable[[list[Ball]], list[Ball]], low: Ball, high: Ball) -> Ball:
    """Its outer terms, and the Euler-Maclaurin formula for those in between. Third differences show the error."""
    head, tail = terms([low + i for i in range(48)]), terms([high - i for i in range(16)])
    a, b = (low + 46.5).log(), (high - 14.5).log()
    panels = math.ceil(float(b - a))
    step = (b - a) / panels
    nodes = [(a + step * (panel + (node + ONE) / 2)).exp() for panel in range(panels) for node, _ in _gauss()]
    weights = itertools.cycle(weight for _, weight in _gauss())
    total = sum((x * y * w for x, y, w in zip(nodes, terms(nodes), weights, strict=False)), ZERO) * step / 2
    error = abs(total) * 1e-10
    for *_, p, q, r, s in (head, tail):
        error += abs(s - 3 * r + 3 * q - p) + (abs(s) if abs(s - r) * 8 > abs(s) else ZERO)
        total += (s - r) / 24
    return sum(head[:-1] + tail[:-1], total) + arb(0, error)


@cache
def _gauss() -> list[tuple[Ball, Ball]]:
    return [arb.legendre_p_root(6, i, weight=True) for i in range(6)]
