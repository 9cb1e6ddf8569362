"""What `simplify`, `solve`, `sharpen` and `repair` return. Formulas are kept as terms, and read as plain text."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Self

from proofs_check.expressions.statements import FALSE, TRUE, assuming, compare, concluding, instance
from proofs_check.kernel.terms import Claim, Compare, Num, Op, Term, Var, rational
from proofs_check.notation import reading, to_latex, to_plain
from proofs_check.results import written_point

#: An estimate has at least four digits.
_ESTIMATE_ERROR = Fraction(1, 1000)


def plain_or_none(term: Term | None) -> str | None:
    return None if term is None else to_plain(term)


@dataclass(frozen=True)
class Proof:
    """A claim that the prover established. `proofs_check.verify` replays its certificate."""

    claim: Claim
    evidence: str
    certificate: dict[str, Any] | None = field(repr=False, compare=False)


@dataclass(frozen=True, kw_only=True, repr=False)
class Answer:
    """`verdict` is "proved" only if all that the answer asserts follows from `proofs`; `reason` explains any other."""

    claim: Claim
    verdict: str = "unknown"
    reason: str | None = None
    proofs: tuple[Proof, ...] = ()
    symbols: Mapping[str, Any] = field(default_factory=dict, compare=False)  # the caller's own, for `to_sympy`

    def suggestion(self) -> Claim | None:
        """What the answer offers without a proof, as a claim for the refuter."""
        return None

    def without_suggestion(self) -> Self:
        return self

    def _in_sympy(self, term: Term | None) -> Any:
        from proofs_check.notation.sympy_terms import to_sympy

        return None if term is None else to_sympy(term, self.claim.integers, self.symbols)

    @property
    def evidence(self) -> str | None:
        kinds = {proof.evidence for proof in self.proofs}
        return "solver" if "solver" in kinds else "certificate" if kinds else None

    def _json(self, *keys: str) -> dict[str, Any]:
        data = {key: getattr(self, key) for key in (*keys, "verdict", "evidence", "reason")}
        data |= {"assumes": list(self.claim.assumes), "warnings": list(self.claim.warnings)}
        return {**data, "proved": [reading(proof.claim) for proof in self.proofs]}

    def _latex(self, formula: str, remark: str = "") -> str:
        label = "" if self.verdict == "proved" else "not proved" if self.verdict == "unknown" else self.verdict
        remarks = ", ".join(filter(None, (label, remark)))
        return f"${formula}" + (rf"\quad\text{{({remarks})}}$" if remarks else "$")


@dataclass(frozen=True, kw_only=True, repr=False)
class Simplification(Answer):
    """`expression relation result` under the hypotheses. `unproved` is a simpler result that only numerics support."""

    expression: Term
    relation: str
    term: Term
    unproved: Term | None = None
    point: Mapping[Term, Term] | None = None

    @property
    def result(self) -> str:
        return to_plain(self.term)

    @property
    def latex(self) -> str:
        return to_latex(self.term)

    @property
    def statement(self) -> Claim:
        return concluding(self.claim, compare(self.expression, self.relation, self.term))

    def suggestion(self) -> Claim | None:
        if self.unproved is None:
            return None
        return concluding(self.claim, compare(self.expression, self.relation, self.unproved))

    def without_suggestion(self) -> Self:
        return replace(self, unproved=None)

    def to_sympy(self) -> Any:
        return self._in_sympy(self.term)

    def to_json(self) -> dict[str, Any]:
        more = {
            "reading": reading(self.statement),
            "unproved": plain_or_none(self.unproved),
            "witness": written_point(self.point),
        }
        return {**self._json("result", "relation", "latex"), **more}

    def __repr__(self) -> str:
        return f"<{self.verdict}: {reading(self.statement)}>"

    def _repr_latex_(self) -> str:
        return self._latex(reading(self.statement, "latex"))


@dataclass(frozen=True)
class Interval:
    """An end is None where the interval is unbounded."""

    low_term: Term | None
    high_term: Term | None
    low_closed: bool
    high_closed: bool

    @property
    def low(self) -> str | None:
        return plain_or_none(self.low_term)

    @property
    def high(self) -> str | None:
        return plain_or_none(self.high_term)

    @property
    def is_point(self) -> bool:
        return self.low_term is not None and self.low_term == self.high_term

    def condition(self, name: str) -> Term:
        """The statement that the variable is in the interval."""
        x, low, high = Var(name), self.low_term, self.high_term
        above, below = ("<=" if closed else "<" for closed in (self.low_closed, self.high_closed))
        if low and high:
            return compare(x, "==", low) if self.is_point else Compare((low, x, high), (above, below))
        return compare(x, above.replace("<", ">"), low) if low else compare(x, below, high) if high else TRUE

    def to_json(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in ("low", "high", "low_closed", "high_closed")}

    def __repr__(self) -> str:
        if self.is_point:
            return f"{{{self.low}}}"
        return f"{'(['[self.low_closed]}{self.low or '-inf'}, {self.high or 'inf'}{')]'[self.high_closed]}"


@dataclass(frozen=True, kw_only=True, repr=False)
class Solution(Answer):
    """Under the hypotheses, `condition` implies the claim, and if `exact` the claim implies it.

    Otherwise `necessary` may give a proved consequence of the claim, and `unproved` what numerics suggest is exact.
    """

    variable: str
    term: Term | None = None
    exact: bool = False
    intervals: tuple[Interval, ...] | None = None
    necessary_term: Term | None = None
    unproved: Term | None = None

    def _spelled(self, term: Term | None) -> Term | None:
        """The notation has no words for true and false."""
        x = Var(self.variable)
        return compare(x, "==" if term == TRUE else "!=", x) if term in (TRUE, FALSE) else term

    @property
    def condition(self) -> str | None:
        return plain_or_none(self._spelled(self.term))

    @property
    def necessary(self) -> str | None:
        return plain_or_none(self._spelled(self.necessary_term))

    @property
    def latex(self) -> str | None:
        return to_latex(term) if (term := self._spelled(self.term)) else None

    def suggestion(self) -> Claim | None:
        if self.unproved == FALSE:
            return concluding(self.claim, Op("not", (self.claim.conclusion,)))
        return None if self.unproved is None else assuming(self.claim, self.unproved)

    def without_suggestion(self) -> Self:
        return replace(self, unproved=None, reason=self.reason if self.term else "no condition was proved")

    def to_sympy(self) -> Any:
        return self._in_sympy(self.term)

    def to_json(self) -> dict[str, Any]:
        intervals = None if self.intervals is None else [interval.to_json() for interval in self.intervals]
        more = {
            "intervals": intervals,
            "unproved": plain_or_none(self._spelled(self.unproved)),
            "reading": reading(self.claim),
        }
        return {**self._json("condition", "exact", "necessary", "latex"), **more}

    def __repr__(self) -> str:
        if self.term is None:
            return f"<{self.verdict}: {self.reason}>"
        return f"<{self.verdict}: holds {'exactly when' if self.exact else 'if'} {self.condition}>"

    def _repr_latex_(self) -> str:
        arrow = r"\iff" if self.exact else r"\Longleftarrow"
        return self._latex(to_latex(self.claim.conclusion) + (rf" \quad{arrow}\quad {self.latex}" if self.term else ""))


@dataclass(frozen=True, kw_only=True, repr=False)
class Sharpening(Answer):
    """The least or the greatest value of a constant, as `direction` says, with which a claim holds.

    The claim is proved with `works` and refuted with `fails`, at `point`. `term` is a closed form that works; if
    `sharp`, each better value fails at `point`, which may then depend on `parameter`, a large number. `limit` is a
    value that fails, although all beyond it work. `estimate` is numerical, and not proved.
    """

    variable: str
    direction: str | None = None
    term: Term | None = None
    sharp: bool = False
    works: Fraction | None = None
    fails: Fraction | None = None
    limit: Term | None = None
    estimate: Term | None = None
    point: Mapping[Term, Term] | None = None
    model: Mapping[str, str] = field(default_factory=dict)  # the rest of the point, as in a `Result`
    parameter: str | None = None

    @property
    def best(self) -> str | None:
        return plain_or_none(self.term)

    @property
    def lower(self) -> Fraction | None:
        return self.fails if self.direction == "least" else self.works

    @property
    def upper(self) -> Fraction | None:
        return self.works if self.direction == "least" else self.fails

    @property
    def witness(self) -> dict[str, str] | None:
        return written_point(self.point, self.model)

    def without_failures(self) -> Self:
        """For a claim with standard mathematics that is not built in, whose counterexamples may not be real."""
        known = replace(self, sharp=False, fails=None, limit=None, point=None, model={}, parameter=None)
        if self.verdict in ("refuted", "undefined"):
            return replace(known, verdict="unknown", proofs=(), reason="no constant was proved to work")
        return known

    def suggestion(self) -> Claim | None:
        """The claim a little beyond the estimate, which is rounded, and may be a limit that itself fails."""
        if self.estimate is None:
            return None
        margin = Op("*", (rational(_ESTIMATE_ERROR), Op("max", (Op("abs", (self.estimate,)), rational(1)))))
        beyond = Op("+" if self.direction == "least" else "-", (self.estimate, margin))
        return instance(self.claim, {self.variable: beyond})

    def without_suggestion(self) -> Self:
        return replace(self, estimate=None)

    def to_sympy(self) -> Any:
        return self._in_sympy(self.term)

    def to_json(self) -> dict[str, Any]:
        ends = {key: None if end is None else str(end) for key, end in (("lower", self.lower), ("upper", self.upper))}
        more = {
            "limit": plain_or_none(self.limit),
            "estimate": plain_or_none(self.estimate),
            "reading": reading(self.claim),
        }
        latex = self.term and to_latex(self.term)
        return {
            "best": self.best,
            **ends,
            **self._json("sharp", "direction", "witness", "parameter"),
            **more,
            "latex": latex,
        }

    def __repr__(self) -> str:
        if self.term:
            return f"<{self.verdict}: {self.variable} = {self.best}, {'sharp' if self.sharp else 'not proved sharp'}>"
        if self.lower is not None and self.upper is not None and not self.limit:
            low, high = to_plain(Num(self.lower)), to_plain(Num(self.upper))
            return f"<{self.verdict}: the {self.direction} {self.variable} is between {low} and {high}>"
        return f"<{self.verdict}: {self.reason}>"

    def _repr_latex_(self) -> str:
        name = to_latex(Var(self.variable))
        if self.term:
            return self._latex(f"{name} = {to_latex(self.term)}", "sharp" if self.sharp else "not proved sharp")
        if self.lower is not None and self.upper is not None:
            return self._latex(rf"{to_latex(Num(self.lower))} \le {name}_\star \le {to_latex(Num(self.upper))}")
        return self._latex(reading(self.claim, "latex"), "no best constant")


@dataclass(frozen=True)
class Repair:
    """A proved claim close to a refuted one.

    `kind` is constant, threshold, strictness, hypothesis, direction, exponent or sign.
    """

    kind: str
    description: str
    claim: Claim
    evidence: str
    certificate: dict[str, Any] | None = field(default=None, repr=False)
    sharp: bool = False

    def to_json(self) -> dict[str, Any]:
        data = {key: getattr(self, key) for key in ("kind", "description", "evidence", "sharp")}
        formulas = {"claim": to_plain(self.claim.conclusion), "given": [to_plain(each) for each in self.claim.given]}
        return {**data, **formulas, "integers": list(self.claim.integers), "reading": reading(self.claim)}

    def _repr_latex_(self) -> str:
        return f"${reading(self.claim, 'latex')}$"
