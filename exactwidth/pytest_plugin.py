"""A pytest plugin that collects `*.claims.toml` files, with one test for each step, and reviews manuscripts.

pytest loads this module in every project beside which exactwidth is installed, so the library is imported only once
there is something to check.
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
        "--claims-timeout", type=float, metavar="SECONDS", help="The time limit for each step or link."
    )
    parser.addini("exactwidth_review", "Manuscripts to review. One with a suspect link fails.", type="paths")


def pytest_configure(config: pytest.Config) -> None:
    if (seconds := config.getoption("claims_timeout")) is not None and not 0 < seconds < float("inf"):
        raise pytest.UsageError("--claims-timeout needs a positive number of seconds")
    config.addinivalue_line("markers", "claims: a step of a claims file")
    config.addinivalue_line("markers", "review: the review of a manuscript")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.File | None:
    """A .tex file is reviewed only if it is named, since most are parts of another."""
    is_named = file_path.suffix == ".tex" and parent.session.isinitpath(file_path)
    if is_named or file_path in map(Path.resolve, parent.config.getini("exactwidth_review")):
        return Manuscript.from_parent(parent, path=file_path)
    return ClaimsFile.from_parent(parent, path=file_path) if file_path.name.endswith(".claims.toml") else None


class ClaimsFile(pytest.File):
    def collect(self) -> Iterator[StepTest]:
        from exactwidth.audits.claims_files import read_claims_file
        from exactwidth.report.console import printable
        from proofs_check.errors import InputError

        try:
            paper = read_claims_file(self.path, self.nodeid or self.path.name)
        except InputError as error:
            raise self.CollectError(printable(str(error))) from None
        for step in paper.steps:
            yield StepTest.from_parent(self, name=printable(step.id), step=step)


class StepTest(pytest.Item):
    def __init__(self, *, step: Step, **arguments: Any) -> None:
        from exactwidth.report.console import printable

        super().__init__(**arguments)
        self.step = step
        self.add_marker("claims")
        if step.trusted:
            reason = printable(f"{step.trusted}: {step.reason or 'from the steps that it uses'}")
            self.add_marker(pytest.mark.skip(reason=reason))

    def runtest(self) -> None:
        from exactwidth.audits.running import run_step
        from exactwidth.audits.steps import FAILED
        from exactwidth.report.console import printable
        from exactwidth.report.terminal.audits import step_as_text

        outcome = run_step(self.step, self.config.getoption("claims_timeout"), propose=self.step.expect not in FAILED)
        if outcome.verdict == self.step.expect == "unknown":
            pytest.xfail("unknown, as expected")
        if outcome.differs or outcome.verdict == "unknown":
            pytest.fail(printable(f"{self.step.source}\n{step_as_text(outcome)}"), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, int(self.step.source.rpartition(":")[2]) - 1, f"step {self.name}"


class Manuscript(pytest.File):
    def collect(self) -> Iterator[ReviewTest]:
        test = ReviewTest.from_parent(self, name="review")
        test.add_marker("review")
        yield test


class ReviewTest(pytest.Item):
    def runtest(self) -> None:
        from exactwidth.report.console import printable
        from exactwidth.report.terminal.reviews import suspects_as_text
        from exactwidth.review import review
        from proofs_check.errors import InputError

        try:
            result = review(self.path, timeout=self.config.getoption("claims_timeout"))
        except InputError as error:
            raise pytest.fail.Exception(printable(str(error)), pytrace=False) from None
        for warning in result.warnings:
            self.warn(pytest.PytestWarning(printable(warning)))
        if result.suspects:
            pytest.fail(suspects_as_text(result), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, "review"
