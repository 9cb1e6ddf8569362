"""The laws in the functions' records: rewrite by an equation, or forget all else about a function's values.

For example, sin(2x) = 2·sin(x)·cos(x) by the law of addition, and sin(x)·cos(x) <= 1/2 since sin² + cos² = 1.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofs_check.kernel.atoms import at_arguments, substitute
from proofs_check.kernel.functions import BY_LAWS, LAWS
from proofs_check.kernel.functions.record import law
from proofs_check.kernel.polynomials import ZERO, Atom, Poly, lift
from proofs_check.kernel.signs import NULL
from proofs_check.kernel.terms import Num, Op, Term, Var
from proofs_check.prover.context.facts import Fact
from proofs_check.prover.context.shapes import atoms_of_kind, common_unit, fresh, is_algebraic, replace_atoms, term
from proofs_check.prover.engine.goals import Goal, Step, Task
from proofs_check.prover.engine.writer import Writer
from proofs_check.prover.oracle import bounds, laws
from proofs_check.prover.tactics.ranges.estimates import by_oracle, replacing

_LARGEST_MULTIPLE = 8  # sin(9x) in terms of sin(x) is longer than any proof that it would shorten.
_NEAR_POLE = 1e-3  # A law for f(x) itself moves the argument away from a pole at 0.
_EQUATIONS = [(text, law(text)[0].sides[0]) for text in sorted(LAWS) if law(text)[0].relations == ("==",)]


def _atoms(*polynomials: Poly) -> list[Atom]:
    return atoms_of_kind(polynomials, *BY_LAWS)


def _splits(p: Poly, others: list[Poly]) -> Iterator[tuple[Poly, Poly]]:
    """p as a sum of two parts that are nearer to the other arguments in the goal."""
    (monomial, c), *rest = sorted(p)
    if rest:
        if len(set(others)) > 1 or any(not term(m).variables and m for m, _ in p):
            yield term(monomial, c), Poly(rest)
    else:
        unit = common_unit([q.terms[monomial] for q in others if monomial in q.terms])
        if 1 < (multiple := c / unit) <= _LARGEST_MULTIPLE:
            yield term(monomial, unit * (multiple // 2)), term(monomial, c - unit * (multiple // 2))


def _matches(goal: Goal, pattern: Term, p: Poly, others: list[Poly]) -> Iterator[tuple[Poly, ...]]:
    """Values of x, or of x and y, that make the pattern into p."""
    match pattern:
        case Var() if len(set(others)) == 1 and (goal.region.samples.values(p) < _NEAR_POLE).any():
            yield (p,)
        case Op("+", (Var(), Var())):
            yield from _splits(p, others)
        case Op("+", (Var(), Num() as step)):
            if any(0 < ((p - q).number or 0) <= _LARGEST_MULTIPLE for q in others):
                yield (p - at_arguments(step),)
        case Op(name, (Var(),)) if (inner := p.only_atom) and inner.kind == name:
            yield inner.args


def unify_arguments(goal: Goal) -> Iterator[Step]:
    """Rewrite with the laws of addition and the like, so that the functions come to have the same arguments."""
    present = _atoms(goal.p)
    others = [factor.args[0] for factor in present]
    equations = {
        factor: fact
        for factor in reversed(present)
        for text, left in _EQUATIONS
        if isinstance(left, Op) and left.name == factor.kind
        for args in _matches(goal, left.args[0], factor.args[0], others)
        if (fact := laws.instance(goal.region, text, *args))
    }
    if equations:
        values = {factor: lift(factor) - fact.p for factor, fact in equations.items()}
        estimate = replacing(goal, values).after(*map(by_oracle, equations.values()))
        subjects = [p for factor, value in values.items() for p in (lift(factor), value)]
        yield estimate.step("use an identity: " + ", ".join(["{} = {}"] * len(values)), subjects)


def reduce_powers(goal: Goal) -> Iterator[Step]:
    """Take the remainder on division by an equation such as sin² + cos² = 1."""

    def justify(w: Writer, fact: Fact, quotient: Poly, task: Task) -> None:
        w.show(fact)
        w.use(task)
        w.step("combine", goal.p, [[(task.p, 1)], [(quotient, 1), (fact.p, 1)]])

    for factor in (a for a in goal.p.atoms if a.kind in BY_LAWS):
        for fact in laws.about(goal.region, factor):
            degree, quotient, rest = max(powers := fact.p.by_powers(factor)), ZERO, goal.p
            if fact.sign != NULL or degree < 2 or powers[degree].number != 1:
                continue
            while rest and (top := max(rest.by_powers(factor))) >= degree:
                part = rest.by_powers(factor)[top] * lift(factor, top - degree)
                quotient, rest = quotient + part, rest - part * fact.p
            if quotient:
                task = goal.task(rest, goal.sign)
                recipe = partial(justify, fact=fact, quotient=quotient, task=task)
                shorter = len(_atoms(rest)) < len(_atoms(goal.p))
                yield Step("use an identity: {} = 0", [fact.p], [task], recipe, -0.1 if shorter else 0.2)


def name_values(goal: Goal) -> Iterator[Step]:
    """What holds for all numbers that obey the laws holds for the functions' values."""
    present = [factor for factor in goal.p.atoms if factor.kind in BY_LAWS and factor.variables]
    facts = [end.fact for a in present for ends in bounds.of_atom(goal.region, a, 1, ZERO) for end in ends]
    facts += [
        fact
        for factor in present
        for fact in laws.about(goal.region, factor)
        if fact.sign == NULL and 1 not in fact.p.by_powers(factor)
    ]
    outside = replace_atoms(goal.p, dict.fromkeys(present, lift(fresh("real", "v", goal.terms)))).variables
    names: dict[Atom, Poly] = {}
    for factor in _atoms(*(fact.p for fact in facts if fact.sign == NULL), *map(lift, present)):
        names[factor] = lift(fresh("real", factor.kind[0], [*goal.terms, *names.values()]))
    if not names:
        return
    allowed = outside.union(*(name.variables for name in names.values()))
    kept = [fact for fact in facts if replace_atoms(fact.p, names).variables <= allowed]
    hypotheses = [(replace_atoms(p, names), sign) for p, sign in (*goal.facts, *((f.p, f.sign) for f in kept))]
    task = goal.task(replace_atoms(goal.p, names), goal.sign, hypotheses)
    values = {name.atoms[0]: lift(factor) for factor, name in names.items()}

    def justify(w: Writer) -> None:
        w.show(*kept)
        w.use(task, values)
        w.carry(substitute(task.p, values), goal.p)

    subjects = [p for factor, name in names.items() for p in (name, lift(factor))]
    method = "use only the functions' laws: " + ", ".join(["{} = {}"] * len(names))
    is_lossless = all(outside.isdisjoint(factor.variables) for factor in present) and is_algebraic(task.p)
    yield Step(method, subjects, [task], justify, -0.5 if is_lossless else 0)
