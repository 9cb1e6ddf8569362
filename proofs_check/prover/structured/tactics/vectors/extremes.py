"""The extreme value of a linear function over a ball, and of a quadratic with a multiple of |w|^2 over all vectors.

It proves `sup(<w, x> for |w| <= B) == B*|x|` given `B >= 0`: each value is at most that, and one point attains it.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from typing import TypeGuard

from proofs_check.expressions.building import add, div, mul, neg
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic import symbols
from proofs_check.kernel.logic.laws.extremes import side
from proofs_check.kernel.logic.linear_algebra import joined
from proofs_check.kernel.logic.statements import TWO, ZERO, compare, op
from proofs_check.kernel.polynomials import Poly, total
from proofs_check.kernel.terms import Bind, Compare, Op, Term, Var
from proofs_check.prover.structured.proofs import Proof, under
from proofs_check.prover.structured.shapes import is_binder, is_link, is_op, outer_parts, replaced, rising
from proofs_check.prover.structured.spelling import ZEROS, is_named, paths
from proofs_check.prover.structured.tactics.tactic import Tactic
from proofs_check.prover.structured.tactics.vectors.estimates import DUALS
from proofs_check.prover.structured.tactics.vectors.gram import rewriter_for
from proofs_check.prover.structured.tactics.vectors.tactics import by_gram


@dataclass(frozen=True)
class Quadratic:
    """bend·|w|^2 + <slope, w> + rest."""

    bend: Term
    slope: Term
    rest: Term


def _is_over_vectors(term: Term) -> TypeGuard[Bind]:
    return is_binder(term, "sup", "inf", "max", "min") and is_op(term.domain, "vectors")


def quadratic(proof: Proof, term: Bind) -> Quadratic | None:
    """The body is read where the variable is in scope, in a subproof that is then dropped."""
    found: list[Quadratic] = []

    def look(inner: Proof, goal: Term) -> bool:
        forms, w = inner.forms, inner.variables[-1]
        body = forms.put(term.body, term.variable, w)
        rewriter = rewriter_for(inner, compare(body, "<=", ZERO))
        (x,), (square,) = forms.form(w).atoms, forms.form(op("inner", w, w)).atoms
        parts = rewriter.reduced(forms.form(body)).by_powers(square)
        bend, slopes, rest = parts.pop(1, Poly()), [], []
        for monomial, c in parts.pop(0, Poly()):
            own = [(a, e) for a, e in monomial if x in a.variables]
            others = Poly([(tuple(item for item in monomial if item not in own), c)])
            words = [path[1:] for a, e in own if e == 1 and is_named(a, "inner") for path in paths(a) if path[0] == x]
            if own and (len(own) > 1 or not words or x in joined(words[0]).variables):
                return False
            slopes += [symbols.times([others, joined(word)]) for word in words[:1]]
            rest += [] if own else [others]
        if not parts and x not in bend.variables:
            spell = rewriter.spelling.term
            found.append(Quadratic(spell(bend), spell(total(slopes), "vector"), spell(total(rest))))
        return False

    proof.inside(
        Bind("all", term.variable, term.domain, st.TRUE, term.condition), lambda inner, goal: under(inner, goal, look)
    )
    return found[0] if found else None


def ball_of(proof: Proof, term: Bind) -> tuple[Op, Term] | None:
    """The norm and the radius, if the binder's condition is a closed ball about 0."""
    if term.condition is None or not is_link(term.condition):
        return None
    norm, relation, radius = rising(term.condition)
    is_ball = is_op(norm, "norm") and norm.args[0] == Var(term.variable) and norm.args[1] in DUALS and relation == "<="
    return (
        (norm, radius) if is_ball and isinstance(norm, Op) and term.variable not in proof.forms.names(radius) else None
    )


