"""A part of a document's mathematics, as a tree of tokens that is parsed anew in each claim that uses it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from weakref import WeakValueDictionary

from proofs_check.notation import limits
from proofs_check.notation.parser.scope import Scope
from proofs_check.notation.parser.usage import Usage
from proofs_check.notation.tokens.latex import scan_display
from proofs_check.notation.tokens.plain import NotationError, Token, refused
from proofs_check.notation.tokens.tree import Row, ends_operand, leaves, nest, spell, split

PUNCTUATION = (",", ".", ";")
#: The formulas of a long paper, so that each is cut into tokens once.
CACHED = 8192


@dataclass(frozen=True)
class Formula:
    """`latex` is one spelling for all that look alike, and `start` and `end` are offsets in `text`."""

    latex: str
    row: Row = field(compare=False, repr=False)
    text: str = field(compare=False, repr=False)
    start: int = field(compare=False)
    end: int = field(compare=False)

    @cached_property
    def usage(self) -> Usage:
        usage = Usage()
        usage.add(self.row, lenient=True)
        return usage

    @cached_property
    def names(self) -> frozenset[str]:
        letters = {(token.text, token.style) for token in leaves(self.row) if token.kind == "name"}
        return frozenset(_name(text, style) for text, style in letters if text != "1" and style != "operator")

    @property
    def complex_names(self) -> frozenset[str]:
        r"""The `z` and `w` of `z, w \in \mathbb{C}`."""
        if "\\in \\mathbb{C}" not in self.latex:
            return frozenset()
        members, *domains = split(self.row, ("in",))[0]
        if not domains or spell(domains[0][:1]) != "\\mathbb{C}":
            return frozenset()
        return frozenset(_name(token.text, token.style) for token in members if token.kind == "name")


#: The formulas in use by their spelling, so that the names in a spelling are found without cutting it into tokens.
_SPELT: WeakValueDictionary[str, Formula] = WeakValueDictionary()


def formula(row: Sequence[Token], text: str, at: int = 0) -> Formula:
    """`at` is where it stands if it is empty."""
    made = Formula(spell(row), tuple(row), text, row[0].start if row else at, row[-1].end if row else at)
    _SPELT.setdefault(made.latex, made)
    return made


@lru_cache(CACHED)
def _name(text: str, style: str) -> str:
    return Scope(lenient=True).symbol(Token("name", text, 0, 0, style))


@lru_cache(CACHED)
def tree(latex: str) -> Row:
    if len(latex) > limits.LENGTH:
        return (refused(f"it is longer than {limits.LENGTH:,} characters", 0, len(latex)),)
    try:
        return nest(scan_display(latex))
    except NotationError as error:
        return (refused(error.cause, error.offset, len(latex)),)


def as_formula(written: Formula | str) -> Formula:
    return written if isinstance(written, Formula) else _from_text(str(written))


@lru_cache(CACHED)
def _from_text(latex: str) -> Formula:
    row = [token for token in tree(latex) if token.kind not in ("&", "\\\\", "remark")]
    while row and row[-1].kind in (*PUNCTUATION, "gap"):
        row.pop()
    kept = [
        token
        for at, token in enumerate(row)
        if token.kind != "gap" or (ends_operand(row[:at]) and row[at + 1].kind in ("name", "number"))
    ]
    return formula(kept, latex)


def compare(left: Formula | str, relation: str, right: Formula | str) -> Formula:
    """The statement that two sides stand in a link's relation."""
    left, right = as_formula(left), as_formula(right)
    sign = Token(relation, "=" if relation == "==" else _SIGNS.get(relation, relation), left.end, left.end)
    return formula((*left.row, sign, *right.row), left.text)


def names(written: Formula | str) -> frozenset[str]:
    """The letters and words in a formula, as a claim names them but for primes, stars and labels."""
    return ((_SPELT.get(written) if isinstance(written, str) else None) or as_formula(written)).names


_SIGNS = {"!=": "≠", "in": "∈", "subset": "⊆", "supset": "⊇", "succeq": "⪰", "preceq": "⪯", "succ": "≻", "prec": "≺"}
_SIGNS |= {"lesssim": "≲", "gtrsim": "≳", "asymp": "≍", "sim": "∼", "to": "→", "approx": "\\approx"}
