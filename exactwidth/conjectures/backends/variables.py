"""Deciding what is left of a case once its distances are filled in: a claim about the free variables alone.

Many cases leave the same claim, so each is decided once: by its breakpoints if it is piecewise linear in one variable,
else by Z3, else by the prover. If all three fail it was only sampled, and the search says so.
"""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction

from exactwidth.conjectures.backends.probes import probes, simpler
from exactwidth.conjectures.backends.reference import Reference
from exactwidth.conjectures.backends.smt import Solver, Unsupported
from exactwidth.conjectures.backends.smt_terms import Compiler
from exactwidth.conjectures.language.cases import BREAKPOINTS, PROVER, SAMPLED, SOLVER, Case
from exactwidth.conjectures.language.conjecture import Conjecture
from exactwidth.conjectures.values import (
    UNDEFINED,
    Value,
    as_statement,
    as_term,
    enclosure,
    in_notation,
    settle,
)
from proofs_check.api.values import Undecided
from proofs_check.deadline import Deadline, OutOfTime
from proofs_check.kernel.terms import Claim, Op, Term, Var, free_variables, substitute, subterms

Values = Mapping[str, Fraction | Term]

_SOLVER_EFFORT = 1_000_000
_SOLVER_FAILURES = 3
_SECONDS_A_CLAIM = 3
_REMEMBERED = 100_000


@dataclass(frozen=True)
class Decision:
    #: Whether some values meet the hypotheses, and how many of the probes do.
    admissible: bool = False
    samples: int = 0
    method: str | None = None
    undecided: bool = False
    refutation: Values | None = None
    undefined: Values | None = None
    tightest: tuple[Fraction, Values] | None = None


@dataclass
class Decider:
    """Decides the claims that one search leaves, on one thread. Z3 and the prover may use `patience` seconds in all."""

    conjecture: Conjecture
    patience: float
    _decided: dict[tuple[Value, ...], Decision] = field(default_factory=dict)
    _solver: Solver | None = None
    _solver_failures: int = 0
    _prover_failed: bool = False

    def decide(self, given: Value, conclusion: Value, slack: Value, deadline: Deadline) -> Decision:
        if given is False:
            return Decision()
        if len(self._decided) > _REMEMBERED:
            self._decided.clear()
        if (key := (given, conclusion, slack)) not in self._decided:
            claim = Claim(as_statement(conclusion), (as_statement(given),))
            self._decided[key] = self._decide(claim, as_term(slack), deadline)
        return self._decided[key]

    def _decide(self, claim: Claim, slack: Term, deadline: Deadline) -> Decision:
        points, complete = probes((*claim.given, claim.conclusion), self.conjecture.is_integer, deadline)
        seen, doubts = Decision(), 0
        for point in points:
            deadline.check()
            at = Reference(Case(values=point), deadline)
            outcome = at.outcome(claim.given, claim.conclusion)
            doubts += outcome == "undecided"
            seen = _noted(seen, outcome, point, _slack_at(at, slack) if outcome == "holds" else None)
        if seen.refutation is not None or (not doubts and (complete or points == [{}])):
            return replace(seen, method=BREAKPOINTS if complete else None)
        start = time.monotonic()
        decided = self._by_solver(claim, seen, deadline) or self._by_prover(claim, seen, deadline)
        self.patience -= time.monotonic() - start
        deadline.check()  # An attempt that the time limit cut short must not pass for a failure.
        return decided or replace(seen, method=SAMPLED if points != [{}] else None, undecided=doubts == len(points))

    def _by_solver(self, claim: Claim, seen: Decision, deadline: Deadline) -> Decision | None:
        if self._solver_failures >= _SOLVER_FAILURES or self.patience <= 0:
            return None
        compiler = Compiler(self.conjecture.claim.integers, deadline)
        try:
            met = compiler.where(compiler.admissible(claim.given), True)
            truth = compiler.evaluate(claim.conclusion, {})
            goals = {
                "fails": compiler.where(truth, False),
                "undefined": compiler.where(truth, UNDEFINED),
                "holds": True,
            }
        except Unsupported:
            return None
        self._solver = self._solver or Solver()
        for wanted, goal in goals.items():
            if seen.refutation is not None or (seen.undefined is not None and wanted == "undefined"):
                continue
            if wanted == "holds" and seen.admissible:
                continue
            whole = compiler.script.join("and", (met, goal))
            try:
                brief = Deadline.after(min(deadline.check(), _SECONDS_A_CLAIM))
                answer = self._solver.solve(compiler.script, whole, brief, effort=_SOLVER_EFFORT)
            except OutOfTime:
                answer = "unknown"
            if answer == "unsat":
                continue
            if isinstance(answer, str) or (point := simplified(answer, claim, wanted, deadline)) is None:
                self._solver_failures += 1
                return None
            seen = _noted(seen, wanted, point, None)
        return replace(seen, method=SOLVER)

    def _by_prover(self, claim: Claim, seen: Decision, deadline: Deadline) -> Decision | None:
        terms = (claim.conclusion, *claim.given)
        if self._prover_failed or self.patience <= 0 or any(Op("inf") in subterms(term) for term in terms):
            return None
        from proofs_check.api.verdicts import decide

        # The entry gamma[1] is a variable here, under a name that the notation would not allow.
        names = {f"v_{number}": name for number, name in enumerate(free_variables(*terms))}
        conclusion, *given = (in_notation(substitute(term, {n: Var(v) for v, n in names.items()})) for term in terms)
        integers = tuple(alias for alias, name in names.items() if self.conjecture.is_integer(name))
        result = decide(Claim(conclusion, tuple(given), integers), min(deadline.check(), _SECONDS_A_CLAIM))
        method = SOLVER if result.evidence == "solver" else PROVER
        # A proof counts a case only if some point is known to meet its hypotheses.
        if result.verdict == "vacuous" or (result.verdict == "proved" and (seen.admissible or not names)):
            proved = result.verdict == "proved"
            return replace(seen, method=method, admissible=proved, samples=max(seen.samples, int(proved)))
        if result.verdict in ("proved", "refuted", "undefined"):
            found = (result.example_point if result.verdict == "proved" else result.point) or {}
            point = {name: _exact(found[Var(alias)]) for alias, name in names.items() if Var(alias) in found}
            outcome = Reference(Case(values=point), deadline).outcome(claim.given, claim.conclusion)
            if outcome in ("holds", "fails", "undefined"):
                exact = result.verdict != "undefined" and (outcome == "holds") == (result.verdict == "proved")
                return replace(_noted(seen, outcome, point, None), method=method if exact else SAMPLED)
        self._prover_failed = True
        return None


