"""An audit in the terminal, in a browser, in a notebook and through pdflatex."""

import html
import json
import os
import re
import shutil
import subprocess
from fractions import Fraction
from pathlib import Path

import pytest

import exactwidth
from exactwidth.audits.neighbourhoods import find_neighbourhood
from exactwidth.report.html.audits import audit_page
from exactwidth.report.latex.audits import referee_report
from exactwidth.report.latex.text import latex_figures, latex_text
from exactwidth.report.plots.sides import side_plot
from exactwidth.report.terminal.audits import show_audit
from proofs_check import parse
from proofs_check.notation import read_claim

SAMPLE = Path(__file__).parents[1] / "audits/format-1.toml"
ODD = "<script>document.title=1</script> \\input{nowhere} ^^5cend [bold]$x_% & {{7*7}} \"' \x1b[2J é γ² 中"
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")
needs_pdflatex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on the PATH")


@pytest.fixture(scope="module")
def sample():
    return exactwidth.audit(SAMPLE, timeout=120, jobs=1)


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    """Every text that a file can hold is odd, and the steps have the verdicts that the sample lacks."""
    text, name = json.dumps(ODD), json.dumps(ODD[:33] + '">')
    path = tmp_path_factory.mktemp("odd") / "odd.toml"
    path.write_text(f"""
        title = {text}
        note = {text}
        step = [
          {{ id = {name}, where = {text}, note = {text}, claim = "1/x == 1/x" }},
          {{ id = "b", where = {text}, repairs = {name}, argued = {text} }},
          {{ id = "c", kind = "misprint", cited = {text}, claim = {json.dumps(ODD[:33])} }},
          {{ id = "d", kind = "theorem", where = {text}, uses = [{name}, "c"], note = {text} }},
          {{ id = "e", given = ["x > 1", "x < 0"], claim = "0 < x < 1" }},
          {{ id = "f", given = "x > 10^40", claim = "exp(-x) > 1/x" }},
        ]
    """)
    return exactwidth.audit(path, timeout=120, jobs=1)


def terminal(audit, capsys, monkeypatch, columns=80):
    monkeypatch.setenv("COLUMNS", str(columns))
    show_audit(audit)
    return capsys.readouterr().out


@pytest.mark.parametrize("columns", [50, 80])
def test_the_terminal_report_fits(sample, odd, capsys, monkeypatch, columns):
    for audit in (sample, odd):
        lines = terminal(audit, capsys, monkeypatch, columns).splitlines()
        assert max(len(line) for line in lines if ".toml:" not in line) == columns
        assert all(any(each.step.where in line for line in lines) for each in audit if each.id in ("e", "f"))


def test_the_terminal_report_has_findings_first_with_all_that_a_referee_needs(sample, capsys, monkeypatch):
    _, *parts = re.split(r"(?m)^(.*) ─+$", terminal(sample, capsys, monkeypatch))
    sections = {name: " ".join(text.split()) for name, text in zip(parts[::2], parts[1::2], strict=True)}
    assert list(sections) == ["Findings", "Misprints", "Theorems", "Other steps"]
    for words in (
        "ceiling Lemma 1",
        "link 2 refuted",
        "at D = 1, α = 1 sides 9 > 8",
        "ceiling-with-9, which is proved",
    ):
        assert words in sections["Findings"]
    assert "2 points with d(0, 1) = 1 classes class 1 is {0}, class 2 is {1}" in sections["Findings"]
    assert "sign" in sections["Misprints"]
    assert "page 3" not in sections["Findings"]
    for words in ("repaired main", "ceiling: 9 in place of 8.", "cited hoeffding argued measurability"):
        assert words in sections["Theorems"]
    assert "checked lipschitz Lemma 3 scope integer:2, up to 3 points slack" in sections["Other steps"]


