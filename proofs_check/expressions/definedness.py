"""Where an operation has a value, and what its form alone shows of that value. Both come from the records."""

from __future__ import annotations

from proofs_check.kernel.functions import FUNCTIONS
from proofs_check.kernel.functions.record import applied, condition
from proofs_check.kernel.terms import Op, Term, children


def domain(term: Term) -> list[tuple[Term, str]]:
    """Pairs (t, relation): the outermost function or division has a value if each `t relation 0`. Powers are left out.

    >>> from proofs_check.kernel.terms import Var
    >>> domain(Op("ln", (Var("a"),)))
    [(Var(name='a'), '>')]
    """
    match term:
        case Op("/", (_, divisor)):
            return [(divisor, "!=")]
        case Op(name, args) if name in FUNCTIONS:
            return [(children(applied(text, *args))[0], condition(text)[1]) for text in FUNCTIONS[name].domain]
    return []


def extends(term: Term) -> bool:
    """Whether the outermost function has values at some points outside `domain` too, as Γ has."""
    return isinstance(term, Op) and term.name in FUNCTIONS and bool(FUNCTIONS[term.name].elsewhere)


def integer_arguments(term: Term) -> tuple[Term, ...]:
    """The arguments that the outermost operation needs to be integers."""
    match term:
        case Op(name, args) if name == "range" or (name in FUNCTIONS and FUNCTIONS[name].takes_integers):
            return args
    return ()


def value_sign(term: Term) -> str:
    """How every value of the outermost function compares with 0: ">", ">=" or "any"."""
    return FUNCTIONS[term.name].sign if isinstance(term, Op) and term.name in FUNCTIONS and not extends(term) else "any"


def gives_integers(term: Term) -> bool:
    return isinstance(term, Op) and term.name in FUNCTIONS and FUNCTIONS[term.name].gives_integers
