"""Taking turns between refuting and proving, so that an ordinary claim is decided at once whether it is true or false.

This runs inside the worker. Whatever is known is reported as it is found, because the worker may be killed at any time.
"""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import TypeVar

from proofs_check.deadline import Deadline
from proofs_check.errors import guarded
from proofs_check.expressions import finite_scope
from proofs_check.kernel.evaluation import Judgement, TooLarge, judge, narrow, value
from proofs_check.kernel.sorts import is_scalar
from proofs_check.kernel.terms import Bind, Claim, Op, Term, Var, free_variables, rational, subterms
from proofs_check.notation import to_plain
from proofs_check.notation.printers.spellings import in_glyphs
from proofs_check.prover import Attempt, find_proof
from proofs_check.results import Result
from proofs_check.runtime import worker
from proofs_check.runtime.explicit import doubtful_assumption
from proofs_check.runtime.sides import sides_at
from proofs_check.runtime.witnesses import ABSURD, Witness, WitnessSearch, example_search, find_witness

T = TypeVar("T")

#: Most false claims fall to a glance, in processor seconds, and so never wait for the prover.
_GLANCE, _GLANCE_TURN, _GLANCE_SHARE = 0.06, 0.015, 1 / 12
#: The prover's share of the time limit. It gets less of a short one, since the refuter needs a fixed time to warm up.
_PROVER_SHARE, _PROVER_SHARE_OF_SHORT, _SHORT = 0.72, 0.62, 3
#: Its first turn, in seconds, settles most true claims. The turns then grow, and a short remainder joins the last.
_FIRST_TURN, _GROWTH, _LAST_TURN = 0.7, 8, 3
#: The search beyond scalars starts its round afresh in each turn, so its first may be this share of the limit, or 3 s.
_FIRST_SHARE, _LONGEST_FIRST_TURN = 0.2, 3
_REFUTER_SHARE = 0.08  # between two turns of the prover
_MOST_OF_THE_REST = 0.8  # for any one search, so that the last one has time too
#: With `up_to`, a proof and a counterexample each get a share, but at most so many seconds, before the cases.
_BEFORE_CASES = ((0.06, 0.5), (0.02, 0.15))
_BEYOND_REACH = 1.5  # seconds for a claim with a number that cannot be evaluated


def _is_too_large(term: Term) -> bool:
    if not (isinstance(term, Op) and term.name in ("^", "exp", "factorial") and finite_scope.is_closed(term)):
        return False
    try:
        if not any(isinstance(part, Bind) for part in subterms(term)):
            narrow(value(term), 1)
    except ArithmeticError as error:
        return isinstance(error, TooLarge)
    return False


def _unrealisable(claim: Claim) -> str:
    spellings = dict(claim.spellings)
    if "guess" in claim.standard:
        return f"it fails under the guess that {in_glyphs(spellings['guess'])}, but it may be meant otherwise"
    names = ", ".join(re.sub(r"#\d+", "·", in_glyphs(spellings.get(name, name))) for name in claim.standard)
    return f"it fails only if {names} may be any function, and a counterexample may need a value that cannot occur"


