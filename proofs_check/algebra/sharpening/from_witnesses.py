"""The best constant from counterexamples alone, for claims about sequences, functions, vectors, chance and equations.

Each counterexample shows the constant that it needs. That one is tried next, until none is found. Where it cannot show
that, as for a constant inside a probability, simple constants are tried by bisection.
"""

from __future__ import annotations

import contextlib
import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from proofs_check.algebra.answers import Proof, Sharpening
from proofs_check.algebra.confirmation import Instance, Referee
from proofs_check.expressions.conjunctions import links
from proofs_check.expressions.inversion import principal_root
from proofs_check.expressions.statements import (
    as_fraction,
    compare,
    comparisons,
    concluding,
    instance,
    needs_to_hold,
    negation,
)
from proofs_check.kernel import evaluation
from proofs_check.kernel.numbers import ties
from proofs_check.kernel.sorts import is_scalar
from proofs_check.kernel.terms import (
    Bind,
    Claim,
    Compare,
    Op,
    Term,
    Var,
    free_variables,
    is_statement,
    map_children,
    rational,
)
from proofs_check.kernel.vocabulary import OPERATORS
from proofs_check.numerics import closed_forms
from proofs_check.numerics.balls import ball
from proofs_check.prover.analysis import values

_ROUNDS, _LOOK = 14, 0.25
_LADDER = sorted(
    {Fraction(p, q) ** sign for p in (*range(1, 7), 8, 9, 10, 12, 16, 32, 64) for q in (1, 2, 3) for sign in (1, -1)}
)


