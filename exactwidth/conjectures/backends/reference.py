"""The meaning of a claim in one case, straight from the definitions. Every witness is rechecked here.

It is slow on purpose: no symmetry, no batches and no identities. The two back ends are tested against it.
"""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, reduce
from itertools import chain, combinations, product
from typing import Any

from exactwidth.conjectures.backends.balls import OF_ONE_SPACE
from exactwidth.conjectures.backends.counts import Steps, function_steps, space_steps
from exactwidth.conjectures.language.cases import Case
from exactwidth.conjectures.language.sorts import CLASS, FUNCTIONS, is_set, subsets_of
from exactwidth.conjectures.values import (
    FOLDS,
    INFINITY,
    UNDEFINED,
    ZERO,
    Value,
    apply,
    entry_name,
    is_integer,
    is_term,
)
from finite_spaces import FiniteSpace
from proofs_check.api.values import Undecided
from proofs_check.deadline import Deadline
from proofs_check.kernel.terms import Bind, Call, Compare, Entry, Num, Op, Term, Var

Bound = Mapping[str, Any]
PointSet = frozenset[Fraction]

_OF_TWO_SETS: Mapping[str, Callable[[PointSet, PointSet], Any]] = {
    "union": operator.or_,
    "intersection": operator.and_,
    "difference": operator.sub,
    "subset": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
}


