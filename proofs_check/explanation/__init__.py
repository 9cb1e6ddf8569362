"""A certificate as a short proof in words, for a terminal or for a paper."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from proofs_check.explanation import scalar, structured
from proofs_check.explanation.lines import Line, in_latex, in_unicode
from proofs_check.kernel.logic.certificates import is_structured

__all__ = ["explain", "explain_in_latex"]

_MOST_LINES = 60


def explain(certificate: dict[str, Any], spellings: Mapping[str, str] | None = None) -> tuple[str, ...]:
    """The lines of the proof, indented by depth. `spellings` are the claim's."""
    return tuple(in_unicode(line, spellings) for line in _lines(certificate))


def explain_in_latex(certificate: dict[str, Any], spellings: Mapping[str, str] | None = None) -> str:
    """A `proof` environment, for a document that loads amsmath, amssymb and amsthm."""
    return "\n".join([r"\begin{proof}", *(in_latex(line, spellings) for line in _lines(certificate)), r"\end{proof}"])


def _lines(certificate: dict[str, Any]) -> list[Line]:
    lines = (structured.lines if is_structured(certificate) else scalar.lines)(certificate)
    rest = len(lines) - _MOST_LINES
    more = [Line(0, f"... and {rest} more lines; the certificate has every step.")] if rest > 0 else []
    return lines[:_MOST_LINES] + more
