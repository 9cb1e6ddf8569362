"""The values that a model gives to variables, sequences, functions and sets."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from proofs_check.kernel.terms import Claim, Num, Op, Term, Var
from proofs_check.refute.models.circuits import NoModel
from proofs_check.refute.models.linear import Linear, Value, entries, entrywise
from proofs_check.refute.models.spaces import Outcome, Parameters, Space

_FIRST_MEMBERS = tuple(map(Fraction, (1, 2, 3, 4)))
_OTHER_MEMBERS = tuple(map(Fraction, ("-2", "-1", "0", "1/2", "1", "2")))
_COORDINATES = (-1, 0, 0, 1, 1, 2)
_LARGEST_MATRIX = 3  # Determinants are expanded by minors.
_SHAPED = ("increasing", "decreasing", "convex", "concave", "metric")


def has_unequal_sets(claim: Claim) -> bool:
    """Whether a model would say too little if each of its sets and ranges were the same."""
    return len(claim.sets) > 1 or any(isinstance(each, Op) and each.name == "subset" for each in claim.given)


@dataclass(frozen=True)
class Row:
    """The value of `name` at some arguments. `coin` is the one coin that it depends on, and `faces` what is shown."""

    name: str
    args: tuple[Value, ...]
    value: Value
    coin: int | None = None
    faces: Outcome = ()


class Unknowns:
    """A name that is called at finitely many points is a table. Any other is a formula with a few parameters."""

    def __init__(self, claim: Claim, parameters: Parameters, space: Space, linear: Linear) -> None:
        self.claim, self.parameters, self.space, self.linear = claim, parameters, space, linear
        self.c, self.shape, self.kinds = parameters.circuit, parameters.shape, dict(claim.functions)
        self.independent = {name for group in claim.independent for name in group}
        self.tables: dict[tuple[str, Outcome], list[Row]] = {}
        self.formulas: dict[str, tuple[Value, ...]] = {}  # the arguments of one call, which show their sorts
        self.sets: dict[tuple[str, tuple[Fraction, ...]], list[Value]] = {}

    def is_random(self, name: str) -> bool:
        return name in self.claim.random or name in self.claim.events

    def needs_formula(self, name: str) -> bool:
        return name in self.shape.explicit or self.kinds.get(name) in _SHAPED

    def _shaped(self, name: str, label: str, entry: Callable[[str], Term]) -> Value:
        """A number, vector or matrix, as the name's sort demands, each entry of which has its own label."""
        places = range(self.shape.dimension)
        if name in self.claim.matrices:
            if self.shape.dimension > _LARGEST_MATRIX:
                raise NoModel
            return tuple(tuple(entry(f"{label}.{i}.{j}") for j in places) for i in places)
        return tuple(entry(f"{label}.{i}") for i in places) if name in self.claim.vectors else entry(label)

    def lookup(self, name: str, args: tuple[Value, ...], outcome: Outcome) -> Value:
        """The value from the first row whose arguments equal these, so that the table is a function."""
        flat, coin, faces = entries(*args), None, outcome if self.is_random(name) else ()
        constant = all(isinstance(arg, Num) for arg in flat)
        label = f"{name}[{','.join(str(arg.value) for arg in flat if isinstance(arg, Num))}]" if flat else name
        if name in self.independent and self.is_random(name):
            if not constant:
                raise NoModel
            coin = self.space.coin(label)
            label, faces = name if self.shape.identical and coin else label, (outcome[coin],) if coin else ()
        table = self.tables.setdefault((name, faces), [])
        tests = []
        for row in (row for row in table if len(entries(*row.args)) == len(flat)):
            if all(x is y for x, y in zip(entries(*row.args), flat, strict=True)):
                break
            tests.append((self.linear.equal(row.args, args), row.value))
        else:
            label = f"{label if constant else f'{name}#{len(table)}'}{''.join(f'@{face}' for face in faces)}"
            value = self._shaped(name, label, lambda entry: self.parameters.get(entry, name in self.claim.integers))
            table.append(row := Row(name, args, value, coin, faces))
        found = row.value
        for test, value in reversed(tests):
            found = self.linear.choose(test, value, found)
        compound = [arg for arg in flat if not isinstance(arg, Num | Var)]
        return self.linear.choose(self.linear.equal(tuple(compound), tuple(compound)), found, self._nothing(found))

    def _nothing(self, like: Value) -> Value:
        return entrywise(lambda _: self.c.no_value, like)

    def formula(self, name: str, args: tuple[Value, ...], outcome: Outcome) -> Value:
        """An independent name is a constant here, as infinitely many of its members would need a coin each."""
        self.formulas.setdefault(name, args)
        kind, c = self.kinds.get(name, ""), self.c
        if kind == "metric":
            if len(args) != 2 or len(entries(args[0])) != len(entries(args[1])):
                raise NoModel(final=True)
            distance = self.linear.norm(tuple(entries(self.linear.operators["-"](*args))), c.one)
            return c.op("ceil", distance) if name in self.claim.integers else distance
        faces = outcome if self.is_random(name) and name not in self.independent else ()
        label = f"{name}(){''.join(f'@{face}' for face in faces)}"
        if name in self.claim.integers:
            return self._shaped(name, label, lambda entry: self.parameters.get(entry, whole=True))
        return self._shaped(name, label, lambda entry: self._scalar_formula(entry, entries(*args), kind))

    def _scalar_formula(self, label: str, xs: Sequence[Term], kind: str) -> Term:
        c, style = self.c, self.shape.style
        slope = {"increasing": ">=", "decreasing": "<="}.get(kind)
        bend = {"convex": ">=", "concave": "<="}.get(kind)

        def parameter(role: str, sign: str | None = None) -> Term:
            value = self.parameters.get(f"{label} {role}")
            return self.parameters.signed(value, sign) if sign else value

        if style == "exponential":
            bases = [parameter(f"base {i}", ">") for i in range(len(xs))]
            for base in bases if slope else ():
                self.parameters.require(c.compare(base, slope or "", c.one))
            powers = [c.op("^", base, x) for base, x in zip(bases, xs, strict=True)]
            return c.total([parameter("factor", ">=" if slope else bend), *powers], "*")
        parts = []
        for i, x in enumerate(xs):
            if style == "ramp" and not bend:  # It is bounded, as a loss often must be.
                step = c.op("max", c.zero, c.op("min", c.one, c.op("-", x, parameter(f"at {i}"))))
                parts.append(c.op("*", parameter(f"height {i}", slope), step))
                continue
            if style == "cubic" and not bend:
                parts.append(c.op("*", parameter(f"cube {i}", slope), c.op("^", x, c.number(3))))
            if style == "kink" and not slope:
                parts.append(c.op("*", parameter(f"kink {i}", bend), c.op("abs", c.op("-", x, parameter(f"at {i}")))))
            elif style != "linear" and not slope:
                parts.append(c.op("*", parameter(f"square {i}", bend), c.op("^", x, c.number(2))))
            parts.append(c.op("*", parameter(f"slope {i}", slope), x))
        return c.total([*parts, parameter("constant")])

    def members(self, name: str, args: tuple[Fraction, ...]) -> list[Value]:
        """A named set, which is not empty. Its members are chosen with the shape."""
        if (name, args) not in self.sets:
            dice, length = self.shape.dice(f"{name} {args}"), min(self.shape.length, len(_FIRST_MEMBERS))
            size = dice.randint(1, length) if self.shape.seed and has_unequal_sets(self.claim) else length
            if name in self.claim.vectors or name in self.claim.matrices:
                drawn = [
                    self._shaped(name, "", lambda _: self.c.number(dice.choice(_COORDINATES))) for _ in range(size)
                ]
            else:
                plain = name in self.claim.integers or self.shape.seed % 4 != 1
                pool = _FIRST_MEMBERS[:length] if plain else _OTHER_MEMBERS
                drawn = [self.c.number(member) for member in sorted(dice.sample(pool, size))]
            self.sets[name, args] = list(dict.fromkeys(drawn))
        return self.sets[name, args]

    def atoms(self, vectors: bool) -> list[Value]:
        """The distinct points on which every unnamed law and measure lives."""
        dice, count = self.shape.dice("atoms"), min(self.shape.outcomes, len(_FIRST_MEMBERS))
        if vectors:
            points = list(itertools.product((-1, 0, 1, 2), repeat=self.shape.dimension))
            return [tuple(map(self.c.number, point)) for point in dice.sample(points, count)]
        chosen = dice.sample(_OTHER_MEMBERS, count) if self.shape.seed % 2 else _FIRST_MEMBERS[:count]
        return [self.c.number(atom) for atom in sorted(chosen)]
