"""The inequalities of Cauchy and Schwarz and of Hölder, for any positive functional.

It proves `sum(a[i]*b[i])^2 <= sum(a[i]^2)*sum(b[i]^2)`.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, islice

from proofs_check.expressions.building import div, mul, neg, sub
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic import symbols
from proofs_check.kernel.logic.existence import is_steady
from proofs_check.kernel.logic.statements import ONE, TWO, ZERO, compare, op, with_body
from proofs_check.kernel.polynomials import Poly
from proofs_check.kernel.terms import Bind, Compare, Term, children, map_children, rational
from proofs_check.prover.structured.proofs import QUICK, Proof
from proofs_check.prover.structured.shapes import (
    is_aggregate,
    is_op,
    leaves,
    outer_parts,
    rising,
)
from proofs_check.prover.structured.tactics.chaining import substituted
from proofs_check.prover.structured.tactics.inequalities.functionals import MOST_TRIES, families, has_functional
from proofs_check.prover.structured.tactics.lifting import lift
from proofs_check.prover.structured.tactics.tactic import Tactic
from proofs_check.prover.structured.writing import written


def by_square(proof: Proof, model: Term, a: Term, b: Term, c: Term) -> bool:
    """F[b]² <= F[a]·F[c], and neither factor is negative."""
    with proof.limited(QUICK):
        signs = all(lift(proof, model, ZERO, "<=", each) for each in (a, c))
    with proof.limited(None if st.is_linear(b) else QUICK):  # In a nest, the premise is the same inequality.
        return signs and proof.apply("bound_by_squares", *(with_body(model, each) for each in (a, b, c))) is not None


def _without_signs(term: Term) -> Term:
    if is_op(term, "abs"):
        return _without_signs(term.args[0])
    return map_children(term, _without_signs) if is_op(term, "*", "/", "^", "neg") else term


def _innermost(proof: Proof, body: Term) -> Poly:
    """The form of what a nest of functionals is applied to, signs apart."""
    while st.is_linear(body):
        body = st.body_of(proof.forms.standard(body))
    return proof.forms.form(_without_signs(body))


def _ratio(p: Poly, q: Poly) -> Term | None:
    """The monomial by which q must be multiplied to give p."""
    if not p or len(p) != len(q):
        return None
    if p.primitive[1] == q.primitive[1]:
        return rational(Fraction(p.primitive[0]) / q.primitive[0])
    tops, bottom = (Poly([each]) for each in p), symbols.power(Poly([next(iter(q))]), -1)
    ratios = (symbols.times([top, bottom]) for top in tops)
    return next((written(ratio) for ratio in ratios if symbols.times([ratio, q]) == p), None)


def _triples(proof: Proof, model: Term, bodies: list[Term]) -> Iterator[tuple[Term, Term, Term]]:
    """Bodies with b² = k·a·c for a constant k, signs and indicators apart."""
    forms = proof.forms
    can_count = not isinstance(model, Bind) or model.kind == "expect" or st.is_finite_sum(model)
    outer = [*bodies, *([ONE] if can_count and ONE not in bodies else [])]
    for b in (each for each in outer if not is_op(each, "if")):
        square = symbols.power(_innermost(proof, b), 2)
        for a, c in combinations([each for each in outer if each is not b], 2):
            product = symbols.times(_innermost(proof, each) for each in (a, c))
            weaker = symbols.times([square, *(forms.form(each) for each in (a, c) if is_op(each, "if"))])
            for p in (square, weaker)[: 1 if b == ONE else 2] if product and square else ():
                if (ratio := _ratio(p, product)) and is_steady(forms, model, ratio) and proof.has_value(ratio):
                    yield a, b, mul(ratio, c)
                    break


def _cauchy_schwarz(proof: Proof, goal: Compare) -> bool:
    for model, stated in families(proof, goal):
        roots = [body.args[0] for body in stated if is_op(body, "^") and body.args[1] == TWO]
        crossed = [mul(*pair) for pair in combinations(roots[::-1], 2)] if len(roots) > 2 else []
        for a, b, c in list(_triples(proof, model, [*stated, *crossed]))[:MOST_TRIES]:
            if proof.first_time("squared", a, b, c) and by_square(proof, model, a, b, c) and proof.close(goal):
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


def _is_squared(proof: Proof, goal: Compare) -> bool:
    """Whether the goal has a root or a power of a functional, and bodies that fit the inequality as they stand."""
    bent = (part.args[0] for part in outer_parts(goal) if is_op(part, "sqrt", "^"))
    if not (has_functional(proof, goal) and any(is_aggregate(part) for each in bent for part in outer_parts(each))):
        return False
    return any(any(_triples(proof, model, stated)) for model, stated in families(proof, goal))


def _conjugates(proof: Proof, goal: Compare) -> Iterator[tuple[Term, Term, Term]]:
    """F[u^p], F[b] and F[v^q], where b has the names of u·v, in a goal that bends a functional. v may be 1."""
    forms = proof.forms
    raised = any(is_op(part, "^", "ln") and st.is_linear(part.args[0]) for part in outer_parts(goal))
    for model, stated in families(proof, goal) if raised and goal.relations != ("==",) else ():
        powers = [body for body in stated if is_op(body, "^") and body.args[1] != TWO]
        units = [(first, op("^", ONE, div(first.args[1], sub(first.args[1], ONE)))) for first in powers]
        for first, last in (*combinations(powers, 2), *units):
            names = forms.names(first.args[0]) | forms.names(last.args[0])
            middles = (body for body in stated if body not in (first, last) and forms.names(body) == names)
            yield from ((with_body(model, first), with_body(model, b), with_body(model, last)) for b in middles)


def _hoelder(proof: Proof, goal: Compare) -> bool:
    for functionals in islice(_conjugates(proof, goal), MOST_TRIES):
        with proof.limited(QUICK):
            signs = all(lift(proof, each, ZERO, "<=", st.body_of(each)) for each in functionals[::2])
            if signs and proof.apply("bound_by_powers", *functionals) and proof.close(goal):
                return True
    return False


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


def _has_mean_size(proof: Proof, goal: Compare) -> bool:
    """Whether the smaller side is linear in one."""
    return goal.relations != ("==",) and bool(leaves(rising(goal)[0], _is_mean_size))


CAUCHY_SCHWARZ = Tactic("the Cauchy-Schwarz inequality", 1, has_functional, _cauchy_schwarz)
SQUARES = replace(CAUCHY_SCHWARZ, fits=_is_squared, descends=True)
HOELDER = Tactic("Hölder's inequality", 1, lambda proof, goal: any(_conjugates(proof, goal)), _hoelder)
SECOND_MOMENT = Tactic("the second moment", 1, _has_mean_size, _second_moment, is_decisive=True)
