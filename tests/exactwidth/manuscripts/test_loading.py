"""A loaded manuscript's structure, places and files, in LaTeX and in Markdown."""

import random
import re
from pathlib import Path

import pytest

from exactwidth.manuscripts.document import (
    Begin,
    Display,
    End,
    Inline,
    ParagraphBreak,
    Prose,
    Reference,
    Section,
    text_of,
)
from exactwidth.manuscripts.loading import load
from proofs_check.errors import InputError

EXAMPLE = Path(__file__).parents[3] / "examples" / "descent.tex"


def sketch(document):
    """One word for each item that is not prose."""
    words = {
        Begin: lambda item: f"<{item.kind}{''.join(f'#{label}' for label in item.labels)}",
        End: lambda item: f"{item.kind}>",
        Section: lambda item: f"§{item.level}",
        Inline: lambda item: f"${item.formula.latex.replace(' ', '')}$",
        Display: lambda item: "display",
        Reference: lambda item: f"{item.kind}:{'+'.join(item.keys)}",
    }
    return " ".join(words[type(item)](item) for item in document.items if type(item) in words)


def test_structure(loaded):
    document = loaded(r"""
        \documentclass{article} \newtheorem{lm}{Key Lemma} \declaretheorem[name=Assumption]{A}
        \newenvironment{proofof}[1]{\begin{proof}[Proof of #1]}{\end{proof}} \def\e{\ensuremath{\epsilon}}
        \begin{document} \section{One}\label{s}
        \begin{A}\label{a} Let \e\ be small.\footnote{Or $x$.} \end{A}
        \begin{lm}[Erd\H{o}s {\cite[p.~1]{e}}]\label{l}
        \begin{enumerate} \item \(a\) \item\label{i} $b$ \end{enumerate} \end{lm}
        \begin{proofof}{\cref{l}} By \Cref{a, l}, $$c$$ \end{proofof}
        \end{document}""")
    assert sketch(document) == (
        r"§1 <assumption#a $\epsilon$ <footnote $x$ footnote> assumption> "
        "<theorem#l <list <item $a$ item> <item#i $b$ item> list> theorem> <proof ref:a+l display proof>"
    )
    titles = [text_of(item.title) for item in document.items if isinstance(item, Begin) and item.title]
    assert titles == ["Erdős [e]", "Proof of [l]"]
    assert next(item for item in document.items if isinstance(item, Section)).labels == ("s",)


def test_a_proof_after_a_restatement_names_its_theorem(loaded):
    document = loaded(r"\begin{restatable}{lemma}{key} $a$ \end{restatable} \key* \begin{proof} \end{proof}")
    assert sketch(document) == "<theorem#key $a$ theorem> <proof proof>"
    assert text_of(document.items[-2].title) == "Proof of [key]"


def test_proofs_that_are_no_environment(loaded):
    text = r"{\bf Proof of Lemma~\ref{a}.} $x$ \hfill$\Box$ $y$ \par "
    text += r"\emph{Proof:} $z$ \begin{lemma}\end{lemma} Proof is hard."
    document = loaded(text)
    assert sketch(document) == r"<proof ref:a $x$ $\Box$ proof> $y$ <proof $z$ proof> <theorem theorem>"
    assert text_of(document.items[0].title) == "Proof of Lemma [a]"


def test_a_statement_that_is_no_environment_runs_up_to_its_proof(loaded, write):
    expected = "<theorem $y$ display theorem> <proof $z$ proof>"
    assert sketch(loaded(r"\textbf{Lemma 1.} Let $y$.\par Then \[ x \]\par \textbf{Proof.} $z$")) == expected
    write("", **{"a.md": "**Lemma.** Let $y$.\n\nThen $$x$$ ~~$w$~~\n\n*Proof.* $z$"})
    assert sketch(load("a.md")) == expected


