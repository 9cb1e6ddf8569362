"""The normal form of a term: two terms that have values and the same normal form have the same value.

It knows the ring laws, Boolean algebra, and that sums, integrals and expectations are linear. Each of those functionals
extends linearly to every body, so E[X + Y] has the form E X + E Y even if the parts do not exist. Nothing is said
here of existence, and an inequality is only ever asserted of terms that exist.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction

from proofs_check.kernel.logic import statements
from proofs_check.kernel.logic import symbols as sym
from proofs_check.kernel.logic.linear_algebra import linear_form
from proofs_check.kernel.logic.statements import member, op, unfolded
from proofs_check.kernel.logic.symbols import OMEGA, power, symbol, times
from proofs_check.kernel.logic.syntax import Syntax, remembered
from proofs_check.kernel.polynomials import ONE, Atom, Poly, constant, total
from proofs_check.kernel.terms import Bind, Call, Claim, Compare, Entry, Num, Op, Term, Var


def is_determined(factor: Atom, conditions: Sequence[Poly]) -> bool:
    """Whether an atom is constant once the conditions are known."""
    if OMEGA.atoms[0] not in factor.variables or any(p.only_atom == factor for p in conditions):
        return True
    args = factor.args[2:] if factor.kind == "expect" else factor.args
    return bool(args) and all(is_determined(a, conditions) for arg in args for a in arg.atoms)


def _linearly(body: Poly, stays_inside: Callable[[Atom], bool], functional: Callable[[Poly, str], Poly]) -> Poly:
    parts = []
    for monomial, c in body:
        inside = tuple(item for item in monomial if stays_inside(item[0]))
        sort = next((sym.sort_of(a) for a, _ in sym.linear_part(inside)), "number")
        outside = Poly([(tuple(item for item in monomial if item not in inside), c)])
        parts.append(times([outside, functional(Poly([(inside, 1)]), sort)]))
    return total(parts)


class Forms(Syntax):
    def __init__(self, claim: Claim) -> None:
        super().__init__(claim)
        self.by_shape: dict[str, Poly] = {}

    def forget(self, name: str) -> None:
        super().forget(name)
        self.by_shape = {shape: p for shape, p in self.by_shape.items() if repr(name) not in shape}

    @remembered
    def form(self, term: Term) -> Poly:
        """The form of a statement is that of its indicator."""
        if (shape := self.shape(term)) not in self.by_shape:
            meaning = unfolded(term)
            found = self._compute(self.standard(term)) if meaning is None else self.form(meaning)
            self.by_shape[shape] = found
        return self.by_shape[shape]

    def gap(self, link: Compare) -> Poly:
        return self.form(link.sides[0]) - self.form(link.sides[1])

    def _compute(self, term: Term) -> Poly:
        match term:
            case Num(value):
                return constant(value)
            case Var(name):
                return self._named("var", name, (), term)
            case Entry(name, index):
                return self._named("entry", name, (self.form(index),), term)
            case Call(name, args):
                return self._named("call", name, tuple(map(self.form, args)), term)
            case Compare():
                return times(self._link(self.gap(link), *link.relations) for link in term.links())
            case Bind():
                return self._binder(term)
        return self._operator(term)

    def _named(self, kind: str, name: str, args: tuple[Poly, ...], term: Term) -> Poly:
        sort = "integer" if self.sort(term) == "number" and name in self.integers else self.sort(term)
        return symbol(kind, name, (*args, OMEGA) if name in self.random else args, sort)

    def _link(self, p: Poly, relation: str) -> Poly:
        holds = sym.zero(p) if relation in ("==", "!=") else sym.positive(p if relation in (">", "<=") else -p)
        return holds if relation in ("==", "<", ">") else 1 - holds

    def _operator(self, term: Op) -> Poly:
        match term.name, term.args:
            case "size", (domain,):
                return self.form(Bind("sum", "#", domain, statements.ONE))
            case "in", (x, domain) if (meaning := member(x, domain)) != term:
                return self.form(meaning)
            case "^", (Op("e"), exponent):
                return self.form(op("exp", exponent))
        args, sort = tuple(map(self.form, term.args)), self.sort(term)
        if (special := linear_form(term.name, args, tuple(map(self.sort, term.args)))) is not None:
            return special
        match term.name, args:
            case "+" | "-", (a, b):
                return a + b if term.name == "+" else a - b
            case "neg", (a,):
                return -a
            case "*", (a, b) if "number" in map(self.sort, term.args):
                return times(args)
            case "/", (a, b):
                return times([a, power(b, -1)])
            case "^", (a, b) if sort == "number" and b.number is not None:
                return power(a, b.number)
            case "sqrt", (a,):
                return power(a, Fraction(1, 2))
            case "exp" | "e", _:
                return sym.exponential(args[0] if args else ONE)
            case "floor" | "ceil", (a,):
                return a if sym.is_whole(a) else symbol("op", term.name, args, "integer")
            case "abs", (a,):
                scale, key = a.primitive
                return (symbol("op", "abs", (key,)) if key.number is None else key) * max(scale, -scale)
            case "min" | "max", _:
                args = tuple(sorted(set(args), key=lambda p: p.text))
            case "not", (a,):
                return 1 - a
            case "and", _:
                return times(args)
            case "or", _:
                return 1 - times(1 - a for a in args)
            case "if", (c, a, b) if sort in ("number", "vector", "matrix", "statement"):
                return times([c, a]) + times([1 - c, b])
            case "expect", (body, *given):
                return self._expectation(body, given[0].atoms[0].args if given else ())
        return symbol("op", term.name, args, sort)

    def _expectation(self, body: Poly, conditions: tuple[Poly, ...]) -> Poly:
        def mean(inside: Poly, sort: str) -> Poly:
            return ONE if inside == ONE else symbol("expect", "", (OMEGA, inside, *conditions), sort)

        return _linearly(body, lambda a: not is_determined(a, conditions), mean)

    def _binder(self, term: Bind) -> Poly:
        (x,), domain, body = self.form(Var(term.variable)).atoms, self.form(term.domain), self.form(term.body)
        condition = ONE if term.condition is None else self.form(term.condition)

        def bound(kind: str, name: str, parts: Sequence[Poly], sort: str) -> Poly:
            height = 1 + max((a.height for p in (domain, *parts) for a in sym.symbols(p)), default=0)
            y = self.form(self.place_holder(height, term.domain))
            return symbol(kind, name, (y, domain, *(sym.renamed(p, x, y.atoms[0]) for p in parts)), sort)

        def functional(inside: Poly, sort: str) -> Poly:
            return ONE if term.kind == "expect" and inside == ONE else bound("linear", term.kind, [inside], sort)

        if statements.is_linear(term):
            return _linearly(times([condition, body]), lambda a: x in a.variables, functional)
        if term.kind in ("all", "any"):
            example = times([condition, 1 - body if term.kind == "all" else body])
            found = bound("bind", "any", [example, ONE], "statement") if example else example
            return 1 - found if term.kind == "all" else found
        return bound("bind", term.kind, [body, condition], self.sort(term))
