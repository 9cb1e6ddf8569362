"""Plain, Unicode and LaTeX text to terms and back. The reader is trusted, so it never drops or guesses a token."""

from proofs_check.notation.claims import (
    flat_names,
    flattened,
    parse,
    read_claim,
    read_definitions,
    read_expression,
    reading,
)
from proofs_check.notation.printers.latex import to_latex
from proofs_check.notation.printers.mathml import to_mathml
from proofs_check.notation.printers.text import to_plain
from proofs_check.notation.printers.unicode import to_unicode

__all__ = [
    "flat_names",
    "flattened",
    "parse",
    "read_claim",
    "read_definitions",
    "read_expression",
    "reading",
    "to_latex",
    "to_mathml",
    "to_plain",
    "to_unicode",
]
