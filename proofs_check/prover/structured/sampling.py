"""A glance at a scalar claim in floats, to drop it if it is false and else to find the hypotheses that matter."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, reduce
from typing import Any, TypeAlias

import numpy as np
from flint import arb
from numpy.typing import NDArray

from proofs_check.expressions.building import TWO, ZERO
from proofs_check.expressions.conjunctions import links
from proofs_check.kernel.terms import Claim, Compare, Num, Op, Term, Var, children, free_variables, subterms
from proofs_check.numerics.balls import compile_term
from proofs_check.numerics.effort import Meter

Floats: TypeAlias = NDArray[np.float64]

_SAMPLES = 192
_SWEEPS = 3
_MOST_RECHECKS = 8
_MOST_CHOSEN = 10  # The scalar prover would not finish with more, and choosing them takes long.
_PREFERENCE = 0.95  # for each place that a hypothesis stands further down the list
_TOLERANCE = 1e-9
#: Round values meet equations and the edges of weak inequalities, which random ones never do.
_ROUND = np.array([0, 0, 1, 1, -1, 2, 0.5, 0.25, 3, -2])
_OPERATIONS: Mapping[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": lambda a, b: np.where(b == 0, np.nan, a / b),
    "^": np.power,
    "neg": np.negative,
    "ln": lambda a: np.where(a > 0, np.log(a), np.nan),
    "e": lambda: np.e,
    "pi": lambda: np.pi,
    "min": lambda *args: reduce(np.minimum, args),
    "max": lambda *args: reduce(np.maximum, args),
    "and": lambda *args: reduce(np.minimum, args),
    "or": lambda *args: reduce(np.fmax, args),
    "not": lambda a: 1 - a,
    "if": lambda c, a, b: np.where(c == 1, a, np.where(c == 0, b, np.nan)),
    **{name: getattr(np, name) for name in ("sqrt", "exp", "log2", "log10", "abs", "floor", "ceil", "tanh", "cosh")},
}
_SIGNS = {"<": (-1,), "<=": (-1, 0), "==": (0,), "!=": (-1, 1), ">=": (1, 0), ">": (1,)}


class _Unknown(Exception):
    """The claim has something that floats are not set up for."""


def _value(term: Term, point: Mapping[str, Floats]) -> Any:
    """A statement is 1 or 0, and NaN where it has no value or is too close to call."""
    match term:
        case Num(value):
            return np.float64(value)
        case Var(name):
            return point[name]
        case Op(name, args) if name in _OPERATIONS:
            return _OPERATIONS[name](*(_value(arg, point) for arg in args))
        case Compare((left, right), (relation,)):
            a, b = _value(left, point), _value(right, point)
            gap, scale = a - b, np.abs(a) + np.abs(b)
            sign = np.sign(gap) * (np.abs(gap) > 1e-13 * scale)
            is_clear = np.isfinite(gap) & ((np.abs(gap) > _TOLERANCE * (1 + scale)) | (sign == 0)) & (scale < 1e6)
            is_clear &= (scale == 0) | (scale > _TOLERANCE)
            return np.where(is_clear, sum(sign == each for each in _SIGNS[relation]), np.nan)
        case Compare():
            return reduce(np.minimum, (_value(link, point) for link in term.links()))
    raise _Unknown


def _mend(claim: Claim, fact: Term, point: dict[str, Floats], wrong: Any, random: np.random.Generator) -> None:
    """Where a hypothesis fails, move one of its variables by a secant step."""
    if isinstance(fact, Op) and fact.name == "or":
        choice = random.integers(len(fact.args), size=_SAMPLES)
        for k, part in enumerate(fact.args):
            _mend(claim, part, point, wrong & (choice == k), random)
    if not isinstance(fact, Compare) or len(fact.relations) > 1 or not (names := free_variables(fact)):
        return
    gap, signs = Op("-", fact.sides), _SIGNS[fact.relations[0]]
    slack = signs[0] * random.choice([0.0 if 0 in signs else 1.0, 0.125, 0.25, 1.0], _SAMPLES)
    now, choice = _value(gap, point), random.integers(len(names), size=_SAMPLES)
    for k, name in enumerate(names):
        moved = point[name] + (slack - now) / (_value(gap, {**point, name: point[name] + 1}) - now)
        moved = np.where(np.isfinite(moved), moved, random.uniform(0, 2, _SAMPLES))
        point[name] = np.where(wrong & (choice == k), np.round(moved) if name in claim.integers else moved, point[name])


def _is_partial(term: Term) -> bool:
    return isinstance(term, Op) and term.name in ("/", "^", "ln", "log2", "log10", "sqrt")


def _failures(claim: Claim, facts: list[Term], random: np.random.Generator) -> tuple[dict[str, Floats], Any]:
    """Samples, and which of them meet these facts while the conclusion is false or has no value."""
    point = {}
    for name in free_variables(claim.conclusion, *claim.given):
        spread = np.where(random.random(_SAMPLES) < 0.6, random.random(_SAMPLES), random.normal(1, 2, _SAMPLES))
        values = np.where(np.arange(_SAMPLES) % 2 == 0, random.choice(_ROUND, _SAMPLES), spread)
        point[name] = np.ceil(2 * values) if name in claim.integers else values
    for _ in range(_SWEEPS):
        for fact in facts:
            if (wrong := np.broadcast_to(_value(fact, point) != 1, _SAMPLES)).any():
                _mend(claim, fact, point, wrong, random)
        admissible = reduce(np.logical_and, (_value(fact, point) == 1 for fact in facts), np.full(_SAMPLES, True))
        if np.mean(admissible) > 0.5:
            break
    undefined = (np.isnan(_value(part, point)) for part in subterms(claim.conclusion) if _is_partial(part))
    return point, admissible & reduce(np.logical_or, undefined, _value(claim.conclusion, point) == 0)


def _fails_in_balls(statement: Term, point: Mapping[str, Floats], k: int) -> bool:
    """Cancellation can make a true identity look false in floats."""
    return bool(compile_term(statement, Meter())({name: arb(float(row[k])) for name, row in point.items()}) == 0)


@lru_cache(maxsize=1 << 10)
def essential(claim: Claim) -> list[int] | None:
    """The numbers of a few hypotheses that seem to be enough; None if there seem to be no such few.

    Each is added because it rules out the most samples that fail so far. Earlier ones are preferred.
    """
    random, chosen = np.random.default_rng(0), list[int]()
    try:
        with np.errstate(all="ignore"):
            while True:
                point, failing = _failures(claim, links(*(claim.given[k] for k in chosen)), random)
                holds = [np.broadcast_to(_value(fact, point), _SAMPLES) for fact in claim.given]
                admissible = reduce(np.logical_and, (each == 1 for each in holds), failing)
                against = np.flatnonzero(admissible & (_value(claim.conclusion, point) == 0))
                if any(_fails_in_balls(claim.conclusion, point, k) for k in against[:_MOST_RECHECKS]):
                    return None
                for test in _nonzero_divisors(claim.conclusion):
                    at_zero = np.flatnonzero(admissible & (_value(test, point) == 0))
                    if any(_fails_in_balls(test, point, k) for k in at_zero[:_MOST_RECHECKS]):
                        return None
                failing = failing & ~admissible if against.size else failing
                scores = [np.sum(failing & (each != 1)) * _PREFERENCE**k for k, each in enumerate(holds)]
                if not any(scores):
                    return sorted({*_pruned(claim, sorted(chosen), random), *_guards(claim)})
                chosen.append(int(np.argmax(scores)))
                if len(chosen) > _MOST_CHOSEN:
                    return None
    except (_Unknown, OverflowError):
        return list(range(len(claim.given)))


def _nonzero_divisors(term: Term) -> Iterator[Term]:
    """What the term needs to have a value, as far as no connective or test may pass a part by."""
    if isinstance(term, Op) and term.name == "/" and not isinstance(term.args[1], Num):
        yield Compare((term.args[1], ZERO), ("!=",))
    is_lazy = isinstance(term, Op) and term.name in ("if", "and", "or")
    for part in children(term)[: 1 if is_lazy else None]:
        yield from _nonzero_divisors(part)


def _guards(claim: Claim) -> list[int]:
    """The hypotheses that give the sign of a divisor, or of what is under a root. Few samples may show the need."""
    parts = (part for part in subterms(claim.conclusion) if isinstance(part, Op) and _is_partial(part))
    operands = {part.args[part.name == "/"] for part in parts if part.name != "^" or part.args[1] != TWO}
    signs = (set(fact.sides) - {ZERO} if isinstance(fact, Compare) else set() for fact in claim.given)
    return [k for k, sides in enumerate(signs) if len(sides) == 1 and sides <= operands]


def _pruned(claim: Claim, chosen: list[int], random: np.random.Generator) -> list[int]:
    for k in chosen[::-1] if len(chosen) > 1 else ():
        others = [each for each in chosen if each != k]
        point, failing = _failures(claim, links(*(claim.given[each] for each in others)), random)
        chosen = chosen if np.any(failing & (_value(claim.given[k], point) != 1)) else others
    return chosen
