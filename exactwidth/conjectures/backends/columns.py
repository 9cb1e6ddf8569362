"""Exact arithmetic on many cases at once.

Rationals are arrays of integers over one denominator, in the narrowest type that a bound worked out beforehand allows,
so nothing can overflow. Anything else (infinities, undefined values, roots, terms in free variables) is an array of
codes into a table, and `values.apply` is called once for each combination of entries that occurs.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactwidth.conjectures import values
from exactwidth.conjectures.values import Value
from proofs_check.deadline import Deadline

Array: TypeAlias = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Ratios:
    """The numbers `top / bottom`, where no entry of `top` exceeds `bound` in size."""

    top: Array
    bottom: int
    bound: int


@dataclass(frozen=True, eq=False)
class Truths:
    mask: Array


@dataclass(frozen=True, eq=False)
class Coded:
    """The values `table[codes]`."""

    codes: Array
    table: Sequence[Any]


Column: TypeAlias = Ratios | Truths | Coded

_WIDTHS = ((2**7, np.int8), (2**15, np.int16), (2**31, np.int32), (2**63, np.int64))
_DENSE = 2**20
_RELATIONS: Mapping[str, Any] = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}
_ALIGNED: Mapping[str, Any] = {"+": np.add, "-": np.subtract, "min": np.minimum, "max": np.maximum}
_LOGIC: Mapping[str, Any] = {
    **dict.fromkeys(("and", "all", "admits"), np.bitwise_and),
    **dict.fromkeys(("or", "any"), np.bitwise_or),
}


def kind_for(bound: int) -> Any:
    """The narrowest type that holds every integer from -bound to bound; Python's own once int64 does not."""
    return next((kind for limit, kind in _WIDTHS if bound < limit), object)


def apply(name: str, args: Sequence[Value | Column], deadline: Deadline) -> Value | Column:
    if not any(isinstance(arg, Column) for arg in args):
        return values.apply(name, *(arg for arg in args if not isinstance(arg, Column)))
    direct = _logic(name, args) if name in _LOGIC or name in ("not", "if") else _arithmetic(name, args)
    return tabulate(lambda *row: values.apply(name, *row), args, deadline) if direct is None else direct


def tabulate(function: Callable[..., Value], args: Sequence[Value | Column], deadline: Deadline) -> Value | Column:
    """Any function of plain values, called once for each combination that occurs."""
    rows = zipped(args)
    places: dict[Value, int] = {}
    renamed = []
    for row in rows.table:
        deadline.check()
        renamed.append(places.setdefault(function(*row), len(places)))
    table = list(places)
    if len(table) == 1:
        return table[0]
    if all(isinstance(value, bool) for value in table):
        return Truths(np.array(table)[renamed].take(rows.codes))
    numbers = [value for value in table if isinstance(value, Fraction)]
    if len(numbers) == len(table) and max(number.denominator for number in numbers) < 2**31:
        bottom = math.lcm(*(number.denominator for number in numbers))
        tops = [int(number * bottom) for number in numbers]
        if max(bottom, bound := max(map(abs, tops))) < 2**31:
            return Ratios(np.array(tops, kind_for(bound))[renamed].take(rows.codes), bottom, bound)
    return Coded(np.array(renamed, kind_for(len(table))).take(rows.codes), table)


