"""`let` definitions and their expansion, which never lets a binder or a parameter capture a variable."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from proofs_check.errors import InputError
from proofs_check.kernel.terms import (
    Bind,
    Call,
    Entry,
    Op,
    Term,
    Var,
    children,
    free_sequences,
    free_variables,
    map_children,
    substitute,
    subterms,
)
from proofs_check.notation import limits
from proofs_check.notation.forms import AVERAGES, is_marked, is_op, without_averages


class MisusedName(InputError):
    """A name used against its sort. The reader adds the place where it stands."""

    def __init__(self, cause: str, name: str = "") -> None:
        super().__init__(cause)
        self.name = name


@dataclass(frozen=True)
class Definition:
    """The right side of `name(parameters) = body`, with earlier definitions already expanded."""

    parameters: tuple[str, ...]
    body: Term
    family: str = ""  # the `eta` of `eta_t = 1/t`, whose subscript is the parameter

    @cached_property
    def used_names(self) -> frozenset[str]:
        """The outer names that a definition could replace: `x_1` is no use of `x`."""
        return frozenset(free_names(without_heads(self.body)) - set(self.parameters))

    @cached_property
    def outer_names(self) -> frozenset[str]:
        """The variables and sequences that the body takes from the claim."""
        return frozenset(free_names(self.body) - set(self.parameters))


def _is_member(term: Term) -> bool:
    return isinstance(term, Op) and is_marked(term) and isinstance(term.args[0], Var) and term.name[1] in "_^"


def without_heads(term: Term) -> Term:
    """The term without the `x` of each `x_t`."""
    parts = map_children(term, without_heads)
    return Op("", children(parts)[1:]) if _is_member(term) else parts


def free_names(*terms: Term) -> set[str]:
    return {*free_variables(*terms), *free_sequences(*terms)}


def define(parameters: tuple[str, ...], body: Term, definitions: Mapping[str, Definition]) -> Definition:
    """Expand the definitions in `body`. A parameter is renamed if one of them has a free variable of its name."""
    limits.checked_size(body)
    if not definitions:
        return Definition(parameters, body)
    expansion = _Expansion(definitions)
    parameters, (body,) = expansion.set_apart(parameters, (body,), frozenset())
    body = expansion.expand(body, frozenset(parameters))
    limits.checked_size(body)
    return Definition(parameters, body)


class _Expansion:
    def __init__(self, definitions: Mapping[str, Definition]) -> None:
        self.definitions = definitions
        self.work = 0

    def set_apart(
        self, variables: tuple[str, ...], scope: tuple[Term, ...], bound: frozenset[str]
    ) -> tuple[tuple[str, ...], tuple[Term, ...]]:
        """Rename those of the variables that the definitions used in their scope would bring in from outside."""
        if not variables:
            return variables, scope
        present = free_names(*scope)
        called = {node.name for part in scope for node in subterms(part) if isinstance(node, Call)}
        used = ((present - bound - set(variables)) | called) & self.definitions.keys()
        incoming = {name for defined in used for name in self.definitions[defined].outer_names}
        taken = {*incoming, *present, *variables, *self.definitions}
        renamed: dict[str, str] = {}
        for variable in sorted(incoming.intersection(variables)):
            fresh = variable
            while fresh in taken:
                fresh += "_"
            taken.add(fresh)
            renamed[variable] = fresh
        if renamed:
            scope = tuple(substitute(part, {old: Var(new) for old, new in renamed.items()}) for part in scope)
        return tuple(renamed.get(variable, variable) for variable in variables), scope

    def expand(self, term: Term, bound: frozenset[str]) -> Term:
        if isinstance(term, Bind):
            (variable,), scope = self.set_apart((term.variable,), children(term)[1:], bound)
            if variable != term.variable and term.kind in ("integral", "derivative", "limit"):
                cause = f"a definition under this {term.kind} has its own {term.variable}"
                raise MisusedName(f"{cause}; give it the parameter {term.variable}, or rename one", term.variable)
            parts = (self.expand(part, bound | {variable}) for part in scope)
            return Bind(term.kind, variable, self.expand(term.domain, bound), *parts)
        if isinstance(term, Op) and _is_member(term):
            return Op(term.name, (term.args[0], *(self.expand(part, bound) for part in term.args[1:])))
        term = map_children(term, lambda child: self.expand(child, bound))
        if not isinstance(term, Var | Call | Entry) or term.name not in self.definitions:
            return term
        if term.name in bound and not isinstance(term, Call):
            return term
        return self._instance(term, self.definitions[term.name])

    def _instance(self, use: Var | Call | Entry, definition: Definition) -> Term:
        arguments = children(use)
        if isinstance(use, Entry) or len(arguments) != len(definition.parameters):
            form = f"{use.name}({', '.join(definition.parameters)})" if definition.parameters else use.name
            raise MisusedName(f"`{use.name}` is defined as {form}; use it in that form", use.name)
        values = dict(zip(definition.parameters, arguments, strict=True))
        for sequence in free_sequences(definition.body):
            if not isinstance(values.get(sequence, Var(sequence)), Var):
                raise MisusedName(f"`{use.name}` takes a sequence as `{sequence}`; pass a sequence's name", use.name)
        for average in (node for node in subterms(definition.body) if values and is_op(node, *AVERAGES)):
            inside = free_names(average)
            passed = free_names(*(without_averages(value) for name, value in values.items() if name in inside))
            if captured := sorted(name for name in passed & (inside - set(values)) if name[0].isupper()):
                cause = f"`{use.name}` averages over {captured[0]}, which its argument holds too"
                raise MisusedName(f"{cause}; write it as a conditional expectation", use.name)
        instance = substitute(definition.body, values) if values else definition.body
        self.work += limits.checked_size(instance)
        if self.work > 10 * limits.SIZE:
            raise InputError(f"its definitions expand to more than {limits.SIZE:,} parts; split it into smaller steps")
        return instance
