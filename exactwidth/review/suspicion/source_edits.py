"""An edit of a term as an edit of the LaTeX that its author typed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice
from typing import TypeAlias

from exactwidth.review.results import Repair
from exactwidth.review.tasks import Typed
from proofs_check.kernel.terms import Op, Term, map_children

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|\d+(?:\.\d+)?|\S", re.DOTALL)
_LAYOUT = (r"\left", r"\right", r"\,", r"\cdot")
_MIRRORED = {"<": ">", ">": "<", r"\le": r"\ge", r"\ge": r"\le", r"\leq": r"\geq", r"\geq": r"\leq", "≤": "≥", "≥": "≤"}
_MOST_TRIES = 60
#: The places that are tried for each end of a part.
_NEAREST = 9
#: The most tokens that one replacement takes out.
_LONGEST_CUT = 14
#: The start and the end of a stretch of text, and what replaces it.
_Splice: TypeAlias = tuple[int, int, str]


def regrouped(term: Term) -> Term:
    """Each product grouped from the left, so that where a new factor is put among brackets does not matter."""
    match term:
        case Op("*", (a, Op("*", (b, c)))):
            return regrouped(Op("*", (Op("*", (a, b)), c)))
    return map_children(term, regrouped)


def source_edit(
    typed: Typed, printed: str, mended: str, parts: tuple[str, str], is_mended: Callable[[str], bool]
) -> Repair:
    """`printed` and `mended` are the link before and after the edit, as the printer writes them, and `parts`
    the part that changed.

    What differs between those is tried at each place of the author's formula, and `is_mended` reads the result.
    If no place will do, the whole link is replaced.
    """
    tokens = list(_TOKEN.finditer(typed.expanded))
    before, after = (_words(text, _LAYOUT) for text in (printed, mended))
    bare = [_words(text, (*_LAYOUT, "(", ")")) for text in (printed, mended)]  # A new factor needs no brackets.
    attempts = [_replacements(tokens, *bare)]
    if bare != [before, after]:
        attempts.append(_replacements(tokens, before, after))
    attempts.insert(1 if parts[0] in parts[1] else 2, _of_part(tokens, before, *parts))
    for attempt in attempts:
        for splices in islice(attempt, _MOST_TRIES):
            own = [(*stretch, new) for start, end, new in splices if (stretch := _typed_stretch(typed, start, end))]
            if len(own) == len(splices) and is_mended(_applied(typed.expanded, splices)):
                start, end = own[0][0], own[-1][1]
                shifted = [(first - start, last - start, new) for first, last, new in own]
                return _in_context(typed.text, start, end, _applied(typed.text[start:end], shifted))
    return Repair(typed.text, mended, mended)


def _words(text: str, left_out: Sequence[str]) -> list[str]:
    return [token for token in _TOKEN.findall(text) if token not in left_out]


def _places(tokens: list[re.Match[str]], printed: list[str], position: int) -> list[int]:
    """The author's tokens and their end, the likeliest to stand for this position in the printed ones first."""
    blocks = SequenceMatcher(None, printed, [token[0] for token in tokens], autojunk=False).get_matching_blocks()
    nearest = min(blocks, key=lambda block: max(block.a - position, position - block.a - block.size, 0))
    return sorted(range(len(tokens) + 1), key=lambda place: abs(place - (position - nearest.a + nearest.b)))


def _replacements(tokens: list[re.Match[str]], before: list[str], after: list[str]) -> Iterator[list[_Splice]]:
    """One stretch is replaced, or something is put in."""
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    if not (changes := [change[1:] for change in matcher.get_opcodes() if change[0] != "equal"]):
        return
    old, new = before[changes[0][0] : changes[-1][1]], after[changes[0][2] : changes[-1][3]]
    words, text = [token[0] for token in tokens], _joined(new)
    if len(changes) > 1 and all(start == end for start, end, _, _ in changes):
        return  # What is only wrapped keeps its author's spelling.
    if len(old) == 1 and old[0] in _MIRRORED:
        yield from ([(*token.span(), _MIRRORED[token[0]])] for token in tokens if token[0] in _MIRRORED)
    wanted = [word for word in old if word not in "{}"]
    for first in _places(tokens, before, changes[0][0]):
        is_script = 0 < first < len(words) and words[first - 1] in "^_"
        if not old:
            yield [_insertion(tokens, first, text, leads=new[0] not in "^_+-")]
            if is_script:
                yield [(*tokens[first].span(), f"{{{words[first]} {text}}}")]
            continue
        for last in range(first, min(first + len(old) + _LONGEST_CUT, len(tokens))):
            if [word for word in words[first : last + 1] if word not in "{}" and word not in _LAYOUT] == wanted:
                yield [(tokens[first].start(), tokens[last].end(), f"{{{text}}}" if is_script and new[1:] else text)]


