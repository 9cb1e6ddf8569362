"""The methods of the search, in the order in which they are tried."""

from __future__ import annotations

from collections.abc import Callable

from proofs_check.kernel.terms import Term
from proofs_check.prover.structured.proofs import Proof
from proofs_check.prover.structured.tactics import (
    chaining,
    congruence,
    exchanging,
    existence,
    hypotheses,
    lifting,
    parts,
    quantifiers,
    ranges,
    simplifying,
    substitution,
)
from proofs_check.prover.structured.tactics.analysis import aligning, bounding, evaluating, expanding
from proofs_check.prover.structured.tactics.extremes import metrics, points, suprema
from proofs_check.prover.structured.tactics.inequalities import cauchy_schwarz, convexity, multipliers
from proofs_check.prover.structured.tactics.probability import (
    events,
    inclusions,
    independence,
    moments,
    tails,
    variances,
)
from proofs_check.prover.structured.tactics.tactic import Tactic
from proofs_check.prover.structured.tactics.vectors import extremes as quadratics
from proofs_check.prover.structured.tactics.vectors import information, jensen, norms, telescoping
from proofs_check.prover.structured.tactics.vectors import tactics as vectors

#: Each is called once on each outer part of a goal and of the facts that bear on it, and adds cheap facts about it.
FACTS: tuple[Callable[[Proof, Term], object], ...] = (
    parts.describe,
    evaluating.describe,
    bounding.describe,
    vectors.describe,
    metrics.describe,
)

TACTICS: tuple[Tactic, ...] = (
    evaluating.SUBSTITUTE,
    bounding.BOUND_EXPLICIT,
    evaluating.TAILS,
    bounding.BEFORE_THE_LIMIT,
    aligning.REFINE,
    aligning.SPLIT,
    aligning.CELLS,
    expanding.EXPAND,
    chaining.BRANCH,
    vectors.CLEARING,
    vectors.EXTENSION,
    vectors.DEFINITENESS,
    vectors.BOTH_SIGNS,
    vectors.GRAM,
    vectors.SQUARING,
    norms.BOUNDS,
    norms.SUMMANDS,
    points.NAMED_POINTS,
    congruence.STRIP,
    suprema.ISOLATE,
    quadratics.CLOSED_FORMS,
    events.UNION_BOUND,
    events.GIVEN_EVENT,
    variances.CHEBYSHEV,
    telescoping.TELESCOPE,
    jensen.VARIANCES,
    jensen.JENSEN,
    lifting.LIFT,
    inclusions.INCLUSION,
    vectors.GRAM_OF_MEANS,
    vectors.COORDINATES,
    vectors.INSIDE,
    information.DIVERGENCE,
    tails.TAILS,
    independence.INDEPENDENCE,
    moments.VALUES,
    moments.MEMBERS,
    tails.MOMENTS,
    substitution.UNFOLD,
    cauchy_schwarz.SECOND_MOMENT,
    simplifying.CONDITIONS,
    exchanging.TRANSPOSED,
    ranges.ALIGN,
    events.COUNTING,
    simplifying.FILTERS,
    ranges.EXTEND,
    convexity.ROOTS,
    convexity.TANGENTS,
    lifting.LIFT_WITH_REST,
    hypotheses.SUM_UP,
    hypotheses.TAKE_MEANS,
    events.COVER,
    events.INTERSECTION,
    exchanging.NESTED,
    exchanging.EXCHANGE,
    multipliers.MULTIPLIERS,
    congruence.PAIR,
    simplifying.CONSTANTS,
    simplifying.LOGARITHMS,
    simplifying.MEANS,
    aligning.ALIGN,
    bounding.BOUND,
    quantifiers.CONTRADICT,
    independence.TOWER,
    events.VENN,
    substitution.ESTIMATE,
    convexity.JENSEN,
    cauchy_schwarz.CAUCHY_SCHWARZ,
    convexity.FIRST_ORDER,
    suprema.AVERAGE,
    suprema.FIXED_POINT,
    suprema.UNWRAP,
    hypotheses.PRODUCTS,
    chaining.CHAIN,
    hypotheses.SIGNS,
    congruence.PAIR_WITH_FACTS,
    ranges.PICK,
    chaining.CASES,
    telescoping.UNROLL,
    vectors.IMAGES,
    chaining.DEEP,
    chaining.INDUCTION,
)

#: Each is given a term whose parts have values, and tries to show that the term has one.
EXISTENCE: tuple[Callable[[Proof, Term], object], ...] = (
    existence.by_scalar_domain,
    existence.is_finite,
    existence.by_twin,
    existence.as_combination,
    existence.by_parts,
    exchanging.is_termwise,
    independence.has_variance,
    independence.is_product,
    existence.as_term_of,
    quadratics.is_solved,
    points.leaves_a_value,
    suprema.is_bounded,
    evaluating.converges,
    bounding.is_between,
    existence.is_dominated,
)
