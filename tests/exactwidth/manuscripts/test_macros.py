"""Macros take the values that TeX gives them, or else are uncertain."""

import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from exactwidth.manuscripts.loading import load

CASES = Path(__file__).parents[2] / "cases" / "tex"
needs_pdflatex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def paper(preamble, body):
    return f"\\documentclass{{article}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def squeezed(display):
    return display.formula.latex.replace(" ", "")


@pytest.mark.parametrize("name", sorted(path.name for path in CASES.glob("*.tex") if path.name != "two.tex"))
def test_a_definition_counts_only_if_it_is_run(name):
    (display,) = load(CASES / name).displays
    assert squeezed(display) == r"3x\le2x"


@pytest.mark.parametrize(
    ("preamble", "formula", "expanded"),
    [
        (r"\def\p#1,#2;{#2-#1}", r"\p a,{b,c};", "b,c-a"),
        (r"\def\d{\buildrel\Delta\over=}", r"a\d b", r"a\stackrel{\Delta}{=}b"),
        (r'\DeclareMathSymbol{\R}{\mathbin}{AMSb}{"52}', r"x\in\R", r"x\in\mathbb{R}"),
        (r"\makeatletter\define@key{f}{c}[7]{\def\C{#1}}\def\C{1}", r"\C\setkeys{f}{c=4}\C\setkeys{f}{c}\C", "147"),
        (r"\def\a{1}\let\b\a\def\a{2}", r"\a\b", "21"),
        (r"\expandafter\def\csname a b\endcsname{7}", r"\csname a b\endcsname", "7"),
        (r"\def\a#1{\def\b##1{#1##1}}\a x", r"\b y", "xy"),
        (r"\makeatletter\def\n{\@ifstar{S}{\@ifnextchar[{O}{P}}}\makeatother", r"\n*\n[\n x", "SO[Px"),
        (r"\def\e#1{\ifx\relax#1\relax E\else E_{#1}\fi}", r"\e{}\e{\mathbb X}", r"EE_{\mathbbX}"),
        (r"\def\e#1{\if\relax\detokenize{#1}\relax 0\else 1\fi}", r"\e{}\e{\foo}", "01"),
        (r"\newcommand\e[1][]{\ifthenelse{\equal{#1}{}}{0}{1}}", r"\e\e[\mathbb X]", "01"),
        (r"\def\m#1{\ifmmode#1\else$#1$\fi}", r"\m x\text{\m y}", "x{y}"),
        (
            r"\NewDocumentCommand\f{s o e{_^} d()}{\IfBooleanT{#1}{S}\IfValueT{#2}{#2}#3#4#5}",
            r"\f*^a_b(c(d))",
            "Sbac(d)",
        ),
        (r"\DeclarePairedDelimiterX\ip[2]\langle\rangle{#1,#2}", r"\ip*{a}{b}", r"\left\langlea,b\right\rangle"),
        (r"\def\l#1{\ifx\l#1\else\csdef{c#1}{\mathcal{#1}}\expandafter\l\fi}\l AB\l", r"\cB", r"\mathcal{B}"),
        (
            r"\foreach\x in{A,...,Z}{\expandafter\xdef\csname b\x\endcsname{\noexpand\mathbf{\x}}}",
            r"\bQ",
            r"\mathbf{Q}",
        ),
        (r"\newcounter{c}\newcommand\K{\stepcounter{c}C_\thec}", r"\K\K", "C_1C_2"),
        (r"\def\k{2}\AtBeginDocument{\def\k{3}}\def\k{4}", r"\k", "3"),
        (r"\def\k{2}{\global\parindent=0pt \def\k{4}}", r"\k", "2"),
        (r"\def\k{2}", r"\def\k{4}\k&\k", "4&2"),
        (r"\providecommand\ln{L}", r"\ln", r"\ln"),
        (r"\ifdefined\unheard\def\k{1}\else\def\k{1}\fi", r"\k", "1"),
        (r"\def\k{0}\ifpdf\def\k{1}\else\def\k{1}\fi", r"\k", "1"),
        ("% \\def\\draft{}\n" + r"\ifdefined\draft\def\k{1}\else\def\k{2}\fi", r"\k", "2"),
        (r"\let\size\relax\usepackage{installed}\let\other\undefined", r"\size{x}\other", r"\size{x}\other"),
        (
            r"\renewcommand\part[1]{\partial_#1}",
            r"\resizebox{1cm}{!}{ $\part x\text{ if $y$}$ }",
            r"{\partial_x\text{if$y$}}",
        ),
        (r"\usepackage{changes}", r"\replaced[id=A]{a}{b}\deleted{+c}", "a"),
        (r"\NewEnviron{half}{\frac{\BODY}2}", r"\begin{half}x\end{half}", r"\frac{x}2"),
        (
            r"\usepackage{physics}",
            r"\norm*{x}\qty(a(b))\dv{f}{t}",
            r"\left\lVertx\right\rVert\left(a(b)\right)\frac{\mathrm{d}f}{\mathrm{d}t}",
        ),
        (r"\usepackage{bm,dsfont}", r"\bm x\coloneqq\mathds1", r"\boldsymbol{x}:=\mathbb{1}"),
        (r"\newglossaryentry{r}{name={\ensuremath{\rho}}, description={a rate}}", r"\gls{r}", r"{\rho}"),
        (r"\def\T{\raisebox{1pt}{$\top$}}", r"x^\T", r"x^{\top}"),
    ],
)
def test_expansion(loaded, preamble, formula, expanded):
    (display,) = loaded(paper(preamble, f"\\[{formula}\\]")).displays
    assert (squeezed(display), display.formula.faults) == (expanded, ())


