"""The methods of the search, in the order in which they are tried."""

from __future__ import annotations

from collections.abc import Callable

from proofs_check.kernel.terms import Term
from proofs_check.prover.structured.proofs import Proof
from proofs_check.prover.structured.tactics import congruence, existence, lifting, parts, quantifiers
from proofs_check.prover.structured.tactics.analysis import aligning, bounding, evaluating
from proofs_check.prover.structured.tactics.tactic import Tactic

#: Each is called once on each outer part of a goal and of the facts that bear on it, and adds cheap facts about it.
FACTS: tuple[Callable[[Proof, Term], object], ...] = (parts.describe, evaluating.describe)

TACTICS: tuple[Tactic, ...] = (
    congruence.STRIP,
    lifting.LIFT,
    congruence.PAIR,
    aligning.ALIGN,
    bounding.BOUND,
    quantifiers.CONTRADICT,
)

#: Each is given a term whose parts have values, and tries to show that the term has one.
EXISTENCE: tuple[Callable[[Proof, Term], object], ...] = (
    existence.by_scalar_domain,
    existence.as_combination,
    evaluating.converges,
)