@pytest.fixture(scope="module")
def long(tmp_path_factory):
    """A fault of each rank, the gravest last, among enough steps to be folded."""
    fault = 'claim = "2 < 1", expect = "refuted"'
    steps = [
        *(f'id = "filler-{n}", cited = "elsewhere"' for n in range(15)),
        *(f'id = "{name}", note = "About {name}.", {fault}' for name in ("remark", "lemma", "loose", "gap")),
        f'id = "constant", changes = "The 2 becomes 3.", {fault}',
        *(f'id = "{name}-2", repairs = "{name}", claim = "1 < 2"' for name in ("remark", "lemma", "constant")),
        'id = "first", where = "Theorem 1", kind = "theorem", uses = "lemma, constant, filler-0"',
        'id = "second", where = "Theorem 2", kind = "theorem", uses = "gap"',
    ]
    path = tmp_path_factory.mktemp("long") / "long.toml"
    path.write_text("step = [" + ", ".join(f"{{ {step} }}" for step in steps) + "]")
    return exactwidth.audit(path, timeout=120, jobs=1)


def test_findings_are_ranked_by_what_they_touch(long):
    (paper,) = long.to_json()["papers"]
    assert paper["ranked"] == {"statement": ["gap", "constant"], "proof": ["lemma"], "aside": ["remark", "loose"]}
    assert paper["findings"] == ["remark", "lemma", "loose", "gap", "constant"]
    assert [basis["rests_on_proofs"] for basis in paper["basis"].values()] == [True, False]


def test_a_long_report_folds_only_what_is_mended_and_leaves_the_statements_alone(long, capsys, monkeypatch):
    printed = " ".join(terminal(long, capsys, monkeypatch).split())
    summary = printed.partition("─")[0]
    for words in ("The 2 becomes 3.", "is needed by Theorem 2.", "named citations: 1 of 2 theorems (Theorem 1)"):
        assert all(words in report for report in (summary, audit_page(long), referee_report(long)))
    assert [name for name in ("remark", "lemma", "loose", "gap") if f"About {name}." in printed] == ["loose", "gap"]
    assert "filler-9" not in printed
    show_audit(long, in_full=True)
    assert {"remark.", "lemma.", "filler-9"} <= set(capsys.readouterr().out.split())


def test_odd_text_stays_text_in_the_terminal_and_in_json(odd, capsys, monkeypatch):
    printed = terminal(odd, capsys, monkeypatch, 110)
    assert printed.startswith(ODD.replace("\x1b", "\\x1b") + "\n")
    assert "\x1b" not in printed
    assert json.loads(json.dumps(odd.to_json()))["papers"][0]["title"] == ODD


def test_the_page_stands_alone(sample, odd, long):
    for page in map(audit_page, (sample, odd, type(long)(long.papers + sample.papers))):
        assert not re.search(r"<script|<link|<img|<iframe|@import|https?:|url\((?!#)|href=\"(?!#)", page)
        assert set(re.findall(r'href="#([^"]*)"', page)) <= set(re.findall(r'id="([^"]*)"', page))


PROBE = """<script>
const all = selector => [...document.querySelectorAll(selector)], box = node => node.getBoundingClientRect();
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
const boxes = all(".graph rect").map(box);
document.body.dataset.seen = JSON.stringify({
  title: document.title, h1: all("h1").map(node => node.textContent), scripts: document.scripts.length,
  sections: all("h2").map(node => node.textContent), fetched: performance.getEntriesByType("resource").length,
  stacked: all(".card mfrac").map(node => box(node.children[0]).bottom <= box(node.children[1]).top),
  figures: all("figure").filter(node => box(node.querySelector("svg")).height > 20).map(node => node.className),
  boxes: boxes.length, overlaps: boxes.some((a, i) => boxes.slice(0, i).some(b => overlap(a, b))),
  spills: document.documentElement.scrollWidth > innerWidth,
});
</script>"""


