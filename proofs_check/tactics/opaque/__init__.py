"""The methods for a goal with a sum, a sequence or an unknown function, in the order in which it tries them."""

from proofs_check.search.goals import Tactic
from proofs_check.tactics import cases, equations, induction, integers, signs
from proofs_check.tactics.opaque import binomial_sums, sums, unknowns

TACTICS: list[tuple[Tactic, float]] = [
    (equations.substitute_equation, 1),
    (signs.expand_around_bounds, 1),
    (cases.open_maxima, 1),
    (cases.open_binomials, 1),
    (integers.name_floors, 1),
    (binomial_sums.pascal, 1),
    (unknowns.name_unknowns, 1),
    (induction.over_ranges, 1),
    (sums.term_by_term, 1),
    (binomial_sums.binomial_theorem, 1),
    (sums.closed_form, 1),
    (sums.compare_with_integral, 1),
    (equations.both_directions, 1.5),
    (induction.with_hypothesis, 2),
]
