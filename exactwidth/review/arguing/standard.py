"""Textbook facts that papers use without stating them. Proofs trust this module."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from exactwidth.review.arguing.grounds import Property
from exactwidth.review.arguing.known import Known
from exactwidth.review.arguing.matching import Atom, atoms, names, occurrences
from proofs_check.api.terms import ONE, compare, formula, op
from proofs_check.kernel.terms import Bind, Call, Claim, Entry, Op, Term, Var, free_sequences, map_children, subterms

_BERNOULLI, _KL, _TV = r"Ber(?:n|noulli)?", r"(?:[Dd]_)?KL", r"(?:[Dd]_)?TV"
_CONVENTIONS = {_KL: "KL is the relative entropy in nats", _TV: "TV is half the 1-norm of the difference"}
#: At two Bernoulli laws with the means x and y.
_AT_BERNOULLI = {_KL: "x*ln(x/y) + (1 - x)*ln((1 - x)/(1 - y))", _TV: "abs(x - y)"}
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


def of_identical_laws(goal: Term, fact: Known, sorts: Claim) -> Iterator[Known]:
    """For each mean in the goal in which one member of the family is all that is random: it is that of the first."""
    assert isinstance(fact.statement, Property)
    random = {*sorts.random, *sorts.events}
    for mean, binders in occurrences(goal):
        if not (isinstance(mean, Op) and mean.name in ("expect", "prob", "variance") and len(mean.args) == 1):
            continue
        members = {atom for atom, _ in atoms(mean) if atom.name in random}
        inner = {part.variable for part in subterms(mean) if isinstance(part, Bind)}
        if len(members) != 1 or not isinstance(member := members.pop(), Entry):
            continue
        if member.name in fact.statement.names and member.index != ONE and names(member.index).isdisjoint(inner):
            statement = compare(mean, "==", _replaced(mean, member, Entry(member.name, ONE)))
            general = frozenset(binder.variable for binder in binders) - random
            yield replace(fact, statement=statement, general=general, particular=True)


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
