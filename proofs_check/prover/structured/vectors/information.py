"""Bound a sum of terms a·ln(a/b) from below, by a family of bounds at each point and the best member of that family.

Tangents give the log-sum inequality, and with it those of Gibbs and of Donsker and Varadhan, and data processing.
Parabolas give Pinsker's. It proves `sum(p[i]*ln(p[i]/q[i])) >= 0` for positive p and q that add up to 1.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import reduce

from proofs_check.expressions.building import add, div, mul, neg, power, sub
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic import symbols
from proofs_check.kernel.logic.statements import ONE, TWO, ZERO, compare, op, with_body
from proofs_check.kernel.polynomials import Atom, Monomial, Poly
from proofs_check.kernel.terms import Bind, Compare, Op, Term, Var, children, map_children, rational, subterms
from proofs_check.prover.structured.arithmetic import relevant
from proofs_check.prover.structured.proofs import GLANCE, QUICK, Proof
from proofs_check.prover.structured.shapes import body_at, combination, frame, is_op, outer_parts, replaced, rising
from proofs_check.prover.structured.tactics.lifting import lift
from proofs_check.prover.structured.tactics.tactic import Tactic
from proofs_check.prover.structured.vectors.spelling import is_named
from proofs_check.prover.structured.writing import written

_SIGN_BUDGET = 2  # A sum is positive by one lift.


@dataclass(frozen=True)
class Divergence:
    """At each point of the model, `body` is a·ln(a/b)."""

    model: Bind
    body: Term
    a: Term
    b: Term

    def over(self, body: Term) -> Term:
        return with_body(self.model, body)


def _has_logarithm(term: Term) -> bool:
    return st.is_finite_sum(term) and any(is_op(part, "ln") for part in outer_parts(st.body_of(term)))


def _logarithmic_sums(proof: Proof, goal: Term) -> list[Bind]:
    return [part for part in outer_parts(goal) if isinstance(part, Bind) and _has_logarithm(part)]


def _divergences(proof: Proof, goal: Compare) -> Iterator[Divergence]:
    """All the goal's sums taken together, then those with logarithms, then each of these alone."""
    forms, (left, _, right) = proof.forms, rising(goal)
    own = _logarithmic_sums(proof, goal)
    model = proof.context.apart(own[0])

    def is_alike(term: Term) -> bool:
        return st.is_finite_sum(term) and forms.shape(with_body(term, ZERO)) == forms.shape(with_body(model, ZERO))

    pairs = combination(sub(right, left), is_alike)[0]
    groups = [pairs, [pair for pair in pairs if _has_logarithm(pair[1])], *([(ONE, t)] for t in own if is_alike(t))]
    seen = set()
    for group in groups:
        bodies = (mul(c, body_at(forms, replace(leaf, condition=None), model)) for c, leaf in group)  # type: ignore[call-arg]
        for sign in (1, -1) if len(group) == 1 else (1,):
            body = reduce(add, bodies if sign > 0 else [neg(st.body_of(model))], ZERO)
            if (found := _read(proof, model, body)) and (key := forms.form(found.body)) not in seen:
                seen.add(key)
                yield found


def _read(proof: Proof, model: Bind, body: Term) -> Divergence | None:
    """The body, without its steady factor and its terms that are no multiples of a, as a·ln(a/b)."""
    forms = proof.forms
    (x,) = forms.form(Var(model.variable)).atoms
    p = forms.form(body)
    logarithms = [a for a in p.atoms if is_named(a, "ln") and x in a.variables]
    if not logarithms or len(cofactor := p.by_powers(logarithms[0]).get(1, Poly())) != 1:
        return None
    ((monomial, c),) = cofactor
    weight = tuple(item for item in monomial if x in item[0].variables and symbols.sort_of(item[0]) != "statement")
    scale = Poly([(tuple(item for item in monomial if x not in item[0].variables), abs(c))])
    unit = symbols.times([p, symbols.power(scale, -1)])
    others = Poly((m, d) for m, d in unit if not set(weight) <= set(m))
    exponent = Poly((_without(m, weight), d) for m, d in unit - others)
    b = symbols.times([Poly([(weight, 1)]), symbols.exponential(-exponent)])
    if not weight or any(a.kind == "exp" and _mentions_logarithm(a) for a in b.atoms):
        return None
    return Divergence(model, sub(div(body, written(scale)), written(others)), written(Poly([(weight, 1)])), written(b))


def _without(monomial: Monomial, weight: Monomial) -> Monomial:
    return tuple(item for item in monomial if item not in weight and symbols.sort_of(item[0]) != "statement")


def _mentions_logarithm(factor: Atom) -> bool:
    return any(is_named(a, "ln") for a in factor.args[0].atoms)


def _mass(proof: Proof, each: Divergence, body: Term) -> Term | None:
    """The sum of the body, or the 1 or the name that it is known to equal. It is positive."""
    forms, mass = proof.forms, each.over(body)
    if not proof.exists(mass):
        return None
    proof.prover.gather(proof, compare(mass, ">", ZERO))
    if proof.prove(compare(mass, "==", ONE), GLANCE):
        return ONE
    names = [side for fact in relevant(proof, mass) for side in children(fact) if isinstance(side, Var)]
    for name in (each for name in names if forms.sort(name) == "number" for each in (name, sub(ONE, name))):
        if proof.prove(compare(mass, "==", name), GLANCE):
            mass = name
            break
    return mass if proof.prove(compare(mass, ">", ZERO), _SIGN_BUDGET) else None


