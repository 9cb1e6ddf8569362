"""The closed list of what papers leave unsaid: a quantity is positive, a count is whole, a term has a value."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from exactwidth.review.arguing.matching import Atom, Binders, names, occurrences, throughout
from proofs_check.api.terms import MIRRORED, ONE, ZERO, as_fraction, compare, links, needs, outside_binders, summands
from proofs_check.kernel.terms import Bind, Call, Claim, Compare, Num, Op, Term, Var, children, subterms

#: Of standard mathematics that is not built in, only these are known never to be negative.
_DIVERGENCE = re.compile(r"(?:KL|kl|TV|d_TV|vol|Var)(?:_|$)")


def may_be_positive(goal: Term, terms: Sequence[Term], stated: Sequence[Term], sorts: Claim) -> list[str]:
    """The names in the terms of which a proof may suppose that they are positive.

    Not those whose range the text states, nor those that the formulas treat as having either sign, as `|x|` does.
    """
    barred = {*sorts.vectors, *sorts.matrices, *sorts.sets, *sorts.events}
    barred |= {name for name in sorts.standard if not _DIVERGENCE.match(name)}
    barred |= {name for statement in stated for name in _with_stated_range(statement)}
    settled = {*stated, *(part for statement in stated for part in _guards(statement))}
    for part in (part for term in (goal, *terms) for part in subterms(term)):
        match part:
            case Op("abs" | "sign", (inner,)):
                barred |= _factors(inner)
            case Op("max" | "min", (first, second)) if ZERO in (first, second):
                barred |= _factors(first) | _factors(second)
            case Compare((left, right), _) if ZERO in (left, right) and (part is goal or part not in settled):
                barred |= {name for side in (left, right) for _, term in summands(side) for name in _factors(term)}
    return [name for name in dict.fromkeys(atom.name for atom, _ in _computed(goal, *terms)) if name not in barred]


def _guards(statement: Term) -> Iterator[Term]:
    """The comparisons in the condition under which a fact was derived, if that fixes a name, as `t = 0` does."""
    if isinstance(statement, Op) and statement.name == "or":
        yield from (part for part in statement.args[:-1] if isinstance(part, Compare) and part.relations == ("!=",))


def of_either_sign(definitions: Iterable[Term], terms: Sequence[Term]) -> set[str]:
    """The names that are defined as a difference, a logarithm or the like: their sign would be a comparison.

    And where the terms take a defined name's absolute value, or list its values, the names that it is made of.
    """
    parts = [part for term in terms for part in subterms(term) if isinstance(part, Op)]
    varying = {name for part in parts if part.name in ("abs", "sign") for name in _factors(part.args[0])}
    varying |= {name for part in parts if part.name == "or" for name in _with_stated_range(part)}
    found = set()
    for definition in definitions:
        while isinstance(definition, Bind):
            definition = definition.body
        if isinstance(definition, Compare) and isinstance(head := definition.sides[0], Atom):
            found |= {head.name} if _is_signed(body := definition.sides[1]) else set()
            found |= (
                {atom.name for atom, _ in _computed(body) if not isinstance(atom, Var)}
                if head.name in varying
                else set()
            )
    return found


def _is_signed(term: Term) -> bool:
    if isinstance(term, Bind):
        return _is_signed(term.body)
    if not isinstance(term, Op) or term.name in (*_NEVER_NEGATIVE, "exp", "sqrt"):
        return term == ZERO  # As in a positive part or an indicator.
    if term.name == "^":
        return as_fraction(term.args[1]) != 2 and _is_signed(term.args[0])
    if term.name == "ln":
        return not (isinstance(term.args[0], Op) and term.args[0].name in ("/", "+"))
    return term.name in ("-", "neg", "inner") or any(map(_is_signed, term.args))


def _computed(*terms: Term, binders: Binders = ()) -> Iterator[tuple[Atom, Binders]]:
    """The unknowns with which the terms compute. What only names a law, or is a function's argument, is none."""
    for term in terms:
        if isinstance(term, Atom):
            if all(binder.variable != term.name for binder in binders):
                yield term, binders
            yield from _computed(*(each for each in children(term) if not isinstance(each, Atom)), binders=binders)
        elif isinstance(term, Bind):
            yield from _computed(term.domain, binders=binders)
            yield from _computed(*children(term)[1:], binders=(*binders, term))
        elif not (isinstance(term, Op) and term.name in ("law", "vector_law", "measure", "given", "in")):
            yield from _computed(
                *children(term)[: 1 if isinstance(term, Op) and term.name == "some_norm" else None], binders=binders
            )


