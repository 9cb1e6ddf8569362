"""Facts that the search believes, each with a recipe for convincing the kernel. Only a proof's recipes run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from proofs_check.kernel.polynomials import Poly, Rational
from proofs_check.kernel.signs import Sign, flip

if TYPE_CHECKING:
    from proofs_check.prover.engine.writer import Writer

Recipe: TypeAlias = "Callable[[Writer], object]"
Hypothesis: TypeAlias = tuple[Poly, Sign]
Products: TypeAlias = Sequence[Sequence[tuple[Poly, Rational]]]


@dataclass(frozen=True, slots=True)
class Fact:
    """After the premises are shown and the recipe has run, the kernel knows that p has this sign."""

    p: Poly
    sign: Sign
    premises: Sequence[Fact] = ()
    recipe: Recipe | None = None

    def negated(self) -> Fact:
        return Fact(-self.p, flip(self.sign), (self,))


def by_rule(p: Poly, sign: Sign, premises: Sequence[Fact], *step: object) -> Fact:
    return Fact(p, sign, premises, lambda w: w.step(*step))


def combined(p: Poly, sign: Sign, premises: Sequence[Fact], products: Products) -> Fact:
    """p is the sum of the products, whose factors' signs the premises give."""
    return by_rule(p, sign, premises, "combine", p, products)


def summed(p: Poly, sign: Sign, *parts: Fact) -> Fact:
    return combined(p, sign, parts, [[(part.p, 1)] for part in parts])
