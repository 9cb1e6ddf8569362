"""Small changes that make a refuted claim true. Each is proved, and leaves a point that meets the hypotheses."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial, reduce

from proofs_check.algebra.answers import Repair
from proofs_check.algebra.confirmation import Instance, Referee
from proofs_check.algebra.edits import factor_places, is_emptied, powers_of, scaled, slips
from proofs_check.algebra.proposals.coordinates import Chart
from proofs_check.algebra.proposals.extremes import Peak
from proofs_check.algebra.sharpening.from_witnesses import Ascent
from proofs_check.algebra.sharpening.sharpen import Sharpener
from proofs_check.expressions.conjunctions import links
from proofs_check.expressions.inversion import principal_root
from proofs_check.expressions.positions import Path, numbers_in, part_at, places, replaced
from proofs_check.expressions.statements import (
    MIRRORED,
    ONE,
    ZERO,
    all_of,
    as_fraction,
    assuming,
    compare,
    comparisons,
    concluding,
    instance,
    needs,
    negation,
    op,
    size,
    variables,
)
from proofs_check.kernel.evaluation import judge
from proofs_check.kernel.sorts import SortError, check_sorts, is_scalar, sort_of
from proofs_check.kernel.terms import (
    Claim,
    Compare,
    Num,
    Op,
    Term,
    Var,
    children,
    free_variables,
    rational,
    subterms,
)
from proofs_check.notation import to_plain
from proofs_check.numerics import approximation, closed_forms
from proofs_check.numerics.balls import Values, ball
from proofs_check.results import Result

_MOST_NUMBERS, _LONGEST_FORM = 5, 9
_LONGEST_FACTOR, _LARGEST_FACTOR = 3, 300  # A lost factor is a number such as 128, 1/2 or sqrt(2).
_FIRST_LOOK = 0.15  # seconds for a counterexample that guides the search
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


def answer(claim: Claim, result: Result, referee: Referee) -> Repair | None:
    hidden = referee.hide(claim) if is_scalar(claim) else None
    if hidden and referee.hides_nothing_tied(hidden):
        return Mender(hidden, result, referee).run()
    referee.show_all()
    return Mender(claim, result, referee).run_on_witnesses()


class Mender:
    def __init__(self, claim: Claim, result: Result, referee: Referee) -> None:
        self.claim, self.result, self.referee = claim, result, referee
        self.name = referee.unused("c", claim)
        self.failures: list[Values] = []
        self.models: list[Instance] = []

    def _sample(self) -> None:
        """Find the points at which the claim seems to fail."""
        claim, result, referee = self.claim, self.result, self.referee
        self.chart = Chart(variables(claim), claim.given, claim.integers, [claim.conclusion])
        self.witness: Values = {}
        if (found := referee.counterexample(claim, 0.3) if referee.hidden else None) is None:
            found = {key.name: value for key, value in (result.point or {}).items() if isinstance(key, Var)}
        values = {name: approximation.value(term, {}) for name, term in found.items()}
        if set(values) >= set(self.chart.names) and all(x is not None for x in values.values()):
            self.witness = values
        failing = [at for at in self.chart.samples if approximation.truth(claim.conclusion, at) is False]
        self.failures = [self.witness, *self._failures_near(self.witness), *failing] if self.witness else failing

    def _failures_near(self, witness: Values) -> Iterator[Values]:
        """A witness is often on a boundary. These show whether the claim fails off the boundary too."""
        rng, failing = random.Random(0), all_of([*self.claim.given, negation(self.claim.conclusion)])
        for scale in (1e-3, 1e-9, 1e-30, 1e-60) * 12:
            shifts = {name: rng.uniform(-scale, scale) for name in witness if name not in self.claim.integers}
            at = {name: x + (abs(x) if x != 0 else 1) * shifts.get(name, 0) for name, x in witness.items()}
            yield from [at] if approximation.truth(failing, at) else []

    def run(self) -> Repair | None:
        """The kinds of repair in turn, from the one that changes least."""
        self._sample()
        if not self.failures:
            return None
        is_equation = isinstance(self.claim.conclusion, Compare) and self.claim.conclusion.relations == ("==",)
        adjust, numbers = self._balance if is_equation else self._settle, list(self._numbers())
        attempts = itertools.chain(
            map(self._confirm, self._strictness()),
            map(adjust, (opening for opening in numbers if opening.is_precise)),
            map(self._confirm, self._hypotheses(self._signs())),
            map(self._settle, () if is_equation else self._lost_numbers()),
            map(adjust, (opening for opening in numbers if not opening.is_precise)),
            map(self._confirm, self._lost_factors()),
            map(self._confirm, self._integers()),
            map(self._confirm, self._reversal()),
            map(self._settle, self._thresholds()),
            map(self._confirm, self._hypotheses(self._orders())),
            map(self._settle, self._factor()),
            map(self._confirm, self._slips()),
        )
        return next((found for found in attempts if found or self.referee.left() <= 0), None)

    def run_on_witnesses(self) -> Repair | None:
        """The repairs that need no numerical picture of the claim, for whatever is more than plain numbers."""
        self.models += filter(None, [self.referee.failure(self.claim, _FIRST_LOOK)])
        attempts = itertools.chain(
            map(self._confirm, self._strictness()),
            map(self._confirm, self._slips() if not is_scalar(self.claim) else ()),
            map(self._ascend, self._numbers()),
            map(self._confirm, self._slips() if is_scalar(self.claim) else ()),
            map(self._confirm, self._reversal()),
            map(self._confirm, self._positive()),
            map(self._ascend, self._factor()),
            map(self._ascend, self._lost_numbers()),
        )
        return next((found for found in attempts if found or self.referee.left() <= 0), None)

    def _ascend(self, opening: Opening) -> Repair | None:
        ascent = Ascent(opening.claim, self.name, self.referee, _FIRST_LOOK)
        if not opening.printed or not (value := ascent.climb(opening.printed)):
            return None
        claim = self._filled(opening, value)
        return self._confirm((opening.kind, f"it holds {opening.words(value)}", claim))

    def _filled(self, opening: Opening, value: Term) -> Claim:
        """The claim with the value in its place, and without the hypothesis that the value is positive."""
        if opening.fill:
            return opening.fill(value)
        given = tuple(each for each in opening.claim.given if each != compare(Var(self.name), ">", ZERO))
        return instance(replace(opening.claim, given=given), {self.name: value})

    def _fails_on_a_model(self, claim: Claim) -> bool:
        """Whether a changed conclusion fails where an earlier one did."""
        for found in self.models if claim.given == self.claim.given else ():
            if is_scalar(claim) and judge(claim, found.point).outcome in ("fails", "undefined"):
                return True
            if found.value and isinstance(chain := claim.conclusion, Compare):
                values = tuple(filter(None, map(found.value, chain.sides)))
                there = Claim(replace(chain, sides=values))
                if len(values) == len(chain.sides) and is_scalar(there) and judge(there, {}).outcome == "fails":
                    return True
        return False

    def _is_emptied(self, claim: Claim) -> bool:
        plain = Referee(0)
        both = plain.hide(concluding(claim, Op("and", (self.claim.conclusion, claim.conclusion))))
        chances: set[Term] = {Var(x) for x, term in plain.hidden.items() if getattr(term, "name", "") == "prob"}
        before, after = (concluding(both, part) for part in children(both.conclusion))
        return is_scalar(both) and is_emptied(before, after, chances)

    def _is_plausible(self, claim: Claim) -> bool:
        """Whether the claim seems to hold at each known failure that it still covers."""
        given = all_of(claim.given)
        covered = (at for at in self.failures if approximation.truth(given, at) and self._are_whole(claim, at))
        return all(approximation.truth(claim.conclusion, at) for at in covered)

    def _are_whole(self, claim: Claim, at: Values) -> bool:
        return all(at[name].is_integer() for name in claim.integers if name in at)

    def _confirm(self, proposal: tuple[str, str, Claim]) -> Repair | None:
        kind, description, claim = proposal
        if not self._is_plausible(claim) or not _is_well_sorted(claim) or self._fails_on_a_model(claim):
            return None
        if kind not in ("strictness", "direction") and self._is_emptied(claim):
            return None
        if found := self.referee.failure(claim, 0.03 if is_scalar(claim) else 0.06):
            self.models += [found] if self.models and claim.given == self.claim.given else []
            return None
        if not (proof := self.referee.proof(claim, 0.5)) or not self.referee.is_admissible_somewhere(claim):
            return None
        return Repair(kind, description, proof.claim, proof.evidence, proof.certificate)

    def _text(self, term: Term) -> str:
        return to_plain(self.referee.shown(term))

    def _strictness(self) -> Iterator[tuple[str, str, Claim]]:
        """A strict comparison in the conclusion made weak, or a weak one in a hypothesis made strict."""
        for index, statement in enumerate((self.claim.conclusion, *self.claim.given)):
            for path, chain in places(statement, ()):
                for i, relation in enumerate(chain.relations if isinstance(chain, Compare) else ()):
                    new = {"<": "<=", ">": ">="}.get(relation) if not index else {"<=": "<", ">=": ">"}.get(relation)
                    if new and isinstance(chain, Compare):
                        eased = Compare(chain.sides, (*chain.relations[:i], new, *chain.relations[i + 1 :]))
                        words = f"{new} in place of {relation}"
                        if index or statement != chain or len(chain.relations) > 1:
                            words = f"{self._text(eased.links()[i])} in place of {self._text(chain.links()[i])}"
                        if not index or not set(free_variables(chain)) <= set(self.claim.integers):
                            yield "strictness", f"it holds with {words}", replaced(self.claim, (index, *path), eased)

    def _signs(self) -> Iterator[list[Term]]:
        """Hypotheses that authors leave unsaid: that the terms have values, and that the variables are not negative."""
        missing = [
            need
            for need in needs(self.claim.conclusion)
            if any(approximation.truth(need, at) is False for at in [*self.failures, *self.chart.samples])
        ]
        yield from ([need] for need in missing)
        yield from [missing] if len(missing) > 1 else []
        loose = [Var(name) for name in self.chart.names if any(at[name] <= 0 for at in self.failures)]
        for count in range(1, len(loose) + 1) if len(loose) < 4 else (1, len(loose)):
            for chosen in itertools.combinations(loose, count):
                yield from ([compare(x, relation, ZERO) for x in chosen] for relation in (">=", ">"))

    def _positive(self) -> Iterator[tuple[str, str, Claim]]:
        """That one number or random variable is not negative."""
        bounded = {side for link in comparisons(*self.claim.given) for side in link.sides}
        for x in map(Var, free_variables(self.claim.conclusion)):
            if sort_of(x, self.claim) == "number" and x not in bounded:
                more = compare(x, ">=", ZERO)
                yield "hypothesis", f"it holds if also {self._text(more)}", assuming(self.claim, more)

    def _slips(self) -> Iterator[tuple[str, str, Claim]]:
        for kind, changes in slips(self.claim.conclusion):
            claim = reduce(lambda claim, change: replaced(claim, *change), changes, self.claim)
            path = changes[0][0] if len(changes) == 1 else changes[0][0][:2]
            yield kind, f"it holds {self._in_place_of(path, part_at(claim, path))}", claim

    def _with_factor(self, path: Path, factor: Term) -> Claim:
        return replaced(self.claim, path, scaled(part_at(self.claim, path), factor))

    def _factor_words(self, path: Path, factor: Term) -> str:
        new = part_at(self._with_factor(path, factor), path[:1])
        return f"with the factor {self._text(factor)} in the hypothesis {self._text(new)}"

    def _lost_numbers(self) -> Iterator[Opening]:
        for path in itertools.islice(factor_places(self.claim), _MOST_NUMBERS):
            opened = replaced(self.claim, path, op("*", Var(self.name), part_at(self.claim, path)))
            opened = assuming(opened, compare(Var(self.name), ">", ZERO))
            words, fill = partial(self._factor_words, path), partial(self._with_factor, path)
            yield Opening("constant", opened, words, printed=Fraction(1), fill=fill)

    def _lost_factors(self) -> Iterator[tuple[str, str, Claim]]:
        """A 2 that is more than enough, or a power of one variable. Under a log it changes less than outside."""
        paths = list(factor_places(self.claim))
        tries = [("constant", path, factor) for path in paths for factor in (rational(2), rational(Fraction(1, 2)))]
        for path in sorted(paths, key=len, reverse=True):
            alone = [side for side in children(part_at(self.claim, path[:1])) if isinstance(side, Var)]
            powers = zip(*(powers_of(x) for x in self.chart.names if Var(x) not in alone), strict=True)
            tries += [("hypothesis", path, factor) for factors in powers for factor in factors]
        for kind, path, factor in tries:
            yield kind, f"it holds {self._factor_words(path, factor)}", self._with_factor(path, factor)

    def _orders(self) -> Iterator[list[Term]]:
        names = [Var(name) for name in free_variables(self.claim.conclusion)]
        yield from ([compare(x, relation, ONE)] for x in names for relation in (">=", "<=", ">", "<"))
        yield from ([compare(x, relation, y)] for x, y in itertools.permutations(names, 2) for relation in ("<=", "<"))
        yield from ([compare(ZERO, relation, x), compare(x, "<=", ONE)] for x in names for relation in ("<=", "<"))
        yield from ([compare(x, ">=", ONE), compare(y, ">=", ONE)] for x, y in itertools.combinations(names, 2))

    def _hypotheses(self, options: Iterator[list[Term]]) -> Iterator[tuple[str, str, Claim]]:
        for more in options:
            if self._is_plausible(narrowed := assuming(self.claim, *more)) and self._leaves_room(more):
                yield "hypothesis", f"it holds if also {self._text(all_of(more))}", narrowed

    def _integers(self) -> Iterator[tuple[str, str, Claim]]:
        """For a claim that rounds or counts: that a variable is an integer."""
        counts = any(isinstance(part, Op) and part.name in _COUNTING for part in subterms(self.claim.conclusion))
        for name in free_variables(self.claim.conclusion) if counts else ():
            if name not in (*self.referee.hidden, *self.claim.integers):
                whole = replace(self.claim, integers=(*self.claim.integers, name))
                yield "hypothesis", f"it holds if {name} is an integer", whole

    def _leaves_room(self, more: list[Term]) -> bool:
        """Whether the hypotheses can be met strictly, so that they do not make the claim one about an edge."""
        inside = [*self.claim.given, *map(_strictly, links(*more))]
        return Chart(self.chart.names, inside, self.claim.integers).is_inhabited(40, doubt=False)

    def _reversal(self) -> Iterator[tuple[str, str, Claim]]:
        if isinstance(chain := self.claim.conclusion, Compare) and len(chain.relations) == 1:
            relation = chain.relations[0]
            for new in ("<=", ">=") if relation == "==" else (MIRRORED[relation],) if relation != "!=" else ():
                yield (
                    "direction",
                    f"it holds with {new} in place of {relation}",
                    concluding(self.claim, Compare(chain.sides, (new,))),
                )

    def _numbers(self) -> Iterator[Opening]:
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
        new, old = (self._text(part_at(claim, around)) for claim in (replaced(self.claim, path, value), self.claim))
        side = "in a hypothesis" if path[0] else "on the right" if path[1] else "on the left"
        return f"with {new} in place of {old}" + ("" if unique or len(around) == 1 else f" {side}")

    def _thresholds(self) -> Iterator[Opening]:
        names = sorted(free_variables(self.claim.conclusion), key=lambda name: name not in self.claim.integers)
        for direction, name in itertools.product((1, -1), names[:3]):
            relation = ">=" if direction > 0 else "<="
            opened = assuming(self.claim, compare(Var(name), relation, Var(self.name)))
            if name in self.claim.integers:
                opened = replace(opened, integers=(*opened.integers, self.name))
            yield Opening("threshold", opened, partial(self._from, Var(name), relation), direction)

    def _from(self, variable: Term, relation: str, value: Term) -> str:
        return f"for {self._text(compare(variable, relation, value))}"

    def _factor(self) -> Iterator[Opening]:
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

    def _settle(self, opening: Opening) -> Repair | None:
        """Sharpen the open constant, and prove the best value or a short decimal next to it."""
        search = Sharpener(opening.claim, self.name, self.referee, opening.direction)
        if opening.printed is not None:
            near = [
                {**self.failures[0], self.name: ball(opening.printed * k)} for k in (64, 2, 1.01, 0.99, 0.5, 1 / 64)
            ]
            if all(search.land.fails(search.land.direction * at[self.name], at) for at in near):
                return None
            search.land.offer_values(dict(self.failures[0]), search.land.direction * ball(opening.printed))
        if not (peak := search.summit(0.03)) or search.is_hopeless(peak) or not self._is_modest(opening, search, peak):
            return None
        for value, is_best in self._values(search, peak):
            if opening.fill and not (is_best and size(value) <= _LONGEST_FACTOR):
                return None
            claim = self._filled(opening, value)
            if opening.kind == "threshold" and not self._leaves_room([claim.given[-1]]):
                return None
            if not (repair := self._confirm((opening.kind, f"it holds {opening.words(value)}", claim))):
                if is_best and (repair := self._strictly_beyond(opening, claim)):
                    return repair
                continue
            self.referee.announce(repair)
            if not (is_best and search.is_sharp(peak, value)):
                return repair
            word = "smaller" if search.land.direction > 0 else "larger"
            ending = f"and with nothing {word}" if opening.kind == "constant" else f"and for no {word} threshold"
            return replace(repair, description=f"{repair.description}, {ending}", sharp=True)
        return None

    def _strictly_beyond(self, opening: Opening, claim: Claim) -> Repair | None:
        """The threshold itself may be the last point that fails."""
        if opening.kind != "threshold" or self.name in opening.claim.integers:
            return None
        bound = _strictly(claim.given[-1])
        return self._confirm(("threshold", f"it holds for {self._text(bound)}", assuming(self.claim, bound)))

    def _is_modest(self, opening: Opening, search: Sharpener, peak: Peak) -> bool:
        """Whether the new value is near the printed one, if there was one."""
        value = search.land.constant(peak.level)
        most = _LARGEST_FACTOR if opening.fill else 16
        return bool(1 / most < value / ball(opening.printed) < most if opening.printed else abs(value) < 1e60)

    def _balance(self, opening: Opening) -> Repair | None:
        """In an equation, the one value of a number that makes the sides agree at the witness."""
        left, right = children(opening.claim.conclusion)
        root = principal_root(left, right, self.name)
        value = approximation.value(root, self.failures[0]) if root else None
        if value is None or not (form := closed_forms.closed_form(value, 40)):
            return None
        claim = self._filled(opening, form)
        return self._confirm((opening.kind, f"it holds {opening.words(form)}", claim))

    def _values(self, search: Sharpener, peak: Peak) -> Iterator[tuple[Term, bool]]:
        yield from ((form, True) for form in search.closed_forms(peak) if size(form) <= _LONGEST_FORM)
        if self.name not in search.claim.integers and abs(peak.level) > 1e-20:
            for digits in (4, 2):
                yield (
                    closed_forms.decimal(search.land.direction * closed_forms.rounded(peak.level, digits, up=True)),
                    False,
                )


def _strictly(link: Term) -> Term:
    weak = isinstance(link, Compare) and link.relations[0] in ("<=", ">=")
    return Compare(link.sides, (link.relations[0][0],)) if isinstance(link, Compare) and weak else link


def _is_well_sorted(claim: Claim) -> bool:
    try:
        check_sorts(claim)
    except SortError:
        return False
    return True
