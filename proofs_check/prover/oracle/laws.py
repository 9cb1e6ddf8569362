"""Instances of the laws in the functions' records, where the oracle can show their conditions."""

from __future__ import annotations

from proofs_check.kernel.atoms import at_arguments
from proofs_check.kernel.functions import FUNCTIONS
from proofs_check.kernel.functions.record import law
from proofs_check.kernel.polynomials import Atom, Poly, Rejected
from proofs_check.kernel.signs import NEGATIVE, RELATION, Sign, flip
from proofs_check.kernel.terms import Compare, free_variables
from proofs_check.prover.context.facts import Fact, by_rule
from proofs_check.prover.context.regions import Region
from proofs_check.prover.oracle import oracle

_DEPTH = 2  # A condition is a bound on the argument, so a shallow search finds it if any does.


def instance(region: Region, text: str, *args: Poly) -> Fact | None:
    """The law at these arguments, as an equation or as a term that is not negative."""
    statement, conditions = law(text)
    try:
        premises = []
        for p, sign in (_compared(each, args) for each in conditions):
            if not (fact := oracle.shows(region, p, sign, _DEPTH)):
                return None
            premises.append(fact)
        return by_rule(*_compared(statement, args), premises, "law", text, args)
    except Rejected:
        return None


def about(region: Region, factor: Atom) -> list[Fact]:
    """The laws in one variable that speak of this very atom."""
    record, (argument,) = FUNCTIONS[factor.kind], factor.args
    facts = (
        instance(region, text, x)
        for text in record.laws
        if free_variables(law(text)[0]) == ("x",)
        for x in (argument, -argument)[: 2 if record.parity else 1]
    )
    return list({(f.p, f.sign): f for f in facts if f and factor in f.p.atoms}.values())


def _compared(link: Compare, args: tuple[Poly, ...]) -> tuple[Poly, Sign]:
    left, right = (at_arguments(side, *args) for side in link.sides)
    sign = RELATION[link.relations[0]]
    return (right - left, flip(sign)) if sign & NEGATIVE else (left - right, sign)
