"""Slips that a repair may undo, as changed claims; and the test that a changed claim still says something."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from proofs_check.algebra.proposals.coordinates import Chart
from proofs_check.algebra.proposals.symbolic import signs
from proofs_check.expressions.positions import Path, places
from proofs_check.expressions.statements import ONE, ZERO, as_fraction, op, variables
from proofs_check.kernel.terms import Claim, Compare, Num, Op, Term, Var, children, free_variables, rational

_SQUARABLE = ("norm", "abs", "ln", "operator_norm", "frobenius_norm")


def factor_places(claim: Claim) -> Iterator[Path]:
    """Where a hypothesis such as `m >= ln(2/delta)/eps^2` may have lost a factor: a side, a summand, or under a log."""
    for index, hypothesis in enumerate(claim.given, 1):
        for i, side in reversed(list(enumerate(hypothesis.sides))) if isinstance(hypothesis, Compare) else ():
            if isinstance(side, Op) and free_variables(side) and len(free_variables(hypothesis)) > 1:
                yield index, i
                for path, part in places(side, (index, i)):
                    if isinstance(part, Op) and part.name in ("ln", "log2", "+") and free_variables(part):
                        yield from ((*path, k) for k in range(len(part.args)))


def scaled(term: Term, factor: Term) -> Term:
    """The product as its author would have written it: the factor joins the numerator, or the leading number."""
    number = as_fraction(factor)
    match term, factor:
        case Num(value), _ if number is not None:
            return rational(value * number)
        case Op("/", (top, bottom)), Op("/", (above, below)) if above == ONE:
            return op("/", top, scaled(bottom, below))
        case _, Op("/", (above, below)):
            return op("/", scaled(term, above), below)
        case Op("*" | "/" as name, (first, second)), _:
            return op(name, scaled(first, factor), second)
    if term == factor:
        return op("^", term, 2)
    return op("*", term, factor) if isinstance(term, Num) else op("*", factor, term)


def powers_of(name: str) -> list[Term]:
    """The factors in one variable that get lost, the mildest first."""
    x = Var(name)
    rising = [op("sqrt", x), x, op("^", x, 2)]
    return [factor for power in rising for factor in (power, op("/", ONE, power))]


def slips(conclusion: Term) -> Iterator[tuple[str, list[tuple[Path, Term]]]]:
    """The kind of each slip, and what to put where: a square or a root too many or too few, or a wrong sign."""
    found = [(path, part) for path, part in places(conclusion, (0,)) if len(path) > 1]
    powers = {path: part for path, part in found if isinstance(part, Op) and part.name == "^"}
    squares: list[tuple[Path, Term]] = [
        (path, part.args[0]) for path, part in powers.items() if as_fraction(part.args[1]) == 2
    ]
    yield from (("exponent", [square]) for square in squares)
    for side in range(len(children(conclusion))):
        own = [(path, base) for path, base in squares if path[1] == side]
        outermost = [(path, base) for path, base in own if not any(path[: len(p)] == p != path for p, _ in own)]
        if len(outermost) > 1:
            yield "exponent", outermost
    for path, part in reversed(found):
        is_free = isinstance(part, Var) and part.name in free_variables(conclusion)
        if path[:-1] not in powers and (is_free or (isinstance(part, Op) and part.name in _SQUARABLE)):
            yield "exponent", [(path, op("^", part, Fraction(2)))]
        match part:
            case Op("sqrt", (inner,)):
                yield "exponent", [(path, inner)]
            case Op("+" | "-" as name, (a, b)):
                yield "sign", [(path, Op("-" if name == "+" else "+", (a, b)))]
                if name == "-":
                    yield "sign", [(path, Op("-", (b, a)))]
            case Op("neg", (inner,)):
                yield "sign", [(path, inner)]


def is_emptied(before: Claim, after: Claim, chances: set[Term]) -> bool:
    """Whether an inequality seems to have become true for no better reason than the signs of its sides.

    That is so if a side has lost the sign that it had, as e^x - e has against e^x - 1 for 0 < x <= 1; if 0 now lies
    between the sides; or if one of the `chances` is only said to be at most 1.
    """
    old, new = before.conclusion, after.conclusion
    if not (isinstance(new, Compare) and new.relations in (("<",), ("<=",), (">",), (">=",))):
        return False
    samples = Chart(dict.fromkeys((*variables(before), *variables(after))), after.given, after.integers).samples
    lesser, greater = new.sides if "<" in new.relations[0] else new.sides[::-1]
    if not samples or ZERO in new.sides:
        return False
    if lesser in chances and signs(op("-", greater, ONE), samples) in ({0}, {1}, {0, 1}):
        return True
    below, above = signs(lesser, samples), signs(greater, samples)
    if below and above and 1 not in below and -1 not in above:
        return True
    pairs = [(signs(was, samples), signs(now, samples)) for was, now in zip(children(old), new.sides, strict=True)]
    harmless = 1 if "<" in new.relations[0] else -1  # A sign that the left side may gain, as it makes the claim harder.
    return any(
        was and -side in now and -side not in was for side, (was, now) in zip((harmless, -harmless), pairs, strict=True)
    ) and all(len(was - {0}) == 1 for was, _ in pairs)
