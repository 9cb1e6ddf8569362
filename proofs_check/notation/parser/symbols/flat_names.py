"""Flat names, such as `x_t_plus_1` and `E_X`: one word for a subscripted name or a quantity, after what it holds."""

import re
from collections.abc import Iterator, Sequence

from proofs_check.kernel.functions import ARITY
from proofs_check.kernel.terms import CONNECTIVES, Bind, Op, Term, Var, map_children, subterms
from proofs_check.notation.printers.text import to_plain
from proofs_check.notation.symbols import table
from proofs_check.notation.tokens.plain import Token, scan_plain
from proofs_check.notation.tokens.tree import GROUPS

_WORDS = table(r"""
    + plus - minus * times / over ^ pow ! fact ' prime < lt <= le > gt >= ge == eq != ne | bar ‖ norm dmid norm
    √ sqrt ∛ cbrt ∜ qdrt ∑ sum ∏ prod ∞ inf ∀ forall ∃ exists … dots .. to : with ; semi ( open ) close [ open
    ] close \{ set \} close ⌈ ceil ⌉ close ⌊ floor ⌋ close ⟨ inner ⟩ close { open } close := def . dot
    ∫ int ∂ partial ∇ nabla ⊤ top ∅ empty ⋃ union ⋂ intersection
""")
_SPELT = ("name", "number", "function", "refused", "prose", "odd", "related")


def _in_line(row: Sequence[Token]) -> Iterator[tuple[str, str]]:
    for token in row:
        yield ("|" if (token.kind, token.text) == ("mid", "|") else token.kind), token.text
        if token.kind in GROUPS:
            yield from _in_line(token.items)
            yield token.text, token.text


def flat(row: Sequence[Token]) -> str:
    """The tokens as part of a name: `t+1` gives `t_plus_1`."""
    tokens = list(_in_line(row))
    spelling, joined = "", False
    for position, (kind, text) in enumerate(tokens):
        around = [near for near, _ in tokens[max(position - 2, 0) : position + 3]]
        if kind in "_," or (kind == "{" and around[-1:] == ["}"]) or (kind == "}" and around[0] == "{"):
            joined = False
            continue
        short = kind == "number" or (kind == "name" and len(text) == 1)
        word = text.replace(".", "p") if kind in _SPELT else _WORDS.get(kind, kind)
        word = re.sub("[^A-Za-z0-9_]", "", word)
        spelling += word if (short and joined) or not spelling else "_" + word
        joined = short
    return spelling


def flat_part(row: Sequence[Token], form: Term) -> str:
    r"""The same for an argument. Arithmetic is spelt from its form, so that `\frac{a}{b}` and `a/b` agree."""
    form = _with_flat_names(form)
    known = (*ARITY, *CONNECTIVES, "range", "tuples")
    for node in subterms(form):
        if (isinstance(node, Op) and node.name not in known) or (isinstance(node, Bind) and node.kind[0] == "?"):
            return flat(row)
    return flat(scan_plain(to_plain(form)))


def _with_flat_names(form: Term) -> Term:
    if isinstance(form, Op) and form.name[0] == "=":
        return Var(form.name[1:])
    form = map_children(form, _with_flat_names)
    return Op("*", form.args) if isinstance(form, Op) and form.name == "?dot" else form
