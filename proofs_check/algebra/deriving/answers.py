"""What `minimise`, `maximise` and `unroll` return."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from proofs_check.algebra.answers import Answer, plain_or_none
from proofs_check.kernel.terms import Compare, Term, Var
from proofs_check.notation import reading, to_latex, to_plain


@dataclass(frozen=True, kw_only=True, repr=False)
class Optimum(Answer):
    """At `place` the expression is at most `term`, or for a maximum at least that. If `exact`, nothing is better.

    `limit` is a value that the expression approaches and never takes.
    """

    expression: Term
    variable: str
    least: bool
    term: Term | None = None
    place: Term | None = None
    exact: bool = False
    limit: Term | None = None

    @property
    def value(self) -> str | None:
        return plain_or_none(self.term)

    @property
    def at(self) -> str | None:
        return plain_or_none(self.place)

    @property
    def latex(self) -> str | None:
        return to_latex(self.term) if self.term else None

    def to_sympy(self) -> Any:
        return self._in_sympy(self.term)

    def to_json(self) -> dict[str, Any]:
        more = {"limit": plain_or_none(self.limit), "expression": to_plain(self.expression)}
        return {**self._json("value", "at", "exact", "latex"), **more}

    def __repr__(self) -> str:
        if self.term is None:
            return f"<{self.verdict}: {self.reason}>"
        word = ("least" if self.least else "greatest") if self.exact else "at most" if self.least else "at least"
        return f"<{self.verdict}: {word} {self.value}, at {self.variable} = {self.at}>"

    def _repr_latex_(self) -> str:
        if self.term is None or self.place is None:
            return self._latex(to_latex(self.expression), "no best value")
        x, relation = to_latex(Var(self.variable)), "=" if self.exact else r"\le" if self.least else r"\ge"
        extreme = rf"\{'min' if self.least else 'max'}_{{{x}}} \left({to_latex(self.expression)}\right)"
        return self._latex(rf"{extreme} {relation} {self.latex}, \quad {x} = {to_latex(self.place)}")


@dataclass(frozen=True, kw_only=True, repr=False)
class Unrolling(Answer):
    """If the recursion holds at every index from `start` on, then `member relation term` from `first` on."""

    variable: str
    member: Term
    relation: str
    start: int
    first: int | None = None
    term: Term | None = None

    @property
    def result(self) -> str | None:
        return plain_or_none(self.term)

    @property
    def latex(self) -> str | None:
        return to_latex(self.term) if self.term else None

    @property
    def statement(self) -> Term | None:
        return self.term and Compare((self.member, self.term), (self.relation,))

    def to_sympy(self) -> Any:
        return self._in_sympy(self.term)

    def to_json(self) -> dict[str, Any]:
        more = {"statement": plain_or_none(self.statement), "reading": reading(self.claim)}
        return {**self._json("result", "relation", "start", "first", "latex"), **more}

    def __repr__(self) -> str:
        if self.statement is None:
            return f"<{self.verdict}: {self.reason}>"
        return f"<{self.verdict}: {to_plain(self.statement)} for {self.variable} >= {self.first}>"

    def _repr_latex_(self) -> str:
        if self.statement is None:
            return self._latex(reading(self.claim, "latex"), "no bound")
        return self._latex(rf"{to_latex(self.statement)} \quad ({to_latex(Var(self.variable))} \ge {self.first})")
