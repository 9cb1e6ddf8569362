"""Rewrite parts of a term wherever they stand, under binders and expectations too, and prove the two terms equal."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.statements import same
from proofs_check.kernel.terms import Bind, Compare, Op, Term, Var, children, map_children, subterms
from proofs_check.prover.structured.arithmetic import by_linear
from proofs_check.prover.structured.proofs import GLANCE, QUICK, Proof
from proofs_check.prover.structured.shapes import is_op

_VALUES = ("number", "vector", "matrix", "statement")
_MOST_NESTED = 4  # rewritings of what a rewriting gave


@dataclass(frozen=True)
class Rule:
    """`may_fit` looks at a part whose bound variables are not in scope yet. `apply` is given the part where they are,
    and returns another term if it has made it a fact that the two are equal.
    """

    may_fit: Callable[[Term], object]
    apply: Callable[[Proof, Term], Term | None]

    def occurs_in(self, term: Term) -> bool:
        return any(map(self.may_fit, subterms(term)))


def in_body(proof: Proof, term: Term, method: Callable[[Proof, Term], Compare | None]) -> Term | None:
    """Run a method on the body of a binder or an expectation, at an arbitrary one of its points.

    The method returns a fact that compares the body with a new one. This gives the binder over the new body.
    """
    if not isinstance(term, Bind):
        fact = proof.derive(st.OUTCOME, lambda inner: method(inner, st.body_of(term)))
        return fact and st.with_body(term, _new_body(fact))
    one = proof.context.apart(term)
    place, condition = st.points(one)

    def at_a_point(inner: Proof) -> Term | None:
        if condition is None:
            return method(inner, one.body)
        return inner.derive(st.Place(condition=condition), lambda kept: method(kept, one.body))

    fact = proof.derive(place, at_a_point)
    return fact and replace(one, body=_new_body(fact, 1 + (condition is not None)))


def _new_body(fact: Term, depth: int = 1) -> Term:
    for _ in range(depth):
        fact = (st.unwrap(fact) or (None, fact))[1]
    return children(fact)[1]


def rewrite(proof: Proof, term: Term, rule: Rule, nested: int = 0) -> Term:
    """The term itself if nothing changed. Its parts are rewritten first, and so is what the rule gives."""
    if not rule.occurs_in(term) or proof.forms.sort(term) not in _VALUES or not proof.has_value(term):
        return term
    new = _with_parts(proof, term, rule, nested)
    if nested >= _MOST_NESTED or not rule.may_fit(new) or (other := rule.apply(proof, new)) is None:
        return new
    other = rewrite(proof, other, rule, nested + 1)
    return other if by_linear(proof, same(term, other)) else new


def _with_parts(proof: Proof, term: Term, rule: Rule, nested: int) -> Term:
    if (meaning := st.unfolded(term)) is not None:
        new = rewrite(proof, meaning, rule, nested)
        return term if new is meaning else _as_probability(new)
    if isinstance(term, Bind) or is_op(term, "expect"):
        return _with_body(proof, term, rule, nested)
    new = map_children(term, lambda part: rewrite(proof, part, rule, nested))
    if isinstance(term, Var) or all(a is b for a, b in zip(children(new), children(term), strict=True)):
        return term
    return new if proof.apply("congruence", term, new, budget=GLANCE) else term


def _with_body(proof: Proof, term: Term, rule: Rule, nested: int) -> Term:
    def equation(inner: Proof, body: Term) -> Compare | None:
        new = rewrite(inner, body, rule, nested) if inner.exists(body) else body
        fact = same(body, new)
        return fact if new is not body and isinstance(fact, Compare) else None

    if not rule.occurs_in(body := st.body_of(term)) or getattr(term, "kind", "") in ("derivative", "limit", "set"):
        return term
    if (new := in_body(proof, term, equation)) is None:
        return term
    if proof.forms.sort(body) == "statement":
        new = st.with_body(new, children(st.body_of(new))[0])
    return new if proof.apply("equal_bodies", term, new, budget=QUICK) else term


def _as_probability(term: Term) -> Term:
    match term:
        case Op("expect", (Op("if", (event, st.ONE, st.ZERO)), *given)):
            return st.op("prob", event, *given)
    return term


def by_rewriting(proof: Proof, goal: Compare, rule: Rule) -> bool:
    """Prove the goal from the one that rewriting its sides gives."""
    new = Compare(tuple(rewrite(proof, side, rule) for side in goal.sides), goal.relations)
    changed = any(a is not b for a, b in zip(new.sides, goal.sides, strict=True))
    return changed and proof.prove(new) and (by_linear(proof, goal) or proof.close(goal))
