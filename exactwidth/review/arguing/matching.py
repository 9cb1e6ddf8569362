"""One-way matching and replacement of terms, up to the names of bound variables. Proofs trust this module."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import TypeAlias

from exactwidth.review.symbols import names_in
from proofs_check.api.terms import MIRRORED, all_of, compare, member_sort
from proofs_check.kernel.terms import (
    Bind,
    Call,
    Claim,
    Compare,
    Entry,
    Num,
    Op,
    Term,
    Var,
    children,
    map_children,
    rational,
    substitute,
    subterms,
)

#: A family or a function may stand for an expression in its index. Its value is then a binder of this kind.
FAMILY = "family"
Binding: TypeAlias = dict[str, Term]
#: The binders around a subterm, outermost first.
Binders: TypeAlias = tuple[Bind, ...]
Atom: TypeAlias = Var | Entry | Call


def occurrences(term: Term, binders: Binders = ()) -> Iterator[tuple[Term, Binders]]:
    yield term, binders
    for position, child in enumerate(children(term)):
        yield from occurrences(child, (*binders, term) if isinstance(term, Bind) and position else binders)


def atoms(*terms: Term) -> Iterator[tuple[Atom, Binders]]:
    """The occurrences of the unknowns that no binder names."""
    for term in terms:
        for part, binders in occurrences(term):
            if isinstance(part, Atom) and all(binder.variable != part.name for binder in binders):
                yield part, binders


def names(*terms: Term) -> set[str]:
    """The free names, whether of variables, families or functions."""
    return set[str]().union(*map(names_in, terms))


def bases(derived: Iterable[str], letters: Collection[str]) -> set[str]:
    """The letters from which these names come, as `x_star` and `x_seq` come from `x`."""
    stems = {
        "_".join(words[:count]) for words in (name.split("_") for name in derived) for count in range(len(words) + 1)
    }
    return {stem + ending for stem in stems for ending in ("", "_") if stem + ending in letters}


def is_use_of(name: str, variable: str) -> bool:
    """Whether the reader gave this name to the variable where it has an index or an argument."""
    return re.fullmatch(rf"{re.escape(variable.rstrip('_'))}_(?:seq|of)_?\d*", name) is not None


def shifted(term: Term) -> tuple[Term | None, Fraction]:
    """The term as a base plus a number: `t - 1` is (t, -1), and 3 is (None, 3)."""
    match term:
        case Num(value):
            return None, value
        case Op("+" | "-" as sign, (rest, Num(value))):
            base, offset = shifted(rest)
            return base, offset + (value if sign == "+" else -value)
    return term, Fraction(0)


def shift(term: Term, amount: Fraction | int) -> Term:
    base, offset = shifted(term)
    if base is None:
        return rational(offset + amount)
    return Op("+" if offset + amount > 0 else "-", (base, Num(abs(offset + amount)))) if offset + amount else base


def match(pattern: Term, term: Term, general: Collection[str] = ()) -> Binding | None:
    """The values of the `general` names that turn the pattern into the term. `x[t+1]` matches `x[s]` with t = s - 1."""
    binding: Binding = {}

    def assign(name: str, value: Term, pairs: Mapping[str, str]) -> bool:
        escapes = bool(pairs) and not names(value).isdisjoint(pairs.values())
        return not escapes and same(binding.setdefault(name, value), value)

    def same_name(one: str, other: str, pairs: Mapping[str, str]) -> bool:
        if one in pairs:
            return pairs[one] == other
        return assign(one, Var(other), pairs) if one in general else one == other and other not in pairs.values()

    def visit(one: Term, other: Term, pairs: Mapping[str, str], index: bool = False) -> bool:
        base, offset = shifted(one) if index else (one, Fraction(0))
        if isinstance(base, Var) and base.name in general and base.name not in pairs:
            return assign(base.name, shift(other, -offset) if offset else other, pairs)
        one, other = _as_power(one), _as_power(other)
        if isinstance(one, Entry | Call) and one.name in general and one.name not in pairs and len(children(one)) == 1:
            (argument,) = children(one)
            if isinstance(argument, Var) and (running := pairs.get(argument.name)):
                is_renamed = type(other) is type(one) and children(other) == (Var(running),)
                if not is_renamed:
                    return assign(one.name, Bind(FAMILY, running, Op("reals"), other), pairs)
        match one, other:
            case (Var(name), Var(its)) | (Entry(name), Entry(its)) | (Call(name), Call(its)):
                heads = same_name(name, its, pairs)
            case Op(), Op():
                heads = one.name == other.name
            case Compare(), Compare():
                heads = one.relations == other.relations
            case Bind(), Bind():
                heads = one.kind == other.kind
            case _:
                return one == other
        if not heads or len(mine := children(one)) != len(theirs := children(other)):
            return False
        inner = pairs
        if isinstance(one, Bind) and isinstance(other, Bind):
            # An outer variable that the new one hides in the term can no longer be meant there.
            inner = {name: "" if value == other.variable else value for name, value in pairs.items()}
            inner[one.variable] = other.variable
        index = isinstance(one, Entry | Call) or (isinstance(one, Op) and one.name == "range")
        return all(visit(mine[k], theirs[k], inner if k else pairs, index) for k in range(len(mine)))

    return binding if visit(pattern, term, {}) else None


def is_family(value: Term) -> bool:
    return isinstance(value, Bind) and value.kind == FAMILY


def _as_power(term: Term) -> Term:
    return Op("^", (Op("e"), *term.args)) if isinstance(term, Op) and term.name == "exp" else term


def same(one: Term, other: Term) -> bool:
    if type(one) is not type(other) or getattr(one, "name", "") != getattr(other, "name", ""):
        return False
    return one == other or (not isinstance(one, Var) and match(one, other) is not None)


def same_statement(one: Term, other: Term) -> bool:
    """Also where one is the other read from right to left."""
    if isinstance(other, Compare) and len(other.sides) == 2:
        return same(one, other) or same(one, compare(other.sides[1], MIRRORED[other.relations[0]], other.sides[0]))
    return same(one, other)


def instantiate(term: Term, binding: Mapping[str, Term]) -> Term | None:
    """The term at these values. It is None if a family or a function would have to be replaced by an expression."""
    families = {name: value for name, value in binding.items() if isinstance(value, Bind) and is_family(value)}
    if families:
        return _with_families(term, families, {name: binding[name] for name in binding.keys() - families.keys()})
    binding = {name: value for name, value in binding.items() if value != Var(name)}
    if any(is_use_of(name, variable) for name in names(term) for variable in binding):
        return None
    heads = {atom.name for atom, _ in atoms(term) if not isinstance(atom, Var)} & binding.keys()
    renamed = {name: value.name for name in heads if isinstance(value := binding[name], Var)}
    bound = {part.variable for part in subterms(term) if isinstance(part, Bind)}
    called = {part.name for part in subterms(term) if isinstance(part, Call)}
    # `substitute` knows nothing of the names of functions, so it can neither protect them nor keep them apart.
    incoming = {part.name for value in binding.values() for part in subterms(value) if isinstance(part, Call)}
    if (
        len(renamed) < len(heads)
        or bound & (heads | incoming | set(renamed.values()))
        or bound & called & names(*binding.values())
    ):
        return None

    def rename(part: Term) -> Term:
        part = map_children(part, rename)
        return Call(renamed.get(part.name, part.name), part.args) if isinstance(part, Call) else part

    return _tidy_indices(substitute(rename(term), binding)) if binding else term


def _with_families(term: Term, families: Mapping[str, Bind], others: Mapping[str, Term]) -> Term | None:
    """It is None if a family stands with no index, or a name in its expression would be captured."""
    uses = [atom for atom, _ in atoms(term) if atom.name in families]
    bound = {part.variable for part in subterms(term) if isinstance(part, Bind)}
    if any(len(children(atom)) != 1 for atom in uses) or bound & names(*families.values()):
        return None
    if any(is_use_of(name, family) for name in names(term) for family in families):
        return None
    apart = instantiate(term, {**others, **{name: Var(f"{FAMILY} {name}") for name in families}})

    def written_out(part: Term) -> Term:
        part = map_children(part, written_out)
        if isinstance(part, Entry | Call) and part.name.startswith(f"{FAMILY} "):
            value = families[part.name.removeprefix(f"{FAMILY} ")]
            return substitute(value.body, {value.variable: children(part)[0]})
        return part

    return apart and _tidy_indices(written_out(apart))


def _tidy_indices(term: Term) -> Term:
    term = map_children(term, _tidy_indices)
    if isinstance(term, Entry | Call) or (isinstance(term, Op) and term.name == "range"):
        return map_children(term, lambda index: shift(index, 0))
    return term


def throughout(statement: Term, binders: Binders, sorts: Claim) -> Term:
    """The statement at every point of those binders whose variables it has."""
    for binder in reversed(binders):
        if binder.variable not in names(statement):
            continue
        if binder.kind == "derivative":
            statement = substitute(statement, {binder.variable: children(binder.domain)[0]})
            continue
        domain, conditions = binder.domain, [] if binder.condition is None else [binder.condition]
        if isinstance(domain, Op) and domain.name == "between":
            ends = [end for end in domain.args if Op("infinity") not in subterms(end)]
            variable = Var(binder.variable)
            if len(ends) == 2:
                conditions += [
                    compare(Op("min", domain.args), "<", variable),
                    compare(variable, "<", Op("max", domain.args)),
                ]
            elif ends:
                conditions.append(compare(variable, ">" if ends[0] is domain.args[0] else "<", ends[0]))
        if binder.kind in ("expect", "integral", "limit"):
            domain = Op({"vector": "vectors", "matrix": "matrices"}.get(member_sort(domain, sorts), "reals"))
        statement = Bind("all", binder.variable, domain, statement, all_of(conditions) if conditions else None)
    return statement
