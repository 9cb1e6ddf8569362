"""Small changes that make a refuted claim true. Each is proved, and leaves a point that meets the hypotheses."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from proofs_check.algebra.answers import Repair
from proofs_check.algebra.changes import Changes, Opening
from proofs_check.algebra.confirmation import Instance, Referee
from proofs_check.algebra.edits import factor_places, is_emptied, powers_of
from proofs_check.algebra.proposals.coordinates import Chart
from proofs_check.algebra.proposals.extremes import Peak
from proofs_check.algebra.sharpening.from_witnesses import Ascent
from proofs_check.algebra.sharpening.sharpen import Sharpener
from proofs_check.expressions.conjunctions import links
from proofs_check.expressions.inversion import principal_root
from proofs_check.expressions.positions import part_at
from proofs_check.expressions.statements import (
    ZERO,
    all_of,
    assuming,
    compare,
    concluding,
    instance,
    needs,
    negation,
    size,
    variables,
)
from proofs_check.kernel.evaluation import judge
from proofs_check.kernel.sorts import SortError, check_sorts, is_scalar
from proofs_check.kernel.terms import (
    Claim,
    Compare,
    Op,
    Term,
    Var,
    children,
    rational,
)
from proofs_check.numerics import approximation, closed_forms
from proofs_check.numerics.balls import Values, ball
from proofs_check.results import Result

_LONGEST_FORM = 9
_LONGEST_FACTOR, _LARGEST_FACTOR = 3, 300  # A lost factor is a number such as 128, 1/2 or sqrt(2).
_FIRST_LOOK = 0.15  # seconds for a counterexample that guides the search


def answer(claim: Claim, result: Result, referee: Referee) -> Repair | None:
    hidden = referee.hide(claim) if is_scalar(claim) else None
    if hidden and referee.hides_nothing_tied(hidden):
        return Repairer(hidden, result, referee).run()
    referee.show_all()
    return Repairer(claim, result, referee).run_on_witnesses()


class Repairer:
    """`failures` are points at which the claim seems to fail, and `models` where it certainly does."""

    def __init__(self, claim: Claim, result: Result, referee: Referee) -> None:
        self.claim, self.result, self.referee = claim, result, referee
        self.changes = Changes(claim, referee)
        self.name = self.changes.name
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
        adjust, numbers = self._balance if is_equation else self._settle, list(self.changes.numbers())
        attempts = itertools.chain(
            map(self._confirm, self.changes.strictness()),
            map(adjust, (opening for opening in numbers if opening.is_precise)),
            map(self._confirm, self._hypotheses(self._signs())),
            map(self._settle, () if is_equation else self.changes.lost_numbers()),
            map(adjust, (opening for opening in numbers if not opening.is_precise)),
            map(self._confirm, self._lost_factors()),
            map(self._confirm, self.changes.integers()),
            map(self._confirm, self.changes.reversal()),
            map(self._settle, self.changes.thresholds()),
            map(self._confirm, self._hypotheses(self.changes.orders())),
            map(self._settle, self.changes.factor()),
            map(self._confirm, self.changes.slips()),
        )
        return next((found for found in attempts if found or self.referee.left() <= 0), None)

    def run_on_witnesses(self) -> Repair | None:
        """The repairs that need no numerical picture of the claim, for whatever is more than plain numbers."""
        self.models += filter(None, [self.referee.failure(self.claim, _FIRST_LOOK)])
        attempts = itertools.chain(
            map(self._confirm, self.changes.strictness()),
            map(self._confirm, self.changes.slips() if not is_scalar(self.claim) else ()),
            map(self._ascend, self.changes.numbers()),
            map(self._confirm, self.changes.slips() if is_scalar(self.claim) else ()),
            map(self._confirm, self.changes.reversal()),
            map(self._confirm, self.changes.signs()),
            map(self._ascend, self.changes.factor()),
            map(self._ascend, self.changes.lost_numbers()),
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
        if not (proof := self.referee.meaningful_proof(claim, 0.5)):
            return None
        return Repair(kind, description, proof.claim, proof.evidence, proof.certificate)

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

    def _lost_factors(self) -> Iterator[tuple[str, str, Claim]]:
        """A 2 that is more than enough, or a power of one variable. Under a log it changes less than outside."""
        paths = list(factor_places(self.claim))
        tries = [("constant", path, factor) for path in paths for factor in (rational(2), rational(Fraction(1, 2)))]
        for path in sorted(paths, key=len, reverse=True):
            alone = [side for side in children(part_at(self.claim, path[:1])) if isinstance(side, Var)]
            powers = zip(*(powers_of(x) for x in self.chart.names if Var(x) not in alone), strict=True)
            tries += [("hypothesis", path, factor) for factors in powers for factor in factors]
        for kind, path, factor in tries:
            yield kind, f"it holds {self.changes.factor_words(path, factor)}", self.changes.with_factor(path, factor)

    def _hypotheses(self, options: Iterator[list[Term]]) -> Iterator[tuple[str, str, Claim]]:
        for more in options:
            if self._is_plausible(narrowed := assuming(self.claim, *more)) and self._leaves_room(more):
                yield "hypothesis", f"it holds if also {self.changes.text(all_of(more))}", narrowed

    def _leaves_room(self, more: list[Term]) -> bool:
        """Whether the hypotheses can be met strictly, so that they do not make the claim one about an edge."""
        inside = [*self.claim.given, *map(_strictly, links(*more))]
        return Chart(self.chart.names, inside, self.claim.integers).is_inhabited(40, doubt=False)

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
        return self._confirm(("threshold", f"it holds for {self.changes.text(bound)}", assuming(self.claim, bound)))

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
            yield from ((search.land.decimal_above(peak.level, digits), False) for digits in (4, 2))


def _strictly(link: Term) -> Term:
    weak = isinstance(link, Compare) and link.relations[0] in ("<=", ">=")
    return Compare(link.sides, (link.relations[0][0],)) if isinstance(link, Compare) and weak else link


def _is_well_sorted(claim: Claim) -> bool:
    try:
        check_sorts(claim)
    except SortError:
        return False
    return True
