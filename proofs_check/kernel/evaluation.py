"""The value, truth and definedness of a term at a point, as written and with no tolerance.

Every answer is certain. Where neither exact arithmetic nor intervals settle a question, `Undecided` is raised.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import floor as floor_of_rational
from typing import Any, Literal, TypeAlias

from proofs_check.kernel.functions import FUNCTIONS
from proofs_check.kernel.functions.record import Function, condition, formula
from proofs_check.kernel.numbers import intervals as iv
from proofs_check.kernel.numbers import reals, ties
from proofs_check.kernel.numbers.reals import ONE, ZERO, Real, Recipe
from proofs_check.kernel.terms import Bind, Call, Claim, Compare, Entry, Num, Op, Term, Var

#: Keys are names, or terms such as `a[1]` and `N(1/6)`. Values are rationals, or terms with no variables.
Point: TypeAlias = Mapping[Any, Term | Real | int]
Outcome: TypeAlias = Literal["holds", "fails", "undefined", "inadmissible", "undecided"]
_Scope: TypeAlias = Mapping[str, Real | tuple[Real, ...]]

MAX_BITS = 8192
#: The most indices that binders may visit in one evaluation. A longer sum or product is enclosed block by block.
MAX_STEPS = 200_000

SIGNS = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1), "==": (0,), "!=": (-1, 1)}
_OUTSIDE = {">": "the argument is not positive", ">=": "the argument is negative", "!=": "the argument is a pole"}
_BUILT_IN: Mapping[str, Callable[..., Real]] = {
    "pi": lambda: reals.PI,
    **{name: getattr(reals, name) for name in ("exp", "ln", "factorial", "binomial")},
}


class Undefined(ArithmeticError):
    """`term` has no value at the point."""

    def __init__(self, term: Term, reason: str) -> None:
        super().__init__(term, reason)
        self.term, self.reason = term, reason

    def __str__(self) -> str:
        return self.reason


class Undecided(ArithmeticError):
    """The question is beyond exact arithmetic and beyond the precision allowed."""


class TooLarge(Undecided):
    """A value is too large to enclose or to round."""


def value(term: Term, point: Point | None = None) -> Real:
    return Evaluator(point or {}).number(term, {})


def truth(statement: Term, point: Point | None = None) -> bool:
    return Evaluator(point or {}).truth(statement, {})


def enclose(term: Term, point: Point | None = None, bits: int = 64) -> iv.Interval:
    """An interval around the value, whose ends agree to `bits` significant bits."""
    return narrow(value(term, point), bits)


def narrow(x: Real, bits: int) -> iv.Interval:
    if sign(x) == 0:
        return iv.point(0, bits)
    for around in _enclosures(x, max(MAX_BITS, 8 * bits), bits + 32):
        width = iv.add(around, iv.neg(around), 32).high
        if around.low.sign == around.high.sign and (not width.sign or width.magnitude + bits < around.low.magnitude):
            return around
    raise Undecided("a value cannot be enclosed that closely")


def _enclosures(x: Real, max_bits: int, bits: int = 128) -> Iterator[iv.Interval]:
    failure = None
    while bits <= max_bits:
        try:
            around, failure = reals.enclose(x, bits), None
        except iv.NoEnclosure as error:
            failure = error
        else:
            yield around
        bits *= 4
    if failure:
        raise (TooLarge if isinstance(failure, iv.Overflow) else Undecided)(str(failure))


def sign(x: Real, max_bits: int = MAX_BITS) -> int:
    if isinstance(x, Fraction):
        return (x > 0) - (x < 0)
    if reals.is_plainly_positive(x):
        return 1
    last = None
    for around in _enclosures(x, max_bits):
        if around.low.sign == around.high.sign:
            return around.low.sign
        if last is None and (exact := ties.rational_value(x)) is not None:
            return sign(exact)
        if last is None and ties.is_algebraic_zero(x):
            return 0
        if last and iv.add(last, iv.neg(last), 32).high.magnitude == iv.add(around, iv.neg(around), 32).high.magnitude:
            break  # More precision does not help.
        last = around
    raise Undecided("two values are too close to tell apart")


def compare(x: Real, y: Real, max_bits: int = MAX_BITS) -> int:
    """The sign of x - y. Numbers too large to enclose are compared by their logarithms."""
    try:
        return sign(reals.subtract(x, y), max_bits)
    except Undecided:
        if not any(isinstance(z, Recipe) and z.name in ("exp", "power") for z in (x, y)):
            raise
        signs = sign(x, max_bits), sign(y, max_bits)
        if signs[0] != signs[1]:
            return 1 if signs[0] > signs[1] else -1
        if signs != (1, 1):
            raise
        return sign(reals.subtract(reals.ln(x), reals.ln(y)), max_bits)


def floor(x: Real, max_bits: int = MAX_BITS) -> int:
    if isinstance(x, Fraction):
        return floor_of_rational(x)
    for around in _enclosures(x, max_bits):
        if max(around.low.magnitude, around.high.magnitude) > reals.EXACT_BITS:
            continue
        low, high = (
            floor_of_rational(end.fraction()) if end.magnitude >= 0 else min(end.sign, 0)
            for end in (around.low, around.high)
        )
        if high - low <= 1:
            return high if low == high or compare(x, Fraction(high), max_bits) >= 0 else low
    raise TooLarge("a value is too large to round")


class Evaluator:
    """Terms at one point. The scope holds the binders' variables. `poll` is called at each index, and may raise."""

    def __init__(self, point: Point, max_bits: int = MAX_BITS, poll: Callable[[], object] = int) -> None:
        self.max_bits, self.poll, self.steps = max_bits, poll, 0
        self.variables: dict[str, Real] = {}
        self.entries: dict[tuple[str, int], Real] = {}
        self.calls: dict[str, list[tuple[tuple[Real, ...], Real]]] = {}
        for key, given in point.items():
            x = Fraction(given) if isinstance(given, int) else given
            x = x if isinstance(x, Fraction | Recipe) else self.number(x, {})
            if isinstance(key, Entry):
                self.entries[key.name, self.integer(key.index, {}, key)] = x
            elif isinstance(key, Call):
                self.calls.setdefault(key.name, []).append((tuple(self.number(arg, {}) for arg in key.args), x))
            else:
                self.variables[key if isinstance(key, str) else key.name] = x

    def compare(self, x: Real, y: Real = ZERO) -> int:
        return compare(x, y, self.max_bits)

    def round_down(self, x: Real) -> Real:
        try:
            return Fraction(floor(x, self.max_bits))
        except Undecided:
            return reals.add((x, Recipe("between", (-ONE, ZERO))))

    def whole(self, x: Real) -> int | None:
        n = floor(x, self.max_bits)
        return n if self.compare(x, Fraction(n)) == 0 else None

    def integer(self, term: Term, scope: _Scope, user: Term) -> int:
        if (n := self.whole(self.number(term, scope))) is None:
            raise Undefined(user, "an integer is needed")
        return n

    def truth(self, term: Term, scope: _Scope) -> bool:
        match term:
            case Compare(sides, relations):
                values = [self.number(side, scope) for side in sides]
                doubt = None
                for (left, right), relation in zip(itertools.pairwise(values), relations, strict=True):
                    try:
                        if self.compare(left, right) not in SIGNS[relation]:
                            return False
                    except Undecided as error:
                        doubt = error
                if doubt:
                    raise doubt
                return True
            case Op("and", args):
                return all(self.truth(arg, scope) for arg in args)
            case Op("or", args):
                return any(self.truth(arg, scope) for arg in args)
            case Op("not", (inner,)):
                return not self.truth(inner, scope)
            case Op("if", (test, then, otherwise)):
                return self.truth(then if self.truth(test, scope) else otherwise, scope)
            case Bind("all" | "any" as kind, _, _, body, _):
                answers = {self.truth(body, inner) for inner in self.scopes(term, scope)}  # Each must be defined.
                return False not in answers if kind == "all" else True in answers
        raise Undecided("a number stands where a statement is needed")

    def number(self, term: Term, scope: _Scope) -> Real:
        match term:
            case Num(x):
                return x
            case Var(name):
                found = scope.get(name, self.variables.get(name))
            case Op("if", (test, then, otherwise)):
                return self.number(then if self.truth(test, scope) else otherwise, scope)
            case Op(_, args):
                return self.operation(term, [self.number(arg, scope) for arg in args])
            case Entry(name, index):
                position, row = self.integer(index, scope, term), scope.get(name)
                if isinstance(row, tuple) and not 1 <= position <= len(row):
                    raise Undefined(term, "the index is outside the tuple")
                found = row[position - 1] if isinstance(row, tuple) else self.entries.get((name, position))
            case Call(name, args):
                at = [self.number(arg, scope) for arg in args]
                rows = self.calls.get(name, [])
                found = next((y for xs, y in rows if len(xs) == len(at) and not any(map(self.compare, xs, at))), None)
            case Bind("sum" | "prod" | "min" | "max", _, _, _, _):
                return self.fold(term, scope)
            case _:
                raise Undecided("a statement stands where a number is needed")
        if found is None or isinstance(found, tuple):
            raise Undecided(f"no value is given for {name}")
        return found

    def operation(self, term: Op, args: list[Real]) -> Real:
        match term.name, args:
            case "+", _:
                return reals.add(args)
            case "*", _:
                return reals.multiply(args)
            case "-", [x, y]:
                return reals.subtract(x, y)
            case "neg", [x]:
                return reals.negate(x)
            case "/", [x, y]:
                if self.compare(y) == 0:
                    raise Undefined(term, "the divisor is zero")
                return reals.divide(x, y)
            case "^", [x, y]:
                return self.power(term, x, y)
        return self.function(term, args)

    def function(self, term: Op, args: list[Real]) -> Real:
        if not (record := FUNCTIONS.get(term.name)):
            raise Undecided(f"{term.name} is no operation on numbers")
        at = dict(zip("xy", args, strict=False))
        integers = [self.whole(x) for x in args] if record.takes_integers else []
        if None in integers:
            raise Undefined(term, "an integer is needed")
        for left, relation in map(condition, record.domain):
            if self.compare(self.number(left, at)) not in SIGNS[relation]:
                if record.elsewhere:
                    with suppress(Undefined):
                        return self.number(formula(record.elsewhere), at)
                raise Undefined(term, _OUTSIDE["!=" if record.elsewhere else relation])
        if record.enclosure:
            return self.enclosed(record, *args)
        if record.definition:
            return self.number(formula(record.definition), at)
        if term.name in ("min", "max"):
            return self.extreme(term, term.name, args)
        return self.round_down(*args) if term.name == "floor" else _BUILT_IN[term.name](*(integers or args))

    def enclosed(self, record: Function, x: Real) -> Real:
        with suppress(Undecided):
            if record.parity and self.compare(x) < 0:
                return reals.multiply((self.enclosed(record, reals.negate(x)), record.parity * ONE))
        multiple = ties.rational_value(reals.divide(x, self.number(formula(record.unit), {})))
        known = record.exact(multiple) if record.exact and multiple is not None else None
        return self.number(known, {}) if known else Recipe(record.name, (x,), record.enclosure)

    def power(self, term: Term, base: Real, exponent: Real) -> Real:
        if isinstance(exponent, Fraction) and exponent.denominator == 1 and exponent >= 0:
            return reals.power(base, exponent)
        if (side := self.compare(base)) > 0:
            return reals.power(base, exponent)
        if side == 0:
            if (side := self.compare(exponent)) < 0:
                raise Undefined(term, "zero has no negative power")
            return ZERO if side else ONE
        if (n := self.whole(exponent)) is None:
            raise Undefined(term, "a negative number has only integer powers")
        return reals.power(base, Fraction(n))

    def extreme(self, term: Term, kind: str, values: Iterable[Real]) -> Real:
        best = None
        for x in values:
            if best is None or self.compare(x, best) == (1 if kind == "max" else -1):
                best = x
        if best is None:
            raise Undefined(term, "the range is empty")
        return best

    def fold(self, term: Bind, scope: _Scope) -> Real:
        values: Iterable[Real] = (self.number(term.body, inner) for inner in self.scopes(term, scope))
        if term.kind in ("min", "max"):
            return self.extreme(term, term.kind, values)
        if isinstance(term.domain, Op) and term.domain.name == "range" and term.condition is None:
            low, high = (self.integer(end, scope, term) for end in term.domain.args)
            if high - low >= MAX_STEPS:
                values = self.blocks(term, scope, low, high)
        return reals.add(values) if term.kind == "sum" else reals.multiply(values)

    def blocks(self, term: Bind, scope: _Scope, low: int, high: int) -> Iterator[Real]:
        """Each block's sum is its length times some number between the body's extremes there; likewise a product."""
        fineness = max(MAX_STEPS // 32 // (high - low).bit_length(), 4)
        while low <= high:
            self.step()
            count = min(abs(low) // fineness + 1, high - low + 1)
            index = Recipe("between", (Fraction(low), Fraction(low + count - 1))) if count > 1 else Fraction(low)
            body, low = self.number(term.body, {**scope, term.variable: index}), low + count
            if term.kind == "prod" and count > 1 and self.compare(body) <= 0:
                raise Undecided("a product has too many factors")
            yield reals.multiply((body, count * ONE)) if term.kind == "sum" else reals.power(body, count * ONE)

    def scopes(self, term: Bind, scope: _Scope) -> Iterator[_Scope]:
        for element in self.elements(term.domain, scope):
            self.step()
            inner = {**scope, term.variable: element}
            if term.condition is None or self.truth(term.condition, inner):
                yield inner

    def elements(self, domain: Term, scope: _Scope) -> Iterator[Real | tuple[Real, ...]]:
        match domain:
            case Op("range", (low, high)):
                return map(Fraction, range(self.integer(low, scope, domain), self.integer(high, scope, domain) + 1))
            case Op("tuples", (Op("range", (low, high)), length)):
                first, last, n = (self.integer(part, scope, domain) for part in (low, high, length))
                if n < 0:
                    raise Undefined(domain, "the length is negative")
                if max(n, last - first) <= MAX_STEPS:
                    return itertools.product(map(Fraction, range(first, last + 1)), repeat=n)
        raise Undecided("a binder's range cannot be listed")

    def step(self) -> None:
        self.poll()
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise Undecided("a sum or product has too many terms")

    def respects(self, claim: Claim) -> bool:
        """Whether integers are integers, and each function's values extend to a function of the declared kind."""
        values = [*self.variables.items(), *((name, x) for (name, _), x in self.entries.items())]
        values += [(name, y) for name, rows in self.calls.items() for _, y in rows]
        doubtful = (x for name, x in values if name in claim.integers and not reals.is_plainly_integer(x))
        if any(self.whole(x) is None for x in doubtful):
            return False
        for name, rows in self.calls.items():
            direction = {"increasing": 1, "decreasing": -1}.get(dict(claim.functions).get(name, ""), 0)
            for (xs, y), (others, other) in itertools.permutations(rows, 2):
                sides = set(map(self.compare, xs, others)) if len(xs) == len(others) else {-1}
                if sides <= {0} and self.compare(y, other):
                    return False
                if -1 not in sides and direction * self.compare(y, other) < 0:
                    return False
        return True


@dataclass(frozen=True, slots=True)
class Judgement:
    """What a claim does at a point. `culprit` is the part that has no value there."""

    outcome: Outcome
    reason: str = ""
    culprit: Term | None = None


def judge(claim: Claim, point: Point, max_bits: int = MAX_BITS, poll: Callable[[], object] = int) -> Judgement:
    """Evaluate the claim at the point. "fails" is a refutation, and "undefined" shows that the claim has no value."""
    try:
        try:
            at = Evaluator(point, max_bits, poll)
            if not (at.respects(claim) and all(at.truth(hypothesis, {}) for hypothesis in claim.given)):
                return Judgement("inadmissible")
        except Undefined:
            return Judgement("inadmissible")
        return Judgement("holds" if at.truth(claim.conclusion, {}) else "fails")
    except Undefined as error:
        return Judgement("undefined", error.reason, error.term)
    except Undecided as error:
        return Judgement("undecided", str(error))
