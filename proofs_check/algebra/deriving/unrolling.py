"""A closed bound for a recursion, proved by induction: the kernel checks the first members and the step."""

from __future__ import annotations

from dataclasses import replace

from proofs_check.algebra.confirmation import Referee
from proofs_check.algebra.deriving.answers import Unrolling
from proofs_check.algebra.deriving.rates import Guess, Multiple, Rates
from proofs_check.algebra.deriving.recursions import Recursion, plus, take_apart
from proofs_check.expressions.statements import ZERO, assuming, compare, concluding, is_opaque, needs, op
from proofs_check.kernel.terms import Bind, Claim, Term, Var, rational, subterms
from proofs_check.notation import read_claim, to_plain

_LOOK = 0.12  # seconds for the refuter to dismiss a guess
_SHARE = 0.5  # of the time that is left, for one proof
_NO_BOUND = (
    "no bound was found: it has no solution in closed form, and no power of the index carries over from one step to the"
    " next; a sign or a range of a parameter may be missing"
)


def answer(blank: Unrolling, referee: Referee) -> Unrolling:
    r = take_apart(blank.claim, blank.variable)
    if vacuous := referee.if_vacuous(blank, r.fixed):
        return vacuous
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
    if (rates := Rates(r)).turns_round():
        cause = "the right side falls as a member grows, so a bound on that member says nothing of the next"
        return replace(blank, reason=f"no bound was found: {cause}; bound the members from the other side too")
    for guess in rates.guesses():
        referee.announce(known)
        claims = [_step(r, guess), *_bases(r, guess)]
        if any(_seems_false(claim, referee) for claim in claims):
            continue
        in_parts = guess.multiple and referee.proofs(
            [*_step_in_parts(r, guess, guess.multiple), *claims[1:]], _SHARE / 2
        )
        if proofs := in_parts or referee.proofs(claims, _SHARE):
            return replace(
                blank, verdict="proved", term=r.shown(guess.term), first=guess.first, proofs=proofs, reason=None
            )
        if known.reason == _NO_BOUND:
            known = replace(known, reason=f"the bound {to_plain(r.shown(guess.term))} was guessed, but not proved")
    return known


def _seems_false(claim: Claim, referee: Referee) -> bool:
    """The members are hidden as variables, which the refuter moves much faster. A sum must stay tied to its terms."""
    if any(isinstance(part, Bind) for part in subterms(claim.conclusion)):
        return referee.witness(claim, _LOOK) is not None
    found = referee.witness(referee.hide(claim), _LOOK) is not None
    referee.show_all()
    return found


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


#: The step for a bound K·p that becomes K·q, where x and y are the members.
_LINEAR_STEP = "y <= K*q", ("y <= r*x + g", "x <= K*p", "r >= 0", "q >= r*p", "N*(q - r*p) >= g", "K >= N")


def _step_in_parts(r: Recursion, guess: Guess, m: Multiple) -> list[Claim]:
    """The step of a linear recursion as an instance of `_LINEAR_STEP`, whose hypotheses have few variables each."""
    gain = op("-", r.at(m.shape, plus(r.t, 1)), op("*", m.slope, m.shape))
    statements = (
        compare(m.slope, ">=", ZERO),
        compare(op("*", m.least, gain), ">=", m.added),
        compare(gain, ">=", ZERO),
        compare(m.factor, ">=", m.least),
        compare(guess.term, "==", op("*", m.factor, m.shape)),
        compare(r.right, "==", op("+", op("*", m.slope, r.entry(Var(r.t))), m.added)),
    )
    during = _during(replace(r, along=()), Var(r.t), guess.steady)
    return [*(concluding(during, each) for each in statements), read_claim(*_LINEAR_STEP)]


def _bases(r: Recursion, guess: Guess) -> list[Claim]:
    """Each member before the steps take over, from the steps that lead to it."""
    claims = []
    for index in range(guess.first, guess.steady + r.order):
        rules = [r.at(r.rule, i) for i in range(r.start, index - r.order + 1)]
        along = [r.at(each, i) for i in range(r.start, index + 1) for each in r.along]
        claims.append(concluding(assuming(r.fixed, *along, *rules), _bound(r, guess, index)))
    return claims
