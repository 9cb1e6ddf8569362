"""Uses of a fact that no match with a part of the link suggests. Proofs trust this module.

A recurrence is taken over a run of steps, a bound is optimised, and a point is put in the set of an extremum.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence

from exactwidth.review.arguing import forms
from exactwidth.review.arguing.known import Known
from exactwidth.review.arguing.matching import Atom, Binders, Binding, atoms, match, names, occurrences, shift, shifted
from proofs_check.api.terms import MIRRORED, ONE, ZERO, all_of, compare
from proofs_check.kernel.terms import Bind, Compare, Op, Term, Var, children, free_variables

_STEP = "step"
_MOST_MEMBERS = 3
_OVER_ALL = ("max", "min", "sup", "inf", "argmax", "argmin", "sum")


def runs(
    statement: Term, general: Collection[str], goal: Term, plain: Sequence[Term]
) -> Iterator[tuple[Binding, Binders]]:
    """Every step from a numbered member of a family in the goal to one with a free index, as from a_0 to a_T.

    The first may also be one to which a `plain` fact gives a value.
    """
    for variable, (family, place, least, most) in forms.steps(statement).items():
        if variable not in general or _STEP in names(statement, goal):
            continue
        starts = [each for each in plain if forms.is_value_of(each, [family])]
        members = [(atom, binders) for atom, binders in atoms(goal, *starts) if atom.name == family]
        ends = [
            index
            for atom, binders in members
            for index in children(atom)[place : place + 1]
            if not forms.depends_on(index, binders)
        ]
        first = next((end for end in ends if shifted(end)[0] is None), None)
        last = next((end for end in ends if names(end)), None)
        if first and last:
            steps = Op("range", (shift(first, -least), shift(last, -most)))
            yield {variable: Var(_STEP)}, (Bind("all", _STEP, steps, statement),)


def namesakes(loose: Collection[str], goal: Term) -> Iterator[tuple[Binding, Binders]]:
    """Each sum of the goal over a variable that a fact leaves free, if its range needs no other bound variable."""
    for part, binders in occurrences(goal):
        if not isinstance(part, Bind) or part.kind != "sum" or part.variable not in loose:
            continue
        if not any(forms.depends_on(each, binders) for each in (part.domain, part.condition or ONE)):
            yield {part.variable: Var(part.variable)}, (part,)


def is_run(binders: Binders) -> bool:
    return bool(binders) and binders[0].variable == _STEP and binders[0].kind == "all"


def is_step(atom: Atom, families: Collection[str]) -> bool:
    return atom.name in families and _STEP in names(atom)


def limits(statement: Term, binding: Binding) -> bool:
    """Whether it compares the index of a run with something, as `t >= t_0` does. The steps must then meet it too."""
    return isinstance(statement, Compare) and any(Var(name) in statement.sides for name in binding)


def optimised(
    fact: Known, statement: Term, goal: Term, has: Callable[[Term], bool]
) -> tuple[str, Term, tuple[Term, ...]] | None:
    """A bound that holds for every value of one variable, as a bound by its best value.

    It returns the variable, the new bound, and the guards that do not confine the variable. With no range, the
    variable is taken to be positive.
    """
    free = (fact.general & set(free_variables(statement))) - names(goal)
    if not fact.adjustable or len(free) != 1 or not isinstance(statement, Compare):
        return None
    (variable,), (left, right), (relation,) = free, statement.sides, statement.relations
    if variable in names(left):
        left, right, relation = right, left, MIRRORED[relation]
    if variable in names(left) or relation in ("==", "!=") or not has(left) or forms.is_index(Var(variable), right):
        return None
    own = [guard for guard in fact.guards if variable in names(guard)] or [compare(Var(variable), ">", ZERO)]
    best = Bind("inf" if "<" in relation else "sup", variable, Op("reals"), right, all_of(own))
    return variable, compare(left, relation[0] + "=", best), tuple(each for each in fact.guards if each not in own)


def memberships(pool: Sequence[tuple[Term, Binders]]) -> list[Term]:
    """That i is among the j, where a maximum or a sum of `mu[j]` over all of them stands beside a `mu[i]`."""
    free = [term for term, binders in pool if isinstance(term, Atom) and not forms.depends_on(term, binders)]
    found: dict[Term, None] = {}
    for term, binders in pool:
        if not isinstance(term, Bind) or term.kind not in _OVER_ALL or term.condition or not _is_whole_range(term):
            continue
        for pattern in (atom for atom, _ in atoms(term.body) if Var(term.variable) in children(atom)):
            for value in (each[term.variable] for atom in free if (each := match(pattern, atom, [term.variable]))):
                # A capital is another count, and a starred optimum may well lie outside a named class.
                is_name = isinstance(value, Atom) and value.name[0].islower() and value not in children(term.domain)
                is_name &= isinstance(term.domain, Op) or "star" not in getattr(value, "name", "")
                if (is_name or is_unstated(term.domain)) and not forms.depends_on(term.domain, binders):
                    found[Op("in", (value, term.domain))] = None
    return list(found)[:_MOST_MEMBERS]


def _is_whole_range(binder: Bind) -> bool:
    """Whether it runs from 1 to a count, or over a set that has only a name. A sum over a named set is often a part."""
    match binder.domain:
        case Op("range", (first, Var())):
            return first == ONE
    return is_unstated(binder.domain) or (isinstance(binder.domain, Var) and binder.kind != "sum")


def is_unstated(domain: Term) -> bool:
    return isinstance(domain, Var) and domain.name.startswith("range_")
