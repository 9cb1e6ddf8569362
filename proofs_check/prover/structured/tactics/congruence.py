"""Strip what two sides share: f(a) = f(b) from a = b, and f(a) <= f(b) from a <= b if f increases.

It proves `exp(E[X]) <= exp(E[Y])` given `X <= Y`, and `c * g(sum(a[i] + 0)) == c * g(sum(a[i]))`.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.statements import compare
from proofs_check.kernel.terms import Bind, Call, Compare, Entry, Num, Op, Term, Var, children, is_statement, subterms
from proofs_check.prover.structured.arithmetic import by_linear, relevant
from proofs_check.prover.structured.proofs import Proof
from proofs_check.prover.structured.shapes import (
    as_exponential,
    as_functional,
    head,
    is_aggregate,
    is_arithmetic,
    is_link,
    is_op,
    rising,
)
from proofs_check.prover.structured.tactics.cancelling import RISING
from proofs_check.prover.structured.tactics.tactic import Tactic

_RING = ("+", "-", "neg", "*", "/", "^")
_MOST_PAIRS = 10


def _sides(goal: Compare) -> tuple[Term, str, Term]:
    left, relation, right = rising(goal)
    if is_op(left, *st.AVERAGES) and is_op(right, *st.AVERAGES):
        left, right = as_functional(left), as_functional(right)
    return as_exponential(left), relation, as_exponential(right)


def _can_strip(proof: Proof, goal: Term) -> bool:
    if not is_link(goal):
        return False
    left, relation, right = _sides(goal)
    if head(left) != head(right) or not children(left) or is_op(left, "+", "-", "neg"):
        return False
    if is_op(left, *_RING) and all(
        proof.forms.form(a) != proof.forms.form(b) for a, b in zip(left.args, children(right), strict=True)
    ):
        return False
    if st.is_linear(left) and proof.forms.sort(left) == "number":
        return False  # Lifting does more.
    return relation == "==" or (relation == "<=" and not is_op(left, *_RING, "exp", *RISING) and not is_aggregate(left))


def _strip(proof: Proof, goal: Compare) -> bool:
    left, relation, right = _sides(goal)
    if relation == "<=" and proof.apply("increasing", left, right):
        return True
    if is_op(left, "if") and is_op(right, "if") and left.args[1:] == right.args[1:] == (st.ONE, st.ZERO):
        return _equivalent(proof, left.args[0], right.args[0])
    return bool(proof.apply("equal_bodies" if is_aggregate(left) else "congruence", left, right))


def _equivalent(proof: Proof, one: Term, other: Term) -> bool:
    """Two comparisons with equal sides, or two statements that imply each other."""
    implications = [st.implies(one, other), st.implies(other, one)]
    return all(map(proof.prove, implications)) and proof.scalar(st.same(one, other), implications)


def factors(term: Term, sign: int = 1) -> Iterator[tuple[Term, int]]:
    """The largest parts that are no ring operations, each with a guess at whether the term rises with it."""
    match term := as_exponential(term):
        case Op("-" | "/", (a, b)):
            yield from factors(a, sign)
            yield from factors(b, -sign)
        case Op("neg", (a,)):
            yield from factors(a, -sign)
        case Op("if", (condition, *branches)):
            yield from (pair for part in (condition, *branches) for pair in factors(part, sign))
        case Op(name, args) if name in _RING or (is_statement(term) and is_arithmetic(term)):
            yield from (pair for part in args for pair in factors(part, sign))
        case Compare(sides, _):
            yield from (pair for part in sides for pair in factors(part, sign))
        case Num() | Var():
            pass
        case _:
            yield term, sign


def inner_factors(term: Term, sign: int = 1) -> Iterator[tuple[Term, int]]:
    """Those inside elementary functions as well."""
    for part, own in factors(term, sign):
        yield part, own
        if is_arithmetic(part):
            yield from (pair for child in children(part) for pair in inner_factors(child, own))


def _family(term: Term) -> object:
    if is_op(term, *st.AVERAGES):
        return "expect"
    if isinstance(term, Bind):
        return {"max": "sup", "min": "inf"}.get(term.kind, term.kind)
    return head(term)


def _is_worth_pairing(term: Term) -> bool:
    """Elementary functions of plain variables are the scalar prover's business."""
    return not is_arithmetic(term) or any(map(_is_worth_pairing, (c for c in children(term) if children(c))))


