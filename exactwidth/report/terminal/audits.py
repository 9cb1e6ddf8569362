"""An audit in the terminal: the summaries, then each paper's findings, misprints, theorems and other steps."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import PurePath
from typing import TYPE_CHECKING

from rich.text import Text

from exactwidth.audits.results import Audit, Outcome, PaperAudit
from exactwidth.audits.steps import HOLDING, TRUSTED, Unmarked
from exactwidth.audits.support import Support
from exactwidth.report import descriptions, summaries
from exactwidth.report.cases import Figures, Phrase, Spelt, as_spelt, slack_of
from exactwidth.report.console import VERDICT_STYLES, can_show_unicode, console, printable, show, transient_bar
from finite_spaces.api.numbers import counted
from proofs_check.api.terms import conjuncts
from proofs_check.kernel.terms import Compare, Term
from proofs_check.notation import to_plain, to_unicode

if TYPE_CHECKING:
    from exactwidth.manuscripts.marked.contents import Suggestion

_LABEL = 11
_WIDEST = 110
_STYLES = {**VERDICT_STYLES, "holds": "bold green", "relies": "green", "repaired": "bold cyan", "open": "bold yellow"}
_STYLES |= {"statement": "bold reverse red"}
_ASCII = str.maketrans({"≤": "<=", "≥": ">=", "≠": "!=", "∞": "inf", "≈": "~", "─": "-", "═": "=", "│": "|"})
_GLUE = "\0"  # A space at which no line breaks. `printable` leaves none in a user's text.


def show_audit(audit: Audit, in_full: bool = False) -> None:
    width = min(max(console().width, 40), _WIDEST)
    heads_first = len(audit.papers) > 1 and any(map(summaries.has_summary, audit.papers))
    lines = [line for paper in audit.papers if heads_first for line in (*_summary(paper, width), Text())]
    for paper in audit.papers:
        title = [Text(_encodable("═" * width), "dim"), *_paragraph(paper.title, width, "bold")]
        lines += [*(title if heads_first else _summary(paper, width)), *_details(paper, width, in_full), Text()]
    lines += _conclusion(audit, width)
    show(Text("\n").join(lines))


def step_as_text(outcome: Outcome) -> str:
    return "\n".join(line.plain for line in _step(outcome, 80))


def _summary(paper: PaperAudit, width: int) -> Iterator[Text]:
    yield from _paragraph(paper.title, width, "bold")
    yield from _paragraph(paper.paper.note, width, "dim")
    yield from _paragraph(descriptions.tally(paper), width)
    if summaries.has_summary(paper):
        yield from _paragraph(summaries.gravity(paper), width)
        for outcome in paper.ranked["statement"]:
            yield from _heading("statement", outcome, width)
            yield from _fact("", (summaries.consequence(paper, outcome),), width)
        yield from _paragraph(summaries.proved_theorems(paper), width)


def _details(paper: PaperAudit, width: int, in_full: bool) -> Iterator[Text]:
    parts, folded = descriptions.sections(paper), summaries.is_long(paper) and not in_full
    for name, outcomes in (*summaries.groups(paper), ("Misprints", parts.misprints), ("Unknown", parts.undecided)):
        minor = [each for each in outcomes if folded and summaries.is_minor(paper, each)]
        blocks = [[*_step(each, width), *_repairs(paper, each, width)] for each in outcomes if each not in minor]
        yield from _section(name, [*blocks, *filter(None, [list(_folded(paper, minor, width))])], width)
    theorems = [list((_theorem_in_brief if folded else _theorem)(paper, *each, width)) for each in parts.theorems]
    yield from _section("Theorems", [list(chain(*theorems))] if folded and theorems else theorems, width)
    name = parts.others_name
    if in_full or len(paper.steps) <= descriptions.FEW_STEPS:
        yield from _section(name, [list(_step(outcome, width)) for outcome in parts.others], width)
    elif parts.others or folded:
        shown = [outcome for outcome in parts.others if outcome.differs or not folded]
        lines = [line for outcome in shown for line in _brief(outcome, width)]
        rest = (
            f"{counted(len(parts.others) - len(shown), 'step')} not shown. --all shows each step and finding in full."
        )
        yield from _section(name, [[*lines, *_paragraph(rest * folded, width, "dim")]], width)
    if paper.paper.unmarked:
        lines = [line for display in paper.paper.unmarked for line in _unmarked(display, width)]
        advice = _paragraph("These were not checked. --suggest prints a marker for each.", width, "dim")
        yield from _section("Displays with no marker", [[*lines, *advice]], width)


def _folded(paper: PaperAudit, minor: Sequence[Outcome], width: int) -> Iterator[Text]:
    """Mended faults: those of a proof each with its repair, and the others by their ids."""
    inside = [outcome for outcome in minor if outcome in paper.ranked["proof"]]
    for outcome in inside:
        yield from _heading(outcome.verdict, outcome, width, "")
        yield from _fact("repair", descriptions.mend(summaries.mending(paper, outcome)[0]), width)
    yield from _paragraph(", ".join(outcome.id for outcome in minor if outcome not in inside), width)


def _section(name: str, blocks: Sequence[Sequence[Text]], width: int) -> Iterator[Text]:
    if blocks:
        yield Text()
        yield Text.assemble((name, "bold"), (_encodable(" " + "─" * (width - len(name) - 1)), "dim"))
    for index, block in enumerate(blocks):
        yield from [Text()] * (index > 0)
        yield from block


def _step(outcome: Outcome, width: int) -> Iterator[Text]:
    yield from _heading(outcome.verdict, outcome, width)
    for label, phrase in (*descriptions.statement(outcome.step), *descriptions.facts(outcome)):
        yield from _fact(label, phrase, width)
    yield from _fact("covers", (outcome.step.generalises or "",), width)


def _brief(outcome: Outcome, width: int) -> Iterator[Text]:
    if outcome.differs:
        yield from _step(outcome, width)
        return
    yield from _heading(outcome.verdict, outcome, width, "")
    if outcome.answer is not None and outcome.verdict == "checked":
        spaces = outcome.step.spaces
        scope = f"{PurePath(spaces['over']).name}, up to {spaces['max_points']} points" if spaces else None
        sampled = ", with variables only sampled" if outcome.evidence == "samples" else ""
        yield from _fact("scope", (scope + sampled if scope else descriptions.scope(outcome.answer),), width)
        yield from _fact("slack", slack_of(outcome.answer), width)


def _repairs(paper: PaperAudit, outcome: Outcome, width: int) -> Iterator[Text]:
    for repair in paper.repairs.get(outcome.id, ()):
        name = printable(repair.id)
        verdict = (repair.verdict, _STYLES[repair.verdict])
        lines = [Text.assemble(("  repair".ljust(_LABEL), "bold cyan"), (name, "bold"), ", which is ", verdict)]
        stated = dict(descriptions.statement(outcome.step))
        changed = [
            (label, phrase) for label, phrase in descriptions.statement(repair.step) if stated.get(label) != phrase
        ]
        if "for" in stated and repair.step.claim is not None and not descriptions.conditions(repair.step):
            changed.append(("for", ("all values",)))
        remarks = [fact for fact in descriptions.facts(repair) if fact[0] in ("note", "cited", "argued", "scope")]
        lines += [line for label, phrase in (*changed, *remarks) for line in _fact(label, phrase, width)]
        yield from (Text.assemble((_encodable("│"), "cyan"), line[1:]) for line in lines)


def _theorem(paper: PaperAudit, outcome: Outcome, support: Support, width: int) -> Iterator[Text]:
    yield from _heading(support.status, outcome, width)
    yield from _fact("", (descriptions.standing(support, paper.by_id),), width)
    if outcome.verdict in HOLDING:
        yield from _fact("itself", (outcome.verdict,), width)
        for label, phrase in (*descriptions.statement(outcome.step), *descriptions.facts(outcome)):
            yield from _fact(label, phrase, width)
    elif outcome.step.note and outcome.verdict in TRUSTED:
        yield from _fact("note", (outcome.step.note,), width)
    fresh, repeated = descriptions.repairs_of(paper, support)
    for fault, repair in fresh:
        yield from _fact("repair", (f"{fault.id}: ", *descriptions.mend(repair)), width)
    if repeated:
        yield from _fact("repair", (f"as above: {', '.join(repeated)}",), width)
    for verdict in ("cited", "argued"):
        if names := [name for name in support.trusted if paper.by_id[name].verdict == verdict]:
            own = (f": {outcome.step.reason}",) if names == [outcome.id] else ()
            yield from _fact(verdict, (", ".join(names), *own), width)
    if summaries.is_long(paper) and (finite := dict(summaries.unproved(paper, support)).get("checked")):
        yield from _fact("checked", (", ".join(finite),), width)


def _theorem_in_brief(paper: PaperAudit, outcome: Outcome, support: Support, width: int) -> Iterator[Text]:
    yield from _heading(support.status, outcome, width)
    if support.open:
        yield from _fact("", (descriptions.standing(support, paper.by_id),), width)
    for verdict, names in summaries.unproved(paper, support):
        yield from _fact(verdict, (descriptions.some(names),), width)


def _conclusion(audit: Audit, width: int) -> Iterator[Text]:
    differing = [f"{outcome.id} ({outcome.verdict})" for outcome in audit if outcome.differs]
    unknown = [
        outcome.id
        for outcome in audit
        if outcome.verdict == "unknown" and not (outcome.step.fault or outcome.step.unread)
    ]
    if any(outcome.verdict != "proved" for outcome in audit):
        yield from _paragraph(descriptions.CAVEAT, width, "dim")
    if differing:
        yield from _paragraph(f"Not as expected: {descriptions.some(differing)}.", width, "bold red")
    if unread := [outcome.id for outcome in audit if outcome.step.fault]:
        yield from _paragraph(f"Not read: {descriptions.some(unread)}.", width, "bold red")
    if unknown:
        advice = "Try smaller steps, up_to, or a longer --timeout."
        yield from _paragraph(f"Unknown: {descriptions.some(unknown)}. {advice}", width, "bold yellow")
    if not (differing or unknown or unread):
        ran = any(outcome.answer is not None for outcome in audit)
        yield Text("Every step that was run is as expected." if ran else "No step was run.", "bold")


def _heading(word: str, outcome: Outcome, width: int, style: str = "bold") -> Iterator[Text]:
    """The verdict and the id, with the step's place flush right, or below if there is no room."""
    name, where = printable(outcome.id), printable(outcome.step.where)
    line = Text.assemble((word, _STYLES[word]), " " * (_LABEL - len(word)), (name, style))
    room = width - line.cell_len - Text(where).cell_len
    yield line + Text(" " * room + where) if room >= 2 else line
    yield from _fact("in", (outcome.step.where,), width) if room < 2 else ()


