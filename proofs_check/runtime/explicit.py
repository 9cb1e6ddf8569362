"""Refuting a claim whose series, integrals, limits or means are explicit.

Their closed forms only guide the search for a point. The point is a witness once the kernel has replayed a proof that
the hypotheses, as written, hold there and that the conclusion fails.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from proofs_check.deadline import Deadline
from proofs_check.expressions.statements import ONE, all_of, changed, negation
from proofs_check.kernel.logic.laws.distributions import written_out
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.sorts import is_scalar
from proofs_check.kernel.terms import Bind, Call, Claim, Entry, Op, Term, Var, free_variables, substitute, subterms
from proofs_check.prover import find_proof
from proofs_check.prover.analysis.plans import is_analytic
from proofs_check.prover.analysis.values import closed_forms
from proofs_check.refute.refuter import Finding, Refuter

_SHRINKING = 60_000  # The proof that follows needs time too.


def is_explicit(claim: Claim) -> bool:
    parts = [part for term in (claim.conclusion, *claim.given) for part in subterms(term)]
    if claim.vectors or claim.matrices or claim.sets or claim.events or claim.large:
        return False
    has_laws = {Var(name) for name in claim.random} <= {law.args[0] for law in _laws(claim)}
    return has_laws and any(map(is_analytic, parts)) and not any(isinstance(part, Call | Entry) for part in parts)


def _laws(claim: Claim) -> list[Op]:
    return [h for h in claim.given if isinstance(h, Op) and h.name == "distributed"]


def _conditions(claim: Claim) -> Iterator[Term]:
    """The hypotheses, with what each law demands of its parameters in place of the law."""
    laws = _laws(claim)
    if len({law.args[0] for law in laws}) < len(laws) or set(claim.random) & set(claim.integers):
        raise Rejected("a variable may not be able to have its law")
    yield from (h for h in claim.given if h not in laws)
    for law in laws:
        yield from written_out(Bind("expect", "", law.args[1], Var("")))[1]


class ExplicitSearch:
    """It can be run for a while and taken up again. `simpler` is the claim with closed forms."""

    def __init__(self, claim: Claim, deadline: Deadline) -> None:
        self.claim, self.deadline, self.exhausted = claim, deadline, False
        self.simpler: Claim | None = None
        self._refuter: Refuter | None = None
        self._finding: Finding | None = None

    def _begin(self) -> Refuter | None:
        with suppress(Rejected):
            simpler = closed_forms(self.claim)
            self.simpler = replace(simpler, given=tuple(_conditions(simpler)), random=(), independent=())
            names = free_variables(self.simpler.conclusion, *self.simpler.given)
            if is_scalar(self.simpler) and not set(names) & set(self.claim.random):
                return Refuter(self.simpler, self.deadline, shrinking=_SHRINKING)
        return None

    def run(self, seconds: float) -> Finding | None:
        stop = min(Deadline.after(seconds), self.deadline)
        self._refuter = self._refuter or (None if self.exhausted else self._begin())
        if self._refuter and not self._finding:
            self._finding = self._refuter.run(max(stop.left(), 0))
        if not self._finding or self._finding.verdict != "refuted":
            self.exhausted = not self._refuter or self._refuter.exhausted or bool(self._finding)
            return None
        names = free_variables(self.claim.conclusion, *self.claim.given)
        point = {Var(name): self._finding.point.get(Var(name), ONE) for name in names if name not in self.claim.random}
        there = changed(self.claim, lambda term: substitute(term, {x.name: value for x, value in point.items()}))
        failure = all_of([*_conditions(there), negation(there.conclusion)])
        attempt = find_proof(replace(there, conclusion=failure, given=tuple(_laws(there)), integers=()), stop.left())
        if attempt.verdict == "proved":
            return replace(self._finding, point=dict[Term, Term](point.items()))
        self.exhausted = stop.left() > 0  # The prover gave up with time to spare.
        return None
