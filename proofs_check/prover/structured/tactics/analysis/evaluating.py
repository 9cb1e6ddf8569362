"""Carry out the plan that gives an explicit term its value, or else show that it converges.

It proves `sum(q^k for k in 0..infinity) == 1/(1 - q)` given `0 < q < 1`.
"""

from __future__ import annotations

from typing import TypeGuard

from proofs_check.expressions.statements import is_opaque
from proofs_check.kernel.analysis.derivatives import is_explicit
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.laws import LAWS
from proofs_check.kernel.logic.laws.analysis.limits import slope
from proofs_check.kernel.logic.laws.extremes import EXTREMES
from proofs_check.kernel.logic.statements import op, same
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.sorts import is_scalar
from proofs_check.kernel.terms import Bind, Call, Claim, Term, Var, children, subterms
from proofs_check.prover.analysis.extremes import plans_to_exist
from proofs_check.prover.analysis.integrals import assumed_derivatives, corners, is_regular, plan_by_parts, span
from proofs_check.prover.analysis.plans import PROVE, SCALAR, Plan, apart, ends, is_analytic, is_ordered, over
from proofs_check.prover.analysis.points import Points
from proofs_check.prover.analysis.tails import as_means, tails_in
from proofs_check.prover.analysis.values import plan
from proofs_check.prover.structured.arithmetic import by_linear, relevant
from proofs_check.prover.structured.proofs import GLANCE, QUICK, Proof
from proofs_check.prover.structured.shapes import (
    as_functional,
    head,
    is_aggregate,
    is_arithmetic,
    is_binder,
    is_link,
    is_op,
    outer_parts,
    replaced,
)
from proofs_check.prover.structured.tactics.tactic import Tactic
from proofs_check.prover.structured.writing import written


def points_of(proof: Proof) -> Points:
    """The comparisons of numbers among the facts, and the laws of random variables."""
    forms = proof.forms

    def is_quantity(part: Term) -> bool:
        """One that no plan will give a value."""
        is_mean = not isinstance(part, Bind) and not any(is_op(fact, "distributed") for fact in proof.facts)
        return is_mean or (is_opaque(part) and not is_analytic(part))

    def is_usable(fact: Term) -> bool:
        if not is_link(fact):
            return is_op(fact, "distributed")
        is_plain = (
            all(map(is_quantity, filter(is_aggregate, outer_parts(fact)))) and forms.sort(fact.sides[0]) == "number"
        )
        return is_plain and fact.relations != ("!=",) and forms.gap(fact).number is None

    return Points(tuple(filter(is_usable, proof.facts)), tuple(sorted(forms.integers & proof.context.scope)))


def _bearing_on(proof: Proof, statement: Term) -> list[Term]:
    return relevant(proof, statement, deep=True) if proof.forms.names(statement) else []


def _is_plain(term: Term) -> bool:
    return all(isinstance(part, Var) or is_arithmetic(part) for part in outer_parts(term))


def _at_once(proof: Proof, goal: Term) -> bool:
    """A statement about plain numbers, in one call of the scalar prover. Its parts would crowd the facts."""
    if proof.knows(goal):
        return True
    if is_binder(goal, "all") or (is_op(goal, "or") and is_op(goal.args[0], "not")):
        return proof.inside(goal, _at_once)
    deep = not _is_plain(goal)
    facts = relevant(proof, goal, deep)
    plain = facts if deep else list(filter(_is_plain, facts))
    return proof.scalar(goal, plain, deep) or (plain != facts and proof.scalar(goal, facts))


def apply(proof: Proof, law: str, *args: Term) -> Term | None:
    try:
        premises = LAWS[law].instance(proof.context, args).premises
    except Rejected:
        return None
    for premise in (premise for premise in premises if is_binder(premise, "all")):
        if _is_plain(premise.body) and not _at_once(proof, premise) and all(map(_is_plain, proof.forms.claim.given)):
            return None
        if is_scalar(Claim(premise.body)) and any(is_binder(part, "sum") for part in subterms(premise.body)):
            _at_once(proof, premise)
    return proof.apply(law, *args)


def follow(proof: Proof, found: Plan, goal: Term) -> bool:
    """Make the plan's moves, and keep only the goal."""

    def make(inner: Proof, law: str, args: tuple[Term, ...]) -> Term | None:
        if law == SCALAR:
            is_made = inner.exists(args[0]) and inner.scalar(args[0], _bearing_on(inner, args[0]), deep=True)
            return args[0] if is_made else None
        return apply(inner, law, *args) if law != PROVE else args[0] if inner.prove(args[0]) else None

    def run(inner: Proof, _: Term) -> bool:
        fact: Term | None = st.TRUE
        if not all(fact := make(inner, law, args) for law, args in found.moves) or not inner.exists(goal):
            return False
        if is_link(goal) and fact and is_link(fact) and not by_linear(inner, goal):
            own = fact.sides[1]  # What the last law gives has limits or pieces, whose values the plan foresaw.
            if inner.forms.form(fact.sides[0]) == inner.forms.form(goal.sides[0]):
                _substitute(inner, same(own, goal.sides[1]))
        return inner.prove(goal)

    establish(proof, found.value)
    return proof.have(goal, run)