def _fact(label: str, phrase: Phrase, width: int) -> Iterator[Text]:
    room = width - _LABEL
    rows = ["".join(_piece(piece, room) for piece in phrase)]
    if len(rows[0]) > room and not isinstance(last := phrase[-1], str | Figures) and len(phrase) <= 2:
        rows = [*(_piece(piece, room) for piece in phrase[:-1]), *_rows(as_spelt(last), room)]
    indent = "  " if len(rows) > 1 or (label == "claim" and not isinstance(phrase[0], str)) else ""
    lines = [line for row in rows for line in _wrapped(row, room, indent)]
    for index, line in enumerate(lines):
        yield Text.assemble((f"  {'' if index else label} ".ljust(_LABEL), "dim"), line)


def _formula(piece: Spelt) -> str:
    return printable(to_unicode(piece.term, piece.spellings)) if can_show_unicode() else to_plain(piece.term)


def _rows(piece: Spelt, room: int) -> list[str]:
    """A formula that is too long for a line, broken before each relation and each `and`."""
    term = piece.term

    def formula(part: Term) -> str:
        return _formula(Spelt(part, piece.spellings))

    if len(text := formula(term)) <= room:
        return [text]
    if len(chains := conjuncts(term)) > 1 and all(isinstance(part, Compare) for part in chains):
        parts = [_rows(Spelt(part, piece.spellings), room - 4) for part in chains]
        return [f"and {row}" if n and not i else row for n, rows in enumerate(parts) for i, row in enumerate(rows)]
    if not isinstance(term, Compare):
        return [text]
    starts = [len(formula(Compare(term.sides[:n], term.relations[: n - 1]))) for n in range(2, len(term.sides))]
    starts.insert(0, len(formula(term.sides[0])))
    return [text[start:end].strip() for start, end in zip([0, *starts], [*starts, None], strict=True)]


