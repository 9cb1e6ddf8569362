"""One case of a claim, and the tally of many: what a shard of a search hands back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from proofs_check.kernel.terms import Term

#: How the free variables were dealt with.
BREAKPOINTS, SOLVER, PROVER, SAMPLED = "breakpoints", "Z3", "the prover", "sampled"


@dataclass(frozen=True)
class Case:
    """A space, a classifier if the claim has one, and values for the named points, classes and variables."""

    distances: tuple[tuple[Fraction, ...], ...] = ()
    class_count: int = 2
    labels: tuple[int, ...] | None = None
    values: Mapping[str, Fraction | Term] = field(default_factory=dict)
    #: What the user's own space calls its points.
    names: tuple[str, ...] | None = None

    def simplicity(self) -> tuple[Fraction, ...]:
        """Fewer points are simpler, then a smaller diameter, then a smaller sum of distances."""
        flat = [distance for row in self.distances for distance in row]
        whole = all(distance.denominator == 1 for distance in flat)
        return Fraction(len(self.distances)), Fraction(not whole), max(flat), sum(flat, Fraction(0))


@dataclass(frozen=True)
class Finding:
    """A case worth reporting. Of two, the one with the lower rank is kept."""

    rank: tuple[Fraction, ...]
    case: Case


@dataclass(frozen=True)
class Tally:
    #: Spaces that were searched in full, or queries of the solver.
    spaces: int = 0
    #: Admissible cases, where a variable does not multiply the count; and where each of its samples does.
    cases: int = 0
    samples: int = 0
    #: Cases, or queries of the solver, that could be neither confirmed nor refuted.
    undecided: int = 0
    #: Spaces that a random search tried past the exhaustive range.
    tried: int = 0
    methods: frozenset[str] = frozenset()
    refutation: Finding | None = None
    undefined: Finding | None = None
    tightest: Finding | None = None

    def __add__(self, later: "Tally") -> "Tally":
        return Tally(
            self.spaces + later.spaces,
            self.cases + later.cases,
            self.samples + later.samples,
            self.undecided + later.undecided,
            self.tried + later.tried,
            self.methods | later.methods,
            _better(self.refutation, later.refutation),
            _better(self.undefined, later.undefined),
            _better(self.tightest, later.tightest),
        )

    def findings(self) -> "Tally":
        """What was found, with nothing counted."""
        return Tally(refutation=self.refutation, undefined=self.undefined, tightest=self.tightest)


def failure(case: Case) -> Finding:
    return Finding(case.simplicity(), case)


def _better(first: Finding | None, later: Finding | None) -> Finding | None:
    return later if first is None or (later is not None and later.rank < first.rank) else first