class Schedule:
    def __init__(self, claim: Claim, seconds: float, limits: Mapping[str, int], proving: bool = True) -> None:
        self.claim, self.seconds, self.limits, self.proving = claim, seconds, limits, proving
        self.deadline = Deadline.after(seconds - min(0.03 + seconds / 100, seconds / 5))
        self.refuter = WitnessSearch(claim, self.deadline, self.found)
        self.known = Result("unknown", claim, reason=worker.OUT_OF_TIME)
        self.methods: dict[str, None] = {}

    def left(self) -> float:
        return self.deadline.left()

    def note(self, result: Result) -> None:
        self.known = result
        worker.report(result)

    def run(self) -> Result:
        total = self.seconds
        if (is_scalar(self.claim) and (self.evaluate() or self.is_beyond_reach())) or self.glance():
            return self.known
        proving, refuting = (min(share * total, most) for share, most in _BEFORE_CASES)
        if self.limits and (
            self.prove(proving) or self.refute(refuting) or self.check_scope(_MOST_OF_THE_REST * self.left())
        ):
            return self.known
        if self.known.verdict == "checked":
            if not self.limits:
                self.prove(self.left())
            return self.known
        share = (_PROVER_SHARE if total > _SHORT else _PROVER_SHARE_OF_SHORT) * total
        share, turn = min(share, _MOST_OF_THE_REST * self.left()), _FIRST_TURN
        if not is_scalar(self.claim):
            turn = min(max(turn, _FIRST_SHARE * total), _LONGEST_FIRST_TURN)
        while share > 0:  # Each turn of the prover goes on from where the last stopped.
            turn = share if share < _LAST_TURN * turn else turn
            if self.prove(turn) or (turn < share and self.refute(min(turn, _REFUTER_SHARE * total))):
                return self.known
            share, turn = share - turn, _GROWTH * turn
        if not self.refute(self.left() - min(0.03 * total, 0.1)):
            self.give_up()
        return self.known

    def guarded(self, search: Callable[[], T]) -> T | None:
        return guarded(search, lambda e: self.methods.setdefault(f"a search that broke off with {type(e).__name__}"))

    def is_beyond_reach(self) -> bool:
        """A number such as 9^9^9^9 defeats both searches. Try the plainest points, and then cut the searches short."""
        terms = (self.claim.conclusion, *self.claim.given)
        if (giant := next(filter(_is_too_large, (part for term in terms for part in subterms(term))), None)) is None:
            return False
        for n in (0, 1, 2, -1):
            if self.settles({Var(name): rational(n) for name in free_variables(*terms)}):
                return True
        self.deadline = min(self.deadline, Deadline.after(_BEYOND_REACH))
        self.note(replace(self.known, reason=f"{to_plain(giant)} is too large to evaluate"))
        return False

    def settles(self, point: dict[Term, Term], judgement: Judgement | None = None) -> bool:
        """Whether the point is a witness."""
        if not is_scalar(self.claim):
            return False
        judgement = judgement or judge(self.claim, point)
        if judgement.outcome in ("fails", "undefined"):
            self.found(Witness.at(self.claim, point, judgement, final=True))
        return judgement.outcome in ("fails", "undefined")

    def evaluate(self) -> bool:
        """A claim with no unknowns has a single case. If it holds, that is known even if no proof follows."""
        if finite_scope.is_closed(self.claim.conclusion, *self.claim.given):
            judgement = judge(self.claim, {})
            if self.settles({}, judgement):
                return True
            self.refuter.stop()
            if judgement.outcome == "holds":
                scope = "the only case, by exact evaluation"
                self.note(Result("checked", self.claim, "evaluation", scope=scope, cases=1))
            elif judgement.outcome == "undecided":
                self.note(replace(self.known, reason=judgement.reason))
        return False

    def found(self, witness: Witness) -> None:
        if self.claim.standard:  # No proof exists either, since a proof would hold for these values too.
            self.note(Result("unknown", self.claim, reason=_unrealisable(self.claim)))
        else:
            self.note(Result(claim=self.claim, **vars(witness)))

    def refute(self, seconds: float) -> bool:
        finding = self.guarded(lambda: self.refuter.run(seconds)) or self.refuter.best
        if finding:
            self.found(finding)
        elif self.known.verdict == "unknown":
            self.note(replace(self.known, tried=self.tried()))
        return finding is not None

    def glance(self) -> bool:
        """A first look for a witness. It counts processor time, so that a busy machine does not cut it short."""
        enough, stop = time.process_time() + _GLANCE, time.monotonic() + _GLANCE_SHARE * self.seconds
        while time.process_time() < enough and time.monotonic() < stop and not self.refuter.exhausted:
            if self.refute(_GLANCE_TURN):
                return True
        return False

    def attempt(self, claim: Claim, seconds: float) -> Attempt | None:
        seconds = min(seconds, self.left())
        if not self.proving or seconds <= 0:
            return None
        if not (attempt := self.guarded(lambda: find_proof(claim, seconds))):
            return None
        self.methods.update(dict.fromkeys(attempt.tried))
        return attempt if attempt.verdict != "unknown" else None

    def prove(self, seconds: float) -> bool:
        if not (proof := self.attempt(self.claim, seconds)):
            return False
        if proof.verdict == "vacuous":
            self.note(Result("vacuous", self.claim, proof.evidence, proof.certificate))
            return True
        proved = Result("proved", self.claim, proof.evidence, proof.certificate, existence=proof.assumes)
        if not (self.claim.given or proof.assumes):
            self.note(replace(proved, example_point={}))
            return True
        if proof.assumes and (doubtful := self.guarded(partial(doubtful_assumption, self.claim))):
            reason = f"it follows if {to_plain(doubtful)} and the rest exist, but no example shows that they can"
            self.note(Result("unknown", self.claim, reason=reason))
        else:
            self.note(replace(proved, reason="no point that meets the hypotheses was found"))
        # What the conclusion writes is assumed to exist, and that too may be impossible.
        absurd = replace(self.claim, conclusion=Op("and", (ABSURD, self.claim.conclusion)) if proof.assumes else ABSURD)
        examples = example_search(self.claim, self.deadline, with_conclusion=bool(proof.assumes))
        names = free_variables(self.claim.conclusion, *self.claim.given)  # A given order brings more.
        for seconds in (0.03, 0.3, 0.1 * self.seconds):
            if example := self.guarded(partial(examples.run, min(seconds, self.left() / 3))):
                own = {x: value for x, value in example.point.items() if not isinstance(x, Var) or x.name in names}
                self.note(replace(proved, example_point=own, model=example.model))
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
            if is_scalar(case) and finite_scope.is_closed(case.conclusion, *case.given):
                outcome = judge(case, {}).outcome
            elif proof := self.attempt(case, left / 2):
                outcome = "holds" if proof.verdict == "proved" else "inadmissible"
                evidence = "solver" if "solver" in (evidence, proof.evidence) else "certificate"
            else:
                finding, outcome = self.guarded(partial(find_witness, case, min(left / 4, 1))), "undecided"
                values.update(finding.point if finding else {})
            if outcome in ("holds", "inadmissible"):
                count += outcome == "holds"
                continue
            if self.settles(values):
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
        if self.known.reason == worker.OUT_OF_TIME:
            seen = self.refuter.has_seen_admissible() or self.refuter.exhausted or not self.claim.given
            reason = "no proof and no counterexample was found"
            self.known = replace(
                self.known, reason=reason if seen else f"{reason}, nor a point that meets the hypotheses"
            )
        self.note(replace(self.known, tried=self.tried()))
        if point := self.guarded(self.refuter.tightest):
            self.note(replace(self.known, tightest_point=point, sides=sides_at(self.claim.conclusion, point)))
