import pytest

from exactwidth.manuscripts.manuscript import read_manuscript


@pytest.fixture
def read(tmp_path, monkeypatch):
    """`read(text, other=text)` writes paper.tex and other.tex in an empty folder, and reads the first."""
    monkeypatch.chdir(tmp_path)

    def write_and_read(text, **others):
        for name, content in {"paper": text, **others}.items():
            (tmp_path / f"{name}.tex").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_manuscript("paper.tex")

    return write_and_read
