"""Proposing an antiderivative: by powers, partial fractions, substitution and parts, in a bounded number of steps."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import sympy
from sympy.integrals.rationaltools import ratint

from proofs_check.expressions.inversion import isolate
from proofs_check.kernel.terms import Term
from proofs_check.notation.sympy_terms import from_sympy, to_sympy
from proofs_check.prover.analysis.plans import Antiderivative
from proofs_check.prover.analysis.symbolic.symbols import Expression, Symbols, flattened

#: GAMMA(s, u) is the integral of v^(s-1)·exp(-v) from 0 to u.
GAMMA: Any = sympy.Function("incomplete_gamma")
_DEPTH, _STEPS = 4, 16  # The integrals of the textbooks take at most three substitutions.
_DEGREE = 12


def antiderivative(body: Term, symbols: Symbols) -> Antiderivative | None:
    search = _Search(symbols)
    if (found := search.integral(symbols.expression(body), symbols.x, _DEPTH)) is None:
        return None
    found = found.replace(sympy.log, lambda u: search.logarithm(sympy.cancel(u) if u.is_polynomial(symbols.x) else u))
    pieces = sorted(found.atoms(GAMMA), key=str)
    weights = [sympy.diff(found.xreplace({piece: (y := sympy.Dummy())}), y) for piece in pieces]
    if any(weight.has(symbols.x) for weight in weights):
        return None
    gammas = [(symbols.term(c), *map(symbols.term, piece.args)) for c, piece in zip(weights, pieces, strict=True)]
    main = symbols.term(found.xreplace(dict.fromkeys(pieces, sympy.S.Zero)))
    return Antiderivative(main, tuple((c, s, u) for c, s, u in gammas))


class _Search:
    def __init__(self, symbols: Symbols) -> None:
        self.symbols, self.steps = symbols, 0
        self.meanings: dict[Expression, Expression] = {}  # each new variable, in the first

    def sign(self, expression: Expression) -> int | None:
        return self.symbols.sign(expression.xreplace(self.meanings))

    def logarithm(self, u: Expression) -> Expression:
        return sympy.log(-u if self.sign(u) == -1 else u)

    def integral(self, f: Expression, x: Expression, depth: int) -> Expression | None:
        c, g = flattened(self.resolved(f), x).as_independent(x, as_Add=False)
        if (found := self.standard(g, x)) is not None:
            return c * found
        self.steps += 1
        if depth and self.steps < _STEPS:
            for method in (self.termwise, self.substitution, self.parts):
                if (found := method(g, x, depth - 1)) is not None:
                    return c * found
        return None

    def resolved(self, f: Expression) -> Expression:
        """Without the absolute values, maxima and cases that keep to one branch."""

        def branch(node: Expression) -> Expression:
            if isinstance(node, sympy.Piecewise):
                (yes, test), (no, _) = node.args
                sign = self.sign(test.gts - test.lts)
            else:
                yes, no = (node.args[0], -node.args[0]) if isinstance(node, sympy.Abs) else node.args
                sign = self.sign(no - yes if isinstance(node, sympy.Min) else yes - no)
            return node if sign is None else yes if sign > 0 else no

        return f.replace(lambda node: isinstance(node, sympy.Abs | sympy.Min | sympy.Max | sympy.Piecewise), branch)

    def standard(self, g: Expression, x: Expression) -> Expression | None:
        """The integral of x^r·exp(q) for a quadratic q, of a rational function, or of a function in the table."""
        r, exponent, others = sympy.S.Zero, sympy.S.Zero, []
        for factor in sympy.Mul.make_args(g):
            base, power = factor.as_base_exp()
            r, exponent = r + (power if base == x else 0), exponent + (power if base is sympy.E else 0)
            others += [factor] if base not in (x, sympy.E, 1) else []
        if not others and exponent == 0:
            return sympy.log(x) if r == -1 else x ** (r + 1) / (r + 1)
        if not others and (q := exponent.as_poly(x)) is not None and q.degree() <= 2:
            a, b, c = (q.coeff_monomial(x**k) for k in (2, 1, 0))
            found = self.gaussian(r, -a, b, x) if a else self.exponential(r, b, x)
            return None if found is None else sympy.exp(c) * found
        if g.is_rational_function(x) and not g.is_polynomial(x) and not g.is_Pow:
            return ratint(g, x, real=True)
        table = {sympy.sin(x): -sympy.cos(x), sympy.cos(x): sympy.sin(x), sympy.tanh(x): sympy.log(sympy.cosh(x))}
        return {**table, sympy.sinh(x): sympy.cosh(x), sympy.cosh(x): sympy.sinh(x)}.get(g)

    def exponential(self, r: Expression, b: Expression, x: Expression) -> Expression | None:
        """The integral of x^r·exp(b·x)."""
        if r.is_Integer and 0 <= r <= _DEGREE:
            return sympy.exp(b * x) * sum(
                (-1) ** k * sympy.ff(r, k) * x ** (r - k) / b ** (k + 1) for k in range(r + 1)
            )
        if (2 * r).is_odd and (found := self.gaussian(2 * r + 1, -b, sympy.S.Zero, x)) is not None:
            return 2 * found.xreplace({x: sympy.sqrt(x)})
        if r.is_Number and r <= -1:
            return None
        return GAMMA(r + 1, -b * x) * (-b) ** (-r - 1) if self.sign(b) == -1 else None

    def gaussian(self, n: Expression, a: Expression, b: Expression, x: Expression) -> Expression | None:
        """The integral of x^n·exp(-a·x² + b·x). Differentiating x^(n-1) times the exponential lowers n."""
        if not (n.is_Integer and 0 <= n <= _DEGREE) or (self.sign(a) != 1 and (b or n.is_even)):
            return None
        root = sympy.sqrt(sympy.factor(a))
        area = sympy.sqrt(sympy.pi) / (2 * root) * sympy.exp(sympy.factor(b**2 / (4 * a)))
        before, now = sympy.S.Zero, area * sympy.erf(root * (x - sympy.factor(b / (2 * a))))
        for k in range(n):
            before, now = now, (k * before + b * now - x**k * sympy.exp(-a * x**2 + b * x)) / (2 * a)
        return now

    def termwise(self, g: Expression, x: Expression, depth: int) -> Expression | None:
        if not g.is_Add:
            g = sympy.expand(g, power_exp=False, power_base=False, log=False, deep=False)
        if not g.is_Add and (apart := g.is_rational_function(x)):
            return ratint(g, x, real=apart)
        if not g.is_Add:
            return None
        total = sympy.S.Zero
        for part in g.args:
            if (found := self.integral(part, x, depth + 1)) is None:
                return None
            total += found
        return total

    def substitution(self, g: Expression, x: Expression, depth: int) -> Expression | None:
        for exact in (True, False):  # First those whose derivative is a factor, and then those that can be inverted.
            for u in _inner_parts(g, x):
                sign = self.sign(u)
                u = -u if sign == -1 else u
                y = sympy.Symbol(f"y{len(self.meanings)}", **{"positive" if sign else "real": True})
                self.meanings[y] = u.xreplace(self.meanings)
                h = flattened(g.subs(u, y) / sympy.diff(u, x), x).subs(u, y)
                if not exact and h.has(x) and (inverse := self.inverse(u, x, y)) is not None:
                    h = sympy.expand_log(g.subs(u, y).subs(x, inverse) * sympy.diff(inverse, y))
                elif not exact:
                    continue
                if not h.has(x) and (found := self.integral(h, y, depth)) is not None:
                    return found.xreplace({y: u})
        return None

    def inverse(self, u: Expression, x: Expression, y: Expression) -> Expression | None:
        symbols = {symbol.name: symbol for symbol in (*u.free_symbols, y)}
        roots = [to_sympy(root.value, symbols=symbols) for root in isolate(from_sympy(u), from_sympy(y), x.name)]
        return next((root for root in roots if len(roots) == 1 or self.sign(root * x) == 1), None)

    def parts(self, g: Expression, x: Expression, depth: int) -> Expression | None:
        """Differentiate a logarithm or an inverse function if there is one, and else a power of x."""
        factors = [f for f in sympy.Mul.make_args(g) if f.as_base_exp()[1].is_Integer and f.as_base_exp()[1] > 0]
        slow = (sympy.log, sympy.erf, sympy.atan)
        chosen = [f for f in factors if isinstance(f.as_base_exp()[0], slow)] or [
            f for f in factors if f.is_polynomial(x)
        ]
        if not chosen or (v := self.integral(g / chosen[0], x, depth)) is None or v.has(GAMMA):
            return None
        rest = self.integral(v * sympy.diff(chosen[0], x), x, depth)
        return None if rest is None else chosen[0] * v - rest


def _inner_parts(g: Expression, x: Expression) -> Iterator[Expression]:
    """The candidates for a new variable: the arguments of functions and powers, and then the functions."""
    nodes = [node for node in sympy.preorder_traversal(g) if node.has(x) and (node.is_Function or node.is_Pow)]
    arguments = [node.args[0] for node in nodes]
    roots = [node for node in nodes if node.is_Function or not node.exp.is_Integer]
    return (u for u in dict.fromkeys(arguments + roots) if u.has(x) and u not in (x, -x, g))
