"""Jensen's inequality from a tangent, for any positive functional. It proves `E[ln(X)] <= ln(E[X])` given `X > 0`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial, reduce
from itertools import islice

from proofs_check.expressions.building import add, div, mul, neg, sub, summands
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic import symbols
from proofs_check.kernel.logic.existence import is_steady
from proofs_check.kernel.logic.laws.convexity import curvature
from proofs_check.kernel.logic.laws.vectors import NORMS
from proofs_check.kernel.logic.statements import ONE, TWO, ZERO, compare, op, with_body
from proofs_check.kernel.polynomials import Poly
from proofs_check.kernel.terms import Bind, Call, Compare, Op, Term, Var, children, rational
from proofs_check.prover.structured.arithmetic import relevant
from proofs_check.prover.structured.proofs import GLANCE, QUICK, SIGN_BUDGET, Proof, under
from proofs_check.prover.structured.shapes import (
    body_at,
    combination,
    exponent_of,
    frame,
    is_binder,
    is_link,
    is_op,
    leaves,
    outer_parts,
    replaced,
    rising,
)
from proofs_check.prover.structured.tactics.chaining import substituted
from proofs_check.prover.structured.tactics.congruence import inner_factors
from proofs_check.prover.structured.tactics.existence import by_points
from proofs_check.prover.structured.tactics.inequalities.cauchy_schwarz import by_square
from proofs_check.prover.structured.tactics.inequalities.functionals import MOST_TRIES, families, has_functional
from proofs_check.prover.structured.tactics.lifting import bodies, lift
from proofs_check.prover.structured.tactics.tactic import Tactic
from proofs_check.prover.structured.writing import written

_LONG_SHOT = 3  # the budget from which a guess at a side is no longer trusted


@dataclass(frozen=True)
class _Curve:
    """`part` is f(u). `at` gives the value and the slope of f at a point, and f stands in `relation` to its tangents.

    f bends that way where its argument stands in the relation `domain` to 0; if that is empty, everywhere.
    """

    part: Term
    u: Term
    at: Callable[[Term], tuple[Term, Term]]
    relation: str
    domain: str = ""


def _curve(proof: Proof, part: Term) -> _Curve | None:
    match part:
        case Op("exp", (u,)) | Op("^", (Op("e"), u)):
            return _Curve(part, u, lambda m: (op("exp", m), op("exp", m)), ">=")
        case Op("ln" | "log2" | "log10" as name, (u,)):
            return _Curve(part, u, partial(_logarithm, name), "<=", ">")
        case Op("abs", (u,)):
            return _Curve(part, u, lambda m: (op("abs", m), op("if", compare(m, ">=", ZERO), ONE, neg(ONE))), ">=")
        case Op("max", (u, st.ZERO) | (st.ZERO, u)):
            return _Curve(part, u, lambda m: (op("max", m, ZERO), st.indicator(compare(m, ">=", ZERO))), ">=")
        case Op("/", (_, u)):
            return _Curve(div(ONE, u), u, lambda m: (div(ONE, m), neg(div(ONE, op("^", m, TWO)))), ">=", ">")
        case Op("sqrt", (u,)):
            return _Curve(part, u, partial(_power, Fraction(1, 2)), "<=", ">=")
        case Op("^", (u, k)) if proof.forms.sort(part) == "number":
            if (q := proof.forms.form(k).number) is None:
                return _unknown_power(proof, part, u, k)
            domain = ">" if q < 0 else "" if q % 2 == 0 else ">="
            curve = _Curve(part, u, partial(_power, Fraction(q)), "<=" if 0 < q < 1 else ">=", domain)
            return None if q in (0, 1) else curve
    return None


def _unknown_power(proof: Proof, part: Term, u: Term, k: Term) -> _Curve | None:
    if not proof.forms.names(k) <= proof.context.scope or proof.forms.is_random(k):
        return None
    for relation, test in ((">=", compare(k, ">=", ONE)), ("<=", Compare((ZERO, k, ONE), ("<=", "<=")))):
        if proof.prove(test, QUICK):
            return _Curve(part, u, lambda m: (op("^", m, k), mul(k, div(op("^", m, k), m))), relation, ">")
    return None


def _tangent_at(proof: Proof, curve: _Curve, m: Term) -> Bind | None:
    """The fact that the tangent at m, on the left, bounds the curve. It is proved once for all points."""
    x, y = (Var(proof.context.fresh(name, st.REALS)) for name in ("u", "v"))
    value, slope = curve.at(y)
    line = compare(add(value, mul(slope, sub(x, y))), "<=" if curve.relation == ">=" else ">=", curve.at(x)[0])
    inside = compare(x, curve.domain, ZERO) if curve.domain else None
    has_slope = compare(y, curve.domain if curve.relation == ">=" else ">", ZERO) if curve.domain else None
    every = Bind("all", y.name, st.REALS, Bind("all", x.name, st.REALS, line, inside), has_slope)
    if has_slope is not None and not proof.prove(proof.forms.put(has_slope, y.name, m), SIGN_BUDGET):
        return None
    fact = proof.instance(every, m) if proof.prove(every, QUICK) else None
    return fact if isinstance(fact, Bind) else None


def _logarithm(name: str, m: Term) -> tuple[Term, Term]:
    return op(name, m), div(ONE if name == "ln" else op(name, Op("e")), m)


def _power(q: Fraction, m: Term) -> tuple[Term, Term]:
    def raised(k: Fraction) -> Term:
        return m if k == 1 else op("sqrt", m) if k == Fraction(1, 2) else op("^", m, rational(k))

    return raised(q), mul(rational(q), raised(q - 1))


def _weight(proof: Proof, model: Term, body: Term, part: Term) -> Term | None:
    """w, if the body has the term w·part; without any steady factor."""
    for _, summand in summands(body):
        if (cofactors := _cofactors(summand, part)) is not None:
            if len(varying := by_points(proof, model, cofactors)) == 1:
                return written(Poly([(next(iter(varying)), 1)]))
            return cofactors
    return None


def _cofactors(term: Term, part: Term) -> Term | None:
    """The term with 1 in the place of one of its factors."""
    match term:
        case _ if term is part:
            return ONE
        case Op("neg", (a,)):
            return _cofactors(a, part)
        case Op("*", (a, b)):
            left, right = _cofactors(a, part), _cofactors(b, part)
            return mul(left, b) if left else mul(a, right) if right else None
        case Op("+" | "-", (a, b)):
            return _cofactors(a, part) or _cofactors(b, part)
        case Op("/", (a, b)):
            return a if part == div(ONE, b) else (top := _cofactors(a, part)) and div(top, b)
    return None


def _jensen(proof: Proof, goal: Compare) -> bool:
    for model, stated in families(proof, goal):
        is_fixed = partial(is_steady, proof.forms, model)
        curves = ((body, _curve(proof, part)) for body in stated for part in outer_parts(body) if not is_fixed(part))
        for body, curve in islice(((body, each) for body, each in curves if each and not is_fixed(each.u)), MOST_TRIES):
            w = (
                None
                if _is_backwards(proof, goal, with_body(model, body), curve)
                else _weight(proof, model, body, curve.part)
            )
            is_new = (
                w and _is_stated(proof, model, mul(w, curve.u), stated) and proof.first_time("jensen", body, curve.part)
            )
            if w and is_new and (fact := _tangent(proof, model, w, curve)) and substituted(proof, goal, fact):
                return True
    return False


def _is_backwards(proof: Proof, goal: Compare, total: Term, curve: _Curve) -> bool:
    """Whether the mean of the curve alone seems to stand on the side that Jensen's inequality does not bound."""
    left, _, right = rising(goal)
    is_alone = st.body_of(total) is curve.part and proof.budget < _LONG_SHOT
    parts = (*inner_factors(left), *inner_factors(right, -1)) if is_alone else ()
    signs = {sign for part, sign in parts if proof.forms.form(part) == proof.forms.form(total)}
    return signs == {1 if curve.relation == ">=" else -1}


