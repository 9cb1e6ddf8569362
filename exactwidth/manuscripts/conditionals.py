r"""TeX's `\if ... \else ... \fi`, as far as the source alone decides it."""

from exactwidth.manuscripts.sources import Piece, Stream, text_of


class Conditionals:
    r"""Follows `\iftrue`, `\iffalse` and the switches of `\newif`. Of any other test, both branches are read."""

    def __init__(self) -> None:
        self._tests: dict[str, bool | None] = {"\\iftrue": True, "\\iffalse": False}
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
        elif self._is_test(name, stream):
            if self._tests.get(name) is not False or self._skip(stream, ("\\else", "\\fi")) == "\\else":
                self._open.append(self._tests.get(name) is not None)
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

    def reset(self) -> None:
        """Forget the conditionals that are still open. A package's tricks can leave some."""
        self._open, self._undecided = [], 0

    def _is_test(self, name: str, stream: Stream) -> bool:
        r"""Whether `\fi` closes this command. Those such as `\ifthenelse` take braces instead."""
        if name in self._tests or not name.startswith("\\if") or name == "\\iff":
            return name in self._tests
        following = stream.next()
        stream.put_back([following] if following else [])
        return following is not None and following.text != "{"

    def _skip(self, stream: Stream, stops: tuple[str, ...]) -> str:
        depth, files = 0, stream.open_files
        while piece := stream.next(prose=True):
            if stream.open_files < files:
                stream.put_back([piece])
                break
            if not depth and piece.text in stops:
                return piece.text
            depth += self._is_test(piece.text, stream) - (piece.text == "\\fi")
        return ""
