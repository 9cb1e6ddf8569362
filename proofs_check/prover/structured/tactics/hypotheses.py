"""Carry pointwise hypotheses over to sums, means and products, and give aggregates their signs.

It proves `sum(g[t]) <= f[1] - f[T+1]` given `all(g[t] <= f[t] - f[t+1])`, and `Var(X) <= 1/4` given `0 <= X <= 1`.
"""

from __future__ import annotations

from dataclasses import replace
from itertools import islice

from proofs_check.expressions.building import mul, sub
from proofs_check.kernel import polynomials
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.statements import ZERO, compare, op, with_body
from proofs_check.kernel.terms import Bind, Call, Compare, Entry, Term, Var, children, subterms
from proofs_check.prover.structured.arithmetic import relevant
from proofs_check.prover.structured.proofs import GLANCE, QUICK, Proof
from proofs_check.prover.structured.shapes import body_at, exponent_of, is_binder, is_link, is_op, outer_parts, rising
from proofs_check.prover.structured.tactics.chaining import aggregates, chain, substituted
from proofs_check.prover.structured.tactics.existence import bounds_of
from proofs_check.prover.structured.tactics.lifting import bodies, lift
from proofs_check.prover.structured.tactics.ranges import sums_in
from proofs_check.prover.structured.tactics.tactic import Tactic
from proofs_check.prover.structured.writing import written

_MOST_SUMMED = 3


def _families(term: Term) -> set[str]:
    return {node.name for node in subterms(term) if isinstance(node, Entry | Call)}


def _summable(proof: Proof, goal: Compare) -> list[tuple[Bind, Compare]]:
    """Each sum of the goal with each hypothesis that relates its terms to others of the goal's, in its variable."""
    forms, found = proof.forms, []
    every = [h for h in forms.claim.given if is_binder(h, "all") and h.condition is None and is_link(h.body)]
    for total in {forms.form(total.domain): total for total in sums_in(proof, goal, ["sum"])}.values():
        model = proof.context.apart(replace(total, condition=None))
        for fact in every:
            shared = _families(fact.body) & _families(goal)
            if len(shared) > 1 and proof.first_time("summed", forms.shape(fact), forms.form(model.domain)):
                link = forms.put(fact.body, fact.variable, Var(model.variable))
                found += [(model, link)] if is_link(link) and forms.sort(link.sides[0]) == "number" else []
    return found[:_MOST_SUMMED]


def _sum_up(proof: Proof, goal: Compare) -> bool:
    proof.say("by summing a hypothesis")
    facts = []
    for model, link in _summable(proof, goal):
        low, relation, high = rising(link)
        with proof.limited(QUICK):
            if relation != "!=" and lift(proof, model, low, relation := "==" if relation == "==" else "<=", high):
                facts.append(compare(with_body(model, low), relation, with_body(model, high)))
    return bool(facts) and (proof.close(goal) or chain(proof, goal, facts))


def _almost_sure(proof: Proof, goal: Compare) -> list[Compare]:
    """The hypotheses that compare two random numbers, one of which the goal has the mean of."""
    forms = proof.forms
    bodies = {forms.form(part.args[0]) for part in outer_parts(goal) if is_op(part, "expect") and len(part.args) == 1}
    wrapped = (st.unwrap(hypothesis) for hypothesis in (forms.claim.given if bodies else ()))
    stated = (*forms.claim.given, *(each[1] for each in wrapped if each and each[0] == st.OUTCOME))
    links = (link for link in stated if is_link(link) and link.relations != ("!=",))
    links = (link for link in links if all(map(forms.is_random, link.sides)) and forms.sort(link.sides[0]) == "number")
    return [link for link in links if not bodies.isdisjoint(map(forms.form, link.sides))][:_MOST_SUMMED]


def _take_means(proof: Proof, goal: Compare) -> bool:
    proof.say("by taking the mean of a hypothesis")
    for low, relation, high in map(rising, _almost_sure(proof, goal)):
        with proof.limited(QUICK):
            is_lifted = lift(proof, op("expect", low), low, "==" if relation == "==" else "<=", high)
        if is_lifted and proof.close(goal):
            return True
    return False


