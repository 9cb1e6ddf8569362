"""Reads the names that a flag lists."""

from proofs_check.notation import limits
from proofs_check.notation.parser.scope import Place, Scope
from proofs_check.notation.parser.sentences import Sentences
from proofs_check.notation.tokens.latex import scan_latex
from proofs_check.notation.tokens.plain import NotationError, scan_plain
from proofs_check.notation.tokens.tree import nest


def read_names(listed: object, what: str = "the name") -> list[str]:
    r"""The names in a list such as `m, \ell, x'`, as the notation spells them."""
    text = str(listed)
    if not text.strip():
        return []
    latex = any(sign in text for sign in "\\{}")
    try:
        if len(text) > limits.LENGTH:
            raise NotationError(f"it is longer than {limits.LENGTH:,} characters")
        tokens = scan_latex(text, (), lambda _: None) if latex else scan_plain(text)
        parser = Sentences(nest(tokens), Scope(), latex, Place(what, text, 0))
        names = parser.name_list()
        parser.finish()
    except NotationError as error:
        raise NotationError(error.cause, text, error.offset, what) from None
    return names
