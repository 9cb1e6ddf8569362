"""The search for a witness to any claim: at a point for a scalar claim, and on a finite model for any other."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal

from proofs_check.deadline import Deadline
from proofs_check.expressions.building import tidy
from proofs_check.kernel.analysis.orders import Constants, is_asymptotic, links, orders, plain
from proofs_check.kernel.analysis.paths import parameter
from proofs_check.kernel.evaluation import Judgement, judge
from proofs_check.kernel.sorts import is_scalar
from proofs_check.kernel.terms import Bind, Call, Claim, Compare, Op, Term, free_variables, rational, subterms
from proofs_check.notation import to_plain, to_unicode
from proofs_check.notation.claims import flat_names
from proofs_check.prover import find_proof
from proofs_check.prover.analysis.values import closed_forms
from proofs_check.prover.asymptotics import PathSearch, Refutation
from proofs_check.refute.models.refuter import Counterexample, ModelRefuter
from proofs_check.refute.refuter import Refuter
from proofs_check.results import Sides, Values, written_point
from proofs_check.runtime.explicit import ExplicitSearch, Failure, is_explicit
from proofs_check.runtime.sides import sides_at

ABSURD = Compare((rational(0), rational(1)), (">",))
_FAR_ENOUGH = 1000  # An example has its large variables beyond any threshold that a proof takes.
_EXAMPLE_SHRINKING = 20_000  # An example need not be as simple as a counterexample.


@dataclass(frozen=True)
class Witness:
    """Where a claim is false, or has no value. The fields are those of a `Result`."""

    verdict: Literal["refuted", "undefined"]
    point: Values
    model: Mapping[str, str] = field(default_factory=dict)
    sides: Sides | None = None
    reason: str | None = None
    quantities: Mapping[str, str] = field(default_factory=dict)
    certificate: dict[str, Any] | None = None

    @staticmethod
    def at(claim: Claim, point: Values, judgement: Judgement, final: bool = False) -> Witness:
        """The sides take time to work out, so only a final witness has them."""
        if judgement.culprit:
            reason = f"{to_plain(judgement.culprit)} has no value: {judgement.reason}"
            return Witness("undefined", point, reason=reason)
        return Witness("refuted", point, sides=sides_at(claim.conclusion, point) if final else None)

    @staticmethod
    def on(claim: Claim, found: Counterexample) -> Witness:
        links = claim.conclusion.links() if isinstance(claim.conclusion, Compare) else ()
        sides = next(filter(None, (_failing_sides(link, found) for link in links)), None)
        quantities = {}
        for name, term in flat_names(claim).items():
            with suppress(ArithmeticError):
                if (value := found.value(term)) is not None:
                    quantities[name] = to_plain(tidy(value))
        return Witness("refuted", found.description.numbers, found.description.others, sides, quantities=quantities)

    @staticmethod
    def of(claim: Claim, failure: Failure) -> Witness:
        if failure.infinite:
            shown = to_unicode(failure.infinite, dict(claim.spellings))
            return Witness("undefined", failure.point, reason=f"{shown} has no value: it diverges")
        is_one_link = isinstance(claim.conclusion, Compare) and len(claim.conclusion.sides) == 2
        sides = sides_at(failure.simpler, {}) if failure.simpler and is_one_link else None
        return Witness("refuted", failure.point, sides=sides and replace(sides, link=claim.conclusion))

    @staticmethod
    def along(claim: Claim, found: Refutation) -> Witness:
        values, t = found.path.values, parameter(claim)
        moves = any(t in free_variables(value) for value in values.values())
        what = "no constant serves" if orders(list(links(claim.conclusion))[found.path.link]) else "it fails"
        reason = f"{what} as {t} tends to infinity" if moves else f"{what} there"
        return Witness("refuted", values, reason=reason, certificate=found.certificate)

    def written(self) -> dict[str, str]:
        return written_point(self.point, self.model) or {}


def _failing_sides(link: Compare, found: Counterexample) -> Sides | None:
    left, right = map(found.value, link.sides)
    if (
        left is None
        or right is None
        or judge(Claim(closed := replace(link, sides=(left, right))), {}).outcome != "fails"
    ):
        return None
    return (sides := sides_at(closed, {})) and replace(sides, link=link)


def _closed_form(term: Term) -> Term:
    return closed_forms(Claim(term)).conclusion


def _is_proved(statement: Term, seconds: float) -> bool:
    attempt = find_proof(Claim(statement), seconds)
    return attempt.verdict == "proved"


def _calls_under_a_binder(claim: Claim) -> bool:
    binders = (part for term in (claim.conclusion, *claim.given) for part in subterms(term) if isinstance(part, Bind))
    return any(isinstance(part, Call) for binder in binders for part in subterms(binder))


class WitnessSearch:
    """It can be run for a while and taken up again. `announce` hears of each better witness."""

    def __init__(
        self, claim: Claim, deadline: Deadline, announce: Callable[[Witness], object] = id, shrinking: int = 300_000
    ) -> None:
        self.claim, self.announce = claim, announce
        self.best: Witness | None = None
        self.points: Refuter | None = None
        self.models: ModelRefuter | None = None
        self.paths: PathSearch | None = None
        self.explicit: ExplicitSearch | None = None
        if is_asymptotic(claim):
            self.paths = PathSearch(claim, deadline, find_proof)
            return
        if is_explicit(claim):
            self.explicit = ExplicitSearch(claim, deadline)
        if is_scalar(claim):
            self.points = Refuter(claim, deadline, lambda f: self._found(f.point, f.judgement), shrinking=shrinking)
        if not self.points or _calls_under_a_binder(claim):  # Tables of a function soon outgrow the scalar refuter.
            self.models = ModelRefuter(claim, deadline, _is_proved, _closed_form)

    def _found(self, point: Values, judgement: Judgement, final: bool = False) -> None:
        self.best = Witness.at(self.claim, point, judgement, final)
        self.announce(self.best)

    @property
    def exhausted(self) -> bool:
        return all(search.exhausted for search in (self.points, self.models, self.paths, self.explicit) if search)

    def stop(self) -> None:
        self.points = self.models = self.paths = self.explicit = None

    def run(self, seconds: float) -> Witness | None:
        share = seconds / 2 if self.models and (self.points or self.explicit) else seconds
        if self.paths and (refutation := self.paths.run(seconds)):
            self.best = Witness.along(self.claim, refutation)
        elif self.explicit and (failure := self.explicit.run(share)):
            self.best = Witness.of(self.claim, failure)
        elif self.points and (finding := self.points.run(share)):
            self._found(finding.point, finding.judgement, final=True)
        elif self.models and (found := self.models.run(share)):
            self.best = Witness.on(self.claim, found)
        return self.best

    def has_seen_admissible(self) -> bool:
        return not self.points or self.points.has_seen_admissible()

    def tried(self) -> tuple[str, ...]:
        models = (f"{self.models.models:,} small models",) if self.models and self.models.models else ()
        return (*(self.points.tried() if self.points else ()), *models)

    def tightest(self) -> Values | None:
        return self.points.tightest() if self.points else None


def example_search(claim: Claim, deadline: Deadline, with_conclusion: bool = False) -> WitnessSearch:
    """For a point that meets the hypotheses; and perhaps the conclusion, so that all that it writes exists there."""
    conclusion = Op("not", (claim.conclusion,)) if with_conclusion else ABSURD
    if is_asymptotic(claim):
        claim = plain(replace(claim, conclusion=ABSURD), Constants(threshold=Fraction(_FAR_ENOUGH)))
        conclusion = ABSURD
    return WitnessSearch(replace(claim, conclusion=conclusion), deadline, shrinking=_EXAMPLE_SHRINKING)


def find_witness(claim: Claim, seconds: float) -> Witness | None:
    """The simplest witness found in the time, in this process. It takes no account of `claim.standard`."""
    return WitnessSearch(claim, Deadline.after(seconds)).run(seconds)


def find_example(claim: Claim, seconds: float) -> Witness | None:
    """A point or a model that meets the hypotheses, found in this process."""
    return example_search(claim, Deadline.after(seconds)).run(seconds)