def evaluate(proof: Proof, term: Term) -> bool:
    """Make it a fact that the term equals its closed form."""
    if is_op(term, "prob") and proof.knows(st.surely(term.args[0])):
        return False
    while (meaning := st.unfolded(term)) is not None and is_analytic(meaning):
        term = meaning
    if not is_analytic(term) or value_of(proof, term) is not None:
        return False
    if is_op(term, "expect") and not _has_laws(proof, term):
        return False
    if not proof.first_time("tried", shape := proof.forms.shape(term), "evaluating"):
        return False
    if is_binder(term, "derivative") and proof.forms.sort(children(term.domain)[0]) == "vector":
        is_unknown = isinstance(term.body, Call) and Var(term.variable) in term.body.args
        return not is_unknown and apply(proof, "take_gradient", term) is not None
    if (found := plan(term, points_of(proof))) is None:
        if is_binder(term, "derivative") and any(is_op(part, "inner", "norm") for part in subterms(term.body)):
            return apply(proof, "differentiate", term) is not None
        return (is_op(term, "expect") or is_binder(term, "integral")) and _evaluate_parts(proof, term)
    if not follow(proof, found, same(term, found.value)):
        return False
    proof.done.add(("evaluated", shape, found.value))
    return True


def is_evaluated(proof: Proof, term: Term) -> bool:
    """Whether it has a closed form that is easier to bound than the term itself, as a sum or an erf is not."""
    value = value_of(proof, term)
    return value is not None and not any(is_aggregate(part) or is_op(part, "erf") for part in subterms(value))


def value_of(proof: Proof, term: Term) -> Term | None:
    key = ("evaluated", proof.forms.shape(as_functional(term)))
    return next((each[2] for each in proof.done if isinstance(each, tuple) and each[:2] == key), None)


def _with_values(proof: Proof, goal: Term) -> Term:
    return replaced(goal, lambda part: value_of(proof, part) if is_analytic(part) else None)


def _substitute(proof: Proof, goal: Term) -> bool:
    rest = _with_values(proof, goal)
    is_shown = (is_scalar(Claim(rest)) and proof.exists(rest) and _at_once(proof, rest)) or (
        rest is not goal and proof.prove(rest)
    )
    return is_shown and (by_linear(proof, goal) or proof.close(goal))


SUBSTITUTE = Tactic("closed forms", 1, lambda proof, goal: _with_values(proof, goal) is not goal, _substitute, True)


def _has_laws(proof: Proof, term: Term) -> bool:
    """Whether a fact names a law. One that does so for a whole family is applied to the members in the term."""
    for fact in proof.facts:
        body = fact.body if is_binder(fact, "all") else fact
        if is_binder(fact, "all") and is_op(body, "distributed") and len(children(body.args[0])) == 1:
            for part in subterms(term):
                if type(part) is type(body.args[0]) and getattr(part, "name", 0) == getattr(body.args[0], "name", 1):
                    proof.apply("instance", fact, children(part)[0], budget=GLANCE)
    return any(is_op(fact, "distributed") for fact in proof.facts)


def _evaluate_parts(proof: Proof, term: Term) -> bool:
    """The mean of a sum of functions of several variables, or the explicit summands of an integrand."""
    parts = [part for part in subterms(written(proof.forms.form(term))) if head(part) == head(term)]
    parts = [part for part in parts if not isinstance(part, Bind) or is_explicit(part.body, part.variable)]
    return sum(evaluate(proof, part) for part in parts if proof.forms.form(part) != proof.forms.form(term)) > 0


def describe(proof: Proof, part: Term) -> None:
    if (
        not (is_binder(part, *EXTREMES) and is_analytic(part)) or proof.prover.is_thorough()
    ):  # Solving for a best point may take seconds.
        evaluate(proof, part)
    if is_binder(part, "integral") and ends(part) and value_of(proof, part) is None:
        _by_parts(proof, part)
    if is_op(part, "distributed"):
        proof.apply("support", part)


def _by_parts(proof: Proof, term: Bind) -> None:
    """The integral of f'·g and that of f·g' add up to the change in f·g."""
    points = points_of(proof)
    one = proof.context.apart(apart(term, points))
    if (found := plan_by_parts(one, lambda body: slope(proof.context, body, one.variable)[0], points)) is not None:
        claim = proof.forms.claim
        for other in (part for each in (claim.conclusion, *claim.given) for part in subterms(each)):
            for law, args in assumed_derivatives(other) if is_binder(other, "integral") and ends(other) else ():
                proof.apply(law, *args)
        follow(proof, found[1], same(found[0], found[1].value))


