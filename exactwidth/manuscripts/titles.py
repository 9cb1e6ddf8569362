"""A manuscript's title as text to read, without its typesetting."""

import unicodedata
from contextlib import suppress

from exactwidth.manuscripts.macros import Macros
from exactwidth.manuscripts.sources import Piece, Stream
from proofs_check.errors import InputError
from proofs_check.notation.latex_commands import FONT_SWITCHES, FONTS, GLYPHS, SILENT, TEXTS

_ACCENTS = dict(zip("'`^\"~=.cvuH", "\u0301\u0300\u0302\u0308\u0303\u0304\u0307\u0327\u030c\u0306\u030b", strict=True))
_LETTERS = {"ss": "ß", "o": "ø", "O": "Ø", "l": "ł", "L": "Ł", "i": "i", "LaTeX": "LaTeX", "TeX": "TeX"}
_FOOTNOTES = ("thanks", "footnote", "tnoteref", "vspace", "hspace", "label")
_STYLES = {*FONTS, *FONT_SWITCHES, *TEXTS, *SILENT, "emph", "textbf", "bfseries", "ensuremath", "centering"}
_STYLES |= {"large", "Large", "LARGE", "huge", "Huge", "normalsize", "sc", "scshape", "boldmath"}


def title_text(pieces: list[Piece], macros: Macros) -> str:
    """The title on one line. A command that is not mere typesetting stays, as text."""
    with suppress(InputError):
        pieces = macros.expand(pieces)
    stream, text, accent = Stream(pieces), "", ""
    while piece := stream.next():
        word, name = piece.text, piece.text[1:]
        if word[0] != "\\":
            word = "" if word in "{}$" else " " if word == "~" else word
        elif name in _FOOTNOTES:
            with suppress(InputError):
                stream.accept("*")
                stream.argument(piece.place)
            continue
        elif name in _ACCENTS:
            accent = _ACCENTS[name]
            continue
        elif name in ("\\", "newline", " ", ","):
            word = " "
        elif name in _STYLES:
            word = ""
        elif name in _LETTERS or name in GLYPHS or not name.isalpha():
            word = _LETTERS.get(name) or GLYPHS.get(name, name)
        elif stream.accept("{", adjacent=True):
            with suppress(InputError):
                word += "{" + "".join(part.text for part in stream.until(["}"], piece.place)) + "}"
        if accent and word.strip():
            word, accent = word + accent, ""
        text += word
    return " ".join(unicodedata.normalize("NFC", text).replace("---", "—").replace("--", "–").split())
