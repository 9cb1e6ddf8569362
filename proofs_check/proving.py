"""`prove` for callers in Python: the verdict, with its repair and its proof in words on demand."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

from proofs_check.results import Result
from proofs_check.runtime import decide

if TYPE_CHECKING:
    from proofs_check.algebra import Repair

#: A repair is an extra, so it gets only this share of the time limit.
REPAIR_SHARE = 0.3


@dataclass(frozen=True, repr=False)
class Decision(Result):
    """A result that can go on to repair its claim or explain its proof."""

    repair_seconds: float = field(default=3, compare=False)

    @cached_property
    def repair(self) -> Repair | None:
        """A proved claim close to one that is refuted or undefined, if one is found. It is sought on first use."""
        from proofs_check import algebra

        return algebra.repair(self.claim, self, self.repair_seconds)

    def explain(self, latex: bool = False) -> str:
        """The proof in words, as `--explain` prints it, or `--explain-latex`."""
        from proofs_check.explanation import explain, explain_in_latex

        if self.certificate:
            told = (self.certificate, dict(self.claim.spellings))
            return explain_in_latex(*told) if latex else "\n".join(explain(*told))
        cause = "the proof rests on Z3" if self.verdict == "proved" else f"the claim is {self.verdict}"
        return f"There is no certificate to explain, because {cause}."


def prove(claim: Any, given: Any = (), integers: Any = (), timeout: float = 10, **options: Any) -> Decision:
    """Prove or refute a claim, given as text or as a SymPy expression, within `timeout` seconds.

    The `options` are the command's flags, such as `let`, `functions`, `log_base` and `up_to`.

    >>> prove("1 + x >= exp(x)", timeout=60).repair.description
    'it holds with <= in place of >='
    """
    result = decide.prove(claim, given, integers, timeout, **options)
    known = {each.name: getattr(result, each.name) for each in fields(result)}
    return Decision(**known, repair_seconds=REPAIR_SHARE * float(timeout))
