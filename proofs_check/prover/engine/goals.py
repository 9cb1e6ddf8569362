"""Goals, and the steps by which tactics reduce one to others."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, TypeAlias

from proofs_check.kernel.atoms import guards, is_whole, substitute
from proofs_check.kernel.polynomials import ZERO, Atom, Poly, Rational, Rejected, cached_property, constant
from proofs_check.kernel.signs import ANY, NONNEGATIVE, NONZERO, NULL, POSITIVE, Sign, flip, sign_of, within
from proofs_check.prover.context.factoring import factorise, multiply
from proofs_check.prover.context.facts import Fact, Hypothesis, Recipe, summed
from proofs_check.prover.context.regions import Region, World
from proofs_check.prover.context.shapes import is_opaque
from proofs_check.prover.oracle import bounds, oracle
from proofs_check.prover.oracle.normal_form import normalise, oriented
from proofs_check.prover.oracle.simplification import simplify

if TYPE_CHECKING:
    from proofs_check.prover.engine.writer import Writer


@dataclass(frozen=True)
class Goal:
    """To show that p has this sign on the region, wherever it has a value."""

    region: Region
    p: Poly
    sign: Sign

    @property
    def facts(self) -> tuple[Hypothesis, ...]:
        return self.region.facts

    @cached_property
    def terms(self) -> tuple[Poly, ...]:
        return self.p, *self.region.terms

    @cached_property
    def variables(self) -> list[Atom]:
        return sorted(self.p.variables)

    @cached_property
    def is_false(self) -> bool:
        """Whether a sample fails it, or an end of its range."""
        if any(map(is_opaque, self.terms)):
            return False
        samples = self.region.samples
        if self.p.number is not None:
            return samples.count > 0
        return bool(samples.seen(self.p) & ~self.sign) or self._vanishes_at_an_end()

    def _vanishes_at_an_end(self) -> bool:
        """Floats cannot show that a strict goal in one variable is a tie at a rational end, as y > 0 is for y >= 0."""
        if self.sign & NULL or len(self.variables) != 1:
            return False
        x, conditions = self.variables[0], [*guards(self.p), *self.facts, (self.p, NULL)]
        for h, sign in self.facts:
            if sign == NONNEGATIVE and h.terms.keys() - {()} == {((x, 1),)}:
                end = -Fraction(h.terms.get((), 0)) / h.terms[(x, 1),]
                with suppress(Rejected):
                    there = ((substitute(p, {x: constant(end)}).number, own) for p, own in conditions)
                    is_allowed = x.kind == "real" or end.denominator == 1
                    if is_allowed and all(value is not None and sign_of(value) & own for value, own in there):
                        return True
        return False

    def task(self, p: Poly, sign: Sign, hypotheses: Iterable[Hypothesis] | None = None) -> Task:
        """A subgoal, on this goal's region unless other hypotheses are given."""
        return make_task(self.region.world, self.facts if hypotheses is None else hypotheses, p, sign)

    def assuming(self, *hypotheses: Hypothesis) -> Task:
        return self.task(self.p, self.sign, [*self.facts, *hypotheses])


@dataclass(frozen=True, eq=False)
class Task:
    """A subgoal as a tactic states it. The recipe derives it from `goal`, its normal form, or else from nothing."""

    world: World
    hypotheses: tuple[Hypothesis, ...]
    p: Poly
    sign: Sign

    @cached_property
    def _reduced(self) -> tuple[Goal | None, Recipe]:
        return _reduce(normalise(self.world, [*self.hypotheses, (self.p, ANY)]).region, self.p, self.sign)

    @property
    def goal(self) -> Goal | None:
        return self._reduced[0]

    @property
    def recipe(self) -> Recipe:
        return self._reduced[1]

    @property
    def is_false(self) -> bool:
        return self.goal is not None and self.goal.is_false


@dataclass(frozen=True, eq=False)
class Step:
    """Once the tasks are proved, `justify` shows the goal to the kernel.

    `method` says it in words for the explanation; each {} stands for one of the `subjects`. A forced step loses
    nothing, so no other is tried.
    """

    method: str
    subjects: Sequence[Poly]
    tasks: Sequence[Task]
    justify: Recipe
    penalty: float = 0
    forced: bool = False


Tactic: TypeAlias = Callable[[Goal], Iterator[Step]]


def make_task(world: World, hypotheses: Iterable[Hypothesis], p: Poly, sign: Sign) -> Task:
    listed = tuple(dict.fromkeys(hypotheses))
    if (key := ("task", listed, p, sign)) not in world.cache:
        world.cache[key] = Task(world, listed, p, sign)
    found: Task = world.cache[key]
    return found


