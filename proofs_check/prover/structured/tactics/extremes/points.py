"""Nested or filtered extremes: name a point for each one that is bounded as a whole, and try the others at all points.

A goal that is linear in its extremes asks for an upper bound on some suprema and a lower bound on others. The first
kind are each replaced by a value at a fresh point. What is left follows from the values at the points that now have
names. It proves `min(inf(d(x, v) for v in X if h(v) == l) for l in 1..C) <= d(x, z)` given `z in X`, `1 <= h(z) <= C`.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic import symbols
from proofs_check.kernel.logic.laws.extremes import EXTREMES, side
from proofs_check.kernel.logic.statements import compare, op
from proofs_check.kernel.terms import Bind, Call, Compare, Op, Term, Var, children, rational, subterms
from proofs_check.prover.structured import instances
from proofs_check.prover.structured.arithmetic import by_linear
from proofs_check.prover.structured.proofs import GLANCE, QUICK, Method, Proof, under
from proofs_check.prover.structured.shapes import is_binder, is_link, is_op, outer_parts, rising, with_part
from proofs_check.prover.structured.tactics.extremes import metrics
from proofs_check.prover.structured.tactics.extremes.suprema import extremes_in
from proofs_check.prover.structured.tactics.tactic import Tactic

_MOST_INSTANCES = 40  # of the bounds that extremes put on their values, in one goal
_MOST_SPLITS = 2  # conditions that are tried, each alone, for a proof by cases


def _signed(proof: Proof, link: Compare) -> Iterator[tuple[Term, bool]]:
    """The extremes and absolute values that a link is linear in, each with whether it is on the smaller side."""
    left, _, right = rising(link)
    forms = proof.forms
    gap = forms.form(left) - forms.form(right)
    for part in dict.fromkeys(outer_parts(link)):
        if is_binder(part, *EXTREMES) or (is_op(part, "abs") and extremes_in(part)):
            raised = with_part(forms, op("-", left, right), part, op("+", part, st.ONE))
            if weight := (forms.form(raised) - gap).number:
                yield part, weight > 0


def _by_points(proof: Proof, goal: Compare) -> bool:
    left, relation, right = rising(goal)
    if not proof.exists(goal):
        return False
    if by_linear(proof, goal):
        return True
    if choice := next((part for part in outer_parts(goal) if is_op(part, "if") and extremes_in(part)), None):
        return _each_branch(proof, goal, choice)
    if relation == "==" and extremes_in(goal):
        return all(proof.have(compare(left, each, right), _by_points) for each in ("<=", ">="))
    if relation == "<=" and not any(is_op(part, "abs") for part in outer_parts(goal)) and _with_fact(proof, goal):
        return True
    for part, is_smaller in _signed(proof, goal) if relation == "<=" else ():
        if is_smaller == (not isinstance(part, Bind) or side(part) == "<="):
            bound = _bound(proof, goal, part)
            shown = _each_value(proof, part, bound) if isinstance(part, Bind) else _each_sign(proof, part, bound)
            return shown and by_linear(proof, goal)
    return _at_named_points(proof, goal)


def _with_fact(proof: Proof, goal: Compare) -> bool:
    """Add a supposed inequality between extremes that cancels a part of the goal, and prove the sum."""
    left, _, right = rising(goal)
    own = set(proof.forms.gap(goal).atoms)
    for low, relation, high in map(rising, _suppositions(proof)):
        for small in (low.args[0], op("neg", low.args[0])) if is_op(low, "abs") else (low,):
            total = compare(op("+", left, high), "<=", op("+", right, small))
            cancels = "<" in relation and not own <= set(proof.forms.gap(total).atoms)
            if cancels and proof.first_time("added", low, high) and proof.prove(compare(small, "<=", high)):
                return proof.have(total, _by_points) and by_linear(proof, goal)
    return False


def _by_contraposition(proof: Proof, goal: Term) -> bool:
    """A goal without extremes holds if its denial contradicts a strict inequality between extremes."""

    strict = [rising(fact) for fact in _suppositions(proof) if fact.relations[0] in ("<", ">")]

    def otherwise(inner: Proof, absurd: Term) -> bool:
        return any(inner.have(compare(high, "<=", low), _by_points) for low, _, high in strict) and inner.close(absurd)

    supposed = st.implies(st.negation(goal), st.FALSE)
    return bool(strict and proof.inside(supposed, otherwise) and proof.apply("absurd", goal, budget=GLANCE))


def _bound(proof: Proof, goal: Compare, part: Term) -> Term:
    """The value of the part at which the goal's sides would be equal."""
    low, _, high = rising(goal)
    at_zero, at_one = (with_part(proof.forms, op("-", high, low), part, value) for value in (st.ZERO, st.ONE))
    slope = (proof.forms.form(at_zero) - proof.forms.form(at_one)).number or 1
    return at_zero if slope == 1 else op("/", at_zero, rational(slope))


