"""Sum the steps of a recurrence, with a potential that is read off the goal's terms at the ends of the range.

It proves the regret of online gradient descent, `sum(<g[t], w[t] - u>) <= |w[1] - u|^2/(2*eta) + eta*sum(|g[t]|^2)/2`,
from `w[t+1] == w[t] - eta*g[t]`, with the potential |w[t] - u|^2/(2·eta).
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import reduce

from proofs_check.expressions.building import add, mul, neg, sub
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.statements import ONE, ZERO, compare, op
from proofs_check.kernel.terms import Bind, Compare, Entry, Term, Var, children, subterms
from proofs_check.prover.structured.proofs import Proof
from proofs_check.prover.structured.shapes import combination, is_binder, is_link, is_op, outer_parts, replaced, rising
from proofs_check.prover.structured.tactics.lifting import LIFT
from proofs_check.prover.structured.tactics.ranges import ALIGN
from proofs_check.prover.structured.tactics.tactic import Tactic


def _recurrences(proof: Proof, goal: Compare) -> list[tuple[Bind, frozenset[str], int]]:
    """The quantified facts that step some sequences from t + k to t + k + 1, each with those sequences and k."""
    forms, found = proof.forms, []
    for fact in proof.facts if goal.relations != ("==",) else ():
        if is_binder(fact, "all") and is_op(fact.domain, "range") and fact.condition is None:
            one = proof.context.apart(fact)
            entries = [part for part in subterms(one.body) if isinstance(part, Entry)]
            steps = {(e.name, (forms.form(e.index) - forms.form(Var(one.variable))).number) for e in entries}
            for k in (0, -1):
                if names := frozenset(name for name, at in steps if at == k + 1 and (name, k) in steps):
                    found.append((one, names, k))
    return [each for each in found if ("telescoped", forms.shape(each[0])) not in proof.done]


def _ranges(proof: Proof, goal: Compare, recurrence: Bind) -> Iterator[Term]:
    sums: list[Term] = [
        part.domain for part in outer_parts(goal) if is_binder(part, "sum") and is_op(part.domain, "range")
    ]
    domains = {proof.forms.form(domain): domain for domain in sums or [recurrence.domain]}
    return (domain for domain in domains.values() if not any(map(st.is_infinite, children(domain))))


def _shifted(proof: Proof, term: Term, names: frozenset[str], old: Term, new: Term) -> Term:
    """With the sequences taken at another index."""

    def change(part: Term) -> Term | None:
        fits = isinstance(part, Entry) and part.name in names and proof.forms.form(part.index) == proof.forms.form(old)
        return Entry(part.name, new) if fits and isinstance(part, Entry) else None

    return replaced(term, change)


def _terms_with(rest: Term, has: Callable[[Term], bool]) -> Term:
    """The terms of a sum, multiplied out, in which some part is of the given kind."""

    def is_leaf(term: Term) -> bool:
        return not is_op(term, "+", "-", "neg", "*", "/") and any(map(has, outer_parts(term)))

    return reduce(add, (mul(c, leaf) for c, leaf in combination(rest, is_leaf)[0]), ZERO)


def _at_end(proof: Proof, rest: Term, names: frozenset[str], index: Term) -> tuple[Term, Term]:
    """The goal's terms for one end of the range, and the same in terms of the sequences there.

    They differ where the goal has a bound in the place of a quantity, as D for |w[1] - u|.
    """

    def is_there(part: Term) -> bool:
        return isinstance(part, Entry) and _shifted(proof, part, names, index, ZERO) is not part

    if (own := _terms_with(rest, is_there)) != ZERO:
        return own, own
    links = (fact.sides for fact in proof.facts if is_link(fact) and fact.relations != ("!=",))
    pairs = (pair for sides in links for pair in (sides, sides[::-1]))
    bounds = {bound: x for x, bound in pairs if proof.forms.names(bound) and any(map(is_there, outer_parts(x)))}
    own = _terms_with(rest, bounds.__contains__)
    return own, replaced(own, bounds.get)


def _telescope(proof: Proof, goal: Compare) -> bool:
    left, relation, right = rising(goal)
    _, rest = combination(sub(right, left), st.is_linear)
    for recurrence, names, k in _recurrences(proof, goal):
        proof.done.add(("telescoped", proof.forms.shape(recurrence)))
        for domain in _ranges(proof, goal, recurrence):
            t, (low, high) = Var(recurrence.variable), children(domain)
            first, last, now = (sub(low, ONE), high, sub(t, ONE)) if k else (low, add(high, ONE), t)
            (start, opening), (end, closing) = (_at_end(proof, rest, names, index) for index in (first, last))
            if start == end == ZERO:
                continue
            model, index = (opening, first) if start != ZERO else (neg(closing), last)
            before, after, initial, final = (
                _shifted(proof, model, names, index, i) for i in (now, add(now, ONE), first, last)
            )
            steps = Bind("sum", t.name, domain, sub(before, after))
            ends = compare(sub(initial, final), "<=", add(start, end))
            middle = compare(left, relation, add(sub(right, add(start, end)), steps))
            proof.say("by summing the steps of the potential {}", before)
            if not (proof.prove(ends) and proof.exists(middle) and proof.have(middle, LIFT.run)):
                continue
            if proof.have(st.same(steps, ends.sides[0]), _cancels) and proof.close(goal):
                return True
    return False


def _cancels(proof: Proof, goal: Compare) -> bool:
    found = bool(ALIGN.run(proof, goal))
    proof.say("by telescoping")
    proof.cite(goal)
    return found


def _by_induction(proof: Proof, goal: Compare) -> bool:
    """A recurrence that does not add up, such as a contraction: the goal holds with each earlier end in its place."""
    for recurrence, _, _ in _recurrences(proof, goal):
        low, high = children(recurrence.domain)
        if isinstance(high, Var) and high.name in proof.forms.names(goal):
            proof.done.add(("telescoped", proof.forms.shape(recurrence)))
            body = proof.forms.put(goal, high.name, Var(recurrence.variable))
            every = Bind("all", recurrence.variable, op("range", sub(low, ONE), high), body)
            proof.say("by induction on {}", high)
            if proof.apply("induction", every) and proof.apply("instance", every, high):
                return True
    return False


UNROLL = Tactic("induction along a recurrence", 1, _recurrences, _by_induction)
TELESCOPE = Tactic("telescoping", 1, _recurrences, _telescope, is_decisive=True)