def size_on(proof: Proof, term: Term, norm: Op, radius: Term) -> Term | None:
    """A guess at a bound on the term's absolute value, Euclidean norm or operator norm, where norm <= radius."""
    forms = proof.forms
    if term == norm.args[0]:
        return radius if norm.args[1] != st.INFINITY else None
    if forms.names(term).isdisjoint(forms.names(norm)):
        sizes = {"number": op("abs", term), "vector": op("norm", term, TWO), "matrix": op("operator_norm", term)}
        return sizes.get(forms.sort(term))
    if is_op(term, "norm", "^") and term.args[1] == TWO:
        size = size_on(proof, term.args[0], norm, radius)
        return size and (op("^", size, TWO) if term.name == "^" else size)
    if is_op(term, "+", "-", "*", "inner", "neg", "abs"):
        parts = [size_on(proof, part, norm, radius) for part in term.args]
        if len(known := [part for part in parts if part]) == len(parts):
            return reduce(add if term.name in "+-" else mul, known)
    return None


def _solution(proof: Proof, term: Bind) -> tuple[Term, Callable[[Proof], Term | None]] | None:
    """The extreme value, and a way to get a point that attains it."""
    ball = ball_of(proof, term)
    if (term.condition is not None and ball is None) or (q := quadratic(proof, term)) is None:
        return None
    if bool(proof.forms.form(q.bend)) == (ball is not None):
        return None
    if ball is None:
        point = neg(div(q.slope, mul(TWO, q.bend)))
        return add(q.rest, div(op("inner", q.slope, point), TWO)), lambda _: point
    p = ball[0].args[1]
    size, reach = op("norm", q.slope, DUALS[p]), ball[1] if side(term) == "<=" else neg(ball[1])

    def dual(inner: Proof) -> Term | None:
        some = inner.apply("dual_vector", op("norm", q.slope, p), size)
        unit = inner.choose(some) if isinstance(some, Bind) else None
        return unit and op("*", reach, unit)

    return add(q.rest, mul(reach, size)), dual


def is_solved(proof: Proof, term: Term) -> bool:
    """Bound the extreme value, which shows that a supremum exists."""
    if not _is_over_vectors(term) or (solution := _solution(proof, term)) is None or not proof.exists(solution[0]):
        return False
    proof.apply("example", st.inhabited(term), ZEROS["vector"])
    each = replace(term, kind="all", body=compare(term.body, side(term), solution[0]))
    return under(proof, each, by_gram) and proof.apply("least_bound", term, solution[0]) is not None


def _attained(proof: Proof, term: Bind, value: Term, find: Callable[[Proof], Term | None]) -> bool:
    def at_the_point(inner: Proof, goal: Term) -> bool:
        values, point = inner.apply("bounds_values", term), find(inner)
        fact = values and point and inner.exists(point) and inner.apply("instance", values, point)
        if fact and term.condition is not None:
            inside = inner.forms.put(term.condition, term.variable, point or value)
            fact = under(inner, inside, by_gram) and inner.apply("detach", fact)
        return bool(fact) and under(inner, goal, by_gram)

    return proof.have(compare(value, side(term), term), at_the_point)


def _extremes(proof: Proof, goal: Term) -> list[Bind]:
    parts = (part for part in outer_parts(goal) if _is_over_vectors(part))
    return [part for part in parts if ("solved", proof.forms.shape(part)) not in proof.done]


def _by_closed_forms(proof: Proof, goal: Compare) -> bool:
    values: dict[Term, Term] = {}
    for term in _extremes(proof, goal):
        proof.done.add(("solved", proof.forms.shape(term)))
        if is_solved(proof, term) and (solution := _solution(proof, term)):
            values[term] = solution[0]
            if proof.close(goal):
                return True
            _attained(proof, term, *solution)
    return bool(values) and (proof.close(goal) or (proof.prove(replaced(goal, values.get)) and proof.close(goal)))


CLOSED_FORMS = Tactic("extremes of linear and quadratic functions", 1, _extremes, _by_closed_forms)
