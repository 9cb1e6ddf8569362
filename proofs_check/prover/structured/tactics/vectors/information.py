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
from proofs_check.kernel.terms import Bind, Compare, Term, Var, children, rational, subterms
from proofs_check.prover.structured.arithmetic import relevant
from proofs_check.prover.structured.proofs import GLANCE, QUICK, Proof, under
from proofs_check.prover.structured.shapes import combination, frame, is_op, outer_parts, rising
from proofs_check.prover.structured.spelling import is_named
from proofs_check.prover.structured.tactics.lifting import lift
from proofs_check.prover.structured.tactics.tactic import Tactic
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
    groups: list[list[tuple[Term, Term]]] = [pairs, [pair for pair in pairs if _has_logarithm(pair[1])]]
    groups += [[(ONE, total)] for total in own if is_alike(total)]
    seen = set()
    for group in groups:
        bodies = (mul(c, _body(proof, leaf, model)) for c, leaf in group)
        found = _read(proof, model, reduce(add, bodies, ZERO))
        if found and (key := forms.form(found.body)) not in seen:
            seen.add(key)
            yield found


def _body(proof: Proof, total: Term, model: Bind) -> Term:
    assert isinstance(total, Bind)
    return proof.forms.put(total.body, total.variable, Var(model.variable))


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
    scale = Poly([(tuple(item for item in monomial if x not in item[0].variables), max(c, -c))])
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
    for name in (each for x in names if forms.sort(x) == "number" for each in (x, sub(ONE, x))):
        if proof.prove(compare(mass, "==", name), GLANCE):
            mass = name
            break
    return mass if proof.prove(compare(mass, ">", ZERO), _SIGN_BUDGET) else None


def _lemma(proof: Proof, statement: Callable[..., Term], *values: Term) -> bool:
    """Learn a scalar statement at positive values, each of which the scalar prover sees as one variable."""
    names = [Var(proof.context.fresh(name, st.REALS)) for name in "uvw"[: len(values)]]
    lemma = statement(*names)
    for x in reversed(names):
        lemma = Bind("all", x.name, st.REALS, lemma, compare(x, ">", ZERO))
    fact: Term | None = lemma if proof.prove(lemma) else None
    for value in values:
        fact = proof.instance(fact, value)
    return fact is not None


def _summed(
    proof: Proof, each: Divergence, s: Term, bound: Callable[..., Term], prepare: Callable[..., bool]
) -> Compare | None:
    """The sum of bound(a, b, s) is at most that of the body, as `prepare` shows where a is positive."""
    low = bound(each.a, each.b, s)

    def at_a_point(point: Proof, goal: Term) -> bool:
        a, b, body = (point.forms.put(t, each.model.variable, point.variables[-1]) for t in (each.a, each.b, each.body))

        def if_positive(inner: Proof, goal: Term) -> bool:
            found = prepare(inner, a, b, s) and inner.prove(st.same(body, _relative(a, b)))
            return found and inner.close(goal)

        is_positive = compare(a, ">", ZERO)
        point.prover.gather(point, goal)
        if point.prove(is_positive):
            return if_positive(point, goal)
        return point.by_cases(is_positive, goal, if_positive)

    with proof.limited(QUICK):
        if proof.exists(s) and under(proof, st.pointwise(each.model, compare(low, "<=", each.body)), at_a_point):
            return (
                compare(each.over(low), "<=", each.over(each.body))
                if lift(proof, each.model, low, "<=", each.body)
                else None
            )
    return None


def _tangent(a: Term, b: Term, s: Term) -> Term:
    return sub(mul(a, add(ONE, op("ln", s))), mul(s, b))


def _parabola(a: Term, b: Term, s: Term) -> Term:
    return add(sub(mul(s, op("abs", sub(a, b))), div(mul(power(s, TWO), add(a, mul(TWO, b))), rational(6))), sub(a, b))


def _relative(a: Term, b: Term) -> Term:
    return mul(a, op("ln", div(a, b)))


def _below_tangent(proof: Proof, a: Term, b: Term, s: Term) -> bool:
    return _lemma(proof, lambda u, v, w: compare(_tangent(u, v, w), "<=", _relative(u, v)), a, b, s)


def _below_parabola(proof: Proof, a: Term, b: Term, s: Term) -> bool:
    def peak(u: Term, v: Term) -> Term:
        return add(div(mul(rational(3), power(sub(u, v), TWO)), mul(TWO, add(u, mul(TWO, v)))), sub(u, v))

    is_below = _lemma(proof, lambda u, v, w: compare(_parabola(u, v, w), "<=", peak(u, v)), a, b, s)
    return is_below and _lemma(proof, lambda u, v: compare(peak(u, v), "<=", _relative(u, v)), a, b)


def _log_sum(proof: Proof, each: Divergence) -> bool:
    """A·ln(A/B) is at most the sum, where A and B are the sums of a and b."""
    if (first := _mass(proof, each, each.a)) is None or (second := _mass(proof, each, each.b)) is None:
        return False
    s = div(first, second)

    def by_tangents(inner: Proof, goal: Term) -> bool:
        inner.say("by the log-sum inequality")
        inner.cite(goal)
        balance = st.same(first, mul(s, second))
        if not (inner.prove(balance) and inner.prove(compare(s, ">", ZERO))):
            return False
        rows = [(add(ONE, op("ln", s)), [st.same(each.over(each.a), first)]), (s, [st.same(second, each.over(each.b))])]
        bound = _summed(inner, each, s, _tangent, _below_tangent)
        return bound is not None and inner.linear(goal, [*rows, (ONE, [balance]), (neg(ONE), [bound])])

    return proof.have(compare(each.over(each.body), ">=", mul(first, op("ln", s))), by_tangents)


def _pinsker(proof: Proof, each: Divergence) -> bool:
    """Half the square of the sum of |a - b| is at most the sum, for distributions a and b."""
    if _mass(proof, each, each.a) != ONE or _mass(proof, each, each.b) != ONE:
        return False
    distance = each.over(op("abs", sub(each.a, each.b)))
    fact, is_apart = compare(div(power(distance, TWO), TWO), "<=", each.over(each.body)), compare(distance, ">", ZERO)

    def by_parabolas(inner: Proof, goal: Term) -> bool:
        return _summed(inner, each, distance, _parabola, _below_parabola) is not None and inner.close(goal)

    def by_cases(inner: Proof, goal: Term) -> bool:
        inner.say("by Pinsker's inequality")
        inner.cite(goal)
        if not (inner.prove(compare(distance, ">=", ZERO), _SIGN_BUDGET) and _log_sum(inner, each)):
            return False
        return inner.by_cases(is_apart, goal, by_parabolas)

    return proof.have(fact, by_cases)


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


def _is_bound_on_logarithms(proof: Proof, goal: Compare) -> bool:
    return goal.relations != ("==",) and bool(_logarithmic_sums(proof, goal))


DIVERGENCE = Tactic("the log-sum inequality", 1, _is_bound_on_logarithms, _by_divergence)
