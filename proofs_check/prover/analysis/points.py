"""Some points that meet the hypotheses, at which to guess a sign or a size. Nothing here is believed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

import numpy as np
from flint import arb

from proofs_check.expressions.statements import ZERO, compare, is_opaque, parts
from proofs_check.kernel.analysis.orders import links
from proofs_check.kernel.polynomials import lift
from proofs_check.kernel.scopes import Scope
from proofs_check.kernel.signs import ANY, NONZERO, POSITIVE, flip
from proofs_check.kernel.terms import (
    Bind,
    Call,
    Claim,
    Compare,
    Entry,
    Op,
    Term,
    Var,
    children,
    free_variables,
    map_children,
    subterms,
)
from proofs_check.kernel.translation import Translator
from proofs_check.kernel.vocabulary import OPERATORS
from proofs_check.numerics import balls
from proofs_check.numerics.effort import Meter
from proofs_check.prover.context.samples import draw

_SMALLEST = 1e-12  # Beyond such sizes, balls of the usual precision tell little.
_MOST = 80  # points; a wrong guess costs only a failed proof


_SIZES = ("norm", "some_norm", "operator_norm", "frobenius_norm", "variance", "prob", "size")


@dataclass(frozen=True)
class Points:
    """Some of the points may not be admissible, since only comparisons are heeded.

    A call, a mean or the like of which one speaks is one more variable, and so is any norm.
    """

    given: tuple[Term, ...] = ()
    integers: tuple[str, ...] = ()

    def assuming(self, *more: Term, integers: Sequence[str] = ()) -> Points:
        return Points((*self.given, *more), (*self.integers, *integers))

    def _named(self, term: Term) -> tuple[Term, tuple[Term, ...]]:
        """The term and the hypotheses, with those further variables."""
        sizes = [compare(part, ">=", ZERO) for part in _quantities(term) if getattr(part, "name", "") in _SIZES]
        names, given = _with_names((*self.given, *sizes))
        return _renamed(term, names) if names else term, given

    def values(self, term: Term) -> list[balls.Ball]:
        """The term at each point, with NaN where it has no value or no estimate."""
        term, given = self._named(term)
        points = _drawn(given, self.integers, frozenset(free_variables(term, *given)))
        try:
            function = balls.compile_term(term, Meter())
            return [function(point) for point in points]
        except (KeyError, TypeError, ValueError, ArithmeticError):
            return []

    def signs(self, term: Term) -> set[int]:
        return {balls.sign(value) for value in self.values(term) if value.is_finite() and not _is_blurred(value)}

    def has_value(self, term: Term) -> bool:
        """False only if some point shows that it has none. An unknown function is taken to have one."""
        return not _is_plain(self._named(term)[0]) or all(value.is_finite() for value in self.values(term))

    def seems_true(self, statement: Term) -> bool:
        """False only if some point shows that it fails."""
        return not any(value == 0 for value in self.values(statement))

    def sign(self, term: Term) -> int | None:
        """The one sign that the term seems to have."""
        signs = self.signs(term) or {0 for value in self.values(term) if value.is_finite()}
        return signs.pop() if len(signs) == 1 else None


def _quantities(term: Term) -> Iterator[Term]:
    """The largest parts that arithmetic cannot work out."""
    is_operator = isinstance(term, Op) and term.name in OPERATORS and term.name != "infinity"
    if isinstance(term, Call | Entry) or is_operator or (isinstance(term, Bind) and is_opaque(term)):
        yield term
    elif not isinstance(term, Bind):
        yield from (part for child in children(term) for part in _quantities(child))


def _renamed(term: Term, names: Mapping[Term, Term]) -> Term:
    if isinstance(term, Bind) and term not in names:
        names = {part: name for part, name in names.items() if term.variable not in free_variables(part)}
    return names.get(term) or map_children(term, lambda part: _renamed(part, names))


@lru_cache(maxsize=256)
def _with_names(given: tuple[Term, ...]) -> tuple[dict[Term, Term], tuple[Term, ...]]:
    compared = [link for each in given for link in links(each) if isinstance(link, Compare)]
    found = dict.fromkeys(part for link in compared for part in _quantities(link))
    names: dict[Term, Term] = {part: Var(f"quantity__{i}") for i, part in enumerate(found)}
    sizes = [compare(x, ">=", ZERO) for part, x in names.items() if getattr(part, "name", "") in _SIZES]
    return names, (*(_renamed(each, names) for each in given), *sizes)


def _is_plain(term: Term) -> bool:
    parts = list(subterms(term))
    return not any(isinstance(p, Call | Entry | Bind) or (isinstance(p, Op) and p.name in OPERATORS) for p in parts)


def _is_blurred(value: balls.Ball) -> bool:
    return not balls.sign(value) and not value.is_exact()


@lru_cache(maxsize=256)
def _drawn(given: tuple[Term, ...], integers: tuple[str, ...], names: frozenset[str]) -> list[balls.Values]:
    claim, scope = replace(Claim(Var("")), integers=integers), Scope()
    reader = Translator(claim, scope, assumed=True)
    for statement in (part for each in given * 2 for part in parts("and", each)):  # A sign may settle an earlier case.
        reader.assume(statement, {})
    variables = {name: reader.value(Var(name), {}).atoms[0] for name in names}
    facts = [(p, sign) if sign & POSITIVE else (-p, flip(sign)) for p, sign in scope.facts.items() if sign != ANY]
    # A variable is drawn only if some fact mentions it, so each gets one that is all but empty.
    with np.errstate(all="ignore"):
        columns = draw([*facts, *((lift(x) - Fraction(1, 7), NONZERO) for x in sorted(variables.values()))]).columns
    rows = zip(*(columns[x].tolist() for x in variables.values()), strict=True) if names else [()]
    points = [dict(zip(variables, map(arb, row), strict=True)) for row in rows if all(map(_is_moderate, row))]
    for link in (link for statement in given for link in links(statement) if isinstance(link, Compare)):
        name, value = link.sides
        if link.relations != ("==",) and _is_plain(link):  # Rounding may have put a point on the wrong side.
            test = balls.compile_term(link, Meter())
            points = [point for point in points if not test(point).is_zero()]
        elif _is_plain(link) and isinstance(name, Var) and name.name not in (*integers, *free_variables(value)):
            function = balls.compile_term(value, Meter())  # Floats meet a definition roughly, if at all.
            points = [point | {name.name: x} for point in points if (x := function(point)).is_finite()]
    return points[:_MOST]


def _is_moderate(x: float) -> bool:
    return x == 0 or _SMALLEST < abs(x) < 1 / _SMALLEST
