"""A case's constraints, solved for its variables one after another. Each variable then ranges between bounds that
depend on the earlier ones, so even a thin region is easy to sample, and its boundary is easy to reach."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from flint import arb

from proofs_check.expressions.building import ONE, ZERO, number, sub
from proofs_check.expressions.inversion import Root, isolate
from proofs_check.expressions.statements import size
from proofs_check.kernel.terms import Bind, Compare, Num, Op, Term, Var, children, free_variables, substitute
from proofs_check.numerics import balls
from proofs_check.numerics.balls import Ball, Function, Values, compile_term
from proofs_check.numerics.effort import Meter
from proofs_check.refute.regions.cases import Case, Constraint, is_index
from proofs_check.refute.regions.instances import Instance

#: Stands for the integer at which a floor or a ceiling jumps.
LEVEL = "@level"


class Solution:
    """A root, compiled. `strict` and `guard` come from the constraint that it solves."""

    def __init__(self, root: Root, owner: Condition) -> None:
        self.term, self.owner, self.strict = root.value, owner, owner.constraint.relation == "<"
        self.value = compile_term(root.value, owner.meter)
        self.needs = [compile_term(term, owner.meter) for term in root.needs]
        self.slope = [compile_term(term, owner.meter) for term in root.slope if not isinstance(term, Num)]
        self.rising = sum(isinstance(term, Num) and term.value < 0 for term in root.slope) % 2 == 0
        self.cost = size(root.value, *root.slope, *root.needs) + 4
        owner.meter.spend(12 * self.cost)

    def at(self, values: Values) -> Ball | None:
        if not self.owner.applies(values):
            return None
        if self.needs and any(need(values) < balls.ZERO for need in self.needs):
            return None
        return x if (x := self.value(values)).is_finite() else None

    def is_upper(self, values: Values) -> bool:
        rising = self.rising
        for factor in self.slope:
            rising ^= factor(values) < balls.ZERO
        return rising


class Condition:
    """A constraint, compiled, with its solutions for each variable found on demand."""

    def __init__(self, constraint: Constraint, meter: Meter) -> None:
        self.constraint, self.relation, self.meter = constraint, constraint.relation, meter
        terms = [constraint.left, constraint.right, *([constraint.guard] if constraint.guard else [])]
        self.names, self.cost = frozenset(free_variables(*terms)), size(*terms) + 3
        self.guard = compile_term(constraint.guard, meter) if constraint.guard else None
        self.left, self.right = compile_term(constraint.left, meter), compile_term(constraint.right, meter)
        self._solutions: dict[str, list[Solution]] = {}
        self._rewritten: dict[Solution, Condition] = {}
        meter.spend(12 * self.cost)

    def solutions(self, name: str) -> list[Solution]:
        if name not in self._solutions:
            c = self.constraint
            hopeless = self.cost > 400 or (c.guard is not None and name in free_variables(c.guard))
            self.meter.spend(0 if hopeless else 15 * self.cost)
            roots = [] if hopeless else isolate(c.left, c.right, name)[:4]
            self._solutions[name] = [Solution(root, self) for root in roots]
        return self._solutions[name]

    def with_solution(self, name: str, solution: Solution) -> Condition:
        if solution not in self._rewritten:
            c, values = self.constraint, {name: solution.term}
            guard = c.guard and substitute(c.guard, values)
            rewritten = Constraint(substitute(c.left, values), c.relation, substitute(c.right, values), guard)
            self._rewritten[solution] = Condition(rewritten, self.meter)
        return self._rewritten[solution]

    def applies(self, values: Values) -> bool:
        return self.guard is None or bool(self.guard(values) == balls.ONE)

    def gap(self, values: Values) -> Ball:
        return self.left(values) - self.right(values)


@dataclass(frozen=True, slots=True)
class Span:
    """Where a variable may lie. A missing end is None. The ends of an integer's span are integers, and belong to it."""

    low: Ball | None
    high: Ball | None
    lower: Solution | None
    upper: Solution | None


@dataclass(frozen=True, eq=False)
class Step:
    """One variable. An `equation` fixes it: by `solution` if there is one, and otherwise numerically."""

    name: str
    whole: bool
    bounds: tuple[Solution, ...]
    checks: tuple[Condition, ...]
    known: frozenset[str]
    equation: Condition | None = None
    solution: Solution | None = None

    def span(self, values: Values) -> Span:
        low = high = lower = upper = None
        for bound in self.bounds:
            if (x := bound.at(values)) is None:
                continue
            if bound.is_upper(values):
                if self.whole:
                    x = balls.ceil(x) - balls.ONE if bound.strict else balls.floor(x)
                if high is None or x < high or (bound.strict and not x > high):
                    high, upper = x, bound
            else:
                if self.whole:
                    x = balls.floor(x) + balls.ONE if bound.strict else balls.ceil(x)
                if low is None or x > low or (bound.strict and not x < low):
                    low, lower = x, bound
        return Span(low, high, lower, upper)


