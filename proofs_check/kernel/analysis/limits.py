"""Limits and eventual signs of explicit terms, by expanding them in powers, logarithms and exponentials.

An expansion also shows that its term has a value for all x near enough, provided that the duties hold.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from math import factorial
from typing import TypeAlias, TypeVar

from proofs_check.kernel import evaluation
from proofs_check.kernel.analysis.derivatives import derivative
from proofs_check.kernel.analysis.expansions import UNIT, Expansion, Expansions, T, TooShort, single
from proofs_check.kernel.analysis.ring import (
    INFINITY,
    MINUS_INFINITY,
    exists,
    has,
    is_constant,
    is_whole,
    normal,
    op,
    relate,
    written,
)
from proofs_check.kernel.functions import FUNCTIONS
from proofs_check.kernel.functions.record import applied
from proofs_check.kernel.polynomials import ONE, Poly, Rejected
from proofs_check.kernel.terms import Compare, Op, Term, Var, rational, substitute, subterms

R = TypeVar("R")
#: Names the sign of a term that has unknowns, or None. It is not believed: each answer becomes a duty.
Signs: TypeAlias = Callable[[Term], "int | None"]
DEPTHS = (2, 4, 8)  # How many terms are kept. More are tried only when these cancel.
RELATIONS = {-1: "<", 0: "==", 1: ">"}
_HALF = Fraction(1, 2)
#: Each function as its argument tends to infinity; its parity gives the other side.
AT_INFINITY: Mapping[str, str] = {
    "Gamma": "exp((x - 1/2)*ln(x) - x + ln(2*pi)/2 + 1/(12*x) + big_o(1/x^3))",  # Stirling
    "digamma": "ln(x) - 1/(2*x) + big_o(1/x^2)",
    "erf": "1 - exp(-x^2)/(x*sqrt(pi)) + big_o(exp(-x^2)/x^3)",  # Its limit is the Gaussian integral.
    "arctan": "pi/2 - arctan(1/x)",
    "sin": "big_o(1)",
    "cos": "big_o(1)",
    "sign": "1",
}


class Approach:
    """The variable x as it tends to an end: an infinity, or a point from above (side 1) or below (side -1)."""

    def __init__(self, x: str, end: Term, side: int, signs: Signs, duties: list[Term], whole: bool = False) -> None:
        self.x, self.signs, self.duties, self.whole = x, signs, duties, whole
        self.series = Expansions(self._sign, DEPTHS[0])
        self.position = single(ONE if end == INFINITY else -ONE, T)
        if end not in (INFINITY, MINUS_INFINITY):
            duties.append(exists(end))
            self.position = self.series.add(single(normal(end)), self.series.power(single(ONE, T), -ONE), side)

    def limit(self, term: Term) -> Term:
        """The limit, which may be INFINITY or MINUS_INFINITY."""
        if isinstance(term, Op) and term.name in ("+", "-"):
            with suppress(Rejected):  # Parts that converge need not be compared with each other.
                if not {INFINITY, MINUS_INFINITY} & set(parts := [self.limit(part) for part in term.args]):
                    return written(normal(op(term.name, *parts)))
        return self._deepening(partial(self._limit, term))

    def holds(self, statement: Term) -> bool:
        """Whether the statement is eventually true, or eventually false."""
        match statement:
            case Op("not", (inner,)):
                return not self.holds(inner)
            case Op("and" | "or" as name, parts):
                return (all if name == "and" else any)(map(self.holds, parts))
            case Compare(sides, relations):
                gaps = [self.sign(op("-", *sides[i : i + 2])) for i in range(len(relations))]
                return all(gap in evaluation.SIGNS[relation] for gap, relation in zip(gaps, relations, strict=True))
        raise Rejected("the kernel cannot follow a statement to the limit")

    def sign(self, term: Term) -> int:
        def find() -> int:
            expansion = self.expand(term)
            return 0 if not _has_error(term) and not normal(term) else self.series.leading(expansion)[0]

        return self._deepening(find)

    def _moves(self, term: Term) -> bool:
        return has(term, self.x) or _has_error(term)

    def _deepening(self, find: Callable[[], R]) -> R:
        outer = self.series.depth
        try:
            for self.series.depth in DEPTHS[:-1]:
                with suppress(TooShort):
                    return find()
            self.series.depth = DEPTHS[-1]
            return find()
        finally:
            self.series.depth = outer

    def _limit(self, term: Term) -> Term:
        if side := self._escape(expansion := self.expand(term)):
            return INFINITY if side > 0 else MINUS_INFINITY
        return written(self.series.split(expansion)[1])

    def _escape(self, a: Expansion) -> int:
        """The side on which it tends to infinity, or 0 if none of its terms does."""
        return next(filter(None, (self._sign(c) for c, m in a.terms if self.series.compare(m, UNIT) > 0)), 0)

    def _sign(self, c: Poly) -> int:
        if is_constant(term := written(c)):
            try:
                return evaluation.sign(evaluation.value(term))
            except ArithmeticError as error:
                raise Rejected(str(error)) from None
        if (sign := self.signs(term)) is None:
            raise Rejected("a limit depends on a sign that is not known")
        self.duties.append(relate(term, RELATIONS[sign], 0))
        return sign

    def expand(self, term: Term) -> Expansion:
        series, e = self.series, self.expand
        match term:
            case Op("big_o", (a,)):
                return Expansion((), e(a).size)
            case _ if not self._moves(term):
                self.duties.append(exists(term))
                return single(normal(term))
            case Var():
                return self.position
            case Op("+" | "-" as name, (a, b)):
                return series.add(e(a), e(b), 1 if name == "+" else -1)
            case Op("neg", (a,)):
                return series.add(Expansion(), e(a), -1)
            case Op("*", (a, b)):
                return series.multiply(e(a), e(b))
            case Op("/", (a, b)):
                return series.multiply(e(a), series.power(e(b), -ONE))
            case Op("^", (a, b)):
                return self._power(a, b)
            case Op("exp", (a,)):
                return series.exp(e(a))
            case Op("ln", (Op("exp", (a,)),)):
                return e(a)
            case Op("ln", (a,)):
                return series.ln(e(a))
            case Op("abs", (a,)):
                with suppress(Rejected):
                    return series.add(Expansion(), e(a), self.sign(a))
                return e(op("big_o", a))
            case Op("min" | "max" as name, (a, *others)):
                b = op(name, *others) if others else a
                return e(a if self.holds(relate(a, "<=" if name == "min" else ">=", b)) else b)
            case Op("if", (condition, yes, no)):
                return e(yes if self.holds(condition) else no)
            case Op("floor" | "ceil" as name, (a,)):
                if (inner := e(a)).size is None or series.compare(inner.size, UNIT) < 0:
                    return e(op(name, self.sign(a) * _HALF))
                is_whole_already = all(type(c.number) is int and m in (T, UNIT) for c, m in inner.terms)
                if self.whole and inner.error is None and is_whole_already:
                    return inner
                return series.add(inner, Expansion((), UNIT))
            case Op("binomial", (n, k)):
                return e(op("/", op("factorial", n), op("*", op("factorial", k), op("factorial", op("-", n, k)))))
            case Op("factorial", (n,)) if self._escape(e(n)) > 0:
                self.demand_whole(n)
                return e(applied(AT_INFINITY["Gamma"], op("+", n, 1)))
            case Op(name, args) if name in FUNCTIONS and FUNCTIONS[name].definition:
                return e(applied(FUNCTIONS[name].definition, *args))
            case Op(name, (a,)) if name in FUNCTIONS:
                return self._function(name, a)
        raise Rejected("the kernel cannot expand a part of the term")

    def _power(self, a: Term, b: Term) -> Expansion:
        if a == op("e"):
            return self.expand(op("exp", b))
        base, exponent = self.expand(a), self.expand(b)
        if not self._moves(b):
            if type(n := normal(b).number) is int and 0 < n <= DEPTHS[-1]:  # Here the base may have any sign.
                return self.series.multiply(base, self._power(a, rational(n - 1))) if n > 1 else base
            return base if base.size is None and self.sign(b) > 0 else self.series.power(base, normal(b))
        positive = self._moves(a)  # If it is not, the logarithm refuses it.
        with suppress(Rejected):
            positive = positive or self.sign(a) > 0
        if positive or self.sign(b) <= 0:
            return self.series.exp(self.series.multiply(exponent, self.series.ln(base)))
        self.demand_whole(b)  # A fixed base of any sign has its powers below those of a positive number.
        return self.expand(op("big_o", op("exp", op("*", b, op("ln", op("max", op("abs", a), _HALF))))))

    def _function(self, name: str, a: Term) -> Expansion:
        if side := self._escape(inner := self.expand(a)):
            parity = 1 if side > 0 else FUNCTIONS[name].parity
            if name not in AT_INFINITY or not parity:
                raise Rejected(f"the kernel cannot expand `{name}` at infinity")
            return self.expand(op("*", parity, applied(AT_INFINITY[name], op("*", side, a))))
        _, c, u = self.series.split(inner)

        def coefficient(k: int) -> Poly:
            slope, duties = derivative(op(name, Var(self.x)), self.x, k)
            self.duties += [substitute(duty, {self.x: written(c)}) for duty in duties]
            return normal(substitute(slope, {self.x: written(c)})) * Fraction(1, factorial(k))

        coefficient(1)  # A function with no derivative is refused even where u is 0.
        return self.series.taylor(coefficient, u)

    def demand_whole(self, term: Term) -> None:
        match term:
            case _ if not self._moves(term):
                self.duties.append(is_whole(term))
            case Op("+" | "-" | "neg" | "*" | "^" as name, args) if name != "^" or self.sign(args[1]) >= 0:
                for part in args:
                    self.demand_whole(part)
            case Op("floor" | "ceil" | "factorial" | "binomial"):
                pass
            case _ if not (isinstance(term, Var) and self.whole):
                raise Rejected("a part of the term may not be whole")


def _has_error(term: Term) -> bool:
    return any(isinstance(part, Op) and part.name == "big_o" for part in subterms(term))


def limit(term: Term, x: str, domain: Term, signs: Signs, duties: list[Term]) -> Term:
    """The limit along a limit's domain. It may be infinite, and it is right if the duties hold, to which this adds."""
    match domain:
        case Op("along_integers", ()):
            return Approach(x, INFINITY, -1, signs, duties, whole=True).limit(term)
        case Op("from_above" | "from_below" | "towards" as name, (end,)):
            sides = {"from_above": (1,), "from_below": (-1,), "towards": (1, -1)}[name]
            first, *others = dict.fromkeys(Approach(x, end, side, signs, duties).limit(term) for side in sides)
            if others and {first, *others} & {INFINITY, MINUS_INFINITY}:
                raise Rejected("the limits from the two sides differ")
            duties += [relate(first, "==", other) for other in others]
            return first
    raise Rejected("the domain is not that of a limit")
