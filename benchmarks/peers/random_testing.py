"""Random testing with Hypothesis as a peer. It can refute, and never prove.

Variables are drawn inside their constant bounds, a variable that an equation gives is computed, and examples are
generated until the time is up.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from peers.points import UndefinedError, UnsettledError, bounds, compare, constant, exact, fails_at, value
from proofs_check.kernel.terms import Claim, free_sequences, free_variables


class CounterexampleError(BaseException):
    """Not an Exception, so Hypothesis lets it through without spending time on a replay."""


def numbers(claim: Claim, name: str) -> st.SearchStrategy[Any]:
    limits = [(sign, n) for side, sign, term in bounds(claim) if side == name and (n := constant(term)) is not None]
    low = max((n for sign, n in limits if sign in (">", ">=")), default=None)
    high = min((n for sign, n in limits if sign in ("<", "<=")), default=None)
    least, most = None if low is None else math.ceil(low), None if high is None else math.floor(high)
    choices: list[st.SearchStrategy[Any]] = []
    if least is None or most is None or least <= most:
        choices.append(st.integers(least, most))
        if least is not None and most is None:
            choices.append(st.integers(least, least + 100))
    if name not in claim.integers and (low is None or high is None or low <= high):
        ends = [None if end is None else float(end) for end in (low, high)]
        choices += [st.fractions(low, high), st.floats(ends[0], ends[1], allow_nan=False, allow_infinity=False)]
    return st.one_of(choices).map(exact)


def unknown_function(draw: Callable[[], Any], trend: str) -> Callable[..., Any]:
    """A function whose values are drawn when first asked for, and clamped to keep it monotone."""
    table: list[tuple[tuple[Any, ...], Any]] = []

    def function(*args: Any) -> Any:
        for others, known in table:
            if all(compare(a, "==", b) for a, b in zip(args, others, strict=True)):
                return known
        result = draw()
        for others, known in table if trend else ():
            result = (max if compare(args[0], ">", others[0]) == (trend == "increasing") else min)(result, known)
        table.append((args, result))
        return result

    return function


def decide(claim: Claim, seconds: float) -> str:
    terms = (claim.conclusion, *claim.given)
    variables = free_variables(*terms)
    trends = dict.fromkeys(free_sequences(*terms), "") | dict(claim.functions)
    strategies = {name: numbers(claim, name) for name in (*variables, *trends)}
    equations = [(name, term) for name, sign, term in bounds(claim) if sign == "==" and name not in claim.integers]

    def drawer(data: st.DataObject, name: str) -> Callable[[], Any]:
        return lambda: data.draw(strategies[name])

    @seed(0)
    @settings(
        max_examples=10**9, deadline=None, database=None, phases=[Phase.generate], suppress_health_check=[*HealthCheck]
    )
    @given(st.data())
    def test(data: st.DataObject) -> None:
        point = {name: data.draw(strategies[name]) for name in variables}
        point |= {name: unknown_function(drawer(data, name), trend) for name, trend in trends.items()}
        for name, term in equations:
            with suppress(UndefinedError, UnsettledError):
                point[name] = value(term, point)
        if fails_at(claim, point):
            raise CounterexampleError

    try:
        test()
    except CounterexampleError:
        return "refuted"
    return "unknown"
