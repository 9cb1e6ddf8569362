"""A manuscript's LaTeX as MathML. The converter's output is rebuilt from what is allowed, so text stays text."""

import html
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol
from markupsafe import Markup, escape

from exactwidth.manuscripts.tex.standard import commands, words
from exactwidth.report.console import printable
from proofs_check.api.text import is_command, is_comment, spell, tokenise

_LONGEST = 20_000  # characters of a formula that is typeset
_TAGS = words("""
    mrow mi mn mo mtext mspace mfrac msqrt mroot msub msup msubsup munder mover munderover mtable mtr mtd mstyle mpadded
    mphantom
""")
_LEAVES = ("mi", "mn", "mo", "mtext")
_ATTRIBUTES = words("""
    mathvariant stretchy fence form accent minsize maxsize width linethickness displaystyle scriptlevel movablelimits
    columnalign lspace rspace largeop
""")
_VALUE = re.compile(r"[a-z-]+|[0-9]?\.?[0-9]{1,4}(em|pt)?")
#: Spellings that the converter lacks.
_SPELLINGS = {
    "\\nicefrac": "\\tfrac",
    "\\sfrac": "\\tfrac",
    "\\pmb": "\\boldsymbol",
    "\\hdots": "\\ldots",
    "\\Vec": "\\vec",
}
_SPELLINGS |= dict.fromkeys(("\\lvert", "\\rvert", "\\vert"), "|") | dict.fromkeys(("\\lVert", "\\rVert"), "\\|")
_SPELLINGS |= {"\\arg": "\\operatorname{arg}", "\\sc": "\\rm", "\\sim": "∼", "\\setminus": "∖"}
_DROPPED = commands("""
    mathclap mathllap mathrlap lefteqn smash shoveleft shoveright MoveEqLeft allowbreak displaybreak mathopen mathclose
    mathrel mathbin mathord mathop footnotemark small footnotesize boldmath hfill
""")
_TEXTS = commands("""
    text mbox hbox textrm textnormal textup textit textbf textsf textsc texttt emph ref cite intertext shortintertext
""")
_REWRITES = (
    (re.compile(r"(\\\\)\*?\[[-0-9. ]+[a-z]{2}\]"), r"\1"),
    (re.compile(r"\\(begin|end)\{(?:aligned|split|gathered|multlined)\}(?:\[[tbc]\])?"), r"\\\1{align*}"),
    (re.compile(r"\\operatorname\*?(?=\{[^{}]*[\\{])"), r"\\mathrm"),
    (re.compile(r"\\mid\\mid(?![a-z])"), "‖"),
    (re.compile(r"(?<=\{align\*\})(?=\[)|(?<=\\\\)(?=\[)"), "{}"),
)
#: Text and marks pass through the converter as a character for private use and a number, so that it cannot read them.
_HELD = re.compile("\ue000([0-9]+)")
_BRACKETS = frozenset("()[]{}|‖⟨⟩⌈⌉⌊⌋/.")
_WITH_LIMITS = words("∑ ∏ ⋃ ⋂ sup inf max min lim limsup liminf argmin argmax")
_FONTS = {"double-struck": "DOUBLE-STRUCK", "script": "SCRIPT", "bold": "BOLD", "bold-italic": "BOLD ITALIC"}
_FONTS |= {"fraktur": "FRAKTUR", "sans-serif": "SANS-SERIF"}


