"""An estimate is a fact that follows once some tasks are proved. Steps about sums and functions are made of them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from proofs_check.kernel import atoms as fn
from proofs_check.kernel import terms
from proofs_check.kernel.atoms import RANGED, UNKNOWN
from proofs_check.kernel.polynomials import ZERO, Atom, Poly, atom, lift
from proofs_check.kernel.signs import ANY, NULL, Sign
from proofs_check.prover.context.facts import Fact, Hypothesis, Recipe
from proofs_check.prover.context.regions import World
from proofs_check.prover.context.shapes import all_atoms, atoms_of_kind, fresh, is_opaque, replace_atoms
from proofs_check.prover.engine.goals import Goal, Step, Task, make_task
from proofs_check.prover.engine.writer import Writer

#: A fold is a sum, a product or a maximum over a range of symbolic length.
FOLDS = ("sum", "prod", "greatest")
CALLS = ("call", "integer call")
_STEMS = {"sum": "S", "prod": "P", "greatest": "M"}


@dataclass(frozen=True, eq=False)
class Estimate:
    """Once the tasks are proved, the recipe shows the kernel that p has this sign."""

    p: Poly
    sign: Sign
    tasks: Sequence[Task]
    recipe: Recipe

    @property
    def fact(self) -> Hypothesis:
        return self.p, self.sign

    @property
    def is_false(self) -> bool:
        return any(task.is_false for task in reversed(self.tasks))

    def after(self, *earlier: Estimate) -> Estimate:
        """The same estimate, where its recipe needs the earlier ones."""
        parts = (*earlier, self)
        tasks = [task for part in parts for task in part.tasks]
        return Estimate(self.p, self.sign, tasks, lambda w: [part.recipe(w) for part in parts])

    def step(self, method: str, subjects: Sequence[Poly] = (), penalty: float = 0, forced: bool = False) -> Step:
        return Step(method, subjects, self.tasks, self.recipe, penalty, forced)


def by_step(p: Poly, sign: Sign, *step: object) -> Estimate:
    """One step of the kernel shows it."""
    return Estimate(p, sign, [], lambda w: w.step(*step))


def by_oracle(fact: Fact) -> Estimate:
    return Estimate(fact.p, fact.sign, [], lambda w: w.show(fact))


def preparation(recipe: Recipe) -> Estimate:
    """Steps that later estimates rely on, with no one conclusion."""
    return Estimate(ZERO, NULL, [], recipe)


def subgoal(world: World, hypotheses: Iterable[Hypothesis], p: Poly, sign: Sign) -> Estimate:
    task = make_task(world, hypotheses, p, sign)
    return Estimate(p, sign, [task], lambda w: w.use(task))


def folds_in(*polynomials: Poly) -> list[Atom]:
    return atoms_of_kind(polynomials, *FOLDS)


def is_universal(p: Poly) -> bool:
    return any(factor.kind == "all" for factor in p.atoms)


def ending(fold: Atom, high: Poly) -> Atom:
    """The same sum, product or maximum with another last index."""
    return atom(fold.kind, (fold.args[0], high, *fold.args[2:]), "", fold.body)


def rewritten(p: Poly, values: Mapping[Atom, Poly], w: Writer | None = None) -> Poly:
    """p with values in the place of atoms, one after another. A writer that knows the equations learns this one too."""
    changes = []
    for factor, value in values.items():
        if factor in all_atoms(p):
            hole = fresh("real", "hole", [p, value])
            template = replace_atoms(p, {factor: lift(hole)})
            result = fn.substitute(template, {hole: value})
            if w:
                w.step("congruence", template, lift(hole), lift(factor), value)
                before = fn.substitute(template, {hole: lift(factor)})
                w.need(p - before, NULL)
                changes += [p - before, before - result]
            p = result
    if w and changes:
        w.add(*changes)
    return p


def from_rewritten(p: Poly, values: Mapping[Atom, Poly], rest: Estimate) -> Estimate:
    """From an estimate of `rewritten(p, values)` to one of p."""

    def recipe(w: Writer) -> None:
        rewritten(p, values, w)
        rest.recipe(w)
        w.add(rest.p, p - rest.p)

    return Estimate(p, rest.sign, rest.tasks, recipe)


def replacing(goal: Goal, values: Mapping[Atom, Poly], more: Sequence[Hypothesis] = ()) -> Estimate:
    """The goal, from the same goal with equal values in the place of atoms, in the hypotheses too."""
    facts = [(h, rewritten(h, values), sign) for h, sign in (*goal.facts, *more)]
    world = goal.region.world
    rest = subgoal(world, [(new, sign) for _, new, sign in facts], rewritten(goal.p, values), goal.sign)

    def recipe(w: Writer) -> None:
        for h, new, _ in facts:
            if new != h:
                rewritten(h, values, w)
                w.add(h, new - h)
        from_rewritten(goal.p, values, rest).recipe(w)

    return Estimate(goal.p, goal.sign, rest.tasks, recipe)


def name_of(world: World, unknown: Atom) -> Atom:
    """The variable that stands for an atom throughout one search."""
    names: dict[Atom, Atom] = world.cache.setdefault("names", {})
    if unknown not in names:
        stem = _STEMS.get(unknown.kind) or (unknown.name if unknown.name.isidentifier() else "f")
        taken = {*terms.free_variables(world.claim.conclusion, *world.claim.given), *(x.name for x in names.values())}
        name = next(name for name in (f"{stem}_{k}" for k in count(1)) if name not in taken)
        names[unknown] = atom("integer" if fn.is_whole(lift(unknown)) else "real", name=name)
    return names[unknown]


def named(world: World, p: Poly) -> Poly:
    """With a variable for each sum, entry and value of an unknown function."""
    if (key := ("named", p)) not in world.cache:
        world.cache[key] = replace_atoms(p, {a: lift(name_of(world, a)) for a in atoms_of_kind([p], *UNKNOWN, *RANGED)})
    found: Poly = world.cache[key]
    return found


def named_facts(world: World, hypotheses: Iterable[Hypothesis]) -> list[Hypothesis]:
    return [(named(world, h), sign) for h, sign in hypotheses if sign != ANY and not is_universal(h)]


def by_naming(world: World, hypotheses: Sequence[Hypothesis], p: Poly, sign: Sign) -> Estimate:
    """What holds for all values of the variables holds for the atoms that they stand for."""
    task = make_task(world, named_facts(world, hypotheses), named(world, p), sign)

    def recipe(w: Writer) -> None:
        used = task.p.variables.union(*(h.variables for h, _ in task.hypotheses))
        unknowns = atoms_of_kind([p, *(h for h, _ in hypotheses if not is_universal(h))], *UNKNOWN, *RANGED)
        values = {name_of(world, a): lift(a) for a in unknowns if name_of(world, a) in used}
        w.use(task, values)
        w.carry(fn.substitute(task.p, values), p)

    return Estimate(p, sign, [task], recipe)


def local_subgoal(world: World, hypotheses: Sequence[Hypothesis], p: Poly, sign: Sign) -> Estimate:
    """For hypotheses that already hold what each `all` says of the entries in p. Unless p has a range, none is kept."""
    if atoms_of_kind([p], *RANGED):
        return subgoal(world, hypotheses, p, sign)
    kept = [h for h in hypotheses if not atoms_of_kind([h[0]], *RANGED)]
    if atoms_of_kind([p], *CALLS) or any(own == NULL and not is_opaque(h) for h, own in kept):
        return subgoal(world, kept, p, sign)
    return by_naming(world, kept, p, sign)
