"""The conditions that a claim's conclusion needs in order to have a value, and that its hypotheses do not give."""

from __future__ import annotations

from dataclasses import replace

from proofs_check.deadline import Deadline, OutOfTime
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.statements import ZERO, compare
from proofs_check.kernel.logic.steps import opening
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Bind, Claim, Term, free_variables
from proofs_check.prover.structured.proofs import QUICK, Proof
from proofs_check.prover.structured.search import Search
from proofs_check.prover.structured.shapes import is_about_existence, is_op, power_condition

_MOST_CONDITIONS = 12
_PATIENCE = 0.05  # seconds for one scalar claim; a condition that takes longer to prove is simply listed


def missing_conditions(claim: Claim, seconds: float) -> tuple[Term, ...]:
    """Hypotheses with which the conclusion has a value, such as `prob(A) != 0` for a mean given A.

    There are none if it has one already, or if it would take the existence of a series, a supremum or the like.
    Nothing shows that they can be met.
    """
    search = Search(Deadline.after(seconds), _PATIENCE, is_first_round=True)
    found: list[Term] = []
    try:
        while len(found) <= _MOST_CONDITIONS:
            proof = Proof(opening(replace(claim, given=(*claim.given, *found))), search, QUICK)
            if proof.exists(claim.conclusion):
                return tuple(found)
            condition = _plain(proof.duty(claim.conclusion) or st.FALSE)
            if condition is None or condition in found or not proof.forms.names(condition):
                break
            found.append(condition)
    except (OutOfTime, Rejected, RecursionError, OverflowError):
        pass
    return ()


def _plain(duty: Term) -> Term | None:
    """A simple condition that implies the duty."""
    if (power := power_condition(duty)) is not None:
        return compare(power[0], ">", ZERO)
    if is_about_existence(duty):
        term = duty.sides[0]
        return compare(term.args[0], ">", ZERO) if is_op(term, "Gamma", "digamma", "trigamma") else None
    if (wrapped := st.unwrap(duty)) is None:
        return duty
    place, inner = wrapped[0], _plain(wrapped[1])
    if inner is None or place == st.OUTCOME:  # A hypothesis holds almost surely anyway.
        return inner
    is_idle = isinstance(duty, Bind) and duty.domain == st.REALS and duty.variable not in free_variables(inner)
    return inner if is_idle else place.wrap(inner)
