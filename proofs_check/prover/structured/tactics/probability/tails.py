"""Bounds on Pr(U >= t): by Markov's inequality for a function of U, at the best value of a free parameter.

They are Chernoff's method, Hoeffding's inequality and Cantelli's. One proves `Pr(X >= t) <= exp(-t^2/2)` given `t > 0`
and `all(E[exp(s*X)] <= exp(s^2/2) for s in reals)`.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from proofs_check.expressions.building import add, div, mul, neg, number, sub
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic import symbols
from proofs_check.kernel.logic.statements import ONE, TWO, ZERO, compare, op
from proofs_check.kernel.polynomials import Poly
from proofs_check.kernel.terms import Bind, Compare, Term, Var, children, subterms
from proofs_check.prover.structured.arithmetic import by_linear
from proofs_check.prover.structured.proofs import GLANCE, QUICK, Proof, under
from proofs_check.prover.structured.shapes import (
    exponent_of,
    is_binder,
    is_link,
    is_op,
    outer_parts,
    rising,
    with_part,
)
from proofs_check.prover.structured.tactics.chaining import substituted
from proofs_check.prover.structured.tactics.existence import bounds_of, by_points
from proofs_check.prover.structured.tactics.lifting import lift
from proofs_check.prover.structured.tactics.probability.independence import as_sum, moment_generating
from proofs_check.prover.structured.tactics.probability.moments import worked_out
from proofs_check.prover.structured.tactics.tactic import Tactic
from proofs_check.prover.structured.turning import turning_points
from proofs_check.prover.structured.writing import written

MEAN = op("expect", ZERO)


def markov(proof: Proof, event: Term, majorant: Term) -> bool:
    """Pr(event) <= E[majorant]."""
    with proof.limited(QUICK + 1):
        return lift(proof, MEAN, st.indicator(event), "<=", majorant)


def _exponential_markov(proof: Proof, event: Term, exponent: Term, majorant: Term) -> bool:
    """The majorant equals exp(exponent), and the exponent is not negative on the event."""
    goal = compare(st.indicator(event), "<=", majorant)

    def on_event(inner: Proof, _: Term) -> bool:
        rises = inner.apply("holds", event) and inner.apply("increasing", op("exp", ZERO), op("exp", exponent))
        return bool(rises) and inner.close(goal)

    with proof.limited(QUICK):
        is_bound = proof.inside(st.surely(goal), lambda inner, _: inner.by_cases(event, goal, on_event))
        return is_bound and markov(proof, event, majorant)


def _ratio(proof: Proof, one: Term, other: Term) -> Term | None:
    """c such that one - c·other is not random."""
    top, bottom = ({m: c for m, c in by_points(proof, MEAN, term).items() if m} for term in (one, other))
    if not bottom or set(top) != set(bottom):
        return None
    first = next(iter(bottom))
    return written(symbols.times([top[first], symbols.power(bottom[first], -1)]))


def _chernoff(proof: Proof, event: Term, excess: Term) -> Iterator[Term]:
    """From a bound on E exp(s·X) for all s, at the s that makes the result least."""
    forms = proof.forms
    for every in [
        proof.context.apart(fact) for fact in proof.facts if is_binder(fact, "all") and fact.domain == st.REALS
    ]:
        if not is_link(every.body):
            continue
        left, _, bound = rising(every.body)
        mean, bound = (left.args[0], op("exp", bound)) if is_op(left, "ln") else (left, bound)
        if not is_op(mean, "expect") or (u := exponent_of(mean.args[0])) is None or not (c := _ratio(proof, u, excess)):
            continue
        level = written(forms.form(sub(u, mul(c, excess))))  # On the event, u is at least this.
        for s in turning_points(sub(exponent_of(bound) or op("ln", bound), level), every.variable):
            if proof.instance(every, s, QUICK) is None:
                continue
            exponent = forms.put(sub(u, level), every.variable, s)
            if _exponential_markov(proof, event, exponent, op("exp", exponent)):
                proof.say("by Chernoff's method, with the rate {}", s)
                yield forms.put(mul(op("exp", neg(level)), bound), every.variable, s)


def _at_stated_rate(proof: Proof, event: Term, excess: Term) -> Iterator[Term]:
    """Markov's inequality for exp(s·U), at each rate s that the claim's own exponentials have."""
    forms, claim = proof.forms, proof.forms.claim
    means = [node for term in (claim.conclusion, *claim.given) for node in subterms(term) if is_op(node, "expect")]
    exponents = filter(None, (exponent_of(node) for mean in means for node in outer_parts(mean.args[0])))
    names = {node.name for u in exponents for node in outer_parts(u) if isinstance(node, Var)}
    names = (names & proof.context.scope) - forms.random - forms.names(excess) - forms.integers
    for rate in (Var(name) for name in sorted(names) if forms.sort(Var(name)) == "number"):
        s = rate if proof.prove(compare(rate, ">=", ZERO), GLANCE) else neg(rate)
        majorant: Term = op("exp", mul(s, excess))
        bound: Term = op("expect", majorant)
        found = as_sum(proof, mul(s, excess)) if claim.independent else None
        if found and (fact := moment_generating(proof, found[0])) is not None:
            scale = op("exp", found[1])
            majorant, bound = mul(scale, children(fact.sides[0])[0]), mul(scale, fact.sides[1])
        if _exponential_markov(proof, event, mul(s, excess), majorant):
            proof.say("by Chernoff's method, with the rate {}", s)
            yield bound


def _by_ratio(proof: Proof, event: Term) -> Iterator[Term]:
    """Markov's inequality as it stands, for an event U >= t or ln U >= ln t."""
    low, _, high = rising(event) if is_link(event) else (ZERO, "", ZERO)
    if is_op(high, "ln"):
        low, high = low.args[0] if is_op(low, "ln") else op("exp", low), high.args[0]
    is_level = proof.forms.sort(low) == "number" and proof.forms.is_random(high) and not proof.forms.is_random(low)
    is_ready = is_level and proof.has_value(op("expect", high)) and proof.prove(compare(low, ">", ZERO), QUICK + 1)
    if is_ready and markov(proof, event, div(high, low)):
        yield div(op("expect", high), low)