def _is_stated(proof: Proof, model: Term, body: Term, stated: list[Term]) -> bool:
    """Whether anything is said of the functional of this body. Without that, only a long search would gain by it."""
    known = {m for each in (ONE, *stated) for m in by_points(proof, model, each)}
    return known.issuperset(by_points(proof, model, body)) or proof.prover.is_thorough()


def _tangent(proof: Proof, model: Term, w: Term, curve: _Curve) -> Compare | None:
    """F[w·f(u)] against F[w]·f(m), where m = F[w·u]/F[w]."""
    part, u, relation = curve.part, curve.u, curve.relation
    mass, moment, total = (with_body(model, mul(w, each)) for each in (ONE, u, part))
    if not all(map(proof.exists, (mass, moment, total))):
        return None
    proof.prover.gather(proof, compare(mass, ">", ZERO))
    if is_one := proof.prove(compare(mass, "==", ONE), GLANCE):
        mass = ONE
    elif not proof.prove(compare(mass, ">", ZERO), 2):
        return None
    value, slope = curve.at(m := moment if is_one else div(moment, mass))
    fact = compare(total, relation, mul(mass, value))

    def by_tangent(inner: Proof, _: Term) -> bool:
        inner.say("by Jensen's inequality, from the tangent at {}", m)
        inner.cite(fact)
        line, bent = mul(w, add(value, mul(slope, sub(u, m)))), mul(w, part)
        low, high = (line, bent) if relation == ">=" else (bent, line)
        if (every := _tangent_at(inner, curve, m)) is None:
            return False

        def at_a_point(point: Proof, goal: Term) -> bool:
            there = point.forms.put(u, model.variable, point.variables[-1]) if isinstance(model, Bind) else u
            return point.instance(every, there) is not None and point.close(goal)

        with inner.limited(QUICK):
            shown = under(inner, st.pointwise(model, compare(low, "<=", high)), at_a_point)
            return shown and lift(inner, model, low, "<=", high) and inner.close(fact)

    if not proof.exists(value):
        return None
    if is_op(part, "sqrt"):  # It has no tangent at 0.
        return fact if by_square(proof, model, w, mul(w, part), mul(w, u)) and proof.close(fact) else None
    return fact if proof.have(fact, by_tangent) else None


