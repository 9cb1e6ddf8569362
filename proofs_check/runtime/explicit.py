"""Refuting a claim whose series, integrals, limits or means are explicit.

Each unknown sequence or function is first given a formula that decays. The closed forms only guide the search for
a point, which is a witness once the kernel has replayed a proof that the hypotheses, as written, hold there and that
the conclusion fails.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from proofs_check.deadline import Deadline
from proofs_check.expressions.statements import ONE, all_of, changed, negation, variables
from proofs_check.kernel.analysis.paths import along
from proofs_check.kernel.analysis.ring import is_whole
from proofs_check.kernel.logic.laws.distributions import written_out
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.sorts import is_scalar
from proofs_check.kernel.terms import Bind, Call, Claim, Entry, Op, Term, Var, subterms
from proofs_check.prover import find_proof
from proofs_check.prover.analysis.paths import functions, on_path
from proofs_check.prover.analysis.plans import is_analytic
from proofs_check.prover.analysis.values import closed_forms
from proofs_check.refute.refuter import Refuter

_DECAYING = ("1/2^x", "1/3^x", "-1/2^x", "x/2^x", "1 + 1/2^x")
_TURN = 0.05  # seconds for one choice of the functions
_SHRINKING = 60_000  # The proof that follows needs time too.


def is_explicit(claim: Claim) -> bool:
    """Whether there is something to evaluate, and formulas can stand for all the unknowns."""
    parts = [part for term in (claim.conclusion, *claim.given) for part in subterms(term)]
    if claim.vectors or claim.matrices or claim.sets or claim.events or any(kind for _, kind in claim.functions):
        return False
    unknown = {part.name for part in parts if isinstance(part, Call | Entry)}
    is_endless = any(isinstance(part, Op) and part.name in ("infinity", "along_integers") for part in parts)
    if unknown & {*claim.integers, *claim.random} or (unknown and not is_endless) or Op("tuples") in map(_head, parts):
        return False
    return {Var(name) for name in claim.random} <= {law.args[0] for law in _laws(claim)} and any(
        map(is_analytic, parts)
    )


def _head(term: Term) -> Term:
    return Op(term.name) if isinstance(term, Op) else term


def _laws(claim: Claim) -> list[Op]:
    return [h for h in claim.given if isinstance(h, Op) and h.name == "distributed"]


def _conditions(claim: Claim) -> Iterator[Term]:
    """The hypotheses, with what each law demands of its parameters in place of the law."""
    laws = _laws(claim)
    names = [law.args[0] for law in laws]
    is_free = all(isinstance(x, Var) and x.name in claim.random and x.name not in claim.integers for x in names)
    if not is_free or len(set(names)) < len(names):
        raise Rejected("a variable may not be able to have its law")
    yield from (h for h in claim.given if h not in laws)
    for law in laws:
        yield from written_out(Bind("expect", "", law.args[1], Var("")))[1]


@dataclass(frozen=True)
class Failure:
    """`simpler` is the conclusion at the point, with closed forms."""

    point: dict[Term, Term]
    simpler: Term


class ExplicitSearch:
    """It can be run for a while and taken up again."""

    def __init__(self, claim: Claim, deadline: Deadline) -> None:
        self.claim, self.deadline, self.exhausted = claim, deadline, False
        self._choices = functions(claim, _DECAYING)
        self._hunts: deque[tuple[dict[Term, Term], Refuter]] = deque()

    def _begin(self, chosen: dict[Term, Term]) -> None:
        with suppress(Rejected):
            simpler = closed_forms(changed(self.claim, lambda term: along(term, chosen)))
            given = tuple(h for h in _conditions(simpler) if is_scalar(Claim(h)))
            simpler = replace(simpler, given=given, random=(), independent=(), functions=())
            if is_scalar(simpler) and set(self.claim.random).isdisjoint(variables(simpler)):
                self._hunts.appendleft((chosen, Refuter(simpler, self.deadline, shrinking=_SHRINKING)))

    def run(self, seconds: float) -> Failure | None:
        stop = min(Deadline.after(seconds), self.deadline)
        while not self.exhausted and stop.left() > 0:
            if (chosen := next(self._choices, None)) is not None:
                self._begin(chosen)
            self.exhausted = chosen is None and not self._hunts
            if not self._hunts:
                continue
            chosen, refuter = hunt = self._hunts.popleft()
            finding = refuter.run(min(_TURN, stop.left()))
            if finding and finding.verdict == "refuted":
                names = [Var(name) for name in variables(self.claim) if name not in self.claim.random]
                point = on_path(chosen, {x: finding.point.get(x, ONE) for x in names})
                if self._is_witness(point, stop):
                    return Failure(point, along(refuter.claim.conclusion, point))
                self._hunts.extendleft([hunt] * (stop.left() <= 0))  # With time to spare, the prover has given up.
            elif not finding and not refuter.exhausted:
                self._hunts.append(hunt)
        return None

    def _is_witness(self, point: dict[Term, Term], stop: Deadline) -> bool:
        there = changed(self.claim, lambda term: along(term, point))
        whole = [is_whole(value) for x, value in point.items() if isinstance(x, Var) and x.name in self.claim.integers]
        failure = all_of([*whole, *_conditions(there), negation(there.conclusion)])
        claim = replace(there, conclusion=failure, given=tuple(_laws(there)), integers=(), functions=())
        return find_proof(claim, stop.left()).verdict == "proved"
