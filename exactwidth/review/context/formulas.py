"""The formulas of a manuscript as the planner reads them: each alone, under the sorts that the text near it shows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from exactwidth.manuscripts.document import Item, Reference
from exactwidth.review.context.shapes import Shape, shape_of, symbols
from exactwidth.review.context.wording.laws import Said
from exactwidth.review.context.wording.properties import properties
from exactwidth.review.context.wording.sentences import Sentence
from exactwidth.review.memo import Memo
from exactwidth.review.tasks import FUNCTION_KINDS
from proofs_check.api.text import Context, Formula, Statement, Survey, read_link
from proofs_check.errors import InputError
from proofs_check.kernel.terms import Claim
from proofs_check.notation import reading


class Formulas:
    """Positions are the numbers of sentences."""

    def __init__(self, pieces: Sequence[Sentence | Item], memo: Memo) -> None:
        self.memo, self.survey = memo, Survey(memo)
        #: What each sentence says of its names in words.
        self.said: dict[int, list[Said]] = {}
        for number, piece in enumerate(pieces):
            if isinstance(piece, Sentence):
                for _, part in piece.parts:
                    if not isinstance(part, Reference):
                        self.survey.add(part.formula.latex, number)
                self.said[number] = list(properties(piece))
                for said in self.said[number]:
                    if said.sort or said.kind in FUNCTION_KINDS:
                        self.survey.declare(said.subject, said.sort or "function", number)
        self._shapes: dict[str, Shape | None] = {}
        self._claims: dict[str, Claim] = {}
        self.context = cache(self.survey.near)

    def _told(self, texts: Iterable[str], number: int) -> Context:
        return self.context(number).about({"T", "e", "pi"}.union(*map(symbols, texts)))

    def _read(self, formula: Formula | str, number: int, log_base: str | None, summary: Callable[[Claim], Any]) -> Any:
        """The summary of the formula's claim. It raises InputError if the formula cannot be read."""
        latex = formula if isinstance(formula, str) else formula.latex
        told = self._told([latex], number)
        key = f"{log_base} {told!r} {latex}"

        def work() -> Any:
            if key not in self._claims:
                self._claims[key] = read_link(formula, context=told, log_base=log_base).claim
            return summary(self._claims[key])

        return self.memo(f"{summary.__name__} {key}", work)

    def reading(self, formula: Formula, number: int, log_base: str | None) -> str:
        """As a terminal shows it. It raises InputError if the formula cannot be read."""
        return str(self._read(formula, number, log_base, _shown))

    def sorts(self, texts: Iterable[str], number: int, marked: Iterable[tuple[str, str]]) -> Context:
        """What the text around a sentence says of these formulas' symbols. A `marked` name has the marker's sort."""
        told, survey = self._told(texts, number), Survey()
        for name, sort in (marked := list(marked)):
            survey.declare(name, sort, 0)
        own = survey.near(0).about(letter for name, _ in marked for letter in symbols(name))
        kept = tuple(entry for entry in told.sorts if entry[0] not in dict(own.sorts))
        return replace(told, sorts=(*kept, *own.sorts), qualities=(*told.qualities, *own.qualities))

    def shape(self, statement: Statement, number: int) -> Shape | None:
        """None if it cannot be read. Of a chain that begins with an equation, it is the shape of that equation."""
        if not statement.links:
            return None
        first = statement.links[0]
        equation = first.relation in ("==", ":=", "=:")
        return self.shape_of_latex(first.formula if equation else statement.formula, number)

    def shape_of_latex(self, formula: Formula | str, number: int) -> Shape | None:
        latex = formula if isinstance(formula, str) else formula.latex
        if latex not in self._shapes:
            try:
                self._shapes[latex] = Shape.from_json(self._read(formula, number, None, _shape))
            except InputError:
                self._shapes[latex] = None
        return self._shapes[latex]


def _shown(claim: Claim) -> str:
    return reading(claim, "unicode")


def _shape(claim: Claim) -> list[Any]:
    return shape_of(claim.conclusion).to_json()
