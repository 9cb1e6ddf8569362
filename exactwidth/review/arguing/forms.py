"""What the form of a fact says about how it may be used: its parameters, its indices, its guards."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction

from exactwidth.review.arguing.matching import (
    Atom,
    Binders,
    Binding,
    atoms,
    names,
    same_statement,
    shift,
    shifted,
)
from exactwidth.review.symbols import ORDERS
from proofs_check.api.terms import MIRRORED, compare, links, size
from proofs_check.kernel.terms import Bind, Call, Claim, Compare, Entry, Op, Term, Var, children, subterms

_SLIGHT = 7
ARITHMETIC = ("+", "-", "*", "/", "neg", "^")


def parameters_of(defined: Term, body: Term) -> set[str]:
    """The variables among the arguments of what is defined. `V[H](s) = 0` says nothing of other H, nor of other s."""
    if not isinstance(defined, Entry | Call):
        return set()
    bases = [shifted(argument)[0] for argument in children(defined)]
    return {base.name for base in bases if isinstance(base, Var)} & names(body)


def free_indices(statement: Term, sorts: Claim) -> set[str]:
    """The free variables that number the members of a family, and are no count."""
    ends = names(*(part for part in subterms(statement) if isinstance(part, Op) and part.name == "range"))
    found = {
        base.name
        for atom, _ in atoms(statement)
        for base, _ in map(shifted, children(atom))
        if isinstance(base, Var) and (isinstance(atom, Entry) or base.name in sorts.integers)
    }
    return {name for name in found & names(statement) if name not in ends or name.islower()}


def is_range(statement: Term) -> bool:
    """Whether it only confines one unknown, or its size."""
    while isinstance(statement, Bind) and statement.kind == "all":
        statement = statement.body
    if isinstance(statement, Op) and statement.name in ("in", "distributed"):
        return isinstance(statement.args[0], Atom)
    if not isinstance(statement, Compare) or statement.relations == ("==",):
        return False
    unknown = [side for side in statement.sides if names(side)]
    return len(unknown) == 1 and isinstance(unknown[0], Atom)


def is_slight(statement: Term) -> bool:
    """Whether it is a short inequality between plain variables, such as `eta*mu < 1`."""
    is_plain = not any(isinstance(part, Entry | Call | Bind) for part in subterms(statement))
    return isinstance(statement, Compare) and not is_equation(statement) and is_plain and size(statement) <= _SLIGHT


def turned(statement: object) -> Term | None:
    """An inequality with the other direction."""
    if not isinstance(statement, Compare) or statement.relations not in (("<=",), (">=",)):
        return None
    return Compare(statement.sides, (MIRRORED[statement.relations[0]],))


def head_of(term: Term) -> tuple[type, str]:
    return type(term), getattr(term, "name", "")


def is_equation(statement: Term) -> bool:
    return isinstance(statement, Compare) and statement.relations == ("==",)


def confined_variable(statement: Term) -> str | None:
    """The variable whose range it gives."""
    unknown = next((side for side in children(statement) if names(side)), None)
    return unknown.name if is_range(statement) and isinstance(unknown, Var) else None


def is_within(guard: Term, binders: Binders) -> bool:
    """Whether the guard only repeats the domain of a binder, or a part of it."""
    known: list[Term] = []
    for binder in binders:
        variable = Var(binder.variable)
        known += [Op("in", (variable, binder.domain)), *(links(binder.condition) if binder.condition else ())]
        if isinstance(binder.domain, Op) and binder.domain.name == "range":
            low, high = binder.domain.args
            known += [compare(variable, ">=", end) for end in (low, shift(low, -1), shift(low, -2))]
            known += [compare(variable, "<=", end) for end in (high, shift(high, 1))]
    return all(any(same_statement(link, each) for each in known) for link in links(guard))


def goes_back(atom: Term) -> bool:
    return any(offset < 0 or base is None for base, offset in map(shifted, children(atom)))


def inside(term: Term, binders: Binders) -> Term:
    for binder in reversed(binders):
        term = Bind(binder.kind, binder.variable, binder.domain, term, binder.condition)
    return term


def depends_on(term: Term, binders: Binders) -> bool:
    return bool(binders) and not names(term).isdisjoint(binder.variable for binder in binders)


def is_index(atom: Term, statement: Term) -> bool:
    """Whether the statement has this variable only as an argument of unknowns."""

    def outside(term: Term) -> bool:
        return term == atom or (not isinstance(term, Atom) and any(map(outside, children(term))))

    return not outside(statement)


def is_listed(domain: Term) -> bool:
    return isinstance(domain, Bind) or (isinstance(domain, Op) and domain.name in ("listed", "difference"))


def is_telling(pattern: Term, general: frozenset[str] | set[str], whole_side: bool) -> bool:
    """Whether a match says something: `a + b` and `2*x` would match nearly anything."""
    if isinstance(pattern, Op) and pattern.name in ARITHMETIC:
        return whole_side and size(pattern) > 3
    return not (isinstance(pattern, Entry | Call) and pattern.name in general and not whole_side)


def combined(
    partial: Sequence[tuple[Binding, Binders]], general: frozenset[str] | set[str]
) -> Iterator[tuple[Binding, Binders]]:
    """Matches that each give some of the variables, joined in pairs where they agree, and then each alone."""
    for position, (one, binders) in enumerate(partial):
        for other, others in partial[position + 1 :]:
            agree = all(other.get(name, value) == value for name, value in one.items())
            distinct = len(set((one | other).values())) == len(one | other)
            if agree and distinct and binders == others and (one | other).keys() >= general:
                yield one | other, binders
    yield from partial


def is_asymptotic(statement: Term) -> bool:
    return any(isinstance(part, Op) and part.name in ("lesssim", *ORDERS) for part in subterms(statement))


def steps(statement: Term) -> dict[str, tuple[str, int, Fraction, Fraction]]:
    """For each variable in which it is a recurrence: the family, the place of its index, and its two extreme shifts."""
    offsets: dict[tuple[str, str, int], set[Fraction]] = {}
    for atom, binders in atoms(statement):
        for place, (base, offset) in enumerate(map(shifted, children(atom))):
            if isinstance(base, Var) and not depends_on(base, binders):
                offsets.setdefault((base.name, atom.name, place), set()).add(offset)
    return {key[0]: (key[1], key[2], min(each), max(each)) for key, each in offsets.items() if len(each) > 1}


def is_value_of(statement: Term, functions: Collection[str]) -> bool:
    """Whether it gives one of these functions a number at fixed arguments, as `f(0) = 0` does."""
    if not is_equation(statement):
        return False
    value, number = children(statement)
    return isinstance(value, Entry | Call) and value.name in functions and not names(*children(value), number)
