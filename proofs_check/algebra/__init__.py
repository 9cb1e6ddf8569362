"""What is true, once a claim is in doubt: simpler forms, solutions, best constants, optima, rates and repairs.

SymPy and numerics only propose. Each result is confirmed by the prover, or is labelled as unproved.
"""

from proofs_check.algebra.answers import Interval, Repair, Sharpening, Simplification, Solution
from proofs_check.algebra.deriving.answers import Optimum, Unrolling
from proofs_check.algebra.questions import maximise, minimise, repair, sharpen, simplify, solve, unroll

__all__ = [
    "Interval",
    "Optimum",
    "Repair",
    "Sharpening",
    "Simplification",
    "Solution",
    "Unrolling",
    "maximise",
    "minimise",
    "repair",
    "sharpen",
    "simplify",
    "solve",
    "unroll",
]
