"""A review's suspects as paragraphs for a referee report, in a whole document for pdflatex."""

from exactwidth.manuscripts.document import Document, quoted
from exactwidth.report.latex.mathematics import mathematics
from exactwidth.report.latex.text import OPENING, latex_text, sentence
from exactwidth.report.reviews import CAVEAT, stretches, tally
from exactwidth.review.results import Review, ReviewedLink


def referee_report(document: Document, review: Review) -> str:
    paragraphs = [
        f"\\section*{{{latex_text(document.title)}}}",
        sentence(f"The manuscript's displays have {tally(review)}"),
    ]
    if review.suspects:
        paragraphs += ["\\subsection*{Steps to check}", *(_suspect(document, link) for link in review.suspects)]
    closing = f"\\bigskip\n\\emph{{{latex_text(CAVEAT)}}}"
    return "\n\n".join((OPENING, *paragraphs, closing, "\\end{document}\n"))


def _suspect(document: Document, link: ReviewedLink) -> str:
    expand = document.displays[link.display].formula.expand

    def formula(latex: str, style: str = "") -> str:
        """The author's macros are expanded. What cannot be set safely is quoted as source."""
        safe = mathematics(expand(latex))
        return f"\\({style}{safe}\\)" if safe else f"\\texttt{{{latex_text(quoted(latex))}}}"

    def displayed(latex: str) -> str:
        content = formula(latex, "\\displaystyle ")
        return f"\\nopagebreak\\begin{{center}}\\lineskiplimit=4pt \\lineskip=6pt {content}\\end{{center}}"

    lines = [f"\\medskip\\textbf{{{latex_text(link.file)}, line {link.line}.}} The step", displayed(link.latex)]
    values = ", ".join(f"{formula(name)}~=~{latex_text(value)}" for name, value in (link.witness or {}).items())
    lines.append(f"does not seem to hold. It fails at {values}." if values else "does not seem to hold.")
    if link.repair:
        lines += ["It can be proved in the form", displayed(link.repair.latex)]
    elif link.reason:
        lines.append(sentence(link.reason[0].upper() + link.reason[1:]))
    subject = "That proof" if link.repair else "This"
    if link.uses:
        places = dict.fromkeys(f"line {use.line}" + f" of {use.file}" * (use.file != link.file) for use in link.uses)
        lines.append(sentence(f"{subject} uses {', '.join(places)}"))
    if link.assumes:
        assumed = (
            " ".join(formula(part) if is_latex else latex_text(part.strip()) for part, is_latex in stretches(each))
            for each in link.assumes
        )
        lines.append(f"{subject} assumes: {'; '.join(assumed)}.")
    return "\n".join(lines)
