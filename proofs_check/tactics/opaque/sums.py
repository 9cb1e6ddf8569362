"""Sums of symbolic length: compare them term by term, or bound one by a formula that an induction then confirms.

For example, sum(r^i for i in 0..k) <= 1/(1 - r), through the closed form of the sum.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from proofs_check.kernel import functions as fn
from proofs_check.kernel.polynomials import ONE, ZERO, Atom, Poly, Rejected, lift, total
from proofs_check.kernel.signs import NEGATIVE, NONNEGATIVE, NULL, POSITIVE
from proofs_check.search import oracle
from proofs_check.search.facts import Hypothesis
from proofs_check.search.goals import Goal, Step, Task
from proofs_check.search.shapes import atoms_of_kind, fresh, is_opaque, replace_atoms
from proofs_check.search.simplification import simplify
from proofs_check.search.writer import Writer
from proofs_check.tactics.cases import split
from proofs_check.tactics.opaque.antiderivatives import antiderivative, antidifference
from proofs_check.tactics.opaque.unknowns import general_term


def up_to(ranged: Atom, high: Poly) -> Poly:
    return fn.rebuild(ranged, (ranged.args[0], high, *ranged.args[2:]))


def term_by_term(goal: Goal) -> Iterator[Step]:
    """Prove it for every partial sum, with an equal share of the other terms for each index."""
    sums = [a for a in goal.p.atoms if a.kind == "sum" and set(goal.p.by_powers(a)) <= {0, 1}]
    for low, high in dict.fromkeys(a.args[:2] for a in sums):
        if (high - low).number is not None:
            continue
        if not oracle.shows(goal.region, high - low, NONNEGATIVE):
            yield split(goal, high - low, (NONNEGATIVE, NEGATIVE), 0.2)
            continue
        j = fresh("integer", "j", goal.terms)
        same = [a for a in sums if a.args[:2] == (low, high)]
        rest = replace_atoms(goal.p, dict.fromkeys(same, ZERO))
        partial_sums = replace_atoms(goal.p - rest, {a: up_to(a, lift(j)) for a in same})
        p = partial_sums * (high - low + 1) + rest * (lift(j) - low + 1)
        first = low if goal.sign != NONNEGATIVE else low - 1
        task = goal.task(p, goal.sign, [*goal.facts, (lift(j) - first, NONNEGATIVE), (high - lift(j), NONNEGATIVE)])
        if any(not arg.variables.isdisjoint(high.variables) for a in same for arg in a.args[2:]):

            def justify(
                w: Writer, task: Task = task, j: Atom = j, count: Poly = high - low + 1, high: Poly = high
            ) -> None:
                w.use(task, {j: high})
                w.need(count, POSITIVE)
                w.step("combine", goal.p, [[(goal.p * count, 1), (count, -1)]])

            yield Step("compare term by term", [], [task], justify, -0.3)


def with_lemmas(goal: Goal, method: str, lemmas: Sequence[Hypothesis], penalty: float = 0) -> Step:
    """Prove the lemmas from the hypotheses that mention no sum, and add them to the hypotheses."""
    plain = [h for h in goal.facts if not atoms_of_kind([h[0]], "sum", "prod")]
    tasks = [*(goal.task(p, sign, plain) for p, sign in lemmas), goal.assuming(*lemmas)]
    return Step(method, [], tasks, lambda w: [w.use(task) for task in tasks], penalty)


def explicit_sums(goal: Goal) -> Iterator[tuple[Atom, Poly, Atom]]:
    """Each sum in the goal of which no hypothesis speaks and whose terms are known, with its term and its index."""
    spoken_of = atoms_of_kind(goal.region.terms, "sum")
    for ranged in atoms_of_kind([goal.p], "sum"):
        if not any(other.body == ranged.body for other in spoken_of) and (found := general_term(goal, ranged)):
            term = simplify(found[1], found[0])[0]
            if not is_opaque(term):
                yield ranged, term, found[2]


def closed_form(goal: Goal) -> Iterator[Step]:
    for ranged, term, i in explicit_sums(goal):
        low, high = ranged.args[:2]
        if (partial := antidifference(term, i)) is not None:
            value = fn.substitute(partial, {i: high}) - fn.substitute(partial, {i: low - 1})
            if oracle.shows(goal.region, high - low + 1, NONNEGATIVE):
                yield with_lemmas(goal, "find a closed form", [(lift(ranged) - value, NULL)], -0.3)
            else:
                yield split(goal, high - low)


def compare_with_integral(goal: Goal) -> Iterator[Step]:
    """After its first few terms, a sum lies on one side of the integral, shifted by 0, 1/2 or 1."""
    for ranged, term, i in explicit_sums(goal):
        low, high = ranged.args[:2]
        if (integral := antiderivative(term, i)) is None:
            continue
        for count in (0, 1, 2, 4, 12, 40):
            last = low - 1 + count
            for shift in (ZERO, ONE, ONE * Fraction(1, 2)):
                try:
                    head = total(fn.substitute(term, {i: low + k}) for k in range(count))
                    value = (
                        head + fn.substitute(integral, {i: high + shift}) - fn.substitute(integral, {i: last + shift})
                    )
                    excess = (
                        fn.substitute(integral, {i: lift(i) + shift})
                        - fn.substitute(integral, {i: lift(i) + shift - 1})
                        - term
                    )
                except Rejected:
                    continue
                long = [*goal.facts, (high - last, NONNEGATIVE)]
                if goal.task(replace_atoms(goal.p, {ranged: value}), NONNEGATIVE, long).is_false:
                    continue
                slope = goal.p.by_powers(ranged).get(1, -ONE)
                side = 1 if goal.region.samples.seen(slope) == NEGATIVE else -1
                if goal.task(excess * side, NONNEGATIVE, [*goal.facts, (lift(i) - last - 1, NONNEGATIVE)]).is_false:
                    continue
                if not oracle.shows(goal.region, high - last, NONNEGATIVE):
                    yield split(goal, high - last)
                else:
                    yield with_lemmas(
                        goal, "compare with an integral", [((value - lift(ranged)) * side, NONNEGATIVE)], -0.3
                    )
                return
