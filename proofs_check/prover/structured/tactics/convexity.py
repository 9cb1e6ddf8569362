"""Jensen's inequality from a tangent, and the Cauchy-Schwarz inequality from a square, for any positive functional.

They prove `E[ln(X)] <= ln(E[X])` given `X > 0`, and `sum(a[i]*b[i])^2 <= sum(a[i]^2)*sum(b[i]^2)`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations

from proofs_check.expressions.building import add, div, mul, neg, sub, summands
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic import symbols
from proofs_check.kernel.logic.existence import is_steady
from proofs_check.kernel.logic.statements import ONE, TWO, ZERO, compare, op, with_body
from proofs_check.kernel.polynomials import Poly, Rational
from proofs_check.kernel.terms import Bind, Compare, Op, Term, Var, children, map_children, rational
from proofs_check.prover.structured.arithmetic import relevant
from proofs_check.prover.structured.proofs import GLANCE, QUICK, Proof, under
from proofs_check.prover.structured.shapes import as_functional, body_at, frame, is_op, outer_parts, replaced, rising
from proofs_check.prover.structured.tactics.chaining import substituted
from proofs_check.prover.structured.tactics.existence import by_points
from proofs_check.prover.structured.tactics.lifting import lift
from proofs_check.prover.structured.tactics.tactic import Tactic
from proofs_check.prover.structured.writing import written

_MOST_TRIES = 6
#: A function's value and slope at a point.
Curve = Callable[[Term], tuple[Term, Term]]


def families(proof: Proof, goal: Compare) -> Iterator[tuple[Term, list[Term]]]:
    """Each functional of the goal, with the bodies that the goal and the facts apply it to, the goal's first."""
    forms = proof.forms

    def applied(term: Term) -> list[Term]:
        parts = (as_functional(part) for part in outer_parts(term))
        found = [inner for part in parts for inner in (children(part) if is_op(part, "/") else [part])]
        return [part for part in map(as_functional, found) if st.is_linear(part) and forms.sort(part) == "number"]

    own, others = applied(goal), [part for fact in relevant(proof, goal, True) for part in applied(fact)]
    for key, first in {frame(forms, part): part for part in own}.items():
        model = proof.context.apart(replace(first, condition=None)) if isinstance(first, Bind) else first
        bodies = [body_at(forms, part, model) for part in (*own, *others) if frame(forms, part) == key]
        yield model, list({forms.form(body): body for body in bodies}.values())


def _curves(proof: Proof, body: Term) -> Iterator[tuple[Term, Term, Curve, str]]:
    """Parts f(u) of a body: the part, u, the value and slope of f at a point, and how f compares with its tangents."""
    for part in outer_parts(body):
        match part:
            case Op("exp", (u,)) | Op("^", (Op("e"), u)):
                yield part, u, lambda m: (op("exp", m), op("exp", m)), ">="
            case Op("ln" | "log2" | "log10" as name, (u,)):
                yield part, u, partial(_logarithm, name), "<="
            case Op("abs", (u,)):
                yield part, u, lambda m: (op("abs", m), op("if", compare(m, ">=", ZERO), ONE, neg(ONE))), ">="
            case Op("max", (u, v)) if v == ZERO or u == ZERO:
                yield part, add(u, v), lambda m: (op("max", m, ZERO), st.indicator(compare(m, ">=", ZERO))), ">="
            case Op("/", (_, u)):
                yield div(ONE, u), u, lambda m: (div(ONE, m), neg(div(ONE, op("^", m, TWO)))), ">="
            case Op("sqrt", (u,)):
                yield part, u, partial(_power, Fraction(1, 2)), "<="
            case Op("^", (u, k)) if (q := _number(proof, k)) is not None and q not in (0, 1):
                yield part, u, partial(_power, Fraction(q)), "<=" if 0 < q < 1 else ">="


def _is_curved_everywhere(proof: Proof, part: Term) -> bool:
    if is_op(part, "^") and (q := _number(proof, part.args[1])) is not None:
        return q > 0 and q % 2 == 0
    return is_op(part, "exp", "^", "abs", "max")


