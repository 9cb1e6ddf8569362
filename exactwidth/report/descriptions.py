"""What there is to say about a step, in words and mathematics that the terminal, HTML and LaTeX each set."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import TypeAlias

from exactwidth.audits.results import Answer, Link, Outcome, PaperAudit
from exactwidth.audits.steps import FAILED, HOLDING, VERDICTS, Step
from exactwidth.audits.support import Support
from exactwidth.report.cases import Phrase, case_of, joined, slack_of, spelt
from finite_spaces.api.numbers import counted
from proofs_check.api.terms import conjuncts
from proofs_check.api.verdicts import Result
from proofs_check.kernel.terms import Bind, Op, Term, Var

CAVEAT = (
    "A refuted step is a fault in that step, and need not make a theorem false. A checked step holds in a finite "
    "scope, which is not a proof. No machine checked a cited or argued step, or that a theorem follows from the steps "
    "that it lists."
)
#: An audit of at most this many steps shows each one in full.
FEW_STEPS = 8
_SORT_WORDS = {"random": ("random", "random"), "events": ("event", "events"), "vectors": ("vector", "vectors")}
_SORT_WORDS |= {"matrices": ("matrix", "matrices"), "sets": ("set", "sets"), "large": ("large", "large")}
Fact: TypeAlias = tuple[str, Phrase]


@dataclass(frozen=True)
class Sections:
    """A paper's outcomes in the order of a report. A repair that is shown with its finding is in `others` as well.

    `faults` has the ids of the first three groups, which a report shows in full.
    """

    findings: tuple[Outcome, ...]
    misprints: tuple[Outcome, ...]
    undecided: tuple[Outcome, ...]
    theorems: tuple[tuple[Outcome, Support], ...]
    others: tuple[Outcome, ...]
    faults: frozenset[str]

    @property
    def others_name(self) -> str:
        return "Other steps" if self.faults or self.theorems else "Steps"


def sections(paper: PaperAudit) -> Sections:
    undecided = tuple(outcome for outcome in paper.steps if outcome.verdict == "unknown")
    theorems = tuple((paper.by_id[support.theorem], support) for support in paper.theorems)
    shown = frozenset(outcome.id for outcome in (*paper.findings, *paper.misprints, *undecided))
    others = tuple(outcome for outcome in paper.steps if outcome.id not in shown and outcome.step.kind != "theorem")
    findings = tuple(outcome for found in paper.ranked.values() for outcome in found)
    return Sections(findings, paper.misprints, undecided, theorems, others, shown)


def some(names: Sequence[str]) -> str:
    return ", ".join(names[:12]) + (f" and {len(names) - 12:,} more" if len(names) > 12 else "")


def tally(paper: PaperAudit) -> str:
    run, total = len(paper.steps), len(paper.paper.steps)
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in paper.counts.items())
    if not total:
        return "No step is marked, so nothing was checked"
    return f"{'' if run == total else f'{run:,} of '}{counted(total, 'step')}: {counts}"


def place(step: Step) -> str:
    """`where` as a heading: with a capital if it starts with a word, and not with the name of a file."""
    return step.where[0].upper() + step.where[1:] if step.where.partition(" ")[0].isalpha() else step.where


def conditions(step: Step) -> Phrase:
    """What follows "for": the named points and classes, the hypotheses, and the declarations."""
    if step.claim is None:
        return ()
    hypotheses = conjuncts(*step.claim.given)
    parts: list[Phrase] = [
        ("(", each, ")") if isinstance(each, Op | Bind) and len(hypotheses) > 1 else (each,) for each in hypotheses
    ]
    parts += [(f"{direction} ", Var(name)) for name, direction in step.claim.functions if direction]
    parts += [_declared(one, many, getattr(step.claim, field)) for field, (one, many) in _SORT_WORDS.items()]
    parts += [_declared("independent", "independent", names) for names in step.claim.independent]
    groups = [joined(filter(None, (*parts, _declared("integer", "integers", step.claim.integers))))]
    if (about := step.conjecture) is not None:
        groups[:0] = _declared("point", "points", about.points), _declared("class", "classes", about.classes)
    return spelt(joined(filter(None, groups), "; "), step.claim)


def _declared(one: str, many: str, names: Sequence[str]) -> Phrase:
    listed = joined(((Var(name),) for name in names), ",\N{NO-BREAK SPACE}")
    return (f"{one if len(names) == 1 else many}\N{NO-BREAK SPACE}", *listed) if names else ()


def faulty_links(outcome: Outcome) -> list[tuple[int, Link]]:
    """The links, numbered from 1, that were tried alone and did not hold."""
    return [
        (link.number, link)
        for link in outcome.links
        if link.verdict not in (*HOLDING, "vacuous") and link.answer is not outcome.answer
    ]


def statement(step: Step) -> Iterator[Fact]:
    if step.claim is not None and step.wording:
        yield "written", (step.wording,)
    if step.claim is not None or step.wording:
        yield "claim", spelt((step.wording if step.claim is None else step.claim.conclusion,), step.claim)
    if phrase := conditions(step):
        yield "for", phrase


def facts(outcome: Outcome) -> Iterator[Fact]:
    """Labelled phrases that follow the statement: the grounds of the verdict, then the author's remarks."""
    return ((label, spelt(phrase, outcome.step.claim)) for label, phrase in _facts(outcome))


