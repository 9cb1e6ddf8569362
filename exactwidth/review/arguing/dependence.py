"""A name that is defined in terms of a bound variable is no constant under its binder, as u = x^2 in an integral."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from exactwidth.review.arguing.grounds import DECLARED
from exactwidth.review.arguing.known import Known
from exactwidth.review.arguing.matching import names
from proofs_check.api.terms import compare
from proofs_check.kernel.terms import Bind, Call, Claim, Compare, Term, Var, map_children


def with_dependence(goal: Term, facts: Sequence[Known], sorts: Claim) -> tuple[Term, list[Known], Claim]:
    """Such names become functions of the variable there, each with its definition."""
    added = []
    for fact in facts:
        match fact.statement:
            case Compare((Var(name) as defined, body), ("==",)) if fact.defines and name in names(goal):
                for variable in sorted(names(body) - {name}):
                    function = Call(f"{name}_at_{variable}", (Var(variable),))
                    if (changed := _under(goal, variable, defined, function)) != goal:
                        goal, sorts = changed, _declared_like(sorts, name, function.name)
                        added.append(replace(fact, statement=compare(function, "==", body)))
    return goal, [*added, *facts], sorts


def _under(term: Term, variable: str, old: Var, new: Term, inside: bool = False) -> Term:
    if not isinstance(term, Bind):
        return new if inside and term == old else map_children(term, lambda x: _under(x, variable, old, new, inside))
    within = (inside or term.variable == variable) and term.variable != old.name
    body, condition = (x and _under(x, variable, old, new, within) for x in (term.body, term.condition))
    return Bind(term.kind, term.variable, _under(term.domain, variable, old, new, inside), body or term.body, condition)


def _declared_like(sorts: Claim, name: str, function: str) -> Claim:
    declared = {key: (*getattr(sorts, key), function) for key in DECLARED if name in getattr(sorts, key)}
    spelling = (function, dict(sorts.spellings).get(name, name))
    return replace(
        sorts,
        functions=(*sorts.functions, (function, "")),
        spellings=(*sorts.spellings, spelling),
        **declared,  # type: ignore[arg-type]
    )
