"""A pytest plugin that collects `*.claims.toml` files, with one test for each step.

pytest loads this module in every project beside which exactwidth is installed, so the library is imported only once
a claims file is found.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from exactwidth.audits.steps import Step


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("exactwidth").addoption(
        "--claims-timeout", type=float, metavar="SECONDS", help="The time limit for each step of a claims file."
    )


def pytest_configure(config: pytest.Config) -> None:
    if (seconds := config.getoption("claims_timeout")) is not None and not 0 < seconds < float("inf"):
        raise pytest.UsageError("--claims-timeout needs a positive number of seconds")
    config.addinivalue_line("markers", "claims: a step of a claims file")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.File | None:
    return ClaimsFile.from_parent(parent, path=file_path) if file_path.name.endswith(".claims.toml") else None


class ClaimsFile(pytest.File):
    def collect(self) -> Iterator[StepTest]:
        from exactwidth.audits.claims_files import read_claims_file
        from proofs_check.errors import InputError

        try:
            paper = read_claims_file(self.path, self.nodeid or self.path.name)
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for step in paper.steps:
            yield StepTest.from_parent(self, name=step.id, step=step)


class StepTest(pytest.Item):
    def __init__(self, *, step: Step, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.step = step
        self.add_marker("claims")
        if step.trusted:
            self.add_marker(pytest.mark.skip(reason=f"{step.trusted}: {step.reason or 'from the steps that it uses'}"))

    def runtest(self) -> None:
        from exactwidth.audits.running import run_step
        from exactwidth.audits.steps import FAILED
        from exactwidth.report.terminal.audits import step_as_text

        outcome = run_step(self.step, self.config.getoption("claims_timeout"), propose=self.step.expect not in FAILED)
        if outcome.verdict == self.step.expect == "unknown":
            pytest.xfail("unknown, as expected")
        if outcome.differs or outcome.verdict == "unknown":
            pytest.fail(f"{self.step.source}\n{step_as_text(outcome)}", pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, int(self.step.source.rpartition(":")[2]) - 1, f"step {self.step.id}"
