"""Certificates written in the plain notation, random terms, and an evaluator that shares no code with the kernel."""

import contextlib
import itertools
import math
import random
from fractions import Fraction
from functools import cache

import mpmath
import pytest

from proofs_check.kernel import atoms
from proofs_check.kernel.polynomials import Poly, Rejected, lift
from proofs_check.kernel.rules import SIGNATURES
from proofs_check.kernel.scopes import Scope
from proofs_check.kernel.terms import (
    BINDERS,
    RELATIONS,
    Bind,
    Call,
    Claim,
    Compare,
    Entry,
    Num,
    Op,
    Var,
    is_statement,
    rational,
)
from proofs_check.kernel.translation import Translator
from proofs_check.notation import parse

INTEGERS = ("j", "k", "m", "n")
FUNCTIONS = (("D", "decreasing"), ("F", ""), ("N", "increasing"))


@cache
def term(text):
    return parse(text, functions=[name for name, _ in FUNCTIONS])


def as_json(node):
    match node:
        case Num(value):
            return ["num", str(value)]
        case Var(name):
            return ["var", name]
        case Op(name, args) | Call(name, args):
            return [type(node).__name__.lower(), name, [*map(as_json, args)]]
        case Entry(name, index):
            return ["entry", name, as_json(index)]
        case Compare(sides, relations):
            return ["compare", [*map(as_json, sides)], [*relations]]
    condition = [as_json(node.condition)] if node.condition else []
    return ["bind", node.kind, node.variable, as_json(node.domain), as_json(node.body), condition]


class Author:
    """The names j, k, m and n are integers. N is an increasing function, D a decreasing one, and F any function."""

    term = staticmethod(term)

    def claim(self, conclusion, given=""):
        return Claim(term(conclusion), tuple(map(term, filter(None, given.split("; ")))), INTEGERS, FUNCTIONS)

    def poly(self, text):
        """`all(...)` gives its atom, and `defined sum(...)` the atom which says that the summands have values."""
        if isinstance(text, Poly):
            return text
        if text.startswith("defined "):
            return atoms.has_values(self.poly(text.removeprefix("defined ")).atoms[0])
        reader = Translator(self.claim("0 > 1"), Scope(), assumed=True)
        return reader._parts(term(text), {})[1] if is_statement(term(text)) else reader.value(term(text), {})

    def certificate(self, claim, steps, lemmas=()):
        """A step is a rule's name, or a tuple. A lemma is (hypotheses, conclusions, steps), perhaps with a measure."""
        rows, places = [], {}

        def place(p):
            if p not in places:
                if a := p.only_atom:
                    row = [a.kind, [*map(place, a.args)], a.name, [as_json(a.body)] if a.body else []]
                else:
                    row = ["+", *([str(c), [[place(lift(a)), str(e)] for a, e in m]] for m, c in p)]
                places[p] = len(rows)
                rows.append(row)
            return places[p]

        def write(shape, value):
            if isinstance(shape, list | tuple):
                shapes = shape * len(value) if isinstance(shape, list) else shape
                return [write(*pair) for pair in zip(shapes, value, strict=True)]
            if shape == "steps":
                steps = [(step,) if isinstance(step, str) else step for step in value]
                return [[name, *write(SIGNATURES[name], args)] for name, *args in steps]
            return place(self.poly(value)) if shape == "term" else str(value) if shape == "number" else value

        def facts(text):
            parts = [term(part) for part in filter(None, text.split("; "))]
            reader = Translator(claim, Scope(), assumed=True)
            return [[place(reader.value(Op("-", part.sides), {})), *part.relations] for part in parts]

        return {
            "kind": "proof",
            "format": 1,
            "claim": [as_json(claim.conclusion), [*map(as_json, claim.given)], [*INTEGERS], [*map(list, FUNCTIONS)]],
            "terms": rows,
            "lemmas": [
                [["", []], facts(given), facts(shown), write(["term"], measure), write("steps", proof)]
                for given, shown, proof, *measure in lemmas
            ],
            "steps": write("steps", steps),
        }


class NoValue(Exception):
    pass


class Unclear(Exception):
    """The numbers are too large, or too close, for the oracle."""


