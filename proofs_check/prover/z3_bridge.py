"""The last resort: Z3's exact nonlinear arithmetic on a goal that has stalled. A proof that uses it has no certificate.

Logs, exponentials and other functions are free numbers here, apart from their signs.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from proofs_check.kernel.atoms import guards
from proofs_check.kernel.polynomials import Atom, Poly, Rational, lift
from proofs_check.kernel.signs import ANY, NEGATIVE, NULL, POSITIVE, Sign
from proofs_check.prover.context.constants import estimate, positive_constant
from proofs_check.prover.context.shapes import all_atoms, is_algebraic, is_constant
from proofs_check.prover.engine.goals import Goal, Step

_MAX_EXPONENT = 40


def ask_z3(goal: Goal, seconds: float) -> Iterator[Step]:
    exponents = [
        e for p in goal.terms for q in (p, *(x for a in all_atoms(p) for x in a.args)) for m, _ in q for _, e in m
    ]
    if not is_algebraic(goal.p) or any(max(abs(e.numerator), e.denominator) > _MAX_EXPONENT for e in exponents):
        return
    import z3

    problem = _Problem(z3, goal)
    for h, sign in (*guards(goal.p), *goal.facts, (goal.p, ANY ^ goal.sign)):
        problem.constraints.append(problem.has_sign(h, sign))
    solver = z3.Solver(ctx=problem.context) if problem.has_integers else z3.SolverFor("QF_NRA", ctx=problem.context)
    solver.set("timeout", max(int(1000 * seconds), 1))
    solver.add(*problem.constraints)
    if solver.check() == z3.unsat:
        yield Step("ask Z3", [], [], lambda w: w.grant(goal.p, goal.sign))


class _Problem:
    def __init__(self, z3: Any, goal: Goal) -> None:
        self.z3, self.goal, self.context = z3, goal, z3.Context()
        self.constraints: list[Any] = []
        self.values: dict[tuple[Atom, int], Any] = {}
        self.has_integers = False

    def has_sign(self, p: Poly, sign: Sign) -> Any:
        value = self.value(p)
        cases = {NEGATIVE: value < 0, NULL: value == 0, POSITIVE: value > 0}
        return self.z3.Or(*(case for bit, case in cases.items() if bit & sign))

    def value(self, p: Poly) -> Any:
        result = self._number(0)
        for monomial, c in p:
            product = self._number(c)
            for factor, e in monomial:
                root = self._root(factor, e.denominator)
                for _ in range(abs(e.numerator)):
                    product = product * root if e > 0 else product / root  # The guards exclude a zero divisor.
            result = result + product
        return result

    def _number(self, c: Rational) -> Any:
        return self.z3.RealVal(str(c), self.context)

    def _root(self, factor: Atom, index: int) -> Any:
        if (factor, index) not in self.values:
            unknown = self.values[factor, index] = self.z3.Real(f"x{len(self.values)}", self.context)
            if index > 1:
                self.constraints += [unknown >= 0, self.z3.Product([unknown] * index) == self._root(factor, 1)]
            elif factor.kind == "base":
                self.values[factor, index] = self.value(factor.args[0])
            elif factor.kind == "integer":
                self.has_integers = True
                self.values[factor, index] = self.z3.ToReal(self.z3.Int(f"n{len(self.values)}", self.context))
            elif factor.kind != "real":
                self._bound(factor)
        return self.values[factor, index]

    def _bound(self, factor: Atom) -> None:
        """Only what the kernel itself knows or encloses goes to the solver."""
        here = lift(factor)
        self.constraints.append(self.has_sign(here, self.goal.region.scope.known(here)))
        if is_constant(here) and (guess := estimate(here)) is not None:
            near, width = guess.limit_denominator(10**12), Fraction(1, 10**12)
            for gap in (here - near + width, near + width - here):
                if positive_constant(gap):
                    self.constraints.append(self.has_sign(gap, POSITIVE))
