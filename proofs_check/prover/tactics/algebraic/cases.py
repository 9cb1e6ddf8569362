"""Case splits: if a goal holds where s >= 0 and where s < 0, it holds. For example |x| + |y| >= |x + y|."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations

from proofs_check.kernel.polynomials import Atom, Poly, lift
from proofs_check.kernel.signs import ANY, NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE, Sign
from proofs_check.prover.context.factoring import factorise
from proofs_check.prover.context.facts import Fact
from proofs_check.prover.context.shapes import all_atoms, atoms_of_kind, is_constant, replace_atoms, size
from proofs_check.prover.engine.goals import Goal, Step, Task
from proofs_check.prover.engine.writer import Writer
from proofs_check.prover.oracle import bounds, oracle

TWO_WAYS = (NONNEGATIVE, NEGATIVE)
AT_ZERO = (NULL, NONZERO)


def split(goal: Goal, s: Poly, cases: Sequence[Sign] = TWO_WAYS, penalty: float = 0, forced: bool = False) -> Step:
    tasks = [goal.assuming((s, case)) for case in cases]
    recipes = [(case, partial(Writer.use, task=task)) for case, task in zip(cases, tasks, strict=True)]
    method = "take cases: by the sign of {}"
    penalty += 0 if forced else min(0.06 * max(size(s) - 6, 0), 1.5)
    return Step(method, [s], tasks, lambda w: w.by_cases(goal.p, goal.sign, s, recipes), penalty, forced)


def partition(goal: Goal, gaps: Sequence[Poly], penalty: float) -> Step:
    """The gaps are a variable's distances from cuts in rising order. Each piece lies between two neighbours."""
    above = [[], *([(gap, NONNEGATIVE)] for gap in gaps)]
    below = [*([(gap, NEGATIVE)] for gap in gaps), []]
    tasks = [goal.assuming(*low, *high) for low, high in zip(above, below, strict=True)]

    def pieces(w: Writer) -> None:
        for gap, task in zip(gaps, tasks, strict=False):
            w.suppose(gap, NEGATIVE, partial(Writer.use, task=task))
        w.use(tasks[-1])

    method = "take cases: by the sign of " + " and of ".join(["{}"] * len(gaps))
    return Step(method, gaps, tasks, lambda w: w.suppose(goal.p, ANY ^ goal.sign, pieces), penalty)


def is_mixed(goal: Goal, s: Poly) -> bool:
    """Whether the samples show both signs."""
    return goal.region.samples.seen(s) == NONZERO


def open_maxima(goal: Goal) -> Iterator[Step]:
    for factor in atoms_of_kind(goal.terms, "max"):
        gap = factor.args[0] - factor.args[1]
        if _is_bound_on_both(goal, factor, gap):
            yield _bound_both(goal, factor, gap)
        else:
            yield split(goal, gap if goal.region.samples.seen(gap) & POSITIVE else -gap, forced=True)


def _is_bound_on_both(goal: Goal, factor: Atom, gap: Poly) -> bool:
    """Whether the goal is max(a, b) <= c, and a >= b is no bound on a variable, so would only clutter it."""
    powers, order = goal.p.by_powers(factor), Fact(gap, NONNEGATIVE)
    return (
        goal.sign in (POSITIVE, NONNEGATIVE)
        and powers.keys() == {0, 1}
        and (powers[1].number or 0) < 0
        and factor not in atoms_of_kind([powers[0], *goal.region.terms], "max")
        and not any(bounds.solve(goal.region, order, x) for x in goal.variables)
    )


def _bound_both(goal: Goal, factor: Atom, gap: Poly) -> Step:
    tasks = [goal.task(replace_atoms(goal.p, {factor: value}), goal.sign) for value in factor.args]

    def branch(w: Writer, task: Task) -> None:
        w.use(task)
        w.step("maximum_of", *factor.args)
        w.add(task.p, goal.p - task.p)

    recipes = [(case, partial(branch, task=task)) for case, task in zip(TWO_WAYS, tasks, strict=True)]
    method = "take cases: bound each of {} and {}"
    return Step(method, factor.args, tasks, lambda w: w.by_cases(goal.p, goal.sign, gap, recipes), forced=True)


def open_binomials(goal: Goal) -> Iterator[Step]:
    for factor in atoms_of_kind(goal.terms, "binomial"):
        n, k = factor.args
        yield split(goal, n - k if oracle.shows(goal.region, k, NONNEGATIVE) else k, forced=True)


def avoid_points(goal: Goal) -> Iterator[Step]:
    """A hypothesis s != 0 is two cases."""
    for s, sign in goal.facts:
        if sign == NONZERO:
            seen = goal.region.samples.seen(s)
            yield split(goal, -s if seen == NEGATIVE else s, (POSITIVE, ANY ^ POSITIVE), forced=seen == NONZERO)


def separate_factors(goal: Goal) -> Iterator[Step]:
    """Fix the sign of a factor of the goal, of a hypothesis, or of what stands under a log or a root."""
    inner = [a.args[0] for p in goal.terms for a in all_atoms(p) if a.kind in ("ln", "base") and a.variables]
    candidates: dict[Poly, None] = {}
    for p in (*goal.terms, *inner):
        factors = factorise(p)[1]
        if len(factors) > 1 or (factors and factors[0][1] != 1):
            candidates |= dict.fromkeys(f for f, k in factors if not is_constant(f))
    for f in sorted(candidates, key=len)[:4]:
        weak = oracle.strongest(goal.region, f)
        if weak is None:
            yield split(goal, f if goal.region.samples.seen(f) != NEGATIVE else -f, (POSITIVE, NULL, NEGATIVE))
        elif weak.sign != POSITIVE:
            yield split(goal, f, AT_ZERO)


def compare_bounds(goal: Goal) -> Iterator[Step]:
    """Settle which of two lower bounds, or of two upper bounds, on a variable is the tighter."""
    for x in goal.variables:
        parts = bounds.segment(goal.region, x)
        for ends in (parts.lower, parts.upper):
            for a, b in combinations(ends[:3], 2):
                if is_mixed(goal, a.value - b.value):
                    yield split(goal, a.value - b.value)


def by_signs(goal: Goal) -> Iterator[Step]:
    """Fix the sign of a variable or a log, or the order of two variables."""
    candidates = [lift(x) for x in goal.variables]
    candidates += [a.args[0] - 1 for a in atoms_of_kind([goal.p], "ln") if a.variables]
    candidates += [lift(x) - lift(y) for x, y in combinations(goal.variables, 2)]
    for rank, s in enumerate([s for s in candidates if is_mixed(goal, s)][:4]):
        yield split(goal, s, penalty=0.2 * rank)
