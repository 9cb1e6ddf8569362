"""The statements that the rules are written in, and the places where a part of a term is evaluated."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

from proofs_check.kernel.terms import Bind, Compare, Num, Op, Term, Var, children, is_statement

ZERO: Term = Num(Fraction(0))
ONE: Term = Num(Fraction(1))
TWO: Term = Num(Fraction(2))
TRUE, FALSE = Compare((ZERO, ZERO), ("==",)), Compare((ZERO, ZERO), ("!=",))
REALS, INTEGERS, INFINITY = Op("reals"), Op("integers"), Op("infinity")
#: The operators that look at every outcome.
AVERAGES = ("expect", "prob", "variance", "covariance", "distributed")


def op(name: str, *args: Term) -> Op:
    return Op(name, args)


def compare(left: Term, relation: str, right: Term) -> Compare:
    return Compare((left, right), (relation,))


def negation(statement: Term) -> Term:
    return statement.args[0] if isinstance(statement, Op) and statement.name == "not" else op("not", statement)


def both(*statements: Term) -> Term:
    return Op("and", statements) if len(statements) > 1 else statements[0] if statements else TRUE


def either(*statements: Term) -> Term:
    return Op("or", statements) if len(statements) > 1 else statements[0] if statements else FALSE


def implies(condition: Term | None, statement: Term) -> Term:
    return statement if condition is None else op("or", negation(condition), statement)


def indicator(statement: Term) -> Term:
    return op("if", statement, ONE, ZERO)


def surely(statement: Term) -> Term:
    return compare(op("prob", statement), "==", ONE)


def same(left: Term, right: Term) -> Term:
    """Two values are equal, or two statements are equivalent."""
    return compare(indicator(left), "==", indicator(right)) if is_statement(left) else compare(left, "==", right)


def defined(term: Term) -> Term:
    """A fact has a value as well as being true, so this says that a value or a statement has a value."""
    return same(term, term)


def whole(term: Term) -> Term:
    return compare(op("floor", term), "==", term)


def inhabited(term: Bind) -> Term:
    """The binder ranges over something."""
    return replace(term, kind="any", body=TRUE)


def is_infinite(end: Term) -> bool:
    return end in (INFINITY, op("neg", INFINITY))


def between(low: Term, relation: str, x: Term, high: Term) -> list[Term]:
    """low < x < high or low <= x <= high, without the links to an end that is infinite on its own side."""
    lower: list[Term] = [] if low == op("neg", INFINITY) else [compare(low, relation, x)]
    return lower + ([] if high == INFINITY else [compare(x, relation, high)])


def member(x: Term, domain: Term) -> Term:
    """What it means for x to be in the set."""
    match domain:
        case Op("reals" | "vectors" | "matrices"):
            return TRUE
        case Op("integers"):
            return whole(x)
        case Op("range", (low, high)):
            return both(whole(x), *between(low, "<=", x, high))
        case Op("listed", members):
            return either(*(compare(x, "==", each) for each in members))
        case Op("union" | "intersection" as name, (first, second)):
            return (either if name == "union" else both)(member(x, first), member(x, second))
        case Op("difference", (first, second)):
            return both(member(x, first), negation(member(x, second)))
    return op("in", x, domain)


def unfolded(term: Term) -> Term | None:
    """The definition of an average in terms of `expect`. Each side has a value just where the other has."""
    match term:
        case Op("prob", (statement, *given)):
            return op("expect", indicator(statement), *given)
        case Op("variance", (x, *given)):
            return op("expect", op("^", op("-", x, op("expect", x, *given)), TWO), *given)
        case Op("covariance", (x, y, *given)):
            return op("expect", op("*", *(op("-", z, op("expect", z, *given)) for z in (x, y))), *given)
        case Op("expect", (x, Op("given", (event,)))) if is_statement(event):
            return op("/", op("expect", op("if", event, x, ZERO)), op("prob", event))
    return None


@dataclass(frozen=True)
class Place:
    """Any member of a domain; or wherever a condition holds; or, with neither, almost any outcome."""

    variable: str = ""
    domain: Term | None = None
    condition: Term | None = None

    def wrap(self, statement: Term) -> Term:
        """The statement holds at every such place."""
        if self.domain is not None:
            return Bind("all", self.variable, self.domain, statement)
        return surely(statement) if self.condition is None else implies(self.condition, statement)


OUTCOME = Place()


def unwrap(statement: Term) -> tuple[Place, Term] | None:
    """The inverse of `Place.wrap`."""
    match statement:
        case Bind("all", variable, domain, body, condition):
            return Place(variable, domain), implies(condition, body)
        case Op("or", (first, *others)):
            return Place(condition=negation(first)), either(*others)
        case Compare((Op("prob", (inner,)), right), ("==",)) if right == ONE:
            return OUTCOME, inner
    return None


def is_linear(term: Term) -> bool:
    """Whether the term is a positive linear functional of its body: a sum, a series, an integral or an expectation."""
    if isinstance(term, Bind):
        return term.kind in ("sum", "integral", "expect")
    return isinstance(term, Op) and term.name == "expect" and unfolded(term) is None


def is_series(term: Bind) -> bool:
    return isinstance(term.domain, Op) and term.domain.name == "range" and any(map(is_infinite, term.domain.args))


def is_finite_sum(term: Term) -> bool:
    return isinstance(term, Bind) and term.kind == "sum" and not is_series(term)


def body_of(term: Term) -> Term:
    """Of a binder or an expectation."""
    return term.body if isinstance(term, Bind) else children(term)[0]


def with_body(term: Term, body: Term) -> Term:
    """The same binder or expectation over another body, in which the binder's variable is captured."""
    return replace(term, body=body) if isinstance(term, Bind) else op("expect", body, *children(term)[1:])


def points(term: Bind, backwards: bool = False) -> tuple[Place, Term | None]:
    """Where a binder evaluates its body: a place, and a condition there. An integral leaves out its ends."""
    match term.domain:
        case Op("between", ends):
            low, high = ends[::-1] if backwards else ends
            inside = between(low, "<", Var(term.variable), high)
            return Place(term.variable, REALS), both(*inside) if inside else None
        case Op("vector_law"):
            return Place(term.variable, Op("vectors")), None
    over_set = term.kind not in ("expect", "integral", "limit", "derivative")
    return Place(term.variable, term.domain if over_set else REALS), term.condition


def pointwise(term: Term, statement: Term, backwards: bool = False) -> Term:
    """The statement holds wherever the binder or expectation evaluates its body."""
    if not isinstance(term, Bind):
        return surely(statement)
    place, condition = points(term, backwards)
    return place.wrap(implies(condition, statement))
