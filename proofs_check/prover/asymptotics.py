"""Deciding a claim with O, Ω, Θ, o or ≲: by proving it with explicit constants, or by a path on which none serves."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, TypeAlias

from proofs_check.deadline import Deadline
from proofs_check.expressions.finite_scope import is_closed
from proofs_check.expressions.statements import ZERO, compare, outside_binders
from proofs_check.kernel.analysis.orders import Constants, links, plain
from proofs_check.kernel.analysis.paths import Path, along, check_path, on_a_line, parameter, with_left_filled
from proofs_check.kernel.logic import certificates
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.sorts import is_scalar
from proofs_check.kernel.terms import Bind, Claim, Term, Var, map_children, rational
from proofs_check.prover.analysis import constants, paths
from proofs_check.prover.analysis.plans import is_analytic
from proofs_check.prover.analysis.points import Points
from proofs_check.prover.analysis.values import closed, estimate
from proofs_check.prover.outcomes import Attempt
from proofs_check.prover.structured import encoding
from proofs_check.prover.summands import by_summands

Prove: TypeAlias = Callable[[Claim, float], Attempt]
_START = 16  # The estimates on a path are proved from here on.
_MOST_PATHS = 60
_FIRST_TRY = 0.5  # seconds
_LONGEST_DUTY = 2  # seconds for what one path rests on
_TIGHT_SHARE = 0.25  # of the time, for each choice of constants but the last


@lru_cache(maxsize=4)
def _constants(claim: Claim) -> list[Constants]:
    points = Points(claim.given, claim.integers)
    return list(dict.fromkeys(constants.proposals(claim, lambda term: closed(term, points))))


def _prove_plain(claim: Claim, seconds: float, prove: Prove) -> Attempt:
    """A short try in one piece, one summand at a time, and then in one piece again."""
    stop = Deadline.after(seconds)
    if not is_scalar(claim):
        return prove(claim, seconds)
    if (first := prove(claim, min(_FIRST_TRY, seconds / 2))).verdict != "unknown":
        return first
    return by_summands(claim, stop) or prove(claim, stop.left())


def attempt(claim: Claim, deadline: Deadline, prove: Prove) -> Attempt:
    choices, tried = _constants(claim), dict.fromkeys(["explicit constants"])
    for choice in choices:
        if (left := deadline.left()) <= 0:
            break
        try:
            found = _prove_plain(plain(claim, choice), left * (1 if choice is choices[-1] else _TIGHT_SHARE), prove)
        except Rejected:
            continue
        tried.update(dict.fromkeys(found.tried))
        if found.verdict == "proved":
            certificate = found.certificate and encoding.with_constants(claim, choice, found.certificate)
            if certificate:
                certificates.check(claim, certificate)
                return replace(found, certificate=certificate, used=None)
    return Attempt("unknown", tried=tuple(tried))


@dataclass(frozen=True)
class Refutation:
    path: Path
    certificate: dict[str, Any]


class PathSearch:
    """It can be run for a while and taken up again."""

    def __init__(self, claim: Claim, deadline: Deadline, prove: Prove) -> None:
        self.claim, self.deadline, self.prove, self.exhausted = claim, deadline, prove, False
        self._paths = self._candidates()
        self._waiting: list[tuple[Path, Claim]] = []  # those that rest on a claim which is not yet proved

    def _candidates(self) -> Iterator[Path | None]:
        try:
            claim = on_a_line(self.claim)
        except Rejected:
            return
        far = Points((compare(Var(parameter(claim)), ">=", rational(_START)),), (parameter(claim),))
        count = 0
        for found in paths.candidates(claim, _estimated, self.deadline):
            if found is None:
                yield None
                continue
            if (count := count + 1) > _MOST_PATHS:
                return
            link, values = found
            failing = with_left_filled(along(list(links(claim.conclusion))[link], values))
            parts = [
                p for p in outside_binders(failing) if isinstance(p, Bind) and (is_analytic(p) or not is_closed(p))
            ]
            estimates: dict[Term, tuple[Term, Term]] = {part: each for part in parts if (each := estimate(part, far))}
            yield Path(values, link, estimates, _START)

    def run(self, seconds: float) -> Refutation | None:
        stop = min(Deadline.after(seconds), self.deadline)
        for path in self._paths if not self._waiting else ():
            with suppress(Rejected, ArithmeticError):
                if path and (duty := check_path(self.claim, path)):
                    self._waiting.append((path, duty))
                elif path:
                    return self._checked(path, None)
            if self._waiting or stop.left() <= 0:
                break
        else:
            self.exhausted = not self._waiting
        if self._waiting and (left := stop.left()) > 0:
            path, duty = self._waiting[0]
            if certificate := self.prove(duty, min(left, _LONGEST_DUTY)).certificate:
                return self._checked(path, certificate)
            if stop.left() > 0:  # The prover gave up, or has had enough time.
                self._waiting.pop()
        return None

    def _checked(self, path: Path, proof: dict[str, Any] | None) -> Refutation:
        certificate = encoding.with_path(self.claim, path, proof)
        certificates.check_refutation(self.claim, certificate)
        return Refutation(path, certificate)


def _estimated(term: Term, points: Points) -> Term:
    if isinstance(term, Bind):
        return (estimate(term, points) or (term, ZERO))[0]
    return map_children(term, lambda part: _estimated(part, points))