class Ascent:
    """`found` is the latest counterexample, and `value` the constant that it needs."""

    def __init__(self, claim: Claim, name: str, referee: Referee, look: float = _LOOK) -> None:
        self.claim, self.name, self.referee, self.look = claim, name, referee, look
        self.own = [each for each in links(*claim.given) if name in free_variables(each)]
        self.direction = 0
        self.found = Instance({})
        self.value: Term | None = None
        self.failed: Fraction | None = None  # the last constant that a counterexample was found for
        self._seen: dict[Term, Instance | None] = {}

    def with_constant(self, value: Term) -> Claim:
        return instance(self.claim, {self.name: value})

    def _there(self, found: Instance) -> Term:
        """The conclusion at the counterexample, as a statement about the constant alone. It may raise Undecided."""

        def visit(term: Term) -> Term:
            if self.name in free_variables(term) or is_statement(term):
                if isinstance(term, Bind) or (isinstance(term, Op) and term.name in OPERATORS):
                    raise evaluation.Undecided
                return map_children(term, visit)
            if is_scalar(self.claim):
                exact = ties.rational_value(evaluation.value(term, found.point))
                value = None if exact is None else rational(exact)
            else:
                value = found.value and found.value(term)
            if value is None:
                raise evaluation.Undecided
            return value

        return visit(self.claim.conclusion)

    def _fails(self, value: Fraction, found: Instance) -> bool:
        if is_scalar(self.claim):
            return evaluation.judge(self.with_constant(rational(value)), found.point).outcome == "fails"
        with contextlib.suppress(ArithmeticError):
            there = Claim(self._there(found), tuple(self.own))
            if self._is_free() and is_scalar(there):
                return evaluation.judge(there, {self.name: rational(value)}).outcome == "fails"
        return False

    def _is_free(self) -> bool:
        """Whether no hypothesis ties the constant to anything else."""
        return all(free_variables(each) == (self.name,) and is_scalar(Claim(each)) for each in self.own)

    def _needed(self, found: Instance, tried: Fraction) -> Term | None:
        """The constant nearest to the one tried at which a comparison is tight at the counterexample."""
        roots = []
        with contextlib.suppress(ArithmeticError):
            there, point = (self.claim.conclusion, found.point) if is_scalar(self.claim) else (self._there(found), {})
            there = values.closed_forms(Claim(there)).conclusion
            for link in comparisons(there) if is_scalar(Claim(there)) else ():
                with contextlib.suppress(ArithmeticError):
                    if root := principal_root(link.sides[0], link.sides[1], self.name):
                        exact = ties.rational_value(value := evaluation.value(root, point))
                        near = evaluation.narrow(value, 200).low.fraction() if exact is None else exact
                        form = closed_forms.closed_form(ball(near), 40) if exact is None else rational(near)
                        if near != tried and (near - tried) * self.direction >= 0:
                            rough = closed_forms.rounded(ball(near), 9, near > tried)
                            roots.append((abs(near - tried), form or rational(rough)))
        return min(roots, key=lambda pair: pair[0])[1] if roots else None

    def _witness(self, value: Term) -> Instance | None:
        if value not in self._seen:
            look = self.look if is_scalar(self.claim) else self.look / 2
            self._seen[value] = self.referee.failure(self.with_constant(value), look)
        return self._seen[value]

    def climb(self, *first: Fraction) -> Term | None:
        """A constant with which no counterexample is found."""
        starts = map(rational, (*first, *(Fraction(2) ** power for power in (0, -6, 6, -20, 20)), Fraction(-1)))
        trial = next((start for start in starts if self._is_allowed(start) and self._witness(start) is not None), None)
        for turn in range(_ROUNDS):
            if trial is None or (found := self._witness(trial)) is None:
                return trial if trial and self.value and self._is_allowed(trial) else None
            self.failed = _near(trial)
            if not (needed := self._needed(found, self.failed)):
                self.found, self.value = found, None
                return None if is_scalar(self.claim) else self._bisect(self.failed)
            self.direction = self.direction or (1 if _near(needed) > self.failed else -1)
            self.found, self.value = found, needed
            # Steps that stay short suggest a limit, so from then on leap to a round number.
            if turn >= 2 and not is_scalar(self.claim) and self._witness(needed):
                return self._bisect(self.failed)
            trial = needed if turn < 3 else next(self._round_numbers(_near(needed)), needed)
        return None

    def _bisect(self, failed: Fraction) -> Term | None:
        """The first simple constant beyond one that fails for which no counterexample is found."""
        for direction in (self.direction,) if self.direction else (1, -1):
            ladder = [x for x in _LADDER[::direction] if (x - failed) * direction > 0 and self._is_allowed(rational(x))]
            place = bisect_left(ladder, True, key=lambda x: self._witness(rational(x)) is None)
            if place < len(ladder):
                self.direction = direction
                if place and (found := self._witness(rational(ladder[place - 1]))):
                    self.failed, self.found, self.value = ladder[place - 1], found, None
                return rational(ladder[place])
        return None

    def _round_numbers(self, beyond: Fraction) -> Iterator[Term]:
        for denominator in (12, 8, 6, 4, 3, 2, 1):
            value = Fraction(self.direction * math.ceil(self.direction * beyond * denominator), denominator)
            if self._witness(rational(value)) is None:
                yield rational(value)

    def _is_allowed(self, value: Term) -> bool:
        alone = [each for each in self.own if free_variables(each) == (self.name,)]
        with contextlib.suppress(ArithmeticError):
            own = self.own if is_scalar(self.claim) else alone
            return all(evaluation.truth(each, {self.name: value}) for each in own)
        return False

    def _attain(self, best: Term) -> None:
        """Look for a model on which the two sides are equal with the best constant, and not with any."""
        at_best = self.with_constant(best)
        if isinstance(link := at_best.conclusion, Compare) and self.failed is not None and len(link.sides) == 2:
            strictly = Compare(link.sides, (link.relations[0].removesuffix("=") or "!=",))
            either = Op("or", (strictly, self.with_constant(rational(self.failed)).conclusion))
            found = self.referee.failure(concluding(at_best, either), self.look) if link.relations != ("==",) else None
            if found and self._needed(found, self.failed) == best:
                self.found, self.value = found, best

    def sharpness(self, best: Term) -> Proof | None:
        """A proof that each better constant fails at the last counterexample, whose parts the kernel evaluates."""
        if best != self.value and self._is_free() and not is_scalar(self.claim):
            self._attain(best)
        if best != self.value or not self._is_free():
            return None
        with contextlib.suppress(ArithmeticError):
            conclusion = self._there(self.found)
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
            is_known = self._fails(value, self.found)
            found = self.found if is_known else self._witness(rational(value)) if is_scalar(self.claim) else None
            if found is not None and self._fails(value, found):
                known = replace(known, fails=value, point=found.point, model=found.model)
                break
        else:
            if not is_scalar(self.claim) and not self.found.is_undefined:
                known = replace(known, fails=self.failed, point=self.found.point, model=self.found.model)
        self.referee.announce(known := replace(known, reason="no constant was proved to work"))
        claim = self.with_constant(best)
        if not (proof := self.referee.meaningful_proof(claim, 0.7)):
            return known
        works = closed_forms.bracket(best)[self.direction > 0]
        known = replace(known, verdict="proved", reason=None, term=best, works=works, estimate=None, proofs=(proof,))
        self.referee.announce(known)
        if not (converse := self.sharpness(best)):
            return known
        fails = closed_forms.bracket(best)[self.direction < 0]
        known = replace(known, point=self.found.point, model=self.found.model)
        return replace(known, sharp=True, fails=fails, proofs=(proof, converse))

    def _outwards(self, best: Term) -> int:
        return self.direction if _near(best) > 0 else -self.direction


def _near(constant: Term) -> Fraction:
    exact = as_fraction(constant)
    return evaluation.enclose(constant, bits=200).low.fraction() if exact is None else exact
