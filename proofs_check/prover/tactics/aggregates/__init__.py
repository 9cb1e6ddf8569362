"""The methods for a goal with a sum, a sequence or an unknown function, in the order in which it tries them."""

from proofs_check.prover.engine.goals import Tactic
from proofs_check.prover.tactics.aggregates import (
    binomial_sums,
    comparisons,
    lengths,
    models,
    rewriting,
    series,
    termwise,
    unknowns,
)
from proofs_check.prover.tactics.aggregates.lengths import outside_inductions
from proofs_check.prover.tactics.algebraic import cases, equations
from proofs_check.prover.tactics.ranges import range_induction

TACTICS: list[tuple[Tactic, float]] = [
    (equations.substitute_equation, 1),
    (range_induction.at_every_index, 1),
    (binomial_sums.pascal, 1),
    (rewriting.peel_ends, 1),
    (unknowns.name_unknowns, 1),
    (models.discard_if_false, 1),
    (unknowns.settle_readings, 1),
    (lengths.before_cases, 1),
    (cases.open_maxima, 1),
    (rewriting.settle_ranges, 1),
    (outside_inductions(rewriting.sum_by_parts), 1),
    (rewriting.expand_sums, 1),
    (rewriting.cut_ranges, 1),
    (outside_inductions(binomial_sums.binomial_theorem), 1),
    (outside_inductions(termwise.term_by_term), 1),
    (unknowns.name_after_comparing, 1),
    (outside_inductions(comparisons.linearise_logs), 1),
    (outside_inductions(series.bound_tails), 1),
    (outside_inductions(series.inverse_squares), 1),
    (lengths.over_ranges, 1),
    (outside_inductions(rewriting.products_as_exponentials), 1),
    (lengths.over_indices, 1),
    (outside_inductions(termwise.unwrap), 1),
    (outside_inductions(comparisons.majorise), 1),
    (rewriting.align_ranges, 1),
    (outside_inductions(termwise.against_whole_sums), 1),
    (outside_inductions(unknowns.first_instances), 1.1),
    (unknowns.compare_indices, 1.2),
    (series.few_terms, 1.2),
    (equations.both_directions, 1.5),
]
