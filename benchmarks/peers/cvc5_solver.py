"""cvc5 as a peer, with its own `exp` and pi, and with tangent planes for products."""

from fractions import Fraction

import cvc5  # type: ignore[import-untyped]

from peers.smtlib import Problem
from proofs_check.kernel.terms import Claim


def decide(claim: Claim, seconds: float) -> str:
    problem = Problem(claim, has_exp=True)
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("produce-models", "true")
    solver.setOption("nl-ext-tplanes", "true")
    sorts = "IRA" if any(word in problem.text for word in ("Int", "_int")) else "RA"
    solver.setLogic(f"QF_N{sorts}{'T' if '(exp ' in problem.text or 'real.pi' in problem.text else ''}")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, problem.text, "claim")
    symbols = parser.getSymbolManager()
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, symbols)
    result = solver.checkSat()

    def model(symbol: str) -> Fraction:
        try:
            number = solver.getValue(next(term for term in symbols.getDeclaredTerms() if str(term) == symbol))
            return Fraction(number.getRealValue())
        except RuntimeError as error:
            raise LookupError(symbol) from error

    return problem.verdict("unsat" if result.isUnsat() else "sat" if result.isSat() else "unknown", model)
