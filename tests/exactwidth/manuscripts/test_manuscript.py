"""Finding displays, markers and macros in LaTeX sources."""

import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from exactwidth.audits.targets import read_target
from exactwidth.manuscripts.marked.steps import read_manuscript
from exactwidth.manuscripts.marked.suggestions import suggest
from proofs_check.errors import InputError

EXAMPLE = Path(__file__).parents[3] / "examples" / "lecture.tex"
MARK = "\n% exactwidth: id a\n"


def claims(manuscript):
    return [step.table.get("claim") for step in manuscript.steps]


def test_each_link_of_the_example_has_its_line():
    manuscript = read_manuscript(EXAMPLE)
    lines = EXAMPLE.read_text().splitlines()
    rows = [lines[int(link.where.rpartition(":")[2]) - 1].split()[0] for link in manuscript.steps[0].links]
    assert rows == ["&\\le", "&=", "&\\le", "&\\le", "&\\le"]
    assert manuscript.title == "Counting the cells of a grid"
    assert (len(manuscript.steps), len(manuscript.unmarked)) == (2, 2)


def test_the_audit_names_the_bad_row(cli):
    bad = next(number for number, line in enumerate(EXAMPLE.read_text().splitlines(), 1) if "eq:cells" in line)
    step = cli("audit", EXAMPLE, "--json").json["papers"][0]["steps"][0]
    assert [link["where"] for link in step["links"] if link["verdict"] == "refuted"] == [f"{EXAMPLE}:{bad}"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize("name", ["lecture.tex", "descent.tex"])
def test_the_examples_compile(tmp_path, name):
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", str(EXAMPLE.with_name(name))]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=300, check=False).returncode == 0


@pytest.mark.parametrize(
    "display",
    [
        r"\[ a \le b + c \le d \]",
        r"$$ a \le b + c \le d. $$",
        r"\begin{equation}\label{x}\begin{split} a &\le b + c \\ &\le d \end{split}\end{equation}",
        r"\begin{align*} a &\le b \\ &\quad + c \intertext{and so} &\le d, \\ \end{align*}",
        r"\begin{gather} a \le b + c \\ \le d \end{gather}",
        r"\begin{multline} a \le b \\ + c \le d \end{multline}",
        r"\begin{eqnarray*} \lefteqn{a} \\ &\le& b + c \\ &\le& d \end{eqnarray*}",
        r"\begin{alignat}{2} a &\le b + c &\quad& \text{by (1)} \\ &\le d \end{alignat}",
        r"\begin{subequations}\begin{align} a &\le b + c % \le 7" + "\n" + r"\\ &\le d \end{align}\end{subequations}",
        "Then $x$ gives\n\\begin {equation} a \\le b + c \\le d \\end {equation}",
    ],
)
def test_every_kind_of_display(read, display):
    assert claims(read(MARK + display)) == ["a <= b + c <= d"]


@pytest.mark.parametrize(
    ("preamble", "display", "claim"),
    [
        (r"\newcommand{\eps}{\varepsilon}", r"\[\eps m > 0\]", "epsilon*m > 0"),
        (r"\newcommand*\f[2][n]{\frac{#1}{#2}}", r"\[\f{2} > \f[a]b\]", "n/2 > a/b"),
        (r"\def\p(#1,#2){#1^{#2}}", r"\[\p(a,b+1) > 0\]", "a^(b + 1) > 0"),
        (r"\def\n{2m}", r"\[\frac1\n > \frac\n{3}\]", "1/(2*m) > 2*m/3"),
        (r"\def\s{a+b}", r"\[2\s > 0\]", "2*a + b > 0"),
        (r"\DeclareMathOperator*{\vc}{VC\,dim}", r"\[\vc(H) > 0\]", "VCdim_H > 0"),
        (r"\DeclarePairedDelimiter\up\lceil\rceil", r"\[\up*{x} > \up[\big]{y}\]", "ceil(x) > ceil(y)"),
        (r"\NewDocumentCommand{\q}{O{2} m}{#2^{#1}}", r"\[\q{x} > \q[3]{y}\]", "x^2 > y^3"),
        (r"\let\old\ln \renewcommand{\ln}[1]{\old(#1)}", r"\[\ln{2}x > 0\]", "ln(2)*x > 0"),
        (r"\newcommand\c{2}\providecommand\c{3}", r"\[\c > 0\]", "2 > 0"),
        (r"\def\c{2}\edef\d{\c}\def\c{3}", r"\[\c > \d\]", "3 > 2"),
        (r"\def\c{2} {\def\c{3}} \begin{proof}\def\c{4}\end{proof}", r"\[\c > 0\]", "2 > 0"),
        (r"\newif\iflong \longtrue \iflong\def\c{2}\else\def\c{3}\fi", r"\[\c > 0\]", "2 > 0"),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}}", r"\be x > 0 \ee", "x > 0"),
        (r"\newcommand{\eq}[1]{\begin{align}#1\end{align}}", r"\eq{x &> 0}", "x > 0"),
        (r"\newenvironment{row}{\[}{\]}", r"\begin{row} x > 0 \end{row}", "x > 0"),
        (r"\def\loop{\loop} \loop", r"\[x > 0\]", "x > 0"),
    ],
)
def test_macros(read, preamble, display, claim):
    assert claims(read(preamble + MARK + display)) == [claim]


