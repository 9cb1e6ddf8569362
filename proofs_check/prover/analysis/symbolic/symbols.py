"""Terms as SymPy expressions, whose symbols are positive where the sampled points say so."""

from __future__ import annotations

from typing import Any, TypeAlias

import sympy

from proofs_check.kernel.terms import Bind, Call, Entry, Op, Term, Var, free_variables, map_children, substitute
from proofs_check.kernel.vocabulary import OPERATORS
from proofs_check.notation.sympy_terms import from_sympy, to_sympy
from proofs_check.prover.analysis.points import Points

Expression: TypeAlias = Any


class Symbols:
    """A translation both ways. What SymPy cannot hold becomes a symbol, if the variable x does not stand in it."""

    def __init__(self, x: str, points: Points) -> None:
        self.name, self.points = x, points
        self.table: dict[Term, Expression] = {}
        self.x = self.symbol(Var(x))

    def symbol(self, term: Term) -> Expression:
        if term not in self.table:
            signs = self.points.signs(term)
            positive = 1 in signs and -1 not in signs
            self.table[term] = sympy.Symbol(f"s{len(self.table)}", **{"positive" if positive else "real": True})
        return self.table[term]

    def expression(self, term: Term) -> Expression:
        def named(part: Term) -> Term:
            foreign = isinstance(part, Bind | Call | Entry) or (isinstance(part, Op) and part.name in OPERATORS)
            if foreign and self.name in free_variables(part):
                raise ValueError("the term is not explicit")
            return Var(self.symbol(part).name) if foreign or isinstance(part, Var) else map_children(part, named)

        return to_sympy(named(term), symbols={symbol.name: symbol for symbol in self.table.values()})

    def term(self, expression: Expression) -> Term:
        return substitute(from_sympy(expression), {symbol.name: term for term, symbol in self.table.items()})

    def sign(self, expression: Expression) -> int | None:
        if expression.is_positive or expression.is_negative:
            return 1 if expression.is_positive else -1
        signs = self.points.signs(self.term(expression)) - {0}
        return signs.pop() if len(signs) == 1 else None


def flattened(expression: Expression, x: Expression) -> Expression:
    """A product in which the powers of each base are merged, and all that has x in an exponent is one `exp`."""
    expression = expression.replace(
        sympy.log, lambda u: u.exp * sympy.log(u.base) if u.is_Pow and u.base.is_positive else sympy.log(u)
    )
    expression = expression.replace(
        lambda node: node.is_Pow and node.exp.has(x), lambda node: sympy.exp(node.exp * sympy.log(node.base))
    )
    return sympy.powsimp(sympy.expand_power_base(expression), combine="exp")
