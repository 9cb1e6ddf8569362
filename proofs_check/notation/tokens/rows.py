"""Joins the rows and columns of a display into one formula, and sets its remarks and closing punctuation aside."""

from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import accumulate

from proofs_check.notation.latex_commands import CONDITION_WORDS, REASONS
from proofs_check.notation.symbols import BRACKETS, RELATION_SIGNS
from proofs_check.notation.tokens.plain import NotationError, Token

_LINKS = {*RELATION_SIGNS, "and", "or", "implies", "iff", "for", "if", "*", "/"}
_SIGNS = {*_LINKS, "+", "-"}
_PUNCTUATION = {".", ",", ";"}
_OPENING = {*BRACKETS, "left|", "left‖"}
_CLOSING = {*BRACKETS.values(), "right|", "right‖"}
_SPACE = {"&", "gap"}


def join_rows(tokens: list[Token], layouts: Collection[str], warn: Callable[[str], None]) -> list[Token]:
    """One line of tokens, with a "row" token between statements that stand on separate rows."""
    for token in tokens:
        if token.kind == "remark" and token.text.strip():
            warn(f"the remark `{' '.join(token.text.split())[:60]}` is not checked")
    joined: list[Token] = []
    depth = 0
    related = False  # whether the statement in hand has a relation yet
    for row in _rows([token for token in tokens if token.kind != "remark"]):
        row = _without_reason(row, warn)
        cells = [token for token in row if token.kind not in _SPACE]
        if not any(token.kind not in _PUNCTUATION for token in cells):
            continue
        if joined and depth == 0:
            closed = False
            while joined[-1].kind in _PUNCTUATION | _SPACE:
                closed |= joined.pop().kind in _PUNCTUATION
            if (closed and cells[0].kind not in _LINKS) or not _continues(joined[-1], row, cells[0], related, layouts):
                joined.append(replace(cells[0], kind="row", end=cells[0].start))
                related = False
        elif joined and joined[-1].kind not in _SIGNS and cells[0].kind not in (*_SIGNS, *_CLOSING):
            raise NotationError(
                "this row continues inside brackets with no sign; start it with one", offset=cells[0].start
            )
        related, depth = related or bool(_relations(row)), depth + _depth(row)
        joined += _without_columns(row)
    while joined and joined[-1].kind in _PUNCTUATION | _SPACE:
        joined.pop()
    return joined


def _depth(tokens: list[Token]) -> int:
    return sum((token.kind in _OPENING) - (token.kind in _CLOSING) for token in tokens)


def _rows(tokens: list[Token]) -> list[list[Token]]:
    rows: list[list[Token]] = [[]]
    cases = 0
    for token in tokens:
        cases += (token.kind in ("cases", "matrix")) - (token.kind in ("endcases", "endmatrix"))
        if token.kind == "\\\\" and not cases:
            rows.append([])
        elif token.kind == "&" and cases:
            rows[-1].append(replace(token, kind="case"))
        elif token.kind != "gap" or not cases:
            rows[-1].append(token)
    return rows


def _without_reason(row: list[Token], warn: Callable[[str], None]) -> list[Token]:
    r"""The row without a closing `\quad \text{(by Jensen)}`."""
    for position, (token, depth) in enumerate(zip(row, accumulate(_depth([each]) for each in row), strict=True)):
        if token.kind != "prose":
            continue
        bracketed = position > 0 and row[position - 1].kind in ("(", "[")
        start = position - bracketed
        rest = [later.kind for later in row[position + 1 : position + 9] if later.kind not in _PUNCTUATION | _SPACE]
        words = token.text.lstrip("([ ").lower()
        conditional = words.startswith(("for ", "if ", "when", "assum", "provided", "where", "with", "w.p", "a.s"))
        apart = start > 0 and row[start - 1].kind in _SPACE
        enclosed = token.text[0] in "([" or (bracketed and rest in ([")"], ["]"]))
        whole = len(row) <= position + 9 and (not rest or (bracketed and len(rest) == 1))
        reason = (words + " ").startswith(REASONS) and (apart or (whole and not bracketed))
        aside = apart and whole and (enclosed or row[start - 1].kind == "&") and start > 1
        if not conditional and depth <= bracketed and (reason or aside) and _is_all_remark(row[start:]):
            warn(f"the remark `{token.text[:60]}` is not checked")
            return row[:start]
    return row