def test_what_tex_would_not_typeset_is_passed_over(read):
    hidden = MARK + r"\[ 1 > 2 \]"
    manuscript = read(
        f"\\begin{{document}}\\iffalse\\ifx ab\\fi{hidden}\\fi \\begin{{verbatim}}{hidden}\\end{{verbatim}}"
        f"\\verb|\\[| $a$$b$ 5\\% \\\\[2pt] % \\[\n\\[ x > 0 \\] \\end{{document}}{hidden}"
    )
    assert (manuscript.steps, [display.text for display in manuscript.unmarked]) == ((), ["x > 0"])


def test_inputs_and_local_packages_are_followed(read, tmp_path):
    (tmp_path / "mine.sty").write_text(r"\newcommand{\half}{\frac12}")
    manuscript = read(
        "\\documentclass{a}\\usepackage{amsmath,mine}\\input{absent}\n\\begin{document}\\input one\n\\end{document}",
        one="\n\\include{two.tex}\\endinput\n\\[ 0 \\]",
        two=MARK + "\\[ \\half\n< 1 \\]",
    )
    (step,) = manuscript.steps
    assert (step.table["claim"], step.where, step.links[0].where) == ("1/2 < 1", "two.tex:3", "two.tex:4")
    assert manuscript.unmarked == ()
    assert "absent" in manuscript.warnings[0]


def test_a_marker_becomes_a_table(read):
    (step,) = read(r"""
        % exactwidth: log_base 2; given \eps > 0
        \documentclass{article} \newcommand{\eps}{\epsilon}
        \begin{document}
        % exactwidth: given mn \;\ge 1; given 0 < alpha <= 1; int m, n; let t = m/\eps
        %% exactwidth: function N:decreasing; expect=refuted; uses b; note "one; two"; up-to m=40
        \begin{equation} \log t \le \alpha N(n) \label{eq:main} \end{equation}
        \end{document}
    """).steps
    assert step.table == {
        "id": "eq-main",
        "where": "paper.tex:7",
        "claim": "log2(m/epsilon) <= alpha*N(n)",
        "given": ["epsilon > 0", "m*n >= 1", "0 < alpha <= 1"],
        "int": ["m", "n"],
        "function": ["N:decreasing"],
        "expect": "refuted",
        "uses": ["b"],
        "note": "one; two",
        "up_to": ["m=40"],
    }


def test_steps_that_are_not_run_need_no_readable_display(read):
    text = "% exactwidth: id a; cited Hoeffding\n\\[ \\int f \\]\n% exactwidth: id b; argued by symmetry\nText.\n"
    assert claims(read(text)) == [None, None]


def test_a_claim_about_spaces(read):
    marker = "% exactwidth: over graphs; max_points 4; point x,y\n"
    (step,) = read(marker + r"\[ f_k(x) \le d(x,y) + \operatorname{diam} \]").steps
    assert (step.table["claim"], step.links[0].where) == ("f(k, x) <= d(x, y) + diam", "paper.tex:2")


