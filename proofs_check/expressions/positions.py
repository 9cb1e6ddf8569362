"""Addressing one occurrence of a subterm in a claim, by the path of children that leads to it."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeAlias

from proofs_check.expressions.definedness import integer_arguments
from proofs_check.expressions.statements import as_fraction
from proofs_check.kernel.terms import Claim, Op, Term, children, map_children

Path: TypeAlias = tuple[int, ...]
_NAMING = ("norm", "some_norm", "at")  # Their later arguments say which norm or derivative is meant.


def places(term: Term, path: Path) -> Iterator[tuple[Path, Term]]:
    yield path, term
    for i, child in enumerate(children(term)):
        yield from places(child, (*path, i))


def numbers_in(term: Term, path: Path) -> Iterator[tuple[Path, Term]]:
    """The numbers that could be misjudged constants: not the ends of ranges, powers, or the bases of powers."""
    if path and as_fraction(term) is not None and not (isinstance(term, Op) and term.name == "neg"):
        yield path, term
    elif not integer_arguments(term):
        for i, child in enumerate(children(term)[: 1 if isinstance(term, Op) and term.name in _NAMING else None]):
            if not (isinstance(term, Op) and term.name == "^" and as_fraction(child) is not None):
                yield from numbers_in(child, (*path, i))


def part_at(claim: Claim, path: Path) -> Term:
    """The subterm at a path, whose first entry is 0 for the conclusion and counts the hypotheses from 1."""
    term = (claim.conclusion, *claim.given)[path[0]]
    for i in path[1:]:
        term = children(term)[i]
    return term


def replaced(claim: Claim, path: Path, new: Term) -> Claim:
    def put(term: Term, rest: Path) -> Term:
        positions = itertools.count()
        return (
            map_children(term, lambda child: put(child, rest[1:]) if next(positions) == rest[0] else child)
            if rest
            else new
        )

    conclusion, *given = children(put(Op("and", (claim.conclusion, *claim.given)), path))
    return replace(claim, conclusion=conclusion, given=tuple(given))
