"""Expands macros and carries out definitions, in the order in which TeX would, within limits."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from exactwidth.manuscripts.document import UNREADABLE, Span
from exactwidth.manuscripts.tex.files import Files
from exactwidth.manuscripts.tex.meanings import (
    Count,
    Doubt,
    Macro,
    Meaning,
    Meanings,
    Parameter,
    Primitive,
    Uncertain,
    is_undefined,
)
from exactwidth.manuscripts.tex.standard import KEPT_FROM_CLASSES, STANDARD
from exactwidth.manuscripts.tex.stream import Stream, TexError, Token, line_of, text_of, unbraced, unreadable
from proofs_check.api.text import token_at
from proofs_check.errors import InputError

MOST_EXPANSION = 100_000  # tokens that one use of a macro may produce
MOST_WORK = 1_000_000  # tokens that the macros of a manuscript may produce
WORK_PER_TOKEN = 20  # both grow by this for each token of the source, since an argument may be pages long
MOST_NESTING = 60  # expansions that wait for one another, far below Python's limit on recursion
MOST_OPEN = 255  # groups, as in TeX, and undecided tests that one use of a macro may open
MOST_GROUPS = 2_000  # in all, which leaves room for those whose end is hidden from this reader
NO_VALUE = "\\NoValue"

Handler = Callable[["Engine", Token], None]


@dataclass(frozen=True)
class Primitives:
    r"""`expandable` commands act also inside `\edef`. `unknown_test` starts an installed package's `\if...`."""

    expandable: Mapping[str, Handler]
    commands: Mapping[str, Handler]
    unknown_test: Callable[["Engine", Token], bool]
    assign_count: Handler


class Runaway(TexError):
    """An expansion that does not stop."""


@dataclass
class Loading:
    """The package or class that is being read."""

    options: list[str]
    is_class: bool = False
    is_supplied: bool = False  # whether it is this program's stand-in for an installed one
    declared: dict[str, list[Token]] = field(default_factory=dict)
    at_end: list[Token] = field(default_factory=list)


