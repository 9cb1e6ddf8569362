"""The meaning of an asymptotic claim: what a certificate's constants and paths may not get away with."""

import json
from fractions import Fraction
from pathlib import Path as File

import pytest

from proofs_check import verify
from proofs_check.kernel.analysis.orders import Constants, plain
from proofs_check.kernel.analysis.paths import Path, check_path
from proofs_check.kernel.analysis.ring import op, relate
from proofs_check.kernel.evaluation import judge
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Call, Entry, Var
from proofs_check.notation import read_claim

EMPTY = "max(a[i] for i in 1..0)"


def term(text):
    return read_claim(f"{text} == 0").conclusion.sides[0]


def path(**values):
    return Path({Var(name): term(text) for name, text in values.items()})


def test_one_constant_must_serve_at_every_point():
    claim = read_claim("d*n == big_o(n)", ["d >= 1"], large="n")
    explicit = plain(claim, Constants(upper=Fraction(1000), witnesses=(term("d*n"),)))
    assert judge(explicit, {"d": 1000, "n": 1}).outcome == "holds"
    assert judge(explicit, {"d": 1001, "n": 1}).outcome == "fails"


def test_two_orders_are_two_unknowns():
    claim = read_claim("a == b", ["a == big_o(n)", "b == big_o(n)"])
    assert judge(plain(claim, Constants()), {"a": 0, "b": 1, "n": 1, "K": 1, "K_1": 0, "K_2": 1}).outcome == "fails"


def test_an_order_under_a_sum_is_an_unknown_for_each_index():
    claim = read_claim("sum((-1)^i*big_o(1) for i in 1..2) == 0")
    point = {Var("K"): 1, term("K_1[1]"): 0, term("K_1[2]"): 1}
    assert judge(plain(claim, Constants()), point).outcome == "fails"


@pytest.mark.parametrize(("given", "is_random"), [("X == little_o(1)", True), ("expect(X) == little_o(1)", False)])
def test_what_tends_to_0_almost_surely_has_no_bound_that_its_mean_shares(given, is_random):
    """X = n on an event of chance 1/n, with the events nested, tends to 0 and has the mean 1."""
    claim = read_claim("expect(X) == big_o(1)", [given], large="n", random="X")
    explicit = plain(claim, Constants(witnesses=(claim.conclusion.sides[0],)))
    assert ("K_0" in explicit.random) == is_random
    assert (relate(Var("K_0"), "<=", Var("K")) in explicit.given) != is_random


def test_a_for_all_over_the_reals_gives_no_one_constant():
    claim = read_claim("f == big_o(1)", ["all(f == big_o(n^x) for x in reals() if x > 0)"])
    assert plain(claim, Constants(witnesses=(term("f"),))).given == (read_claim("K >= 1").conclusion,)


@pytest.mark.parametrize(
    ("text", "given", "constants"),
    [
        ("0 == big_omega(n)", [], Constants(lower=Fraction(0), witnesses=(term("0"),))),
        ("n == big_o(1)", [], Constants()),
        ("big_o(n) == little_o(n)", [], Constants(witnesses=(term("K_1"), term("abs(K_1)/n")))),
        ("m == little_o(n)", ["m == n"], Constants(witnesses=(term("m"), term("m/n")))),
        ("sum(big_o(1) for i in 1..infinity()) == big_o(1)", [], Constants(witnesses=(term("0"),))),
        ("big_o(n) == little_o(n)", [], Constants(witnesses=(term("K_1"), term("K_0")))),
        ("1 == sum(little_o(1) for i in 1..n)", [], Constants(witnesses=(term("1/n"), term("1/n")))),
    ],
    ids=[
        "a constant of 0",
        "no witness",
        "an order taken as fixed",
        "a tied variable taken as fixed",
        "under a series",
        "a bound that nothing hands on",
        "an o(...) for each term",
    ],
)
def test_constants_that_are_refused(text, given, constants):
    with pytest.raises(Rejected):
        plain(read_claim(text, given, large="n"), constants)


@pytest.mark.parametrize(
    ("given", "m"),
    [
        (["dimension() == n"], "dimension()"),
        (["m == a[1]", "a[1] == n"], "m"),
        (["dimension() == n"], "norm(v, 1)"),
    ],
)
def test_what_moves_with_a_large_variable_by_way_of_another_unknown_is_not_fixed(given, m):
    with pytest.raises(Rejected, match="move with one large variable"):
        plain(read_claim(f"{m} == little_o(n)", given, large="n"), Constants(witnesses=(term(m), term(f"{m}/n"))))


@pytest.mark.parametrize("quantity", ["R_T", "R_2T", "R_{kT}", r"\operatorname{Reg}(T)", r"\|x_{kT}\|"])
def test_a_name_that_is_written_with_a_large_variable_is_not_fixed(quantity):
    claim = read_claim(f"{quantity} = o(T)", large="T")
    w = claim.conclusion.sides[0]
    with pytest.raises(Rejected, match="move with one large variable"):
        plain(claim, Constants(witnesses=(w, op("/", op("abs", w), Var("T")))))


