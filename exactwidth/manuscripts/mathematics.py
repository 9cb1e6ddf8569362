"""Reads one formula from the engine, expanded, with the origin of each token and its labels, tags and references."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from exactwidth.manuscripts.document import (
    UNREADABLE,
    Display,
    Fault,
    Formula,
    Item,
    Label,
    Reference,
    Source,
    Span,
    Tag,
)
from exactwidth.manuscripts.tex.engine import Engine
from exactwidth.manuscripts.tex.files import Files
from exactwidth.manuscripts.tex.meanings import Macro, Meanings
from exactwidth.manuscripts.tex.standard import CITATIONS, DISPLAYS, REFERENCE_RANGES, REFERENCES, SECTIONS, commands
from exactwidth.manuscripts.tex.startup import PRIMITIVES
from exactwidth.manuscripts.tex.stream import PARAGRAPH, TexError, Token, braced, unreadable
from proofs_check.api.text import is_word, spell
from proofs_check.errors import InputError

LONGEST = 100_000  # tokens in one formula
#: Commands that take a whole macro as an argument, and how many arguments. `^` and `\sqrt` take its first token.
_TAKING = dict.fromkeys(
    commands("frac dfrac tfrac cfrac nicefrac sfrac binom dbinom tbinom stackrel overset underset"), 2
)
_TAKING |= dict.fromkeys(
    commands("""hat widehat bar overline tilde widetilde vec check dot ddot underline mathcal mathscr mathfrak mathbb
    mathbf boldsymbol pmb mathrm mathsf mathtt mathit operatorname text"""),
    1,
)
_TEXTS = commands(
    "text mbox hbox textrm textnormal textup textit textbf textsf textsc texttt emph intertext shortintertext"
)
_DROPPED = commands("nonumber notag qedhere ignorespaces unskip allowdisplaybreaks IEEEnonumber IEEEyesnumber")
_BOXES = commands("mbox hbox text")
_TABLES = ("matrix", "cases", "array", "tabular")  # their rows are not the display's


def read_reference(engine: Engine, token: Token) -> Reference | None:
    r"""The reference that starts with this token, if it is `\ref`, `\cite` or one of their kin."""
    if token.text not in REFERENCES and token.text not in CITATIONS and token.text not in REFERENCE_RANGES:
        return None
    engine.stream.accept("*")
    while engine.stream.option(token) is not None:
        pass
    names = [engine.name(token) for _ in range(1 + (token.text in REFERENCE_RANGES))]
    keys = tuple(key.strip() for name in names for key in (name.split(",") if token.text != "\\ref" else [name]))
    return Reference("cite" if token.text in CITATIONS else "ref", keys, token.origin.place)


@dataclass
class _Group:
    """An open brace: its position, whether it was opened in mathematics, and where it directly holds a `$`."""

    start: int
    in_math: bool
    dollars: list[int] = field(default_factory=list)


@dataclass
class Mathematics:
    """A formula that is being read. `closing` is `$`, `$$`, `\\]`, `\\)`, an environment's name, or "" for the end."""

    engine: Engine
    opening: Token
    closing: str
    read_text: Callable[[list[Token]], tuple[Item, ...]] = lambda tokens: ()
    markers: list[Token] = field(default_factory=list)
    _tokens: list[Token] = field(default_factory=list)
    _labels: list[tuple[int, str]] = field(default_factory=list)  # each after so many tokens
    _tags: list[tuple[int, tuple[Item, ...]]] = field(default_factory=list)
    _references: list[tuple[int, Reference]] = field(default_factory=list)
    _rows: list[int] = field(default_factory=list)
    _groups: list[_Group] = field(default_factory=list)
    _owed: list[list[int]] = field(default_factory=list)  # the depth and number of the arguments still to come
    _environments: list[tuple[str, bool]] = field(default_factory=list)  # each name, and whether a macro opened it
    _last: Token | None = None

    def read(self) -> "Mathematics":
        engine, meanings = self.engine, self.engine.meanings
        outer, depth, doubts = engine.in_math, meanings.depth, len(meanings.doubts)
        engine.in_math = True
        meanings.open_group()
        while True:
            self._brace_argument()
            token = engine.next()
            if token is None or len(self._tokens) > LONGEST:
                if self.closing or token:
                    self._never_ends([token] if token else [])
                break
            try:
                if self._ends(token):
                    break
                if len(meanings.doubts) > doubts and token.text not in "{}":
                    token = unreadable(f"this part of the formula {meanings.doubt}", token.origin)
                if token.text in ("&", "\\\\") and meanings.depth == depth + 1:  # Each cell is a group.
                    meanings.close_group()
                    meanings.open_group()
                self._take(token)
            except TexError as error:
                self._tokens.append(engine.recover(error))
        if self._groups:
            brace = self._tokens[self._groups[-1].start]
            self._tokens[self._groups[-1].start] = unreadable("this brace is never closed; add `}`", brace.origin)
        while meanings.depth > depth:
            meanings.close_group()
        engine.in_math = outer
        return self

    def _never_ends(self, unread: list[Token]) -> bool:
        self.engine.stream.put_back(unread)
        inline = self.closing in ("$", "\\)")
        closing = self.closing if self.closing[:1] in "$\\" else f"\\end{{{self.closing}}}"
        cause = f"this {'formula' if inline else 'display'} never ends; add {closing}"
        self.engine.warn(self.opening, cause)
        self._tokens = [unreadable(cause, self.opening.origin)]
        self._labels, self._tags, self._references, self._rows, self._groups = [], [], [], [], []
        return True

    def _ends(self, token: Token) -> bool:
        text, engine = token.text, self.engine
        self._last = token
        if text == "$" and not self._groups and self.closing[:1] == "$":
            return self.closing == "$" or engine.stream.accept("$") or self._never_ends([])
        if text in ("\\]", "\\)") and not self._groups and self.closing:
            return text == self.closing or (text, self.closing) in (("\\]", "$$"), ("\\)", "$"))
        if text in SECTIONS or (text == PARAGRAPH and self.closing in ("$", "\\)", "$$")):
            return self._never_ends([token])
        if text == "}" and not self._groups:
            engine.meanings.open_group()
            return self._never_ends([token])
        if self.closing and text == f"\\end{self.closing}":  # as an environment that is made from another ends
            return True
        return text in ("\\begin", "\\end") and self._environment(token)

    def _environment(self, token: Token) -> bool:
        r"""Follow `\begin` or `\end`, and tell whether it ends the formula."""
        engine, name = self.engine, self.engine.name(token)
        origin = engine.use(token)
        whole = [Token(text, origin) for text in (token.text, "{", *name, "}")]
        self._last = whole[0]
        is_own = isinstance(engine.meanings.table.get(f"\\{name}"), Macro)
        if token.text == "\\begin":
            if name.removesuffix("*") in DISPLAYS:
                return self._never_ends(whole)
            self._environments.append((name, is_own))
            engine.push([Token(f"\\{name}", origin)], token) if is_own else self._tokens.extend(whole)
        elif self._environments and self._environments[-1][0] == name:
            self._environments.pop()
            engine.push([Token(f"\\end{name}", origin)], token) if is_own else self._tokens.extend(whole)
        elif name == self.closing:
            return True
        elif is_own:  # the environment that opened this display
            engine.push([Token(f"\\end{name}", origin), Token(CLOSE, origin), *whole[1:]], token)
        else:
            return self._never_ends(whole)
        return False

    def _brace_argument(self) -> None:
        r"""In `\frac1\size` all of the macro is the argument, so it needs braces before it is expanded."""
        if self._owed and self._owed[-1][0] == len(self._groups):
            stream = self.engine.stream
            token = stream.next_visible()
            if token and isinstance(macro := self.engine.meanings.table.get(token.text), Macro):
                stream.put_back([token] if macro.parameters else braced([token], token.origin))
            elif token:
                stream.put_back([token])
            self._owed[-1][1] -= not (token and token.text == "*")
            if not self._owed[-1][1]:
                self._owed.pop()

    def _take(self, token: Token) -> None:
        text, engine, tokens = token.text, self.engine, self._tokens
        if text == "{":
            self._groups.append(_Group(len(tokens), engine.in_math))
            engine.in_math &= not (tokens and tokens[-1].text in _TEXTS)
        elif text == "}":
            group = self._groups.pop()
            engine.in_math = group.in_math
            while self._owed and self._owed[-1][0] > len(self._groups):
                self._owed.pop()
            self._unbox(group)
        elif text == "$" and self._groups:
            engine.in_math = not engine.in_math
            self._groups[-1].dollars.append(len(tokens))
        elif text[0] == "%":
            self.markers.append(token)
            return
        elif text in (" ", PARAGRAPH) or text[0] == UNREADABLE:
            if not tokens or tokens[-1].text != text.replace(PARAGRAPH, " "):
                tokens.append(token._replace(text=" ") if text == PARAGRAPH else token)
            return
        elif text[0] == "\\" and self._command(token):
            return
        tokens.append(token)

    def _unbox(self, group: _Group) -> None:
        r"""`\mbox{$x$}` is `{x}`. What is left out becomes a blank, so that the positions of labels stay right."""
        tokens, start = self._tokens, group.start
        if start and tokens[start - 1].text in _BOXES and len(group.dollars) == 2:
            outside = (*tokens[start + 1 : group.dollars[0]], *tokens[group.dollars[1] + 1 :])
            if all(token.text == " " for token in outside):
                for position in (start - 1, *group.dollars):
                    tokens[position] = tokens[position]._replace(text=" ")

    def _command(self, token: Token) -> bool:
        """Act on a command, and tell whether that uses it up."""
        text, engine, position = token.text, self.engine, len(self._tokens)
        if text in _TAKING:
            self._owed.append([len(self._groups), _TAKING[text]])
        elif text == "\\\\":
            if not self._groups and not any(word in name for name, _ in self._environments for word in _TABLES):
                self._rows.append(position)
        elif text == "\\label":
            engine.stream.option(token)
            self._labels.append((position, engine.name(token)))
        elif text == "\\tag":
            engine.stream.accept("*")
            self._tags.append((position, self.read_text(engine.stream.argument(token))))
        elif text == "\\footnote":
            engine.stream.argument(token)
        elif text == "\\ensuremath":
            dollar = [] if engine.in_math else [Token("$", token.origin)]
            engine.push([*dollar, *engine.stream.argument(token), *dollar], token)
        elif reference := read_reference(engine, token):
            self._references.append((position, reference))
            spelt = (f"\\{reference.kind}", "{", *",".join(reference.keys), "}")
            self._tokens += [Token(part, engine.use(token)) for part in spelt]
        else:
            return text in _DROPPED or text in ("\\begin", "\\end")
        return text not in _TAKING and text != "\\\\"

    def formula(self) -> Formula:
        tokens, meanings = self._tokens, self.engine.meanings
        latex, starts = spell(map(_spelling, tokens))
        faults = [
            Fault(at, t.text[1:] or _LOST) for at, t in zip(starts, tokens, strict=True) if t.text[0] == UNREADABLE
        ]
        origins = tuple(token.origin for token in tokens)
        expand = partial(expand_at, meanings, meanings.moment)
        return Formula(latex, self._typed(origins), tuple(starts), origins, tuple(faults), expand)

    def _typed(self, origins: tuple[Span, ...]) -> Span:
        first, last = self.opening.origin, (self._last or self.opening).origin
        if self.closing and first.source is last.source and first.end <= last.start:
            return Span(first.source, first.end, last.start)
        inside = [origin for origin in origins if origin.source is origins[0].source] or [first]
        return Span(inside[0].source, min(span.start for span in inside), max(span.end for span in inside))

    def display(self, environment: str) -> Display:
        formula = self.formula()
        offsets = [*formula.starts, len(formula.latex)]

        ends = [-1, *self._rows, -1]

        def row(position: int) -> tuple[int, int]:
            number = bisect_left(self._rows, position)
            return offsets[ends[number] + 1], offsets[ends[number + 1]]

        labels = tuple(Label(name, offsets[position], row(position)) for position, name in self._labels)
        tags = tuple(Tag(items, offsets[position], row(position)) for position, items in self._tags)
        references = tuple((offsets[position], reference) for position, reference in self._references)
        return Display(formula, self.opening.origin.place, environment, labels, tags, references)


#: Ends an environment whose closing macro has been run. No manuscript can spell it.
CLOSE = "\\end of"
_LOST = "a character here was lost when the file was converted; retype it"


def _spelling(token: Token) -> str:
    """TeX drops the blank after a command's name. It is put back for the eye."""
    text, (source, start, end) = token
    if text[0] == UNREADABLE:
        return UNREADABLE
    return text + " " if is_word(text) and end - start == len(text) and source.text[end : end + 1].isspace() else text


def expand_at(meanings: Meanings, moment: int, latex: str) -> str:
    """Mathematics with the macros of an earlier moment expanded. It reads no file."""
    engine = Engine(PRIMITIVES, Files(None), meanings.at(moment))
    source = Source("", latex)
    engine.stream.open(source)
    try:
        return Mathematics(engine, Token("$", Span(source, 0, 0)), "").read().formula().latex.strip()
    except InputError:
        return UNREADABLE
