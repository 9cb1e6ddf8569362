"""What a referee reads first: how grave an audit's findings are, and how far its theorems rest on proofs."""

from __future__ import annotations

from exactwidth.audits.results import Outcome, PaperAudit
from exactwidth.audits.steps import HOLDING, TRUSTED
from exactwidth.audits.support import Support
from exactwidth.report.descriptions import FEW_STEPS, some
from finite_spaces.api.numbers import counted

#: The report of a longer audit folds away what is minor and mended.
MANY_STEPS = 20
HEADINGS = {
    "statement": "Findings that touch a statement",
    "proof": "Findings inside proofs",
    "aside": "Findings outside the proofs",
}
_COUNTED = {"statement": "touching a theorem's statement", "proof": "inside a proof", "aside": "outside the proofs"}


def has_summary(paper: PaperAudit) -> bool:
    return len(paper.steps) > FEW_STEPS


def is_long(paper: PaperAudit) -> bool:
    return len(paper.steps) > MANY_STEPS


def groups(paper: PaperAudit) -> list[tuple[str, tuple[Outcome, ...]]]:
    """The findings under their headings, the gravest first. Only a long audit with theorems has several."""
    if is_long(paper) and paper.theorems:
        return [(HEADINGS[rank], found) for rank, found in paper.ranked.items()]
    return [("Findings", tuple(outcome for found in paper.ranked.values() for outcome in found))]


def mending(paper: PaperAudit, outcome: Outcome) -> list[Outcome]:
    """The repairs of a step that hold, or are cited or argued."""
    return [repair for repair in paper.repairs.get(outcome.id, ()) if repair.verdict in HOLDING + TRUSTED]


def is_minor(paper: PaperAudit, outcome: Outcome) -> bool:
    """Whether a fault was expected, leaves every statement alone, and needs nothing more from the reader."""
    is_mended = bool(mending(paper, outcome)) or (outcome.answer is None and outcome in paper.misprints)
    return (
        is_mended and outcome.verdict != "unknown" and not outcome.differs and outcome not in paper.ranked["statement"]
    )


def gravity(paper: PaperAudit) -> str:
    ranks = [f"{len(found)} {_COUNTED[rank]}" for rank, found in paper.ranked.items() if found and paper.theorems]
    detail = f" ({', '.join(ranks)})" if ranks else ""
    return f"{counted(len(paper.findings), 'finding')}{detail} and {counted(len(paper.misprints), 'misprint')}."


def consequence(paper: PaperAudit, outcome: Outcome) -> str:
    """What a finding does to the statements that it touches."""
    if outcome.step.changes:
        return outcome.step.changes
    if outcome.step.kind == "theorem":
        return f"As stated, the theorem is {outcome.verdict}." if outcome.answer else "The theorem needs a repair."
    places = [paper.by_id[each.theorem].step.where for each in paper.theorems if outcome.id in each.open]
    return f"It has no repair that stands, and is needed by {_listed(places)}."


def proved_theorems(paper: PaperAudit) -> str:
    """Which theorems rest on proofs alone; nothing if the audit has no theorems."""
    if not paper.theorems:
        return ""
    found = [support for support in paper.theorems if support.rests_on_proofs]
    places = f" ({_listed([paper.by_id[support.theorem].step.where for support in found])})" if found else ""
    repaired = ", once repaired," if any(support.repaired for support in found) else ""
    count = f"{len(found)} of {counted(len(paper.theorems), 'theorem')}"
    return f"Resting{repaired} only on proved steps and named citations: {count}{places}."


def unproved(paper: PaperAudit, support: Support) -> list[tuple[str, list[str]]]:
    """The ids under a theorem that are only checked, only argued, or cited, each kind with its verdict."""
    kinds = (("checked", support.unproved), ("argued", support.unproved), ("cited", support.trusted))
    found = [(verdict, [name for name in names if paper.by_id[name].verdict == verdict]) for verdict, names in kinds]
    return [(verdict, names) for verdict, names in found if names]


def _listed(places: list[str]) -> str:
    return "; ".join(places) if len(places) <= 12 else some(places)
