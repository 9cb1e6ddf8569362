"""Working out means and variances from the equations among the facts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product

from proofs_check.expressions.building import add, mul, sub
from proofs_check.kernel import polynomials
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic import symbols
from proofs_check.kernel.logic.statements import TWO, ZERO, compare, op, same
from proofs_check.kernel.polynomials import Poly, total
from proofs_check.kernel.terms import Bind, Compare, Term, Var, children, subterms
from proofs_check.prover.structured.arithmetic import relevant
from proofs_check.prover.structured.proofs import QUICK, Proof, under
from proofs_check.prover.structured.rewriting import Rule, by_rewriting
from proofs_check.prover.structured.shapes import as_functional, is_binder, is_link, is_op, outer_parts, replaced
from proofs_check.prover.structured.tactics.exchanging import swapped
from proofs_check.prover.structured.tactics.lifting import lift
from proofs_check.prover.structured.tactics.parts import picked_out
from proofs_check.prover.structured.tactics.tactic import Tactic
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


def _listed(proof: Proof) -> Iterator[tuple[Term, list[Term]]]:
    """The random numbers that a fact gives a few values, each with those."""
    for fact in proof.facts:
        if is_op(fact, "or") and proof.forms.is_random(fact):
            tests = [test.sides for test in fact.args if is_link(test) and test.relations == ("==",)]
            is_list = len(tests) == len(fact.args) and len({x for x, _ in tests}) == 1
            values = [value for _, value in tests]
            if is_list and proof.forms.sort(values[0]) == "number" and not any(map(proof.forms.is_random, values)):
                yield tests[0][0], values


def _by_values(proof: Proof, goal: Compare) -> bool:
    """E[g(X)] is the sum of g(v)·Pr(X = v) over the values of X."""
    proof.say("by adding up over the values")
    forms, before = proof.forms, len(proof.records)
    parts = (as_functional(part) for term in (goal, *relevant(proof, goal, True)) for part in outer_parts(term))
    atoms = {a: None for part in parts if is_op(part, "expect") for a in forms.form(part).atoms if a.kind == "expect"}
    means = [as_functional(written(polynomials.lift(a))) for a in atoms]
    for (x, values), mean in product(list(_listed(proof)), (mean for mean in means if is_op(mean, "expect"))):
        bodies = [replaced(mean.args[0], {x: value}.get) for value in values]
        if not any(map(forms.is_random, bodies)) and proof.first_time("listed", forms.form(mean)):
            total = bodies[0]
            for value, body in zip(values[1:], bodies[1:], strict=True):
                total = op("if", compare(x, "==", value), body, total)
            with proof.limited(QUICK):
                lift(proof, mean, total, "==", mean.args[0])
    for x, values in _listed(proof) if len(proof.records) > before else ():
        for value in values:
            proof.apply("chance", op("prob", compare(x, "==", value)))
    return len(proof.records) > before and proof.close(goal)


def _memberships(proof: Proof, goal: Compare) -> list[tuple[Term, Term]]:
    """The random terms that lie in a set over which the goal has a sum, each with that set."""
    forms = proof.forms
    domains = {node.domain for node in subterms(goal) if is_binder(node, "sum") and not st.is_series(node)}
    facts = (fact.args for fact in proof.facts if is_op(fact, "in") and forms.is_random(fact))
    found = [(x, domain) for x, domain in facts if domain in domains and not forms.is_random(domain)]
    return found if any(is_op(part, "expect") for part in outer_parts(goal)) else []


def _as_sum(members: list[tuple[Term, Term]], proof: Proof, mean: Term) -> Term | None:
    """The mean of a function of such terms, as the mean of a sum that has one term that is not zero."""
    forms, body = proof.forms, st.body_of(mean)
    if st.is_finite_sum(body):
        fact = proof.apply("exchange", mean, budget=QUICK)
        return fact and children(fact)[1]
    present = [(x, domain) for x, domain in members if x in outer_parts(body)]
    points = {x: Var(proof.context.fresh(f"x{k}", domain)) for k, (x, domain) in enumerate(present)}
    is_done = all(
        a.sort == "statement" for a in symbols.symbols(forms.form(body)) if symbols.is_random(polynomials.lift(a))
    )
    if is_done or not present or forms.is_random(there := replaced(body, points.get)):
        return None
    total: Term = op("if", st.both(*(compare(x, "==", point) for x, point in points.items())), there, ZERO)
    for x, domain in reversed(present):
        total = Bind("sum", points[x].name, domain, total)
    shown = proof.inside(st.surely(same(body, total)), _by_picking)
    return new if shown and proof.apply("equal_bodies", mean, new := op("expect", total)) else None


def _by_picking(proof: Proof, goal: Compare) -> bool:
    return proof.exists(goal) and by_rewriting(proof, goal, Rule(st.is_finite_sum, picked_out))


def _over_the_set(proof: Proof, goal: Compare) -> bool:
    proof.say("by adding up over the values")
    rule = Rule(lambda term: is_op(term, "expect") and len(term.args) == 1, partial(_as_sum, _memberships(proof, goal)))
    return proof.first_time("over the set") and by_rewriting(proof, goal, rule)


def _two_valued(proof: Proof) -> None:
    """E[X²] = (a + b)·E[X] - a·b if X is a or b."""
    for x, (a, b, *others) in list(_listed(proof)):
        if not others:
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


MEMBERS = Tactic("adding up over the values", 1, _memberships, _over_the_set, is_decisive=True)
VALUES = Tactic("adding up over the values", 1, lambda proof, goal: any(_listed(proof)), _by_values, is_decisive=True)
