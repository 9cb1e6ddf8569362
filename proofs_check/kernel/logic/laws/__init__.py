"""The laws, a module for each subject. Importing a module registers its laws."""

from proofs_check.kernel.logic.laws import (
    convexity,
    extremes,
    functionals,
    matrices,
    probability,
    reasoning,
    sums,
    vectors,
)
from proofs_check.kernel.logic.laws.analysis import distributions, integrals, limits, series, taylor
from proofs_check.kernel.logic.laws.registry import LAWS

__all__ = [
    "LAWS",
    "convexity",
    "distributions",
    "extremes",
    "functionals",
    "integrals",
    "limits",
    "matrices",
    "probability",
    "reasoning",
    "series",
    "sums",
    "taylor",
    "vectors",
]
