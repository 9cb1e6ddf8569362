"""The best constant from counterexamples alone, for claims about sequences, unknown functions and equations.

Each counterexample shows the constant that it needs. That one is tried next, until none is found.
"""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from proofs_check.algebra.answers import Proof, Sharpening
from proofs_check.algebra.confirmation import Referee
from proofs_check.expressions.conjunctions import links
from proofs_check.expressions.inversion import principal_root
from proofs_check.expressions.statements import (
    as_fraction,
    compare,
    comparisons,
    instance,
    needs_to_hold,
    negation,
)
from proofs_check.kernel import evaluation
from proofs_check.kernel.numbers import ties
from proofs_check.kernel.terms import Bind, Claim, Term, Var, free_variables, is_statement, map_children, rational
from proofs_check.numerics import closed_forms
from proofs_check.numerics.balls import ball

Point = Mapping[Term, Term]
_ROUNDS, _LOOK = 14, 0.25


class Ascent:
    """`point` is the latest counterexample, and `value` the constant that it needs."""

    def __init__(self, claim: Claim, name: str, referee: Referee) -> None:
        self.claim, self.name, self.referee = claim, name, referee
        self.own = [each for each in links(*claim.given) if name in free_variables(each)]
        self.direction = 0
        self.point: Point = {}
        self.value: Term | None = None

    def with_constant(self, value: Term) -> Claim:
        return instance(self.claim, {self.name: value})

    def _fails(self, value: Fraction, point: Point) -> bool:
        return evaluation.judge(self.with_constant(rational(value)), point).outcome == "fails"

    def _needed(self, point: Point, tried: Fraction) -> Term | None:
        """The constant nearest to the one tried at which a comparison is tight at the point."""
        found = []
        for link in comparisons(self.claim.conclusion):
            with contextlib.suppress(ArithmeticError):
                if root := principal_root(link.sides[0], link.sides[1], self.name):
                    exact = ties.rational_value(value := evaluation.value(root, point))
                    near = evaluation.narrow(value, 200).low.fraction() if exact is None else exact
                    form = closed_forms.closed_form(ball(near), 40) if exact is None else rational(near)
                    if near != tried and (near - tried) * self.direction >= 0:
                        rough = closed_forms.rounded(ball(near), 9, near > tried)
                        found.append((abs(near - tried), form or rational(rough)))
        return min(found, key=lambda pair: pair[0])[1] if found else None

    def _witness(self, value: Term) -> Point | None:
        return self.referee.witness(self.with_constant(value), _LOOK)

    def climb(self, *first: Fraction) -> Term | None:
        """A constant with which no counterexample is found."""
        starts = map(rational, (*first, *(Fraction(2) ** power for power in (0, -6, 6, -20, 20)), Fraction(-1)))
        trial = next((start for start in starts if self._is_allowed(start) and self._witness(start) is not None), None)
        for turn in range(_ROUNDS):
            if trial is None or (point := self._witness(trial)) is None:
                return trial if trial and self.value and self._is_allowed(trial) else None
            if not (needed := self._needed(point, tried := _near(trial))):
                return None
            self.direction = self.direction or (1 if _near(needed) > tried else -1)
            self.point, self.value = point, needed
            # Steps that stay short suggest a limit, so from then on leap to a round number.
            trial = needed if turn < 3 else next(self._round_numbers(_near(needed)), needed)
        return None

    def _round_numbers(self, beyond: Fraction) -> Iterator[Term]:
        for denominator in (12, 8, 6, 4, 3, 2, 1):
            value = Fraction(self.direction * math.ceil(self.direction * beyond * denominator), denominator)
            if self._witness(rational(value)) is None:
                yield rational(value)

    def _is_allowed(self, value: Term) -> bool:
        with contextlib.suppress(ArithmeticError):
            return all(evaluation.truth(each, {self.name: value}) for each in self.own)
        return False

    def sharpness(self, best: Term) -> Proof | None:
        """A proof that each better constant fails at the last counterexample, whose parts the kernel evaluates."""

        def at_point(term: Term) -> Term:
            if self.name in free_variables(term) or is_statement(term):
                if isinstance(term, Bind):
                    raise evaluation.Undecided
                return map_children(term, at_point)
            if (exact := ties.rational_value(evaluation.value(term, self.point))) is None:
                raise evaluation.Undecided
            return rational(exact)

        if best != self.value or any(free_variables(each) != (self.name,) for each in self.own):
            return None
        with contextlib.suppress(ArithmeticError):
            conclusion = at_point(self.claim.conclusion)
            better = compare(Var(self.name), "<" if self.direction > 0 else ">", best)
            given = (*self.own, better, *needs_to_hold(conclusion))
            return self.referee.proof(Claim(negation(conclusion), given, self.claim.integers))
        return None

    def sharpened(self, blank: Sharpening) -> Sharpening:
        if self.name in self.claim.integers or not (best := self.climb()):
            return replace(blank, reason="no constant was found that escapes every counterexample")
        known = replace(blank, direction="least" if self.direction > 0 else "greatest", estimate=best)
        for shortfall in (Fraction(1, 10**9), Fraction(1, 10**3), Fraction(1, 10)):
            value = closed_forms.rounded(
                ball(_near(best) * (1 - shortfall * self._outwards(best))), 10, self.direction < 0
            )
            point = self.point if self._fails(value, self.point) else self._witness(rational(value))
            if point is not None and self._fails(value, point):
                known = replace(known, fails=value, point=point)
                break
        self.referee.announce(known := replace(known, reason="no constant was proved to work"))
        claim = self.with_constant(best)
        if not (proof := self.referee.proof(claim, 0.7)) or not self.referee.is_admissible_somewhere(claim):
            return known
        works = closed_forms.bracket(best)[self.direction > 0]
        known = replace(known, verdict="proved", reason=None, term=best, works=works, estimate=None, proofs=(proof,))
        self.referee.announce(known)
        if not (converse := self.sharpness(best)):
            return known
        fails = closed_forms.bracket(best)[self.direction < 0]
        return replace(known, sharp=True, fails=fails, point=self.point, proofs=(proof, converse))

    def _outwards(self, best: Term) -> int:
        return self.direction if _near(best) > 0 else -self.direction


def _near(constant: Term) -> Fraction:
    exact = as_fraction(constant)
    return evaluation.enclose(constant, bits=200).low.fraction() if exact is None else exact
