"""The best value over one variable; failing that, a good choice and the bound that it gives."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace

from proofs_check.algebra.answers import Proof
from proofs_check.algebra.confirmation import Referee
from proofs_check.algebra.deriving.answers import Optimum
from proofs_check.algebra.deriving.balancing import balanced_choices
from proofs_check.algebra.deriving.problems import Problem
from proofs_check.algebra.quantities import INSIDE, opened
from proofs_check.expressions.statements import (
    ZERO,
    assuming,
    compare,
    concluding,
    has_value,
    needs,
    negation,
    op,
    variables,
)
from proofs_check.kernel.sorts import is_scalar
from proofs_check.kernel.terms import Op, Term, Var, children, rational
from proofs_check.notation import to_plain
from proofs_check.prover.analysis.extremes import Candidate, best_candidate
from proofs_check.prover.analysis.values import closed

_CHOICES = 3  # balanced choices that are offered to the prover
_SHARE = 0.45  # of the time that is left, for one proof


def answer(blank: Optimum, referee: Referee) -> Optimum:
    claim = referee.hide(opened(blank.claim, blank.variable, referee), blank.variable)
    if vacuous := referee.if_vacuous(blank, claim):
        return vacuous
    if not is_scalar(claim) or referee.sets_aside(blank.variable):  # No choice would be tested against those.
        return replace(blank, reason=INSIDE.format(blank.variable))
    return Optimiser(Problem.of(claim, blank.variable, blank.least), blank, referee).run()


class Optimiser:
    def __init__(self, problem: Problem, blank: Optimum, referee: Referee) -> None:
        self.problem, self.blank, self.referee = problem, blank, referee
        self.word = "minimum" if problem.least else "maximum"

    def run(self) -> Optimum:
        problem = self.problem
        if missing := [need for need in needs(problem.body) if not problem.inside.seems_true(need)]:
            mend = self._mend() or "; give that as a hypothesis"
            return self._unknown(f"it has no value unless {self._text(missing[0])}{mend}")
        best = self._best(problem)
        if best and best.approach is not None and not problem.whole:
            return self._approached(best)
        attempts = itertools.chain(
            self._whole_numbers(best) if problem.whole else self._attained(best),
            itertools.starmap(self._bounded, itertools.islice(balanced_choices(problem), _CHOICES)),
        )
        return next(filter(None, attempts), None) or self._explained(best)

    def _text(self, term: Term) -> str:
        return to_plain(self.referee.shown(term))

    def _unknown(self, reason: str) -> Optimum:
        return replace(self.blank, reason=reason)

    def _best(self, problem: Problem) -> Candidate | None:
        return best_candidate(problem.binder, problem.points, closed)

    def _found(self, value: Term, place: Term, proofs: tuple[Proof, ...], reason: str | None = None) -> Optimum:
        shown = self.referee.shown
        found = replace(self.blank, verdict="proved", term=shown(value), place=shown(place), proofs=proofs)
        self.referee.announce(found := replace(found, exact=reason is None, reason=reason))
        return found

    def _attained(self, best: Candidate | None) -> Iterator[Optimum | None]:
        """At one place; or at one of two, as the best point of a wider range is inside this one or not."""
        problem = self.problem
        if best:
            yield self._piecewise([(problem, problem.tidy(best.value), problem.tidy(best.place))])
        for limit in problem.limits:
            wider = replace(problem, limits=tuple(each for each in problem.limits if each != limit))
            if best or not (free := self._best(wider)) or free.approach is not None:
                continue
            test = problem.at(limit, place := problem.tidy(free.place))
            inside, outside = problem.assuming(test), problem.assuming(negation(test))
            if (edge := self._best(outside)) and edge.approach is None:
                pieces = [(inside, problem.tidy(free.value), place), (outside, problem.tidy(edge.value), edge.place)]
                yield self._piecewise(pieces, test)

    def _piecewise(self, pieces: list[tuple[Problem, Term, Term]], test: Term | None = None) -> Optimum | None:
        taken = [claim for problem, value, place in pieces for claim in problem.takes(place, "==", value)]
        taken += [concluding(self.problem.parameters, has_value(test))] if test else []
        if (proofs := self.referee.proofs(taken, _SHARE)) is None:
            return None
        _, value, place = pieces[0]
        if test:
            value, place = Op("if", (test, value, pieces[1][1])), Op("if", (test, place, pieces[1][2]))
            joined = (Op(name, (pieces[0][2], pieces[1][2])) for name in ("min", "max"))
            for simpler in (each for each in joined if self.problem.points.sign(op("-", each, place)) == 0):
                if same := self.referee.proof(concluding(self.problem.parameters, compare(simpler, "==", place))):
                    place, proofs = simpler, (*proofs, same)
        known = self._found(value, place, proofs, f"it seems to be the {self.word}, but that was not proved")
        converse = self.referee.proofs([problem.never_beyond(value) for problem, value, _ in pieces], 2 * _SHARE)
        return known if converse is None else self._found(value, place, proofs + converse)

    def _whole_numbers(self, best: Candidate | None) -> Iterator[Optimum | None]:
        """The integer on either side of the best real number, if the same one is best for all parameters."""
        problem = self.problem
        if best and best.approach is None:
            for name in ("floor", "ceil"):
                place = problem.tidy(op(name, best.place))
                value = problem.tidy(problem.at(problem.body, place))
                if problem.admits(place) and self.referee.witness(problem.never_beyond(value), 0.1) is None:
                    yield self._piecewise([(problem, value, place)])

    def _bounded(self, value: Term, place: Term) -> Optimum | None:
        problem = self.problem
        if (
            proofs := self.referee.proofs(problem.takes(place, "<=" if problem.least else ">=", value), _SHARE)
        ) is None:
            return None
        cause = f"{problem.name} is an integer" if problem.whole else f"no closed form of the {self.word} was found"
        return self._found(value, place, proofs, f"{cause}, so this choice balances the terms")

    def _way(self, approach: Term) -> str:
        end = self._text(children(approach)[0]).replace("infinity()", "infinity")
        return f"as {self.problem.name} tends to {end}"

    def _approached(self, best: Candidate) -> Optimum:
        """No value is best if each is worse than a limit of values."""
        problem, value = self.problem, self.problem.tidy(best.value)
        assert best.approach is not None
        how = f"it approaches {self._text(value)} {self._way(best.approach)}, and never gets there"
        known = replace(self._unknown(f"it seems to have no {self.word}: {how}"), limit=self.referee.shown(value))
        self.referee.announce(known)
        strictly = concluding(problem.claim, compare(problem.body, ">" if problem.least else "<", value))
        tight = concluding(problem.parameters, compare(problem.binder, "==", value))
        if proofs := self.referee.proofs([strictly, tight], _SHARE):
            return replace(known, verdict="refuted", reason=f"it has no {self.word}: {how}", proofs=proofs)
        return known

    def _explained(self, best: Candidate | None) -> Optimum:
        problem = self.problem
        if best:
            return self._unknown(f"the {self.word} seems to be {self._text(best.value)}, but nothing was proved")
        mend = self._mend()
        for approach in problem.ends():
            if self._runs_away(approach):
                trend = "falls" if problem.least else "grows"
                cause = f"for some values it {trend} without bound {self._way(approach)}"
                cause = cause if len(variables(problem.claim)) > 1 else cause.removeprefix("for some values ")
                return self._unknown(f"it seems to have no {self.word}: {cause}{mend}")
        return self._unknown(f"no {self.word} in closed form was found, and no choice that balances the terms{mend}")

    def _mend(self) -> str:
        """The signs that authors leave unsaid, if those seem to help."""
        problem = self.problem
        signs = [compare(Var(name), ">", ZERO) for name in variables(problem.claim)]
        signs = [sign for sign in signs if not problem.inside.seems_true(sign)]
        best = self._best(Problem.of(assuming(problem.claim, *signs), problem.name, problem.least)) if signs else None
        if best is None or best.approach is not None:
            return ""
        return f"; it seems to have a {self.word} given {', '.join(map(self._text, signs))}"

    def _runs_away(self, approach: Term) -> bool:
        """Whether the values keep improving, by steps that do not shrink, at ever closer points."""
        problem, columns = self.problem, []
        for exponent in (20, 40, 60):
            place = problem.near(approach, op("^", rational(10), rational(exponent)))
            columns.append([float(x) * (1 if problem.least else -1) for x in problem.values_at(place)])
        return any(c < b < a and b - c > 0.9 * (a - b) for a, b, c in zip(*columns, strict=False))