class _Typesetting:
    def __init__(self) -> None:
        self.held: list[tuple[bool, str]] = []  # whether each is a mark, and its attributes or its text

    def hold(self, is_mark: bool, content: str) -> str:
        self.held.append((is_mark, content))
        return f"\\text{{\ue000{len(self.held) - 1}}}"

    def prepared(self, latex: str, marks: Mapping[int, str]) -> str:
        """The LaTeX in the converter's dialect, with the marks before their tokens."""
        parts: list[str] = []
        groups: list[tuple[bool, str]] = []  # at each open brace: whether in text, and what closes a reference
        text, in_text, command = "", False, ""
        for token, start in tokenise(latex.replace("\ue000", "\ufffd").replace(":=", "≔ ")):
            if is_comment(token) or token in _DROPPED:
                continue
            if in_text and token not in ("{", "}", "$") and token not in _TEXTS:
                text += _printed(token)
                continue
            text += groups[-1][1] if token == "}" and groups else ""
            parts += [self.hold(False, text)] if text else []
            parts += [self.hold(True, marks[start])] if start in marks else []
            text = ""
            if token == "{":
                text = "[" * (command in ("\\ref", "\\cite"))
                groups.append((in_text, "]" * len(text)))
                parts.append(token)
                in_text, command = in_text or bool(command), ""
            elif token == "}":
                parts += [token] * bool(groups)
                in_text = bool(groups) and groups.pop()[0]
            elif token == "$":
                in_text = bool(groups) and not in_text
            elif token in _TEXTS:
                command = token
                parts += ["\\\\"] * token.endswith("intertext")
            elif not token.isspace():
                parts.append(_SPELLINGS.get(token, token))
                command = ""
        return spell(parts)[0]

    def markup(self, element: Element) -> str:
        tag = element.tag if element.tag in _TAGS and not (element.tag in _LEAVES and len(element)) else "mrow"
        attributes = {key: value for key, value in element.items() if key in _ATTRIBUTES and _VALUE.fullmatch(value)}
        if tag in _LEAVES:
            return self.leaf(tag, html.unescape(element.text or ""), attributes)
        content = self.children(element)
        if tag in ("msub", "msubsup") and len(element) and html.unescape(element[0].text or "") in _WITH_LIMITS:
            tag = "munder" if tag == "msub" else "munderover"
        return content if tag == "mrow" and len(element) == 1 else _element(tag, attributes, content)

    def leaf(self, tag: str, text: str, attributes: dict[str, str]) -> str:
        if code := text.startswith("\\") and convert_symbol(text):
            text = chr(int(code, 16))
        if held := _HELD.fullmatch(text):
            text = self.held[int(held[1])][1].replace(" ", "\u00a0")
        elif text in _BRACKETS:
            stretchy = "true" if "minsize" in attributes else "false"
            tag, attributes = "mo", {"stretchy": stretchy, **attributes, "lspace": "0", "rspace": "0"}
        elif len(text) > 1 and text.isalpha() and tag != "mtext":
            tag, attributes = "mo", {"lspace": "0.1em", "rspace": "0.1em"}
        elif len(text) == 1 and (text == ":" or unicodedata.category(text) == "Sm") and text not in "∇∂∞⊤":
            tag = "mo"
        elif tag == "mo" and (text in "∇∂∞⊤" or text.isalpha()):
            tag, attributes = "mi", {"mathvariant": "normal"}
        elif font := _FONTS.get(attributes.get("mathvariant", "")):
            text = "".join(_in_font(letter, font) for letter in text)
        elif "Α" <= text <= "Ω":
            attributes["mathvariant"] = "normal"
        if text in _WITH_LIMITS:
            attributes["movablelimits"] = "true"
        return _element(tag, attributes, escape(printable(text)))

    def children(self, element: Element) -> str:
        """A mark gives its attributes to what follows it."""
        parts, mark = [], ""
        for child in element:
            held = _HELD.fullmatch(html.unescape(child.text or ""))
            if held and self.held[int(held[1])][0]:
                mark = self.held[int(held[1])][1]
            else:
                part = self.markup(child)
                parts.append(f"<mrow {mark}>{part}</mrow>" if mark else part)
                mark = ""
        return "".join(parts)


def _element(tag: str, attributes: Mapping[str, str], content: str) -> str:
    return f"<{tag}" + "".join(f' {key}="{value}"' for key, value in attributes.items()) + f">{content}</{tag}>"


def _printed(token: str) -> str:
    if token in ("~", "\\ ", "\\,", "\\quad", "\\\\") or token.isspace():
        return " "
    return token[1:] * (len(token) == 2) if is_command(token) else token


def _in_font(letter: str, font: str) -> str:
    """Browsers have only the upright and italic variants, and take the others from Unicode's alphabets."""
    name = re.sub(r"LATIN |GREEK |LETTER |LUNATE ", "", unicodedata.name(letter, ""))
    for full in (f"MATHEMATICAL {font} {name}", f"{font} {name}"):
        with suppress(KeyError):
            return unicodedata.lookup(full)
    return letter


def typeset(latex: str, marks: Mapping[int, str] | None = None, block: bool = False) -> Markup | None:
    """The formula, or None if it cannot be set. `marks` has escaped attributes for the tokens at its offsets."""
    if len(latex) > _LONGEST:
        return None
    typesetting = _Typesetting()
    prepared = typesetting.prepared(latex, marks or {}).removesuffix("\\\\")
    if block and ("&" in prepared or "\\\\" in prepared):
        prepared = f"\\begin{{align*}}{prepared}\\end{{align*}}"
    for pattern, replacement in _REWRITES:
        prepared = pattern.sub(replacement, prepared)
    if "\\begin" not in prepared and "\\substack" not in prepared:
        prepared = re.sub(r"\\\\|&|(\\.)", r"\1", prepared)
    try:
        content = typesetting.markup(convert_to_element(prepared, display="block"))
    except Exception:  # The converter has no one exception for what it cannot read.
        return None
    return Markup(f'<math display="block">{content}</math>' if block else f"<math>{content}</math>")