def test_an_included_comment_is_typeset_in_no_group(loaded):
    (display,) = loaded(r"\def\C{4}\includecomment{comment}\begin{comment}\def\C{2}\end{comment}\[\C\]").displays
    assert display.formula.latex.strip() == "2"


def test_prose_is_plain_and_a_blank_line_ends_a_paragraph(loaded):
    items = loaded("\\def\\w{word}A \\emph{short}~\\w{} %\n  here\\vspace{1cm}.\n% c\n\nNext").items
    assert [item.text if isinstance(item, Prose) else type(item) for item in items] == [
        "A short word here. ",
        ParagraphBreak,
        "Next",
    ]


def test_places_and_sources_reach_through_macros(loaded):
    (display,) = loaded("\\def\\n#1{\\|#1\\|}\\def\\so{\\le}\n\\[ \\n{a=b} % note\n  \\so 2 \\]").displays
    formula, latex = display.formula, display.formula.latex
    assert (formula.place(latex.index("=")), formula.place(latex.index(r"\le"))) == (
        ("paper.tex", 2, 8),
        ("paper.tex", 3, 3),
    )
    assert formula.source(latex.index(r"\|"), latex.index(r"\le")) == r"\n{a=b}"
    assert formula.expand(r"\n{c}") == r"\|c\|"


def test_an_edit_is_expanded_with_the_macros_of_its_own_place(loaded):
    first, second = loaded(r"\def\c{1} \[x\] \def\c{2} \[y\]").displays
    assert (first.formula.expand(r"\c"), second.formula.expand(r"\c")) == ("1", "2")


def test_labels_and_tags_belong_to_rows(loaded):
    text = r"\begin{align} a &= \begin{cases} 1 \\ 2 \end{cases} \label{x} \\ "
    text += r"&\le b \tag{by \eqref{x}} \nonumber \end{align}"
    (display,) = loaded(text).displays
    (label,), (tag,), latex = display.labels, display.tags, display.formula.latex
    assert (label.name, latex[slice(*label.row)].split()[0], latex[slice(*tag.row)].strip()) == ("x", "a", r"&\le b")
    assert text_of(tag.items) == "by [x]"


@pytest.mark.parametrize("broken", [r"$x", r"\[ x", r"\begin{align} x", r"\newcommand{\a}{", r"\input{absent}"])
def test_trouble_is_a_warning_and_the_rest_is_read(loaded, broken):
    document = loaded(broken + "\n\n\\section{Next} \\[ y \\]")
    assert document.displays[-1].formula.latex.strip() == "y"
    assert document.warnings[0].startswith("paper.tex:1: ")


def test_parts_that_compile_alone(loaded):
    part = r"\documentclass[../paper]{subfiles} \def\k{2} \begin{document} \[\k\] \input{near} \end{document} \[0\]"
    main = r"\documentclass{book} \def\k{1} \begin{document} \subfile{one/part} \[4\] \end{document}"
    document = loaded(main, **{"one/part.tex": part, "one/near.tex": r"\[3\]"})
    assert [display.formula.latex for display in document.displays] == ["1", "3", "4"]
    assert [display.formula.latex for display in load("one/part.tex").displays] == ["2", "3"]


def test_inputs_outside_the_project(tmp_path, monkeypatch):
    (project := tmp_path / "project").mkdir()
    for name, text in {"private.txt": r"\[1\]", "shared.tex": r"\[2\]", "other.tex": r"\[3\]"}.items():
        (tmp_path / name).write_text(text)
    (project / "link.tex").symlink_to(tmp_path / "private.txt")
    inputs = ("../private.txt", "../shared", tmp_path / "other.tex", "link")
    (project / "paper.tex").write_text("\n".join(rf"\input{{{name}}}" for name in inputs))
    monkeypatch.chdir(project)
    document = load("paper.tex")
    assert [display.formula.latex for display in document.displays] == ["2"]
    assert ["--allow-inputs" in warning for warning in document.warnings] == [True, False, True, True]
    assert [display.formula.latex for display in load("paper.tex", [tmp_path]).displays] == ["1", "2", "3", "1"]


