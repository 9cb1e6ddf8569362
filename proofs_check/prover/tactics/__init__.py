"""The proof methods, in the order in which a goal tries them.

A tactic takes a Goal and yields Steps. The number beside it multiplies the goal's cost while the tactic waits its turn,
so a larger one puts it off for longer. docs/architecture.md shows how to add one.
"""

from proofs_check.kernel.calculus import is_smooth
from proofs_check.kernel.functions import BY_LAWS
from proofs_check.kernel.signs import NONNEGATIVE, POSITIVE
from proofs_check.prover.context.shapes import atoms_of_kind, is_opaque
from proofs_check.prover.engine.goals import Goal, Tactic
from proofs_check.prover.tactics import aggregates
from proofs_check.prover.tactics.algebraic import (
    cases,
    contraposition,
    equations,
    orderings,
    products,
    quadratics,
    signs,
    squares,
    substitutions,
)
from proofs_check.prover.tactics.calculus import (
    boxes,
    function_laws,
    logarithms,
    monotone,
    tangents,
    taylor,
    turning,
    zeros,
)
from proofs_check.prover.tactics.integers import induction, rounding, stirling, whole_powers

#: For p > 0 or p >= 0, unless the next list applies.
_INEQUALITIES: list[tuple[Tactic, float]] = [
    (equations.substitute_equation, 1),
    (signs.expand_around_bounds, 1),
    (cases.open_maxima, 1),
    (cases.open_binomials, 1),
    (rounding.name_floors, 1),
    (cases.avoid_points, 1),
    (contraposition.empty_region, 1),
    (boxes.few_boxes, 1),
    (substitutions.name_even_powers, 1),
    (tangents.flatten_high_powers, 1),
    (products.linear, 1),
    (rounding.residues, 1),
    (whole_powers.round_hypotheses, 1),
    (rounding.weaken, 1),
    (substitutions.merge_variables, 1),
    (logarithms.undo_logs, 1),
    (quadratics.discriminant, 1),
    (logarithms.take_logs, 1),
    (logarithms.remove_root, 1),
    (monotone.eliminate, 1),
    (induction.by_differences, 1),
    (stirling.replace_factorials, 1),
    (rounding.list_values, 1),
    (rounding.forget_variable, 1.2),
    (turning.at_turning_points, 1.2),
    (turning.where_divisors_vanish, 1.2),
    (zeros.at_zeros, 1.2),
    (orderings.sort_variables, 1.2),
    (products.nonlinear, 1.2),
    (squares.sum_of_squares, 1.3),
    (cases.separate_factors, 1.5),
    (tangents.by_bounds, 1.5),
    (tangents.by_chords, 1.5),
    (boxes.cut_ends, 1.5),
    (turning.both_ends, 1.5),
    (contraposition.contrapose, 1.5),
    (cases.compare_bounds, 1.5),
    (zeros.at_hidden_zeros, 1.5),
    (substitutions.simplify_variable, 2),
    (tangents.by_tangents, 2),
    (induction.with_hypothesis, 2),
    (cases.by_signs, 2),
    (boxes.many_boxes, 2.5),
    (boxes.halve, 3),
    (rounding.parity, 3),
]

#: For an inequality that is smooth in its only variable.
_ONE_VARIABLE: list[tuple[Tactic, float]] = [
    (equations.substitute_equation, 1),
    (signs.expand_around_bounds, 1),
    (cases.avoid_points, 1),
    (contraposition.empty_region, 1),
    (boxes.few_boxes, 1),
    (logarithms.undo_logs, 1),
    (quadratics.discriminant, 1),
    (logarithms.take_logs, 1),
    (logarithms.remove_root, 1),
    (monotone.eliminate, 1),
    (zeros.at_zeros, 1),
    (taylor.near_tight_end, 1),
    (turning.at_turning_points, 1.1),
    (boxes.cut_ends, 1.1),
    (turning.where_divisors_vanish, 1.3),
    (cases.separate_factors, 1.5),
    (boxes.many_boxes, 1.5),
    (turning.both_ends, 1.6),
    (contraposition.contrapose, 1.6),
    (cases.compare_bounds, 1.6),
    (substitutions.simplify_variable, 1.8),
    (tangents.by_bounds, 2),
    (zeros.at_hidden_zeros, 2),
    (rounding.weaken, 2),
    (rounding.list_values, 2),
    (induction.with_hypothesis, 2.5),
    (cases.by_signs, 2.5),
    (boxes.halve, 2.5),
]

#: For p == 0 and p != 0.
_EQUATIONS: list[tuple[Tactic, float]] = [
    (equations.substitute_equation, 1),
    (cases.open_maxima, 1),
    (cases.open_binomials, 1),
    (rounding.name_floors, 1),
    (cases.avoid_points, 1),
    (equations.both_directions, 1),
    (cases.separate_factors, 1.5),
    (rounding.list_values, 1.5),
    (cases.by_signs, 2),
    (rounding.parity, 3),
]

#: For a goal with a function that is known by its record alone, besides the others.
_BY_LAWS: list[tuple[Tactic, float]] = [
    (function_laws.reduce_powers, 1),
    (function_laws.unify_arguments, 1),
    (tangents.by_closest_laws, 1),
    (function_laws.name_values, 1.1),
]


def tactics_for(goal: Goal) -> list[tuple[Tactic, float]]:
    if any(map(is_opaque, goal.terms)):
        return aggregates.TACTICS
    alone = len(goal.variables) == 1 and goal.region.variables <= goal.p.variables
    if goal.sign not in (POSITIVE, NONNEGATIVE):
        tactics = _EQUATIONS
    else:
        tactics = _ONE_VARIABLE if alone and all(is_smooth(p, goal.variables[0]) for p in goal.terms) else _INEQUALITIES
    return sorted(_BY_LAWS + tactics, key=lambda item: item[1]) if atoms_of_kind([goal.p], *BY_LAWS) else tactics
