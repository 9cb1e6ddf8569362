"""The formulas of a manuscript as the planner reads them: each alone, under the sorts that the text near it shows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

from exactwidth.manuscripts.document import Item, Reference
from exactwidth.review.context.properties import properties
from exactwidth.review.context.sentences import Sentence
from exactwidth.review.context.shapes import Shape, shape_of, symbols
from exactwidth.review.tasks import FUNCTION_KINDS
from proofs_check.api.text import Context, Formula, Statement, Survey, read_link
from proofs_check.errors import InputError
from proofs_check.kernel.terms import Claim


class Formulas:
    """Positions are the numbers of sentences."""

    def __init__(self, pieces: Sequence[Sentence | Item]) -> None:
        self.survey = Survey()
        for number, piece in enumerate(pieces):
            if isinstance(piece, Sentence):
                for _, part in piece.parts:
                    if not isinstance(part, Reference):
                        self.survey.add(part.formula.latex, number)
                for said in properties(piece):
                    if said.sort or said.kind in FUNCTION_KINDS:
                        self.survey.declare(said.subject, said.sort or "function", number)
        self._shapes: dict[str, Shape | None] = {}
        self._claims: dict[tuple[str, int, str | None], Claim] = {}
        self.context = cache(self.survey.near)

    def read(self, formula: Formula | str, number: int, log_base: str | None = None) -> Claim:
        """It raises InputError if the formula cannot be read."""
        key = formula if isinstance(formula, str) else formula.latex, number, log_base
        if key not in self._claims:
            self._claims[key] = read_link(formula, context=self.context(number), log_base=log_base).claim
        return self._claims[key]

    def sorts(self, texts: Iterable[str], number: int, marked: Iterable[tuple[str, str]]) -> Context:
        """What the text around a sentence says of these formulas' symbols. A `marked` name has the marker's sort."""
        told = self.context(number).about({"T", "e", "pi"}.union(*map(symbols, texts)))
        survey = Survey()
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
                self._shapes[latex] = shape_of(self.read(formula, number).conclusion)
            except InputError:
                self._shapes[latex] = None
        return self._shapes[latex]
