"""The search's normal form for terms: logs and roots split over factors of known sign, and sums multiplied out.

These laws hold only under signs, so each rewriting is an equation with its own proof from the kernel's axioms.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from proofs_check.kernel import atoms as fn
from proofs_check.kernel.polynomials import ONE, ZERO, Atom, Poly, Rational, constant, lift, product, total
from proofs_check.kernel.signs import NONNEGATIVE, NULL, POSITIVE, Sign
from proofs_check.prover.context.constants import estimate
from proofs_check.prover.context.factoring import expand, factorise, multiply, prime_factors
from proofs_check.prover.context.facts import Fact, by_rule, combined, summed
from proofs_check.prover.context.regions import Region
from proofs_check.prover.context.shapes import fresh, is_constant, magnitude, term
from proofs_check.prover.oracle import oracle

if TYPE_CHECKING:
    from proofs_check.prover.engine.writer import Writer

#: A new term, and the fact that the old one minus it is zero.
Rewritten = tuple[Poly, Fact]
_SAME = Fact(ZERO, NULL)


def simplify(region: Region, p: Poly) -> Rewritten:
    if not any(factor.args for factor in p.atoms):
        return p, _SAME
    region, key = region.around(p), ("simplify", p)
    if key not in region.cache:
        region.cache[key] = p, _SAME  # The oracle may come back to this term while it finds the signs of its parts.
        result, equations = p, []
        for _ in range(4):
            changed, equation = _pass(region, result)
            if changed == result:
                break
            result = changed
            equations.append(equation)
        region.cache[key] = result, _chain(p, result, equations)
    found: Rewritten = region.cache[key]
    return found


def simplified(region: Region, fact: Fact) -> Fact:
    """The same fact about the simplified term."""
    p, equation = simplify(region, fact.p)
    return fact if p == fact.p else summed(p, fact.sign, fact, equation.negated())


def _chain(before: Poly, after: Poly, equations: list[Fact]) -> Fact:
    return equations[0] if len(equations) == 1 else summed(before - after, NULL, *equations) if equations else _SAME


def _pass(region: Region, p: Poly) -> Rewritten:
    new = {}
    for item in dict.fromkeys(item for monomial, _ in p for item in monomial if item[0].args):
        near = region.around(lift(item[0]))
        if (key := ("factor", item)) not in near.cache:
            near.cache[key] = None
            near.cache[key] = _rewrite(near, *item)
        if near.cache[key]:
            new[item] = near.cache[key]
    result = p
    if new:
        result = total(
            product([term((f for f in m if f not in new), c), *(new[f][0] for f in m if f in new)]) for m, c in p
        )
    result = expand(result)
    if result == p:
        return p, _SAME

    def recipe(w: Writer) -> None:
        multipliers: dict[tuple[Atom, Rational], Poly] = dict.fromkeys(new, ZERO)
        for monomial, c in p:
            done = constant(c)
            for i, item in enumerate(monomial):
                if item in new:
                    multipliers[item] += done * term(monomial[i + 1 :])
                done *= new[item][0] if item in new else lift(*item)
        w.step("combine", p - result, [[(m, 1), (new[item][1].p, 1)] for item, m in multipliers.items()])

    return result, Fact(p - result, NULL, [equation for _, equation in new.values()], recipe)


def _congruent(make: Callable[[Poly], Poly], a: Poly, b: Poly, equation: Fact) -> Rewritten:
    hole = lift(fresh("real", "hole", [make(a), a, b]))
    return make(b), by_rule(make(a) - make(b), NULL, [equation], "congruence", make(hole), hole, a, b)


def _rewrite(region: Region, factor: Atom, exponent: Rational) -> Rewritten | None:
    """One step towards the normal form of one power of an atom."""
    before = lift(factor, exponent)
    for i, arg in enumerate(factor.args):
        value, equation = simplify(region, arg)
        if value != arg:
            hole = fresh("real", "hole", [before])
            inner = fn.rebuild(factor, (*factor.args[:i], lift(hole), *factor.args[i + 1 :]))
            template = lift(inner.atoms[0], exponent) if inner.only_atom else fn.power(inner, exponent)
            start, after = (fn.substitute(template, {hole: x}) for x in (arg, value))
            step = by_rule(start - after, NULL, [equation], "congruence", template, lift(hole), arg, value)
            return after, step if start == before else summed(before - after, NULL, step)
    if factor.kind == "base":
        return _split_power(region, factor.args[0], exponent, before)
    law = _LAWS.get(factor.kind)
    found = law(region, factor) if law else None
    if found is None or found[0] == lift(factor) or (exponent < 0 and not found[0]):
        return None
    return found if exponent == 1 else _congruent(lambda p: fn.power(p, exponent), lift(factor), *found)


def _signed_factors(region: Region, p: Poly, sign: Sign) -> tuple[list[tuple[Poly, Rational]], list[Fact]] | None:
    """p, which has the given sign, as a product of factors that have it. Those of unknown sign stay together."""
    c, factors = factorise(p)
    if not c:
        return None
    known, unknown, facts = [], [], []
    for f, k in factors:
        fact = oracle.either_way(region, f, sign)
        if fact and (fact.p == f or k.denominator == 1):
            known.append((fact.p, k))
            facts.append(fact)
            c = -c if fact.p != f and k % 2 else c
        else:
            unknown.append((f, k))
    if unknown and sign == NONNEGATIVE:  # The rest's sign follows by division, so only positive factors can leave it.
        strict = [oracle.shows(region, f, POSITIVE) for f, _ in known]
        unknown += [item for item, fact in zip(known, strict, strict=True) if not fact]
        known, facts = [item for item, fact in zip(known, strict, strict=True) if fact], [f for f in strict if f]
    known = [(prime, j * k) for f, k in known if f.number for prime, j in prime_factors(f.number)] + [
        (f, k) for f, k in known if not f.number
    ]
    known += prime_factors(magnitude(c))
    if not unknown:
        return (known, facts) if c > 0 else None
    rest = multiply(unknown) * (1 if c > 0 else -1)
    return [*known, (rest, 1)], [*facts, combined(rest, sign, facts, [[(p, 1), *((f, -k) for f, k in known)]])]


def _split_power(region: Region, p: Poly, exponent: Rational, before: Poly) -> Rewritten | None:
    if exponent.denominator == 1:
        c, factors = factorise(p)
        whole = product([constant(c), *(fn.power(f, k) for f, k in factors)])
        if not c or fn.power(whole, exponent) == before or fn.power(p, exponent) != before:
            return None
        return _congruent(lambda q: fn.power(q, exponent), p, whole, combined(p - whole, NULL, [], []))
    if not (found := _signed_factors(region, p, NONNEGATIVE)):
        return None
    after = product(fn.power(f, k * exponent) for f, k in found[0])
    if after == before:
        return None
    return after, by_rule(before - after, NULL, found[1], "power_product", p, exponent, found[0])


def _split_ln(region: Region, factor: Atom) -> Rewritten | None:
    if not (found := _signed_factors(region, factor.args[0], POSITIVE)):
        return None
    after = total(fn.ln(f) * k for f, k in found[0])
    return after, by_rule(lift(factor) - after, NULL, found[1], "ln_product", factor.args[0], found[0])


def _choose_maximum(region: Region, factor: Atom) -> Rewritten | None:
    a, b = factor.args
    if not (fact := oracle.either_way(region, a - b, NONNEGATIVE)):
        return None
    after = a if fact.p == a - b else b
    return after, by_rule(lift(factor) - after, NULL, [fact], "maximum_of", a, b)


def _constant_floor(region: Region, factor: Atom) -> Rewritten | None:
    (p,) = factor.args
    if not is_constant(p) or (guess := estimate(p)) is None:
        return None
    whole = math.floor(guess)
    low, high = oracle.shows(region, p - whole, NONNEGATIVE), oracle.shows(region, whole + 1 - p, POSITIVE)
    if not (low and high):
        return None
    gap = lift(factor) - whole
    return constant(whole), Fact(
        gap, NULL, [oracle.floor_at_least(p, whole, low), oracle.floor_at_most(p, whole, high)]
    )


def _shift_factorial(region: Region, factor: Atom) -> Rewritten | None:
    """Take the constant out of the argument, so that (n + 1)! and (n - 1)! are both multiples of n!."""
    (n,) = factor.args
    offset = n.terms.get((), 0)
    if not offset or magnitude(offset) > 16 or n.number is not None:
        return None
    after, steps, current = ONE, [], n
    for _ in range(abs(int(offset))):
        lower = current if offset < 0 else current - 1
        if not (fact := oracle.shows(region, lower, NONNEGATIVE)):
            break
        signs = [fact, summed(lower + 1, POSITIVE, fact, Fact(ONE, POSITIVE))]
        law = by_rule(fn.factorial(lower) * (lower + 1) - fn.factorial(lower + 1), NULL, signs, "factorial_step", lower)
        following = after * fn.power(lower + 1, 1 if offset > 0 else -1)
        steps.append((-after if offset > 0 else following, law))
        after, current = following, lower if offset > 0 else lower + 1
    after *= fn.factorial(current)
    products = [[(multiplier, 1), (law.p, 1)] for multiplier, law in steps]
    return after, combined(lift(factor) - after, NULL, [law for _, law in steps], products)


def _open_binomial(region: Region, factor: Atom) -> Rewritten | None:
    n, k = factor.args
    if outside := oracle.shows(region, -k, POSITIVE) or oracle.shows(region, k - n, POSITIVE):
        return ZERO, by_rule(lift(factor), NULL, [outside], "binomial_value", lift(factor))
    if (low := oracle.shows(region, k, NONNEGATIVE)) and (high := oracle.shows(region, n - k, NONNEGATIVE)):
        after = fn.factorial(n) * fn.power(fn.factorial(k) * fn.factorial(n - k), -1)
        return after, by_rule(lift(factor) - after, NULL, [low, high], "binomial_value", lift(factor))
    return None


def _empty_range(region: Region, factor: Atom) -> Rewritten | None:
    if not (empty := oracle.shows(region, factor.args[0] - factor.args[1], POSITIVE)):
        return None
    after = ZERO if factor.kind == "sum" else ONE
    return after, by_rule(lift(factor) - after, NULL, [empty], "empty_range", lift(factor))


_LAWS: dict[str, Callable[[Region, Atom], Rewritten | None]] = {
    "ln": _split_ln,
    "max": _choose_maximum,
    "floor": _constant_floor,
    "factorial": _shift_factorial,
    "binomial": _open_binomial,
    **dict.fromkeys(("sum", "prod", "all"), _empty_range),
}
