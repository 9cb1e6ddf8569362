"""Where a claim holds, as a condition on one variable that is proved to be sufficient and, if possible, necessary."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass, replace

from proofs_check.algebra.answers import Proof, Solution
from proofs_check.algebra.conditions import gathered, pruned, seems_possible
from proofs_check.algebra.confirmation import Referee
from proofs_check.algebra.proposals.coordinates import Chart
from proofs_check.algebra.proposals.symbolic import Algebra, with_closed_sums
from proofs_check.algebra.quantities import INSIDE, opened, stronger_conclusions
from proofs_check.algebra.solving.derivations import Derivation, Waypoint
from proofs_check.algebra.solving.isolation import Isolator
from proofs_check.algebra.solving.one_variable import Line
from proofs_check.algebra.solving.weakening import NoRule
from proofs_check.expressions.conjunctions import links
from proofs_check.expressions.statements import (
    FALSE,
    TRUE,
    ZERO,
    all_of,
    assuming,
    compare,
    comparisons,
    concluding,
    has_value,
    instance,
    needs,
    needs_to_hold,
    negation,
    parts,
    variables,
)
from proofs_check.kernel.sorts import is_scalar
from proofs_check.kernel.terms import Claim, Compare, Op, Term, Var, free_variables, subterms
from proofs_check.numerics.sympy_calls import SYMPY_ERRORS

_QUICK = 0.1  # the share of the time for a proof in one piece
_SECOND_LOOK = 0.6  # seconds, in which the refuter tries all its strategies on a claim of a few variables


def answer(blank: Solution, referee: Referee) -> Solution:
    name = blank.variable
    claim = referee.hide(whole := opened(blank.claim, name, referee), name)
    if vacuous := referee.if_vacuous(blank, claim):
        return vacuous
    if not is_scalar(claim):
        return _through_a_bound(whole, blank, referee)
    alone = _without_bystanders(claim, name)
    if variables(alone) == (name,):
        return Line(alone, blank, referee).solve()
    return _with_parameters(claim, blank, referee)


def _through_a_bound(whole: Claim, blank: Solution, referee: Referee) -> Solution:
    """Solve a conclusion that is proved to imply the claim's, and has the variable in the open."""
    for stronger in stronger_conclusions(whole, blank.variable):
        referee.show_all()
        guarded = all_of([*(compare(need.sides[0], ">", ZERO) for need in comparisons(*needs(stronger))), stronger])
        implication = assuming(whole, *links(guarded))
        if referee.failure(implication, 0.05) is None and referee.lemma(implication):
            if is_scalar(claim := referee.hide(concluding(whole, guarded), blank.variable)):
                return _with_parameters(claim, blank, referee, only_sufficient=True)
            referee.lemmas.pop()
    return replace(blank, reason=INSIDE.format(blank.variable))


def _without_bystanders(claim: Claim, name: str) -> Claim:
    """The claim with each real parameter that a hypothesis fixes put in, and with no hypothesis that is unrelated."""
    for hypothesis in links(*claim.given):
        if isinstance(hypothesis, Compare) and hypothesis.relations == ("==",):
            for one, other in (hypothesis.sides, hypothesis.sides[::-1]):
                if isinstance(one, Var) and one.name != name and not free_variables(other):
                    return _without_bystanders(instance(claim, {one.name: other}), name)
    return replace(claim, given=tuple(each for each in claim.given if name in free_variables(each)))


@dataclass(frozen=True)
class Proposal:
    """A condition, and the waypoints from the claim's conclusion down to it."""

    condition: Term
    route: Waypoint
    is_shared_out: bool = False  # Each term of a sum got a condition of its own, which the prover seldom finds at once.


def _proposals(claim: Claim, name: str, loose: bool) -> list[Proposal]:
    """Conditions that seem to be equivalent to the claim, or with `loose`, to imply it.

    The first is tidied. The second is not, in case the tidying dropped too much.
    """
    needed = needs_to_hold(claim.conclusion)
    for part in subterms(claim.conclusion) if loose else ():
        if (
            isinstance(part, Op)
            and part.name == "^"
            and name in free_variables(part.args[0])
            and free_variables(part.args[1])
        ):
            needed.append(compare(part.args[0], ">", ZERO))
    names, found = variables(claim), list[Term]()
    with contextlib.suppress(NoRule, *SYMPY_ERRORS):
        for i, statement in enumerate([*needed, with_closed_sums(claim.conclusion, claim.integers)]):
            context, route = (*claim.given, *needed[:i]), Waypoint(claim.conclusion)
            if i < len(needed) and not seems_possible([*context, negation(statement)], claim.integers):
                continue
            algebra = Algebra(names, Chart(names, context, claim.integers).samples, claim.integers)
            try:
                found.append(Isolator(name, algebra, context, claim.integers, loose, [route]).statement(statement))
            except NoRule:
                if i == len(needed):
                    raise
                found.append(statement)
        tidied = pruned(all_of(found), claim.given, claim.integers)
        if len(parts("or", tidied)) > 1:  # A case that has lost its guard may now cover another.
            tidied = pruned(tidied, claim.given, claim.integers)
        versions = dict.fromkeys((tidied, all_of(found)))
        return [Proposal(gathered(condition, name), route, loose and route.forks()) for condition in versions]
    return []