def _exact(term: Term) -> Fraction | Term:
    return value if isinstance(value := settle(term), Fraction) else term


def _noted(seen: Decision, outcome: str, point: Values, slack: Fraction | None) -> Decision:
    if outcome in ("inadmissible", "undecided"):
        return seen
    tighter = slack is not None and (seen.tightest is None or slack < seen.tightest[0])
    return Decision(
        admissible=True,
        samples=seen.samples + 1,
        refutation=point if outcome == "fails" and seen.refutation is None else seen.refutation,
        undefined=point if outcome == "undefined" and seen.undefined is None else seen.undefined,
        tightest=(slack, point) if slack is not None and tighter else seen.tightest,
    )


def _slack_at(at: Reference, slack: Term) -> Fraction | None:
    try:
        bounds = enclosure(at.value(slack, {}))
    except Undecided:
        return None
    return None if bounds is None else bounds[0]


def simplified(point: Mapping[str, Fraction], claim: Claim, wanted: str, deadline: Deadline) -> Values | None:
    """The simplest values near a solver's at which a claim about numbers has the wanted outcome, if it has it there."""
    case = simplest_values(Case(values=point), tuple(point), claim, wanted, deadline)
    return None if case is None else case.values


def simplest_values(
    case: Case, names: tuple[str, ...], claim: Claim, wanted: str, deadline: Deadline, empty_classes: str = "forbid"
) -> Case | None:
    """The case with simpler values for these variables and the same outcome; None if that is not the wanted one."""

    def keeps(other: Case) -> bool:
        deadline.check()
        return Reference(other, deadline, empty_classes).outcome(claim.given, claim.conclusion) == wanted

    if not keeps(case):
        return None
    for name in names:
        if isinstance(value := case.values.get(name), Fraction):
            # A simpler number never has a greater denominator, so an integer stays one.
            others = (replace(case, values={**case.values, name: other}) for other in simpler(value))
            case = next(filter(keeps, others), case)
    return case
