"""Equations between folds: peeling terms off, linearity, closed forms, cutting ranges, logs of products.

For example, sum((a[i] - c)^2 for i in 1..n) == sum(a[i]^2 for i in 1..n) - 2·c·sum(a[i] for i in 1..n) + n·c^2.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from proofs_check.kernel import atoms as fn
from proofs_check.kernel.polynomials import ZERO, Atom, Poly, atom, lift, total
from proofs_check.kernel.signs import ANY, NEGATIVE, NONNEGATIVE, NULL, POSITIVE
from proofs_check.kernel.terms import Compare, Op
from proofs_check.prover.context.shapes import all_atoms, atoms_of_kind, is_opaque, term
from proofs_check.prover.engine.goals import Goal, Step
from proofs_check.prover.engine.writer import Writer
from proofs_check.prover.oracle import oracle
from proofs_check.prover.tactics.algebraic.cases import split
from proofs_check.prover.tactics.ranges.estimates import ending, folds_in, preparation, replacing, rewritten
from proofs_check.prover.tactics.ranges.range_induction import index_for, sweep, sweeps
from proofs_check.prover.tactics.ranges.summands import basis, by_parts, is_explicit, sum_of, telescoped
from proofs_check.prover.tactics.ranges.unfolding import unfolding

_NEAR = 6  # how many terms may be peeled off to make two ranges agree


def _are_kin(a: Atom, b: Atom) -> bool:
    return (a.kind, a.body, a.args[2:]) == (b.kind, b.body, b.args[2:])


def _overhang(fold: Atom, others: list[Atom]) -> bool | None:
    """True if the fold starts a few terms before another, and False if it ends a few terms after."""
    for first, side in ((False, 1), (True, -1)):
        if any(0 < ((fold.args[not first] - b.args[not first]).number or 0) * side <= _NEAR for b in others):
            return first
    return None


def peel_ends(goal: Goal) -> Iterator[Step]:
    """Write a short fold out, and one that is a few terms longer than its kin in terms of that."""
    yield from _peeled(goal, _are_kin, forced=True)


def align_ranges(goal: Goal) -> Iterator[Step]:
    """The same for folds with different bodies, as in the inductive step for sum(r^(t - s)·g[s] for s in 0..t)."""
    yield from _peeled(goal, lambda a, b: True, forced=False)


def _peeled(goal: Goal, is_rival: Callable[[Atom, Atom], bool], forced: bool) -> Iterator[Step]:
    trial = unfolding(goal.region.world, [*goal.facts, (goal.p, ANY)])
    current = list(goal.terms)
    while len(trial.values) < 200 and not trial.doubts and not trial.scope.closed:
        folds = folds_in(*current)
        for fold in folds:
            length = fold.args[1] - fold.args[0]
            first = _overhang(fold, [other for other in folds if is_rival(fold, other)])
            if length.number is None and first is None:
                continue
            if (sign := trial.decide(length, NONNEGATIVE, NEGATIVE)) is None:
                yield split(goal, length, forced=forced)
                return
            if sign == NEGATIVE and trial.attempt("empty_range", lift(fold)):
                trial.values[fold] = ZERO + (fold.kind == "prod")
            if fold in trial.values or trial.peel(fold, bool(first)):
                current = [rewritten(p, {fold: trial.values[fold]}) if fold in trial.values else p for p in current]
                break
        else:
            break
    replay = preparation(trial.replay)
    if trial.values or trial.scope.closed:
        rest = replacing(goal, trial.values, trial.hypotheses).after(replay)
        yield rest.step("take out the terms at the ends", forced=forced)
    elif trial.doubts:
        yield trial.cases(goal, trial.doubts[0], forced)


def settle_ranges(goal: Goal) -> Iterator[Step]:
    """Take cases until no range is empty, and no general term depends on a sign that is the same for all indices."""
    for low, high in dict.fromkeys(a.args[:2] for a in folds_in(*goal.terms)):
        if not oracle.either_way(goal.region, (high - low) * 2 + 1, POSITIVE):
            yield split(goal, high - low, forced=True)
    for along in sweeps(goal):
        for doubt in along.tree.doubts:
            if along.index not in doubt.term.variables and not fn.guards(doubt.term):
                yield split(goal, doubt.term, (doubt.sign, ANY ^ doubt.sign), forced=True)


def expand_sums(goal: Goal) -> Iterator[Step]:
    """By linearity, every sum is a closed form plus multiples of sums of single products."""
    for along in sweeps(goal):
        known, new = basis(along), list[Atom]()
        runs: dict[Atom, Poly] = {}
        lossless = True
        for fold in along.folds:
            if fold.kind != "sum" or (t := along.term(fold)) is None:
                continue
            closed, parts = telescoped(along, t)
            unseen = [own for own in parts if own not in known]
            if unseen and len(along.folds) == 1 and is_explicit(t, along.index):
                continue
            for own in unseen:
                new.append(sum_of(along, term(own)))
                known[own] = along.partial(new[-1])
            running = closed + total(c * known[own] for own, c in parts.items())
            if ending(fold, along.i) not in all_atoms(running):
                runs[fold] = running
                lossless = lossless and len(parts) <= 1
        if runs:
            wider = along.including(*new)
            shown = {fold: wider.summed(wider.partial(fold) - runs[fold], NULL) for fold in reversed(runs)}
            values = {fold: lift(fold) - equation.p for fold, equation in shown.items()}
            rest = replacing(goal, values).after(*map(along.having_values, new), *shown.values())
            if not rest.is_false:
                method = "split the sums, and add up what has a closed form"
                penalty = -0.4 if lossless or len(along.folds) > 1 else 0
                yield rest.step(method, penalty=penalty, forced=lossless and not new and not _has_poles(values))


def sum_by_parts(goal: Goal) -> Iterator[Step]:
    for along in sweeps(goal):
        for fold in along.folds:
            if fold.kind == "sum" and (t := along.term(fold)) and (found := by_parts(along, t)):
                if is_opaque(telescoped(along, t)[0]):
                    continue
                wider = along.including(other := sum_of(along, found[1]))
                shown = wider.summed(wider.partial(fold) - found[0] - wider.partial(other), NULL)
                rest = replacing(goal, {fold: lift(fold) - shown.p}).after(along.having_values(other), shown)
                yield rest.step("sum by parts", penalty=-0.3)


def _has_poles(values: dict[Atom, Poly]) -> bool:
    return any(guard for value in values.values() for guard in fn.guards(value) if not folds_in(guard[0]))


def products_as_exponentials(goal: Goal) -> Iterator[Step]:
    """A product of positive terms is the exponential of the sum of their logs."""
    for along in sweeps(goal):
        logs = {
            fold: atom("sum", fold.args, "", Op("ln", (fold.body,)))
            for fold in along.folds
            if fold.kind == "prod" and fold.body and all(oracle.proves(r, t, POSITIVE) for t, r in along.terms(fold))
        }
        if logs:
            wider = along.including(*logs.values())
            shown = [wider.invariant(wider.partial(a) - fn.exp(wider.partial(b)), NULL) for a, b in logs.items()]
            values = {a: fn.exp(lift(b)) for a, b in logs.items()}
            rest = replacing(goal, values).after(*map(along.having_values, logs.values()), *shown)
            yield rest.step("write each product as the exponential of a sum", penalty=-0.3)


def cut_ranges(goal: Goal) -> Iterator[Step]:
    """A sum or a product is one over a first part of its range, with one over the rest."""
    folds = [a for a in folds_in(*goal.terms) if a.kind != "greatest"]
    i = lift(index_for(goal))
    parts = [*folds, *atoms_of_kind(goal.region.terms, "all")]
    for whole, part in product(folds, parts):
        (low, high), others = whole.args[:2], whole.args[2:]
        if whole.args[:2] == part.args[:2] or part.kind not in (whole.kind, "all") or _is_definedness(part):
            continue
        cut = part.args[1] if part.args[1] != high and part.args[0] == low else part.args[0] - 1
        gaps = (cut - low + 1, high - cut)
        if all(gap.number is None and oracle.proves(goal.region, gap, NONNEGATIVE) for gap in gaps):
            head, tail = ending(whole, cut), atom(whole.kind, (cut + 1, high, *others), "", whole.body)
            along = sweep(goal, cut + 1, high, [ending(whole, i), ending(tail, i)])
            if whole.kind == "sum":
                shown = along.summed(along.partial(whole) - along.partial(tail), NULL)
            else:
                shown = along.invariant(along.partial(whole) - lift(head) * along.partial(tail), NULL)
            defined = preparation(partial(_define, lift(head) * lift(tail)))
            rest = replacing(goal, {whole: lift(whole) - shown.p}).after(defined, shown)
            yield rest.step("cut a range: after {}", [cut], -0.3)
            return


def _is_definedness(ranged: Atom) -> bool:
    return ranged.kind == "all" and isinstance(ranged.body, Compare) and len(set(ranged.body.sides)) == 1


def _define(p: Poly, w: Writer) -> None:
    w.retry(lambda checker: checker.scope.defined(p))
