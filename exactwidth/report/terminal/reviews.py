"""A review in the terminal: the summary, and then links as `file:line:column:` lines that an editor can follow."""

from collections.abc import Iterator

from rich.text import Text

from exactwidth.manuscripts.document import quoted
from exactwidth.report.console import printable, show
from exactwidth.report.reviews import CAVEAT, tally
from exactwidth.review.results import Review, ReviewedLink

_SILENCING = "To silence one that is right, put above its display: % exactwidth: checked REASON"
_STYLES = {"suspect": "bold red", "proved": "bold green", "open": "yellow", "unread": "magenta"}


def show_review(title: str, review: Review, in_full: bool) -> None:
    """The suspects come surest first. `in_full` adds the other links, in the manuscript's order."""
    lines: list[str | Text] = [Text(printable(title), "bold"), tally(review)]
    others = [link for link in review.links if link.status != "suspect"]
    for link in (*review.suspects, *(others if in_full else ())):
        lines += ["", _heading(link), *_details(link)]
    if not review.links:
        lines.append("A link is one relation, such as = or \\le, in a displayed formula.")
    if review.suspects:
        lines += ["", CAVEAT, _SILENCING]
    if others and not in_full:
        lines += [""] * (not review.suspects) + ["--all shows every link, and --html FILE shows them typeset."]
    show(*lines)


def suspects_as_text(review: Review) -> str:
    entries = ["\n".join((_heading(link).plain, *_details(link))) for link in review.suspects]
    return printable("\n\n".join((tally(review), *entries, _SILENCING)))


def _heading(link: ReviewedLink) -> Text:
    status = (f"{link.status}:", _STYLES.get(link.status, "dim"))
    place = printable(f"{link.file}:{link.line}:{link.column}: ")
    return Text.assemble(place, status, printable(f" {quoted(link.latex)}"))


def _details(link: ReviewedLink) -> Iterator[str]:
    rows = [("reads", link.reading), ("because" if link.status == "suspect" else "reason", link.reason)]
    if link.witness:
        rows.append(("fails at", ", ".join(f"{name} = {value}" for name, value in link.witness.items())))
    if link.repair:
        rows.append(("repair", quoted(link.repair.latex)))
    rows += [("uses", f"{use.file}:{use.line}: {quoted(use.latex)}") for use in link.uses]
    rows += [("assumes", "; ".join(link.assumes)), ("marker", link.marker)]
    for label, text in rows:
        if text:
            yield f"  {label:<9} " + text.replace("\n", "\n" + " " * 12)
