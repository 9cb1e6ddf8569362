"""Sorts, records, and building terms and taking them apart."""

from proofs_check.expressions.building import summands
from proofs_check.expressions.conjunctions import conjuncts, links
from proofs_check.expressions.definedness import domain, gives_integers, integer_arguments, value_sign
from proofs_check.expressions.finite_scope import read_limits
from proofs_check.expressions.statements import (
    FALSE,
    MIRRORED,
    ONE,
    TRUE,
    ZERO,
    all_of,
    as_fraction,
    assuming,
    compare,
    is_opaque,
    needs,
    negation,
    op,
    outside_binders,
    size,
)
from proofs_check.kernel.functions import ARITY, FUNCTIONS
from proofs_check.kernel.functions.record import formula
from proofs_check.kernel.sorts import SortError, check_sorts, member_sort, sort_of
