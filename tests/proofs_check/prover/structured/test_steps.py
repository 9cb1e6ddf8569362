"""Steps of learning-theory proofs and their false twins, which are model-written and model-labelled.

Those that take long, or that the search does not decide, are left to `benchmarks/prover.py`.
"""

import json
from pathlib import Path

import pytest

from proofs_check import verify
from proofs_check.deadline import Deadline
from proofs_check.kernel.logic import certificates
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.laws import LAWS
from proofs_check.kernel.polynomials import Rejected
from proofs_check.notation import read_claim
from proofs_check.prover import find_proof
from proofs_check.refute.models.screening import Screen
from proofs_check.runtime.witnesses import find_witness

HERE = Path(__file__).parent
ROWS = [json.loads(line) for line in (HERE.parents[2] / "cases" / "steps.jsonl").read_text().splitlines()]
BY_NAME = {row["id"]: row for row in ROWS}
SORTS = ("random", "event", "vector", "matrix", "set", "independent")
PATIENCE = 60  # seconds; each takes a fraction of one


def claim_of(row):
    sorts = {key: row[key] for key in SORTS if key in row}
    return read_claim(row["claim"], row["given"], row["int"], functions=row.get("function", ()), **sorts)


def quick(expect):
    return pytest.mark.parametrize("name", [row["id"] for row in ROWS if row.get("quick") and row["expect"] == expect])


@quick("proved")
def test_a_step_is_proved_and_its_certificate_does_not_prove_the_twin(name):
    attempt = find_proof(claim_of(BY_NAME[name]), PATIENCE, strict=True)
    assert (attempt.verdict, attempt.evidence) == ("proved", "certificate")
    if f"{name}-slip" in BY_NAME and certificates.is_structured(attempt.certificate):
        with pytest.raises(Rejected):
            certificates.check(claim_of(BY_NAME[f"{name}-slip"]), attempt.certificate)


@quick("refuted")
def test_a_twin_is_refuted(name):
    assert find_witness(claim_of(BY_NAME[name]), PATIENCE).verdict == "refuted"


@pytest.mark.parametrize(
    ("goal", "path", "fails"),
    [
        ("expect(X) >= 0", [], False),
        ("expect(X^2) <= expect(X)^2", [], True),
        ("X <= 1", [st.OUTCOME], True),
        ("X <= 1", [st.OUTCOME, "X^2 <= 1"], False),
        ("exp(-expect(X)^2) > 0", [], False),
        ("sup(expect(X)*u - u^2 for u in reals()) <= 0", [], None),
    ],
)
def test_the_screen_rejects_only_what_is_false_on_its_path(goal, path, fails):
    def read(text):
        return read_claim(text, ["X >= 0"], random="X")

    places = [st.Place(condition=read(place).conclusion) if isinstance(place, str) else place for place in path]
    assert Screen(read("expect(X) >= 0"), Deadline()).fails(places, read(goal).conclusion) is fails


@pytest.mark.parametrize("line", (HERE / "format_2.jsonl").read_text().splitlines(), ids=lambda line: str(len(line)))
def test_a_frozen_certificate_replays_and_needs_its_last_step(line):
    certificate = json.loads(line)
    assert verify(certificate).valid
    assert not verify({**certificate, "steps": certificate["steps"][:-1]}).valid


def test_the_manual_has_a_row_for_each_law_and_an_example_that_replays():
    docs = HERE.parents[3] / "docs"
    text = "".join(
        (docs / f"{page}.md").read_text(encoding="utf-8") for page in ("certificates", "vectors", "analysis")
    )
    assert [name for name in LAWS if f"`{name}`" not in text] == []
    assert verify(json.loads(text.split("```json")[2].split("```")[0])).valid
