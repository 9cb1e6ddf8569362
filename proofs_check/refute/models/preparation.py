"""What is read from a claim before any model is tried: its definitions, its exceptions, and lengths that it allows."""

from __future__ import annotations

import contextlib
from dataclasses import replace
from fractions import Fraction

from proofs_check.kernel import evaluation
from proofs_check.kernel.logic.statements import is_infinite
from proofs_check.kernel.terms import (
    Bind,
    Call,
    Claim,
    Compare,
    Entry,
    Num,
    Op,
    Term,
    Var,
    children,
    free_variables,
    map_children,
    rational,
    substitute,
    subterms,
)
from proofs_check.refute.models.expansion import Definitions
from proofs_check.refute.models.shapes import Shape

_LARGEST_LENGTH = 64
_LENGTHS = tuple(map(Fraction, (1, 2, 3, 4)))
_OTHER_VALUES = tuple(map(Fraction, ("1/2", "1/3", "1/4", "0", "-1")))


def _names(*terms: Term) -> set[str]:
    return {part.name for term in terms for part in subterms(term) if isinstance(part, Var | Entry | Call)}


def with_exceptions_named(claim: Claim) -> Claim:
    """A conclusion about every point of an infinite domain fails at one, which becomes a variable."""
    match claim.conclusion:
        case Bind("all", variable, Op(kind, ends) as domain, body, condition) if kind in (
            "reals",
            "integers",
            "vectors",
        ) or any(map(is_infinite, ends)):
            taken = {
                *free_variables(claim.conclusion),
                *_names(*claim.given),
                *claim.random,
                *claim.sets,
                *claim.events,
            }
            taken |= {*claim.integers, *claim.matrices, *(claim.vectors if kind != "vectors" else ())}
            name = variable
            while name in taken:
                name += "_"
            body, *given = (substitute(part, {variable: Var(name)}) for part in (body, condition) if part is not None)
            whole, vector = (name,) * (kind in ("integers", "range")), (name,) * (kind == "vectors")
            given = [*claim.given, Op("in", (Var(name), domain)), *given]
            if not _names(*given[len(claim.given) :]) & {*claim.random, *claim.events}:
                claim = replace(claim, integers=claim.integers + whole, vectors=claim.vectors + vector)
                return with_exceptions_named(replace(claim, conclusion=body, given=tuple(given)))
    return claim


def definitions(claim: Claim) -> Definitions:
    """The names that a hypothesis `for all x: f(x) = ...` gives a formula. The hypothesis is still checked."""
    found: dict[str, tuple[tuple[str, ...], Term]] = {}
    special = {*claim.integers, *(name for name, kind in claim.functions if kind), *sum(claim.independent, ())}
    for statement in claim.given:
        bound = []
        while isinstance(statement, Bind) and statement.kind == "all":
            bound.append(statement.variable)
            statement = statement.body
        if not (isinstance(statement, Compare) and statement.relations == ("==",)):
            continue
        for head, body in (statement.sides, statement.sides[::-1]):
            parameters = tuple(arg.name for arg in children(head) if isinstance(arg, Var))
            if not isinstance(head, Call | Entry) or head.name in special | _names(body):
                continue
            if bound and len(parameters) == len(children(head)) and sorted(parameters) == sorted(bound):
                found.setdefault(head.name, (parameters, body))
                break
    return found


class Fixer:
    """Chooses each number that must be known before a claim can be written out, within the plain hypotheses."""

    def __init__(self, claim: Claim, shape: Shape) -> None:
        self.claim, self.shape = claim, shape
        links = [link for h in claim.given for link in (h.links() if isinstance(h, Compare) else (h,))]
        self.plain = [self._with_dimension(link) for link in links if isinstance(link, Compare)]

    def _with_dimension(self, term: Term) -> Term:
        return rational(self.shape.dimension) if term == Op("dimension") else map_children(term, self._with_dimension)

    def __call__(self, label: str) -> Fraction:
        length, dice = self.shape.length, self.shape.dice(label)
        relevant = [link for link in self.plain if label in free_variables(link)]
        marks = [
            part.value + step
            for link in relevant
            for part in subterms(link)
            if isinstance(part, Num)
            for step in (0, 1)
        ]
        first = Fraction(length)
        if self.shape.seed and dice.random() < (0.5 if self.shape.fixed else 0.2):
            first = Fraction(dice.randint(1, length)) if dice.random() < 0.85 else dice.choice(_OTHER_VALUES)
        options = [x for x in (first, *_LENGTHS, *marks, *_OTHER_VALUES) if x <= _LARGEST_LENGTH]
        if label.partition("[")[0].partition("@")[0].partition("#")[0] in self.claim.integers:
            options = [x for x in options if x.denominator == 1]
        return next((x for x in options if self._allows(relevant, {**self.shape.fixed, label: x})), options[0])

    def _allows(self, links: list[Term], point: dict[str, Fraction]) -> bool:
        for link in links:
            with contextlib.suppress(ArithmeticError):
                if not evaluation.truth(link, point):
                    return False
        return True
