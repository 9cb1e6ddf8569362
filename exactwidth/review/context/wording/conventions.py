"""What an inline formula says by convention, beyond the relations that are read in it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from exactwidth.review.context.wording.complements import subgradient
from exactwidth.review.context.wording.laws import Said

_SLOPE = re.compile(r"(.+?)\\in\s*\\partial\s*([^()_]+(?:_\{?\w\}?)?)\s*\((.+)\)")
_FREE_OPTIMUM = re.compile(
    r"([^=<>]+?)(?::?=|\\in)\s*(?:\\operatorname\*?\s*\{arg|\\arg)[\s\\,}]*(?:min|max)\}?"
    r"_\{?(\\?[a-z]+)(?:\s*\\in\s*\\mathbb\s*\{R\}[^\s}]*\}?)?\}?\s*(\\?[a-zA-Z]+)\s*\(\2\)\W*"
)
_ORDERED = re.compile(
    r"(?P<x>\\?[a-zA-Z]+)_(?P<first>\{?[01]\}?)\s*(?P<way>\\[gl]eq?|[<>])(?:\s*(?P=x)_\{?\d\}?\s*(?P=way))?\s*\\[lc]?dots"
    r"\s*(?P=way)\s*(?P=x)_(?P<last>\{\w+\}|\w)(?:\s*(?P<end>\\[gl]eq?|[<>])\s*(?P<bound>\d))?\W*"
)


def implied(before: str, latex: str, offset: int) -> Iterator[Said]:
    r"""Of `g \in \partial f(x)`, an unconstrained optimum, an ordered list, and a probability that the words name."""
    if slope := _SLOPE.fullmatch(latex):
        yield from subgradient(slope[1], slope[2], slope[3], offset)
    if best := _FREE_OPTIMUM.fullmatch(latex):
        yield Said(best[1].strip(), offset, statement=rf"\nabla {best[3]}({best[1].strip()}) = 0")
    if run := _ORDERED.fullmatch(latex):
        weak = r"\le" if run["way"] in (r"\le", r"\leq", "<") else r"\ge"
        member, following, first, last = (
            f"{run['x']}_{index}" for index in (r"{\iota}", r"{\iota + 1}", run["first"], run["last"])
        )
        orders = [f"{member} {run['way']} {following}", f"{first} {weak} {member}", f"{member} {weak} {last}"]
        orders += [f"{member} {run['end']} {run['bound']}"] if run["end"] == run["way"] else []
        low, high = run["first"].strip("{}"), run["last"].strip("{}")
        for count, each in enumerate(orders):
            within = rf"{low} \le \iota \le {high}" + " - 1" * (not count)
            yield Said(run["x"], offset, statement=each, conditions=(within,))
    chance = re.fullmatch(r"(1\s*-\s*)?(\\[a-z]+|[pq])", latex)
    if chance and re.search(r"\bprobability (?:of )?(?:at (?:least|most) |greater than )?$", before):
        with_ends = not chance[1] and "with" in before
        if chance[1] or with_ends:
            yield Said(chance[2], offset, statement=rf"{chance[2]} \in {'[0, 1]' if with_ends else '(0, 1)'}")
