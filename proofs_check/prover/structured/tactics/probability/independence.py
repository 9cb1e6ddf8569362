"""Factorise the means of independent terms, and average conditional means out.

It proves `Var(X + Y) == Var(X) + Var(Y)` for independent X and Y, and `E[X] <= c` given `E[X | Y] <= c`.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import combinations

from proofs_check.expressions.building import add, mul
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic import symbols
from proofs_check.kernel.logic.existence import is_steady
from proofs_check.kernel.logic.statements import ZERO, compare, op, same
from proofs_check.kernel.polynomials import Atom, Poly, lift
from proofs_check.kernel.terms import Bind, Compare, Op, Term, children, subterms
from proofs_check.prover.structured.arithmetic import relevant
from proofs_check.prover.structured.proofs import GLANCE, QUICK, Proof
from proofs_check.prover.structured.shapes import (
    as_functional,
    body_at,
    combination,
    is_binder,
    is_op,
    leaves,
    outer_parts,
    replaced,
)
from proofs_check.prover.structured.tactics.chaining import substituted
from proofs_check.prover.structured.tactics.existence import as_combination
from proofs_check.prover.structured.tactics.probability.moments import eliminated, worked_out
from proofs_check.prover.structured.tactics.tactic import Tactic
from proofs_check.prover.structured.writing import written

_MOST_FACTORS = 4


def _splittings(body: Poly) -> Iterator[Term]:
    """A monomial as a product of two, in every way."""
    ((monomial, _),) = body
    for size in range(1, len(monomial) if len(monomial) <= _MOST_FACTORS else 0):
        for rest in combinations(monomial[1:], size):
            yield op("*", *(written(Poly([(m, 1)])) for m in (tuple(i for i in monomial if i not in rest), rest)))


def _factorise(proof: Proof, mean: Term) -> Term | None:
    """E[U·V] as E[U]·E[V], with each factor taken further apart if it can be."""
    facts = (proof.apply("independent", each, budget=QUICK) for each in _groups(proof, st.body_of(mean)))
    if len(children(mean)) > 1 or (fact := next(filter(None, facts), None)) is None:
        return _split(proof, mean)
    others, own = children(product := children(fact)[1])
    proof.have(same(product, mul(others, written(eliminated(proof, proof.forms.form(own))))), Proof.close)
    with proof.limited(GLANCE):
        return _split(proof, mean)


def _split(proof: Proof, mean: Term) -> Term | None:
    for factor in proof.forms.form(mean).atoms:
        for product in _splittings(factor.args[1]) if factor.kind == "expect" and len(factor.args) == 2 else ():
            if (fact := proof.apply("independent", product, budget=QUICK + 1)) is not None:
                for part in children(children(fact)[1]):
                    _factorise(proof, part)
                break
    body = st.body_of(mean)
    return proof.apply("independent", body, budget=QUICK) if is_op(body, "*", "inner") else None


def _groups(proof: Proof, body: Term) -> Iterator[Term]:
    """Each power of one random number times all that multiplies it, whose terms may have no means of their own."""
    p = proof.forms.form(body)
    for factor in (a for a in p.atoms if a.kind in ("var", "entry") and symbols.is_random(lift(a))):
        for exponent, others in p.by_powers(factor).items() if proof.forms.sort(body) == "number" else ():
            if exponent and sum(symbols.is_random(Poly([each])) for each in others) > 1 and _is_alone(proof, factor):
                yield op("*", written(others), written(lift(factor, exponent)))


def _is_alone(proof: Proof, factor: Atom) -> bool:
    return any(factor.name in group for group in proof.forms.claim.independent)


def is_product(proof: Proof, term: Term) -> bool:
    """A product of independent factors has a mean if each has."""
    if not (proof.forms.claim.independent and is_op(term, "expect")):
        return False
    return bool(_factorise(proof, term) or any(_family_facts(proof, term))) and (
        proof.has_value(term) or as_combination(proof, term)
    )


def as_sum(proof: Proof, term: Term) -> tuple[Bind, Term] | None:
    """A finite sum and a rest that is not random, which add up to the term."""
    forms = proof.forms
    random_sums = [leaf for leaf in leaves(term, st.is_finite_sum) if forms.is_random(leaf)]
    if not random_sums or not isinstance(first := random_sums[0], Bind):
        return None
    model = proof.context.apart(replace(first, condition=None))
    pairs, rest = combination(term, lambda t: is_binder(t, "sum") and t.domain == first.domain and forms.is_random(t))
    body = reduce(add, (mul(c, body_at(forms, leaf, model)) for c, leaf in pairs), ZERO)
    return None if forms.is_random(rest) else (replace(model, body=body), rest)


def moment_generating(proof: Proof, total: Bind) -> Compare | None:
    """E exp(sum) as the product of the means, for independent terms."""
    product = replace(total, kind="prod", body=op("exp", total.body))
    fact = proof.apply("independent_product", product)
    shown = fact and proof.inside(
        st.surely(same(product, op("exp", total))), lambda p, _: p.apply("exponential_of_sum", total)
    )
    if fact and shown and proof.apply("equal_bodies", op("expect", product), mean := op("expect", op("exp", total))):
        result = compare(mean, "==", children(fact)[1])
        return result if proof.close(result) else None
    return None


def _all_at_once(proof: Proof, event: Bind) -> Compare | None:
    """Pr(all A_i) as the product of the Pr(A_i)."""
    product = replace(event, kind="prod", body=st.indicator(event.body))
    fact, one = proof.apply("independent_product", product), st.indicator(event)
    shown = fact and proof.inside(st.surely(same(product, one)), lambda p, _: p.apply("indicator_of_all", event))
    if fact and shown and proof.apply("equal_bodies", op("expect", product), op("expect", one)):
        result = compare(op("prob", event), "==", children(fact)[1])
        return result if proof.close(result) else None
    return None


def has_variance(proof: Proof, term: Term) -> bool:
    """The square of a sum of independent terms has a mean if each term has a variance."""
    if not (proof.forms.claim.independent and is_op(term, "expect") and is_op(square := term.args[0], "^")):
        return False
    found = square.args[1] == st.TWO and as_sum(proof, square.args[0])
    return bool(found and proof.apply("independent_sum", found[0])) and as_combination(proof, term)


def _family_facts(proof: Proof, mean: Term) -> Iterator[Compare]:
    """Facts about the mean of a product, an exponential or a square of a sum of symbolic length."""
    for part in outer_parts(st.body_of(mean)):
        match part:
            case Bind("prod") if isinstance(fact := proof.apply("independent_product", part), Compare):
                yield fact
            case Op("if", (Bind("all") as event, st.ONE, st.ZERO)) if chances := _all_at_once(proof, event):
                yield chances
            case Op("exp", (u,)) | Op("^", (Op("e"), u)) if found := as_sum(proof, u):
                if (moments := moment_generating(proof, found[0])) is not None:
                    yield moments
            case Op("^", (u, st.TWO)) if found := as_sum(proof, u):
                if isinstance(fact := proof.apply("independent_sum", found[0]), Compare):
                    worked_out(proof, add(op("expect", found[0]), fact.sides[1]))
                    yield fact


def _means(proof: Proof, goal: Compare) -> list[Term]:
    parts = (as_functional(part) for term in (goal, *relevant(proof, goal, True)) for part in outer_parts(term))
    found = (as_functional(inner) for part in parts for inner in (children(part) if is_op(part, "/") else [part]))
    return list({proof.forms.form(part): part for part in found if is_op(part, "expect")}.values())


def _independent(proof: Proof, goal: Compare) -> bool:
    proof.say("by independence")
    before, facts = len(proof.records), list[Compare]()
    for mean in _means(proof, goal):
        if proof.first_time("factorised", proof.forms.form(mean)):
            if len(children(mean)) > 1:
                proof.apply("irrelevant", mean, budget=QUICK)
            _factorise(proof, mean)
            facts += _family_facts(proof, mean)
    if len(proof.records) == before:
        return False
    if proof.close(goal) or (facts and _at_values(proof, goal)):
        return True
    return any((_with if is_op(fact.sides[0], "variance") else substituted)(proof, goal, fact) for fact in facts)


def _at_values(proof: Proof, goal: Compare) -> bool:
    """Prove a goal that has means inside other functions, with the values that the facts give those means."""
    values: dict[Term, Term] = {}
    for part in (part for part in outer_parts(goal) if is_op(part, *st.AVERAGES)):
        p = eliminated(proof, proof.forms.form(part))
        if all(a.kind != "expect" for a in p.atoms) and proof.close(same(part, written(p))):
            values[part] = written(p)
    new = replaced(goal, values.get)
    return new is not goal and proof.prove(new) and proof.close(goal)


def _with(proof: Proof, goal: Compare, fact: Compare) -> bool:
    """Prove the goal with the multiple of an equation added that cancels the equation's first mean."""
    forms = proof.forms
    own, gap = forms.gap(fact), forms.gap(goal)
    for factor in (a for a in forms.form(fact.sides[0]).atoms if a.kind == "expect" and a in gap.atoms):
        scale, wanted = own.by_powers(factor).get(1), gap.by_powers(factor).get(1)
        if scale and wanted and len(scale) == 1 and factor not in scale.atoms:
            rest = written(eliminated(proof, gap - symbols.times([wanted, symbols.power(scale, -1), own])))
            if proof.exists(rest) and proof.prove(Compare((rest, ZERO), goal.relations)) and proof.close(goal):
                return True
    return False