def _likeness(proof: Proof, one: Term, other: Term) -> float:
    a, b = ({(head(n) if children(n) else n) for n in subterms(term)} for term in (one, other))
    return len(a & b) / len(a | b)


def pairs(proof: Proof, goal: Term, with_facts: bool) -> list[tuple[Term, Term, int]]:
    """Parts with one head that differ, the most alike first, and whether the first should be the smaller."""
    forms = proof.forms
    left, _, right = rising(goal) if is_link(goal) else (goal, "", st.ZERO)
    own: dict[object, tuple[Term, int]] = {}
    for part, sign in (*inner_factors(left), *inner_factors(right, -1)):
        if _is_worth_pairing(part):
            key = forms.form(part)
            own[key] = (part, 0 if key in own and own[key][1] != sign else sign)
    parts = list(own.values())
    if with_facts:
        known = {forms.form(p): p for fact in relevant(proof, goal, True) for p, _ in inner_factors(fact)}
        found = [
            (a, b, s or 1) for a, s in parts for key, b in known.items() if key not in own and _is_worth_pairing(b)
        ]
    else:
        gap = forms.gap(goal).text if is_link(goal) else forms.form(goal).text
        parts = [(part, sign) for part, sign in parts if any(a in gap for a in forms.form(part).atoms)]
        found = [(a, b, s or -t or 1) for k, (a, s) in enumerate(parts) for b, t in parts[k + 1 :] if s != t or not s]
        outer = {forms.form(part) for side in (left, right) for part, _ in factors(side)}
        found = [(a, b, s) for a, b, s in found if (forms.form(a) in outer) == (forms.form(b) in outer)]
    found = [(a, b, s) for a, b, s in found if _family(a) == _family(b) and forms.sort(a) == forms.sort(b)]
    sides = {forms.form(left), forms.form(right)}
    found = [
        (a, b, s) for a, b, s in found if {forms.form(a), forms.form(b)} != sides and not _is_hopeless(proof, a, b)
    ]
    return sorted(found, key=lambda pair: -_likeness(proof, *pair[:2]))[:_MOST_PAIRS]


def _is_hopeless(proof: Proof, one: Term, other: Term) -> bool:
    """Such as a[i] and a[i + 1]."""
    if not isinstance(one, Call | Entry) or dict(proof.forms.claim.functions).get(one.name):
        return False
    gaps = (proof.forms.form(a) - proof.forms.form(b) for a, b in zip(children(one), children(other), strict=True))
    return any(gap.number for gap in gaps)


def _pair(proof: Proof, goal: Term, with_facts: bool = False) -> bool:
    matched: set[int] = set()
    is_equation = not is_link(goal) or goal.relations == ("==",) or proof.forms.sort(goal.sides[0]) != "number"
    for one, other, sign in pairs(proof, goal, with_facts):
        if {id(one), id(other)} & matched:
            continue
        if proof.forms.sort(one) != "number" or is_equation:
            related = proof.prove(st.same(one, other))
        else:
            related = proof.prove(compare(one, "<=" if sign > 0 else ">=", other))
            if related and not by_linear(proof, goal):  # The guess at the direction may be wrong.
                proof.prove(compare(one, ">=" if sign > 0 else "<=", other))
        if related:
            matched |= {id(one), id(other)}
            if proof.close(goal):
                return True
    return False


STRIP = Tactic("congruence", 0, _can_strip, _strip, any_goal=True)
PAIR = Tactic("comparing like parts", 1, lambda proof, goal: not isinstance(goal, Bind), _pair, True, descends=True)
PAIR_WITH_FACTS = replace(PAIR, cost=2, descends=False, run=lambda proof, goal: _pair(proof, goal, True))
