"""The value of an explicit series, integral, limit, derivative, extreme value or mean, with a plan to prove it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import permutations
from math import floor

from proofs_check.expressions.building import summands
from proofs_check.expressions.statements import (
    ONE,
    ZERO,
    changed,
    fresh,
    op,
    outside_binders,
)
from proofs_check.kernel.analysis.derivatives import derivative, is_explicit
from proofs_check.kernel.analysis.limits import RELATIONS, limit
from proofs_check.kernel.analysis.ring import chained, has, normal, relate, tidy
from proofs_check.kernel.functions import ARITY
from proofs_check.kernel.functions.record import applied
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.laws.analysis.distributions import written_out
from proofs_check.kernel.logic.laws.analysis.series import CITED
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import (
    Bind,
    Claim,
    Compare,
    Op,
    Term,
    Var,
    children,
    free_variables,
    map_children,
    rational,
    substitute,
    subterms,
)
from proofs_check.prover.analysis.cases import divisors_in, plan_by_cases, turning_points
from proofs_check.prover.analysis.extremes import plan_extreme
from proofs_check.prover.analysis.integrals import plan_integral
from proofs_check.prover.analysis.plans import (
    SCALAR,
    Move,
    PartialSums,
    Plan,
    apart,
    at,
    ends,
    function,
    inside,
    is_analytic,
    is_closed_form,
    move,
    over,
    replaced_outside_averages,
)
from proofs_check.prover.analysis.points import Points
from proofs_check.prover.analysis.symbolic import partial_sums

_FAR = 16  # From here on, a sum's closed form is taken to hold on the way to a limit.


def closed_forms(claim: Claim) -> Claim:
    """The claim with a proposed value for each explicit series, integral and the like. It only guides a search."""
    points = Points(claim.given, claim.integers)
    return changed(claim, lambda term: closed(term, points))


def closed(term: Term, points: Points) -> Term:
    if is_analytic(term) and (found := plan(term, points)) is not None:
        return found.value
    if isinstance(term, Bind) and not is_closed_form(term.body):
        one = apart(term, points)
        return replace(one, body=closed(one.body, inside(one, points)))
    return (
        term if isinstance(term, Bind) or is_analytic(term) else map_children(term, lambda part: closed(part, points))
    )


@lru_cache(maxsize=512)
def plan(term: Term, points: Points) -> Plan | None:
    found = _plan_at_once(term, points)
    if not isinstance(term, Bind) or term.kind in ("derivative", "expect"):
        return found
    with suppress(Rejected, ArithmeticError):
        gaps = divisors_in(found.value, points) if found else turning_points(apart(term, points), points)
        return plan_by_cases(term, gaps, points, closed) or found
    return found


def _plan_at_once(term: Term, points: Points) -> Plan | None:
    try:
        if not isinstance(term, Bind):
            return _plan_average(term, points)
        if (one := apart(term, points)).kind != "derivative" and (names := _parameters(one, points)):
            return _plan_with_names(one, names, points)
        match one.kind:
            case "derivative":
                return _plan_derivative(one, points)
            case "limit":
                return _plan_limit(one, points)
            case "expect":
                return _plan_mean(one, points)
            case "sum":
                return _plan_series(one, points)
            case "integral":
                return plan_integral(one, points, closed) if ends(one) else None
        return plan_extreme(one, points, closed)
    except (Rejected, ArithmeticError):
        return None


def _parameters(term: Bind, points: Points) -> dict[Term, str]:
    """A name for each mean, integral or the like that does not move with the variable and has no closed form."""
    inner = outside_binders(*children(term), *children(term.domain))
    fixed = dict.fromkeys(p for p in inner if is_analytic(p) and not has(p, term.variable) and not plan(p, points))
    taken = free_variables(term, Var(term.variable), *points.given)
    return {part: fresh(f"quantity{i}", taken) for i, part in enumerate(reversed(fixed))}


def _plan_with_names(term: Bind, names: dict[Term, str], points: Points) -> Plan | None:
    def named(each: Term) -> Term:
        return reduce(lambda whole, part: replaced(whole, part, Var(names[part])), names, each)

    def restored(each: Term) -> Term:
        return substitute(each, {name: part for part, name in names.items()})

    if (found := plan(named(term), replace(points, given=tuple(map(named, points.given))))) is None:
        return None
    return Plan(restored(found.value), tuple((law, tuple(map(restored, args))) for law, args in found.moves))


def _plan_derivative(term: Bind, points: Points) -> Plan | None:
    other = term if is_closed_form(term.body) else replace(term, body=closed(term.body, points))
    if other != term and is_explicit(other.body, term.variable) and (found := plan(other, points)) is not None:
        return Plan(found.value, (move("equal_bodies", other, term),))
    point, order = children(term.domain)
    if type(n := normal(order).number) is not int:
        return None
    value = at(term, point, derivative(term.body, term.variable, n)[0])
    is_itself = isinstance(value, Bind) and value.kind == "derivative" and at(value, point) == at(term, point)
    return None if is_itself else Plan(value, (move("differentiate", term),))


def _plan_limit(term: Bind, points: Points) -> Plan | None:
    x, asked = term.variable, dict[Term, int | None]()
    if not is_explicit(term.body, x):
        return _plan_inner_limit(term, points) or _plan_limit_of_parts(term, points)
    value = limit(term.body, x, term.domain, lambda c: asked.setdefault(c, points.sign(c)), duties := list[Term]())
    signs = [relate(c, RELATIONS[sign], 0) for c, sign in asked.items() if sign is not None]
    if st.is_infinite(value) or not all(duty in signs or points.seems_true(duty) for duty in duties):
        return None
    return Plan(value, (move("take_limit", term, *signs),))


def reach_of(term: Bind) -> Term:
    """Beyond what on the way to an infinity, or within what of a point, a limit's body is looked at."""
    end = (*children(term.domain), st.INFINITY)[0]
    return rational(_FAR if end == st.INFINITY else -_FAR if st.is_infinite(end) else Fraction(1, _FAR))


