"""Formulas exactly as they were written. Nothing here simplifies, so `x/x` keeps its division by `x`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeAlias

from proofs_check.kernel import vocabulary

CONNECTIVES = ("and", "or", "not")
RELATIONS = ("<", "<=", ">", ">=", "==", "!=")
#: The binders that join their body's values over a finite range.
BINDERS = tuple(name for name, record in vocabulary.BINDERS.items() if record.joins)
#: The statements that `vocabulary` adds to comparisons and connectives.
PREDICATES = tuple(name for name, record in vocabulary.OPERATORS.items() if record.gives == "statement")


@dataclass(frozen=True, slots=True)
class Num:
    """An exact number. The readers make only non-negative decimals; `rational` writes any other as a person would."""

    value: Fraction


@dataclass(frozen=True, slots=True)
class Var:
    name: str


@dataclass(frozen=True, slots=True)
class Op:
    """A name from `functions.ARITY`, CONNECTIVES or `vocabulary.OPERATORS` (binders' domains too)."""

    name: str
    args: tuple[Term, ...] = ()


@dataclass(frozen=True, slots=True)
class Call:
    """An uninterpreted function, such as `N(gamma/6)`."""

    name: str
    args: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Entry:
    """An entry `name[index]` of a sequence, or of a tuple that a binder names."""

    name: str
    index: Term


@dataclass(frozen=True, slots=True)
class Compare:
    """A chain such as `0 < a <= D`, with one relation between each two neighbouring sides."""

    sides: tuple[Term, ...]
    relations: tuple[str, ...]

    def links(self) -> tuple[Compare, ...]:
        return tuple(Compare(self.sides[i : i + 2], (relation,)) for i, relation in enumerate(self.relations))


@dataclass(frozen=True, slots=True)
class Bind:
    """`kind(body for variable in domain if condition)`. The domain is outside the variable's scope."""

    kind: str
    variable: str
    domain: Term
    body: Term
    condition: Term | None = None


Term: TypeAlias = Num | Var | Op | Call | Entry | Compare | Bind


@dataclass(frozen=True, slots=True)
class Claim:
    """The conclusion is defined and true wherever every hypothesis is defined and true.

    `integers` names the variables, sequences and functions whose values are integers, and the sets whose members are.
    `vectors` and `matrices` do likewise, and `sets` and `events` name those whose values are sets and events. The
    names in `random`, and all events, depend on the outcome of one probability space; a hypothesis or a conclusion
    that has such a name outside every expectation holds almost surely. A bound variable has the sort of its domain.

    `functions` pairs each unknown function with "increasing", "decreasing" (both weakly), "convex", "concave",
    "metric" or "". Each group in `independent` is mutually independent, and so are the members of a family in it.
    `large` names what an asymptotic claim sends to infinity. `standard` names the unknowns that stand for standard
    mathematics which is not built in: a proof may treat them as any function, but no counterexample may.

    `spellings` gives the author's LaTeX for a name, with `#1`, `#2`, ... for its arguments. `assumes` says in
    words what the reader took for granted, and `warnings` what it found doubtful. `aliases` pairs each flat
    name, such as `E_X`, with its term. These four mean nothing.
    """

    conclusion: Term
    given: tuple[Term, ...] = ()
    integers: tuple[str, ...] = ()
    functions: tuple[tuple[str, str], ...] = ()
    random: tuple[str, ...] = ()
    events: tuple[str, ...] = ()
    vectors: tuple[str, ...] = ()
    matrices: tuple[str, ...] = ()
    sets: tuple[str, ...] = ()
    independent: tuple[tuple[str, ...], ...] = ()
    large: tuple[str, ...] = ()
    standard: tuple[str, ...] = ()
    spellings: tuple[tuple[str, str], ...] = field(default=(), compare=False, repr=False)
    aliases: tuple[tuple[str, Term], ...] = field(default=(), compare=False, repr=False)
    assumes: tuple[str, ...] = field(default=(), compare=False, repr=False)
    warnings: tuple[str, ...] = field(default=(), compare=False, repr=False)


def rational(value: Fraction | int) -> Term:
    """The term that reading `p/q` or `-p/q` gives."""
    value = Fraction(value)
    top: Term = Num(Fraction(abs(value.numerator)))
    if value < 0:
        top = Op("neg", (top,))
    return top if value.denominator == 1 else Op("/", (top, Num(Fraction(value.denominator))))


def is_statement(term: Term) -> bool:
    """Whether the term is true or false, rather than a number."""
    return (
        isinstance(term, Compare)
        or (isinstance(term, Op) and term.name in CONNECTIVES + PREDICATES)
        or (isinstance(term, Bind) and getattr(vocabulary.BINDERS.get(term.kind), "gives", "") == "statement")
    )


def children(term: Term) -> tuple[Term, ...]:
    # Every search spends time here, and tests of the type are several times as fast as `match`.
    if type(term) is Op or type(term) is Call:
        return term.args
    if type(term) is Var or type(term) is Num:
        return ()
    if type(term) is Bind:
        return (term.domain, term.body) if term.condition is None else (term.domain, term.body, term.condition)
    return (term.index,) if type(term) is Entry else term.sides if type(term) is Compare else ()


def map_children(term: Term, change: Callable[[Term], Term]) -> Term:
    """The same node over changed children. It is blind to scope; `substitute` is not."""
    if type(term) is Op or type(term) is Call:
        return type(term)(term.name, tuple([change(argument) for argument in term.args]))
    if type(term) is Entry:
        return Entry(term.name, change(term.index))
    if type(term) is Compare:
        return Compare(tuple([change(side) for side in term.sides]), term.relations)
    if type(term) is Bind:
        return Bind(term.kind, term.variable, *[change(child) for child in children(term)])
    return term


def subterms(term: Term) -> Iterator[Term]:
    """The term and all that is inside it, from left to right."""
    stack = [term]
    while stack:
        yield (current := stack.pop())
        stack += children(current)[::-1]


def free_variables(*terms: Term) -> tuple[str, ...]:
    """The free variables, in order of first appearance."""
    return _free(terms, Var)


def free_sequences(*terms: Term) -> tuple[str, ...]:
    """The sequences that no binder names, in order of first appearance."""
    return _free(terms, Entry)


def _free(terms: tuple[Term, ...], node: type[Var] | type[Entry]) -> tuple[str, ...]:
    found: dict[str, None] = {}

    def visit(term: Term, bound: frozenset[str]) -> None:
        if isinstance(term, node) and term.name not in bound:
            found[term.name] = None
        if type(term) is Bind:
            visit(term.domain, bound)
            for child in children(term)[1:]:
                visit(child, bound | {term.variable})
        else:
            for child in children(term):
                visit(child, bound)

    for term in terms:
        visit(term, frozenset())
    return tuple(found)


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Replace free variables all at once, renaming a binder's variable where it would capture one.

    A sequence is renamed when its name maps to a variable.
    """
    if isinstance(term, Var):
        return values.get(term.name, term)
    if isinstance(term, Entry) and isinstance(renamed := values.get(term.name), Var):
        return Entry(renamed.name, substitute(term.index, values))
    if not isinstance(term, Bind):
        return map_children(term, lambda child: substitute(child, values))
    scope = children(term)[1:]
    names = {*free_variables(*scope), *free_sequences(*scope)} - {term.variable}
    inner = {name: value for name, value in values.items() if name in names}
    incoming = {*free_variables(*inner.values()), *free_sequences(*inner.values())}
    variable = term.variable
    while variable in incoming | names:
        variable += "_"
    inner[term.variable] = Var(variable)
    return Bind(term.kind, variable, substitute(term.domain, values), *(substitute(part, inner) for part in scope))