@pytest.mark.parametrize(
    "preamble",
    [
        r"\ifpdf\def\C{2}\else\def\C{4}\fi",
        r"\def\C{2}\ifdim\textwidth>1pt\def\C{4}\fi",
        r"\ifpdf\def\C{2}\fi\providecommand\C{4}",
        r"\newif\ifa\ifpdf\atrue\fi\ifa\def\C{2}\else\def\C{4}\fi",
        r"\def\C{2}\ifpdf\def\C{4}\fi\edef\D{\C}\let\C\D",
        r"\def\C{2}\SomePackageHook[a]{b}{\def\C{4}}",
        r"\def\C{2}\@ifpackageloaded{tikz}{\def\C{4}}{}",
        r"\def\C{2}\ifpdf\expandafter\@firstoftwo\else\expandafter\@secondoftwo\fi{\def\C{4}}{}",
        r"\def\C{2}\ifpdf\AtBeginDocument{\def\C{4}}\fi",
        r"\def\C{2}\input{maybe}",
        r"\def\C{2}\patchcmd\C{2}{4}{}{}",
        r"\def\C{2}\ExplSyntaxOn\tl_set:Nn\C{4}\ExplSyntaxOff",
        r"\newcommand\C{2}\newcommand\C{4}",
        r"\def\C{\ifpdf2\else4\fi}",
        r"\def\C{\arabic{section}}",
        r"\def\C{\C}",
        r"\def\C{4}\AtBeginEnvironment{theorem}{\renewcommand{\C}{2}}",
        r"\AtBeginEnvironment{theorem}{\def\C{2}}\def\C{4}",
        r"\AddToHook{begindocument}[mine]{\def\C{2}}\def\C{4}",
        r"\def\C{4}\begin{tikzpicture}\gdef\C{2}\end{tikzpicture}",
        r"\def\C{2}\includeonly{other}\include{chapter}",
        r"\def\C{4}\FPeval{\C}{1+1}",
        r"\def\C{4}\StrLen{ab}[\C]",
        r"\def\C{4}\pgfkeys{/c/.store in=\C,/c=2}",
    ],
)
def test_an_uncertain_macro_costs_only_its_own_use(loaded, preamble):
    text = paper(f"\\makeatletter{preamble}", r"\[ a = b \le \C \]")
    (display,) = loaded(text, maybe="\\ifpdf\\endinput\\fi\n\\def\\C{4}", chapter=r"\def\C{4}").displays
    formula, second = display.formula, display.formula.latex.index(r"\le")
    assert (formula.latex[:second].strip(), formula.fault(0, second)) == ("a = b", "")
    assert formula.fault(second, len(formula.latex))


def test_an_environment_made_from_comment_hides_its_text(loaded):
    preamble = r"\def\C{2}\newenvironment{hide}{\comment}{\endcomment}"
    (display,) = loaded(paper(preamble, r"\begin{hide}\gdef\C{4}\[ a \]\end{hide}\[\C\]")).displays
    assert squeezed(display) == "2"


def test_options_of_a_local_package_and_class(loaded):
    package = (
        r"\DeclareOption{a}{\def\k{1}}\DeclareOption{b}{\def\k{2}}\DeclareOption*{\let\j\CurrentOption}\ProcessOptions"
    )
    text = r"\documentclass[a]{own}\usepackage[z]{mine}\begin{document}\[\k\j\own\]\end{document}"
    (display,) = loaded(text, **{"mine.sty": package, "own.cls": r"\LoadClass{article}\def\own{5}"}).displays
    assert squeezed(display) == "1z5"


