"""An edit of a term as an edit of the LaTeX that its author typed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher

from exactwidth.review.results import Repair
from exactwidth.review.tasks import Typed

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|\d+(?:\.\d+)?|\S", re.DOTALL)
_LAYOUT = (r"\left", r"\right", r"\,", r"\cdot")
_MIRRORED = {"<": ">", ">": "<", r"\le": r"\ge", r"\ge": r"\le", r"\leq": r"\geq", r"\geq": r"\leq", "≤": "≥", "≥": "≤"}
_MOST_TRIES = 150
#: The most tokens that one replacement takes out.
_LONGEST_CUT = 14


def source_edit(typed: Typed, printed: str, mended: str, is_mended: Callable[[str], bool]) -> Repair:
    """`printed` and `mended` are the link before and after the edit, as the printer writes them.

    What differs between those is tried at each place of the author's formula, and `is_mended` reads the result.
    If no place will do, the whole link is replaced.
    """
    tokens = list(_TOKEN.finditer(typed.expanded))
    for count, (start, end, new) in enumerate(dict.fromkeys(_replacements(tokens, printed, mended))):
        if count == _MOST_TRIES:
            break
        stretch = _typed_stretch(typed, start, end)
        if stretch and is_mended(_spliced(typed.expanded, start, end, new)):
            return _in_context(typed.text, *stretch, new)
    return Repair(typed.text, mended, mended)


def _replacements(tokens: list[re.Match[str]], printed: str, mended: str) -> Iterator[tuple[int, int, str]]:
    before, after = ([token for token in _TOKEN.findall(text) if token not in _LAYOUT] for text in (printed, mended))
    changes = [
        change for change in SequenceMatcher(None, before, after, autojunk=False).get_opcodes() if change[0] != "equal"
    ]
    if not changes:
        return
    old, new = before[changes[0][1] : changes[-1][2]], after[changes[0][3] : changes[-1][4]]
    words, text = [token[0] for token in tokens], _joined(new)
    if len(old) == 1 and old[0] in _MIRRORED:
        yield from ((token.start(), token.end(), _MIRRORED[token[0]]) for token in tokens if token[0] in _MIRRORED)
    wanted = [word for word in old if word not in "{}"]
    # The likeliest places are as far into the author's formula as the change is into the printed one.
    for first in sorted(range(len(tokens)), key=lambda k: abs(k / len(tokens) - changes[0][1] / len(before))):
        if not old:
            yield tokens[first].end(), tokens[first].end(), text
            if first and words[first - 1] in "^_":
                yield tokens[first].start(), tokens[first].end(), f"{{{words[first]} {text}}}"
            continue
        for last in range(first, min(first + len(old) + _LONGEST_CUT, len(tokens))):
            cut = words[first : last + 1]
            if [word for word in cut if word not in "{}" and word not in _LAYOUT] == wanted:
                braced = bool(first) and words[first - 1] in "^_" and len(new) > 1
                yield tokens[first].start(), tokens[last].end(), f"{{{text}}}" if braced else text


def _joined(tokens: list[str]) -> str:
    text = ""
    for token in tokens:
        text = _spliced(text, len(text), len(text), f" {token} " if token in "+-" and len(tokens) > 1 else token)
    return text


def _spliced(text: str, start: int, end: int, new: str) -> str:
    """A space keeps a command apart from a letter that comes to follow it."""
    for part in (new, text[end:]):
        apart = re.search(r"\\[a-zA-Z]+$", text[:start]) and part[:1].isalpha()
        text = text[:start] + " " * bool(apart) + part
        start = len(text)
    return text


def _typed_stretch(typed: Typed, start: int, end: int) -> tuple[int, int] | None:
    """Where the author typed `expanded[start:end]`, unless it is only a part of what a macro gave."""
    inside = [(first, last) for offset, first, last in typed.origins if start <= offset < end]
    if not inside:
        earlier = [(first, last) for offset, first, last in typed.origins if offset < start]
        shared = earlier and any(
            offset >= start and (first, last) == earlier[-1] for offset, first, last in typed.origins
        )
        return (earlier[-1][1],) * 2 if earlier and not shared else None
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
