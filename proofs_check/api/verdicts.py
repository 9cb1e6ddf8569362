"""Deciding claims that are already terms, and the results."""

from proofs_check import verification
from proofs_check.algebra.answers import Answer
from proofs_check.explanation import explain, explain_in_latex
from proofs_check.proving import REPAIR_SHARE
from proofs_check.results import Result, Sides, Values
from proofs_check.runtime import worker
from proofs_check.runtime.decide import decide
from proofs_check.runtime.worker import time_limit