class Oracle:
    """Values at a point in 120 digits. A difference under 1e-90 is a tie, and one under 1e-30 is unclear."""

    NoValue, Unclear = NoValue, Unclear
    mp = mpmath.mp.clone()
    mp.dps = 120

    def __init__(self, point):
        self.point = {name: self.real(value) for name, value in point.items()}

    def real(self, q):
        return self.mp.mpf(Fraction(q).numerator) / Fraction(q).denominator

    def sign(self, x):
        if 1e-90 < abs(x) < 1e-30:
            raise Unclear
        return 0 if abs(x) <= 1e-90 else 1 if x > 0 else -1

    def need(self, condition):
        if not condition:
            raise NoValue

    def whole(self, x, most=60):
        self.need(self.sign(x - (n := int(self.mp.nint(x)))) == 0)
        if abs(n) > most:
            raise Unclear
        return n

    def power(self, a, b):
        if self.sign(a) == 0:
            self.need(self.sign(b) >= 0)
            return self.real(self.sign(b) == 0)
        return self.apply("exp", b * self.mp.log(a)) if a > 0 else a ** self.whole(b)

    def apply(self, name, *xs):
        mp, (a, b, *_) = self.mp, (*xs, None, None)
        if any(abs(x) > (40 if name in ("exp", "sinh", "cosh", "tanh") else 1e18) for x in xs):
            raise Unclear
        if name == "Gamma":
            self.need(a > 0 or not mp.isint(a))
        if name in ("ln", "log2", "log10"):
            self.need(self.sign(a) > 0)
        if name in ("factorial", "binomial"):
            a, b = self.whole(a), b and self.whole(b)
            self.need(a >= 0)
        if name in ("min", "max"):
            self.need(xs)
        return {
            "+": lambda: a + b,
            "-": lambda: a - b,
            "*": lambda: a * b,
            "/": lambda: a * self.power(b, self.real(-1)),
            "^": lambda: self.power(a, b),
            "neg": lambda: -a,
            "base": lambda: a,
            "abs": lambda: abs(a),
            "sqrt": lambda: self.power(a, self.real("1/2")),
            "log2": lambda: mp.log(a, 2),
            "floor": lambda: mp.floor(a) if self.sign(a - mp.nint(a)) else mp.nint(a),
            "ceil": lambda: -self.apply("floor", -a),
            "binomial": lambda: self.real(math.comb(a, int(b)) if b >= 0 else 0),
            "min": lambda: min(xs),
            "max": lambda: max(xs),
            "sum": lambda: mp.fsum(xs),
            "prod": lambda: mp.fprod(xs),
            "e": lambda: +mp.e,
            "pi": lambda: +mp.pi,
            "N": lambda: self.apply("floor", a) / 2,
            "D": lambda: -a,
            "F": lambda: a * a - 1,
        }.get(name, lambda: getattr(mp, {"arctan": "atan", "Gamma": "gamma"}.get(name, name))(a))()

    def entry(self, index):
        return self.real((self.whole(index) ** 2 + 1) % 5 - 1) / 2

    def formula(self, node, at):
        """The value or the truth of a term as it was written."""
        match node:
            case Num(value):
                return self.real(value)
            case Var(name):
                return at[name] if name in at else self.point[name]
            case Entry(_, index):
                return self.entry(self.formula(index, at))
            case Compare(sides, relations):
                values = [self.formula(side, at) for side in sides]
                signs = ["=><"[self.sign(a - b)] for a, b in itertools.pairwise(values)]
                return all(s != "=" if r == "!=" else s in r for s, r in zip(signs, relations, strict=True))
            case Op("if", (condition, yes, no)):
                return self.formula(yes if self.formula(condition, at) else no, at)
            case Op("not", (inner,)):
                return not self.formula(inner, at)
            case Op("and" | "or" as name, args):
                return (all if name == "and" else any)(self.formula(arg, at) for arg in args)
            case Bind(kind, variable, domain, body, condition):
                low, high = (self.whole(self.formula(end, at)) for end in domain.args)
                scopes = [{**at, variable: self.real(i)} for i in range(low, high + 1)]
                values = [self.formula(body, s) for s in scopes if condition is None or self.formula(condition, s)]
                return {"all": all, "any": any}[kind](values) if kind in ("all", "any") else self.apply(kind, *values)
        return self.apply(node.name, *(self.formula(arg, at) for arg in node.args))

    def atom(self, a):
        args = [self.poly(arg) for arg in a.args]
        if a.kind in ("real", "integer"):
            return self.point[a.name]
        if a.body is None:
            return self.entry(*args) if a.kind == "entry" else self.apply(a.name or a.kind, *args)
        indices = range(self.whole(args[0]), self.whole(args[1]) + 1)
        scopes = [{f"#{place}": x for place, x in enumerate([self.real(i), *args[2:]])} for i in indices]
        if a.kind != "all":
            return self.apply("max" if a.kind == "greatest" else a.kind, *(self.formula(a.body, s) for s in scopes))
        try:
            return self.real(all(self.formula(a.body, scope) for scope in scopes))
        except NoValue:
            return self.real(0)

    def poly(self, p):
        values = {a: self.atom(a) for a in p.atoms}
        terms = [self.real(c) * self.mp.fprod(self.power(values[a], self.real(e)) for a, e in m) for m, c in p]
        return self.apply("sum", *terms)

    def sign_bit(self, p):
        """The kernel's bit for the sign of p, or 0 if it has no value."""
        try:
            return 1 << self.sign(self.poly(p)) + 1
        except NoValue:
            return 0

    def outcome(self, statement):
        """True, False, or None for a statement that has no value."""
        try:
            return self.formula(statement, {})
        except NoValue:
            return None


