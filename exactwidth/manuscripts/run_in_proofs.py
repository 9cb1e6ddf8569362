r"""Finds the proofs that are no environment, such as `\noindent{\bf Proof.} ... $\square$`."""

import re
from collections.abc import Iterator, Sequence

from exactwidth.manuscripts.document import Begin, End, Inline, Item, ParagraphBreak, Prose, Reference, Section

END_MARK = re.compile(r"[\s{}]*(?:\\hfill)?\s*\\(?:square|blacksquare|qed|Box)[\s{}]*")
_OPENING = re.compile(r"\s*(?:Proof|PROOF)(?: [Ss]ketch)?\s*(?:[.:(]|(?P<of>of [A-Za-z. ]*$)|of )")
_STATEMENTS = ("theorem", "definition", "assumption", "proof", "example", "remark")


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
