"""The author's macros: how they are defined, how long a definition lasts, and their expansion within limits."""

from dataclasses import dataclass, replace

from exactwidth.manuscripts.sources import Piece, Stream, pieces_of, text_of
from proofs_check.errors import InputError
from proofs_check.notation.latex_commands import ACCENTS, FONTS, FRACTIONS

MOST_EXPANSION = 100_000  # pieces that the macros of one display may produce
MOST_WORK = 1_000_000  # pieces that the macros of a manuscript may produce

#: Built-in commands that take whole macros as their arguments, and how many arguments.
_TAKING = {f"\\{name}": 2 for name in FRACTIONS} | {f"\\{name}": 1 for name in (*ACCENTS, *FONTS) if name != "mathop"}
#: Commands that packages rebuild for their own bookkeeping.
_KEPT = ("\\label", "\\tag", "\\nonumber", "\\notag", "\\qedhere", "\\begin", "\\end", "\\\\")
_NEW = ("\\newcommand", "\\renewcommand", "\\providecommand", "\\DeclareRobustCommand", "\\newrobustcmd")
_DOCUMENT = tuple(f"\\{verb}DocumentCommand" for verb in ("New", "Renew", "Provide", "Declare"))
_DEF = ("\\def", "\\gdef", "\\edef", "\\xdef")
_ENVIRONMENT = ("\\newenvironment", "\\renewenvironment")
DEFINERS = frozenset({*_NEW, *_DOCUMENT, *_DEF, *_ENVIRONMENT, "\\let", "\\DeclareMathOperator"})
DEFINERS |= {"\\DeclarePairedDelimiter"}


@dataclass(frozen=True)
class Parameter:
    """An argument that is optional if it has a `default`, and otherwise runs to its `delimiter` if it has one."""

    default: tuple[Piece, ...] | None = None
    delimiter: tuple[str, ...] = ()


@dataclass(frozen=True)
class Macro:
    body: tuple[Piece, ...]
    parameters: tuple[Parameter, ...] = ()
    prefix: tuple[str, ...] = ()  # what must follow the name before the first argument
    sized: bool = False  # whether a star or a size may follow the name
    fault: str = ""  # why it cannot be expanded

    def __str__(self) -> str:
        return text_of(self.body)


