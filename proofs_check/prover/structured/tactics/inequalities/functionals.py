"""The sums, integrals and means of a goal, as Jensen's and the Cauchy-Schwarz inequality both look for them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.terms import Bind, Compare, Term, children
from proofs_check.prover.structured.arithmetic import relevant
from proofs_check.prover.structured.proofs import Proof
from proofs_check.prover.structured.shapes import (
    as_functional,
    body_at,
    frame,
    is_op,
    outer_parts,
)

MOST_TRIES = 6


def families(proof: Proof, goal: Compare) -> Iterator[tuple[Term, list[Term]]]:
    """Each functional of the goal, with the bodies that the goal and the facts apply it to, the goal's first."""
    forms = proof.forms

    def applied(term: Term) -> list[Term]:
        parts = (as_functional(part) for part in outer_parts(term))
        found = [inner for part in parts for inner in (children(part) if is_op(part, "/") else [part])]
        return [part for part in map(as_functional, found) if st.is_linear(part) and forms.sort(part) == "number"]

    own, others = applied(goal), [part for fact in relevant(proof, goal, True) for part in applied(fact)]
    for key, first in {frame(forms, part): part for part in own}.items():
        model = proof.context.apart(replace(first, condition=None)) if isinstance(first, Bind) else first
        bodies = [body_at(forms, part, model) for part in (*own, *others) if frame(forms, part) == key]
        yield model, list({forms.form(body): body for body in bodies}.values())


def has_functional(proof: Proof, goal: Compare) -> bool:
    return goal.relations != ("==",) and any(st.is_linear(as_functional(part)) for part in outer_parts(goal))