def _signs(proof: Proof, goal: Compare) -> bool:
    """The scalar prover knows nothing of an aggregate until it is told."""
    forms, before = proof.forms, len(proof.records)
    own = aggregates(proof, goal)
    for part in aggregates(proof, st.both(goal, *relevant(proof, goal))):
        if is_op(part, "prob") or not proof.first_time("tried", "sign", forms.form(part)):
            continue
        is_summed = is_binder(part, "sum") and proof.apply("bounds_terms", part, budget=QUICK)
        if is_summed and own == [part] and proof.close(goal):
            return True
        sign = compare(part, ">=", ZERO)
        if forms.gap(sign).primitive[1] != forms.gap(goal).primitive[1] and proof.prove(sign, QUICK):
            _ = (goal.relations[0] in "<>" or proof.prover.is_thorough()) and proof.prove(
                compare(part, ">", ZERO), QUICK
            )
    for factor in forms.gap(goal).atoms:
        if factor.kind == "expect" and len(factor.args) == 2 and len(factor.args[1].atoms) == 1:
            _bounded_moments(proof, written(polynomials.lift(factor.args[1].atoms[0])))
    return len(proof.records) > before and proof.close(goal)


def _bounded_moments(proof: Proof, x: Term) -> None:
    """If a <= X <= b, then X - a, b - X and their product have means that are not negative."""
    if (
        proof.forms.sort(x) == "number"
        and not is_op(x, "if")
        and proof.first_time("moments", x)
        and (ends := bounds_of(proof, x))
    ):
        above, below = sub(x, ends[0]), sub(ends[1], x)
        with proof.limited(QUICK):
            for body in (above, below, mul(above, below)):
                lift(proof, op("expect", x), ZERO, "<=", body)


def _factor_bounds(proof: Proof, product: Bind, goal: Compare) -> list[Term]:
    """Bodies that may bound the product's: those of other products, and other sides of hypotheses."""
    forms, x = proof.forms, Var(product.variable)
    others = [forms.put(p.body, p.variable, x) for p in sums_in(proof, goal, ["prod"]) if p.domain == product.domain]
    for fact in proof.facts:
        if is_binder(fact, "all") and is_link(link := forms.put(fact.body, fact.variable, x)):
            low, _, high = rising(link)
            others += [high] if forms.form(low) == forms.form(product.body) else []
    total = replace(product, kind="sum", body=ZERO)
    for part in outer_parts(rising(goal)[2]):
        if (exponent := exponent_of(part)) is not None:
            shares = islice(bodies(proof, compare(total, "<=", exponent), total), 1)
            others += [op("exp", body_at(forms, with_body(model, share), total)) for model, _, share in shares]
        elif is_op(part, "^") and forms.form(part.args[1]).number is None:
            others.append(part.args[0])
    return [body for body in others if forms.form(body) != forms.form(product.body)]


def _simpler(proof: Proof, product: Bind) -> Term:
    """A product of exponentials as one, and one of equal factors as a power."""
    if (exponent := exponent_of(product.body)) is not None:
        total = replace(product, kind="sum", body=exponent)
        return op("exp", total) if proof.exists(total) and proof.apply("exponential_of_sum", total) else product
    if proof.apply("constant_product", product, budget=QUICK) is None:
        return product
    power = op("^", product.body, op("size", product.domain))
    count = proof.apply("count", product.domain, budget=GLANCE)
    fact = count and proof.apply(
        "congruence", power, op("^", product.body, written(proof.forms.form(children(count)[1])))
    )
    return children(fact)[1] if fact else power


def _products(proof: Proof, goal: Compare) -> bool:
    proof.say("factor by factor")
    left, relation, _ = rising(goal)
    for product in map(proof.context.apart, sums_in(proof, goal if relation == "==" else left, ["prod"])):
        if proof.forms.sort(product) != "number":
            continue
        if (own := _simpler(proof, product)) is not product and substituted(proof, goal, compare(product, "==", own)):
            return True
        for body in _factor_bounds(proof, product, goal):
            larger = replace(product, body=body)
            if relation == "==":
                related = proof.apply("equal_bodies", product, larger)
            else:
                related = proof.apply("lift_product", product, larger) if proof.exists(larger) else None
            if related and substituted(proof, goal, compare(product, "<=", _simpler(proof, larger))):
                return True
    for product in map(proof.context.apart, sums_in(proof, goal, ["prod"])):
        _simpler(proof, product)
    return proof.close(goal)


def _can_sum(proof: Proof, goal: Compare) -> bool:
    has_sum = any(is_binder(part, "sum") for part in outer_parts(goal))
    return has_sum and any(is_binder(h, "all") and len(_families(h)) > 1 for h in proof.forms.claim.given)


SUM_UP = Tactic("summing a hypothesis", 1, _can_sum, _sum_up, descends=True)
TAKE_MEANS = Tactic("the mean of a hypothesis", 1, _almost_sure, _take_means)
SIGNS = Tactic("the signs of aggregates", 1, lambda p, goal: goal.relations != ("==",) and aggregates(p, goal), _signs)
PRODUCTS = Tactic("comparing products", 1, lambda proof, goal: sums_in(proof, goal, ["prod"]), _products, descends=True)
