"""Solving an inequality for one variable among parameters, by undoing one operation at a time.

Signs are read off sample points, with a case for each sign that occurs. So the result is only a proposal.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from functools import cached_property, partial

import sympy

from proofs_check.algebra.proposals.coordinates import Chart
from proofs_check.algebra.proposals.symbolic import Algebra, Expression, split_logs
from proofs_check.algebra.solving import weakening
from proofs_check.algebra.solving.derivations import RELATION_OF, Waypoint
from proofs_check.algebra.solving.weakening import NoRule
from proofs_check.expressions.statements import FALSE, MIRRORED, TRUE, ZERO, all_of, any_of, compare, negation, op
from proofs_check.kernel.evaluation import SIGNS
from proofs_check.kernel.functions import FUNCTIONS
from proofs_check.kernel.functions.record import formula
from proofs_check.kernel.terms import Compare, Op, Term, Var, free_variables
from proofs_check.notation.sympy_terms import from_sympy, to_sympy

_DEEPEST = 20
_ODD_AND_RISING = {f.sympy: f for f in FUNCTIONS.values() if f.parity == -1 and f.inverse and all(f.limits)}


class Isolator:
    """Solves for `x` where the hypotheses hold. With `loose`, a condition that is only sufficient will do.

    `trail` is the stack of the statements that are being solved. Each keeps those that it was reduced to.
    """

    def __init__(
        self,
        name: str,
        algebra: Algebra,
        hypotheses: tuple[Term, ...],
        integers: tuple[str, ...],
        loose: bool,
        trail: list[Waypoint],
    ) -> None:
        self.name, self.symbols, self.hypotheses = name, algebra.symbols, hypotheses
        self.integers, self.loose, self.trail = integers, loose, trail
        self.x, self._outer = algebra.symbols[name], algebra
        self._signs: dict[Expression, set[int]] = {}

    @cached_property
    def algebra(self) -> Algebra:
        return self._outer.on(Chart(self.symbols, self.hypotheses, self.integers).samples[:60])

    def given(self, *more: Term) -> Isolator:
        return Isolator(self.name, self._outer, (*self.hypotheses, *more), self.integers, self.loose, self.trail)

    def signs(self, expression: Expression) -> set[int]:
        """The signs that the expression takes. One that no sample shows is looked for on purpose."""
        if expression.is_positive or expression.is_negative or expression.is_zero:
            return {1 if expression.is_positive else -1 if expression.is_negative else 0}
        if expression not in self._signs:
            found, term = self.algebra.signs(expression), from_sympy(expression)
            for sign in {-1, 0, 1} - found if free_variables(term) else ():
                wanted = compare(term, RELATION_OF[sign,], ZERO)
                if Chart(self.symbols, (*self.hypotheses, wanted), self.integers).is_inhabited(25, doubt=False):
                    found.add(sign)
            self._signs[expression] = found
        return self._signs[expression]

    def by_sign(self, expression: Expression, then: Callable[[Isolator, int], Term]) -> Term:
        """One case for each sign of the expression."""
        signs = sorted(self.signs(expression), reverse=True)
        if len(signs) <= 1:
            return then(self, signs[0] if signs else 1)
        outcomes: dict[Term, list[int]] = {}
        for sign in signs:
            case = self.given(compare(from_sympy(expression), RELATION_OF[sign,], ZERO))
            outcomes.setdefault(then(case, sign), []).insert(0, sign)
        if len(outcomes) == 1:
            return next(iter(outcomes))
        useful = ((outcome, RELATION_OF[tuple(each)]) for outcome, each in outcomes.items() if outcome != FALSE)
        return any_of(all_of([self.solve(expression, relation, sympy.S.Zero), outcome]) for outcome, relation in useful)

    def statement(self, statement: Term) -> Term:
        match statement:
            case _ if self.name not in free_variables(statement):
                return statement
            case Compare((left, right), (relation,)):
                return self.solve(self._outer.expression(left), relation, self._outer.expression(right))
            case Compare():
                return all_of(map(self.statement, statement.links()))
            case Op("and" | "or" as name, args):
                return (all_of if name == "and" else any_of)(map(self.statement, args))
            case Op("not", (inner,)) if negation(inner) != statement:
                return self.statement(negation(inner))
        raise NoRule

    def via(self, statement: Term, reduce: Callable[[], Term], pattern: tuple[Term, ...] = ()) -> Term:
        """Note a waypoint, and whatever `reduce` goes on to solve as the statements below it."""
        if len(self.trail) > _DEEPEST:
            raise NoRule
        self.trail.append(waypoint := Waypoint(statement, pattern))
        try:
            condition = reduce()
        finally:
            self.trail.pop()
        self.trail[-1].below.append(waypoint)
        return condition

    def solve(self, left: Expression, relation: str, right: Expression) -> Term:
        constant, moving = (left - right).as_independent(self.x, as_Add=True)
        if moving == 0:
            return self._about_parameters(constant, relation)
        statement = compare(from_sympy(left), relation, from_sympy(right))
        if moving == self.x:
            solved = compare(Var(self.name), relation, self.algebra.tidy(-constant))
            return self.via(statement, lambda: self.via(solved, lambda: solved))
        rules = (*_RULES, *(weakening.RULES if self.loose else ()))
        if self.loose and weakening.has_rooted_log(moving, self.x):
            rules = (weakening.share_out, *rules)
        for rule in rules:
            with contextlib.suppress(NoRule):
                return self.via(statement, partial(rule, self, moving, relation, -constant))
        raise NoRule

    def _about_parameters(self, gap: Expression, relation: str) -> Term:
        signs = self.signs(gap)
        if signs <= set(SIGNS[relation]) or not signs & set(SIGNS[relation]):
            return TRUE if signs & set(SIGNS[relation]) else FALSE
        product = sympy.factor_terms(gap if gap.is_Add else sympy.together(gap))
        for factor in product.args if product.is_Mul else ():
            if self.signs(factor) in ({1}, {-1}):
                product, relation = product / factor, relation if self.signs(factor) == {1} else MIRRORED[relation]
                gap = product
        if len(gap.free_symbols) == 1 and not gap.is_polynomial():
            name = str(*gap.free_symbols)
            alone = Isolator(name, self._outer, self.hypotheses, self.integers, False, [Waypoint(TRUE)])
            with contextlib.suppress(NoRule):
                return alone.solve(gap, relation, sympy.S.Zero)
        if isinstance(gap, sympy.log):
            gap = (
                sympy.numer(gap.args[0]) - sympy.denom(gap.args[0])
                if self.signs(sympy.denom(gap.args[0])) == {1}
                else gap
            )
        taken = -sympy.Add(*(addend for addend in sympy.Add.make_args(gap) if addend.could_extract_minus_sign()))
        if not (gap + taken).free_symbols:
            return compare(self.algebra.tidy(taken), MIRRORED[relation], self.algebra.tidy(gap + taken))
        return compare(self.algebra.tidy(gap + taken), relation, self.algebra.tidy(taken))


def _oriented(relation: str, sign: int) -> str:
    return relation if sign > 0 else MIRRORED[relation]


def _known(relation: str, sign: int) -> Term:
    """The comparison of two sides whose difference has this sign."""
    return TRUE if sign in SIGNS[relation] else FALSE


def divide(at: Isolator, left: Expression, relation: str, right: Expression) -> Term:
    """k·f <= r, where k is free of x."""
    k, rest = sympy.factor_terms(left).as_independent(at.x, as_Add=False)
    if k == 1 or (rest.is_Add and k.is_number):
        k, rest = left.as_independent(at.x, as_Add=False)
    if k == 1:
        raise NoRule
    zero = sympy.S.Zero
    return at.by_sign(
        k,
        lambda case, s: case.solve(rest, _oriented(relation, s), right / k) if s else case.solve(zero, relation, right),
    )


def invert_function(at: Isolator, left: Expression, relation: str, right: Expression) -> Term:
    """f(u) <= r, for a log, an exponential, `abs`, `min`, `max`, a floor, a ceiling or an odd rising function."""
    if record := _ODD_AND_RISING.get(type(left).__name__):
        inverse = to_sympy(formula(record.inverse), symbols={"x": right})
        if record.limits[1] == "infinity":
            return at.solve(left.args[0], relation, inverse)
        top = to_sympy(formula(record.limits[1]))

        def below_top(case: Isolator, side: int) -> Term:
            return case.solve(left.args[0], relation, inverse) if side > 0 else _known(relation, 1)

        return at.by_sign(
            top - right, lambda case, s: case.by_sign(top + right, below_top) if s > 0 else _known(relation, -1)
        )
    if isinstance(left, sympy.log):
        return at.solve(left.args[0], relation, sympy.exp(right))
    base, exponent = left.as_base_exp()
    if exponent.has(at.x) and not base.has(at.x):
        power = exponent * sympy.log(base)
        return at.by_sign(
            right, lambda case, s: case.solve(power, relation, sympy.log(right)) if s > 0 else _known(relation, 1)
        )
    if not isinstance(left, sympy.Abs | sympy.Min | sympy.Max | sympy.floor | sympy.ceiling):
        raise NoRule
    if relation in ("==", "!="):
        both = [at.solve(left, each, right) for each in ((">=", "<=") if relation == "==" else ("<", ">"))]
        return all_of(both) if relation == "==" else any_of(both)
    if isinstance(left, sympy.floor | sympy.ceiling):
        whole = sympy.ceiling(right) if relation in (">=", "<") else sympy.floor(right)
        if isinstance(left, sympy.floor):
            return at.solve(left.args[0], ">=" if ">" in relation else "<", whole + int(relation in (">", "<=")))
        return at.solve(left.args[0], ">" if ">" in relation else "<=", whole - int(relation in (">=", "<")))
    options = (-left.args[0], left.args[0]) if isinstance(left, sympy.Abs) else left.args
    each = [at.solve(option, relation, right) for option in options]
    return all_of(each) if isinstance(left, sympy.Min) == (">" in relation) else any_of(each)


def invert_power(at: Isolator, left: Expression, relation: str, right: Expression) -> Term:
    """u^p <= r, where p is free of x."""
    if not left.is_Pow or left.exp.has(at.x):
        raise NoRule
    base, power = left.args
    signs = at.signs(base)
    if -1 in signs and power.is_even:
        base, signs = sympy.Abs(base, evaluate=False), {abs(sign) for sign in signs}
    elif -1 in signs and (power.is_negative or not power.is_integer):
        raise NoRule

    def with_signs(case: Isolator, of_power: int, of_right: int) -> Term:
        if not of_power:
            return case.solve(sympy.S.One, relation, right)
        if of_right > 0 or (of_right == 0 and of_power > 0 and (-1 in signs or 0 in signs)):
            return case.solve(base, _oriented(relation, of_power), right ** (1 / power))
        return case.solve(base, relation, -((-right) ** (1 / power))) if -1 in signs else _known(relation, 1)

    if at.signs(right) == {0, 1} and power.is_positive:
        return with_signs(at, 1, 1)
    return at.by_sign(power, lambda outer, p: outer.by_sign(right, lambda case, r: with_signs(case, p, r)))


def kernels(expression: Expression, x: Expression) -> Iterator[tuple[Expression, Expression, Expression]]:
    """Triples of a function k of x, a new symbol y, and the expression with y for k and no x left."""
    y = sympy.Dummy(positive=True)
    yield x, x, expression
    for part in sorted(expression.atoms(sympy.Pow, sympy.Function), key=sympy.default_sort_key):
        if not part.has(x):
            continue
        if part.is_Pow and part.exp.is_Rational and part.base.is_polynomial(x) and sympy.degree(part.base, x) == 1:
            slope, constant = sympy.Poly(part.base, x).all_coeffs()
            power = abs(part.exp) if part.exp.q == 1 else sympy.Rational(1, part.exp.q)
            if power != 1:
                yield (
                    part.base**power,
                    y,
                    expression.subs(part.base, y ** (1 / power)).subs(x, (y ** (1 / power) - constant) / slope),
                )
        elif not (changed := expression.subs(part, free := sympy.Dummy(real=True))).has(x):
            yield part, free, changed


def quadratic(at: Isolator, left: Expression, relation: str, right: Expression) -> Term:
    """A rational function, in x or in a function of x, whose numerator has degree at most two."""
    for kernel, y, gap in kernels(left - right, at.x):
        top, bottom = sympy.fraction(sympy.together(gap))
        if (y != at.x and gap.has(at.x)) or not (top.is_polynomial(y) and bottom.is_polynomial(y)):
            continue
        if sympy.degree(top, y) <= 2 and not (kernel == left and bottom == 1):
            a, b, c = ([sympy.S.Zero] * 2 + sympy.Poly(top, y).all_coeffs())[-3:]
            return at.by_sign(
                bottom.subs(y, kernel),
                lambda case, s: _roots(case, kernel, a, b, c, _oriented(relation, s)) if s else FALSE,  # noqa: B023
            )
    raise NoRule


def _roots(at: Isolator, y: Expression, a: Expression, b: Expression, c: Expression, relation: str) -> Term:
    def linear(case: Isolator, s: int) -> Term:
        return case.solve(y, _oriented(relation, s), -c / b) if s else case.solve(c, relation, sympy.S.Zero)

    def parabola(case: Isolator, s: int) -> Term:
        if not s:
            return case.by_sign(b, linear)
        turned, discriminant = _oriented(relation, s), sympy.factor(sympy.expand(b * b - 4 * a * c))
        low, high = ((-b + sign * s * sympy.sqrt(discriminant)) / (2 * a) for sign in (-1, 1))

        def real(inner: Isolator) -> Term:
            k, p, q, r = tuple(map(from_sympy, (y, s * a, s * b, s * c)))
            general = op("+", op("+", op("*", p, op("^", k, 2)), op("*", q, k)), r)
            root = op("sqrt", op("-", op("^", q, 2), op("*", op("*", 4, p), r)))

            def bound(sign: str, relation: str, end: Expression) -> Term:
                formula = op("/", op(sign, op("neg", q), root), op("*", 2, p))
                return inner.via(compare(k, relation, formula), partial(inner.solve, y, relation, end))

            def both() -> Term:
                each = [bound("-", MIRRORED[turned], low), bound("+", turned, high)]
                return all_of(each) if "<" in turned or turned == "!=" else any_of(each)

            return inner.via(compare(general, turned, ZERO), both, tuple(filter(free_variables, (k, p, q, r))))

        if -1 not in case.signs(discriminant):
            return real(case)
        exists = case.solve(discriminant, ">=", sympy.S.Zero)
        if exists == FALSE:
            return _known(turned, 1)
        rest = real(case.given(exists))
        return any_of([negation(exists), rest]) if 1 in SIGNS[turned] else all_of([exists, rest])

    return at.by_sign(a, parabola)


def factors(at: Isolator, left: Expression, relation: str, right: Expression) -> Term:
    """A product compared with zero."""
    product = sympy.factor(left - right) if sympy.count_ops(left) < 40 else left - right
    moving = [factor for factor in sympy.Mul.make_args(product) if factor.has(at.x)]
    if len(moving) < 2:
        raise NoRule
    first = min(moving, key=lambda factor: len(at.signs(factor)))
    if len(at.signs(first)) == 1 and right != 0:  # Dividing by it would only move it to the other side.
        raise NoRule
    if first.is_Add and weakening.has_rooted_log(left, at.x):  # SymPy takes the root's square out, for ever.
        raise NoRule
    rest, zero = product / first, sympy.S.Zero
    return at.by_sign(
        first, lambda case, s: case.solve(rest, _oriented(relation, s), zero) if s else _known(relation, 0)
    )


def take_logs(at: Isolator, left: Expression, relation: str, right: Expression) -> Term:
    """Two positive products, one of which has x in an exponent."""
    addends = sympy.Add.make_args(left - right)
    if len(addends) != 2 or not any(p.as_base_exp()[1].has(at.x) for p in left.atoms(sympy.exp, sympy.Pow)):
        raise NoRule
    first, second = sorted(addends, key=lambda addend: -max(at.signs(addend), default=0))
    if at.signs(first) != {1} or at.signs(second) != {-1}:
        raise NoRule
    return at.solve(
        sympy.expand_mul(split_logs(sympy.log(first)) - split_logs(sympy.log(-second))), relation, sympy.S.Zero
    )


def square(at: Isolator, left: Expression, relation: str, right: Expression) -> Term:
    """One addend with a square root of x, alone on its side."""
    rooted = [
        addend
        for addend in sympy.Add.make_args(left)
        if any(f.is_Pow and f.has(at.x) and f.exp.is_Rational and f.exp.q == 2 for f in sympy.Mul.make_args(addend))
    ]
    if len(rooted) != 1 or (signs := at.signs(rooted[0])) >= {1, -1}:
        raise NoRule
    sign = -1 if -1 in signs else 1
    root, other, turned = sign * rooted[0], sign * (right - left + rooted[0]), _oriented(relation, sign)
    if any(weakening.has_rooted_log(sympy.expand_mul(side**2), at.x) for side in (root, other)) or (
        other.has(at.x) and other.is_Add and weakening.has_rooted_log(root, at.x)
    ):
        raise NoRule
    if -1 not in at.signs(other):
        return at.solve(root**2, turned, other**2)
    return at.by_sign(other, lambda case, s: case.solve(root**2, turned, other**2) if s >= 0 else _known(turned, 1))


def collect_logs(at: Isolator, left: Expression, relation: str, right: Expression) -> Term:
    """Logs of multiples of x, or logs with one coefficient, which are a single log."""
    if len([part for part in left.atoms(sympy.log) if part.has(at.x)]) < 2:
        raise NoRule
    for form in (sympy.expand_mul(split_logs(left)), sympy.logcombine(left, force=True)):
        if len([part for part in form.atoms(sympy.log) if part.has(at.x)]) == 1:
            return at.solve(form, relation, right)
    raise NoRule


def split_kink(at: Isolator, left: Expression, relation: str, right: Expression) -> Term:
    """An `abs`, `min` or `max` of x inside a longer side."""
    kinks = [kink for kink in left.atoms(sympy.Abs, sympy.Min, sympy.Max) if kink.has(at.x) and kink != left]
    if not kinks:
        raise NoRule
    kink = min(kinks, key=sympy.default_sort_key)
    first = kink.args[0]
    second = -first if isinstance(kink, sympy.Abs) else kink.func(*kink.args[1:])
    ahead, behind = (second, first) if isinstance(kink, sympy.Min) else (first, second)
    return at.by_sign(
        first - second, lambda case, s: case.solve(left.subs(kink, ahead if s >= 0 else behind), relation, right)
    )


_RULES = (divide, invert_function, invert_power, quadratic, take_logs, collect_logs, square, split_kink, factors)
