"""Shapes for a tidy bound: terms with the growth of a given one, no floors or ceilings, and few additive terms.

Two terms have the same growth if their ratio stays between two positive constants. That is judged numerically, by
whether the ratio spreads further at points of extreme size than at moderate ones.
"""

from __future__ import annotations

import contextlib
import itertools
import math
from collections.abc import Iterator

import sympy

from proofs_check.algebra.confirmation import Referee
from proofs_check.algebra.proposals.coordinates import Chart
from proofs_check.algebra.proposals.extremes import Landscape
from proofs_check.algebra.proposals.symbolic import Algebra, Expression, cost, merged_logs, signs
from proofs_check.expressions.statements import as_fraction, compare, concluding, fresh, op, rewrite, variables
from proofs_check.kernel.terms import Bind, Claim, Num, Op, Term, Var, children, free_variables, subterms
from proofs_check.notation.sympy_terms import from_sympy
from proofs_check.numerics import approximation, closed_forms
from proofs_check.numerics.sympy_calls import SYMPY_ERRORS, attempted

_ROUNDINGS = (sympy.floor, sympy.ceiling)
_ADDITIONS = {"+": 1, "-": 1, "min": 1, "max": 1, "floor": 2, "ceil": 2, "sum": 3, "factorial": 1.5, "binomial": 2}


def additions(term: Term) -> float:
    """The number of additive terms beyond one. Under a root they count for less; a rounding or a sum for more."""
    if not free_variables(term):
        return 0
    name = term.name if isinstance(term, Op) else "sum" if isinstance(term, Bind) else ""
    return _ADDITIONS.get(name, 0) + sum(map(additions, children(term))) * (0.9 if name == "sqrt" else 1)


