"""Bring sums to one range, by shifting indices, splitting off terms, or filtering a larger range.

It proves `sum(a[t] - a[t+1] for t in 1..T) == a[1] - a[T+1]` given `T >= 1`.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial, reduce

from proofs_check.expressions.building import add, mul, sub
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.statements import ONE, ZERO, compare, op
from proofs_check.kernel.polynomials import Poly
from proofs_check.kernel.terms import Bind, Call, Compare, Entry, Op, Term, Var, children, subterms
from proofs_check.prover.structured.arithmetic import by_linear, spread
from proofs_check.prover.structured.proofs import QUICK, Proof
from proofs_check.prover.structured.shapes import (
    body_at,
    combination,
    is_binder,
    is_link,
    is_op,
    outer_parts,
    replaced,
    with_part,
)
from proofs_check.prover.structured.tactics.lifting import LIFT
from proofs_check.prover.structured.tactics.tactic import Tactic
from proofs_check.prover.structured.writing import written

MOST_WRITTEN_OUT = 6  # terms of a sum


def sums_in(proof: Proof, term: Term, kinds: Sequence[str] = ("sum", "prod")) -> list[Bind]:
    parts = (Bind("sum", "x", part.args[0], ONE) if is_op(part, "size") else part for part in outer_parts(term))
    found = (part for part in parts if is_binder(part, *kinds) and not st.is_series(part))
    return list({proof.forms.shape(part): part for part in found}.values())


def rewritten(proof: Proof, goal: Compare, change: Callable[[Term], Term | None]) -> bool:
    """Prove the goal with outer parts replaced by terms that are known to equal them, and the goal from that."""
    new = replaced(goal, lambda part: change(Bind("sum", "x", part.args[0], ONE) if is_op(part, "size") else part))
    return new is not goal and proof.prove(new) and proof.close(goal)


def _other_side(fact: Term | None) -> Term | None:
    return None if fact is None else children(fact)[1]


def _ends(proof: Proof, total: Bind) -> tuple[Poly, Poly]:
    low, high = children(total.domain)
    return proof.forms.form(low), proof.forms.form(high)


def _offsets(proof: Proof, total: Bind) -> list[tuple[Poly, int]]:
    """Each index in the body that is c + i or c - i, as c and the sign of i."""
    one = proof.context.apart(total)
    forms, found = proof.forms, []
    x, known = forms.form(Var(one.variable)), proof.context.scope | {one.variable}
    for index in (i for node in subterms(one.body) if isinstance(node, Entry | Call) for i in children(node)):
        if one.variable in forms.names(index) and forms.names(index) <= known and forms.sort(index) == "number":
            rests = ((forms.form(index) - x * sign, sign) for sign in (1, -1))
            found += [(rest, sign) for rest, sign in rests if not x.variables & rest.variables]
    return found


def _shifted(proof: Proof, total: Bind, offset: Poly, sign: int) -> Term | None:
    """With the index c + sign·i as the new index."""
    if not offset and sign > 0:
        return total
    return _other_side(proof.apply("reindex", total, written(offset * -sign), ONE if sign > 0 else ZERO, budget=QUICK))


def _cut(proof: Proof, total: Term, low: Poly, high: Poly) -> Term | None:
    """The sum as its part from low to high, and what is left on either side."""
    if not isinstance(total, Bind):
        return None
    joined, own = "+" if total.kind == "sum" else "*", _ends(proof, total)
    if own[0] != low:
        parts = _other_side(proof.apply("split", total, written(low - 1), budget=QUICK))
        rest = parts and _cut(proof, children(parts)[1], low, high)
        return parts and rest and op(joined, written_out(proof, children(parts)[0]), rest)
    if own[1] != high:
        parts = _other_side(proof.apply("split", total, written(high), budget=QUICK))
        return parts and op(joined, children(parts)[0], written_out(proof, children(parts)[1]))
    return total


def written_out(proof: Proof, total: Term) -> Term:
    """A short sum, term by term."""
    if not (isinstance(total, Bind) and is_op(total.domain, "range")):
        return total
    low, high = _ends(proof, total)
    if (gap := (high - low).number) is None or gap >= MOST_WRITTEN_OUT:
        empty = gap is None and by_linear(proof, compare(written(high), "<", written(low)))
        return (empty and _other_side(proof.apply("empty", total, budget=QUICK))) or total
    if gap < 0:
        return _other_side(proof.apply("empty", total, budget=QUICK)) or total
    if gap > 0:
        parts = _other_side(proof.apply("split", total, written(low), budget=QUICK))
        return Op(parts.name, tuple(written_out(proof, p) for p in parts.args)) if isinstance(parts, Op) else total
    plain = total if total.condition is None or total.kind != "sum" else _unfiltered(proof, total)
    return _other_side(proof.apply("single", plain, written(low), budget=QUICK)) or total


def _unfiltered(proof: Proof, total: Bind) -> Bind:
    return replace(total, body=body_at(proof.forms, total, total), condition=None)


def _extreme(proof: Proof, ends: Sequence[Poly], relation: str) -> Poly | None:
    """The end that stands in the relation to all the others."""
    distinct = list(dict.fromkeys(ends))
    return next(
        (a for a in distinct if all(proof.prove(compare(written(a), relation, written(b)), QUICK) for b in distinct)),
        None,
    )


def _ranged(proof: Proof, term: Term) -> list[Bind]:
    return [total for total in sums_in(proof, term) if is_op(total.domain, "range")]


def _versions(proof: Proof, goal: Compare) -> Iterator[tuple[Compare, Callable[[Bind], Term | None]]]:
    """The goal, and a change of each sum's index: none; one that makes the ranges start together; the plainest."""
    totals = _ranged(proof, goal)
    mixed = any(offset or sign < 0 for total in totals for offset, sign in _offsets(proof, total))

    def plainest(total: Bind) -> Term | None:
        offsets = _offsets(proof, total) or [(Poly(), 1)]
        return _shifted(proof, total, *max(offsets, key=lambda pair: (pair[1], pair[0].terms.get((), 0))))

    if mixed:
        separate = replaced(goal, partial(_summands_apart, proof))
        is_unmixed = all(len(set(_offsets(proof, total))) < 2 for total in _ranged(proof, separate))
        is_usable = is_unmixed and proof.has_value(separate)
        if is_link(version := separate if is_usable else spread(proof, goal)):
            yield version, plainest
    if len({_ends(proof, total) for total in totals}) > 1 or _has_short(proof, goal):
        yield goal, lambda total: total
    start, end = _ends(proof, totals[0])
    if any(low != start and high - low == end - start for low, high in (_ends(proof, total) for total in totals)):
        yield goal, lambda total: _shifted(proof, total, start - _ends(proof, total)[0], 1)


