"""The tokens of the LaTeX commands that arrange or label mathematics: sizes, rows, environments and stacked marks."""

import re

from proofs_check.notation import latex_commands as commands
from proofs_check.notation.symbols import RELATION_SIGNS
from proofs_check.notation.tokens.lettering import Lettering
from proofs_check.notation.tokens.plain import Token, refused
from proofs_check.notation.tokens.tex import token_at

_RELATION_LABEL = re.compile(r".*(\(.*\)|\\(eq|[cC]|auto)?ref\b|\\circled|\\text\w*\s*\{\s*[A-Z]).*", re.DOTALL)
#: Marks over a relation that make it another relation: in law, almost surely, in doubt.
_OTHER_RELATION = re.compile(
    r"(\\[a-z]+|[{}\s])*(d|D|L|p|P|\?|!|law|dist\.?|a\.s\.|w\.h\.p\.|\+|\\times|\\cdot)[{}\s]*"
)
_CONDITION = re.compile(rf"\b({'|'.join(commands.CONDITION_WORDS)}|forall)\b|[<>]|\\[lg]eq?\b")
_ROW_SPACE = re.compile(r"\*?(\[ *-?[0-9.]+ *([a-z]{2}|\\[a-z]+) *\])?")
_PREAMBLE = re.compile(r"(\s|\$|\\\[|\\displaystyle|\\label\{[^{}]*\}|\\begin\{equation\*?\})*")
_EQUATION_NUMBER = re.compile(r"\s*(\([^()]*\)|\{\([^()]*\)\})")
_KERN = re.compile(r"\s*-?[0-9.]+\s*[a-z]{2}")
_SIZED = {"(", ")", "[", "]", "\\{", "\\}", "⌈", "⌉", "⌊", "⌋", "⟨", "⟩", "/", "mid", "dmid", "setminus"}
_SIZED |= {side + bar for side in ("", "left", "right") for bar in "|‖"}
_NEGATED = {"==": "!=", "in": "notin"}


