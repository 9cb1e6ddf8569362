"""What an audit returns: an outcome for each step, and for each theorem what it rests on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

from exactwidth.audits.steps import FAILED, HOLDING, TRUSTED, VERDICTS, Paper, Step
from exactwidth.audits.support import Support, dependencies, find_supports, reached
from proofs_check.kernel.terms import Term
from proofs_check.notation import reading, to_plain

if TYPE_CHECKING:
    from exactwidth.conjectures import SearchResult
    from proofs_check.algebra import Repair
    from proofs_check.api.verdicts import Result

Answer: TypeAlias = "Result | SearchResult"
#: What a finding touches, the gravest first: a theorem's statement, only its proof, or no theorem at all.
TOUCHES = ("statement", "proof", "aside")


@dataclass(frozen=True)
class Link:
    """One link of a chain, or its two ends. A chain that holds as a whole lends its answer to every link."""

    statement: Term
    where: str
    answer: Answer
    number: int = 0  # in its chain, from 1
    latex: str = ""  # as a manuscript's author typed it

    @property
    def verdict(self) -> str:
        return self.answer.verdict

    def to_json(self) -> dict[str, Any]:
        answer = self.answer.to_json()
        shared = {key: answer.get(key) for key in ("verdict", "evidence", "witness", "sides")}
        return {"reading": to_plain(self.statement), "where": self.where, "latex": self.latex or None, **shared}


@dataclass(frozen=True)
class Outcome:
    """What became of a step. `answer` gave the verdict, and is None if the step is cited, argued or unread.

    `ends` is what came of the two ends of a chain in which a link fails. `proposed_repair` mends the whole claim.
    """

    step: Step
    answer: Answer | None = None
    links: tuple[Link, ...] = ()
    ends: Link | None = None
    proposed_repair: Repair | None = None

    @property
    def id(self) -> str:
        return self.step.id

    @property
    def verdict(self) -> str:
        if self.answer is None:
            return self.step.trusted or "unknown"
        return "unknown" if self.step.unread and self.answer.verdict in HOLDING else self.answer.verdict

    @property
    def evidence(self) -> str | None:
        return None if self.answer is None else self.answer.evidence

    @property
    def witness(self) -> dict[str, Any] | None:
        return None if self.answer is None else self.answer.to_json()["witness"]

    @property
    def reading(self) -> str | None:
        if self.step.conjecture is not None:
            return self.step.conjecture.reading()
        return None if self.step.claim is None else reading(self.step.claim)

    @property
    def differs(self) -> bool:
        """Whether the step was decided, and not as its `expect` says."""
        expected = HOLDING if self.step.expect is None else (self.step.expect,)
        return self.verdict not in (*expected, *TRUSTED, "unknown")

    @property
    def certificates(self) -> dict[str, dict[str, Any]]:
        """The certificate of the whole claim under "", or else of each proved part, under `link-N` or `ends`."""
        whole = getattr(self.answer, "certificate", None)
        if whole is not None and (self.verdict == "vacuous" or all(link.answer is self.answer for link in self.links)):
            return {"": whole}
        parts = {f"link-{link.number}": link for link in self.links} | {"ends": self.ends}
        found = {name: getattr(part.answer, "certificate", None) for name, part in parts.items() if part}
        return {name: certificate for name, certificate in found.items() if certificate is not None}

    def to_json(self) -> dict[str, Any]:
        step = self.step
        return {
            "id": step.id,
            "where": step.where,
            "kind": step.kind,
            "verdict": self.verdict,
            "expected": step.expect,
            "differs": self.differs,
            "evidence": None,
            "witness": None,
            **({step.trusted: step.reason} if step.trusted else {}),
            **({} if self.answer is None else self.answer.to_json()),
            **({"reason": step.fault} if step.fault else {}),
            **({"verdict": self.verdict} if step.unread else {}),
            "reading": self.reading,
            "latex": step.latex or None,
            "links": [link.to_json() for link in self.links],
            "ends": self.ends and self.ends.to_json(),
            "repairs": step.repairs,
            "generalises": step.generalises,
            "changes": step.changes or None,
            "uses": list(step.uses),
            "proposed_repair": self.proposed_repair and self.proposed_repair.to_json(),
            "note": step.note or None,
            "warnings": list(step.warnings),
        }

    def __repr__(self) -> str:
        return f"<{self.id}: {self.verdict}>"

    def _repr_html_(self) -> str:
        from exactwidth.report.html.audits import step_fragment

        return step_fragment(self)


@dataclass(frozen=True, repr=False)
class PaperAudit:
    """The outcomes of a paper's steps in their order: all of them, or those that were chosen."""

    paper: Paper
    steps: tuple[Outcome, ...]

    @property
    def title(self) -> str:
        return self.paper.title

    @cached_property
    def by_id(self) -> Mapping[str, Outcome]:
        return {outcome.id: outcome for outcome in self.steps}

    @cached_property
    def repairs(self) -> Mapping[str, list[Outcome]]:
        """For each id that some step `repairs`, the outcomes of those steps."""
        found: dict[str, list[Outcome]] = {}
        for outcome in self.steps:
            if outcome.step.repairs is not None:
                found.setdefault(outcome.step.repairs, []).append(outcome)
        return found

    @cached_property
    def theorems(self) -> tuple[Support, ...]:
        return find_supports(self.paper.steps, {outcome.id: outcome.verdict for outcome in self.steps})

    @cached_property
    def findings(self) -> tuple[Outcome, ...]:
        """The steps that fail, and the gaps: steps that are not run, and that another step has to repair."""
        return tuple(outcome for outcome in self.steps if outcome.step.kind != "misprint" and self._is_fault(outcome))

    @cached_property
    def ranked(self) -> Mapping[str, tuple[Outcome, ...]]:
        """The findings by what they touch. One that leaves a theorem open touches its statement."""
        steps = self.paper.steps
        under = reached(dependencies(steps), (step.id for step in steps if step.kind == "theorem"))
        unmended = {name for support in self.theorems for name in support.open}

        def touches(step: Step) -> str:
            if step.changes or step.kind == "theorem" or step.id in unmended:
                return "statement"
            return "proof" if step.id in under else "aside"

        return {rank: tuple(each for each in self.findings if touches(each.step) == rank) for rank in TOUCHES}

    @cached_property
    def misprints(self) -> tuple[Outcome, ...]:
        return tuple(each for each in self.steps if each.step.kind == "misprint" and each.verdict in FAILED + TRUSTED)

    @property
    def counts(self) -> dict[str, int]:
        counts = Counter(outcome.verdict for outcome in self.steps)
        return {verdict: counts[verdict] for verdict in (*VERDICTS[::-1], *TRUSTED) if counts[verdict]}

    def _is_fault(self, outcome: Outcome) -> bool:
        return outcome.verdict in FAILED or (outcome.verdict in TRUSTED and outcome.id in self.repairs)

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.paper.name,
            "title": self.title,
            "counts": self.counts,
            "findings": [outcome.id for outcome in self.findings],
            "ranked": {rank: [outcome.id for outcome in found] for rank, found in self.ranked.items()},
            "misprints": [outcome.id for outcome in self.misprints],
            "theorems": [support.to_json() for support in self.theorems],
            "basis": {support.theorem: support.basis_to_json() for support in self.theorems},
            "steps": [outcome.to_json() for outcome in self.steps],
            "unmarked": [vars(display) for display in self.paper.unmarked],
        }

    def __repr__(self) -> str:
        return f"<{self.title}: {', '.join(f'{count} {verdict}' for verdict, count in self.counts.items())}>"

    def _repr_html_(self) -> str:
        return Audit((self,))._repr_html_()


@dataclass(frozen=True, repr=False)
class Audit:
    papers: tuple[PaperAudit, ...]

    def __iter__(self) -> Iterator[Outcome]:
        return (outcome for paper in self.papers for outcome in paper.steps)

    def step(self, id: str) -> Outcome:
        """The outcome with this id, in the first paper that has one."""
        for paper in self.papers:
            if id in paper.by_id:
                return paper.by_id[id]
        raise KeyError(id)

    @property
    def exit_code(self) -> int:
        """2 if a step is unread, else 1 if a verdict differs from its `expect`, else 3 if one is unknown, else 0."""
        if any(outcome.step.fault for outcome in self):
            return 2
        if any(outcome.differs for outcome in self):
            return 1
        return 3 if any(outcome.verdict == "unknown" for outcome in self) else 0

    def to_json(self) -> dict[str, Any]:
        return {"papers": [paper.to_json() for paper in self.papers]}

    def __repr__(self) -> str:
        return "\n".join(map(repr, self.papers))

    def _repr_html_(self) -> str:
        from exactwidth.report.html.audits import audit_fragment

        return audit_fragment(self)