@needs_chromium
def test_the_page_in_a_browser(sample, odd, tmp_path):
    """The test's own script does the measuring, so the page's policy, which allows no script, is taken off."""
    page = audit_page(type(sample)(odd.papers + sample.papers))
    page, policies = re.subn(r'<meta http-equiv="Content-Security-Policy"[^>]*>', "", page)
    (tmp_path / "audit.html").write_text(page.replace("</body>", PROBE + "</body>"), "utf-8")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --window-size=700,900 --dump-dom"
    flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [CHROMIUM, *flags.split(), f"--user-data-dir={tmp_path / 'profile'}", (tmp_path / "audit.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, check=True).stdout
    seen = json.loads(html.unescape(re.search(r'data-seen="([^"]*)"', dom)[1]))
    assert seen["h1"] == [ODD.replace("\x1b", "\\x1b"), "Théorème de la grille"]
    assert seen["title"].startswith("Audit: <script>")
    assert (policies, seen["scripts"], seen["fetched"]) == (1, 1, 0)
    assert seen["sections"][-4:] == ["Findings", "Misprints", "Theorems", "Other steps"]
    assert set(seen["stacked"]) == {True}
    assert seen["figures"][-4:] == ["sides", "space", "sides", "rests"]
    assert (seen["boxes"], seen["overlaps"], seen["spills"]) == (4 + 7, False, False)


def test_a_notebook_shows_mathematics_and_keeps_its_own_style(sample):
    for shown in (sample, sample.papers[0], sample.step("ceiling")):
        fragment = shown._repr_html_()
        assert "<mfrac>" in fragment
        assert "<html" not in fragment
        rules = re.sub(r"/\*.*?\*/", "", re.search("<style>(.*?)</style>", fragment, re.DOTALL)[1])
        assert all(rule.strip().startswith((".exactwidth", "@media")) for rule in re.findall(r"([^{};]+)\{", rules))


@needs_pdflatex
def test_the_referee_report_compiles_whatever_the_text(sample, odd, long, tmp_path):
    every_sign = latex_text("".join(map(chr, [*range(0x530), *range(0x1D2C, 0x1D6B), *range(0x2000, 0x2310)])))
    report = referee_report(type(sample)(sample.papers + odd.papers + long.papers))
    assert report.isascii()
    assert "\\input" not in report
    (tmp_path / "r.tex").write_text(report.replace("\\end{document}", f"{every_sign}\n\\end{{document}}"))
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "r.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace", timeout=300)
    assert run.returncode == 0, run.stdout[-2000:]


def test_the_referee_report_gives_each_finding_in_sentences(sample):
    report = referee_report(sample)
    assert r"fails at \(D = 1\), \(\alpha = 1\): the sides compare as \(9 > 8\)." in report
    assert report.index("Findings") < report.index("9 in place of 8.") < report.index("Misprints")
    assert "need not make a theorem false" in report


def test_text_and_figures_in_latex():
    assert latex_text(r"\input{a_b} é ≤ 中") == r"\textbackslash{}input\{a\_b\} \'{e} \(\le\) [U+4E2D]"
    assert latex_text("𝔼ℋμ̂∖") == r"\(\mathbb{E}\)\(\mathcal{H}\)\(\hat{\mu}\)\(\setminus\)"
    assert latex_figures("1.5...e-7 < ∞") == r"1.5\ldots \cdot 10^{-7} < \infty "


def near(claim, given, integers="", **point):
    claim = read_claim(claim, given, integers)
    return find_neighbourhood(claim, claim.conclusion, {parse(name): parse(value) for name, value in point.items()})


def test_a_plot_moves_the_real_variable_and_shades_just_where_the_claim_fails():
    found = near("4*m*ceil(8*t + 2) + 1 <= 42*t*m", ["t >= 1", "m >= 1"], "m", m="1", t="8/7")
    stretches = [(1, Fraction(45, 42)), (Fraction(9, 8), Fraction(49, 42)), (Fraction(5, 4), Fraction(53, 42))]
    assert (found.variable, found.witness.left, found.witness.right) == (parse("t"), 49, 48)
    for sample in filter(None, found.samples):
        assert sample.at >= 1
        assert sample.fails == any(low < sample.at < high for low, high in stretches)
    assert side_plot(found).count('class="fails"') == 3


def test_an_integer_is_plotted_at_integers_only():
    found = near("n^2 <= 2^n", ["n >= 0"], "n", n="3")
    assert [sample.at for sample in found.samples if sample and sample.fails] == [3]
    assert all(sample.at.is_integer() for sample in found.samples if sample)


@pytest.mark.parametrize(
    ("claim", "x", "plotted"),
    [("1/x < 0", "10^-200", True), ("x < 10^200", "10^200", True), ("x^2 > 0", "0", True), ("x^2 < 2", "sqrt(2)", True),
     ("x + 10^30 < 10^30", "1", False), ("exp(x) < 1", "10^6", False), ("x - x > 0", "1", False)],
)  # fmt: skip
def test_extreme_values_give_a_finite_plot_or_none(claim, x, plotted):
    found = near(claim, [], x=x)
    assert (found is not None) == plotted
    assert not re.search(r"\b(nan|inf)\b", side_plot(found) if found else "")
