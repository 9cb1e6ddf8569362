"""Instances of quantified facts, at the terms that a goal mentions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from proofs_check.expressions.building import neg
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.forms import Forms
from proofs_check.kernel.logic.statements import op
from proofs_check.kernel.logic.syntax import remembered
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Bind, Call, Entry, Num, Op, Term, Var, children, subterms
from proofs_check.prover.structured.arithmetic import by_linear
from proofs_check.prover.structured.proofs import GLANCE, Proof, Record
from proofs_check.prover.structured.shapes import head, is_aggregate, is_arithmetic, is_binder, is_link, is_op
from proofs_check.prover.structured.writing import written

_MOST_VALUES = 6  # for one variable
_MOST_TARGETS = 10  # with one head
_MOST_INSTANCES = 60  # in one round


@remembered
def applications(forms: Forms, term: Term) -> list[tuple[Term, frozenset[str]]]:
    """The parts that apply something other than arithmetic, each with the variables that are bound around it."""
    found = [] if is_arithmetic(term) or not children(term) else [(term, frozenset[str]())]
    for position, child in enumerate(children(term)):
        bound = {term.variable} if isinstance(term, Bind) and position else set()
        found += [(part, around | bound) for part, around in applications(forms, child)]
    return found


class Targets:
    """Some terms, and the first few applications in them that have each head."""

    def __init__(self, forms: Forms, terms: Sequence[Term]) -> None:
        self.terms = terms
        self.by_head: dict[object, list[tuple[Term, frozenset[str]]]] = {}
        found = {(forms.shape(part), bound): part for term in terms for part, bound in applications(forms, term)}
        for (_, bound), part in found.items():
            if len(alike := self.by_head.setdefault(head(part), [])) < _MOST_TARGETS:
                alike.append((part, bound))


def _matches(proof: Proof, pattern: Term, target: Term, x: str) -> Iterator[Term]:
    """What stands in the target where the variable stands in the pattern."""
    forms = proof.forms
    if x not in forms.names(pattern):
        return
    if isinstance(pattern, Var):
        yield target
        return
    offset = _offset(forms, pattern, x)
    if head(pattern) == head(target) and not isinstance(offset, Num):
        for a, b in zip(children(pattern), children(target), strict=False):
            yield from _matches(proof, a, b, x)
    if offset is not None and (isinstance(offset, Num) or head(pattern) != head(target)):
        yield op("-", target, offset)


def _offset(forms: Forms, pattern: Term, x: str) -> Term | None:
    """c, if the pattern is x + c."""
    match pattern:
        case Op("+", (Var(name), c)) if name == x and x not in forms.names(c):
            return c
        case Op("+", (c, Var(name))) if name == x and x not in forms.names(c):
            return c
        case Op("-", (Var(name), c)) if name == x and x not in forms.names(c):
            return neg(c)
    return None


def values_for(proof: Proof, binder: Bind, targets: Targets) -> list[Term]:
    """Values of the binder's variable that make its body speak of what the targets speak of."""
    forms, x = proof.forms, binder.variable
    patterns = [p for part in children(binder)[1:] for p, _ in applications(forms, part) if x in forms.names(p)]
    found: list[Term] = []
    for pattern in {forms.shape(each): each for each in patterns}.values():
        for target, bound in targets.by_head.get(head(pattern), ()):
            found += [v for v in _matches(proof, pattern, target, x) if bound.isdisjoint(forms.names(v))]
    if not is_op(binder.domain, "range", "reals", "vectors", "matrices", "integers"):
        found += [fact.args[0] for fact in proof.facts if is_op(fact, "in") and fact.args[1] == binder.domain]
    if not any(isinstance(pattern, Call | Entry) for pattern in patterns) or any(map(is_aggregate, patterns)):
        mentioned = frozenset().union(*map(forms.names, targets.terms))
        own = [v for v in reversed(proof.variables) if v.name in mentioned or not patterns]
        found += [*own, *(op("neg", v) for v in own if patterns and binder.domain == st.REALS)]
        if not patterns:
            parts = (node for term in targets.terms for node in subterms(term) if isinstance(node, Var))
            found += [node for node in parts if node.name not in forms.names(binder)]
    return list(_distinct(proof, binder, found))[:_MOST_VALUES]


def _is_iterated(forms: Forms, value: Term) -> bool:
    """Such as f(f(x)), where the claim has no such thing: instances would breed these without end."""

    def is_nested(term: Term) -> bool:
        calls = [part for part, _ in applications(forms, term) if isinstance(part, Call | Entry)]
        return any(head(inner) == head(call) for call in calls for inner, _ in applications(forms, call)[1:])

    return is_nested(value) and not is_nested(forms.claim.conclusion)


