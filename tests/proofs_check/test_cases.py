"""The claims in tests/cases, whose expected verdicts are model-labelled."""

import json
from pathlib import Path

import pytest

from proofs_check import parse, prove, verify
from proofs_check.kernel.evaluation import judge
from proofs_check.notation import read_claim

CASES = [
    json.loads(line)
    for name in ("inequalities", "reported", "sums")
    for line in (Path(__file__).parents[1] / "cases" / f"{name}.jsonl").read_text().splitlines()
]


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=[f"{case['family']}-{case['id']}" for case in cases])


def outcome(case, witness):
    functions = case.get("function", ())
    claim = read_claim(case["claim"], case["given"], case["int"], functions=functions)
    return judge(claim, {parse(name, functions=functions): parse(value) for name, value in witness.items()}).outcome


@each(CASES)
def test_the_expected_verdict(case):
    result = prove(case["claim"], case["given"], case["int"], timeout=120, functions=case.get("function", ()))
    assert result.verdict == case["expect"]
    if result.verdict in ("refuted", "undefined"):
        assert outcome(case, result.witness) == ("fails" if result.verdict == "refuted" else "undefined")
    elif result.evidence != "solver":
        assert verify(result.certificate).valid


@each([case for case in CASES if "witness" in case])
def test_the_kernel_agrees_with_the_stored_witness(case):
    assert outcome(case, case["witness"]) == ("fails" if case["expect"] == "refuted" else "undefined")
