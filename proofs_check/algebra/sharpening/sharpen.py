"""The best constant in a claim: found numerically, recognised, and then proved to work and to be the best."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction

from proofs_check.algebra.answers import Sharpening
from proofs_check.algebra.confirmation import Referee
from proofs_check.algebra.proposals.coordinates import Place
from proofs_check.algebra.proposals.extremes import Landscape, Peak
from proofs_check.algebra.quantities import evaluated
from proofs_check.algebra.sharpening import sharpness
from proofs_check.algebra.sharpening.from_witnesses import Ascent
from proofs_check.expressions.conjunctions import conjuncts
from proofs_check.expressions.inversion import principal_root
from proofs_check.expressions.statements import ZERO, all_of, assuming, compare, comparisons, instance, rewrite, size
from proofs_check.kernel import evaluation
from proofs_check.kernel.sorts import is_scalar
from proofs_check.kernel.terms import (
    Bind,
    Claim,
    Compare,
    Op,
    Term,
    Var,
    children,
    free_variables,
    is_statement,
    rational,
    substitute,
)
from proofs_check.notation import to_plain
from proofs_check.numerics import approximation, closed_forms
from proofs_check.numerics.approximation import NoValue
from proofs_check.numerics.balls import Ball, ball
from proofs_check.runtime import worker

_LONGEST_FORM = 40


class Sharpener:
    """`known` is the answer so far. `announce` hears of each improvement, since the time may run out at any point."""

    def __init__(
        self,
        claim: Claim,
        name: str,
        referee: Referee,
        direction: int = 0,
        announce: Callable[[Sharpening], object] = id,
    ) -> None:
        self.claim, self.name, self.referee, self.announce = claim, name, referee, announce
        self.land = Landscape(claim, name, direction)
        self.known = Sharpening(claim=referee.restored(claim), variable=name, reason=worker.OUT_OF_TIME)
        self._snapped: tuple[Peak, Place] | None = None

    def note(self, **changes: object) -> Sharpening:
        self.known = replace(self.known, **changes)  # type: ignore[arg-type]
        self.announce(self.known)
        return self.known

    def with_constant(self, value: Term) -> Claim:
        """The claim with the constant put in. Hypotheses about the constant alone become part of what is claimed."""
        return instance(self.claim, {self.name: value})

    def place(self, peak: Peak) -> Place:
        if self._snapped is None or self._snapped[0] is not peak:
            self._snapped = peak, sharpness.snapped(self.land, peak)
        return self._snapped[1]

    def run(self) -> Sharpening:
        if not (peak := self.summit()):
            return self._nothing_fails()
        self.note(direction="least" if self.land.direction > 0 else "greatest")
        for _ in range(3):
            if self.is_hopeless(peak):
                return self._nothing_works(peak)
            self.note(estimate=self._estimate(peak), reason="no constant was proved to work in the time")
            self._refute_below(peak)
            if self.prove_closed_form(peak) and (form := self.known.term):
                if self._is_cut_short(peak):
                    self.note(term=None)
                return self.note(term=form) if self.is_sharp(peak, form) else self.known
            if self._prove_limit(peak):
                return self.known
            if (higher := self.summit(0.5)) is peak or higher is None:
                break
            peak = higher
        self.prove_decimal(peak)
        return self.known

    def summit(self, seconds: float = 0.06) -> Peak | None:
        """The highest peak, once the refuter has failed to get above it."""
        land = self.land
        if not land.explore() and (point := self.referee.counterexample(self.claim, 10 * seconds)):
            value = approximation.value(point[self.name], {})
            land.offer_point(point, land.direction * value) if value is not None else None
        for _ in range(6):
            if not land.peak or self.is_hopeless(land.peak):
                break
            level = closed_forms.rounded(land.peak.level + abs(land.peak.level) * 1e-9 + 1e-18, 9, up=True)
            level = Fraction(math.ceil(level)) if self.name in self.claim.integers else level
            point = self.referee.counterexample(self.with_constant(rational(land.direction * level)), seconds)
            if point is None or not land.offer_point(point, ball(level)):
                break
        return land.peak

    def is_hopeless(self, peak: Peak) -> bool:
        """Whether the claim seems to fail up to the end of the constant's range."""
        beyond = {self.name: self.land.constant(peak.level + abs(peak.level) * 1e-25 + 1e-60)}
        at = self.land.chart.values(peak.place) or {}
        leaves = not all(approximation.truth(each, beyond) for each in self.land.own)
        return peak.is_unbounded or (leaves and self.land.fails(self.land.rungs[-1], at) and not self._end_works(peak))

    def _end_works(self, peak: Peak) -> bool:
        end = closed_forms.closed_form(self.land.constant(peak.level), 20)
        return bool(end and self._allows(end) and not self.referee.counterexample(self.with_constant(end)))

    def _allows(self, value: Term) -> bool:
        """Whether the hypotheses about the constant alone certainly hold for this value."""
        try:
            return all(evaluation.truth(each, {self.name: value}) for each in self.land.own)
        except ArithmeticError:
            return False

    def _estimate(self, peak: Peak) -> Term | None:
        return None if self._is_cut_short(peak) else self.land.decimal_above(peak.level, 10)

    def _is_cut_short(self, peak: Peak) -> bool:
        """Whether the peak is only a partial sum, so that a simple fraction above it need not be the best constant."""
        return any(self.land.is_cut_short(peak.place, i) for i in range(len(peak.place)))

    def closed_forms(self, peak: Peak) -> Iterator[Term]:
        """Values that the best constant seems to have, the most likely first."""
        x = self.land.constant(peak.level)
        if self.name in self.claim.integers:
            n = math.floor(approximation.fraction(peak.level + 1e-20))
            yield rational(
                self.land.direction * (n + self.land.fails(ball(n), self.land.chart.values(peak.place) or {}))
            )
            return
        if self._is_cut_short(peak):
            level = approximation.fraction(peak.level)
            above = (Fraction(math.ceil(level * q), q) for q in range(1, 25))
            yield from [rational(self.land.direction * near) for near in above if near - level < abs(level) / 12][:1]
        elif (form := closed_forms.closed_form(x, 30)) and size(form) < 8:
            yield form
        elif forms := list(filter(None, (self._value_at(peak), form or closed_forms.closed_form(x, 15)))):
            yield min(forms, key=size)
        elif (near := closed_forms.near_fraction(x, 6)) is not None and self.land.direction * ball(near) >= peak.level:
            yield rational(near)

    def _value_at(self, peak: Peak) -> Term | None:
        """The constant that makes some comparison tight at the exact point of the peak."""
        point, at = sharpness.limit_point(self.land, self.place(peak)), self.land.chart.values(self.place(peak))
        if point is None or at is None:
            return None

        def frozen(term: Term) -> Term:
            rounding = isinstance(term, Op) and term.name in ("floor", "ceil")
            found = approximation.value(term, {**at, self.name: self.land.constant(peak.level)}) if rounding else None
            return term if found is None or not abs(found) < 1e30 else rational(round(approximation.fraction(found)))

        for link in comparisons(self.claim.conclusion, *self.claim.given):
            left, right = (substitute(rewrite(side, frozen), point) for side in link.sides)
            root = principal_root(left, right, self.name)
            if root and closed_forms.agrees(root, self.land.constant(peak.level), 12):
                from proofs_check.algebra.proposals.symbolic import tidy_constant

                tidy = tidy_constant(root)
                return tidy if size(tidy) <= _LONGEST_FORM else None
        return None

    def prove_closed_form(self, peak: Peak) -> bool:
        for form in self.closed_forms(peak):
            claim = self.with_constant(form)
            if not self._allows(form) or self._fails_at_peak(peak, form):
                continue
            if proof := self.referee.meaningful_proof(claim, 0.45):
                ends = {"works": self._outside(form, 1), "estimate": None}
                self.note(verdict="proved", reason=None, term=form, proofs=(proof,), **ends)
                return True
            self.note(estimate=None if self._is_cut_short(peak) else form)
        return False

    def _outside(self, form: Term, side: int) -> Fraction:
        """The form itself if it is rational; otherwise a decimal next to it, at a higher level or a lower."""
        return closed_forms.bracket(form)[side * self.land.direction > 0]

    def _fails_at_peak(self, peak: Peak, form: Term) -> dict[str, Term] | None:
        point = sharpness.limit_point(self.land, self.place(peak))
        failing = point is not None and self.referee.outcome(self.with_constant(form), point) in ("fails", "undefined")
        return {**(point or {}), self.name: form} if failing else None

    def is_sharp(self, peak: Peak, best: Term) -> bool:
        """Whether each better constant is proved to fail."""
        failure, land = None, self.land
        if self.name in self.claim.integers:
            self._refute_below(peak)
            if self.known.point is not None:
                point = {key.name: value for key, value in self.known.point.items() if isinstance(key, Var)}
                failure = sharpness.at_point(land, self.referee, point, "<", best)
        elif (
            peak.level > 0 < land.direction
            and not land.fails(ball(-1), land.chart.values(peak.place) or {})
            and self._allows(rational(-1))
        ):
            # A constant that divides: the negative values are another question, which nobody is asking.
            land.own = [*land.own, compare(Var(self.name), ">", ZERO)]
            self.note(reason=f"only positive values of {self.name} are considered")
        if failure := failure or sharpness.every_better_fails(land, self.referee, self.place(peak), best):
            self._note_failure(failure, sharp=True, fails=self._outside(best, -1))
        return failure is not None

    def _note_failure(self, failure: sharpness.Failure, **changes: object) -> None:
        point, proofs = self.referee.point(failure.point), self.known.proofs + failure.proofs
        self.note(point=point, parameter=failure.parameter, proofs=proofs, **changes)

    def _prove_limit(self, peak: Peak) -> bool:
        """The case of a strict inequality that is tight: the limit fails, and each constant beyond it works."""
        form = next(self.closed_forms(peak), None)
        if form is None or not (point := self._fails_at_peak(peak, form)):
            return False
        beyond = assuming(self.claim, compare(Var(self.name), ">" if self.land.direction > 0 else "<", form))
        if not (proof := self.referee.meaningful_proof(beyond, 0.45)):
            return False
        del point[self.name]
        works = self.land.direction * closed_forms.rounded(self.land.direction * ball(self._outside(form, 1)), 12, True)
        ends = {"works": works, "fails": self._outside(form, -1), "point": self.referee.point(point), "estimate": None}
        reason = f"every value beyond {to_plain(form)} works, but {to_plain(form)} itself does not"
        self.note(verdict="proved", reason=reason, limit=form, proofs=(proof,), **ends)
        return True

    def prove_decimal(self, peak: Peak) -> None:
        """Prove ever closer decimals, starting with a loose one."""
        whole = self.name in self.claim.integers
        for digits in (2, 4, 7, 10):
            level = (
                closed_forms.rounded(peak.level + 1e-30, digits, up=True)
                if abs(peak.level) > 1e-25
                else Fraction(1, 10**digits)
            )
            value = self.land.direction * (Fraction(math.ceil(level)) if whole else level)
            claim = self.with_constant(closed_forms.decimal(value))
            if value == self.known.works or not self._allows(rational(value)):
                continue
            if not (proof := self.referee.meaningful_proof(claim, 0.5)):
                break
            self.note(verdict="proved", reason=None, works=value, proofs=(proof,))
        if self.known.works is None:
            self.note(reason="no constant was proved to work")

    def _refute_below(self, peak: Peak) -> None:
        """Refute a decimal just short of the peak, at an exact point."""
        for digits in (10, 6, 3):
            level = closed_forms.rounded(peak.level, digits, up=False)
            if self.name in self.claim.integers:
                level = Fraction(math.floor(approximation.fraction(peak.level)))
            value = self.land.direction * level
            claim = self.with_constant(rational(value))
            for point in self._points_near(peak, claim):
                if self.referee.outcome(claim, point) == "fails":
                    self.note(fails=value, point=self.referee.point(point))
                    return

    def _points_near(self, peak: Peak, claim: Claim) -> Iterator[dict[str, Term]]:
        for reach in (2, 6, 12, 40, 150):
            least, most = ball(Fraction(1, 10**reach)), ball(10) ** reach
            place = tuple((anchor, x.sgn() * abs(x).max(least).min(most)) for anchor, x in self.place(peak))
            if (at := self.land.chart.values(place)) is not None:
                try:
                    yield self.land.chart.exact(place, at, 10**reach)
                except NoValue:
                    break
        if (point := self.referee.counterexample(claim)) is not None:
            yield point

    def _nothing_fails(self) -> Sharpening:
        if proof := self.referee.proof(self.claim, 0.8):
            reason = f"it holds for every {self.name} that the hypotheses allow, so no value is the best"
            return self.note(verdict="proved", reason=reason, proofs=(proof,))
        return self.note(reason=f"no {self.name} was found with which it fails, and no proof that all work")

    def _nothing_works(self, peak: Peak) -> Sharpening:
        self.note(reason=f"no {self.name} was found to work, and no proof that none does")
        attempts = (
            sharpness.at_point(self.land, self.referee, x, "<", None) for x in self._points_failing_throughout()
        )
        failure = next(filter(None, attempts), None) or self._failure_in_the_limit(peak)
        if failure:
            self._note_failure(failure, verdict="refuted", reason=f"no constant {self.name} works")
        return self.known

    def _failure_in_the_limit(self, peak: Peak) -> sharpness.Failure | None:
        """A path on which the constant that is needed grows without bound, or tends to the end of its range."""
        if peak.is_unbounded:
            return sharpness.every_better_fails(self.land, self.referee, self.place(peak), None)
        if not (end := closed_forms.closed_form(self.land.constant(peak.level), 12)):
            return None
        short = Claim(compare(Var(self.name), "<" if self.land.direction > 0 else ">", end), tuple(self.land.own))
        if not (proof := self.referee.proof(short)):
            return None
        failure = sharpness.every_better_fails(self.land, self.referee, self.place(peak), end)
        return failure and replace(failure, proofs=(proof, *failure.proofs))

    def _points_failing_throughout(self) -> list[dict[str, Term]]:
        levels: list[Ball] = [*self.land.rungs, *([] if self.land.own else [ball(1e60)])]
        places = self.land.chart.places(100, reach=3)
        failing = ((place, at) for place, at in places if all(self.land.fails(level, at) for level in reversed(levels)))
        points = [self.land.chart.exact(place, at, 100) for place, at in failing]
        return sorted(points, key=lambda point: sum(len(to_plain(value)) for value in point.values()))[:3]


