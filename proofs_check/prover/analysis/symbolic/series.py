"""Proposing the partial sums of a series: a part that telescopes, and multiples of the series that the kernel cites."""

from __future__ import annotations

import sympy
from sympy.concrete.gosper import gosper_term

from proofs_check.kernel.terms import Op, Term, rational
from proofs_check.prover.analysis.plans import PartialSums
from proofs_check.prover.analysis.symbolic.symbols import Expression, Symbols

_Piece = tuple[Expression, str, Expression, Expression]


def partial_sums(body: Term, symbols: Symbols) -> PartialSums | None:
    t, k = symbols.expression(body), symbols.x
    whole = _summed(t, k)
    pieces = [whole] if whole else [_summed(part, k) for part in sympy.Add.make_args(sympy.expand_mul(t))]
    if not all(pieces):
        return None
    main = sum(piece[0] for piece in pieces if piece)
    cited = [
        (symbols.term(c), _value(name, symbols.term(z)), symbols.term(shift))
        for piece in pieces
        if piece
        for c, name, z, shift in piece[1]
    ]
    return PartialSums(symbols.term(main), tuple(cited))


def _value(name: str, z: Term) -> Term:
    if name == "zeta":
        return Op("^", (Op("pi"), z))
    return Op("ln", (Op("-", (rational(1), z)),)) if name == "ln" else Op(name, (z,))


def _summed(t: Expression, k: Expression) -> tuple[Expression, list[_Piece]] | None:
    weight, z, power, factorials = _factored(t, k)
    if weight.is_rational_function(k):
        if not factorials:
            return _rational(weight, z, power, k)
        if len(factorials) == 1 and (found := _over_factorial(weight, z, power, factorials[0], k)):
            return found
    elif (main := _telescoped(t, k)) is not None:
        return main, []
    return None if (ratio := gosper_term(t, k)) is None else (ratio * t, [])


def _factored(t: Expression, k: Expression) -> tuple[Expression, Expression, Expression, list[Expression]]:
    """w, z, z^k as it was written, and each n, where t is w·z^k over the product of the n!."""
    weight = z = power = sympy.S.One
    factorials = []
    for factor in sympy.Mul.make_args(sympy.factor_terms(t) if t.is_Add else t):
        base, exponent = factor.as_base_exp()
        line = exponent.as_poly(k)
        if isinstance(base, sympy.factorial) and base.has(k) and exponent == -1:
            factorials.append(base.args[0])
        elif not base.has(k) and line is not None and line.degree() == 1:
            slope, start = line.all_coeffs()
            weight, z, power = weight * base**start, z * base**slope, power * base ** (slope * k)
        else:
            weight *= factor
    return weight, z, power, factorials


def _telescoped(t: Expression, k: Expression) -> Expression | None:
    """T with t = T(k + 1) - T(k), where T or T(k + 1) is one of the parts of t."""
    t = sympy.expand_log(t.replace(sympy.log, lambda u: sympy.log(sympy.factor(u))), force=True)
    for part in sympy.Add.make_args(sympy.expand_mul(t)):
        for main in (-part, part.subs(k, k - 1)):
            if sympy.expand(main.subs(k, k + 1) - main - t) == 0:
                return main
    return None


def _rational(w: Expression, z: Expression, power: Expression, k: Expression) -> tuple[Expression, list[_Piece]] | None:
    """The series of w(k)·z^k. Each partial fraction c/(k + j)^n is cited, or telescopes with the others."""
    if z == 1 and (ratio := gosper_term(w, k)) is not None:
        return sympy.factor(ratio * w), []
    cited: list[_Piece] = []
    rest = sympy.S.Zero
    for part in sympy.Add.make_args(sympy.apart(w, k)):
        c, fraction = part.as_independent(k, as_Add=False)
        base, n = fraction.as_base_exp()
        if not (base - k).has(k) and z == 1 and n in (-2, -4):
            cited.append((c / {-2: 6, -4: 90}[int(n)], "zeta", -n, base - k))
        elif not (base - k).has(k) and z != 1 and n == -1:
            cited.append((-c / z ** (base - k), "ln", z, base - k))
        else:
            rest += part
    if z != 1:
        solved = _ansatz(rest, z, sympy.S.One, k, free=False)
        return solved and (solved[0] * power, cited)
    ratio = gosper_term(sympy.factor(rest), k) if rest else rest
    return None if ratio is None else (sympy.factor(ratio * rest), cited)


def _over_factorial(
    w: Expression, z: Expression, power: Expression, n: Expression, k: Expression
) -> tuple[Expression, list[_Piece]] | None:
    """The series of w(k)·z^k/n!, where n is k + j or 2k + j."""
    step, j = sympy.diff(n, k), n.subs(k, 0)
    while sympy.denom(sympy.cancel(w * (n + 1))).has(k) != sympy.denom(sympy.cancel(w)).has(k):
        w, n, j = sympy.cancel(w * (n + 1)), n + 1, j + 1
    if step not in (1, 2) or (step == 2 and not j.is_Integer):
        return None
    below = n if step == 1 else n * (n - 1)
    if not (solved := _ansatz(w, z, below, k, free=True)):
        return None
    main, c = solved[0] * below * power / sympy.factorial(n), solved[1]
    if step == 1:
        return main, [(c / z**j, "exp", z, j)] * bool(c)
    turning = z.could_extract_minus_sign()
    root = sympy.powdenest(sympy.sqrt(-z if turning else z), force=True)
    name = (("cosh", "sinh"), ("cos", "sin"))[turning][j % 2]
    return main, [(c / root**j * (-1 if turning else 1) ** (j // 2), name, root, j // 2)] * bool(c)


def _ansatz(
    w: Expression, z: Expression, below: Expression, k: Expression, free: bool
) -> tuple[Expression, Expression] | None:
    """A polynomial P and a constant c, which is 0 unless `free`, with w = z·P(k + 1) - below·P(k) + c."""
    if (left := sympy.cancel(w).as_poly(k)) is None:
        return None
    found, left = sympy.S.Zero, left.as_expr()
    while left != 0 and (degree := sympy.degree(left, k) - sympy.degree(below, k)) >= 0:
        image = sympy.expand(z * (k + 1) ** degree - below * k**degree)
        c = sympy.cancel(sympy.Poly(left, k).LC() / sympy.Poly(image, k).LC())
        found, left = found + sympy.factor(c) * k**degree, sympy.Poly(left - c * image, k).as_expr().cancel()
    return None if left.has(k) or (left != 0 and not free) else (found, left)
