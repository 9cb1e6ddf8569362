"""The algebra commands: their JSON, certificates, exit codes and time limit."""

import json

from proofs_check import verify

PATIENT = "--timeout=120"


def test_simplify(cli):
    run = cli("simplify", "2*ceil(3*D/alpha)+1", "--upper", "--given", "0 < alpha <= D", "--json", PATIENT)
    assert run.code == 0
    assert [run.json[key] for key in ("result", "relation", "verdict")] == ["9*D/alpha", "<=", "proved"]
    assert run.json["latex"] == r"\frac{9 D}{\alpha}"


def test_solve(cli):
    run = cli("solve", "-t < -1/3 or t == 0", "--for", "t", "--json", PATIENT)
    assert (run.code, run.json["exact"]) == (0, True)
    assert run.json["intervals"] == [
        {"low": "0", "high": "0", "low_closed": True, "high_closed": True},
        {"low": "1/3", "high": None, "low_closed": False, "high_closed": False},
    ]


def test_sharpen(cli):
    run = cli("sharpen", r"\lceil x \rceil \le \kappa x", "--for", r"\kappa", "--given", "x >= 1", "--json", PATIENT)
    assert [run.json[key] for key in ("best", "lower", "upper", "sharp")] == ["2", "2", "2", True]


def test_an_optimum_has_a_certificate_for_each_claim_that_it_rests_on(cli, tmp_path):
    run = cli("minimise", "x + 4/x", "--given", "x > 0", "--certificates", tmp_path / "proofs", "--json", PATIENT)
    assert (run.code, run.json["value"]) == (0, "4")
    files = sorted((tmp_path / "proofs").iterdir())
    assert [file.name for file in files] == [f"minimise.{n}.json" for n in range(1, len(run.json["proved"]) + 1)]
    replays = [verify(json.loads(file.read_text())) for file in files]
    assert [replay.reading for replay in replays if replay.valid] == run.json["proved"] != []


def test_prove_carries_the_repair(cli):
    run = cli("prove", "ceil(x) <= 1.5*x", "--given", "x >= 1", "--json", PATIENT)
    assert (run.code, run.json["verdict"]) == (1, "refuted")
    assert (run.json["repair"]["claim"], run.json["repair"]["sharp"]) == ("ceil(x) <= 2*x", True)


def test_an_absent_name_is_bad_input(cli):
    run = cli("solve", "x > 1", "--for", "y")
    assert (run.code, run.out) == (2, "")
    assert "y, which does not occur" in run.err


def test_no_constant_works(cli):
    run = cli("sharpen", "x^2 <= c*x", "--for", "c", "--given", "x > 0", PATIENT)
    assert run.code == 1
    assert "no constant c works" in run.out


def test_the_time_limit_gives_an_answer_that_claims_nothing(cli):
    run = cli("sharpen", "exp(x) <= x + exp(c*x^2)", "--for", "c", "--timeout=0.001", "--json")
    assert (run.code, run.json["verdict"], run.json["best"], run.json["sharp"]) == (3, "unknown", None, False)