def _number(proof: Proof, term: Term) -> Rational | None:
    return proof.forms.form(term).number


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
    for model, bodies in families(proof, goal):
        curves = [(body, *curve) for body in bodies for curve in _curves(proof, body)]
        for body, part, u, tangent, relation in [c for c in curves if not is_steady(proof.forms, model, c[2])][
            :_MOST_TRIES
        ]:
            if (w := _weight(proof, model, body, part)) is None or not proof.first_time("jensen", body, part):
                continue
            if (fact := _tangent(proof, model, w, part, u, tangent, relation)) and substituted(proof, goal, fact):
                return True
    return False


def _tangent(proof: Proof, model: Term, w: Term, part: Term, u: Term, tangent: Curve, relation: str) -> Compare | None:
    """F[w·f(u)] against F[w]·f(m), where m = F[w·u]/F[w]."""
    mass, moment, total = (with_body(model, mul(w, each)) for each in (ONE, u, part))
    if not all(map(proof.exists, (mass, moment, total))):
        return None
    proof.prover.gather(proof, compare(mass, ">", ZERO))
    if is_one := proof.prove(compare(mass, "==", ONE), GLANCE):
        mass = ONE
    elif not proof.prove(compare(mass, ">", ZERO), 2):
        return None
    value, slope = tangent(m := moment if is_one else div(moment, mass))
    fact = compare(total, relation, mul(mass, value))

    def by_tangent(inner: Proof, _: Term) -> bool:
        inner.say("by Jensen's inequality, from the tangent at {}", m)
        line, curve = mul(w, add(value, mul(slope, sub(u, m)))), mul(w, part)
        low, high = (line, curve) if relation == ">=" else (curve, line)
        x = Var(inner.context.fresh("u", st.REALS))
        plain = replaced(part, lambda each: x if each is u else None)
        lemma = compare(plain, relation, add(value, mul(slope, sub(x, m))))
        domain = (
            None if _is_curved_everywhere(inner, part) else compare(x, ">=" if is_op(part, "sqrt", "^") else ">", ZERO)
        )
        every = Bind("all", x.name, st.REALS, lemma, domain)

        def at_a_point(point: Proof, goal: Term) -> bool:
            there = point.forms.put(u, model.variable, point.variables[-1]) if isinstance(model, Bind) else u
            instance = point.apply("instance", every, there)
            return bool(instance and (domain is None or point.apply("detach", instance))) and point.close(goal)

        with inner.limited(QUICK):
            if inner.exists(slope) and inner.prove(every):
                under(inner, st.pointwise(model, compare(low, "<=", high)), at_a_point)
            return inner.exists(slope) and lift(inner, model, low, "<=", high) and inner.close(fact)

    if not proof.exists(value):
        return None
    if proof.have(fact, by_tangent):
        return fact
    # A root has no tangent at 0, but there its argument vanishes, as the inequality of Cauchy and Schwarz shows.
    is_root = is_op(part, "sqrt") and _square(proof, model, w, mul(w, part), mul(w, u))
    return fact if is_root and proof.close(fact) else None


