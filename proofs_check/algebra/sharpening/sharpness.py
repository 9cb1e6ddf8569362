"""Proving that every better constant fails: at one exact point, or along a path to a limit.

The rule for a path x(u): if for every large u the claim fails at x(u) with each c <= best - K/u, then each c < best
fails, because K/u falls to 0. For `2*ceil(3*t) + 1 <= c*t` and t >= 1, the path is t = 1 + 1/u.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from proofs_check.algebra.answers import Proof
from proofs_check.algebra.confirmation import Referee
from proofs_check.algebra.proposals.coordinates import Anchor, Coordinate, Place
from proofs_check.algebra.proposals.extremes import Landscape, Peak
from proofs_check.expressions.conjunctions import links
from proofs_check.expressions.statements import (
    MIRRORED,
    ONE,
    ZERO,
    compare,
    fresh,
    needs_to_hold,
    negation,
    op,
    rewrite,
    variables,
)
from proofs_check.kernel.terms import Claim, Op, Term, Var, free_variables, rational, substitute
from proofs_check.numerics import approximation, closed_forms
from proofs_check.numerics.balls import Ball, ball

_PLAIN = (1, 2, Fraction(1, 2), 0, -1, 3, Fraction(1, 4), 10, 100, 10_000)
#: Pairs of the least u and K. A path that needs one from the second group is usually too slow, and only seems to work.
_RATES = (((2, 1), (10, 1), (10, 4), (100, 40)), ((10**4, 1000), (10**9, 10**6)))
_MULTIPLES = (1, 2, 3, 10, 1000, 10**6, 10**24)


@dataclass(frozen=True)
class Failure:
    """Where every better constant fails, and the proofs of that. `parameter` names the u of a path."""

    point: dict[str, Term]
    parameter: str | None
    proofs: tuple[Proof, ...]


def snapped(land: Landscape, peak: Peak) -> Place:
    """A place as high as the peak, with as many variables as possible exactly on a simple anchor.

    The rest have a tiny or a huge offset, if they tend to a limit, or are at a point with no known closed form.
    """
    first = _snapped(land, peak, (False, True))
    if peak.is_unbounded and not _roughness(first)[1]:  # An exponential needs no extreme offset to look unbounded.
        return tuple(
            (anchor, x * 2**40 if abs(x) > 8 else x / 2**40 if abs(x) < 0.1 else x) for anchor, x in peak.place
        )
    return first if _roughness(first) <= (0, 1) else min(first, _snapped(land, peak, (True,)), key=_roughness)


def _roughness(place: Place) -> tuple[int, int]:
    """How many variables are at a point with no closed form, and how many tend to a limit."""
    limits = sum(abs(_tendency(coordinate)) for coordinate in place)
    return sum(bool(offset != 0) for _, offset in place) - limits, limits


def _snapped(land: Landscape, peak: Peak, passes: tuple[bool, ...]) -> Place:
    """The place with one variable after another put at an exact value that keeps the peak's height.

    `passes` says, for each round over the variables, whether the others may then climb back to that height.
    """
    goal = ball(1e20) if peak.is_unbounded else peak.level - abs(peak.level) * 1e-13 - 1e-30
    place, frozen = peak.place, set[int]()
    for searching in passes:
        for i in range(len(place)):
            for option in (
                () if i in frozen or land.is_cut_short(place, i) else _exact_options(land, place, i, searching)
            ):
                trial = (*place[:i], option, *place[i + 1 :])
                found = land.at_least(trial, goal)
                if not found and searching and len(frozen) + 1 < len(place) and (start := land.peak_at(trial)):
                    found = land.climb(start, {*frozen, i}, 700)
                if found and found.level >= goal:
                    place = found.place
                    frozen.add(i)
                    break
    for i in set(range(len(place))) - frozen:
        place = _approached(land, place, i, goal)
    return place


def _exact_options(land: Landscape, place: Place, i: int, searching: bool) -> Iterator[Coordinate]:
    name, zero = land.chart.names[i], ball(0)
    if (at := land.chart.values(place)) is None:
        return
    if name in land.chart.pinned:
        yield place[i]
        return
    plain = [rational(x) for x in _PLAIN if name not in land.chart.integers or x == int(x)]
    yield from ((Anchor(term), zero) for term in (plain[:3] + plain[-2:] if searching else plain))
    yield from ((anchor, zero) for anchor in land.chart.anchors[name][1:])
    if searching or len(place) == 1 or not place[i][0].moves:
        yield from [(place[i][0], zero)]
        if 1e9 <= at[name] < 1e300 and (power := closed_forms.near_fraction(at[name].log(), 13)):
            yield from [] if name in land.chart.integers else [(Anchor(op("exp", power)), zero)]
        if 1e-9 < abs(at[name]) < 1e9:
            exponent = closed_forms.closed_form(at[name].log(), 13) if at[name] > 0 else None
            form = closed_forms.closed_form(at[name], 13) or (exponent and op("exp", exponent))
            nearby = (form, closed_forms.near_fraction(at[name], 5))
            yield from ((Anchor(rational(x) if isinstance(x, Fraction) else x), zero) for x in nearby if x)


def _approached(land: Landscape, place: Place, i: int, goal: Ball) -> Place:
    """The place, with a variable that comes close to an anchor or a simple number written from there."""
    name, at = land.chart.names[i], land.chart.values(place)
    if at is None or _tendency(place[i]):
        return place
    if land.is_cut_short(place, i):
        return (*place[:i], (place[i][0], place[i][1] * 2**40), *place[i + 1 :])
    form = closed_forms.closed_form(at[name], 11)
    for anchor in (*land.chart.anchors_near(name, at), *([Anchor(form)] if form else [])):
        if (option := land.chart.coordinate(anchor, at[name], at)) and _tendency(option) < 0:
            trial = (*place[:i], option, *place[i + 1 :])
            if land.at_least(trial, goal):
                return trial
    return place


def _tendency(coordinate: Coordinate) -> int:
    """1 if the offset grows without bound, -1 if it falls to zero, and otherwise 0."""
    size = approximation.magnitude(coordinate[1])
    return 0 if coordinate[1] == 0 or abs(size) < 24 else 1 if size > 0 else -1


def limit_point(land: Landscape, place: Place) -> dict[str, Term] | None:
    """The exact point that the place is at or tends to, if it has one."""
    if any(offset != 0 and _tendency((anchor, offset)) >= 0 for anchor, offset in place):
        return None
    return _path(land, tuple((anchor, ball(0)) for anchor, _ in place), {})


def _path(land: Landscape, place: Place, speeds: dict[int, Term]) -> dict[str, Term]:
    """The place in terms, where the offsets in `speeds` grow like those terms or fall like their inverses."""
    point: dict[str, Term] = {}
    for i, (name, (anchor, offset)) in enumerate(zip(land.chart.names, place, strict=True)):
        whole, growing = name in land.chart.integers, _tendency(place[i]) > 0
        if i not in speeds:
            term = anchor.shifted(rational(approximation.fraction(offset).limit_denominator(10**6)))
        elif whole and not growing:
            rising = (offset > 0) == (not anchor.moves or _is_positive(land, place, anchor))
            term = op("+", op("floor", anchor.term), 1) if rising else op("-", op("ceil", anchor.term), 1)
        else:
            shift = speeds[i] if growing else op("/", 1, speeds[i])
            start = Anchor(ZERO) if growing and not anchor.moves else anchor
            term = start.shifted(shift if offset > 0 else op("neg", shift))
        # Growth is a power of the path's integer or a power of two, so only the other forms need rounding.
        if whole and (i not in speeds or (growing and anchor.moves)):
            term = op("ceil", term)
        term = substitute(term, point)
        point[name] = rewrite(term, _plain) if free_variables(term) else closed_forms.evaluated(term, {})
    return point


def _plain(term: Term) -> Term:
    match term:
        case Op("neg", (Op("/", (top, bottom)),)):
            return op("/", op("neg", top), bottom)
        case Op(name, (_, _) as args):
            return op(name, *args)
    return term


def _is_positive(land: Landscape, place: Place, anchor: Anchor) -> bool:
    at = land.chart.values(place)
    return at is None or bool(anchor.at(at) > 0)


def _failing(land: Landscape, point: dict[str, Term], where: list[Term], integers: tuple[str, ...]) -> list[Claim]:
    """Claims that together say: where these conditions hold, the point is admissible and the claim does not hold."""
    claim, given = land.claim, (*land.own, *where)
    conclusion = substitute(claim.conclusion, point)
    duties = [substitute(each, point) for each in links(*claim.given) if each not in land.own]
    admissible = [Claim(duty, given if free_variables(duty) else (), integers) for duty in duties]
    needs = (substitute(need, point) for need in needs_to_hold(claim.conclusion))
    defined = [need for need in needs if land.name in free_variables(need) or not _seems_true(need)]
    return [Claim(negation(conclusion), (*given, *defined), integers), *admissible]


def _seems_true(statement: Term) -> bool:
    return bool(free_variables(statement) or approximation.truth(statement, {}))


def _relation(land: Landscape, relation: str, bound: Term) -> Term:
    """The statement that the level stands in this relation to the level of a constant."""
    return compare(Var(land.name), relation if land.direction > 0 else MIRRORED[relation], bound)


def at_point(
    land: Landscape, referee: Referee, point: dict[str, Term], relation: str, bound: Term | None
) -> Failure | None:
    """A proof that the claim fails at the point with every level that is `relation` the bound, or with all levels."""
    where = [_relation(land, relation, bound)] if bound else []
    whole = (land.name,) if land.name in land.claim.integers else ()
    return _failure(land, referee, point, None, whole, where) if referee.hides_nothing_tied(land.claim) else None


def _failure(
    land: Landscape,
    referee: Referee,
    point: dict[str, Term],
    parameter: str | None,
    integers: tuple[str, ...],
    where: list[Term],
    *more: Term,
) -> Failure | None:
    proofs = referee.proofs(_failing(land, point, [*where, *more], integers))
    return Failure(point, parameter, proofs) if proofs else None


def every_better_fails(land: Landscape, referee: Referee, place: Place, best: Term | None) -> Failure | None:
    """A proof that each constant better than `best` fails; with no `best`, that each constant fails."""
    if not referee.hides_nothing_tied(land.claim):
        return None
    limits = [i for i, coordinate in enumerate(place) if _tendency(coordinate)]
    if not limits:
        point = _path(land, place, {})
        attempt = partial(_failure, land, referee, point, None, (), [_relation(land, "<", best)] if best else [])
        return at_point(land, referee, point, "<", best) or _in_two_ranges(land, referee, best, attempt)
    name = fresh("u", variables(land.claim))
    whole = any(land.chart.names[i] in land.chart.integers and _tendency(place[i]) > 0 for i in limits)
    integers = (name,) if whole else ()
    for point, start, bound in itertools.islice(_paths(land, place, limits, Var(name), whole, best), 4):
        where = [compare(Var(name), ">=", rational(start)), _relation(land, "<=", bound)]

        attempt = partial(_failure, land, referee, point, name, integers, where)

        if found := attempt() or _in_two_ranges(land, referee, best, attempt):
            return found
    return None


def _in_two_ranges(
    land: Landscape, referee: Referee, best: Term | None, attempt: Callable[..., Failure | None]
) -> Failure | None:
    """Treat the constants close to the best by `attempt`, and those far from it, such as negative ones, at a point."""
    value = approximation.value(best, {}) if best else ball(land.direction)
    if value is None or approximation.may_vanish(level := land.direction * value):
        return None
    far = closed_forms.rounded(level - abs(level) / 4, 1, up=False)
    bound, tests = rational(land.direction * far), [rung for rung in land.rungs if rung < ball(far)] + [ball(far)]
    for place, at in land.chart.places(200, reach=4):
        if all(land.fails(test, at) for test in tests):
            rest = at_point(land, referee, land.chart.exact(place, at, 100), "<=", bound)
            near = rest and attempt(_relation(land, ">", bound))
            return replace(near, proofs=near.proofs + rest.proofs) if rest and near else None
    return None


def _paths(
    land: Landscape, place: Place, limits: list[int], u: Var, whole: bool, best: Term | None
) -> Iterator[tuple[dict[str, Term], int, Term]]:
    """Paths that numerically do the job, each with the least u and the bound on the constant."""
    speeds = [u, op("^", u, 2), op("^", 2, u) if whole else op("exp", u), op("^", u, 4)]
    choices = sorted(itertools.product(range(len(speeds)), repeat=len(limits[:4])), key=sum)
    scale = ONE
    if best and (value := approximation.value(best, {})) is not None and abs(value) > 1:
        scale = rational(closed_forms.rounded(abs(value), 1, up=True))
    points = [
        _path(land, place, {i: speeds[k] for i, k in itertools.zip_longest(limits, choice, fillvalue=0)})
        for choice in choices[:40]
    ]

    def bound(factor: int) -> Term:
        if not best:
            return op("/", u if land.direction > 0 else op("neg", u), factor)
        return op(
            "-" if land.direction > 0 else "+", best, op("/", closed_forms.evaluated(op("*", factor, scale), {}), u)
        )

    for rates in _RATES:
        for point in list(points):
            for start, factor in rates:
                if all(_fails_on(land, point, bound(factor), u, start * k) for k in _MULTIPLES):
                    points.remove(point)
                    yield point, start, bound(factor)
                    break


def _fails_on(land: Landscape, point: dict[str, Term], bound: Term, u: Var, position: int) -> bool:
    """Whether the claim seems to fail at this position on the path. Far out, values that are out of reach pass."""
    along = {u.name: ball(position)}
    at = {name: approximation.value(term, along) for name, term in {**point, land.name: bound}.items()}
    if any(x is None for x in at.values()):
        return False
    hypotheses = [each for each in links(*land.claim.given) if each not in land.own]
    findings = [approximation.truth(each, at) for each in (*hypotheses, negation(land.claim.conclusion))]
    return all(findings) or (position > 100 and None in findings and False not in findings)
