"""Use a hypothesis deep inside a goal: put a definition in the place of its name, or bound the body of a sum or mean.

They prove `sum(N[k]*f(k)) == sum(f(a[t]))` given `N[k] == sum(1[a[t] == k])`, and `E[f(w - g)] <= f(w) + ...` for a
smooth f.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofs_check.expressions.building import neg
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic import symbols
from proofs_check.kernel.logic.laws.extremes import EXTREMES
from proofs_check.kernel.logic.statements import ZERO, compare
from proofs_check.kernel.polynomials import Atom, Poly
from proofs_check.kernel.terms import Bind, Call, Compare, Entry, Num, Term, Var, children, subterms
from proofs_check.prover.structured.proofs import QUICK, Proof
from proofs_check.prover.structured.rewriting import Rule, by_rewriting, in_body
from proofs_check.prover.structured.shapes import (
    combination,
    is_arithmetic,
    is_binder,
    is_link,
    is_op,
    leaves,
    outer_parts,
    replaced,
    rising,
)
from proofs_check.prover.structured.spelling import Spelling
from proofs_check.prover.structured.tactics.tactic import Tactic

_MOST_ESTIMATES = 3  # of one body
_UNKNOWNS = ("call", "entry", "expect")  # the kinds of atom that a hypothesis may bound
_OPPOSITE = {"<=": ">=", ">=": "<=", "==": "=="}


def _name(term: Term) -> str:
    return term.name if isinstance(term, Var | Entry | Call) else ""


def _stated(proof: Proof) -> Iterator[Compare]:
    """The comparisons that the hypotheses end in, without their quantifiers and conditions."""
    for hypothesis in proof.forms.claim.given:
        while not is_link(hypothesis) and (wrapped := st.unwrap(hypothesis)) is not None:
            hypothesis = wrapped[1]
        parts = hypothesis.args if is_op(hypothesis, "and") else (hypothesis,)
        yield from (link for part in parts if isinstance(part, Compare) for link in part.links())


def _defined_names(proof: Proof, goal: Term) -> set[str]:
    """The names that a hypothesis equates with a term without them, if the goal has one below its arithmetic."""
    forms, found = proof.forms, dict[str, frozenset[str]]()
    for link in (link for link in _stated(proof) if link.relations == ("==",)):
        for name, value in (link.sides, link.sides[::-1]):
            reached = forms.names(value).union(*(found.get(each, ()) for each in forms.names(value)))
            is_whole = forms.names(value) - forms.names(name) <= forms.constants  # E[X[i]] == m does not define m.
            if (
                _name(name)
                and _name(name) not in reached
                and children(value)
                and is_whole
                and _is_alike(proof, name, value)
            ):
                found[_name(name)] = reached
                break
    hidden = (child for part in outer_parts(goal) if not is_arithmetic(part) for child in children(part))
    names = {name for name in found if ("unfolded", name) not in proof.done}
    return names if any(not names.isdisjoint(forms.names(part)) for part in hidden) else set()


def _is_alike(proof: Proof, name: Term, value: Term) -> bool:
    """A constant is not defined by a random term."""
    return not proof.forms.random.isdisjoint(proof.forms.names(name)) or not proof.forms.is_random(value)


def _definition(proof: Proof, term: Term) -> Term | None:
    forms = proof.forms
    proof.prover.gather(proof, term)
    for fact in proof.facts:
        for name, value in (fact.sides, fact.sides[::-1]) if is_link(fact) and fact.relations == ("==",) else ():
            if _name(name) == _name(term) not in forms.names(value) and forms.form(name) == forms.form(term):
                return value
    return None


def _unfold(proof: Proof, goal: Compare) -> bool:
    """All the definitions at once; failing that, one at a time."""
    names = _defined_names(proof, goal)
    written_names = sorted(names & proof.forms.names(goal))
    proof.say("by the definition")
    for chosen in (names, *({name} for name in written_names if len(names) > 1)):
        keys = {("unfolded", name) for name in chosen}
        proof.done |= keys
        if by_rewriting(proof, goal, Rule(lambda term, chosen=chosen: _name(term) in chosen, _definition)):  # type: ignore[misc]
            return True
        proof.done -= keys
    return False


def _halves(fact: Compare) -> Iterator[tuple[Term, str, Term]]:
    low, relation, high = rising(fact)
    if relation != "!=":
        yield low, "==" if relation == "==" else "<=", high
    if is_op(low, "abs") and relation in ("<", "<="):
        yield from ((side, "<=", high) for side in (low.args[0], neg(low.args[0])))


def _estimates(proof: Proof, body: Term, relation: str) -> list[Term]:
    """Terms that a multiple of one fact makes of the body, by cancelling an unknown. The simplest come first."""
    forms, own, found = proof.forms, proof.forms.form(body), dict[Poly, int]()
    proof.prover.gather(proof, st.both(st.defined(body), forms.claim.conclusion))
    facts = [fact for fact in proof.facts if is_link(fact) and not set(own.atoms).isdisjoint(_atoms(proof, fact))]
    written = Spelling(forms, [body, *facts]).term
    for fact in facts:
        for low, kind, high in _halves(fact) if forms.sort(fact.sides[0]) == "number" else ():
            gap = forms.form(high) - forms.form(low)
            for m, c in gap if len(gap) > 1 and all(gap.terms) and kind in (relation.replace(">", "<"), "==") else ():
                q = Poly((tuple(item for item in n if item not in m), d) for n, d in own if set(m) <= set(n))
                q = symbols.times([q, symbols.power(Poly([((), -c)]), -1)])
                is_unknown = q and any(a.kind in _UNKNOWNS for a, _ in m)
                if is_unknown and (kind == "==" or proof.prove(compare(written(q), _OPPOSITE[relation], ZERO), QUICK)):
                    found.setdefault(new := own + symbols.times([q, gap]), _count_unknowns(new))
    return [written(p) for p in sorted(found, key=found.__getitem__)]


def _atoms(proof: Proof, fact: Compare) -> Iterator[Atom]:
    sides = (side.args[0] if is_op(side, "abs") else side for side in fact.sides)
    return (a for side in sides for a in proof.forms.form(side).atoms)


def _count_unknowns(p: Poly) -> int:
    return sum(len(a) for a in p.atoms if a.kind in _UNKNOWNS)


def _estimate(proof: Proof, functional: Term, relation: str, choice: int) -> Term | None:
    """The functional of another body, which stands in the relation to it."""

    def at_a_point(inner: Proof, body: Term) -> Compare | None:
        if not inner.exists(body):
            return None
        for new in _estimates(inner, body, relation)[choice : choice + 1]:
            return fact if inner.prove(fact := compare(body, relation, new), QUICK) else None
        if relation == "<=" and not choice and (new := replaced(body, _termwise_size)) is not body:
            return fact if inner.prove(fact := compare(body, relation, new), QUICK + 1) else None
        new = _with_estimates(inner, body, relation, choice)
        return fact if new is not body and inner.close(fact := compare(body, relation, new)) else None

    if (new := in_body(proof, functional, at_a_point)) is None:
        return None
    if relation == "==":
        return new if proof.apply("equal_bodies", functional, new, budget=QUICK) else None
    ends = (functional, new) if relation == "<=" else (new, functional)
    return new if proof.exists(new) and proof.apply("lift", *ends, budget=QUICK) else None


def _termwise_size(part: Term) -> Term | None:
    """What the triangle inequality bounds the absolute value of a sum or a mean by."""
    if is_op(part, "abs") and st.is_linear(inside := part.args[0]):
        return st.with_body(inside, st.op("abs", st.body_of(inside)))
    return None


def _with_estimates(proof: Proof, term: Term, relation: str, choice: int) -> Term:
    changes: dict[Term, Term] = {}
    for c, leaf in combination(term, st.is_linear)[0]:
        if proof.forms.sort(leaf) != "number" or not _is_constrained(proof, leaf):
            continue
        is_upright = relation == "==" or proof.prove(compare(c, ">=", ZERO), QUICK)
        if is_upright or proof.prove(compare(c, "<=", ZERO), QUICK):
            new = _estimate(proof, leaf, relation if is_upright else _OPPOSITE[relation], choice)
            changes |= {leaf: new} if new else {}
    return replaced(term, changes.get)


def _is_constrained(proof: Proof, functional: Term) -> bool:
    """Whether a hypothesis, an extreme value or the triangle inequality, may bound a part of the body."""
    if any(map(_termwise_size, outer_parts(st.body_of(functional)))):
        return True
    names = {_name(node) for node in subterms(st.body_of(functional)) if isinstance(node, Call | Entry)}
    links = [link for link in _stated(proof) if not any(isinstance(side, Num) for side in link.sides)]
    extremes = [part.body for part in outer_parts(proof.forms.claim.conclusion) if is_binder(part, *EXTREMES)]
    parts = [part for term in (*links, *extremes) for part in outer_parts(term)]
    means = [part for part in parts if is_op(part, *st.AVERAGES)] if isinstance(functional, Bind) else []
    return any(_name(part) in names for part in parts) or any(proof.forms.names(mean) & names for mean in means)


def _can_estimate(proof: Proof, goal: Compare) -> bool:
    found = (leaf for side in goal.sides for leaf in leaves(side, st.is_linear))
    return ("estimated",) not in proof.done and any(_is_constrained(proof, leaf) for leaf in found)


def _by_estimates(proof: Proof, goal: Compare) -> bool:
    left, relation, right = rising(goal)
    upwards = "==" if relation == "==" else "<="

    def attempt(choice: int, side: int, inner: Proof, _: Term) -> bool:
        inner.say("by a hypothesis at each point")
        sides = [left, right]
        sides[side] = _with_estimates(inner, old := sides[side], _OPPOSITE[upwards] if side else upwards, choice)
        found.append(sides[side] is not old)
        return found[-1] and inner.prove(Compare(tuple(sides), (relation,))) and inner.close(goal)

    found: list[bool] = []
    proof.done.add(("estimated",))
    for side in (0, 1):
        for choice in range(_MOST_ESTIMATES):
            if proof.have(goal, partial(attempt, choice, side)):
                return True
            if not found[-1]:
                break
    return False


UNFOLD = Tactic("putting in a definition", 1, lambda p, g: is_link(g) and _defined_names(p, g), _unfold, True, True)
ESTIMATE = Tactic("a hypothesis at each point", 1, _can_estimate, _by_estimates, descends=True)
