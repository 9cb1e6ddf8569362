"""Walks through a manuscript as TeX would, and finds its title, its displayed formulas and their markers."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from exactwidth.manuscripts.conditionals import Conditionals
from exactwidth.manuscripts.macros import DEFINERS, MOST_EXPANSION, Macros
from exactwidth.manuscripts.markers import SHARED, Marker, is_marker
from exactwidth.manuscripts.sources import Piece, Stream, pieces_of, text_of
from exactwidth.manuscripts.titles import title_text
from proofs_check.errors import InputError
from proofs_check.notation.latex_commands import DISPLAYS

_INPUTS = ("\\input", "\\include", "\\subfile")
_IMPORTS = ("\\import", "\\subimport", "\\inputfrom", "\\subinputfrom")
_PACKAGES = ("\\usepackage", "\\RequirePackage")
_VERBATIM = ("verbatim", "Verbatim", "lstlisting", "minted", "comment", "filecontents")
_STRUCTURE = re.compile(rf"\\[\[\]]|\$\$|\\(input|include)\b|\\(begin|end) ?\{{({'|'.join(sorted(DISPLAYS))})\*?\}}")
_BLANK_LINE = re.compile(r"\n[ \t]*\n")


@dataclass(frozen=True)
class Display:
    """A display as typed and with its macros expanded, or the `fault` that stopped them."""

    place: str
    environment: str
    typed: list[Piece]
    expanded: list[Piece]
    fault: str = ""


@dataclass
class Document:
    """`entries` are in the order of the text: a display, a marker, or both."""

    title: str = ""
    shared: dict[str, list[Piece]] = field(default_factory=dict)
    entries: list[tuple[Display | None, Marker | None]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def read_document(path: Path) -> Document:
    return _Walk(path).run()


class _Walk:
    def __init__(self, path: Path) -> None:
        self.root = path.parent
        self.stream = Stream()
        self.stream.open(path)
        self.macros, self.conditionals, self.document = Macros(), Conditionals(), Document()
        self.marker: Marker | None = None
        self.prose_since_marker = ""
        self.in_preamble = self.in_body = False
        self.packages: set[Path] = set()
        self.structural: tuple[int, dict[str, bool]] = (0, {})

    def run(self) -> Document:
        inline = False
        while piece := self.stream.next(prose=True):
            if piece.text[0] == "%":
                self.stream.comments.append(piece)
            self.take_markers()
            if piece.text[0] == "\\":
                piece = self.with_environment(piece)
                if piece.text == "\\end{document}" and self.stream.open_files == 1:
                    break
                self.command(piece)
            elif piece.text == "$" and not self.in_preamble:
                if not inline and self.stream.accept("$", adjacent=True):
                    self.display(piece, "$$")
                else:
                    inline = not inline
            elif piece.text in ("{", "}"):
                self.group(piece.text == "{")
            elif piece.text[0] != "%":
                inline = inline and not _BLANK_LINE.search(piece.text)
                self.prose(piece.text)
        self.take_markers()
        self.end_paragraph()
        return self.document

    def prose(self, text: str) -> None:
        """A marker reaches to the end of the paragraph that follows it."""
        if self.marker is not None:
            self.prose_since_marker = (
                (self.prose_since_marker[-80:] + text) if self.prose_since_marker else text.lstrip()
            )
            if _BLANK_LINE.search(self.prose_since_marker):
                self.end_paragraph()

    def group(self, opens: bool) -> None:
        # In the preamble, braces are nearly always a command's argument, whose definitions are meant to last.
        if not self.in_preamble:
            (self.macros.open_group if opens else self.macros.close_group)()

    def take_markers(self) -> None:
        for comment in filter(is_marker, self.stream.comments):
            if self.marker is not None and not self.marker.needs_display and re.search(r"[:;]\s*id\b", comment.text):
                self.end_paragraph()
            self.marker = self.marker or Marker(comment.place)
            self.marker.add(comment)
            self.prose_since_marker = ""
        self.stream.comments.clear()

    def end_paragraph(self) -> None:
        if self.marker is None or self.in_preamble:
            return
        if self.marker.needs_display:
            mend = "put it just before \\[, equation, align, gather, multline or eqnarray"
            raise InputError(f"{self.marker.place}: no displayed formula follows this marker in its paragraph; {mend}")
        self.document.entries.append((None, self.marker))
        self.marker = None

    def with_environment(self, piece: Piece) -> Piece:
        r"""`\begin` or `\end` joined to its environment's name."""
        if piece.text not in ("\\begin", "\\end") or not self.stream.accept("{"):
            return piece
        return piece._replace(text=f"{piece.text}{{{text_of(self.stream.until(['}'], piece.place))}}}")

    def command(self, piece: Piece) -> None:
        name, stream = piece.text, self.stream
        environment = name.partition("{")[2].removesuffix("}")
        if self.conditionals.follow(piece, stream) or (not self.in_preamble and self.expand_structure(piece)):
            return
        opens = name == "\\[" or (name.startswith("\\begin{") and environment.removesuffix("*") in DISPLAYS)
        if opens and not self.in_preamble:
            self.display(piece, f"\\end{{{environment}}}" if environment else "\\]")
        elif name in DEFINERS or name == "\\global":
            self.define(piece)
        elif name in (*_INPUTS, *_IMPORTS, *_PACKAGES):
            self.follow(piece)
        elif name in ("\\verb", "\\lstinline", "\\url", "\\href"):
            stream.skip_verbatim()
        elif name.startswith("\\begin{") and environment.removesuffix("*") in _VERBATIM:
            stream.skip_verbatim(f"\\end{{{environment}}}")
        elif name in ("\\endinput", "\\end{document}") and not self.conditionals.in_doubt:
            stream.skip_verbatim("")
        elif name in ("\\title", "\\icmltitle") and not self.document.title:
            stream.option(piece.place)
            self.document.title = title_text(stream.argument(piece.place), self.macros)
        elif name == "\\documentclass":
            self.in_preamble = not self.in_body
        elif name == "\\begin{document}":
            self.begin_body()
        elif environment or name in ("\\begingroup", "\\endgroup"):
            self.group(name.startswith("\\begin"))

    def define(self, piece: Piece) -> None:
        command = self.stream.next_visible() if piece.text == "\\global" else piece
        if command is not None and command.text == "\\long":
            command = self.stream.next_visible()
        if command is None or command.text not in DEFINERS:
            self.stream.put_back([command] if command else [])
            return
        try:
            self.macros.define(command, self.stream, piece.text == "\\global", self.conditionals.in_doubt)
        except InputError:
            # Packages use definers in ways that only TeX can follow. An author's own file must be well formed.
            if ".sty:" not in piece.place:
                raise

    def begin_body(self) -> None:
        if self.marker is not None and not self.in_body:
            for key, values in self.expanded(self.marker).options.items():
                if key not in SHARED:
                    cause = f"a marker in the preamble is for every step, and takes only {', '.join(SHARED)}"
                    raise InputError(f"{values[0].place}: {cause}; move `{key}` to the marker of a display")
                self.document.shared[key] = values
            self.marker = None
        self.in_preamble, self.in_body = False, True
        self.conditionals.reset()

    def expanded(self, marker: Marker) -> Marker:
        for key in ("given", "int", "let", "function", "up_to"):
            for position, value in enumerate(values := marker.options.get(key, [])):
                text = text_of(self.macros.expand(pieces_of(value.text, value.place)))
                values[position] = value._replace(text=text)
        return marker

    def is_structural(self, name: str) -> bool:
        """Whether the macro leads to the start or end of a display, or to a file. No other is expanded in prose."""
        if self.structural[0] != self.macros.version:
            self.structural = (self.macros.version, {})
        known = self.structural[1]
        if name not in known:
            reached, waiting = {name}, [name]
            while waiting and not _STRUCTURE.search(str(macro := self.macros.table[waiting[-1]])):
                waiting.pop()
                used = {*(piece.text for piece in macro.body), *re.findall(r"\\(?:begin|end)\{[^{}]*\}", str(macro))}
                waiting += (used & self.macros.table.keys()) - reached
                reached |= used
            known[name] = bool(waiting)
        return known[name]

    def expand_structure(self, piece: Piece) -> bool:
        builtin = piece.text in (*_INPUTS, *_IMPORTS) or bool(_STRUCTURE.fullmatch(piece.text))
        macro = self.macros.table.get(piece.text)
        if piece.final or builtin or macro is None or macro.fault or not self.is_structural(piece.text):
            return False
        self.stream.put_back(self.macros.replacement(piece, self.stream))
        return True

    def follow(self, piece: Piece) -> None:
        """Read the file that the command names. Only the preamble or a branch in doubt may name a missing one."""
        stream, place = self.stream, piece.place
        if piece.text in _PACKAGES:
            stream.option(place)
            for package in reversed(text_of(stream.argument(place)).split(",")):
                path = self.root / f"{package.strip()}.sty"
                if path not in self.packages and _is_file(path):
                    self.packages.add(path)
                    stream.open(path, place)
            return
        folder = text_of(stream.argument(place)) if piece.text in _IMPORTS else ""
        if stream.accept("{"):
            named = stream.until(["}"], place)
        else:
            named = []
            while (part := stream.next()) and not part.text.isspace() and part.text not in ("\\relax", "}"):
                named.append(part)
        name = text_of(self.macros.expand(named)).strip('"')
        paths = [base / folder / (name + suffix) for base in (self.root, stream.folder) for suffix in (".tex", "")]
        if found := next(filter(_is_file, paths), None):
            stream.open(found, place)
        elif self.in_preamble or self.conditionals.in_doubt:
            self.document.warnings.append(f"{place}: there is no file {name[:80]}, so it is left out")
        else:
            raise InputError(f"{place}: there is no file {name[:80]} for {piece.text} to read; check the name")

    def display(self, opening: Piece, closing: str) -> None:
        typed: list[Piece] = []
        while (piece := self.stream.next()) and (piece := self.with_environment(piece)).text != closing:
            if closing == "$$" and piece.text == "$" and self.stream.accept("$", adjacent=True):
                break
            if piece.text == "\\end{document}":
                piece = None
                break
            if len(typed) > MOST_EXPANSION:
                raise InputError(
                    f"{opening.place}: this display runs past {MOST_EXPANSION:,} tokens; is {closing} missing?"
                )
            if piece.text == "\\input":
                self.follow(piece)
            elif not (self.conditionals.follow(piece, self.stream) or self.expand_structure(piece)):
                typed.append(piece)
        if piece is None:
            raise InputError(f"{opening.place}: this display never ends; add {closing}")
        self.take_markers()
        try:
            expanded, fault = self.macros.expand(typed), ""
        except InputError as error:
            expanded, fault = [], str(error)
            if self.macros.is_exhausted:
                raise
        environment = closing.partition("{")[2].removesuffix("}")
        display = Display(opening.place, environment, typed, expanded, fault)
        self.document.entries.append((display, self.marker and self.expanded(self.marker)))
        self.marker = None


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except (OSError, ValueError):
        return False
