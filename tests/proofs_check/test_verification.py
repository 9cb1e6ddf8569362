"""`verify` says valid only of the statement that it prints, and turns any other file down cleanly."""

import json
from pathlib import Path

import pytest

from proofs_check.errors import InputError
from proofs_check.kernel import certificates
from proofs_check.notation import read_claim, to_plain
from proofs_check.prover import find_proof
from proofs_check.verification import verify

SAMPLES = [json.loads(line) for line in (Path(__file__).parent / "kernel" / "format_1.jsonl").read_text().splitlines()]
ROOT, GIVEN = "sqrt(p*eps^2/p) <= eps", ["p >= 1", "eps > 0"]  # the first sample
ZERO, ONE, TWO = (["num", digit] for digit in "012")


def compare(left, relation, right):
    return ["compare", [left, right], [relation]]


def proof(conclusion, integers=(), functions=(), terms=(), steps=()):
    claim = [conclusion, [], [*integers], [*functions]]
    steps = [*steps, ["conclude"]]
    return {"kind": "proof", "format": 1, "claim": claim, "terms": [*terms], "lemmas": [], "steps": steps}


def test_each_sample_proves_the_claim_that_its_reading_spells():
    for sample in SAMPLES:
        stated = certificates.stated_claim(sample)
        text, given = to_plain(stated.conclusion), [*map(to_plain, stated.given)]
        assert read_claim(text, given, stated.integers, functions=stated.functions) == stated
        result = verify(sample, text, given, stated.integers, functions=stated.functions)
        assert result.valid
        assert result.reading.startswith(text)


def test_a_file_is_replayed(tmp_path):
    (path := tmp_path / "proof.json").write_text(json.dumps(SAMPLES[0]))
    assert verify(path).reading == "sqrt(p*eps^2/p) <= eps for p >= 1, eps > 0, integer p"
    assert verify(str(path), ROOT, GIVEN[::-1], "p")


@pytest.mark.parametrize(
    ("claim", "given", "integers"),
    [
        (ROOT.replace("<=", "<"), GIVEN, "p"),
        (ROOT, GIVEN[:1], "p"),
        (ROOT, ["p >= 0", "eps > 0"], "p"),
        (ROOT, GIVEN, ""),
    ],
)
def test_another_claim_is_not_established(claim, given, integers):
    result = verify(SAMPLES[0], claim, given, integers)
    assert not result
    assert "another claim" in result.reason


def test_a_certificate_that_lost_a_hypothesis_is_rejected_at_a_named_step():
    conclusion, given, *rest = SAMPLES[0]["claim"]
    result = verify(SAMPLES[0] | {"claim": [conclusion, given[:1], *rest]})
    assert not result
    assert result.reading == "sqrt(p*eps^2/p) <= eps for p >= 1, integer p"
    assert "step" in result.reason


TRUE = compare(ONE, ">", ZERO)
DISGUISES = {
    "-1^2 >= 0": proof(compare(["op", "^", [["var", "-1"], TWO]], ">=", ZERO)),
    "ln(0) == ln(0)": proof(compare(["call", "ln", [ZERO]], "==", ["call", "ln", [ZERO]])),
    "1/0[1] == 1/0[1]": proof(compare(["entry", "1/0", ONE], "==", ["entry", "1/0", ONE])),
    "pi is whole": proof(compare(["var", "pi"], "==", ["op", "floor", [["var", "pi"]]]), integers=["pi"]),
    "a bound e": proof(["bind", "all", "e", ["op", "range", [ZERO, ZERO]], compare(["op", "e", []], ">", ZERO), []]),
    "an erased line": proof(["op", "or", [TRUE, compare(["var", "\x1b[2K\rvalid 0"], ">", ONE)]]),
    "a second line": proof(TRUE, integers=["n\nvalid 0 > 1"]),
    "text as a direction": proof(TRUE, functions=[["N", "\rvalid 0 > 1"]]),
    "a hidden direction": proof(TRUE, functions=[["N", ""], ["N", "increasing"]]),
    "a look-alike letter": proof(compare(["var", "\u0435"], "==", ["var", "\u0435"])),
}


@pytest.mark.parametrize("name", DISGUISES)
def test_a_true_claim_cannot_be_printed_as_another(name):
    certificate = DISGUISES[name]
    certificates.check(certificates.stated_claim(certificate), certificate)
    result = verify(certificate)
    assert (result.valid, result.reading) == (False, None)
    assert result.reason.isprintable()


def test_a_number_that_no_decimal_spells_is_printed_in_brackets():
    assert verify(proof(compare(["op", "^", [["num", "-1"], TWO]], ">", ZERO))).reading == "(-1)^2 > 0"


@pytest.mark.parametrize(
    "content",
    [b"", b"[]", b"null", b"\xff\xfe\xfd", b'{"kind": "proof"', b'{"kind": "proof", "format": 1}', b"9" * 5000],
    ids=lambda content: repr(content[:20]),
)
def test_a_malformed_file_is_rejected(content, tmp_path):
    (path := tmp_path / "proof.json").write_bytes(content)
    result = verify(path)
    assert not result
    assert result.reason


def test_deep_and_long_files_are_rejected(tmp_path):
    (path := tmp_path / "proof.json").write_bytes(b"[" * 1_000_000)
    assert "too large" in verify(path).reason
    with path.open("wb") as stream:
        stream.truncate(40 << 20)
    assert verify(path).reason == "it is larger than 32 MB"


def test_data_that_is_not_json_is_rejected():
    loop = {}
    loop["terms"] = loop
    assert [verify(data).reason for data in (loop, {"kind": object()})] == ["it is not JSON data"] * 2


def test_a_certificate_that_would_fill_the_memory_is_rejected_first():
    rows = [["real", [], "x" * 90_000, []], *(["call", [0], f"f{i}", []] for i in range(20_000))]
    assert verify(proof(TRUE, terms=rows)).reason == "its terms are too large when written out"


def test_an_endless_replay_is_cut_short():
    rows = [["+", ["1", []]], ["+", ["3", []]]]
    result = verify(proof(TRUE, terms=rows, steps=[["combine", 0, [[[1, "100000"]] * 100_000]]]), timeout=0.5)
    assert (result.valid, result.reason) == (False, "the replay did not end within 0.5 s")


def test_bad_arguments_are_input_errors(tmp_path):
    with pytest.raises(InputError, match="cannot read"):
        verify(tmp_path / "absent.json")
    with pytest.raises(InputError, match="belong to a claim"):
        verify(SAMPLES[0], given=GIVEN)


def test_a_demanded_hypothesis_may_be_written_either_way_round():
    certificate = find_proof(read_claim("r^2 <= r", ["0 < r <= 1"]), 120).certificate
    assert verify(certificate, "r^2 <= r", ["r <= 1", "r > 0"]).valid
    assert not verify(certificate, "r^2 <= r", ["r <= 1", "r >= 0"]).valid
