"""The walk over a claim that both back ends share. It unrolls binders, and leaves arithmetic and distances to them.

A back end has its own kind `T` of value, which stands for many cases at once. Whatever is the same in all of them
stays a plain value. A set of points is a truth value for each point that may be in it, so sets need nothing more of a
back end than its logic.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from itertools import compress, product
from typing import Any, Generic, TypeVar

from exactwidth.conjectures.language.sorts import NUMBER, POINT, SIGNATURES, is_set, subsets_of
from exactwidth.conjectures.values import FOLDS, INFINITY, ONE, UNDEFINED, ZERO, Value, entry_name, is_integer, is_term
from proofs_check.deadline import Deadline
from proofs_check.kernel.terms import Bind, Call, Compare, Entry, Num, Op, Term, Var, free_sequences, free_variables

T = TypeVar("T")
R = TypeVar("R")
#: What each binder's variable stands for: a value, a tuple of them, or a set as `Interpreter.point_set` gives it.
Bound = Mapping[str, Any]
_DIAMETER = Var("diam")


class Interpreter(ABC, Generic[T]):
    def __init__(self, size: int, class_count: int, named: Mapping[str, Value | T], deadline: Deadline) -> None:
        self.size, self.class_count, self.named, self.deadline = size, class_count, named, deadline
        # By identity, with the term kept alive: hashing a whole term at every visit costs more than it saves.
        self._known: dict[int, tuple[Term, Any]] = {}
        self._names: dict[int, tuple[Term, frozenset[str]]] = {}

    @abstractmethod
    def apply(self, name: str, *args: Value | T) -> Value | T:
        """As `values.apply`, in every case at once."""

    @abstractmethod
    def options(self, value: Value | T) -> Sequence[Value]:
        """The finitely many plain values that this one may take."""

    @abstractmethod
    def measure(self, name: str, *args: Value | T) -> Value | T:
        """A word of the vocabulary, at arguments that `is_index` accepts or at a radius."""

    @abstractmethod
    def variable(self, name: str) -> Value | T:
        """A free variable."""

    @abstractmethod
    def open_binder(self, term: Bind, low: Value | T, high: Value | T, bound: Bound) -> Value | T:
        """A binder over a range whose ends depend on a free variable."""

    @contextmanager
    def choices(self, most: int) -> Iterator[Sequence[T]]:
        """Up to `most` new truth values that fall in every way at once, so that one evaluation serves many subsets."""
        yield ()

    def outcomes(self, value: Value | T, choice: T) -> tuple[Value | T, Value | T]:
        """The value where the newest choice that it may depend on is false, and where it is true."""
        return value, value

    def is_index(self, value: Value | T, allowed: range) -> bool:
        return is_integer(value) and int(value) in allowed

    def evaluate(self, term: Term, bound: Bound) -> Value | T:
        if isinstance(term, Num):
            return term.value
        return self._remembered(self._compute, term, bound)

    def _remembered(self, compute: Callable[[Term, Bound], R], term: Term, bound: Bound) -> R:
        """A term that no bound variable enters is worked out once."""
        if bound:
            if id(term) not in self._names:
                self._names[id(term)] = term, frozenset((*free_variables(term), *free_sequences(term)))
            if not self._names[id(term)][1].isdisjoint(bound):
                return compute(term, bound)
        if id(term) not in self._known:
            self._known[id(term)] = term, compute(term, {})
        known: R = self._known[id(term)][1]
        return known

    def admissible(self, given: Iterable[Term]) -> Value | T:
        met: Value | T = True
        for hypothesis in given:
            met = self.apply("admits", met, self.evaluate(hypothesis, {}))
        return met

    def fold(self, name: str, values: Iterable[Value | T], empty: Value = UNDEFINED) -> Value | T:
        """Combine the values in a balanced tree, which keeps terms shallow and few values alive."""
        stack: list[Value | T] = []
        for count, value in enumerate(values, 1):
            while count % 2 == 0:
                value, count = self.apply(name, stack.pop(), value), count // 2
            stack.append(value)
        while len(stack) > 1:
            stack[-2:] = [self.apply(name, *stack[-2:])]
        return stack[0] if stack else empty

    def _compute(self, term: Term, bound: Bound) -> Value | T:
        self.deadline.check()
        match term:
            case Num(value):
                return value
            case Var(name):
                return self._name(name, bound)
            case Entry(name, index):
                return self._entry(name, self.evaluate(index, bound), bound.get(name))
            case Call("dist", (point, target)) if is_set(target, bound):
                return self._distance_to(self.evaluate(point, bound), self.point_set(target, bound))
            case Op("in", (point, target)):
                return self._is_in(self.evaluate(point, bound), self.point_set(target, bound))
            case Op("size", (target,)):
                members = self.point_set(target, bound)
                return self.fold("+", (self.apply("if", inside, ONE, ZERO) for inside in members.values()), ZERO)
            case Op("subset", sides):
                return self._is_within(*(self.point_set(side, bound) for side in sides))
            case Compare(sides, relations) if is_set(sides[0], bound):
                sets = [self.point_set(side, bound) for side in sides]
                return self.fold("all", map(self._compare_sets, relations, sets, sets[1:]))
            case Call(name, args):
                return self._call(name, [self.evaluate(arg, bound) for arg in args], 0)
            case Compare(sides, relations):
                values = [self.evaluate(side, bound) for side in sides]
                return self.fold("all", map(self.apply, relations, values, values[1:]))
            case Op("if", (condition, yes, no)):
                test = self.evaluate(condition, bound)
                if isinstance(test, bool):
                    return self.evaluate(yes if test else no, bound)
                return self.apply("if", test, self.evaluate(yes, bound), self.evaluate(no, bound))
            case Op("and" | "or" as name, args):
                so_far = self.evaluate(args[0], bound)
                for arg in args[1:]:
                    if so_far is not (name == "or"):
                        so_far = self.apply(name, so_far, self.evaluate(arg, bound))
                return so_far
            case Op("min" | "max" as name, args):
                return self.fold(name, (self.evaluate(arg, bound) for arg in args))
            case Op(name, args):
                return self.apply(name, *(self.evaluate(arg, bound) for arg in args))
            case Bind():
                return self._binder(term, bound)

    def _name(self, name: str, bound: Bound) -> Value | T:
        value: Value | T
        if name in bound or name in self.named:
            value = bound[name] if name in bound else self.named[name]
            return value
        if name in ("size", "class_count"):
            return Fraction(self.size if name == "size" else self.class_count)
        return self.measure(name) if name == "diam" else self.variable(name)

    def _entry(self, name: str, index: Value | T, entries: tuple[Value, ...] | None) -> Value | T:
        choices: list[tuple[Value, Value | T]] = []
        for place in self.options(index):
            if is_integer(place) and entries is None:
                choices.append((place, self.variable(entry_name(name, place))))
            elif is_integer(place) and entries is not None and 1 <= place <= len(entries):
                choices.append((place, entries[int(place) - 1]))
        return self._select(index, choices)

    def _call(self, name: str, args: list[Value | T], start: int) -> Value | T:
        """Split on each point or class that the back end cannot take as it is."""
        for place in range(start, len(args)):
            sort = SIGNATURES[name][place]
            allowed = range(self.size) if sort == POINT else range(1, self.class_count + 1)
            if sort != NUMBER and not self.is_index(args[place], allowed):
                variants = [(Fraction(i), [*args[:place], Fraction(i), *args[place + 1 :]]) for i in allowed]
                return self._select(args[place], [(i, self._call(name, each, place + 1)) for i, each in variants])
        return self.measure(name, *args)

    def _select(self, key: Value | T, choices: Sequence[tuple[Value, Value | T]]) -> Value | T:
        chosen: Value | T = UNDEFINED
        for option, value in choices:
            chosen = self.apply("if", self.apply("==", key, option), value, chosen)
        return chosen

    def point_set(self, term: Term, bound: Bound) -> dict[Fraction, Value | T]:
        """Whether each point is in the set. One that is in it in no case is left out."""
        return self._remembered(self._point_set, term, bound)

    def _point_set(self, term: Term, bound: Bound) -> dict[Fraction, Value | T]:
        points = [Fraction(point) for point in range(self.size)]
        inside: Iterable[Value | T]
        match term:
            case Var(name):
                return bound[name] if name in bound else dict.fromkeys(points, True)
            case Call("ball", args):
                centre, radius = (self.evaluate(arg, bound) for arg in args)
                inside = (self.apply("<=", self._call("d", [centre, point], 0), radius) for point in points)
            case Op("listed", args):
                listed = [self.evaluate(arg, bound) for arg in args]
                inside = (self.fold("any", (self.apply("==", x, point) for x in listed), False) for point in points)
            case Op("union" | "intersection" | "difference" as name, args):
                first, second = (
                    [each.get(x, False) for x in points] for each in (self.point_set(a, bound) for a in args)
                )
                second = [self.apply("not", each) for each in second] if name == "difference" else second
                inside = map(partial(self.apply, "any" if name == "union" else "all"), first, second)
            case Bind("set", variable, domain, _, condition):
                members = self.point_set(domain, bound)
                if condition is None:
                    return members
                points = list(members)
                inside = (
                    self.apply("and", members[x], self.evaluate(condition, {**bound, variable: x})) for x in points
                )
            case _:
                raise TypeError(f"{term} is no set of points")
        return {point: truth for point, truth in zip(points, inside, strict=True) if truth is not False}

    def _is_in(self, point: Value | T, members: Mapping[Fraction, Value | T]) -> Value | T:
        # Each part is undefined if the point or the set is, even where the point is surely outside.
        parts = (self.apply("all", self.apply("==", point, x), inside) for x, inside in members.items())
        return self.fold("any", parts) if members else self.apply("!=", point, point)

    def _is_within(self, small: Mapping[Fraction, Value | T], large: Mapping[Fraction, Value | T]) -> Value | T:
        pairs = ((small.get(x, False), large.get(x, False)) for x in {**small, **large})
        return self.fold("all", (self.apply("any", self.apply("not", one), other) for one, other in pairs), True)

    def _compare_sets(self, relation: str, *sets: Mapping[Fraction, Value | T]) -> Value | T:
        same = self.apply("all", self._is_within(*sets), self._is_within(*sets[::-1]))
        return same if relation == "==" else self.apply("not", same)

    def _distance_to(self, point: Value | T, members: Mapping[Fraction, Value | T]) -> Value | T:
        far = self.evaluate(_DIAMETER, {})
        distances = (self.apply("if", inside, self._call("d", [point, x], 0), far) for x, inside in members.items())
        inhabited = self.fold("any", members.values(), False)
        nearest = self.apply("if", inhabited, self.fold("min", distances), INFINITY)
        return self.apply("if", self.apply("==", point, point), nearest, UNDEFINED)

    def _subset_instances(
        self, term: Bind, whole: Mapping[Fraction, Value | T], bound: Bound
    ) -> Iterator[tuple[Value | T, Value | T]]:
        """The empty set, then the subsets by their first point, so that only the one is infinitely far away."""
        points = list(whole)
        yield from self._instances(term, [({}, self._is_within({}, whole))], bound)
        for place, first in enumerate(points):
            rest = points[place + 1 :]
            with self.choices(len(rest)) as choices:
                undecided = rest[len(choices) :]
                for picks in product((False, True), repeat=len(undecided)):
                    subset: dict[Fraction, Value | T] = dict.fromkeys((first, *compress(undecided, picks)), True)
                    subset.update(zip(rest, choices, strict=False))
                    for instance in self._instances(term, [(subset, self._is_within(subset, whole))], bound):
                        yield self._over_choices(term, instance, choices)

    def _over_choices(
        self, term: Bind, instance: tuple[Value | T, Value | T], choices: Sequence[T]
    ) -> tuple[Value | T, Value | T]:
        """One instance that stands for all the ways in which the choices can fall."""
        (name, neutral), (kept, body) = FOLDS[term.kind], instance
        if neutral is not UNDEFINED:
            kept, body = True, self.apply("if", kept, body, neutral)
        for choice in reversed(choices):
            (first_kept, second_kept), (first, second) = self.outcomes(kept, choice), self.outcomes(body, choice)
            body = self.apply(
                name, self.apply("if", first_kept, first, second), self.apply("if", second_kept, second, first)
            )
            kept = self.apply("any", first_kept, second_kept)
        return kept, body

    def _binder(self, term: Bind, bound: Bound) -> Value | T:
        if (whole := subsets_of(term.domain)) is not None:
            return self._joined(term, self._subset_instances(term, self.point_set(whole, bound), bound))
        if is_set(term.domain, bound):
            return self._unrolled(term, self.point_set(term.domain, bound).items(), bound)
        if not (isinstance(term.domain, Op) and term.domain.name == "range"):
            members = self._members(term.domain, bound)
            return UNDEFINED if members is None else self._unrolled(term, ((each, True) for each in members), bound)
        low, high = (self.apply("integer", self.evaluate(end, bound)) for end in term.domain.args)
        lows, highs = self.options(low), self.options(high)
        if any(map(is_term, (*lows, *highs))):
            return self.open_binder(term, low, high, bound)
        first = min((int(end) for end in lows if is_integer(end)), default=1)
        last = max((int(end) for end in highs if is_integer(end)), default=0)
        steps = map(Fraction, range(first, last + 1))
        inside = ((i, self.apply("all", self.apply("<=", low, i), self.apply("<=", i, high))) for i in steps)
        value = self._unrolled(term, inside, bound)
        # Both branches are the same: the test only makes the value undefined where an end is.
        return self.apply("if", self.apply("<=", low, high), value, value)

    def _members(self, domain: Term, bound: Bound) -> Iterable[Any] | None:
        """A domain that is the same in every case, or None if it is undefined."""
        if not isinstance(domain, Op):
            return map(Fraction, range(self.size) if domain == Var("points") else range(1, self.class_count + 1))
        last = self.evaluate(domain.args[1], bound)
        if domain.name == "range":
            first = self.evaluate(domain.args[0], bound)
            return map(Fraction, range(int(first), int(last) + 1)) if is_integer(first) and is_integer(last) else None
        entries = self._members(domain.args[0], bound)
        return product(entries, repeat=int(last)) if entries is not None and is_integer(last) and last >= 0 else None

    def _instances(
        self, term: Bind, members: Iterable[tuple[Any, Value | T]], bound: Bound
    ) -> Iterator[tuple[Value | T, Value | T]]:
        for member, kept in members:
            self.deadline.check()
            inner = {**bound, term.variable: member}
            if term.condition is not None:
                kept = self.apply("and", kept, self.evaluate(term.condition, inner))
            if kept is not False:
                yield kept, self.evaluate(term.body, inner)

    def _unrolled(self, term: Bind, members: Iterable[tuple[Any, Value | T]], bound: Bound) -> Value | T:
        return self._joined(term, self._instances(term, members, bound))

    def _joined(self, term: Bind, instances: Iterable[tuple[Value | T, Value | T]]) -> Value | T:
        name, neutral = FOLDS[term.kind]
        if neutral is not UNDEFINED:
            return self.fold(name, (self.apply("if", kept, body, neutral) for kept, body in instances), neutral)
        listed = list(instances)
        if not listed:
            return UNDEFINED
        # A minimum has no neutral number, so a member that is filtered out is replaced by one that is kept.
        spare = listed[0][1]
        for kept, body in listed[1:]:
            spare = self.apply("if", kept, body, spare)
        extreme = self.fold(name, (self.apply("if", kept, body, spare) for kept, body in listed))
        return self.apply("if", self.fold("any", (kept for kept, _ in listed)), extreme, UNDEFINED)
