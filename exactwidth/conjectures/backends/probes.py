"""The values at which free variables are tried.

A formula that is piecewise linear in its one variable is constant in truth between its breakpoints, so there the
probes decide it. For any other they are only samples.
"""

import math
import random
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import combinations, pairwise, product

from exactwidth.conjectures.backends.reference import Reference
from exactwidth.conjectures.language.cases import Case
from exactwidth.conjectures.values import ZERO
from proofs_check.api.values import simplest_between
from proofs_check.deadline import Deadline
from proofs_check.kernel.terms import Bind, Compare, Num, Op, Term, Var, children, free_variables

Point = dict[str, Fraction]

_ROUND_NUMBERS = "0 1 -1 2 1/2 3 1/3 2/3 3/2 4 1/4 3/4 5/2 6 1/10 10 -2 -1/2 1/100 100"
_GRID = tuple(map(Fraction, _ROUND_NUMBERS.split()))
_MOST_POINTS = 100
_LINEAR = frozenset(("+", "-", "neg", "abs", "min", "max", "if", "and", "or", "not", "all", "any", "inf"))


def probes(terms: Sequence[Term], is_integer: Callable[[str], bool], deadline: Deadline) -> tuple[list[Point], bool]:
    """The points to try, simplest first, and whether they are enough to decide the terms."""
    names = free_variables(*terms)
    pools, complete = [], len(names) == 1
    for name in names:
        found = [_breakpoints(term, name, deadline) for term in terms]
        complete &= all(linear for _, linear in found)
        cuts = sorted({cut for each, _ in found for cut in each})
        pool = {*cuts, *(simplest_between(low, high) for low, high in _cells(cuts))}
        if not complete:
            pool |= {*_GRID, *(cut + nudge for cut in cuts for nudge in (Fraction(1, 100), Fraction(-1, 100)))}
        if is_integer(name):
            pool = {Fraction(math.floor(value) + step) for value in pool for step in (-1, 0, 1)}
        pools.append(sorted(pool, key=complexity))
    if len(names) > 1 and math.prod(map(len, pools)) > _MOST_POINTS:
        rng, depth = random.Random(0), int((_MOST_POINTS / 4) ** (1 / len(names)))
        rows = {*product(*(pool[:depth] for pool in pools))}
        rows |= {tuple(rng.choice(pool) for pool in pools) for _ in range(_MOST_POINTS - len(rows))}
    else:
        rows = {*product(*pools)}
    ordered = sorted(rows, key=lambda row: sorted(map(complexity, row), reverse=True) + list(map(complexity, row)))
    return [dict(zip(names, row, strict=True)) for row in ordered], complete


def complexity(value: Fraction) -> tuple[int, int, bool]:
    """Simpler numbers have a smaller denominator, then a smaller size, and are positive."""
    return value.denominator, abs(value.numerator), value < 0


def simpler(value: Fraction) -> list[Fraction]:
    """Numbers to try in place of this one, simplest first."""
    near = (Fraction(round_(value * bottom), bottom) for bottom in range(1, 13) for round_ in (math.floor, math.ceil))
    close = (value.limit_denominator(bottom) for bottom in (30, 100, 1000, 10**4, 10**6, 10**9))
    return sorted({other for other in (*_GRID, *near, *close) if complexity(other) < complexity(value)}, key=complexity)


def _breakpoints(term: Term, name: str, deadline: Deadline) -> tuple[set[Fraction], bool]:
    """Where the term may change its form, and whether between those places it is affine, or constant if not finite.

    Where it is not, the places are those of the parts that are.
    """
    if isinstance(term, Num | Var):
        return set(), isinstance(term, Num) or term.name == name
    parts = children(term)
    found = [_breakpoints(part, name, deadline) for part in (parts[:1] if isinstance(term, Bind) else parts)]
    cuts = {cut for each, _ in found for cut in each}
    if not all(linear for _, linear in found) or isinstance(term, Bind):
        return cuts, False
    if isinstance(term, Compare):
        differences: Iterable[tuple[Term, Term]] = pairwise(parts)
    elif not isinstance(term, Op):
        return cuts, False
    elif term.name in _LINEAR:
        rivals = (*parts, Num(ZERO)) if term.name == "abs" else parts if term.name in ("min", "max") else ()
        differences = combinations(rivals, 2)
    elif term.name in ("*", "/") and any(map(_is_stepwise, parts[term.name == "/" :])):
        # Where a factor changes its sign, so does its product with an infinity.
        differences = [(part, Num(ZERO)) for part in parts if not any(isinstance(other, Num) for other in parts)]
    else:
        return cuts, False
    cells = _cells(sorted(cuts))
    sloped = (pair for pair in differences if not all(map(_is_stepwise, pair)))
    crossings = (_crossing(left, right, name, cell, deadline) for left, right in sloped for cell in cells)
    return cuts | {crossing for crossing in crossings if crossing is not None}, True


def _is_stepwise(term: Term) -> bool:
    """Whether the variable occurs only in conditions, so that the term is constant between its breakpoints."""
    if isinstance(term, Op):
        return all(map(_is_stepwise, term.args[term.name == "if" :]))
    return isinstance(term, Num)


def _cells(cuts: Sequence[Fraction]) -> list[tuple[Fraction | None, Fraction | None]]:
    return list(pairwise([None, *cuts, None]))


def _crossing(
    left: Term, right: Term, name: str, cell: tuple[Fraction | None, Fraction | None], deadline: Deadline
) -> Fraction | None:
    """Where two terms that are affine on the open cell cross inside it."""
    deadline.check()
    low, high = cell
    one = simplest_between(low, high)
    other = one + 1 if high is None else (one + high) / 2
    difference = Op("-", (left, right))
    first, second = (Reference(Case(values={name: at}), deadline).value(difference, {}) for at in (one, other))
    if not (isinstance(first, Fraction) and isinstance(second, Fraction)) or first == second:
        return None
    root = one - first * (other - one) / (second - first)
    return root if (low is None or low < root) and (high is None or root < high) else None
