"""Plans that turn an integral or a series of tail probabilities into a mean, and a mean into such an integral."""

from __future__ import annotations

from collections.abc import Iterator

from proofs_check.expressions.inversion import isolate
from proofs_check.expressions.statements import ONE, ZERO, compare, fresh, op, outside_binders
from proofs_check.kernel.analysis.derivatives import derivative, is_explicit
from proofs_check.kernel.analysis.ring import INFINITY, has, tidy
from proofs_check.kernel.logic.laws.analysis.distributions import level_and_size
from proofs_check.kernel.logic.statements import is_infinite
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Bind, Compare, Op, Term, Var, free_variables, substitute, subterms
from proofs_check.prover.analysis.plans import Plan, at, ends, function, inside, move, replaced_outside_averages
from proofs_check.prover.analysis.points import Points
from proofs_check.prover.analysis.symbolic import antiderivative, simplified


def tails_in(term: Term, t: str) -> Iterator[tuple[Term, Term, Term]]:
    """Each Pr(level < size) in the term whose level alone has the variable, with that level and that size."""
    for part in dict.fromkeys(outside_binders(term)):
        try:
            level, size = level_and_size(part)
        except Rejected:
            continue
        if has(level, t) and is_explicit(level, t) and not has(size, t):
            yield part, level, size


def as_means(term: Bind, points: Points, known: Term) -> Iterator[Plan]:
    """For a variable that is apart. The first plan needs the size to be above the first level; the second does not."""
    low, high = ends(term)
    for tail, level, size in tails_in(term.body, term.variable) if high == INFINITY and not is_infinite(low) else ():
        weight, floor = tidy(replaced_outside_averages(term.body, tail, ONE)), tidy(at(term, low, level))
        if term.kind == "sum":
            is_strict = any(isinstance(part, Compare) and part.relations[0] in ("<", ">") for part in subterms(tail))
            count = op("-", op("ceil", size), low) if is_strict else op("-", op("floor", size), tidy(op("-", low, 1)))
            for body in (tidy(op("+", size, op("-", int(not is_strict), low))), op("max", count, 0)):
                yield Plan(op("expect", body), (move("tail_series", term, op("expect", body), known),))
            continue
        z = fresh("z", free_variables(term, *points.given))
        roots = isolate(level, Var(z), term.variable)
        total = is_explicit(weight, term.variable) and antiderivative(weight, term.variable, inside(term, points))
        if not roots or not total or total.gammas:
            continue
        outer = at(term, roots[0].value, total.main)
        outer = (
            tidy(outer)
            if level == Var(term.variable)
            else simplified(outer, z, points.assuming(compare(Var(z), ">", floor)))
        )
        for argument in (size, op("max", size, floor)):
            mean = op("expect", substitute(outer, {z: argument}))
            moves = (move("tail_integral", term, function(term.variable, tail), function(z, outer), mean, known),)
            yield Plan(op("-", mean, tidy(substitute(outer, {z: floor}))), moves)


def as_integrals(mean: Op, fact: Bind, t: str, points: Points) -> Iterator[Plan]:
    """Upper bounds on a mean, by the tails of which a for-all speaks. `t` is a fresh name."""
    body = substitute(fact.body, {fact.variable: Var(t)})
    for tail, level, size in tails_in(body, t):
        z, floor = fresh("z", free_variables(mean, body, *points.given)), tidy(substitute(level, {t: ZERO}))
        inner = size.args[0] if isinstance(size, Op) and size.name == "abs" else size
        outer = replaced_outside_averages(mean.args[0], size, Var(z))
        outer = replaced_outside_averages(outer, inner, Var(z))
        if not has(outer, z):  # The size may be X - E X, where the mean is of X.
            roots = isolate(replaced_outside_averages(size, mean.args[0], Var(t)), Var(z), t)
            outer = roots[0].value if len(roots) == 1 else outer
        if not has(outer, z) or not is_explicit(outer, z):
            continue
        rate = derivative(substitute(outer, {z: level}), t)[0]
        area = Bind("integral", t, op("between", ZERO, INFINITY), op("*", rate, tail))
        for each in (mean, op("expect", substitute(outer, {z: op("max", size, floor)}))):
            law = move(
                "tail_integral", area, function(t, tail), function(z, outer), each, ONE if each is mean else ZERO
            )
            yield Plan(op("+", tidy(substitute(outer, {z: floor})), area), (law,))
