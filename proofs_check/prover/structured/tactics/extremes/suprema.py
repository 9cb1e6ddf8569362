"""To bound a supremum from above, solve the goal for it and bound each value. Infima go the other way.

It proves `sup(f(x) + g(x)) <= sup(f(x)) + sup(g(x))`. That each value is at most a supremum is a fact from the start.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial, reduce
from itertools import islice, product

from proofs_check.expressions.building import add, div, mul, neg, sub
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.laws.extremes import EXTREMES, side
from proofs_check.kernel.logic.statements import ZERO, compare, op
from proofs_check.kernel.terms import Bind, Compare, Op, Term, Var, children, subterms
from proofs_check.prover.structured.arithmetic import relevant
from proofs_check.prover.structured.proofs import GLANCE, QUICK, Proof
from proofs_check.prover.structured.shapes import (
    combination,
    is_aggregate,
    is_binder,
    is_op,
    leaves,
    outer_parts,
    rising,
    with_part,
)
from proofs_check.prover.structured.tactics.congruence import factors
from proofs_check.prover.structured.tactics.tactic import Tactic
from proofs_check.prover.structured.tactics.vectors.extremes import ball_of, size_on
from proofs_check.prover.structured.writing import written

_MOST_POINTS = 3  # choices of a point for each extreme value


def extremes_in(term: Term) -> list[Bind]:
    return [part for part in outer_parts(term) if is_binder(part, *EXTREMES)]


def _solved(proof: Proof, goal: Compare, part: Term) -> tuple[Term, Term] | None:
    """c and r such that the goal says that c·part is below r."""
    left, _, right = rising(goal)
    forms = proof.forms

    def is_part(term: Term) -> bool:
        return type(term) is type(part) and forms.form(term) == forms.form(part)

    pairs, rest = combination(op("-", left, right), is_part)
    c = reduce(add, (c for c, _ in pairs), ZERO)
    return (written(forms.form(c)), neg(rest)) if forms.form(c) and proof.has_value(written(forms.form(c))) else None


def _carriers(goal: Compare, has_aim: Callable[[Term], object]) -> Iterator[Term]:
    """The largest parts that are no sums or products, and have what is aimed at in them."""
    for each in goal.sides:
        powers = (part for part in outer_parts(each) if is_op(part, "^") and part.args[1] == st.TWO)
        yield from (part for part in (*powers, *(part for part, _ in factors(each))) if has_aim(part))


def _bound(proof: Proof, part: Term, relation: str, bound: Term) -> bool:
    """Show `part relation bound`, for <= or >=, by undoing the part's outermost function."""
    upper, goal = relation == "<=", compare(part, relation, bound)
    if isinstance(part, Bind):
        if side(part) != relation:
            return False
        proof.say("by bounding each value of {}", part)
        return proof.apply("least_bound", part, bound) is not None
    if is_op(part, "exp", "ln") and ("inverted", proof.forms.form(part.args[0])) in proof.done:
        return False
    match part:
        case Op("exp", (a,)):
            inner = [compare(a, relation, op("ln", bound))]
        case Op("ln", (a,)):
            inner = [compare(a, relation, op("exp", bound))]
        case Op("sqrt", (a,)):
            inner = [compare(a, relation, op("^", bound, st.TWO)), *([compare(bound, ">=", ZERO)] if upper else [])]
        case Op("abs", (a,)) if upper:
            inner = [compare(a, "<=", bound), compare(neg(bound), "<=", a)]
        case Op("^", (a, _)) if upper:
            inner = [compare(a, "<=", op("sqrt", bound)), compare(neg(op("sqrt", bound)), "<=", a)]
        case Op("max" | "min" as name, args) if upper == (name == "max"):
            inner = [compare(a, relation, bound) for a in args]
        case _:
            return False

    def undo(inside: Proof, _: Term) -> bool:
        return all(map(inside.prove, inner)) and inside.close(goal)

    if is_op(part, "exp", "ln"):  # The inner goal has the inverse function, which must not be undone in turn.
        proof.done.add(("inverted", proof.forms.form(bound)))
    if is_op(part, "exp") and not upper and not proof.prove(is_positive := compare(bound, ">", ZERO), QUICK):
        return proof.by_cases(is_positive, goal, undo)
    return undo(proof, goal)


def _isolate(proof: Proof, goal: Compare) -> bool:
    left, relation, right = rising(goal)
    if relation == "==":
        return proof.prove(compare(left, "<=", right)) and proof.prove(compare(right, "<=", left))
    if relation == "<=" and _solve_for(proof, goal, extremes_in):
        return True
    _name_examples(proof, goal, relation == "<")
    return proof.close(goal) or _at_own_point(proof, goal)


