"""A model's numbers and its finite probability space, which is a product of independent coins."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from proofs_check.kernel.terms import Term
from proofs_check.refute.models.circuits import Circuit, NoModel
from proofs_check.refute.models.shapes import Shape

#: The face that each coin shows. Coin 0 is shared by whatever is not declared independent.
Outcome: TypeAlias = tuple[int, ...]

#: Any further independent quantity is a constant, so that the space has at most 32 outcomes.
MOST_COINS = 5


@dataclass
class Parameters:
    """The numbers that a search may choose, and the conditions under which they make a model."""

    circuit: Circuit
    shape: Shape
    labels: dict[str, str] = field(default_factory=dict)  # by the variable's name
    integers: set[str] = field(default_factory=set)
    conditions: list[Term] = field(default_factory=list)
    _known: dict[str, Term] = field(default_factory=dict)

    def get(self, label: str, whole: bool = False) -> Term:
        if label in self.shape.fixed:
            if whole and self.shape.fixed[label].denominator > 1:
                raise NoModel
            return self.circuit.number(self.shape.fixed[label])
        if label not in self._known:
            name = f"p{len(self._known)}"
            self._known[label], self.labels[name] = self.circuit.variable(name), label
            self.integers.update([name] if whole else [])
        return self._known[label]

    def signed(self, term: Term, relation: str) -> Term:
        self.require(self.circuit.compare(term, relation, self.circuit.zero))
        return term

    def require(self, condition: Term) -> None:
        """Each is listed once, so that the screen can tell whether a question has added any."""
        if not any(known is condition for known in self.conditions):
            self.conditions.append(condition)

    def chances(self, weights: list[Term]) -> list[Term]:
        """These probabilities, and the one that makes them add up to 1. All are positive."""
        last = self.circuit.op("-", self.circuit.one, self.circuit.total(weights))
        return [self.signed(chance, ">") for chance in (*weights, last)]


class Space:
    def __init__(self, parameters: Parameters, is_random: bool) -> None:
        self.parameters, self.shape = parameters, parameters.shape
        self.coins = tuple(self.shape.coins)
        faces = self.shape.outcomes if is_random else 1
        self.faces = (1, *[min(faces, 3 if len(self.coins) < 3 else 2)] * len(self.coins)) if self.coins else (faces,)
        self.outcomes: list[Outcome] = list(itertools.product(*map(range, self.faces)))

    def coin(self, label: str) -> int | None:
        """The coin of an independent quantity, or None if it is a constant. A new coin counts from the next pass."""
        if label not in self.shape.coins and len(self.shape.coins) < MOST_COINS:
            self.shape.coins.append(label)
        return self.coins.index(label) + 1 if label in self.coins else None

    @cached_property
    def face_chances(self) -> list[list[Term]]:
        return [self._face_chances(name, n) for name, n in zip(("", *self.coins), self.faces, strict=True)]

    def _face_chances(self, coin: str, faces: int) -> list[Term]:
        if self.shape.uniform:
            return [self.parameters.circuit.number(Fraction(1, faces))] * faces
        family = coin.partition("[")[0] if self.shape.identical else coin
        return self.parameters.chances([self.parameters.get(f"chance {family} {face}") for face in range(faces - 1)])

    @cached_property
    def chances(self) -> list[Term]:
        """Of each outcome."""
        total = self.parameters.circuit.total
        return [total((row[face] for row, face in zip(self.face_chances, o, strict=True)), "*") for o in self.outcomes]
