"""Rational functions of a claim's parameters, exactly and at sampled points."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mpoly_ctx

from proofs_check.expressions.building import add, div, mul, number, power, sub
from proofs_check.kernel.logic.forms import Forms
from proofs_check.kernel.logic.statements import compare
from proofs_check.kernel.polynomials import Poly, Rational, Rejected, atom, lift
from proofs_check.kernel.scopes import Scope
from proofs_check.kernel.signs import NULL
from proofs_check.kernel.terms import Claim, Compare, Num, Op, Term, Var, is_statement, map_children, rational
from proofs_check.kernel.translation import Translator
from proofs_check.prover.context.samples import Array, draw
from proofs_check.prover.structured.shapes import is_arithmetic, is_link, is_op

_MOST_CASES = 4  # of the disjunctions among the facts
_MARGIN = 0.05  # A point where a fact holds by less than this share is on an edge, and so not typical.
_MAX_LOG = 16  # Beyond this magnitude floats lose the signs of polynomials.
_MAX_DEGREE = 16  # A higher power is a leaf.
_CANCELLATION = 1e-9  # A sum this small beside its terms is taken for zero.


@dataclass(frozen=True, slots=True)
class Ratio:
    """A quotient of FLINT polynomials in lowest terms."""

    top: Any
    bottom: Any

    @staticmethod
    def reduced(top: Any, bottom: Any) -> Ratio:
        if bottom.is_one():
            return Ratio(top, bottom)
        common = top.gcd(bottom) * bottom.leading_coefficient()
        return Ratio(top / common, bottom / common)

    def __bool__(self) -> bool:
        return not self.top.is_zero()

    def __add__(self, other: Ratio) -> Ratio:
        return Ratio.reduced(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __neg__(self) -> Ratio:
        return Ratio(-self.top, self.bottom)

    def __sub__(self, other: Ratio) -> Ratio:
        return self + -other

    def __mul__(self, other: Ratio) -> Ratio:
        return Ratio.reduced(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: Ratio) -> Ratio:
        if not other:
            raise Rejected("a term divides by zero")
        return Ratio.reduced(self.top * other.bottom, self.bottom * other.top)

    def __pow__(self, n: int) -> Ratio:
        return Ratio(self.top**n, self.bottom**n) if n >= 0 else Ratio(self.bottom**0, self.bottom**0) / self**-n

    @property
    def size(self) -> int:
        """A measure of how complicated it is; 0 for a number."""
        return sum(len(p) + max(int(p.total_degree()), 0) - 1 for p in (self.top, self.bottom)) if self else 0


_RING = {"+": Ratio.__add__, "-": Ratio.__sub__, "*": Ratio.__mul__, "/": Ratio.__truediv__}


class Parameters:
    """The field of rational functions in the given terms, with points at which the scalar facts hold."""

    def __init__(self, used: Iterable[Term], facts: Sequence[Term], forms: Forms) -> None:
        self._forms = forms
        equations = [fact for fact in facts if is_link(fact) and fact.relations == ("==",)]
        found = {forms.form(leaf): leaf for term in used for leaf in _leaves(term)}
        for term in (
            side for fact in equations if not found.keys().isdisjoint(self._keys(fact)) for side in fact.sides
        ):
            found |= {forms.form(leaf): leaf for leaf in _leaves(term)}
        for term in [leaf.args[0] for leaf in found.values() if is_op(leaf, "abs", "sqrt", "^")]:
            found |= {forms.form(leaf): leaf for leaf in _leaves(term)}
        self.leaves = list(found.values())
        self._ring = fmpq_mpoly_ctx.get(("p", max(len(found), 1)), "lex")
        self.zero, self.one = self.number(0), self.number(1)
        self._values = {key: Ratio(x, self.one.top) for key, x in zip(found, self._ring.gens(), strict=False)}
        #: A row for each point and a column for each leaf, with the points of ordinary magnitude first.
        self.points = _points(self.leaves, facts, forms) if found else np.ones((1, 1))
        for leaf in self.leaves:
            if is_op(leaf, "sqrt"):
                self._eliminate(self.of(leaf.args[0]) - self.of(leaf) ** 2)
            elif is_op(leaf, "abs") and len(signs := set(np.sign(self.values(self.of(leaf.args[0])))) - {0}) == 1:
                self._values[forms.form(leaf)] = self.of(leaf.args[0]) * self.number(int(signs.pop()))
        for one, other in itertools.permutations((leaf for leaf in self.leaves if is_op(leaf, "^")), 2):
            (base, n), (again, m) = (map(forms.form, each.args) for each in (one, other))
            if base == again and (n - m).number == 1 and set(map(forms.form, _leaves(one.args[0]))) <= found.keys():
                self._eliminate(self.of(one) - self.of(other) * self.of(one.args[0]))
        for fact in equations:
            if self._keys(fact) <= found.keys():
                self._eliminate(self.of(fact.sides[0]) - self.of(fact.sides[1]))

    @property
    def free(self) -> list[int]:
        """The numbers of the leaves that no equation has eliminated."""
        return [k for k, leaf in enumerate(self.leaves) if self.of(leaf) == Ratio(self._ring.gen(k), self.one.top)]

    def _keys(self, fact: Compare) -> set[Poly]:
        return {self._forms.form(leaf) for side in fact.sides for leaf in _leaves(side)}

    def _eliminate(self, zero: Ratio) -> None:
        """Solve for a leaf that has the first degree and a slope that never vanishes."""
        for k in sorted(range(len(self.leaves)), key=lambda k: isinstance(self.leaves[k], Var)):
            x, slope = self._ring.gen(k), Ratio(zero.top.derivative(k), self.one.top)
            if zero.top.degrees()[k] == 1 and self.values(slope).all():
                value = Ratio(x, self.one.top) - Ratio(zero.top, self.one.top) / slope
                self._values = {
                    key: self._at(own.top, k, value) / self._at(own.bottom, k, value)
                    for key, own in self._values.items()
                }
                return

    def _at(self, p: Any, k: int, value: Ratio) -> Ratio:
        result = self.zero
        for powers, c in p.terms():
            rest = self._ring.from_dict({(*powers[:k], 0, *powers[k + 1 :]): c})
            result += Ratio(rest, self.one.top) * value ** int(powers[k])
        return result

    def number(self, value: Rational) -> Ratio:
        return Ratio(self._ring.constant(fmpq(value.numerator, value.denominator)), self._ring.constant(1))

    def of(self, term: Term) -> Ratio:
        match term:
            case Num(value):
                return self.number(value)
            case Op("neg", (a,)):
                return -self.of(a)
            case Op("^", (a, Num(n))) if _is_small(n):
                return self.of(a) ** int(n)
            case Op(name, (a, b)) if name in _RING:
                return _RING[name](self.of(a), self.of(b))
        return self._values[self._forms.form(term)]

    def term(self, ratio: Ratio) -> Term:
        """In factors, whose signs are easier to tell."""
        (c, above), (d, below) = ratio.top.factor(), ratio.bottom.factor()
        scale = Fraction(int((c / d).p), int((c / d).q))
        top, bottom = (
            reduce(mul, [number(n), *(power(self._sum(p), rational(int(e))) for p, e in factors)])
            for factors, n in ((above, scale.numerator), (below, scale.denominator))
        )
        return div(top, bottom)

    def _sum(self, p: Any) -> Term:
        result: Term = rational(0)
        for powers, c in sorted(p.terms(), key=lambda item: item[1] < 0):
            factors = (power(leaf, rational(int(e))) for leaf, e in zip(self.leaves, powers, strict=False) if e)
            result = (add if c > 0 else sub)(result, reduce(mul, factors, rational(abs(Fraction(int(c.p), int(c.q))))))
        return result

    def values(self, ratio: Ratio, rows: slice | list[int] = slice(None)) -> Array:
        """The value at each point; not finite where the denominator vanishes."""
        return self._evaluate(ratio.top, rows) / self._evaluate(ratio.bottom, rows)

    def _evaluate(self, p: Any, rows: slice | list[int]) -> Array:
        points = self.points[rows]
        if p.is_constant():
            return np.full(len(points), float(p.leading_coefficient()))
        powers, weights = np.array(p.monoms(), dtype=float), np.array([float(c) for c in p.coeffs()])
        parts = np.prod(points[:, None, :] ** powers, axis=2) * weights
        total = parts.sum(axis=1)
        return np.where(np.abs(total) <= _CANCELLATION * np.abs(parts).sum(axis=1), 0.0, total)


def _is_small(exponent: Fraction) -> bool:
    return exponent.denominator == 1 and abs(exponent) <= _MAX_DEGREE


def _leaves(term: Term) -> Iterator[Term]:
    match term:
        case Op("+" | "-" | "*" | "/" | "neg", args):
            for argument in args:
                yield from _leaves(argument)
        case Op("^", (base, Num(n))) if _is_small(n):
            yield from _leaves(base)
        case _ if not isinstance(term, Num):
            yield term


def _points(leaves: list[Term], facts: Sequence[Term], forms: Forms) -> Array:
    names: dict[Poly, Var] = {}

    def plain(term: Term) -> Term:
        if isinstance(term, Var) or is_arithmetic(term):
            return map_children(term, plain)
        own = names.setdefault(forms.form(term), Var(f"_{len(names)}"))
        return compare(own, ">", rational(0)) if is_statement(term) else own

    def drawn(statements: Sequence[Term]) -> Array:
        reader = Translator(Claim(rational(0), integers=tuple(forms.integers)), Scope(), assumed=True)
        for statement in statements:
            reader.assume(plain(statement), {})
        columns = []
        for k, leaf in enumerate(leaves):
            try:
                columns.append(reader.value(plain(leaf), {}))
            except Rejected:
                columns.append(lift(atom("real", name=f"_leaf{k}")))
        samples = draw(list(reader.scope.facts.items()))
        margins = [np.abs(samples.slack(p)) for p, sign in reader.scope.facts.items() if sign != NULL and len(p) > 1]
        on_edge = np.min([np.ones(samples.count), *margins], axis=0) < _MARGIN
        return np.array([*(samples.values(p) for p in columns), on_edge]).T

    own = frozenset().union(*map(forms.names, leaves))
    choices = [fact.args for fact in facts if is_op(fact, "or") and forms.names(fact) <= own]
    cases = itertools.islice(itertools.product(*choices), _MOST_CASES)
    points = np.concatenate([drawn([*facts, *case]) for case in cases])
    points = np.unique(points, axis=0)
    points, on_edge = points[:, :-1], points[:, -1]
    sizes = np.abs(np.log(np.where(points == 0, 1e-3, np.abs(points)))).max(axis=1, initial=0)
    order = np.argsort(sizes + 3 * on_edge + 1.5 * (np.abs(points) == 1).any(axis=1))
    return np.asarray(points[order[sizes[order] < _MAX_LOG]])
