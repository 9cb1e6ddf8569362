"""The `cli` fixture, which runs the `exactwidth` command as a user would and gives what it printed."""

import contextlib
import io
import json
import sys
from dataclasses import dataclass

import pytest

pytest_plugins = ["pytester"]


@pytest.fixture(autouse=True)
def _own_cache(monkeypatch, tmp_path_factory, request):
    """No test reads or writes the user's cache of reviews, or another test's."""
    monkeypatch.setenv("EXACTWIDTH_CACHE", str(tmp_path_factory.getbasetemp() / f"cache-{hash(request.node.nodeid)}"))


@dataclass(frozen=True)
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(monkeypatch):
    """`cli("prove", "x^2 >= 0", "--json")` gives `.code`, `.out`, `.err` and `.json`, on 80 columns with no colour.

    The command runs in this process, which spares each test the start-up. A traceback fails the test.
    """
    from exactwidth.cli.app import main

    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["exactwidth", *map(str, arguments)])
        out, err, code = io.StringIO(), io.StringIO(), 0
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            try:
                main()
            except SystemExit as stop:
                code = stop.code or 0
        return Run(code, out.getvalue(), err.getvalue())

    return run
