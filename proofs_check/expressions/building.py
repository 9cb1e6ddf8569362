"""Building terms with their rational parts folded, and tidying the closed terms that become a witness."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from proofs_check.kernel import evaluation
from proofs_check.kernel.numbers import ties
from proofs_check.kernel.numbers.reals import size
from proofs_check.kernel.terms import Bind, Compare, Num, Op, Term, map_children, rational


def number(value: Fraction | int) -> Num:
    return Num(Fraction(value))


ZERO, ONE, TWO = number(0), number(1), number(2)
NO_VALUE = Op("/", (ONE, ZERO))
TRUE, FALSE = Op("and"), Op("or")


def neg(a: Term) -> Term:
    if isinstance(a, Num):
        return Num(-a.value)
    return a.args[0] if isinstance(a, Op) and a.name == "neg" else Op("neg", (a,))


def add(a: Term, b: Term) -> Term:
    if isinstance(a, Num) and isinstance(b, Num):
        return Num(a.value + b.value)
    if (isinstance(b, Num) and b.value < 0) or (isinstance(b, Op) and b.name == "neg"):
        return sub(a, neg(b))
    return b if a == ZERO else a if b == ZERO else Op("+", (a, b))


def sub(a: Term, b: Term) -> Term:
    if isinstance(b, Num) and (isinstance(a, Num) or b.value <= 0):
        return add(a, neg(b))
    if isinstance(b, Op) and b.name == "neg":
        return add(a, neg(b))
    return ZERO if a == b else neg(b) if a == ZERO else Op("-", (a, b))


def mul(a: Term, b: Term) -> Term:
    if isinstance(b, Num):
        if isinstance(a, Num):
            return Num(a.value * b.value)
        a, b = b, a
    if isinstance(a, Num) and a.value in (0, 1, -1):
        return ZERO if a.value == 0 else b if a.value == 1 else neg(b)
    return Op("*", (a, b))


def div(a: Term, b: Term) -> Term:
    if isinstance(b, Num) and b.value < 0:
        return div(neg(a), neg(b))
    if isinstance(b, Num) and b.value and (isinstance(a, Num) or b.value.numerator == 1):
        return mul(a, Num(1 / b.value))
    return Op("/", (a, b))


def power(a: Term, b: Term) -> Term:
    if isinstance(b, Num) and b.value.denominator == 1 and isinstance(a, Num) and a.value:
        return Num(a.value**b.value.numerator) if abs(b.value) * size(a.value) < 8192 else Op("^", (a, b))
    return a if b == ONE else apply("sqrt", a) if b == Num(Fraction(1, 2)) else Op("^", (a, b))


def apply(name: str, *args: Term) -> Term:
    return Op(name, args)


def balanced(name: str, parts: Sequence[Term]) -> Term:
    """A long sum or product as a shallow tree."""
    if len(parts) < 2:
        return parts[0] if parts else ZERO if name == "+" else ONE
    return Op(name, (balanced(name, parts[: len(parts) // 2]), balanced(name, parts[len(parts) // 2 :])))


_BUILDERS = {"+": add, "-": sub, "*": mul, "/": div, "^": power}


def fold(term: Term) -> Term:
    """The term with arithmetic on numerals carried out. It is defined exactly where the term is."""
    term = map_children(term, fold)
    if isinstance(term, Op) and all(isinstance(arg, Num) for arg in term.args):
        if term.name == "neg":
            return neg(term.args[0])
        if term.name in _BUILDERS:
            return _BUILDERS[term.name](*term.args)
    return ONE if term == Op("exp", (ZERO,)) else term


def tidy(term: Term) -> Term:
    """A closed term as a person would write it: a rational if it is one. It may raise ArithmeticError."""
    return written(_tidy(term))


def _tidy(term: Term) -> Term:
    if isinstance(term, Op) and term.name == "if":
        return _tidy(term.args[1 if evaluation.truth(term.args[0]) else 2])
    exact = ties.rational_value(evaluation.value(term))
    if exact is not None and size(exact) < 8192:
        return Num(exact)
    if isinstance(term, Bind):
        return term
    term = map_children(term, _tidy)
    match term:
        case Op("neg", (a,)):
            value, rest = _coefficient(a)
            return mul(Num(-value), rest)
        case Op("exp", (a,)) if a == ONE:
            return Op("e")
        case Op("min" | "max" | "abs", args):
            options = (*args, neg(args[0]))
            return next(a for a in options if evaluation.truth(Compare((a, term), ("==",))))
        case Op("*" | "/" as name, (a, b)):
            (p, x), (q, y) = _coefficient(a), _coefficient(b)
            return mul(Num(p * q), mul(x, y)) if name == "*" else mul(Num(p / q), div(x, y))
        case Op(name, (a, b)) if name in _BUILDERS:
            return _BUILDERS[name](a, b)
    return term


def _coefficient(term: Term) -> tuple[Fraction, Term]:
    match term:
        case Num(value):
            return value, ONE
        case Op("neg", (inner,)):
            value, rest = _coefficient(inner)
            return -value, rest
        case Op("*", (Num(value), rest)):
            return value, rest
    return Fraction(1), term


def written(term: Term) -> Term:
    """With each number as the readers would have it, so that none is negative and a fraction is a quotient."""
    match term:
        case Num(value):
            return rational(value)
        case Op("*", (Num(value), Op("/", (top, bottom)))):
            above, below = mul(number(value.numerator), top), mul(number(value.denominator), bottom)
            return Op("/", (written(above), written(below)))
        case Op("*", (Num(value), rest)) if value.denominator > 1:
            return Op("/", (written(mul(number(value.numerator), rest)), number(value.denominator)))
    return map_children(term, written)


def summands(term: Term, sign: int = 1) -> list[tuple[int, Term]]:
    match term:
        case Op("+", (a, b)):
            return summands(a, sign) + summands(b, sign)
        case Op("-", (a, b)):
            return summands(a, sign) + summands(b, -sign)
        case Op("neg", (a,)):
            return summands(a, -sign)
    return [] if term == ZERO else [(sign, term)]
