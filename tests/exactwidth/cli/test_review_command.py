"""`exactwidth review`, `exactwidth.review` and the pytest plugin, from a manuscript to what they report."""

import importlib
import json
import os
from pathlib import Path

import pytest

import exactwidth
from exactwidth.review.running import scheduling

PATIENT = 120
PAPER = r"""\documentclass{article} \newcommand{\sq}[1]{#1^2}
\begin{document}
Let $x > 0$.
\begin{align}
  \sq{(x + 1)} &= \sq{x} + 2x + 1 \\
    &\ge 2x + 1 .
\end{align}
\input{parts/slip}
\end{document}
"""
SLIP = "\\[ \\sq{(y - 3)} = \\sq{y} + 6y + 9 \\]\n"


@pytest.fixture
def paper(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("parts").mkdir()
    Path("parts/slip.tex").write_text(SLIP)
    Path("paper.tex").write_text(PAPER)
    return "paper.tex"


@pytest.fixture
def review(cli, paper):
    return lambda *options: cli("review", paper, "--timeout", PATIENT, "--jobs", 1, *options)


@pytest.fixture
def decided(monkeypatch):
    """The links that are really decided, and not taken from the cache."""
    links, decide = [], scheduling.decide_task
    monkeypatch.setattr(scheduling, "decide_task", lambda task: links.append(task.link) or decide(task))
    return links


def places(links):
    return [(link["file"], link["line"], link["column"], link["status"]) for link in links]


def test_the_reports(review):
    run = review("--json", "--certificates", "proofs", "--html", "review.html", "--latex", "referee.tex")
    expected = [("paper.tex", 5, 17, "proved"), ("paper.tex", 6, 6, "proved"), ("parts/slip.tex", 1, 17, "suspect")]
    assert (run.code, places(run.json["links"]), run.json["counts"]["proved"]) == (1, expected, 2)
    assert all(exactwidth.verify(path, timeout=PATIENT) for path in Path("proofs").iterdir())
    assert {"paper.5.17.json", "paper.6.6.json"} <= {path.name for path in Path("proofs").iterdir()}
    assert "parts/slip.tex" in Path("review.html").read_text() and "parts/slip.tex" in Path("referee.tex").read_text()
    assert review().out.splitlines()[1:4] == [
        "3 links: 1 suspect, 2 proved",
        "",
        r"parts/slip.tex:1:17: suspect: \sq{(y - 3)} = \sq{y} + 6y + 9",
    ]


def test_a_rerun_decides_only_what_an_edit_touched(review, decided):
    review("--no-cache")
    assert not Path(os.environ["EXACTWIDTH_CACHE"]).exists()
    first = review("--json")
    assert (len(decided), review("--json"), len(decided)) == (6, first, 6)
    Path("paper.tex").write_text("\n\n" + PAPER)
    Path("parts/slip.tex").write_text(SLIP.replace("+ 6", "- 6"))
    assert (review().code, len(decided)) == (0, 7)


@pytest.mark.parametrize("at", ["paper.tex:6", "./paper.tex:6:6", "6"])
def test_one_line(review, at):
    run = review("--at", at, "--at", "paper.tex:3", "--json")
    assert (run.code, places(run.json["links"])) == (0, [("paper.tex", 6, 6, "proved")])
    assert "paper.tex:3: no link" in run.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--at", "paper.tex"], "a file and a line"),
        (["--at", "other.tex:1"], "reads no file"),
        (["--jobs", 0], "--jobs is 0"),
    ],
)
def test_bad_options(review, options, message):
    run = review(*options)
    assert (run.code, message in run.err) == (2, True)


def test_a_marker_silences_a_suspect(review):
    Path("parts/slip.tex").write_text("% exactwidth: checked y is 0 here\n" + SLIP)
    assert review("--at", "parts/slip.tex:2").code == 0


def test_the_function_and_the_package_share_a_name(paper):
    package = importlib.import_module("exactwidth.review")
    for function in (exactwidth.review, package, package.review):
        result = function(paper, at="paper.tex:6", timeout=PATIENT, jobs=1)
        assert (type(result), result.counts["proved"]) == (package.Review, 1)


def test_two_jobs_and_a_cluster_agree_with_one_job(paper):
    distributed = pytest.importorskip("distributed")
    options = {"timeout": PATIENT, "cache": False}
    alone = json.dumps(exactwidth.review(paper, jobs=1, **options).to_json())
    assert json.dumps(exactwidth.review(paper, jobs=2, **options).to_json()) == alone
    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=1, processes=False, protocol="tcp", **local
    ) as cluster:
        assert json.dumps(exactwidth.review(paper, scheduler=cluster.scheduler_address, **options).to_json()) == alone


def test_pytest_reviews_a_manuscript_that_is_named(pytester):
    pytester.makefile(".tex", right=r"\[ 1 + 1 = 2 \]", wrong=r"\[ (y - 3)^2 = y^2 + 6y + 9 \]")
    options = ("-p", "no:cacheprovider", "--claims-timeout", str(PATIENT))
    pytester.runpytest_inprocess(*options).assert_outcomes()
    result = pytester.runpytest_inprocess("wrong.tex", *options)
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["wrong.tex:1:*: suspect: *"])
    pytester.makeini("[pytest]\nexactwidth_review = right.tex")
    pytester.runpytest_inprocess(*options).assert_outcomes(passed=1)


def test_pytest_prints_no_escape_code_from_an_id(pytester):
    step = '[[step]]\nid = "a\\u001b[31m%s"\n%s\n'
    pytester.makefile(".claims.toml", a=step % (1, 'claim = "1 > 2"') + step % (2, 'cited = "\\u001b[2J"'))
    result = pytester.runpytest_inprocess("-vv", "-rA", "--color=no", "--claims-timeout", str(PATIENT))
    result.assert_outcomes(failed=1, skipped=1)
    assert "\x1b" not in result.stdout.str()
