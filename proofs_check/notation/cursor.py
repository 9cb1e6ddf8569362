"""The parser's place among the tokens, and what it knows of the names around the formula."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NoReturn, TypeVar

from proofs_check.kernel.terms import Call, Term, Var, is_statement
from proofs_check.notation import limits
from proofs_check.notation.definitions import Definition
from proofs_check.notation.symbols import BRACKETS
from proofs_check.notation.tokens.plain import NotationError, Token

_Read = TypeVar("_Read")
_OPERANDS = {"number", "name", "function", "frac", "binom", "√", "∛", "∜", "∑", "∏", "∞", *BRACKETS}


@dataclass(frozen=True, slots=True)
class Compound:
    """What stands behind a variable's name when it was written with a subscript, or as an opaque quantity."""

    source: str
    mentions: frozenset[str]
    base: str = ""  # empty for an opaque quantity
    index: Term | None = None  # the subscript, if it can be a sequence's index


@dataclass(slots=True)
class Scope:
    """What the formulas of one claim share."""

    functions: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    log_base: str | None = None
    definitions: dict[str, Definition] = field(default_factory=dict)
    compounds: dict[str, Compound] = field(default_factory=dict)
    subscripted: set[str] = field(default_factory=set)  # sequences that were written with subscripts


class Cursor(ABC):
    """The layers of the parser (names, binders, operands, grammar) each extend the last, starting from this one."""

    def __init__(self, text: str, tokens: list[Token], scope: Scope, latex: bool) -> None:
        end = tokens[-1].end if tokens else 0
        self.text, self.scope, self.latex = text, scope, latex
        self.tokens = [*tokens, Token("end", "", end, end)]
        self.at = 0
        self.depth = 0
        self.bar = ""  # the bar, single or double, that is waiting to be closed
        self.warnings: list[str] = []
        self.places: dict[str, Token] = {}  # where each name first stood
        self.spellings: dict[str, tuple[str, str]] = {}
        self.factors = 0  # how many the last product had
        self.loose: list[str] = []  # variables of binders, such as a LaTeX sum, whose end no bracket marks

    @abstractmethod
    def formula(self) -> Term: ...

    @abstractmethod
    def sum(self) -> Term: ...

    @abstractmethod
    def product(self) -> Term: ...

    @abstractmethod
    def signed(self) -> Term: ...

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[min(self.at + ahead, len(self.tokens) - 1)]

    @property
    def previous(self) -> Token:
        return self.tokens[self.at - 1]

    def sees(self, *kinds: str) -> bool:
        """Whether the next tokens are of these kinds, in this order."""
        return all(self.peek(ahead).kind == kind for ahead, kind in enumerate(kinds))

    def take(self) -> Token:
        token = self.peek()
        self.at += token.kind != "end"
        return token

    def accept(self, *kinds: str) -> Token | None:
        """Take the next token if it is of any of these kinds."""
        return self.take() if self.peek().kind in kinds else None

    def expect(self, kind: str, wanted: str) -> Token:
        return self.accept(kind) or self.fail(f"expected {wanted}, but found {self.found()}")

    def close(self, opening: Token) -> None:
        closing = BRACKETS.get(opening.kind, opening.kind)
        if self.sees("end"):
            self.fail(f"this bracket is never closed; add `{closing.removeprefix('right')}`", opening)
        self.expect(closing, f"`{closing.removeprefix('right')}`")

    def fail(self, cause: str, token: Token | None = None) -> NoReturn:
        """Refuse the formula at this token or the next. Only an opaque quantity may hold words or a refused command."""
        if self.peek().kind in ("refused", "prose"):
            cause, token = self.peek().style, None
        raise NotationError(cause, offset=(token or self.peek()).start)

    def found(self) -> str:
        token = self.peek()
        return "the end" if token.kind == "end" else f"`{self.text[token.start : token.end][:30] or token.text}`"

    def source(self, first: Token) -> str:
        """The text from this token to the last one taken."""
        end = max(token.end for token in self.tokens[max(self.at - 8, 0) : self.at])
        return " ".join(self.text[first.start : end].split())

    def starts_operand(self) -> bool:
        kind = self.peek().kind
        return kind in _OPERANDS or (kind in ("|", "‖") and kind != self.bar)

    def closing(self, position: int) -> int:
        """The position of the bracket that closes the one here. Shapes are not compared, for the sake of `(0, 1]`."""
        depth = 0
        for index in range(position, len(self.tokens)):
            kind = self.tokens[index].kind
            depth += (kind in BRACKETS) - (kind in BRACKETS.values())
            if depth == 0:
                return index
        self.fail("this bracket is never closed; close it", self.tokens[position])

    def skip_group(self) -> list[Token]:
        """Take a bracketed group unread, and return what is inside it."""
        start, self.at = self.at, self.closing(self.at) + 1
        if BRACKETS.get(self.tokens[start].kind) != self.previous.kind:
            self.fail("this bracket does not match the one that it closes; change one of them", self.previous)
        return self.tokens[start + 1 : self.at - 1]

    def nested(self, read: Callable[[], _Read], bar: str | None = None) -> _Read:
        """Read one level further in."""
        if self.depth >= limits.NESTING:
            self.fail(limits.TOO_NESTED)
        outer, self.bar = self.bar, self.bar if bar is None else bar
        self.depth += 1
        result = read()
        self.depth -= 1
        self.bar = outer
        return result

    def is_statement(self, term: Term) -> bool:
        if isinstance(term, Var | Call) and term.name in self.scope.definitions:
            term = self.scope.definitions[term.name].body
        return is_statement(term)

    def as_number(self, term: Term, first: Token) -> Term:
        if self.is_statement(term):
            self.fail("this is a statement, where a number is needed; if(statement, 1, 0) makes it one", first)
        return term

    def as_statement(self, term: Term, first: Token) -> Term:
        if not self.is_statement(term):
            self.fail("this is a number, where a statement is needed; compare it with something, as in x > 0", first)
        return term

    def number(self, read: Callable[[], Term]) -> Term:
        first = self.peek()
        return self.as_number(read(), first)

    def statement(self, read: Callable[[], Term]) -> Term:
        first = self.peek()
        return self.as_statement(read(), first)

    def group(self) -> Term:
        """Read what stands in the brackets, of any shape, that open here."""
        opening = self.take()
        term = self.nested(self.formula, bar=opening.kind if opening.kind == "|" else "")
        if self.sees(","):
            self.fail(
                "a comma has no meaning in these brackets; to call an unknown function, declare it with --function"
            )
        self.close(opening)
        return term
