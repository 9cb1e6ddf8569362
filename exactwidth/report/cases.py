"""A counterexample or a tightest case as phrases, which mix words (texts), terms, and figures that are not exact."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, TypeAlias

from exactwidth.report.figures import number
from proofs_check.api.text import UNICODE_SIGNS, respelt
from proofs_check.api.verdicts import Result
from proofs_check.kernel.terms import Call, Claim, Compare, Term, Var, rational
from proofs_check.notation import parse

if TYPE_CHECKING:
    from exactwidth.audits.results import Answer
    from exactwidth.conjectures.results import Comparison, Points, Witness
    from exactwidth.conjectures.values import Value

_MOST_EDGES = 30


@dataclass(frozen=True)
class Figures:
    """Numbers and signs that no term can hold, such as `1.414... > 7/5` or `= ∞`."""

    text: str


@dataclass(frozen=True)
class Spelt:
    """A term, with the author's LaTeX for the names that the reader made up."""

    term: Term
    spellings: Mapping[str, str]


Phrase: TypeAlias = tuple[str | Term | Spelt | Figures, ...]


def spelt(phrase: Phrase, claim: Claim | None) -> Phrase:
    """The phrase, with its terms to be shown as the claim's author wrote them."""
    spellings = dict(claim.spellings) if claim else {}
    return tuple(piece if isinstance(piece, str | Spelt | Figures) else Spelt(piece, spellings) for piece in phrase)


def as_spelt(piece: Term | Spelt) -> Spelt:
    return piece if isinstance(piece, Spelt) else Spelt(piece, {})


def joined(phrases: Iterable[Phrase], separator: str = ", ") -> Phrase:
    return tuple(piece for phrase in phrases for piece in (separator, *phrase))[1:]


def case_of(answer: Answer, shown: Term | None) -> list[tuple[str, Phrase]]:
    """The witness, or failing that the tightest case, under the labels space, classes, at, where, sides and because."""
    if isinstance(answer, Result):
        return list(_about_numbers(answer, shown))
    witness = answer.witness or answer.tightest
    return [] if witness is None else list(_about_spaces(witness))


def slack_of(answer: Answer) -> Phrase:
    """How near a checked claim comes to failing."""
    if isinstance(answer, Result) or answer.tightest is None or (sides := answer.tightest.comparison) is None:
        return ()
    from exactwidth.conjectures.values import enclosure

    size = f"on a {len(answer.tightest.distances)}-point space"
    if sides.order == "==":
        return (f"none: the sides are equal {size}",) if sides.relation != "==" else ()
    left, right = enclosure(sides.left), enclosure(sides.right)
    ratio = max(left[0] / right[0], right[0] / left[0]) if left and right and min(left[0], right[0]) > 0 else 0
    factor: Phrase = (", a factor of ", Figures(_rounded(Fraction(ratio), 3))) if ratio >= 2 else ()
    return (f"least seen {size}: ", _compared(sides), *factor)


def _about_numbers(result: Result, shown: Term | None) -> Iterator[tuple[str, Phrase]]:
    if point := result.point or result.tightest_point:
        yield "at", joined(_equation(name, value) for name, value in point.items())
    if result.model and result.verdict in ("refuted", "undefined"):
        spellings = dict(result.claim.spellings)
        yield "where", ("; ".join(f"{respelt(name, spellings)} is {value}" for name, value in result.model.items()),)
    if (sides := result.sides) is not None:
        figures = Figures(f"{sides.left} {'=' if sides.relation == '==' else sides.relation} {sides.right}")
        gap: Phrase = (", by ", Figures(sides.gap)) if sides.gap else ()
        yield "sides", (figures, *gap, *(() if sides.link == shown else (", in ", sides.link)))
    if result.verdict == "undefined" and result.reason:
        yield "because", (result.reason,)


def _equation(name: Term, value: Term) -> Phrase:
    written = number(value)
    if len(written) > 400:
        return (name, f" has {len(written):,} characters (--json gives them)")
    return (Compare((name, parse(written) if "10^" in written else value), ("==",)),)


def _about_spaces(witness: Witness) -> Iterator[tuple[str, Phrase]]:
    size, edges = len(witness.distances), witness.edges
    names = witness.names or tuple(map(str, range(size)))
    distances = joined(
        (Compare((Call("d", (rational(i), rational(j))), rational(weight)), ("==",)),)
        for i, j, weight in edges[:_MOST_EDGES]
    )
    more = f" and {len(edges) - _MOST_EDGES:,} more" if len(edges) > _MOST_EDGES else ""
    paths = ", and shortest paths between the rest" if len(edges) < size * (size - 1) // 2 else ""
    listed = f" ({', '.join(names)}, numbered from 0)" if witness.names else ""
    yield "space", (f"{size} points{listed} with ", *distances, more + paths) if edges else ("one point",)
    if witness.labels is not None:
        classes = []
        for k in range(1, (witness.class_count or max(witness.labels)) + 1):
            members = ", ".join(str(x) for x, label in enumerate(witness.labels) if label == k)
            classes.append((f"class {k} is ", Figures(f"{{{members}}}") if members else "empty"))
        yield "classes", joined(classes)
    if witness.values:
        yield "at", joined(_measured(_named(name), value) for name, value in witness.values.items())
    if witness.measures:
        yield "where", joined(_measured(term, value) for term, value in witness.measures)
    if (sides := witness.comparison) is not None:
        bound = ", ".join(f"{name} = {value}" for name, value in sides.bound)
        part: Phrase = (", in ", sides.link, f" at {bound}" if bound else "") if sides.is_part else ()
        yield "sides", (_compared(sides), *part)
    if witness.culprit is not None:
        yield "because", (witness.culprit, " has no value")


def _named(name: str) -> Term:
    return parse(name) if "[" in name else Var(name)


def _measured(name: Term, value: Value | Points | int) -> Phrase:
    from exactwidth.conjectures.values import in_notation, is_term

    if isinstance(value, int | Fraction):
        return _equation(name, rational(value))
    return _equation(name, in_notation(value)) if is_term(value) else (name, Figures(f" = {_figure(value)}"))


def _compared(sides: Comparison) -> Figures:
    between = f" {UNICODE_SIGNS.get(sides.order, sides.order)} " if sides.order else ", "
    return Figures(f"{_figure(sides.left)}{between}{_figure(sides.right)}")


def _figure(value: Value | Points) -> str:
    from exactwidth.conjectures.results import written
    from exactwidth.conjectures.values import enclosure

    if isinstance(value, float):
        return "∞" if value == math.inf else "-∞"
    bounds = enclosure(value)
    if bounds is None or (isinstance(value, Fraction) and max(abs(value.numerator), value.denominator) < 10**10):
        return written(value)
    return _rounded(bounds[0], 6, exact=bounds[0] == bounds[1])


def _rounded(value: Fraction, digits: int, exact: bool = True) -> str:
    """Marked with ≈, unless the value is `exact` and so few digits spell it."""
    digits = max(digits, len(str(int(abs(value))))) if abs(value) < 10**6 else digits
    text = f"{Decimal(value.numerator) / Decimal(value.denominator):.{digits}g}".replace("e+", "e")
    return text if exact and Fraction(text) == value else f"≈{text}"
