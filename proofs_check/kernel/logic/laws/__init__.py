"""The laws, a module for each subject. Importing a module registers its laws."""

from proofs_check.kernel.logic.laws import extremes, functionals, probability, reasoning, sums
from proofs_check.kernel.logic.laws.registry import LAWS

__all__ = ["LAWS", "extremes", "functionals", "probability", "reasoning", "sums"]
