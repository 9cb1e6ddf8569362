"""No failure of the surroundings is a traceback, or has the exit code of a refutation."""

import os
import subprocess
import sys
from importlib.metadata import version

import pytest

from exactwidth.cli import app

MAIN = "from exactwidth.cli.app import main; main()"
#: Printed by rich, by `print` and by Typer.
COMMANDS = [("read", "x"), ("read", "x", "--json"), ("--help",)]


def run(*arguments, main=MAIN, stdout=subprocess.PIPE, **environment):
    command = [sys.executable, "-c", main, *arguments]
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, env=os.environ | environment, check=False)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", COMMANDS)
def test_a_full_disk(arguments):
    with open("/dev/full", "wb") as full:
        done = run(*arguments, stdout=full)
    assert (done.returncode, done.stderr) == (2, b"error: cannot write the output: No space left on device\n")


@pytest.mark.skipif(os.name != "posix", reason="needs EPIPE")
@pytest.mark.parametrize("arguments", COMMANDS)
def test_a_closed_pipe(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        done = run(*arguments, stdout=pipe)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_fault_of_ours_is_no_refutation():
    done = run("read", "x", main="from proofs_check import notation; notation.parse = None; " + MAIN)
    assert done.returncode == 70 and b"Traceback" in done.stderr


def test_help_on_a_console_with_no_greek():
    done = run("width", "--help", PYTHONIOENCODING="cp1252")
    assert done.returncode == 0 and rb"\u03b3" in done.stdout


@pytest.mark.parametrize(("command", "expands"), [("simplify", False), ("audit", True)])
def test_windows_expands_wildcards_in_files_and_not_in_formulas(cli, monkeypatch, command, expands):
    calls = []
    monkeypatch.setattr(app, "app", lambda **options: calls.append(options))
    cli(command, "m*n")
    assert calls == [{"windows_expand_args": expands}]


def test_the_version_is_the_installed_one(cli):
    shown = cli("--version")
    assert (shown.code, shown.out) == (0, f"exactwidth {version('exactwidth')}\n")
