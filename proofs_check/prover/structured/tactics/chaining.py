"""Use a fact about an aggregate: subtract the multiple of it that cancels a term of the goal.

It proves `Pr(X >= t) <= m/t` given `X >= 0`, `t > 0` and `E[X] <= m`. Also here: cases and induction.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from proofs_check.expressions.building import add, mul, sub
from proofs_check.kernel.analysis.derivatives import is_explicit
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic import symbols
from proofs_check.kernel.logic.statements import ZERO, compare
from proofs_check.kernel.polynomials import ONE, Monomial, Poly, lift
from proofs_check.kernel.sorts import is_scalar
from proofs_check.kernel.terms import Bind, Call, Claim, Compare, Entry, Term, children
from proofs_check.prover.structured.arithmetic import by_scalar, relevant, spread
from proofs_check.prover.structured.proofs import QUICK, Proof
from proofs_check.prover.structured.shapes import (
    combination,
    is_aggregate,
    is_binder,
    is_link,
    is_op,
    outer_parts,
    replaced,
    rising,
)
from proofs_check.prover.structured.tactics.cancelling import CANCEL
from proofs_check.prover.structured.tactics.tactic import Tactic
from proofs_check.prover.structured.writing import written

_MOST_CHAINS = 4


def aggregates(proof: Proof, term: Term) -> list[Term]:
    found = (part for part in outer_parts(term) if is_aggregate(part) and proof.forms.sort(part) == "number")
    return list({proof.forms.form(part): part for part in found}.values())


def _multipliers(gap: Poly, own: Poly) -> Iterator[tuple[int, Poly]]:
    """Each q such that q·own cancels the gap's multiples of one of its terms, with a rank: aggregates come first."""
    for m, d in own:
        multiples = [(n, c) for n, c in gap if set(m) <= set(n) and (m or not n)]
        quotient = Poly((tuple(item for item in n if item not in m), c / Fraction(d)) for n, c in multiples)
        if quotient:
            yield (0 if _has_aggregate(m) else 1 if m else 2), quotient


def _by_constants(proof: Proof, goal: Compare, fact: Compare) -> Iterator[tuple[int, Poly]]:
    """The ratio of what the two have besides their aggregates."""
    rests = (combination(sub(high, low), is_aggregate)[1] for low, _, high in map(rising, (goal, fact)))
    mine, its = map(proof.forms.form, rests)
    if mine and its and not any(_has_aggregate(m) for p in (mine, its) for m, _ in p):
        yield 1, symbols.times([mine, symbols.power(its, -1)])


def _has_aggregate(monomial: Monomial) -> bool:
    return any(a.kind in ("expect", "linear", "bind") for a, _ in monomial)


def _is_product_rule(proof: Proof, fact: Compare) -> bool:
    """An equation that cannot be solved for any unknown, which the scalar prover makes little of."""
    return fact.relations == ("==",) and all(len(m) > 1 for m, _ in proof.forms.gap(fact))


def is_chance_bound(fact: Term) -> bool:
    """Whether it only says that a probability is at least 0 or at most 1."""
    low, relation, high = rising(fact) if is_link(fact) else (ZERO, "", ZERO)
    return relation == "<=" and ((is_op(low, "prob") and high == st.ONE) or (low == ZERO and is_op(high, "prob")))


def _chains(proof: Proof, goal: Compare, facts: Sequence[Term] = ()) -> list[tuple[Compare, Poly]]:
    forms = proof.forms
    left, relation, right = rising(goal)
    gap, found = forms.form(right) - forms.form(left), []
    for fact in filter(is_link, facts or relevant(proof, goal, True)):
        if fact.relations == ("!=",) or not (aggregates(proof, fact) or _is_product_rule(proof, fact)):
            continue
        low, own, high = rising(fact)
        if is_chance_bound(fact) or (relation == "==" and own != "==") or ("chained", forms.shape(fact)) in proof.done:
            continue
        p = forms.form(high) - forms.form(low)
        if forms.sort(low) == "number":
            for rank, q in (*_multipliers(gap, p), *_by_constants(proof, goal, fact), (3, ONE)):
                if own == "==" or any(c > 0 for _, c in q) or any(a.kind != "var" for a in q.atoms):
                    found.append((rank, len(gap - symbols.times([q, p])), fact, q))
    return list(dict.fromkeys(entry[2:] for entry in sorted(found, key=lambda entry: entry[:2])))[:_MOST_CHAINS]


def chain(proof: Proof, goal: Compare, facts: Sequence[Term] = ()) -> bool:
    left, relation, right = rising(goal)
    for fact, q in _chains(proof, goal, facts):
        low, own, high = rising(fact)
        if not proof.has_value(c := written(q)) or (own != "==" and not proof.prove(compare(c, ">=", ZERO), QUICK)):
            continue
        proof.done.add(key := ("chained", proof.forms.shape(fact)))
        rest = compare(add(left, mul(c, high)), "<=" if own == relation == "<" else relation, add(right, mul(c, low)))
        if proof.prove(rest) and proof.close(goal):
            return True
        proof.done.discard(key)
    return False


