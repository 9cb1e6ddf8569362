"""Whether a link that fails is a slip. A missed fact also makes a link fail, so a counterexample is not enough."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from exactwidth.review.arguing.matching import names
from exactwidth.review.arguing.proving import Proof, Reasoner
from exactwidth.review.suspicion.edits import Edit
from exactwidth.review.suspicion.excuses import has_foregone_event, holds_if_normalised, is_rounding
from exactwidth.review.suspicion.repairs import FailingLink, Surroundings, Weight, operator_of
from proofs_check.kernel.terms import Compare, Term, subterms


@dataclass(frozen=True)
class Evidence:
    """`weight` ranks suspects. `proof` is that of the edited link."""

    weight: int
    reason: str
    edit: Edit | None = None
    proof: Proof | None = None
    #: Whether it lies in the shape of the chain, and owes nothing to the facts.
    is_shape: bool = False


def evidence(reasoner: Reasoner, around: Surroundings, reason_about: Callable[[Term], Reasoner]) -> Evidence | None:
    """`reason_about` gives the link's facts to another statement."""
    link, whole = reasoner.goal, reasoner.whole
    if (
        not isinstance(link, Compare)
        or not whole.tally.failing
        or link.relations == ("!=",)
        or is_rounding(link, whole)
    ):
        return None
    case = FailingLink(link, reasoner, around, reason_about)
    mends = case.mends()
    if mends and has_foregone_event(link, whole):
        mends = [each for each in mends if each.edit.side is not None]
    if mends and holds_if_normalised(mends[0].trial, mends[0].edit):
        return None
    for mend in mends:
        if proof := reason_about(mend.edit.link).prove():
            what = "the other direction" if mend.edit.side is None else f"a change of one {mend.edit.kind}"
            return Evidence(mend.weight, f"it fails, and {what} makes it provable", mend.edit, proof)
    if not names(link) and whole.tally.fails:
        return Evidence(Weight.SURE, "it is false as a matter of arithmetic")
    if around.oddity:
        return Evidence(Weight.FAIR, f"it fails, and {around.oddity}", is_shape=True)
    # Where no repair is proved, the samples alone are to be trusted only of an equation in a chain. They
    # cannot stand for a limit.
    if around.stands_alone or not (case.is_equation and case.everywhere):
        return None
    if case.is_mirrored():
        return Evidence(Weight.GOOD, "it fails, and so does the link beside it, while the step over both is provable")
    if mends and mends[0].weight >= Weight.GOOD and "limit" not in map(operator_of, subterms(link)):
        edit = mends[0].edit
        return Evidence(Weight.FAIR, f"it fails, and with one {edit.kind} changed it holds in every sample", edit)
    return None
