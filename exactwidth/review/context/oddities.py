"""What is odd in the mere shape of a chain, and is evidence of a slip even where nothing can be proved."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from proofs_check.api.text import Link

_SUM = re.compile(r"\\(?:sum|prod)_\{(\w) = ([^{}]+)\}\^\{([^{}]+)\}")
#: With these, a further term may well make a side smaller.
_AGAINST = re.compile(r"- [^-+]*\\sum|\\prod")
_FINITE = re.compile(r"(?:<|> -) (?:\+ )?\\infty$")
_TOKEN = re.compile(r"\\[a-zA-Z]+|[\d.]+|[^\s{}]")
_NUMERIC = re.compile(r"[\d.]+|[-+^]")
#: A change of at most so many tokens counts if so many on each side of it are alike.
_CHANGED, _CONTEXT = 3, 4
_WAYS = {"<": "<", "<=": "<", ">": ">", ">=": ">"}


def oddity(link: Link, chain: Sequence[Link]) -> str:
    """In words, or "" if there is none."""
    # That something is finite may be said at the end of any chain.
    ways = [
        (each, _WAYS[each.relation])
        for each in chain
        if each.relation in _WAYS and not _FINITE.search(each.formula.latex)
    ]
    own, others = ({way for each, way in ways if (each is link) == is_own} for is_own in (True, False))
    if own and others and own.isdisjoint(others):
        return "it points against the rest of its chain"
    if link.relation != "!=" and _range_slips(link.left.latex, link.right.latex, _WAYS.get(link.relation)):
        return "a range differs by one between its sides, and nothing makes up for that"
    sides, at = [chain[0].left.latex, *(each.right.latex for each in chain)], chain.index(link)
    if any(_changes_back(*sides[first : first + 3]) for first in (at - 1, at) if 0 <= first < len(sides) - 2):
        return "a number or a sign that the chain carries along changes here, and changes back"
    new_sides = sides[at + bool(at) : at + 2]  # A side that two links share counts for the first.
    if any(map(_has_idle_index, new_sides)):
        return "a sum or a product has its upper limit as an index, and its own index nowhere"
    return ""


def _has_idle_index(side: str) -> bool:
    """As in `\\sum_{i = 1}^{n} x_{n}`."""
    for found in _SUM.finditer(side):
        index, _, last = found.groups()
        rest = side[found.end() :]
        if index not in _TOKEN.findall(rest) and f"_{{{last}}}" in rest:
            return True
    return False


def _changes_back(*sides: str) -> bool:
    """Whether the middle side differs in a number or a sign from a stretch that both the others have."""
    before, middle, after = (_TOKEN.findall(side) for side in sides)

    def has(side: list[str], stretch: list[str]) -> bool:
        return f" {' '.join(stretch)} " in f" {' '.join(side)} "

    for change, a, b, c, d in SequenceMatcher(None, before, middle, autojunk=False).get_opcodes():
        lead, trail = before[max(0, a - _CONTEXT) : a], before[b : b + _CONTEXT]
        old, new = [*lead, *before[a:b], *trail], [*lead, *middle[c:d], *trail]
        small = change != "equal" and max(b - a, d - c) <= _CHANGED and len(lead + trail) > _CONTEXT
        small &= all(_NUMERIC.fullmatch(token) for token in (*before[a:b], *middle[c:d]))
        if (
            small
            and has(middle, new)
            and has(after, old)
            and not (has(middle, old) or has(after, new) or has(before, new))
        ):
            return True
    return False


def _range_slips(first: str, second: str, way: str | None) -> bool:
    """Whether one sum gains or loses a term, with no shift of its index and no term set apart.

    In an inequality, which points this `way`, it must be the greater side that lacks the term.
    """
    sides = (second, first) if way == ">" else (first, second)
    left, right = ({found.groups() for found in _SUM.finditer(side)} for side in sides)
    if len(left ^ right) > 2 or _loose_terms(sides[0]) != _loose_terms(sides[1]):
        return False
    bodies = _SUM.sub("", " ".join(sides))
    for (index, *old), (its, *new) in (
        pair for pair in itertools.product(left, right) if not set(pair) <= left & right
    ):
        changed = [pair for pair in zip(old, new, strict=True) if pair[0] != pair[1]]
        if index == its and len(changed) == 1 and abs(step := _step(*changed[0])) == 1:
            gains = (step > 0) == (old[0] == new[0])
            if way and (gains or _AGAINST.search(" ".join(sides))):
                return False
            # The index as a factor may make a term zero.
            computed = re.sub(rf"[_^]\{{[^{{}}]*\}}(?<!{index} [-+] \d\}})", "", bodies)
            return not re.search(rf"(?<![\\a-zA-Z]){index}(?![a-zA-Z])", computed)
    return False


def _step(old: str, new: str) -> int:
    """By how much a limit grows, or 0 if that is not plain."""
    if old.isdecimal() and new.isdecimal():
        return int(new) - int(old)
    return (new == f"{old} + 1" or old == f"{new} - 1") - (new == f"{old} - 1" or old == f"{new} + 1")


def _loose_terms(latex: str) -> int:
    """How many terms it has outside all brackets and sums."""
    while (
        shorter := re.sub(
            r"\{[^{}]*\}|\([^()]*\)|\[[^\[\]]*\]", lambda part: "Σ" * bool(re.search("Σ|sum|prod", part[0])), latex
        )
    ) != latex:
        latex = shorter
    return sum(not re.search("Σ|sum|prod", term) for term in re.split(" [-+] ", latex))
