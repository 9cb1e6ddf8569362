"""Naming shared parts makes a claim smaller and more general."""

from exactwidth.review.arguing.naming import named
from exactwidth.review.sampling.fitting import Samples
from proofs_check.notation import read_claim, to_plain


def with_names(text, **options):
    claim = read_claim(text, **options)
    return named(claim, (), Samples(claim, claim.given))


def test_a_part_that_is_only_carried_along_gets_a_name():
    found = with_names("2*x + exp(sin(y + 1)) <= x^2 + 1 + exp(sin(y + 1))")
    assert (to_plain(found.claim.conclusion), found.signs) == ("2*x + part_1 <= x^2 + 1 + part_1", ())


def test_a_sign_that_the_step_needs_is_left_to_be_proved():
    found = with_names("2*x*exp(sin(y + 1)) <= (x^2 + 1)*exp(sin(y + 1))")
    assert [to_plain(each) for each in (*found.claim.given, *found.signs)] == ["part_1 > 0", "exp(sin(y + 1)) > 0"]


def test_a_part_that_the_step_looks_into_stays():
    assert "part" not in to_plain(with_names("2*exp(x^2 + 1) <= exp(x^2 + 1)^2").claim.conclusion)


def test_a_part_under_a_sum_is_a_function_of_its_index():
    found = with_names("sum(exp(a[i] + 1) for i in 1..n) <= sum(exp(a[i] + 1) + 1 for i in 1..n)", integers=["n"])
    assert to_plain(found.claim.conclusion).count("part_1(i)") == 2


def test_a_name_that_a_binder_takes_is_another_name():
    found = with_names("exp(x + 1) + sum(exp(x + 1) for x in 1..2) <= exp(x + 1) + 100")
    assert "sum(exp(x + 1)" in to_plain(found.claim.conclusion)
