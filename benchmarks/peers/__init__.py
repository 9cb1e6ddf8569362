"""The tools that a theorist might try in place of exactwidth, each driven as a competent user would drive it.

A peer takes a claim and its seconds, and answers "proved", "refuted" or "unknown". It raises NotImplementedError for a
claim that it cannot express.
"""

from collections.abc import Callable
from importlib import import_module

from proofs_check.kernel.terms import Claim

PEERS = {
    "z3": "peers.z3_solver",
    "cvc5": "peers.cvc5_solver",
    "sympy": "peers.computer_algebra",
    "hypothesis": "peers.random_testing",
    "pepit": "peers.performance_estimation",
}


def load_peer(name: str) -> Callable[[Claim, float], str]:
    """Import one peer alone, so that the others' libraries do not count towards its memory."""
    decide: Callable[[Claim, float], str] = import_module(PEERS[name]).decide
    return decide
