"""Wrong and corrected steps, reduced from public errata. Their expected verdicts are model-labelled."""

import json
from pathlib import Path

import pytest

from proofs_check import prove, verify

CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "cases" / "errata.jsonl").read_text().splitlines()]
SORTS = ("random", "event", "vector", "matrix", "set", "independent", "large")


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_the_expected_verdict(case):
    statement = case["claim"], case["given"], case["int"]
    options = {"functions": case.get("function", ()), **{sort: case[sort] for sort in SORTS if sort in case}}
    result = prove(*statement, timeout=120, **options)
    assert result.verdict == case["expect"]
    if result.verdict == "proved":
        assert verify(result.certificate, *statement, **options).valid
    else:
        assert result.witness
        assert result.certificate is None or verify(result.certificate).valid
