"""The formulas of a manuscript as the planner reads them: each alone, under the sorts that the text near it shows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache

from exactwidth.manuscripts.document import Item, Reference
from exactwidth.review.context.properties import properties
from exactwidth.review.context.sentences import Sentence
from exactwidth.review.context.shapes import Shape, shape_of
from exactwidth.review.tasks import Sorts
from proofs_check.errors import InputError
from proofs_check.kernel.terms import Claim
from proofs_check.notation.documents import Context, Formula, Statement, Survey, as_formula, read_link


class _Asking(Context):
    """Passes each question on, and notes it."""

    def __init__(self, context: Context, questions: set[tuple[str, ...]]) -> None:
        self.context, self.questions = context, questions

    def is_function(self, key: str) -> bool | None:
        self.questions.add(("is_function", key))
        return self.context.is_function(key)

    def sort(self, name: str, role: str) -> str | None:
        self.questions.add(("sort", name, role))
        return self.context.sort(name, role)

    def has(self, name: str, quality: str) -> bool:
        self.questions.add(("has", name, quality))
        return self.context.has(name, quality)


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
        self._questions: dict[str, set[tuple[str, ...]]] = {}
        self.context = lru_cache(1)(self.survey.near)

    def read(self, formula: Formula | str, number: int, log_base: str | None = None) -> Claim:
        """It raises InputError if the formula cannot be read."""
        asking = _Asking(self.context(number), self._questions.setdefault(as_formula(formula).latex, set()))
        return read_link(formula, context=asking, log_base=log_base).claim

    def sorts(self, texts: Iterable[str], number: int) -> Sorts:
        """All that reading these formulas will ask of the text around a sentence."""
        questions: set[tuple[str, ...]] = set()
        for text in texts:
            if (latex := as_formula(text).latex) not in self._questions:
                asking = _Asking(self.context(number), self._questions.setdefault(latex, set()))
                read_link("0 = 0", [text], asking)
            questions |= self._questions[latex]
        context = self.context(number)
        answers = ((question, getattr(context, question[0])(*question[1:])) for question in sorted(questions))
        return Sorts(
            tuple(
                (question, answer)
                for question, answer in answers
                if answer or (answer is False and question[0] != "has")
            )
        )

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
                self._shapes[latex] = shape_of(self.read(latex, number).conclusion)
            except InputError:
                self._shapes[latex] = None
        return self._shapes[latex]
