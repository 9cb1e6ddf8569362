"""The Cauchy-Schwarz inequality from a square, for any positive functional.

It proves `sum(a[i]*b[i])^2 <= sum(a[i]^2)*sum(b[i]^2)`.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from proofs_check.expressions.building import add, div, mul, neg
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic import symbols
from proofs_check.kernel.logic.statements import ONE, TWO, ZERO, compare, op, with_body
from proofs_check.kernel.terms import Bind, Compare, Term, children, map_children, rational
from proofs_check.prover.structured.proofs import GLANCE, QUICK, Proof
from proofs_check.prover.structured.shapes import (
    is_op,
    outer_parts,
    rising,
)
from proofs_check.prover.structured.tactics.chaining import substituted
from proofs_check.prover.structured.tactics.inequalities.functionals import MOST_TRIES, families, has_functional
from proofs_check.prover.structured.tactics.lifting import lift
from proofs_check.prover.structured.tactics.tactic import Tactic


def by_square(proof: Proof, model: Term, a: Term, b: Term, c: Term) -> bool:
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
        inner.cite(fact)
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
    for b in (each for each in outer if not is_op(each, "if")):
        square = symbols.power(forms.form(_without_signs(b)), 2)
        for a, c in combinations([each for each in outer if each is not b], 2):
            product = symbols.times(forms.form(_without_signs(each)) for each in (a, c))
            weaker = symbols.times([square, *(forms.form(each) for each in (a, c) if is_op(each, "if"))])
            for p in (square, weaker) if product and square else ():
                if p and p.primitive[1] == product.primitive[1]:
                    yield a, b, mul(rational(Fraction(p.primitive[0]) / product.primitive[0]), c)
                    break


def _cauchy_schwarz(proof: Proof, goal: Compare) -> bool:
    for model, stated in families(proof, goal):
        roots = [body.args[0] for body in stated if is_op(body, "^") and body.args[1] == TWO]
        crossed = [mul(*pair) for pair in combinations(roots[::-1], 2)] if len(roots) > 2 else []
        for a, b, c in list(_triples(proof, model, [*stated, *crossed]))[:MOST_TRIES]:
            if by_square(proof, model, a, b, c) and proof.close(goal):
                return True
        if any(_of_vectors(proof, model, body, stated) and proof.close(goal) for body in stated):
            return True
    return False


def _of_vectors(proof: Proof, model: Term, body: Term, stated: list[Term]) -> bool:
    """F[<u, v>] lies within F[|u|·|v|] of 0, and the square of that is at most F[|u|²]·F[|v|²]."""
    if not is_op(product := _without_signs(body), "inner"):
        return False
    sizes = [op("norm", v, TWO) for v in product.args]
    by_form = {proof.forms.form(each): each for each in stated}
    a, c = (by_form.get(proof.forms.form(op("^", size, TWO))) for size in sizes)
    if a is None or c is None or a is c or not by_square(proof, model, a, bound := mul(*sizes), c):
        return False
    return lift(proof, model, body, "<=", bound) and lift(proof, model, neg(bound), "<=", body)


def _second_moment(proof: Proof, goal: Compare) -> bool:
    """E|U| <= sqrt(E[U²]), where the second moment is easier to bound."""
    for mean in [part for part in outer_parts(rising(goal)[0]) if _is_mean_size(part)]:
        size = st.body_of(mean)
        square = with_body(mean, op("^", children(size)[0], TWO))
        fact = compare(mean, "<=", op("sqrt", square))
        if (
            by_square(proof, mean, ONE, size, st.body_of(square))
            and proof.close(fact)
            and substituted(proof, goal, fact)
        ):
            return True
    return False


def _is_mean_size(term: Term) -> bool:
    return is_op(term, "expect") and len(term.args) == 1 and is_op(term.args[0], "abs")


CAUCHY_SCHWARZ = Tactic("the Cauchy-Schwarz inequality", 1, has_functional, _cauchy_schwarz)
SECOND_MOMENT = Tactic(
    "the second moment", 1, lambda _, goal: any(map(_is_mean_size, outer_parts(goal))), _second_moment, is_decisive=True
)