def _centres(proof: Proof, goal: Compare) -> list[tuple[Term, Term, Term]]:
    """The goal's bent functions of means that would gain by moving inside: each with the mean of its weight, and its
    argument at a point of that mean.
    """
    left, relation, right = rising(goal)
    found, is_compared = [], relation == "<=" and any(leaves(side, st.is_linear) for side in goal.sides)
    for part, is_low in (*_bent_parts(left, True), *_bent_parts(right, False)) if is_compared else ():
        if isinstance(part, Call):
            bend = curvature(proof.context, part)
            point, is_convex = (part.args[bend[0]], bend[1] == "<=") if bend else (ZERO, None)
        else:
            curve = _curve(proof, part) if any(map(st.is_linear, outer_parts(part))) else None
            point, is_convex = (curve.u, curve.relation == ">=") if curve and curve.part is part else (ZERO, None)
        pairs, rest = combination(point, lambda term: st.is_linear(term) and _is_average(term))
        if is_convex == is_low and len({frame(proof.forms, leaf) for _, leaf in pairs}) == 1:
            first = pairs[0][1]
            model = proof.context.apart(replace(first, condition=None)) if isinstance(first, Bind) else first
            inside = reduce(add, (mul(c, body_at(proof.forms, leaf, model)) for c, leaf in pairs), ZERO)
            if (weight := _chances(proof, goal, model, inside)) is not None:
                share = symbols.times([proof.forms.form(inside), symbols.power(proof.forms.form(weight), -1)])
                found.append((part, with_body(model, weight), add(inside if weight is ONE else written(share), rest)))
    return found


def _is_average(term: Term) -> bool:
    return st.is_finite_sum(term) or is_binder(term, "expect") or is_op(term, "expect")


def _chances(proof: Proof, goal: Compare, model: Term, body: Term) -> Term | None:
    """A factor of the body whose functional is 1, as it is known to be for a mean or for a distribution."""
    if not st.is_finite_sum(model):
        return ONE
    forms = proof.forms
    for fact in relevant(proof, goal, True):
        total, mass = fact.sides if is_link(fact) and fact.relations == ("==",) else (ZERO, ZERO)
        if mass == ONE and st.is_finite_sum(total) and frame(forms, total) == frame(forms, model):
            p = forms.form(weight := body_at(forms, total, model))
            if len(p) == 1 and all(set(own) <= set(m) for own in p.terms for m in forms.form(body).terms):
                return weight
    return None


def _bent_parts(term: Term, is_low: bool) -> Iterator[tuple[Term, bool]]:
    for sign, summand in summands(term):
        for _, part in combination(summand, lambda each: not is_op(each, "+", "-", "neg", "*", "/"))[0]:
            yield part, is_low == (sign > 0)


def _supporting(proof: Proof, part: Term) -> tuple[Bind, Term] | None:
    """The fact that the function lies on one side of a line, with the line on the left; and where they touch."""
    if isinstance(part, Call):
        some = proof.apply("subgradient", part)
        if not isinstance(some, Bind) or (g := proof.choose(some)) is None:
            return None
        every = proof.forms.put(some.body, some.variable, g)
        return (
            (every, part.args[bend[0]])
            if isinstance(every, Bind) and (bend := curvature(proof.context, part))
            else None
        )
    curve = _curve(proof, part)
    line = curve and _tangent_at(proof, curve, curve.u)
    return (line, curve.u) if curve and line else None