def _conditional_means(proof: Proof, goal: Compare) -> list[Op]:
    nodes = (
        as_functional(node) for term in (goal, *proof.facts) for node in subterms(term) if is_op(node, *st.AVERAGES)
    )
    found = (node for node in nodes if is_op(node, "expect") and len(node.args) > 1 and st.is_linear(node))
    usable = (node for node in found if proof.forms.names(node) <= proof.context.scope)
    return list({proof.forms.form(node): node for node in usable}.values())


def _tower(proof: Proof, goal: Compare) -> bool:
    """Condition every mean of the goal on what a conditional mean is given, and compare the conditional means."""
    proof.say("by the tower rule")
    forms = proof.forms
    for given in {forms.form(node.args[1]): node.args[1] for node in _conditional_means(proof, goal)}.values():
        if not proof.first_time("conditioned", forms.form(given)):
            continue

        def change(part: Term, given: Term = given) -> Term | None:
            if not is_op(mean := as_functional(part), "expect") or mean.args[1:] == (given,):
                return None
            inner = op("expect", mean.args[0], given)
            fact = None if is_steady(forms, inner, mean.args[0]) else proof.apply("tower", mean, inner)
            return fact and children(fact)[0]

        new = replaced(goal, change)
        for node in _conditional_means(proof, goal):
            _ = proof.has_value(outer := op("expect", node.args[0])) and proof.apply("tower", outer, node)
        if proof.close(goal) or (new is not goal and proof.prove(new) and proof.close(goal)):
            return True
    return False


INDEPENDENCE = Tactic(
    "independence", 1, lambda proof, goal: proof.forms.claim.independent, _independent, is_decisive=True
)
TOWER = Tactic("the tower rule", 1, _conditional_means, _tower, descends=True)
