"""Textbook facts that papers use without stating them. Proofs trust this module."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from exactwidth.review.arguing.grounds import Property
from exactwidth.review.arguing.known import Known
from exactwidth.review.arguing.matching import Atom, atoms, names, occurrences, throughout
from exactwidth.review.arguing.reaching import is_unstated
from proofs_check.api.terms import ONE, ZERO, compare, formula, op
from proofs_check.kernel.terms import (
    Bind,
    Call,
    Claim,
    Entry,
    Op,
    Term,
    Var,
    children,
    free_sequences,
    free_variables,
    map_children,
    subterms,
)

_BERNOULLI, _KL, _TV = r"Ber(?:n|noulli)?", r"(?:[Dd]_)?KL", r"(?:[Dd]_)?TV"
_CONVENTIONS = {_KL: "KL is the relative entropy in nats", _TV: "TV is half the 1-norm of the difference"}
#: At two Bernoulli laws with the means x and y.
_AT_BERNOULLI = {_KL: "x*ln(x/y) + (1 - x)*ln((1 - x)/(1 - y))", _TV: "abs(x - y)"}
_GIVEN = re.compile(r"\(\s*#(\d)\s*(?:\||\\mid\b)")
_LAW = re.compile(r"(?:[pqPQT]|pi|rho|mu|nu)(?:_|$)")
_CONDITIONAL = "what is written p(y | x) is a distribution in y"
_INDEX = Var("index")
_X, _Y, _BOTH = Var("x"), Var("y"), frozenset("xy")


def of_divergences(claim: Claim, invoked: Collection[str]) -> Iterator[Known]:
    """Their values at Bernoulli laws, and Pinsker's inequality if the text names it. A proof lists the convention."""
    called = {part.name for term in (claim.conclusion, *claim.given) for part in subterms(term) if type(part) is Call}

    def spelt(pattern: str) -> list[str]:
        return sorted(name for name in called if re.fullmatch(pattern, name))

    for law in spelt(_BERNOULLI):
        for kind, value in _AT_BERNOULLI.items():
            for name in spelt(kind):
                statement = compare(Call(name, (Call(law, (_X,)), Call(law, (_Y,)))), "==", formula(value))
                yield Known(None, statement, _BOTH, defines=True, granted=(_CONVENTIONS[kind],))
    for kl, tv in zip(spelt(_KL), spelt(_TV), strict=False) if "pinsker" in invoked else ():
        for pair in ((_X, _Y), (_Y, _X)):
            statement = compare(Call(tv, pair), "<=", op("sqrt", op("/", Call(kl, (_X, _Y)), 2)))
            yield Known(None, statement, _BOTH, cited=True, granted=("Pinsker's inequality", *_CONVENTIONS.values()))


def of_identical_laws(terms: Sequence[Term], fact: Known, sorts: Claim) -> Iterator[Known]:
    """For each mean or summand in which one member of the family is all that is random: its mean is the first one's."""
    assert isinstance(fact.statement, Property)
    random, means = {*sorts.random, *sorts.events}, dict[Term, None]()
    for part in (part for term in terms for part in subterms(term)):
        if isinstance(part, Op) and part.name in ("expect", "prob", "variance") and len(part.args) == 1:
            means[part] = None
        elif isinstance(part, Bind) and part.kind == "sum" and any(map(_is_mean, subterms(terms[0]))):
            means[Op("expect", (part.body,))] = None
    for mean in means:
        members = {atom for atom, _ in atoms(mean) if atom.name in random}
        inner = {part.variable for part in subterms(mean) if isinstance(part, Bind)}
        if len(members) != 1 or not isinstance(member := members.pop(), Entry):
            continue
        if member.name in fact.statement.names and member.index != ONE and names(member.index).isdisjoint(inner):
            statement = compare(mean, "==", _replaced(mean, member, Entry(member.name, ONE)))
            general = frozenset(free_variables(mean)) - random
            yield replace(fact, statement=statement, general=general, particular=True)


def _is_mean(term: Term) -> bool:
    return isinstance(term, Op) and term.name == "expect"


def of_conditional_laws(goal: Term, sorts: Claim) -> Iterator[Known]:
    """What is written `p(y | x)` is not negative, and adds up to 1 in a sum or an integral over y with no range."""
    conditional = {name: at for name, spelt in sorts.spellings if (at := _GIVEN.search(spelt)) and _LAW.match(name)}
    for binder, outer in occurrences(goal):
        if not isinstance(binder, Bind) or binder.kind not in ("sum", "integral") or binder.condition:
            continue
        if not (is_unstated(binder.domain) or _is_plain_measure(binder.domain)):
            continue
        for weight in (atom for atom, _ in atoms(binder.body) if atom.name in conditional):
            arguments = list(children(weight))
            place = int(conditional[weight.name][1]) - 1
            if (
                place < len(arguments)
                and arguments.pop(place) == Var(binder.variable)
                and binder.variable not in names(*arguments)
            ):
                general = frozenset(each.variable for each in outer)
                total = compare(replace(binder, body=weight), "==", ONE)
                signs = throughout(compare(weight, ">=", ZERO), (binder,), sorts)
                for statement in (total, signs):
                    yield Known(None, statement, general, cited=True, particular=True, granted=(_CONDITIONAL,))


def _is_plain_measure(domain: Term) -> bool:
    """That of an integral with no limits, by dy."""
    return (
        isinstance(domain, Op)
        and domain.name == "measure"
        and isinstance(domain.args[0], Var)
        and domain.args[0].name.startswith("term")
    )


def of_monotone_sequences(fact: Known, claim: Claim) -> Iterator[Known]:
    """The prover knows what "increasing" says of a function. Of a sequence, it compares each member with the next."""
    said = fact.statement
    assert isinstance(said, Property)
    relation = {"increasing": ">=", "decreasing": "<="}.get(said.kind)
    for name in free_sequences(claim.conclusion, *claim.given):
        if relation and name in said.names:
            statement = compare(Entry(name, op("+", _INDEX, 1)), relation, Entry(name, _INDEX))
            yield replace(fact, statement=statement, general=frozenset([_INDEX.name]))


def _replaced(term: Term, old: Atom, new: Term) -> Term:
    return new if term == old else map_children(term, lambda part: _replaced(part, old, new))
