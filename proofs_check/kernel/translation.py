"""From a formula as it was written to polynomials and signs. The duties of definedness arise here."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from proofs_check.kernel import atoms as fn
from proofs_check.kernel import terms
from proofs_check.kernel.functions import ARITY, FUNCTIONS
from proofs_check.kernel.functions.record import condition, formula
from proofs_check.kernel.polynomials import ONE, ZERO, Atom, Poly, Rejected, atom, constant, lift, product, total
from proofs_check.kernel.scopes import Missing, Scope
from proofs_check.kernel.signs import ANY, NONNEGATIVE, NONZERO, NULL, POSITIVE, RELATION, Sign, within
from proofs_check.kernel.terms import Bind, Call, Claim, Compare, Entry, Num, Op, Term, Var

#: The values of the variables that binders name.
Bindings: TypeAlias = "Mapping[str, Poly | tuple[Poly, ...]]"

MAX_UNROLLED = 1100  # A longer range becomes an atom.
MAX_VISITS = 2_000_000


class Undecided(Missing):
    """The meaning of a formula depends on a sign that is not known, so the proof must take cases."""


def body_at(ranged: Atom, index: Poly) -> tuple[Term, Bindings]:
    if ranged.body is None:
        raise Rejected("the term is no sum, product, maximum or `all`")
    return ranged.body, {f"#{i}": value for i, value in enumerate((index, *ranged.args[2:]))}


@dataclass
class Translator:
    """With `assumed`, the formula is known to have a value and its guards are learned; otherwise they are demanded."""

    claim: Claim
    scope: Scope
    assumed: bool
    visits: int = 0
    reflected: bool = False  # inside a record's `elsewhere`

    def need(self, p: Poly, sign: Sign) -> Poly:
        (self.scope.learn if self.assumed else self.scope.demand)(p, sign)
        return p

    def decide(self, p: Poly, sign: Sign) -> bool:
        known = self.scope.known(p)
        if within(known, sign) or not known & sign:
            return within(known, sign)
        raise Undecided(p, sign)

    def assume(self, statement: Term, at: Bindings, truth: bool = True) -> list[Undecided]:
        """Learn what a defined statement's truth, or falsehood, implies. Returns the cases that would tell more."""
        try:
            match statement:
                case Op("not", (inner,)):
                    return self.assume(inner, at, not truth)
                case Compare((left, right), (relation,)):
                    self.scope.learn(
                        self.value(left, at) - self.value(right, at), RELATION[relation] ^ (0 if truth else ANY)
                    )
                    return []
            conjunction, parts = self._parts(statement, at)
            if isinstance(parts, Poly):
                self.scope.learn(parts, POSITIVE if conjunction == truth else NULL)
            elif conjunction == truth:
                return [case for part, inner in parts for case in self.assume(part, inner, truth)]
            elif not parts:
                self.scope.learn(ZERO, POSITIVE)
            elif not any(self.truth(part, inner) == truth for part, inner in parts[:-1]):
                return self.assume(*parts[-1], truth)
        except Undecided as case:
            return [case]
        except Rejected:  # An assumption that cannot be read is left unused.
            pass
        return []

    def truth(self, statement: Term, at: Bindings) -> bool:
        match statement:
            case Op("not", (inner,)):
                return not self.truth(inner, at)
            case Compare((left, right), (relation,)):
                return self.decide(self.value(left, at) - self.value(right, at), RELATION[relation])
        conjunction, parts = self._parts(statement, at)
        if isinstance(parts, Poly):
            if self.decide(parts, POSITIVE):
                return conjunction
            self.scope.demand(fn.has_values(parts.atoms[0]), POSITIVE)  # So the body is false somewhere, not undefined.
            return not conjunction
        if isinstance(statement, Bind):  # Unlike `and` and `or`, a binder needs a value at every index.
            return (all if conjunction else any)([self.truth(part, inner) for part, inner in parts])
        return (all if conjunction else any)(self.truth(part, inner) for part, inner in parts)

    def _parts(self, statement: Term, at: Bindings) -> tuple[bool, list[tuple[Term, Bindings]] | Poly]:
        """Whether it is a conjunction, and its parts; for a long range, the atom that says no part decides it."""
        match statement:
            case Compare():
                for side in statement.sides if not self.assumed else ():
                    self.value(side, at)
                return True, [(link, at) for link in statement.links()]
            case Op("if", (test, yes, no)):
                return True, [(yes if self.truth(test, at) else no, at)]
            case Op("and" | "or" as name, args):
                return name == "and", [(arg, at) for arg in args]
            case Bind("all" | "any" as kind, name, domain, body, test):
                if test is not None:
                    body = Op("or", (Op("not", (test,)), body)) if kind == "all" else Op("and", (test, body))
                if (members := self._members(domain, at)) is not None:
                    return kind == "all", [(body, {**at, name: member}) for member in members]
                return kind == "all", self._ranged(
                    "all", name, domain, body if kind == "all" else Op("not", (body,)), at
                )
        raise Rejected("a number stands where a statement must")

    def value(self, term: Term, at: Bindings) -> Poly:
        self.visits += 1
        if self.visits > MAX_VISITS:
            raise Rejected("the formula is too long when written out")
        match term:
            case Num(number):
                return constant(number)
            case Var(name) if name not in at:
                return lift(atom("integer" if name in self.claim.integers else "real", name=name))
            case Var(name) if isinstance(bound := at[name], Poly):
                return bound
            case Entry(name, index) if name not in at:
                return self._unknown("entry", name, (self._whole(index, at),))
            case Entry(name, index) if isinstance(entries := at[name], tuple):
                if type(position := self.value(index, at).number) is int and 1 <= position <= len(entries):
                    return entries[position - 1]
            case Call(name, args):
                return self._unknown("call", name, tuple(self.value(arg, at) for arg in args))
            case Op("if", (test, yes, no)):
                return self.value(yes if self.truth(test, at) else no, at)
            case Op(name, args):
                return self._operate(name, [self.value(arg, at) for arg in args])
            case Bind("sum" | "prod" | "min" | "max"):
                return self._fold(term, at)
        raise Rejected("a part of the formula is not a number that the kernel can read")

    def _operate(self, name: str, args: list[Poly]) -> Poly:
        if (arity := ARITY.get(name, -1)) != len(args) and not (arity is None and args):
            raise Rejected(f"`{name}` with {len(args)} arguments is not a number")
        if name == "^":
            return self._power(*args)
        if name == "/":
            self.need(args[1], NONZERO)
        if record := FUNCTIONS.get(name):
            at = dict(zip("xy", args, strict=False))
            for left, relation in map(condition, record.domain):
                if (
                    record.elsewhere
                    and not self.reflected
                    and not self.decide(self.value(left, at), RELATION[relation])
                ):
                    return Translator(self.claim, self.scope, self.assumed, reflected=True).value(
                        formula(record.elsewhere), at
                    )
                self.need(self.value(left, at), RELATION[relation])
            for arg in args if record.takes_integers else ():
                self.need(fn.fractional_part(arg), NULL)
            if record.definition:  # Inside the domain it has a value, and the record's laws hold.
                inside = Translator(self.claim, self.scope, True)
                for law in record.laws:
                    inside.assume(formula(law), at)
                return inside.value(formula(record.definition), at)
        return fn.operate(name, *args)

    def _power(self, a: Poly, b: Poly) -> Poly:
        if (q := b.number) is not None:
            return fn.power(self.need(a, (ANY if q >= 0 else NONZERO) & (ANY if type(q) is int else NONNEGATIVE)), q)
        if self.decide(a, POSITIVE):
            return fn.exp(b * fn.ln(a))
        if self.decide(a, NULL):
            return ONE if self.decide(self.need(b, NONNEGATIVE), NULL) else ZERO
        self.need(fn.fractional_part(b), NULL)
        parity = b - fn.floor(b * Fraction(1, 2)) * 2
        return (1 - parity * 2) * fn.exp(b * fn.ln(-a))

    def _whole(self, term: Term, at: Bindings) -> Poly:
        self.need(fn.fractional_part(value := self.value(term, at)), NULL)
        return value

    def _unknown(self, kind: str, name: str, args: tuple[Poly, ...]) -> Poly:
        return lift(atom(f"integer {kind}" if name in self.claim.integers else kind, args, name))

    def _members(self, domain: Term, at: Bindings) -> list[Poly] | list[tuple[Poly, ...]] | None:
        """The members of a domain whose size is a known, small number."""
        match domain:
            case Op("range", (low, high)):
                first = self._whole(low, at)
                gap = (self._whole(high, at) - first).number
                return [first + i for i in range(gap + 1)] if type(gap) is int and gap < MAX_UNROLLED else None
            case Op("tuples", (Op("range") as inner, length)):
                letters, n = self._members(inner, at), self.value(length, at).number
                if letters is not None and type(n) is int and 0 <= n <= 64 and len(letters) ** n <= MAX_UNROLLED:
                    return list(itertools.product([x for x in letters if isinstance(x, Poly)], repeat=n))
        raise Rejected("the kernel cannot write this domain out")

    def _fold(self, term: Bind, at: Bindings) -> Poly:
        if (members := self._members(term.domain, at)) is not None:
            values = list(self._kept(term, at, members))
            if term.kind in ("sum", "prod"):
                return total(values) if term.kind == "sum" else product(values)
            self.need(constant(len(values)), POSITIVE)
            return self._operate(term.kind, values)
        body = term.body
        if term.condition is not None:
            if term.kind not in ("sum", "prod"):
                raise Rejected("the kernel cannot filter a minimum or maximum of symbolic length")
            body = Op("if", (term.condition, body, Num(Fraction(term.kind == "prod"))))
        if term.kind == "min":
            return -self._ranged("greatest", term.variable, term.domain, Op("neg", (body,)), at)
        return self._ranged("greatest" if term.kind == "max" else term.kind, term.variable, term.domain, body, at)

    def _kept(self, term: Bind, at: Bindings, members: list[Poly] | list[tuple[Poly, ...]]) -> Iterator[Poly]:
        for member in members:
            inner: Bindings = {**at, term.variable: member}
            if term.condition is None or self.truth(term.condition, inner):
                yield self.value(term.body, inner)

    def _ranged(self, kind: str, index: str, domain: Term, body: Term, at: Bindings) -> Poly:
        if any(name in at or name == index for name in terms.free_sequences(body)):
            raise Rejected("the kernel cannot take a bound sequence into a range of symbolic length")
        names = [name for name in terms.free_variables(body) if name != index]
        if not set(terms.free_sequences(body)).isdisjoint(names):
            raise Rejected("a name is both a number and a sequence")
        shape = terms.substitute(body, {name: Var(f"#{i}") for i, name in enumerate([index, *names])})
        args = tuple(self.value(part, at) for part in (*terms.children(domain), *map(Var, names)))
        result = lift(made := atom(kind, args, "", shape))
        if kind != "all":
            self.need(fn.has_values(made), POSITIVE)
        if kind == "greatest":
            self.need(args[1] - args[0], NONNEGATIVE)
        return result
