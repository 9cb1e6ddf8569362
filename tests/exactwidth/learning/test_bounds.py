from decimal import Context, Decimal
from fractions import Fraction

import pytest
from flint import arb, ctx

from exactwidth.learning import bound, least_sample_size
from exactwidth.learning.formulas import NAMES, formula
from finite_spaces import FiniteSpace
from proofs_check.errors import InputError

WIDTH = {"m": 64, "C": 2, "D": 1, "gamma": "1/2", "delta": "1/2", "N": 2}
COMMITTEE = {"m": 1000, "R": 1, "delta": 0.05, "gamma": [0.5, 0.25]}


def check(name, parameters, expected):
    close = bound(name, digits=45, **parameters)
    assert Context(30).plus(close.lower) == Context(30).plus(close.upper) == Decimal(expected["value"])
    value = bound(name, **parameters)
    assert value.lower <= close.lower < close.upper <= value.upper == Context(30).next_plus(value.lower)
    rest = {key: given for key, given in parameters.items() if key != "m"}
    assert least_sample_size(name, 0.1, **rest) == expected["least_m_below_1_10"]
    assert least_sample_size(name, 1, **rest) == expected["least_m_below_1"]


def test_reference_width_bounds(reference):
    for case in reference["bounds"]["SW"]:
        given = {key: value for key, value in case["params"].items() if not key.startswith("N_")}
        for name, expected in case["bounds"].items():
            check(name, {**given, "N": case["params"][f"N_gamma_{1 / formula(name).radius}"]}, expected)


def test_reference_committee_bounds(reference):
    for case in reference["bounds"]["BC"]:
        given = {key.removesuffix("s"): value for key, value in case["params"].items()}
        for name, expected in case["bounds"].items():
            check(name, given, expected)


def test_reference_least_sizes_on_a_space(reference):
    (case,) = reference["probabilities"]
    space = FiniteSpace.from_matrix(case["distance"])
    for name, least in case["least_m_bound_below_1_for_some_gamma_lt_D"].items():
        assert least_sample_size(name, 1, space=space, C=2, gamma="2.999999", delta=case["delta"]) == least


def test_combination_bounds_and_zhang_against_arb():
    with ctx.workprec(1000):
        fixed = arb(7 * 1000 * 40).log()
        uniform = fixed + arb(2**2 * 3 * 5).log()
        expected = {
            "combination-fixed-zero": 2 * fixed / arb(2).log() / 5000,
            "combination-uniform-zero": 2 * uniform / arb(2).log() / 5000,
            "combination-fixed-agnostic": arb(1) / 8 + (8 * fixed / 5000).sqrt(),
            "combination-uniform-agnostic": arb(1) / 8 + (8 * uniform / 5000).sqrt(),
        }
        for name, truth in expected.items():
            error = "1/8" if "agnostic" in name else 0
            value = bound(name, digits=200, m=5000, N="7,1000", gamma="1/3,1/5", delta=0.05, error=error)
            assert arb(str(value.lower)) < truth < arb(str(value.upper))
        value = bound("zhang-cover", m=10, R=2, eps="3/10")
        assert arb(str(value.lower)) < 1600 * arb(581).log() / arb(2).log() < arb(str(value.upper))


def test_a_rational_value_is_exact_and_is_not_below_itself():
    given = {"N": [3], "delta": "3/4"}  # log2(3) + log2(8/3) = 3
    value = bound("combination-fixed-zero", m=12, **given)
    assert value.lower == value.upper == Decimal("0.5")
    assert least_sample_size("combination-fixed-zero", 0.5, **given) == 13


def test_vacuous_bounds_are_called_so():
    assert bound("width-zero", **{**WIDTH, "m": 57}).vacuous
    assert not bound("width-zero", **{**WIDTH, "m": 58}).vacuous
    assert bound("width-agnostic", **WIDTH, error=0.3).vacuous


def test_k_repeats_a_single_margin():
    repeated = bound("committee-uniform-zero", **{**COMMITTEE, "gamma": 0.5}, k=3)
    assert repeated.upper == bound("committee-uniform-zero", **{**COMMITTEE, "gamma": [0.5] * 3}).upper