class Engine:
    """Hands out the tokens that TeX would typeset."""

    def __init__(self, primitives: Primitives, files: Files, meanings: Meanings | None = None) -> None:
        self.primitives, self.files = primitives, files
        self.stream, self.meanings = Stream(), meanings or Meanings()
        self.in_math = self.in_preamble = self.is_begun = False
        self.only_preamble = 0  # the depth of a file that is read for its preamble alone
        self.supplied: dict[str, Meaning] = {}  # the stand-ins for installed packages' macros
        self.is_global = self.is_protected = False  # the prefixes of the definition to come
        self.tests: list[bool] = []  # whether each open conditional was decided
        self.from_csname: Token | None = None
        self.packages: dict[str, list[str]] = {}  # those loaded, with their options
        self.passed_options: dict[str, list[str]] = {}
        self.included: set[str] | None = None  # the files that `\includeonly` names
        self.loading: list[Loading] = []
        self.at_begin_document: list[Token] = []
        self.warnings: dict[str, None] = {}
        self._work = self._nesting = 0
        self._rest()
        self._unknown: Token | None = None  # the unknown command whose arguments may come next
        self._brackets = 0

    def _rest(self) -> None:
        """Note the state at a point where no expansion is under way, to measure the next one by and to go back to."""
        self._rested = (self._work, self.stream.taken, self.meanings.depth, len(self.tests), len(self.meanings.doubts))

    def warn(self, token: Token, message: str) -> None:
        """Packages use TeX in ways that only TeX can follow, so their faults are not the author's concern."""
        if not self.loading:
            self.warnings[f"{line_of(token)}: {message}"] = None

    def next(self, prose: bool = False) -> Token | None:
        """The next token to typeset, under the name that it had at the start. A fault gives an unreadable token."""
        stream, table = self.stream, self.meanings.table
        while True:
            is_at_rest = not stream.waiting and not self._nesting
            token = stream.next(prose)
            if token is None:
                return None
            if is_at_rest:
                self._rest()
            if token.text[0] == "\\":
                try:
                    if self.expand(token):
                        continue
                    meaning = table.get(token.text)
                    if isinstance(meaning, Count):
                        self.primitives.assign_count(self, token)
                        continue
                    if isinstance(meaning, Primitive) and not is_undefined(meaning.name):
                        token = Token(meaning.name, token.origin)
                    if command := self.primitives.commands.get(token.text):
                        self._unknown = None
                        command(self, token)
                        continue
                except TexError as error:
                    return self.recover(error)
            self.is_global &= token.text == " "  # The prefix was that of an assignment which only TeX follows.
            self._follow_groups(token)
            return token

    def recover(self, error: TexError) -> Token:
        """Go on after a fault, which costs only the formula that it is in."""
        origin = error.token.origin
        if isinstance(error, Runaway):
            if self._nesting:
                raise error
            waiting = self.stream.waiting
            while waiting and origin.start <= waiting[-1].origin.start < origin.end:
                waiting.pop()
            name = token_at(origin.source.text, origin.start, self.stream.at_is_letter)
            if isinstance(self.meanings.table.get(name), Macro):
                self.meanings.define(name, Uncertain(error.cause.partition(" ")[2]), everywhere=True)
            *_, groups, tests, doubts = self._rested
            self.meanings.abandon_groups(groups)
            del self.tests[tests:], self.meanings.doubts[doubts:]
            self._rest()
        self.charge(1, error.token)
        self.warn(error.token, error.cause)
        return unreadable(error.cause, origin)

    def open_group(self, token: Token, leaks: str = "") -> None:
        if self.meanings.depth >= MOST_GROUPS:
            raise InputError(f"{line_of(token)}: more than {MOST_GROUPS:,} groups are open here; close some")
        self.meanings.open_group(leaks)

    def _follow_groups(self, token: Token) -> None:
        """Open and close groups. What an unknown command does with its arguments is unknown, too."""
        text = token.text
        if text == "{":
            unknown, self._unknown = self._unknown, None
            leaks = unknown and f"is defined in an argument of a command at {line_of(unknown)} that only TeX knows"
            self.open_group(token, leaks or "")
        elif text == "}":
            self._unknown = token if self.meanings.close_group() else None
        elif text[0] == "\\":
            self._unknown = None if self.in_math or text in STANDARD or len(text) == 2 else token
            self._brackets = 0
        elif self._unknown:
            self._brackets += (text == "[") - (text == "]")
            if self._brackets <= 0 and text not in ("]", " ", "*") and text[0] != UNREADABLE:
                self._unknown = None

    def expand(self, token: Token) -> bool:
        """Replace the token once, if it is expandable."""
        meaning = self.meanings.table.get(token.text)
        if isinstance(meaning, Macro):
            self._call(meaning, token)
        elif isinstance(meaning, Uncertain):
            if not self.primitives.unknown_test(self, token):
                self.stream.put_back([unreadable(f"`{token.text}` {meaning.reason}", token.origin)])
                self._unknown = token
        elif isinstance(meaning, Count):
            return False
        elif handler := self.primitives.expandable.get(meaning.name if meaning else token.text):
            with self.nested(token):
                handler(self, token)
        else:
            return token.text.startswith("\\if") and self.primitives.unknown_test(self, token)
        return True

    @contextmanager
    def nested(self, token: Token) -> Iterator[None]:
        if self._nesting >= MOST_NESTING:
            raise Runaway(token, f"`{token.text}` nests expansions more than {MOST_NESTING} deep; simplify the macro")
        self._nesting += 1
        try:
            yield
        finally:
            self._nesting -= 1

    def next_expanded(self) -> Token | None:
        """The next token that cannot be expanded. It is not carried out."""
        while (token := self.stream.next(this_file=True)) and token.text[0] == "\\" and self.expand(token):
            pass
        return token

    @contextmanager
    def reading(self, tokens: Sequence[Token]) -> Iterator[None]:
        """Read these tokens alone, and then go on as before."""
        outer, tests, doubts = self.stream, len(self.tests), len(self.meanings.doubts)
        self.stream = Stream(tokens)
        self.stream.taken, self.stream.at_is_letter = outer.taken, outer.at_is_letter
        try:
            yield
        finally:
            self._work += self.stream.wasted
            self.stream = outer
            del self.tests[tests:], self.meanings.doubts[doubts:]

    def expanded(self, tokens: Sequence[Token]) -> list[Token]:
        r"""The tokens as `\edef` leaves them."""
        done: list[Token] = []
        doubts = len(self.meanings.doubts)
        with self.reading(tokens):
            while token := self.stream.next():
                meaning = self.meanings.table.get(token.text)
                if token.text in ("\\noexpand", "\\protect"):
                    done += filter(None, [self.stream.next()])
                elif token.text == "\\unexpanded":
                    self.stream.put_back(list(filter(None, [self.next_expanded()])))
                    done += self.stream.argument(token)
                elif (
                    token.text[0] != "\\"
                    or (isinstance(meaning, Macro) and meaning.protected)
                    or not self.expand(token)
                ):
                    done.append(token)
                if len(self.meanings.doubts) > doubts:
                    return [unreadable(f"`{token.text}` {self.meanings.doubt}", token.origin)]
        return done

    def name(self, asker: Token) -> str:
        """The next argument as text, with its macros expanded."""
        with self.nested(asker):
            return text_of(self.expanded(self.stream.argument(asker)))

    def define(self, name: str, meaning: Meaning, everywhere: bool = False) -> None:
        if not (name in KEPT_FROM_CLASSES and any(loading.is_class for loading in self.loading)):
            self.meanings.define(name, meaning, everywhere or self.is_global)
        self.is_global = self.is_protected = False
        if self.loading and self.loading[-1].is_supplied:
            self.supplied[name] = meaning

    def doubt_macros(self, names: Iterable[str], reason: str) -> None:
        """Text that only TeX can follow may have changed those of the names that are the manuscript's macros."""
        for name in names:
            if isinstance(self.meanings.table.get(name), Macro) and not self.is_supplied(name):
                self.define(name, Uncertain(reason), everywhere=True)

    def is_defined(self, name: str, relax_counts: bool = True) -> bool | None:
        """None if only the installed packages could tell. A switch that the author commented out is undefined."""
        if name not in self.meanings.table and name in self.files.switches and name not in STANDARD:
            return False
        return self.meanings.is_defined(name, relax_counts)

    def is_supplied(self, name: str) -> bool:
        """Whether the name's meaning is only a stand-in, which the manuscript's own run of TeX may not have."""
        return name in self.supplied and self.supplied[name] == self.meanings.table.get(name)

    def doubt_rest_of_file(self, token: Token) -> None:
        """TeX may stop reading the file here."""
        self.stream.before_end([Token("\\fi", token.origin)])
        self.tests.insert(0, False)
        self.meanings.doubts.insert(0, Doubt(line_of(token)))

    def push(self, tokens: Sequence[Token], asker: Token) -> None:
        """Have these tokens read next."""
        self.charge(len(tokens) + 1, asker)
        self.stream.put_back(tokens)

    def charge(self, work: int, token: Token) -> None:
        self._work += work + self.stream.wasted
        self.stream.wasted, taken = 0, self.stream.taken
        if self._work > MOST_WORK + WORK_PER_TOKEN * taken:
            cause = f"the manuscript's macros produce more than {MOST_WORK:,} tokens"
            raise InputError(f"{line_of(token)}: {cause}; look for an unclosed brace, or a macro that uses itself")
        opened = max(self.meanings.depth - self._rested[2], len(self.meanings.doubts) - self._rested[4])
        if work > 1 and opened > MOST_OPEN:
            raise Runaway(
                token, f"`{token.text}` never stops expanding; check whether it is defined in terms of itself"
            )
        if work > 1 and self._work - self._rested[0] > MOST_EXPANSION + WORK_PER_TOKEN * (taken - self._rested[1]):
            cause = f"`{token.text}` takes the expansion of macros past {MOST_EXPANSION:,} tokens"
            raise Runaway(token, f"{cause}; check whether a macro is defined in terms of itself")

    def use(self, token: Token) -> Span:
        """The source from this command to the end of the last argument that was taken."""
        origin, reached = token.origin, self.stream.reached
        if reached and reached.source is origin.source and reached.end > origin.end:
            return Span(origin.source, origin.start, reached.end)
        return origin

    def _call(self, macro: Macro, token: Token) -> None:
        """Arguments keep their places, and the body takes the place of the whole use."""
        self.stream.reached = None
        if not all(self.stream.accept(text, adjacent=True) for text in macro.prefix):
            raise TexError(token, f"`{token.text}` must be followed by `{''.join(macro.prefix)}`; add it")
        arguments = self._arguments(macro.parameters, token) if macro.parameters else []
        origin = self.use(token)
        self.charge(
            2 + sum(1 if type(p) is str else len(arguments[int(p)]) for p in macro.body), Token(token.text, origin)
        )
        if macro.origins:
            self.stream.put_back([Token(str(text), at) for text, at in zip(macro.body, macro.origins, strict=True)])
        else:
            self.stream.put_back(_filled(macro.body, arguments, origin))

    def _arguments(self, parameters: Sequence[Parameter], token: Token) -> list[list[Token]]:
        given: dict[int, list[Token]] = {}
        for position, parameter in enumerate(parameters):
            if parameter.kind == "script":
                scripts = [(n, p) for n, p in enumerate(parameters) if p.kind == "script" and n >= position]
                for number, script in scripts * len(scripts):  # they may come in any order
                    if number not in given and self.stream.accept(script.opening):
                        given[number] = self.stream.argument(token)
            elif (argument := self._argument(parameter, token)) is not None:
                given[position] = argument
        arguments = [given.get(position, []) for position in range(len(parameters))]
        for position, parameter in enumerate(parameters):
            if position not in given:
                arguments[position] = _filled(parameter.default, arguments, self.use(token))
        return arguments

    def _argument(self, parameter: Parameter, token: Token) -> list[Token] | None:
        stream = self.stream
        if parameter.kind == "plain":
            return stream.argument(token)
        if parameter.kind == "until":
            tokens = unbraced(stream.until(parameter.closing, token))
            if parameter.closing[-1] == "{":
                stream.put_back([Token("{", token.origin)])
            return tokens
        present = stream.accept(parameter.opening, parameter.adjacent)
        if parameter.kind == "flag":
            return [Token("\\BooleanTrue" if present else "\\BooleanFalse", token.origin)]
        if not present:
            return None
        return unbraced(stream.until(parameter.closing, token, parameter.opening if parameter.nests else ""))


def _filled(body: Sequence[str | int], arguments: Sequence[list[Token]], origin: Span) -> list[Token]:
    tokens: list[Token] = []
    for part in body:
        if isinstance(part, str):
            tokens.append(Token(part, origin))
        elif part < len(arguments):
            tokens += arguments[part]
    return tokens