class Programs:
    """Random definitions of three macros, under random tests and groups. `\\out` prints its digit."""

    def __init__(self, seed):
        self.rng = random.Random(seed)

    def test(self, depth):
        rng, (a, b), (yes, no) = self.rng, self.rng.sample("ABC", 2), (self.block(depth), self.block(depth))
        number = rng.randint(0, 3)
        primitives = [
            rf"\ifx\{a}\{b}",
            r"\ifswitch",
            r"\unless\ifswitch",
            rf"\ifnum\value{{n}}>{number} ",
            r"\ifodd\value{n}",
        ]
        primitives += [rf"\ifdefined\{a}", r"\ifdefined\Maybe", r"\ifdim\textwidth>1pt", r"\if aa", r"\iffalse"]
        chooser = [
            r"\iftoggle{t}",
            r"\ifbool{switch}",
            rf"\@ifundefined{{{a}}}",
            r"\@ifundefined{Maybe}",
            r"\ifblank{ }",
        ]
        chooser += [rf"\ifthenelse{{\boolean{{switch}}\OR\value{{n}}<{number}\AND\NOT\equal{{a}}{{b}}}}"]
        return rng.choice(
            [
                rf"{rng.choice(primitives)} {yes}\else {no}\fi ",
                rf"{rng.choice(chooser)}{{{yes}}}{{{no}}}",
                rf"\ifcase\value{{n}} {yes}\or {no}\fi ",
            ]
        )

    def statement(self, depth):
        rng, digit = self.rng, rf"\out{self.rng.randint(0, 2)}"
        a, b = sorted(rng.sample("ABC", 2))  # A macro uses only later ones, so that none uses itself.
        simple = [
            rf"\def\{b}{{{digit}}}",
            rf"\gdef\{b}{{{digit}}}",
            rf"\def\A{{{digit}\{b}}}",
            rf"\edef\{b}{{\{a}{digit}}}",
            rf"\let\{a}\{b} ",
            rf"\global\let\{a}=\{b} ",
            rf"\renewcommand*{{\{a}}}{{{digit}}}",
            rf"\providecommand\{a}{{{digit}}}",
            rf"\expandafter\def\csname {a}\endcsname{{{digit}}}",
            rf"\expandafter\def\expandafter\A\expandafter{{\{b}{digit}}}",
            rf"\set\{a}{{{digit}}}",
            rf"\pick({digit},\out0)\{a} ",
            rf"\opt{rng.choice(['', '*', '[1]', '*[2]'])}\{a} ",
            rf"\appto\{a}{{{digit}}}",
            *(r"\switchtrue ", r"\switchfalse ", r"\toggletrue{t}", r"\togglefalse{t}", r"\stepcounter{n}"),
            r"\def\Maybe{}",
        ]
        if depth == 0 or rng.random() < 0.55:
            return rng.choice(simple)
        if rng.random() < 0.6:
            return self.test(depth - 1)
        return rng.choice(["{%s}", r"\begingroup %s\endgroup ", r"\@gobble{%s}", r"\@firstofone{%s}"]) % self.block(
            depth - 1
        )

    def block(self, depth):
        return "".join(self.statement(depth) for _ in range(self.rng.randint(1, 2)))

    def program(self):
        start = r"\gdef\A{\out1}\gdef\B{\out2}\gdef\C{\out3}\setcounter{n}{0}"
        return rf"{{{start}{self.block(2)}{self.block(2)}\probe{{\A\out.\B\out.\C}}}}"


@needs_pdflatex
def test_generated_definitions_agree_with_pdflatex(loaded, tmp_path):
    programs = Programs(0)
    body = "\n".join(programs.program() for _ in range(400))
    shared = r"""\usepackage{ifthen,etoolbox}\makeatletter\newif\ifswitch\newtoggle{t}\newcounter{n}
        \newcommand\set[2]{\def#1{#2}}\def\pick(#1,#2)#3{\def#3{#2#1}}
        \NewDocumentCommand\opt{s O{7} m}{\IfBooleanTF{#1}{\def#3{\out#2}}{\def#3{\out8\out#2}}}"""
    logging = r"\protected\def\out#1{\xdef\seen{\seen#1}}\def\probe#1{\gdef\seen{}$#1$\typeout{SEEN \seen}}"
    (tmp_path / "real.tex").write_text(paper(shared + logging, body))
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "real.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300, check=True).stdout
    truths = re.findall(r"^SEEN (\S+)$", log.replace("\n", "\n\n"), re.MULTILINE)
    displays = loaded(paper(shared + r"\protected\def\out#1{#1}\def\probe#1{\[#1\]}", body)).displays
    assert len(truths) == len(displays) == 400
    decided = 0
    for line, truth, display in zip(body.splitlines(), truths, displays, strict=True):
        for value, read in zip(truth.split("."), squeezed(display).split("."), strict=True):
            assert read == value or "\ufffd" in read, line
            decided += read == value
    assert decided > 1000
