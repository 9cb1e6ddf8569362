"""Cuts plain and Unicode text into tokens, each of which remembers where it stood."""

import re
import unicodedata
from dataclasses import dataclass, replace
from fractions import Fraction

from proofs_check.errors import InputError
from proofs_check.notation import limits
from proofs_check.notation.symbols import (
    ACCENTS,
    FUNCTIONS,
    GREEK,
    KEYWORDS,
    REFUSED,
    SIGNS,
    SUBSCRIPTS,
    SUPERSCRIPTS,
    VARIANTS,
    table,
)

_LETTERS = {glyph: name for name, glyph in GREEK.items()} | table("µ mu ∆ Delta \u2126 Omega ɛ epsilon") | VARIANTS
_FONTS = table("DOUBLE-STRUCK bb SCRIPT cal FRAKTUR frak BLACK-LETTER frak BOLD bold")
_NUMBER = re.compile(r"([0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE]([-+]?[0-9]+))?")
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_TAIL = re.compile(r"_[A-Za-z0-9_]+")
_LOST_EXPONENT = re.compile(r"(?<![A-Za-z_]{2})[e𝑒][−–](?=\S)|(?<![\w.])10[−–](?=[0-9])")
_NARROW = dict(zip("（）［］＋－＝＜＞／＊，", "()[]+-=<>/*,", strict=True))
_INVISIBLE = "\ufeff\u200b\u2060\u2061\u2062"


class NotationError(InputError):
    """A fault at one place in a formula."""

    def __init__(self, cause: str, text: str = "", offset: int = 0, what: str = "the formula") -> None:
        super().__init__(cause, text, offset, what)
        self.cause, self.text, self.offset, self.what = cause, text, offset, what

    def excerpt(self) -> str:
        """The faulty line, cut to fit a terminal, over a caret."""
        before = self.text[: self.offset].rpartition("\n")[2]
        after = self.text[self.offset :].partition("\n")[0]
        before = before if len(before) <= 48 else "..." + before[-45:]
        room = 76 - len(before)
        after = after if len(after) <= room else after[: room - 3] + "..."
        line = "".join(c if c.isprintable() else " " for c in before + after)
        return f"  {line.rstrip()}\n  {' ' * sum(not unicodedata.combining(c) for c in before)}^"

    def __str__(self) -> str:
        lines = self.text[: self.offset].split("\n")
        line = f"line {len(lines)}, " if "\n" in self.text.rstrip() else ""
        return f"cannot read {self.what} at {line}column {len(lines[-1]) + 1}: {self.cause}\n{self.excerpt()}"


# No token is ever changed, but a frozen one takes three times as long to make.
@dataclass(slots=True, unsafe_hash=True)
class Token:
    """`kind` is "number", "name", "function", "end", a keyword, or a sign in its standard spelling.

    A name's `style` is "" for one letter, "variant" for a Greek letter's second shape, "word" for a longer plain name,
    or else its font. The `style` of a "refused" or "prose" token is the cause that it would be refused with.

    In a tree, a pair of brackets is one token: `kind` opens, `text` closes, and `items` stand between them.
    """

    kind: str
    text: str
    start: int
    end: int
    style: str = ""
    items: tuple["Token", ...] = ()
    spaced: bool = False  # whether a thin space before it ends an argument or a fraction


def word_token(word: str, start: int, end: int, style: str) -> Token:
    word = {"log_2": "log2", "log_10": "log10"}.get(word, word)
    if word in REFUSED:
        raise NotationError(f"`{word}` {REFUSED[word]}", offset=start)
    return Token(word if word in KEYWORDS else "function" if word in FUNCTIONS else "name", word, start, end, style)


def number_value(token: Token) -> Fraction:
    digits, _, exponent = token.text.lower().partition("e")
    if len(exponent) > 8 or len(digits) + abs(int(exponent or 0)) > limits.DIGITS:
        cause = f"a number may have at most {limits.DIGITS:,} digits; write it as a power, as in 10^5000"
        raise NotationError(cause, offset=token.start)
    if re.match("0[0-9]", digits):
        raise NotationError("a number starts with a needless 0; write it with no separators", offset=token.start)
    return Fraction(int(digits)) if token.text.isdigit() else Fraction(token.text)


def _letter(glyph: str) -> tuple[str, str] | None:
    """The name and style of a letter. Fonts are undone one letter at a time: NFKC would also flatten exponents."""
    font = ""
    if (form := unicodedata.decomposition(glyph)).startswith("<font>") and glyph not in _LETTERS:
        font = next((style for word, style in _FONTS.items() if word in unicodedata.name(glyph)), "")
        glyph = chr(int(form.split()[1], 16))
    if glyph in _LETTERS:
        return _LETTERS[glyph], font or ("variant" if glyph in VARIANTS else "")
    return (glyph, font) if glyph.isascii() and (glyph.isalpha() or (glyph, font) == ("1", "bb")) else None


