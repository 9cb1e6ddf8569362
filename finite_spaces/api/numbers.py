"""Exact numbers and distances."""

from finite_spaces.literals import as_typed, common_denominator, counted, exact, read_number, scaled
from finite_spaces.roots import Distance, SquareRoot, exact_distance, signed_square, square_root

__all__ = [
    "Distance",
    "SquareRoot",
    "as_typed",
    "common_denominator",
    "counted",
    "exact",
    "exact_distance",
    "read_number",
    "scaled",
    "signed_square",
    "square_root",
]
