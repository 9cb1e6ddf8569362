"""Sums, sequences and unknown functions become variables, once enough has been said about them.

For example, N(g/6)·ln(18/g) <= N(g/12)·ln(36/g) for a decreasing N, which needs N(g/6) <= N(g/12).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, islice

from proofs_check.kernel import atoms as fn
from proofs_check.kernel.atoms import UNKNOWN
from proofs_check.kernel.polynomials import Atom, Poly, lift
from proofs_check.kernel.signs import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, NULL, POSITIVE, Sign
from proofs_check.prover.context.facts import Hypothesis
from proofs_check.prover.context.shapes import atoms_of_kind, fresh
from proofs_check.prover.engine.goals import Goal, Step
from proofs_check.prover.engine.writer import Writer
from proofs_check.prover.oracle import oracle
from proofs_check.prover.oracle.normal_form import normalise
from proofs_check.prover.tactics.aggregates import comparisons
from proofs_check.prover.tactics.algebraic.cases import AT_ZERO, split
from proofs_check.prover.tactics.ranges.estimates import (
    CALLS,
    Estimate,
    by_naming,
    by_step,
    folds_in,
    is_universal,
    name_of,
    named,
    named_facts,
    preparation,
    subgoal,
)
from proofs_check.prover.tactics.ranges.unfolding import Unfolding, unfolding

_CONVINCING = 40  # samples that a named goal must pass before no other method is tried


@dataclass
class Description:
    """The hypotheses with each `all` used at the goal's entries, and how the values of each function are ordered.

    `open_pairs` are the differences of arguments whose signs would tell more.
    """

    goal: Goal
    trial: Unfolding
    relations: list[Estimate] = field(default_factory=list)
    open_pairs: list[tuple[Poly, Sequence[Sign]]] = field(default_factory=list)

    @property
    def hypotheses(self) -> list[Hypothesis]:
        return [*self.trial.hypotheses, *(relation.fact for relation in self.relations)]

    def relate(self, a: Atom, b: Atom) -> None:
        """Equal arguments give equal values, and ordered ones give a monotone function ordered values."""
        world = self.trial.world
        monotone = a.kind in CALLS and dict(world.claim.functions).get(a.name)
        gaps = [y - x for x, y in zip(a.args, b.args, strict=True) if x != y]
        if not monotone and any(gap.number for gap in gaps):
            return
        region = normalise(world, named_facts(world, self.hypotheses)).region
        seen = 0
        for gap in gaps:
            p = named(world, gap)
            if region.samples.count:
                seen |= region.samples.seen(p)
            else:
                seen |= next((s for s in (NULL, POSITIVE, NEGATIVE) if oracle.proves(region, p, s | NULL)), NONZERO)
        seen &= NONZERO
        if seen == NONZERO or (seen and not monotone):
            cases = (NONNEGATIVE, NEGATIVE) if self.goal.sign & NULL else (POSITIVE, NULL, NEGATIVE)
            self.open_pairs += [(gap, cases if monotone else AT_ZERO) for gap in gaps]
            return
        orders = [by_naming(world, self.hypotheses, gap, seen | NULL) for gap in gaps]
        if not seen:
            self.relations.append(_congruent(a, b).after(*orders))
            return
        low, high = (lift(a), lift(b)) if seen == POSITIVE else (lift(b), lift(a))
        sign = NONNEGATIVE if monotone == "increasing" else NONPOSITIVE
        ordered = by_step(high - low, sign, "declared_monotone", low, high)
        self.relations.append(ordered.after(*orders))

    def step(self, estimates: Sequence[Estimate], remark: str = "", penalty: float = -0.5) -> Step:
        """Name the unknowns, and prove the goal from the hypotheses and the estimates."""
        goal, world = self.goal, self.trial.world
        rest = by_naming(world, [*self.hypotheses, *(estimate.fact for estimate in estimates)], goal.p, goal.sign)
        left = named(world, goal.p).variables
        shown = [a for a in atoms_of_kind([goal.p], *UNKNOWN, *fn.RANGED) if name_of(world, a) in left]
        method = remark + "name the unknowns" + (": " if shown else "") + ", ".join(["{} = {}"] * len(shown))
        subjects = [lift(x) for a in shown for x in (name_of(world, a), a)]
        whole = rest.after(preparation(self.trial.replay), *self.relations, *estimates)
        return whole.step(method, subjects, penalty)


def _congruent(a: Atom, b: Atom) -> Estimate:
    def recipe(w: Writer) -> None:
        hole = lift(fresh("real", "hole", [lift(a), lift(b)]))
        changes = []
        for k, (x, y) in enumerate(zip(a.args, b.args, strict=True)):
            before, template, after = (fn.rebuild(a, (*b.args[:k], z, *a.args[k + 1 :])) for z in (x, hole, y))
            w.step("congruence", template, hole, x, y)
            changes.append(before - after)
        w.add(*changes)

    return Estimate(lift(a) - lift(b), NULL, [], recipe)


def describe(goal: Goal, also: Sequence[Poly] = ()) -> Description:
    """`also` are further terms whose entries matter."""
    also = [lift(a) for a in atoms_of_kind(also, *UNKNOWN) if a not in atoms_of_kind(goal.terms, *UNKNOWN)]
    if (key := ("description", goal.p, goal.sign, *also)) not in goal.region.cache:
        trial = unfolding(goal.region.world, [*goal.facts, (goal.p, ANY)])
        trial.specialise_for(*(p for p in goal.terms if not is_universal(p)), *also)
        found = goal.region.cache[key] = Description(goal, trial)
        unknowns = atoms_of_kind([goal.p, *(h for h, _ in trial.hypotheses if not is_universal(h))], *UNKNOWN)
        for a, b in sorted(combinations(unknowns[:12], 2), key=lambda pair: len(pair[0]) + len(pair[1])):
            if (a.kind, a.name, len(a.args)) == (b.kind, b.name, len(b.args)):
                found.relate(a, b)
    description: Description = goal.region.cache[key]
    return description


def known_signs(goal: Goal) -> list[Estimate]:
    if (key := ("signs of folds", *folds_in(*goal.terms))) not in goal.region.cache:
        goal.region.cache[key] = list(comparisons.signs(goal))
    found: list[Estimate] = goal.region.cache[key]
    return found


def known_comparisons(goal: Goal) -> list[Estimate]:
    if (key := ("comparisons", goal.p)) not in goal.region.cache:
        goal.region.cache[key] = [*comparisons.single_terms(goal), *comparisons.comparisons(goal)]
    found: list[Estimate] = goal.region.cache[key]
    return found


def name_unknowns(goal: Goal) -> Iterator[Step]:
    description = describe(goal)
    plain = description.step([])
    if plain.tasks[-1].goal and (estimates := known_signs(goal)):
        if not plain.tasks[-1].is_false:
            yield plain
        plain = description.step(estimates)
    named_goal = plain.tasks[-1].goal
    passes = named_goal and not any(task.is_false for task in plain.tasks) and named_goal.sign & NULL
    yield replace(plain, forced=bool(passes and named_goal and named_goal.region.samples.count >= _CONVINCING))


def name_after_comparing(goal: Goal) -> Iterator[Step]:
    if estimates := known_comparisons(goal):
        description, remark = describe(goal, [estimate.p for estimate in estimates]), "compare the terms, and "
        whole = description.step([*known_signs(goal), *estimates], remark, -0.3)
        if not whole.tasks[-1].is_false:
            singles = (description.step([*known_signs(goal), one], remark) for one in estimates if len(estimates) > 1)
            yield from islice((step for step in singles if not step.tasks[-1].is_false), 1)
            yield whole


def settle_readings(goal: Goal) -> Iterator[Step]:
    """Take the cases in which an `all` says more, or the arguments of a monotone function are in order."""
    description = describe(goal)
    for doubt in description.trial.doubts[:1]:
        yield description.trial.cases(goal, doubt)
    yield from _splits(goal, [pair for pair in description.open_pairs if pair[1] != AT_ZERO])


def compare_indices(goal: Goal) -> Iterator[Step]:
    """Take the cases in which an index is in a range, or two arguments are equal."""
    description = describe(goal)
    borders = [(gap, (NONNEGATIVE, NEGATIVE)) for gap in description.trial.borders]
    yield from _splits(goal, [*borders, *(pair for pair in description.open_pairs if pair[1] == AT_ZERO)])


def _splits(goal: Goal, options: Sequence[tuple[Poly, Sequence[Sign]]]) -> Iterator[Step]:
    for rank, (gap, signs) in enumerate(list(dict.fromkeys(options))[:3]):
        if all(oracle.proves(goal.region, *guard) for guard in fn.guards(gap)):
            yield split(goal, gap, signs, 0.1 * rank)


def first_instances(goal: Goal) -> Iterator[Step]:
    """What an `all` says at its first index may hold of more than that entry: abs(x[i]) <= R makes R >= 0."""
    trial = unfolding(goal.region.world, [*goal.facts, (goal.p, ANY)])
    before = set(trial.hypotheses)
    for ranged in trial.universals:
        trial.specialise(ranged.args[0], [ranged])
    learned = [h for h, sign in trial.hypotheses if (h, sign) not in before]
    if any(h.variables or is_universal(h) for h in learned):
        rest = subgoal(trial.world, trial.hypotheses, goal.p, goal.sign)
        yield rest.after(preparation(trial.replay)).step("use the hypotheses at the first index")