def _term_ranges(proof: Proof, total: Bind) -> tuple[Term, Term, Term, Term] | None:
    """c, X and bounds on X such that the sum's term is c·X plus a constant; in the sum's variable."""
    varying = {m: c for m, c in by_points(proof, MEAN, total.body).items() if m}
    if len(varying) != 1:
        return None
    ((monomial, c),) = varying.items()
    x, found = written(Poly([(monomial, 1)])), list[Term]()

    def look(inner: Proof, _: Term) -> bool:
        i = inner.variables[-1]
        ends = bounds_of(inner, inner.forms.put(x, total.variable, i))
        found.extend(inner.forms.put(end, i.name, Var(total.variable)) for end in ends or ())
        return False

    proof.inside(st.pointwise(total, st.FALSE), look)
    return (written(c), x, found[0], found[1]) if found else None


def subgaussian(proof: Proof, total: Bind, rate: Term, ranges: tuple[Term, Term, Term, Term]) -> Compare | None:
    """E exp(s·sum) <= exp(s·(sum of means) + s²·(sum of squared ranges)/8), for independent bounded terms."""
    c, x, low, high = ranges
    scaled = replace(total, body=mul(rate, total.body))
    spread = div(op("^", mul(mul(rate, c), sub(high, low)), TWO), number(8))
    exponents = replace(total, body=add(mul(rate, op("expect", total.body)), spread))
    each = compare(op("expect", op("exp", scaled.body)), "<=", op("exp", exponents.body))

    def by_lemma(inner: Proof, goal: Term) -> bool:
        args = (inner.forms.put(term, total.variable, inner.variables[-1]) for term in (x, low, high, mul(rate, c)))
        return inner.apply("hoeffding", *args) is not None and inner.close(goal)

    if not proof.inside(st.pointwise(total, each), by_lemma) or (factored := moment_generating(proof, scaled)) is None:
        return None
    bounds = replace(exponents, kind="prod", body=each.sides[1])
    if proof.apply("lift_product", factored.sides[1], bounds) and proof.apply("exponential_of_sum", exponents):
        fact = compare(factored.sides[0], "<=", op("exp", exponents))
        return fact if proof.close(fact) else None
    return None


