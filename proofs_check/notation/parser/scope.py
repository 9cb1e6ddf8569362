"""What the formulas of one claim share: declarations, the name of each symbol, and notes on how they were read."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from proofs_check.notation.definitions import Definition
from proofs_check.notation.forms import letter
from proofs_check.notation.parser.usage import Usage
from proofs_check.notation.symbols import CONSTANTS, FONT_SUFFIXES, FUNCTIONS, KEYWORDS, NOTIONS
from proofs_check.notation.tokens.plain import Token
from proofs_check.notation.tokens.tree import spell_name


@dataclass(frozen=True, slots=True)
class Place:
    """Where something stands: `what` is "the claim", "the hypothesis" and so on."""

    what: str
    text: str
    offset: int


@dataclass(frozen=True)
class Context:
    """What the rest of a document says of its symbols. Each field is sorted, so the `repr` can be a cache's key."""

    functions: tuple[tuple[str, bool], ...] = ()
    sorts: tuple[tuple[tuple[str, str], str], ...] = ()
    qualities: tuple[tuple[str, str], ...] = ()

    def about(self, names: Iterable[str]) -> Context:
        """What it says of the symbols that have the letters of these names."""
        letters = {letter(name) for name in names}
        return Context(
            tuple(entry for entry in self.functions if letter(entry[0].partition("/")[0]) in letters),
            tuple(entry for entry in self.sorts if letter(entry[0][0]) in letters),
            tuple(entry for entry in self.qualities if letter(entry[0]) in letters),
        )

    def is_function(self, key: str) -> bool | None:
        """Whether the symbol with this `use_key` is a function, if the document tells."""
        return dict(self.functions).get(key)

    def sort(self, name: str, role: str) -> str | None:
        """The sort of the name when it is used with this template."""
        return dict(self.sorts).get((name, role))

    def has(self, name: str, quality: str) -> bool:
        """Whether the name is "random", "integer", "complex", "rectangular", "iterated", or a "variable" like e."""
        return (name, quality) in self.qualities


@dataclass(slots=True)
class Scope:
    """`lenient` reads a document: where a single claim would be refused, it makes a guess and notes it."""

    lenient: bool = False
    log_base: str | None = None
    context: Context = field(default_factory=Context)
    functions: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)  # variables known beforehand, which stay whole in LaTeX
    words: set[str] = field(default_factory=set)  # functions before brackets, and variables elsewhere
    declared: set[str] = field(default_factory=set)  # names that a flag gives a sort
    definitions: dict[str, Definition] = field(default_factory=dict)
    usage: Usage = field(default_factory=Usage)
    unadorned: set[str] = field(default_factory=set)  # letters that keep their name from the same letter in a font
    owners: dict[str, Hashable] = field(default_factory=dict)  # the shape that has each name
    spellings: dict[str, str] = field(default_factory=dict)
    places: dict[str, Place] = field(default_factory=dict)
    assumes: dict[str, None] = field(default_factory=dict)  # clauses that follow "it assumes that"
    guesses: dict[str, None] = field(default_factory=dict)  # readings through which nothing may be refuted
    warnings: dict[str, None] = field(default_factory=dict)
    dividers: dict[str, list[str]] = field(default_factory=dict)  # between each declared function's arguments
    misfits: list[str] = field(default_factory=list)  # the names in each part whose sort does not suit its place
    misread: list[str] = field(default_factory=list)  # those among them that stand in the conclusion
    sorts: dict[tuple[str, str], str] = field(default_factory=dict)  # as inferred, for each use of a name
    distrusted: frozenset[str] = frozenset()  # their sort is not the context's, and the conclusion's if it has them

    def name(self, wanted: str, shape: Hashable, spelling: str = "") -> str:
        """The name of this shape: the one wanted, unless another shape or the notation has it."""
        name, count = wanted + "_" * (wanted in FUNCTIONS or wanted in (*KEYWORDS, *CONSTANTS)), 1
        while self.owners.setdefault(name, shape) != shape:
            name = f"{wanted}_{(count := count + 1)}"
        if spelling:
            self.spellings.setdefault(name, spelling)
        return name

    def symbol(self, token: Token) -> str:
        """The name of a letter or word, with its accents and font."""
        text, font = token.text, FONT_SUFFIXES.get(token.style, "")
        whole = token.style == "word" or (token.style == "italic" and "_" in text and not self.lenient)
        if whole or (text in CONSTANTS and self.knows(text)):
            return text
        if font == "rm" and (len(text.partition("_")[0]) > 1 or text in ("e", "d")):
            font = ""
        rival = text in self.unadorned or self.owners.get(text, (text, font)) != (text, font)
        if font == "var" and not (self.lenient and (text, "") in self.usage.letters):
            font = ""
        suffixed = font and (self.lenient or rival or text in CONSTANTS or text == "1")
        wanted = f"{'one' if text == '1' else text}_{font}" if suffixed else text
        wanted += "_" * (self.lenient and wanted in NOTIONS)
        if not font and not self.lenient and self.owners.get(text) in [(text, each) for each in FONT_SUFFIXES.values()]:
            return text  # Plain text has no fonts.
        return self.name(wanted, (text, font), spell_name(text, token.style))

    def knows(self, name: str) -> bool:
        return (
            name in self.names
            or name in self.words
            or name in self.definitions
            or name in self.functions
            or name in self.declared
        )

    def is_function(self, name: str) -> bool:
        definition = self.definitions.get(name)
        return name in self.functions or (definition is not None and bool(definition.parameters))

    def assume(self, clause: str) -> None:
        self.assumes[clause] = None

    def guess(self, reading: str) -> None:
        self.guesses[reading] = None

    def warn(self, message: str) -> None:
        self.warnings[message] = None
