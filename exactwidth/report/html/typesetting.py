"""A manuscript's LaTeX as MathML. The converter's output is rebuilt from what is allowed, so text stays text."""

import html
import re
from collections.abc import Mapping
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

from exactwidth.manuscripts.tex.standard import commands, words
from exactwidth.report.console import printable
from proofs_check.notation.tokens.tex import is_command, is_comment, is_word, tokenise

_LONGEST = 20_000  # characters of a formula that is typeset
_TAGS = words("""
    mrow mi mn mo mtext mspace mfrac msqrt mroot msub msup msubsup munder mover munderover mtable mtr mtd mstyle mpadded
    mphantom
""")
_ATTRIBUTES = words("""
    mathvariant stretchy fence form accent minsize maxsize width linethickness displaystyle scriptlevel movablelimits
    columnalign lspace rspace largeop
""")
_VALUE = re.compile(r"[a-z-]+|[0-9]?\.?[0-9]{1,4}(em|pt)?")
_TOKENS = ("mi", "mn", "mo", "mtext")
#: Spellings that the converter lacks.
_SPELLINGS = {"\\nicefrac": "\\tfrac", "\\sfrac": "\\tfrac", "\\pmb": "\\boldsymbol", "\\lvert": "|", "\\rvert": "|"}
_SPELLINGS |= {"\\lVert": "\\|", "\\rVert": "\\|", "\\hdots": "\\ldots", "\\Vec": "\\vec"}
_DROPPED = commands("""
    mathclap mathllap mathrlap lefteqn smash shoveleft shoveright MoveEqLeft hiderel allowbreak displaybreak mathopen
    mathclose mathrel mathbin mathord mathop footnotemark small footnotesize boldmath hfill aftergroup
""")
_TEXTS = commands("text mbox hbox textrm textnormal textup textit textbf textsf textsc texttt emph ref cite condition")
_TEXTS |= commands("intertext shortintertext")
_FUNCTIONS = re.compile(r"[A-Za-z]{2,}")
#: Text and marks pass through the converter as a character for private use and a number, so that it cannot read them.
_HELD = re.compile("\ue000([0-9]+)")


class _Typesetting:
    def __init__(self) -> None:
        self.held: list[tuple[str, str]] = []  # each a "text" or a "mark", and its content

    def hold(self, kind: str, content: str) -> str:
        self.held.append((kind, content))
        return f"\\text{{\ue000{len(self.held) - 1}}}"

    def prepared(self, latex: str, marks: Mapping[int, str]) -> str:
        """The LaTeX in the converter's dialect, with the marks before their tokens."""
        parts: list[str] = []
        modes: list[tuple[bool, bool]] = []  # at each open brace: whether in text, and whether it is kept
        text, in_text, opens_text = "", False, ""
        for token, start in tokenise(latex.replace("\ue000", "\ufffd")):
            if is_comment(token) or token in _DROPPED:
                continue
            if in_text and token not in "{}$" and token not in _TEXTS:
                text += (
                    " "
                    if token in ("~", "\\ ", "\\,", "\\quad")
                    else token[1:] * (len(token) == 2) or token * (not is_command(token))
                )
                continue
            if text:
                parts.append(self.hold("text", text))
                text = ""
            if start in marks:
                parts.append(self.hold("mark", marks[start]))
            if token == "{":
                modes.append((in_text, not in_text))
                parts += ["{"] * (not in_text)
                text = "[" if opens_text in ("\\ref", "\\cite") else ""
                in_text, opens_text = in_text or bool(opens_text), ""
            elif token == "}":
                in_text, is_kept = modes.pop() if modes else (False, False)
                parts += ["}"] * is_kept
            elif token == "$":
                in_text = bool(modes) and not in_text
            elif token in _TEXTS:
                opens_text = token
                parts += ["\\\\"] * token.endswith("intertext")
            elif not token.isspace():
                opens_text = ""
                parts.append(_SPELLINGS.get(token, token) + " " * is_word(token))
        return "".join(parts)

    def markup(self, element: Element) -> str:
        tag = element.tag if element.tag in _TAGS else "mrow"
        text = html.unescape(element.text or "")
        if tag in _TOKENS and len(element):
            tag = "mrow"
        attributes = {key: value for key, value in element.items() if key in _ATTRIBUTES and _VALUE.fullmatch(value)}
        if held := _HELD.fullmatch(text):
            text = self.held[int(held[1])][1].replace(" ", "\u00a0")
            text += "]" * (text.startswith("[") and "]" not in text)
        elif tag == "mi" and text in ":|‖" and text:
            tag = "mo"
        if tag == "mo" and text in "()[]{}|‖⟨⟩⌈⌉⌊⌋/" and "stretchy" not in attributes:
            attributes |= {"stretchy": "false", "lspace": "0", "rspace": "0"}
        if tag in ("mi", "mo") and _FUNCTIONS.fullmatch(text):
            tag, attributes = "mo", attributes | {"lspace": "0.1em", "rspace": "0.1em"}
        content = str(escape(printable(text))) if tag in _TOKENS else self.children(element)
        if tag == "mrow" and len(element) == 1:
            return content
        return f"<{tag}" + "".join(f' {key}="{value}"' for key, value in attributes.items()) + f">{content}</{tag}>"

    def children(self, element: Element) -> str:
        """A mark gives its attributes to what follows it."""
        parts, mark = [], ""
        for child in element:
            held = _HELD.fullmatch(html.unescape(child.text or ""))
            if held and self.held[int(held[1])][0] == "mark":
                mark = self.held[int(held[1])][1]
            else:
                part = self.markup(child)
                parts.append(f"<mrow {mark}>{part}</mrow>" if mark else part)
                mark = ""
        return "".join(parts)


def typeset(latex: str, marks: Mapping[int, str] | None = None, block: bool = False) -> Markup | None:
    """The formula, or None if it cannot be set. `marks` has escaped attributes for the tokens at its offsets."""
    if len(latex) > _LONGEST:
        return None
    typesetting = _Typesetting()
    prepared = typesetting.prepared(latex, marks or {})
    if block and ("&" in prepared or "\\\\" in prepared):
        prepared = f"\\begin{{align*}}{prepared.removesuffix(chr(92) * 2)}\\end{{align*}}"
    elif not block and "\\begin" not in prepared:
        prepared = re.sub(r"\\\\|(?<!\\)&", " ", prepared)
    prepared = re.sub(r"\\(begin|end) \{(?:aligned|split|gathered|multlined)\}", r"\\\1{align*}", prepared)
    try:
        content = typesetting.markup(
            convert_to_element(prepared.replace("\\begin {", "\\begin{").replace("\\end {", "\\end{"), display="block")
        )
    except Exception:  # The converter has no one exception for what it cannot read.
        return None
    return Markup(f'<math display="block">{content}</math>' if block else f"<math>{content}</math>")
