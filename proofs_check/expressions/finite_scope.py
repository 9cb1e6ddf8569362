"""The finitely many cases that `--up-to m=40` asks for. Each case is the claim with its integers fixed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from proofs_check.errors import InputError
from proofs_check.expressions.conjunctions import links
from proofs_check.kernel import evaluation
from proofs_check.kernel.numbers import reals
from proofs_check.kernel.terms import (
    Call,
    Claim,
    Compare,
    Term,
    Var,
    free_sequences,
    free_variables,
    rational,
    substitute,
    subterms,
)

#: An integer with no limit of its own is listed too, if the hypotheses leave it at most this many values.
_SHORT_RANGE = 2000


def read_limits(up_to: Mapping[str, int] | Iterable[str] | str | None, claim: Claim) -> dict[str, int]:
    if isinstance(up_to, Mapping):
        up_to = [f"{name}={limit}" for name, limit in up_to.items()]
    if not isinstance(up_to, Iterable | None):
        raise InputError(f"--up-to {up_to}: write an integer variable and its greatest value, such as m=40")
    limits: dict[str, int] = {}
    variables = free_variables(claim.conclusion, *claim.given)
    for text in [up_to] if isinstance(up_to, str) else up_to or ():
        for item in str(text).split(","):
            if not (match := re.fullmatch(r"\s*(\w+)\s*<?=\s*([0-9]{1,18})\s*", item)):
                raise InputError(f"--up-to {item!r}: write an integer variable and its greatest value, such as m=40")
            name = match[1]
            if name not in variables:
                raise InputError(f"--up-to: the claim has no variable {name}; it has {', '.join(variables) or 'none'}")
            if name not in claim.integers:
                raise InputError(f"--up-to: {name} is real, so its values cannot be listed; add --int {name}")
            if limits.setdefault(name, int(match[2])) != int(match[2]):
                raise InputError(f"--up-to: {name} has two limits; keep one")
    return limits


def is_closed(*terms: Term) -> bool:
    calls = any(isinstance(part, Call) for term in terms for part in subterms(term))
    return not (calls or free_variables(*terms) or free_sequences(*terms))


def starts(claim: Claim, limits: Mapping[str, int]) -> dict[str, int]:
    """Where each range begins: at the hypotheses' lower bound, or else as far below zero as it ends above."""
    return {name: -limit if (low := _bound(claim, name, -1)) is None else low for name, limit in limits.items()}


def describe(claim: Claim, limits: Mapping[str, int]) -> str:
    return ", ".join(f"{low} <= {name} <= {limits[name]}" for name, low in starts(claim, limits).items())


def cases(claim: Claim, limits: Mapping[str, int]) -> Iterator[tuple[dict[str, int], Claim]]:
    """Each choice of the integers that no hypothesis rules out, with what is left of the claim."""
    return _cases(claim, {name: (low, limits[name]) for name, low in starts(claim, limits).items()}, {})


def _cases(
    claim: Claim, ranges: Mapping[str, tuple[int, int]], chosen: dict[str, int]
) -> Iterator[tuple[dict[str, int], Claim]]:
    if any(map(_is_ruled_out, links(*claim.given))):
        return
    variables = free_variables(claim.conclusion, *claim.given)
    for name in [*(name for name in ranges if name not in chosen), *(v for v in variables if v in claim.integers)]:
        low, high = _bound(claim, name, -1), _bound(claim, name, 1)
        if name in ranges:
            first, last = ranges[name]
            low, high = first if low is None else max(first, low), last if high is None else min(last, high)
        elif low is None or high is None or high - low > _SHORT_RANGE:
            continue
        for n in range(low, high + 1):
            conclusion, *given = (substitute(part, {name: rational(n)}) for part in (claim.conclusion, *claim.given))
            yield from _cases(replace(claim, conclusion=conclusion, given=tuple(given)), ranges, {**chosen, name: n})
        return
    yield chosen, claim


def _is_ruled_out(hypothesis: Term) -> bool:
    try:
        return is_closed(hypothesis) and not evaluation.truth(hypothesis)
    except ArithmeticError as error:
        return isinstance(error, evaluation.Undefined)


def _bound(claim: Claim, name: str, side: int) -> int | None:
    """The integer's upper bound (side 1) or lower bound (side -1), from chains of hypotheses that end in a number."""
    comparisons = [link for link in links(*claim.given) if isinstance(link, Compare)]
    reached: list[tuple[Term, bool]] = [(Var(name), False)]
    bounds = []
    for term, strict in reached:
        for link in comparisons:
            signs = evaluation.SIGNS[link.relations[0]]
            for (near, far), beyond in ((link.sides, side), (link.sides[::-1], -side)):
                if near == term and beyond not in signs and (step := (far, strict or 0 not in signs)) not in reached:
                    reached.append(step)
        if is_closed(term):
            try:
                x = reals.multiply((evaluation.value(term), side * reals.ONE))
                bounds.append(-evaluation.floor(reals.negate(x)) - 1 if strict else evaluation.floor(x))
            except ArithmeticError:
                continue
    return side * min(bounds) if bounds else None