def _bridges(proof: Proof, goal: Compare) -> list[tuple[Compare, Compare]]:
    """Each hypothesis that has one whole side of the goal, with what is then left to show."""
    forms, (left, relation, right), found = proof.forms, rising(goal), []
    for fact in filter(is_link, forms.claim.given if relation == "<=" else ()):
        low, own, high = rising(fact)
        if own != "!=" and ("chained", forms.shape(fact)) not in proof.done and forms.is_supported(fact):
            for a, b in ((low, high), (high, low))[: 1 + (own == "==")]:
                found += [(fact, compare(b, "<=", right))] if forms.form(a) == forms.form(left) else []
                found += [(fact, compare(left, "<=", a))] if forms.form(b) == forms.form(right) else []
    return [(fact, rest) for fact, rest in found if all(aggregates(proof, side) for side in rest.sides)]


def _by_transitivity(proof: Proof, goal: Compare) -> bool:
    for fact, rest in _bridges(proof, goal)[:_MOST_CHAINS]:
        proof.done.add(("chained", proof.forms.shape(fact)))
        if proof.prove(rest) and proof.close(goal):
            return True
    return False


def substituted(proof: Proof, goal: Compare, fact: Compare) -> bool:
    """Prove the goal from a new fact: at once, or with the fact's right side in the place of its left."""
    if proof.close(goal):
        return True
    forms, (old, new) = proof.forms, fact.sides

    def change(part: Term) -> Term | None:
        if not is_aggregate(part):
            return None
        return (
            new
            if forms.form(part) == forms.form(old)
            else sub(st.ONE, new)
            if forms.form(part) == 1 - forms.form(old)
            else None
        )

    other = replaced(goal, change)
    return other is not goal and proof.prove(other) and proof.close(goal)


def _conditions(proof: Proof, goal: Term) -> list[Term]:
    """Of the `if`s in a goal with aggregates or unknowns, and of such disjunctions among the facts."""
    is_open = _has_structure(goal) or any(isinstance(part, Entry) for part in outer_parts(goal))
    found = [part.args[0] for part in outer_parts(goal) if is_op(part, "if") and is_open]
    found += [fact.args[0] for fact in relevant(proof, goal, True) if is_op(fact, "or") and _is_worth_cases(fact)]
    return [each for each in found if proof.has_value(each) and proof.context.truth(each) is None]


def _is_worth_cases(fact: Term) -> bool:
    return _has_structure(fact) or is_op(children(fact)[0], "in")


def _has_structure(term: Term) -> bool:
    return any(is_aggregate(part) or isinstance(part, Call) for part in outer_parts(term))


def _cases(proof: Proof, goal: Term) -> bool:
    condition = _conditions(proof, goal)[0]
    proof.say("by cases on whether {}", condition)
    return proof.apply("cases", condition, goal) is not None


def _decided(proof: Proof, goal: Term) -> Term:
    """With each `if` whose condition is known replaced by its branch."""

    def branch(part: Term) -> Term | None:
        if not is_op(part, "if") or not proof.has_value(part.args[0]):
            return None
        truth = proof.context.truth(part.args[0])
        return None if truth is None else _decided(proof, part.args[1 if truth else 2])

    return replaced(goal, branch)


def _is_scalar(proof: Proof, goal: Term) -> bool:
    """Whether the scalar prover would see more of the goal if sums and unknown functions were left in it."""
    monotone = {name for name, kind in proof.forms.claim.functions if kind in ("increasing", "decreasing")}
    is_whole_claim = goal is proof.forms.claim.conclusion and is_scalar(proof.forms.claim)
    parts = list(outer_parts(goal))
    binders = [part for part in parts if isinstance(part, Bind) and is_scalar(Claim(st.defined(part)))]
    return not is_whole_claim and (bool(binders) or any(isinstance(p, Call) and p.name in monotone for p in parts))


def _has_explicit_sums(proof: Proof, goal: Compare) -> bool:
    """Whether, constant factors apart, no sum applies anything unknown to its index. That of 1/sqrt(t) does not."""
    sums = [written(lift(a)) for a in proof.forms.gap(goal).atoms if a.kind == "linear" and a.args[2] != ONE]
    are_explicit = all(is_binder(each, "sum") and is_explicit(each.body, each.variable) for each in sums)
    return bool(sums) and are_explicit and _is_scalar(proof, goal)


def _by_scalar_sums(proof: Proof, goal: Compare) -> bool:
    plain = spread(proof, goal)
    if plain is not goal and CANCEL.fits(proof, plain) and proof.have(plain, CANCEL.run):
        return True
    return by_scalar(proof, plain, deep=True)


def _induction(proof: Proof, goal: Bind) -> bool:
    proof.say("by induction")
    return proof.apply("induction", goal) is not None


def _is_over_range(proof: Proof, goal: Term) -> bool:
    return is_binder(goal, "all") and is_op(goal.domain, "range") and goal.condition is None


BRANCH = Tactic(
    "taking the known branch",
    0,
    lambda proof, goal: _has_structure(goal) and _decided(proof, goal) is not goal,
    lambda proof, goal: proof.prove(_decided(proof, goal)) and proof.close(goal),
    any_goal=True,
)
CHAIN = Tactic("chaining with a hypothesis", 1, _chains, chain)
BRIDGE = Tactic("chaining with a hypothesis", 1, _bridges, _by_transitivity, descends=True)
CASES = Tactic("cases", 1, _conditions, _cases, any_goal=True, descends=True)
DEEP = Tactic("the methods for scalar sums", 2, _is_scalar, lambda proof, goal: by_scalar(proof, goal, deep=True))
EXPLICIT = replace(DEEP, cost=1, fits=_has_explicit_sums, run=_by_scalar_sums)
INDUCTION = Tactic("induction", 3, _is_over_range, _induction, any_goal=True)
