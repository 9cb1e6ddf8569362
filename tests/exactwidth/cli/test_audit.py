import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import exactwidth

ROOT = Path(__file__).parents[3]
SAMPLE = ROOT / "tests/exactwidth/audits/format-1.toml"
CALM = ("--jobs", 1, "--timeout", 120)


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_json_has_the_promised_keys_and_nothing_else_is_printed(cli):
    run = cli("audit", SAMPLE, "--json", "--certificates", "proofs", *CALM)
    (paper,) = run.json["papers"]
    keys = {"id", "where", "kind", "verdict", "expected", "evidence", "reading", "witness", "links", "repairs", "uses"}
    assert (run.code, run.err, paper["title"]) == (0, "", "Théorème de la grille")
    assert all(keys <= step.keys() for step in paper["steps"])
    ceiling, repair = paper["steps"][:2]
    assert (ceiling["expected"], repair["expected"], repair["repairs"]) == ("refuted", None, "ceiling")
    assert [link["verdict"] for link in ceiling["links"]] == ["proved", "refuted"]
    assert sorted(os.listdir("proofs")) == ["ceiling-with-9.json", "ceiling.link-1.json", "covers-shrink.json"]
    assert cli("verify", "proofs/ceiling-with-9.json", "--claim", "6*s + 3 <= 9*s", "--given", "s >= 1").code == 0


def test_a_changed_constant_changes_the_verdict_and_the_exit_code(cli):
    Path("copy.toml").write_text(SAMPLE.read_text("utf-8").replace(r"\le 9s", r"\le 8.999s"), "utf-8")
    run = cli("audit", "copy.toml", "--only", "ceiling-with-9", *CALM)
    assert run.code == 1
    assert "proposal it holds with 9 in place of 8.999" in run.out
    assert "1 of 9 steps: 1 refuted" in run.out
    assert run.out.endswith("Not as expected: ceiling-with-9 (refuted).\n")


def test_no_id_leads_a_certificate_out_of_its_folder_or_onto_another(cli):
    ids = ["../up", "a/b", "a b", "A_B"]
    Path("p.toml").write_text("".join(f'[[step]]\nid = "{id}"\nclaim = "{n} < 9"\n' for n, id in enumerate(ids)))
    assert cli("audit", "p.toml", "--certificates", "deep/proofs", *CALM).code == 0
    files = list(Path().rglob("*.json"))
    assert {file.parent for file in files} == {Path("deep/proofs")}
    assert sorted(exactwidth.verify(file).reading for file in files) == [f"{n} < 9" for n in range(4)]


def test_a_manuscript_names_its_bad_row_and_its_unmarked_displays(cli):
    shutil.copy(ROOT / "examples/lecture.tex", ".")
    lines = Path("lecture.tex").read_text().splitlines()
    bad = next(number for number, line in enumerate(lines, 1) if "eq:cells" in line)
    run = cli("audit", "lecture.tex", "--only", "cell-count", *CALM)
    assert run.code == 1
    assert f"refuted at lecture.tex:{bad}" in run.out
    assert r"\ln\frac{2}{\delta}" in run.out.partition("Displays with no marker")[2]


def test_suggested_markers_can_be_pasted(cli):
    Path("p.tex").write_text("\\[ \\ln x \\le x - 2 \\]\n")
    assert "No step is marked, so nothing was checked" in cli("audit", "p.tex").out
    (suggestion,) = cli("audit", "p.tex", "--suggest", "--json").json["suggestions"]
    assert suggestion["marker"] in cli("audit", "p.tex", "--suggest").out.splitlines()
    Path("p.tex").write_text(suggestion["marker"] + "\n" + Path("p.tex").read_text())
    (paper,) = cli("audit", "p.tex", "--json", *CALM).json["papers"]
    assert (paper["steps"][0]["verdict"], paper["steps"][0]["where"], paper["unmarked"]) == ("refuted", "p.tex:2", [])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["sample-widht"], "did you mean sample-width?"),
        (["paper"], "did you mean paper.tex?"),
        (["."], "is a folder"),
        (["marked.tex"], "marked.tex:1, step 'a': unknown key 'knd'; did you mean kind?"),
        ([SAMPLE, "--suggest"], "name a .tex file"),
        (["paper.tex", "--suggest", "--html", "a.html"], "runs no step"),
        ([SAMPLE, "--html", "nowhere/a.html"], "there is no folder nowhere"),
        ([SAMPLE, "--html", "a", "--latex", "./a"], "the same file"),
        ([SAMPLE, "--certificates", "paper.tex"], "cannot write paper.tex"),
        (["--latex", "paper.tex"], "paper.tex is a source file"),
    ],
)
def test_bad_input_is_one_message_and_exit_code_2(cli, arguments, words):
    Path("paper.tex").write_text("\\documentclass{article}")
    Path("marked.tex").write_text("% exactwidth: id a; knd theorem\n\\[ x < 1 \\]\n")
    run = cli("audit", *arguments)
    assert (run.code, run.out) == (2, "")
    assert words in run.err
    assert Path("paper.tex").read_text() == "\\documentclass{article}"


def test_its_own_reports_are_replaced(cli):
    for _ in range(2):
        assert cli("audit", SAMPLE, "--only", "hoeffding", "--latex", "r.tex", "--html", "r.html").code == 0


def test_a_terminal_that_has_only_ascii_gets_the_plain_notation():
    command = [sys.executable, "-c", "from exactwidth.cli.app import main; main()", "audit", "p.toml"]
    Path("p.toml").write_text('[[step]]\nid = "a"\ncited = "Erdős"\nclaim = "⌈α⌉ ≥ α"', "utf-8")
    run = subprocess.run(command, capture_output=True, env={**os.environ, "PYTHONIOENCODING": "ascii"}, check=True)
    assert "ceil(alpha) >= alpha" in run.stdout.decode("ascii")
