"""Derivatives and limits, for the few kinds of atom that are continuous wherever they have a value."""

from __future__ import annotations

from functools import lru_cache

from proofs_check.kernel.atoms import at_arguments, domain, power, rebuild, value_of
from proofs_check.kernel.functions import BY_LAWS, FUNCTIONS
from proofs_check.kernel.functions.record import formula
from proofs_check.kernel.polynomials import ONE, ZERO, Atom, Poly, Rational, Rejected, lift, product, total
from proofs_check.kernel.scopes import Scope
from proofs_check.kernel.signs import NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, within

#: The kinds of atom that have a derivative wherever they have a value.
SMOOTH = frozenset({"base", *(name for name, record in FUNCTIONS.items() if record.derivative)})


@lru_cache(maxsize=1 << 13)
def is_smooth(p: Poly, x: Atom) -> bool:
    return all(a == x or (a.kind in SMOOTH and is_smooth(a.args[0], x)) for a in p.atoms if x in a.variables)


def _inner(factor: Atom) -> Poly:
    if factor.kind not in SMOOTH:
        raise Rejected(f"`{factor.kind}` is not smooth")
    return factor.args[0]


@lru_cache(maxsize=1 << 13)
def derivative(p: Poly, x: Atom) -> Poly:
    """Right where p has a value and each of its `radicands` is positive."""
    parts = []
    for factor in p.atoms:
        if x in factor.variables:
            slope = ONE if factor == x else derivative(_inner(factor), x)
            if factor.kind in FUNCTIONS:
                slope *= at_arguments(formula(FUNCTIONS[factor.kind].derivative), *factor.args)
            parts.append(slope * total(c * lift(factor, e - 1) * e for e, c in p.by_powers(factor).items()))
    return total(parts)


def radicands(p: Poly, x: Atom) -> list[Poly]:
    """What depends on x and stands under a root. The derivative may not exist where one is zero."""
    found = [inner for a in p.atoms if a != x and x in a.variables for inner in radicands(_inner(a), x)]
    found += [value_of(a) for m, _ in p for a, e in m if x in a.variables and e.denominator > 1 and a.kind != "exp"]
    return list(dict.fromkeys(found))


def limit(scope: Scope, p: Poly, x: Atom) -> Poly:
    """The finite limit as x falls to 0, of a p that has a value for all small x > 0.

    Each term must have a limit of its own. A term is x^a·ln(x)^b times parts that converge, and perhaps times
    exponentials that fall to 0: like a power, as x^y does for y > 0, or faster than any, as exp(-1/x) does.
    """
    parts = []
    for monomial, c in p:
        a: Rational = 0
        b: Rational = 0
        falls = set()
        steady = [Poly([((), c)])]
        for factor, exponent in monomial:
            if x not in factor.variables:
                steady.append(lift(factor, exponent))
            elif factor == x:
                a = exponent
            elif factor.kind == "ln" and factor.args[0] == lift(x):
                b = exponent
            elif factor.kind == "exp" and (speed := _fall(scope, factor.args[0] * exponent, x)):
                falls.add(speed)
            else:
                value = _limit_of_atom(scope, factor, x)
                if exponent < 0:
                    scope.demand(value, NONZERO)
                if exponent.denominator > 1:
                    scope.demand(value, NONNEGATIVE)
                steady.append(power(value, exponent))
        if "fast" in falls or a > 0 or (a == 0 and (falls or b < 0)):
            parts.append(ZERO)
        elif a == b == 0:
            parts.append(product(steady))
        else:
            raise Rejected("a term has no finite limit")
    return total(parts)


def _limit_of_atom(scope: Scope, factor: Atom, x: Atom) -> Poly:
    """By continuity; or the record's limit at infinity, if the argument is x^-k times what has a limit other than 0."""
    if factor.kind in BY_LAWS and (order := min(_inner(factor).by_powers(x))) < 0:
        lead = limit(scope, _inner(factor) * lift(x, -order), x)
        rises = not within(scope.known(lead), NEGATIVE)
        scope.demand(lead, POSITIVE if rises else NEGATIVE)
        if (end := FUNCTIONS[factor.kind].limits[rises]) in ("", "infinity", "-infinity"):
            raise Rejected("a term has no finite limit")
        return at_arguments(formula(end))
    inner = limit(scope, _inner(factor), x)
    for guard, sign in domain(factor.kind, [inner]) if factor.kind in FUNCTIONS else ():
        scope.demand(guard, sign)
    return rebuild(factor, (inner,))


def _fall(scope: Scope, exponent: Poly, x: Atom) -> str:
    """How exp(exponent) falls to 0, if the exponent is one term with a negative power of x, or with ln(x) alone."""
    if len(exponent) != 1:
        return ""
    ((monomial, c),) = exponent
    order = dict(monomial).get(x, 0)
    logs = [item for item in monomial if item[0].kind == "ln" and item[0].args[0] == lift(x)]
    if order < 0 and not logs:
        speed, sign = "fast", NEGATIVE
    elif order == 0 and logs and logs[0][1] == 1:
        speed, sign = "like a power", POSITIVE
    else:
        return ""
    rest = Poly([(tuple(item for item in monomial if item[0] != x and item not in logs), c)])
    scope.demand(limit(scope, rest, x), sign)
    return speed
