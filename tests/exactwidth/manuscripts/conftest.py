import pytest

from exactwidth.manuscripts.loading import load
from exactwidth.manuscripts.marked.steps import read_manuscript


@pytest.fixture
def write(tmp_path, monkeypatch):
    """`write(text, other=text)` writes paper.tex and other.tex in an empty working directory."""
    monkeypatch.chdir(tmp_path)

    def write_files(text, **others):
        for name, content in {"paper": text, **others}.items():
            path = tmp_path / (name if "." in name else f"{name}.tex")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return "paper.tex"

    return write_files


@pytest.fixture
def read(write):
    return lambda text, **others: read_manuscript(write(text, **others))


@pytest.fixture
def loaded(write):
    return lambda text, **others: load(write(text, **others))
