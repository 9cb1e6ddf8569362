"""The rules of inference, and the checker that applies them.

A lemma says: at every point where its hypotheses have values and hold, its conclusions have values and hold. The main
proof assumes that the claim's conclusion is false or undefined, and must close its scope.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from proofs_check.kernel import atoms as fn
from proofs_check.kernel import axioms, calculus, enclosure, evaluation
from proofs_check.kernel.axioms import Factors, atom_of, checked_power
from proofs_check.kernel.functions import LAWS
from proofs_check.kernel.functions.record import law
from proofs_check.kernel.polynomials import ONE, ZERO, Atom, Poly, Rational, Rejected, lift, product, total
from proofs_check.kernel.scopes import Scope
from proofs_check.kernel.signs import (
    ANY,
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Sign,
    sign_power,
    sign_product,
    sign_sum,
)
from proofs_check.kernel.terms import Claim, Term
from proofs_check.kernel.translation import Bindings, Translator, Undecided, body_at

Facts = Sequence[tuple[Poly, Sign]]
Step = tuple[Any, ...]  # a rule's name, then its arguments as SIGNATURES lists them
ITSELF = -1  # the number by which an induction uses its own lemma


@dataclass(frozen=True)
class Lemma:
    """With a `measure`, the proof may use the lemma itself where the measure is smaller by 1 and not negative."""

    hypotheses: Facts
    conclusions: Facts
    measure: Poly | None = None


@dataclass
class Checker:
    """One place in a proof. `goal` is assumed to be false or undefined; `given` are assumed to be true."""

    claim: Claim
    lemmas: list[Lemma]
    scope: Scope = field(default_factory=Scope)
    given: tuple[Term, ...] = ()
    goal: tuple[Term, Bindings] | None = None
    inside: Lemma | None = None

    def apply(self, step: Step) -> Any:
        name, *args = step
        if name in _AXIOMS:
            self.scope.defined(*_polynomials(args))
            return _AXIOMS[name](self.scope, *args)
        return _RULES[name](self, *args)

    def run(self, steps: Sequence[Step]) -> None:
        for number, step in enumerate(steps, 1):
            if self.scope.closed:
                return
            try:
                self.apply(step)
            except Rejected as error:
                raise Rejected(f"step {number} ({step[0]}): {error}") from None

    def enter_lemma(self, lemma: Lemma) -> Checker:
        inner = Checker(self.claim, self.lemmas, inside=lemma)
        for p, sign in lemma.hypotheses:
            inner.scope.learn(p, sign)
        return inner

    def leave_lemma(self, lemma: Lemma) -> None:
        for p, sign in lemma.conclusions:
            self.scope.defined(p)
            self.scope.demand(p, sign)

    def enter_case(self, p: Poly, sign: Sign) -> Checker:
        self.scope.defined(p)
        inner = replace(self, scope=self.scope.copy())
        inner.scope.learn(p, sign)
        return inner

    def enter_index(self, p: Poly, index: Poly) -> Checker:
        ranged, variable = atom_of(p, "all"), atom_of(index, "integer")
        self.scope.defined(p)
        if any(variable in known.variables for known in (p, *self.scope.facts)):
            raise Rejected("the index is not a fresh variable")
        inner = Checker(self.claim, self.lemmas, self.scope.copy(), goal=body_at(ranged, index))
        inner.scope.learn(index - ranged.args[0], NONNEGATIVE)
        inner.scope.learn(ranged.args[1] - index, NONNEGATIVE)
        return inner

    def close(self, steps: Sequence[Step]) -> None:
        self.run(steps)
        if not self.scope.closed:
            raise Rejected("the steps reach neither the goal nor a contradiction")

    def read_given(self) -> list[Undecided]:
        """Learn from the claim's hypotheses whatever the signs known so far let them say."""
        return [case for h in self.given for case in Translator(self.claim, self.scope, True).assume(h, {})]

    def conclude(self) -> None:
        """The goal is defined and true after all."""
        if self.goal is None or not Translator(self.claim, self.scope, False).truth(*self.goal):
            raise Rejected("the goal does not hold here")
        self.scope.closed = True

    def evaluate(self) -> None:
        """The goal has no variables, and is true."""
        try:
            true = self.goal is not None and not self.goal[1] and evaluation.truth(self.goal[0])
        except ArithmeticError as error:
            raise Rejected(str(error)) from None
        if not true:
            raise Rejected("the goal is not a true statement without variables")
        self.scope.closed = True

    def contradict(self, p: Poly, sign: Sign, steps: Sequence[Step]) -> None:
        """Supposing that p has this sign closes the scope, so it has another."""
        self.enter_case(p, sign).close(steps)
        self.scope.learn(p, ANY ^ sign)

    def generalise(self, p: Poly, index: Poly, steps: Sequence[Step]) -> None:
        """The body of an `all` holds at a fresh index in its range, so the `all` holds."""
        self.enter_index(p, index).close(steps)
        self.scope.learn(p, POSITIVE)

    def specialise(self, p: Poly, index: Poly) -> list[Undecided]:
        """The body of an `all` that holds is true at any index in its range."""
        ranged = atom_of(p, "all")
        self.scope.defined(p, index)
        self.scope.demand(p, POSITIVE)
        self.scope.demand(fn.fractional_part(index), NULL)
        self.scope.demand(index - ranged.args[0], NONNEGATIVE)
        self.scope.demand(ranged.args[1] - index, NONNEGATIVE)
        return Translator(self.claim, self.scope, True).assume(*body_at(ranged, index))

    def peel(self, p: Poly, first: bool) -> Poly:
        """Take the first or the last term out of a sum, a product or a maximum."""
        ranged = atom_of(p, "sum", "prod", "greatest")
        low, high, *others = ranged.args
        self.scope.defined(p)
        self.scope.demand(high - low, NONNEGATIVE)
        reader = Translator(self.claim, self.scope, True)
        term = reader.value(*body_at(ranged, low if first else high))
        rest = fn.rebuild(ranged, (low + 1, high, *others) if first else (low, high - 1, *others))
        if ranged.kind == "greatest":
            value = term if reader.decide(high - low, NULL) else fn.maximum(rest, term)
        else:
            value = rest + term if ranged.kind == "sum" else rest * term
        self.scope.learn(p - value, NULL)
        return value

    def combine(self, p: Poly, products: Sequence[Factors]) -> None:
        """p is a sum of products of powers, so its sign follows from theirs."""
        self.scope.defined(p, *_polynomials(products))
        sign, parts = NULL, []
        for factors in products:
            parts.append(product(checked_power(self.scope, factor, exponent) for factor, exponent in factors))
            term = POSITIVE
            for factor, exponent in factors:
                term = sign_product(term, sign_power(self.scope.known(factor), exponent))
            sign = sign_sum(sign, term)
        if not fn.is_zero(p - total(parts)):
            raise Rejected("the products do not add up to the term")
        self.scope.learn(p, sign)

    def congruence(self, template: Poly, hole: Poly, a: Poly, b: Poly) -> None:
        """Equal values in the place of a variable give equal results."""
        x = atom_of(hole, "real", "integer")
        first = self.scope.instance(template, {x: a})
        self.scope.defined(b)
        self.scope.demand(a - b, NULL)
        self.scope.learn(first - fn.substitute(template, {x: b}), NULL)

    def use(self, number: int, pairs: Sequence[tuple[Poly, Poly]]) -> None:
        """A lemma's conclusions hold at values that meet its hypotheses."""
        values = {atom_of(variable, "real", "integer"): value for variable, value in pairs}
        self.scope.instance(ONE, values)
        if number == ITSELF and self.inside and (measure := self.inside.measure) is not None:
            lemma = self.inside
            self.scope.defined(measure)
            smaller = self.scope.instance(measure, values)
            self.scope.demand(smaller, NONNEGATIVE)
            self.scope.demand(measure - smaller - 1, NONNEGATIVE)
        else:
            lemma = self._earlier(number)
        for p, sign in lemma.hypotheses:
            self.scope.demand(self.scope.instance(p, values), sign)
        for p, sign in lemma.conclusions:
            self.scope.learn(fn.substitute(p, values), sign)

    def _earlier(self, number: int) -> Lemma:
        if not 0 <= number < len(self.lemmas):
            raise Rejected("there is no such earlier lemma")
        return self.lemmas[number]

    def monotone(self, number: int, f: Poly, hole: Poly, a: Poly, b: Poly, as_limit: bool) -> None:
        """The mean value theorem: for a <= b, f(b) - f(a) has the sign that a lemma gives f' strictly between them.

        The lemma's hypotheses on the variable are linear, so they hold between two ends that meet them weakly. With
        `as_limit`, a is 0 and f(a) stands for the limit from above.
        """
        x, lemma = atom_of(hole, "real"), self._earlier(number)
        between = self.enter_lemma(lemma).scope
        for p, sign in lemma.conclusions:
            between.learn(p, sign)
        between.defined(f)
        for radicand in calculus.radicands(f, x):
            between.demand(radicand, POSITIVE)
        slope = between.known(calculus.derivative(f, x))
        self.scope.defined(a, b)
        self.scope.demand(b - a, POSITIVE if as_limit else NONNEGATIVE)
        for p, sign in lemma.hypotheses:
            self._holds_between(p, sign, x, a, b)
        if as_limit:
            self.scope.demand(a, NULL)
        start = calculus.limit(self.scope, f, x) if as_limit else self.scope.instance(f, {x: a})
        gap = self.scope.known(b - a)
        self.scope.learn(self.scope.instance(f, {x: b}) - start, sign_product(slope, gap & POSITIVE) | gap & NULL)

    def _holds_between(self, p: Poly, sign: Sign, x: Atom, a: Poly, b: Poly) -> None:
        if x not in p.variables:
            self.scope.defined(p)
            self.scope.demand(p, sign)
            return
        powers = p.by_powers(x)
        if (
            sign not in (POSITIVE, NONNEGATIVE)
            or set(powers) - {0, 1}
            or any(x in c.variables for c in powers.values())
        ):
            raise Rejected("a hypothesis of the lemma is not a linear inequality in the variable")
        for end in (a, b):
            self.scope.demand(self.scope.instance(p, {x: end}), NONNEGATIVE)
        self.scope.demand(powers.get(1, ZERO), NONZERO)

    def enclose(
        self, p: Poly, box: Sequence[tuple[Poly, Rational, Rational]], facts: Sequence[Poly], bits: int
    ) -> None:
        """p is positive on the part of a box where some facts q >= 0 hold."""
        self.scope.defined(p, *facts)
        for fact in facts:
            self.scope.demand(fact, NONNEGATIVE)
        sides = {atom_of(x, "real", "integer"): (Fraction(low), Fraction(high)) for x, low, high in box}
        for x, (low, high) in sides.items():
            self.scope.demand(lift(x) - low, NONNEGATIVE)
            self.scope.demand(high - lift(x), NONNEGATIVE)
        if not enclosure.is_positive(p, tuple(sides.items()), tuple(facts), bits):
            raise Rejected("intervals do not show that the term is positive")
        self.scope.learn(p, POSITIVE)

    def law(self, text: str, args: Sequence[Poly]) -> None:
        """A law in a function's record holds at arguments that meet its conditions."""
        if text not in LAWS:
            raise Rejected("no function has this law")
        self.scope.defined(*args)
        (statement, conditions), at = law(text), dict(zip("xy", args, strict=False))
        if not all(Translator(self.claim, self.scope, False).truth(each, at) for each in conditions):
            raise Rejected("a condition of the law is false")
        Translator(self.claim, self.scope, True).assume(statement, at)

    def declared_monotone(self, first: Poly, second: Poly) -> None:
        self.scope.defined(first, second)
        axioms.declared_monotone(self.claim, self.scope, first, second)


