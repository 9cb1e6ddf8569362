"""Showing that a term has a value, where the kernel does not see it at once."""

from __future__ import annotations

from functools import reduce

from proofs_check.expressions.building import add, mul
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic import symbols
from proofs_check.kernel.logic.forms import is_determined
from proofs_check.kernel.logic.statements import ONE, defined, with_body
from proofs_check.kernel.polynomials import Monomial, Poly
from proofs_check.kernel.terms import Bind, Term, Var, children
from proofs_check.prover.structured.arithmetic import by_scalar
from proofs_check.prover.structured.proofs import Proof
from proofs_check.prover.structured.shapes import body_at, frame, is_arithmetic
from proofs_check.prover.structured.writing import written


def by_scalar_domain(proof: Proof, term: Term) -> bool:
    """A function such as tan, whose domain only the scalar kernel knows."""
    return is_arithmetic(term) and by_scalar(proof, defined(term))


def existing(proof: Proof, model: Term) -> list[Term]:
    """The bodies, in the model's variable, at which its functional is known to exist."""
    forms = proof.forms
    marked = [term for (status, _), (term, _) in list(proof.context.marks.items()) if status != "true"]
    alike = [term for term in marked if st.is_linear(term) and frame(forms, term) == frame(forms, model)]
    bodies = [body_at(forms, term, model) for term in alike if proof.has_value(term)]
    return list({forms.shape(body): body for body in bodies}.values())


def by_points(proof: Proof, model: Term, body: Term) -> dict[Monomial, Poly]:
    """The steady coefficient of each monomial that varies from point to point."""
    forms, found = proof.forms, dict[Monomial, Poly]()
    x = forms.form(Var(model.variable)).atoms[0] if isinstance(model, Bind) else None
    given = [] if x else [forms.form(each) for part in children(model)[1:] for each in children(part)]
    for monomial, c in forms.form(body):
        inside = tuple(
            item for item in monomial if (x in item[0].variables if x else not is_determined(item[0], given))
        )
        found[inside] = found.get(inside, Poly()) + Poly([(tuple(i for i in monomial if i not in inside), c)])
    return found


def as_combination(proof: Proof, term: Term) -> bool:
    """E[X^2] exists if E[(X - a)^2] and E[X] do, since its body is a combination of theirs."""
    if not st.is_linear(term):
        return False
    model = proof.context.apart(term) if isinstance(term, Bind) else term
    forms, sort = proof.forms, proof.forms.sort(term)
    is_mean = not isinstance(model, Bind) or model.kind == "expect"
    bodies = [body for body in existing(proof, model) if forms.sort(body) == sort]
    bodies += [ONE] if is_mean and sort == "number" else []
    rest, parts = st.body_of(model), list[Term]()
    rows = sorted(((body, by_points(proof, model, body)) for body in bodies), key=lambda row: -_degree(row[1]))
    for body, coefficients in rows:
        if coefficients and (wanted := by_points(proof, model, rest).get(lead := max(coefficients, key=_size))):
            weight = written(symbols.times([wanted, symbols.power(coefficients[lead], -1)]))
            if forms.sort(weight) == "number" and proof.has_value(weight):
                parts.append(mul(weight, body))
                rest = st.op("-", rest, parts[-1])
    if forms.form(rest) or not parts:
        return False
    return proof.apply("equal_bodies", with_body(model, reduce(add, parts[1:], parts[0])), model) is not None


def _size(monomial: Monomial) -> tuple[float, Monomial]:
    return sum(abs(float(e)) * (1 + (a.kind not in ("var", "entry"))) for a, e in monomial), monomial


def _degree(coefficients: dict[Monomial, Poly]) -> float:
    return max((_size(monomial)[0] for monomial in coefficients), default=0)
