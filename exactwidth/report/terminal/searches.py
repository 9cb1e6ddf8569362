"""A search's result as lines of text: the answer, the case that decides it, and what was covered."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from textwrap import wrap
from typing import TYPE_CHECKING

from exactwidth.conjectures.results import OUT_OF_TIME, Comparison, Points, SearchResult, Witness, written
from exactwidth.conjectures.values import Value, enclosure, is_integer
from exactwidth.report import console
from finite_spaces.api.numbers import counted
from proofs_check.api.text import UNICODE_SIGNS
from proofs_check.notation import to_plain, to_unicode

if TYPE_CHECKING:
    from exactwidth.conjectures.running.executors import Progress

_MOST_EDGES = 40
_MORE_TIME = "raise --timeout, add --jobs, or keep finished work between runs with --checkpoint FILE"


def show_search(result: SearchResult) -> None:
    unicode = console.can_show_unicode()
    reading = (
        result.reading if result.conjecture is None else result.conjecture.reading("unicode" if unicode else "plain")
    )
    width = console.console().width
    advice = [_MORE_TIME] if result.note == OUT_OF_TIME else []
    lines = [part for line in search_lines(result, unicode) + advice for part in _wrapped(line, width)]
    console.show(console.headline(result.verdict, reading), *lines)


def _wrapped(line: str, width: int) -> list[str]:
    indent = " " * (2 + len(line) - len(line.lstrip()))
    return wrap(
        line.lstrip(),
        max(width, 40),
        initial_indent=indent,
        subsequent_indent=indent + "  ",
        break_long_words=False,
        break_on_hyphens=False,
    )


def search_lines(result: SearchResult, unicode: bool = True) -> list[str]:
    """All that goes under the verdict and the claim. A line that belongs to the one above it starts with two spaces."""
    lines = []
    count = "" if result.cases is None else counted(result.cases, "case")
    if result.witness is not None:
        lines += witness_lines(result.witness, unicode)
        lines.append(f"searched {result.scope}")
    elif result.verdict == "checked":
        lines.append(f"no counterexample {f'in {count}' if count else 'by Z3'}: {result.scope}")
    else:
        lines.append(f"{result.note}")
        lines.append(f"searched {result.scope}" + (f" ({count}, no counterexample)" if result.cases else ""))
    if result.tightest is not None and result.tightest.comparison is not None:
        first, *rest = witness_lines(result.tightest, unicode)
        exact = result.cases is not None and result.conjecture is not None and not result.conjecture.has_variables
        lines += [f"tightest{'' if exact else ' seen'} {first}", *rest]
    if result.note is not None and result.verdict != "unknown":
        lines.append(result.note)
    if (proof := result.proof) is not None and proof.verdict == "proved":
        lines.append(f"a general proof, {'by Z3' if proof.evidence == 'solver' else 'certified'}: {proof.scope}")
    return lines


def witness_lines(witness: Witness, unicode: bool = True) -> list[str]:
    """The space, then under it the classes, the named values, and the two sides or the part with no value."""
    write = to_unicode if unicode else to_plain
    size = len(witness.distances)
    details = []
    if witness.labels is not None:
        members = (
            ", ".join(_point(witness, x) for x, label in enumerate(witness.labels) if label == k)
            for k in range(1, (witness.class_count or max(witness.labels)) + 1)
        )
        details.append("classes " + ", ".join(f"{k} = {{{each}}}" for k, each in enumerate(members, 1)))
    if witness.values:
        details.append("at " + ", ".join(f"{name} = {_named(witness, name)}" for name in witness.values))
    if witness.measures:
        details.append(
            ", ".join(f"{write(term)} = {_number(value, witness.names)}" for term, value in witness.measures)
        )
    if witness.comparison is not None:
        details.append(_sides(witness, witness.comparison, unicode))
    if witness.culprit is not None:
        details.append(f"{write(witness.culprit)} has no value")
    return [f"on {counted(size, 'point')}{_edges(witness)}", *(f"  {line}" for line in details)]


def _point(witness: Witness, place: int) -> str:
    return str(place) if witness.names is None else witness.names[place]


def _named(witness: Witness, name: str) -> str:
    value = witness.values[name]
    if isinstance(value, int):
        return _point(witness, value) if name in witness.points else str(value)
    return _number(value)


def _edges(witness: Witness) -> str:
    edges = witness.edges
    pairs = [(f"{_point(witness, i)}-{_point(witness, j)}", weight) for i, j, weight in edges[:_MOST_EDGES]]
    more = f" and {len(edges) - _MOST_EDGES:,} more (--json lists them)" if len(edges) > _MOST_EDGES else ""
    if all(weight == 1 for *_, weight in edges):
        return f", with unit edges {', '.join(pair for pair, _ in pairs)}{more}" if edges else ""
    return f", with edges {', '.join(f'{pair} ({_number(weight)})' for pair, weight in pairs)}{more}"


def _sides(witness: Witness, comparison: Comparison, unicode: bool) -> str:
    left, right = enclosure(comparison.left), enclosure(comparison.right)
    sign = comparison.order or comparison.relation
    sign = UNICODE_SIGNS.get(sign, sign) if unicode or sign == "==" else sign
    first, second = (_number(side, witness.names) for side in (comparison.left, comparison.right))
    if comparison.relation == "in" and is_integer(comparison.left):
        first = _point(witness, int(comparison.left))
    text = f"{first} {sign} {second}"
    if left and right and min(left[0], right[0]) > 0 and (ratio := max(left[0] / right[0], right[0] / left[0])) >= 10:
        text += f", a factor of {_rounded(ratio)} apart"
    where = ", ".join(f"{name} = {value}" for name, value in comparison.bound_by_name)
    link = (to_unicode if unicode else to_plain)(comparison.link)
    return f"the sides{f' of {link}' if comparison.is_part else ''}{f' at {where}' if where else ''}: {text}"


def _number(value: Value | Points, names: Sequence[str] | None = None) -> str:
    """Exact if that is short. A long or irrational number is followed, or replaced, by its size."""
    text, bounds = written(value, names), enclosure(value)
    if bounds is None or (isinstance(value, Fraction) and len(text) <= 20):
        return text
    return f"{text} (about {_rounded(bounds[0])})" if len(text) <= 40 else f"about {_rounded(bounds[0])}"


def _rounded(number: Fraction) -> str:
    power = math.floor(math.log10(abs(number.numerator)) - math.log10(number.denominator)) if number else 0
    if -4 < power < 6:
        return f"{float(number):.{max(4, power + 1)}g}"
    return f"{float(number / Fraction(10) ** power):.3g}e{power}"


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None] | None]:
    with console.transient_bar("searching", 1) as update:
        yield update and (lambda now: update(completed=min(now.share, 0.99), description=f"on {now.size} points"))
