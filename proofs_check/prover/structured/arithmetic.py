"""Closing a goal from the facts at hand: by a linear program over monomials, or by the scalar prover."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

import highspy
import numpy as np

from proofs_check.expressions.building import add, mul
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic import symbols
from proofs_check.kernel.logic.statements import compare
from proofs_check.kernel.polynomials import ONE, Atom, Monomial, Poly, lift, times
from proofs_check.kernel.signs import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    NULL,
    POSITIVE,
    RELATION,
    sign_product,
    within,
)
from proofs_check.kernel.terms import Bind, Compare, Num, Op, Term, children, rational
from proofs_check.prover.context.linear_algebra import linear_program, solve_exactly
from proofs_check.prover.structured.proofs import Proof
from proofs_check.prover.structured.shapes import (
    as_functional,
    is_aggregate,
    is_link,
    is_op,
    outer_parts,
    power_condition,
    replaced,
    rising,
    unknowns,
)
from proofs_check.prover.structured.spelling import Spelling
from proofs_check.prover.structured.writing import written

_MOST_ROWS = 150
_MOST_PREMISES = 40
_MOST_LETDOWNS = 12  # hopes or multipliers that may fail in one linear program
_TOLERANCE = 1e-9  # It only picks the rows; their weights are then found exactly.


@dataclass(frozen=True)
class _Row:
    """`p` is the multiplier times the fact's gap, and is zero, positive or not negative."""

    p: Poly
    sign: int
    multiplier: Poly
    fact: Compare | None
    is_hope: bool = False


def by_linear(proof: Proof, goal: Term, hopes: Sequence[Compare] = ()) -> bool:
    """A goal that is a sum of multiples of facts. Hopes are statements to be proved only if the sum uses them."""
    if proof.knows(goal):
        return True
    if not is_link(goal):
        return False
    left, relation, right = rising(goal)
    if relation == "!=":
        ordered = proof.forms.sort(left) == "number"
        return ordered and any(by_linear(proof, compare(left, each, right), hopes) for each in "<>")
    if is_op(left, "abs") and relation != "==":
        sides = [compare(each, relation, right) for each in (left.args[0], Op("neg", left.args))]
        if all(by_linear(proof, each, hopes) for each in sides) and proof.scalar(goal, sides):
            return True
    target = proof.forms.form(right) - proof.forms.form(left)
    rows = _rows(proof, target, hopes)
    if relation == "==":
        equations = [row for row in rows if row.sign == NULL]
        if equations and _settle(proof, compare(right, "==", left), target, equations):
            return True
        ordered = proof.forms.sort(left) == "number" and len(equations) < len(rows)
        return ordered and all(by_linear(proof, compare(left, each, right), hopes) for each in ("<=", ">="))
    return bool(rows) and _settle(proof, compare(right, relation.replace("<", ">"), left), target, rows)


def _rows(proof: Proof, target: Poly, hopes: Sequence[Compare]) -> list[_Row]:
    """The facts that shared monomials link to the target, and their multiples that have a monomial of the target's."""
    facts = [(fact, False) for fact in proof.facts if is_link(fact)] + [(hope, True) for hope in hopes]
    gaps = {(proof.forms.gap(fact), fact.relations[0]): (fact, is_hope) for fact, is_hope in reversed(facts)}
    usable = [(p, *rest) for (p, relation), rest in reversed(gaps.items()) if p.number is None and relation != "!="]
    rows: dict[tuple[Poly, int], _Row] = {}
    by_atom: dict[Atom, list[tuple[Monomial, Poly, Compare, bool]]] = {}
    for p, fact, is_hope in usable:
        for m in filter(None, p.terms):
            by_atom.setdefault(m[0][0], []).append((m, p, fact, is_hope))
    wanted = [m for m, _ in target if m] or [m for p, _, _ in usable for m, _ in p if m]
    depth = dict.fromkeys(wanted, 0)
    for monomial in wanted:  # The list grows.
        found = list(_rows_with(proof, monomial, by_atom, depth[monomial] < 2))
        if not found and monomial in target.terms:
            return []
        for row in found:
            if rows.setdefault((row.p, row.sign), row) is row:
                new = [m for m, _ in row.p if m and m not in depth]
                depth.update(dict.fromkeys(new, depth[monomial] + (row.multiplier.number is None)))
                wanted += new
        if len(rows) > _MOST_ROWS:
            break
    proof.context.trail.clear()
    return list(rows.values())


