"""An expression to be made small or large over one variable, and the claims that an answer needs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from proofs_check.algebra.deriving.tidying import tidied
from proofs_check.algebra.proposals.coordinates import Chart
from proofs_check.algebra.proposals.symbolic import Algebra
from proofs_check.expressions.conjunctions import links
from proofs_check.expressions.inversion import principal_root
from proofs_check.expressions.statements import ONE, all_of, assuming, compare, concluding, op, variables
from proofs_check.kernel.terms import Bind, Claim, Compare, Op, Term, Var, children, free_variables, substitute
from proofs_check.numerics.balls import Ball
from proofs_check.numerics.sympy_calls import SYMPY_ERRORS
from proofs_check.prover.analysis.points import Points


@dataclass(frozen=True)
class Problem:
    """`parameters` has the hypotheses that do not mention the variable, and `limits` are the others."""

    body: Term
    name: str
    least: bool
    whole: bool
    parameters: Claim
    limits: tuple[Term, ...]

    @staticmethod
    def of(claim: Claim, name: str, least: bool) -> Problem:
        given = links(*claim.given)
        limits = tuple(each for each in given if name in free_variables(each))
        integers = tuple(each for each in claim.integers if each != name)
        parameters = replace(claim, given=tuple(each for each in given if each not in limits), integers=integers)
        return Problem(children(claim.conclusion)[0], name, least, name in claim.integers, parameters, limits)

    def assuming(self, hypothesis: Term) -> Problem:
        return replace(self, parameters=assuming(self.parameters, hypothesis))

    @property
    def claim(self) -> Claim:
        integers = (*self.parameters.integers, *[self.name] * self.whole)
        return replace(assuming(self.parameters, *self.limits), integers=integers)

    @property
    def binder(self) -> Bind:
        condition = all_of(self.limits) if self.limits else None
        return Bind("inf" if self.least else "sup", self.name, Op("reals"), self.body, condition)

    @property
    def points(self) -> Points:
        return Points(self.parameters.given, self.parameters.integers)

    @property
    def inside(self) -> Points:
        return Points(self.claim.given, self.claim.integers)

    @cached_property
    def algebra(self) -> Algebra:
        names = variables(self.claim)
        return Algebra(names, Chart(names, self.claim.given, self.claim.integers).samples, self.claim.integers)

    def tidy(self, term: Term) -> Term:
        with suppress(*SYMPY_ERRORS):
            return tidied(self.algebra, self.algebra.expression(term))
        return term

    def at(self, term: Term, place: Term) -> Term:
        return substitute(term, {self.name: place})

    def values_at(self, place: Term) -> list[Ball]:
        return self.points.values(self.at(self.body, place))

    def admits(self, place: Term) -> bool:
        return self.points.has_value(place) and all(self.points.seems_true(self.at(x, place)) for x in self.limits)

    def bounds(self) -> Iterator[tuple[Term, bool]]:
        """Each end that a limit sets, and whether it is a lower one."""
        for limit in self.limits:
            if isinstance(limit, Compare) and (end := principal_root(limit.sides[0], limit.sides[1], self.name)):
                yield self.tidy(end), self.inside.signs(op("-", Var(self.name), end)) <= {0, 1}

    def ends(self) -> list[Term]:
        """The domains of the limits at the ends of the range."""
        found = [Op("from_above" if is_lower else "from_below", (end,)) for end, is_lower in self.bounds()]
        far = {"from_below": Op("infinity"), "from_above": Op("neg", (Op("infinity"),))}
        return [*found, *(Op("towards", (end,)) for side, end in far.items() if all(x.name != side for x in found))]

    def near(self, approach: Term, closeness: Term) -> Term:
        match approach:
            case Op("from_above" | "from_below" as side, (end,)):
                return op("+" if side == "from_above" else "-", end, op("/", ONE, closeness))
        return closeness if children(approach) == (Op("infinity"),) else op("neg", closeness)

    def takes(self, place: Term, relation: str, value: Term) -> list[Claim]:
        """That the place is allowed, and that the expression compares so with the value there."""
        whole = [compare(op("floor", place), "==", place)] if self.whole else []
        allowed = [*whole, *(self.at(limit, place) for limit in self.limits)]
        return [
            concluding(self.parameters, each)
            for each in (*allowed, compare(self.at(self.body, place), relation, value))
        ]

    def never_beyond(self, value: Term) -> Claim:
        return concluding(self.claim, compare(self.body, ">=" if self.least else "<=", value))