class Reference:
    """Evaluates terms in one case. A variable that the case leaves open is 0, and is noted in `defaults`."""

    def __init__(self, case: Case, deadline: Deadline, empty_classes: str = "forbid") -> None:
        self.case, self.deadline, self.empty_classes = case, deadline, empty_classes
        self.points, self.classes = range(len(case.distances)), range(1, case.class_count + 1)
        self.defaults: dict[str, Fraction] = {}
        self._steps: dict[str, Steps] = {}
        self._of_balls: dict[str, Fraction] = {}

    def outcome(self, given: Iterable[Term], conclusion: Term) -> str:
        """One of holds, fails, undefined, inadmissible and undecided."""
        try:
            met: Value = True
            for hypothesis in given:
                if (met := apply("admits", met, self.value(hypothesis, {}))) is False:
                    return "inadmissible"
            truth = self.value(conclusion, {})
        except Undecided:
            return "undecided"
        if is_term(met) or is_term(truth):
            return "undecided"
        return "undefined" if truth is UNDEFINED else "holds" if truth else "fails"

    def value(self, term: Term, bound: Bound) -> Value:
        match term:
            case Num(number):
                return number
            case Var(name):
                found: Value = bound[name] if name in bound else self._name(name)
                return found
            case Op("if", (condition, yes, no)):
                test = self.value(condition, bound)
                if isinstance(test, bool):
                    return self.value(yes if test else no, bound)
                return apply("if", test, self.value(yes, bound), self.value(no, bound))
            case Op("and" | "or" as name, args):
                so_far = self.value(args[0], bound)
                for arg in args[1:]:
                    if so_far is not (name == "or"):
                        so_far = apply(name, so_far, self.value(arg, bound))
                return so_far
            case Op("min" | "max" as name, args):
                return _joined(name, [self.value(arg, bound) for arg in args])
            case Op("size", (target,)):
                return UNDEFINED if (members := self.point_set(target, bound)) is None else Fraction(len(members))
            case Op("in" as name, (point, target)) | Call("dist" as name, (point, target)) if is_set(target, bound):
                x, members = _whole(self.value(point, bound)), self.point_set(target, bound)
                if x is None or members is None:
                    return UNDEFINED
                distances = (self.case.distances[x][int(y)] for y in members)
                return x in members if name == "in" else min(distances, default=INFINITY)
            case Op("subset", sides):
                return self._relate_sets(sides, ("subset",), bound)
            case Compare(sides, relations) if is_set(sides[0], bound):
                return self._relate_sets(sides, relations, bound)
            case Op(name, args):
                return apply(name, *[self.value(arg, bound) for arg in args])
            case Compare(sides, relations):
                numbers = [self.value(side, bound) for side in sides]
                return _joined("all", list(map(apply, relations, numbers, numbers[1:])))
            case Call(name, args):
                return self._call(name, [self.value(arg, bound) for arg in args])
            case Entry(name, index):
                place = _whole(self.value(index, bound))
                if place is None or (name in bound and not 1 <= place <= len(bound[name])):
                    return UNDEFINED
                found = bound[name][place - 1] if name in bound else self._name(entry_name(name, Fraction(place)))
                return found
            case Bind(kind, _, _, body, _):
                bodies = [UNDEFINED if at is None else self.value(body, at) for at in self.instances(term, bound)]
                return _joined(FOLDS[kind][0], bodies) if bodies else FOLDS[kind][1]

    def point_set(self, term: Term, bound: Bound) -> PointSet | None:
        """The members of a set of points, or None if it is undefined."""
        match term:
            case Var(name):
                return frozenset(bound[name] if name in bound else map(Fraction, self.points))
            case Call("ball", args):
                centre, radius = (self.value(arg, bound) for arg in args)
                inside = {Fraction(y): apply("<=", self._call("d", [centre, Fraction(y)]), radius) for y in self.points}
                if any(map(is_term, inside.values())):
                    raise Undecided("a point may or may not be in a ball")
                return None if UNDEFINED in inside.values() else frozenset(y for y in inside if inside[y])
            case Op("listed", args):
                listed = [self.value(arg, bound) for arg in args]
                return None if None in map(_whole, listed) else frozenset(filter(is_integer, listed))
            case Op(name, args):
                first, second = (self.point_set(arg, bound) for arg in args)
                return None if first is None or second is None else frozenset(_OF_TWO_SETS[name](first, second))
            case Bind("set", variable):
                kept = list(self.instances(term, bound))
                return None if None in kept else frozenset(each[variable] for each in kept if each is not None)
        raise TypeError(f"{term} is no set of points")

    def _relate_sets(self, sides: tuple[Term, ...], relations: tuple[str, ...], bound: Bound) -> Value:
        sets = [members for side in sides if (members := self.point_set(side, bound)) is not None]
        if len(sets) < len(sides):
            return UNDEFINED
        return all(_OF_TWO_SETS[relation](*sets[i : i + 2]) for i, relation in enumerate(relations))

    def instances(self, term: Bind, bound: Bound) -> Iterator[Bound | None]:
        """The bindings that pass the binder's filter, and None wherever the filter or the domain is undefined."""
        members = self._members(term.domain, bound)
        if members is None:
            yield None
        for member in members or ():
            self.deadline.check()
            inner = {**bound, term.variable: member}
            kept = True if term.condition is None else self.value(term.condition, inner)
            if is_term(kept):
                raise Undecided("a binder's filter cannot be decided")
            if kept is not False:
                yield inner if kept is True else None

    def _members(self, domain: Term, bound: Bound) -> Iterable[Any] | None:
        if is_set(whole := subsets_of(domain) or domain, bound):
            if (members := self.point_set(whole, bound)) is None:
                return None
            by_size = (combinations(sorted(members), size) for size in range(len(members) + 1))
            return sorted(members) if whole is domain else map(frozenset, chain.from_iterable(by_size))
        if not isinstance(domain, Op):
            return map(Fraction, self.classes)
        last = _whole(self.value(domain.args[1], bound))
        if domain.name == "range":
            first = _whole(self.value(domain.args[0], bound))
            return None if first is None or last is None else map(Fraction, range(first, last + 1))
        entries = self._members(domain.args[0], bound)
        return None if entries is None or last is None or last < 0 else product(entries, repeat=last)

    def _name(self, name: str) -> Value:
        if name in self.case.values:
            return self.case.values[name]
        if name in ("size", "class_count"):
            return Fraction(len(self.points if name == "size" else self.classes))
        return self.diameter if name == "diam" else self.defaults.setdefault(name, ZERO)

    def _call(self, name: str, args: list[Value]) -> Value:
        if name in OF_ONE_SPACE:
            if name not in self._of_balls:
                self._of_balls[name] = Fraction(OF_ONE_SPACE[name](self.case.distances, self.deadline))
            return self._of_balls[name]
        if name in ("cover", "packing", "function_cover"):
            if name not in self._steps:
                self._steps[name] = self._count(name)
            return self._steps[name].at(args[0], self.deadline)
        places = [place for place in map(_whole, args) if place is not None]
        if len(places) < len(args) or any(
            sort == CLASS and place not in self.classes for sort, place in zip(FUNCTIONS[name], places, strict=True)
        ):
            return UNDEFINED
        if name == "d":
            return self.case.distances[places[0]][places[1]]
        if name == "h":
            return Fraction(self.labels[places[0]])
        return self.dist(*places) if name == "dist" else self.width(*places) if name == "width" else self.f(*places)

    def _count(self, name: str) -> Steps:
        if name != "function_cover":
            return space_steps(name, FiniteSpace.from_matrix(self.case.distances))
        functions = []
        for labels in product(self.classes, repeat=len(self.points)):
            self.deadline.check()
            if self.empty_classes != "forbid" or len(set(labels)) == len(self.classes):
                other = Reference(replace(self.case, labels=labels), self.deadline, self.empty_classes)
                functions.append([other.f(k, x) for k in self.classes for x in self.points])
        return function_steps(functions)

    @cached_property
    def labels(self) -> tuple[int, ...]:
        return self.case.labels or ()

    @cached_property
    def diameter(self) -> Fraction:
        return max(map(max, self.case.distances))

    def dist(self, x: int, k: int) -> Fraction | float:
        """The distance from x to the class k."""
        empty = self.diameter if self.empty_classes == "diameter" else INFINITY
        return min((self.case.distances[x][y] for y in self.points if self.labels[y] == k), default=empty)

    def width(self, x: int) -> Fraction | float:
        """The distance from x to the nearest class that is not its own."""
        return min(self.dist(x, k) for k in self.classes if k != self.labels[x])

    def f(self, k: int, x: int) -> Value:
        """How much nearer x is to the class k than to any other."""
        return apply("-", min(self.dist(x, other) for other in self.classes if other != k), self.dist(x, k))


def _joined(name: str, members: list[Value]) -> Value:
    if len(members) > 8:  # Halving keeps a long sum of irrational numbers a shallow term.
        members = [_joined(name, members[: len(members) // 2]), _joined(name, members[len(members) // 2 :])]
    return reduce(lambda left, right: apply(name, left, right), members)


def _whole(value: Value) -> int | None:
    if is_term(value) and is_term(
        value := apply("if", apply("==", low := apply("floor", value), value), low, UNDEFINED)
    ):
        raise Undecided("a number may or may not be an integer")
    return int(value) if is_integer(value) else None
