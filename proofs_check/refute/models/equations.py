"""Solving a model's equations for its parameters, since a search would never hit them by chance."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

from proofs_check.kernel.terms import Compare, Num, Op, Term, Var
from proofs_check.refute.models.circuits import Circuit

_CANDIDATES = 12  # variables tried for one equation


def conjuncts(statements: Iterable[Term]) -> list[Term]:
    found: dict[int, Term] = {}
    for statement in statements:
        parts = conjuncts(statement.args) if isinstance(statement, Op) and statement.name == "and" else [statement]
        found.update({id(part): part for part in parts})
    return list(found.values())


def solved(c: Circuit, statements: list[Term], avoid: Collection[str]) -> dict[str, Term]:
    """Some parameters in terms of the others. Those in `avoid` have few values, and are solved for last of all."""
    equations = [s for s in statements if isinstance(s, Compare) and s.relations == ("==",)]
    gaps = [c.op("-", *equation.sides) for equation in equations]
    values: dict[str, Term] = {}
    while gaps:
        gap = gaps.pop(0)
        if best := min(_solutions(c, gap, avoid), key=lambda option: option[0], default=None):
            _, name, value = best
            changed = c.substitute([*values.values(), *gaps], {name: value})
            values, gaps = {**dict(zip(values, changed, strict=False)), name: value}, changed[len(values) :]
    return values


def _solutions(c: Circuit, gap: Term, avoid: Collection[str]) -> Iterator[tuple[tuple[bool, ...], str, Term]]:
    alone = [side.name for side in gap.args if isinstance(side, Var)] if isinstance(gap, Op) else []
    names = sorted(c.names(gap), key=lambda name: (name in avoid, name not in alone, -int(name[1:])))
    for name in names[:_CANDIDATES]:
        if (line := _line(c, gap, name, {})) is None or _vanishes(c, line[0]):
            continue
        slope, rest = line
        rank = (name in avoid, not isinstance(slope, Num))
        negated = isinstance(gap, Op) and gap.name == "-" and gap.args[0] is c.variable(name) and slope is c.one
        yield rank, name, gap.args[1] if negated and isinstance(gap, Op) else c.op("/", c.op("neg", rest), slope)
        if not any(rank):
            return


def _vanishes(c: Circuit, slope: Term) -> bool:
    """Whether it is 0 at an arbitrary point, as when an equation follows from earlier ones."""
    point = {name: c.number(3 + 7 * int(name[1:]) ** 2 % 11) for name in c.names(slope)}
    return c.substitute([slope], point)[0] is c.zero and not _branches(slope)


def _branches(term: Term) -> bool:
    return isinstance(term, Op) and term.name == "if"


def _line(c: Circuit, term: Term, name: str, known: dict[int, tuple[Term, Term] | None]) -> tuple[Term, Term] | None:
    """The slope and the intercept, if the term is linear in the variable."""
    if name not in c.names(term):
        return c.zero, term
    if isinstance(term, Var):
        return c.one, c.zero
    if id(term) in known or not isinstance(term, Op):
        return known.get(id(term))
    found = None
    free = [name not in c.names(arg) for arg in term.args]
    if term.name in ("+", "-", "neg") or (term.name == "if" and free[0]):
        test = term.args[:1] if term.name == "if" else ()
        lines = [_line(c, arg, name, known) for arg in term.args[len(test) :]]
        if None not in lines:
            slopes, rests = zip(*filter(None, lines), strict=True)
            found = c.op(term.name, *test, *slopes), c.op(term.name, *test, *rests)
    elif term.name in ("*", "/") and (free[1] or (term.name == "*" and free[0])):
        varying, fixed = term.args if free[1] else reversed(term.args)
        if line := _line(c, varying, name, known):
            slope, rest = (part if part is c.zero else c.op(term.name, part, fixed) for part in line)
            found = slope, rest
    known[id(term)] = found
    return found
