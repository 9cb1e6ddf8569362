"""The hypotheses under which a claim has a value, in the simple form in which an author would state them.

These are only suggestions. The checker works out definedness for itself.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from proofs_check.api.terms import domain, gives_integers, integer_arguments, value_sign
from proofs_check.api.text import free_names
from proofs_check.kernel.terms import Bind, Call, Claim, Compare, Entry, Num, Op, Term, Var, children, rational

_ZERO, _ONE = rational(0), rational(1)
_IMPLIED = {">": (">", ">=", "!="), ">=": (">=",), "!=": ("!=",)}


@dataclass(frozen=True)
class _Need:
    """`term relation 0`, or that the term is an "integer", under these guards and binders, outermost first."""

    term: Term
    relation: str
    binders: tuple[Bind | tuple[Term, bool], ...] = ()


def needs(claim: Claim) -> tuple[list[Term], list[str]]:
    """The hypotheses to add to the claim, and the names to declare as integers."""
    found = list(dict.fromkeys(_needs(claim.conclusion, ())))
    integers = dict.fromkeys(claim.integers, False)
    known = {fact for hypothesis in claim.given for fact in _facts(hypothesis)}
    hypotheses: dict[Term, None] = {}
    for need in found:
        if need.relation == "integer":
            bound = {binder.variable for binder in need.binders if isinstance(binder, Bind)}
            for part in _whole_parts(need.term):
                if isinstance(part, Var | Entry | Call):
                    integers.setdefault(part.name, part.name not in bound)
                else:
                    hypotheses[_guarded(Compare((part, Op("floor", (part,))), ("==",)), need)] = None
    signs = [need for need in found if need.relation != "integer"]
    if any(need.relation == "power" for need in signs):
        signs = [sign for need in signs for sign in _for_power(need, set(integers))]
    # The strongest needs of single variables come first, since they settle most of the others.
    for need in sorted(signs, key=lambda need: (bool(need.binders), len(free_names(need.term)), need.relation != ">")):
        for term, relation in _simplest(need.term, need.relation, known | _index_signs(need)):
            hypotheses[_guarded(_statement(term, relation), need)] = None
            if not need.binders:
                known |= {(term, weaker) for weaker in _IMPLIED[relation]}
    return _strongest(list(hypotheses)), [name for name, new in integers.items() if new]


def _needs(term: Term, binders: tuple[Bind | tuple[Term, bool], ...]) -> Iterator[_Need]:
    match term:
        case Bind(kind, _, over, body, condition):
            yield from _needs(over, binders)
            if kind in ("min", "max") and isinstance(over, Op) and over.name == "range":
                yield _Need(Op("-", over.args[::-1]), ">=", binders)
            if condition is not None:
                yield from _needs(condition, (*binders, replace(term, condition=None)))
            yield from _needs(body, (*binders, term))
            return
        case Op("if", (condition, then, otherwise)):
            yield from _needs(condition, binders)
            yield from _needs(then, (*binders, (condition, True)))
            yield from _needs(otherwise, (*binders, (condition, False)))
            return
        case Op("or", (first, second)):
            yield from _needs(first, binders)
            yield from _needs(second, (*binders, (first, False)))
            return
    for child in children(term):
        yield from _needs(child, binders)
    yield from (_Need(argument, "integer", binders) for argument in integer_arguments(term))
    yield from (_Need(part, relation, binders) for part, relation in domain(term))
    match term:
        case Op("^", _):
            yield _Need(term, "power", binders)
        case Op("tuples", (_, whole)) | Entry(_, whole):
            yield _Need(whole, "integer", binders)


def _for_power(need: _Need, integers: set[str]) -> list[_Need]:
    if need.relation != "power":
        return [need]
    base, exponent = children(need.term)
    integers = integers | {binder.variable for binder in need.binders if isinstance(binder, Bind)}
    whole = all(isinstance(part, Var) and part.name in integers for part in _whole_parts(exponent))
    if _has_sign(exponent, ">=", _index_signs(need)):
        return [] if whole else [replace(need, term=base, relation=">=")]
    return [replace(need, term=base, relation="!=" if whole else ">")]


def _index_signs(need: _Need) -> set[tuple[Term, str]]:
    starts = {b.variable: b.domain.args[0] for b in need.binders if isinstance(b, Bind) and isinstance(b.domain, Op)}
    return {(Var(name), sign) for name, low in starts.items() for sign in (">", ">=") if _has_sign(low, sign, set())}


def _whole_parts(term: Term) -> list[Term]:
    """Terms that make this one an integer if they are all integers."""
    match term:
        case Num(value) if value.denominator == 1:
            return []
        case _ if gives_integers(term):
            return []
        case Op("+" | "-" | "*" | "neg" | "abs" | "min" | "max" | "^", args):
            return [part for arg in args for part in _whole_parts(arg)]
    return [term]


def _has_sign(term: Term, relation: str, known: set[tuple[Term, str]]) -> bool:
    """Whether `term relation 0` plainly holds wherever the term has a value."""
    if (term, relation) in known or (relation == "!=" and _has_sign(term, ">", known)):
        return True
    match term:
        case Num(value):
            return value > 0 or relation == ">="
        case Op("e" | "pi", _):
            return True
        case _ if value_sign(term) in (">", relation):
            return True
        case Op("*" | "/" | "sqrt" | "min", args) if relation != "!=":
            return all(_has_sign(arg, relation, known) for arg in args)
        case Op("+", args) if relation != "!=":
            signs = [">" if _has_sign(arg, ">", known) else ">=" if _has_sign(arg, ">=", known) else "" for arg in args]
            return all(signs) and (relation == ">=" or ">" in signs)
        case Op("^", (base, exponent)) if relation != "!=":
            even = isinstance(exponent, Num) and exponent.value % 2 == 0
            return (even and (relation == ">=" or (base, "!=") in known)) or _has_sign(base, relation, known)
        case Op("ln" | "log2" | "log10", (Num(value),)):
            return value > 1
        case Op("-", (Num(larger), Num(smaller))):
            return larger > smaller
        case Bind("sum", _, _, body, _) if relation == ">=":
            return _has_sign(body, relation, set())
    return False


def _simplest(term: Term, relation: str, known: set[tuple[Term, str]]) -> list[tuple[Term, str]]:
    """What `term relation 0` comes to, once the factors that are known to be positive are gone."""
    if _has_sign(term, relation, known):
        return []
    match term, relation:
        case (Op("*", args), "!="):
            return [part for arg in args for part in _simplest(arg, relation, known)]
        case (Op("/" | "neg" | "abs" | "^", (first, *_)), "!="):
            return _simplest(first, relation, known)
        case (Op("abs", (inside,)), ">"):
            return _simplest(inside, "!=", known)
        case (Op("^", (inside, Num(power))), ">") if power % 2 == 0:
            return _simplest(inside, "!=", known)
        case (Op("sqrt", (inside,)), _):
            return _simplest(inside, ">", known)
        case (Op("*" | "/" as name, (left, right)), _):
            if _has_sign(right, ">", known) or (name == "/" and _has_sign(right, ">=", known)):
                return _simplest(left, relation, known)
            if _has_sign(left, ">", known):
                return _simplest(right, ">" if name == "/" else relation, known)
    return [(term, relation)]


def _statement(term: Term, relation: str) -> Term:
    match term:
        case Op("-", (Num() as constant, rest)):
            return Compare((rest, constant), (relation.replace(">", "<"),))
        case Op("-", sides):
            return Compare(sides, (relation,))
        case Op("ln" | "log2" | "log10", (argument,)):
            return Compare((argument, _ONE), (relation,))
    return Compare((term, _ZERO), (relation,))


def _guarded(statement: Term, need: _Need) -> Term:
    for binder in reversed(need.binders):
        if isinstance(binder, tuple):
            condition, holds = binder
            statement = Op("or", (Op("not", (condition,)) if holds else condition, statement))
        elif binder.variable in free_names(statement):
            statement = replace(binder, kind="all", body=statement)
    return statement


def _facts(hypothesis: Term) -> Iterator[tuple[Term, str]]:
    """The signs that a hypothesis such as `0 < a <= D` or `m >= 1` gives."""
    if not isinstance(hypothesis, Compare):
        return
    sides, relations = list(hypothesis.sides), [relation.replace("<", ">") for relation in hypothesis.relations]
    if all(relation[0] == ">" for relation in hypothesis.relations):
        sides, relations = sides[::-1], relations[::-1]
    elif not all(relation[0] == "<" for relation in hypothesis.relations):
        return
    if isinstance(least := sides[0], Num):
        for position, side in enumerate(sides[1:], 1):
            strict = least.value > 0 or ">" in relations[:position]
            yield from ((side, sign) for sign in _IMPLIED[">" if strict else ">="])


def _strongest(hypotheses: list[Term]) -> list[Term]:
    """Without `x != 0` or `x >= 0` where there is also `x > 0`; the two together become that."""
    related: dict[object, set[str]] = {}
    for hypothesis in hypotheses:
        if isinstance(hypothesis, Compare):
            related.setdefault(hypothesis.sides, set()).add(hypothesis.relations[0])
    merged: dict[Term, None] = {}
    for hypothesis in hypotheses:
        if isinstance(hypothesis, Compare) and len(signs := related[hypothesis.sides]) > 1:
            directions = {sign[0] for sign in signs} - {"!"}
            if directions in ({"<"}, {">"}):
                hypothesis = Compare(hypothesis.sides, tuple(directions))
        merged[hypothesis] = None
    # ln(ln(n)) asks for n > 0 and n > 1.
    above_one = {
        each.sides[0]
        for each in merged
        if isinstance(each, Compare) and each.sides[1] == _ONE and each.relations[0][0] == ">"
    }
    return [
        each
        for each in merged
        if not (isinstance(each, Compare) and each.sides[0] in above_one and each.sides[1] == _ZERO)
    ]
