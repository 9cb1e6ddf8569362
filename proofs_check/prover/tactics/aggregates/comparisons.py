"""What can be said of the folds in a goal without a search: signs, bounds, and the hypotheses summed over the range."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations, islice, product

from proofs_check.kernel import atoms as fn
from proofs_check.kernel.atoms import UNKNOWN
from proofs_check.kernel.polynomials import Atom, Poly, Rejected, lift, total
from proofs_check.kernel.signs import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, NULL, POSITIVE, Sign, within
from proofs_check.prover.context.factoring import linear_in
from proofs_check.prover.context.facts import Fact
from proofs_check.prover.context.shapes import atoms_of_kind, is_opaque, replace_atoms
from proofs_check.prover.engine.goals import Goal, Step
from proofs_check.prover.engine.writer import Writer
from proofs_check.prover.oracle import oracle
from proofs_check.prover.oracle.normal_form import oriented
from proofs_check.prover.tactics.ranges.estimates import CALLS, Estimate, by_step, ending, is_universal, subgoal
from proofs_check.prover.tactics.ranges.range_induction import Sweep, is_nonempty, sweep, sweeps
from proofs_check.prover.tactics.ranges.summands import basis, is_explicit, sum_of, telescoped
from proofs_check.prover.tactics.ranges.unfolding import indices_of, unfolding

_EITHER = (NONNEGATIVE, NONPOSITIVE)


def sign_of_terms(along: Sweep, fold: Atom, offset: int = 0) -> Sign:
    """The signs that the general term, less the offset, may have."""
    if (key := ("sign of terms", along, fold, offset)) not in along.world.cache:
        found = 0
        for t, region in along.terms(fold):
            signs = (POSITIVE, NEGATIVE, *_EITHER) if t - offset else (NULL,)
            seen = region.samples.seen(t - offset)
            found |= next((s for s in signs if not seen & ~s and oracle.proves(region, t - offset, s)), ANY)
        along.world.cache[key] = found if found & NONZERO != NONZERO else ANY
    sign: Sign = along.world.cache[key]
    return sign


def signs(goal: Goal) -> Iterator[Estimate]:
    """A sum of terms of one sign has that sign. A product of terms in [0, 1], or above 1, lies there too."""
    for along in sweeps(goal):
        for fold in along.folds:
            if (sign := sign_of_terms(along, fold)) == ANY:
                continue
            if fold.kind == "sum":
                sign |= 0 if is_nonempty(goal, along) else NULL
                if not oracle.shows(goal.region, lift(fold), sign, 1):
                    yield along.summed(along.partial(fold), sign)
            elif not sign & NEGATIVE and not oracle.shows(goal.region, lift(fold), sign, 1):
                yield along.invariant(along.partial(fold), sign | POSITIVE)


def _products_against_one(along: Sweep) -> Iterator[Estimate]:
    for fold in along.folds:
        is_nonnegative = fold.kind == "prod" and not sign_of_terms(along, fold) & NEGATIVE
        if is_nonnegative and (sign := sign_of_terms(along, fold, 1)) != ANY:
            yield along.invariant(along.partial(fold) - 1, sign | NULL)


def summed_hypotheses(along: Sweep) -> Iterator[Estimate]:
    """A hypothesis on the entries, or a product of two, whose parts the goal's sums add up."""
    known, slack = basis(along), 0 if oracle.proves(along.world.region(along.facts), along.count, POSITIVE) else NULL
    facts = [
        oriented(h, sign)
        for h, sign in (*along.tree.hypotheses, *along.region.facts)
        if along.index in h.variables and is_opaque(h) and not is_universal(h) and sign != NONZERO
    ]
    facts = list(dict.fromkeys(facts))
    pairs = [(g * h, NONNEGATIVE) for (g, _), (h, _) in combinations(facts[:6], 2) if len(g) * len(h) > 1]
    for h, sign in (*facts, *pairs):
        try:
            closed, parts = telescoped(along, along.simplest(h))
        except Rejected:
            continue
        if parts.keys() <= known.keys() and (parts or is_opaque(closed)) and len(h) > 1:
            yield along.summed(closed + total(c * known[own] for own, c in parts.items()), sign | slack)


def _ends(along: Sweep, entry: Atom) -> list[Poly]:
    """The bounds on an entry that hold no other entry."""
    found = []
    if dict(along.world.claim.functions).get(entry.name) and all(is_explicit(x, along.index) for x in entry.args):
        return [along.at(lift(entry), index) for index in (along.high, along.low)]
    for h, sign in along.region.facts:
        parts = linear_in(h, entry) if sign != NONZERO and entry in h.atoms else None
        if not parts or parts[1] != 1 or not all(is_explicit(part, along.index) for part in (parts[0], parts[2])):
            continue
        if oracle.proves(along.region, parts[0], NONZERO):
            found.append(-parts[2] * fn.power(parts[0], -1))
    return found


def _at_corners(along: Sweep, t: Poly) -> Iterator[Poly]:
    """The general term at the bounds of its entries."""
    entries = [a for a in atoms_of_kind([t], *UNKNOWN) if along.index in a.variables]
    for corner in islice(product(*(_ends(along, entry) for entry in entries)), 8):
        try:
            yield replace_atoms(t, dict(zip(entries, corner, strict=True)))
        except Rejected:
            continue


