"""Reads Markdown or plain text with `$` and `$$` formulas. Run-in headings open its theorems and proofs."""

import re
from dataclasses import replace
from itertools import islice

from exactwidth.manuscripts.document import (
    Begin,
    Display,
    Document,
    Label,
    ParagraphBreak,
    Prose,
    Reference,
    Section,
    Source,
    Span,
    text_of,
)
from exactwidth.manuscripts.environments import kind_of
from exactwidth.manuscripts.run_in import END_MARK, STATEMENT_PARAGRAPHS
from exactwidth.manuscripts.structure import Walk
from exactwidth.manuscripts.tex.definitions import doubt_redefined
from exactwidth.manuscripts.tex.engine import Engine
from exactwidth.manuscripts.tex.standard import DISPLAYS
from exactwidth.manuscripts.tex.stream import Stream, Token

_LONGEST_STATEMENT = 3000  # characters
_NUMBER = r"(?:[A-Z]\.?)?\d+(?:\.\d+)*"
_WORDS = "Theorem|Lemma|Proposition|Corollary|Claim|Fact|Conjecture|Definition|Assumption|Example|Exercise|Remark"
_IN_PARAGRAPH = r"(?:[^$\\\n]|\\.|\n(?![ \t>]*\n))"
_PIECE = re.compile(
    rf"""
      ^[ \t]*```math[ \t]*\n(?P<fenced>.*?)^[ \t]*```
    | (?P<code>^[ \t]*(?P<fence>```|~~~).*?(?:^[ \t]*(?P=fence)|\Z)|`[^`\n]+`|~~[^~\n]+~~|\\[$`])
    | <!--(?P<comment>.*?)(?:-->|\Z)
    | ^[ \t]*(?P<marker>%[%\ \t]*exactwidth\b[^\n]*)
    | \$\$(?P<display>\s*+(?:[^$\\\n]|\\(?!\$\$).|\$(?!\$)|\n(?![ \t]*\n(?!\s*\$\$)))*+)\\?\$\$
    | \\\[(?P<bracketed>(?:(?!\\[\[\]]|\n\n)(?:\\.|.))*+)\\\]
    | (?P<environment>\\begin\{{(?P<name>(?:{"|".join(sorted(DISPLAYS))})\*?)\}}
        (?:(?!\\(?:begin|end)\{{(?P=name)\}}).)*+\\end\{{(?P=name)\}})
    | \$(?P<inline>{_IN_PARAGRAPH}++)\$(?!\d)
    | \\\((?P<parenthesised>(?:(?!\\[()])[^\n])*+)\\\)
    | (?P<blank>\n(?:[ \t>]*\n)+)
    | (?P<qed>[□∎■◻]|\\(?:square|blacksquare|qed|Box)\b|\bQ\.?E\.?D\b)
    | (?P<mention>\b(?:{_WORDS})\ {_NUMBER}|(?<![\w)])\((?P<equation>{_NUMBER}[a-z]?)\))
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_HEADING = re.compile(
    rf"(?P<hashes>#{{1,6}}) +(?P<title>[^\n]*)|(?P<number>{_NUMBER})\.? +(?P<words>[A-Z][^\n.$]{{2,80}})(?=\n\n|\n?\Z)"
)
#: Without emphasis, "Theorem 4.1 Suppose" opens a theorem, and "Theorem 4.1 now follows" does not.
_RUN_IN = re.compile(
    rf"""[>\ \t]*(?:\#+\ +)?(?P<bold>[*_]{{0,3}})
    (?: (?P<word>{_WORDS})(?:\ (?P<number>{_NUMBER}))? | Proof(?:\ sketch)?(?:\ of\ (?P<of>(?:{_WORDS})\ {_NUMBER}))? )
    (?P<stop>[.:*_]*)(?:\ \((?P<title>[^()\n]*)\))?(?P<end>[.:*_]*)(?=\s*(?P<next>.?))""",
    re.VERBOSE,
)
_EQUATION_NUMBER = re.compile(rf"(?:\\q?quad|\\eqno|\\hfill)\s*\(({_NUMBER}[a-z]?)\)\s*(?=\\\\|\\end\b|$)")
_GOES_ON = re.compile(r"[>\s*_]*(?:\$\$|\\\[|\\begin|[a-z(]|[-*+•] |\d+[.)] |<!--|%)")
_EMPHASIS = re.compile(r"\*+|(?<!\w)_+|_+(?!\w)|^[ \t]*>", re.MULTILINE)


class _Reading:
    def __init__(self, engine: Engine, source: Source) -> None:
        self.engine, self.source, self.walk = engine, source, Walk(engine)
        self.outline = self.walk.outline

    def run(self) -> Document:
        text = self.source.text
        at = self.paragraph(len(text) - len(text.lstrip()))
        while match := _PIECE.search(text, at):
            self.words(at, match.start())
            at = self.piece(match)
        self.words(at, len(text))
        return self.walk.document(self.source)

    def words(self, start: int, end: int) -> None:
        if text := _EMPHASIS.sub("", self.source.text[start:end]):
            self.outline.words(text, Span(self.source, start, end))

    def piece(self, match: re.Match[str]) -> int:
        """Take one piece of the text, and return where to go on."""
        kind, place = match.lastgroup or "", self.source.place(match.start())
        if kind == "blank":
            return self.paragraph(match.end())
        if kind in ("comment", "marker"):
            comment = "%" + match[kind].strip().removeprefix("%")
            self.walk.mark(Token(comment, Span(self.source, *match.span())))
        elif kind == "qed" or (kind == "inline" and END_MARK.fullmatch(match[kind])):
            self.outline.end(0, place)
        elif kind == "mention":
            self.outline.add(Reference("ref", (match["equation"] or match[0],), place))
        elif kind != "code":
            self.mathematics(kind, match)
        return match.end()

    def mathematics(self, kind: str, match: re.Match[str]) -> None:
        engine, (start, end) = self.engine, match.span(kind)
        engine.stream, opening = Stream(), Token("$", Span(self.source, match.start(), start))
        engine.stream.open(self.source, start=start, end=end)
        text = match[kind].strip()
        if text.startswith(("\\newcommand", "\\renewcommand", "\\def", "\\DeclareMathOperator")):
            while engine.next():  # as in MathJax, these last beyond their formula
                pass
            return
        if kind in ("inline", "parenthesised"):
            self.walk.inline(opening, "")
        elif (name := re.match(r"\\begin\{(\w+)\*?\}", text)) and name[1] in DISPLAYS:
            self.walk.run()
        else:
            self.walk.display(opening, "")
        doubt_redefined(engine, text, opening)
        if self.outline.items and isinstance(display := self.outline.items[-1], Display):
            self.outline.items[-1] = _numbered(display)

    def paragraph(self, at: int) -> int:
        """Start a paragraph. A statement goes on through its displays, and a proof to its end mark or a heading."""
        text, place, outline = self.source.text, self.source.place(at), self.outline
        run_in, heading = _RUN_IN.match(text, at), _HEADING.match(text, at)
        if run_in and (run_in["bold"] or run_in["stop"] or run_in["end"] or not run_in["next"].islower()):
            return self.open(run_in)
        if heading:
            outline.paragraph(place)
            outline.end(0, place)
            title = (heading["title"] or heading["words"] or "").strip("# *")
            level = len(heading["hashes"]) if heading["hashes"] else heading["number"].count(".") + 1
            outline.add(Section(min(level, 5), (Prose(title, place),), place))
            self.walk.title = self.walk.title or (title if heading["hashes"] == "#" else "")
            return heading.end()
        # Blank lines set a display off, within its sentence.
        if not _GOES_ON.match(text, at):
            outline.paragraph(place)
            ends = (inner := outline.innermost) and inner.kind != "proof" and not text.startswith(("*", ">"), at)
            if ends and not self.awaits_proof(at):
                outline.end(outline.depth - 1, place)
        return at

    def awaits_proof(self, at: int) -> bool:
        """Whether the statement has yet to start, or its proof is what opens next."""
        text = self.source.text
        if isinstance(last := self.outline.items[-1], Begin) or (
            isinstance(last, ParagraphBreak) and isinstance(self.outline.items[-2], Begin)
        ):
            return True
        for blank in islice(re.finditer(r"\n\s*\n", text[at : at + _LONGEST_STATEMENT]), STATEMENT_PARAGRAPHS):
            start = at + blank.end()
            if run_in := _RUN_IN.match(text, start):
                return not run_in["word"] and not run_in["of"]
            if _HEADING.match(text, start):
                break
        return False

    def open(self, match: re.Match[str]) -> int:
        outline, place = self.outline, self.source.place(match.start())
        word = match["word"] or "Proof"
        outline.paragraph(place)
        outline.end(0, place)
        title: tuple[Prose | Reference, ...] = (Prose(match["title"], place),) if match["title"] else ()
        if match["of"]:
            title = (Prose("Proof of ", place), Reference("ref", (match["of"],), place))
        labels = (f"{word} {match['number']}",) if match["number"] else ()
        outline.begin(Begin(kind_of(word), word.lower(), place, word, title, labels))
        return match.end()


def _numbered(display: Display) -> Display:
    r"""The display with each number beside a row, such as `\tag{2}` or `\quad (2)`, made into a label."""
    latex, labels = display.formula.latex, list(display.labels)
    labels += [Label(text_of(tag.items), tag.offset, tag.row) for tag in display.tags]
    for match in _EQUATION_NUMBER.finditer(latex):
        before = latex.rfind("\\\\", 0, match.start())
        is_last = "\\\\" not in latex[match.end() :] and not labels
        labels.append(Label(match[1], match.start(), (0 if is_last or before < 0 else before + 2, match.end())))
    blanked = _EQUATION_NUMBER.sub(lambda match: " " * len(match[0]), latex)
    return replace(display, formula=replace(display.formula, latex=blanked), labels=tuple(dict.fromkeys(labels)))


def read_markdown(engine: Engine, source: Source) -> Document:
    return _Reading(engine, source).run()
