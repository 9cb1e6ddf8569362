"""The meaning of a claim in one case, straight from the definitions. Every witness is rechecked here.

It is slow on purpose: no symmetry, no batches and no identities. The two back ends are tested against it.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, reduce
from itertools import product
from typing import Any

from exactwidth.conjectures.backends.counts import Steps, function_steps, space_steps
from exactwidth.conjectures.language.cases import Case
from exactwidth.conjectures.language.sorts import CLASS, FUNCTIONS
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
from finite_spaces.space import FiniteSpace
from proofs_check.deadline import Deadline
from proofs_check.kernel.evaluation import Undecided
from proofs_check.kernel.terms import Bind, Call, Compare, Entry, Num, Op, Term, Var

Bound = Mapping[str, Any]


class Reference:
    """Evaluates terms in one case. A variable that the case leaves open is 0, and is noted in `defaults`."""

    def __init__(self, case: Case, deadline: Deadline, empty_classes: str = "forbid") -> None:
        self.case, self.deadline, self.empty_classes = case, deadline, empty_classes
        self.points, self.classes = range(len(case.distances)), range(1, case.class_count + 1)
        self.defaults: dict[str, Fraction] = {}
        self._steps: dict[str, Steps] = {}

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
                members = [UNDEFINED if at is None else self.value(body, at) for at in self.instances(term, bound)]
                return _joined(FOLDS[kind][0], members) if members else FOLDS[kind][1]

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
        if not isinstance(domain, Op):
            return map(Fraction, self.points if domain == Var("points") else self.classes)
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