def _needs_support(proof: Proof, mean: Term) -> bool:
    """Whether what is averaged must first be shown to have a value at almost every outcome, as 1/(X + 1) must."""
    wrapped = (duty := proof.duty(mean)) and st.unwrap(duty)
    return bool(wrapped) and proof.first_time("supports", len(proof.variables))


def establish(proof: Proof, term: Term) -> None:
    """Give values to the explicit series and the like in a term, before their parts are asked to have any."""
    for part in outer_parts(term):
        if is_op(part, *st.AVERAGES) and _needs_support(proof, part):
            _ = [proof.apply("support", fact) for fact in proof.facts if is_op(fact, "distributed")]
        if not (isinstance(part, Bind) and is_analytic(part)) or proof.has_value(part) or evaluate(proof, part):
            continue
        if is_explicit(part.body, part.variable) and proof.first_time("tried", proof.forms.shape(part), "converges"):
            proof.have(st.defined(part), lambda inner, goal: converges(inner, children(goal)[0]))


def converges(proof: Proof, term: Term) -> bool:
    """An explicit series, integral or supremum without a closed form; or a part of one that exists."""
    if not isinstance(term, Bind) or not is_analytic(term):
        return False
    points = points_of(proof)
    if term.kind in ("sup", "inf") and is_explicit(term.body, term.variable):
        return any(follow(proof, found, st.defined(term)) for found in plans_to_exist(apart(term, points), points))
    if not ends(term):
        return False
    one, (low, high) = apart(term, points), ends(term)
    if not is_explicit(one.body, one.variable):
        return _as_part(proof, one, points)
    if term.kind == "sum":
        return bool(apply(proof, "series_converges", term))
    if is_regular(one, one.body, points):
        return bool(apply(proof, "integral_exists", term, *span(one, points)))
    if not is_ordered(low, high, points):
        return bool(proof.apply("reverse_integral", term))
    if apply(proof, "integral_converges", term):
        return True
    return any(proof.apply("join_integrals", term, cut) for cut in corners(one, points))


def _as_part(proof: Proof, term: Bind, points: Points) -> bool:
    low, high = ends(term)
    for other, _ in list(proof.context.marks.values()):
        if is_binder(other, term.kind) and ends(other) and proof.has_value(other):
            first, last = ends(other)
            if proof.forms.shape(over(other, low, high)) == proof.forms.shape(term):
                if term.kind == "sum":
                    proof.apply("split_series", other, op("-", low, st.ONE), st.ZERO)
                elif is_ordered(first, low, points) and is_ordered(high, last, points):
                    _ = low == first or proof.apply("split_integral", other, low)
                    _ = high == last or proof.apply("split_integral", over(other, low, last), high)
                if proof.has_value(term):
                    return True
    return _is_tail(term) and _as_mean(proof, term, st.ONE) is not None


def _is_tail(term: Term) -> TypeGuard[Bind]:
    return isinstance(term, Bind) and ends(term)[1:] == (st.INFINITY,) and any(tails_in(term.body, term.variable))


def _as_mean(proof: Proof, term: Bind, known: Term) -> Term | None:
    """An integral or a series of tail probabilities is a mean. `known` is 1 if the mean must be shown to exist."""
    points = points_of(proof)
    with proof.limited(QUICK):
        plans = as_means(apart(term, points), points, known)
        return next((each.value for each in plans if all(apply(proof, law, *args) for law, args in each.moves)), None)


def _tails(proof: Proof, goal: Term) -> list[Bind]:
    """Those of the goal and of the hypotheses, if the goal has a mean."""
    terms = (goal, *filter(is_link, proof.forms.claim.given))
    has_mean = any(is_op(part, "expect", "variance") for term in terms for part in outer_parts(term))
    found = (part for term in terms for part in outer_parts(term) if has_mean and _is_tail(part))
    return [
        part for part in found if ("as a mean", proof.forms.shape(part)) not in proof.done and proof.has_value(part)
    ]


def _with_means(proof: Proof, goal: Term) -> bool:
    means: dict[Term, Term | None] = {}
    for term in _tails(proof, goal):
        proof.done.add(("as a mean", proof.forms.shape(term)))
        means[term] = _as_mean(proof, term, st.ZERO)
    return any(means.values()) and (proof.close(goal) or (proof.prove(replaced(goal, means.get)) and proof.close(goal)))


TAILS = Tactic("integrating the tail", 1, _tails, _with_means, is_decisive=True)