class Macros:
    r"""The macros in force. An environment `name` is held as the two macros `\begin{name}` and `\end{name}`."""

    def __init__(self) -> None:
        self.table: dict[str, Macro] = {}
        self.version = self._work = 0
        self._groups: list[dict[str, Macro | None]] = []  # what each open group must restore

    @property
    def is_exhausted(self) -> bool:
        return self._work > MOST_WORK

    def open_group(self) -> None:
        self._groups.append({})

    def close_group(self) -> None:
        for name, macro in (self._groups.pop() if self._groups else {}).items():
            self.version += 1
            if macro is None:
                self.table.pop(name, None)
            else:
                self.table[name] = macro

    def define(self, command: Piece, stream: Stream, everywhere: bool = False, doubtful: bool = False) -> None:
        """Read the definition that `command` starts. It is `doubtful` under a condition that cannot be evaluated."""
        for name, macro in self._read(command, stream).items():
            old = self.table.get(name)
            if name in _KEPT or (old is not None and command.text.lower().startswith("\\provide")):
                continue
            if doubtful and old is not None and str(old) != str(macro):
                macro = replace(macro, fault=f"depends on a condition at {command.place} that only TeX can decide")
            if everywhere or command.text in ("\\gdef", "\\xdef"):
                for group in self._groups:
                    group.pop(name, None)
            elif self._groups:
                self._groups[-1].setdefault(name, old)
            self.table[name] = macro
            self.version += 1

    def _read(self, command: Piece, stream: Stream) -> dict[str, Macro]:
        place, verb = command.place, command.text
        starred = stream.accept("*")
        name = text_of(stream.argument(place))
        if verb == "\\let":
            stream.accept("=")
            meaning = stream.next_visible() or command
            return {name: self.table.get(meaning.text) or Macro((meaning._replace(final=True),))}
        if verb == "\\DeclareMathOperator":
            opening = pieces_of("\\operatorname" + "*" * starred + "{", place)
            return {name: Macro((*opening, *stream.argument(place), Piece("}", place)))}
        if verb == "\\DeclarePairedDelimiter":
            left, right = text_of(stream.argument(place)), text_of(stream.argument(place))
            return {name: Macro(tuple(pieces_of(f"\\left{left} #1\\right{right} ", place)), (Parameter(),), sized=True)}
        if verb in _DEF:
            macro = _read_def(stream, place)
            if verb in ("\\edef", "\\xdef") and not macro.parameters:
                try:
                    macro = replace(macro, body=tuple(self.expand(list(macro.body))))
                except InputError:
                    macro = replace(macro, fault="has a definition that cannot be expanded")
            return {name: macro}
        if verb in _DOCUMENT:
            return {name: _read_document_command(stream, place)}
        count, default = text_of(stream.option(place) or []), stream.option(place)
        parameters = [Parameter()] * (int(count) if len(count) == 1 and count in "0123456789" else 0)
        if parameters and default is not None:
            parameters[0] = Parameter(tuple(default))
        macro = Macro(tuple(stream.argument(place)), tuple(parameters))
        if verb in _ENVIRONMENT:
            return {f"\\begin{{{name}}}": macro, f"\\end{{{name}}}": Macro(tuple(stream.argument(place)))}
        return {name: macro}

    def replacement(self, use: Piece, stream: Stream) -> list[Piece]:
        """Take the macro's arguments from the stream. They keep their lines; the body takes the line of the use."""
        macro, place = self.table[use.text], use.place
        if macro.fault:
            raise InputError(f"{place}: `{use.text}` {macro.fault}; define it once, with \\newcommand")
        if macro.sized and not stream.accept("*"):
            stream.option(place)
        if not all(stream.accept(text) for text in macro.prefix):
            raise InputError(f"{place}: `{use.text}` must be followed by `{''.join(macro.prefix)}`; add it")
        arguments = []
        for parameter in macro.parameters:
            if parameter.default is not None:
                given = stream.option(place)
                arguments.append(
                    [piece._replace(place=place) for piece in parameter.default] if given is None else given
                )
            else:
                arguments.append(
                    stream.until(list(parameter.delimiter), place) if parameter.delimiter else stream.argument(place)
                )
        pieces: list[Piece] = []
        body = iter(macro.body)
        for piece in body:
            number = next(body, piece).text if piece.text == "#" else ""
            if number in list("123456789")[: len(arguments)]:
                pieces += arguments[int(number) - 1]
            else:
                pieces.append(piece._replace(place=place))
            if len(pieces) > MOST_EXPANSION:
                raise _endless(use, MOST_EXPANSION)
        self._work += len(pieces) + 1
        if self.is_exhausted:
            raise _endless(use, MOST_WORK)
        return pieces

    def expand(self, pieces: list[Piece]) -> list[Piece]:
        """The pieces with no macro left in them."""
        stream, done, work = Stream(pieces), [], 0
        while piece := stream.next():
            if piece.text in self.table and not piece.final:
                replacement = self.replacement(piece, stream)
                work += len(replacement) + 1
                if work > MOST_EXPANSION:
                    raise _endless(piece, MOST_EXPANSION)
                stream.put_back(replacement)
            else:
                done.append(piece)
                self._brace_arguments(stream, _TAKING.get(piece.text, 0))
        return done

    def _brace_arguments(self, stream: Stream, count: int) -> None:
        r"""In `\frac1\size` all of the macro is the argument, so it needs braces before it is expanded."""
        taken: list[Piece] = []
        for position in range(count):
            if (piece := stream.next_visible()) is None:
                break
            opening, closing = (Piece(brace, piece.place) for brace in "{}")
            if piece.text in self.table:
                taken += [opening, piece, closing]
            elif piece.text == "{" and position < count - 1:
                taken += [opening, *(inside := stream.until(["}"], piece.place)), closing]
                self._work += len(inside)
                if self.is_exhausted:
                    raise InputError(f"{piece.place}: the fractions here are nested too deeply; split the display")
            else:
                taken.append(piece)
        stream.put_back(taken)


def _endless(use: Piece, limit: int) -> InputError:
    cause = f"`{use.text}` takes the expansion of macros past {limit:,} tokens"
    return InputError(f"{use.place}: {cause}; check whether a macro is defined in terms of itself")


def _read_def(stream: Stream, place: str) -> Macro:
    r"""The parameter text and body of a `\def`."""
    parts: list[list[str]] = [[]]
    while (piece := stream.next()) and piece.text != "{":
        if piece.text == "#" and (number := stream.next()):
            if number.text == "{":
                break
            parts.append([])
        elif not piece.text.isspace():
            parts[-1].append(piece.text)
    parameters = tuple(Parameter(delimiter=tuple(part)) for part in parts[1:])
    return Macro(tuple(stream.until(["}"], place)), parameters, tuple(parts[0]))


def _read_document_command(stream: Stream, place: str) -> Macro:
    specification, parameters, fault = Stream(stream.argument(place)), [], ""
    while letter := specification.next_visible():
        if letter.text == "m":
            parameters.append(Parameter())
        elif letter.text == "O":
            parameters.append(Parameter(tuple(specification.argument(place))))
        else:
            fault = "has arguments other than m and O"
    return Macro(tuple(stream.argument(place)), tuple(parameters), fault=fault)
