"""The functions worth differentiating: the goal, and its quotients in which a log or an exponential stands alone."""

from __future__ import annotations

from dataclasses import dataclass

from proofs_check.kernel.atoms import guards, power
from proofs_check.kernel.calculus import derivative, is_smooth
from proofs_check.kernel.polynomials import ONE, Atom, Poly, Rational, lift, product, total
from proofs_check.kernel.signs import POSITIVE
from proofs_check.prover.context.factoring import expand, factorise, multiply
from proofs_check.prover.context.facts import Fact
from proofs_check.prover.context.shapes import grouped, size, term
from proofs_check.prover.engine.goals import Goal
from proofs_check.prover.oracle import oracle

_MOST = 5


@dataclass(frozen=True)
class Quotient:
    """The goal's term is f times the divisor, whose factors the premises show positive."""

    f: Poly
    slope: Poly
    divisor: list[tuple[Poly, Rational]]
    premises: list[Fact]


def quotients(goal: Goal, x: Atom) -> tuple[list[Quotient], list[Poly]]:
    """The quotients, simplest derivative first; and the factors that could divide if they had a strict sign."""
    if (key := ("quotients", goal.p, x)) not in goal.region.cache:
        goal.region.cache[key] = _quotients(goal, x) if is_smooth(goal.p, x) else ([], [])
    found: tuple[list[Quotient], list[Poly]] = goal.region.cache[key]
    return found


def _quotients(goal: Goal, x: Atom) -> tuple[list[Quotient], list[Poly]]:
    groups = grouped(goal.p, lambda a, _: x in a.variables and a != x)  # by the logs, exponentials and roots
    cleared = goal.region.world.cache.get(("denominator", goal.p), ())  # Dividing by it restores the goal as it arose.
    divisors = [ONE, product(power(f, k) for f, k in cleared if _has_value(goal, f))]
    for signature, coefficient in sorted(groups.items(), key=lambda item: -len(item[0])):
        divisors.append(coefficient * term(item for item in signature if item[0].kind != "ln"))
    divisors += [lift(x, max(goal.p.by_powers(x)))]
    for other in goal.p.atoms:
        if other.variables and x not in other.variables and len(powers := goal.p.by_powers(other)) == 2:
            divisors += powers.values()
    if set(groups) == {()} and set(goal.p.by_powers(x)) <= {0, 1}:
        divisors = [ONE]
    found: dict[Poly, Quotient] = {}
    doubtful = []
    for candidate in dict.fromkeys(divisors):
        factors = [(f, k) for f, k in factorise(candidate)[1] if x in f.variables]
        facts = [oracle.strongest(goal.region, f) for f, _ in factors]
        premises = [fact for fact in facts if fact and fact.sign == POSITIVE]
        doubtful += [f for (f, _), fact in zip(factors, facts, strict=True) if not (fact and fact.sign == POSITIVE)]
        if len(premises) == len(factors) and len(found) < 2 * _MOST:
            divisor = [(fact.p, k) for fact, (_, k) in zip(premises, factors, strict=True)]
            inverse = product(power(f, -k) for f, k in divisor)
            f = (
                total(_cancelled(c * inverse * term(signature)) for signature, c in groups.items())
                if divisor
                else goal.p
            )
            found.setdefault(f, Quotient(f, expand(derivative(f, x)), divisor, premises))
    ranked = sorted(found.values(), key=lambda quotient: _difficulty(quotient.slope))
    return ranked[:_MOST], list(dict.fromkeys(doubtful))


def _cancelled(p: Poly) -> Poly:
    c, factors = factorise(p)
    return multiply(factors) * c


def _difficulty(slope: Poly) -> float:
    return sum(size(f) for f, k in factorise(slope)[1] if k > 0 and k % 2 and len(f) > 1)


def _has_value(goal: Goal, f: Poly) -> bool:
    return f.variables <= goal.p.variables and all(oracle.shows(goal.region, *guard) for guard in guards(f))
