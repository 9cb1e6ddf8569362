"""The parts of the notation that readers of documents and printers of reports need."""

from proofs_check.notation import documents
from proofs_check.notation.claims import parse_linked, read_linked_claim, read_names, refuse_split_names
from proofs_check.notation.definitions import free_names
from proofs_check.notation.documents import Context, Formula, Link, Statement, Survey, compare, read_link, split_display
from proofs_check.notation.printers.spellings import respelt
from proofs_check.notation.printers.unicode import UNICODE_SIGNS
from proofs_check.notation.reader import Latex, is_latex
from proofs_check.notation.symbols import FUNCTIONS, GREEK, KEYWORDS, SUBSCRIPTS, SUPERSCRIPTS, VARIANTS, table
from proofs_check.notation.tokens.plain import NotationError
from proofs_check.notation.tokens.tex import is_command, is_comment, is_word, spell, token_at, tokenise
