"""The figures of a counterexample say whether they are exact."""

import pytest

from exactwidth import search
from exactwidth.report.cases import Figures, case_of


@pytest.mark.parametrize(
    ("claim", "sides"), [("diam + exp(-100) <= diam", "≈1 > 1"), ("diam + 10^12 - 1 <= diam", "1.00000e12 > 1")]
)
def test_only_an_exact_side_goes_without_a_mark(claim, sides):
    result = search(claim, over="integer:1", max_points=2)
    assert dict(case_of(result, None))["sides"] == (Figures(sides),)
