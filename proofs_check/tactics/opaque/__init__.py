"""The methods for a goal with a sum, a sequence or an unknown function, in the order in which it tries them."""

from proofs_check.search.goals import Tactic
from proofs_check.tactics import cases, equations, induction
from proofs_check.tactics.opaque import (
    binomial_sums,
    convexity,
    extremes,
    models,
    rewriting,
    series,
    sweeps,
    termwise,
    unknowns,
)

TACTICS: list[tuple[Tactic, float]] = [
    (equations.substitute_equation, 1),
    (sweeps.at_every_index, 1),
    (binomial_sums.pascal, 1),
    (rewriting.peel_ends, 1),
    (unknowns.name_unknowns, 1),
    (models.discard_if_false, 1),
    (unknowns.settle_readings, 1),
    (cases.open_maxima, 1),
    (rewriting.settle_ranges, 1),
    (rewriting.expand_sums, 1),
    (rewriting.cut_ranges, 1),
    (binomial_sums.binomial_theorem, 1),
    (termwise.term_by_term, 1),
    (rewriting.products_as_exponentials, 1),
    (unknowns.name_after_comparing, 1),
    (convexity.by_convexity, 1),
    (termwise.unwrap, 1),
    (extremes.attain_maxima, 1),
    (induction.over_ranges, 1),
    (series.bound_tails, 1),
    (termwise.with_multipliers, 1),
    (rewriting.shift_ranges, 1),
    (rewriting.align_ranges, 1),
    (termwise.along_the_range, 1.2),
    (series.few_terms, 1.2),
    (induction.with_hypothesis, 1.2),
    (equations.both_directions, 1.5),
]
