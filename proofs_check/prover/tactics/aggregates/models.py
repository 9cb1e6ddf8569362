"""Small models of a goal: its ranges written out at a few short lengths, with the entries as variables.

The samples of a region take a sum for a free variable, so this is how the search learns that such a subgoal is false.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import reduce
from itertools import islice, permutations, product

from proofs_check.kernel import atoms as fn
from proofs_check.kernel import polynomials
from proofs_check.kernel.atoms import RANGED, UNKNOWN
from proofs_check.kernel.polynomials import ONE, Atom, Poly, Rejected, constant, lift, total
from proofs_check.kernel.scopes import Scope
from proofs_check.kernel.signs import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, sign_of
from proofs_check.kernel.terms import Term
from proofs_check.kernel.translation import Bindings, Translator, body_at
from proofs_check.prover.context.facts import Hypothesis
from proofs_check.prover.context.samples import draw
from proofs_check.prover.context.shapes import atoms_of_kind, replace_atoms
from proofs_check.prover.engine.goals import Goal, Step
from proofs_check.prover.oracle.normal_form import oriented
from proofs_check.prover.tactics.ranges.estimates import CALLS, folds_in, is_universal

_LONGEST = 8
_MODELS = 3


def discard_if_false(goal: Goal) -> Iterator[Step]:
    if any(_fails(goal, values) for values in _lengths(goal)):
        yield Step("", [], [goal.task(-ONE, POSITIVE, [])], lambda w: None, forced=True)


def _lengths(goal: Goal) -> list[dict[Atom, Poly]]:
    """Small values of the variables in ranges and indices that meet the hypotheses on those alone."""
    places = [arg for a in atoms_of_kind(goal.terms, *RANGED, "entry", "integer entry") for arg in a.args[:2]]
    counters = sorted({x for p in places for x in p.variables})
    if len(counters) > 4:
        return []
    own = [(h, sign) for h, sign in goal.facts if h.variables <= set(counters) and not is_universal(h)]

    def is_allowed(values: Mapping[Atom, Poly]) -> bool:
        try:
            return all((n := fn.substitute(h, values).number) is None or sign_of(n) & sign for h, sign in own)
        except Rejected:
            return False

    candidates = (dict(zip(counters, map(constant, v), strict=True)) for v in product(range(4), repeat=len(counters)))
    allowed = list(islice(filter(is_allowed, candidates), 30))
    return allowed[:: -max(1, len(allowed) // _MODELS)][:_MODELS]


def _fails(goal: Goal, values: Mapping[Atom, Poly]) -> bool:
    world = goal.region.world
    reader = Translator(world.claim, Scope(), True)
    try:
        for h, sign in sorted(goal.facts, key=lambda h: (bool(folds_in(h[0])), is_universal(h[0]))):
            here = fn.substitute(h, values)
            if not is_universal(here):
                reader.scope.learn(_written_out(reader, here), sign)
            elif sign != POSITIVE or any(reader.assume(*at) for at in _members(here.atoms[0])):
                return False
        reader.scope.learn(p := _written_out(reader, fn.substitute(goal.p, values)), ANY)
    except Rejected:
        return False
    facts = list(reader.scope.facts.items())
    if reader.scope.closed or atoms_of_kind([h for h, _ in facts], *RANGED) or (more := _orders(goal, facts)) is None:
        return False
    samples = draw([oriented(*h) for h in (*facts, *more) if h[1] != ANY])
    if p.number is not None:
        return samples.count > 0 and not sign_of(p.number) & goal.sign
    return bool(samples.seen(p) & ~goal.sign)


def _members(ranged: Atom) -> list[tuple[Term, Bindings]]:
    length = (ranged.args[1] - ranged.args[0]).number
    if type(length) is not int or length >= _LONGEST:
        raise Rejected("the range is not short")
    return [body_at(ranged, ranged.args[0] + k) for k in range(length + 1)]


def _written_out(reader: Translator, p: Poly) -> Poly:
    while folds := folds_in(p):
        fold = folds[0]
        terms = [reader.value(*at) for at in _members(fold)]
        if fold.kind != "greatest":
            value = total(terms) if fold.kind == "sum" else polynomials.product(terms)
        elif terms:
            value = reduce(fn.maximum, terms)
        else:
            raise Rejected("the range is empty")
        p = replace_atoms(p, {fold: value})
    return p


def _orders(goal: Goal, facts: list[Hypothesis]) -> list[Hypothesis] | None:
    """What makes the values of the unknowns those of functions; None if that depends on variables."""
    found = []
    directions = dict(goal.region.world.claim.functions)
    for a, b in permutations(atoms_of_kind([h for h, _ in facts], *UNKNOWN), 2):
        if a.name == b.name:
            gaps = [(y - x).number for x, y in zip(a.args, b.args, strict=False)]
            if None in gaps:
                return None
            if a.kind in CALLS and directions.get(a.name) and all(sign_of(gap or 0) != NEGATIVE for gap in gaps):
                found.append((lift(b) - lift(a), NONNEGATIVE if directions[a.name] == "increasing" else NONPOSITIVE))
    return found
