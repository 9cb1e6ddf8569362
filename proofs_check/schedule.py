"""Taking turns between refuting and proving, so that an ordinary claim is decided at once whether it is true or false.

This runs inside the worker. Whatever is known is reported as it is found, because the worker may be killed at any time.
"""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import replace

from proofs_check import finite_scope, worker
from proofs_check.kernel.evaluation import judge
from proofs_check.kernel.terms import Claim, Compare, Term, Var, rational
from proofs_check.notation import to_plain
from proofs_check.refute import Finding, Refuter, find_counterexample
from proofs_check.results import Result
from proofs_check.search import Attempt, find_proof
from proofs_check.sides import sides_at

_ABSURD = Compare((rational(0), rational(1)), (">",))


class Schedule:
    def __init__(self, claim: Claim, seconds: float, limits: Mapping[str, int], proving: bool = True) -> None:
        self.claim, self.seconds, self.limits, self.proving = claim, seconds, limits, proving
        self.deadline = time.monotonic() + seconds - min(0.03 + seconds / 100, seconds / 5)
        self.refuter = Refuter(claim, self.deadline, self.found)
        self.known = Result("unknown", claim, reason="the time limit was reached")
        self.methods: dict[str, None] = {}

    def left(self) -> float:
        return self.deadline - time.monotonic()

    def note(self, result: Result) -> None:
        self.known = result
        worker.report(result)

    def run(self) -> Result:
        total = self.seconds
        first = min(0.62 * total, max(0.7, 0.08 * total))
        second = 0.62 * total - first
        if self.evaluate() or self.refute(min(0.05, total / 12)):
            return self.known
        if self.limits and (
            self.prove(0.06 * total) or self.refute(0.02 * total) or self.check_scope(0.8 * self.left())
        ):
            return self.known
        if self.known.verdict == "checked":
            if not self.limits:
                self.prove(self.left())
            return self.known
        if self.prove(first) or self.refute(min(0.08 * total, 2)):
            return self.known
        if second > 1.5 * first and self.prove(min(second, 0.8 * self.left())):
            return self.known
        if not self.refute(self.left() - min(0.03 * total, 0.1)):
            self.give_up()
        return self.known

    def evaluate(self) -> bool:
        """A claim with no unknowns has a single case. If it holds, that is known even if no proof follows."""
        if finite_scope.is_closed(self.claim.conclusion, *self.claim.given):
            judgement = judge(self.claim, {})
            if judgement.outcome in ("fails", "undefined"):
                self.found(Finding("refuted" if judgement.outcome == "fails" else "undefined", {}, judgement), True)
                return True
            self.refuter.exhausted = True
            if judgement.outcome == "holds":
                scope = "the only case, by exact evaluation"
                self.note(Result("checked", self.claim, "evaluation", scope=scope, cases=1))
            elif judgement.outcome == "undecided":
                self.note(replace(self.known, reason=judgement.reason))
        return False

    def found(self, finding: Finding, final: bool = False) -> None:
        culprit = finding.judgement.culprit
        reason = f"{to_plain(culprit)} has no value: {finding.judgement.reason}" if culprit else None
        self.note(Result(finding.verdict, self.claim, point=finding.point, reason=reason))
        if final and finding.verdict == "refuted":
            self.note(replace(self.known, sides=sides_at(self.claim.conclusion, finding.point)))

    def refute(self, seconds: float) -> bool:
        finding = self.refuter.run(seconds)
        if finding:
            self.found(finding, True)
        elif self.known.verdict == "unknown":
            self.note(replace(self.known, tried=self.tried()))
        return finding is not None

    def attempt(self, claim: Claim, seconds: float) -> Attempt | None:
        seconds = min(seconds, self.left())
        if not self.proving or seconds <= 0:
            return None
        try:
            attempt = find_proof(claim, seconds)
        except MemoryError:
            raise
        except Exception as error:  # A fault in an untrusted search costs its answer, and no more.
            self.methods[f"proof search, which failed with {type(error).__name__}"] = None
            return None
        self.methods.update(dict.fromkeys(attempt.tried))
        return attempt if attempt.verdict != "unknown" else None

    def prove(self, seconds: float) -> bool:
        if not (proof := self.attempt(self.claim, seconds)):
            return False
        if proof.verdict == "vacuous":
            self.note(Result("vacuous", self.claim, proof.evidence, proof.certificate))
            return True
        proved = Result("proved", self.claim, proof.evidence, proof.certificate)
        if not self.claim.given:
            self.note(replace(proved, example_point={}))
            return True
        self.note(replace(proved, reason="no point that meets the hypotheses was found"))
        absurd = replace(self.claim, conclusion=_ABSURD)
        examples = Refuter(absurd, self.deadline)
        for seconds in (0.03, 0.5, 0.3 * self.left()):
            if example := examples.run(min(seconds, self.left() / 3)):
                self.note(replace(proved, example_point=example.point))
                break
            if contradiction := self.attempt(absurd, min(2 * seconds + 0.2, self.left() / 2)):
                self.note(Result("vacuous", self.claim, contradiction.evidence, contradiction.certificate))
                break
        return True

    def check_scope(self, seconds: float) -> bool:
        """Decide each case within the limits. It is True if one of them settles the whole claim."""
        if not self.limits:
            return False
        stop, count, evidence = time.monotonic() + seconds, 0, "evaluation"
        scope = finite_scope.describe(self.claim, self.limits)
        self.note(replace(self.known, reason=f"the time ran out before every case with {scope} was decided"))
        for chosen, case in finite_scope.cases(self.claim, self.limits):
            if (left := stop - time.monotonic()) <= 0:
                return False
            values: dict[Term, Term] = {Var(name): rational(n) for name, n in chosen.items()}
            if finite_scope.is_closed(case.conclusion, *case.given):
                outcome = judge(case, {}).outcome
            elif proof := self.attempt(case, left / 2):
                outcome = "holds" if proof.verdict == "proved" else "inadmissible"
                evidence = "solver" if "solver" in (evidence, proof.evidence) else "certificate"
            else:
                finding, outcome = find_counterexample(case, min(left / 4, 1)), "undecided"
                values.update(finding.point if finding else {})
            if outcome in ("holds", "inadmissible"):
                count += outcome == "holds"
                continue
            if (judgement := judge(self.claim, values)).outcome in ("fails", "undefined"):
                self.found(Finding("refuted" if judgement.outcome == "fails" else "undefined", values, judgement), True)
                return True
            where = ", ".join(f"{name} = {n}" for name, n in chosen.items())
            self.note(replace(self.known, reason=f"the case {where} was not decided; {count} before it hold"))
            return False
        if count:
            self.note(Result("checked", self.claim, evidence, scope=scope, cases=count))
        else:
            self.note(replace(self.known, reason=f"no case with {scope} meets the hypotheses"))
        return False

    def tried(self) -> tuple[str, ...]:
        return (*self.refuter.tried(), *self.methods)

    def give_up(self) -> None:
        if self.known.reason == "the time limit was reached":
            seen = self.refuter.has_seen_admissible() or self.refuter.exhausted or not self.claim.given
            reason = "no proof and no counterexample was found"
            self.known = replace(
                self.known, reason=reason if seen else f"{reason}, nor a point that meets the hypotheses"
            )
        self.note(replace(self.known, tried=self.tried()))
        if point := self.refuter.tightest():
            self.note(replace(self.known, tightest_point=point, sides=sides_at(self.claim.conclusion, point)))
