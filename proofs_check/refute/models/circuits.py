"""Scalar terms with shared parts. Equal terms are one object, so a pass visits each once, however often it is used."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any

from proofs_check.kernel.terms import Bind, Compare, Num, Op, Term, Var, children, is_statement

#: A model that needs more parts than this takes too long to search.
MOST_PARTS = 6000
_LARGEST_FOLDED_EXPONENT = 64
_FOLDED: Mapping[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "neg": operator.neg,
    "abs": abs,
    "max": lambda *values: max(values),
    "min": lambda *values: min(values),
}
_TOTAL = (*_FOLDED, "exp", "floor", "ceil", "if", "and", "or", "not")
_RELATIONS: Mapping[str, Callable[[Fraction, Fraction], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


def _is_partial(term: Term) -> bool:
    """Whether it may lack a value although its parts have values."""
    match term:
        case Op("/", (_, Num(divisor))):
            return not divisor
        case Op("^", (_, Num(exponent))):
            return exponent < 0 or exponent.denominator > 1
    return isinstance(term, Bind) or (isinstance(term, Op) and term.name not in _TOTAL)


class NoModel(Exception):
    """The claim cannot be written out on this model. With `final`, it cannot on any."""

    def __init__(self, final: bool = False) -> None:
        super().__init__(final)
        self.final = final


class Circuit:
    """Builds terms, and folds their rational parts. Folding never gives a value to a term that has none."""

    def __init__(self) -> None:
        self._parts: dict[object, Term] = {}
        self._names: dict[int, frozenset[str]] = {}
        self._binding: set[int] = set()
        self._partial: set[int] = set()
        self.zero, self.one = self.number(0), self.number(1)
        self.true = self._share("true", Compare((self.zero, self.one), ("<",)))
        self.false = self._share("false", Compare((self.one, self.zero), ("<",)))
        self.no_value = self.op("/", self.one, self.zero)

    def _share(self, key: object, term: Term) -> Term:
        if (known := self._parts.get(key)) is not None:
            return known
        if len(self._parts) > MOST_PARTS:
            raise NoModel
        self._parts[key] = term
        names = frozenset([term.name]) if isinstance(term, Var) else frozenset()
        names = names.union(*(self._names[id(child)] for child in children(term)))
        if isinstance(term, Bind) or any(map(self.has_binder, children(term))):
            self._binding.add(id(term))
        if _is_partial(term) or any(id(child) in self._partial for child in children(term)):
            self._partial.add(id(term))
        self._names[id(term)] = names - {term.variable} if isinstance(term, Bind) else names
        return term

    def names(self, term: Term) -> frozenset[str]:
        """The free variables."""
        return self._names[id(term)]

    def has_binder(self, term: Term) -> bool:
        return id(term) in self._binding

    def have_values(self, terms: Iterable[Term]) -> Term:
        """A statement that is true if each of the terms has a value, and otherwise has none itself."""
        doubtful = [term for term in terms if id(term) in self._partial]
        numbers = (self.op("if", term, self.one, self.zero) if is_statement(term) else term for term in doubtful)
        return self.op("and", *(self.compare(number, "==", number) for number in numbers))

    def adopt(self, term: Term) -> Term:
        """A term that was built elsewhere."""
        if isinstance(term, Num | Var):
            return self.number(term.value) if isinstance(term, Num) else self.variable(term.name)
        return self._rebuild(term, self.adopt)

    def number(self, value: Fraction | int) -> Term:
        return self._parts.get(value) or self._share(value, Num(Fraction(value)))

    def variable(self, name: str) -> Term:
        return self._share(("variable", name), Var(name))

    def op(self, name: str, *args: Term) -> Term:
        if name in ("and", "or"):
            return self._connect(name, args)
        folded = self._folded(name, args)
        return folded if folded is not None else self._share((name, *map(id, args)), Op(name, args))

    def _folded(self, name: str, args: tuple[Term, ...]) -> Term | None:
        values = [arg.value for arg in args if isinstance(arg, Num)]
        if len(values) == len(args) and name in _FOLDED:
            return self.number(_FOLDED[name](*values))
        match name, args:
            case "/", (Num(top), Num(bottom)) if bottom:
                return self.number(top / bottom)
            case "^", (Num(base), Num(n)) if (
                n.denominator == 1 and abs(n) <= _LARGEST_FOLDED_EXPONENT and (base or n >= 0)
            ):
                return self.number(base**n.numerator)
            case ("+" | "-", (kept, Num(0))) | ("+", (Num(0), kept)) | ("*", (Num(1), kept)):
                return kept
            case ("*" | "/" | "^", (kept, Num(1))) | ("min" | "max", (kept,)):
                return kept
            case "*", (Num(0), Var()) | (Var(), Num(0)):
                return self.zero
            case "not", (inner,) if inner is self.true or inner is self.false:
                return self.false if inner is self.true else self.true
            case "if", (condition, yes, no) if condition is self.true or condition is self.false:
                return yes if condition is self.true else no
        return None

    def _connect(self, name: str, args: Iterable[Term]) -> Term:
        neutral, decisive = (self.true, self.false) if name == "and" else (self.false, self.true)
        kept: dict[int, Term] = {}
        for arg in args:
            if arg is not neutral:
                kept[id(arg)] = arg
            if arg is decisive:
                break
        if len(kept) < 2:
            return next(iter(kept.values()), neutral)
        return self._share((name, *kept), Op(name, tuple(kept.values())))

    def compare(self, left: Term, relation: str, right: Term) -> Term:
        if isinstance(left, Num) and isinstance(right, Num):
            return self.true if _RELATIONS[relation](left.value, right.value) else self.false
        if left is right and isinstance(left, Var):
            return self.compare(self.zero, relation, self.zero)
        return self._share((relation, id(left), id(right)), Compare((left, right), (relation,)))

    def bind(self, kind: str, variable: str, domain: Term, body: Term, condition: Term | None = None) -> Term:
        condition = None if condition is self.true else condition
        key = (kind, variable, id(domain), id(body), id(condition))
        return self._share(key, Bind(kind, variable, domain, body, condition))

    def total(self, terms: Iterable[Term], name: str = "+") -> Term:
        """A sum, or a product, as a shallow tree."""
        parts = list(terms)
        if len(parts) < 2:
            return parts[0] if parts else self.zero if name == "+" else self.one
        return self.op(name, self.total(parts[: len(parts) // 2], name), self.total(parts[len(parts) // 2 :], name))

    def substitute(self, terms: Iterable[Term], values: Mapping[str, Term]) -> list[Term]:
        """Nothing is captured, since a circuit's bound variables are named apart from its free ones."""
        done: dict[int, Term] = {}

        def visit(term: Term) -> Term:
            if self.names(term).isdisjoint(values):
                return term
            if id(term) not in done:
                done[id(term)] = values[term.name] if isinstance(term, Var) else self._rebuild(term, visit)
            return done[id(term)]

        return [visit(term) for term in terms]

    def _rebuild(self, term: Term, change: Callable[[Term], Term]) -> Term:
        parts = [change(child) for child in children(term)]
        match term:
            case Op(name, _):
                return self.op(name, *parts)
            case Compare(_, (relation,)):
                return self.compare(parts[0], relation, parts[1])
            case Bind(kind, variable, _, _, _):
                return self.bind(kind, variable, *parts)
        raise TypeError(term)