class Growth:
    """`direction` is 1 for an upper bound and -1 for a lower."""

    def __init__(self, claim: Claim, chart: Chart, algebra: Algebra, direction: int, referee: Referee) -> None:
        self.referee, self.reserve = referee, 0.55 * referee.left()  # for the constant and the proof
        self.claim, self.algebra, self.direction = claim, algebra, direction
        self.moderate = [at for _, at in chart.places(150, reach=24, seed=1)]
        self.extreme = [at for reach in (200, 1e6, 1e24) for _, at in chart.places(110, reach=reach, seed=2)]
        self._shapes: dict[Expression, Expression] = {}

    def spread(self, term: Term, shape: Term) -> float:
        """The base-2 log of the greatest ratio over the least; infinite if the growth differs."""
        ranges: list[float] = []
        for points in (self.moderate, self.extreme):
            ratios = []
            for at in points:
                x, y = approximation.value(term, at), approximation.value(shape, at)
                if x is not None and y is not None and x * y > 0:
                    ratios.append(approximation.magnitude(x / y))
                elif x is not None and y is not None and (x * y < 0 or (x == 0 and y != 0) or (y == 0 and x != 0)):
                    return math.inf
            ranges.append(max(ratios) - min(ratios) if ratios else 0.0 if ranges else math.inf)
        return max(ranges) if ranges[1] < ranges[0] + 3 and max(ranges) < 60 else math.inf

    def is_alike(self, first: Expression, second: Expression) -> bool:
        return first == second or self.spread(from_sympy(first), from_sympy(second)) < math.inf

    def shapes(self, expression: Term, start: Term) -> list[Term]:
        """Shapes that are tidier than the expression, the best first."""
        found: list[Expression] = []
        with contextlib.suppress(*SYMPY_ERRORS):
            whole = self.algebra.expression(start)
            found += self._options(whole)
            if len(signs(start, self.algebra.samples)) > 1:
                found += self._options(self._envelope(whole))
            if self.direction < 0 and all(additions(from_sympy(each)) >= additions(start) for each in found):
                # A lower bound may vanish where the expression does not, as ln(n) does below ln(n + 1).
                found += [
                    each for each in self._leading_terms(whole) if each.free_symbols and self.is_alike(whole, each + 1)
                ]
            found += [self._unrounded(whole), whole.replace(self._is_growing_power, self._with_plain_base)]
        ranked = {}
        for shape in dict.fromkeys(found):
            with contextlib.suppress(*SYMPY_ERRORS):
                shape = _without_constant(shape)
                term = self.algebra.tidy(-shape if self.algebra.signs(shape) <= {-1, 0} else shape)
                if additions(term) < additions(expression):
                    ranked[term] = (additions(term), round(min(self.spread(expression, term), 99), 1), cost(term))
        return sorted(ranked, key=ranked.__getitem__)

    def _is_growing_power(self, part: Expression) -> bool:
        return bool(part.is_Pow and part.exp.free_symbols and part.base.free_symbols)

    def _with_plain_base(self, power: Expression) -> Expression:
        """(2·⌈3·t⌉ + 1)^n as (9·t)^n. The growth is the same only on a log scale, which is how such counts are used."""
        shape = _without_constant(self.shape(power.base))
        return next(((k * shape) ** power.exp for k in self._extreme_ratio(power.base, shape)), power)

    def _envelope(self, expression: Expression) -> Expression:
        """For an expression that vanishes or changes sign: the sizes of its terms, added up."""
        smooth = expression.replace(lambda part: isinstance(part, _ROUNDINGS), lambda part: part.args[0])
        addends = sympy.Add.make_args(sympy.expand_mul(smooth))
        return sympy.Add(*(-addend if self.algebra.signs(addend) <= {-1, 0} else addend for addend in addends))

    def _unrounded(self, expression: Expression) -> Expression:
        """The expression with each rounding at the end of its range that moves it in the direction of the bound."""
        for rounding in sorted(expression.atoms(*_ROUNDINGS), key=lambda part: -sympy.count_ops(part)):
            low = rounding.args[0] - int(isinstance(rounding, sympy.floor))
            options = (expression.subs(rounding, end) for end in (low, low + 1))
            expression = next(
                (o for o in options if -self.direction not in self.algebra.signs(o - expression)), expression
            )
        return expression

    def _options(self, expression: Expression) -> list[Expression]:
        forms = [expression, self._unrounded(expression)]
        if sympy.count_ops(expression) < 40:
            forms += [sympy.expand_mul(forms[1]), sympy.together(forms[1])]
        shapes = [self.shape(form) for form in dict.fromkeys(forms)] + [*self._leading_terms(forms[1])]
        return [shape for shape in dict.fromkeys(shapes) if self.is_alike(expression, shape)]

    def shape(self, expression: Expression) -> Expression:
        """The tidiest expression found that has the same growth."""
        if expression.is_Atom or not expression.free_symbols or self.referee.left() < self.reserve:
            return expression
        if expression not in self._shapes:
            term, ranks = from_sympy(expression), {}
            for candidate in dict.fromkeys(self._candidates(expression)):
                with contextlib.suppress(*SYMPY_ERRORS):
                    written = from_sympy(candidate)
                    if additions(written) < additions(term) and (spread := self.spread(term, written)) < math.inf:
                        ranks[candidate] = (additions(written), round(spread, 1), cost(written))
            self._shapes[expression] = min(ranks, key=ranks.__getitem__, default=expression)
        return self._shapes[expression]

    def _candidates(self, expression: Expression) -> Iterator[Expression]:
        if isinstance(expression, _ROUNDINGS):
            inner = expression.args[0]
            yield from (self.shape(inner), self.shape(inner + 1), sympy.S.One)
        elif isinstance(expression, sympy.log):
            inner = expression.args[0]
            shape = _without_constant(self.shape(inner))
            yield from (sympy.log(k * shape) for k in (1, *self._extreme_ratio(inner, shape)))
            yield self.shape(inner - 1)
        elif isinstance(expression, sympy.Min | sympy.Max):
            yield from map(self.shape, expression.args)
            yield expression.func(*map(self.shape, expression.args))
        elif expression.is_Mul:
            yield sympy.Mul(*map(self.shape, expression.args))
        elif expression.is_Pow and not expression.exp.free_symbols:
            yield self.shape(expression.base) ** expression.exp
        elif expression.is_Pow or isinstance(expression, sympy.exp):
            base, exponent = expression.as_base_exp()
            yield from (base ** self._unrounded(exponent), self._unrounded(base) ** exponent)
        elif expression.is_Add:
            yield from self._shorter_sums(expression)
        elif isinstance(expression, sympy.Sum):
            yield from self._integrals(expression)
        elif isinstance(expression, sympy.binomial) and expression.args[1].is_Integer:
            yield expression.args[0] ** expression.args[1]
        elif isinstance(expression, sympy.binomial | sympy.factorial):
            stirling = expression.rewrite(sympy.factorial).replace(sympy.factorial, _stirling)
            yield sympy.powsimp(sympy.expand_power_base(stirling, force=True), combine="exp")
        if not expression.is_Mul:
            yield from self._leading_terms(expression)

    def _shorter_sums(self, total: Expression) -> Iterator[Expression]:
        for addends in dict.fromkeys((total.args, sympy.Add.make_args(merged_logs(total)))):
            for terms in dict.fromkeys((addends, sympy.Add.make_args(sympy.Add(*map(self.shape, addends))))):
                kept = sorted(terms, key=lambda addend: (bool(addend.free_symbols), -sympy.count_ops(addend)))
                yield from kept
                yield sympy.Add(*kept)
                for addend in list(kept):
                    if len(kept) > 2 and self.is_alike(total, sympy.Add(*kept) - addend):
                        kept.remove(addend)
                        yield from (sympy.Add(*kept), merged_logs(sympy.Add(*kept)))
                for first, second in itertools.combinations(kept, 2):
                    yield from (sympy.Add(*kept) - first - second + joined for joined in self._joined(first, second))

    def _joined(self, first: Expression, second: Expression) -> Iterator[Expression]:
        """One term for two: c·sqrt(ln a) + d·sqrt(ln b) grows like sqrt(ln(a·b)), and likewise with no roots."""
        if all(
            any(f.is_Pow and f.exp.is_Rational and f.exp.q == 2 for f in sympy.Mul.make_args(e))
            for e in (first, second)
        ):
            yield sympy.sqrt(first**2 + second**2)
        for power in (1, 2):
            if first.has(sympy.log) and second.has(sympy.log):
                plain = [_without_constant(each**power) for each in (first, second)]
                for pair in (plain, [first**power, second**power]):
                    if not (merged := merged_logs(sympy.expand_mul(sympy.Add(*pair)))).is_Add:
                        yield merged ** sympy.Rational(1, power)

    def _integrals(self, total: Expression) -> Iterator[Expression]:
        (index, _, high), *others = total.limits
        coefficient, power = total.function.as_coeff_exponent(index)
        if not others and not coefficient.has(index) and power.is_Rational:
            logs = [sympy.log(high), sympy.log(sympy.E * high)]
            yield from (coefficient * each for each in ([high ** (power + 1), 1] if power != -1 else logs))

    def _leading_terms(self, expression: Expression) -> Iterator[Expression]:
        """The first term of the series in each variable, at zero and at infinity; and a constant."""
        yield sympy.S.One
        if sympy.count_ops(expression) > 25 or expression.has(*_ROUNDINGS, sympy.Min, sympy.Max, sympy.Sum):
            return
        small = sympy.Dummy(positive=True)
        for symbol in sorted(expression.free_symbols, key=str):
            for inner, outer in ((small, symbol), (1 / small, 1 / symbol)):
                if (
                    any(p.as_base_exp()[1].has(symbol) for p in expression.atoms(sympy.exp, sympy.Pow))
                    and inner != small
                ):
                    continue
                leading = attempted(expression.subs(symbol, inner).as_leading_term, small)
                if leading is not None and attempted(from_sympy, leading := leading.subs(small, outer)) is not None:
                    yield leading

    def _extreme_ratio(self, expression: Expression, shape: Expression) -> list[Expression]:
        """The best k for which k·shape bounds the expression, if there is one."""
        name = fresh("k", variables(self.claim))
        for direction in (self.direction, -self.direction) if expression.has(sympy.Add, *_ROUNDINGS) else ():
            bound = compare(
                from_sympy(expression), "<=" if direction > 0 else ">=", op("*", Var(name), from_sympy(shape))
            )
            peak = (land := Landscape(concluding(self.claim, bound), name, direction)).explore(2)
            if peak and not peak.is_unbounded and direction * peak.level > 1e-9:
                form = closed_forms.closed_form(direction * peak.level, 20)
                return [self.algebra.expression(form or land.decimal_above(peak.level, 3))]
        return []

    def written(self, bound: Term, constant: Term) -> Term:
        """The bound with its constant merged in, unless that would turn a decimal into a long fraction."""
        decimal = any(isinstance(part, Num) and part.value.denominator > 1 for part in subterms(constant))
        irrational = as_fraction(constant) is None  # Such a constant is easier to see in front.
        with contextlib.suppress(*SYMPY_ERRORS):
            if not decimal:
                tidy = self.algebra.tidy(self.algebra.expression(bound))
                return min(tidy, _flattened(bound), key=lambda t: (additions(t), cost(t) + (t is tidy) * irrational))
        return _flattened(bound)


def _without_constant(product: Expression) -> Expression:
    return product.as_independent(*product.free_symbols, as_Add=False)[1] if product.free_symbols else sympy.S.One


def _stirling(n: Expression) -> Expression:
    return sympy.sqrt(n) * n**n * sympy.exp(-n)


def _flattened(product: Term) -> Term:
    """c·(a/b) as c·a/b, with no factor 1."""

    def flatten(term: Term) -> Term:
        match term:
            case Op("*", (left, Op("*" | "/" as name, (first, second)))):
                return op(name, flatten(op("*", left, first)), second)
            case Op("*", args):
                return op("*", *args)
        return term

    return rewrite(product, flatten)