def _each_value(proof: Proof, extreme: Bind, bound: Term) -> bool:
    one = proof.context.apart(extreme)
    every = replace(one, kind="all", body=compare(one.body, side(one), bound))
    if not (proof.apply("has_terms", extreme) and proof.apply("has_values", extreme)):
        return False
    proof.say("by bounding each value of {}", extreme)
    return under(proof, every, _by_points) and proof.apply("least_bound", extreme, bound, budget=GLANCE) is not None


def _each_sign(proof: Proof, size: Term, bound: Term) -> bool:
    (inside,) = children(size)
    both = [compare(each, "<=", bound) for each in (inside, op("neg", inside))]
    return all(proof.have(each, _by_points) for each in both) and by_linear(proof, compare(size, "<=", bound))


def _each_branch(proof: Proof, goal: Compare, choice: Op) -> bool:
    def taking(branch: Term) -> Method:
        return lambda inner, _: (
            inner.have(with_part(inner.forms, goal, choice, branch), _by_points) and inner.close(goal)
        )

    return proof.by_cases(choice.args[0], goal, *map(taking, choice.args[1:]))


def _at_named_points(proof: Proof, goal: Compare, may_split: bool = True) -> bool:
    """Use the values at points that plainly pass the filters, then at any that do, and then split on a filter."""
    extremes = [*extremes_in(goal), *(each for fact in _suppositions(proof) for each in extremes_in(fact))]
    named = proof.variables
    for thorough in (False, True, False):  # The last pass is for the examples that the second has named.
        if thorough:
            instances.instantiate(proof, [goal])
        undecided = _add_values(proof, goal, extremes, thorough)
        if by_linear(proof, goal):
            return True
        if thorough and proof.variables == named:
            break
    if by_linear(proof, compare(st.ZERO, "<", st.ZERO)) or _by_denial(proof, goal, True) or proof.close(goal):
        return True
    own = [test for test in undecided if proof.forms.names(goal) & proof.forms.names(test)]
    again = partial(_at_named_points, may_split=False)
    return may_split and any(proof.by_cases(condition, goal, again, again) for condition in own[:_MOST_SPLITS])


def _suppositions(proof: Proof) -> list[Compare]:
    """The comparisons of extremes among the facts that the claim itself states."""
    claim = proof.forms.claim
    stated = {node for part in (claim.conclusion, *claim.given) for node in subterms(part) if is_link(node)}
    return [fact for fact in proof.facts if is_link(fact) and fact in stated and extremes_in(fact)]


def _add_values(proof: Proof, goal: Compare, extremes: list[Bind], thorough: bool) -> list[Term]:
    """Compare each extreme with its values, and so on inwards. Returns the filters that could not be decided.

    A `thorough` pass works the filters out, and takes an example where no point with a name passes.
    """
    forms, undecided, left = proof.forms, list[Term](), _MOST_INSTANCES
    waiting, links = list(dict.fromkeys(extremes)), [goal]
    members = cache(partial(_members, proof))
    for extreme in waiting:  # The list grows.
        if not isinstance(every := proof.apply("bounds_values", extreme, budget=GLANCE), Bind):
            continue
        tests = {x: forms.put(every.condition or st.TRUE, every.variable, x) for x in members(extreme.domain)}
        points = [x for x, test in tests.items() if proof.knows(test) or (thorough and _follows(proof, test))]
        undecided += [test for x, test in tests.items() if x not in points and proof.context.truth(test) is None]
        if thorough and not points and isinstance(some := proof.apply("has_values", extreme), Bind):
            points = [x for x in [proof.choose(some)] if x is not None]
        for x in points[:left]:
            left -= 1
            if (value := proof.instance(every, x, GLANCE)) is not None:
                links += [value] if isinstance(value, Compare) else []
                waiting += [e for e in extremes_in(forms.put(extreme.body, extreme.variable, x)) if e not in waiting]
    for part in dict.fromkeys(part for link in links for part in outer_parts(link) if isinstance(part, Call)):
        metrics.describe(proof, part)
    return list(dict.fromkeys(undecided))