def _square(proof: Proof, model: Term, a: Term, b: Term, c: Term) -> bool:
    """F[b]² <= F[a]·F[c], if a·s² - 2·b·s + c >= 0 at every point and for every s."""
    first, middle, last = (with_body(model, body) for body in (a, b, c))
    fact = compare(op("^", middle, TWO), "<=", mul(first, last))

    def at(inner: Proof, s: Term, *cases: Term) -> bool:
        def sides(a: Term, b: Term, c: Term) -> tuple[Term, str, Term]:
            return mul(mul(TWO, s), b), "<=", add(mul(op("^", s, TWO), a), c)

        shown = inner.exists(s) and lift(inner, model, *sides(a, b, c))
        signs = [compare(each, ">=", ZERO) for each in (first, last)]
        return shown and inner.scalar(fact, [compare(*sides(first, middle, last)), *cases, *signs])

    def regular(inner: Proof, _: Term) -> bool:
        return at(inner, div(middle, first), compare(first, ">", ZERO))

    def degenerate(inner: Proof, _: Term) -> bool:
        nonzero = compare(middle, "!=", ZERO)
        far = inner.inside(
            st.implies(nonzero, fact),
            lambda p, _: at(p, div(add(last, ONE), middle), nonzero, compare(first, "<=", ZERO)),
        )
        return far and inner.apply("cases", nonzero, fact) is not None

    def by_discriminant(inner: Proof, _: Term) -> bool:
        inner.say("by the Cauchy-Schwarz inequality")
        is_positive = compare(first, ">", ZERO)
        if inner.prove(is_positive, GLANCE):
            return regular(inner, fact)
        cases = ((is_positive, regular), (st.negation(is_positive), degenerate))
        shown = all(inner.inside(st.implies(case, fact), method) for case, method in cases)
        return shown and inner.apply("cases", is_positive, fact) is not None

    with proof.limited(QUICK):
        known = proof.exists(fact) and lift(proof, model, ZERO, "<=", a) and lift(proof, model, ZERO, "<=", c)
        return known and proof.have(fact, by_discriminant)


def _without_signs(term: Term) -> Term:
    if is_op(term, "abs"):
        return _without_signs(term.args[0])
    return map_children(term, _without_signs) if is_op(term, "*", "/", "^", "neg") else term


def _triples(proof: Proof, model: Term, bodies: list[Term]) -> Iterator[tuple[Term, Term, Term]]:
    """Bodies with b² = k·a·c for a constant k, signs and indicators apart."""
    forms = proof.forms
    can_count = not isinstance(model, Bind) or model.kind == "expect" or st.is_finite_sum(model)
    outer = [*bodies, *([ONE] if can_count and ONE not in bodies else [])]
    for b in (each for each in bodies if not is_op(each, "if")):
        square = symbols.power(forms.form(_without_signs(b)), 2)
        for a, c in combinations([each for each in outer if each is not b], 2):
            product = symbols.times(forms.form(_without_signs(each)) for each in (a, c))
            weaker = symbols.times([square, *(forms.form(each) for each in (a, c) if is_op(each, "if"))])
            for p in (square, weaker) if product and square else ():
                if p and p.primitive[1] == product.primitive[1]:
                    yield a, b, mul(rational(Fraction(p.primitive[0]) / product.primitive[0]), c)
                    break


def _cauchy_schwarz(proof: Proof, goal: Compare) -> bool:
    for model, bodies in families(proof, goal):
        for a, b, c in list(_triples(proof, model, bodies))[:_MOST_TRIES]:
            if _square(proof, model, a, b, c) and proof.close(goal):
                return True
    return False


def _second_moment(proof: Proof, goal: Compare) -> bool:
    """E|U| <= sqrt(E[U²]), where the second moment is easier to bound."""
    for mean in [part for part in outer_parts(rising(goal)[0]) if _is_mean_size(part)]:
        size = st.body_of(mean)
        square = with_body(mean, op("^", children(size)[0], TWO))
        fact = compare(mean, "<=", op("sqrt", square))
        if _square(proof, mean, ONE, size, st.body_of(square)) and proof.close(fact) and substituted(proof, goal, fact):
            return True
    return False


def _is_mean_size(term: Term) -> bool:
    return is_op(term, "expect") and len(term.args) == 1 and is_op(term.args[0], "abs")


def _has_functional(proof: Proof, goal: Compare) -> bool:
    return goal.relations != ("==",) and any(st.is_linear(as_functional(part)) for part in outer_parts(goal))


JENSEN = Tactic("Jensen's inequality", 1, _has_functional, _jensen)
CAUCHY_SCHWARZ = Tactic("the Cauchy-Schwarz inequality", 1, _has_functional, _cauchy_schwarz)
SECOND_MOMENT = Tactic(
    "the second moment", 1, lambda _, goal: any(map(_is_mean_size, outer_parts(goal))), _second_moment, is_decisive=True
)
