"""Exact numbers and distances."""

from finite_spaces.literals import as_typed, common_denominator, counted, exact, read_number, scaled
from finite_spaces.roots import Distance, SquareRoot, exact_distance, signed_square, square_root
