"""Evaluating a bound to any number of rigorous digits, and the least sample size that takes it below a target."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from exactwidth.learning.formulas import Formula, Value, Values, formula, point, real
from finite_spaces import FiniteSpace, minimum_cover
from finite_spaces.api.numbers import Distance, SquareRoot, exact, square_root
from proofs_check.api.terms import conjuncts
from proofs_check.api.values import Real, evaluation, reals
from proofs_check.errors import InputError
from proofs_check.kernel.terms import Bind, Op, Term, free_sequences, free_variables, is_statement
from proofs_check.notation import parse, to_plain

MOST_DIGITS = 2000
_COUNTS = ("m", "C", "N")
_MEANINGS = {
    "m": "the sample size",
    "C": "the number of classes",
    "D": "the diameter of the space",
    "N": "the covering number",
    "R": "the radius of a ball about 0 that holds every example",
    "gamma": "the width or margin",
    "delta": "the chance that the bound fails",
    "alpha": "the radius of the class's cover",
    "eps": "the radius of the class's cover",
}


@dataclass(frozen=True)
class BoundValue:
    """A bound's value lies from `lower` to `upper`. A bound on an error is `vacuous` if it is 1 or more.

    If N came from a space, `cover` holds its lower and upper ends. The bound uses the upper, so it is valid either way.
    """

    name: str
    lower: Decimal
    upper: Decimal
    vacuous: bool
    parameters: Values
    cover: tuple[int, int] | None = None


@dataclass(frozen=True)
class Setting:
    """A bound with values for its parameters, which lie in its range."""

    formula: Formula
    values: Values
    cover: tuple[int, int] | None = None

    def total(self, **changes: Value) -> Real:
        return reals.add((self.formula.at({**self.values, **changes}), self._error))

    @property
    def _error(self) -> Real:
        return real(_entries(self.values.get("error", 0))[0])

    def evaluate(self, digits: int = 30) -> BoundValue:
        if not 1 <= digits <= MOST_DIGITS:
            raise InputError(f"{digits} digits cannot be shown; ask for 1 to {MOST_DIGITS}")
        with decidable(self.formula.name):
            total = self.total()
            vacuous = self.formula.kind != "cover" and evaluation.compare(total, Fraction(1)) >= 0
            return BoundValue(self.formula.name, *decimals(total, digits), vacuous, self.values, self.cover)

    def least_m(self, below: object) -> int:
        """Each bound on an error falls as m grows from 1, so doubling and then halving finds the first m."""
        if self.formula.kind == "cover":
            raise InputError(f"{self.formula.name} bounds a covering number, which no larger sample makes smaller")
        target, error = real(_number(below, "the target")), self._error
        with decidable(self.formula.name):
            if evaluation.compare(target, error) <= 0:
                raise InputError(f"the bound is above {shown(error)} for every m; give a target larger than that")
            low, high = 0, 1
            while evaluation.compare(self.total(m=high), target) >= 0:
                low, high = high, 2 * high
                if high > 10**400:
                    raise InputError("the least sample size has more than 400 digits, which is the limit")
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (low, middle) if evaluation.compare(self.total(m=middle), target) < 0 else (middle, high)
        return high


def bound(
    name: str, *, digits: int = 30, space: FiniteSpace | None = None, timeout: float = 60, **parameters: object
) -> BoundValue:
    """The named bound, to `digits` significant digits rounded outwards. A `space` supplies D and N.

    >>> bound("width-zero", m=64, C=2, D=1, gamma=0.5, delta=0.5, N=2, digits=6).upper
    Decimal('0.896241')
    """
    return setting(name, parameters, space, timeout).evaluate(digits)


def least_sample_size(
    name: str, below: object, *, space: FiniteSpace | None = None, timeout: float = 60, **parameters: object
) -> int:
    """The least m at which the named bound is strictly less than `below`.

    >>> least_sample_size("cell-zero", 0.1, C=3, D=10, gamma=2, delta=0.05, N=3)
    97
    """
    return setting(name, parameters, space, timeout, without_m=True).least_m(below)


def setting(
    name: str,
    parameters: Mapping[str, object],
    space: FiniteSpace | None = None,
    timeout: float = 60,
    *,
    without_m: bool = False,
) -> Setting:
    """Read the parameters and refuse any that lie outside the theorem's range."""
    found = formula(name)
    sequences = free_sequences(found.range)
    given = dict(parameters)
    supplied: dict[str, object] = {"m": 1} if without_m and "m" in found.parameters else {}
    if space is not None:
        if not found.is_about_a_space:
            raise InputError(f"{name} is not about a metric space; it takes {', '.join(found.parameters)}")
        supplied["N"] = 1
        if evaluation.compare(real(_number(given.setdefault("D", space.diameter), "D")), real(space.diameter)) < 0:
            raise InputError(f"D is {given['D']}, but the space has diameter {space.diameter}; leave D out")
    for key in supplied:
        if key in given:
            why = "is what a target asks for" if key == "m" else "comes from the space"
            raise InputError(f"{key} {why}; do not set it as well")
    given |= supplied
    if name.startswith("combination-fixed") and "N" in given:
        given.setdefault("gamma", 1)  # The margins enter this bound only through the covering numbers.
    count = _number(given.pop("k"), "k") if sequences and "k" in given else None
    _check_names(found, given)
    values = {
        key: _numbers(given[key], key) if key in sequences else _number(given[key], key)
        for key in (*found.parameters, "error")
        if key in given
    }
    lists = {key: value for key, value in values.items() if isinstance(value, tuple)}
    units = max(map(len, lists.values()), default=0)
    if count is not None:
        if not isinstance(count, Fraction) or count.denominator > 1 or not 1 <= count <= 1000:
            raise InputError(f"k is the number of constituents, from 1 to 1,000, not {shown(count)}")
        units = int(count)
    for key, entries in lists.items():
        if len(entries) not in (1, units):
            raise InputError(f"{key} has {len(entries)} values for {units} constituents; give one for each")
        values[key] = entries * (units // len(entries))
    with decidable(name):
        _check_range(found, values)
    if space is None:
        return Setting(found, values)
    width = values["gamma" if "gamma" in values else "alpha"]
    if not isinstance(width, Fraction | SquareRoot) or found.radius is None:
        raise InputError("with a space, give a width that is rational or the square root of a rational")
    cover = minimum_cover(space, width * found.radius, timeout=timeout)
    return Setting(found, {**values, "N": Fraction(cover.upper)}, (cover.lower, cover.upper))


def _check_names(found: Formula, given: Mapping[str, object]) -> None:
    allowed = (*found.parameters, *(("error",) if found.kind == "agnostic" else ()))
    for key in given:
        if key == "error" and found.kind == "zero":
            if _number(given[key], key) != 0:
                raise InputError(f"{found.name} holds only if the sample's error is 0; use an agnostic bound")
        elif key not in allowed:
            raise InputError(f"{found.name} has no parameter {key}; it takes {', '.join(allowed)}")
    if missing := [key for key in found.parameters if key not in given]:
        space = ", or give a space for D and N" if found.is_about_a_space and {"D", "N"} & set(missing) else ""
        raise InputError(f"{found.name} needs {'; '.join(f'{key}, {_MEANINGS[key]}' for key in missing)}{space}")


def _check_range(found: Formula, values: Values) -> None:
    for key, value in values.items():
        for entry in _entries(value):
            if key in _COUNTS and not (isinstance(entry, Fraction | int) and entry.denominator == 1):
                raise InputError(f"{key} is {_MEANINGS[key]}, so it must be a whole number, not {shown(entry)}")
            if key == "error" and (_sign(entry, 0) < 0 or _sign(entry, 1) > 0):
                raise InputError(f"error is a share of the sample, from 0 to 1, not {shown(entry)}")
    for condition in conjuncts(found.range):
        if not evaluation.truth(condition, point(values)):
            names = [key for key in (*free_sequences(condition), *free_variables(condition)) if key in values]
            stated = to_plain(condition.body if isinstance(condition, Bind) else condition)
            actual = " and ".join(f"{key} = {shown(values[key])}" for key in names)
            raise InputError(f"{found.name} needs {stated}, but {actual}{_reason(names, values)}")


def _reason(names: list[str], values: Values) -> str:
    positive = all(_sign(entry, 0) > 0 for entry in _entries(values[names[0]]))
    if positive and "D" in names:
        return ": no width exceeds the diameter, and the theorem covers none that does"
    if positive and names == ["gamma"]:
        return ": the proof covers margins up to 1, and beyond that a bound can be false; use 1 for a larger margin"
    if positive and names == ["R"]:
        return "; a smaller ball lies inside that of radius 1, so use R = 1"
    return f"; {names[0]} is {_MEANINGS[names[0]]}"


def _entries(value: Value | tuple[Value, ...]) -> tuple[Value, ...]:
    return value if isinstance(value, tuple) else (value,)


def _sign(value: Value, against: int) -> int:
    return evaluation.compare(real(value), Fraction(against))


def _numbers(given: object, name: str) -> tuple[Value, ...]:
    if isinstance(given, str):
        given = re.split(r",(?![^(]*\))", given.strip().removeprefix("[").removesuffix("]"))
    entries = tuple(given) if isinstance(given, Iterable) else (given,)
    if not entries:
        raise InputError(f"{name} is empty; give one value for each constituent")
    return tuple(_number(entry, name) for entry in entries)


def _number(given: object, name: str) -> Value:
    """A number, or text with no variables such as `10^6` or `sqrt(2)`."""
    if isinstance(given, SquareRoot | reals.Recipe):
        return given
    if not isinstance(given, str):
        return exact(given, name)
    mend = "write one number, such as 64, 0.05, 1/20, 10^6 or sqrt(2)"
    try:
        term = parse(given)
        if is_statement(term) or free_variables(term) or free_sequences(term):
            raise InputError("not a number")
        value = evaluation.value(term)
        huge = abs(evaluation.narrow(value, 8).low.magnitude) > 3400
    except (InputError, evaluation.Undefined, evaluation.Undecided):
        raise InputError(f"{name} is {given!r:.60}, which is not a number; {mend}") from None
    if huge or (isinstance(value, Fraction) and max(abs(value.numerator), value.denominator) > 10**1000):
        raise InputError(f"{name} has more than 1,000 digits, which is the limit")
    if not isinstance(value, Fraction) and (square := _rational_square(term)) is not None:
        return square_root(square)
    return value


def _rational_square(term: Term) -> Fraction | None:
    """The square of a product or quotient of square roots and rationals, none of them negative."""
    match term:
        case Op("sqrt", (inner,)):
            square = evaluation.value(inner)
        case Op("*" | "/" as sign, (left, right)):
            first, second = _rational_square(left), _rational_square(right)
            return None if first is None or not second else first * second if sign == "*" else first / second
        case _:
            value = evaluation.value(term)
            square = value**2 if isinstance(value, Fraction) and value >= 0 else value
    return square if isinstance(square, Fraction) and square >= 0 else None


def shown(value: Value | tuple[Value, ...]) -> str:
    """A value in the plain notation: exact if it is rational or a square root."""
    if isinstance(value, tuple):
        return ",".join(map(shown, value))
    if isinstance(value, reals.Recipe):
        return f"about {decimals(value, 10)[0]}"
    return str(value)


def decimals(value: Real | Distance, digits: int) -> tuple[Decimal, Decimal]:
    """The value rounded down and up to this many significant digits. They are equal only if they are the value."""
    x, bits = real(value), max(evaluation.MAX_BITS, 32 * digits)
    if (sign := evaluation.sign(x)) <= 0:
        low, high = decimals(reals.negate(x), digits) if sign else (Decimal(0), Decimal(0))
        return (high.copy_negate(), low.copy_negate()) if sign else (low, high)
    exponent = evaluation.floor(reals.divide(reals.ln(x), reals.ln(Fraction(10)))) - digits + 1
    if abs(exponent) > 10**15:
        raise evaluation.Undecided("its exponent has more than 15 digits")
    scaled = reals.multiply((x, reals.power(Fraction(10), Fraction(-exponent))))
    down = evaluation.floor(scaled, bits)
    up = down + (evaluation.compare(scaled, Fraction(down), bits) > 0)
    while down == up and exponent < 0 and down % 10 == 0:
        down, up, exponent = down // 10, up // 10, exponent + 1
    return Decimal(f"{down}e{exponent}"), Decimal(f"{up}e{exponent}")


@contextmanager
def decidable(name: str) -> Iterator[None]:
    try:
        yield
    except evaluation.Undecided as error:
        raise InputError(f"{name} cannot be evaluated rigorously at these values: {error}") from None