def _has_sort(forms: Forms, value: Term, sort: str) -> bool:
    try:
        return forms.sort(value) == sort
    except Rejected:  # A match may subtract a vector from a number.
        return False


def _distinct(proof: Proof, binder: Bind, values: Iterable[Term]) -> Iterator[Term]:
    forms, seen = proof.forms, set()
    sort, _ = forms.kind_of_members(binder.domain)
    for value in values:
        fits = forms.names(value) <= proof.context.scope and forms.is_supported(value) and _has_sort(forms, value, sort)
        if fits and not _is_iterated(forms, value) and (p := forms.form(value)) not in seen:
            seen.add(p)
            yield written(p) if is_op(value, "-") and sort == "number" else value


def instantiate(proof: Proof, terms: Sequence[Term]) -> list[Term]:
    """One round. Returns the new facts that have no quantifier in front."""
    forms, queue, new = proof.forms, [fact for fact in proof.facts if _is_compound(fact)], list[Term]()
    left, targets = _MOST_INSTANCES, Targets(forms, terms if queue else ())
    for fact in queue:  # The list grows.
        before = len(proof.context.marks)
        if is_binder(fact, "all"):
            # A for-all of plain arithmetic that the proof derived is a duty of definedness, and of no further use.
            is_useful = _has_unknowns(forms, fact) or is_given(proof, fact)
            for value in values_for(proof, fact, targets) if left > 0 and is_useful else ():
                key = ("instance", forms.shape(fact), forms.form(value))
                if key not in proof.done and proof.apply("instance", fact, value, budget=GLANCE):
                    proof.done.add(key)
                    left -= 1
        elif ("opened", forms.shape(fact)) not in proof.done and _open(proof, fact):
            proof.done.add(("opened", forms.shape(fact)))
        if len(proof.context.marks) > before:
            marks = list(proof.context.marks.items())[before:]
            for term in (term for (status, _), (term, _) in marks if status == "true"):
                queue += [term] if _is_compound(term) else []
                new += [] if isinstance(term, Bind) else [term]
    return new


def _has_unknowns(forms: Forms, fact: Term) -> bool:
    return any(not is_op(part, "range") and not is_binder(part, "all") for part, _ in applications(forms, fact))


def is_given(proof: Proof, fact: Term) -> bool:
    """Whether the fact is a hypothesis or a supposition, or an instance of one."""
    mark = proof.context.marks.get(("true", proof.forms.shape(fact)))
    return mark is not None and not any(isinstance(origin, Record) and origin.inner for origin in mark[1])


def _is_compound(fact: Term) -> bool:
    if is_op(fact, "not"):
        return is_binder(fact.args[0], "all", "any")
    return (
        is_binder(fact, "all", "any") or is_op(fact, "or", "subset", "in", "distributed") or st.unwrap(fact) is not None
    )


def _open(proof: Proof, fact: Term) -> bool:
    """Draw the one consequence that a fact's outermost connective has."""
    match fact:
        case Bind("any"):
            return proof.choose(fact) is not None
        case Op("not", (Bind(kind, variable, domain, body, condition),)):
            dual = Bind("any" if kind == "all" else "all", variable, domain, st.negation(body), condition)
            return proof.have(dual, Proof.knows)
        case Op("or", (first, *others)):
            if proof.context.truth(first) or proof.knows(st.either(*others)):
                return True
            return _is_plainly_true(proof, st.negation(first)) and bool(proof.apply("detach", fact, budget=GLANCE))
        case Op("subset", _) | Op("in", (_, Bind())):
            return unfold(proof, fact)
        case Op("distributed", _):
            proof.apply("support", fact, budget=GLANCE)
            return True
        case Op("in", _):
            _ = proof.forms.kind_of_members(fact.args[1])[1] and proof.apply("integer", fact)
            return True
    wrapped = st.unwrap(fact)
    return wrapped is not None and (proof.knows(wrapped[1]) or bool(proof.apply("here", wrapped[1], budget=GLANCE)))


def _is_plainly_true(proof: Proof, statement: Term) -> bool:
    if is_op(statement, "and"):
        return all(_is_plainly_true(proof, part) for part in statement.args)
    return by_linear(proof, statement) if is_link(statement) else proof.prove(statement, GLANCE)


def definition(proof: Proof, statement: Op) -> Term | None:
    """What an inclusion, or membership in a set of values, means. That the two are equivalent becomes a fact."""
    fact = proof.apply("inclusion" if statement.name == "subset" else "comprehension", statement)
    return None if fact is None else children(children(fact)[1])[0]


def unfold(proof: Proof, statement: Op) -> bool:
    meaning = definition(proof, statement)
    return meaning is not None and transfer(proof, statement, meaning)


def transfer(proof: Proof, known: Term, other: Term) -> bool:
    """A statement holds if it is known to be equivalent to a fact."""
    return proof.apply("equivalent", known, other) is not None
