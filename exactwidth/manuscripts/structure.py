"""Walks through a LaTeX manuscript as TeX would, and collects its prose, formulas and structure."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from exactwidth.manuscripts import markers
from exactwidth.manuscripts.document import (
    UNREADABLE,
    Begin,
    Document,
    Inline,
    Item,
    Kind,
    Marker,
    Prose,
    Reference,
    Section,
    Source,
    Span,
)
from exactwidth.manuscripts.environments import ARGUMENTS, Environments
from exactwidth.manuscripts.mathematics import CLOSE, Mathematics, expand_at, read_reference
from exactwidth.manuscripts.outline import Outline
from exactwidth.manuscripts.prose import ACCENTS, NOT_TEXT, WORDS, title_text
from exactwidth.manuscripts.run_in import with_run_in_proofs, with_run_in_theorems
from exactwidth.manuscripts.tex import stream
from exactwidth.manuscripts.tex.definitions import doubt_redefined
from exactwidth.manuscripts.tex.engine import Engine
from exactwidth.manuscripts.tex.meanings import Macro, Primitive
from exactwidth.manuscripts.tex.standard import DISPLAYS, SECTIONS
from exactwidth.manuscripts.tex.stream import PARAGRAPH, TexError, Token

_MOST_UNENDED = 50  # environments that one `\end` may close on its way to its own
_RESTATE = "\\restate "  # with a label after it, what the macro of a restatable theorem means


@dataclass(frozen=True)
class _Open:
    """An environment that has begun, with the depths to go back to at its end."""

    name: str
    outline: int
    groups: int


class Walk:
    def __init__(self, engine: Engine) -> None:
        self.engine, self.outline = engine, Outline()
        self.title = ""
        self.shared: Marker | None = None
        self.environments = Environments(engine)
        self.open: list[_Open] = []
        self.restated = ""  # the label of the theorem that was restated last, until a proof begins
        self.parts = 0  # the files that are being read as documents within the document
        self.is_over = False
        self.accent = ""
        self.everywhere: dict[str, Callable[[Token], None]] = {
            **dict.fromkeys(("\\title", "\\icmltitle"), self.set_title),
            **dict.fromkeys(("\\verb", "\\lstinline", "\\url", "\\href", "\\path"), self.verbatim),
            **self.environments.commands,
            "\\begin": self.begin,
            "\\end": self.end,
        }
        self.in_body: dict[str, Callable[[Token], None]] = {
            **dict.fromkeys(SECTIONS, self.section),
            **dict.fromkeys(("\\footnote", "\\footnotetext"), self.footnote),
            PARAGRAPH: lambda token: self.outline.paragraph(token.origin.place),
            "\\[": lambda token: self.display(token, "\\]"),
            "\\(": lambda token: self.inline(token, "\\)"),
            "\\ensuremath": self.ensure_math,
            "\\label": self.label,
            "\\item": self.item,
            CLOSE: lambda token: self.close(self.engine.name(token), token),
        }

    def read(self, source: Source) -> Document:
        self.engine.stream.open(source)
        self.run()
        return self.document(source)

    def document(self, source: Source) -> Document:
        engine, end = self.engine, source.place(len(source.text))
        if engine.in_preamble and not engine.is_begun:
            engine.warnings[f"{source.file}: no \\begin{{document}} was reached, so nothing is typeset"] = None
        files = tuple(engine.files.paths.values())
        title = self.title or files[0].stem
        items = with_run_in_proofs(tuple(with_run_in_theorems(self.outline.finish(end))))
        return Document(title, tuple(items), files, self.shared, tuple(engine.warnings))

    def run(self) -> None:
        engine = self.engine
        while not self.is_over and (token := engine.next(prose=True)):
            try:
                self.take(token)
            except TexError as error:
                engine.recover(error)

    def take(self, token: Token) -> None:
        text, engine = token.text, self.engine
        if text[0] == "%":
            self.mark(token)
        elif text in self.everywhere:
            self.everywhere[text](token)
        elif engine.in_preamble or engine.loading or text[0] in ("{", "}", UNREADABLE):
            return
        elif text == "$":
            if engine.stream.accept("$", adjacent=True):
                self.display(Token("$$", engine.use(token)), "$$")
            else:
                self.inline(token, "$")
        elif text[0] == "\\":
            self.command(token)
        else:
            self.words(" " if text in "~&" else text, token.origin)

    def words(self, text: str, origin: Span) -> None:
        if self.accent and text.strip():
            text, self.accent = unicodedata.normalize("NFC", text[0] + self.accent) + text[1:], ""
        self.outline.words(text, origin)

    def command(self, token: Token) -> None:
        text, engine = token.text, self.engine
        name = text[1:]
        if text in self.in_body:
            self.in_body[text](token)
        elif reference := read_reference(engine, token):
            self.outline.add(reference)
        elif name.removesuffix("*") in DISPLAYS:  # as an environment that is made from another begins
            self.display(token, name)
        elif text.startswith(_RESTATE):
            engine.stream.accept("*")
            self.restated = text.removeprefix(_RESTATE)
        elif name in ACCENTS:
            self.accent = ACCENTS[name]
        elif name in NOT_TEXT:
            engine.stream.accept("*", adjacent=True)
            for _ in range(NOT_TEXT[name]):
                while engine.stream.option(token) is not None:
                    pass
                engine.stream.argument(token)
        else:
            self.words(WORDS.get(name, ""), token.origin)

    def text(self, tokens: list[Token]) -> tuple[Item, ...]:
        """The items of a title, a tag or another short argument."""
        engine, outer = self.engine, (self.outline, self.open, self.engine.in_math, self.engine.in_preamble)
        if not tokens:
            return ()
        self.outline, self.open, engine.in_math, engine.in_preamble = Outline(), [], False, False
        try:
            with engine.nested(tokens[0]), engine.reading(stream.braced(tokens, tokens[0].origin)):
                self.run()
            items = self.outline.finish(tokens[-1].origin.place)
            return tuple(item for item in items if isinstance(item, (Prose, Inline, Reference)))
        finally:
            self.outline, self.open, engine.in_math, engine.in_preamble = outer

    def mark(self, token: Token) -> None:
        if marker := markers.read_marker(token.text, token.origin.place):
            self.outline.mark(marker)

    def expanded(self, marker: Marker) -> Marker:
        return markers.expanded(marker, partial(expand_at, self.engine.meanings, self.engine.meanings.moment))

    def inline(self, token: Token, closing: str) -> None:
        formula = Mathematics(self.engine, token, closing).read().formula()
        self.outline.add(Inline(formula, token.origin.place))

    def ensure_math(self, token: Token) -> None:
        with self.engine.reading(self.engine.stream.argument(token)):
            self.inline(token, "")

    def display(self, token: Token, closing: str) -> None:
        environment = "" if closing[:1] in "$\\" else closing.removesuffix("*")
        if environment in ARGUMENTS:
            self.arguments(environment, token)
            token = token._replace(origin=self.engine.use(token))
        mathematics = Mathematics(self.engine, token, closing, self.text).read()
        for comment in mathematics.markers:
            self.mark(comment)
        self.outline.marker = self.outline.marker and self.expanded(self.outline.marker)
        self.outline.add(mathematics.display(environment))

    def arguments(self, name: str, token: Token) -> None:
        self.engine.stream.option(token)
        for _ in range(ARGUMENTS.get(name, 0)):
            self.engine.stream.argument(token)

    def label(self, token: Token) -> None:
        self.engine.stream.option(token)
        self.outline.label(self.engine.name(token))

    def section(self, token: Token) -> None:
        self.engine.stream.accept("*")
        self.engine.stream.option(token)
        title, place = self.engine.stream.argument(token), token.origin.place
        self.outline.paragraph(place)
        self.outline.add(Section(SECTIONS[token.text], self.text(title), place))
        self.relabel(title)

    def relabel(self, title: list[Token]) -> None:
        r"""A `\label` inside a title is its owner's."""
        for name in re.findall(r"\\label\{([^{}]*)\}", stream.text_of(title)):
            self.outline.label(name)

    def item(self, token: Token) -> None:
        title, place, inner = self.engine.stream.option(token) or [], token.origin.place, self.outline.innermost
        if inner and inner.kind == "item":
            self.outline.end(self.outline.depth - 1, place)
        elif not inner or inner.kind != "list":  # a theorem or a proof that is built on a list
            self.engine.push(title, token)
            return
        self.outline.begin(Begin("item", "item", place, title=self.text(title)))

    def footnote(self, token: Token) -> None:
        self.engine.stream.option(token)
        text = self.engine.stream.argument(token)
        self.engine.push([*text, *stream.tokens_of("\\end{footnote}", token.origin)], token)
        self.enter("footnote", token)
        self.outline.begin(Begin("footnote", "footnote", token.origin.place))

    def set_title(self, token: Token) -> None:
        self.engine.stream.option(token)
        tokens = self.engine.stream.argument(token)
        self.title = self.title or title_text(self.engine.expanded(tokens))

    def verbatim(self, token: Token) -> None:
        if self.engine.stream.skip_raw(r"\*?(?:\{[^}\n]*\}|([^\n])[^\n]*?\1)") is None and token.text != "\\verb":
            self.engine.stream.argument(token)

    def enter(self, name: str, token: Token) -> None:
        self.open.append(_Open(name, self.outline.depth, self.engine.meanings.depth))
        self.engine.open_group(token)

    def begin(self, token: Token) -> None:
        engine, name = self.engine, self.engine.name(token)
        token, bare = token._replace(origin=engine.use(token)), name.removesuffix("*")
        meaning = engine.meanings.of(f"\\{name}")
        last = str(meaning.body[-1]) if isinstance(meaning, Macro) and meaning.body else ""
        hides = last in ("\\comment", "\\verbatim") and not isinstance(engine.meanings.of(last), Macro)
        if name == "document":
            self.begin_document(token)
        elif hides or (
            bare in self.environments.passed_over and not (isinstance(meaning, Macro) and bare == "comment")
        ):
            self.pass_over(name, token)
        elif engine.in_preamble or engine.loading or name in self.environments.included:
            return
        elif bare in DISPLAYS:
            self.display(token, name)
        elif name == "empheq":
            engine.stream.option(token)
            engine.name(token)
            self.display(token._replace(origin=engine.use(token)), name)
        elif name == "math":
            self.inline(token, name)
        elif isinstance(meaning, Macro):
            self.begin_own(name, meaning, token)
        else:
            self.enter(name, token)
            alias = meaning.name[1:] if isinstance(meaning, Primitive) else name
            self.begin_standard(name if self.environments.kind(alias) == "other" else alias, token)

    def pass_over(self, name: str, token: Token) -> None:
        tokens = self.engine.stream
        if (text := tokens.skip_raw(rf".*?(?:\\end\s*\{{{re.escape(name)}\}}|\Z)")) is None:
            text = stream.text_of(tokens.until(["\\end", "{", *name, "}"], token))
        if "picture" in name:
            doubt_redefined(self.engine, text, token, lasting=True)

    def begin_own(self, name: str, macro: Macro, token: Token) -> None:
        """An environment that the manuscript defines. If it is only a wrapper, what it wraps gives the structure."""
        body = "".join(map(str, macro.body))
        wrapped = {self.environments.kind(inner) for inner in re.findall(r"\\begin\{([^{}]*)\}", body)}
        kind = self.environments.kind(name)
        self.enter(name, token)
        if kind == "other" and re.search(r"\bProof\b", body) and "proof" not in wrapped:
            kind = "proof"
        is_standard = (
            name == "proof" or (kind != "other" and "@" in body) or kind in ("list", "float", "algorithm", "abstract")
        )
        if is_standard and not macro.parameters and kind not in wrapped:  # a class has changed its looks
            self.engine.meanings.define(f"\\end{name}", Macro(()))
            self.begin_standard(name, token)
            return
        if kind != "other" and kind not in wrapped:
            self.begin_item(kind, name, token, self.peek_title(macro, token))
        self.engine.push([Token(f"\\{name}", token.origin)], token)

    def peek_title(self, macro: Macro, token: Token) -> list[Token]:
        """The first argument of an environment, which is left to be read."""
        tokens = self.engine.stream
        opening = tokens.peek()
        if not macro.parameters or opening not in ("[", "{"):
            return []
        closing = "]" if opening == "[" else "}"
        tokens.next()
        title = tokens.until(closing, token)
        tokens.put_back([Token(opening, token.origin), *title, Token(closing, token.origin)])
        return title

    def begin_standard(self, name: str, token: Token) -> None:
        engine, tokens, labels = self.engine, self.engine.stream, []
        if name.removesuffix("*") == "restatable":
            title, name = tokens.option(token) or [], engine.name(token)
            labels = [engine.name(token)]
            engine.define(f"\\{labels[0]}", Primitive(_RESTATE + labels[0]), everywhere=True)
        elif name in self.environments.boxed:
            tokens.option(token)
            title, labels = tokens.argument(token), [engine.name(token)]
        elif (
            self.environments.kind(name) in ("other", "list", "float", "algorithm")
            and name not in self.environments.theorems
        ):
            self.arguments(name.removesuffix("*"), token)
            title = []
        else:
            title = tokens.option(token) or []
        if self.environments.kind(name) != "other" or name in self.environments.theorems:
            self.begin_item(self.environments.kind(name), name, token, title)
        for label in labels:
            self.outline.label(label)

    def begin_item(self, kind: Kind, name: str, token: Token, tokens: list[Token]) -> None:
        place, title = token.origin.place, self.text(tokens)
        if kind == "proof" and self.restated and not any(isinstance(item, Reference) for item in title):
            title = (Prose("Proof of ", place), Reference("ref", (self.restated,), place))
        if kind in ("proof", "theorem"):
            self.restated = ""
        self.outline.begin(
            Begin(kind, name, place, self.environments.theorems.get(name) or name.rstrip("*").capitalize(), title)
        )
        self.relabel(tokens)

    def begin_document(self, token: Token) -> None:
        engine = self.engine
        if engine.only_preamble == engine.stream.open_files:
            engine.only_preamble = 0
            engine.stream.end_file(after_this_line=False)
        elif engine.is_begun:
            self.parts += engine.stream.open_files > 1
            self.enter("document", token)
        else:
            engine.in_preamble, engine.is_begun = False, True
            engine.meanings.abandon_groups(0)
            del engine.tests[:], engine.meanings.doubts[:]
            with engine.reading(engine.at_begin_document):
                engine.in_preamble = True
                self.run()
                engine.in_preamble = False
            if self.outline.marker:
                self.shared, self.outline.marker = markers.for_every_step(self.expanded(self.outline.marker)), None

    def end(self, token: Token) -> None:
        engine, name = self.engine, self.engine.name(token)
        if name == "document" and not engine.meanings.doubts:
            self.is_over = not self.parts
            self.parts -= bool(self.parts)
            engine.stream.end_file(after_this_line=False)
        if engine.in_preamble or engine.loading:
            return
        if name != "footnote" and isinstance(engine.meanings.of(f"\\end{name}"), Macro):
            engine.push([Token(text, token.origin) for text in (f"\\end{name}", CLOSE, "{", *name, "}")], token)
        else:
            self.close(name, token)

    def close(self, name: str, token: Token) -> None:
        for position in range(len(self.open) - 1, max(len(self.open) - _MOST_UNENDED, -1), -1):
            if (entry := self.open[position]).name == name:
                del self.open[position:]
                self.outline.end(entry.outline, token.origin.place)
                while self.engine.meanings.depth > entry.groups:
                    self.engine.meanings.close_group()
                return
