"""The laws, a module for each subject. Importing a module registers its laws."""

from proofs_check.kernel.logic.laws import (
    convexity,
    distributions,
    extremes,
    functionals,
    gradients,
    integrals,
    limits,
    matrices,
    probability,
    reasoning,
    series,
    sums,
    taylor,
    vectors,
)
from proofs_check.kernel.logic.laws.registry import LAWS

__all__ = [
    "LAWS",
    "convexity",
    "distributions",
    "extremes",
    "functionals",
    "gradients",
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
