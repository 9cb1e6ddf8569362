"""A closed bound for a recursion, proved by induction: the kernel checks the first members and the step."""

from __future__ import annotations

from dataclasses import replace

from proofs_check.algebra.confirmation import Referee
from proofs_check.algebra.deriving.answers import Unrolling
from proofs_check.algebra.deriving.rates import Guess, Rates
from proofs_check.algebra.deriving.recursions import Recursion, plus, take_apart
from proofs_check.expressions.statements import assuming, compare, concluding, is_opaque, needs
from proofs_check.kernel.terms import Claim, Term, Var, rational
from proofs_check.notation import to_plain

_LOOK = 0.12  # seconds for the refuter to dismiss a guess
_SHARE = 0.5  # of the time that is left, for one proof


def answer(blank: Unrolling, referee: Referee) -> Unrolling:
    r = take_apart(blank.claim, blank.variable)
    if proof := referee.contradiction(r.fixed):
        return replace(blank, verdict="vacuous", reason="the hypotheses contradict each other", proofs=(proof,))
    defined = concluding(_during(r, Var(r.t), r.start), compare(r.right, "==", r.right))
    if needs(r.right) and referee.witness(defined, _LOOK) is not None:
        mend = (
            f"give its first index, as in --given '{r.t} >= {r.start + r.delay + 1}', and the signs of its parameters"
        )
        return replace(blank, reason=f"the recursion has no value for some admissible values; {mend}")
    for each in (each for each in r.along if not is_opaque(each)):
        later = assuming(_during(replace(r, along=()), Var(r.t), r.start), r.at(each, plus(r.t, 1)))
        if not referee.proof(concluding(later, each), _SHARE / 4):
            mend = f"give the first index as a number, as in --given '{r.t} >= 1'"
            return replace(blank, reason=f"a hypothesis may hold only from some later index on; {mend}")
    known = replace(blank, reason=_NO_BOUND)
    for guess in Rates(r).guesses():
        referee.announce(known)
        claims = [_step(r, guess), *_bases(r, guess)]
        if any(_seems_false(claim, referee) for claim in claims):
            continue
        if proofs := referee.proofs(claims, _SHARE):
            return replace(
                blank, verdict="proved", term=r.shown(guess.term), first=guess.first, proofs=proofs, reason=None
            )
        if known.reason == _NO_BOUND:
            known = replace(known, reason=f"the bound {to_plain(r.shown(guess.term))} was guessed, but not proved")
    return known


def _seems_false(claim: Claim, referee: Referee) -> bool:
    """The members are hidden as variables, which the refuter moves much faster."""
    found = referee.witness(referee.hide(claim), _LOOK) is not None
    referee.show_all()
    return found


_NO_BOUND = (
    "no bound was found: it has no solution in closed form, and no power of the index carries over from one step to the"
    " next; a sign or a range of a parameter may be missing"
)


def _bound(r: Recursion, guess: Guess, index: Term | int) -> Term:
    return compare(r.entry(index), r.relation, r.at(guess.term, index))


def _during(r: Recursion, t: Term, least: int) -> Claim:
    claim = assuming(r.fixed, compare(t, ">=", rational(least)), *r.along)
    return replace(claim, integers=tuple(dict.fromkeys((*claim.integers, r.t))))


def _step(r: Recursion, guess: Guess) -> Claim:
    """If the bound holds for the members on the right, it holds for the one on the left."""
    earlier = [_bound(r, guess, plus(r.t, k)) for k in range(r.order)]
    claim = assuming(_during(r, Var(r.t), guess.steady), *earlier, r.rule)
    return concluding(claim, _bound(r, guess, plus(r.t, r.order)))


def _bases(r: Recursion, guess: Guess) -> list[Claim]:
    """Each member before the steps take over, from the steps that lead to it."""
    claims = []
    for index in range(guess.first, guess.steady + r.order):
        rules = [r.at(r.rule, i) for i in range(r.start, index - r.order + 1)]
        along = [r.at(each, i) for i in range(r.start, index + 1) for each in r.along]
        claims.append(concluding(assuming(r.fixed, *along, *rules), _bound(r, guess, index)))
    return claims
