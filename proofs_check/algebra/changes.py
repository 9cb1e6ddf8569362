"""The small changes that a repair may make to a claim, each with its words. Nothing here tests them."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial, reduce

from proofs_check.algebra.confirmation import Referee
from proofs_check.algebra.edits import factor_places, scaled, slips
from proofs_check.expressions.positions import Path, numbers_in, part_at, places, replaced
from proofs_check.expressions.statements import (
    MIRRORED,
    ONE,
    ZERO,
    as_fraction,
    assuming,
    compare,
    comparisons,
    concluding,
    op,
)
from proofs_check.kernel.sorts import sort_of
from proofs_check.kernel.terms import (
    Claim,
    Compare,
    Num,
    Op,
    Term,
    Var,
    free_variables,
    subterms,
)
from proofs_check.notation import to_plain

_MOST_NUMBERS = 5
_COUNTING = ("floor", "ceil", "range", "factorial", "binomial")
_ARITHMETIC = ("+", "-", "*", "/", "neg", "and", "or", "max", "min")


@dataclass(frozen=True)
class Opening:
    """A claim with one constant left open, and the words for a value of it."""

    kind: str
    claim: Claim
    words: Callable[[Term], str]
    direction: int = 0
    printed: Fraction | None = None
    fill: Callable[[Term], Claim] | None = None  # for a lost factor, which must be a simple one

    @property
    def is_precise(self) -> bool:
        """A number such as 1.58 was rounded by someone, and may have been rounded the wrong way."""
        return (
            self.printed is not None and 10 % self.printed.denominator != 0 and 10**30 % self.printed.denominator == 0
        )


class Changes:
    """A change is its kind, its description and the new claim; or an opening, whose constant is called `name`."""

    def __init__(self, claim: Claim, referee: Referee) -> None:
        self.claim, self.referee, self.name = claim, referee, referee.unused("c", claim)

    def text(self, term: Term) -> str:
        return to_plain(self.referee.shown(term))

    def strictness(self) -> Iterator[tuple[str, str, Claim]]:
        """A strict comparison in the conclusion made weak, or a weak one in a hypothesis made strict."""
        for index, statement in enumerate((self.claim.conclusion, *self.claim.given)):
            for path, chain in places(statement, ()):
                for i, relation in enumerate(chain.relations if isinstance(chain, Compare) else ()):
                    new = {"<": "<=", ">": ">="}.get(relation) if not index else {"<=": "<", ">=": ">"}.get(relation)
                    if new and isinstance(chain, Compare):
                        eased = Compare(chain.sides, (*chain.relations[:i], new, *chain.relations[i + 1 :]))
                        words = f"{new} in place of {relation}"
                        if index or statement != chain or len(chain.relations) > 1:
                            words = f"{self.text(eased.links()[i])} in place of {self.text(chain.links()[i])}"
                        if not index or not set(free_variables(chain)) <= set(self.claim.integers):
                            yield "strictness", f"it holds with {words}", replaced(self.claim, (index, *path), eased)

    def signs(self) -> Iterator[tuple[str, str, Claim]]:
        """That one number or random variable is not negative."""
        bounded = {side for link in comparisons(*self.claim.given) for side in link.sides}
        for x in map(Var, free_variables(self.claim.conclusion)):
            if sort_of(x, self.claim) == "number" and x not in bounded:
                more = compare(x, ">=", ZERO)
                yield "hypothesis", f"it holds if also {self.text(more)}", assuming(self.claim, more)

    def slips(self) -> Iterator[tuple[str, str, Claim]]:
        for kind, changes in slips(self.claim.conclusion):
            claim = reduce(lambda claim, change: replaced(claim, *change), changes, self.claim)
            path = changes[0][0] if len(changes) == 1 else changes[0][0][:2]
            yield kind, f"it holds {self._in_place_of(path, part_at(claim, path))}", claim

    def with_factor(self, path: Path, factor: Term) -> Claim:
        return replaced(self.claim, path, scaled(part_at(self.claim, path), factor))

    def factor_words(self, path: Path, factor: Term) -> str:
        new = part_at(self.with_factor(path, factor), path[:1])
        return f"with the factor {self.text(factor)} in the hypothesis {self.text(new)}"

    def lost_numbers(self) -> Iterator[Opening]:
        for path in itertools.islice(factor_places(self.claim), _MOST_NUMBERS):
            opened = replaced(self.claim, path, op("*", Var(self.name), part_at(self.claim, path)))
            opened = assuming(opened, compare(Var(self.name), ">", ZERO))
            words, fill = partial(self.factor_words, path), partial(self.with_factor, path)
            yield Opening("constant", opened, words, printed=Fraction(1), fill=fill)

    def orders(self) -> Iterator[list[Term]]:
        names = [Var(name) for name in free_variables(self.claim.conclusion)]
        yield from ([compare(x, relation, ONE)] for x in names for relation in (">=", "<=", ">", "<"))
        yield from ([compare(x, relation, y)] for x, y in itertools.permutations(names, 2) for relation in ("<=", "<"))
        yield from ([compare(ZERO, relation, x), compare(x, "<=", ONE)] for x in names for relation in ("<=", "<"))
        yield from ([compare(x, ">=", ONE), compare(y, ">=", ONE)] for x, y in itertools.combinations(names, 2))

    def integers(self) -> Iterator[tuple[str, str, Claim]]:
        """For a claim that rounds or counts: that a variable is an integer."""
        counts = any(isinstance(part, Op) and part.name in _COUNTING for part in subterms(self.claim.conclusion))
        for name in free_variables(self.claim.conclusion) if counts else ():
            if name not in (*self.referee.hidden, *self.claim.integers):
                whole = replace(self.claim, integers=(*self.claim.integers, name))
                yield "hypothesis", f"it holds if {name} is an integer", whole

    def reversal(self) -> Iterator[tuple[str, str, Claim]]:
        if isinstance(chain := self.claim.conclusion, Compare) and len(chain.relations) == 1:
            relation = chain.relations[0]
            for new in ("<=", ">=") if relation == "==" else (MIRRORED[relation],) if relation != "!=" else ():
                yield (
                    "direction",
                    f"it holds with {new} in place of {relation}",
                    concluding(self.claim, Compare(chain.sides, (new,))),
                )

    def numbers(self) -> Iterator[Opening]:
        """Each printed number in turn: those with most digits first, then the coefficients of the right-hand side."""
        ranked = []
        for index, statement in enumerate((self.claim.conclusion, *self.claim.given)):
            for path, number in numbers_in(statement, ()):
                value = as_fraction(number) or Fraction(0)
                digits = len(to_plain(number).replace(".", "").strip("0")) if isinstance(number, Num) else 1
                bare = index > 0 and len(path) == 1
                if value > 0 and (value != 1 or not index) and not (bare and (digits < 2 or value.denominator == 1)):
                    above = (part_at(self.claim, (index, *path[:k])) for k in range(len(path)))
                    inside = any(isinstance(part, Op) and part.name not in _ARITHMETIC for part in above)
                    rank = (-min(digits, 4), value == 1, inside, index > 0, -path[0], len(path))
                    ranked.append((rank, (index, *path), number))
        for _, path, number in sorted(ranked, key=lambda row: row[0])[:_MOST_NUMBERS]:
            words = partial(self._in_place_of, path)
            opened = assuming(replaced(self.claim, path, Var(self.name)), compare(Var(self.name), ">", ZERO))
            yield Opening("constant", opened, words, printed=as_fraction(number))

    def _in_place_of(self, path: Path, value: Term) -> str:
        """The change in words, with as much around the number as it takes to say which one is meant."""
        statements = (self.claim.conclusion, *self.claim.given)
        everything = [part for statement in statements for part in subterms(statement)]
        negated = isinstance(parent := part_at(self.claim, path[:-1]), Op) and parent.name == "neg"
        paths = [path[:length] for length in range(len(path) - negated, 1, -1)]
        unique = next((each for each in paths if everything.count(part_at(self.claim, each)) == 1), None)
        around = unique or path[: max(len(path) - 1, 1)]
        new, old = (self.text(part_at(claim, around)) for claim in (replaced(self.claim, path, value), self.claim))
        side = "in a hypothesis" if path[0] else "on the right" if path[1] else "on the left"
        return f"with {new} in place of {old}" + ("" if unique or len(around) == 1 else f" {side}")

    def thresholds(self) -> Iterator[Opening]:
        names = sorted(free_variables(self.claim.conclusion), key=lambda name: name not in self.claim.integers)
        for direction, name in itertools.product((1, -1), names[:3]):
            relation = ">=" if direction > 0 else "<="
            opened = assuming(self.claim, compare(Var(name), relation, Var(self.name)))
            if name in self.claim.integers:
                opened = replace(opened, integers=(*opened.integers, self.name))
            yield Opening("threshold", opened, partial(self._from, Var(name), relation), direction)

    def _from(self, variable: Term, relation: str, value: Term) -> str:
        return f"for {self.text(compare(variable, relation, value))}"

    def factor(self) -> Iterator[Opening]:
        chain = self.claim.conclusion
        if isinstance(chain, Compare) and chain.relations[0][0] in "<>" and len(chain.relations) == 1:
            scaled = compare(chain.sides[0], chain.relations[0], op("*", Var(self.name), chain.sides[1]))
            opened = assuming(concluding(self.claim, scaled), compare(Var(self.name), ">", ZERO))
            yield Opening(
                "constant",
                opened,
                lambda value: f"with the right-hand side multiplied by {to_plain(value)}",
                printed=Fraction(1),
            )