def nearby(term: Bind) -> list[Term]:
    x, reach, end = Var(term.variable), reach_of(term), (*children(term.domain), st.INFINITY)[0]
    if st.is_infinite(end):
        return [relate(x, ">" if end == st.INFINITY else "<", reach)]
    low, high = (op("-", end, reach), end) if term.domain == op("from_below", end) else (end, op("+", end, reach))
    return st.between(low, "<", x, high)


def _plan_inner_limit(term: Bind, points: Points) -> Plan | None:
    """Near the limit, the body is a closed form; or it lies between two that have one limit."""
    x, reach = term.variable, reach_of(term)
    far = Points((*points.given, *nearby(term)), (*points.integers, *[x] * (term.domain == Op("along_integers"))))
    if (bounds := _between(closed(term.body, far), far)) is None or not all(is_explicit(b, x) for b in bounds):
        return None
    low, high = (replace(term, body=bound) for bound in bounds)
    value = closed(low, points)
    if not is_closed_form(value) or normal(value) != normal(closed(high, points)):
        return None
    return Plan(value, (move("squeeze", low, term, high, reach),))


def _plan_limit_of_parts(term: Bind, points: Points) -> Plan | None:
    def passed(part: Term) -> Term:
        if not has(part, term.variable):
            return part
        if is_explicit(part, term.variable):
            return closed(replace(term, body=part), points)
        return map_children(part, passed) if isinstance(part, Op) and part.name in ARITY else replace(term, body=part)

    value = passed(term.body)
    return None if value == term else Plan(value, (move("limit_of_parts", term),))


def _between(term: Term, points: Points) -> tuple[Term, Term] | None:
    """Two terms without finite sums, of which the first seems to be below this one and the second above."""
    total = next((part for part in subterms(term) if isinstance(part, Bind)), None)
    if total is None:
        return term, term
    if (found := estimate(total, points)) is None:
        return None
    one, other = (replaced(term, total, op(side, *found)) for side in "-+")
    return (one, other) if points.signs(op("-", other, one)) <= {0, 1} else (other, one)