def test_a_misspelt_hypothesis_warns(read):
    (step,) = read("% exactwidth: given eps > 0\n\\[ \\epsilon > 0 \\]").steps
    assert "shares no variable" in step.warnings[0]


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("latin-1"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-16"),
    ],
)
def test_encodings_and_line_ends(read, encode):
    manuscript = read(encode("% exactwidth: id a\n\\[ 2×x² > 0 \\]\\title{Erdös}"))
    assert (manuscript.title, claims(manuscript), manuscript.steps[0].where) == ("Erdös", ["2*x^2 > 0"], "paper.tex:2")


def test_a_title_is_text(read):
    title = r"\title[Short]{\textbf{Erd\H{o}s} and $\gamma$\thanks{No.}\\ <script> \input{secret}}"
    assert read(title).title == r"Erdős and γ <script> \input{secret}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            MARK + "\\begin{align} a \\\\\n &< 1/2m \\end{align}",
            r"paper.tex:4, step 'a': .*\n  &< 1/2m .*\n {8}\^",
        ),
        ("% exactwidth: given x >\n\n\\[ x > 0 \\]", "paper.tex:1, step 'line-3': cannot read the hypothesis"),
        (MARK + r"\[ \log x > 0 \]", "the marker's option log_base"),
        (MARK + r"\[ x + 1 \]", "paper.tex:3, step 'a': the claim `x \\+ 1` is a number"),
        (MARK + "Text $x > 0$.\n\n\\[ y > 0 \\]", "paper.tex:2: no displayed formula follows"),
        (MARK + MARK + r"\[ x > 0 \]", "paper.tex:4: the display already has `id`"),
        ("% exactwidth id a\n\\[ x > 0 \\]", "lacks its colon"),
        ("% exactwidth: given\n\\[ x > 0 \\]", "a key and its value"),
        ("\\documentclass{a}" + MARK + "\\begin{document}", "in the preamble"),
        (MARK + r"\begin{align} x > 0", "paper.tex:3: this display never ends"),
        (MARK + r"\begin{align} x > \frac{1}{ \end{align}", "paper.tex:3: this brace is never closed"),
        (r"\input{paper}", r"cycle \(paper.tex -> paper.tex\)"),
        (r"\def\a{\a}" + MARK + r"\[\a\]", r"paper.tex:3: `\\a` takes the expansion of macros past"),
        (r"\def\a#1{\a{#1#1}}" + MARK + r"\[\a x\]", "expansion of macros past"),
        (r"\ifdefined\x\def\c{1}\else\def\c{2}\fi" + MARK + r"\[\c > 0\]", "only TeX can decide"),
        ("\n", "the file is empty"),
        ("%PDF-1.5\0", "not a text file"),
    ],
)
def test_a_fault_names_its_place(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_inputs_cannot_multiply_without_bound(read):
    with pytest.raises(InputError, match="2,000 inputs"):
        read(r"\input{a}" * 50, a=r"\input{b}" * 50, b="")


def test_damaged_manuscripts_are_read_or_refused(read):
    rng = random.Random(0)
    parts = re.findall(r"\\[A-Za-z]+|.", EXAMPLE.read_text(), re.DOTALL)
    scraps = r"{ } [ ] $ $$ % # #1 \ \[ \] \\ & \def \let \newcommand \begin \end \input \iffalse \else \fi \verb ; "
    outcomes = set()
    for _ in range(100):
        damaged = list(parts)
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(damaged))
            damaged[at : at + rng.choice([0, 1, 5])] = [rng.choice([*scraps.split(), "\n", "", rng.choice(parts)])]
        try:
            suggest(read("".join(damaged)))
            outcomes.add("read")
        except InputError as error:
            outcomes.add(str(error).partition(":")[0])
    assert outcomes == {"read", "paper.tex"}


CHAIN = "\\begin{align} x &\\le x + 1 \\\\\n &\\le %s \\\\\n &\\le y^2 + 7 \\\\\n &\\le y^2 + 8 \\end{align}\n"


