"""Refuting a claim whose series, integrals, limits or means are explicit.

Each unknown sequence or function is first given a formula that decays, and a random variable with no law is a
constant. Closed forms, or else estimates at simple points, only guide the search for a point. That is a witness once
the kernel has replayed a proof that the hypotheses, as written, hold there and that the conclusion fails.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice, product

from proofs_check.deadline import Deadline
from proofs_check.expressions.building import summands
from proofs_check.expressions.statements import (
    FALSE,
    ONE,
    all_of,
    changed,
    has_value,
    negation,
    outside_binders,
    variables,
)
from proofs_check.kernel import evaluation
from proofs_check.kernel.analysis.orders import links
from proofs_check.kernel.analysis.paths import along, indices, on_a_line
from proofs_check.kernel.analysis.ring import INFINITY, MINUS_INFINITY, is_whole, op, relate
from proofs_check.kernel.evaluation import judge
from proofs_check.kernel.functions import ARITY
from proofs_check.kernel.logic.existence import is_assumed
from proofs_check.kernel.logic.forms import Forms
from proofs_check.kernel.logic.laws.analysis.distributions import written_out
from proofs_check.kernel.logic.laws.analysis.integrals import damped
from proofs_check.kernel.logic.statements import is_infinite
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.sorts import is_scalar
from proofs_check.kernel.terms import Bind, Call, Claim, Compare, Entry, Op, Term, Var, children, rational, subterms
from proofs_check.prover import find_proof
from proofs_check.prover.analysis.numerical import estimated
from proofs_check.prover.analysis.paths import functions, on_path
from proofs_check.prover.analysis.plans import ends, is_analytic
from proofs_check.prover.analysis.points import Points
from proofs_check.prover.analysis.values import closed_forms, plan
from proofs_check.refute.refuter import Refuter

_DECAYING = ("1/2^x", "1/3^x", "-1/2^x", "x/2^x", "1 + 1/2^x")
_ON_THE_LINE = ("exp(-x^2)", "exp(-(x - 1)^2)")  # for an integral with no lower end
_SIMPLE = (1, 2, Fraction(1, 2), 3, 0, Fraction(1, 4), 10, -1)
_MOST_COMBINATIONS, _MOST_POINTS = 4096, 40
#: Estimates must differ by this share of their size. Once they differ by the larger one, no better point is sought.
_CLEAR_GAP, _WIDE_GAP = 1e-3, 0.05
_TURN = 0.05  # seconds for one choice of the functions
_CONFIRMING = 4  # seconds for the proof at a point, however short the turn: a point is seldom found in vain
_SHRINKING = 60_000  # The proof that follows needs time too.


def _without_chance(claim: Claim) -> Claim:
    """The claim on one outcome, unless it names a law."""
    with suppress(Rejected):
        return on_a_line(claim) if claim.random and not claim.vectors else claim
    return claim


def is_explicit(claim: Claim) -> bool:
    """Whether there is something to evaluate, and formulas can stand for all the unknowns."""
    claim = _without_chance(claim)
    parts = [part for term in (claim.conclusion, *claim.given) for part in subterms(term)]
    if claim.vectors or claim.matrices or claim.sets or claim.events or any(kind for _, kind in claim.functions):
        return False
    unknown = {part.name for part in parts if isinstance(part, Call | Entry)}
    is_endless = any(isinstance(part, Op) and part.name in ("infinity", "along_integers", "between") for part in parts)
    if unknown & {*claim.integers, *claim.random} or (unknown and not is_endless) or Op("tuples") in map(_head, parts):
        return False
    has_laws = {Var(name) for name in claim.random} <= {law.args[0] for law in _laws(claim)}
    return has_laws and any(map(is_analytic, parts))


def _simple_points(names: Sequence[str], integers: Sequence[str]) -> Iterator[dict[Term, Term]]:
    """The simplest first."""
    menus = [[x for x in _SIMPLE if isinstance(x, int) or name not in integers] for name in names]
    places = islice(product(*(range(len(menu) if len(names) < 5 else 3) for menu in menus)), _MOST_COMBINATIONS)
    for place in sorted(places, key=sum):
        yield {Var(name): rational(menu[i]) for name, menu, i in zip(names, menus, place, strict=True)}


def _seeming_failure(claim: Claim, point: dict[Term, Term]) -> tuple[float, int, str] | None:
    """If estimates say that the claim fails at the point: by what share, which link, and how its sides compare."""
    with suppress(ArithmeticError, Rejected):
        if not all(evaluation.truth(estimated(along(h, point))) for h in claim.given):
            return None
        for place, link in enumerate(links(along(claim.conclusion, point))):
            if isinstance(link, Compare) and not evaluation.truth(there := estimated(link)):
                left, right = (float(evaluation.enclose(side, bits=53).low.fraction()) for side in children(there))
                if (share := abs(left - right) / (abs(left) + abs(right) or 1)) > _CLEAR_GAP:
                    return share, place, "<" if left < right else ">"
    return None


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


def _may_diverge(term: Term, points: Points) -> bool:
    """Whether it has no closed form, and the leading terms do not show at a glance that it converges."""
    if not (isinstance(term, Bind) and is_analytic(term) and term.kind in ("sum", "integral", "limit")):
        return False
    if term.kind == "limit" or not ends(term) or plan(term, points):
        return term.kind == "limit" and not plan(term, points)
    (low, high), x = ends(term), Var(term.variable)
    domain = (
        Op("along_integers")
        if term.kind == "sum"
        else op("towards", high)
        if high == INFINITY
        else op("from_above", low)
    )
    distance = x if high == INFINITY else op("-", x, low)
    return not plan(Bind("limit", x.name, domain, damped(term.body, distance)), points)


def doubtful_assumption(claim: Claim) -> Term | None:
    """A series or an integral that the conclusion assumes to exist, although an explicit summand of it may diverge."""
    forms, points = Forms(claim), Points(claim.given, claim.integers)
    for part in subterms(claim.conclusion):
        if isinstance(part, Bind) and part.kind in ("sum", "integral") and ends(part) and is_assumed(forms, part):
            pieces = (replace(part, body=piece) for _, piece in summands(part.body))
            if any(not is_assumed(forms, piece) and _may_diverge(piece, points) for piece in pieces):
                return part
    return None


@dataclass(frozen=True)
class Failure:
    """`simpler` is the conclusion at the point, with closed forms. `infinite` is a part that is infinite there."""

    point: dict[Term, Term]
    simpler: Term | None = None
    infinite: Term | None = None


class ExplicitSearch:
    """It can be run for a while and taken up again."""

    def __init__(self, claim: Claim, deadline: Deadline) -> None:
        self.claim, self.deadline, self.exhausted = _without_chance(claim), deadline, False
        self._written = claim
        has_line = any(MINUS_INFINITY in subterms(term) for term in (claim.conclusion, *claim.given))
        self._choices = functions(self.claim, _ON_THE_LINE * has_line + _DECAYING)
        self._searches: deque[Iterator[Failure | None]] = deque()

    def run(self, seconds: float) -> Failure | None:
        stop = min(Deadline.after(seconds), self.deadline)
        while not self.exhausted and stop.left() > 0:
            if (chosen := next(self._choices, None)) is not None:
                self._searches.appendleft(self._search(chosen))
            self.exhausted = not self._searches
            for failure in islice(search := self._searches.popleft(), 1) if self._searches else ():
                if failure:
                    return failure
                self._searches.append(search)
        return None

    def _search(self, chosen: dict[Term, Term]) -> Iterator[Failure | None]:
        """With one choice of the functions. It gives None after each short turn."""
        with suppress(Rejected):
            chose = changed(self.claim, lambda term: along(term, chosen))
            simpler = closed_forms(chose)
            given = tuple(h for h in _conditions(simpler) if is_scalar(Claim(h)))
            plain = replace(simpler, given=given, random=(), independent=(), functions=())
            if not set(self.claim.random).isdisjoint(variables(plain)):
                return
            if not is_scalar(plain) or (len(given) < len(simpler.given) and not self.claim.random):
                yield from self._by_estimates(chosen, simpler)
            if not is_scalar(plain) and any(self._opposites(chosen)):
                plain = replace(plain, conclusion=FALSE)  # Any point may do.
            if is_scalar(plain):
                yield from self._by_closed_forms(chosen, Refuter(plain, self.deadline, shrinking=_SHRINKING))

    def _point(self, chosen: dict[Term, Term], values: Mapping[Term, Term]) -> dict[Term, Term]:
        names = [Var(name) for name in variables(self.claim) if name not in self.claim.random]
        return on_path(chosen, {x: values.get(x, ONE) for x in names})

    def _by_closed_forms(self, chosen: dict[Term, Term], refuter: Refuter) -> Iterator[Failure | None]:
        while not (finding := refuter.run(min(_TURN, self.deadline.left()))) and not refuter.exhausted:
            yield None
        if not finding or finding.verdict != "refuted":
            return
        point = self._point(chosen, finding.point)
        if refuter.claim.conclusion != FALSE and self._holds(point, negation(along(self.claim.conclusion, point))):
            yield Failure(point, along(refuter.claim.conclusion, point))
        for opposite, infinite in self._opposites(point) if refuter.claim.conclusion == FALSE else ():
            if self._holds(point, opposite):
                yield Failure(point, infinite=infinite)

    def _by_estimates(self, chosen: dict[Term, Term], simpler: Claim) -> Iterator[Failure | None]:
        """The point with the widest gap is the easiest to confirm."""
        plain = [h for h in simpler.given if is_scalar(Claim(h))]
        points = _simple_points(variables(simpler), simpler.integers)
        admissible = (x for x in points if judge(Claim(FALSE, tuple(plain)), x).outcome == "fails")
        found: list[tuple[float, int, str, dict[Term, Term]]] = []
        for values in islice(admissible, _MOST_POINTS):
            found += [(*failure, values)] if (failure := _seeming_failure(simpler, values)) else []
            if found and found[-1][0] > _WIDE_GAP:
                break
            yield None
        if found:
            _, place, relation, values = max(found, key=lambda each: each[0])
            link = list(links(along(self.claim.conclusion, point := self._point(chosen, values))))[place]
            others = [each for each in links(along(self.claim.conclusion, point)) if each != link]
            is_opposite = isinstance(link, Compare) and relation not in link.relations[0] and link.relations != ("!=",)
            if is_opposite and self._holds(
                point, all_of([Compare(children(link), (relation,)), *map(has_value, others)])
            ):
                yield Failure(point)

    def _opposites(self, values: dict[Term, Term]) -> Iterator[tuple[Term, Term | None]]:
        """Statements about infinity under which the conclusion fails; or, with the infinite part, has no value.

        Where a part that the claim assumes to exist is infinite, the point is outside the claim.
        """
        forms = Forms(written := self._written)  # On one outcome a series of means looks explicit, yet is assumed.
        assumed = {part for part in outside_binders(written.conclusion) if is_assumed(forms, part)}
        assumed |= {_without_chance(replace(written, conclusion=part)).conclusion for part in assumed}
        for link in (link for link in links(self.claim.conclusion) if isinstance(link, Compare)):
            match along(link, values):
                case Compare((term, end), ("<",)) if end == INFINITY:
                    yield relate(term, "==", end), None
                case Compare((term, end), ("==",)) if is_infinite(end):
                    yield relate(term, "<", INFINITY), None
                case Compare(_, ("<" | "<=" | "==" | ">=" | ">",)) if not any(map(is_infinite, link.sides)):
                    parts = [part for side in link.sides for part in _operands(side) if part not in assumed]
                    for part in (x for each in parts if _may_diverge(x := along(each, values), Points())):
                        yield from ((relate(part, "==", end), part) for end in (INFINITY, MINUS_INFINITY))

    def _holds(self, point: dict[Term, Term], statement: Term) -> bool:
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
        return find_proof(claim, min(_CONFIRMING, self.deadline.left())).verdict == "proved"