def _piece(piece: str | Term | Spelt | Figures, room: int) -> str:
    if isinstance(piece, str):
        return printable(piece).replace("\N{NO-BREAK SPACE}", _GLUE)
    text = _encodable(piece.text) if isinstance(piece, Figures) else _formula(as_spelt(piece))
    return text.replace(" ", _GLUE) if len(text) < room - 3 else text


def _wrapped(text: str, room: int, indent: str = "") -> list[str]:
    if indent:  # In a formula, a line may start with a sign, but not end with one.
        text = re.sub(r"(?<= [-+−=<>≤≥≠]) ", _GLUE, text)
    is_place = re.search(r"\.\w+:\d", text)  # FILE:LINE stays whole, so that a terminal or an editor can follow it.
    lines = textwrap.wrap(text, room, subsequent_indent=indent, break_on_hyphens=False, break_long_words=not is_place)
    return [line.replace(_GLUE, " ") for line in lines]


def _paragraph(text: str, width: int, style: str = "") -> list[Text]:
    return [Text(line, style) for line in _wrapped(printable(text), width)]


def _unmarked(display: Unmarked, width: int) -> list[Text]:
    """The place, and as much of the formula as fits beside it, or else below it."""
    where, text = printable(display.where), printable(display.text)
    beside = len(where) <= width // 2
    line = f"{where if beside else ''}  {text}"
    line = line if len(line) <= width else line[: width - 3] + "..."
    return [Text(line)] if beside else [Text(where), Text(line)]


def _encodable(text: str) -> str:
    return text if can_show_unicode() else text.translate(_ASCII)


def show_suggestions(suggestions: Iterable[Suggestion]) -> None:
    """Markers are never wrapped, so that each can be pasted as it is."""
    lines: list[Text | str] = []
    for each in suggestions:
        lines += ["", Text(printable(each.where), "bold")]
        lines += [each.marker, f"  reads as {each.reading}"] if each.marker else [f"  no marker: {each.reason}"]
    advice = "Paste each marker on the line above its display, and add the paper's hypotheses."
    show(*([advice, *lines] if lines else ["Every display has a marker."]))


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], object] | None]:
    with transient_bar("steps") as update:
        yield update and (lambda done, total: update(completed=done, total=total))