class Layout(Lettering):
    def __init__(self, text: str, lenient: bool) -> None:
        super().__init__(text, lenient)
        self.in_subscript = False
        self.layouts: set[str] = set()
        self.environments: list[tuple[str, str]] = []  # each with the kind of token that opened it

    def braced(self, last: bool = True) -> list[Token]:
        start, tokens = self.at, self.argument(last)
        return [Token("{", "{", start, start + 1), *tokens, Token("}", "}", self.at - 1, self.at)]

    def layout(self, name: str, start: int) -> list[Token]:
        """A command that arranges or labels the mathematics."""
        if name in commands.SILENT or name in commands.WRAPPERS:
            count = commands.SILENT.get(name) or commands.WRAPPERS.get(name, 0)
            if name in ("smash", "color", "textcolor"):
                self.raw_option()
            for _ in range(count):
                self.take("*")
                text = self.raw_argument()
                if name == "tag":
                    return self.label(text, start)
            if name in commands.WRAPPERS and self.lenient:
                return []  # What follows is read as it stands, be it a bracket.
            return self.argument() if name in commands.WRAPPERS else []
        if name in commands.FONT_SWITCHES:
            return [Token("switch", commands.FONTS[commands.FONT_SWITCHES[name]], start, self.at)]
        if name in ("llbracket", "rrbracket"):  # Iverson's bracket.
            one = [Token("name", "1", start, start, "bb")] * (name == "llbracket")
            return [*one, Token("[" if one else "]", name, start, self.at)]
        if name in ("hline", "vrule", "vline") and self.lenient:
            return []
        if name in commands.SIZES:
            return self.sized(name, start)
        if name in ("\\", "cr", "newline"):
            self.skip(_ROW_SPACE)
            return [Token("\\\\", "\\\\", start, self.at)]
        if name in ("kern", "mkern", "hskip", "mskip") and self.skip(_KERN):
            return []
        if name in ("eqno", "leqno") and self.skip(_EQUATION_NUMBER):
            return self.label(self.text[start + 1 + len(name) : self.at], start)
        if name in ("begin", "end"):
            return self.environment(name == "begin", start)
        if name in ("intertext", "shortintertext", "footnote"):
            return [Token("remark", self.raw_argument(), start, self.at)]
        if name in ("ref", "eqref", "cite") and self.lenient:
            self.raw_argument()
            return [self.prose(self.text[start : self.at], start)]
        if name in ("boxed", "underbrace", "overbrace", "underbracket", "overbracket"):
            tokens = self.argument() if name == "boxed" or self.lenient else self.braced()
            if name != "boxed" and (self.take("_") or self.take("^")):
                label = self.at
                text = self.raw_argument() if self.next_is("{") else ""
                if self.at == label:
                    self.argument()
                tokens.append(Token("remark", text, label, self.at))
            return tokens
        if name in ("overset", "underset", "stackrel"):
            return self.stacked(name, start)
        if name in ("xrightarrow", "xleftarrow") and self.lenient:
            self.raw_option()
            self.raw_argument()
            return [Token("related", self.text[start : self.at], start, self.at)]
        if name == "substack":
            return [Token(",", ",", each.start, each.end) if each.kind == "\\\\" else each for each in self.argument()]
        if name == "not":
            sign, *rest = self.argument() or [refused("", start, start)]
            if not rest and sign.kind in RELATION_SIGNS:
                kind = _NEGATED.get(sign.kind, "related")
                return [Token(kind, self.text[start : self.at] if kind == "related" else kind, start, self.at)]
        if name in commands.REFUSED_COMMANDS:
            return [Token("refused", name, start, self.at, f"`\\{name}` {commands.REFUSED_COMMANDS[name]}")]
        mend = "" if self.lenient else "; if it is a macro, write it out, or audit the file that defines it"
        self.fail(f"`\\{name}` is not known here{mend}", start)

    def sized(self, size: str, start: int) -> list[Token]:
        """A delimiter after `\\left` or its kin, which also tell whether a bar opens or closes."""
        if self.take("."):
            return []
        self.skip_blanks()
        if (glyph := token_at(self.text, self.at)) in ("(", ")", "[", "]", "|", "<", ">"):
            self.at += 1
            kinds = [{"<": "⟨", ">": "⟩"}.get(glyph, glyph)]
        else:
            kinds = [] if glyph[1:] in commands.SIZES else [token.kind for token in self.argument()]
        if len(kinds) != 1 or (kind := kinds[0]) not in _SIZED:
            self.fail(f"`\\{size}` must be followed by a bracket; add one", start)
        if kind in ("|", "‖") and size.endswith(("left", "l", "right", "r")):
            kind = ("left" if size.endswith(("left", "l")) else "right") + kind
        elif kind in ("|", "‖") and size.endswith(("middle", "m")):
            kind = "mid" if kind == "|" else "dmid"
        return [Token(kind, kind, start, self.at, "sized")]

    def environment(self, begins: bool, start: int) -> list[Token]:
        name = self.raw_argument().strip().removesuffix("*")
        if not begins:
            if not self.environments or self.environments[-1][0] != name:
                self.fail(f"`{name}` ends here but was not begun; add \\begin{{{name}}}", start)
            kind = self.environments.pop()[1]
            return [Token(f"end{kind}", name, start, self.at)] if kind else []
        # An array is mere layout only when it holds the whole formula; in brackets it is a matrix.
        if name in (*commands.LAYOUTS, "subarray") or (name == "array" and _PREAMBLE.fullmatch(self.text[:start])):
            kind = ""
            self.layouts.add(name)
        elif name in ("cases", "dcases") or (name in commands.MATRICES and (self.lenient or name != "array")):
            kind = "matrix" if name in commands.MATRICES else "cases"
        else:
            self.fail(f"the environment `{name[:30]}` is not supported; use align, or cases for a choice", start)
        self.environments.append((name, kind))
        if re.match(r"\[[tbc]\]", self.text[self.at : self.at + 3]):
            self.at += 3
        columns = ("array", "subarray") if self.lenient else ("alignat", "alignedat", "IEEEeqnarray", "array")
        if name in columns or (name in ("alignat", "alignedat") and re.match(r"\{[0-9]\}", self.text[self.at :])):
            self.raw_argument()
        return [Token(kind, name, start, self.at, commands.MATRICES.get(name, ""))] if kind else []

    def stacked(self, name: str, start: int) -> list[Token]:
        """A relation with a label such as (a), or `\\min` with its range underneath."""
        mark = self.at
        label = self.raw_argument()
        tokens = self.argument()
        kinds = [token.kind for token in tokens]
        if name == "underset" and self.lenient and kinds[:3] == ["name", "_", "{"] and kinds[-1] == "}":
            end, self.at = self.at, mark
            tokens = [*tokens[:-1], Token(",", ",", start, start), *self.argument(), tokens[-1]]
            self.at = end
        elif name == "underset" and kinds and set(kinds) <= {"function", "name", "∑", "∏"}:
            end, self.at = self.at, mark
            tokens += [Token("_", "_", start, start + 1), *self.braced()]
            self.at = end
        elif kinds == ["=="] and re.search(r"\b[dD]ef\b|\\triangle|\\Delta", label) and "\\ref" not in label:
            return [Token(":=", ":=", start, self.at)]
        elif name == "stackrel" and self.in_subscript and len(kinds) > 1:  # Two lines of a range.
            end, self.at = self.at, mark
            tokens = [*self.argument(), Token(",", ",", start, start), *tokens]
            self.at = end
        elif kinds == ["=="] and "(d)" in label and not re.search(r"\([a-ce]\)", self.text) and self.lenient:
            return [Token("related", self.text[start : self.at], start, self.at)]  # Equality in law, and no label.
        elif kinds == ["sim"] and re.search(r"i\.?i\.?d", label):
            pass
        elif len(kinds) != 1 or kinds[0] not in (*RELATION_SIGNS, "implies", "iff"):
            self.fail("this mark may change the sign under it; remove it, or make it a label such as (a)", start)
        elif _RELATION_LABEL.fullmatch(label) or (self.lenient and not _OTHER_RELATION.fullmatch(label)):
            tokens += self.label(label, start)
        elif self.lenient:
            return [Token("related", self.text[start : self.at], start, self.at)]
        else:
            self.fail("this mark may change the sign under it; remove it, or make it a label such as (a)", start)
        return tokens

    def label(self, text: str, start: int) -> list[Token]:
        """A tag or label that may state a condition counts as a remark, so that the user hears of it."""
        return [Token("remark", text, start, self.at)] if self.lenient or _CONDITION.search(text) else []
