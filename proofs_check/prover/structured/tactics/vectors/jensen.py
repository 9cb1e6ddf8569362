"""Functions of a sum or a mean: Jensen's inequality, the triangle inequality, and the variance of independent vectors.

It proves `f(sum(x[i] for i in 1..n)/n) <= sum(f(x[i]) for i in 1..n)/n` for a convex f and `n >= 1`.
"""

from __future__ import annotations

from collections.abc import Iterator

from proofs_check.expressions.building import mul
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic import symbols
from proofs_check.kernel.logic.laws.convexity import curvature, moved
from proofs_check.kernel.logic.statements import ONE, op, with_body
from proofs_check.kernel.polynomials import Poly
from proofs_check.kernel.terms import Bind, Call, Compare, Op, Term, children
from proofs_check.prover.structured.arithmetic import relevant
from proofs_check.prover.structured.proofs import Proof
from proofs_check.prover.structured.shapes import (
    combination,
    frame,
    head,
    is_link,
    is_op,
    leaves,
    outer_parts,
    replaced,
    rising,
)
from proofs_check.prover.structured.tactics.congruence import inner_factors
from proofs_check.prover.structured.tactics.probability.independence import as_sum
from proofs_check.prover.structured.tactics.tactic import Tactic
from proofs_check.prover.structured.tactics.vectors.tactics import by_gram
from proofs_check.prover.structured.writing import written


def _centres(proof: Proof, goal: Compare) -> list[tuple[Term, int, Term]]:
    """The values of norms and declared functions at points that have a functional, with the slot and the point.

    At first only those that seem to stand on the side that Jensen's inequality bounds.
    """
    found, (left, relation, right) = [], rising(goal)
    squared = {part.args[0] for part in outer_parts(goal) if is_op(part, "^") and is_op(part.args[0], "norm")}
    parts = (*inner_factors(left), *inner_factors(right, -1)) if relation != "==" else ()
    for part, sign in dict.fromkeys(parts):
        if children(part) and (bend := curvature(proof.context, part)) is not None:
            point = children(part)[bend[0]]
            is_likely = (sign > 0) == (bend[1] == "<=")
            for version in (point, *(() if part in squared else _definitions(proof, point))):
                if any(a.kind in ("linear", "expect") for a in proof.forms.form(version).atoms):
                    found += [(part, bend[0], version)] if is_likely or proof.prover.is_thorough() else []
                    break
    return found


def _definitions(proof: Proof, point: Term) -> Iterator[Term]:
    """The point, with a name in it replaced by the sum or mean that a fact equates it with."""
    for fact in proof.facts:
        if is_link(fact) and fact.relations == ("==",):
            for name, value in (fact.sides, fact.sides[::-1]):
                if not st.is_linear(name) and leaves(value, st.is_linear) and name in outer_parts(point):
                    yield replaced(point, {name: value}.get)


def _means(proof: Proof, goal: Compare, value: Term, slot: int, point: Term) -> Iterator[Term]:
    """Weighted means of the function whose centre may be the point: the goal's own, then one from the point."""
    forms = proof.forms
    pairs, rest = combination(point, st.is_linear)
    if not pairs:
        return
    target = forms.form(point)
    for term in (goal, *relevant(proof, goal, True)):
        for total in (part for part in outer_parts(term) if st.is_linear(part)):
            if frame(forms, total) != frame(forms, pairs[0][1]):
                continue
            for weight, each in combination(st.body_of(total), lambda leaf: head(leaf) == head(value))[0]:
                centre = with_body(total, op("*", weight, children(each)[slot]))
                if (scale := _ratio(target, forms.form(centre))) is not None:
                    yield with_body(total, op("*", mul(written(scale), weight), each))
    c, total = pairs[0]
    total = proof.context.apart(total) if isinstance(total, Bind) else total
    if len(pairs) == 1 and not forms.form(rest):
        if isinstance(value, Call):
            yield with_body(total, op("*", c, moved(value, slot, st.body_of(total))))
        else:
            yield with_body(total, op("*", ONE, moved(value, slot, mul(c, st.body_of(total)))))
    elif len(pairs) == 1 and forms.sort(rest) == forms.sort(point):
        yield with_body(total, op("*", c, moved(value, slot, op("+", st.body_of(total), rest))))


def _ratio(p: Poly, q: Poly) -> Poly | None:
    """The number that takes q's first functional to its multiple in p."""
    for monomial, c in q:
        for factor, _ in monomial:
            if factor.kind in ("linear", "expect") and (own := p.by_powers(factor).get(1)) is not None:
                others = Poly([(tuple(item for item in monomial if item[0] != factor), c)])
                if not any(symbols.linear_part(m) for part in (own, others) for m, _ in part):
                    return symbols.times([own, symbols.power(others, -1)])
    return None


def _by_jensen(proof: Proof, goal: Compare) -> bool:
    for value, slot, point in _centres(proof, goal):
        means = {proof.forms.form(mean): mean for mean in _means(proof, goal, value, slot, point)}
        for mean in means.values():
            if (fact := proof.exists(mean) and proof.apply("jensen", mean)) is None or not isinstance(fact, Compare):
                continue
            centre = fact.sides[0]
            if not (proof.knows(st.same(value, centre)) or proof.apply("congruence", value, centre)):
                continue
            if proof.close(goal):
                return True
            bounded = replaced(goal, {value: mean}.get)
            if proof.prove(bounded) and proof.close(goal):
                return True
    return False


def _random_sums(proof: Proof, goal: Compare) -> list[tuple[Term, Bind]]:
    """The means of squared lengths of sums of vectors, each with its sum, if some variables are independent."""
    found: list[tuple[Term, Bind]] = []
    for part in outer_parts(goal) if proof.forms.claim.independent else ():
        match part:
            case Op("expect", (Op("^", (Op("norm", (v, st.TWO)), st.TWO)) | Op("inner", (v, _)),)):
                total, _ = as_sum(proof, v) or (None, None)
                if total and proof.forms.form(part) == proof.forms.form(op("expect", op("inner", total, total))):
                    found.append((part, total))
    return found


def _by_independence(proof: Proof, goal: Compare) -> bool:
    """The variances of independent vectors add up."""
    values: dict[Term, Term] = {}
    for square, total in _random_sums(proof, goal):
        if (fact := proof.apply("independent_sum", total)) is None:
            return False
        mean, variances = op("expect", total), children(fact)[1]
        means = with_body(total, op("expect", total.body))
        if proof.apply("exchange", mean):
            proof.apply("equal_bodies", means, with_body(total, op("*", st.ZERO, st.body_of(means))))
        length = op("inner", mean, mean)
        values[square] = variances if proof.have(st.same(length, st.ZERO), by_gram) else op("+", variances, length)
    return proof.prove(replaced(goal, values.get)) and proof.close(goal)


VARIANCES = Tactic("adding the variances of independent vectors", 1, _random_sums, _by_independence, is_decisive=True)
JENSEN = Tactic("Jensen's inequality", 1, _centres, _by_jensen, descends=True)
