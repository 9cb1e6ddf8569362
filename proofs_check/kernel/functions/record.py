"""What is known of one function. Its formulas are in `x` and `y`, which stand for the arguments."""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any, Literal

from proofs_check.kernel.numbers.intervals import Interval
from proofs_check.kernel.terms import Compare, Num, Op, Term, Var, substitute


@dataclass(frozen=True)
class Function:
    """A function has a `definition` by others, or an `enclosure`, or else is built into the kernel's normal form."""

    name: str
    arity: int | None = 1  # None means one or more
    latex: str = ""  # the command that stands before the argument, if there is one
    aliases: tuple[str, ...] = ()  # other names that a reader accepts
    sympy: str = ""  # without one, SymPy is given the definition
    ball: Callable[..., Any] | None = None  # on Arb's balls, from which the searches' floats come too
    domain: tuple[str, ...] = ()  # comparisons with 0
    elsewhere: str = ""  # the value outside `domain`, if this has one; it applies functions only inside their domains
    takes_integers: bool = False
    gives_integers: bool = False
    sign: Literal[">", ">=", "any"] = "any"  # of every value inside the domain
    parity: int = 0  # f(-x) = parity·f(x), unless it is 0
    inverse: str = ""  # of the branch that rises, and for an even function of that on x >= 0
    limits: tuple[str, str] = ("", "")  # at -infinity and at infinity; "" for none, and "infinity" may stand in one
    definition: str = ""
    enclosure: Callable[[Interval, int], Interval] | None = None  # to so many bits; the function is then continuous
    exact: Callable[[Fraction], Term | None] | None = None  # the value at a rational multiple of `unit`, if known
    unit: str = "1"
    derivative: str = ""
    laws: tuple[str, ...] = ()  # each a comparison of two sides, perhaps followed by `given` and a chain of them


_OPERATORS: Mapping[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}
_RELATIONS: Mapping[type, str] = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}


@cache
def formula(text: str) -> Term:
    """A record's formula, in Python's syntax with `^` for powers. It is parsed and never run.

    >>> formula("-x")
    Op(name='neg', args=(Var(name='x'),))
    """
    return _term(ast.parse(text.replace("^", "**"), mode="eval").body)


def applied(text: str, *args: Term) -> Term:
    """A record's formula at these arguments."""
    return substitute(formula(text), dict(zip("xy", args, strict=False)))


@cache
def condition(text: str) -> tuple[Term, str]:
    """The left side and the relation of a comparison with 0."""
    match formula(text):
        case Compare((left, Num(right)), (relation,)) if right == 0:
            return left, relation
    raise ValueError(f"`{text}` is no comparison with 0")


@cache
def law(text: str) -> tuple[Compare, tuple[Compare, ...]]:
    """A law's statement and its conditions. Wherever they hold, it is defined and true."""
    statement, *conditions = (
        link for part in map(formula, text.split(" given ")) if isinstance(part, Compare) for link in part.links()
    )
    return statement, tuple(conditions)


def _term(node: ast.expr) -> Term:
    match node:
        case ast.Constant(int(value)):
            return Num(Fraction(value))
        case ast.Name(name):
            return Var(name) if name in ("x", "y") else Op(name)
        case ast.UnaryOp(ast.USub(), inner):
            return Op("neg", (_term(inner),))
        case ast.BinOp(left, operator, right):
            return Op(_OPERATORS[type(operator)], (_term(left), _term(right)))
        case ast.Call(ast.Name(name), args):
            return Op(name, tuple(map(_term, args)))
        case ast.Compare(left, relations, others):
            return Compare(tuple(map(_term, (left, *others))), tuple(_RELATIONS[type(each)] for each in relations))
        case ast.IfExp(test, then, otherwise):
            return Op("if", (_term(test), _term(then), _term(otherwise)))
    raise ValueError(f"`{ast.unparse(node)}` is no formula")
