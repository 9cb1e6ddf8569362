"""Rewrite normal forms by the known equations of vectors and matrices, keeping the facts that justify it.

With w[t+1] = w[t] - eta·g, A' = A and E[X] = m, it takes <w[t+1], A'z> to <w[t], Az> - eta·<g, Az>, and E<X, z> to
<m, z>. Each rewriting is a multiple of a fact, so the whole is a few rows of one linear step.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeGuard

from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic import symbols
from proofs_check.kernel.logic.existence import is_steady
from proofs_check.kernel.logic.linear_algebra import Word, letters, mirrored
from proofs_check.kernel.logic.statements import op
from proofs_check.kernel.polynomials import Atom, Poly, lift, total
from proofs_check.kernel.terms import Bind, Call, Compare, Op, Term, children
from proofs_check.prover.structured.proofs import GLANCE, QUICK, Proof
from proofs_check.prover.structured.shapes import is_binder, is_op, outer_parts
from proofs_check.prover.structured.spelling import (
    ZEROS,
    Spelling,
    by_words,
    is_geometric,
    is_named,
    paths,
)

#: A multiplier, and the facts that it multiplies.
Row = tuple[Term, Sequence[Term]]
#: One operation around a term.
Wrapper = Callable[[Term], Term]

_MOST_REWRITES = 400  # atoms, for one goal
_MULTILINEAR = ("inner", "outer", "transpose", "trace", "coordinate")


@dataclass(frozen=True)
class _Rewrite:
    """The atom is `value` plus `scale` times the gap of the fact, which `prove` establishes."""

    value: Poly
    scale: Poly
    fact: Compare
    prove: Callable[[], object]


class Rewriter:
    """`spare` has the equations that were not solved for a word."""

    def __init__(self, proof: Proof, spelling: Spelling) -> None:
        self.proof, self.forms, self.spelling = proof, proof.forms, spelling
        self.rules: dict[Word, Compare] = {}
        self.spare: list[Compare] = []
        self._symmetric: dict[Atom, Atom] = {}  # a letter, and its transpose that it is rewritten to
        self._rewrites: dict[Atom, _Rewrite | None] = {}

    def add(self, equation: Compare) -> None:
        """Solve for a side that is one name; failing that, for the longest word."""
        self._rewrites.clear()
        if not (rest := by_words(self.reduced(gap := self.forms.gap(equation)))):
            return
        words = by_words(gap)
        sides = [letters(a) for side in equation.sides if (a := self.forms.form(side).only_atom) is not None]

        def rank(word: Word) -> tuple[bool, ...] | tuple[object, ...]:
            is_name = word in sides and len(word) == 1
            is_compound = any(x.kind in ("op", "expect", "linear") for x in word)
            is_name |= len(word) == 1 and is_named(word[0], "^")
            return is_name, len(word), is_compound, sides[:1] == [word], words[word].number is not None, word

        def can_solve(word: Word) -> bool:
            inside = len(word) == 1 and any(word[0] in x for other in rest if other != word for x in other)
            return (
                bool(word) and rest.get(word) == words[word] and not inside and self._inverse(words[word]) is not None
            )

        if (pivot := max(filter(can_solve, words), key=rank, default=None)) is None:
            self.spare.append(equation)
        else:
            self.rules[pivot] = equation
            if len(pivot) == 1 and symbols.sort_of(pivot[0]) == "matrix" and _is_symmetry(words, pivot):
                self._symmetric[pivot[0]] = mirrored(pivot)[0]
            self._rewrites.clear()

    def _inverse(self, c: Poly) -> Poly | None:
        if len(c) == 1 and (c.number or self.proof.has_value(self.spelling.term(symbols.power(c, -1)))):
            return symbols.power(c, -1)
        return None

    def reduced(self, p: Poly, rows: list[Row] | None = None, busy: frozenset[Atom] = frozenset()) -> Poly:
        """With `rows`, the facts are proved as well, and the rows that make up the difference are added to it."""
        for factor in p.atoms:
            if factor in busy or not is_geometric(factor) or (rewrite := self._rewrite(factor)) is None:
                continue
            while top := max((e for e in p.by_powers(factor) if type(e) is int and e > 0), default=0):
                cofactor = symbols.times([p.by_powers(factor)[top], lift(factor, top - 1)])
                if rows is not None:
                    if not rewrite.prove():
                        break
                    rows.append((self.spelling.term(symbols.times([cofactor, rewrite.scale])), [rewrite.fact]))
                value = self.reduced(symbols.times([cofactor, rewrite.value]), rows, busy | {factor})
                p = total([p, -cofactor * lift(factor), value])
                if factor in value.atoms:
                    break
        return p

    def _rewrite(self, factor: Atom) -> _Rewrite | None:
        if factor not in self._rewrites and len(self._rewrites) < _MOST_REWRITES:
            self._rewrites[factor] = None
            for fact, prove in (*self._by_rules(factor), *self._by_linearity(factor)):
                parts = self.forms.gap(fact).by_powers(factor)
                if set(parts) <= {0, 1} and 1 in parts and (scale := self._inverse(parts[1])) is not None:
                    self._rewrites[factor] = _Rewrite(-symbols.times([parts.get(0, Poly()), scale]), scale, fact, prove)
                    break
        return self._rewrites.get(factor)

    def _by_rules(self, factor: Atom) -> Iterator[tuple[Compare, Callable[[], object]]]:
        if self.rules and (readings := list(self._readings(factor))):
            word, closing = min(readings, key=lambda reading: self._preference(*reading))
            for start, end in self._matches(word):
                equation = self.rules[word[start:end]]
                wrappers: list[Wrapper] = []
                if after := word[end:]:
                    wrappers.append(lambda hole, after=after: op("*", hole, self.spelling.word(after)))  # type: ignore[misc]
                if word[:start]:
                    wrappers.append(partial(op, "*", self.spelling.word(word[:start])))
                steps = [equation]
                for wrap in (*wrappers, *closing):
                    steps.append(Compare(tuple(map(wrap, steps[-1].sides)), ("==",)))
                yield steps[-1], partial(self._congruences, steps[1:])
                return

    def _matches(self, word: Word) -> Iterator[tuple[int, int]]:
        return ((i, j) for i in range(len(word)) for j in range(len(word), i, -1) if word[i:j] in self.rules)

    def _preference(self, word: Word, closing: Sequence[Wrapper]) -> tuple[object, ...]:
        """One reading for all the atoms that symmetry makes equal, or they would rewrite to each other for ever."""
        plain = tuple(self._symmetric.get(letter, letter) for letter in word)
        is_final = next(self._matches(plain), None) is None
        is_turned = len(closing) == 1 and closing[0](st.ONE) == op("transpose", st.ONE)
        return is_final, is_turned, plain, sum(a != b for a, b in zip(word, plain, strict=True))

    def _congruences(self, steps: Sequence[Compare]) -> bool:
        return all(self.proof.knows(s) or self.proof.apply("congruence", *s.sides, budget=GLANCE) for s in steps)

    def _readings(self, factor: Atom) -> Iterator[tuple[Word, Sequence[Wrapper]]]:
        """Words, each with the operations that make it the atom."""
        if is_named(factor, "inner"):
            yield from ((path[1:], [partial(op, "inner", self.spelling.atom(path[0]))]) for path in paths(factor))
        elif is_named(factor, "trace"):
            yield from ((path, [partial(op, "trace")]) for path in paths(factor))
        elif is_named(factor, "coordinate"):
            index = self.spelling.term(factor.args[1])
            yield letters(factor.args[0].atoms[0]), [lambda hole: op("coordinate", hole, index)]
        elif symbols.sort_of(factor) in ("vector", "matrix"):
            yield letters(factor), []
            if symbols.sort_of(factor) == "matrix":
                yield mirrored(letters(factor)), [partial(op, "transpose")]

    def _by_linearity(self, factor: Atom) -> Iterator[tuple[Compare, Callable[[], object]]]:
        """F[c·<z, v>] is <z, F[c·v]> if z does not vary; the mean of an independent pair's product splits."""
        if factor.kind not in ("linear", "expect") or symbols.sort_of(factor) != "number":
            return
        if not st.is_linear(term := Spelling(self.forms, ()).atom(factor)):
            return
        model = self.proof.context.apart(term) if isinstance(term, Bind) else term
        body = self.forms.form(st.body_of(model))
        products = [a for a in body.atoms if is_named(a, "inner")]
        if len(body) != 1 or len(products) != 1 or 1 not in (parts := body.by_powers(products[0])):
            return
        for path in paths(products[0]):
            steady = [is_steady(self.forms, model, self.spelling.atom(letter)) for letter in path]
            if 0 < (cut := [*steady, False].index(False)) < len(path):
                mean = st.with_body(model, op("*", self.spelling.term(parts[1]), self.spelling.word(path[cut:])))
                outside = op("inner", self.spelling.word((*mirrored(path[1:cut]), path[0])), mean)
                if self.proof.has_value(mean) and (fact := self.proof.apply("through", outside, mean, budget=QUICK)):
                    assert isinstance(fact, Compare)
                    yield fact, lambda: True
                    return
            spread = st.with_body(
                model, op("*", self.spelling.term(parts[1]), op("outer", *map(self.spelling.atom, (path[-1], path[0]))))
            )
            if all(steady[1:-1]) and self._is_stated(spread):
                outside = op("trace", op("*", self.spelling.word(path[1:-1]), spread))
                if isinstance(fact := self.proof.apply("through", outside, spread, budget=QUICK), Compare):
                    yield fact, lambda: True
        is_mean = self.forms.claim.independent and is_op(term, "expect") and len(term.args) == 1
        if is_mean and isinstance(fact := self.proof.apply("independent", st.body_of(term), budget=QUICK), Compare):
            yield fact, lambda: True

    def _is_stated(self, term: Term) -> bool:
        """Whether an equation speaks of it."""
        atoms = self.forms.form(term).atoms
        return any(a in self.forms.gap(equation).atoms for equation in self.rules.values() for a in atoms)

    def settle(self, left: Term, right: Term) -> bool:
        """Prove an equation whose sides rewrite to the same form."""
        goal, rows = st.same(left, right), list[Row]()
        assert isinstance(goal, Compare)
        return self.proof.knows(goal) or (
            not self.reduced(self.forms.gap(goal), rows) and self.proof.linear(goal, rows)
        )

    def normalise_arguments(self, terms: Sequence[Term]) -> None:
        """Learn that each function, norm, gradient and inverse is unchanged by rewriting its arguments."""
        parts = [part for term in terms for part in outer_parts(term) if children(part)][::-1]
        for part in {self.forms.shape(part): part for part in parts if self.forms.is_supported(part)}.values():
            self.equate(part)
            if is_op(part, "inverse"):
                self._cancel(part)
            elif is_op(part, "^") and self.forms.sort(part) == "matrix":
                self._peel(*part.args)

    def _peel(self, a: Term, n: Term) -> None:
        """A^(t + 1) is A·A^t, and A commutes with its powers."""
        if (exponent := self.forms.form(n)).number is None:
            lower = self.spelling.term(exponent - 1) if exponent.terms.get((), 0) >= 1 else n
            if facts := self.proof.apply("next_power", a, lower, budget=GLANCE):
                for fact in children(facts)[lower is n :]:
                    self._learn(fact)

    def equate(self, part: Term) -> Term | None:
        """The equation of a function's value with its value at the rewritten arguments, if those differ."""
        fact = None
        if is_binder(part, "derivative"):
            if (other := self._simpler(point := children(part.domain)[0])) is not point:
                fact = self.proof.apply("same_point", part, other, budget=GLANCE)
        elif _is_function(part) and self.forms.sort(part) in ZEROS:
            args = tuple(map(self._simpler, part.args))
            if any(new is not old for new, old in zip(args, part.args, strict=True)):
                fact = self.proof.apply("congruence", part, replace(part, args=args), budget=GLANCE)
        self._learn(fact)
        return fact

    def _simpler(self, term: Term) -> Term:
        if not self.forms.is_supported(term) or (sort := self.forms.sort(term)) not in ZEROS:
            return term
        if (p := self.reduced(self.forms.form(term))) == self.forms.form(term):
            return term
        other = self.spelling.term(p, sort)
        return other if self.proof.has_value(other) and self.settle(term, other) else term

    def _learn(self, fact: Term | None) -> None:
        if isinstance(fact, Compare):
            self.spelling.read([fact])
            if self.forms.sort(fact.sides[0]) != "number":
                self.add(fact)

    def _cancel(self, part: Op) -> None:
        """The inverse of a symmetric matrix is symmetric, and that of a sum cancels against the whole sum."""
        if (letter := self.reduced(self.forms.form(part)).only_atom) is None or not is_named(letter, "inverse"):
            return
        inverse = self.spelling.atom(letter)
        if not is_op(inverse, "inverse"):
            return
        (a,) = inverse.args
        flipped = op("inverse", op("transpose", a))
        if self.settle(a, *flipped.args) and self.proof.apply("congruence", inverse, flipped, budget=GLANCE):
            self._learn(Compare((flipped, inverse), ("==",)))
        if self.forms.form(a).only_atom is None and (facts := self.proof.apply("inverse", a, budget=GLANCE)):
            for fact in children(facts):
                self._learn(fact)


def _is_symmetry(words: dict[Word, Poly], letter: Word) -> bool:
    return set(words) == {letter, mirrored(letter)} and not total(words.values())


def _is_function(term: Term) -> TypeGuard[Op | Call]:
    operators = ("+", "-", "*", "/", "^", "neg", "if", *_MULTILINEAR, *st.AVERAGES)
    return isinstance(term, Call) or (isinstance(term, Op) and term.name not in operators)
