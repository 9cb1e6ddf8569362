"""The tokens of fonts, accents and text in LaTeX."""

import re
from abc import ABC, abstractmethod
from dataclasses import replace

from proofs_check.notation import latex_commands as commands
from proofs_check.notation.symbols import FONT_SUFFIXES, GREEK
from proofs_check.notation.tokens.plain import Token, word_token
from proofs_check.notation.tokens.source import Source

_FONT_WORD = re.compile(r"[A-Za-z](?:[A-Za-z0-9]|\\_)*")
_SPACING = re.compile(r"\\[,;:! ]|~|\s")
_STYLING = re.compile(r"\\(?:q?quad|text(?:rm|sf|sc|bf|it|up|normal)|rm|sf|sc|bf|it|normalfont|upshape|xspace)\b|[{}]")
_MATHEMATICS = re.compile(r"\$([^$]*)\$|\\\((.*?)\\\)|\\ensuremath\s*\{(.*)\}", re.DOTALL)
_PROSE = "words in a formula may change its meaning; remove them, and give any condition as a hypothesis"


def is_one_name(tokens: list[Token]) -> bool:
    """Whether the tokens are a name with at most a short subscript."""
    kinds = [token.kind for token in tokens]
    return kinds == ["name"] or (kinds[:3] == ["name", "_", "{"] and kinds.count("{") == 1 and kinds[-1] == "}")


class Lettering(Source, ABC):
    """`lenient` reads a document as its page shows it, where a single claim would be refused with advice."""

    def __init__(self, text: str, lenient: bool) -> None:
        super().__init__(text)
        self.lenient = lenient

    @abstractmethod
    def until(self, end: int) -> list[Token]: ...

    @abstractmethod
    def argument(self, last: bool = True) -> list[Token]:
        """A group, or else one character or command, as TeX takes it."""

    def lettering(self, name: str, start: int) -> list[Token]:
        """The tokens of a font, an accent or text. Any other command has none."""
        if name in commands.FONTS:
            self.take("*")
            self.skip_blanks()
            return self.font(commands.FONTS[name], start, self.at + 1)
        if name in commands.ACCENTS:
            return self._accent(name, start)
        if name in commands.TEXTS or name in ("textbf", "emph"):
            return self._words(self.raw_argument(), start, "bold" if name == "textbf" else "roman")
        return []

    def _accent(self, name: str, start: int) -> list[Token]:
        tokens = self.argument()
        if not is_one_name(tokens):
            braces = Token("{", "{", start, start), Token("}", "}", self.at, self.at)
            return [Token("accent", name, start, start), braces[0], *tokens, braces[1]]
        marked = replace(tokens[0], text=f"{tokens[0].text}_{commands.ACCENTS[name]}", start=start)
        return [replace(marked, end=self.at)] if len(tokens) == 1 else [marked, *tokens[1:]]

    def font(self, style: str, start: int, content: int) -> list[Token]:
        """A word or symbol in a font. `content` is where it starts, if it is in braces."""
        if self.text[self.at : self.at + 1] == "{":
            end = self.group_end(self.at)
            word = _SPACING.sub("", self.text[content:end])
            if self.lenient and style in ("operator", "roman"):
                word = _SPACING.sub("", _STYLING.sub("", re.sub(r"\\(text|mathrm)\b", "", self.text[content:end])))
            word = re.sub(
                r"\\text\{-\}" + "|-" * (style == "operator" or (self.lenient and style == "roman")), r"\\_", word
            )
            upright = style in ("roman", "operator")
            if self.lenient and upright and word not in ("argmin", "argmax", "esssup"):
                phrase = " ".join(_SPACING.sub(" ", self.text[content:end]).split())
                if phrase in commands.PHRASES or phrase in commands.PROSE_WORDS:
                    self.at = end + 1
                    return self._phrase(phrase, start)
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
        if not tokens:
            return [Token("remark", "", start, self.at)]
        if style == "operator" and len(tokens) == 1 and tokens[0].kind != "name":
            return [replace(tokens[0], start=start, end=self.at)]
        single = is_one_name(tokens)
        tokens = [_in_font(tokens[0], style), *tokens[1:]] if single else _all_in_font(tokens, style)
        return [replace(tokens[0], start=start, end=tokens[0].end if tokens[1:] else self.at), *tokens[1:]]

    def _words(self, text: str, start: int, style: str) -> list[Token]:
        """Text in a formula: a linking phrase, a name, or a remark such as `(by Jensen)`."""
        phrase = " ".join(_SPACING.sub(" ", _STYLING.sub(" ", text)).split())
        if not phrase or phrase in ",.;:":
            return [Token(phrase if len(phrase) == 1 else "remark", phrase, start, self.at)]
        word = _STYLING.sub("", text).replace("-", "\\_")
        word = word.strip() if self.lenient and word[:1] != " " else word
        linking = phrase.lstrip(", ") in commands.PHRASES or phrase.lower() in commands.PROSE_WORDS
        if not linking and _FONT_WORD.fullmatch(word):
            return [word_token(word.replace("\\_", "_"), start, self.at, style)]
        end, offset = self.at, self.at - 1 - len(text)
        formulas = list(_MATHEMATICS.finditer(text))
        lead = " ".join(text[: formulas[0].start()].replace("~", " ").split()).lstrip(", ") if formulas else phrase
        alone = len(formulas) == 1 and not text[formulas[0].end() :].strip(" .,")
        opens = lead in commands.PHRASES or (self.lenient and lead in ("", "where", "with"))
        if not (formulas and opens and (alone or self.lenient)):
            return self._phrase(phrase, start, [self._formula(found, offset) for found in formulas], end)
        tokens: list[Token] = []
        done = 0
        for found in [*formulas, None]:
            if between := " ".join(text[done : found.start() if found else None].replace("~", " ").split()):
                tokens += self._phrase(between, offset + done if done else start)
            if found:
                tokens += self._formula(found, offset)
                done = found.end()
        self.at = end
        return tokens

    def _formula(self, found: re.Match[str], offset: int) -> list[Token]:
        first, last = found.span(found.lastindex or 0)
        self.at = offset + first
        return self.until(offset + last)

    def _phrase(self, phrase: str, start: int, formulas: list[list[Token]] | None = None, end: int = 0) -> list[Token]:
        self.at = end or self.at
        if phrase in (",", ".", ";"):
            return [Token(phrase, phrase, start, self.at)]
        if (words := phrase.lstrip(", ")) in commands.PHRASES or (words := words.rstrip(".,:")) in commands.PHRASES:
            return [Token(commands.PHRASES[words], words, start, self.at)]
        names = tuple(token for formula in formulas or () for token in formula if token.kind == "name")
        return [
            replace(self.prose(self.text[start : self.at] if names and self.lenient else phrase, start), items=names)
        ]

    def prose(self, text: str, start: int) -> Token:
        """Words. The names in their formulas are its items, since what the words say varies with them."""
        text = re.sub(r"^\\[a-z]*(?:text[a-z]*|box)\s*\{(.*)\}$", r"\1", text, flags=re.DOTALL)
        return Token("prose", " ".join(text.split()), start, self.at, _PROSE)


