r"""Finds the theorems and proofs that are no environment, such as `\noindent{\bf Proof.} ... $\square$`."""

import re
from collections.abc import Iterator, Sequence

from exactwidth.manuscripts.document import Begin, End, Inline, Item, ParagraphBreak, Prose, Reference, Section

END_MARK = re.compile(r"[\s{}]*(?:\\hfill)?\s*\\(?:square|blacksquare|qed|Box)[\s{}]*")
_OPENING = re.compile(r"\s*(?:Proof|PROOF)(?: [Ss]ketch)?\s*(?:[.:(]|(?P<of>of [A-Za-z. ]*$)|of )")
_STATEMENTS = ("theorem", "definition", "assumption", "proof", "example", "remark")
_THEOREM = re.compile(
    r"\s*(Theorem|Lemma|Proposition|Corollary|Claim)(?: [A-Z]?[0-9.]*[0-9])?\s*(?:[.:]|\([^()]*\)[.:])"
)
#: A statement with no environment runs up to its proof, if that starts within so many paragraphs.
STATEMENT_PARAGRAPHS = 4


def with_run_in_theorems(items: Sequence[Item]) -> Iterator[Item]:
    r"""The items, with a `Begin` and an `End` around each statement that starts like `\textbf{Lemma 1.}`."""
    end = None
    for position, item in enumerate(items):
        if position == end:
            yield End("theorem", "theorem", item.place)
            end = None
        starts = end is None and (position == 0 or isinstance(items[position - 1], (ParagraphBreak, End, Section)))
        if starts and isinstance(item, Prose) and (heading := _THEOREM.match(item.text)):
            yield Begin("theorem", "theorem", item.place, heading[1])
            end = _statement_end(items, position)
        yield item
    if end is not None:
        yield End("theorem", "theorem", items[-1].place)


def _statement_end(items: Sequence[Item], start: int) -> int:
    breaks: list[int] = []
    depth = 0
    for position in range(start + 1, len(items)):
        item, opens = items[position], breaks[-1:] == [position - 1]
        if not depth and (
            (isinstance(item, Begin) and item.kind == "proof")
            or (opens and isinstance(item, Prose) and _OPENING.match(item.text))
        ):
            return position
        beyond = isinstance(item, (Section, End)) or (isinstance(item, Begin) and item.kind in _STATEMENTS)
        another = opens and isinstance(item, Prose) and _THEOREM.match(item.text)
        if not depth and (beyond or another or len(breaks) > STATEMENT_PARAGRAPHS):
            return min([*breaks, position])
        depth += isinstance(item, Begin) - isinstance(item, End)
        breaks += [position] * (isinstance(item, ParagraphBreak) and not depth)
    return min([*breaks, len(items)])


def with_run_in_proofs(items: Sequence[Item]) -> Iterator[Item]:
    """The items, with a `Begin` and an `End` around each such proof. It ends at its mark, or at the next statement."""
    kinds: list[str] = []  # of the open environments
    depth: int | None = None  # at which the run-in proof is open
    for position, item in enumerate(items):
        starts = position == 0 or isinstance(items[position - 1], (ParagraphBreak, End, Section))
        opening = starts and isinstance(item, Prose) and "proof" not in kinds and _OPENING.match(item.text)
        is_beyond = isinstance(item, (Section, End)) or (isinstance(item, Begin) and item.kind in _STATEMENTS)
        if depth == len(kinds) and (opening or is_beyond):
            yield End("proof", "proof", item.place)
            depth = None
        if opening and depth is None:
            named = items[position + 1 : position + 2] if opening["of"] else ()
            title = (item, *named) if named and isinstance(named[0], Reference) else ()
            yield Begin("proof", "proof", item.place, "Proof", title)
            depth = len(kinds)
        yield item
        if isinstance(item, Begin):
            kinds.append(item.kind)
        elif isinstance(item, End):
            kinds.pop()
        elif depth == len(kinds) and _is_end_mark(item):
            yield End("proof", "proof", item.place)
            depth = None
    if depth is not None:
        yield End("proof", "proof", items[-1].place)


def _is_end_mark(item: Item) -> bool:
    if isinstance(item, Inline):
        return END_MARK.fullmatch(item.formula.latex) is not None
    return isinstance(item, Prose) and "∎" in item.text
