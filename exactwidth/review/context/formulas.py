"""The formulas of a manuscript as the planner reads them: each alone, under the sorts that the text near it shows."""

from __future__ import annotations

from collections.abc import Sequence

from exactwidth.manuscripts.document import Item, Reference
from exactwidth.review.context.properties import properties
from exactwidth.review.context.sentences import Sentence
from exactwidth.review.context.shapes import Shape, shape_of
from proofs_check.errors import InputError
from proofs_check.notation.documents import Context, Statement, Survey, read_link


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
                    if said.sort or said.kind not in ("", "independent"):
                        self.survey.declare(said.subject, said.sort or "function", number)
        self._shapes: dict[str, Shape | None] = {}

    def context(self, number: int) -> Context:
        return self.survey.near(number)

    def shape(self, statement: Statement, number: int) -> Shape | None:
        """None if it cannot be read. Of a chain that begins with an equation, it is the shape of that equation."""
        if not statement.links:
            return None
        first = statement.links[0]
        equation = first.relation in ("==", ":=", "=:")
        return self.shape_of_latex((first.formula if equation else statement.formula).latex, number)

    def shape_of_latex(self, latex: str, number: int) -> Shape | None:
        if latex not in self._shapes:
            try:
                self._shapes[latex] = shape_of(read_link(latex, context=self.context(number)).claim.conclusion)
            except InputError:
                self._shapes[latex] = None
        return self._shapes[latex]