def replaced(term: Term, old: Term, new: Term) -> Term:
    return new if term == old else map_children(term, lambda part: replaced(part, old, new))


def estimate(term: Term, points: Points) -> tuple[Term, Term] | None:
    """A value and a bound on its error. A sum of monotone terms differs from its integral by at most an end's term."""
    if is_analytic(term) and is_closed_form(value := closed(term, points)):
        return value, ZERO
    if not (isinstance(term, Bind) and term.kind == "sum" and ends(term) and is_explicit(term.body, term.variable)):
        return None
    one, (low, high) = apart(term, points), ends(term)
    if high != st.INFINITY and (short := _unrolled(one)) != one:
        return short, ZERO
    if high != st.INFINITY and (exact := partial_sums(one.body, one.variable, inside(one, points))) and not exact.cited:
        return op("-", at(one, op("+", high, 1), exact.main), at(one, low, exact.main)), ZERO
    area = closed(replace(one, kind="integral", domain=op("between", low, high)), points)
    sizes = [op("abs", at(one, end)) for end in (low, high) if end != st.INFINITY]
    return (area, chained("+", sizes)) if is_closed_form(area) else None


def _plan_series(term: Bind, points: Points) -> Plan | None:
    if ends(term)[1:] != (st.INFINITY,) or st.is_infinite(ends(term)[0]):
        return None
    if (cut := _last_exception(term)) is not None:
        head, tail = over(term, ends(term)[0], cut), over(term, tidy(op("+", cut, 1)), st.INFINITY)
        start, rest = _unrolled(head), closed(tail, points)
        moves = (move(SCALAR, relate(head, "==", start)), move("split_series", term, cut, ONE))
        return Plan(op("+", start, rest), moves) if start != head and is_closed_form(rest) else None
    within = inside(term, points)
    body = decided(_with_sums_closed(closed(term.body, within), within), within)
    found = PartialSums(ZERO) if not normal(body) else None
    found = (
        found or partial_sums(body, term.variable, within) if is_explicit(body, term.variable) else _telescoping(term)
    )
    return plan_partial_sums(term, found, ZERO, points) if found else None


def _last_exception(term: Bind) -> Term | None:
    """The last index at which a test of the index against a numeral may still change, if the series has it."""
    low, tests = normal(ends(term)[0]).number, (p for p in outside_binders(term.body) if isinstance(p, Compare))
    numbers = [normal(side).number for test in tests if Var(term.variable) in test.sides for side in test.sides]
    last = max((floor(number) for number in numbers if number is not None), default=None)
    return rational(last) if last is not None and low is not None and last >= low else None


def decided(term: Term, points: Points) -> Term:
    """Without the cases that seem never to arise."""
    match term := term if isinstance(term, Bind) else map_children(term, lambda part: decided(part, points)):
        case Op("if", (test, yes, no)) if (values := points.values(test)) and all(x == values[0] for x in values):
            return no if values[0] == 0 else yes
        case Op("min" | "max" as name, (a, b)) if len(signs := points.signs(op("-", a, b)) - {0}) == 1:
            return a if (signs == {1}) == (name == "max") else b
    return term


def _with_sums_closed(term: Term, points: Points) -> Term:
    """With a closed form for each finite sum that has one, the innermost first."""
    if not (isinstance(term, Bind) and term.kind == "sum" and ends(term) and not is_analytic(term)):
        return term if isinstance(term, Bind) else map_children(term, lambda part: _with_sums_closed(part, points))
    one = apart(term, points)
    found = estimate(replace(one, body=_with_sums_closed(one.body, inside(one, points))), points)
    return tidy(found[0]) if found and found[1] == ZERO else term