def _levels(along: Sweep, fold: Atom) -> Iterator[Poly]:
    """Values that may bound the general term: those that it takes at the bounds of its entries and of the index."""
    if (t := along.term(fold)) is None:
        yield from dict.fromkeys(t for t, _ in along.terms(fold) if t.number)
        return
    for value, index in product(_at_corners(along, t), (along.low, along.high)):
        try:
            yield from [along.at(value, index)] if is_explicit(value, along.index) else []
        except Rejected:
            continue


def majorise(goal: Goal) -> Iterator[Step]:
    """Put a sum of known terms in the place of one of entries, where their bounds vary with the index."""
    yield from _replace_sums(goal, _at_corners, "put the entries at their bounds")


def linearise_logs(goal: Goal) -> Iterator[Step]:
    """In a sum of known logs, put u - 1 or 1 - 1/u for each ln u."""
    yield from _replace_sums(goal, _tangents, "bound each logarithm by its tangent at 1")


def _tangents(along: Sweep, t: Poly) -> Iterator[Poly]:
    logs = [a for a in t.atoms if a.kind == "ln" and along.index in a.variables]
    if logs and len(t) > 1 and is_explicit(t, along.index) and all(t.by_powers(a).get(1, t).number for a in logs):
        yield from (fn.exp(t) - 1, 1 - fn.exp(-t))


def _replace_sums(goal: Goal, candidates: Callable[[Sweep, Poly], Iterator[Poly]], method: str) -> Iterator[Step]:
    for along in sweeps(goal):
        for fold in along.folds:
            slope, t = goal.p.by_powers(fold), along.term(fold)
            if fold.kind != "sum" or t is None or set(slope) - {0} != {1}:
                continue
            if not (direction := oracle.either_way(goal.region, slope[1], NONNEGATIVE)):
                continue
            sign = NONNEGATIVE if direction.p == slope[1] else NONPOSITIVE
            for value in map(along.simplest, candidates(along, t)):
                if value == t or along.index not in value.variables or not is_explicit(value, along.index):
                    continue
                if atoms_of_kind([value], *CALLS) or not along.region.samples.seen(t - value) & ~sign:
                    yield _majorised(goal, along, fold, sum_of(along, value), direction, sign).step(
                        method, penalty=-0.2
                    )


def _majorised(goal: Goal, along: Sweep, fold: Atom, other: Atom, direction: Fact, sign: Sign) -> Estimate:
    wider, slope = along.including(other), goal.p.by_powers(fold)[1]
    termwise = wider.summed(wider.partial(fold) - wider.partial(other), sign)
    rest = subgoal(along.world, goal.facts, goal.p - slope * termwise.p, goal.sign)

    def recipe(w: Writer) -> None:
        w.show(direction)
        w.step("combine", goal.p, [[(rest.p, 1)], [(slope, 1), (termwise.p, 1)]])

    return Estimate(goal.p, goal.sign, [], recipe).after(along.having_values(other), termwise, rest)


def _termwise(along: Sweep) -> Iterator[Estimate]:
    sums = [fold for fold in along.folds if fold.kind == "sum"]
    candidates = [along.partial(a) - along.partial(b) for a, b in combinations(sums[:6], 2)]
    candidates += [along.partial(a) - level * along.i for a in sums for level in set(_levels(along, a)) if level]
    for running in sorted(candidates, key=lambda p: p.text):
        if sign := next((sign for sign in _EITHER if along.is_evident(running, sign)), None):
            yield along.summed(running, sign)


def single_terms(goal: Goal) -> Iterator[Estimate]:
    """A maximum, or a sum of terms of one sign, is at least each term whose entries the goal mentions."""
    unknowns = atoms_of_kind([p for p in goal.terms if not is_universal(p)], *UNKNOWN)
    world = goal.region.world
    witnesses = [
        lift(x) for x in sorted(goal.region.variables) if x.kind == "integer" and x.name not in world.claim.integers
    ]
    for along in (*sweeps(goal), *sweeps(goal, ["greatest"])) if unknowns or witnesses else ():
        for fold in along.folds:
            sign = NONNEGATIVE if fold.kind == "greatest" else sign_of_terms(along, fold) | NULL
            if fold.kind == "prod" or sign == ANY or (t := along.term(fold)) is None:
                continue
            indices = [x for other in along.folds for x in indices_of(world.claim, other, unknowns)]
            for index in dict.fromkeys([*indices, *(witnesses if fold.kind == "greatest" else ())]):
                if all(oracle.proves(goal.region, gap, NONNEGATIVE) for gap in (index - along.low, along.high - index)):
                    head, single = ending(fold, index), along.at(t, index)
                    tree = unfolding(world, along.outside).explore(lambda trial, head=head: trial.peel(head))  # type: ignore[misc]
                    base = tree.in_every_case(lift(head) - single, sign)
                    rest = sweep(goal, index + 1, along.high, [ending(fold, along.i)])
                    if fold.kind == "sum":
                        growth = rest.summed(rest.partial(fold), sign)
                    else:
                        growth = rest.invariant(rest.partial(fold) - lift(head), sign)
                    both = by_step(p := growth.p + base.p, sign, "combine", p, [[(growth.p, 1)], [(base.p, 1)]])
                    yield both.after(base, growth)


def comparisons(goal: Goal) -> Iterator[Estimate]:
    seen = set()
    for along in sweeps(goal):
        for estimate in (*summed_hypotheses(along), *_termwise(along), *_products_against_one(along)):
            if (key := oriented(*estimate.fact)) not in seen and not within(
                goal.region.scope.known(estimate.p), estimate.sign
            ):
                seen.add(key)
                if not estimate.is_false:
                    yield estimate