def zipped(args: Sequence[Value | Column]) -> Coded:
    """The arguments side by side. The table has one tuple for each combination that occurs."""
    codes = np.zeros((), np.intp)
    table: list[tuple[Any, ...]] = [()]
    for arg in args:
        if not isinstance(arg, Column):
            table = [(*row, arg) for row in table]
            continue
        column = coded(arg)
        width = len(column.table)
        present, codes = _distinct(codes.astype(np.intp) * width + column.codes, 0, len(table) * width)
        table = [(*table[pair // width], column.table[pair % width]) for pair in present]
    return Coded(codes, table)


def coded(column: Column) -> Coded:
    if isinstance(column, Truths):
        return Coded(column.mask.view(np.int8), (False, True))
    if isinstance(column, Ratios):
        present, codes = _distinct(column.top, -column.bound, 2 * column.bound + 1)
        return Coded(codes, [Fraction(top, column.bottom) for top in present])
    return column


def _distinct(numbers: Array, low: int, span: int) -> tuple[list[int], Array]:
    """The integers that occur, in order, and the place of each entry among them. All lie in low..low+span-1."""
    if span > min(_DENSE, 16 * numbers.size + 256):
        present, places = np.unique(numbers, return_inverse=True)
        return present.tolist(), places.reshape(numbers.shape)
    shifted = numbers.astype(np.intp, copy=False) - low if low else numbers.astype(np.intp, copy=False)
    seen = np.zeros(span, bool)
    seen[shifted] = True
    present = np.flatnonzero(seen)
    return (present + low).tolist(), (np.cumsum(seen) - 1).astype(kind_for(len(present))).take(shifted)


def entries(column: Column) -> Array:
    return column.top if isinstance(column, Ratios) else column.mask if isinstance(column, Truths) else column.codes


def ends(column: Column, axes: int) -> tuple[Column, Column]:
    """The column at the two ends of the first of so many axes. With fewer axes it is the same at both."""
    array = entries(column)
    if array.ndim < axes:
        return column, column
    if isinstance(column, Ratios):
        return replace(column, top=array[0]), replace(column, top=array[-1])
    if isinstance(column, Truths):
        return Truths(array[0]), Truths(array[-1])
    return Coded(array[0], column.table), Coded(array[-1], column.table)


def where(value: Value | Column, wanted: Value) -> Array:
    """The cases in which a statement is True, False or UNDEFINED, whichever is wanted."""
    if isinstance(value, Truths):
        return np.array(False) if not isinstance(wanted, bool) else value.mask if wanted else ~value.mask
    if isinstance(value, Coded):
        return np.array([entry is wanted for entry in value.table]).take(value.codes)
    return np.array(value is wanted)


def _logic(name: str, args: Sequence[Value | Column]) -> Value | Column | None:
    first = args[0]
    if name == "if" and isinstance(first, bool):
        return args[1 if first else 2]
    if name == "if" and isinstance(first, Truths):
        if args[1] is args[2] or first.mask.all():
            return args[1]
        if not first.mask.any():
            return args[2]
        if (numbers := _as_ratios(args[1:])) is not None:
            yes, no = _aligned(numbers, max)
            return Ratios(choose(first.mask, yes.top, no.top), yes.bottom, yes.bound)
    if name in ("and", "or", "admits") and isinstance(first, bool):
        return first if first is (name == "or") else args[1]
    if not all(isinstance(arg, Truths | bool) for arg in args):
        return None
    if name in ("all", "any") and (known := [arg for arg in args if isinstance(arg, bool)]):
        return known[0] if known[0] is (name == "any") else args[isinstance(first, bool)]
    masks = [arg.mask if isinstance(arg, Truths) else np.array(arg) for arg in args]
    if name == "if":
        return Truths(masks[0] & masks[1] | ~masks[0] & masks[2])
    return Truths(~masks[0] if name == "not" else _LOGIC[name](*masks))


def choose(mask: Array, yes: Array, no: Array) -> Array:
    """The same as np.where, without its branch for each entry."""
    chosen: Array = np.where(mask, yes, no) if yes.dtype == object else (yes ^ no) * mask ^ no
    return chosen


def _arithmetic(name: str, args: Sequence[Value | Column]) -> Column | None:
    if name == "/" and isinstance(args[1], Fraction) and args[1]:
        name, args = "*", (args[0], 1 / args[1])
    numbers = _as_ratios(args)
    if numbers is None:
        return None
    first = numbers[0]
    if name in _RELATIONS or name in _ALIGNED:
        left, right = _aligned(numbers, sum if name in ("+", "-") else max)
        if name in _RELATIONS:
            return Truths(_RELATIONS[name](left.top, right.top))
        return Ratios(_ALIGNED[name](left.top, right.top), left.bottom, left.bound)
    if name in ("neg", "abs"):
        return Ratios(-first.top if name == "neg" else np.abs(first.top), first.bottom, first.bound)
    if name == "*":
        return _product(*numbers)
    if name in ("floor", "ceil", "integer") and first.bottom == 1:
        return first
    if name in ("floor", "ceil"):
        top = first.top.astype(kind_for(max(first.bound, first.bottom)))
        whole = top // first.bottom if name == "floor" else -(-top // first.bottom)
        return Ratios(whole, 1, first.bound // first.bottom + 1)
    if name == "^" and values.is_integer(exponent := args[1]) and 1 <= exponent <= 8:
        power = first
        for _ in range(int(exponent) - 1):
            power = _product(power, first)
        return power
    return None


def _as_ratios(args: Sequence[Value | Column]) -> list[Ratios] | None:
    numbers = []
    for arg in args:
        if isinstance(arg, Fraction):
            bound = abs(arg.numerator)
            numbers.append(Ratios(np.array([arg.numerator], kind_for(bound)), arg.denominator, bound))
        elif isinstance(arg, Ratios):
            numbers.append(arg)
    return numbers if len(numbers) == len(args) else None


def _aligned(numbers: Sequence[Ratios], combined: Callable[[list[int]], int]) -> list[Ratios]:
    """The numbers over one denominator, in a type and with a bound that fit their sum or their maximum too."""
    bottom = math.lcm(*(number.bottom for number in numbers))
    factors = [bottom // number.bottom for number in numbers]
    bound = combined([number.bound * factor for number, factor in zip(numbers, factors, strict=True)])
    kind = kind_for(max(bound, *factors))
    tops = [number.top.astype(kind, copy=False) for number in numbers]
    return [Ratios(top if by == 1 else top * by, bottom, bound) for top, by in zip(tops, factors, strict=True)]


def _product(left: Ratios, right: Ratios) -> Ratios:
    bound = left.bound * right.bound
    kind = kind_for(max(bound, left.bound, right.bound))
    top = left.top.astype(kind, copy=False) * right.top.astype(kind, copy=False)
    return Ratios(top, left.bottom * right.bottom, bound)
