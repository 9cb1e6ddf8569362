"""The searches share HiGHS, whose threads belong to the process. So this runs in a fresh one."""

import subprocess
import sys

SCRIPT = r"""
from proofs_check.kernel.polynomials import atom, lift
from proofs_check.notation import read_claim
from proofs_check.prover import find_proof
from proofs_check.prover.tactics.algebraic.products import _choose

claim = read_claim(r"\mathbb{E}[X] + \mathbb{E}[Y] \le 3", [r"\mathbb{E}[X] \le 1", r"2\mathbb{E}[Y] \le 4"])
x, y = (lift(atom("real", name=name)) for name in "xy")
print(find_proof(claim, 120).verdict, _choose([x, y], x * 2 + y, None))
"""


def test_a_search_beyond_scalars_leaves_the_scalar_search_its_linear_programs():
    run = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True)
    assert run.stdout == "proved [0, 1]\n"
