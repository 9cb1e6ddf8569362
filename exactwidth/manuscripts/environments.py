"""What kind of thing an environment is, from the word that it prints or else from its name."""

import re

from exactwidth.manuscripts.document import Kind
from exactwidth.manuscripts.tex.standard import words

#: The first pattern that matches the start of a word decides.
_WORDS: dict[Kind, str] = {
    "proof": r"[a-z]*proof|pf$|prf$|preuve|beweis|d[eé]monstra|solution|sol$",
    "assumption": r"assum|assump|asm|ass$|assn|hypoth|hyp$|condition$|cond$|axiom|postulate",
    "definition": r"defin|d[eé]fin|defn|defi$|def$|dfn|notation",
    "theorem": r"th[eé]or|thm|theo$|satz|lemm|lem$|propos|prop$|property|corol|cor$|coro$|corr$|claim|clm|fact$"
    r"|conjec|conj$|observ|obs$|result",
    "example": r"examp|exemp|ex$|exa$|exmp|exerc|problem|question|homework",
    "remark": r"remar|rem$|rmk|note$|comment",
}
_NAMES: dict[Kind, str] = {
    "list": "itemize enumerate description compactitem compactenum inparaenum enumerate* list",
    "algorithm": "algorithm algorithmic algorithm2e procedure protocol",
    "float": "figure table wrapfigure wraptable sidewaystable sidewaysfigure longtable",
    "abstract": "abstract",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}

#: Environments whose text is not LaTeX, or is no part of the argument.
PASSED_OVER = words("""
    verbatim Verbatim BVerbatim lstlisting minted comment filecontents tikzpicture tikzcd pgfpicture picture
    pspicture thebibliography CCSXML alltt
""")
#: How many arguments in braces follow `\begin{name}` and are not text.
ARGUMENTS = {"tabular": 1, "tabularx": 2, "longtable": 1, "minipage": 1, "subfigure": 1, "multicols": 1, "list": 2}
ARGUMENTS |= {"wrapfigure": 2, "wraptable": 2, "adjustbox": 1, "alignat": 1, "IEEEeqnarray": 1, "spacing": 1}


def kind_of(heading: str) -> Kind:
    """The kind for a heading such as "Main Theorem", or for a name such as `mylemma`."""
    name = heading.lower().removesuffix("*")
    if name in _KINDS:
        return _KINDS[name]
    for word in re.findall(r"[^\W\d_]+", name):
        for kind, pattern in _WORDS.items():
            if re.match(f"(?:my|new|inner|custom|rep|re|un|sub|named|informal)*(?:{pattern})", word):
                return kind
    return "other"
