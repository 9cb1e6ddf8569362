"""Expectations, probabilities, laws and information on a model's finite probability space."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from proofs_check.kernel.terms import Bind, Op, Term, is_statement, rational
from proofs_check.refute.models.circuits import NoModel
from proofs_check.refute.models.expansion import Place
from proofs_check.refute.models.linear import Value, Vector, entries, entrywise
from proofs_check.refute.models.sets import Sets

_NAMELESS = ("law", "vector_law", "measure")


def _indicator(statement: Term) -> Term:
    return Op("if", (statement, rational(1), rational(0)))


class Chance(Sets):
    @cached_property
    def laws(self) -> dict[Term, list[tuple[Value, Term]]]:
        """The atoms and weights of each unnamed law or measure, at its first use."""
        return {}

    @cached_property
    def _means(self) -> dict[tuple[object, ...], Value]:
        return {}

    def operation(self, term: Op, place: Place) -> Value:
        c = self.c
        match term.name, term.args:
            case "expect", (body, *given):
                return self.mean(body, given, place)
            case "prob", (statement, *given):
                return self.mean(_indicator(statement), given, place)
            case ("variance", (x as y, *given)) | ("covariance", (x, y, *given)):
                means = [self.mean(part, given, place) for part in (Op("*", (x, y)), x, y)]
                return c.op("-", means[0], c.op("*", *means[1:]))
            case "occurs", (event,):
                return c.compare(self.value(event, place), ">", c.zero)
            case "distributed", (x, law):
                return self._follows(x, law, place)
            case "entropy" | "kl" | "total_variation", args:
                return self._information(term.name, [self._distribution(self.value(arg, place)) for arg in args])
        return super().operation(term, place)

    def mean(self, body: Term, given: list[Term], place: Place) -> Value:
        conditions = [arg for part in given if isinstance(part, Op) for arg in part.args]
        on_event = len(conditions) == 1 and is_statement(conditions[0])
        varies = bool(conditions) and not on_event
        self.saw_random |= varies
        bound = tuple((name, *map(id, entries(value))) for name, value in place.bound.items())
        key = (body, *conditions, bound, varies and place.outcome)
        if key not in self._means:
            values = self.everywhere(body, place)
            tests = self._at_each(conditions[0], place) if on_event else self._alike(conditions, place)
            self._means[key] = self._average(values, tests)
        return self._means[key]

    def _at_each(self, term: Term, place: Place) -> list[Value]:
        values = self.everywhere(term, place)
        return values * (len(self.space.outcomes) // len(values))

    def _alike(self, conditions: list[Term], place: Place) -> list[Term]:
        """For each outcome, whether the conditions have there the values that they have here."""
        columns = [self._at_each(_indicator(part) if is_statement(part) else part, place) for part in conditions]
        here = self.space.outcomes.index(place.outcome)
        return [
            self.c.op("and", *(self.linear.equal(column[i], column[here]) for column in columns))
            for i in range(len(self.space.outcomes))
        ]

    def _average(self, values: list[Value], tests: list[Term]) -> Value:
        c, linear, sure = self.c, self.linear, all(test is self.c.true for test in tests)
        if sure and len(values) == 1:
            return values[0]
        values, zero = values * (len(tests) // len(values)), entrywise(lambda _: c.zero, values[0])
        rows = list(zip(tests, self.space.chances, values, strict=True))
        total = linear.add_up(linear.choose(test, linear.multiply(chance, x), zero) for test, chance, x in rows)
        return total if sure else linear.divide(total, c.total(c.op("if", t, chance, c.zero) for t, chance, _ in rows))

    def _atoms(self, law: Term, place: Place) -> list[tuple[Value, Term]]:
        """The distinct points of a law or a measure, each with its weight."""
        c, half = self.c, self.c.op("/", self.c.one, self.c.number(2))
        match law:
            case Op("rademacher"):
                return [(c.number(-1), half), (c.one, half)]
            case Op("bernoulli", (parameter,)):
                p = self.parameters.signed(self.value(parameter, place), ">=")
                return [(c.zero, self.parameters.signed(c.op("-", c.one, p), ">=")), (c.one, p)]
            case Op(kind, names) if kind in _NAMELESS:
                args, points = (
                    tuple(self.argument(name, place) for name in names),
                    self.unknowns.atoms(kind == "vector_law"),
                )
                args = () if self.is_kept(*args) or f"{kind} 0" in self.shape.explicit else args
                self.shape.explicit.update([] if args else [f"{kind} 0"])  # Then one law serves for every name.
                weights = [
                    self.unknowns.lookup(f"{kind} {i}", args, ()) for i in range(len(points) - (kind != "measure"))
                ]
                if kind == "measure":
                    weights = [self.parameters.signed(weight, ">") for weight in weights]
                else:
                    weights = self.parameters.chances(weights)
                atoms = list(zip(points, weights, strict=True))
                self.laws.setdefault(law, atoms)
                return atoms
        raise NoModel(final=True)

    def _follows(self, x: Term, law: Term, place: Place) -> Term:
        c, atoms, values = self.c, self._atoms(law, place), self._at_each(x, place)
        if len(entries(values[0])) != len(entries(atoms[0][0])):
            raise NoModel(final=True)
        hits = [[self.linear.equal(value, point) for value in values] for point, _ in atoms]
        chances = [
            c.total(c.op("if", hit, p, c.zero) for hit, p in zip(row, self.space.chances, strict=True)) for row in hits
        ]
        somewhere = [c.op("or", *column) for column in zip(*hits, strict=True)]
        return c.op("and", *somewhere, *(c.compare(p, "==", w) for p, (_, w) in zip(chances[:-1], atoms, strict=False)))

    def binder(self, term: Bind, place: Place) -> Value:
        if term.kind != "expect" and not (isinstance(term.domain, Op) and term.domain.name == "measure"):
            return super().binder(term, place)
        if term.kind == "expect" and term.condition is not None:
            raise NoModel(final=True)
        parts = []
        for point, weight in self._atoms(term.domain, place):
            for test, _, body in self.instances(term, [(self.c.true, point)], place):
                parts.append(self.linear.multiply(self.c.op("if", test, weight, self.c.zero), body))
        return self.linear.add_up(parts or [self.c.zero])

    def _distribution(self, p: Vector) -> Vector:
        if self.is_kept(p):
            raise NoModel(final=True)
        self.parameters.require(self.c.compare(self.c.total(p), "==", self.c.one))
        return tuple(self.parameters.signed(entry, ">=") for entry in p)

    def _information(self, name: str, vectors: list[Vector]) -> Term:
        c = self.c

        def weighted_log(p: Term, ratio: Term) -> Term:
            return c.op("if", c.compare(p, ">", c.zero), c.op("*", p, c.op("ln", ratio)), c.zero)

        parts: dict[str, Callable[..., Term]] = {
            "entropy": lambda p: weighted_log(p, c.op("/", c.one, p)),
            "kl": lambda p, q: weighted_log(p, c.op("/", p, q)),
            "total_variation": lambda p, q: c.op("/", c.op("abs", c.op("-", p, q)), c.number(2)),
        }
        return c.total(map(parts[name], *vectors))