def test_huge_values():
    value = bound("class-cover", C=2, D=10, alpha=9, N="10^9")
    assert value.lower == value.upper == Decimal("1e2000000000")
    assert bound("cell-zero", **{**WIDTH, "m": "10^400"}).upper.adjusted() == -400


def test_a_space_with_irrational_distances_supplies_d_and_n():
    square = FiniteSpace.from_points([(0, 0), (0, 1), (1, 0), (1, 1)])
    from_space = bound("cell-zero", space=square, m=100, C=2, gamma="sqrt(2)", delta=0.1)
    assert from_space.cover == (4, 4)
    assert from_space.upper == bound("cell-zero", m=100, C=2, D="sqrt(2)", gamma=1, delta=0.1, N=4).upper


def test_d_may_be_given_beside_a_space_unless_it_is_too_small():
    given = {"space": FiniteSpace.from_points([0, 1, 3], metric="l1"), "m": 9, "C": 2, "gamma": 1, "delta": 0.1}
    assert bound("width-zero", **given, D=3).upper == bound("width-zero", **given).upper
    with pytest.raises(InputError, match="has diameter 3"):
        bound("width-zero", **given, D=2)


@pytest.mark.parametrize("name", [name for name in NAMES if formula(name).kind != "cover"])
def test_estimates_follow_the_formula_and_the_bound_falls_with_m(name):
    given = {"m": 3, "C": 3, "D": 2, "R": 2, "delta": 0.1, "gamma": 0.3, "N": 5}
    if not formula(name).is_about_a_space:
        given |= {"gamma": [0.3, 0.7], "N": [5, 6]}
    given = {key: given[key] for key in formula(name).parameters}
    assert formula(name).estimate({**given, "k": 2}) == pytest.approx(float(bound(name, **given).upper))
    values = [bound(name, **{**given, "m": m}).upper for m in (1, 2, 3, 4, 100)]
    assert values == sorted(values, reverse=True)


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("width-zero", {**WIDTH, "gamma": Fraction(3, 2)}, "gamma = 3/2 and D = 1: no width exceeds the diameter"),
        ("cell-zero", {**WIDTH, "gamma": 0}, "0 < gamma <= D"),
        ("width-zero", {**WIDTH, "delta": 1}, "0 < delta < 1"),
        ("width-zero", {**WIDTH, "C": 1}, "C >= 2"),
        ("width-zero", {**WIDTH, "m": 1.5}, "whole number"),
        ("width-zero", {**WIDTH, "m": "many"}, "not a number"),
        ("width-zero", {**WIDTH, "m": "1/0"}, "not a number"),
        ("width-zero", {**WIDTH, "error": 0.1}, "use an agnostic bound"),
        ("width-agnostic", {**WIDTH, "error": 2}, "from 0 to 1"),
        ("width-zero", {**WIDTH, "R": 1}, "no parameter R"),
        ("width-zero", {"m": 5}, "needs C, the number of classes"),
        ("width-zero", {**WIDTH, "D": "exp(10^20)"}, "more than 1,000 digits"),
        ("committee-fixed-zero", {**COMMITTEE, "k": 3}, "2 values for 3"),
        ("width-zro", WIDTH, "did you mean width-zero"),
        ("committee-uniform-zero", {**COMMITTEE, "gamma": [1, 16]}, "margins up to 1"),
        ("committee-fixed-zero", {**COMMITTEE, "R": 0.5}, "use R = 1"),
        ("combination-uniform-zero", {"m": 9, "N": 1, "gamma": 16, "delta": 0.5}, "margins up to 1"),
        ("combination-uniform-zero", {"m": 9, "N": "1,2,3", "gamma": "1,1", "delta": 0.5}, "2 values for 3"),
    ],
)
def test_parameters_outside_the_range_are_refused(name, parameters, message):
    with pytest.raises(InputError, match=message):
        bound(name, **parameters)


def test_a_target_at_or_under_the_error_is_refused():
    with pytest.raises(InputError, match="above 1/10 for every m"):
        least_sample_size("cell-agnostic", 0.1, C=2, D=1, gamma=1, delta=0.1, N=2, error=0.1)
