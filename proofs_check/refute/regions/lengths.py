"""Values for the variables that set the lengths of a claim's sequences."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from proofs_check.expressions.conjunctions import links
from proofs_check.kernel.evaluation import Undefined, truth
from proofs_check.kernel.terms import Claim, Num, free_variables, subterms
from proofs_check.numerics.effort import Meter

_LONG = (6, 9, 16, 33, 64, 101, 250, 1001)


def short_shapes(claim: Claim, names: Sequence[str], meter: Meter) -> Iterator[dict[str, Fraction]]:
    """The least values that the hypotheses allow, such as k = 0, 1, 2. A real variable takes fractions too."""
    whole = [Fraction(n) for n in (*range(13), -1, *_thresholds(claim))]
    real = [*whole[:3], Fraction(1, 2), Fraction(3, 2), Fraction(1, 3), Fraction(1, 4), Fraction(1, 10), *whole[3:]]
    columns = [list(dict.fromkeys(whole if name in claim.integers else real)) for name in names]
    rows = itertools.islice(
        itertools.product(*(list(enumerate(column))[: 60 // len(names)] for column in columns)), 20_000
    )
    ordered = sorted(rows, key=lambda row: sum(rank for rank, _ in row))[:600]
    shapes = ({name: value for name, (_, value) in zip(names, row, strict=True)} for row in ordered)
    meter.spend(5 * len(ordered))
    return itertools.islice((shape for shape in shapes if _is_allowed(claim, shape)), 12 * len(names) + 1)


def long_shapes(claim: Claim, names: Sequence[str]) -> Iterator[dict[str, Fraction]]:
    """Greater values, for sequences that follow a pattern."""
    if not names:
        yield {}
    for n in dict.fromkeys((*_LONG, *_thresholds(claim))) if names else ():
        column = [*map(Fraction, (n, n // 2, 2, 1)), Fraction(1, n)]
        rows = itertools.islice(itertools.product(column, repeat=len(names)), 200)
        shapes = (dict(zip(names, row, strict=True)) for row in rows if n in row or set(row) == {column[-1]})
        yield from itertools.islice((shape for shape in shapes if _is_allowed(claim, shape)), len(names))


def _thresholds(claim: Claim) -> list[int]:
    numbers = (part.value for hypothesis in claim.given for part in subterms(hypothesis) if isinstance(part, Num))
    return sorted({math.floor(x) + step for x in numbers if 10 < x <= 1000 for step in (0, 1, 2)})


def _is_allowed(claim: Claim, shape: dict[str, Fraction]) -> bool:
    if any(name in claim.integers and value.denominator > 1 for name, value in shape.items()):
        return False
    for part in links(*claim.given):
        try:
            if set(free_variables(part)) <= shape.keys() and not truth(part, shape):
                return False
        except ArithmeticError as error:
            if isinstance(error, Undefined):
                return False
    return True