def _hoeffding(proof: Proof, event: Term, excess: Term) -> Iterator[Term]:
    forms = proof.forms
    if not forms.claim.independent or (found := as_sum(proof, excess)) is None:
        return
    total, rest = found
    if (ranges := _term_ranges(proof, total)) is None:
        return
    means, widths = (
        replace(total, body=b)
        for b in (op("expect", total.body), op("^", mul(ranges[0], sub(ranges[3], ranges[2])), TWO))
    )
    if not proof.exists(means):
        return
    margin = worked_out(proof, neg(add(means, rest)))
    t = Var(proof.context.fresh("u", st.REALS))  # The margin may be an awkward term, so it is put in last.

    def tail(level: Term) -> Compare:
        return compare(level, rising(event)[1] if is_link(event) else "<=", add(excess, margin))

    def bound(level: Term, v: Term) -> Term:
        return op("exp", neg(div(mul(TWO, op("^", level, TWO)), v)))

    def by_chernoff(v: Term, inner: Proof, goal: Term) -> bool:
        rate = written(forms.form(div(mul(number(4), level := inner.variables[-1]), v)))
        if (fact := subgaussian(inner, total, rate, ranges)) is None:
            return False
        scale = op("exp", shift := mul(rate, sub(add(rest, margin), level)))
        majorant, exponent = mul(scale, children(fact.sides[0])[0]), add(children(fact.sides[1])[0], shift)
        if not _exponential_markov(inner, tail(level), mul(rate, sub(add(excess, margin), level)), majorant):
            return False
        is_below = inner.close(compare(exponent, "<=", children(bound(level, v))[0]))
        if not is_below or (rises := inner.apply("increasing", op("exp", exponent), bound(level, v))) is None:
            return False
        inner.linear(compare(mul(scale, fact.sides[0]), "<=", bound(level, v)), [(scale, [fact]), (ONE, [rises])])
        return inner.close(goal)

    for v in _upper_bounds(proof, widths, margin):
        if not (proof.prove(compare(v, ">", ZERO), 2) and proof.prove(compare(margin, ">=", ZERO), 2)):
            continue
        every = Bind("all", t.name, st.REALS, compare(op("prob", tail(t)), "<=", bound(t, v)), compare(t, ">=", ZERO))
        if under(proof, every, partial(by_chernoff, v)) and proof.instance(every, margin):
            proof.say("by Hoeffding's inequality")
            yield bound(margin, v)


def _upper_bounds(proof: Proof, widths: Bind, margin: Term) -> Iterator[Term]:
    """The sum of the squared ranges, what the hypotheses bound it by, and what the claim needs it to be below."""
    forms = proof.forms
    proof.prover.gather(proof, widths)
    own = worked_out(proof, widths)
    for fact in proof.facts:
        if is_link(fact) and (link := rising(fact))[1] != "!=" and is_binder(link[0], "sum"):
            bound = with_part(forms, own, link[0], link[2])
            if bound is not own and proof.prove(compare(widths, "<=", bound), QUICK):
                yield written(forms.form(bound))
    exponents = filter(None, map(exponent_of, outer_parts(forms.claim.conclusion)))
    for u in exponents if any(is_binder(part, "sum") for part in outer_parts(own)) else ():
        needed = written(forms.form(neg(div(mul(TWO, op("^", margin, TWO)), u))))
        if proof.exists(needed) and proof.prove(compare(widths, "<=", needed), QUICK + 1):
            yield needed
    yield own


def has_variances(proof: Proof) -> bool:
    parts = subterms(st.both(proof.forms.claim.conclusion, *proof.forms.claim.given))
    return any(
        is_op(part, "variance") or (is_op(part, "expect") and is_op(part.args[0], "^") and part.args[0].args[1] == TWO)
        for part in parts
    )


def _cantelli(proof: Proof, event: Term, excess: Term) -> Iterator[Term]:
    if not has_variances(proof):
        return
    variance, mean = op("variance", excess), op("expect", excess)
    if not (
        proof.exists(variance)
        and proof.prove(compare(mean, "<", ZERO), QUICK + 1)
        and proof.prove(compare(variance, ">=", ZERO), 1)
    ):
        return
    t, v = written(proof.forms.form(neg(mean))), written(proof.forms.form(variance))
    shift = add(t, div(v, t))
    if markov(proof, event, div(op("^", add(excess, shift), TWO), op("^", shift, TWO))):
        proof.say("by Cantelli's inequality")
        yield div(v, add(v, op("^", t, TWO)))


