"""Claims about sequences and unknown functions, turned into claims about finitely many numbers.

Once the variables that set the lengths are fixed, each binder is written out. Each entry and each call then becomes a
variable; or, in a long sequence, the entries follow a pattern with two parameters.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from proofs_check.expressions.building import (
    FALSE,
    NO_VALUE,
    ONE,
    TRUE,
    ZERO,
    apply,
    balanced,
    fold,
    mul,
    number,
    power,
    tidy,
)
from proofs_check.kernel import evaluation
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
    free_sequences,
    free_variables,
    is_statement,
    map_children,
    rational,
    substitute,
    subterms,
)
from proofs_check.refute.regions.cases import Constraint

_MOST_NODES, _MOST_CALLS = 12_000, 16
_NEUTRAL: Mapping[str, Term] = {"sum": ZERO, "prod": ONE, "all": TRUE, "any": FALSE}

#: The entry at an index, from two parameters and the greatest index that a length allows.
Pattern = Callable[[Term, Term, int, int], Term]
PATTERNS: Mapping[str, Pattern] = {
    "constant": lambda a, b, i, last: a,
    "first apart": lambda a, b, i, last: b if i <= 1 else a,
    "last apart": lambda a, b, i, last: b if i >= last else a,
    "halves": lambda a, b, i, last: a if 2 * i <= last else b,
    "alternating": lambda a, b, i, last: a if i % 2 else b,
    "geometric": lambda a, b, i, last: mul(a, power(b, number(i))),
    "power": lambda a, b, i, last: mul(a, power(number(max(i, 1)), b)),
}


class TooLarge(Exception):
    """Written out, the claim would be too long to search."""


@dataclass(frozen=True)
class Instance:
    """A claim about `variables` alone. `places` gives each value of the original claim in terms of them."""

    conclusion: Term
    given: tuple[Term, ...]
    variables: tuple[str, ...]
    integers: frozenset[str]
    places: tuple[tuple[Term, Term], ...]
    consistency: tuple[Constraint, ...]
    calls: tuple[str, ...]
    shape: Mapping[str, Fraction] | None
    pattern: Pattern | None

    def point(self, values: Mapping[str, Term]) -> dict[Term, Term]:
        """The witness for the original claim. It may raise ArithmeticError."""
        point: dict[Term, Term] = {}
        for place, value in self.places:
            if isinstance(place, Call):
                try:
                    place = map_children(place, lambda arg: tidy(substitute(arg, values)))
                except evaluation.Undefined:
                    continue
            point.setdefault(place, values[value.name] if isinstance(value, Var) else tidy(substitute(value, values)))
        return point


def shape_variables(claim: Claim) -> tuple[str, ...]:
    """The variables that the ranges and indices depend on."""
    found: set[str] = set()
    for part in (part for term in (claim.conclusion, *claim.given) for part in subterms(term)):
        if isinstance(part, Bind | Entry):
            found.update(free_variables(part.domain if isinstance(part, Bind) else part.index))
    return tuple(name for name in free_variables(claim.conclusion, *claim.given) if name in found)


def needs_writing_out(claim: Claim) -> bool:
    terms = (claim.conclusion, *claim.given)
    binders = [part for term in terms for part in subterms(term) if isinstance(part, Bind)]
    return bool(free_sequences(*terms)) or any(isinstance(p, Call) for binder in binders for p in subterms(binder))


def instantiate(claim: Claim, shape: Mapping[str, Fraction] | None, pattern: Pattern | None = None) -> Instance:
    """With no shape, the binders stay as they are."""
    writer = _Writer(claim, shape, pattern)
    scope: dict[str, Term | tuple[int, ...]] = {name: Num(value) for name, value in (shape or {}).items()}
    conclusion, *given = (fold(writer.write(term, scope)) for term in (claim.conclusion, *claim.given))
    names = free_variables(claim.conclusion, *claim.given)
    places: list[tuple[Term, Term]] = [(Var(n), Num(shape[n]) if shape and n in shape else Var(n)) for n in names]
    places += [(Entry(name, rational(i)), value) for (name, i), value in sorted(writer.entries.items())]
    places += writer.calls.items()
    variables = free_variables(*(value for _, value in places))
    integers = frozenset(name for name in variables if name.partition("@")[0] in claim.integers)
    calls = tuple(variable.name for variable in writer.calls.values())
    consistency = tuple(writer.consistency())
    return Instance(conclusion, tuple(given), variables, integers, tuple(places), consistency, calls, shape, pattern)


@dataclass
class _Writer:
    claim: Claim
    shape: Mapping[str, Fraction] | None
    pattern: Pattern | None
    entries: dict[tuple[str, int], Term] = field(default_factory=dict)
    calls: dict[Call, Var] = field(default_factory=dict)
    nodes: int = 0

    def write(self, term: Term, scope: Mapping[str, Term | tuple[int, ...]]) -> Term:
        self.nodes += 1
        if self.nodes > _MOST_NODES or len(self.calls) > _MOST_CALLS:
            raise TooLarge
        match term:
            case Var(name):
                return NO_VALUE if isinstance(value := scope.get(name, term), tuple) else value
            case Entry(name, index) if self.shape is not None:
                return self.entry(name, self.integer(index, scope), scope.get(name))
            case Call(name, args):
                call = Call(name, tuple(fold(self.write(arg, scope)) for arg in args))
                return self.calls.setdefault(call, Var(f"{name}@{len(self.calls)}"))
            case Bind() if self.shape is not None:
                return self.binder(term, scope)
        return map_children(term, lambda child: self.write(child, scope))

    def integer(self, term: Term, scope: Mapping[str, Term | tuple[int, ...]]) -> int | None:
        try:
            return evaluation.Evaluator({}).integer(self.write(term, scope), {}, term)
        except evaluation.Undefined:
            return None
        except evaluation.Undecided as error:
            raise TooLarge from error

    def entry(self, name: str, i: int | None, row: Term | tuple[int, ...] | None) -> Term:
        if i is None or isinstance(row, tuple):
            return number(row[i - 1]) if isinstance(row, tuple) and i and 1 <= i <= len(row) else NO_VALUE
        if self.pattern is None:
            return self.entries.setdefault((name, i), Var(f"{name}@{i}"))
        last = int(max((self.shape or {}).values(), default=8))
        return self.entries.setdefault((name, i), self.pattern(Var(f"{name}@a"), Var(f"{name}@b"), i, last))

    def elements(
        self, domain: Term, scope: Mapping[str, Term | tuple[int, ...]]
    ) -> list[Term | tuple[int, ...]] | None:
        tuples = isinstance(domain, Op) and domain.name == "tuples"
        span, width = domain.args if isinstance(domain, Op) and tuples else (domain, ONE)
        if not (isinstance(span, Op) and span.name == "range"):
            raise TooLarge
        low, high, n = (self.integer(part, scope) for part in (*span.args, width))
        if low is None or high is None or n is None or n < 0:
            return None
        if n > 64 or max(high - low + 1, 0) ** n > _MOST_NODES:
            raise TooLarge
        return [row if tuples else number(row[0]) for row in itertools.product(range(low, high + 1), repeat=n)]

    def binder(self, term: Bind, scope: Mapping[str, Term | tuple[int, ...]]) -> Term:
        if (elements := self.elements(term.domain, scope)) is None:
            return Compare((NO_VALUE, ZERO), ("<",)) if is_statement(term) else NO_VALUE
        parts, neutral = [], _NEUTRAL.get(term.kind)
        for element in elements:
            inner = {**scope, term.variable: element}
            test = self.write(term.condition, inner) if term.condition else TRUE
            try:
                if evaluation.truth(test):
                    parts.append(self.write(term.body, inner))
            except ArithmeticError:
                if neutral is None:
                    return self.filtered(term, elements, scope)
                parts.append(apply("if", test, self.write(term.body, inner), neutral))
        if term.kind in ("sum", "prod"):
            return balanced("+" if term.kind == "sum" else "*", parts)
        if term.kind in ("all", "any"):
            return Op("and" if term.kind == "all" else "or", tuple(parts))
        return Op(term.kind, tuple(parts)) if parts else NO_VALUE

    def filtered(
        self, term: Bind, elements: list[Term | tuple[int, ...]], scope: Mapping[str, Term | tuple[int, ...]]
    ) -> Term:
        """A minimum or maximum whose filter depends on the unknowns. The first value to pass stands in for the rest."""
        inners = [{**scope, term.variable: element} for element in elements]
        if len(inners) > 8 or term.condition is None:
            raise TooLarge
        rows = [(self.write(term.condition, inner), self.write(term.body, inner)) for inner in inners]
        first: Term = NO_VALUE
        for test, body in reversed(rows):
            first = apply("if", test, body, first)
        return Op(term.kind, tuple(apply("if", test, body, first) for test, body in rows))

    def consistency(self) -> Iterator[Constraint]:
        """Equal arguments give equal values, and a monotone function keeps or reverses their order."""
        for (a, x), (b, y) in itertools.permutations(self.calls.items(), 2):
            if a.name == b.name and len(a.args) == len(b.args):
                kind = dict(self.claim.functions).get(a.name, "")
                relation = {"increasing": "<=", "decreasing": ">="}.get(kind, "==")
                guard = Op("and", tuple(Compare(pair, (relation,)) for pair in zip(a.args, b.args, strict=True)))
                yield Constraint(x, "<=", y, guard)