def _factors(term: Term) -> set[str]:
    if isinstance(term, Op) and term.name in ("*", "/", "neg"):
        return {name for argument in term.args for name in _factors(argument)}
    if isinstance(term, Bind) and term.kind == "sum":
        return _factors(term.body)
    return {term.name} if isinstance(term, Atom) else set()


def _with_stated_range(statement: Term) -> Iterator[str]:
    for link in links(statement):
        match link:
            case Bind("all", _, _, body, _):
                yield from _with_stated_range(body)
            case Compare((Op("expect", (member, *_)), bound), ("==",)) if bound == ZERO and isinstance(member, Atom):
                yield member.name
            case Op("or", cases) if all(isinstance(case, Compare) and case.relations == ("==",) for case in cases):
                yield from names(link)
            case Op("in", (member, Op())) | Op("distributed", (member, _)) if isinstance(member, Atom):
                yield member.name
            case Compare((left, right), (relation,)):
                for unknown, way, bound in ((left, relation, right), (right, MIRRORED[relation], left)):
                    number = as_fraction(bound)
                    negative = isinstance(bound, Op) and bound.name == "neg"
                    if isinstance(unknown, Atom) and (negative or (number is not None and (">" in way or number <= 0))):
                        yield unknown.name
                    elif number == 0 and "<" in way:  # Some factor of it is not positive.
                        yield from _factors(unknown)


def stated_positive(stated: Sequence[Term]) -> set[str]:
    """The variables that these statements put above a number that is not negative."""
    found = set()
    for link in links(*stated):
        if isinstance(link, Compare):
            (left, right), way = link.sides, link.relations[0]
            for unknown, relation, bound in (
                (left, way, as_fraction(right)),
                (right, MIRRORED[way], as_fraction(left)),
            ):
                if (
                    isinstance(unknown, Var)
                    and bound is not None
                    and ">" in relation
                    and (bound > 0 or (bound == 0 and relation == ">"))
                ):
                    found.add(unknown.name)
    return found


def positivity(positive: Collection[str], terms: Sequence[Term], sorts: Claim) -> list[Term]:
    """That each occurrence of these names is positive, in the terms that compute with it."""
    found: dict[Term, None] = {}
    for atom, binders in _computed(*terms):
        if atom.name in positive:
            statement = compare(atom, ">=", ONE) if atom.name in sorts.integers else compare(atom, ">", ZERO)
            found[throughout(statement, binders, sorts)] = None
    return list(found)


def definedness(goal: Term, positive: Collection[str], sorts: Claim) -> list[Term]:
    """That the divisors, logarithms and powers in the goal have values, where positivity does not make that plain."""
    found: dict[Term, None] = {}
    for part, binders in occurrences(goal):
        if part is not goal and not (binders and part is binders[-1].body):
            continue
        if any(binder.kind == "limit" for binder in binders):
            continue  # Only the points near the limit need give a value.
        counters = {binder.variable for binder in binders if _counts_from_one(binder)}
        bases = [
            compare(power.args[0], ">", ZERO)
            for power in outside_binders(part)
            if isinstance(power, Op) and power.name == "^" and not _is_whole(power.args[1], sorts, binders)
            if as_fraction(power.args[1]) is None and names(power.args[0])
        ]
        inverted = [each.args for each in outside_binders(part) if isinstance(each, Op) and each.name == "inverse"]
        bases += [compare(Op("determinant", matrix), "!=", ZERO) for matrix in inverted]
        for need in needs(part) + bases:
            assert isinstance(need, Compare)
            if isinstance(need.sides[0], Var) and need.sides[0].name in whole_variables(binders):
                continue  # The range of a counter is as it is written.
            if not _is_plainly(need.sides[0], need.relations[0] != ">=", {*positive, *counters}):
                found[throughout(need, binders, sorts)] = None
    return list(found)


