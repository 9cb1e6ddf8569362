"""The small edits that might mend a link, as terms. What the two sides have in common is left as it is."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias, get_args

from exactwidth.review.arguing.matching import Atom, atoms, names, same, shift, shifted
from proofs_check.api.terms import MIRRORED, as_fraction, size, summands
from proofs_check.kernel.terms import (
    Bind,
    Call,
    Compare,
    Entry,
    Num,
    Op,
    Term,
    Var,
    children,
    is_statement,
    map_children,
    rational,
    subterms,
)

Kind: TypeAlias = Literal["relation", "sign", "constant", "exponent", "range", "index", "variable", "term"]
Path: TypeAlias = tuple[int, ...]
#: The likelier slips come first, and so do those that a missed fact would least well explain.
KINDS: tuple[Kind, ...] = get_args(Kind)
#: The kinds of which there are many edits at each place.
_MANY = ("constant", "index", "variable", "term")
_OPPOSITES = {
    "sup": "inf",
    "inf": "sup",
    "min": "max",
    "max": "min",
    "ceil": "floor",
    "floor": "ceil",
    "+": "-",
    "-": "+",
}
_WRAPPERS = ("ln", "exp", "abs", "sqrt")
#: The second argument is the order of a derivative or the name of a norm, with which no one computes.
_LABELLED = ("at", "norm", "some_norm")
_MOST_STRANGERS = 6
#: A larger part that both sides have was copied, and holds no slip.
_LARGEST_SHARED = 8
_TWO = rational(2)


@dataclass(frozen=True)
class Edit:
    """`link` is the whole link after the edit, and `side` the side that changed, or None for the relation."""

    kind: Kind
    link: Compare
    side: int | None
    #: The part that changed, before and after.
    parts: tuple[Term, Term]


def edits(
    link: Compare, nearby: Sequence[Term], kinds: Collection[Kind], factors: Sequence[Fraction]
) -> Iterator[Edit]:
    """The `nearby` formulas lend their numbers, names and terms. The `factors` are tried beside the usual slips."""
    if link.relations[0] not in ("==", "!="):
        flipped = Compare(link.sides, (MIRRORED[link.relations[0]],))
        yield Edit("relation", flipped, None, (link, flipped))
    found: list[tuple[tuple[bool, int, int], Kind, Path, Term, Term]] = []
    for side in (1, 0):
        editor = _Editor(link.sides[side], link.sides[1 - side], nearby, "term" in kinds, factors)
        for path, old, parent, bound in editor.places(link.sides[side], (side,)):
            for kind, new in dict.fromkeys(each for each in editor.of(old, parent, bound) if each[0] in kinds):
                # A long link has more edits than can be tried, so those that even out its sides do not wait.
                is_late = kind == "exponent" or (kind in _MANY and not editor.evens_out(old, new, parent))
                found.append(((is_late, KINDS.index(kind), size(new) - size(old)), kind, path, old, new))
    for _, kind, path, old, new in sorted(found, key=lambda each: each[0]):
        mended = _with_part(link, path, new)
        assert isinstance(mended, Compare)
        if new != old and not _says_nothing(mended):
            yield Edit(kind, mended, path[0], (old, new))


def _written(term: Term) -> Sequence[Term]:
    """The parts in which an author could slip. No one writes the 1 and the 0 of an indicator or a probability."""
    parts = children(term)
    is_indicator = isinstance(term, Op) and term.name == "if" and tuple(parts[1:]) == (rational(1), rational(0))
    return parts[:1] if is_indicator or (isinstance(term, Op) and term.name in _LABELLED) else parts


class _Editor:
    def __init__(
        self, side: Term, other: Term, nearby: Sequence[Term], with_terms: bool, factors: Sequence[Fraction]
    ) -> None:
        self.factors = factors
        own, theirs = set(subterms(side)), list(dict.fromkeys(subterms(other)))
        self.shared, self.lacking = own.intersection(theirs), set(theirs) - own
        self.numbers = [part for part in theirs if isinstance(part, Num)]
        self.copied = [part for each in nearby for part in subterms(each) if isinstance(part, Num)]
        self.atoms = list(dict.fromkeys(atom for atom, _ in atoms(other, side, *nearby)))
        ranges = (x for each in (side, other, *nearby) for x in subterms(each) if isinstance(x, Op | Entry))
        self.counts = {
            atom for x in ranges if isinstance(x, Entry) or x.name == "range" for atom, _ in atoms(*children(x))
        }
        self.wrappers = [name for name in _WRAPPERS if any(isinstance(x, Op) and x.name == name for x in theirs)]
        pieces = [piece for part in theirs if isinstance(part, Op) and part.name in "+-*/" for piece in part.args]
        pieces = [piece for piece in dict.fromkeys(pieces) if isinstance(piece, Atom | Num) or piece not in own]
        self.pieces = sorted(pieces, key=lambda piece: (piece in own, size(piece)))[: 2 * _MOST_STRANGERS]
        lost = [term for each in (other, *nearby) for side in _sides(each) for _, term in summands(side)]
        self.pieces += [term for term in dict.fromkeys(lost) if term not in own and term not in self.pieces]
        if not with_terms:
            self.pieces = [piece for piece in self.pieces if not names(piece)]

    def places(
        self, term: Term, path: Path, parent: Term | None = None, bound: Sequence[str] = ()
    ) -> Iterator[tuple[Path, Term, Term | None, Sequence[str]]]:
        """Each part that might be edited, with its parent and the variables that are bound there."""
        yield path, term, parent, bound
        copied = size(term) > _LARGEST_SHARED and term in self.shared
        for position, child in enumerate(() if copied else _written(term)):
            inner = (*bound, term.variable) if isinstance(term, Bind) and position else bound
            yield from self.places(child, (*path, position), term, inner)

    def evens_out(self, old: Term, new: Term, parent: Term | None) -> bool:
        """Whether the edit changes a number, or brings in a part of the other side where the sides differ."""
        if isinstance(old, Num) or (parent is None and not self.lacking.isdisjoint(children(new))):
            return True
        return old not in self.shared and (new in self.lacking or new in children(old))

    def of(self, term: Term, parent: Term | None, bound: Sequence[str]) -> Iterator[tuple[Kind, Term]]:
        above = parent.name if isinstance(parent, Op) else ""
        if isinstance(term, Op) and term.name in ("range", "between", "at", "given"):
            if term.name == "between":
                yield "range", Op(term.name, term.args[::-1])
            return
        if above == "range" or (
            isinstance(parent, Entry | Call) and isinstance(term, Var | Num | Op) and size(term) <= 3
        ):
            for step in (1, -1):
                yield ("range" if above else "index"), shift(term, step)
        if isinstance(term, Atom) and parent:
            is_count = above == "range"  # Only another count could have been meant there.
            kin = [atom for atom in self.atoms if type(atom) is type(term)] + [
                atom for atom in self.atoms if isinstance(atom, Var)
            ]
            beside = parent.args if isinstance(parent, Call) else ()  # No one meant `d(x, x)`.
            others = [*map(Var, bound), *kin[: 2 * _MOST_STRANGERS]]
            running = names(*children(term)).intersection(bound)  # Nor a sum of terms that are all the same.
            others = [other for other in others if term not in children(other)]  # `x` is not miscopied from `f(x)`.
            others = [other for other in others if not is_count or other in self.counts or other.name in bound]
            yield from (("variable", other) for other in others if other not in beside and running <= names(other))
            if not isinstance(term, Var):
                heads = dict.fromkeys(atom.name for atom in kin if len(children(atom)) == len(children(term)))
                yield from (("variable", _renamed(term, name)) for name in heads)
        if isinstance(term, Compare):
            yield "sign", Compare(term.sides, tuple(MIRRORED[relation] for relation in term.relations))
        elif above != "range" and not isinstance(parent, Entry):
            yield from self.of_shape(term, parent)
            is_label = isinstance(parent, Call) and isinstance(term, Var) and len(parent.args) > 1
            if not (is_label or (isinstance(term, Num) and parent)):
                yield from self.of_value(term, parent)

    def of_shape(self, term: Term, parent: Term | None) -> Iterator[tuple[Kind, Term]]:
        match term:
            case Num(value):
                yield "sign", Op("neg", (term,))
                # To drop a factor, a divisor or an exponent is an edit of its own.
                is_factor = isinstance(parent, Op) and (
                    parent.name in ("^", "*") or (parent.name == "/" and term is parent.args[1])
                )
                changed = [value + 1, value - 1, 2 * value, value / 2, value + 2, value - 2, 4 * value, value / 4]
                changed += [value * each**power for each in self.factors for power in (1, -1)]
                changed += [each.value for each in (*self.numbers, *self.copied)]
                yield from (
                    ("constant", rational(new))
                    for new in dict.fromkeys(changed)
                    if new and (new != 1 or not is_factor) and (new.denominator <= 2 or value.denominator > 1)
                )
                if value == 1 and parent is None:
                    yield "constant", rational(0)
            case Bind(kind, variable, domain, body, condition) if kind in _OPPOSITES:
                yield "range", Bind(_OPPOSITES[kind], variable, domain, body, condition)
            case Op("norm", (vector, _)):
                yield from (("exponent", Op("norm", (vector, p))) for p in (rational(1), _TWO, Op("infinity")))
            case Op("neg", (inner,)):
                yield "sign", inner
            case Op("^", (base, _)) | Op("sqrt", (base,)):
                yield "exponent", base
                if isinstance(term, Op) and term.name == "^" and names(exponent := term.args[1]):
                    yield "exponent", Op("^", (base, Op("/", (rational(1), exponent))))
            case Op(name, (inner,)) if name in _WRAPPERS:
                yield "term", inner
        if isinstance(term, Op) and term.name in _OPPOSITES:
            yield "sign", Op(_OPPOSITES[term.name], term.args)
        if isinstance(term, Op) and term.name in ("+", "-", "*", "/"):
            left, right = term.args
            yield ("term" if names(right) else "constant"), left
            if term.name != "/":
                yield ("term" if names(left) or term.name == "-" else "constant"), right
            if term.name in "-/":
                yield ("sign" if term.name == "-" else "exponent"), Op(term.name, (right, left))
            if term.name == "/" and names(right):
                yield "exponent", Op("*", term.args)
        if isinstance(term, Call) and len(term.args) == 2:
            yield "variable", Call(term.name, term.args[::-1])

    def of_value(self, term: Term, parent: Term | None) -> Iterator[tuple[Kind, Term]]:
        above = parent.name if isinstance(parent, Op) else ""
        if isinstance(parent, Bind) and term is not parent.body:
            return
        if above not in ("*", "/", "neg"):  # A factor of a product may as well stand before all of it.
            if not (isinstance(term, Op) and term.name == "neg"):
                yield "sign", Op("neg", (term,))
            for number in dict.fromkeys((_TWO, *(each for each in self.numbers if each.value not in (0, 1)))):
                yield "constant", Op("*", (number, term))
                yield "constant", Op("/", (term, number))
            yield from (("constant", Op("*", (rational(each), term))) for each in self.factors)
            for piece in self.pieces:
                if as_fraction(piece) is None and size(piece) <= 5:
                    yield "term", Op("*", (piece, term))
                    yield "term", Op("/", (term, piece))
            yield from (("term", Op(name, (term,))) for name in self.wrappers)
        if above not in ("+", "-", "^") and (above not in ("*", "/") or len(summands(term)) > 1):
            for piece, sign in itertools.product(dict.fromkeys((rational(1), *self.pieces)), "+-"):
                if names(piece) or not shifted(term)[1]:
                    yield ("term" if names(piece) else "constant"), Op(sign, (term, piece))
        if above != "^" and as_fraction(term) is None:
            yield "exponent", Op("^", (term, _TWO))
            yield "exponent", Op("sqrt", (term,))
            if isinstance(term, Atom) and not (above == "/" and parent and term is children(parent)[1]):
                yield "exponent", Op("^", (term, rational(Fraction(-1))))


def _says_nothing(link: Compare) -> bool:
    """Whether its sides are the same, or the ends of an integral are. No author meant that."""
    ends = [part.args for part in subterms(link) if isinstance(part, Op) and part.name == "between"]
    return any(same(*pair) for pair in (link.sides, *ends))


def _sides(term: Term) -> tuple[Term, ...]:
    return term.sides if isinstance(term, Compare) else () if is_statement(term) else (term,)


def _with_part(term: Term, path: Path, new: Term) -> Term:
    if not path:
        return new
    positions = itertools.count()
    return map_children(term, lambda child: _with_part(child, path[1:], new) if next(positions) == path[0] else child)


def _renamed(atom: Entry | Call, name: str) -> Term:
    return Entry(name, atom.index) if isinstance(atom, Entry) else Call(name, atom.args)