def _of_part(tokens: list[re.Match[str]], before: list[str], old: str, new: str) -> Iterator[list[_Splice]]:
    """The stretch that holds the old part is wrapped, as by a root or a fraction, or else replaced by the new part."""
    words, (opening, kept, closing) = _words(old, _LAYOUT), new.partition(old)
    ranked = [
        (rank + other_rank, first, last)
        for position in range(len(before))
        if before[position : position + len(words)] == words
        for rank, first in enumerate(_places(tokens, before, position)[:_NEAREST])
        for other_rank, last in enumerate(_places(tokens, before, position + len(words))[:_NEAREST])
        if first < last
    ]
    for _, first, last in sorted(ranked):
        start, end = tokens[first].start(), tokens[last - 1].end()
        yield [(start, start, opening), (end, end, closing)] if kept else [(start, end, new)]


def _insertion(tokens: list[re.Match[str]], place: int, text: str, leads: bool) -> _Splice:
    """The text stands against the token at that place if it `leads`, and otherwise against the one before."""
    offset = tokens[place].start() if place == 0 or (leads and place < len(tokens)) else tokens[place - 1].end()
    return offset, offset, text


def _joined(tokens: list[str]) -> str:
    text = ""
    for token in tokens:
        is_between = token in "+-" and len(tokens) > 1 and not text.endswith(("{", "("))
        text = _spliced(text, len(text), len(text), f" {token} " if is_between else token)
    return text


def _applied(text: str, splices: Sequence[_Splice]) -> str:
    for start, end, new in reversed(splices):
        text = _spliced(text, start, end, new)
    return text


def _spliced(text: str, start: int, end: int, new: str) -> str:
    """A space keeps a command apart from a letter or a digit that comes to follow it."""
    for part in (new, text[end:]):
        apart = re.search(r"\\[a-zA-Z]+$", text[:start]) and part[:1].isalnum()
        text = text[:start] + " " * bool(apart) + part
        start = len(text)
    return text


def _typed_stretch(typed: Typed, start: int, end: int) -> tuple[int, int] | None:
    """Where the author typed `expanded[start:end]`, unless it is only a part of what a macro gave."""
    inside = [(first, last) for offset, first, last in typed.origins if start <= offset < end]
    if not inside:
        earlier = [(first, last) for offset, first, last in typed.origins if offset < start]
        if not earlier:
            return 0, 0
        shared = any(offset >= start and (first, last) == earlier[-1] for offset, first, last in typed.origins)
        later = [first for offset, first, _ in typed.origins if offset == start]
        return None if shared else (later[0] if later else earlier[-1][1],) * 2
    low, high = min(first for first, _ in inside), max(last for _, last in inside)
    leaks = any(low <= first and last <= high for offset, first, last in typed.origins if not start <= offset < end)
    return None if leaks else (low, high)


def _in_context(text: str, start: int, end: int, new: str) -> Repair:
    """Widen the edit until its old text is found only once, so that it can be applied by search."""
    tokens, low, high = list(_TOKEN.finditer(text)), start, end
    while (high - low < 3 or text.count(text[low:high]) > 1) and (low > 0 or high < len(text)):
        low = max((token.start() for token in tokens if token.start() < low), default=0)
        high = min((token.end() for token in tokens if token.end() > high), default=len(text))
    return Repair(
        text[low:high], _spliced(text[low:high], start - low, end - low, new), _spliced(text, start, end, new)
    )
