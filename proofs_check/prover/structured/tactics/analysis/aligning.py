"""Bring two integrals, or two series, to one range: by splitting, by exchanging the ends, or by a change of variable.

It proves `integral(f(x/D) for x in 0..D) == D*integral(f(u) for u in 0..1)` given `D > 0`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from itertools import permutations, product

from proofs_check.expressions.building import add, div, mul
from proofs_check.expressions.statements import op
from proofs_check.kernel.analysis.derivatives import derivative, is_explicit
from proofs_check.kernel.analysis.ring import has, normal, tidy
from proofs_check.kernel.logic.statements import INFINITY, ONE, TWO, ZERO, is_infinite, is_linear, with_body
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Bind, Call, Compare, Entry, Term, Var, children, rational, subterms
from proofs_check.prover.analysis.plans import (
    Move,
    apart,
    at,
    ends,
    function,
    inside,
    is_analytic,
    is_ordered,
    move,
    over,
)
from proofs_check.prover.analysis.points import Points
from proofs_check.prover.analysis.values import replaced
from proofs_check.prover.structured.arithmetic import by_linear, relevant
from proofs_check.prover.structured.proofs import Proof
from proofs_check.prover.structured.shapes import (
    body_at,
    combination,
    frame,
    head,
    is_binder,
    is_link,
    leaves,
    outer_parts,
    rising,
)
from proofs_check.prover.structured.tactics.analysis.evaluating import apply, is_evaluated, points_of
from proofs_check.prover.structured.tactics.lifting import LIFT, functionals, gathered
from proofs_check.prover.structured.tactics.ranges import MOST_WRITTEN_OUT, written_out
from proofs_check.prover.structured.tactics.tactic import Tactic


def _pairs(proof: Proof, goal: Compare) -> list[tuple[Bind, Bind]]:
    """One of the goal's to change, and one of the goal's or of a fact's whose range it should take."""

    def ranged(*terms: Term) -> list[Bind]:
        return list(dict.fromkeys(p for term in terms for p in outer_parts(term) if isinstance(p, Bind) and ends(p)))

    if not (own := ranged(goal)):
        return []
    return [
        (one, other)
        for one, other in permutations(ranged(goal, *relevant(proof, goal, True)), 2)
        if one in own
        and is_analytic(one)
        and one.kind == other.kind
        and (frame(proof.forms, one) != frame(proof.forms, other) or _inner_functions(one, other) or _lag(one, other))
        and not (is_evaluated(proof, one) and is_evaluated(proof, other))
    ]


def _lag(one: Bind, other: Bind) -> int:
    """How far the other's entries are ahead of this one's at the same index, as those of a[k + 1] are of a[k]."""
    own, others = (
        {
            part.name: normal(op("-", part.index, Var(term.variable)))
            for part in subterms(term.body)
            if isinstance(part, Entry) and has(part.index, term.variable)
        }
        for term in (one, other)
    )
    lags = ((others[name] - offset).number for name, offset in own.items() if name in others)
    return int(next((lag for lag in lags if lag is not None), 0))


def _lagging(proof: Proof, goal: Compare) -> list[tuple[Bind, int, int]]:
    """Each series that has a few terms before the first of another, with their number and the other's lag."""
    series = [part for part in outer_parts(goal) if is_binder(part, "sum") and ends(part)[1:] == (INFINITY,)]
    found = []
    for one, other in permutations(series, 2):
        lag = _lag(one, other)
        extra = normal(op("-", op("+", ends(other)[0], lag), ends(one)[0])).number
        if extra is not None and 0 <= extra < MOST_WRITTEN_OUT and (extra or lag) and not is_evaluated(proof, one):
            found.append((one, int(extra), lag))
    return found


def _unroll(proof: Proof, goal: Compare) -> bool:
    """Write those terms out, and shift the rest to the other's range."""
    series, extra, lag = _lagging(proof, goal)[0]
    first: Term = ZERO
    tail: Term = series
    if extra:
        if (fact := proof.apply("split_series", series, tidy(op("+", ends(series)[0], extra - 1)), ZERO)) is None:
            return False
        first, tail = children(children(fact)[1])
    if lag:
        if (fact := proof.apply("shift_series", tail, rational(lag))) is None:
            return False
        tail = children(fact)[1]
    proof.say("by splitting off the first terms")
    return proof.prove(replaced(goal, series, add(written_out(proof, first), tail))) and proof.close(goal)