def _by_tangents(proof: Proof, goal: Compare) -> bool:
    """f(E[u]) is the mean of f's tangent there, so the goal follows if it holds at each point with f(u) in that place.

    The mean of f(u) need not exist.
    """
    forms, centres = proof.forms, _centres(proof, goal)
    model = centres[0][1]
    lines: dict[Term, Term] = {}
    lemmas: list[tuple[Bind, Term]] = []
    for part, own, inside in centres:
        if (
            forms.form(own) == forms.form(model)
            and frame(forms, own) == frame(forms, model)
            and (found := _supporting(proof, part))
        ):
            u = body_at(forms, with_body(own, inside), model)
            line = forms.put(children(found[0].body)[0], found[0].variable, u)
            lines[part] = with_body(model, mul(st.body_of(model), line))
            lemmas.append((found[0], u))
            proof.say("by Jensen's inequality, from the tangent at {}", found[1])
    linear = replaced(goal, lines.get)
    if not lines or not is_link(linear) or (first := next(bodies(proof, linear, model), None)) is None:
        return False
    functional, low, high = first

    def at_a_point(point: Proof, there: Term) -> bool:
        curves: dict[Term, Term] = {}
        for every, u in lemmas:
            u = forms.put(u, model.variable, point.variables[-1]) if isinstance(model, Bind) else u
            if (fact := point.instance(every, u)) is None:
                return False
            curves[children(fact)[0]] = children(fact)[1]
        return point.prove(replaced(there, curves.get)) and point.close(there)

    if not under(proof, st.pointwise(functional, compare(low, "<=", high)), at_a_point):
        return False
    proof.cite(goal)
    return lift(proof, functional, low, "<=", high) and proof.close(goal)


def _roots(proof: Proof, goal: Compare) -> list[Term]:
    """The roots of second moments on the larger side, where the smaller has a mean."""
    left, relation, right = rising(goal)
    roots: list[Term] = [part for part in outer_parts(right) if is_op(part, "sqrt") and is_op(part.args[0], "expect")]
    squares = [root for root in roots if is_op(body := st.body_of(children(root)[0]), "^") and body.args[1] == TWO]
    return squares if len(roots) == 1 and relation == "<=" and leaves(left, st.is_linear) else []


def _by_first_moment(proof: Proof, goal: Compare) -> bool:
    """sqrt(E[U²]) >= E|U|, which can be compared point by point."""
    (root,) = _roots(proof, goal)
    (mean,) = children(root)
    u = children(square := st.body_of(mean))[0]
    first = with_body(mean, size := u if is_op(u, "abs", *NORMS) else op("abs", u))
    if not (proof.exists(first) and proof.prove(replaced(goal, {root: first}.get))):
        return False
    return by_square(proof, mean, ONE, size, square) and proof.close(compare(first, "<=", root)) and proof.close(goal)


def _linearised(proof: Proof, goal: Compare) -> dict[Term, Term]:
    """U - 1 for each ln U on the smaller side and 1 + U for each exp U on the larger, where U has an aggregate."""
    left, relation, right = rising(goal)
    found: dict[Term, Term] = {}
    for part, is_low in (*_bent_parts(left, True), *_bent_parts(right, False)) if relation != "==" else ():
        u = children(part)[0] if is_low and is_op(part, "ln") else None if is_low else exponent_of(part)
        if u is not None and leaves(u, st.is_linear):
            found[part] = (sub if is_low else add)(u, ONE)
    return found


def _to_first_order(proof: Proof, goal: Compare) -> bool:
    lines = _linearised(proof, goal)
    if not proof.prove(replaced(goal, lines.get)):
        return False
    facts = (compare(part, "<=" if is_op(part, "ln") else ">=", line) for part, line in lines.items())
    return all(map(proof.close, facts)) and proof.close(goal)


ROOTS = Tactic("the first moment", 1, _roots, _by_first_moment, descends=True)
FIRST_ORDER = Tactic("ln(x) <= x - 1", 1, _linearised, _to_first_order, descends=True)
TANGENTS = Tactic("Jensen's inequality", 1, _centres, _by_tangents, descends=True)
JENSEN = Tactic("Jensen's inequality", 1, has_functional, _jensen)