def scan_glyph(text: str, at: int) -> list[Token]:
    """The tokens of the letter, sign, vulgar fraction or run of raised or lowered characters at this place."""
    glyph = text[at]
    if glyph in "+-()[],|" and text[at : at + 2] not in REFUSED:
        return [Token(glyph, glyph, at, at + 1)]
    if glyph.isascii() and glyph.isalpha() and text[at + 1 : at + 2] not in ACCENTS:
        return [Token("name", glyph, at, at + 1)]
    for sign, script in (("^", SUPERSCRIPTS), ("_", SUBSCRIPTS)):
        if glyph in script:
            return _scan_script(text, at, sign, script)
    base, *marks = list(unicodedata.normalize("NFD", glyph))
    if letter := _letter(base):
        end = at + 1
        while text[end : end + 1] in ACCENTS:
            marks.append(text[end])
            end += 1
        if all(mark in ACCENTS for mark in marks):
            return [Token("name", "_".join([letter[0], *(ACCENTS[mark] for mark in marks)]), at, end, letter[1])]
    if unicodedata.decomposition(glyph).startswith("<fraction>") and glyph != "⅟":
        top, bottom = unicodedata.normalize("NFKC", glyph).split("⁄")
        parts = ("frac", "{", top, "}", "{", bottom, "}")
        return [Token("number" if part.isdigit() else part, part, at, at + 1) for part in parts]
    for sign in (text[at : at + 3], text[at : at + 2], glyph, _NARROW.get(glyph, glyph)):
        if sign in REFUSED:
            raise NotationError(f"`{sign}` {REFUSED[sign]}", offset=at)
        if sign in SIGNS:
            return [Token(SIGNS[sign], sign, at, at + len(sign))]
    shown = f"`{glyph}`" if glyph.isprintable() else "this character"
    raise NotationError(f"{shown} (U+{ord(glyph):04X}) has no meaning in a formula; remove or retype it", offset=at)


def _scan_script(text: str, at: int, sign: str, script: dict[str, str]) -> list[Token]:
    end = at
    while text[end : end + 1] in script:
        end += 1
    run = "".join(script[glyph] for glyph in text[at:end])
    tokens = [Token(sign, sign, at, at, "glyph"), Token("{", "{", at, at)]
    for piece in re.finditer("[0-9]+|.", run):
        token = Token("number", piece[0], 0, 0) if piece[0].isdigit() else scan_glyph(piece[0], 0)[0]
        tokens.append(replace(token, start=at + piece.start(), end=at + piece.end()))
    return [*tokens, Token("}", "}", end, end)]


def is_blank(glyph: str) -> bool:
    return glyph.isspace() or glyph in _INVISIBLE


def scan_plain(text: str) -> list[Token]:
    """The tokens of plain or Unicode text."""
    if lost := _LOST_EXPONENT.search(text):
        cause = (
            f"`{lost[0]}` may be a power whose superscript was lost in pasting; write the power with ^(...), "
            "or put spaces around a true minus sign"
        )
        raise NotationError(cause, offset=lost.start())
    tokens: list[Token] = []
    at = 0
    while at < len(text):
        if is_blank(text[at]) or text[at] == "$":
            at += 1
            continue
        if number := _NUMBER.match(text, at):
            tokens.append(Token("number", number[0], at, number.end()))
        elif (word := _WORD.match(text, at)) and text[word.end() : word.end() + 1] not in ACCENTS:
            name = word[0]
            if name.endswith("_") and text[word.end() : word.end() + 1] in {*_LETTERS, "("}:
                name = name[:-1]
            tokens.append(word_token(name, at, at + len(name), "word" if len(name) > 1 else ""))
        else:
            tokens += scan_glyph(text, at)
            if tokens[-1].kind == "name" and (tail := _TAIL.match(text, tokens[-1].end)):
                tokens.append(Token("_", "_", tail.start(), tail.start() + 1))
                tokens.append(Token("number" if tail[0][1:].isdigit() else "name", tail[0][1:], *tail.span()))
        at = tokens[-1].end
    return tokens[:-1] if tokens and tokens[-1].kind in (".", ",", ";") else tokens


def refused(cause: str, start: int, end: int) -> Token:
    """Trouble that costs only the formula in which the parser meets it."""
    return Token("refused", "", start, end, cause)


def check_letters(tokens: list[Token]) -> None:
    """Refuse both shapes of one Greek letter, and a function's name spelt in single letters."""
    shapes: dict[str, str] = {}
    run = ""
    for position, token in enumerate(tokens):
        if token.kind == "name" and token.style in ("", "variant"):
            letter = token.text.partition("_")[0]
            if shapes.setdefault(letter, token.style) != token.style:
                cause = (
                    f"both shapes of {letter} occur: two variables, or one typed in two ways? Use one, or rename one"
                )
                raise NotationError(cause, offset=token.start)
        single = token.kind == "name" and len(token.text) == 1 and token.style == ""
        run = (run if position and tokens[position - 1].end == token.start else "") + token.text if single else ""
        for word in ("ln", "log", "exp", "sqrt", "min", "max", "sin", "cos", "tanh", "floor", "ceil", "abs", "binom"):
            first = position - len(word) + 1
            if run.endswith(word) and not _in_subscript(tokens, first):
                cause = f"these letters spell `{word}` but would multiply; write \\{word}, or put spaces between them"
                raise NotationError(cause, offset=tokens[first].start)


def _in_subscript(tokens: list[Token], position: int) -> bool:
    while position and tokens[position].kind in ("name", "number", ","):
        position -= 1
    return position > 0 and (tokens[position - 1].kind, tokens[position].kind) == ("_", "{")
