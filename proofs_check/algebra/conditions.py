"""Tidying a proposed condition: parts that the rest makes idle are dropped, and bounds on one side are joined."""

from __future__ import annotations

from collections.abc import Sequence

from proofs_check.algebra.proposals.coordinates import Chart
from proofs_check.expressions.conjunctions import links
from proofs_check.expressions.statements import (
    FALSE,
    MIRRORED,
    TRUE,
    all_of,
    any_of,
    compare,
    needs,
    negation,
    parts,
)
from proofs_check.kernel.terms import Compare, Op, Term, Var, free_variables, subterms


def seems_possible(statements: Sequence[Term], integers: Sequence[str], tries: int = 80) -> bool:
    return Chart((), statements, integers).is_inhabited(tries, doubt=False)


def pruned(condition: Term, context: Sequence[Term], integers: Sequence[str]) -> Term:
    """The condition without the parts that seem to make no difference in the context."""
    if not (isinstance(condition, Op) and condition.name in ("and", "or")):
        if condition in (TRUE, FALSE) or not seems_possible([*context, condition], integers):
            return TRUE if condition == TRUE else FALSE
        return condition if seems_possible([*context, negation(condition)], integers) else TRUE
    joining = condition.name == "and"
    members = parts(condition.name, condition)
    for i in reversed(range(len(members))):
        earlier, later = ([m if joining else negation(m) for m in each] for each in (members[:i], members[i + 1 :]))
        # A member may guard a later one. Then it is not idle, although the later one is never true without it.
        guarded = (
            seems_possible([*context, *earlier, negation(need)], integers, 30) for m in later for need in needs(m)
        )
        if any(guarded):
            later = []
        # A parameter that only this member has may outgrow the others far beyond the samples, as under a log.
        is_alone = joining and not set(free_variables(members[i])) <= set(free_variables(*earlier, *later))
        is_slow = is_alone and any(isinstance(part, Op) and part.name == "ln" for part in subterms(members[i]))
        others = [m for m in (*earlier, *later) if not is_slow or len(free_variables(m)) == 1]
        members[i] = pruned(members[i], [*context, *others], integers)
    return all_of(members) if joining else any_of(members)


def gathered(condition: Term, name: str) -> Term:
    """The condition with `x >= a and x >= b` as `x >= max(a, b)`, and `x >= a and x <= b` as a chain."""
    if isinstance(condition, Op) and condition.name == "or":
        return any_of(gathered(each, name) for each in parts("or", condition))
    x, rest, bounds = Var(name), list[Term](), dict[str, list[Term]]()
    for each in links(condition):
        if isinstance(each, Compare) and each.sides[1] == x and name not in free_variables(each.sides[0]):
            each = compare(x, MIRRORED[each.relations[0]], each.sides[0])
        if isinstance(each, Compare) and each.sides[0] == x and each.relations[0][0] in "<>":
            bounds.setdefault(each.relations[0], []).append(each.sides[1])
        else:
            rest.append(gathered(each, name) if isinstance(each, Op) and each.name == "or" else each)
    ends = {
        relation: terms[0] if len(terms) == 1 else Op("max" if ">" in relation else "min", tuple(terms))
        for relation, terms in bounds.items()
    }
    found: list[Term] = [compare(x, relation, end) for relation, end in ends.items()]
    if sorted(relation[0] for relation in ends) == ["<", ">"]:
        below, above = sorted(ends)
        found = [Compare((ends[above], x, ends[below]), (MIRRORED[above], below))]
    guards = [each for each in rest if name not in free_variables(each)]
    return all_of([*guards, *found, *rest])
