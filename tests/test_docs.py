"""Every `console` and `pycon` example of the README and docs/ is run, and must print what its page shows."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FENCE = re.compile(r"^(?P<indent> *)```(?P<language>\w*)\n(?P<body>.*?)^(?P=indent)```$", re.DOTALL | re.MULTILINE)


def blocks(page, language):
    """The line and the text of each fenced block in that language."""
    text = page.read_text(encoding="utf-8")
    return [
        (text.count("\n", 0, fence.start("body")) + 1, re.sub(f"(?m)^{fence['indent']}", "", fence["body"]))
        for fence in FENCE.finditer(text)
        if fence["language"] == language
    ]


def pages(language):
    found = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if blocks(page, language)]
    return [pytest.param(page, id=page.name) for page in found]


def commands(block):
    """Each command of a console block, with its offset in lines and the output shown for it."""
    for found in re.finditer(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        yield block.count("\n", 0, found.start()), shlex.split(found[1].replace("\\\n", " "), comments=True), found[2]


def shows(shown, printed):
    """Whether the output is as shown, where `...` on a line of its own stands for any number of lines."""
    lines = [line.rstrip() for line in printed.strip("\n").splitlines()]
    reached = {0}
    for wanted in shown.strip("\n").splitlines():
        if wanted.strip() == "...":
            reached = set(range(min(reached, default=len(lines) + 1), len(lines) + 1))
        else:
            reached = {index + 1 for index in reached if lines[index : index + 1] == [wanted.rstrip()]}
    return len(lines) in reached


@pytest.fixture
def beside_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", pages("console"))
def test_console_examples(page, cli, beside_examples):
    """A page is one session, so a command may read a file that an earlier one wrote. Warnings may be left out."""
    wrong = []
    for line, block in blocks(page, "console"):
        assert block.startswith("$ "), f"{page.name}:{line}: a console block starts with a command"
        for offset, (program, *arguments), shown in commands(block):
            place = f"{page.name}:{line + offset}"
            assert program == "exactwidth", f"{place}: only exactwidth is run; put other commands in an sh block"
            run = cli(*arguments)
            # An error must be shown as one: `...` alone does not excuse it.
            failed_unseen = run.code == 2 and "error" not in shown.lower()
            if failed_unseen or not any(shows(shown, text) for text in (run.out, run.err + run.out, run.out + run.err)):
                wrong.append(f"{place} shows\n{shown}\nbut the command prints\n{run.err}{run.out}")
    if wrong:
        pytest.fail("\n".join(wrong), pytrace=False)


@pytest.mark.parametrize("page", pages("pycon"))
def test_python_examples(page, beside_examples):
    names, report = {}, []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    for line, block in blocks(page, "pycon"):
        example = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), line - 1)
        assert example.examples, f"{page.name}:{line}: a pycon block has >>> lines"
        runner.run(example, out=report.append, clear_globs=False)
        names = example.globs
    if report:
        pytest.fail("".join(report), pytrace=False)


@pytest.mark.parametrize(
    ("shown", "expected"),
    [("a\nb\nc", True), ("a\n...\nc", True), ("...\nb\n...", True), ("a\nb\n...\nc", True), ("...", True),
     ("a\nb", False), ("b\nc", False), ("a\n...\nb", False), ("x\n...", False), ("", False)],
)  # fmt: skip
def test_only_an_ellipsis_skips_lines(shown, expected):
    assert shows(shown, "a\nb\nc\n") is expected
