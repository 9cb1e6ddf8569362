"""What the commands of running text print, and a manuscript's title as text to read."""

import unicodedata
from contextlib import suppress

from exactwidth.manuscripts.document import UNREADABLE
from exactwidth.manuscripts.tex.standard import STANDARD, words
from exactwidth.manuscripts.tex.stream import Stream, TexError, Token

ACCENTS = dict(zip("'`^\"~=.cvuH", "\u0301\u0300\u0302\u0308\u0303\u0304\u0307\u0327\u030c\u0306\u030b", strict=True))
WORDS = {"ss": "ß", "o": "ø", "O": "Ø", "l": "ł", "L": "Ł", "i": "i", "LaTeX": "LaTeX", "TeX": "TeX", "S": "§"}
WORDS |= {"ldots": "…", "dots": "…", "qed": " ∎ ", "proofname": "Proof", **{sign: sign for sign in "%&#_{}$"}}
WORDS |= dict.fromkeys(("\\", " ", ",", ";", ":", "quad", "qquad", "newline", "hfill", "and"), " ")

#: Commands whose first arguments are no part of the argument's text, and how many those are.
NOT_TEXT = {
    **dict.fromkeys(
        words("""
    vspace hspace includegraphics includepdf bibliography bibliographystyle pagestyle thispagestyle todo marginpar
    author date thanks affiliation address email nocite graphicspath theoremstyle pagenumbering scalebox parbox
    raisebox colorbox rotatebox phantom newlength lstinputlisting tnoteref sout
"""),
        1,
    ),
    **dict.fromkeys(
        words("""
    setlength addtolength resizebox rule fontsize numberwithin counterwithin multicolumn multirow markboth
"""),
        2,
    ),
    **dict.fromkeys(("definecolor", "crefname", "Crefname"), 3),
}
_STYLES = {"\\ensuremath", "\\boldmath", "\\mathbb", "\\boldsymbol", "\\text", "\\xspace", "\\operatorname"}


def _glyph(command: str) -> str:
    """The character that a command such as `\\gamma` prints, or nothing for one that only typesets."""
    from pylatexenc.latex2text import get_default_latex_context_db

    glyph = getattr(get_default_latex_context_db().get_macro_spec(command[1:]), "simplify_repl", None)
    return glyph if isinstance(glyph, str) and "%" not in glyph else ""


def title_text(tokens: list[Token]) -> str:
    """The title on one line. A command that is not known to be typesetting stays, as text."""
    stream, text, accent = Stream(tokens), "", ""
    while token := stream.next():
        word, name = token.text, token.text[1:]
        if word[0] != "\\":
            word = "" if word in "{}$" or word[0] in ("%", UNREADABLE) else " " if word == "~" else word
        elif name in (*NOT_TEXT, "footnote", "label", "color", "textcolor"):
            with suppress(TexError):
                stream.accept("*")
                stream.argument(token)
            continue
        elif name in ACCENTS:
            accent = ACCENTS[name]
            continue
        elif name in WORDS or word in _STYLES or (word in STANDARD and name not in ("input", "include")):
            word = WORDS.get(name) or ("" if word in _STYLES else _glyph(word))
        elif stream.accept("{", adjacent=True):
            with suppress(TexError):
                word += "{" + "".join(part.text for part in stream.until("}", token)) + "}"
        if accent and word.strip():
            word, accent = word + accent, ""
        text += word
    return " ".join(with_ligatures(unicodedata.normalize("NFC", text)).split())


def with_ligatures(text: str) -> str:
    return text.replace("---", "—").replace("--", "–").replace("``", "“").replace("''", "”")
