"""A Boolean function of the signs of real-valued functions, and its margins on a sample."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from exactwidth.learning.combiners import Bits, Combination, combiner
from exactwidth.learning.outputs import Outputs
from finite_spaces.api.numbers import Distance, exact, exact_distance
from proofs_check.errors import InputError


@dataclass(frozen=True)
class _Perceptrons:
    """Each unit's weights, followed by minus its threshold if any unit has one."""

    weights: tuple[tuple[Fraction, ...], ...]
    features: int

    @property
    def folded(self) -> bool:
        return len(self.weights[0]) > self.features


class Committee:
    """h(x) = g(sgn f_1(x), ..., sgn f_k(x)), where sgn is 1 from 0 upwards and otherwise 0.

    `combine` is g: "majority" (ties go to 1), "and", "or", "xor", an expression such as "h1 and not h2", a truth table
    from votes 00...0 to 11...1, or a function of k votes. `names` replaces h1, h2, ... in an expression.

    >>> committee = Committee([lambda x: x - 1, lambda x: 4 - x], "h1 and h2")
    >>> committee.margins([0, 2, 3.5], [0, 1, 1]).error([1, 1])
    Fraction(1, 3)
    """

    def __init__(
        self,
        functions: Sequence[Callable[[Any], object]] | _Perceptrons,
        combine: Combination = "majority",
        names: Sequence[str] | None = None,
    ) -> None:
        self._units = functions
        count = len(functions.weights if isinstance(functions, _Perceptrons) else functions)
        self.names = tuple(names or (f"h{number}" for number in range(1, count + 1)))
        if not count or len(set(self.names)) != count or len(self.names) != count:
            raise InputError("a committee needs at least one unit, and a name of its own for each")
        self._combine = combiner(combine, self.names)

    @classmethod
    def of_perceptrons(
        cls,
        weights: Iterable[Iterable[object]],
        thresholds: Iterable[object] | None = None,
        combine: Combination = "majority",
        names: Sequence[str] | None = None,
    ) -> Committee:
        """Unit i votes 1 where <weights[i], x> >= thresholds[i].

        The bounds are about weights of length 1 and no threshold. So if there are thresholds, x gains a last coordinate
        1 and the weights a last entry -threshold; and f_i is <w, x>/|w| in those coordinates.
        """
        try:
            units = [[exact(w, f"a weight of unit {i}") for w in unit] for i, unit in enumerate(weights, 1)]
            limits = [exact(t, "a threshold") for t in ([0] * len(units) if thresholds is None else thresholds)]
        except TypeError:
            raise InputError("give one row of weights for each unit, and a list of thresholds") from None
        if not units or not units[0] or len({len(unit) for unit in units}) > 1 or len(limits) != len(units):
            raise InputError("give at least one unit, the same number of weights for each, and one threshold for each")
        features = len(units[0])
        if any(limits):
            units = [[*unit, -limit] for unit, limit in zip(units, limits, strict=True)]
        for number, unit in enumerate(units, 1):
            if not any(unit):
                raise InputError(f"unit {number} has only zero weights, so it has no margin; remove it")
        return cls(_Perceptrons(tuple(map(tuple, units)), features), combine, names)

    def __repr__(self) -> str:
        return f"<Committee of {', '.join(self.names)}>"

    def votes(self, examples: Any) -> Bits:
        """A row for each example, with a column for each unit."""
        return self._outputs(examples).signs.T

    def predict(self, examples: Any) -> Bits:
        return self._combine(self.votes(examples))

    def margins(self, examples: Any, labels: ArrayLike) -> Margins:
        """The committee on a sample, whose labels are 0 and 1."""
        outputs, truth = self._outputs(examples), np.asarray(labels)
        if truth.shape != (len(outputs),):
            raise InputError(f"there are {len(outputs)} examples but {truth.size} labels; give one label to each")
        if truth.dtype != bool and len(odd := np.flatnonzero((truth != 0) & (truth != 1))):
            raise InputError(f"the label of example {odd[0] + 1} is {truth[odd[0]]}; a committee's labels are 0 and 1")
        folded = self._units.folded if isinstance(self._units, _Perceptrons) else None
        return Margins(outputs, self._combine(outputs.signs.T) == truth.astype(bool, copy=False), folded)

    def _outputs(self, examples: Any) -> Outputs:
        if isinstance(self._units, _Perceptrons):
            return Outputs(examples, self._units.weights, self._units.features)
        # The value of function i is a linear unit, with weights of length 1, of the row of all their values.
        count = len(self._units)
        rows = examples.to_numpy() if hasattr(examples, "to_numpy") else examples
        values = [
            [exact(function(x), f"function {i} at example {j}") for i, function in enumerate(self._units, 1)]
            for j, x in enumerate(rows, 1)
        ]
        return Outputs(values, [[Fraction(i == j) for j in range(count)] for i in range(count)], count)


@dataclass(frozen=True, eq=False, repr=False)
class Margins:
    """A committee on a sample. `correct` tells which examples it classifies correctly."""

    outputs: Outputs
    correct: Bits
    #: Whether thresholds were folded into the weights; None if the units are not perceptrons.
    folded: bool | None

    def __len__(self) -> int:
        return len(self.correct)

    def __repr__(self) -> str:
        return f"<Margins on {len(self)} examples, sample error {self.sample_error}>"

    @property
    def units(self) -> int:
        return len(self.outputs.signs)

    @property
    def sample_error(self) -> Fraction:
        return 1 - Fraction(int(np.count_nonzero(self.correct)), len(self))

    @property
    def smallest(self) -> tuple[Distance, ...]:
        """For each unit, the least |f_i(x)| on the sample."""
        return tuple(self.outputs.smallest(unit) for unit in range(self.units))

    def values(self, example: int) -> tuple[Distance, ...]:
        """f_1(x), ..., f_k(x) at the example in this position."""
        signs = self.outputs.signs[:, example]
        return tuple(self.outputs.depth(unit, example) * (1 if sign else -1) for unit, sign in enumerate(signs))

    def error(self, gamma: object) -> Fraction:
        """The share of examples that are misclassified, or have |f_i(x)| < gamma[i] for some unit, outvoted or not.

        One number serves for all the units.
        """
        good = self.correct.copy()
        for unit, margin in enumerate(margin_vector(gamma, self.units)):
            good &= self.outputs.reaches(unit, margin)
        return 1 - Fraction(int(np.count_nonzero(good)), len(self))


def margin_vector(gamma: object, units: int) -> tuple[Distance, ...]:
    given = list(gamma) if isinstance(gamma, Iterable) and not isinstance(gamma, str) else [gamma]
    if len(given) not in (1, units):
        raise InputError(f"there are {len(given)} margins for {units} units; give one for each, or one for all")
    margins = tuple(exact_distance(margin, "gamma") for margin in given)
    if min(margins) <= 0:
        raise InputError(f"the margin {min(margins)} is not positive; give margins above 0")
    return margins * (units // len(margins))
