"""SymPy's part: expressions whose symbols carry the signs seen at sample points, and tidy terms for them.

Nothing that comes out of here is trusted.
"""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, TypeAlias

import sympy

from proofs_check.expressions.statements import rewrite
from proofs_check.kernel.terms import Bind, Call, Num, Op, Term, Var, free_variables, map_children, subterms
from proofs_check.notation.sympy_terms import from_sympy, to_sympy
from proofs_check.numerics import approximation
from proofs_check.numerics.approximation import NoValue
from proofs_check.numerics.balls import Values
from proofs_check.numerics.sympy_calls import SYMPY_ERRORS, attempted

Expression: TypeAlias = Any

_ASSUMPTIONS = {(1,): "positive", (0, 1): "nonnegative", (-1,): "negative", (-1, 0): "nonpositive"}
_WEIGHTS = {"neg": 1.5, "+": 1.25, "-": 1.25, "ln": 2, "log2": 2, "log10": 2, "exp": 1.5, "sqrt": 1.5, "abs": 1.5}
_KEPT = {name: sympy.Function(f"kept__{name}") for name in ("sqrt", "ln", "log2", "log10")}
_KEPT_E = sympy.Symbol("kept__e")


def signs(term: Term, samples: Sequence[Values]) -> set[int]:
    found = set()
    for at in samples:
        with contextlib.suppress(NoValue):
            x = approximation.function(term)(at)
            if (sign := approximation.sign(x)) or x == 0:
                found.add(sign)
    return found


def cost(term: Term) -> float:
    """How hard the term is to read. This one order says what "simpler" means."""
    total = 0.0
    for part in subterms(term):
        if isinstance(part, Op):
            total += _WEIGHTS.get(part.name, 3 if part.name in ("floor", "ceil", "if", "factorial") else 1)
            total += _awkwardness(part)
        elif isinstance(part, Num):
            total += 0.9 + max(part.value.numerator.bit_length() - 20, 0) / 10
        else:
            total += 8 if isinstance(part, Bind) else 1
    return total


def _awkwardness(term: Op) -> float:
    """An exponent with a variable in it is hard to read, and so is b*b^n."""
    match term:
        case Op("^", (_, exponent)) if free_variables(exponent):
            return 2
        case Op("*", (factor, Op("^", (base, _)))) if factor == base:
            return 1
    return 0