def _telescoping(term: Bind) -> PartialSums | None:
    """The body is a difference of neighbours, perhaps with weights, as q^k·(a[k] - q·a[k + 1]) is."""
    k = Var(term.variable)
    pieces = [op("*", sign, part) for sign, part in summands(term.body)]
    if len(pieces) != 2:
        pieces = [op("*", sign, part) for sign, part in summands(tidy(term.body))]

    def unknowns(part: Term) -> set[Term]:
        found = (each for each in outside_binders(_tidied(part)) if not is_explicit(each, k.name))
        return {each for each in found if not (isinstance(each, Op) and each.name in ARITY)}

    for earlier, later in permutations(pieces) if len(pieces) == 2 else ():
        if unknowns(later) == unknowns(at(term, op("+", k, 1), earlier)) != unknowns(earlier):
            return PartialSums(tidy(op("neg", earlier)))
    return None


def _tidied(term: Term) -> Term:
    """With the arithmetic inside every argument and index carried out."""
    return map_children(term, lambda part: tidy(_tidied(part)) if not isinstance(term, Bind) else part)


def plan_partial_sums(term: Bind, found: PartialSums, direction: Term, points: Points) -> Plan | None:
    k, low = Var(term.variable), ends(term)[0]
    partial = _tidied(at(term, op("+", k, 1), found.main))
    end: Term = Bind("limit", k.name, Op("along_integers"), partial)
    if is_explicit(partial, k.name) and not is_closed_form(end := closed(end, points)):
        return None
    value, cited = op("-", end, at(term, low, found.main)), list[Term]()
    heads: list[Move] = []
    for weight, total, shift in found.cited:
        x = children(total)[0] if total != Op("pi") else ONE
        x = children(x)[1] if isinstance(total, Op) and total.name == "ln" else x
        first, text, condition = next(row for key, row in CITED.items() if applied(key, x) == total)
        if not points.seems_true(applied(condition, x)):
            return None
        head = Bind("sum", k.name, op("range", first, tidy(op("-", op("+", low, shift), 1))), applied(text, x, k))
        value = op("+", value, op("*", weight, op("-", total, _unrolled(head))))
        heads += [move(SCALAR, relate(head, "==", _unrolled(head)))] * (_unrolled(head) not in (head, ZERO))
        cited += [weight, total, x, shift]
    return Plan(tidy(value), (*heads, move("partial_sums", term, function(k.name, partial), direction, *cited)))


def _unrolled(term: Bind) -> Term:
    low, high = (normal(end).number for end in ends(term))
    if type(low) is not int or type(high) is not int or high - low > _FAR:
        return term
    return chained("+", [ZERO, *(at(term, rational(i)) for i in range(low, high + 1))])


def _plan_mean(term: Bind, points: Points) -> Plan | None:
    form, _ = written_out(term)
    if not is_closed_form(value := closed(form, points)):
        return None
    bound, moves = term.body, []
    if isinstance(form, Bind) and inside(form, points).signs(closed(bound, points)) not in ({1}, {0, 1}):
        bound = op("abs", bound)
        if not any(isinstance(part, Op) and part.name == "if" for part in subterms(bound)):
            law = "series_converges" if form.kind == "sum" else "integral_converges"
            moves.append(move(law, written_out(replace(term, body=bound))[0]))
    return Plan(value, (*moves, move("named_mean", term, function(term.variable, bound))))


def _plan_average(term: Term, points: Points) -> Plan | None:
    """A mean, a probability or a variance of one variable whose law is among the hypotheses."""
    if (meaning := st.unfolded(term)) is not None:
        return Plan(value, ()) if is_closed_form(value := closed(meaning, points)) else None
    body, *given = children(term)
    laws = [h for h in points.given if isinstance(h, Op) and h.name == "distributed" and h.args[0] in _outer(body)]
    if given or len(laws) != 1:
        return None
    (variable, distribution), x = laws[0].args, fresh("x", free_variables(term, *points.given))
    g = replaced_outside_averages(body, variable, Var(x))
    value = closed(Bind("expect", x, distribution, closed(g, points)), points)
    if not has(g, x) or not is_closed_form(value):
        return None
    return Plan(value, (move("by_distribution", laws[0], function(x, g)),))


def _outer(term: Term) -> list[Term]:
    inner = () if isinstance(term, Op) and term.name in st.AVERAGES else children(term)
    return [term, *(part for child in inner for part in _outer(child))]
