"""The parser's place in a row of a tree of tokens."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import NoReturn, TypeVar

from proofs_check.kernel.terms import Call, Num, Term, Var
from proofs_check.notation import limits
from proofs_check.notation.forms import shaped, states
from proofs_check.notation.parser.scope import Place, Scope
from proofs_check.notation.parser.usage import Usage, past_marks
from proofs_check.notation.symbols import CONSTANTS
from proofs_check.notation.tokens.plain import NotationError, Token, number_value
from proofs_check.notation.tokens.tree import BIG_SIGNS, GROUPS, Row, leaves, places, spell

_Read = TypeVar("_Read")
_OPERANDS = {"number", "name", "function", "frac", "binom", "√", "∛", "∜", "∞", "∇", "∂", "∅", "accent"}
_OPERANDS |= BIG_SIGNS | GROUPS
_FOR = "a side condition belongs among the hypotheses; give it with --given"
_LEFT_OVER = {
    ",": "a comma does not say how these parts are related; join claims with `and`, and give conditions with --given",
    "gap": "a wide space does not say how these parts are related; join them with `and`, or with \\text{for}",
    "_": "only a name takes a subscript, and only one; remove this one",
    "'": "only a name takes a prime; write the derivative out",
    "mid": "this bar has no partner; add one, or write \\lvert and \\rvert",
    "dmid": "this norm is never closed; close it",
    **dict.fromkeys(("for", "if", "∀"), _FOR),
}


@lru_cache(256)
def _end(offset: int) -> Token:
    return Token("end", "", offset, offset)


class Cursor(ABC):
    """The layers of the parser each extend the last, starting from this one."""

    def __init__(self, row: Row, scope: Scope, latex: bool, place: Place) -> None:
        self.whole, self.scope, self.latex, self.place = row, scope, latex, place
        self.lenient = scope.lenient
        self.row: Sequence[Token] = row
        self.at = 0
        self.end = row[-1].end if row else 0  # the offset at which the row ends
        self.depth = 0
        self.bound: list[str] = []  # the variables of the big operators around this place
        self.free: set[str] = set()  # the names that were met outside every binder of theirs
        self.loose: list[str] = []  # variables of binders, such as a LaTeX sum, whose end no bracket marks
        self.in_event = False  # whether a bare name may be a statement
        self.in_set = False  # whether `[n]` and `(a, b)` are sets

    @cached_property
    def own_usage(self) -> Usage:
        """Of this formula alone, where the scope's is that of all."""
        usage = Usage()
        usage.add(self.whole, self.lenient)
        return usage

    @abstractmethod
    def formula(self) -> Term: ...

    @abstractmethod
    def side(self) -> Term:
        """One side of a relation."""

    @abstractmethod
    def factors(self, stop: Callable[[], bool] | None = None) -> list[tuple[str, Term]]:
        """The factors of a product, each with the operator before it, until `stop` says that it ends."""

    @abstractmethod
    def signed(self) -> Term: ...

    @abstractmethod
    def marked_variables(self, row: Sequence[Token]) -> list[Term]:
        """What a name with marks, such as `x'` or `x_1`, varies with besides its letter."""

    @abstractmethod
    def operand(self) -> Term: ...

    def peek(self, ahead: int = 0) -> Token:
        at = self.at + ahead
        return self.row[at] if at < len(self.row) else _end(self.end)

    @property
    def previous(self) -> Token:
        return self.row[self.at - 1] if self.at else _end(self.end)

    def rest(self) -> Row:
        return tuple(self.row[self.at :])

    def sees(self, *kinds: str) -> bool:
        """Whether the next tokens are of these kinds, in this order."""
        if (self.row[self.at].kind if self.at < len(self.row) else "end") != kinds[0]:
            return False
        return len(kinds) == 1 or all(self.peek(ahead).kind == kind for ahead, kind in enumerate(kinds))

    def take(self) -> Token:
        token = self.peek()
        self.at += token.kind != "end"
        return token

    def accept(self, *kinds: str) -> Token | None:
        """Take the next token if it is of any of these kinds."""
        return self.take() if self.at < len(self.row) and self.row[self.at].kind in kinds else None

    def expect(self, kind: str, wanted: str) -> Token:
        return self.accept(kind) or self.fail(f"expected {wanted}, but found {self.found()}")

    def script(self, sign: str) -> Row | None:
        """Take the subscript or superscript that may come next, unread."""
        if not self.accept(sign):
            return None
        script = self.take()
        row = script.items if script.kind == "{" or (script.kind == "(" and not self.latex) else (script,)
        if not row or script.kind == "end":
            self.fail("the subscript or superscript is empty; fill it in or remove it", script)
        return row

    def fail(self, cause: str, token: Token | None = None) -> NoReturn:
        """Refuse the formula at this token or the next. Only an opaque quantity may hold words or a refused command."""
        if self.peek().kind in ("refused", "prose"):
            cause, token = self.peek().style, None
        raise NotationError(cause, offset=(token or self.peek()).start)

    def doubt(self, guess: str, cause: str, token: Token | None = None) -> None:
        """People read this in two ways: refuse a single claim, and note the guess in a document."""
        if not self.lenient:
            self.fail(cause, token)
        self.scope.guess(guess)
        self.scope.assume(guess)

    def found(self) -> str:
        token = self.peek()
        end = token.start + 1 if token.kind in GROUPS else token.end
        return "the end" if token.kind == "end" else f"`{self.place.text[token.start : end][:30] or spell([token])}`"

    def source(self, first: Token) -> str:
        """The text from this token to the last one taken."""
        return " ".join(self.place.text[first.start : max(self.previous.end, first.end)].split())

    def starts_operand(self) -> bool:
        return self.at < len(self.row) and self.row[self.at].kind in _OPERANDS

    def finish(self) -> None:
        if self.at < len(self.row):
            self.at += self.sees("gap", "prose")
            self.fail(_LEFT_OVER.get(self.peek().kind, f"expected an operator or the end, but found {self.found()}"))

    def nested(self, read: Callable[[], _Read]) -> _Read:
        """Read one level further in."""
        if self.depth >= limits.NESTING:
            self.fail(limits.TOO_NESTED)
        self.depth += 1
        try:
            return read()
        finally:
            self.depth -= 1

    def within(self, row: Sequence[Token], read: Callable[[], _Read], in_set: bool = False) -> _Read:
        """Read the whole of another row."""
        if self.depth >= limits.NESTING:
            self.fail(limits.TOO_NESTED)
        outer = self.row, self.at, self.end, self.in_set, self.in_event, self.bound[:], self.loose[:]
        self.row, self.at, self.end, self.in_set = row, 0, row[-1].end if row else self.previous.end - 1, in_set
        self.depth += 1
        try:
            result = read()
            self.finish()
            return result
        finally:
            self.depth -= 1
            self.row, self.at, self.end, self.in_set, self.in_event, self.bound, self.loose = outer

    def value(self, row: Sequence[Token]) -> Term:
        """The row as anything but a statement."""
        if len(row) == 1 and row[0].kind == "number":
            return Num(number_value(row[0]))
        return self.as_value(self.within(row, self.formula), row[0] if row else self.previous)

    def condition(self, row: Sequence[Token]) -> Term:
        return self.as_statement(self.within(row, self.formula), row[0] if row else self.previous)

    def anything(self, row: Sequence[Token], in_set: bool = False) -> Term:
        """The row as a formula if it is one, and else as an opaque quantity."""
        try:
            return self.within(row, self.formula, in_set)
        except NotationError as error:
            if not row or error.cause == limits.TOO_NESTED:
                raise
            return self.opaque(row)

    def opaque(self, row: Sequence[Token]) -> Term:
        """An unknown function of the names in the row, which its whole shape identifies.

        Words may speak of any variable that is bound around them, so those are arguments too.
        """
        tokens = list(leaves(row))
        for token in tokens:
            if token.kind == "refused" and not token.text:
                raise NotationError(token.style, offset=token.start)
        names, parts, hidden = list[Token](), list[Term](), list[Term]()
        for line, at in places(row):
            if self._varies(line[at]):
                names.append(line[at])
                parts.append(self.variable(line[at]))
                hidden += self.marked_variables(line[at : past_marks(line, at + 1)])
        parts += hidden + [self.variable(name) for token in tokens if token.kind == "prose" for name in token.items]
        if any(token.kind == "prose" for token in tokens):
            parts += map(Var, self.bound)
        return shaped(spell(row, {token.start for token in names}), parts)

    def _varies(self, token: Token) -> bool:
        constant = token.text in CONSTANTS and not token.style and f"{token.text}_" not in self.bound
        return token.kind == "name" and token.style not in ("operator", "symbol") and token.text != "1" and not constant

    def variable(self, token: Token) -> Var:
        name = self.scope.symbol(token)
        self.note(name, token)
        return Var(name)

    def note(self, name: str, token: Token) -> None:
        if name not in self.scope.places:
            self.scope.places[name] = Place(self.place.what, self.place.text, token.start)
        if name not in self.bound:
            self.free.add(name)

    def is_statement(self, term: Term) -> bool:
        if isinstance(term, Var | Call) and term.name in self.scope.definitions:
            term = self.scope.definitions[term.name].body
        return states(term)

    def as_value(self, term: Term, first: Token) -> Term:
        if self.is_statement(term):
            self.fail("this is a statement, where a number is needed; if(statement, 1, 0) makes it one", first)
        return term

    def as_statement(self, term: Term, first: Token) -> Term:
        if not (self.in_event or self.is_statement(term) or getattr(term, "name", "") == "?event"):
            self.fail("this is a number, where a statement is needed; compare it with something, as in x > 0", first)
        return term

    def number(self, read: Callable[[], Term]) -> Term:
        first = self.peek()
        return self.as_value(read(), first)

    def statement(self, read: Callable[[], Term]) -> Term:
        first = self.peek()
        return self.as_statement(read(), first)