def _rows_with(
    proof: Proof, monomial: Monomial, facts: Mapping[Atom, list[tuple[Monomial, Poly, Compare, bool]]], multiples: bool
) -> Iterator[_Row]:
    """`facts` lists each term of each fact under its first atom."""
    own, powers = Poly([(monomial, 1)]), dict(monomial)
    if row := _row(proof, own, ONE, None, False):
        yield row
    for m, p, fact, is_hope in (entry for a in powers for entry in facts.get(a, ())):
        if m == monomial or (multiples and all(0 < e <= powers.get(a, 0) or e == powers.get(a) for a, e in m)):
            quotient = ONE if m == monomial else Poly([(times(monomial, tuple((a, -e) for a, e in m)), 1)])
            if row := _row(proof, quotient, p, fact, is_hope):
                yield row


def _row(proof: Proof, multiplier: Poly, gap: Poly, fact: Compare | None, is_hope: bool) -> _Row | None:
    sign = sign_product(proof.context.sign(multiplier), RELATION[fact.relations[0]] if fact else POSITIVE)
    if sign in (NEGATIVE, NONPOSITIVE):
        multiplier, sign = -multiplier, POSITIVE if sign == NEGATIVE else NONNEGATIVE
    if not within(sign, NONNEGATIVE):
        return None
    if any(symbols.linear_part(m) for m, _ in multiplier):
        return None
    return _Row(symbols.times([multiplier, gap]), sign, multiplier, fact, is_hope)


def _settle(proof: Proof, goal: Compare, target: Poly, rows: list[_Row]) -> bool:
    for _ in range(_MOST_LETDOWNS):
        if goal.relations == ("==",):
            rows = sorted(rows, key=lambda row: row.is_hope)
            used = list(zip(solve_exactly([row.p for row in rows], target) or (), rows, strict=False))
        else:
            used = _weights(rows, target, goal.relations == (">",)) or []
        if not used:
            return False
        used = [(weight, row) for weight, row in used if weight]
        if unusable := {row.multiplier for _, row in used if not proof.has_value(written(row.multiplier))}:
            rows = [row for row in rows if row.multiplier not in unusable]
            continue
        failed = next((row.fact for _, row in used if row.is_hope and row.fact and not proof.prove(row.fact)), None)
        if failed is None:
            return proof.linear(goal, [(written(r.multiplier * w), [r.fact] if r.fact else []) for w, r in used])
        rows = [row for row in rows if row.fact is not failed]
    return False


