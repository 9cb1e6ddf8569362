"""A region is a list of hypotheses in normal form, with everything that the search has cached about it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from proofs_check.deadline import Deadline
from proofs_check.kernel.polynomials import Atom, Poly, cached_property
from proofs_check.kernel.scopes import Scope
from proofs_check.kernel.signs import Sign
from proofs_check.kernel.terms import Claim
from proofs_check.prover.context.facts import Hypothesis
from proofs_check.prover.context.samples import Samples, draw
from proofs_check.prover.context.shapes import is_opaque


@dataclass
class World:
    """What one search shares: the claim, whose declarations give meaning to sequences and functions, and its tables."""

    claim: Claim
    strict: bool = False
    deadline: Deadline = field(default_factory=Deadline)
    work: int = 0  # the questions that the oracle has worked on, as a clock that every machine agrees on
    effort: int | None = None  # what is left to the question that the oracle is answering
    regions: dict[tuple[Hypothesis, ...], Region] = field(default_factory=dict)
    cache: dict[object, Any] = field(default_factory=dict)

    def tick(self) -> None:
        self.work += 1
        self.deadline.check()

    def region(self, facts: tuple[Hypothesis, ...]) -> Region:
        if facts not in self.regions:
            self.regions[facts] = Region(self, facts)
        return self.regions[facts]


class _Settled(Scope):
    """A scope that learns nothing more, and so can keep its answers."""

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope.facts, scope.closed)
        self._signs: dict[Poly, Sign] = {}

    def known(self, p: Poly) -> Sign:
        if (sign := self._signs.get(p)) is None:
            sign = self._signs[p] = super().known(p)
        return sign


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
        return _Settled(scope)

    @cached_property
    def samples(self) -> Samples:
        return draw(self.facts)

    @cached_property
    def terms(self) -> tuple[Poly, ...]:
        return tuple(p for p, _ in self.facts)

    @cached_property
    def variables(self) -> frozenset[Atom]:
        return frozenset().union(*(p.variables for p in self.terms))

    def around(self, p: Poly) -> Region:
        """The facts that chains of shared variables link to p. Regions that have them in common share caches."""
        if (found := self.cache.get(p.variables)) is None:
            linked = set(p.variables)
            while more := [h for h in self.terms if h.variables & linked and h.variables - linked]:
                linked.update(*(h.variables for h in more))
            facts = tuple(h for h in self.facts if h[0].variables & linked or not h[0].variables)
            found = self.cache[p.variables] = self if any(map(is_opaque, self.terms)) else self.world.region(facts)
        return found
