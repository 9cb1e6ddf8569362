"""A place in LaTeX source, and the ways in which TeX takes the next argument."""

import re
from typing import NoReturn

from proofs_check.notation.tokens.plain import NotationError, is_blank
from proofs_check.notation.tokens.tex import is_comment, token_at

_GROUPING = re.compile(r"\\.|%[^\n]*|[{}\]]", re.DOTALL)


class Source:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0

    def fail(self, cause: str, at: int) -> NoReturn:
        raise NotationError(cause, offset=at)

    def skip_blanks(self) -> None:
        while (glyph := self.text[self.at : self.at + 1]) == " ":
            self.at += 1
        if "%" < glyph < "~":  # No other blank is among these characters.
            return
        while (token := token_at(self.text, self.at)) and (is_blank(token[0]) or token[0] in "~$%"):
            if is_comment(token) and not token.endswith("\n") and token[1:].strip():
                self.fail("`%` starts a comment in LaTeX, which hides the rest; remove it", self.at)
            self.at += len(token)

    def group_end(self, start: int, closing: str = "}") -> int:
        depth = 0
        for found in _GROUPING.finditer(self.text, start + 1):
            if (token := found[0]) == closing and not depth:
                return found.start()
            depth += (token == "{") - (token == "}")
        self.fail(f"this bracket is never closed; add `{closing}`", start)

    def next_is(self, glyph: str) -> bool:
        at = self.at
        self.skip_blanks()
        found = self.text.startswith(glyph, self.at)
        self.at = self.at if found else at
        return found

    def take(self, glyph: str) -> bool:
        self.at += (found := self.next_is(glyph))
        return found

    def skip(self, pattern: re.Pattern[str]) -> bool:
        match = pattern.match(self.text, self.at)
        self.at = match.end() if match else self.at
        return match is not None

    def raw_argument(self) -> str:
        """The next argument, unread."""
        if self.next_is("{"):
            start, self.at = self.at, self.group_end(self.at) + 1
            return self.text[start + 1 : self.at - 1]
        self.skip_blanks()
        if (token := token_at(self.text, self.at)) in ("", "}", "&", "\\\\"):
            self.fail("expected an argument in braces; add it", self.at)
        self.at += len(token)
        return token

    def raw_option(self) -> str:
        """What stands in the square brackets that may come next, unread."""
        if not self.next_is("["):
            return ""
        start, self.at = self.at, self.group_end(self.at, "]") + 1
        return self.text[start + 1 : self.at - 1]
