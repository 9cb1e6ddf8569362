"""Exchange two sums, integrals or expectations, so that both sides have the same one outside.

It proves `E[sum(X[i])] == sum(E[X[i]])`, and `sum(sum(a(s, t) for s in 1..t) for t in 1..T)` equal to its transpose.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial, reduce

from proofs_check.expressions.building import add, mul
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.statements import ZERO, op, same, with_body
from proofs_check.kernel.polynomials import Poly
from proofs_check.kernel.terms import Bind, Compare, Term, Var, children, subterms
from proofs_check.prover.structured.proofs import QUICK, Proof, under
from proofs_check.prover.structured.rewriting import Rule, by_rewriting
from proofs_check.prover.structured.shapes import (
    body_at,
    combination,
    is_aggregate,
    is_binder,
    is_op,
    leaves,
    outer_parts,
)
from proofs_check.prover.structured.tactics.ranges import rewritten
from proofs_check.prover.structured.tactics.tactic import Tactic


def _kind(functional: Term) -> str:
    """It tells functionals apart by their text, since their ranges may mention bound variables."""
    return repr(functional.domain if isinstance(functional, Bind) else children(functional)[1:])


def _inner(outer: Term) -> list[Term]:
    """One application of each functional in the body that can change places with the outer one."""
    found = {_kind(leaf): leaf for leaf in leaves(st.body_of(outer), st.is_linear)}
    return [leaf for leaf in found.values() if isinstance(outer, Bind) or isinstance(leaf, Bind)]


def swapped(proof: Proof, outer: Term, position: int = 0) -> Term | None:
    """An equal term, with a functional of the body outside. That the two are equal becomes a fact."""
    forms, context = proof.forms, proof.context
    one = context.apart(outer) if isinstance(outer, Bind) else outer
    if position >= len(models := _inner(one)):
        return None
    model, scope = models[position], context.scope | {getattr(one, "variable", "")}
    pairs, rest = combination(st.body_of(one), lambda t: st.is_linear(t) and _kind(t) == _kind(model))
    if isinstance(model, Bind):
        model = replace(context, scope=scope).apart(replace(model, condition=None))
    body = reduce(add, (mul(c, body_at(forms, leaf, model)) for c, leaf in pairs), ZERO)
    if isinstance(one, Bind) and isinstance(model, Bind) and one.variable in forms.names(model.domain):
        return _triangular(proof, one, model, body, rest)
    nested = with_body(one, with_body(model, body))
    if not isinstance(model, Bind) and forms.form(rest):  # A constant goes inside a mean, and needs no mean of its own.
        nested, rest = with_body(one, with_body(model, add(body, rest))), ZERO
    if not proof.exists(nested) or (fact := proof.apply("exchange", nested)) is None:
        return None
    result = add(children(fact)[1], with_body(one, rest) if forms.form(rest) else ZERO)
    return result if proof.close(same(outer, result)) else None


def _triangular(proof: Proof, outer: Bind, inner: Bind, body: Term, rest: Term) -> Term | None:
    """An inner range that lies within the outer one becomes a filter on it."""
    if not (st.is_finite_sum(outer) and st.is_finite_sum(inner)):
        return None
    widths = [outer.domain]
    if is_op(outer.domain, "range") and is_op(inner.domain, "range"):
        ends = zip(inner.domain.args, outer.domain.args, strict=True)
        widths.insert(0, op("range", *(proof.forms.put(end, outer.variable, far) for end, far in ends)))
    for domain in widths:
        kept = op("if", st.member(Var(inner.variable), inner.domain), body, ZERO)
        nested = with_body(outer, Bind("sum", inner.variable, domain, kept))

        def at_each(point: Proof, goal: Compare, domain: Term = domain) -> bool:
            return all(point.apply("extend", side, domain, budget=QUICK) for side in goal.sides[:1]) and point.close(
                goal
            )

        narrow = with_body(outer, with_body(inner, body))
        each = st.pointwise(outer, same(narrow.body, st.body_of(nested))) if isinstance(narrow, Bind) else st.FALSE
        if under(proof, each, at_each) and proof.apply("equal_bodies", narrow, nested):
            fact = proof.apply("exchange", nested)
            result = fact and add(children(fact)[1], with_body(outer, rest) if proof.forms.form(rest) else ZERO)
            return result if result and proof.close(same(outer, result)) else None
    return None


def _candidates(proof: Proof, goal: Compare) -> dict[tuple[str, str], list[tuple[Term, int]]]:
    """The nests by their outer and inner functional. Those come first that would bring an expectation outside."""
    outers = [leaf for side in goal.sides for leaf in leaves(side, st.is_linear)]
    nests = [(outer, k, inner) for outer in outers for k, inner in enumerate(_inner(outer))]
    found: dict[tuple[str, str], list[tuple[Term, int]]] = {}
    for outer, k, inner in sorted(nests, key=lambda nest: isinstance(nest[2], Bind)):
        found.setdefault((_kind(outer), _kind(inner)), []).append((outer, k))
    return found


def _exchange(proof: Proof, goal: Compare) -> bool:
    """All the nests of one kind at once; failing that, each alone."""
    proof.say("by exchanging the order")
    forms = proof.forms
    for nests in _candidates(proof, goal).values():
        fresh = [nest for nest in nests if proof.first_time("exchanged", forms.form(nest[0]))]
        changes = {forms.form(outer): new for outer, k in fresh if (new := swapped(proof, outer, k))}
        proof.done.update(
            ("exchanged", forms.form(leaf)) for new in changes.values() for leaf in leaves(new, st.is_linear)
        )
        if changes and proof.close(goal):
            return True
        for chosen in (changes, *({key: new} for key, new in changes.items() if len(changes) > 1)):
            if rewritten(proof, goal, partial(_changed, proof, chosen)):
                return True
    return False


def _changed(proof: Proof, changes: dict[Poly, Term], part: Term) -> Term | None:
    return changes.get(proof.forms.form(part)) if is_aggregate(part) else None


def _is_transposed(proof: Proof, goal: Compare) -> bool:
    """Whether a functional stands both outside and inside, or the hypotheses speak of means that a sum hides."""
    nests = _candidates(proof, goal)
    outers = {_kind(leaf) for side in goal.sides for leaf in leaves(side, st.is_linear)} if nests else set()
    if any(outer != inner and inner in outers for outer, inner in nests):
        return True
    stated = (
        node for hypothesis in proof.forms.claim.given if is_binder(hypothesis, "all") for node in subterms(hypothesis)
    )
    has_mean = any(is_op(outer, "expect") for each in nests.values() for outer, _ in each)
    return has_mean and any(is_op(node, *st.AVERAGES) for node in stated)


def _mean_outside(proof: Proof, total: Term) -> Term | None:
    means = [k for k, inner in enumerate(_inner(total)) if not isinstance(inner, Bind)]
    return swapped(proof, total, means[0]) if means else None


_MEANS_OUTSIDE = Rule(lambda term: st.is_finite_sum(term) and _has_mean(term), _mean_outside)


def _has_mean(total: Term) -> bool:
    return any(is_op(part, *st.AVERAGES) for part in outer_parts(st.body_of(total)))


def _has_deep_means(proof: Proof, goal: Compare) -> bool:
    """Whether one side is a mean, and the other has sums of sums of means."""
    parts = [leaf for side in goal.sides for leaf in leaves(side, st.is_linear)]
    inner = (leaf for part in parts if st.is_finite_sum(part) for leaf in leaves(st.body_of(part), st.is_finite_sum))
    return any(is_op(part, "expect") for part in parts) and any(map(_has_mean, inner))


def is_termwise(proof: Proof, term: Term) -> bool:
    """A functional of a finite sum exists if that of each term does."""
    return st.is_linear(term) and st.is_finite_sum(st.body_of(term)) and proof.apply("termwise", term) is not None


NESTED = Tactic(
    "exchanging the order of sums", 1, _has_deep_means, partial(by_rewriting, rule=_MEANS_OUTSIDE), descends=True
)
EXCHANGE = Tactic("exchanging the order of sums", 1, _candidates, _exchange, descends=True)
TRANSPOSED = replace(EXCHANGE, fits=_is_transposed)