def _at_own_point(proof: Proof, goal: Compare) -> bool:
    """Put for the remaining extreme values their bodies at the proof's variables, those that the goal has first."""
    forms, (left, _, right) = proof.forms, rising(goal)
    own = (x for x in proof.variables if ("attained", x) not in proof.done)  # Such a point tells nothing new.
    variables = sorted(own, key=lambda x: x.name in forms.names(goal))[::-1]
    rises = {forms.form(part): sign for each, way in ((left, -1), (right, 1)) for part, sign in factors(each, way)}
    choices: dict[Bind, list[Var]] = {}
    for term in extremes_in(goal):
        if rises.get(forms.form(term)) == (-1 if side(term) == "<=" else 1) or term.domain == st.REALS:
            continue
        sort = forms.kind_of_members(term.domain)[0]
        inside = [x for x in variables if forms.sort(x) == sort and _is_point(proof, term, x)]
        choices |= {term: inside} if inside else {}
    for points in islice(product(*choices.values()), _MOST_POINTS if choices else 0):
        new: Term = goal
        for term, x in zip(choices, points, strict=True):
            new = with_part(forms, new, term, forms.put(term.body, term.variable, x))
        if proof.prove(new) and all(map(partial(_bounds_value, proof), choices, points)) and proof.close(goal):
            return True
    return False


def _is_point(proof: Proof, term: Bind, x: Var) -> bool:
    condition = proof.forms.put(term.condition or st.TRUE, term.variable, x)
    return proof.knows(st.member(x, term.domain)) and proof.knows(condition)


def _bounds_value(proof: Proof, term: Bind, x: Var) -> bool:
    return proof.instance(proof.apply("bounds_values", term), x, GLANCE) is not None


def _solve_for(proof: Proof, goal: Compare, has_aim: Callable[[Term], object]) -> bool:
    solved = ((part, _solved(proof, goal, part)) for part in _carriers(goal, has_aim))
    return any(found and _by_sign(proof, goal, part, *found) for part, found in solved)


def _wraps_aggregate(part: Term) -> bool:
    return is_op(part, "abs", "max", "min", "ln", "sqrt", "exp") and any(map(is_aggregate, outer_parts(part)))


def _is_size_of_aggregate(part: Term) -> bool:
    return is_op(part, "abs") and _wraps_aggregate(part)


def _can_unwrap(proof: Proof, goal: Compare) -> bool:
    return goal.relations[0] in ("<=", ">=") and any(_carriers(goal, _wraps_aggregate))


def _bounds_size(proof: Proof, goal: Compare) -> bool:
    """Whether the smaller side has one absolute value of an aggregate, and the larger has none."""
    low, relation, high = rising(goal)
    return relation == "<=" and [len(leaves(each, _is_size_of_aggregate)) for each in (low, high)] == [1, 0]


def _by_sign(proof: Proof, goal: Compare, part: Term, c: Term, rest: Term) -> bool:
    for relation, sign in (("<=", ">"), (">=", "<")):
        if (isinstance(part, Bind) and side(part) != relation) or proof.knows(compare(ZERO, sign + "=", c)):
            continue

        def divided(inner: Proof, _: Term, relation: str = relation) -> bool:
            bound = div(rest, c) if relation == "<=" else div(neg(rest), written(-inner.forms.form(c)))
            return _bound(inner, part, relation, bound) and inner.close(goal)

        if proof.prove(strictly := compare(c, sign, ZERO), QUICK):
            return divided(proof, goal)
        if proof.prove(compare(c, sign + "=", ZERO), min(proof.budget, 1)):
            return proof.by_cases(strictly, goal, divided)
    return False


def _name_examples(proof: Proof, goal: Compare, attained: bool) -> None:
    """A supremum is at least its value at some point, which is all that a lower bound may need."""
    for term in (part for each in goal.sides for part in extremes_in(each)):
        has_point = any(proof.knows(st.member(x, term.domain)) for x in proof.variables)
        law = "attained" if term.kind in ("max", "min") and (attained or not has_point) else "has_values"
        if law == "has_values" and has_point:
            continue
        some = proof.apply(law, term) if proof.first_time(law, proof.forms.shape(term)) else None
        if isinstance(some, Bind) and proof.first_time("opened", proof.forms.shape(some)):
            x = proof.choose(some)
            proof.done.add((law, x))
            for every in [fact for fact in proof.facts if is_binder(fact, "all") and fact.domain == some.domain]:
                x and proof.apply("instance", every, x, budget=GLANCE)


def is_bounded(proof: Proof, term: Term) -> bool:
    """A supremum exists if there are finitely many values, or if something bounds them."""
    if not is_binder(term, *EXTREMES, "argmin", "argmax"):
        return False
    if proof.has_value(op("size", term.domain)) and proof.apply("finite_extreme", term):
        return True
    if term.kind in ("max", "min") and term.variable not in proof.forms.names(term.body):
        some = st.inhabited(term)
        x = proof.choose(some) if isinstance(some, Bind) and proof.prove(some) else None
        return x is not None and proof.apply("attained_at", term, x) is not None
    if term.kind not in ("sup", "inf"):
        return False
    usable = (b for b in _bounds(proof, term) if term.variable not in proof.forms.names(b) and proof.exists(b))
    return any(proof.apply("least_bound", term, bound) for bound in usable)


