"""What the rest of a clause says of its subject: "$X$ has mean $m$", "$n$ is at least $2$", "$K$ has diameter $D$"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from exactwidth.manuscripts.document import Inline
from exactwidth.review.context.shapes import is_distinctive
from exactwidth.review.context.wording import laws
from exactwidth.review.context.wording.laws import Said, stated

#: After these, what follows is said of something else, or only in part.
_ASIDE = "hessian|derivative|locally|piecewise|gradients? (?:that|which|is|are)"
#: The words between a subject and what completes it. No other formula but a mean stands among them.
_LEAD = rf"(?! (?:is|are|does|do) not)(?:(?!{_ASIDE})[a-z\-. ]|(?<=mean )\$){{,70}}?"
_IS = r" (?:is|are|be)(?: (?:all|always|both|also|uniformly|almost surely|assumed to be))* "
_KIND = r"(?: (?:is|are|be)(?: an?)?(?: (?!of|whose|not|that|which|with|in|on)[a-z\-.]+){,5})? "
#: After any other word, the constant may be only a part of the bound, as in "at most $ times".
_CLOSES = r"(?=[,.;:)]| (?:and|for (?:all|any|every|each)|almost surely|we|then|so)\b|\s*$)"
_COMPARED = [
    (re.compile(rf"{words} \${_CLOSES}"), law)
    for words, law in (*((_IS + x, y) for x, y in laws.COMPARISONS.items()), (_KIND + laws.INTERVALS, r"F \in C"))
]
#: A formula after one of these is not the subject of the clause, as in "the norm of $ is at most".
_PREPOSITIONS = "o[fnr]|in(?:to)?|at|to|for|from|over|under|by|with|times|plus|minus|than|between"
_GOVERNED = re.compile(rf"\b(?:{_PREPOSITIONS}) (?:(?!that )[\w$-]+ ){{,3}}$")
_RELATION = re.compile(r"[=<>:]|\\(?:[lg]eq?|in|sim|subset\w*|to)\b")
_FUNCTION = re.compile(r"\b(?:loss(?:es)?|functions?|kernels?|rewards?|costs?) $")


def completed(
    text: str, subjects: Sequence[str], part: Inline, offset: int, formulas: Mapping[int, Inline]
) -> Iterator[Said]:
    for words, statements in laws.COMPLEMENTS.items():
        if found := re.compile(rf"{_LEAD}{words}").match(text, offset + 1):
            for subject in subjects:
                yield from stated(statements, subject, formulas.get(found.end() - 1), offset)
    wide = re.compile(rf"{_LEAD}(?:has|of|with) diameter (?:at most |bounded by )?\$").match(text, offset + 1)
    for subject in subjects if wide else ():
        members = tuple(rf"{point} \in {subject}" for point in laws.POINTS[:2])
        found_diameter = stated([laws.DIAMETER], subject, wide and formulas.get(wide.end() - 1), offset)
        yield from (replace(each, subject="", conditions=members) for each in found_diameter)
    slope = re.compile(rf"{_LEAD}subgradient of \$ at \$").match(text, offset + 1)
    if slope and (function := formulas.get(slope.end() - 6)) and (place := formulas.get(slope.end() - 1)):
        yield from subgradient(part.formula.latex, function.formula.latex, place.formula.latex, offset)
    noun = "" if re.search(r"distributions? $", text[:offset]) else rf"{_LEAD}(?:distributions?|probability vectors?)"
    over = re.compile(rf"{noun} (?:on|over) (?:[\w ]{{,30}} )?\$").match(text, offset + 1)
    simplex = re.search(r"\\in\s*\\Delta\s*(?:[_^]\{?([^{}]+)\}?|\((.+)\))$", part.formula.latex.strip())
    outcomes = formulas.get(over.end() - 1) if over else None
    if where := outcomes.formula.latex if outcomes else simplex and (simplex[1] or simplex[2]):
        for subject in subjects:
            for each in laws.of_distribution(subject, where.strip()):
                yield Said(subject, offset, statement=each, lasting=is_distinctive(subject))


def compared(text: str, subjects: Sequence[str], offset: int, formulas: Mapping[int, Inline]) -> Iterator[Said]:
    """A comparison in words, of the formula at the offset and of one that "and" joins to it."""
    partner = formulas.get(offset - 6) if text.startswith("$ and $ are", max(offset - 6, 0)) else None
    before, subjects = text[: offset - 6 * bool(partner)], [*subjects, *([partner.formula.latex] if partner else [])]
    if _GOVERNED.search(before) or any(map(_RELATION.search, subjects)):
        return
    for words, law in _COMPARED:
        found = words.match(text, offset + 1)
        if not found or not (constant := formulas.get(found.end() - 1)) or _RELATION.search(constant.formula.latex):
            continue
        if r"\in" in law and not laws.is_range(constant.formula.latex):
            continue
        for subject in subjects:
            for value in _values_of(subject) if _FUNCTION.search(before) else [subject]:
                for each in stated([law], value, constant, offset):
                    yield replace(each, subject=subject, asserted=True)


def _values_of(function: str) -> list[str]:
    """A function that is named with no argument, or with plain letters, has the property at every point."""
    if applied := re.fullmatch(r"([^()]+)\(\s*[a-z]\s*(,\s*[a-z]\s*)?\)", function):
        name, counts = applied[1], [1 + bool(applied[2])]
    else:
        name, counts = function, [] if "(" in function or "," in function else [1, 2]
    return [function, *(rf"{name}({', '.join(laws.POINTS[:count])})" for count in counts)]


def subgradient(slope: str, function: str, place: str, offset: int) -> Iterator[Said]:
    law = laws.filled(laws.SUBGRADIENT, function, slope, place)
    if law and not _RELATION.search(slope + function + place):
        yield Said(slope.strip(), offset, statement=law)
