"""One line of a proof: words with formulas in them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from pylatexenc.latexencode import unicode_to_latex

from proofs_check.kernel.terms import Term
from proofs_check.notation import to_latex, to_unicode


@dataclass(frozen=True)
class Line:
    """`words` has {} for each of the terms."""

    depth: int
    words: str
    terms: Sequence[Term] = ()


def listed(count: int) -> str:
    """Places for so many terms: `{}, {} and {}`."""
    return " and ".join(filter(None, (", ".join(["{}"] * (count - 1)), "{}")))


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def _filled(line: Line, text: Callable[[str], str], formula: Callable[[Term], str]) -> str:
    *pieces, last = line.words.split("{}")
    return "".join(text(piece) + formula(term) for piece, term in zip(pieces, line.terms, strict=False)) + text(last)


def in_unicode(line: Line, spellings: Mapping[str, str] | None) -> str:
    return "  " * line.depth + _filled(line, str, lambda term: to_unicode(term, spellings))


def in_latex(line: Line, spellings: Mapping[str, str] | None) -> str:
    text = _filled(line, lambda words: str(unicode_to_latex(words)), lambda term: f"${to_latex(term, spellings)}$")
    return text if text.endswith((".", ":", ",")) else f"We show {text}."
