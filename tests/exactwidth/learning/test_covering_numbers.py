from decimal import Decimal
from fractions import Fraction

import pytest

from exactwidth.learning import bound, function_cover, sample_cover
from exactwidth.learning.covering_numbers import CoveringNumbers
from finite_spaces import FiniteSpace
from proofs_check.errors import InputError


def test_reference_covers_of_spaces(reference):
    for case in reference["graphs"].values():
        numbers, before = CoveringNumbers(FiniteSpace.from_matrix(case["distance"])), None
        for row in case["N"]:
            radius = Fraction(row["r"])
            assert numbers.solve(numbers.step(radius), 60) == (row["N"], row["N"])
            if before:
                assert numbers.solve(numbers.step(radius, below=True), 60) == (before, before)
            before = row["N"]


@pytest.mark.parametrize("index", range(8))
def test_reference_covers_of_the_function_class(reference, index):
    case = reference["function_covers"][index]
    space = FiniteSpace.from_matrix(case["distance"])
    for row in case["rows"]:
        cover = function_cover(space, case["C"], row["alpha"])
        assert cover.lower == cover.upper == len(cover.centres) == row["N_F"]
        for name, key in (("class-cover", "thm41_printed"), ("class-cover-improved", "thm41_improved")):
            if key in row:
                value = bound(name, space=space, C=case["C"], alpha=row["alpha"], digits=50)
                assert value.cover == (row["N_X_alpha_over_3"],) * 2
                assert value.lower == value.upper and Fraction(Decimal(value.upper)) == Fraction(row[key])


def test_a_cover_on_a_sample_is_strict_and_internal():
    lines = [lambda x, slope=slope: slope * x for slope in (0, 0.5, 1, 1)]
    assert sample_cover(lines, [0, 1, 2], 1).upper == 3
    cover = sample_cover(lines, [0, 1, 2], 1.001)
    assert (cover.lower, cover.centres) == (1, (lines[1],))
    assert sample_cover(lines[::2], [0, 1, 2], 1.001).upper == 2
    assert sample_cover(lines, [0], 0.1).upper == 1


def test_too_many_classifiers_names_the_limit():
    with pytest.raises(InputError, match=r"2\^20 classifiers, and the limit"):
        function_cover(FiniteSpace.from_points(range(20), metric="l1"), 2, 1)
