"""The laws, a module for each subject. Importing a module registers its laws."""

from proofs_check.kernel.logic.laws import (
    distributions,
    extremes,
    functionals,
    integrals,
    limits,
    probability,
    reasoning,
    series,
    sums,
)
from proofs_check.kernel.logic.laws.registry import LAWS

__all__ = [
    "LAWS",
    "distributions",
    "extremes",
    "functionals",
    "integrals",
    "limits",
    "probability",
    "reasoning",
    "series",
    "sums",
]