def _sufficient(claim: Claim, name: str, proposal: Proposal, referee: Referee) -> tuple[Proof, ...] | None:
    """Proofs that the condition implies the claim, case by case: at once if that is quick, and else in steps."""
    proofs: list[Proof] = []
    for part in parts("or", proposal.condition) if proposal.condition != FALSE else ():
        case = assuming(claim, *links(part))
        if not (proof := None if proposal.is_shared_out else referee.proof(case, _QUICK)):
            steps = Derivation(case, claim.given, name, referee)
            if all(map(steps.establish, _about(name, needs_to_hold(claim.conclusion)))) and steps.upwards(
                proposal.route
            ):
                proofs += steps.proofs
                continue
        if not (proof := proof or referee.proof(case, 0.6)):
            return None
        proofs.append(proof)
    return tuple(proofs)


def _about(name: str, statements: list[Term]) -> list[Term]:
    return [each for each in statements if name in free_variables(each)]


def _necessary(claim: Claim, name: str, proposal: Proposal, referee: Referee) -> tuple[Proof, ...] | None:
    """Proofs that the claim implies the condition: at once, in steps, or because it fails where the condition does."""
    if (condition := proposal.condition) == TRUE:
        return ()
    defined = assuming(claim, *_about(name, needs_to_hold(claim.conclusion)))
    direct = concluding(assuming(defined, claim.conclusion), condition)
    if proof := referee.proof(direct, _QUICK):
        return (proof,)
    steps = Derivation(direct, defined.given, name, referee)
    if (lowest := steps.downwards(proposal.route)) != [claim.conclusion] and steps.step(lowest, condition):
        return tuple(steps.proofs)
    valued = concluding(defined, has_value(condition))
    cases = [assuming(defined, *links(case)) for case in parts("or", negation(condition))]
    failing = [concluding(case, negation(claim.conclusion)) for case in cases]
    return referee.proofs([valued, *failing], 0.5) or referee.proofs([direct], 0.7)


def _is_refuted(claim: Claim, proposal: Proposal, both_ways: bool, referee: Referee) -> bool:
    condition = proposal.condition
    converse = concluding(assuming(claim, claim.conclusion), condition)
    claims = [assuming(claim, condition), *([converse] if both_ways else [])]
    if any(referee.counterexample(each, 0.05) is not None for each in claims):
        return True
    if proposal.is_shared_out:  # Its steps are checked one by one, and a false one fails at once.
        return False
    # Tidying may have dropped a part that matters only far out. Look harder before a long proof is tried.
    cases = [assuming(claim, *links(part)) for part in parts("or", condition)] if condition != FALSE else []
    return referee.proofs(cases, _QUICK) is None and referee.counterexample(claims[0], _SECOND_LOOK) is not None


def _with_parameters(claim: Claim, blank: Solution, referee: Referee, only_sufficient: bool = False) -> Solution:
    name = blank.variable

    def written(proposal: Proposal) -> Term:
        return referee.shown(proposal.condition)

    def sufficient(proposal: Proposal) -> Solution:
        referee.announce(unproved := replace(blank, unproved=written(proposal), reason="the condition was not proved"))
        if (proofs := _sufficient(claim, name, proposal, referee)) is None:
            return unproved
        return replace(blank, verdict="proved", term=written(proposal), proofs=proofs, reason=None)

    equivalent = _proposals(claim, name, False)
    for proposal in (each for each in equivalent if not _is_refuted(claim, each, True, referee)):
        if only_sufficient and proposal.condition == FALSE:
            break
        if (known := sufficient(proposal)).term is None or only_sufficient:
            return known
        partly = replace(known, reason="it seems to be necessary too, but that was not proved")
        if proposal.condition == FALSE:
            partly = replace(blank, unproved=FALSE, reason="it seems never to hold, but that was not proved")
        referee.announce(partly)
        converse = _necessary(claim, name, proposal, referee)
        return partly if converse is None else replace(known, exact=True, proofs=known.proofs + converse)
    known = replace(blank, reason="no condition in closed form was found")
    for proposal in (proposals := equivalent or _proposals(claim, name, True)):
        if seems_possible([*claim.given, proposal.condition], claim.integers) and not _is_refuted(
            claim, proposal, False, referee
        ):
            referee.announce(known := sufficient(proposal))
            if known.term is not None or not proposal.is_shared_out:
                break
    if only_sufficient or any(each.is_shared_out for each in proposals):
        return known
    opposite = assuming(concluding(claim, negation(claim.conclusion)), *_about(name, needs_to_hold(claim.conclusion)))
    for proposal in _proposals(opposite, name, True)[:1]:
        if isinstance(bound := proposal.condition, Compare) and bound not in (TRUE, FALSE):
            proofs = referee.proofs([concluding(opposite, has_value(bound))], _QUICK)
            if proofs and (more := _sufficient(opposite, name, proposal, referee)):
                known = replace(
                    known,
                    necessary_term=referee.shown(gathered(negation(bound), name)),
                    proofs=known.proofs + proofs + more,
                )
    return known
