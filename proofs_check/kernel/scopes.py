"""A scope is what is known at one arbitrary point: a sign for each of some polynomials, all of which have values."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from proofs_check.kernel.atoms import fractional_part, guards, substitute
from proofs_check.kernel.functions import FUNCTIONS
from proofs_check.kernel.polynomials import Atom, Poly, Rejected, lift
from proofs_check.kernel.signs import (
    ANY,
    NEVER,
    NONNEGATIVE,
    NULL,
    RELATION,
    SYMBOL,
    Sign,
    flip,
    sign_of,
    sign_power,
    sign_product,
    sign_sum,
    within,
)

_INTRINSIC = {"all": NONNEGATIVE} | {name: RELATION[record.sign] for name, record in FUNCTIONS.items()}


class Missing(Rejected):
    """A step needs a fact that no earlier step established."""

    def __init__(self, term: Poly, sign: Sign) -> None:
        self.term, self.sign = term, sign

    def __str__(self) -> str:
        return f"it is not established that {self.term.text[:200]} {SYMBOL[self.sign]} 0"


@dataclass
class Scope:
    """`closed` means that the assumptions contradict each other, and then every fact is known."""

    facts: dict[Poly, Sign] = field(default_factory=dict)
    closed: bool = False

    def copy(self) -> Scope:
        return Scope(dict(self.facts), self.closed)

    def known(self, p: Poly) -> Sign:
        """What the table and the signs of its terms say of a polynomial that has a value."""
        if self.closed:
            return NEVER
        result = NULL
        for monomial, c in p:
            term = sign_of(c)
            for factor, exponent in monomial:
                own = self.known(factor.args[0]) if factor.kind == "base" else _INTRINSIC.get(factor.kind, ANY)
                term = sign_product(term, sign_power(own & self.facts.get(lift(factor), ANY), exponent))
            if (result := sign_sum(result, term)) == ANY:
                break
        scale, key = p.primitive
        listed = self.facts.get(key, ANY)
        return result & (listed if scale > 0 else flip(listed))

    def learn(self, p: Poly, sign: Sign) -> None:
        """Record that p has a value, with one of these signs."""
        for term, allowed in (*guards(p), (p, sign)):
            narrowed = self.known(term) & allowed
            scale, key = term.primitive
            self.facts[key] = narrowed if scale > 0 else flip(narrowed)
            self.closed = narrowed == NEVER

    def demand(self, p: Poly, sign: Sign) -> None:
        if not within(self.known(p), sign):
            raise Missing(p, sign)

    def defined(self, *terms: Poly) -> None:
        for p in terms:
            for guard, sign in guards(p):
                self.demand(guard, sign)

    def instance(self, p: Poly, values: Mapping[Atom, Poly]) -> Poly:
        """p at the given values of its variables, where it must have a value."""
        for variable, value in values.items():
            self.defined(value)
            if variable.kind == "integer":
                self.demand(fractional_part(value), NULL)
            elif variable.kind != "real":
                raise Rejected("only a variable can be given a value")
        for guard, sign in guards(p):
            self.demand(substitute(guard, values), sign)
        self.learn(result := substitute(p, values), ANY)
        return result