def switched(tokens: list[Token]) -> list[Token]:
    r"""The tokens with each switch such as `\rm` applied, up to the next one or the end of the cell."""
    done: list[Token] = []
    at = 0
    while at < len(tokens):
        token, at = tokens[at], at + 1
        if token.kind != "switch":
            done.append(token)
            continue
        end = next((end for end in range(at, len(tokens)) if tokens[end].kind in ("switch", "&", "\\\\")), len(tokens))
        done += _all_in_font(tokens[at:end], token.text)
        at = end
    return done


def _all_in_font(tokens: list[Token], style: str) -> list[Token]:
    """A font that is spread over an index, or over the arguments of a word, makes no new variable of them."""
    done: list[Token] = []
    depth = 0  # of brackets within a script or such arguments
    for token in _in_words(tokens, style):
        last = done[-1] if done else token
        opens = last.kind in ("_", "^") or (last.kind == "name" and style != "bold" and token.kind in ("(", "["))
        depth += (token.kind in ("{", "(", "[") and bool(depth or opens)) - (
            token.kind in ("}", ")", "]") and depth > 0
        )
        done.append(token if depth or (last.kind == "(" and token.text in "ijkt") else _in_font(token, style))
    return done


def _in_words(tokens: list[Token], style: str) -> list[Token]:
    """Upright letters that touch are one word, and no product."""
    joined: list[Token] = []
    for token in tokens:
        last = joined[-1] if joined else token
        letters = all(each.kind == "name" and len(each.text) == each.end - each.start for each in (last, token))
        if joined and letters and last.end == token.start and style in ("roman", "operator", "typewriter"):
            joined[-1] = replace(last, text=last.text + token.text, end=token.end)
        else:
            joined.append(token)
    return [
        word_token(each.text, each.start, each.end, style) if each.kind == "name" and each not in tokens else each
        for each in joined
    ]


def _in_font(token: Token, style: str) -> Token:
    if token.kind != "name" or token.text == "1":
        return token
    greek = token.text.partition("_")[0] in GREEK and token.style in ("", "variant")
    if style in ("operator", "roman", "italic") and (greek or token.style not in ("", "roman")):
        return token  # An upright font leaves Greek and other fonts as they are.
    if token.style in FONT_SUFFIXES and token.style not in (style, "variant", "roman", "operator"):
        return replace(token, text=f"{token.text}_{FONT_SUFFIXES.get(style, style)}")
    return replace(token, style=style)
