"""Exact values of terms, and their digits."""

from proofs_check.kernel import evaluation
from proofs_check.kernel.evaluation import Undecided
from proofs_check.kernel.numbers import reals
from proofs_check.kernel.numbers.intervals import ZERO
from proofs_check.kernel.numbers.reals import Real
from proofs_check.numerics.simplicity import simplest_between
from proofs_check.runtime.sides import written