def _one_sided(proof: Proof, event: Term) -> Iterator[Term]:
    """Proved bounds on the probability of a comparison."""
    if not is_link(event) or event.relations[0] in ("==", "!="):
        return
    low, _, high = rising(event)
    for method in (_chernoff, _at_stated_rate, _hoeffding, _cantelli):
        for bound in method(proof, event, sub(high, low)):
            if proof.close(compare(op("prob", event), "<=", bound)):
                yield bound


def _bounds(proof: Proof, event: Term) -> Iterator[Term]:
    if not is_link(event):
        return
    low, relation, high = rising(event)
    yield from _by_ratio(proof, event)
    if not is_op(high, "abs"):
        yield from _one_sided(proof, event)
        return
    square = op("^", high.args[0], TWO)
    if (
        proof.forms.claim.independent
        and as_sum(proof, high.args[0])
        and has_variances(proof)
        and proof.prove(compare(low, ">", ZERO), QUICK)
        and markov(proof, event, div(square, op("^", low, TWO)))
    ):
        proof.say("by Chebyshev's inequality")
        yield div(op("expect", square), op("^", low, TWO))
    halves = [compare(low, relation, side) for side in (high.args[0], neg(high.args[0]))]
    for first, second in zip(*(_one_sided(proof, half) for half in halves), strict=False):
        both = add(*(st.indicator(half) for half in halves))
        if markov(proof, event, both) and proof.close(compare(op("prob", event), "<=", add(first, second))):
            yield add(first, second)


def _tails(proof: Proof, goal: Compare) -> bool:
    left, _, right = rising(goal)
    for side, wrap in ((left, st.both), (right, opposite)):
        for chance in [part for part in outer_parts(side) if is_op(part, "prob") and len(part.args) == 1]:
            event = wrap(chance.args[0])
            for fact in (compare(op("prob", event), "<=", bound) for bound in _bounds(proof, event)):
                proof.cite(fact)
                if by_linear(proof, goal) or (proof.close(fact) and substituted(proof, goal, fact)):
                    return True
    return False


def opposite(event: Term) -> Term:
    if not is_link(event):
        return st.negation(event)
    low, relation, high = rising(event)
    return compare(high, {"<": "<=", "<=": "<", "==": "!=", "!=": "=="}[relation], low)


def _moments(proof: Proof, goal: Compare) -> bool:
    """Hoeffding's lemma, for one bounded term or for a sum of independent ones."""
    for mean in [part for part in outer_parts(goal) if is_op(part, "expect") and len(part.args) == 1]:
        if (u := exponent_of(mean.args[0])) is None:
            continue
        if (found := as_sum(proof, u)) and (ranges := _term_ranges(proof, found[0])):
            fact = subgaussian(proof, found[0], ONE, ranges)
            bound: Term | None = fact and op("exp", add(children(fact.sides[1])[0], found[1]))
        elif len(varying := [(m, c) for m, c in by_points(proof, MEAN, u).items() if m]) == 1:
            x, rate = written(Poly([(varying[0][0], 1)])), written(varying[0][1])
            lemma = (ends := bounds_of(proof, x)) and proof.apply("hoeffding", x, *ends, rate)
            rest = written(proof.forms.form(sub(u, mul(rate, x))))
            bound = lemma and op("exp", add(children(children(lemma)[1])[0], rest))
        else:
            continue
        proof.say("by Hoeffding's lemma")
        proof.cite(compare(mean, "<=", bound or mean))
        if bound and proof.close(link := compare(mean, "<=", bound)) and substituted(proof, goal, link):
            return True
    return False


def _has_mean_of_exponential(proof: Proof, goal: Compare) -> bool:
    return any(is_op(part, "expect") and exponent_of(part.args[0]) for part in outer_parts(goal))


TAILS = Tactic(
    "tail bounds",
    1,
    lambda proof, goal: any(is_op(part, "prob") for part in outer_parts(goal)),
    _tails,
    is_decisive=True,
)
MOMENTS = Tactic("Hoeffding's lemma", 1, _has_mean_of_exponential, _moments)
