"""A review's page and referee report, from outcomes that are made up so that every status appears."""

import html
import random
import re
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import pytest

from exactwidth.files import check_outputs
from exactwidth.manuscripts.loading import load
from exactwidth.report.html.reviews import review_page
from exactwidth.report.html.typesetting import typeset
from exactwidth.report.latex.mathematics import mathematics
from exactwidth.report.latex.reviews import referee_report
from exactwidth.report.latex.text import OPENING
from exactwidth.review.results import Repair, Review, ReviewedLink, Use

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
needs_pdflatex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
HOSTILE = r"<script>alert(1)</script><img src=x> \input{secret} & $ # ^ _ 中"
PAPER = r"""\def\e{\varepsilon} \title{A <b>title</b>}
\section{One} \begin{lemma}[Small $\e$]\label{l} \[ a = b \] \end{lemma}
\section{Two} \begin{theorem} Nothing. \end{theorem}
\begin{proof}[Proof of \ref{l}] So <i>that</i>
\begin{align} a &= \e + 1 \\ &\le \e \href{javascript:x}{y} \text{<script>\&lt;} \end{align} \end{proof}
"""


@pytest.fixture
def reviewed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("paper.tex").write_text(PAPER)
    document = load("paper.tex")

    def link(display, relation, latex, status, **more):
        offset = (formula := document.displays[display].formula).latex.index(relation)
        return ReviewedLink(*formula.place(offset), latex, display, status, offset=offset, **more)

    links = (
        link(0, "=", "a = b", "premise", reason=HOSTILE),
        link(1, "=", r"a &= \e + 1", "proved", uses=(Use("paper.tex", 2, "a = b"),), assumes=(HOSTILE,)),
        link(
            1,
            r"\le",
            r"\e + 1 \\ &\le \e",
            "suspect",
            witness={r"\e": "1/2", HOSTILE: HOSTILE},
            repair=Repair("+", "-", r"\e - 1 \le \e"),
        ),
        link(0, "b", HOSTILE, "suspect", reason=HOSTILE),
    )
    return document, Review(links, (HOSTILE,))


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


def test_the_page_keeps_text_as_text_and_loads_nothing(reviewed):
    page = review_page(*reviewed)
    tags = Tags(page).found
    assert [tag for tag, _ in tags if tag in ("script", "img", "i")] == ["script"]
    assert all("src" not in attributes and attributes.get("href", "#")[0] == "#" for _, attributes in tags)
    relations = [attributes["class"] for tag, attributes in tags if tag == "mrow" and "data-link" in attributes]
    assert relations == ["relation premise", "relation suspect", "relation proved", "relation suspect"]


def test_a_proof_counts_towards_the_theorem_that_it_names(reviewed):
    (row,) = re.findall(r"<tr>.*?</tr>", review_page(*reviewed), re.DOTALL)
    assert " ".join(re.sub("<[^>]*>", "", row).split()) == "Lemma (Small ε) 1 of 3 proved, 2 suspect"


def test_both_reports_may_be_written_again(reviewed):
    for path, text in ((Path("a.html"), review_page(*reviewed)), (Path("a.tex"), referee_report(*reviewed))):
        path.write_text(text, encoding="utf-8")
        assert check_outputs({"--report": path}) is None


DRIVER = """<iframe src="review.html" width=900 height=900></iframe><pre></pre><script>
onload = () => {
  const page = frames[0].document;
  const shown = (what) => [...page.querySelectorAll(what)].filter((each) => each.checkVisibility());
  const click = (what) =>
    page.querySelector(what).dispatchEvent(new MouseEvent("click", {bubbles: true, cancelable: true}));
  const say = () =>
    document.querySelector("pre").append(`${shown("article").length} ${shown(".link").map((l) => l.id)};`);
  say(); click(".relation.proved mo"); say(); click("[data-filter=premise]"); say(); click("#suspects a"); say();
};
</script>"""


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_clicks_and_filters_in_a_browser(reviewed, tmp_path):
    Path("review.html").write_text(review_page(*reviewed), encoding="utf-8")
    Path("driver.html").write_text(DRIVER)
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--allow-file-access-from-files", "--no-first-run"]
    flags += ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    command = [
        CHROMIUM,
        *flags,
        f"--user-data-dir={tmp_path / 'profile'}",
        "--dump-dom",
        (tmp_path / "driver.html").as_uri(),
    ]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=300, check=True).stdout
    assert html.unescape(re.search("<pre>(.*?)</pre>", dom)[1]) == "2 ;2 link-1;1 ;2 link-2;"


def test_fonts_are_unicode_letters_and_references_are_text():
    text = re.sub("<[^>]*>", "", typeset(r"\operatorname*{\mathbb E}\boldsymbol\epsilon \text{ by \ref{a}, $x$}"))
    assert text.split() == ["𝔼𝝐", "by", "[a],", "x"]


def test_a_link_alone_has_no_alignment_marks():
    assert re.sub("<[^>]*>", "", typeset(r"a \\ &= b")) == "a=b"


def compiles(text, folder):
    (folder / "report.tex").write_text(text, encoding="ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "report.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300, check=False)
    assert run.returncode == 0, run.stdout[-800:]


@needs_pdflatex
def test_the_referee_report_compiles_without_the_author_s_macros(reviewed, tmp_path):
    report = referee_report(*reviewed)
    assert r"\varepsilon -1\le \varepsilon" in report and r"\input" not in report
    compiles(report, tmp_path)


@needs_pdflatex
def test_any_formula_that_is_set_as_mathematics_compiles(tmp_path):
    rng = random.Random(0)
    parts = r"""
        x x 1 + ( ] { } {a} {b^2} ^ _ ' & \\ \left \right . \frac \sqrt \hat \bar \mathbf \boldsymbol \mathcal \mathbb
        \sum \limits \operatorname * \text{a_b} \underbrace \overset \binom \dots \, ~ α \lVert \max \mathop \bmod
        \dot
    """
    formulas = [" ".join(rng.choices(parts.split(), k=rng.randint(1, 9))) for _ in range(3000)]
    safe = [text for formula in formulas if (text := mathematics(formula))]
    assert len(safe) > 1000 and mathematics(r"x \write18{a}") is None
    compiles("\n\n".join((OPENING, *(f"\\({text}\\)" for text in safe), r"\end{document}")), tmp_path)
