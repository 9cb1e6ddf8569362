"""How much of one formula's text another has. A step mostly uses the lines that it looks like."""

from __future__ import annotations

import re
import sys
from functools import lru_cache

Pieces = frozenset[str]

_TOKEN = re.compile(r"\\[a-zA-Z]+|[^\s{}]")
#: A side with fewer pieces than this is found in a link by chance.
_TELLING = 9


@lru_cache(maxsize=20_000)
def pieces(latex: str) -> Pieces:
    """Its runs of one to three tokens. They are interned, which makes comparing them quick."""
    tokens = _TOKEN.findall(latex)
    return frozenset(
        sys.intern(" ".join(tokens[at : at + run])) for run in (1, 2, 3) for at in range(len(tokens) - run + 1)
    )


@lru_cache(maxsize=4096)
def likeness(sides: tuple[str, ...], known: Pieces) -> tuple[float, float]:
    """The share of its best side that is among the known pieces, and the mean share of all its sides."""
    found = [(len(own & known) / len(own), len(own)) for own in map(pieces, sides) if own] or [(0, 0)]
    best = max(share * min(1, count / _TELLING) ** 0.5 for share, count in found)
    return best, sum(share for share, _ in found) / len(found)