def _facts(outcome: Outcome) -> Iterator[Fact]:
    step, answer = outcome.step, outcome.answer
    if step.latex and not faulty_links(outcome):
        yield "source", (step.latex,)
    if step.fault:
        yield "unread", (step.fault.partition("\n")[0],)
    if step.unread:
        yield "unread", (f"{', '.join(step.unread)}, which the claim above leaves out",)
    if step.reason:
        yield outcome.verdict, (step.reason,)
    if faulty := faulty_links(outcome):
        yield from _about_links(outcome, faulty)
    if answer is not None and not any(link.verdict == outcome.verdict for _, link in faulty):
        yield from grounds(answer, step.claim.conclusion if step.claim else None)
    if outcome.ends is not None:
        yield "ends", (f"{outcome.ends.verdict}, from end to end: ", outcome.ends.statement)
        if outcome.ends.verdict in FAILED:
            yield from grounds(outcome.ends.answer, outcome.ends.statement)
    if (proposal := outcome.proposed_repair) is not None:
        yield "proposal", (proposal.description + ("" if proposal.evidence == "certificate" else " (by Z3)"),)
    if outcome.differs and step.expect is not None:
        yield "expect", (f"{step.expect}, but the step is {outcome.verdict}",)
    if step.note:
        yield "note", (step.note,)
    if step.changes and outcome.verdict not in (*HOLDING, "unknown"):
        yield "changes", (step.changes,)
    yield from (("warning", (warning,)) for warning in step.warnings)


def _about_links(outcome: Outcome, faulty: list[tuple[int, Link]]) -> Iterator[Fact]:
    for number, link in faulty:
        place = "" if link.where == outcome.step.where else f" at {link.where}"
        yield f"link {number}", (f"{link.verdict}{place}: ", link.statement)
        yield from [("source", (link.latex,))] if link.latex else []
        yield from grounds(link.answer, link.statement)
    for verdict in HOLDING[::-1]:
        if numbers := [str(link.number) for link in outcome.links if link.verdict == verdict]:
            yield verdict, (f"link{'s' * (len(numbers) > 1)} {', '.join(numbers)}",)


def grounds(answer: Answer, shown: Term | None) -> Iterator[Fact]:
    """Why the answer has its verdict. `shown` is the statement that the reader has just seen."""
    case = case_of(answer, shown)
    if answer.verdict in ("refuted", "undefined"):
        yield from case
    elif answer.verdict in ("proved", "vacuous"):
        basis = "the kernel replayed its certificate" if answer.evidence == "certificate" else "Z3, with no certificate"
        if answer.verdict == "vacuous":
            yield "because", ("the hypotheses contradict each other, so the claim says nothing",)
        yield "proof", (basis,)
        if isinstance(answer, Result) and answer.assumes:
            yield "assumes", ("; ".join(answer.assumes),)
    elif answer.verdict == "checked":
        yield "scope", (scope(answer),)
        yield from [("slack", slack)] if (slack := slack_of(answer)) else []
    else:
        yield from [("scope", (answer.scope,))] if answer.scope else []
        yield from [("tried", ("; ".join(answer.tried),))] if isinstance(answer, Result) and answer.tried else []
        yield from (("closest" if index == 0 else label, phrase) for index, (label, phrase) in enumerate(case))
    remark = answer.reason if isinstance(answer, Result) else answer.note
    if remark and not (isinstance(answer, Result) and answer.verdict == "undefined"):
        yield "because" if answer.verdict == "unknown" else "caution", (remark,)


def scope(answer: Answer) -> str:
    if not answer.scope:
        return "its one case, by exact evaluation"
    basis = [counted(answer.cases, "case")] if answer.cases else []
    basis += ["with Z3"] if answer.evidence == "solver" and "Z3" not in answer.scope else []
    return f"{answer.scope} ({', '.join(basis)})" if basis else answer.scope


def standing(support: Support, outcomes: Mapping[str, Outcome]) -> str:
    """What a theorem rests on, in a sentence."""
    own = outcomes[support.theorem]
    if support.open:
        groups = {v: [n for n in support.open if n != own.id and outcomes[n].verdict == v] for v in VERDICTS}
        faults = [f"{some(names)} ({verdict})" for verdict, names in groups.items() if names]
        itself = [f"as stated it is {own.verdict}"] if own.id in support.open else []
        sentence = ", and ".join([*itself, *([f"it rests on {' and on '.join(faults)}"] if faults else [])])
        return f"{sentence[0].upper()}{sentence[1:]}."
    if not support.edges:
        return f"It is {own.verdict}, and lists no steps."
    kinds = [f"{count} {verdict}" for verdict in HOLDING[::-1] if (count := _count(support.holding, outcomes, verdict))]
    sentence = f"Every step that was run holds ({', '.join(kinds)})" if kinds else "No step under it holds by machine"
    if support.repaired:
        sentence += f" after {counted(len(support.repaired), 'repair')}"
    if support.trusted:
        return f"{sentence}; it rests on {counted(len(support.trusted), 'cited or argued step')}."
    return sentence.replace("step that was run", "listed step") + "."


def _count(names: Iterable[str], outcomes: Mapping[str, Outcome], verdict: str) -> int:
    return sum(outcomes[name].verdict == verdict for name in names)


def repairs_of(paper: PaperAudit, support: Support) -> tuple[list[tuple[Outcome, Outcome]], list[str]]:
    """The repaired steps under a theorem: each with its repair, or by id alone if an earlier theorem has it too."""
    earlier = {
        pair for other in takewhile(lambda other: other is not support, paper.theorems) for pair in other.repaired
    }
    fresh = [(paper.by_id[pair[0]], paper.by_id[pair[1]]) for pair in support.repaired if pair not in earlier]
    return fresh, [pair[0] for pair in support.repaired if pair in earlier]


def mend(repair: Outcome) -> Phrase:
    """What a repair changes, in its author's words if there are any."""
    step = repair.step
    return spelt((step.note or step.reason or (step.claim.conclusion if step.claim else step.wording),), step.claim)