def _bounds(proof: Proof, term: Bind) -> Iterator[Term]:
    """The body if it is constant, zero, the size of the body on a ball, and the values at the ends of an interval."""
    yield from (term.body, ZERO)
    if (ball := ball_of(proof, term)) and (size := size_on(proof, term.body, *ball)):
        yield size if side(term) == "<=" else neg(size)
    x, tests = Var(term.variable), subterms(term.condition or st.TRUE)
    ends = [end for link in tests if isinstance(link, Compare) and x in link.sides for end in link.sides if end != x]
    yield from (proof.forms.put(term.body, x.name, end) for end in ends)


def _averaged(proof: Proof, goal: Compare) -> list[Bind]:
    """The least values over a range that stand on the smaller side, and the greatest on the larger."""
    low, relation, high = rising(goal)
    found = ((term, each) for each, part in ((">=", low), ("<=", high)) for term in extremes_in(part))
    plain = (term for term, each in found if side(term) == each and term.condition is None)
    return [term for term in plain if is_op(term.domain, "range") and relation != "=="]


def _by_average(proof: Proof, goal: Compare) -> bool:
    """The least value is at most the average."""
    term = _averaged(proof, goal)[0]
    total = proof.context.apart(replace(term, kind="sum"))
    ends = (replace(total, body=term), total)
    if not proof.apply("lift", *(ends if side(term) == ">=" else ends[::-1]), budget=QUICK):
        return False
    low, high = children(term.domain)
    average = div(total, add(sub(high, low), st.ONE))
    whole, fact = compare(total, side(term), mul(op("size", term.domain), term)), compare(average, side(term), term)
    if not (proof.close(fact) or (proof.close(whole) and proof.scalar(fact, [whole, *relevant(proof, fact)]))):
        return False
    proof.say("by averaging")
    return proof.prove(with_part(proof.forms, goal, term, average)) and proof.close(goal)


def _means_of_extremes(proof: Proof, goal: Compare) -> list[tuple[Term, Bind]]:
    """Means of suprema on the larger side and of infima on the smaller, over sets that are not random."""
    low, relation, high = rising(goal)
    sides = ((">=", low), ("<=", high)) if relation != "==" else ()
    means = ((mean, way) for way, part in sides for mean in leaves(part, st.is_linear))
    found = ((mean, term, way) for mean, way in means if is_op(mean, "expect") for term in extremes_in(mean.args[0]))
    plain = ((mean, term) for mean, term, way in found if side(term) == way and term.condition is None)
    listed = ((mean, term) for mean, term in plain if isinstance(term.domain, Var) or is_op(term.domain, "range"))
    return [(mean, term) for mean, term in listed if not proof.forms.is_random(term.domain)]


def _at_fixed_point(proof: Proof, goal: Compare) -> bool:
    """Put for such a supremum its body at one point that does not depend on the outcome."""
    forms, (mean, term) = proof.forms, _means_of_extremes(proof, goal)[0]
    points: list[Term] = [fact.args[0] for fact in proof.facts if is_op(fact, "in") and fact.args[1] == term.domain]
    if is_op(term.domain, "range"):
        points.append(term.domain.args[0])
    elif not points and isinstance(some := proof.apply("inhabited", term.domain), Bind):
        points += filter(None, [proof.choose(some)])
    for x in [x for x in points if not forms.is_random(x)][:_MOST_POINTS]:
        other = st.with_body(mean, with_part(forms, st.body_of(mean), term, forms.put(term.body, term.variable, x)))
        if proof.exists(other) and proof.prove(with_part(forms, goal, mean, other)):
            proof.say("by the value at {}", x)
            return proof.prove(compare(other, side(term), mean)) and proof.close(goal)
    return False


def _has_extreme(proof: Proof, goal: Compare) -> bool:
    return any(map(extremes_in, goal.sides))


ISOLATE = Tactic("bounding each value of a supremum", 0, _has_extreme, _isolate)
AVERAGE = Tactic("comparing with the average", 1, _averaged, _by_average, descends=True)
FIXED_POINT = Tactic("one value of a supremum", 1, _means_of_extremes, _at_fixed_point, descends=True)
UNWRAP = Tactic("undoing a function", 1, _can_unwrap, partial(_solve_for, has_aim=_wraps_aggregate))
BOTH_SIGNS = replace(UNWRAP, fits=_bounds_size, run=partial(_solve_for, has_aim=_is_size_of_aggregate), descends=True)