class Algebra:
    """Conversions for one region, of which `samples` are points."""

    def __init__(self, names: Sequence[str], samples: Sequence[Values], integers: Collection[str] = ()) -> None:
        self.samples, self.symbols = samples, {}
        for name in names:
            seen = tuple(sorted({approximation.sign(at[name].mid()) for at in samples}))
            flags = {_ASSUMPTIONS.get(seen, "real"): True, **({"integer": True} if name in integers else {})}
            self.symbols[name] = sympy.Symbol(name, **flags)

    def on(self, samples: Sequence[Values]) -> Algebra:
        """The same symbols on a part of the region."""
        part = copy.copy(self)
        part.samples = samples
        return part

    def expression(self, term: Term) -> Expression:
        return to_sympy(term, (), self.symbols)

    def signs(self, expression: Expression) -> set[int]:
        return signs(from_sympy(expression), self.samples)

    def agree(self, first: Term, second: Term) -> bool:
        """Whether the second has the first one's value at the samples, as far as they show."""
        matched = 0
        for at in self.samples:
            if (x := approximation.value(first, at)) is None:
                continue
            try:
                if approximation.side(x, approximation.function(second)(at)):
                    return False
                matched += 1
            except approximation.Undefined:
                return False
            except NoValue:
                continue
        return matched > 0

    def term(self, expression: Expression) -> Term:
        """The expression as a person would write it: roots merged, logs that are positive, and log2 for ln/ln 2."""
        return _undress(from_sympy(self._dress(expression)))

    def _dress(self, node: Expression) -> Expression:
        """The expression with stand-ins for the logs and roots, which SymPy then leaves alone."""
        if isinstance(node, sympy.exp) and node.args[0] in (-1, -2):
            return _KEPT_E ** node.args[0]
        if node.is_Mul or isinstance(node, sympy.log) or (node.is_Pow and node.exp.is_Rational):
            return self._dress_product(node)
        if node.is_Atom or not isinstance(node, sympy.Add | sympy.Pow | sympy.Function):
            return node
        return node.func(*map(self._dress, node.args))

    def _dress_product(self, product: Expression) -> Expression:
        coefficient, rest = product.as_coeff_Mul()
        powers = dict(f.args if f.is_Pow and f.exp.is_Rational else (f, sympy.S.One) for f in sympy.Mul.make_args(rest))
        outside, inside = [], []
        for base in sorted(powers, key=lambda base: not base.free_symbols):
            if not (isinstance(base, sympy.log) and powers[base].is_Integer and powers[base]):
                continue
            argument, name, power = base.args[0], "ln", powers.pop(base)
            for radix in (2, 10):
                if name == "ln" and powers.get(sympy.log(radix)) == -power:
                    name, powers[sympy.log(radix)] = f"log{radix}", sympy.S.Zero
            if self._is_negative(base) and not argument.is_Add:
                argument, coefficient = 1 / argument, coefficient * (-1) ** power
            outside.append(_KEPT[name](self._dress(argument)) ** power)
        for base, power in powers.items():
            if power in (sympy.S.Half, -sympy.S.Half):
                inside.append(self._dress(base) ** power.p)
            elif power:
                outside.append(self._dress(base) ** power)
        if any(each.is_Rational for each in inside) and len(inside) > 1:
            inside, coefficient = [*inside, coefficient**2], sympy.sign(coefficient)
        if inside:
            radicand = sympy.Mul(*inside)
            outside.append(1 / _KEPT["sqrt"](1 / radicand) if sympy.numer(radicand) == 1 else _KEPT["sqrt"](radicand))
        rest = sympy.Mul(*outside)
        return (
            sympy.Mul(coefficient, rest, evaluate=False)
            if rest.is_Add and abs(coefficient) != 1
            else coefficient * rest
        )

    def _is_negative(self, expression: Expression) -> bool:
        return max(self.signs(expression), default=1) <= 0

    def forms(self, expression: Expression, thorough: bool = False) -> Iterator[Expression]:
        """Other ways to write the expression. Some hold only under signs that nobody has checked."""
        yield expression
        rewritings: list[Callable[[Expression], Expression]] = [sympy.factor_terms, sympy.together, merged_logs]
        rewritings += [lambda e: sympy.factor_terms(sympy.together(merged_logs(e))), sympy.powsimp]
        rewritings += [lambda e: merged_logs(sympy.factor_terms(sympy.together(split_logs(e))), spread=False)]
        if expression.has(sympy.log(2)):
            rewritings += [_in_bits, lambda e: _in_bits(sympy.factor_terms(sympy.together(merged_logs(e))))]
        if sympy.count_ops(expression) < 60 and not _expands_hugely(expression):
            rewritings += [sympy.expand, sympy.factor, sympy.cancel, lambda e: sympy.factor(e, deep=True)]
        if thorough:
            rewritings += [split_logs, lambda e: sympy.powdenest(sympy.powsimp(e, force=True), force=True)]
            rewritings += [sympy.simplify, sympy.radsimp, sympy.sqrtdenest, sympy.combsimp, sympy.trigsimp]
            rewritings += [lambda e: sympy.simplify(e.rewrite(sympy.exp)), lambda e: sympy.factor(sympy.expand_func(e))]
        for rewriting in rewritings:
            if (form := attempted(rewriting, expression)) is not None:
                yield form

    def tidy(self, expression: Expression) -> Term:
        """The simplest of the forms that agree with the expression."""
        plain, terms = from_sympy(expression), []
        for form in dict.fromkeys(self.forms(expression)):
            with contextlib.suppress(*SYMPY_ERRORS):
                terms.append(self.term(form))
        return next((term for term in sorted(terms, key=cost) if self.agree(plain, term)), plain)