def _polynomials(value: object) -> list[Poly]:
    if isinstance(value, Poly):
        return [value]
    return [p for part in value for p in _polynomials(part)] if isinstance(value, list | tuple) else []


_FACTORS = [("term", "number")]

#: The arguments of each rule. A list stands for any number of its member, and a tuple for its members in order.
SIGNATURES: Mapping[str, tuple[object, ...]] = {
    "read_given": (),
    "conclude": (),
    "evaluate": (),
    "contradict": ("term", "sign", "steps"),
    "generalise": ("term", "term", "steps"),
    "specialise": ("term", "term"),
    "peel": ("term", "flag"),
    "combine": ("term", [_FACTORS]),
    "congruence": ("term", "term", "term", "term"),
    "use": ("lemma", [("term", "term")]),
    "monotone": ("lemma", "term", "term", "term", "term", "flag"),
    "enclose": ("term", [("term", "number", "number")], ["term"], "count"),
    "law": ("text", ["term"]),
    "declared_monotone": ("term", "term"),
    "ln_product": ("term", _FACTORS),
    "power_product": ("term", "number", _FACTORS),
    "ln_increasing": ("term", "term"),
    "exp_increasing": ("term", "term"),
    "power_increasing": ("term", "term", "number"),
    "exp_tangent": ("term",),
    "floor_bounds": ("term",),
    "round_whole": ("term",),
    "whole_power": ("term", "term", "term"),
    "maximum_of": ("term", "term"),
    "factorial_step": ("term",),
    "robbins": ("term",),
    "basel": ("term",),
    "binomial_value": ("term",),
    "empty_range": ("term",),
    "subrange": ("term", "term", "term"),
}
_RULES: Mapping[str, Callable[..., Any]] = {n: getattr(Checker, n) for n in SIGNATURES if hasattr(Checker, n)}
_AXIOMS: Mapping[str, Callable[..., None]] = {n: getattr(axioms, n) for n in SIGNATURES if n not in _RULES}
