r"""TeX's `\if ... \else ... \fi`, as far as the source alone decides it."""

from exactwidth.manuscripts.sources import Piece, Stream, text_of

_UNDECIDED = """
    if ifx ifcat ifnum ifdim ifodd ifcase ifdefined ifcsname ifmmode ifhmode ifvmode ifinner ifvoid ifhbox ifvbox ifeof
    ifpdf ifpdftex ifPDFTeX ifxetex ifXeTeX ifluatex ifLuaTeX
"""


class Conditionals:
    r"""Follows `\iftrue`, `\iffalse` and the switches of `\newif`. Of any other test, both branches are read."""

    def __init__(self) -> None:
        self._tests: dict[str, bool | None] = {f"\\{name}": None for name in _UNDECIDED.split()}
        self._tests |= {"\\iftrue": True, "\\iffalse": False}
        self._switches: dict[str, tuple[str, bool]] = {}
        self._open: list[bool] = []  # whether each open conditional was decided
        self._undecided = 0

    @property
    def in_doubt(self) -> bool:
        return self._undecided > 0

    def follow(self, command: Piece, stream: Stream) -> bool:
        """Act on the command, skipping any branch that TeX would, if it belongs to a conditional."""
        name = command.text
        if name == "\\newif":
            test = text_of(stream.argument(command.place))
            self._tests[test] = False
            self._switches |= {f"\\{test[3:]}true": (test, True), f"\\{test[3:]}false": (test, False)}
        elif name in self._switches:
            test, value = self._switches[name]
            self._tests[test] = None if self.in_doubt else value
        elif name in self._tests:
            if self._tests[name] is not False or self._skip(stream, ("\\else", "\\fi")) == "\\else":
                self._open.append(self._tests[name] is not None)
                self._undecided += not self._open[-1]
        elif name == "\\else" and self._open:
            if self._open[-1]:
                self._skip(stream, ("\\fi",))
                self._open.pop()
        elif name == "\\fi" and self._open:
            self._undecided -= not self._open.pop()
        else:
            return False
        return True

    def _skip(self, stream: Stream, stops: tuple[str, ...]) -> str:
        depth = 0
        while piece := stream.next(prose=True):
            if not depth and piece.text in stops:
                return piece.text
            depth += (piece.text in self._tests) - (piece.text == "\\fi")
        return ""
