"""What it takes for a term to have a value, and which values a claim may take for granted."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic import symbols
from proofs_check.kernel.logic.forms import Forms, is_determined
from proofs_check.kernel.logic.linear_algebra import linear_guards
from proofs_check.kernel.logic.statements import ONE, ZERO, Place, both, compare, defined, either, op, whole
from proofs_check.kernel.logic.syntax import remembered
from proofs_check.kernel.terms import Bind, Call, Entry, Op, Term, Var, children, free_variables, substitute, subterms

_TOTAL_NAMES = (
    "+ - * neg e pi exp ceil floor abs min max sinh cosh tanh sin cos arctan erf sign and or not if given occurs"
    " distributed rademacher law vector_law infinity reals integers vectors matrices listed union intersection"
    " difference in subset between measure towards from_above from_below along_integers at"
)
_TOTAL = frozenset(_TOTAL_NAMES.split())


def parts(term: Term) -> Iterator[tuple[Place | None, Term, bool]]:
    """Each part that must have a value, where it must, and whether it has one there whenever the term has.

    An integrand may have no value on a null set, so nothing is learned of it.
    """
    match term:
        case Op("and" | "or" as name, (first, *others)):
            yield None, first, True
            rest = (both if name == "and" else either)(*others)
            yield Place(condition=first if name == "and" else st.negation(first)), rest, True
        case Op("if", (condition, yes, no)):
            yield None, condition, True
            yield Place(condition=condition), yes, True
            yield Place(condition=st.negation(condition)), no, True
        case Op("expect", (body, *given)):
            yield from ((None, each, True) for each in given)
            yield st.OUTCOME, body, not given
        case Op("distributed", args):
            yield from ((st.OUTCOME, each, True) for each in args)
        case Bind("integral", x, domain, body) if x in free_variables(domain):  # Its ends would be captured.
            y = x + "_" * max(map(len, free_variables(domain, body)))
            yield from parts(Bind("integral", y, domain, substitute(body, {x: Var(y)})))
        case Bind(kind, _, domain, body):
            yield None, domain, True
            oriented = isinstance(domain, Op) and domain.name == "between" and not any(map(st.is_infinite, domain.args))
            for backwards in () if kind in ("limit", "derivative") else (False, True) if oriented else (False,):
                place, kept = st.points(term, backwards)
                part = body if kept is None else st.implies(kept, defined(body))
                yield place, part, kind not in ("expect", "integral")
        case _:
            yield from ((None, child, True) for child in children(term))


def _nonzero(term: Term) -> list[Term]:
    factors = term.args if isinstance(term, Op) and term.name == "*" else ()
    return [*(fact for factor in factors for fact in _nonzero(factor)), compare(term, "!=", ZERO)]


def guards(forms: Forms, term: Term) -> list[Term] | None:
    """Statements that hold just if the term has a value, given that its parts have. None if there are none so plain."""
    match term:
        case Entry(_, index):
            return [whole(index)]
        case Bind("all" | "any" | "set"):
            return []
        case Bind("sum" | "prod", _, domain) if not st.is_series(term):
            return [defined(op("size", domain))]
        case Bind():
            return None
        case Op("range", ends):
            return [whole(end) for end in ends if not st.is_infinite(end)]
        case Op("size", (domain,)):
            return [] if _is_plainly_finite(domain) else None
        case Op("/", (_, b)):
            return _nonzero(b)
        case Op("ln" | "log2" | "log10" | "sqrt" as name, (a,)):
            return [compare(a, ">=" if name == "sqrt" else ">", ZERO)]
        case Op("^", (a, b)):
            return _power_guards(forms, a, b)
        case Op("factorial" | "binomial", args):
            return [*map(whole, args), compare(args[0], ">=", ZERO)]
        case Op("bernoulli", (p,)):
            return [compare(p, ">=", ZERO), compare(p, "<=", ONE)]
        case Op(name, _) if name not in _TOTAL:
            return linear_guards(term)
    return []


@remembered
def is_total(forms: Forms, term: Term) -> bool:
    """Whether the term has a value whatever the facts are."""
    if isinstance(term, Entry):
        return is_total(forms, term.index) and symbols.is_whole(forms.form(term.index))
    if isinstance(term, Op) and term.name == "range":
        return all(st.is_infinite(end) or is_total(forms, Entry("", end)) for end in term.args)
    is_sum = isinstance(term, Bind) and term.kind in ("sum", "prod") and _is_plainly_finite(term.domain)
    is_chance = isinstance(term, Op) and term.name == "prob" and len(term.args) == 1
    plain = is_sum or is_chance or guards(forms, term) == []
    return plain and all(is_total(forms, child) for child in children(forms.standard(term)))


def _power_guards(forms: Forms, a: Term, b: Term) -> list[Term] | None:
    q = forms.form(b).number
    if forms.sort(a) != "number":
        has_power = either(compare(b, ">=", ZERO), compare(op("determinant", a), "!=", ZERO))
        return [] if type(q) is int and q >= 0 else [whole(b), has_power]
    if q is None:
        at_zero = both(compare(a, "==", ZERO), compare(b, ">=", ZERO))
        return [either(compare(a, ">", ZERO), at_zero, both(compare(a, "<", ZERO), whole(b)))]
    return ([] if q >= 0 else _nonzero(a)) + ([] if q.denominator == 1 else [compare(a, ">=", ZERO)])


def _is_plainly_finite(domain: Term) -> bool:
    return isinstance(domain, Op) and domain.name in ("listed", "range") and not any(map(st.is_infinite, domain.args))


def is_steady(forms: Forms, functional: Term, term: Term) -> bool:
    """Whether a part of the functional's body is the same at each of the functional's points."""
    if isinstance(functional, Bind):
        return functional.variable not in forms.names(term)
    conditions = [forms.form(each) for given in children(functional)[1:] for each in children(given)]
    if not conditions and forms.is_random(term):  # X/X has a constant form, but not a value at every outcome.
        return False
    return all(is_determined(factor, conditions) for factor in forms.form(term).atoms)


def is_assumed(forms: Forms, term: Term) -> bool:
    """Whether a claim that writes this term assumes that it exists and is finite, wherever its parts have values.

    That is so if it averages, adds up or bounds something unknown; not if it is of an explicit expression.
    """
    match term := forms.standard(term):
        case Op("size", (domain,)):
            return _is_unknown_set(domain)
        case Op("entropy" | "kl" | "total_variation", distributions):
            return all(isinstance(each, Var | Entry | Call) for each in distributions)
        case Op("expect", (body, *_)):
            return not (forms.names(body) & forms.random) <= _explicitly_random(forms) or _has_unknown(
                forms, body, None
            )
        case Bind(kind, variable, domain) if kind not in ("all", "any", "set"):
            unknown = isinstance(domain, Op) and domain.name in ("law", "vector_law", "measure")
            inside = children(term)[1:]
            return unknown or _is_unknown_set(domain) or any(_has_unknown(forms, part, variable) for part in inside)
    return False


def termwise_means(forms: Forms, mean: Term) -> Iterator[Bind]:
    """For each finite sum that a mean is linear in, the sum of its terms' means. Writing the one writes the other."""
    if not st.is_linear(mean) or (isinstance(mean, Bind) and mean.kind != "expect"):
        return
    parts, frame = [st.body_of(mean)], st.with_body(mean, ZERO)
    for part in parts:  # The list grows.
        if isinstance(part, Op) and part.name in ("+", "-", "neg", "*", "/"):
            varying = [each for each in part.args if _varies(forms, mean, each)]
            is_linear = varying == [part.args[0]] if part.name == "/" else part.name != "*" or len(varying) == 1
            parts += varying if is_linear else []
        elif isinstance(part, Bind) and st.is_finite_sum(part):
            captures = part.variable in {*forms.names(frame), getattr(mean, "variable", "")}
            if not (captures or _varies(forms, mean, st.with_body(part, ZERO))):
                yield replace(part, body=st.with_body(mean, part.body))


