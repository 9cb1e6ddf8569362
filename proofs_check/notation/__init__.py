"""Plain, Unicode and LaTeX text to terms and back. The reader is trusted, so it never drops or guesses a token."""

from proofs_check.notation.claims import parse, read_claim, read_definitions, reading
from proofs_check.notation.latex import to_latex
from proofs_check.notation.mathml import to_mathml
from proofs_check.notation.text import to_plain, to_unicode

__all__ = [
    "parse",
    "read_claim",
    "read_definitions",
    "reading",
    "to_latex",
    "to_mathml",
    "to_plain",
    "to_unicode",
]
