"""An audit as paragraphs for a referee report, in a whole document for pdflatex."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from exactwidth.audits.results import Answer, Audit, Outcome, PaperAudit
from exactwidth.audits.steps import FAILED, HOLDING, Step
from exactwidth.audits.support import Support
from exactwidth.report import descriptions, summaries
from exactwidth.report.cases import Figures, Phrase, Spelt, as_spelt, case_of, spelt
from exactwidth.report.latex.mathematics import mathematics
from exactwidth.report.latex.text import OPENING, latex_figures, latex_text, sentence
from proofs_check.api.verdicts import Result
from proofs_check.kernel.terms import Term
from proofs_check.notation import to_latex

#: A longer formula is of no use in a report, and may be nested more deeply than TeX allows.
_LONGEST_FORMULA = 1500
_HOLE = re.compile(r"#\d+")


def referee_report(audit: Audit) -> str:
    paragraphs = [line for paper in audit.papers if summaries.has_summary(paper) for line in _summary(paper)]
    paragraphs[:0] = ["\\section*{Summary}"] * bool(paragraphs)
    paragraphs += [paragraph for paper in audit.papers for paragraph in _paper(paper)]
    closing = f"\\bigskip\n\\emph{{{latex_text(descriptions.CAVEAT)}}}"
    return "\n\n".join((OPENING, *paragraphs, closing, "\\end{document}\n"))


def _summary(paper: PaperAudit) -> Iterator[str]:
    yield f"\\medskip\\emph{{{latex_text(paper.title)}}}: {latex_text(summaries.gravity(paper))}"
    for outcome in paper.ranked["statement"]:
        words = sentence(summaries.consequence(paper, outcome))
        yield f"\\begin{{quote}}\\textbf{{{words}}} (\\textsl{{{latex_text(outcome.id)}}})\\end{{quote}}"
    yield from filter(None, [latex_text(summaries.proved_theorems(paper))])


def _paper(paper: PaperAudit) -> Iterator[str]:
    parts = descriptions.sections(paper)
    yield f"\\section*{{{latex_text(paper.title)}}}"
    nothing = " No fault was found in them." if paper.steps and not (parts.findings or parts.misprints) else ""
    yield latex_text(
        f"The audit has {descriptions.tally(paper)}.{nothing}" if paper.steps else f"{descriptions.tally(paper)}."
    )
    for name, outcomes in summaries.groups(paper):
        yield from _section(name, [_finding(paper, outcome) for outcome in outcomes])
    yield from _section("Misprints", [_misprint(paper, outcome) for outcome in parts.misprints])
    if parts.undecided:
        names = "; ".join(f"{outcome.id} ({outcome.step.where})" for outcome in parts.undecided)
        yield from _section("Unknown", [latex_text(f"These steps could be neither confirmed nor refuted: {names}.")])
    yield from _section("What the theorems rest on", [_theorem(paper, *each) for each in parts.theorems])
    if paper.paper.unmarked:
        places = ", ".join(display.where for display in paper.paper.unmarked)
        yield latex_text(f"These displays have no marker, and were not checked: {places}.")


def _section(name: str, paragraphs: Sequence[str]) -> list[str]:
    return [f"\\subsection*{{{name}}}", *paragraphs] if paragraphs else []


def _finding(paper: PaperAudit, outcome: Outcome) -> str:
    step, answer = outcome.step, outcome.answer
    sentences = [_place(step), _stated("The step", step)]
    if answer is None or step.claim is None:
        sentences += [sentence(step.reason), "No machine checked this."]
    else:
        failing = [(n, link) for n, link in descriptions.faulty_links(outcome) if link.verdict == outcome.verdict]
        for number, link in failing:
            place = "" if link.where == step.where else latex_text(f" ({link.where})")
            sentences.append(
                _verdict(
                    f"Link {number}{place}, {_phrase(spelt((link.statement,), step.claim))},",
                    link.answer,
                    link.statement,
                )
            )
        sentences += [] if failing else [_verdict("This", answer, step.claim.conclusion)]
    if outcome.ends is not None and outcome.ends.verdict != "unknown":
        ends = outcome.ends
        sentences.append(
            _verdict(f"From end to end, {_phrase(spelt((ends.statement,), step.claim))}", ends.answer, ends.statement)
        )
    sentences += [
        sentence(step.note),
        sentence(step.changes),
        *(sentence(f"Note that {warning}") for warning in step.warnings),
    ]
    if (proposal := outcome.proposed_repair) is not None:
        description = proposal.description[0].upper() + proposal.description[1:]
        sentences += ["\\par\\emph{Proposed repair.}", sentence(description), f"This {_proved(proposal.evidence)}"]
    for repair in paper.repairs.get(outcome.id, ()):
        sentences += ["\\par\\emph{Repair.}", sentence(repair.step.note), sentence(repair.step.reason)]
        if repair.answer is None or repair.step.claim is None:
            sentences.append(f"This repair is {repair.verdict}, and no machine checked it.")
        else:
            sentences.append(_stated("The repaired step", repair.step))
            sentences.append(_verdict("This", repair.answer, repair.step.claim.conclusion))
    return "\n".join(filter(None, sentences))


def _misprint(paper: PaperAudit, outcome: Outcome) -> str:
    """In a long audit, a mended misprint needs only the words that describe it and its repair."""
    words = outcome.step.note or outcome.step.reason
    if not (words and summaries.is_long(paper) and summaries.is_minor(paper, outcome)):
        return _finding(paper, outcome)
    mends = [f"Repair: {_phrase(descriptions.mend(repair))}" for repair in summaries.mending(paper, outcome)[:1]]
    return "\n".join((_place(outcome.step), sentence(words), *mends))


def _theorem(paper: PaperAudit, outcome: Outcome, support: Support) -> str:
    sentences = [_place(outcome.step), latex_text(descriptions.standing(support, paper.by_id))]
    fresh, repeated = descriptions.repairs_of(paper, support)
    for fault, repair in fresh:
        sentences.append(
            f"Repair ({latex_text(fault.step.where)}): {_phrase(descriptions.mend(repair)).removesuffix('.')}."
        )
    if repeated:
        sentences.append(sentence(f"It needs these repairs from above: {', '.join(repeated)}"))
    if cited := [paper.by_id[name].step.reason for name in support.trusted if paper.by_id[name].verdict == "cited"]:
        sentences.append(sentence("Taken from elsewhere: " + "; ".join(reason.removesuffix(".") for reason in cited)))
    if support.edges and (finite := dict(summaries.unproved(paper, support)).get("checked")):
        sentences.append(sentence(f"Checked only on finitely many cases: {', '.join(finite)}"))
    return "\n".join(filter(None, (*sentences, sentence(outcome.step.note))))


def _place(step: Step) -> str:
    return f"\\medskip\\textbf{{{latex_text(descriptions.place(step))}}} (\\textsl{{{latex_text(step.id)}}})."


def _stated(subject: str, step: Step) -> str:
    if step.claim is None:
        return sentence(f"{subject} says: {step.wording}") if step.wording else ""
    conditions = _phrase(descriptions.conditions(step))
    formula = _math(Spelt(step.claim.conclusion, dict(step.claim.spellings)), "\\displaystyle ")
    opening = f"{subject} says, for {conditions}, that" if conditions else f"{subject} says that"
    return f"{opening}\n\\nopagebreak\\begin{{center}}\\lineskiplimit=4pt \\lineskip=6pt {formula}.\\end{{center}}"


def _verdict(subject: str, answer: Answer, shown: Term) -> str:
    if answer.verdict in HOLDING:
        if answer.verdict == "checked":
            return f"{subject} holds in a finite check, which is not a proof: {latex_text(descriptions.scope(answer))}."
        return f"{subject} {_proved(answer.evidence)}"
    if answer.verdict == "vacuous":
        return f"{subject} says nothing, since the hypotheses contradict each other."
    if answer.verdict not in FAILED:
        return f"{subject} could be neither confirmed nor refuted."
    claim = answer.claim if isinstance(answer, Result) else None
    case = {label: _phrase(spelt(phrase, claim)) for label, phrase in case_of(answer, shown)}
    words = f"{subject} {'fails' if answer.verdict == 'refuted' else 'is undefined'}"
    if "space" in case:
        words += f" on the space of {case['space']}" + (f", where {case['classes']}" if "classes" in case else "")
        words += "," * ("at" in case)
    words += f" at {case['at']}" if "at" in case else ""
    consequences = [case[label] for label in ("where", "because") if label in case]
    consequences += [f"the sides compare as {case['sides']}"] if "sides" in case else []
    return f"{words}: {', and '.join(consequences)}." if consequences else f"{words}."


def _proved(evidence: str | None) -> str:
    return "is proved, with a certificate." if evidence == "certificate" else "is proved by Z3, with no certificate."


def _phrase(phrase: Phrase) -> str:
    return "".join(
        latex_text(piece)
        if isinstance(piece, str)
        else f"\\({latex_figures(piece.text)}\\)"
        if isinstance(piece, Figures)
        else _math(as_spelt(piece))
        for piece in phrase
    )


def _math(piece: Spelt, style: str = "") -> str:
    """The author's spellings are a stranger's LaTeX, and are used only if they are harmless."""
    harmless = {name: text for name, text in piece.spellings.items() if mathematics(_HOLE.sub("x", text))}
    text = to_latex(piece.term, harmless)
    for word in ("\\text{ and }", "\\text{ or }"):
        text = text.replace(word, f"{word}\\allowbreak ")
    return f"\\({style}{text}\\)" if len(text) <= _LONGEST_FORMULA else "[a formula too long to print]"
