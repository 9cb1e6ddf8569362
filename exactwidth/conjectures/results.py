"""What a search returns."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from exactwidth.conjectures.backends.columns import kind_for
from exactwidth.conjectures.language.conjecture import Conjecture
from exactwidth.conjectures.proofs import GeneralProof, prove_in_general
from exactwidth.conjectures.values import Value, as_term, in_notation, is_term
from finite_spaces import FiniteSpace
from finite_spaces.api.enumeration import essential_edges
from proofs_check.kernel.terms import Term
from proofs_check.notation import to_plain

OUT_OF_TIME = "the time limit was reached"
#: A set of points, which count from 0.
Points: TypeAlias = frozenset[Fraction]


@dataclass(frozen=True)
class Comparison:
    """The link of a claim that decides a case, with the values of its sides."""

    link: Term
    left: Value | Points
    relation: str
    right: Value | Points
    #: How the sides really compare: "<", "==" or ">", or None if that is not known. Of sets it may also be "!=", "in",
    #: "not in", "within" or "not within".
    order: str | None = None
    #: Whether the claim has more to it than this link.
    is_part: bool = False
    #: What the variables of the binders around the link stand for.
    bound: tuple[tuple[str, str], ...] = ()
    #: The same, with points called as a listed space calls them.
    bound_by_name: tuple[tuple[str, str], ...] = ()

    def to_json(self) -> dict[str, Any]:
        sides = {"left": written(self.left), "relation": self.order or self.relation, "right": written(self.right)}
        return {"link": to_plain(self.link), **sides, "bound": dict(self.bound)}


@dataclass(frozen=True)
class Witness:
    """One case of a claim, as the reference evaluator found it."""

    distances: tuple[tuple[Fraction, ...], ...]
    #: The class of each point, from 1, if the claim has a classifier.
    labels: tuple[int, ...] | None
    #: The named points (from 0) and classes as ints, and the variables as Fractions or closed terms.
    values: Mapping[str, int | Fraction | Term]
    #: Which of the values are points.
    points: tuple[str, ...] = ()
    class_count: int | None = None
    comparison: Comparison | None = None
    #: The values of the claim's distances, widths and covers; and the part that has none, if it is undefined.
    measures: tuple[tuple[Term, Value | Points], ...] = ()
    culprit: Term | None = None
    #: What a listed space calls its points.
    names: tuple[str, ...] | None = None

    @cached_property
    def edges(self) -> tuple[tuple[int, int, Fraction], ...]:
        """The fewest weighted edges whose shortest paths are the distances."""
        bottom = math.lcm(*(distance.denominator for row in self.distances for distance in row))
        matrix = np.array([[int(distance * bottom) for distance in row] for row in self.distances], object)
        matrix = matrix.astype(kind_for(2 * matrix.max()))
        return tuple((i, j, self.distances[i][j]) for i, j in essential_edges(matrix))

    @property
    def space(self) -> FiniteSpace:
        import networkx as nx

        graph = nx.empty_graph(len(self.distances))
        graph.add_weighted_edges_from(self.edges)
        return FiniteSpace.from_graph(graph)

    def to_json(self) -> dict[str, Any]:
        optional = {
            "labels": self.labels and list(self.labels),
            "class_count": self.class_count,
            "sides": self.comparison and self.comparison.to_json(),
            "undefined": self.culprit and to_plain(self.culprit),
            "names": self.names and list(self.names),
        }
        return {
            "distances": [list(map(written, row)) for row in self.distances],
            "edges": [[i, j, written(weight)] for i, j, weight in self.edges],
            "values": {
                name: value if isinstance(value, int) else written(value) for name, value in self.values.items()
            },
            "measures": {to_plain(term): written(value) for term, value in self.measures},
        } | {key: value for key, value in optional.items() if value is not None}


@dataclass(frozen=True)
class SearchResult:
    """The verdict is checked, refuted, undefined or unknown. A finite search never proves; `proof` may."""

    verdict: str
    #: For `checked`: "solver" if the answer rests on Z3, "samples" if a variable was only sampled, else "enumeration".
    evidence: str | None
    reading: str
    #: What was searched, in words.
    scope: str
    #: How many cases met the hypotheses; None over all real metrics.
    cases: int | None
    witness: Witness | None = None
    tightest: Witness | None = None
    #: Why the verdict is unknown, or what a witness leaves open.
    note: str | None = None
    #: The claim as it was read, unless it is a Python predicate.
    conjecture: Conjecture | None = None
    #: The seconds that `proof` may take.
    proof_timeout: float = field(default=0, compare=False, repr=False)

    @cached_property
    def proof(self) -> GeneralProof | None:
        """For a checked claim, the attempt to prove it for every metric space, made when it is first asked for."""
        if self.verdict != "checked" or self.conjecture is None or not self.proof_timeout:
            return None
        return prove_in_general(self.conjecture, self.proof_timeout)

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "evidence": self.evidence,
            "reading": self.reading,
            "scope": self.scope,
            "cases": self.cases,
            "witness": self.witness and self.witness.to_json(),
            "tightest": self.tightest and self.tightest.to_json(),
            "note": self.note,
            "proof": self.proof and self.proof.to_json(),
        }

    def __bool__(self) -> bool:
        raise TypeError('a result is neither true nor false; test result.verdict == "checked"')


def written(value: Value | Points, names: Sequence[str] | None = None) -> str:
    """A value in the plain notation, or inf, -inf or undefined. A set lists its points, by their `names` if given."""
    if isinstance(value, frozenset):
        return f"{{{', '.join(names[int(point)] if names else str(point) for point in sorted(value))}}}"
    if isinstance(value, float):
        return "inf" if value == math.inf else "-inf"
    return to_plain(in_notation(as_term(value))) if isinstance(value, Fraction) or is_term(value) else "undefined"
