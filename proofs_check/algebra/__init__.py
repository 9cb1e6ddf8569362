"""What is true, once a claim is in doubt: simpler forms, solutions, best constants and repairs.

SymPy and numerics only propose. Each result is confirmed by the prover, or is labelled as unproved.
"""

from proofs_check.algebra.answers import Interval, Repair, Sharpening, Simplification, Solution
from proofs_check.algebra.questions import repair, sharpen, simplify, solve

__all__ = ["Interval", "Repair", "Sharpening", "Simplification", "Solution", "repair", "sharpen", "simplify", "solve"]
