"""Cuts LaTeX into the tokens of the plain notation. Every argument of a command comes out in braces."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace

from proofs_check.notation import latex_commands as commands
from proofs_check.notation import limits
from proofs_check.notation.symbols import FUNCTIONS, GREEK, KEYWORDS, RELATION_SIGNS
from proofs_check.notation.tokens.layout import Layout
from proofs_check.notation.tokens.lettering import is_one_name, switched
from proofs_check.notation.tokens.plain import NotationError, Token, refused, scan_glyph, word_token
from proofs_check.notation.tokens.rows import join_rows
from proofs_check.notation.tokens.tex import is_command, token_at
from proofs_check.notation.tokens.tree import has

_NUMBER = re.compile(r"[1-9][0-9]{0,2}(?:(?:\\,|\{,\})[0-9]{3})+(?![0-9])|1[eE][-+]?[0-9]+|[0-9]*\.[0-9]+|[0-9]+")
_SCIENTIFIC = re.compile(r"[eE][-+]?[0-9]")
_WORD = re.compile(r"[A-Za-z]+(?:_[A-Za-z]{2,})*")
_FONT_SWITCH = re.compile(rf"\{{\s*\\({'|'.join(commands.FONT_SWITCHES)})(?![A-Za-z])")
_SECOND_PERP = re.compile(r"(\s|\\!)*\\perp\b")
#: A document's name that is typed with no font, such as Regret. As a product its letters would hardly be in this order.
_PRONOUNCEABLE = re.compile(
    r"(?=.{4})[A-Za-z][a-z]?[aeou][b-df-hj-np-tv-z][a-z]+|err|OPT|ALG|Reg|vol|dim|det|sgn|sin|cos"
)
_DEFINED = re.compile(r":(\s|\\!)*=")
_THIN_SPACE = re.compile(r"\\[,;: ] *$")
_FACTOR = re.compile(r"[\w(]|\\(?:[dt]?frac|sqrt|exp|log|ln|(?:left|[bB]igg?l?)\()|\\([A-Za-z]+)")
_GLYPHS = {name: scan_glyph(glyph, 0)[0] for name, glyph in commands.GLYPHS.items()}
#: Operators that a document types with no backslash, and those that are operators only before a bracket.
_TYPED_WORDS = ("ln", "log", "exp", "min", "max", "argmin", "argmax", "sup", "inf")
_TYPED_NAMES = ("Pr", "Var", "Cov", "KL", "tr", "Tr")
_CALLED_WORDS = ("var", "cov", "diag", "sign", "kl", "TV", "MSE", "Prob", "prox", "proj", "dist")
_BRACKET = re.compile(r"(\\left)?[(\[]")


def scan_latex(text: str, known: Collection[str], warn: Callable[[str], None]) -> list[Token]:
    """The tokens of one formula. Letters multiply, except in the `known` names."""
    scanner = _Scanner(text, known, lenient=False)
    tokens = scanner.until(len(text))
    return join_rows(tokens, scanner.layouts, warn)


def scan_display(text: str) -> list[Token]:
    """The tokens of a document's formula, with its rows and columns. Trouble becomes a "refused" token in its place."""
    return _Scanner(text, (), lenient=True).until(len(text))


def _is_open(tokens: list[Token]) -> bool:
    r"""Whether what comes next could extend the last tokens, as it could `\log n`, `1/2` or an upright word."""
    kinds = [token.kind for token in tokens[-3:]]
    worded = kinds[-1:] == ["name"] and tokens[-1].style == "roman" and len(tokens[-1].text) > 2
    return worded or kinds[-2:] in (["function", "name"], ["function", "number"]) or kinds == ["number", "/", "number"]