UNROLL = Tactic("splitting off the first terms", 1, _lagging, _unroll, is_decisive=True)


def _changes(proof: Proof, one: Bind, other: Bind, points: Points) -> Iterator[Move]:
    (low, high), (start, stop), form = ends(one), ends(other), proof.forms.form
    if one.kind == "sum":
        first = tidy(op("+", start, _lag(one, other)))  # the index here of the other's first term
        cuts = [cut for cut in (stop, tidy(op("-", first, 1))) if not is_infinite(cut)]
        if is_ordered(low, first, points) and (stop != INFINITY or form(low) != form(first)):
            yield from (move("split_series", one, cut, ZERO) for cut in cuts[:1])
        if stop == INFINITY and form(low) != form(start):
            yield move("shift_series", one, tidy(op("-", low, start)))
        return
    if (low, high) == (stop, start):
        yield move("reverse_integral", one)
    is_same = proof.forms.shape(over(other, low, high)) == proof.forms.shape(one)
    with suppress(Rejected):
        yield from () if is_same else _substitutions(apart(one, points), apart(other, points), points)
    for cut in (end for end in (start, stop) if not is_infinite(end) and form(end) not in (form(low), form(high))):
        if is_ordered(low, cut, points) and is_ordered(cut, high, points):
            yield move("split_integral", one, cut)
        elif is_same and all(proof.has_value(over(one, *pair)) for pair in ((low, cut), (cut, high))):
            yield move("join_integrals", one, cut)


def _inner_terms(one: Bind, other: Bind) -> list[Term]:
    """What the other has in an unknown function, or as the level of a tail, where this one has its variable."""

    def places(term: Bind) -> Iterator[tuple[object, Term]]:
        for part in subterms(term.body):
            if isinstance(part, Call | Compare):
                yield from (((head(part), i), arg) for i, arg in enumerate(children(part)))

    own, y = {place for place, arg in places(one) if arg == Var(one.variable)}, other.variable
    return [u for place, u in places(other) if place in own and u != Var(y) and has(u, y)]


def _inner_functions(one: Bind, other: Bind) -> list[Term]:
    return [u for u in _inner_terms(one, other) if is_explicit(u, other.variable)]


def _substitutions(one: Bind, other: Bind, points: Points) -> Iterator[Move]:
    """By what stands in the other's unknown function for this one's variable, or by the line through the ends."""
    (low, high), (start, stop), y = ends(one), ends(other), Var(other.variable)
    found = _inner_functions(one, other)
    is_finite = not any(map(is_infinite, (low, high, start, stop)))
    if is_finite and not found:
        found.append(tidy(op("+", low, op("*", op("-", y, start), op("/", op("-", high, low), op("-", stop, start))))))
    elif not found and high == stop == INFINITY and not is_infinite(low) and not is_infinite(start):
        found.append(tidy(op("+", y, op("-", low, start))))
    for u in found:
        rate = derivative(u, y.name)[0]
        rises, is_line = inside(other, points).sign(rate) != -1, is_finite and not has(rate, y.name)
        new = replace(other, body=op("*", at(one, u), rate if is_line or rises else op("neg", rate)))
        if is_line and not rises:
            new = over(new, stop, start) if is_ordered(low, high, points) == is_ordered(start, stop, points) else new
        yield move("substitution", one, new, function(y.name, u), TWO if is_line else ONE if rises else ZERO, one)


def _with_one_body(proof: Proof, goal: Compare) -> list[tuple[Bind, Bind]]:
    """The pairs in the goal that differ in their ranges alone, as a series and its partial sum do."""
    shape, own = proof.forms.shape, list(outer_parts(goal))
    pairs = _pairs(proof, goal) if sum(bool(ends(part)) for part in own) > 1 else []
    return [(one, other) for one, other in pairs if other in own and shape(over(other, *ends(one))) == shape(one)]


def _align(proof: Proof, goal: Compare, pairs: Callable[[Proof, Compare], list[tuple[Bind, Bind]]]) -> bool:
    points = points_of(proof)
    for one, other in pairs(proof, goal):
        for law, args in _changes(proof, one, other, points):
            if (fact := proof.apply(law, *args)) is not None:
                rest = replaced(goal, one, children(fact)[1])
                if is_link(rest) and LIFT.fits(proof, rest) and proof.have(rest, LIFT.run) and by_linear(proof, goal):
                    return True
                if proof.close(goal) or (proof.prove(rest) and proof.close(goal)):
                    return True
    return False


