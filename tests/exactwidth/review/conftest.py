import pytest

from exactwidth.manuscripts.loading import load
from exactwidth.review.following import follow
from exactwidth.review.judging import judge

PREAMBLE = r"\documentclass{article}\newtheorem{lemma}{Lemma}\newcommand{\half}{\frac{1}{2}}\begin{document}"


@pytest.fixture
def manuscript(tmp_path, monkeypatch):
    """Loads a body of LaTeX, whose first line is line 2."""
    monkeypatch.chdir(tmp_path)

    def loaded(body):
        (tmp_path / "paper.tex").write_text(f"{PREAMBLE}\n{body}\n\\end{{document}}\n")
        return load(tmp_path / "paper.tex")

    return loaded


@pytest.fixture
def links(manuscript):
    """Reviews a body of LaTeX in this process."""
    return lambda body, **options: (
        follow(manuscript(body), lambda tasks: list(map(judge, tasks)), timeout=60, **options).links
    )
