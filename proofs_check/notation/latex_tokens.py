"""Cuts LaTeX into the tokens of the plain notation. Every argument of a command comes out in braces."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NoReturn

from proofs_check.kernel.terms import RELATIONS
from proofs_check.notation import latex_commands as commands
from proofs_check.notation import limits
from proofs_check.notation.latex_rows import join_rows
from proofs_check.notation.symbols import FOREIGN, FUNCTIONS, GREEK, KEYWORDS
from proofs_check.notation.tokens.plain import NotationError, Token, is_blank, scan_glyph, word_token

_COMMAND = re.compile(r"\\([A-Za-z]+|.)", re.DOTALL)
_NUMBER = re.compile(r"[1-9][0-9]{0,2}(?:(?:\\,|\{,\})[0-9]{3})+(?![0-9])|1[eE][-+]?[0-9]+|[0-9]*\.[0-9]+|[0-9]+")
_SCIENTIFIC = re.compile(r"[eE][-+]?[0-9]")
_WORD = re.compile(r"[A-Za-z]+(?:_[A-Za-z]{2,})*")
_FONT_WORD = re.compile(r"[A-Za-z](?:[A-Za-z0-9]|\\_)*")
_SPACING = re.compile(r"\\[,;:! ]|~|\s")
_FONT_SWITCH = re.compile(rf"\{{\s*\\({'|'.join(commands.FONT_SWITCHES)})(?![A-Za-z])")
_RELATION_LABEL = re.compile(r".*(\(.*\)|\\(eq|[cC]|auto)?ref\b|\\circled|\\text\w*\s*\{\s*[A-Z]).*", re.DOTALL)
_CONDITION = re.compile(rf"\b({'|'.join(commands.CONDITION_WORDS)}|forall)\b|[<>]|\\[lg]eq?\b")
_PROSE = "words in a formula may change its meaning; remove them, and give any condition as a hypothesis"
_ROW_SPACE = re.compile(r"\*?(\[ *-?[0-9.]+ *([a-z]{2}|\\[a-z]+) *\])?")
_PREAMBLE = re.compile(r"(\s|\$|\\\[|\\label\{[^{}]*\}|\\begin\{equation\*?\})*")
_EQUATION_NUMBER = re.compile(r"\s*(\([^()]*\)|\{\([^()]*\)\})")
_KERN = re.compile(r"\s*-?[0-9.]+\s*[a-z]{2}")
_SIZED = {"(", ")", "[", "]", "\\{", "\\}", "|", "left|", "right|", "‖", "⌈", "⌉", "⌊", "⌋", "⟨", "⟩", "/", "mid"}


def scan_latex(text: str, known: Collection[str], warn: Callable[[str], None]) -> list[Token]:
    """The tokens of LaTeX mathematics. Letters multiply, except in the `known` names."""
    scanner = _Scanner(text, known)
    tokens = scanner.until(len(text))
    return join_rows(tokens, scanner.layouts, warn)


class _Scanner:
    def __init__(self, text: str, known: Collection[str]) -> None:
        self.text, self.known = text, known
        self.at = 0
        self.depth = 0
        self.in_subscript = False
        self.layouts: set[str] = set()
        self.environments: list[str] = []

    def fail(self, cause: str, at: int) -> NoReturn:
        raise NotationError(cause, offset=at)

    def skip_blanks(self) -> None:
        while self.at < len(self.text) and (is_blank(glyph := self.text[self.at]) or glyph in "~$%"):
            if glyph == "%":
                line_end = self.text.find("\n", self.at)
                if line_end < 0 and self.text[self.at + 1 :].strip():
                    self.fail("`%` starts a comment in LaTeX, which hides the rest; remove it", self.at)
                self.at = line_end if line_end >= 0 else len(self.text) - 1
            self.at += 1

    def until(self, end: int) -> list[Token]:
        self.depth += 1
        if self.depth > limits.NESTING + 2:
            self.fail(limits.TOO_NESTED, self.at)
        tokens: list[Token] = []
        self.skip_blanks()
        while self.at < end:
            tokens += self.piece()
            self.skip_blanks()
        if self.at > end and self.text[end : self.at].strip():
            self.fail("a command before this brace lacks its argument; add it", end)
        self.depth -= 1
        return tokens

    def group_end(self, start: int, closing: str = "}") -> int:
        depth, at = 0, start + 1
        while at < len(self.text):
            glyph = self.text[at]
            if glyph == closing and not depth:
                return at
            depth += (glyph == "{") - (glyph == "}")
            at += 2 if glyph == "\\" else 1
        self.fail(f"this bracket is never closed; add `{closing}`", start)

    def inside(self, closing: str = "}") -> list[Token]:
        """The tokens in the group that opens here."""
        end = self.group_end(self.at, closing)
        self.at += 1
        tokens = self.until(end)
        self.at = end + 1
        return tokens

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
        if not self.next_is("{"):
            self.fail("expected an argument in braces; add it", self.at)
        start, self.at = self.at, self.group_end(self.at) + 1
        return self.text[start + 1 : self.at - 1]

    def argument(self, last: bool = True) -> list[Token]:
        """A group, or else one character or command, as TeX takes it."""
        self.skip_blanks()
        start, glyph = self.at, self.text[self.at : self.at + 1]
        if glyph == "{" and not _FONT_SWITCH.match(self.text, start):
            return self.inside()
        if glyph in ("", "}", "^", "_", "&"):
            self.fail("an argument is missing here; add it in braces", start)
        opens = glyph in "([" or (glyph in "+-" and not self.in_subscript)
        if opens or (last and re.match(r"[0-9]\.?[0-9]", self.text[start : start + 3])):
            self.fail(f"LaTeX takes only `{glyph}` as the argument here; put the whole of it in braces", start)
        if glyph.isascii() and glyph.isalnum():
            self.at += 1
            return [Token("number" if glyph.isdigit() else "name", glyph, start, self.at)]
        self.depth += 1
        if self.depth > limits.NESTING:
            self.fail(limits.TOO_NESTED, start)
        tokens = self.piece()
        self.depth -= 1
        return tokens

    def braced(self, last: bool = True) -> list[Token]:
        start, tokens = self.at, self.argument(last)
        return [Token("{", "{", start, start + 1), *tokens, Token("}", "}", self.at - 1, self.at)]

    def piece(self) -> list[Token]:
        """The tokens of the next character, number, group or command with its arguments."""
        start, glyph = self.at, self.text[self.at]
        if command := _COMMAND.match(self.text, start):
            self.at = command.end()
            return self.command(command[1], start)
        if switch := _FONT_SWITCH.match(self.text, start):
            return self.font(commands.FONTS[commands.FONT_SWITCHES[switch[1]]], start, switch.end())
        if glyph == "{":
            tokens = self.braced()
            operator = len(tokens) == 3 and tokens[1].kind in (*RELATIONS, "+", "-", "*", "/", "function")
            return tokens[1:-1] if len(tokens) == 2 or operator or _is_one_name(tokens[1:-1]) else tokens
        if glyph == "}":
            self.fail("this brace closes nothing; remove it, or open it earlier", start)
        if glyph in "^_":
            self.at += 1
            outer, self.in_subscript = self.in_subscript, glyph == "_"
            tokens = [Token(glyph, glyph, start, start + 1), *self.braced()]
            self.in_subscript = outer
            return tokens
        if glyph == "&":
            self.at += 1
            return [Token("&", "&", start, self.at)]
        if number := _NUMBER.match(self.text, start):
            self.at = number.end()
            if _SCIENTIFIC.match(self.text, self.at):
                self.fail(
                    "this can be read as a power of 10 or as a multiple of e; write \\cdot 10^{...} or \\cdot e", start
                )
            return [Token("number", re.sub(r"\\,|\{,\}", "", number[0]), start, self.at)]
        if word := self.whole_word(start):
            self.at = word.end
            return [word]
        tokens = scan_glyph(self.text, start)
        self.at = tokens[-1].end
        return tokens

    def whole_word(self, start: int) -> Token | None:
        """A known name. Other letters multiply, unless they spell a word that has surely lost its backslash."""
        match = _WORD.match(self.text, start)
        if match is None or len(word := match[0]) == 1 or (start and self.text[start - 1].isalpha()):
            return None
        if word in self.known and word not in GREEK:
            return Token("name", word, start, match.end(), "word")
        word = word.partition("_")[0]
        if word in KEYWORDS and word not in ("in", "if") and not self.in_subscript:
            spaced = self.text[start - 1 : start] in ("", " ") and self.text[match.end() : match.end() + 1] == " "
            if spaced and word != "for":
                return word_token(word, start, match.end(), "")
        if not self.in_subscript and (word in ("for", "sum", "prod", "pi") or (word in GREEK and len(word) > 2)):
            mend = "write \\text{for}" if word == "for" else f"write \\{word}"
            self.fail(f"in LaTeX the letters of `{word}` would multiply; {mend}, or put spaces between them", start)
        return None

    def command(self, name: str, start: int) -> list[Token]:
        def token(kind: str, style: str = "") -> Token:
            return Token(kind, name, start, start + 1 + len(name), style)

        if name in commands.GLYPHS:
            return [replace(scan_glyph(commands.GLYPHS[name], 0)[0], start=start, end=self.at)]
        if name in commands.KINDS:
            return [token(commands.KINDS[name])]
        if name in commands.PAIRED:
            self.take("*")
            if self.next_is("["):
                self.at = self.group_end(self.at, "]") + 1
            opening, closing = commands.PAIRED[name]
            return [token(opening), *self.argument(), Token(closing, closing, self.at - 1, self.at)]
        if name in commands.FRACTIONS:
            return [token(commands.FRACTIONS[name]), *self.braced(last=False), *self.braced()]
        if name == "sqrt":
            degree = [token("["), *self.inside("]"), token("]")] if self.next_is("[") else []
            return [token("√", "command"), *degree, *self.braced()]
        if name in FUNCTIONS and name not in ("all", "any", "factorial", "binomial", "tuples"):
            return [token("function")]
        if name in FOREIGN or name in commands.OPERATORS:
            return [token("name", "operator")]
        if name in commands.FONTS:
            self.take("*")
            self.skip_blanks()
            return self.font(commands.FONTS[name], start, self.at + 1)
        if name in commands.ACCENTS:
            tokens = self.argument()
            if not _is_one_name(tokens):
                self.fail(f"`\\{name}` stands over more than one symbol; give this quantity a name", start)
            marked = replace(tokens[0], text=f"{tokens[0].text}_{commands.ACCENTS[name]}", start=start)
            return [replace(marked, end=self.at)] if len(tokens) == 1 else [marked, *tokens[1:]]
        if name in commands.TEXTS:
            return self.words(self.raw_argument(), start)
        return self.layout(name, start)

    def layout(self, name: str, start: int) -> list[Token]:
        """A command that arranges or labels the mathematics."""
        if name in commands.SILENT or name in commands.WRAPPERS:
            count = commands.SILENT.get(name) or commands.WRAPPERS.get(name, 0)
            for _ in range(count):
                self.take("*")
                text = self.raw_argument()
                if name == "tag":
                    return self.label(text, start)
            return self.argument() if name in commands.WRAPPERS else []
        if name in commands.SIZES:
            return self.sized(name, start)
        if name in ("\\", "cr"):
            self.skip(_ROW_SPACE)
            return [Token("\\\\", "\\\\", start, self.at)]
        if name in ("kern", "mkern", "hskip", "mskip") and self.skip(_KERN):
            return []
        if name in ("eqno", "leqno") and self.skip(_EQUATION_NUMBER):
            return self.label(self.text[start + 1 + len(name) : self.at], start)
        if name in ("begin", "end"):
            return self.environment(name == "begin", start)
        if name in ("intertext", "shortintertext"):
            return [Token("remark", self.raw_argument(), start, self.at)]
        if name in ("boxed", "underbrace", "overbrace"):
            tokens = self.braced() if name != "boxed" else self.argument()
            if name != "boxed" and (self.take("_") or self.take("^")):
                label = self.at
                tokens.append(Token("remark", self.raw_argument() if self.next_is("{") else "", label, self.at))
                if self.at == label:
                    self.argument()
            return tokens
        if name in ("overset", "underset", "stackrel"):
            return self.stacked(name, start)
        if name == "substack":
            return [replace(token, kind=",") if token.kind == "\\\\" else token for token in self.argument()]
        if name == "not" and self.take("="):
            return [Token("!=", "≠", start, self.at)]
        if name in commands.REFUSED_COMMANDS:
            return [Token("refused", name, start, self.at, f"`\\{name}` {commands.REFUSED_COMMANDS[name]}")]
        self.fail(
            f"`\\{name}` is not known here; if it is a macro, write it out, or audit the file that defines it", start
        )

    def sized(self, size: str, start: int) -> list[Token]:
        """A delimiter after `\\left` or its kin, which also tell whether a bar opens or closes."""
        if self.take("."):
            return []
        self.skip_blanks()
        size_follows = (command := _COMMAND.match(self.text, self.at)) and command[1] in commands.SIZES
        if self.text[self.at : self.at + 1] in ("(", ")", "[", "]", "|"):
            tokens = [Token(self.text[self.at], self.text[self.at], self.at, self.at + 1)]
            self.at += 1
        else:
            tokens = [] if size_follows else self.argument()
        if len(tokens) != 1 or tokens[0].kind not in _SIZED:
            self.fail(f"`\\{size}` must be followed by a bracket; add one", start)
        kind = tokens[0].kind
        if kind == "|" and size.endswith(("left", "l", "right", "r")):
            kind = "left|" if size.endswith(("left", "l")) else "right|"
        return [Token(kind, kind, start, self.at, "sized")]

    def environment(self, begins: bool, start: int) -> list[Token]:
        name = self.raw_argument().strip().removesuffix("*")
        # An array is mere layout only when it holds the whole formula; in brackets it is a matrix.
        whole_array = name == "array" and (not begins or bool(_PREAMBLE.fullmatch(self.text[:start])))
        if name not in commands.LAYOUTS and name not in ("cases", "dcases") and not whole_array:
            self.fail(f"the environment `{name[:30]}` is not supported; use align, or cases for a choice", start)
        if begins:
            self.environments.append(name)
        elif not self.environments or self.environments.pop() != name:
            self.fail(f"`{name}` ends here but was not begun; add \\begin{{{name}}}", start)
        if name.endswith("cases"):
            return [Token("cases" if begins else "endcases", name, start, self.at)]
        self.layouts.add(name)
        if begins and re.match(r"\[[tbc]\]", self.text[self.at : self.at + 3]):
            self.at += 3
        if begins and name in ("alignat", "alignedat", "IEEEeqnarray", "array"):
            self.raw_argument()
        return []

    def stacked(self, name: str, start: int) -> list[Token]:
        """A relation with a label such as (a), or `\\min` with its range underneath."""
        mark = self.at
        label = self.raw_argument()
        tokens = self.argument()
        if name == "underset" and [token.kind for token in tokens] == ["function"]:
            end, self.at = self.at, mark
            tokens += [Token("_", "_", start, start + 1), *self.braced()]
            self.at = end
        elif [token.kind for token in tokens] == ["=="] and re.search(r"def|\\triangle|\\Delta", label):
            return [Token(":=", ":=", start, self.at)]
        elif not (len(tokens) == 1 and tokens[0].kind in RELATIONS and _RELATION_LABEL.fullmatch(label)):
            self.fail("this mark may change the sign under it; remove it, or make it a label such as (a)", start)
        else:
            tokens += self.label(label, start)
        return tokens

    def label(self, text: str, start: int) -> list[Token]:
        """A tag or label that may state a condition counts as a remark, so that the user hears of it."""
        return [Token("remark", text, start, self.at)] if _CONDITION.search(text) else []

    def font(self, style: str, start: int, content: int) -> list[Token]:
        """A word or symbol in a font. `content` is where it starts, if it is in braces."""
        if self.text[self.at : self.at + 1] == "{":
            end = self.group_end(self.at)
            word = _SPACING.sub("", self.text[content:end])
            word = re.sub(r"\\text\{-\}" + "|-" * (style == "operator"), r"\\_", word)
            if _FONT_WORD.fullmatch(word):
                self.at = end + 1
                return [word_token(word.replace("\\_", "_"), start, self.at, style)]
            self.at = content
            tokens = self.until(end)
            self.at = end + 1
        else:
            tokens = self.argument()
        if style in ("bb", "bold") and [token.text for token in tokens] == ["1"]:
            return [Token("name", "1", start, self.at, "bb")]
        if [token.kind for token in tokens] == ["function"]:
            return tokens
        if not _is_one_name(tokens):
            self.fail("this font covers more than one symbol; apply it to one letter or word", start)
        style = tokens[0].style if style == "operator" and tokens[0].style in ("bb", "cal") else style
        return [replace(tokens[0], start=start, style=style, end=tokens[0].end if tokens[1:] else self.at), *tokens[1:]]

    def words(self, text: str, start: int) -> list[Token]:
        """Text in a formula: a linking phrase, a name, or a remark such as `(by Jensen)`."""
        phrase = " ".join(_SPACING.sub(" ", re.sub(r"\\q?quad", " ", text)).split())
        if not phrase or phrase in ",.;":
            return [Token(phrase, phrase, start, self.at)] if len(phrase) == 1 else []
        if phrase.lstrip(", ") in commands.PHRASES:
            return [Token(commands.PHRASES[phrase.lstrip(", ")], phrase, start, self.at)]
        if _FONT_WORD.fullmatch(text.replace("-", "\\_")) and text not in ("where", "with", "then", "thus", "so"):
            return [word_token(text.replace("\\_", "_").replace("-", "_"), start, self.at, "roman")]
        lead, dollar, _ = text.partition("$")
        if dollar and lead.strip() in commands.PHRASES and text.rstrip(" .,").endswith("$") and text.count("$") == 2:
            end, self.at = self.at, self.at - 1 - len(text) + len(lead)
            tokens = [Token(commands.PHRASES[lead.strip()], lead, start, self.at), *self.until(end - 1)]
            self.at = end
            return tokens
        return [Token("prose", phrase, start, self.at, _PROSE)]


def _is_one_name(tokens: list[Token]) -> bool:
    """Whether the tokens are a name with at most a short subscript."""
    kinds = [token.kind for token in tokens]
    return kinds == ["name"] or (kinds[:3] == ["name", "_", "{"] and kinds.count("{") == 1 and kinds[-1] == "}")
