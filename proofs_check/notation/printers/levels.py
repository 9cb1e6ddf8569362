"""How tightly each operator binds, and numbers as they are written."""

from decimal import Decimal
from fractions import Fraction

from proofs_check.kernel.terms import Compare, Num, Op, Term, rational

OR, AND, NOT, CHAIN, SUM, PRODUCT, SIGN, POWER, ATOM = range(9)
LEVELS = {"or": OR, "and": AND, "not": NOT, "+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "neg": SIGN, "^": POWER}
LEVELS |= {"in": CHAIN}


def level(term: Term) -> int:
    """How tightly the term's outermost operator binds."""
    if isinstance(term, Num):
        return level(written) if (written := as_written(term)) is not term else ATOM
    return CHAIN if isinstance(term, Compare) else LEVELS.get(term.name, ATOM) if isinstance(term, Op) else ATOM


def _decimal_places(value: Fraction) -> int | None:
    twos = (value.denominator & -value.denominator).bit_length() - 1
    rest, fives = value.denominator >> twos, 0
    while rest % 5 == 0:
        rest, fives = rest // 5, fives + 1
    return max(twos, fives) if rest == 1 else None


def as_written(term: Term) -> Term:
    """A number that no decimal spells becomes a sign and a quotient; any other term stays as it is."""
    if isinstance(term, Num) and (term.value < 0 or _decimal_places(term.value) is None):
        return rational(term.value)
    return term


def decimal(value: Fraction) -> str:
    """All the digits of a non-negative decimal. `Decimal` is used because `str` refuses long integers."""
    places = _decimal_places(value) or 0
    digits = f"{Decimal(int(value * 10**places)):f}".rjust(places + 1, "0")
    return f"{digits[:-places]}.{digits[-places:]}" if places else digits