def _weights(rows: Sequence[_Row], target: Poly, strict: bool) -> list[tuple[Fraction, _Row]] | None:
    """Weights with which the rows and a constant that is not negative add up to the target."""
    columns = [*(row.p for row in rows), ONE]
    places = {m: k for k, m in enumerate(dict.fromkeys(m for p in columns for m, _ in p))}
    if any(m not in places for m, _ in target):
        return None
    signs, free = [*(row.sign for row in rows), POSITIVE], highspy.kHighsInf
    solver = linear_program()
    solver.setOptionValue("presolve", "off")
    sides = np.zeros(len(places) + 1)
    for m, c in target:
        sides[places[m]] = c
    # The last constraint asks for some weight on a strict row. It is scaled, since the target may be small.
    sides[-1] = 1e-5 * min([1, *(abs(float(c)) for _, c in target)]) if strict and target else float(strict)
    solver.addRows(len(sides), sides, np.append(sides[:-1], free), 0, np.zeros(0), np.zeros(0), np.zeros(0))
    owners = []
    for k, (p, sign) in enumerate(zip(columns, signs, strict=True)):
        entries = [*((places[m], float(c)) for m, c in p), *([(len(places), 1.0)] if sign == POSITIVE else [])]
        cost = 0.01 if k == len(rows) else 100 if rows[k].is_hope else 1
        for side in (1, -1) if sign == NULL else (1,):
            indices, values = zip(*entries, strict=True) if entries else ((), ())
            solver.addCol(cost, 0, free, len(entries), np.array(indices), side * np.array(values))
            owners.append(k)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    values_found = list(zip(owners, solver.getSolution().col_value, strict=True))
    chosen = sorted({k: x for k, x in values_found if x > _TOLERANCE}.items(), key=lambda item: item[1])
    # A strict sum may leave the weights one degree of freedom, and then the smallest is fixed at about its value.
    for fixed in ([], chosen[:1]) if strict else ([],):
        known = [(Fraction(x).limit_denominator(10**7), k) for k, x in fixed]
        rest = [k for k, _ in chosen[len(fixed) :]]
        exact = solve_exactly([columns[k] for k in rest], target - sum((columns[k] * w for w, k in known), Poly()))
        found = [*known, *zip(exact or (), rest, strict=False)]
        fits = all(w >= 0 or signs[k] == NULL for w, k in found)
        if exact is not None and fits and (not strict or any(w and signs[k] == POSITIVE for w, k in found)):
            return [(w, rows[k]) for w, k in found if k < len(rows)]
    return None


def find_signs(proof: Proof, goal: Term) -> None:
    """Of the variables that multiply or divide an aggregate. The kernel does not see that n >= 1 is positive."""
    terms = proof.forms.gap(goal).terms if is_link(goal) else {}
    factors = {a for m in terms if any(b.args for b, _ in m) for a, _ in m if a.kind == "var"}
    for factor in sorted(factors):
        is_open = symbols.sort_of(factor) in ("number", "integer") and proof.context.sign(lift(factor)) in (
            ANY,
            NONZERO,
        )
        if is_open and proof.first_time("tried", "sign", factor):
            any(by_linear(proof, compare(written(lift(factor)), relation, st.ZERO)) for relation in (">", ">="))


def spread(proof: Proof, term: Term) -> Term:
    """With each aggregate written as the combination of simpler ones that it is, if those exist."""

    def change(part: Term) -> Term | None:
        if not is_aggregate(part) or proof.forms.sort(part) != "number" or proof.forms.form(part).only_atom:
            return None
        if is_op(ratio := as_functional(part), "/"):
            return spread(proof, ratio)
        new = written(p := proof.forms.form(part))
        if any(a.kind == "bind" for a in p.atoms) and not proof.has_value(new):  # It exists as the claim writes it.
            new = Spelling(proof.forms, [proof.forms.claim.conclusion]).term(p)
        return new if proof.has_value(new) and proof.forms.form(new) == p else None

    return replaced(term, change)


def relevant(proof: Proof, goal: Term, deep: bool = False) -> list[Term]:
    """The facts without quantifiers that chains of shared unknowns link to the goal, nearest first."""
    forms = proof.forms

    def keys(term: Term) -> frozenset[object]:
        return forms.names(term) if deep else unknowns(forms, term)

    facts = [_sharpened(proof, fact) for fact in reversed(proof.facts) if _is_informative(proof, fact, deep)]
    facts = list({forms.shape(fact): fact for fact in facts}.values())
    names, found = set(keys(goal)), list[Term]()
    if not names:
        return facts[:_MOST_PREMISES]
    while len(found) < _MOST_PREMISES and (near := [fact for fact in facts if keys(fact) & names]):
        found += sorted(near, key=lambda fact: len(keys(fact) - names))
        facts = [fact for fact in facts if not keys(fact) & names]
        names.update(*map(keys, near))
    return found[:_MOST_PREMISES]