def _best(proof: Proof, each: Divergence, bound: Callable[[Term], Term], best: Term, is_positive: bool) -> bool:
    """Learn that the sum of bound(best) is at most that of the body. The scalar prover sees `best` as one variable."""
    s = Var(proof.context.fresh("s", st.REALS))
    below = compare(each.over(bound(s)), "<=", each.over(each.body))
    every = Bind("all", s.name, st.REALS, below, compare(s, ">" if is_positive else ">=", ZERO))

    def by_lifting(inner: Proof, goal: Term) -> bool:
        if st.unwrap(goal) is not None:
            return inner.inside(goal, by_lifting)
        low, high = children(goal)
        assert isinstance(low, Bind) and isinstance(high, Bind)
        return lift(inner, low, low.body, "<=", body_at(inner.forms, replace(high, condition=None), low))

    with proof.limited(QUICK):
        if not (proof.exists(best) and by_lifting(proof, every)):
            return False
        instance = proof.apply("instance", every, best)
        return instance is not None and proof.apply("detach", instance, budget=_SIGN_BUDGET) is not None


def _log_sum(proof: Proof, each: Divergence) -> bool:
    """A·ln(A/B) is at most the sum, where A and B are the sums of a and b."""
    if (first := _mass(proof, each, each.a)) is None or (second := _mass(proof, each, each.b)) is None:
        return False
    ratio = div(first, second)

    def by_tangents(inner: Proof, goal: Term) -> bool:
        inner.say("by the log-sum inequality")
        found = _best(inner, each, lambda s: sub(mul(each.a, add(ONE, op("ln", s))), mul(s, each.b)), ratio, True)
        return found and inner.close(goal)

    return proof.have(compare(mul(first, op("ln", ratio)), "<=", each.over(each.body)), by_tangents)


def _pinsker(proof: Proof, each: Divergence) -> bool:
    """Half the square of the sum of |a - b| is at most the sum, for distributions a and b."""
    if _mass(proof, each, each.a) != ONE or _mass(proof, each, each.b) != ONE:
        return False
    a, b, gap = each.a, each.b, op("abs", sub(each.a, each.b))
    spread = div(add(a, mul(TWO, b)), rational(3))

    def parabola(s: Term) -> Term:
        return add(sub(mul(s, gap), mul(div(power(s, TWO), TWO), spread)), sub(a, b))

    def by_parabolas(inner: Proof, goal: Term) -> bool:
        inner.say("by Pinsker's inequality")
        square = compare(power(sub(a, b), TWO), "<=", mul(mul(TWO, spread), sub(each.body, sub(a, b))))
        if not inner.prove(st.pointwise(each.model, square), QUICK):
            return False
        distance = each.over(gap)
        is_signed = inner.prove(compare(distance, ">=", ZERO), _SIGN_BUDGET)
        return is_signed and _best(inner, each, parabola, distance, False) and inner.close(goal)

    return proof.have(compare(div(power(each.over(gap), TWO), TWO), "<=", each.over(each.body)), by_parabolas)


def _events(proof: Proof, goal: Compare, model: Bind) -> Iterator[Term]:
    """The conditions that pick out the parts of the range over which the goal and the facts have other sums."""
    forms = proof.forms
    parts = [part for term in (goal, *relevant(proof, goal, True)) for part in outer_parts(term)]
    found = {}
    for part in (part for part in parts if isinstance(part, Bind) and st.is_finite_sum(part)):
        if frame(forms, part) != frame(forms, model):
            wider = proof.apply("extend", part, model.domain, budget=_SIGN_BUDGET)
            part = children(wider)[1] if wider else part  # type: ignore[assignment]
        if frame(forms, part) == frame(forms, model) and part.condition is not None:
            condition = forms.put(part.condition, part.variable, Var(model.variable))
            found[forms.form(condition)] = condition
    yield from found.values()


def _by_divergence(proof: Proof, goal: Compare) -> bool:
    for each in _divergences(proof, goal):
        if not proof.first_time("divergence", proof.forms.form(each.over(each.body))):
            continue
        if any(is_op(part, "abs") for part in subterms(goal)) and _pinsker(proof, each) and proof.close(goal):
            return True
        for event in _events(proof, goal, each.model) if each.model.condition is None else ():
            halves = [replace(each, model=replace(each.model, condition=c)) for c in (event, st.negation(event))]
            if all(_log_sum(proof, half) for half in halves) and proof.close(goal):
                return True
        if _log_sum(proof, each) and proof.close(goal):
            return True
    return False


def _split(term: Term) -> Term:
    """With each logarithm of a product written as a sum of logarithms."""
    match term:
        case Op("ln", (Op("*" | "/" as name, (a, b)),)):
            return (add if name == "*" else sub)(_split(op("ln", a)), _split(op("ln", b)))
        case Op("ln", (one,)) if one == ONE:
            return ZERO
    return map_children(term, _split)


def _splittable(proof: Proof, goal: Compare) -> list[Term]:
    """Sums of sums, whose terms may then factor."""
    sums = [part for part in outer_parts(goal) if st.is_finite_sum(part) and _split(part) != part]
    return sums if any(st.is_finite_sum(inner) for part in sums for inner in outer_parts(st.body_of(part))) else []


def _by_splitting(proof: Proof, goal: Compare) -> bool:
    sums = {part: _split(part) for part in _splittable(proof, goal)}
    other = replaced(goal, sums.get)
    return all(proof.prove(st.same(*pair)) for pair in sums.items()) and proof.prove(other) and proof.close(goal)


def _is_bound_on_logarithms(proof: Proof, goal: Compare) -> bool:
    return goal.relations != ("==",) and bool(_logarithmic_sums(proof, goal))


DIVERGENCE = Tactic("the log-sum inequality", 1, _is_bound_on_logarithms, _by_divergence)
SPLIT_LOGARITHMS = Tactic("splitting logarithms", 1, _splittable, _by_splitting)
