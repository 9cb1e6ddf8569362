"""Sums of binomial coefficients, through B(m, d, x) = sum(binomial(m, i)·x^i for i in 0..d).

Pascal's rule gives B(m, m, x) = (1 + x)^m by induction, and x = d/m then gives Sauer's bound (e·m/d)^d.
"""

from __future__ import annotations

from collections.abc import Iterator

from proofs_check.kernel import functions as fn
from proofs_check.kernel.polynomials import ONE, ZERO, Poly, atom, lift
from proofs_check.kernel.signs import NONNEGATIVE, NULL, POSITIVE
from proofs_check.kernel.terms import Op, Var
from proofs_check.search import oracle
from proofs_check.search.factoring import factorise, multiply
from proofs_check.search.goals import Goal, Step, Task
from proofs_check.search.shapes import atoms_of_kind, fresh
from proofs_check.search.simplification import simplify
from proofs_check.search.writer import Writer
from proofs_check.tactics.induction import induct
from proofs_check.tactics.opaque.sums import explicit_sums, with_lemmas

_BODY = Op("*", (Op("binomial", (Var("#1"), Var("#0"))), Op("^", (Var("#2"), Var("#0")))))


def _b(m: Poly, d: Poly, x: Poly) -> Poly:
    return lift(atom("sum", (ZERO, d, m, x), "", _BODY))


def pascal(goal: Goal) -> Iterator[Step]:
    """Induct on m in B(m, m, x); in the step, relate B(m, m, x) to the hypothesis."""
    for ranged in atoms_of_kind([goal.p], "sum"):
        if ranged.body == _BODY and ranged.args[1] == ranged.args[2] and (n := ranged.args[2].only_atom):
            _, d, m, x = ranged.args
            earlier = [a for a in atoms_of_kind(goal.region.terms, "sum") if a.body == _BODY]
            if not earlier and len(atoms_of_kind([goal.p], "sum")) == 1:
                yield from induct(goal, n, keep_hypothesis=True)
            elif [lift(a) for a in earlier] == [_b(m - 1, m - 1, x)]:
                j = fresh("integer", "j", goal.terms)
                rule = _b(m, lift(j), x) - _b(m - 1, lift(j), x) - x * _b(m - 1, lift(j) - 1, x)
                lemma = goal.task(rule, NULL, [(lift(j), NONNEGATIVE), (m - 1, NONNEGATIVE), (x, POSITIVE)])
                rest = goal.assuming((fn.substitute(rule, {j: d}), NULL))
                yield Step("use Pascal's rule", [], [lemma, rest], lambda w: [w.use(lemma, {j: d}), w.use(rest)], -0.5)  # noqa: B023


def binomial_theorem(goal: Goal) -> Iterator[Step]:
    for ranged, term, i in explicit_sums(goal):
        tops = [a.args[0] for a in term.atoms if a.kind == "binomial" and a.args[1] == lift(i)]
        tops += [
            a.args[0] + lift(i)
            for a in term.atoms
            if a.kind == "factorial" and i not in (a.args[0] + lift(i)).variables
        ]
        if ranged.body == _BODY or not tops or ranged.args[0]:
            continue
        m, d = tops[0], ranged.args[1]
        choose = fn.binomial(m, lift(i))
        if not any(a.kind == "binomial" for a in term.atoms):
            choose = fn.factorial(m) * fn.power(fn.factorial(lift(i)) * fn.factorial(m - lift(i)), -1)
        weight = term * fn.power(choose, -1)
        first = fn.substitute(weight, {i: ZERO})
        c, factors = factorise(fn.substitute(weight, {i: lift(i) + 1}) * fn.power(weight, -1))
        ratio = simplify(goal.region, multiply(factors) * c)[0]
        if i in ratio.variables or not oracle.proves(goal.region, ratio, POSITIVE):
            continue
        if d == m:
            yield _through_power(goal, m, d, ratio, [(lift(ranged) - first * _b(m, m, ratio), NULL)])
            continue
        tilts = (
            [d * fn.power((m if ratio == ONE else m - d) * ratio, -1)] if oracle.shows(goal.region, d, POSITIVE) else []
        )
        for tilt in [t for t in (*tilts, ONE) if oracle.proves(goal.region, 1 - t, NONNEGATIVE)]:
            x = ratio * tilt
            termwise = first * _b(m, d, x) - lift(ranged) * fn.exp(d * fn.ln(tilt))
            yield _through_power(goal, m, d, x, [(termwise, NONNEGATIVE)])


def _through_power(goal: Goal, m: Poly, d: Poly, x: Poly, lemmas: list[tuple[Poly, int]]) -> Step:
    """The stock lemmas are stated in fresh variables, and used at m, d and x."""
    n, k, t = atom("integer", name="n"), atom("integer", name="k"), atom("real", name="t")
    domain = [(lift(n), NONNEGATIVE), (lift(t), POSITIVE)]
    whole = _b(lift(n), lift(n), lift(t))
    stock: list[Task] = [goal.task(whole - fn.exp(lift(n) * fn.ln(lift(t) + 1)), NULL, domain)]
    if d != m:
        inside = [(lift(k), NONNEGATIVE), (lift(n) - lift(k), NONNEGATIVE)]
        stock.append(goal.task(whole - _b(lift(n), lift(k), lift(t)), NONNEGATIVE, domain + inside))
    values = {n: m, k: d, t: x}
    instances = [(fn.substitute(task.p, values), task.sign) for task in stock]
    *own, _ = with_lemmas(goal, "", lemmas).tasks
    rest = goal.assuming(*lemmas, *instances)

    def justify(w: Writer) -> None:
        for task in stock:
            w.use(task, values)
        for task in (*own, rest):
            w.use(task)

    return Step("use the binomial theorem: at {}", [x], [*stock, *own, rest], justify, -0.8)
