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
from proofs_check.expressions.statements import FALSE, ONE, all_of, changed, negation, variables
from proofs_check.kernel.analysis.orders import links
from proofs_check.kernel.analysis.paths import along, indices
from proofs_check.kernel.analysis.ring import INFINITY, MINUS_INFINITY, is_whole, op, relate
from proofs_check.kernel.functions import ARITY
from proofs_check.kernel.logic.existence import is_assumed
from proofs_check.kernel.logic.forms import Forms
from proofs_check.kernel.logic.laws.distributions import written_out
from proofs_check.kernel.logic.laws.integrals import damped
from proofs_check.kernel.logic.statements import is_infinite
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.sorts import is_scalar
from proofs_check.kernel.terms import Bind, Call, Claim, Compare, Entry, Op, Term, Var, children, subterms
from proofs_check.prover import find_proof
from proofs_check.prover.analysis.paths import functions, on_path
from proofs_check.prover.analysis.plans import ends, is_analytic
from proofs_check.prover.analysis.points import Points
from proofs_check.prover.analysis.values import closed_forms, plan
from proofs_check.refute.refuter import Refuter

_DECAYING = ("1/2^x", "1/3^x", "-1/2^x", "x/2^x", "1 + 1/2^x")
_TURN = 0.05  # seconds for one choice of the functions
_CONFIRMING = 2.5  # seconds for the proof at a point, however short the turn: a point is seldom found in vain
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


def _operands(term: Term) -> list[Term]:
    """The parts without whose values the term has none."""
    is_strict = isinstance(term, Op) and term.name in ARITY and term.name != "if"
    return [leaf for part in children(term) for leaf in _operands(part)] if is_strict else [term]


def _may_diverge(term: Term) -> bool:
    """Whether it has no closed form, and the leading terms do not show at a glance that it converges."""
    if not (isinstance(term, Bind) and is_analytic(term) and term.kind in ("sum", "integral", "limit")):
        return False
    if term.kind == "limit" or not ends(term) or plan(term, Points()):
        return term.kind == "limit" and not plan(term, Points())
    (low, high), x = ends(term), Var(term.variable)
    domain = (
        Op("along_integers")
        if term.kind == "sum"
        else op("towards", high)
        if high == INFINITY
        else op("from_above", low)
    )
    distance = x if high == INFINITY else op("-", x, low)
    return not plan(Bind("limit", x.name, domain, damped(term.body, distance)), Points())


@dataclass(frozen=True)
class Failure:
    """`simpler` is the conclusion at the point, with closed forms. `infinite` is a part that is infinite there."""

    point: dict[Term, Term]
    simpler: Term | None = None
    infinite: Term | None = None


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
            if not is_scalar(simpler) and any(self._opposites(chosen)):
                simpler = replace(simpler, conclusion=FALSE)  # Any point may do.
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
                there = along(self.claim.conclusion, point)
                if refuter.claim.conclusion != FALSE and self._holds(point, negation(there), stop):
                    return Failure(point, along(refuter.claim.conclusion, point))
                for opposite, infinite in self._opposites(point) if refuter.claim.conclusion == FALSE else ():
                    if self._holds(point, opposite, stop):
                        return Failure(point, infinite=infinite)
                self._hunts.extendleft([hunt] * (stop.left() <= 0))  # With time to spare, the prover has given up.
            elif not finding and not refuter.exhausted:
                self._hunts.append(hunt)
        return None

    def _opposites(self, values: dict[Term, Term]) -> Iterator[tuple[Term, Term | None]]:
        """Statements about infinity under which the conclusion fails; or, with the infinite part, has no value.

        Where a part that the claim assumes to exist is infinite, the point is outside the claim.
        """
        forms = Forms(self.claim)
        for link in (link for link in links(self.claim.conclusion) if isinstance(link, Compare)):
            match along(link, values):
                case Compare((term, end), ("<",)) if end == INFINITY:
                    yield relate(term, "==", end), None
                case Compare((term, end), ("==",)) if is_infinite(end):
                    yield relate(term, "<", INFINITY), None
                case Compare(_, ("<" | "<=" | "==" | ">=" | ">",)) if not any(map(is_infinite, link.sides)):
                    parts = [part for side in link.sides for part in _operands(side) if not is_assumed(forms, part)]
                    for part in filter(_may_diverge, (along(part, values) for part in parts)):
                        yield from ((relate(part, "==", end), part) for end in (INFINITY, MINUS_INFINITY))

    def _holds(self, point: dict[Term, Term], statement: Term, stop: Deadline) -> bool:
        """Whether the hypotheses and the statement are proved at the point."""
        there = changed(self.claim, lambda term: along(term, point))
        whole = [is_whole(value) for x, value in point.items() if isinstance(x, Var) and x.name in self.claim.integers]
        try:
            whole += [
                is_whole(along(index, point))
                for index in dict.fromkeys(indices(op("and", self.claim.conclusion, *self.claim.given)))
            ]
        except Rejected:
            return False
        failure = all_of([*whole, *_conditions(there), statement])
        claim = replace(there, conclusion=failure, given=tuple(_laws(there)), integers=(), functions=())
        return find_proof(claim, min(max(stop.left(), _CONFIRMING), self.deadline.left())).verdict == "proved"
