"""A region is a list of hypotheses in normal form, with everything that the search has cached about it."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from proofs_check.kernel.polynomials import Atom, Poly
from proofs_check.kernel.scopes import Scope
from proofs_check.kernel.terms import Claim
from proofs_check.search.facts import Hypothesis
from proofs_check.search.samples import Samples, draw


@dataclass
class World:
    """What one search shares: the claim, whose declarations give meaning to sequences and functions, and its tables."""

    claim: Claim
    strict: bool = False
    effort: int | None = None  # what is left to the question that the oracle is answering
    regions: dict[tuple[Hypothesis, ...], Region] = field(default_factory=dict)
    cache: dict[object, Any] = field(default_factory=dict)

    def region(self, facts: tuple[Hypothesis, ...]) -> Region:
        if facts not in self.regions:
            self.regions[facts] = Region(self, facts)
        return self.regions[facts]


@dataclass(eq=False)
class Region:
    """Each fact is p > 0, p >= 0, p == 0 or p != 0."""

    world: World = field(repr=False)
    facts: tuple[Hypothesis, ...]
    cache: dict[object, Any] = field(default_factory=dict, repr=False)

    @cached_property
    def scope(self) -> Scope:
        """What the kernel knows of this region without any step."""
        scope = Scope()
        for p, sign in self.facts:
            scope.learn(p, sign)
        return scope

    @cached_property
    def samples(self) -> Samples:
        return draw(self.facts)

    @cached_property
    def terms(self) -> tuple[Poly, ...]:
        return tuple(p for p, _ in self.facts)

    @cached_property
    def variables(self) -> frozenset[Atom]:
        return frozenset().union(*(p.variables for p in self.terms))