class _Scanner(Layout):
    def __init__(self, text: str, known: Collection[str], lenient: bool) -> None:
        super().__init__(text, lenient)
        self.known = known
        self.depth = 0

    def until(self, end: int) -> list[Token]:
        depth, tokens = self.depth, list[Token]()
        if depth > limits.NESTING + 1:
            self.fail(limits.TOO_NESTED, self.at)
        while True:
            start, self.depth = self.at, depth + 1
            try:
                self.skip_blanks()
                if (start := self.at) >= end:
                    break
                piece = self.piece(tokens[-1] if tokens else None)
                if piece and _THIN_SPACE.search(self.text, max(start - 4, 0), start) and _is_open(tokens):
                    piece[0] = replace(piece[0], spaced=True)
                tokens += piece
            except NotationError as error:
                if not self.lenient:
                    raise
                self.at = max(self.at, start + len(token_at(self.text, start)))
                tokens.append(refused(error.cause, start, self.at))
        self.depth = depth
        if self.at > end and self.text[end : self.at].strip(" \n\t~$"):
            self.fail("a command before this brace lacks its argument; add it", end)
        return switched(tokens) if has(tokens, ("switch",)) else tokens

    def inside(self, closing: str = "}") -> list[Token]:
        """The tokens in the group that opens here."""
        end = self.group_end(self.at, closing)
        self.at += 1
        tokens = self.until(end)
        self.at = end + 1
        return tokens

    def argument(self, last: bool = True) -> list[Token]:
        self.skip_blanks()
        start, glyph = self.at, self.text[self.at : self.at + 1]
        if glyph == "{" and not _FONT_SWITCH.match(self.text, start):
            return self.inside()
        if glyph in ("", "}", "^", "_", "&"):
            self.fail("an argument is missing here; add it in braces", start)
        signed = glyph in "+-" and not self.in_subscript and not self.lenient
        signed = signed and self.text[start + 1 : start + 2].isalnum()
        digits = last and not self.lenient and re.match(r"[0-9]\.?[0-9]", self.text[start : start + 3])
        if glyph in "([" or signed or digits:
            self.fail(f"LaTeX takes only `{glyph}` as the argument here; put the whole of it in braces", start)
        if glyph.isascii() and glyph.isalnum():
            self.at += 1
            return [Token("number" if glyph.isdigit() else "name", glyph, start, self.at)]
        self.depth += 1
        if self.depth > limits.NESTING:
            self.fail(limits.TOO_NESTED, start)
        tokens = switched(self.piece(None))
        self.depth -= 1
        return tokens

    def piece(self, previous: Token | None) -> list[Token]:
        """The tokens of the next character, number, group or command with its arguments."""
        start, glyph = self.at, token_at(self.text, self.at)
        if is_command(glyph):
            self.at += len(glyph)
            return self.command(glyph[1:], start)
        if glyph == "{" and (switch := _FONT_SWITCH.match(self.text, start)):
            return self.font(commands.FONTS[commands.FONT_SWITCHES[switch[1]]], start, switch.end())
        if glyph == "{":
            return self.group(previous)
        if glyph == "}":
            self.fail("this brace closes nothing; remove it, or open it earlier", start)
        if glyph in ("^", "_"):
            self.at += 1
            outer, self.in_subscript = self.in_subscript, glyph == "_"
            try:
                script = self.braced()
            finally:
                self.in_subscript = outer
            return [] if self.lenient and len(script) == 2 else [Token(glyph, glyph, start, start + 1), *script]
        if glyph == ":" and (defined := _DEFINED.match(self.text, start)):
            self.at = defined.end()
            return [Token(":=", ":=", start, self.at)]
        if glyph == "&":
            self.at += 1
            return [Token("&", "&", start, self.at)]
        if glyph == "\ufffd":
            self.fail("a macro here has a value that hangs on a test which cannot be decided", start)
        if glyph == "." and self.lenient and previous and self._multiplies(previous):
            self.at += 1
            return [Token("*", "·", start, self.at)]
        if number := _NUMBER.match(self.text, start):
            self.at = number.end()
            if _SCIENTIFIC.match(self.text, self.at):
                mend = "write \\cdot 10^{...} or \\cdot e"
                self.fail(f"this can be read as a power of 10 or as a multiple of e; {mend}", start)
            return [Token("number", re.sub(r"\\,|\{,\}", "", number[0]), start, self.at)]
        if word := self.whole_word(start):
            self.at = word.end
            return [word]
        if self.lenient and glyph in ("?", "@"):
            self.at += 1
            return [Token("odd", glyph, start, self.at)]
        tokens = scan_glyph(self.text, start)
        self.at = tokens[-1].end
        return tokens

    def _multiplies(self, previous: Token) -> bool:
        r"""Whether the full stop here stands for `\cdot`: it touches an operand on each side."""
        found = _FACTOR.match(self.text, self.at + 1)
        if not found or self.text[self.at - 1].isspace() or re.search(r"\\(forall|exists)", self.text):
            return False
        if found[1] and found[1] not in GREEK:
            return False
        return previous.kind in ("}", ")", "]", "|", "right|", "number") or (
            previous.kind == "name" and not found[0].isalpha()
        )

    def group(self, previous: Token | None) -> list[Token]:
        """Braces that are no command's argument. They do not show, so a document's reader mostly drops them."""
        tokens = self.braced()
        inside = tokens[1:-1]
        if self.lenient:
            argument = previous is not None and previous.kind == "function" and len(inside) > 1
            return tokens if argument or any(token.kind in ("over", "choose") for token in inside) else inside
        sign = len(inside) == 1 and inside[0].kind in (*RELATION_SIGNS, "+", "-", "*", "/", "function")
        marked = [token.kind for token in inside] in (["name", "'"], ["name", "^", "{", "*", "}"])
        kinds = [token.kind for token in inside]
        fenced = kinds[:1] == ["("] and kinds[-1] == ")" and kinds.count("(") == 1
        return inside if not inside or sign or marked or fenced or is_one_name(inside) else tokens

    def whole_word(self, start: int) -> Token | None:
        """A known name. Other letters multiply, unless they spell a word that has surely lost its backslash."""
        match = _WORD.match(self.text, start)
        if match is None or len(word := match[0]) == 1:
            return None
        if start and self.text[start - 1].isalpha():
            return None
        if word in self.known and word not in GREEK:
            return Token("name", word, start, match.end(), "word")
        word = word.partition("_")[0]
        if self.lenient:
            called = _PRONOUNCEABLE.fullmatch(word) and not self.in_subscript
            called = called or (word in _CALLED_WORDS and bool(_BRACKET.match(self.text, start + len(word))))
            return (
                word_token(word, start, start + len(word), "roman")
                if word in _TYPED_WORDS + _TYPED_NAMES or called
                else None
            )
        if word in ("Pr", "Var", "Cov", "KL") and _BRACKET.match(self.text, start + len(word)):
            return word_token(word, start, start + len(word), "roman")
        if word in KEYWORDS and word not in ("in", "if") and not self.in_subscript:
            spaced = self.text[start - 1 : start] in ("", " ") and self.text[match.end() : match.end() + 1] == " "
            if spaced and word != "for":
                return word_token(word, start, match.end(), "")
        if not self.in_subscript and (word in ("for", "sum", "prod", "pi") or (word in GREEK and len(word) > 2)):
            mend = "write \\text{for}" if word == "for" else f"write \\{word}"
            self.fail(f"in LaTeX the letters of `{word}` would multiply; {mend}, or put spaces between them", start)
        return None

    def command(self, name: str, start: int) -> list[Token]:
        def token(kind: str, style: str = "", text: str = name) -> Token:
            return Token(kind, text, start, start + 1 + len(name), style)

        if sign := _GLYPHS.get(f"big{name}" if name in ("cup", "cap") and self.next_is("_") else name):
            return [Token(sign.kind, sign.text, start, self.at, sign.style)]
        if name in commands.KINDS:
            return [token(commands.KINDS[name])]
        if name in commands.PAIRED:
            self.take("*")
            self.raw_option()
            opening, closing = commands.PAIRED[name]
            return [token(opening), *self.argument(), Token(closing, closing, self.at - 1, self.at)]
        if name in commands.FRACTIONS:
            return [token(commands.FRACTIONS[name]), *self.braced(last=False), *self.braced()]
        if name == "sqrt":
            degree = [token("["), *self.inside("]"), token("]")] if self.next_is("[") else []
            return [token("√", "command"), *degree, *self.braced()]
        if name in FUNCTIONS and name not in ("all", "any", "factorial", "binomial", "tuples"):
            return [token("function")]
        if name in commands.OPERATORS:
            return [token("name", "operator")]
        if kind := commands.UNINTERPRETED.get(name) or (self.lenient and commands.DOUBTFUL.get(name)):
            if kind == "symbol":
                return [token("name", "operator", "card") if name == "#" else token("name", "symbol")]
            if name == "equiv" and "mod" in self.text:
                return [token("approx", text="\\cong")]
            if name == "perp":
                self.skip(_SECOND_PERP)
            return [token(kind, text=f"\\{name}")]
        return self.lettering(name, start) or self.layout(name, start)
