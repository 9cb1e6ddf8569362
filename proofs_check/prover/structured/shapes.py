"""Reading a goal: its parts, and the linear combinations that it is made of."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeGuard

from proofs_check.expressions.building import add, div, mul, neg, sub
from proofs_check.kernel.functions import ARITY
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.forms import Forms
from proofs_check.kernel.logic.statements import ONE, ZERO, op
from proofs_check.kernel.logic.syntax import remembered
from proofs_check.kernel.polynomials import Poly
from proofs_check.kernel.terms import (
    CONNECTIVES,
    Bind,
    Call,
    Compare,
    Entry,
    Num,
    Op,
    Term,
    Var,
    children,
    map_children,
)

#: Pairs (coefficient, leaf), and the rest.
Combination = tuple[list[tuple[Term, Term]], Term]


def is_link(term: Term) -> TypeGuard[Compare]:
    return isinstance(term, Compare) and len(term.relations) == 1


def is_about_existence(statement: Term) -> TypeGuard[Compare]:
    """Whether it is a duty of the kernel's that only asks for a term to have a value."""
    return is_link(statement) and statement.sides[0] is statement.sides[1]


def power_condition(statement: Term) -> tuple[Term, Term] | None:
    """The base and the exponent, if this is the kernel's condition for a power to have a value."""
    match statement:
        case Op("or", (Compare((base, st.ZERO), (">",)), Op("and", (_, Compare((exponent, _), _))), Op("and"))):
            return base, exponent
    return None


def is_op(term: Term, *names: str) -> TypeGuard[Op]:
    return isinstance(term, Op) and term.name in names


def is_binder(term: Term, *kinds: str) -> TypeGuard[Bind]:
    return isinstance(term, Bind) and term.kind in kinds


def is_aggregate(term: Term) -> bool:
    """Whether the term is a binder, an average or a size."""
    return isinstance(term, Bind) or is_op(term, "size", *st.AVERAGES)


def is_arithmetic(term: Term) -> bool:
    return isinstance(term, Num | Compare) or (
        isinstance(term, Op) and (term.name in ARITY or term.name in CONNECTIVES)
    )


def head(term: Term) -> tuple[object, ...]:
    """What two terms must share to be the same function of different arguments."""
    name = term.kind if isinstance(term, Bind) else term.name if isinstance(term, Op | Call | Entry) else None
    return type(term), name, 0 if isinstance(term, Bind) else len(children(term))


def rising(link: Compare) -> tuple[Term, str, Term]:
    """The sides and the relation, turned round if that is > or >=."""
    (left, right), (relation,) = link.sides, link.relations
    return (right, relation.replace(">", "<"), left) if ">" in relation else (left, relation, right)


def outer_parts(term: Term) -> Iterator[Term]:
    """The term and its parts, down to the aggregates but not into them."""
    yield term
    for child in () if is_aggregate(term) else children(term):
        yield from outer_parts(child)


@remembered
def unknowns(forms: Forms, term: Term) -> frozenset[Poly]:
    """The forms of the largest parts that are not arithmetic."""
    if is_arithmetic(term):
        return frozenset().union(*(unknowns(forms, child) for child in children(term)))
    p = forms.form(term)
    return frozenset(Poly([(((a, 1),), 1)]) for a in p.atoms)


def replaced(term: Term, change: Callable[[Term], Term | None]) -> Term:
    """With each largest outer part changed for which `change` gives a term."""
    if (new := change(term)) is not None:
        return new
    if is_aggregate(term):
        return term
    result = map_children(term, lambda child: replaced(child, change))
    return term if all(a is b for a, b in zip(children(result), children(term), strict=True)) else result


def as_functional(term: Term) -> Term:
    """A probability, a variance or a size as the expectation or sum that it is."""
    if is_op(term, "size"):
        return Bind("sum", "x", term.args[0], ONE)
    while (meaning := st.unfolded(term)) is not None:
        term = meaning
    return term


def combination(term: Term, is_leaf: Callable[[Term], bool]) -> Combination:
    """The term as it is written: a sum of multiples of leaves, and a rest. A product of two keeps its second."""
    if is_leaf(term):
        return [(ONE, term)], ZERO
    match term:
        case Op("prob" | "variance" | "covariance" | "expect" | "size") if (meaning := as_functional(term)) is not term:
            if (found := combination(meaning, is_leaf))[0]:
                return found
        case Op("+" | "-" as name, (a, b)):
            (left, rest), (right, other) = combination(a, is_leaf), combination(b, is_leaf)
            if left or right:
                signed = right if name == "+" else [(neg(c), leaf) for c, leaf in right]
                return left + signed, (add if name == "+" else sub)(rest, other)
        case Op("neg", (a,)):
            return _scaled(combination(a, is_leaf), neg) or ([], term)
        case Op("*", (a, b)):
            second = _scaled(combination(b, is_leaf), lambda c: mul(a, c))
            return second or _scaled(combination(a, is_leaf), lambda c: mul(c, b)) or ([], term)
        case Op("/", (a, b)):
            return _scaled(combination(a, is_leaf), lambda c: div(c, b)) or ([], term)
    return [], term


def _scaled(found: Combination, scale: Callable[[Term], Term]) -> Combination | None:
    pairs, rest = found
    return ([(scale(c), leaf) for c, leaf in pairs], rest if rest == ZERO else scale(rest)) if pairs else None


def leaves(term: Term, is_leaf: Callable[[Term], bool]) -> list[Term]:
    return [leaf for _, leaf in combination(term, is_leaf)[0]]


def frame(forms: Forms, functional: Term) -> object:
    """What is the same for two applications of one functional, filters apart."""
    if isinstance(functional, Bind):
        return functional.kind, forms.form(functional.domain)
    return tuple(map(forms.form, children(functional)[1:]))


def body_at(forms: Forms, functional: Term, model: Term) -> Term:
    """The body with its filter worked in, in the variable of another application of the same functional."""
    if not (isinstance(functional, Bind) and isinstance(model, Bind)):
        return st.body_of(functional)
    body = functional.body if functional.condition is None else op("if", functional.condition, functional.body, ZERO)
    return forms.put(body, functional.variable, Var(model.variable))


def exponent_of(term: Term) -> Term | None:
    match term:
        case Op("exp", (u,)) | Op("^", (Op("e"), u)):
            return u
    return None


def as_exponential(term: Term) -> Term:
    return op("exp", term.args[1]) if is_op(term, "^") and term.args[0] == Op("e") else term


def with_part(forms: Forms, term: Term, old: Term, new: Term) -> Term:
    """With `new` for each outer part that has the head and the form of `old`."""
    return replaced(term, lambda part: new if head(part) == head(old) and forms.form(part) == forms.form(old) else None)
