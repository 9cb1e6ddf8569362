"""A simpler expression that is equal to the given one, or a tidy bound for it, with a proof."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from proofs_check.algebra.answers import Simplification
from proofs_check.algebra.conditions import seems_possible
from proofs_check.algebra.confirmation import Referee
from proofs_check.algebra.proposals.coordinates import Chart
from proofs_check.algebra.proposals.symbolic import Algebra, cost, with_closed_sums
from proofs_check.algebra.quantities import evaluated, expanded
from proofs_check.algebra.sharpening.sharpen import Sharpener
from proofs_check.algebra.simplifying.growth import Growth, additions
from proofs_check.expressions.statements import (
    ZERO,
    all_of,
    assuming,
    compare,
    concluding,
    needs,
    negation,
    op,
    rewrite,
    variables,
)
from proofs_check.kernel.sorts import is_scalar
from proofs_check.kernel.terms import Claim, Compare, Op, Term, Var, children, free_variables, map_children
from proofs_check.notation import to_plain
from proofs_check.numerics import approximation, closed_forms
from proofs_check.numerics.sympy_calls import SYMPY_ERRORS

_WORDS = {"==": "", "<=": "at most ", ">=": "at least "}


def answer(blank: Simplification, referee: Referee) -> Simplification:
    whole = evaluated(blank.claim, referee)
    expression = expanded(children(whole.conclusion)[0], whole, referee)
    claim = referee.hide(concluding(whole, compare(expression, "==", expression)))
    if not is_scalar(claim):
        proof = referee.proof(claim)
        return replace(blank, verdict="proved", term=expression, proofs=(proof,), reason=None) if proof else blank
    expression = children(claim.conclusion)[0]
    if vacuous := referee.if_vacuous(blank, claim):
        return vacuous
    gap = referee.counterexample(claim, 0.05)
    if gap is None or referee.outcome(claim, gap) != "undefined":
        return Simplifier(claim, expression, blank, referee).run()
    missing = [need for need in needs(expression) if seems_possible([*claim.given, negation(need)], claim.integers)]
    known = replace(
        blank, verdict="undefined", point=referee.point(gap), reason="it has no value at an admissible point"
    )
    referee.announce(known)
    if missing and seems_possible([*claim.given, *missing], claim.integers):
        inside = Simplifier(assuming(claim, *missing), expression, blank, referee, quiet=True).run()
        mend = f"assume {to_plain(referee.shown(all_of(missing)))}"
        if inside.verdict == "proved" and inside.term != blank.term:
            mend += f", and then it is {_WORDS[blank.relation]}{inside.result}"
        known = replace(known, reason=f"{known.reason}; {mend}")
    return known


class Simplifier:
    def __init__(
        self, claim: Claim, expression: Term, blank: Simplification, referee: Referee, quiet: bool = False
    ) -> None:
        self.claim, self.expression, self.known, self.referee, self.quiet = claim, expression, blank, referee, quiet
        self.chart = Chart(variables(claim), claim.given, claim.integers, [expression])
        self.algebra = Algebra(self.chart.names, self.chart.samples, claim.integers)

    def note(self, **changes: object) -> Simplification:
        self.known = replace(self.known, **changes)  # type: ignore[arg-type]
        if not self.quiet:
            self.referee.announce(self.known)
        return self.known

    def run(self) -> Simplification:
        relation = self.known.relation
        self._confirm(self.expression, "==", 0.1)
        if relation != "==" and self._bound(relation):
            return self.known
        doubtful = self.known.unproved
        for thorough in (False, True):
            for form in self._equal_forms(thorough)[:3] if relation == "==" or not thorough else ():
                if self.known.verdict == "proved" and cost(self.referee.shown(form)) >= cost(self.known.term):
                    break
                if self._confirm(form, "==", 0.35):
                    break
        if self.known.verdict != "proved" and not self._confirm(self.expression, "==", 0.5):
            self.note(reason="it was not proved to have a value at every admissible point")
        if self.known.verdict == "proved" and self.known.term == self.known.expression and not self.known.unproved:
            self.note(reason="nothing simpler was found")
        return self.note(unproved=doubtful or self.known.unproved)

    def _confirm(self, term: Term, relation: str, share: float) -> bool:
        claim, shown = concluding(self.claim, compare(self.expression, relation, term)), self.referee.shown(term)
        if term != self.expression and self.referee.counterexample(claim, 0.04) is not None:
            return False
        if self.known.unproved is None or cost(shown) < cost(self.known.unproved):
            self.note(unproved=shown if term != self.expression else self.known.unproved)
        if not (proof := self.referee.proof(claim, share)):
            return False
        doubt = self.known.unproved
        better = doubt if doubt and (term == self.expression or cost(doubt) < cost(shown)) else None
        self.note(verdict="proved", term=shown, proofs=(proof,), reason=None, unproved=better)
        return True

    def _equal_forms(self, thorough: bool) -> list[Term]:
        """Terms that are simpler than the expression and agree with it at the samples, the simplest first."""
        decided = rewrite(with_closed_sums(self.expression, self.claim.integers), self._decided)
        forms = [decided, *self._rewritten(decided, thorough)]
        if thorough:
            forms += [self._piece_by_piece(form) for form in (decided, min(forms, key=cost))]
            values = (approximation.value(self.expression, at) for at in self.chart.samples)
            if (value := next((x for x in values if x is not None and x.rad() < 1e-60), None)) is not None:
                forms += filter(None, [closed_forms.closed_form(value, 40)])
            forms += map(Var, self.chart.names)
        simpler = sorted((form for form in dict.fromkeys(forms) if cost(form) < cost(self.expression)), key=cost)
        return [form for form in simpler if self.algebra.agree(self.expression, form) or not self._is_within_reach()]

    def _is_within_reach(self) -> bool:
        return any(approximation.value(self.expression, at) is not None for at in self.chart.samples)

    def _rewritten(self, term: Term, thorough: bool) -> Iterator[Term]:
        with contextlib.suppress(*SYMPY_ERRORS):
            for form in dict.fromkeys(self.algebra.forms(self.algebra.expression(term), thorough)):
                with contextlib.suppress(*SYMPY_ERRORS):
                    yield rewrite(self.algebra.term(form), self._decided)

    def _piece_by_piece(self, term: Term) -> Term:
        """The term with each part simplified apart, which keeps the shape that its author gave it."""
        if not isinstance(term, Op) or cost(term) < 4 or term.name == "if":
            return term
        term = map_children(term, self._piece_by_piece)
        simpler = (form for form in sorted(self._rewritten(term, False), key=cost) if cost(form) < cost(term))
        return next((form for form in simpler if self.algebra.agree(term, form)), term)

    def _decided(self, term: Term) -> Term:
        """A kink, a rounding or an `if` that does nothing under the hypotheses, removed."""
        options: list[Term] = []
        match term:
            case Op("abs", (inner,)):
                options = [
                    inner,
                    Op("-", inner.args[::-1]) if isinstance(inner, Op) and inner.name == "-" else op("neg", inner),
                ]
            case Op("min" | "max" as name, args):
                options = [*args, *(Op(name, args[:i] + args[i + 1 :]) for i in range(len(args)) if len(args) > 2)]
            case Op("floor" | "ceil", (inner,)):
                value = approximation.value(term, self.chart.samples[0]) if self.chart.samples else None
                options = [inner, *filter(None, [None if value is None else closed_forms.closed_form(value, 40)])]
            case Op("if", (_, then, otherwise)):
                options = [then, otherwise]
        for option in options:
            differing = [*self.claim.given, compare(term, "!=", option)]
            if self.algebra.agree(term, option) and not seems_possible(differing, self.claim.integers):
                return option
        return term

    def _bound(self, relation: str) -> bool:
        """Find the best multiple of each shape in turn, until one is proved."""
        growth = Growth(self.claim, self.chart, self.algebra, 1 if relation == "<=" else -1, self.referee)
        start = rewrite(with_closed_sums(self.expression, self.claim.integers), self._decided)
        return any(self._multiple(shape, relation, growth) for shape in growth.shapes(self.expression, start)[:4])

    def _multiple(self, shape: Term, relation: str, growth: Growth) -> bool:
        name = self.referee.unused("c", self.claim)
        template = op("*", Var(name), shape)
        claim = concluding(self.claim, Compare((self.expression, template), (relation,)))
        search = Sharpener(claim, name, self.referee, growth.direction)
        if not (peak := search.summit()) or search.is_hopeless(peak):
            return False
        constants = [form for form in search.closed_forms(peak) if cost(form) < 22]
        if abs(peak.level) > 1e-20:
            constants += [search.land.decimal_above(peak.level, digits) for digits in (4, 2)]
        for constant in dict.fromkeys(constants):
            bound = growth.written(children(search.with_constant(constant).conclusion)[1], constant)
            if bound == ZERO and free_variables(shape):
                return False
            if (additions(bound), cost(bound)) != (additions(self.expression), cost(self.expression)) and self._confirm(
                bound, relation, 0.4
            ):
                return True
        return False
