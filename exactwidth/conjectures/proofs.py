"""The attempt to prove a conjecture for every metric space, which a search reports beside its finite verdict."""

from dataclasses import dataclass
from typing import Any

from exactwidth.conjectures.language.conjecture import Conjecture
from exactwidth.conjectures.language.general import Untranslatable, in_general
from proofs_check.api.verdicts import Result
from proofs_check.deadline import Deadline


@dataclass(frozen=True)
class GeneralProof:
    """The verdict is proved or unknown. It never changes that of the search."""

    verdict: str
    #: The spaces and classifiers that the proof covers, in words.
    scope: str | None = None
    #: The prover's answers: that each extreme ranges over something where that is in doubt, and last the claim itself.
    results: tuple[Result, ...] = ()
    #: Why there is no proof.
    note: str | None = None

    @property
    def evidence(self) -> str | None:
        """`certificate` if the kernel replayed every part, or `solver` if one rests on Z3."""
        kinds = {result.evidence for result in self.results}
        return None if not kinds else "certificate" if kinds == {"certificate"} else "solver"

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "evidence": self.evidence,
            "scope": self.scope,
            "claims": [result.reading for result in self.results],
            "note": self.note,
        }


def prove_in_general(conjecture: Conjecture, seconds: float) -> GeneralProof:
    from proofs_check.api.verdicts import decide

    try:
        general = in_general(conjecture)
    except Untranslatable as error:
        return GeneralProof("unknown", note=f"the prover cannot take {error.part}")
    deadline, results = Deadline.after(seconds), []
    for claim in general.claims:
        if (left := deadline.left()) <= 0 or (result := decide(claim, left)).verdict != "proved":
            return GeneralProof("unknown", note=f"no proof was found in {seconds:g} s")
        results.append(result)
    return GeneralProof("proved", general.scope, tuple(results))