def test_an_unreadable_row_costs_only_its_links_and_every_fault_is_listed(write, cli):
    paper = write(MARK + CHAIN % "1/2m" + "\n% exactwidth: id b\n\\[ 1 + \\]\n\n% exactwidth: id c\n\\[ 1 < 2 \\]")
    run = cli("audit", paper, "--json")
    steps = {step["id"]: step for step in run.json["papers"][0]["steps"]}
    verdicts = {"a": "unknown", "a.2": "unknown", "a.3": "unknown", "b": "unknown", "c": "proved"}
    assert {name: step["verdict"] for name, step in steps.items()} == verdicts
    assert [(link["where"], link["latex"], link["verdict"]) for link in steps["a"]["links"]] == [
        ("paper.tex:3", r"x \le x + 1", "proved"),
        ("paper.tex:6", r"y^2 + 7 \le y^2 + 8", "proved"),
    ]
    assert (run.code, re.findall(r"paper.tex:(\d+)", run.err)) == (2, ["4", "5", "9"])


def test_a_marker_can_cite_one_link(write, cli):
    paper = write(
        "% exactwidth: id a; cited Markov; link 2\n" + CHAIN % "y^2" + "\n% exactwidth: id t; kind theorem; uses a\n"
    )
    run = cli("audit", paper, "--json")
    (report,) = run.json["papers"]
    assert [(step["id"], step["verdict"], len(step["links"])) for step in report["steps"][:2]] == [
        ("a", "proved", 3),
        ("a.2", "cited", 0),
    ]
    assert (run.code, report["theorems"][0]["status"], "a.2" in report["theorems"][0]["trusted"]) == (0, "relies", True)


@pytest.mark.parametrize(
    ("marker", "message"),
    [("link 2", "add one of those"), ("cited X; link 9", "has 4 links"), ("cited X; link two", "numbers from 1")],
)
def test_a_wrong_link_is_refused(read, marker, message):
    with pytest.raises(InputError, match=message):
        read(f"% exactwidth: {marker}\n" + CHAIN % "y")


def test_links_that_hang_on_one_another_are_not_checked_apart(read):
    with pytest.raises(InputError, match=r"paper\.tex:3"):
        read(MARK + r"\[ 1/2m > 1 \iff x > 1 \]")


def test_sorts_in_markers_and_claims_files(write, read):
    (step,) = read("% exactwidth: vector u; random X, Y; independent X, Y\n\\[ u^T u + X Y \\ge 0 \\]").steps
    claims = (
        """vector = "u"\n[[step]]\nid = "a"\nrandom = "X, Y"\nindependent = ["X, Y"]\nclaim = 'u^T u + X Y \\ge 0' """
    )
    write("", **{"a.claims.toml": claims})
    for claim in (step.claim, read_target("a.claims.toml").steps[0].claim):
        assert (claim.vectors, claim.random, claim.independent) == (("u",), ("X", "Y"), (("X", "Y"),))


def test_an_unknown_key_is_not_answered_with_one_that_a_marker_refuses(write, cli):
    for key in ("formula", "clam", "zzz"):
        error = cli("audit", write(f"% exactwidth: {key} x\n\\[ 1 < 2 \\]")).err
        assert "unknown key" in error and not re.search(r"\b(claim|where)\b", error)


@pytest.mark.parametrize("command", ["audit", "review"])
def test_no_report_replaces_an_input(write, cli, command):
    paper = write(r"\input{proof}", proof=MARK + r"\[ 1 < 2 \]")
    run = cli(command, paper, "--latex", "proof.tex", "--force")
    assert (run.code, "which this run reads" in run.err, Path("proof.tex").read_text()[:2]) == (2, True, "\n%")


def test_reports_show_the_author_s_names_and_a_whole_counterexample(write, cli):
    paper = write(MARK + r"\[ \|u\| \le \mathcal{N}(\mathcal F,\epsilon) \]")
    run = cli("audit", paper, "--html", "a.html", "--latex", "a.tex")
    claim, where = (
        next(line for line in run.out.splitlines() if f"  {label} " in line) for label in ("claim", "where")
    )
    assert "N_F" not in claim and "u is" in where
    assert r"\le \mathcal{N}(\mathcal F,\epsilon)" in Path("a.tex").read_text()


def test_a_cited_link_gives_its_sorts_to_the_others(read):
    steps = read("% exactwidth: cited A; link 1\n" + r"\[ \|x\| \le |x \cdot y| = |x| \, |y| \]").steps
    assert steps[0].claim.vectors == ("x", "y")
