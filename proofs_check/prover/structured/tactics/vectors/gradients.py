"""The gradient of an explicit expression: the vector whose inner products are its directional derivatives.

It proves that the gradient of `<u, A*u> + f(u)` at x is `A*x + transpose(A)*x + gradient of f at x`.
"""

from __future__ import annotations

from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.laws.gradients import variation
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Bind, Call, Term, Var, children
from proofs_check.prover.structured.proofs import Proof, under
from proofs_check.prover.structured.shapes import is_binder
from proofs_check.prover.structured.tactics.vectors.extremes import quadratic
from proofs_check.prover.structured.tactics.vectors.tactics import by_gram


def differentiate(proof: Proof, term: Term) -> bool:
    """Learn the gradient's value, which also shows that it exists."""
    if not is_binder(term, "derivative") or proof.forms.sort(children(term.domain)[0]) != "vector":
        return False
    if isinstance(term.body, Call) and Var(term.variable) in term.body.args:
        return False
    try:
        every = variation(proof.context, term)
    except Rejected:
        return False
    if (found := quadratic(proof, every)) is None:
        return False
    agrees = Bind(
        "all", every.variable, st.op("vectors"), st.same(st.op("inner", found.slope, Var(every.variable)), every.body)
    )
    return under(proof, agrees, by_gram) and proof.apply("gradient", term, found.slope) is not None