class Chance(random.Random):
    """Random terms over few names and small numbers, so that ties, zeros and poles are common."""

    NUMBERS = (0, 0, 1, 1, 1, 2, 2, 3, -1, -1, -2, Fraction(1, 2), Fraction(-1, 2), Fraction(3, 2))
    UNARY = "neg sqrt exp ln log2 ceil floor abs factorial sinh cosh tanh"

    def number(self):
        return self.choice(self.NUMBERS)

    def point(self):
        return {"x": self.number(), "y": self.number(), "k": self.randint(-1, 2), "n": self.randint(0, 3)}

    def leaf(self, names):
        return Var(self.choice(names)) if self.random() < 0.7 else rational(self.number())

    def expression(self, depth, names="xykn"):
        if depth <= 0 or (roll := self.random()) < 0.1:
            return self.leaf(names)
        a, b = (self.expression(depth - 1, names) for _ in range(2))
        if roll < 0.5:
            return Op(self.choice([*"++--**//^^", "min", "max", "binomial"]), (a, b))
        if roll < 0.75:
            return Op(self.choice(self.UNARY.split()), (a,))
        if roll < 0.83:
            return self.choice([Entry("a", a), Call(self.choice("DFN"), (a,))])
        if roll < 0.88:
            return Op("if", (self.statement(depth - 1, names), a, b))
        return self.binder(self.choice(BINDERS[:4]), self.expression, depth, names)

    def statement(self, depth, names="xykn"):
        if depth <= 0 or (roll := self.random()) < 0.55:
            count = self.choice((1, 1, 1, 2))
            sides = tuple(self.expression(self.randint(0, depth), names) for _ in range(count + 1))
            return Compare(sides, tuple(self.choices(RELATIONS, k=count)))
        if roll < 0.8:
            name = self.choice(("and", "or", "not"))
            return Op(name, tuple(self.statement(depth - 1, names) for _ in range(1 if name == "not" else 2)))
        return self.binder(self.choice(("all", "any")), self.statement, depth, names)

    def binder(self, kind, body, depth, names="xykn"):
        index = self.choice("iikx")  # It may hide a variable.
        inner = names + index * 2
        condition = self.statement(0, inner) if self.random() < 0.2 else None
        domain = Op("range", (self.leaf("k"), self.leaf(names + "nnnn")))
        return Bind(kind, index, domain, body(depth - 1, inner), condition)

    def smooth(self, depth, names="xxy", more=()):
        """A term that the kernel can differentiate and enclose."""
        if depth <= 0:
            return self.leaf(names)
        a, b = self.smooth(depth - 1, names, more), self.smooth(self.randrange(depth), names, more)
        name = self.choice([*"++--**/^", "sqrt", "exp", "ln", *more])
        return Op(name, (a, rational(self.number())) if name == "^" else (a,) if name.isalpha() else (a, b))

    def poly(self, make):
        """The polynomial of a term that `make` returns, with whatever guards it has."""
        while True:
            node, reader = make(), Translator(Author().claim("0 > 1"), Scope(), assumed=True)
            with contextlib.suppress(Rejected):
                if isinstance(p := reader._parts(node, {})[1] if is_statement(node) else reader.value(node, {}), Poly):
                    return p


@pytest.fixture
def chance(request):
    return Chance(request.node.name)


@pytest.fixture(scope="session")
def author():
    return Author()


@pytest.fixture(scope="session")
def oracle():
    return Oracle