def _members(proof: Proof, domain: Term) -> list[Term]:
    """The variables, and the values of unknown functions, that are known to lie in the domain."""
    named = (side for fact in proof.facts if is_link(fact) or is_op(fact, "in") for side in children(fact))
    candidates = {proof.forms.form(x): x for x in named if isinstance(x, Var | Call)}
    if is_op(domain, "range"):
        whole = (x for p, x in candidates.items() if symbols.is_whole(p) and x not in domain.args)
        return [x for x in whole if proof.prove(st.member(x, domain), GLANCE)]
    return [x for x in candidates.values() if proof.knows(st.member(x, domain))]


def _follows(proof: Proof, test: Term) -> bool:
    if proof.context.truth(test) is not None:
        return False
    return (is_link(test) and test.relations == ("!=",) and _by_denial(proof, test)) or proof.prove(test, GLANCE)


def _by_denial(proof: Proof, statement: Term, with_instances: bool = False) -> bool:
    """Denying the statement would make the sides of a fact c != d equal."""
    facts = [fact for fact in proof.facts if is_link(fact) and fact.relations == ("!=",) and fact != st.FALSE]

    def otherwise(inner: Proof, _: Term) -> bool:
        if with_instances:
            instances.instantiate(inner, [statement])
        return any(by_linear(inner, st.same(*fact.sides)) for fact in facts)

    supposed = st.implies(st.negation(statement), st.FALSE)
    return bool(facts and proof.inside(supposed, otherwise) and proof.apply("absurd", statement, budget=GLANCE))


def leaves_a_value(proof: Proof, term: Term) -> bool:
    """An extreme over a range with one member left out exists if the first member or the second is left in."""
    if not (is_binder(term, *EXTREMES) and is_op(term.domain, "range") and (test := term.condition)):
        return False
    if not (is_link(test) and test.relations == ("!=",)) or st.is_infinite(first := term.domain.args[0]):
        return False
    some, is_kept = st.inhabited(term), proof.forms.put(test, term.variable, first)

    def by_example(member: Term) -> Method:
        return lambda inner, _: inner.apply("example", some, member, budget=QUICK)

    shown = proof.by_cases(is_kept, some, by_example(first), by_example(op("+", first, st.ONE)))
    return shown and proof.apply("finite_extreme", term) is not None


def name_attained(proof: Proof) -> None:
    """Name a point at which each minimum or maximum of a supposition is attained."""
    for extreme in (each for fact in _suppositions(proof) for each in extremes_in(fact) if each.kind in ("min", "max")):
        if isinstance(some := proof.apply("attained", extreme, budget=GLANCE), Bind):
            _ = proof.first_time("opened", proof.forms.shape(some)) and proof.choose(some)


def _fits(proof: Proof, goal: Term) -> bool:
    """Where this has failed, it is not tried again on the smaller goals that other tactics make."""
    if not is_link(goal) or proof.forms.sort(goal.sides[0]) != "number":
        return False
    extremes = (each for term in (goal, *_suppositions(proof)) for each in extremes_in(term))
    return any(extremes_in(each.body) or _has_unknown_filter(each) for each in extremes) and proof.first_time("points")


def _has_unknown_filter(extreme: Bind) -> bool:
    return extreme.condition is not None and any(isinstance(node, Call) for node in subterms(extreme.condition))


def _run(proof: Proof, goal: Compare) -> bool:
    with proof.limited(QUICK):
        if not extremes_in(goal) and _by_contraposition(proof, goal):
            return True
        return goal.relations != ("!=",) and _by_points(proof, goal)


NAMED_POINTS = Tactic("naming the points of extremes", 0, _fits, _run, any_goal=True)