def _varies(forms: Forms, mean: Term, term: Term) -> bool:
    return mean.variable in forms.names(term) if isinstance(mean, Bind) else forms.is_random(term)


def _is_unknown_set(domain: Term) -> bool:
    match domain:
        case Op("union" | "intersection" as name, sets):
            others = [each for each in sets if not _is_unknown_set(each)]
            return len(others) < len(sets) and (name == "intersection" or all(map(_is_plainly_finite, others)))
        case Op("difference", (first, second)):
            return _is_unknown_set(op("union", first, second)) or _is_unknown_set(first)
        case Bind("set", _, inner):
            return _is_unknown_set(inner)
    return isinstance(domain, Var | Entry | Call)


def _has_unknown(forms: Forms, body: Term, variable: str | None) -> bool:
    """Whether an unknown function or average is applied to the variable; with None, to something random.

    An unknown sum or integral is such a function of its ends.
    """
    for node in subterms(body):
        averages = variable is not None and isinstance(node, Op) and node.name in st.AVERAGES
        is_slope = isinstance(node, Bind) and node.kind == "derivative" and is_assumed(forms, node)
        if isinstance(node, Bind) and variable in forms.names(node.domain) and is_assumed(forms, node):
            return True
        if (
            isinstance(node, Call | Entry)
            or is_slope
            or (averages and is_assumed(forms, op("expect", children(node)[0])))
        ):
            names = frozenset().union(*map(forms.names, children(node)))
            if names & forms.random if variable is None else variable in names:
                return True
    return False


def _explicitly_random(forms: Forms) -> set[str]:
    """The names whose laws the hypotheses give."""
    found: set[str] = set()
    for node in (node for h in forms.claim.given for node in subterms(h)):
        match node:
            case Op("distributed", (x, Op(name, _))) if name not in ("law", "vector_law"):
                found |= forms.names(x)
    return found