def existence(goal: Term, sorts: Claim) -> list[Term]:
    """That the extrema exist, as `t == t`, where both sides have one. The prover supposes it of unknown bodies only."""
    found = [
        [
            (part, binders)
            for part, binders in occurrences(side)
            if _may_not_exist(part) and not any(map(_may_not_exist, binders))
        ]
        for side in children(goal)
    ]
    both = isinstance(goal, Compare) and all(found)
    return [throughout(compare(part, "==", part), binders, sorts) for side in found for part, binders in side if both]


def _may_not_exist(term: Term) -> bool:
    if not isinstance(term, Bind) or (isinstance(term.domain, Op) and term.domain.name == "range"):
        return False
    if term.kind == "sum":  # A vector may lack the coordinates that a set names.
        return any(isinstance(part, Op) and part.name == "coordinate" for part in subterms(term.body))
    explicit = not any(isinstance(atom, Call) and term.variable in names(atom) for atom in subterms(term.body))
    return term.kind in ("max", "min", "sup", "inf") and explicit


def _counts_from_one(binder: Bind) -> bool:
    domain = binder.domain
    return isinstance(domain, Op) and domain.name == "range" and (as_fraction(domain.args[0]) or 0) >= 1


def is_whole(term: Term, integers: Collection[str]) -> bool:
    match term:
        case Num(value):
            return value.denominator == 1
        case Op("+" | "-" | "*" | "neg", parts):
            return all(is_whole(part, integers) for part in parts)
        case Op(name, _):
            return name in ("floor", "ceil", "size", "dimension")
    return isinstance(term, Atom) and term.name in integers


def whole_variables(binders: Sequence[Bind]) -> set[str]:
    return {
        each.variable for each in binders if isinstance(each.domain, Op) and each.domain.name in ("range", "integers")
    }


def _is_whole(term: Term, sorts: Claim, binders: Sequence[Bind]) -> bool:
    return is_whole(term, {*sorts.integers, *whole_variables(binders)})


def excludes_zero(statement: Term) -> bool:
    """Whether it says only that something which is plainly not negative, such as a square, is positive."""
    match statement:
        case Bind("all", _, _, body, _):
            return excludes_zero(body)
        case Compare((term, bound), (">",)):
            return bound == ZERO and bool(names(term)) and _is_plainly(term, False, ())
    return False


def _is_plainly(term: Term, strictly: bool, positive: Collection[str]) -> bool:
    """Whether the term is positive, or if not `strictly` at least not negative, by its shape alone."""
    match term:
        case Num(value):
            return value > 0 or not strictly
        case Op("+", parts):
            return all(_is_plainly(x, False, positive) for x in parts) and any(
                _is_plainly(x, strictly, positive) for x in parts
            )
        case Op("*" | "/" | "sqrt" | "min" | "max", parts):
            return all(_is_plainly(part, strictly, positive) for part in parts)
        case Op("^", (base, exponent)):
            return _is_plainly(base, strictly, positive) or (not strictly and as_fraction(exponent) == 2)
        case Op(name, _):
            return name in ("exp", "e", "pi", "cosh", "factorial") or (not strictly and name in _NEVER_NEGATIVE)
        case Bind("sum", _, _, body, _):
            return not strictly and _is_plainly(body, False, positive)
    return isinstance(term, Atom) and term.name in positive


_NEVER_NEGATIVE = ("abs", "norm", "some_norm", "operator_norm", "frobenius_norm", "prob", "variance", "size")
