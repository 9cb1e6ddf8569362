"""Quick first bounds: a greedy cover, and a greedy set of points of which no ball holds two."""

from collections.abc import Iterable
from heapq import heapify, heappop, heapreplace

from finite_spaces.covers.bitsets import members


def greedy_cover(balls: list[int], points: int, centres: int, preferred: Iterable[int] = ()) -> list[int]:
    """Take each preferred centre that covers something new, then the one that covers most, then drop the needless."""
    chosen, left = [], points
    for centre in preferred:
        if balls[centre] & left:
            chosen.append(centre)
            left &= ~balls[centre]
    heap = [(-(balls[centre] & left).bit_count(), centre) for centre in members(centres)] if left else []
    heapify(heap)
    while left:
        promised, centre = heap[0]
        if (gain := -(balls[centre] & left).bit_count()) == promised:
            chosen.append(heappop(heap)[1])
            left &= ~balls[centre]
        else:
            heapreplace(heap, (gain, centre))
    return without_needless(balls, points, chosen)


def without_needless(balls: list[int], points: int, cover: list[int]) -> list[int]:
    """The cover without the centres, tried from the last, whose points the others cover."""
    before = [0]
    for centre in cover:
        before.append(before[-1] | balls[centre])
    kept, after = [], 0
    for i in reversed(range(len(cover))):
        if points & ~(before[i] | after):
            kept.append(cover[i])
            after |= balls[cover[i]]
    return kept


def separated_points(balls: list[int], points: int, centres: int) -> list[int]:
    """Points that share no centre, so that a cover needs one for each."""
    separated, used = [], 0
    for point in sorted(members(points), key=lambda point: (balls[point] & centres).bit_count()):
        if not balls[point] & used:
            separated.append(point)
            used |= balls[point] & centres
    return separated
