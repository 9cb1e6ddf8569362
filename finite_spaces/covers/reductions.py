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
        dropped, taken, replaced = [], [], []
        for point in members(changed_points & points):
            if not points >> point & 1:
                continue
            choices = balls[point] & centres
            if choices.bit_count() == 1:
                forced.append(choices.bit_length() - 1)
                taken.append(point)
                gone = members(balls[forced[-1]] & points)
                centres ^= choices
            else:  # whatever covers this point covers these too
                gone, candidates = [], points ^ (1 << point)
                while candidates := around_all(balls, choices, candidates):
                    gone.append(candidates.bit_length() - 1)
                    candidates ^= 1 << gone[-1]
                dropped += gone
            for other in gone:
                points ^= 1 << other
                changed_centres |= balls[other]
        changed_points = 0
        for centre in members(changed_centres & centres):
            if not (covered := balls[centre] & points):
                centres ^= 1 << centre
            elif better := around_all(balls, covered, centres ^ (1 << centre)):
                centres ^= 1 << centre
                changed_points |= covered
                replaced.append([centre, better.bit_length() - 1])
        changed_centres = 0
        steps += [step for step in (["drop", dropped], ["force", taken], ["replace", replaced]) if step[1]]
    return Reduced(points, centres, forced, steps)


def around_all(balls: list[int], wanted: int, candidates: int) -> int:
    """Rule out candidates until the ball of the last one holds all the wanted points, or until none is left."""
    while candidates and (missed := wanted & ~balls[candidates.bit_length() - 1]):
        candidates &= balls[missed.bit_length() - 1]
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
