"""Cuts the subscript of a binder into the pieces that each name a variable or state a condition."""

from proofs_check.notation.parser.usage import is_one_symbol, is_step
from proofs_check.notation.symbols import RELATION_SIGNS
from proofs_check.notation.tokens.tree import Row, has, split

RISING = ("<", "<=")


def is_pattern(row: Row) -> bool:
    if len(row) == 1 and row[0].kind == "(":
        pieces = split(row[0].items, (",",))[0]
        return len(pieces) > 1 and all(map(is_pattern, pieces))
    raised = has(row[-2:-1], ("^",)) and is_step(row[-1].items)
    return is_one_symbol(row[:-2] if raised else row)


def arranged(pieces: list[Row]) -> list[Row]:
    r"""The pieces with one that names a variable first, as `x \ge 0` does in `Ax = b, x \ge 0`."""
    naming = [piece for piece in pieces if any(map(is_pattern, split(piece, RELATION_SIGNS)[0][:1]))]
    if naming and len(split(pieces[0], RELATION_SIGNS)[0]) == 2 and has(pieces[0], ("==",)) and naming[0] != pieces[0]:
        pieces = [naming[0], *(piece for piece in pieces if piece is not naming[0])]
    return [each for piece in pieces for each in _by_factor(piece)]


def _by_factor(piece: Row) -> list[Row]:
    r"""`s \in S` and `a \in A` for `(s, a) \in S \times A`."""
    if len(piece) < 3 or (piece[0].kind, piece[1].kind) != ("(", "in"):
        return [piece]
    names, (sets, signs) = split(piece[0].items, (",",))[0], split(piece[2:], ("*", "setminus", "cup", "cap"))
    if len(names) != len(sets) or {sign.text for sign in signs} != {"×"}:
        return [piece]
    return [(*name, piece[1], *domain) for name, domain in zip(names, sets, strict=True)]


def joined_pieces(row: Row) -> list[Row]:
    r"""The row cut at its commas, but for those of `i = 1, \dots, n` and `1 \le i, j \le n`."""
    pieces, commas = split(row, (",", ";", "and", "gap"))
    joined: list[Row] = []
    for at, piece in enumerate(pieces):
        last = joined[-1] if joined else ()
        ahead = next((later for later in pieces[at:] if has(later, ("…", *RELATION_SIGNS))), ())
        dotted = has(last, ("==",)) and not has(piece, RELATION_SIGNS)
        dotted = dotted and (last[-1].kind == "…" or (has(ahead, ("…",)) and not has(ahead, RELATION_SIGNS)))
        listed = has(last, ("==",)) and last[-1].kind == "number" and [token.kind for token in piece] == ["number"]
        sides, signs = split(last, RELATION_SIGNS)
        open_chain = len(signs) == 1 and signs[0].kind in RISING and sides[0][:1] and sides[0][0].kind == "number"
        closes = [sign.kind in RISING for sign in split(ahead, RELATION_SIGNS)[1]] == [True]
        shared = open_chain and closes and is_one_symbol(split(piece, RELATION_SIGNS)[0][0])
        if piece and (dotted or listed or shared):
            joined[-1] = (*last, commas[at - 1], *piece)
        elif piece:
            joined.append(piece)
    return joined
