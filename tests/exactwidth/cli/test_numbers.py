"""The commands `prove`, `verify` and `read`, as a user runs them."""

import json

import pytest

import exactwidth

STEP = ("2*ceil(3*t) + 1 <= 9*t", "--given", "t >= 1")


def test_a_refutation_gives_the_answer_then_the_point_and_both_sides(cli):
    run = cli("prove", "4*m*ceil(8*t+2) + 1 <= 42*t*m", "--given", "t >= 1", "--given=m >= 1", "--int", "m")
    assert run.code == 1
    assert run.out.startswith("refuted ")
    assert run.out.splitlines()[1] == "  at m = 1, t = 8/7:   49 > 48"


@pytest.mark.parametrize(
    ("arguments", "verdict", "code", "witness"),
    [
        (STEP, "proved", 0, None),
        (("-x^2 < 0",), "refuted", 1, {"x": "0"}),
        (("x/x == 1",), "undefined", 1, {"x": "0"}),
        (("x < 0", "--given", "x > 2", "--given", "x^2 < 4"), "vacuous", 1, None),
        (("ln(4) == 2*ln(2)",), "proved", 0, None),
        (("9^9^9^9 < 1",), "refuted", 1, {}),
        (("log(t) < 3", "--let", "t = 2^n", "--log-base", "2", "--int", "n"), "refuted", 1, {"n": "3"}),
        (("N(1) <= N(2)", "--function", "N:decreasing"), "refuted", 1, {"N(1)": "1", "N(2)": "0"}),
    ],
)
def test_verdicts_and_exit_codes(cli, arguments, verdict, code, witness):
    run = cli("prove", *arguments, "--json", "--timeout", "120")
    assert (run.json["verdict"], run.code, run.err) == (verdict, code, "")
    assert run.json["witness"] == witness or sorted(witness) == ["N(1)", "N(2)"] == sorted(run.json["witness"])


def test_a_finite_check_is_never_worded_as_a_proof(cli):
    given = ("--given", "1 <= a <= b <= c", "--int", "a,b,c")
    run = cli("prove", "a^3 + b^3 != c^3", *given, "--up-to", "c=8", "--timeout", "6")
    assert run.code == 0
    assert run.out.startswith("checked ") and "all 120 cases with 1 <= c <= 8" in run.out and "not a proof" in run.out


def test_unknown_exits_with_3_and_says_what_to_do(cli):
    run = cli("prove", "a^3 + b^3 != c^3", "--given", "1 <= a <= b", "--int", "a,b,c", "--timeout", "0.3")
    assert run.code == 3
    assert run.out.startswith("unknown ") and "--up-to" in run.out


def test_long_runs_of_zeros_are_powers_in_the_terminal_and_digits_in_json(cli):
    arguments = "prove", "-ln(p) <= 50", "--given", "0 < p < 1"
    assert "p = 1/10^22" in cli(*arguments).out
    assert cli(*arguments, "--json").json["witness"] == {"p": f"1/{10**22}"}


def test_a_run_of_equal_entries_is_written_once(cli):
    given = "--given", "k >= 30", "--given", "all(a[i] >= 1 for i in 1..k)", "--int", "k"
    assert "a[1] = ... = a[30] = 1:" in cli("prove", "sum(a[i] for i in 1..k) > k", *given, "--timeout", "120").out


def test_a_number_too_large_to_evaluate_is_named(cli):
    assert cli("prove", "9^9^9^9 < x", "--json").json["witness"] == {"x": "0"}
    result = cli("prove", "9^9^9^9^9 + x > 9^9^9^9^8", "--json", "--timeout", "600").json
    assert result["verdict"] == "unknown" and "is too large to evaluate" in result["reason"]


def test_explain_adds_lines(cli):
    lines = cli("prove", *STEP, "--explain", "--json").json["explanation"]
    assert lines and lines[-1].strip() in cli("prove", *STEP, "--explain").out


@pytest.fixture
def proof(cli, tmp_path):
    assert cli("prove", *STEP, "--certificate", tmp_path / "step.json").code == 0
    return tmp_path / "step.json"


def test_a_certificate_replays_and_only_for_its_own_claim(cli, proof):
    assert cli("verify", proof, "--json").json["reading"] == "2*ceil(3*t) + 1 <= 9*t for t >= 1"
    assert exactwidth.verify(proof).valid
    assert cli("verify", proof, "--claim", *STEP).code == 0
    for other in (("2*ceil(3*t) + 1 <= 8*t", "--given", "t >= 1"), (STEP[0], "--given", "t >= 0"), STEP[:1]):
        run = cli("verify", proof, "--claim", *other, "--json")
        assert (run.code, run.json["valid"]) == (1, False)


def test_a_damaged_certificate_is_rejected(cli, proof):
    data = json.loads(proof.read_text())
    for damaged in ({**data, "steps": []}, {**data, "format": 99}, {**data, "kind": "cover"}, [], None):
        proof.write_text(json.dumps(damaged))
        run = cli("verify", proof)
        assert run.code == 1 and run.out.startswith("rejected ")


def test_a_certificate_of_one_kind_says_nothing_about_the_other(cli, proof, tmp_path):
    space, cover = tmp_path / "path.csv", tmp_path / "cover.json"
    space.write_text("source,target,weight\na,b,1\nb,c,1\n")
    assert cli("cover", space, "--radius", "1", "--certificate", cover).code == 0
    assert cli("verify", cover, "--space", space).code == 0
    assert cli("verify", cover, "--claim", "1 > 0").code == 1
    assert cli("verify", proof, "--space", space).code == 1


def test_no_certificate_is_written_without_a_proof(cli, tmp_path):
    run = cli("prove", "x > 0", "--certificate", tmp_path / "none.json")
    assert "not written" in run.err and not list(tmp_path.iterdir())


def test_read_shows_the_formula_as_written(cli):
    data = cli("read", r"0 < \frac{x}{x} \le 2m", "--json").json
    assert data["reading"] == "0 < x/x <= 2*m" and r"\frac{x}{x}" in data["latex"]
    assert "link 2:   a <= D" in cli("read", "0 < a <= D").out
    assert cli("read", "-x^2").out.startswith("-x^2\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("prove", "x + * 2 > 0"), "column"),
        (("prove", "x + 1"), "claim"),
        (("prove", "x > 0", "--timeout", "0"), "positive number of seconds"),
        (("prove", "x > 0", "--log-base", "3"), "e, 2 or 10"),
        (("prove", "x > 0", "--up-to", "x=3"), "--int x"),
        (("prove", "--explian"), "no such option"),
        (("prove", "x^2 >= 0", "--certificate", "no/such/folder.json"), "cannot write"),
        (("verify", "no-such-file.json"), "cannot read"),
        (("verify", __file__), "not JSON"),
        (("read", "(x"), "column"),
    ],
)
def test_bad_input(cli, arguments, message):
    run = cli(*arguments)
    assert (run.code, run.out) == (2, "")
    assert message in run.err


def test_the_flags_declare_sorts_and_the_echo_gives_them_all(cli):
    flags = ("--random", "X,Y", "--vector", "X", "--independent", "X,Y", "--large", "n", "--function", "f:convex")
    run = cli("read", r"\mathbb{E}[Y f(X)] \le n \|u\|", *flags, "--json")
    sorts = "convex f, random X, Y, vector X, u, large n, independent X, Y"
    assert run.json["reading"] == f"expect(Y*f(X)) <= n*norm(u, 2) for {sorts}"
