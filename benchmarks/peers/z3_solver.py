"""Z3 as a peer, with its default strategy."""

from fractions import Fraction

import z3

from peers.smtlib import Problem
from proofs_check.kernel.terms import Claim


def decide(claim: Claim, seconds: float) -> str:
    problem = Problem(claim, has_exp=False)
    solver = z3.Solver()
    solver.from_string(problem.text)
    answer = str(solver.check())

    def model(symbol: str) -> Fraction:
        if answer != "sat":
            raise LookupError(symbol)
        found = solver.model()
        number = next((found[name] for name in found.decls() if name.name() == symbol), z3.RealVal(0))
        return Fraction((number.approx(30) if z3.is_algebraic_value(number) else number).as_string())

    return problem.verdict(answer, model)
