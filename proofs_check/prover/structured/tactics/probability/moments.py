"""Working out means and variances from the equations among the facts."""

from __future__ import annotations

from dataclasses import replace

from proofs_check.expressions.building import add, mul, sub
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic import symbols
from proofs_check.kernel.logic.statements import TWO, op, same
from proofs_check.kernel.polynomials import Poly, total
from proofs_check.kernel.terms import Bind, Term, Var
from proofs_check.prover.structured.proofs import QUICK, Proof, under
from proofs_check.prover.structured.shapes import is_binder, is_link, is_op, outer_parts
from proofs_check.prover.structured.tactics.exchanging import swapped
from proofs_check.prover.structured.tactics.lifting import lift
from proofs_check.prover.structured.writing import written

_MOST_PASSES = 4


def eliminated(proof: Proof, p: Poly) -> Poly:
    """With each aggregate that is the longest atom of an equation replaced by what the equation makes it."""
    solutions = {}
    for gap in (proof.forms.gap(fact) for fact in proof.facts if is_link(fact) and fact.relations == ("==",)):
        longest = max(gap.atoms, key=lambda a: (a.kind == "expect" and "linear" in a, len(a)), default=None)
        if longest and longest.kind in ("expect", "linear") and set(powers := gap.by_powers(longest)) <= {0, 1}:
            solutions[longest] = symbols.times([-powers.get(0, Poly()), symbols.power(powers[1], -1)])
    for _ in range(_MOST_PASSES):
        for factor in [a for a in p.atoms if a in solutions]:
            p = total(symbols.times([c, symbols.power(solutions[factor], e)]) for e, c in p.by_powers(factor).items())
    return p


def _two_valued(proof: Proof) -> None:
    """E[X²] = (a + b)·E[X] - a·b if X is a or b."""
    for fact in proof.facts:
        if is_op(fact, "or") and len(fact.args) == 2 and proof.forms.is_random(fact):
            tests = [test.sides for test in fact.args if is_link(test) and test.relations == ("==",)]
            if len(tests) == 2 and tests[0][0] == tests[1][0] and proof.forms.sort(x := tests[0][0]) == "number":
                (_, a), (_, b) = tests
                lift(proof, op("expect", x), op("^", x, TWO), "==", sub(mul(add(a, b), x), mul(a, b)))


def work_out_terms(proof: Proof, whole: Bind) -> None:
    """Equate a sum of means with a sum without any, if the hypotheses give them."""
    one, forms, found = proof.context.apart(whole), proof.forms, list[Term]()

    def look(inner: Proof, _: Term) -> bool:
        body = forms.put(one.body, one.variable, i := inner.variables[-1])
        inner.prover.gather(inner, body)
        _two_valued(inner)
        p = eliminated(inner, forms.form(body))
        if not any(a.kind == "expect" for a in p.atoms):
            found.append(forms.put(written(p), i.name, Var(one.variable)))
        return False

    def equate(inner: Proof, goal: Term) -> bool:
        inner.prover.gather(inner, goal)
        _two_valued(inner)
        return inner.close(goal)

    with proof.limited(QUICK):
        if any(is_op(part, *st.AVERAGES) for part in outer_parts(one.body)):
            under(proof, st.pointwise(one, st.FALSE), look)
        for body in found:
            if under(proof, st.pointwise(one, same(one.body, body)), equate):
                proof.apply("equal_bodies", one, replace(one, body=body))


def worked_out(proof: Proof, term: Term) -> Term:
    """An equal term, in which means of sums, sums of means and sizes have their values where those are known."""
    for part in list(outer_parts(term)):
        inside = swapped(proof, part) if is_op(part, "expect") else part
        for each in outer_parts(inside or part):
            if is_binder(each, "sum") and proof.first_time("worked out", proof.forms.form(each)):
                work_out_terms(proof, each)
    proof.prover.gather(proof, term)
    proof.prover.gather(proof, written(eliminated(proof, proof.forms.form(term))))
    return written(eliminated(proof, proof.forms.form(term)))