ALIGN = Tactic("bringing two ranges into line", 2, _pairs, partial(_align, pairs=_pairs))
SPLIT = Tactic("splitting the range", 1, _with_one_body, partial(_align, pairs=_with_one_body), is_decisive=True)


def _cuts(proof: Proof, goal: Compare) -> list[Move]:
    """How to cut each integral or series of an inequality that has the end of another inside its range."""
    found = [leaf for side in goal.sides for leaf in leaves(side, is_linear) if isinstance(leaf, Bind) and ends(leaf)]
    if goal.relations == ("==",) or len(found) < 3 or all(is_evaluated(proof, leaf) for leaf in found):
        return []
    points, moves = points_of(proof), list[Move]()
    for leaf, other in permutations(found, 2):
        (low, high), (start, stop) = ends(leaf), ends(other)
        if leaf.kind == other.kind == "integral":
            cuts = [cut for cut in (start, stop) if is_ordered(low, cut, points, True)]
            moves += [move("split_integral", leaf, cut) for cut in cuts if is_ordered(cut, high, points, True)]
        elif leaf.kind == other.kind and high == INFINITY and not is_infinite(start):
            cut = tidy(op("-", start, 1)) if stop == INFINITY else stop
            moves += [move("split_series", leaf, cut, ZERO)] * is_ordered(low, cut, points)
    return moves


def _refine(proof: Proof, goal: Compare) -> bool:
    """Cut all the ranges at all the ends, and compare the two sides on each piece."""
    rest: Term = goal
    while is_link(rest) and (cuts := _cuts(proof, rest)):
        law, args = cuts[0]
        if (fact := proof.apply(law, *args)) is None:
            return False
        rest = replaced(rest, args[0], children(fact)[1])
    if not is_link(rest):
        return False
    left, _, right = rising(rest)
    rows: list[tuple[Term, list[Term]]] = []
    for model in functionals(proof, rest):
        piece = proof.context.apart(model) if isinstance(model, Bind) else model
        bodies = (
            [mul(c, body_at(proof.forms, leaf, piece)) for c, leaf in gathered(proof, side, piece)[0]]
            for side in (left, right)
        )
        if not (fact := apply(proof, "lift", *(with_body(piece, reduce(add, parts, ZERO)) for parts in bodies))):
            return False
        rows.append((ONE, [fact]))
    return (proof.linear(rest, rows) or proof.close(rest)) and proof.close(goal)


REFINE = Tactic("cutting the ranges into common pieces", 1, _cuts, _refine)


def _scales(proof: Proof, goal: Compare) -> list[tuple[Bind, Bind, Term]]:
    """A sum, an integral that may bound it, and what the sum has in a function where the integrand has its variable."""
    left, relation, right = rising(goal)
    sums = combination(left, lambda part: is_binder(part, "sum") and bool(ends(part)))[0]
    areas = combination(right, lambda part: is_binder(part, "integral") and bool(ends(part)))[0]
    found = []
    for (c, total), (d, area) in product(sums, areas) if relation == "<=" else ():
        assert isinstance(total, Bind) and isinstance(area, Bind)
        area = proof.context.apart(area)
        scaled = replace(area, body=mul(div(d, c), area.body))
        found += [(total, scaled, u) for u in dict.fromkeys(_inner_terms(area, total))]
    return found


def _by_cells(proof: Proof, goal: Compare) -> bool:
    for total, area, u in _scales(proof, goal):
        earlier = at(total, op("-", Var(total.variable), 1), u)
        for cuts, rises in ((u, ZERO), (earlier, ONE), (earlier, ZERO), (u, ONE)):
            low, high = ends(total)
            outermost = {proof.forms.form(at(total, k, cuts)) for k in (low, op("+", high, 1)) if high != INFINITY}
            fills = ONE if outermost == {proof.forms.form(end) for end in ends(area) if not is_infinite(end)} else ZERO
            if proof.apply("sum_against_cells", total, area, function(total.variable, cuts), rises, fills):
                return proof.close(goal)
    return False


CELLS = Tactic("comparing a sum over scales with an integral", 1, _scales, _by_cells, is_decisive=True)
