"""No output destroys an input or a source, and links and pipes are written through."""

import os
from pathlib import Path

import pytest

from exactwidth.files import check_outputs, write_atomically
from proofs_check import InputError

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes and modes")
SPACE = "from,to\na,b\nb,c\n"
EXAMPLES = "x,y,label\n0,0,a\n0,1,a\n3,3,b\n3,4,b\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"space.csv": SPACE, "sample.csv": "point,label\na,0\nc,1\n", "examples.csv": EXAMPLES}.items():
        Path(name).write_text(text)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("proof.tex", b"Clearly $x > 0$."),
        ("REFS.BIB", b"@book{a}"),
        ("notes", "\\section{One}".encode("utf-16")),
        ("graph.json", b'{"nodes": [{"id": 0}], "links": []}'),
        ("index.html", b"<!doctype html>\n<html><body>My page</body></html>"),
        ("weights.csv", b"x,y,threshold\n1,0.5,2\n"),
    ],
)
def test_a_source_is_replaced_only_by_force(name, content):
    Path(name).write_bytes(content)
    with pytest.raises(InputError, match="--force"):
        check_outputs({"--out": Path(name)})
    check_outputs({"--out": Path(name)}, force=True)


@pytest.mark.parametrize(("name", "content"), [("new.tex", ""), ("out.json", "stale"), ("tmpx81", "{}")])
def test_a_temporary_file_is_replaced(cli, name, content):
    Path(name).write_text(content)
    assert cli("cover", "space.csv", "--radius", 1, "--certificate", name).code == 0
    assert cli("verify", name).code == 0


@posix
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_input_is_safe_under_any_name_even_from_force(link):
    link("space.csv", "other.json")
    with pytest.raises(InputError, match=r"overwrite space\.csv"):
        check_outputs({"--out": Path("other.json")}, ["space.csv"], force=True)


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("prove x^2>=0 --timeout 60 --certificate", "lecture.tex"),
        ("cover space.csv --radius 1 --certificate", "c.tex"),
        ("cover space.csv --profile --plot", "p.svg"),
        ("width space.csv --sample sample.csv --plot", "p.svg"),
        ("committee examples.csv --label label --folds 0 --save-weights", "w.csv"),
        ("search diam<=1 --over graphs --max-points 3 --plot", "p.svg"),
    ],
)
def test_each_command_spares_a_source_and_rewrites_its_own_output(cli, command, name):
    Path(name).write_text("\\documentclass{article}")
    refused = cli(*command.split(), name)
    assert (refused.code, Path(name).read_text()) == (2, "\\documentclass{article}")
    assert cli(*command.split(), name, "--force").code in (0, 1)
    assert b"documentclass" not in Path(name).read_bytes()
    assert cli(*command.split(), name).code in (0, 1)


@posix
def test_a_link_and_a_mode_survive():
    Path("real").write_text("old")
    Path("real").chmod(0o600)
    Path("link").symlink_to("real")
    write_atomically(Path("link"), "new")
    assert (Path("link").is_symlink(), Path("real").read_text()) == (True, "new")
    assert Path("real").stat().st_mode & 0o777 == 0o600


@posix
def test_a_pipe_is_written_through():
    os.mkfifo(pipe := Path("pipe.tex"))
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        check_outputs({"--out": pipe})
        write_atomically(pipe, "text")
        assert (reader.read(), pipe.is_fifo()) == (b"text", True)