def _parts_without(name: str, term: Term) -> Iterator[Term]:
    """The largest numbers in the term that do not involve the name, and that no guard protects."""
    if name not in free_variables(term) and not is_statement(term):
        yield term
    elif not isinstance(term, Bind):
        guarded = isinstance(term, Op) and term.name in ("and", "or", "if")
        for child in children(term)[: 1 if guarded else 2 if isinstance(term, Compare) else None]:
            yield from _parts_without(name, child)


def _without_value(blank: Sharpening, referee: Referee) -> Sharpening | None:
    """The answer where the claim is undefined at a point that is admissible whatever the constant is."""
    name = blank.variable
    given = tuple(each for each in conjuncts(*blank.claim.given) if free_variables(each) != (name,))
    if name in free_variables(*given):
        return None
    valued = all_of(compare(part, "==", part) for part in _parts_without(name, blank.claim.conclusion))
    claim = replace(blank.claim, conclusion=valued, given=given)
    point = referee.witness(claim, 0.1)
    if point is None or (finding := evaluation.judge(claim, point)).outcome != "undefined":
        return None
    reason = f"{to_plain(finding.culprit or valued)} has no value, whatever {name} is: {finding.reason}"
    return replace(blank, verdict="undefined", point=point, reason=reason)


def answer(blank: Sharpening, referee: Referee) -> Sharpening:
    name = blank.variable
    blank = replace(blank, claim=evaluated(blank.claim, referee))
    claim = referee.hide(blank.claim, name)
    if vacuous := referee.if_vacuous(blank, claim):
        return vacuous
    if not is_scalar(blank.claim):
        referee.show_all()
        return Ascent(blank.claim, name, referee).sharpened(blank)
    if undefined := _without_value(blank, referee):
        return undefined
    balances = any(link.relations == ("==",) and name in free_variables(link) for link in comparisons(claim.conclusion))
    if referee.hides_nothing_tied(claim) and not balances:
        return Sharpener(claim, name, referee, announce=referee.announce).run()
    found = Ascent(blank.claim, name, referee).sharpened(blank)
    return found if found.direction or balances else Sharpener(claim, name, referee, announce=referee.announce).run()
