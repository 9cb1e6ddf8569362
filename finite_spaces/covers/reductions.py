"""Shrinking a covering problem without changing its optimum, and splitting it into independent parts.

A problem is a set of `points` to cover and a set of `centres` that may be used. `balls[i]` is both the points that
centre i covers and the centres that cover point i.
"""

from dataclasses import dataclass
from time import monotonic

from finite_spaces.covers.bitsets import members
from finite_spaces.covers.problems import Step


@dataclass(frozen=True)
class Reduced:
    points: int
    centres: int
    forced: list[int]
    steps: list[Step]


def reduce(balls: list[int], points: int, centres: int, deadline: float) -> Reduced:
    """Take each centre that is some point's only one, and drop each point and centre that another makes needless."""
    forced: list[int] = []
    steps: list[Step] = []
    changed_points, changed_centres = points, centres
    while (changed_points or changed_centres) and monotonic() < deadline:
        replaced = []
        for centre in members(changed_centres & centres):
            if monotonic() > deadline:
                break
            covered = balls[centre] & points
            if better := in_every_ball(balls, covered, centres ^ (1 << centre)):
                centres ^= 1 << centre
                changed_points |= covered
                if covered:
                    replaced.append([centre, better.bit_length() - 1])
        changed_centres, dropped, taken = 0, 0, []
        for point in members(changed_points & points):
            if points >> point & 1 and monotonic() < deadline:
                choices = balls[point] & centres
                if choices.bit_count() == 1:
                    forced.append(choices.bit_length() - 1)
                    taken.append(point)
                    gone = balls[forced[-1]] & points
                    centres ^= choices
                else:  # whatever covers this point covers these too
                    gone = in_every_ball(balls, choices, points ^ (1 << point))
                    dropped |= gone
                points ^= gone
                while gone:
                    changed_centres |= balls[last := gone.bit_length() - 1]
                    gone ^= 1 << last
        changed_points = 0
        steps += [step for step in (["replace", replaced], ["drop", members(dropped)], ["force", taken]) if step[1]]
    return Reduced(points, centres, forced, steps)


def in_every_ball(balls: list[int], around: int, candidates: int) -> int:
    """The candidates that lie in the ball of every member of `around`."""
    for _ in range(6):
        if not (around and candidates):
            return candidates
        last = around.bit_length() - 1
        candidates &= balls[last]
        around ^= 1 << last
    if around.bit_count() > 2 * candidates.bit_count():
        for candidate in members(candidates):
            if balls[candidate] & around != around:
                candidates ^= 1 << candidate
        return candidates
    for member in members(around):
        if not (candidates := candidates & balls[member]):
            break
    return candidates


def components(balls: list[int], points: int, centres: int) -> list[tuple[int, int]]:
    """The points and the centres of each part of the problem that shares no centre with the rest, smallest first."""
    parts = []
    while points:
        part = frontier = points & -points
        own = 0
        while frontier:
            reached = _union(balls, frontier) & centres & ~own
            own |= reached
            frontier = _union(balls, reached) & points & ~part
            part |= frontier
        parts.append((part, own))
        points ^= part
    return sorted(parts, key=lambda part: part[0].bit_count())


def _union(balls: list[int], around: int) -> int:
    union = 0
    for member in members(around):
        union |= balls[member]
    return union
