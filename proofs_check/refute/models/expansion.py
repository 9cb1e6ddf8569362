"""What a claim means on a model: its numbers, vectors, matrices and unknowns, written out as scalar terms."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeAlias

from proofs_check.kernel import evaluation
from proofs_check.kernel.analysis.paths import index_parts
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Bind, Call, Claim, Compare, Entry, Num, Op, Term, Var, children, is_statement
from proofs_check.kernel.vocabulary import OPERATORS
from proofs_check.refute.models.circuits import Circuit, NoModel
from proofs_check.refute.models.linear import Linear, Value, entries, entrywise, is_matrix
from proofs_check.refute.models.shapes import Shape
from proofs_check.refute.models.spaces import Outcome, Parameters, Space
from proofs_check.refute.models.unknowns import Unknowns

_MOST_VISITS = 60_000


@dataclass(frozen=True)
class Place:
    """Where a term is read: the values of the bound variables, and the outcome."""

    bound: Mapping[str, Value]
    outcome: Outcome

    def naming(self, name: str, value: Value) -> Place:
        return Place({**self.bound, name: value}, self.outcome)


#: Gives a value to the parameter with this label.
Fix: TypeAlias = Callable[[str], Fraction]
#: A name's parameters and body, where a hypothesis defines it.
Definitions: TypeAlias = Mapping[str, tuple[tuple[str, ...], Term]]


class Expansion(ABC):
    """`Sets` extends this with binders, and `Chance` extends that with probability."""

    def __init__(self, claim: Claim, shape: Shape, fix: Fix, definitions: Definitions) -> None:
        self.claim, self.shape, self.fix, self.definitions = claim, shape, fix, definitions
        self.c = Circuit()
        self.linear, self.parameters = Linear(self.c, shape.dimension), Parameters(self.c, shape)
        self.space = Space(self.parameters, bool(claim.random or claim.events))
        self.unknowns = Unknowns(claim, self.parameters, self.space, self.linear)
        self.start = Place({}, self.space.outcomes[0])
        self.kept: set[str] = set()  # the variables of the binders that are kept
        self.doubtful: list[Term] = []  # These have binders, and need values even where a connective passes them by.
        self.saw_random = False
        self.visits_left = _MOST_VISITS

    def everywhere(self, term: Term, place: Place) -> list[Value]:
        """The value at each outcome; or just one, if it does not depend on the outcome."""
        before, self.saw_random = self.saw_random, False
        values = [self.value(term, replace(place, outcome=self.space.outcomes[0]))]
        if self.saw_random:
            values += [self.value(term, replace(place, outcome=outcome)) for outcome in self.space.outcomes[1:]]
        self.saw_random = before
        return values

    def surely(self, statement: Term) -> Term:
        """Every outcome has a positive probability, so what holds almost surely holds at each."""
        return self.c.op("and", *self.everywhere(statement, self.start))

    def value(self, term: Term, place: Place) -> Value:
        self.visits_left -= 1
        if self.visits_left < 0:
            raise NoModel
        match term:
            case Num(number):
                return self.c.number(number)
            case Var(name) if name in place.bound:
                return place.bound[name]
            case Entry(name, index) if name in place.bound:
                if not isinstance(row := place.bound[name], tuple):
                    raise NoModel(final=True)
                return self.linear.coordinate(row, self.value(index, place))
            case Var() | Entry() | Call():
                return self.unknown(term, place)
            case Compare(sides, relations):
                values = [self.value(side, place) for side in sides]
                return self.c.op("and", *map(self.compare, values, relations, values[1:]))
            case Bind():
                return self.binder(term, place)
        return self.operation(term, place)

    def compare(self, left: Value, relation: str, right: Value) -> Term:
        if not isinstance(left, tuple):
            return self.c.compare(left, relation, right)
        return self.linear.equal(left, right) if relation == "==" else self.c.op("not", self.linear.equal(left, right))

    @abstractmethod
    def binder(self, term: Bind, place: Place) -> Value: ...

    def operation(self, term: Op, place: Place) -> Value:
        if term.name == "if":
            condition = self.value(term.args[0], place)
            if condition is self.c.true or condition is self.c.false:
                return self.value(term.args[1 if condition is self.c.true else 2], place)
            return self.linear.choose(condition, *(self.value(arg, place) for arg in term.args[1:]))
        args = [self.value(arg, place) for arg in term.args]
        if term.name == "^" and is_matrix(args[0]):
            args[1] = self.c.number(self.concrete(args[1]))
        if term.name in self.linear.operators:
            return self.linear.operators[term.name](*args)
        if term.name == "some_norm" and isinstance(args[0], tuple) and not any(map(is_matrix, args)):
            return self.linear.norm(args[0], self.c.number(2))  # It is its own dual, so it serves for every name.
        if term.name in OPERATORS and term.name != "infinity":
            raise NoModel(final=True)
        return self.c.op(term.name, *args)

    def is_kept(self, *values: Value) -> bool:
        return any(not self.kept.isdisjoint(self.c.names(entry)) for entry in entries(*values))

    def concrete(self, term: Term) -> Fraction:
        """The rational value of a term, once the parameters in it are fixed. The claim is then written out anew."""
        if self.is_kept(term):
            raise NoModel(final=True)
        values = {}
        for name in sorted(self.c.names(term)):
            if (label := self.parameters.labels[name]) not in self.shape.fixed:
                self.shape.fixed[label] = self.fix(label)
            values[name] = self.c.number(self.shape.fixed[label])
        (closed,) = self.c.substitute([term], values)
        try:
            number = closed.value if isinstance(closed, Num) else evaluation.value(closed)
        except ArithmeticError:
            raise NoModel from None
        if not isinstance(number, Fraction):
            raise NoModel
        return number

    def whole(self, term: Term) -> int:
        if (number := self.concrete(term)).denominator != 1:
            raise NoModel
        return number.numerator

    def _demand_whole(self, index: Term) -> None:
        try:
            for part in index_parts(index, self.is_kept):
                self.whole(part)
        except Rejected:
            raise NoModel from None

    def unknown(self, term: Var | Entry | Call, place: Place) -> Value:
        name, unknowns = term.name, self.unknowns
        if name in self.claim.sets:
            raise NoModel(final=True)
        read = self.value if unknowns.kinds.get(name) == "metric" else self.argument
        args = tuple(read(arg, place) for arg in children(term))
        self.saw_random |= unknowns.is_random(name)
        if self.is_kept(*args):
            self.shape.explicit.add(name)
            if isinstance(term, Entry):
                self._demand_whole(args[0])
        elif isinstance(term, Entry):
            args = (self.c.number(self.whole(args[0])),)
        elif name in unknowns.independent:
            args = entrywise(lambda arg: self.c.number(self.concrete(arg)), args)
        if not (args and unknowns.needs_formula(name)):
            return unknowns.lookup(name, args, place.outcome)
        may_drop_one = name in self.definitions or name in self.claim.integers
        found, test = self._by_formula(name, args, place), self.c.have_values(entries(*args) if may_drop_one else ())
        return entrywise(lambda entry: self.c.op("if", test, entry, self.c.no_value), found)

    def _by_formula(self, name: str, args: tuple[Value, ...], place: Place) -> Value:
        unknowns = self.unknowns
        if name in self.definitions:
            parameters, body = self.definitions[name]
            inner = Place(dict(zip(parameters, args, strict=True)), place.outcome)
            values = [self.value(body, inner)] if unknowns.is_random(name) else self.everywhere(body, inner)
            if len(values) > 1:
                raise NoModel
            unknowns.formulas.setdefault(name, args)
            return values[0]
        return unknowns.formula(name, args, place.outcome)

    def argument(self, term: Term, place: Place) -> Value:
        """An unknown function sees a statement's truth. It may be any function, so it may ignore a set or a law."""
        if is_statement(term):
            return self.c.op("if", self.value(term, place), self.c.one, self.c.zero)
        record = OPERATORS.get(term.name) if isinstance(term, Op) else None
        named_set = isinstance(term, Var | Entry | Call) and term.name in self.claim.sets
        if named_set or (record and record.gives in ("set", "law", "domain", "given")):
            return self.c.zero
        return self.c.zero if isinstance(term, Bind) and term.kind == "set" else self.value(term, place)
