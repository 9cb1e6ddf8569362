"""True claims that a careless model would refute."""

from fractions import Fraction

import pytest

from proofs_check import prove
from proofs_check.deadline import Deadline
from proofs_check.kernel.logic.statements import ONE, TRUE
from proofs_check.kernel.terms import Entry, Var, rational
from proofs_check.notation import read_claim
from proofs_check.refute.models.circuits import Circuit, NoModel
from proofs_check.refute.models.refuter import ModelRefuter
from proofs_check.refute.models.shapes import Shape
from proofs_check.refute.models.spaces import Parameters
from proofs_check.runtime.explicit import ExplicitSearch, doubtful_assumption
from proofs_check.runtime.witnesses import _closed_form, _is_proved

ROUNDS = 8
ANYWHERE = "all(f(u) >= 0 for u in reals())"


@pytest.mark.parametrize(
    ("text", "given", "sorts"),
    [
        ("d(x, y) >= 1", ["x != y"], {"functions": "d:metric", "integers": "d"}),
        ("x != 0", ["f(1/x) == 1", ANYWHERE], {"functions": "f", "integers": "f"}),
        ("x != 0", ["f(1/x) == 1", "all(f(u) == 1 for u in reals())"], {"functions": "f"}),
        ("x != 2", ["any(1/(i - x) < 0 for i in 1..3)"], {}),
        ("x != 2", ["not all(1/(i - x) > 0 for i in 1..3)"], {}),
        ("x != 1", ["all(a[t*x/2] >= 0 for t in 1..infinity())"], {}),
    ],
    ids=["an integer metric", "an integer function's argument", "a defined function's", "any", "all", "an index"],
)
def test_a_model_gives_each_hypothesis_a_value_and_each_name_its_sort(text, given, sorts):
    refuter = ModelRefuter(read_claim(text, given, **sorts), Deadline.after(60), _is_proved, _closed_form)
    assert not any(refuter.run(0) for _ in range(ROUNDS))


@pytest.mark.parametrize(
    ("text", "is_undefined"),
    [
        ("sum(expect(X^2/t) for t in 1..infinity()) >= a[1]", False),
        ("sum(a[t] for t in 1..infinity()) >= a[1]", False),
        ("sum(1/t for t in 1..infinity()) >= a[1]", True),
    ],
)
def test_only_a_series_that_is_not_assumed_to_exist_makes_a_claim_undefined(text, is_undefined):
    claim = read_claim(text, ["all(a[t] >= 0 for t in 1..infinity())"])
    diverging = {Entry("a", Var("t")): read_claim("1 + 1/2^t == 0").conclusion.sides[0]}
    assert any(ExplicitSearch(claim, Deadline.after(60))._opposites(diverging)) == is_undefined


@pytest.mark.parametrize(("x", "is_admissible"), [(1, False), (2, True)])
def test_a_formula_for_a_sequence_has_values_at_integers_alone(x, is_admissible):
    claim = read_claim("sum(a[t] for t in 1..infinity()) < 0", ["a[x/2] >= 0"])
    point = {Var("x"): rational(x), Entry("a", Var("t")): ONE}
    search = ExplicitSearch(claim, Deadline.after(60))
    assert search._holds(point, TRUE) == is_admissible


@pytest.mark.parametrize(
    ("text", "is_doubtful"),
    [
        (r"\sum_{t=1}^\infty (1/t + a_t^2)", True),
        (r"\int_0^\infty (f(x)^2 - 1) dx", True),
        (r"\sum_{t=1}^\infty (1/t^2 + a_t)", False),
        (r"\sum_{t=1}^\infty a_t/t", False),
        (r"\sum_{t=1}^n (1 + a_t)", False),
        (r"\int_0^1 (e^{x^2} + f(x)) dx", False),
    ],
)
def test_an_explicit_summand_that_diverges_puts_an_assumption_in_doubt(text, is_doubtful):
    assert bool(doubtful_assumption(read_claim(f"{text} = 0", functions="f"))) == is_doubtful


def test_series_that_cannot_all_converge_prove_nothing():
    claim = r"\sum_{t=1}^\infty (1/t + a_t) \le \sum_{t=1}^\infty 1/t + \sum_{t=1}^\infty a_t"
    assert prove(claim, timeout=3).verdict != "proved"


def test_an_integer_is_not_fixed_at_a_fraction():
    with pytest.raises(NoModel):
        Parameters(Circuit(), Shape(1, 1, 1, fixed={"f()": Fraction(1, 2)})).get("f()", whole=True)