def _expands_hugely(expression: Expression) -> bool:
    return any(
        power.exp.is_Rational and max(abs(power.exp.p), power.exp.q) > 12 for power in expression.atoms(sympy.Pow)
    )


def _in_bits(product: Expression) -> Expression:
    """A sum of logs over ln 2, with the divisor taken inside, where each can be written as a log2."""
    sums = [factor for factor in sympy.Mul.make_args(product) if factor.is_Add and factor.has(sympy.log)]
    inside = sympy.Add(*(addend / sympy.log(2) for addend in sums[0].args))
    return sympy.Mul(product * sympy.log(2) / sums[0], inside, evaluate=False)


def _undress(term: Term) -> Term:
    term = map_children(term, _undress)
    if isinstance(term, Call) and term.name.startswith("kept__"):
        return Op(term.name.removeprefix("kept__"), term.args)
    return Op("e") if term == Var(_KEPT_E.name) else term


def split_logs(expression: Expression) -> Expression:
    return sympy.expand_log(expression, force=True, factor=False)


def merged_logs(expression: Expression, spread: bool = True) -> Expression:
    """The logs that share a coefficient in a sum, joined: 8·ln(2)/c - 8·ln(d)/c gives 8·ln(2/d)/c."""
    if expression.is_Atom or not isinstance(expression, sympy.Add | sympy.Mul | sympy.Pow | sympy.Function):
        return expression
    if spread and expression.is_Mul and any(f.is_Add and f.has(sympy.log) for f in expression.args):
        expression = sympy.expand_mul(expression, deep=False)
    expression = expression.func(*(merged_logs(arg, spread) for arg in expression.args))
    if not expression.is_Add:
        return expression
    groups: dict[Expression, list[tuple[Expression, Expression]]] = {}
    rest = []
    for addend in expression.args:
        logs = [factor for factor in sympy.Mul.make_args(addend) if isinstance(factor, sympy.log)]
        if len(logs) == 1:
            number, coefficient = (addend / logs[0]).as_coeff_Mul()
            groups.setdefault(coefficient, []).append((number, logs[0].args[0]))
        else:
            rest.append(addend)
    for coefficient, group in groups.items():
        numbers = [number for number, argument in group if argument.free_symbols] or [n for n, _ in group]
        unit = min(map(abs, numbers))
        if any(abs(number / unit) > 12 or (number / unit).q > 2 for number, _ in group):
            rest += [number * coefficient * sympy.log(argument) for number, argument in group]
            continue
        product = sympy.Mul(*(argument ** (number / unit) for number, argument in group))
        if product.has(sympy.Add) and len(group) > 1:
            product = min(product, sympy.cancel(product), key=sympy.count_ops)
        rest.append(unit * coefficient * sympy.log(product))
    return sympy.Add(*rest)


def tidy_constant(term: Term) -> Term:
    """A term with no variables, as simply as SymPy can write it."""
    algebra = Algebra((), [{}])

    def tidied() -> Term:
        expression = algebra.expression(term)
        forms = (algebra.tidy(form) for form in dict.fromkeys((expression, sympy.radsimp(expression))))
        return min((form for form in (*forms, term) if algebra.agree(term, form)), key=cost)

    return attempted(tidied) or term


def generic_case(expression: Expression) -> Expression:
    """Without the special cases that SymPy sets apart, such as r = 1 in a geometric sum."""
    return expression.replace(lambda e: isinstance(e, sympy.Piecewise), lambda e: e.args[-1].expr)


def with_closed_sums(term: Term, integers: Collection[str]) -> Term:
    """The term with each sum or product that SymPy can work out replaced by its closed form."""

    def closed(binder: Term) -> Term:
        return from_sympy(sympy.factor(generic_case(to_sympy(binder, integers).doit())))

    return rewrite(term, lambda part: (attempted(closed, part) if isinstance(part, Bind) else None) or part)