class Problem:
    """A case, compiled."""

    def __init__(self, instance: Instance, case: Case, meter: Meter) -> None:
        self.instance, self.case, self.meter = instance, case, meter
        self.target = Condition(case.target, meter)
        self.conditions = [Condition(constraint, meter) for constraint in case.constraints]
        self.hints = [Condition(constraint, meter) for constraint in case.domain]
        indices = sorted({name for c in (*self.conditions, self.target) for name in c.names if is_index(name)})
        self.names = (*instance.variables, *indices)
        self.integers = instance.integers | set(indices)
        self.cost = sum(c.cost for c in (*self.conditions, self.target)) + 25 * len(self.names) + 40

    @cached_property
    def parts(self) -> list[Term]:
        """The subterms of the target and the first constraints, outside binders."""
        constraints = (self.case.target, *self.case.constraints[:12])
        stack, found = [side for c in reversed(constraints) for side in (c.right, c.left)], list[Term]()
        while stack and len(found) < 600:
            found.append(term := stack.pop())
            stack.extend(() if isinstance(term, Bind) else reversed(children(term)))
        return found

    @cached_property
    def landmarks(self) -> list[Condition]:
        """Equations along which something happens: a kink, a pole, a vanishing square or logarithm."""
        pairs = [(c.left, c.right) for c in (self.case.target, *self.case.constraints) if c.relation == "!="]
        pairs += [pair for part in self.parts for pair in _landmarks(part)]
        found = [Condition(Constraint(a, "==", b), self.meter) for a, b in list(dict.fromkeys(pairs))[:30]]
        return [self.target, *(condition for condition in found if condition.names)]

    @cached_property
    def jumps(self) -> list[Condition]:
        """For the argument of each floor and ceiling, the equation that puts it at LEVEL."""
        arguments = (part.args[0] for part in self.parts if isinstance(part, Op) and part.name in ("floor", "ceil"))
        return [Condition(Constraint(a, "==", Var(LEVEL)), self.meter) for a in list(dict.fromkeys(arguments))[:12]]

    def layout(self, rng: random.Random, plain: bool = False) -> tuple[Step, ...]:
        """An order of the variables, chosen from the last backwards. A plain one solves as much as it can."""
        pending = [*self.conditions, *(h for h in self.hints if plain or len(h.names) == 1 or rng.random() < 0.7)]
        if self.target.relation == "==" and (plain or rng.random() < 0.7):
            pending.append(self.target)
        remaining, steps = list(self.names), list[Step]()
        calls = [name for name in remaining if name in self.instance.calls]
        while remaining:
            self.meter.spend(20 + 3 * len(pending) * min(len(remaining), 8))
            choices = [name for name in remaining if name in calls] or remaining
            choices = choices[-8:] if plain else rng.sample(choices, min(len(choices), 8))
            noise = 0 if plain else rng.choice((0.5, 0.5, 3))
            name = min(reversed(choices), key=lambda v: self._awkwardness(v, pending) + noise * rng.random())
            mine = [c for c in pending if name in c.names]
            pending = [c for c in pending if name not in c.names]
            step = self._step(name, mine, frozenset(remaining), rng, plain)
            if step.solution and step.solution.cost < 60:
                others = (c for c in mine[:20] if c is not step.equation and c.cost < 100)
                pending += [c.with_solution(name, step.solution) for c in others]
            steps.append(step)
            remaining.remove(name)
        return tuple(reversed(steps))

    def _awkwardness(self, name: str, pending: Sequence[Condition]) -> float:
        total, fixed = 0.0, False
        for c in _few([c for c in pending if name in c.names and c.relation != "!=" and len(c.names) > 1]):
            bare = Var(name) in (c.constraint.left, c.constraint.right)
            if not c.solutions(name):
                total += 3 if c.relation == "==" else 1
            elif c.relation == "==" and not fixed:
                total, fixed = total - (0.7 if bare else 0.5) + (0.6 if name in self.integers else 0), True
            elif not bare:
                total += 0.1 * len(c.solutions(name))
        return total

    def _step(self, name: str, mine: list[Condition], known: frozenset[str], rng: random.Random, plain: bool) -> Step:
        bounds: list[Solution] = []
        for c in _few([c for c in mine if c.relation in ("<", "<=")]):
            solutions = c.solutions(name)
            if plain or Var(name) in (c.constraint.left, c.constraint.right):
                bounds += solutions[:1]
            elif solutions and rng.random() < 0.9:
                bounds += solutions if rng.random() < 0.4 else [rng.choice(solutions)]
        equations = [c for c in mine if c.relation == "=="]
        equation = next((c for c in equations if c.solutions(name)), equations[0] if equations else None)
        solutions = equation.solutions(name) if equation else []
        solution = None if not solutions else solutions[0] if plain else rng.choice(solutions)
        checks = tuple(c for c in _few(mine) if c is not self.target)
        return Step(name, name in self.integers, tuple(bounds), checks, known, equation, solution)


def _few(conditions: list[Condition]) -> list[Condition]:
    return conditions if len(conditions) <= 32 else conditions[:16] + conditions[-16:]


def _landmarks(term: Term) -> Iterator[tuple[Term, Term]]:
    match term:
        case Op("abs" | "sqrt", (a,)) | Op("/", (_, a)):
            yield a, ZERO
        case Op("^", (a, b)):
            yield a, ZERO
            if not isinstance(b, Num):
                yield from ((a, ONE), (b, ONE))
        case Op("ln" | "log2" | "log10", (a,)):
            yield from ((a, ONE), (a, ZERO))
        case Op("min" | "max", (a, b, *_)) | Compare((a, b, *_), _):
            yield a, b
        case Op("binomial", (n, k)):
            yield from ((n, k), (sub(n, k), k), (k, number(1)))


def find_root(function: Function, values: Values, name: str, start: Ball, bits: int) -> Ball | None:
    """A zero near `start`, by the secant method. It leaves some value for the variable in `values`."""
    a = values[name] = start.mid()
    at_a = function(values).mid()
    b, tolerance = (a * 1.001 if balls.sign(a) else balls.HALF).mid(), balls.TWO ** (24 - bits)
    for _ in range(50):
        values[name] = b
        if not (at_b := function(values).mid()).is_finite():
            b = ((a + b) / 2).mid()
            continue
        if at_b.is_zero() or abs(b - a) < abs(b) * tolerance:
            return b + arb(0, abs(b) * tolerance)
        a, at_a, b = b, at_b, (b - at_b * (b - a) / (at_b - at_a)).mid()
        if not b.is_finite():
            break
    return None
