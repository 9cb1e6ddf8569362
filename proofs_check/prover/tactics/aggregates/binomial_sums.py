"""Sums of binomial coefficients, through B(m, x) = sum(binomial(m, i)·x^i for i in 0..m).

Pascal's rule gives B(m, x) = (1 + x)^m by induction. Weighing a partial sum by x = d/m then gives Sauer's bound
sum(binomial(m, i) for i in 0..d) <= (e·m/d)^d, and other weights give Chernoff's.
"""

from __future__ import annotations

from collections.abc import Iterator

from proofs_check.kernel import atoms as fn
from proofs_check.kernel.polynomials import ONE, ZERO, Atom, Poly, atom, lift
from proofs_check.kernel.signs import NEGATIVE, NONNEGATIVE, NULL, POSITIVE
from proofs_check.kernel.terms import Op, Var
from proofs_check.prover.context.factoring import factorise, multiply
from proofs_check.prover.context.shapes import atoms_of_kind
from proofs_check.prover.engine.goals import Goal, Step
from proofs_check.prover.oracle import oracle
from proofs_check.prover.tactics.aggregates.series import explicit_sums
from proofs_check.prover.tactics.aggregates.unknowns import describe
from proofs_check.prover.tactics.algebraic.cases import split
from proofs_check.prover.tactics.integers.induction import induct
from proofs_check.prover.tactics.ranges.antiderivatives import growth_rate
from proofs_check.prover.tactics.ranges.estimates import Estimate, by_step, folds_in, replacing, subgoal
from proofs_check.prover.tactics.ranges.range_induction import Sweep, index_for, sweep

_BODY = Op("*", (Op("binomial", (Var("#1"), Var("#0"))), Op("exp", (Op("*", (Op("ln", (Var("#2"),)), Var("#0"))),))))


def _b(low: Poly, high: Poly, m: Poly, x: Poly) -> Atom:
    return atom("sum", (low, high, m, x), "", _BODY)


def _has_value(goal: Goal, fold: Atom) -> Estimate:
    return sweep(goal, fold.args[0], fold.args[1], []).having_values(fold)


def pascal(goal: Goal) -> Iterator[Step]:
    """Induct on m in B(m, x); in the step, relate B(m, x) to the hypothesis."""
    folds, earlier = folds_in(goal.p), folds_in(*goal.region.terms)
    if goal.sign != NULL or len(folds) != 1 or folds[0].body != _BODY:
        return
    low, high, m, x = folds[0].args
    if low or high != m or not (n := m.only_atom):
        return
    if not earlier:
        for step in induct(goal, n, keep_hypothesis=True):
            yield Step(step.method, step.subjects, step.tasks, step.justify, forced=True)
    elif earlier == [_b(ZERO, m - 1, m - 1, x)]:
        i = lift(index_for(goal))
        moving = [_b(ZERO, i, m, x), _b(ZERO, i, m - 1, x), _b(ZERO, i - 1, m - 1, x)]
        rule = sweep(goal, ONE, m, moving).summed(lift(moving[0]) - lift(moving[1]) - x * lift(moving[2]), NULL)
        rest = subgoal(goal.region.world, [*goal.facts, rule.fact], goal.p, NULL)
        yield rest.after(_has_value(goal, _b(ZERO, m, m - 1, x)), rule).step("use Pascal's rule", forced=True)


def _theorem(goal: Goal, m: Poly, x: Poly) -> Estimate:
    """B(m, x) = (1 + x)^m, as an instance of one lemma in fresh variables."""
    n, t = atom("integer", name="n"), atom("real", name="t")
    equation = lift(_b(ZERO, lift(n), lift(n), lift(t))) - fn.exp(lift(n) * fn.ln(lift(t) + 1))
    task, values = goal.task(equation, NULL, [(lift(n), NONNEGATIVE), (lift(t), POSITIVE)]), {n: m, t: x}
    instance = Estimate(fn.substitute(equation, values), NULL, [task], lambda w: w.use(task, values))
    return instance.after(_has_value(goal, _b(ZERO, m, m, x)))


