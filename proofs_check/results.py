"""The answer about a claim, with all that a report needs to show."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from proofs_check.kernel.analysis.orders import is_given_orders, orders
from proofs_check.kernel.terms import Claim, Term
from proofs_check.notation import reading, to_latex, to_plain

Verdict: TypeAlias = Literal["proved", "refuted", "undefined", "vacuous", "checked", "unknown"]
#: Closed terms for the variables, and for entries and calls such as `a[1]` and `N(1/6)`.
Values: TypeAlias = Mapping[Term, Term]


@dataclass(frozen=True)
class Sides:
    """One comparison of a claim at a point. `relation` is the one that holds there: <, == or >.

    `left` and `right` are exact if they are short rationals. Otherwise they are decimals that end in "...", with
    enough digits to tell them apart; `gap`, the size of their difference, is given if that would take too many.
    """

    link: Term
    left: str
    relation: str
    right: str
    gap: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "link": to_plain(self.link)}


@dataclass(frozen=True)
class Result:
    """A verdict and its grounds.

    `point` holds the witness as terms, and `sides` the comparison that fails there. `reason` says what has no value,
    why a claim is unknown, or that no point was found that meets a proved claim's hypotheses; `example_point` is such
    a point. An unknown claim has `tried`, and the `tightest_point` seen, to which `sides` then belongs.

    `model` is the rest of a witness or an example, in words: its vectors, sets, functions and random variables.
    `quantities` has the values there of what also goes by one word, such as `E_X`. `existence` lists what a proof
    takes to exist because the claim writes it.
    """

    verdict: Verdict
    claim: Claim = field(repr=False)
    evidence: str | None = None
    certificate: dict[str, Any] | None = field(default=None, repr=False)
    point: Values | None = None
    sides: Sides | None = None
    reason: str | None = None
    scope: str | None = None
    cases: int | None = None
    tried: tuple[str, ...] = ()
    tightest_point: Values | None = None
    example_point: Values | None = None
    model: Mapping[str, str] = field(default_factory=dict)
    quantities: Mapping[str, str] = field(default_factory=dict)
    existence: tuple[str, ...] = ()

    @property
    def assumes(self) -> list[str]:
        return [*self.claim.assumes, *self.existence]

    @property
    def constants(self) -> dict[str, str]:
        """Of a proved asymptotic claim: `upper` for O and ≲, `lower` for Ω, and the large variables' `threshold`."""
        if not self.certificate or "constants" not in self.certificate:
            return {}
        upper, lower, threshold, power, *_ = self.certificate["constants"]
        kinds = {order.name for order in orders(self.claim.conclusion)}
        scale = "" if not is_given_orders(self.claim) else "K" if power == "1" else f"K^{power}"
        found = {
            "upper": kinds & {"big_o", "big_theta", "lesssim"} and upper + (scale and f"*{scale}"),
            "lower": kinds & {"big_omega", "big_theta"} and lower + (scale and f"/{scale}"),
            "threshold": self.claim.large and threshold + (scale and f"*{scale}"),
        }
        return {name: value for name, value in found.items() if isinstance(value, str)}

    @property
    def warnings(self) -> list[str]:
        return list(self.claim.warnings)

    @property
    def reading(self) -> str:
        return reading(self.claim)

    @property
    def witness(self) -> dict[str, str] | None:
        return written_point(self.point, {**self.model, **self.quantities})

    @property
    def tightest(self) -> dict[str, str] | None:
        return written_point(self.tightest_point)

    @property
    def example(self) -> dict[str, str] | None:
        return written_point(self.example_point, self.model)

    def to_json(self) -> dict[str, Any]:
        keys = ("verdict", "evidence", "reading", "witness", "reason", "scope", "cases", "tightest", "example")
        data = {key: getattr(self, key) for key in (*keys, "assumes", "warnings", "constants")}
        return {**data, "sides": self.sides and self.sides.to_json(), "tried": list(self.tried)}

    def __bool__(self) -> bool:
        raise TypeError('a result is neither true nor false; test result.verdict == "proved"')

    def __repr__(self) -> str:
        at = ", ".join(f"{name} = {value}" for name, value in (self.witness or {}).items())
        return f"<{self.verdict}: {self.reading}{f'; at {at}' if at else ''}{f'; {self.scope}' if self.scope else ''}>"

    def _repr_latex_(self) -> str:
        at = r",\ ".join(f"{to_latex(name)} = {to_latex(value)}" for name, value in (self.point or {}).items())
        where = rf"\quad\text{{at }} {at}" if at else rf"\quad\text{{on {self.cases} cases}}" if self.scope else ""
        return rf"$\textbf{{{self.verdict}}}\quad {reading(self.claim, 'latex')}{where}$"


def written_point(values: Values | None, model: Mapping[str, str] | None = None) -> dict[str, str] | None:
    """Each name and value in the plain notation."""
    if values is None:
        return None
    return {**{to_plain(name): to_plain(value) for name, value in values.items()}, **(model or {})}
