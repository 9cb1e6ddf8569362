"""Symmetries of a covering problem, found by colouring its rows and columns until each has a colour of its own."""

import numpy as np

from finite_spaces.storage import Array

_MODULUS = 2**31 - 1
_MAX_COST = 300_000


def symmetries_moving(incidence: Array, column: int) -> tuple[list[Array], list[int], float]:
    """Permutations of the columns that preserve the set of rows, the orbit of `column`, and the cost of the search.

    The search does not backtrack, so it may miss some. All that it returns are true symmetries.
    """
    colouring = _Colouring(incidence)
    stable = colouring.refined(np.zeros(incidence.shape[1]))
    rows = _row_set(incidence)
    found: list[Array] = []
    orbit, failures = [column], 0
    model = None
    for image in np.flatnonzero(stable == stable[column]).tolist():
        if image in orbit or failures > 3 or colouring.cost > _MAX_COST:
            continue
        model = colouring.discrete(stable, column) if model is None else model
        permutation = np.empty(len(stable), dtype=np.intp)
        permutation[model.argsort()] = colouring.discrete(stable, image).argsort()
        if permutation[column] != image or _row_set(incidence[:, permutation]) != rows:
            failures += 1
            continue
        found.append(permutation)
        for member in orbit:
            orbit += {int(other[member]) for other in found}.difference(orbit)
    return found, orbit, colouring.cost


def _row_set(incidence: Array) -> set[bytes]:
    return {row.tobytes() for row in np.packbits(incidence, axis=1)}


class _Colouring:
    """Colours are integers below 2^31 held in doubles, whose sums are exact in any order."""

    def __init__(self, incidence: Array) -> None:
        self._matrix = incidence.astype(float)
        self.cost = 200.0

    def refined(self, colours: Array) -> Array:
        """Recolour each column by the colours two steps from it, until no class splits."""
        classes = 0
        while classes < (classes := len(set(colours.tolist()))) < len(colours):
            colours = _mixed(_mixed(self._matrix @ colours) @ self._matrix + 3 * colours)
            self.cost += 40 + self._matrix.size / 2000
        return colours

    def discrete(self, colours: Array, column: int) -> Array:
        """Single out `column`, then the first of the least shared colour, and so on until all colours differ."""
        for _ in colours:
            colours = colours.copy()
            colours[column] += 1
            colours = self.refined(_mixed(colours))
            _, firsts, sizes = np.unique(colours, return_index=True, return_counts=True)
            if sizes.max() == 1 or self.cost > _MAX_COST:
                break
            column = firsts[sizes.argmax()]
        return colours


def _mixed(values: Array) -> Array:
    residues = values.astype(np.int64) % _MODULUS + 12345
    return (residues * residues % _MODULUS * residues % _MODULUS).astype(float)
