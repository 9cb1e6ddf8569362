"""What a caller in Python tries first."""

import json
import sys

import pytest

import exactwidth
import proofs_check

PATIENT = 120


def test_every_exported_name_loads():
    assert all(callable(getattr(exactwidth, name)) for name in exactwidth.__all__)
    assert (exactwidth.prove, exactwidth.solve) == (proofs_check.prove, proofs_check.solve)


def test_modules_that_moved_into_folders_keep_their_released_paths():
    from exactwidth.learning.pdelta import train
    from exactwidth.learning.point_tables import PointTables
    from finite_spaces.covers.greedy import greedy_cover

    assert callable(train) and callable(PointTables)
    assert greedy_cover([0b011, 0b111, 0b110], 0b111, 0b111) == [1]


def test_a_refuted_claim_has_its_repair():
    result = exactwidth.prove("1 + t >= exp(t)", let="t = 2*x", timeout=PATIENT)
    assert result.repair.kind == "direction"
    assert exactwidth.verify(result.repair.certificate, "1 + 2*x <= exp(2*x)").valid
    assert "the claim is refuted" in result.explain()


def test_a_proof_is_explained_as_by_the_command(cli):
    result = exactwidth.prove("1 + x <= exp(x)", timeout=PATIENT)
    printed = cli("prove", "1 + x <= exp(x)", "--explain", "--json", "--timeout", PATIENT).json
    assert (result.explain().split("\n"), result.repair) == (printed["explanation"], None)


def test_a_file_is_verified_against_a_claim(tmp_path):
    (path := tmp_path / "c.json").write_text(json.dumps(exactwidth.prove("x^2 >= 0", timeout=PATIENT).certificate))
    assert exactwidth.verify(path, "t >= 0", let="t = x^2")
    assert not exactwidth.verify(path, "t >= 0", let="t = x^4")


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_junk_that_would_fill_the_memory_is_rejected(tmp_path):
    (path := tmp_path / "junk.json").write_bytes(b"[" + b"{}," * 20_000_000 + b"{}]")
    verification = exactwidth.verify(path, timeout=PATIENT)
    assert (verification.valid, verification.reason) == (False, "the replay ran out of memory")