def _sharpened(proof: Proof, fact: Term) -> Term:
    """x > 0 in the place of x != 0, where x >= 0 is known too."""
    sign = proof.context.sign(proof.forms.gap(fact)) if is_link(fact) and fact.relations == ("!=",) else ANY
    return Compare(children(fact), (">" if sign == POSITIVE else "<",)) if sign in (POSITIVE, NEGATIVE) else fact


def _is_informative(proof: Proof, fact: Term, deep: bool) -> bool:
    if is_link(fact):
        gap = proof.forms.gap(fact)
        if fact.relations == ("!=",) and proof.context.sign(gap) != NONZERO and len(gap) == 1 < len(gap.atoms):
            return False  # Its factors are facts too.
        bounds_indicator = any(is_op(side, "if") for side in fact.sides) and any(isinstance(s, Num) for s in fact.sides)
        return gap.number is None and st.unwrap(fact) is None and not (bounds_indicator and _is_boolean(gap))
    if isinstance(fact, Bind):
        return deep and is_op(fact.domain, "range")
    if isinstance(fact, Compare) or is_op(fact, "and") or (is_op(fact, "not") and is_link(children(fact)[0])):
        return False  # Their parts are facts too.
    if (base := power_condition(fact)) is not None and proof.context.truth(compare(base[0], ">=", st.ZERO)):
        return False
    if isinstance(fact, Op) and fact.name == "or" and any(proof.context.truth(part) for part in fact.args):
        return False
    return proof.forms.form(fact).number is None


def _is_boolean(p: Poly) -> bool:
    return all(a.sort == "statement" for a in symbols.symbols(p))


def by_scalar(proof: Proof, goal: Term, deep: bool = False) -> bool:
    """By the scalar prover, to which each aggregate is a variable unless `deep`."""
    if deep:
        return proof.scalar(goal, relevant(proof, goal, True), True)
    facts = relevant(proof, goal)
    if is_link(goal) and not _could_follow(proof, goal, facts):
        return False
    if proof.scalar(goal, [*_dependencies(proof, [goal, *facts]), *facts]):
        return True
    target, premises = spread(proof, goal), [spread(proof, fact) for fact in facts]
    if target is goal and all(map(operator.is_, premises, facts)):
        return False
    return proof.scalar(target, [fact for fact in premises if proof.knows(fact)]) and proof.knows(goal)


def _dependencies(proof: Proof, terms: Sequence[Term]) -> list[Term]:
    """Linear equations between aggregates and inner products, each of which the scalar prover takes for a variable."""
    forms = proof.forms
    parts = (part for term in terms for part in outer_parts(term) if is_aggregate(part) or is_op(part, "inner"))
    known = {forms.form(part): part for part in parts if forms.sort(part) == "number"}
    basis, found = list[Poly](), list[Term]()
    for p in sorted(known, key=len) if any(len(p) > 1 for p in known) else ():
        weights = solve_exactly(basis, p) if basis else None
        if weights is None:
            basis.append(p)
            continue
        total = reduce(add, (mul(rational(w), known[q]) for w, q in zip(weights, basis, strict=True) if w), st.ZERO)
        found += [equation] if proof.knows(equation := compare(known[p], "==", total)) else []
    return found


def _could_follow(proof: Proof, goal: Compare, premises: Sequence[Term]) -> bool:
    """False if the goal has a term of its own: a multiple of an unknown that is mentioned nowhere else."""
    gap = proof.forms.gap(goal)
    mentioned = {a for fact in premises for p in unknowns(proof.forms, fact) for a in p.atoms}
    for monomial, _ in gap:
        if len(monomial) == 1 and monomial[0][1] == 1 and (a := monomial[0][0]) not in mentioned:
            is_unknown = (
                a.kind in ("var", "call", "entry", "expect", "linear", "bind") and symbols.sort_of(a) != "statement"
            )
            if is_unknown and sum(a in b for m, _ in gap for b, _ in m) == 1:
                return False
    return True