@pytest.mark.parametrize("text", ["n^2 == big_o(n)", "if(n < 0, {}, n^2) == big_o(n)"])
def test_a_witness_cannot_have_an_empty_maximum_assumed_to_exist(text):
    with pytest.raises(Rejected, match="may not exist"):
        plain(read_claim(text.format(EMPTY), large="n"), Constants(witnesses=(term(EMPTY),)))


def test_an_estimate_cannot_have_an_empty_maximum_assumed_to_exist():
    claim = read_claim("sum(1/k^2 for k in 1..n) == big_o(1)", ["n >= 1"], "n")
    estimates = {term(part): (term("t"), term("0")) for part in (EMPTY, "sum(1/k^2 for k in 1..t)")}
    with pytest.raises(Rejected, match="unknown in it"):
        check_path(claim, Path({Var("n"): Var("t")}, estimates=estimates))


def test_random_terms_that_tend_to_0_share_no_constant():
    claim = read_claim("expect(X[1]) == big_o(1)", ["all(X[i] == little_o(1) for i in 1..2)"], large="n", random="X")
    with pytest.raises(Rejected, match="each term and outcome"):
        plain(claim, Constants(witnesses=(claim.conclusion.sides[0],)))


def test_a_denied_order_says_nothing_of_one_point():
    assert judge(plain(read_claim("x != 0", ["x != big_o(0)"]), Constants()), {"x": 0, "K": 1}).outcome == "fails"


def test_a_large_variable_that_stands_in_subscripts_alone_still_names_the_limit():
    claim = read_claim("a_n = o(1)", ["a_n = O(1)"], large="n")
    assert check_path(claim, path(a_n="1", n="t")) is None


def test_a_path_that_refutes():
    assert check_path(read_claim("d*n == big_o(n)", ["1 <= d <= n"]), path(d="t", n="t")) is None


@pytest.mark.parametrize(
    ("text", "given", "sorts", "values"),
    [
        ("5*n == big_o(n)", [], {}, {"n": "t"}),
        ("d*n == big_o(n)", ["d <= 7"], {}, {"d": "t", "n": "t"}),
        ("1/n == big_o(1)", ["n > 0"], {"integers": "n"}, {"n": "1/t"}),
        ("1/n == big_o(1)", [], {"large": "n"}, {"n": "1/t"}),
        ("d == little_o(n)", [], {"large": "n"}, {"d": "t", "n": "t"}),
        ("-n^2 <= big_o(n)", [], {}, {"n": "t"}),
        ("n^2 == big_omega(n)", ["n >= 1"], {}, {"n": "t"}),
        ("r == big_o(n)", ["r == big_o(n)"], {}, {"r": "t^2", "n": "t"}),
        ("n^2 == big_o(n) + big_o(n^2)", [], {}, {"n": "t"}),
        ("n^2 == -big_omega(n) + 2*n^2", ["n >= 1"], {}, {"n": "t"}),
        ("d*n == big_o(n)", [], {}, {"n": "t"}),
        ("sqrt(n) == little_o(n)", [], {}, {"n": "1"}),
    ],
    ids=[
        "a bounded ratio", "a hypothesis fails", "an integer is not whole", "a large variable is small",
        "the threshold of an o may depend on d", "the wrong side", "Omega is no upper bound", "a given order fails",
        "a second order helps", "a sign", "a variable is left out", "an o with no limit",
    ],
)  # fmt: skip
def test_paths_that_refute_nothing(text, given, sorts, values):
    with pytest.raises(Rejected):
        check_path(read_claim(text, given, **sorts), path(**values))


@pytest.mark.parametrize("unknown", ["a[n]", "f(1/floor(n))"])
def test_a_formula_on_a_path_does_not_give_a_value_to_an_argument_that_has_none(unknown):
    claim = read_claim("1/n == big_o(1)", ["n > 0", f"{unknown} > 0"], functions="f")
    key = Entry("a", Var("j")) if unknown == "a[n]" else Call("f", (Var("j"),))
    with pytest.raises(Rejected, match=r"whole|no value"):
        check_path(claim, Path({Var("n"): term("1/t"), key: term("1")}))


def test_an_estimate_on_a_path_must_be_proved():
    claim = read_claim("sum(1/k^2 for k in 1..n) == big_o(1)", ["n >= 1"], "n")
    false = {term("sum(1/k^2 for k in 1..t)"): (term("t"), term("1"))}
    duty = check_path(claim, Path({Var("n"): Var("t")}, estimates=false, start=16))
    assert judge(duty, {"t": 16}).outcome == "fails"


@pytest.mark.parametrize("line", (File(__file__).parent / "format_2.jsonl").read_text().splitlines())
def test_stored_certificates_replay_and_not_when_altered(line):
    certificate = json.loads(line)
    assert verify(certificate).valid
    if certificate["kind"] == "path":
        assert verify(certificate).reading.startswith("it is false that")
        assert not verify({**certificate, "kind": "proof"}).valid
    elif "constants" in certificate:
        assert not verify({**certificate, "constants": ["1/9", *certificate["constants"][1:]]}).valid
    else:
        assert not verify({**certificate, "steps": certificate["steps"][1:]}).valid
