"""Building and taking apart statements. A proof may rest on `negation` and `needs`, so both are exact."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from proofs_check.expressions.definedness import domain, extends
from proofs_check.kernel.analysis.ring import chained
from proofs_check.kernel.terms import (
    Bind,
    Call,
    Claim,
    Compare,
    Entry,
    Num,
    Op,
    Term,
    children,
    free_variables,
    map_children,
    rational,
    substitute,
    subterms,
)

ZERO, ONE = rational(0), rational(1)
TRUE, FALSE = Compare((ZERO, ZERO), ("==",)), Compare((ZERO, ONE), ("==",))
OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}


def op(name: str, *args: Term | Fraction | int) -> Term:
    """An operation, in which zeros and ones that do nothing are left out."""
    terms = tuple(rational(arg) if isinstance(arg, Fraction | int) else arg for arg in args)
    if (name in ("+", "-") and terms[1] == ZERO) or (name in ("*", "/", "^") and terms[1] == ONE):
        return terms[0]
    if (name, terms[0]) in (("+", ZERO), ("*", ONE)):
        return terms[1]
    return Op("neg", terms[1:]) if (name, terms[0]) == ("-", ZERO) else Op(name, terms)


def compare(left: Term, relation: str, right: Term) -> Term:
    return Compare((left, right), (relation,))


def _join(name: str, neutral: Term, absorbing: Term, statements: Iterable[Term]) -> Term:
    kept = list(dict.fromkeys(part for each in statements for part in parts(name, each) if part != neutral))
    if absorbing in kept:
        return absorbing
    return chained(name, kept) if kept else neutral


def all_of(statements: Iterable[Term]) -> Term:
    return _join("and", TRUE, FALSE, statements)


def any_of(statements: Iterable[Term]) -> Term:
    return _join("or", FALSE, TRUE, statements)


def parts(name: str, statement: Term) -> list[Term]:
    """The operands of a run of `and` or of `or`."""
    if isinstance(statement, Op) and statement.name == name:
        return [part for arg in statement.args for part in parts(name, arg)]
    return [statement]


def comparisons(*statements: Term) -> list[Compare]:
    """Every comparison of two sides that stands outside all binders."""
    return [link for part in outside_binders(*statements) if isinstance(part, Compare) for link in part.links()]


def outside_binders(*terms: Term) -> Iterator[Term]:
    """The subterms that no binder governs, innermost first."""
    for term in terms:
        yield from outside_binders(*(children(term)[:1] if isinstance(term, Bind) else children(term)))
        yield term


def negation(statement: Term) -> Term:
    """Where the statement has a value, this has the other one."""
    match statement:
        case Compare() if statement in (TRUE, FALSE):
            return FALSE if statement == TRUE else TRUE
        case Compare():
            return any_of(Compare(link.sides, (OPPOSITE[link.relations[0]],)) for link in statement.links())
        case Op("and", args):
            return any_of(map(negation, args))
        case Op("or", args):
            return all_of(map(negation, args))
        case Op("not", (inner,)):
            return inner
    return Op("not", (statement,))


def has_value(statement: Term) -> Term:
    """It holds wherever the statement is defined, whether that is true or false."""
    return Op("or", (statement, Op("not", (statement,))))


def needs(term: Term) -> list[Term]:
    """Conditions without which the term has no value, innermost first. What a guard protects is left out."""
    guarded = isinstance(term, Bind) or (isinstance(term, Op) and term.name in ("and", "or", "if"))
    found = [need for child in children(term)[: 1 if guarded else None] for need in needs(child)]
    found += [compare(part, relation, ZERO) for part, relation in domain(term) if not extends(term)]
    match term:
        case Op("^", (base, exponent)) if (power := as_fraction(exponent)) is not None:
            if power.denominator > 1:
                found.append(compare(base, ">=" if power > 0 else ">", ZERO))
            elif power < 0:
                found.append(compare(base, "!=", ZERO))
    return [need for need in dict.fromkeys(found) if free_variables(need)]


def needs_to_hold(statement: Term) -> list[Term]:
    """Conditions without which the statement is not both defined and true."""
    return list(dict.fromkeys(need for part in parts("and", statement) for need in needs(part)))


def as_fraction(term: Term) -> Fraction | None:
    """The value of a term that is written as a rational number."""
    match term:
        case Num(value):
            return value
        case Op("neg", (inner,)) if (opposite := as_fraction(inner)) is not None:
            return -opposite
        case Op("/", (top, Num(bottom))) if bottom and (above := as_fraction(top)) is not None:
            return above / bottom
    return None


def size(*terms: Term) -> int:
    return sum(1 for term in terms for _ in subterms(term))


def variables(claim: Claim) -> tuple[str, ...]:
    return free_variables(claim.conclusion, *claim.given)


def is_opaque(term: Term) -> bool:
    """Whether the term has an unknown function or sequence in it."""
    return any(isinstance(part, Call | Entry) for part in subterms(term))


def assuming(claim: Claim, *hypotheses: Term) -> Claim:
    return replace(claim, given=tuple(dict.fromkeys(h for h in (*claim.given, *hypotheses) if h != TRUE)))


def concluding(claim: Claim, conclusion: Term) -> Claim:
    return replace(claim, conclusion=conclusion)


def changed(claim: Claim, change: Callable[[Term], Term]) -> Claim:
    return replace(claim, conclusion=change(claim.conclusion), given=tuple(map(change, claim.given)))


def instance(claim: Claim, values: Mapping[str, Term]) -> Claim:
    """The claim at these values. The caller sees to it that an integer variable gets an integer."""
    claim = changed(claim, lambda term: substitute(term, values))
    return replace(claim, integers=tuple(name for name in claim.integers if name not in values))


def rewrite(term: Term, rule: Callable[[Term], Term]) -> Term:
    """Apply the rule to each subterm outside binders, innermost first."""
    return rule(term if isinstance(term, Bind) else map_children(term, lambda child: rewrite(child, rule)))


def fresh(name: str, taken: Iterable[str]) -> str:
    used = set(taken)
    return next(each for each in (name, *(f"{name}_{i}" for i in range(1, len(used) + 2))) if each not in used)