def _summands_apart(proof: Proof, total: Term) -> Term | None:
    """A sum for each summand as it is written. Multiplying out would turn a squared norm into inner products."""
    if not (isinstance(total, Bind) and st.is_finite_sum(total)):
        return None

    def is_leaf(part: Term) -> bool:
        return total.variable in proof.forms.names(part) and not is_op(part, "+", "-", "neg", "*", "/")

    pairs, rest = combination(total.body, is_leaf)
    bodies = [mul(c, leaf) for c, leaf in pairs] + [rest] * (rest != ZERO)
    return reduce(add, (st.with_body(total, body) for body in bodies)) if len(bodies) > 1 else None


def _has_short(proof: Proof, goal: Compare) -> bool:
    gaps = ((high - low).number for low, high in (_ends(proof, total) for total in _ranged(proof, goal)))
    return any(gap is not None and gap < MOST_WRITTEN_OUT for gap in gaps)


def _align(proof: Proof, goal: Compare) -> bool:
    proof.say("by shifting and splitting the ranges")
    for version, shift in _versions(proof, goal):
        moved = {proof.forms.shape(total): shift(total) or total for total in _ranged(proof, version)}
        moved = {key: written_out(proof, total) for key, total in moved.items()}
        ends = [_ends(proof, total) for total in moved.values() if isinstance(total, Bind)]
        for pieces in _cuts(proof, moved, ends):
            if rewritten(proof, version, partial(_differing, proof, pieces)) and proof.knows(goal):
                return True
    return False


def _differing(proof: Proof, pieces: dict[str, Term], part: Term) -> Term | None:
    new = pieces.get(shape := proof.forms.shape(part))
    return None if new is None or proof.forms.shape(new) == shape else new


def _cuts(proof: Proof, totals: dict[str, Term], ends: list[tuple[Poly, Poly]]) -> Iterator[dict[str, Term]]:
    """Cut each sum at the common part of all ranges; or else cut the longest at the ends of each other one."""
    if len(set(ends)) < 2:
        yield totals
        return
    low, high = _extreme(proof, [e[0] for e in ends], ">="), _extreme(proof, [e[1] for e in ends], "<=")
    if low is not None and high is not None and proof.prove(compare(written(low - 1), "<=", written(high)), QUICK):
        yield {key: _cut(proof, total, low, high) or total for key, total in totals.items()}
        return
    if low is not None and high is not None and (wider := _in_hull(proof, totals, ends)):
        yield wider
    if len(groups := _by_bodies(proof, totals)) > 1:
        parts = (_cuts(proof, each, [_ends(proof, t) for t in each.values() if isinstance(t, Bind)]) for each in groups)
        yield {key: total for cuts in parts for key, total in next(cuts).items()}
    result = dict(totals)
    for key, total in totals.items():
        others = (each for each in ends if isinstance(total, Bind) and each != _ends(proof, total))
        result[key] = next(filter(None, (_cut(proof, total, *each) for each in others)), total)
    yield result


