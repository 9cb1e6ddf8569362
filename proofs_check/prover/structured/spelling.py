"""Between a goal's terms and the atoms of their normal forms."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache, reduce

from proofs_check.expressions.building import add, div, mul, power
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.forms import Forms
from proofs_check.kernel.logic.linear_algebra import Word, joined, letters, mirrored
from proofs_check.kernel.logic.statements import op
from proofs_check.kernel.logic.symbols import linear_part, sort_of
from proofs_check.kernel.polynomials import Atom, Monomial, Poly, lift
from proofs_check.kernel.terms import Term, rational
from proofs_check.prover.structured.shapes import outer_parts
from proofs_check.prover.structured.writing import written

ZEROS = {"number": st.ZERO, "vector": op("zero_vector"), "matrix": op("zero_matrix")}


def is_named(factor: Atom, *names: str) -> bool:
    return factor.kind in ("op", "carrier") and factor.name in names


@lru_cache(maxsize=1 << 14)
def is_geometric(factor: Atom) -> bool:
    """Whether the atom is, or is a function of, a vector or a matrix."""
    return sort_of(factor) in ("vector", "matrix") or any(is_geometric(a) for p in factor.args for a in p.atoms)


def paths(factor: Atom) -> list[Word]:
    """The words that name an inner product or a trace. That of <x, Ay> is x, A, y."""
    return [letters(each) for each in factor.args[0].atoms]


def by_words(p: Poly) -> dict[Word, Poly]:
    """The coefficient of each word in the form of a vector or a matrix."""
    found: dict[Word, Poly] = {}
    for monomial, c in p:
        (own,) = linear_part(monomial)
        scalar = Poly([(tuple(item for item in monomial if item != own), c)])
        found[letters(own[0])] = found.get(letters(own[0]), Poly()) + scalar
    return found


class Spelling:
    """Writes atoms as the given terms did, since those spellings are known to have values."""

    def __init__(self, forms: Forms, terms: Iterable[Term]) -> None:
        self.forms = forms
        self.parts: dict[Poly, Term] = {}
        self._roots: dict[Atom, Term] = {}
        self.read(terms)

    def read(self, terms: Iterable[Term]) -> None:
        for part in (part for term in terms for part in outer_parts(term)):
            if not self.forms.is_supported(part) or self.forms.sort(part) not in ZEROS:
                continue
            known = self.parts.setdefault(p := self.forms.form(part), part)
            if len(self.forms.shape(part)) < len(self.forms.shape(known)):
                self.parts[p] = part
            if len(p) == len(p.atoms) == 1:
                ((monomial, c),) = p
                if monomial[0][1] == Fraction(1, 2):
                    self._roots.setdefault(monomial[0][0], div(part, rational(c)))
                elif p.only_atom and sort_of(p.only_atom) == "matrix" and len(own := letters(p.only_atom)) == 1:
                    self.parts.setdefault(joined(mirrored(own)), op("transpose", part))

    def atom(self, factor: Atom) -> Term:
        if (known := self.parts.get(lift(factor))) is not None:
            return known
        if is_named(factor, "word"):
            return self.word(letters(factor))
        return self.product(factor)

    def prefer(self, factor: Atom, term: Term) -> None:
        self.parts[lift(factor)] = term
        self._roots.pop(factor, None)

    def product(self, factor: Atom) -> Term:
        """An inner product or a trace as such, even if it was written as the square of a norm."""
        if is_named(factor, "inner"):
            path = paths(factor)[0]
            return op("inner", self.atom(path[0]), self.word(path[1:]))
        if is_named(factor, "trace"):
            return op("trace", self.word(paths(factor)[0]))
        return written(lift(factor))

    def word(self, word: Word) -> Term:
        factors = [self.atom(letter) for letter in reversed(word)] or [op("identity")]
        return reduce(lambda right, left: op("*", left, right), factors)

    def factors(self, monomial: Monomial) -> Iterator[tuple[Term, int]]:
        """Terms and whole exponents whose powers multiply to the monomial."""
        for factor, exponent in monomial:
            if (degree := exponent.denominator) <= 2 and factor in self._roots:
                yield self._roots[factor], int(2 * exponent)
            elif degree == 1:
                yield self.atom(factor), int(exponent)
            else:
                yield written(lift(factor, Fraction(1, degree))), exponent.numerator

    def term(self, p: Poly, sort: str = "number") -> Term:
        parts = []
        for monomial, c in p:
            part = rational(c)
            for factor, exponent in self.factors(monomial):
                part = (mul if exponent > 0 else div)(part, power(factor, rational(abs(exponent))))
            parts.append(part)
        return reduce(add, parts) if parts else ZEROS[sort]
