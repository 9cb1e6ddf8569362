"""What kind of thing an environment is: from its declaration, the word that it prints, or else its name."""

import re
from collections.abc import Callable

from exactwidth.manuscripts.document import Kind
from exactwidth.manuscripts.tex.engine import Engine
from exactwidth.manuscripts.tex.meanings import Primitive
from exactwidth.manuscripts.tex.standard import commands, words
from exactwidth.manuscripts.tex.stream import Token, text_of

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
_PASSED_OVER = words("""
    verbatim Verbatim BVerbatim lstlisting minted comment filecontents tikzpicture tikzcd pgfpicture picture
    pspicture thebibliography CCSXML alltt
""")
#: How many arguments in braces follow `\begin{name}` and are not text.
ARGUMENTS = {"tabular": 1, "tabularx": 2, "longtable": 1, "minipage": 1, "subfigure": 1, "multicols": 1, "list": 2}
ARGUMENTS |= {"wrapfigure": 2, "wraptable": 2, "adjustbox": 1, "alignat": 1, "IEEEeqnarray": 1, "spacing": 1}
_THEOREM_MAKERS = commands("newtheorem spnewtheorem newmdtheoremenv declaretheorem newtcbtheorem")
_EXCLUDERS = commands("excludecomment excludeversion lstnewenvironment DefineVerbatimEnvironment")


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


class Environments:
    """What the manuscript has declared of its environments. `commands` are those that declare one."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.theorems: dict[str, str] = {}  # the heading of each theorem-like environment
        self.boxed: set[str] = set()  # those among them that take a title and a label in braces
        self.passed_over = set(_PASSED_OVER)
        self.included: set[str] = set()  # comment environments whose text is typeset, in no group
        self.commands: dict[str, Callable[[Token], None]] = {
            **dict.fromkeys(_THEOREM_MAKERS, self.new_theorem),
            **dict.fromkeys(_EXCLUDERS, self.exclude),
            **dict.fromkeys(commands("includecomment includeversion"), self.include),
        }

    def exclude(self, token: Token) -> None:
        self.passed_over.add(self.engine.name(token))

    def include(self, token: Token) -> None:
        self.passed_over.discard(name := self.engine.name(token))
        self.included.add(name)

    def new_theorem(self, token: Token) -> None:
        engine, tokens = self.engine, self.engine.stream
        tokens.accept("*")
        keys, name = tokens.option(token) or [], engine.name(token)
        keys += tokens.option(token) or []
        if token.text == "\\declaretheorem":
            named = re.search(r"\b(?:name|title|heading) ?=([^,]*)", text_of(keys))
            heading = named[1] if named else name.capitalize()
        else:
            heading = engine.name(token)
            tokens.option(token)
        self.theorems[name] = " ".join(re.sub(r"\\(?=[a-z]+name)|name\b|\\[A-Za-z]+|[{}]", "", heading).split())
        if token.text == "\\newtcbtheorem":
            self.boxed.add(name)
        for command in (f"\\{name}", f"\\end{name}"):
            if command in engine.meanings.table:
                engine.define(command, Primitive(command), everywhere=True)

    def kind(self, name: str) -> Kind:
        printed = kind_of(self.theorems.get(name, ""))
        return printed if printed != "other" else kind_of(name)
