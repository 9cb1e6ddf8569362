"""A law is a function from a context and some terms to premises and a conclusion. It refuses terms that do not fit."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from proofs_check.kernel.logic.contexts import Context
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Bind, Op, Term


@dataclass(frozen=True)
class Instance:
    """Where the premises have values and hold, the terms in `creates` have values, and the conclusion is true if it
    has a value. The kernel demands that it has one, so a law need not list the existence of what it speaks of.
    """

    premises: Sequence[Term]
    conclusion: Term
    creates: Sequence[Term] = ()


@dataclass(frozen=True)
class Law:
    """`words` name it in an explanation; a law without any is routine."""

    function: Callable[..., Instance]
    words: str

    def instance(self, context: Context, args: Sequence[Term]) -> Instance:
        code = self.function.__code__
        extra = len(args) + 1 - code.co_argcount
        require(extra == 0 or (extra > 0 and bool(code.co_flags & inspect.CO_VARARGS)), "another number of arguments")
        return self.function(context, *args)


LAWS: dict[str, Law] = {}
F = TypeVar("F", bound=Callable[..., Instance])


def law(words: str = "") -> Callable[[F], F]:
    """Register a function as the law of its name."""

    def register(function: F) -> F:
        if LAWS.setdefault(function.__name__, Law(function, words)).function is not function:
            raise ValueError(f"two laws are named {function.__name__}")
        return function

    return register


def require(condition: object, what: str) -> None:
    if not condition:
        raise Rejected(f"the law needs {what}")


def binder(context: Context, term: Term, *kinds: str) -> Bind:
    """The term as a binder of one of these kinds, with a variable that captures none of the other arguments."""
    if not isinstance(term, Bind) or term.kind not in kinds:
        raise Rejected(f"the law needs a binder of the kind {' or '.join(kinds)}")
    return context.apart(term)


def operands(term: Term, name: str) -> tuple[Term, ...]:
    if not isinstance(term, Op) or term.name != name:
        raise Rejected(f"the law needs a term of the kind {name}")
    return term.args
