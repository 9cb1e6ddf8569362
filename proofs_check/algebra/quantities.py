"""Bringing a claim with series, integrals, means or norms closer to one about plain numbers.

Each change rests on a lemma, which the referee proves and adds to the answer.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from proofs_check.algebra.confirmation import Referee
from proofs_check.algebra.proposals.symbolic import cost
from proofs_check.expressions.conjunctions import links
from proofs_check.expressions.statements import changed, compare, comparisons, concluding, op, outside_binders
from proofs_check.kernel.logic.forms import Forms
from proofs_check.kernel.logic.laws.analysis.distributions import written_out
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.sorts import is_scalar
from proofs_check.kernel.terms import (
    Bind,
    Claim,
    Compare,
    Op,
    Term,
    Var,
    children,
    free_variables,
    map_children,
    substitute,
)
from proofs_check.kernel.vocabulary import OPERATORS
from proofs_check.prover.analysis.plans import is_analytic, is_closed_form
from proofs_check.prover.analysis.points import Points
from proofs_check.prover.analysis.values import closed, replaced
from proofs_check.prover.structured.writing import written

INSIDE = "{} stands inside a quantity for which no closed form and no bound was found"


def evaluated(claim: Claim, referee: Referee) -> Claim:
    """An equivalent claim, with a closed form for each explicit series, integral, limit or mean that has one."""
    if is_scalar(claim):
        return claim
    base = replace(claim, given=tuple(h for h in claim.given if all(map(is_closed_form, children(h)))))
    points = Points(base.given, base.integers)

    def visit(term: Term) -> Term:
        if not is_analytic(term):
            return term if isinstance(term, Bind) else map_children(term, visit)
        value = closed(term, points)
        return value if is_closed_form(value) and referee.lemma(concluding(base, compare(term, "==", value))) else term

    return _without_idle_laws(changed(claim, visit))


def _without_idle_laws(claim: Claim) -> Claim:
    """A law says no more than that its parameters are allowed, once nothing else speaks of its variable."""
    for law in claim.given:
        match law:
            case Op("distributed", (Var(name), distribution)) if name in claim.random and name not in claim.integers:
                rest = [each for each in claim.given if each != law]
                if name not in free_variables(claim.conclusion, distribution, *rest):
                    with suppress(Rejected):
                        allowed = written_out(Bind("expect", "", distribution, Var("")))[1]
                        random = tuple(each for each in claim.random if each != name)
                        claim = replace(claim, given=(*rest, *filter(free_variables, allowed)), random=random)
    return claim


def opened(claim: Claim, name: str, referee: Referee) -> Claim:
    """An equivalent claim, evaluated, and with the variable taken out of the means and norms that let it go."""

    def visit(side: Term) -> Term:
        return _expanded(side, claim, referee, lambda other: not is_enclosed(other)) if is_enclosed(side) else side

    def is_enclosed(term: Term) -> bool:
        quantities = (p for p in outside_binders(term) if isinstance(p, Bind) or getattr(p, "name", "") in OPERATORS)
        return any(name in free_variables(part) for part in quantities)

    claim = evaluated(claim, referee)
    is_comparison = isinstance(claim.conclusion, Compare) and not is_scalar(claim)
    return concluding(claim, map_children(claim.conclusion, visit)) if is_comparison else claim


def expanded(term: Term, claim: Claim, referee: Referee) -> Term:
    """The term multiplied out, if that makes it simpler."""
    return _expanded(term, claim, referee, lambda other: cost(other) < cost(term))


def _expanded(term: Term, claim: Claim, referee: Referee, is_better: Callable[[Term], bool]) -> Term:
    """The term with its sums, means and inner products taken apart; or the term itself."""

    def with_norms(part: Term) -> Term:
        match part := map_children(part, with_norms):
            case Op("inner", (u, v)) if u == v:
                return op("^", op("norm", u, 2), 2)
        return part

    if is_scalar(claim) and not any(isinstance(part, Bind) for part in outside_binders(term)):
        return term
    with suppress(Rejected):
        other = with_norms(written(Forms(claim).form(term)))
        if is_better(other) and referee.lemma(concluding(claim, compare(term, "==", other))):
            return other
    return term


def stronger_conclusions(claim: Claim, name: str) -> Iterator[Term]:
    """The conclusion with a likely bound in place of a quantity that has the variable inside, such as Pr[X > t]."""
    for part in outside_binders(claim.conclusion):
        if name in free_variables(part) and (isinstance(part, Bind) or is_analytic(part)):
            for bound in (*_given_bounds(part, claim), *_moment_bounds(part, name)):
                yield replaced(claim.conclusion, part, bound)


def _given_bounds(part: Term, claim: Claim) -> Iterator[Term]:
    """What a hypothesis compares the part with. A for-all is tried at each of the part's own subterms."""
    for hypothesis in links(*claim.given):
        cases = [hypothesis]
        if isinstance(hypothesis, Bind) and hypothesis.kind == "all":
            cases = [substitute(hypothesis.body, {hypothesis.variable: value}) for value in outside_binders(part)]
        for link in comparisons(*cases):
            yield from (other for own, other in (link.sides, link.sides[::-1]) if _weak(own) == _weak(part))


def _weak(term: Term) -> Term:
    if isinstance(term, Compare):
        return Compare(term.sides, tuple({"<": "<=", ">": ">="}.get(each, each) for each in term.relations))
    return map_children(term, _weak)


def _moment_bounds(part: Term, name: str) -> Iterator[Term]:
    """Chebyshev's bound on a tail, and Markov's."""
    match _weak(part):
        case Op("prob", (Compare((size, level), (">=",)) | Compare((level, size), ("<=",)),)):
            if name in free_variables(size):
                return
            match size:
                case Op("abs", (Op("-", (x, Op("expect", (y,)))),)) if x == y:
                    yield op("/", op("variance", x), op("^", level, 2))
            yield op("/", op("expect", size), level)