def _shape(along: Sweep, t: Poly) -> tuple[Poly, Poly, Poly, dict[int, Poly]] | None:
    """(m, first, ratio, q) with t = first·binomial(m, i)·ratio^i·q(i), where q is a polynomial by its coefficients."""
    i = along.i
    for factor in atoms_of_kind([t], "factorial", "binomial"):
        if factor.kind == "binomial" and factor.args[1] == i:
            m, choose = factor.args[0], lift(factor)
        elif factor.kind == "factorial" and along.index not in (m := factor.args[0] + i).variables:
            choose = fn.factorial(m) * fn.power(fn.factorial(i) * fn.factorial(m - i), -1)
        else:
            continue
        c, factors = factorise(t * fn.power(choose, -1))
        powers = [(f, k) for f, k in factors if (a := f.only_atom) and a.kind == "exp"]
        growth, rest = multiply(powers), multiply([item for item in factors if item not in powers]) * c
        if (ratio := growth_rate(growth, along.index)) is None:
            continue
        q = rest.by_powers(along.index)
        if all(type(k) is int and k >= 0 for k in q) and not any(
            along.index in p.variables for p in (ratio, *q.values())
        ):
            return m, along.at(growth, ZERO), ratio, {int(k): c for k, c in q.items()}
    return None


def binomial_theorem(goal: Goal) -> Iterator[Step]:
    for along, fold, t in explicit_sums(goal):
        if fold.body == _BODY or not (shape := _shape(along, t)):
            continue
        m, first, ratio, q = shape
        if not oracle.proves(goal.region, ratio, POSITIVE):
            continue
        if along.low == ZERO and along.high == m:
            yield _whole(goal, along, fold, m, first, ratio, q)
        elif set(q) == {0} and oracle.proves(goal.region, along.low, NONNEGATIVE):
            if not oracle.proves(goal.region, m - along.high, NONNEGATIVE):
                yield split(goal, m - along.high, (NONNEGATIVE, NEGATIVE))
                return
            yield from _tilted(goal, along, fold, m, first * q[0], ratio)


def _whole(goal: Goal, along: Sweep, fold: Atom, m: Poly, first: Poly, x: Poly, q: dict[int, Poly]) -> Step:
    """With w(i) = binomial(m, i)·x^i, the term i^k·w(i) gains w(i)·(x·(m - i)·(i + 1)^(k-1) - i^k) from i to i + 1.

    That lowers the degree of q, down to a constant.
    """
    i, closed = along.i, ZERO
    left = sum((c * i**k for k, c in q.items()), ZERO)
    for k in range(max(q), 0, -1):
        c = left.by_powers(along.index).get(k, ZERO) * fn.power(-x - 1, -1)
        closed += c * (i + 1) ** k * fn.binomial(m, i + 1) * fn.exp((i + 1) * fn.ln(x))
        left -= c * (x * (m - i) * (i + 1) ** (k - 1) - i**k)
        left = sum((c * i ** int(j) for j, c in left.by_powers(along.index).items() if j < k), ZERO)
    wider = along.including(b := _b(ZERO, m, m, x))
    termwise = wider.summed(wider.partial(fold) - first * (closed + left * wider.partial(b)), NULL)
    theorem = _theorem(goal, m, x)
    rest = replacing(goal, {fold: lift(fold) - termwise.p, b: lift(b) - theorem.p})
    return rest.after(theorem, termwise).step("use the binomial theorem: at {}", [x], -0.8)


def _tilted(goal: Goal, along: Sweep, fold: Atom, m: Poly, first: Poly, ratio: Poly) -> Iterator[Step]:
    """The terms are weighed by tilt^(i - edge) >= 1, and then the range is made whole."""
    world, lower = goal.region.world, along.low.number is not None
    edge = along.high if lower else along.low
    tilts = [ONE]
    if oracle.proves(goal.region, edge, POSITIVE):
        tilts += [edge * fn.power(m * ratio, -1)] if lower else []
        tilts += [edge * fn.power((m - edge) * ratio, -1)] if oracle.proves(goal.region, m - edge, POSITIVE) else []
    for tilt in tilts:
        if goal.task(1 - tilt if lower else tilt - 1, NONNEGATIVE).is_false:
            continue
        x = along.simplest(ratio * tilt)
        part = _b(along.low, along.high, m, x)
        wider = along.including(part)
        scale = first * fn.exp(-edge * fn.ln(tilt))
        termwise = wider.summed(scale * wider.partial(part) - wider.partial(fold), NONNEGATIVE)
        theorem = _theorem(goal, m, x)
        plain = [h for h in goal.facts if not folds_in(h[0])]
        longer = subgoal(world, plain, lift(_b(ZERO, m, m, x)) - lift(part), NONNEGATIVE)
        sign = subgoal(world, plain, scale, NONNEGATIVE)
        products = [[(termwise.p, 1)], [(scale, 1), (longer.p, 1)], [(-scale, 1), (theorem.p, 1)]]
        p = termwise.p + scale * (longer.p - theorem.p)
        bound = by_step(p, NONNEGATIVE, "combine", p, products)
        step = describe(goal).step(
            [bound.after(_has_value(goal, part), theorem, termwise, longer, sign)],
            "use the binomial theorem, and ",
            -0.8,
        )
        if not step.tasks[-1].is_false:
            yield step
