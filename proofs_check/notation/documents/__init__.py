"""The formulas of a document: displays cut into links, what the text says of its symbols, and links as claims."""

from proofs_check.notation.documents.displays import Display, Link, Remark, Statement, split_display
from proofs_check.notation.documents.formulas import Formula, as_formula, compare, names
from proofs_check.notation.documents.links import Reading, read_link
from proofs_check.notation.documents.survey import Survey
from proofs_check.notation.parser.scope import Context
from proofs_check.notation.tokens.plain import NotationError

__all__ = [
    "Context",
    "Display",
    "Formula",
    "Link",
    "NotationError",
    "Reading",
    "Remark",
    "Statement",
    "Survey",
    "as_formula",
    "compare",
    "names",
    "read_link",
    "split_display",
]