def test_inputs_are_found_from_either_folder(write):
    files = {"doc/main.tex": r"\input{doc/a} \input{b} \input{c}", "doc/a.tex": "$$1$$", "doc/b.tex": "$$2$$"}
    write("", b="$$0$$", c="$$3$$", **files)
    document = load("doc/main.tex")
    assert [display.formula.latex for display in document.displays] == ["1", "2", "3"]
    assert ["not b.tex" in warning for warning in document.warnings] == [True]


MARKDOWN = r"""# Notes

$\newcommand{\e}{\epsilon}$ It costs \$5, or `$x$`.

**Lemma 2.1** (Growth). Let $\e > 0$. Then

$$a \le b \quad (3)$$

where $b$ is large.

Lemma 2.1 is sharp.

*Proof of Lemma 2.1.* By (3),
<!-- exactwidth: given a > 0 -->
$$
\begin{aligned} a &= c \\ &\le b \end{aligned} \tag{4}
$$

This ends it. $\square$

```
$$ 0 $$
```

2 The rest

Theorem 3 For all $x$,
\begin{align} x &= x \end{align}
"""


@pytest.mark.parametrize("name", ["notes.md", "notes.txt"])
def test_markdown(write, name):
    write("", **{name: MARKDOWN})
    document = load(name)
    assert sketch(document) == (
        r"§1 <theorem#Lemma 2.1 $\epsilon>0$ display $b$ theorem> ref:Lemma 2.1 <proof ref:3 display proof> "
        "§1 <theorem#Theorem 3 $x$ display theorem>"
    )
    first, second, third = document.displays
    assert (first.formula.latex.strip(), first.formula.place(2)) == (r"a \le b", (name, 7, 5))
    assert ([label.name for label in first.labels + second.labels], third.environment) == (["3", "4"], "align")
    assert (document.title, second.marker.options) == ("Notes", {"given": ("a > 0",)})


def test_a_stray_delimiter_costs_only_its_paragraph(write):
    write("", **{"notes.md": "$$ a\n\nText.\n\n$$b\\$$\n\n$$\n\nc\n\n$$"})
    assert [display.formula.latex.strip() for display in load("notes.md").displays] == ["b", "c"]


SCRAPS = r"""
    { } [ ] $ $$ % # #1 \ \[ \] \( \) \\ & \def \edef \let \newcommand \renewcommand \newenvironment \begin \end
    \input \iffalse \ifx \ifnum \ifcase \else \or \fi \verb \csname \endcsname \expandafter \noexpand \makeatletter
    \item \footnote \section \label \tag \text \ensuremath \NewDocumentCommand \ifthenelse \foreach \the \numexpr
    \global \a \frac \string \begin{proof} \end{proof} \begin{align} \end{align} \begin{document} \end{document}
    \usepackage{physics} \mbox \title \newtheorem \documentclass \endinput \begingroup \endgroup \unless \loop \repeat
    \DeclarePairedDelimiter <!-- ```
"""


@pytest.mark.parametrize("name", ["damaged.tex", "damaged.md"])
def test_damaged_manuscripts_are_read_or_refused(write, name):
    rng, read = random.Random(0), 0
    parts = re.findall(r"\\[A-Za-z]+|.", MARKDOWN if name.endswith("md") else EXAMPLE.read_text(), re.DOTALL)
    for _ in range(60):
        damaged = list(parts)
        for _ in range(rng.randint(1, 30)):
            at = rng.randrange(len(damaged))
            damaged[at : at + rng.choice([0, 1, 5])] = rng.choices([*SCRAPS.split(), "\n\n", " "], k=rng.randint(0, 4))
        write("", **{name: "".join(damaged)})
        try:
            items = load(name).items
        except InputError as error:
            assert str(error).startswith(name)
            continue
        assert sum(isinstance(item, Begin) for item in items) == sum(isinstance(item, End) for item in items)
        read += 1
    assert read > 40