def _in_hull(proof: Proof, totals: dict[str, Term], ends: list[tuple[Poly, Poly]]) -> dict[str, Term] | None:
    """Each sum as one over the range that holds them all, less a few terms. Their common part may be empty."""
    low, high = _extreme(proof, [e[0] for e in ends], "<="), _extreme(proof, [e[1] for e in ends], ">=")
    if low is None or high is None or any(None in ((a - low).number, (b - high).number) for a, b in ends):
        return None
    found = dict(totals)
    for key, total in totals.items():
        if is_binder(total, "sum") and _ends(proof, total) != (low, high):
            whole = replace(total, domain=op("range", written(low), written(high)))
            if (pieces := _cut(proof, whole, *_ends(proof, total))) is None:
                return None
            found[key] = sub(whole, with_part(proof.forms, pieces, total, ZERO))
    return found


def _by_bodies(proof: Proof, totals: dict[str, Term]) -> list[dict[str, Term]]:
    """The sums in groups that differ only in their ranges and in a numeric factor."""
    groups: dict[Poly, dict[str, Term]] = {}
    for key, total in totals.items():
        plain = replace(total, domain=op("range", ONE, ONE)) if isinstance(total, Bind) else total
        groups.setdefault(proof.forms.form(plain).primitive[1], {})[key] = total
    return list(groups.values())


def _universe(proof: Proof, totals: Sequence[Bind]) -> Term | None:
    """A finite set that holds all their ranges."""
    domains = list({proof.forms.form(total.domain): total.domain for total in totals}.values())
    if all(is_op(domain, "range") for domain in domains):
        ends = [_ends(proof, total) for total in totals]
        low, high = _extreme(proof, [e[0] for e in ends], "<="), _extreme(proof, [e[1] for e in ends], ">=")
        return None if low is None or high is None else op("range", written(low), written(high))
    for domain in domains:
        if all(other is domain or proof.prove(op("subset", other, domain), QUICK) for other in domains):
            return domain
    union = reduce(lambda a, b: op("union", a, b), domains)
    return union if proof.exists(op("size", union)) else None


def extended(proof: Proof, totals: Sequence[Bind]) -> dict[str, Term]:
    """Each sum, by its shape, as a filtered sum over one set."""
    if (universe := _universe(proof, totals)) is None:
        return {}
    others = [total for total in totals if proof.forms.form(total.domain) != proof.forms.form(universe)]
    facts = {proof.forms.shape(total): proof.apply("extend", total, universe, budget=QUICK) for total in others}
    return {key: children(fact)[1] for key, fact in facts.items() if fact}


def _extend(proof: Proof, goal: Compare) -> bool:
    proof.say("by summing over one set")
    wider = extended(proof, sums_in(proof, goal, ["sum"]))
    return rewritten(proof, goal, lambda part: wider.get(proof.forms.shape(part)))


def _pick(proof: Proof, goal: Compare) -> bool:
    """Take out of a sum the term at an index that the goal mentions."""
    forms = proof.forms
    indices = [i for part in outer_parts(goal) if isinstance(part, Entry | Call) for i in children(part)]
    exceptions = (node for h in forms.claim.given for node in subterms(h) if is_link(node))
    indices += [
        side for link in exceptions if link.relations == ("!=",) for side in link.sides if isinstance(side, Var)
    ]
    for total in sums_in(proof, goal, ["sum"]):
        one = proof.context.apart(total)
        tests = (node for part in children(one)[1:] for node in subterms(part) if is_link(node))
        own = [
            b
            for link in tests
            for a, b in (link.sides, link.sides[::-1])
            if a == Var(one.variable) and "=" in link.relations[0]
        ]
        for value in dict.fromkeys(v for v in (*own, *indices) if forms.names(v) <= proof.context.scope):
            if forms.sort(value) != forms.kind_of_members(one.domain)[0]:
                continue
            there, body = compare(Var(one.variable), "==", value), body_at(forms, one, one)
            only = Bind("sum", one.variable, one.domain, body, there)
            if (term := _other_side(proof.apply("single", only, value, budget=QUICK))) is not None:
                proof.say("by taking out the term at {}", value)
                left, right = goal.sides
                for sign in (add, sub) if not own else (sub, add):
                    scale = next((c for c, _ in combination(sub(left, right), partial(operator.eq, total))[0]), ONE)
                    new = Compare((sign(left, mul(scale, sub(only, term))), right), goal.relations)
                    if proof.have(new, _lifted) and proof.close(goal):
                        return True
    return False


def _lifted(proof: Proof, goal: Compare) -> bool:
    return proof.exists(goal) and bool(LIFT.run(proof, goal))


def _differ(proof: Proof, goal: Compare) -> bool:
    return len({proof.forms.form(total.domain) for total in sums_in(proof, goal, ["sum"])}) > 1


def _can_align(proof: Proof, goal: Compare) -> bool:
    return bool(_ranged(proof, goal)) and next(_versions(proof, goal), None) is not None


ALIGN = Tactic("shifting and splitting ranges", 1, _can_align, _align, descends=True)
EXTEND = Tactic("summing over one set", 1, _differ, _extend, descends=True)
PICK = Tactic("taking one term out of a sum", 2, lambda proof, goal: sums_in(proof, goal, ["sum"]), _pick)