def _reduce(region: Region, p: Poly, sign: Sign) -> tuple[Goal | None, Recipe]:
    if region.scope.closed:
        return None, lambda w: None
    simple, equation = simplify(region, p)
    if simple.variables and Goal(region, simple, sign).is_false:
        return Goal(region, *oriented(simple, sign)), lambda w: None  # It is false, so no more work is due.
    if fact := oracle.shows(region, simple, sign, 3, 4):
        shown = summed(p, sign, equation, fact) if simple != p else fact
        return None, lambda w: w.show(shown)
    q, own, premises, dropped = _strip(region, simple, sign)
    smaller, derivation = _project(region, q) if q.number is None else (region, [])
    goal = None if within(region.scope.known(q), own) else Goal(smaller, *oriented(q, own))
    if goal:
        region.world.cache.setdefault(("denominator", goal.p), [(f, -k) for f, k in dropped if k < 0])

    def recipe(w: Writer) -> None:
        w.show(equation, *premises, *derivation)
        if goal:
            w.use_goal(goal)
        w.step("combine", p, [[(q, 1), *dropped], [(equation.p, 1)]])

    return goal, recipe


def _strip(region: Region, p: Poly, sign: Sign) -> tuple[Poly, Sign, list[Fact], list[tuple[Poly, Rational]]]:
    """Drop the factors of known sign, and clear the denominators."""
    c, factors = factorise(p)
    if not c:
        return ZERO, sign, [], []
    if sum(len(f) for f, k in factors if k > 0) > 2 * len(p) + 8 and all(k > 0 for _, k in factors):
        return p, sign, [], []  # x^64 - 64x + 63 is easier than its factors.
    for bold in (True, False):
        own = sign if c > 0 else flip(sign)
        premises = []
        kept: list[tuple[Poly, Rational]] = []
        dropped: list[tuple[Poly, Rational]] = [(constant(c), 1)]
        for f, k in factors:
            fact = oracle.strongest(region, f) if len(factors) > 1 or k != 1 else None
            harmless = k < 0 or (bold and sign & NULL and sign != NULL)
            if fact and (fact.sign == POSITIVE or harmless):
                premises.append(fact)
                dropped.append((f, k))
                own = flip(own) if fact.p != f and k % 2 else own
            elif k.denominator == 1 and harmless:
                kept += [(f, 1)] * int(k % 2)
                dropped.append((f, k - k % 2))
            else:
                kept.append((f, k))
        q = multiply(kept)
        if sign == NULL or not (region.samples.seen(q) if q.number is None else sign_of(q.number)) & ~own:
            break
    return q, own, premises, dropped


def _project(region: Region, p: Poly) -> tuple[Region, list[Fact]]:
    """Forget the variables that p does not depend on, where that loses nothing."""
    if is_opaque(p) or any(map(is_opaque, region.terms)) or not region.samples.count:
        return region, []
    derivation: list[Fact] = []
    while unused := sorted(region.variables - p.variables, key=lambda x: (x.kind == "integer", x)):
        facts = list(region.around(p).facts)
        if len(facts) == len(region.facts):
            pairs = next(filter(None, (_eliminate(region, x) for x in unused)), None)
            if pairs is None:
                break
            derivation += pairs[1]
            facts = [*pairs[0], *((fact.p, fact.sign) for fact in pairs[1])]
        reduced = normalise(region.world, facts)
        if reduced.region.variables >= region.variables:
            break
        derivation += reduced.derivation
        region = reduced.region
    return region, derivation


def _eliminate(region: Region, x: Atom) -> tuple[list[Hypothesis], list[Fact]] | None:
    parts = bounds.segment(region, x)
    ends = parts.lower + parts.upper
    most = 30 if all(len(m) <= 1 and not any(a.args for a, _ in m) for end in ends for m, _ in end.value) else 6
    if any(sign != NONZERO for _, sign in parts.unsolved) or len(parts.lower) * len(parts.upper) > most:
        return None
    if x.kind == "integer" and parts.lower and parts.upper and not all(is_whole(end.value) for end in ends):
        return None
    signs = [fact for h in parts.free if h not in region.facts and (fact := oracle.shows(region, *h))]
    gaps = [between(low, high) for low in parts.lower for high in parts.upper]
    return [h for h in parts.free if h in region.facts], signs + gaps


def between(low: bounds.Bound, high: bounds.Bound) -> Fact:
    """A variable's upper bound is at least its lower bound."""
    return summed(high.value - low.value, POSITIVE if low.strict or high.strict else NONNEGATIVE, low.fact, high.fact)