def _is_all_remark(tokens: list[Token]) -> bool:
    r"""Whether the formulas after a remark's words belong to it, as in `\text{since } x > 0`, and not to the claim."""
    while tokens[-1].kind in _PUNCTUATION | _SPACE:
        tokens = tokens[:-1]
    first, *rest = tokens
    if first.text[0] in "([":
        brackets = (token.text if token.kind == "prose" else token.kind for token in tokens[:-1])
        depths = accumulate(sum(map(text.count, "([")) - sum(map(text.count, ")]")) for text in brackets)
        return all(depth > 0 for depth in depths)
    words = {word for token in tokens if token.kind == "prose" for word in token.text.lower().split()}
    return not rest or not (
        rest[0].kind in _SIGNS | _PUNCTUATION
        or any(token.kind in (*_SPACE, "for", "if", "∀") for token in rest)
        or words.intersection(CONDITION_WORDS)
    )


def _relations(row: list[Token]) -> list[int]:
    """The positions of the relations that no bracket of this row encloses."""
    depths = accumulate(_depth([token]) for token in row)
    return [
        position
        for position, depth in enumerate(depths)
        if depth <= 0 and row[position].kind in RELATION_SIGNS - {"in", ":="}
    ]


def _continues(last: Token, row: list[Token], first: Token, related: bool, layouts: Collection[str]) -> bool:
    """Whether the row goes on with the statement above it."""
    if last.kind in _SIGNS or first.kind in _LINKS or first.kind == "∀":
        if last.kind in ("+", "-") and first.kind == last.kind:
            raise NotationError("the sign is repeated at the line break; write it once", offset=first.start)
        return True
    if first.kind not in ("+", "-"):
        return False
    if first.kind == "+" or not related or not _relations(row):
        return True
    kinds = [token.kind for token in row]
    if "&" in kinds:
        return kinds.index("&") < kinds.index("-")
    if layouts and all(layout.startswith(("multline", "equation")) for layout in layouts):
        return True
    cause = "this row may continue the last one or start a new claim; end the last row with `-`, or with a comma"
    raise NotationError(cause, offset=first.start)


def _without_columns(row: list[Token]) -> list[Token]:
    """Drop alignment marks and wide spaces beside a sign. Between two operands they stay, so as never to multiply."""
    kept: list[Token] = []
    waiting: Token | None = None
    relations = _relations(row)
    last_aligned = max((at for at in relations if "&" in (near.kind for near in row[at - 1 : at + 2])), default=0)
    for position, token in enumerate(row):
        if token.kind in _SPACE:
            waiting = token if waiting is None or token.kind == "&" else waiting
            continue
        if waiting and kept and kept[-1].kind not in (*_SIGNS, *_OPENING, ":", "∀"):
            beside = token.kind in (*_LINKS, *_CLOSING, *_PUNCTUATION, "+", ":")
            related = bool(relations) and relations[0] < position
            second = token.kind == "-" and related and position < relations[-1]
            if second or not (beside or token.kind == "-" or (waiting.kind == "&" and not related)):
                if waiting.kind == "&" and kept[-1].kind in _PUNCTUATION:
                    kept.pop()
                # A column that is not itself aligned at a relation may be a condition rather than a second claim.
                is_claim = waiting.kind == "&" and token.kind != "∀" and position < last_aligned
                kept.append(replace(waiting, kind="row" if is_claim else "gap"))
        kept.append(replace(token, kind="&") if token.kind == "case" else token)
        waiting = None
    return kept
