"""Simplify parts of a goal wherever they stand: take constants out of suprema, split logarithms, clear
conditions, and turn filters into ranges.

They prove `E[sup(f(h) + X)] == E[sup(f(h))]` given `E[X] == 0`, and `ln(prod(p[i]/q[i])) == sum(ln(p[i]) - ln(q[i]))`.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from proofs_check.expressions.building import add, mul, sub
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.laws.extremes import EXTREMES
from proofs_check.kernel.logic.statements import ONE, ZERO, compare, op, same
from proofs_check.kernel.polynomials import Poly
from proofs_check.kernel.terms import Bind, Compare, Op, Term, Var, children, subterms
from proofs_check.prover.structured.arithmetic import relevant
from proofs_check.prover.structured.proofs import QUICK, SIGN_BUDGET, Proof
from proofs_check.prover.structured.rewriting import Rule, by_rewriting, rewrite
from proofs_check.prover.structured.shapes import (
    as_functional,
    body_at,
    exponent_of,
    is_aggregate,
    is_binder,
    is_op,
    outer_parts,
    replaced,
    rising,
)
from proofs_check.prover.structured.tactics.tactic import Tactic
from proofs_check.prover.structured.writing import written


def _without_constant(proof: Proof, term: Term) -> Term | None:
    """sup(f(x) + c) is sup(f(x)) + c."""
    assert isinstance(term, Bind)
    forms, one = proof.forms, proof.context.apart(term)
    (x,) = forms.form(Var(one.variable)).atoms
    steady = Poly((m, c) for m, c in forms.form(one.body) if not any(x in a.variables for a, _ in m))
    if not steady or not proof.exists(constant := written(steady)):
        return None
    rest = replace(one, kind={"max": "sup", "min": "inf"}.get(one.kind, one.kind), body=sub(one.body, constant))
    with proof.limited(QUICK):
        shown = proof.apply("least_bound", rest, sub(term, constant)) and proof.prove(same(term, add(rest, constant)))
    return add(rest, constant) if shown else None


def _is_extreme_of_sum(term: Term) -> bool:
    return is_binder(term, *EXTREMES) and any(is_op(part, "+", "-") for part in subterms(term.body))


def _is_compound_logarithm(term: Term) -> bool:
    return is_op(term, "ln") and (is_op(term.args[0], "*", "/", "^", "exp", "sqrt") or is_binder(term.args[0], "prod"))


def _split_logarithm(proof: Proof, term: Term) -> Term | None:
    (inside,) = children(term)
    if is_binder(inside, "prod"):
        total = logarithm_of(proof, proof.context.apart(inside))
        return total if total and proof.close(same(term, total)) else None
    match inside:
        case _ if (exponent := exponent_of(inside)) is not None:
            new, factors = exponent, []
        case Op("*" | "/" as name, (a, b)):
            new, factors = (add if name == "*" else sub)(*(ZERO if x == ONE else op("ln", x) for x in (a, b))), [a, b]
        case _:
            a, *power = children(inside)
            new, factors = mul(power[0] if power else op("/", ONE, st.TWO), op("ln", a)), [a]
    signs = [compare(factor, ">", ZERO) for factor in factors]
    if not all(proof.prove(sign, SIGN_BUDGET) for sign in signs):
        return None
    return new if proof.scalar(same(term, new), [*signs, *relevant(proof, term)]) else None


def logarithm_of(proof: Proof, product: Bind) -> Term | None:
    """The sum of the logarithms of positive factors. That the product is its exponential becomes a fact."""
    total = replace(product, kind="sum", body=op("ln", product.body))
    with proof.limited(QUICK):
        fact = None if st.is_series(product) or not proof.exists(total) else proof.apply("exponential_of_sum", total)
        return total if fact and proof.apply("equal_bodies", children(fact)[1], product) else None


def _numerator(proof: Proof, term: Term) -> Term | None:
    """Pr(A | B)·Pr(B) is Pr(A and B)."""
    for one, other in (children(term), children(term)[::-1]):
        if is_op(ratio := as_functional(one), "/") and proof.forms.form(ratio.args[1]) == proof.forms.form(other):
            cleared = same(mul(ratio, other), ratio.args[0])
            return ratio.args[0] if proof.exists(ratio) and proof.close(cleared) else None
    return None


def _has_condition(term: Term) -> bool:
    return is_op(term, "*") and any(is_aggregate(part) and is_op(as_functional(part), "/") for part in term.args)


def _tests(total: Term) -> list[Compare]:
    """The comparisons with its index that decide whether a term of a sum over a range counts."""
    if not (is_binder(total, "sum") and is_op(total.domain, "range") and st.is_finite_sum(total)):
        return []
    conditions = [part.args[0] for part in outer_parts(total.body) if is_op(part, "if") and part.args[2] == ZERO]
    parts = (part for each in (*conditions, total.condition or st.TRUE) for part in outer_parts(each))
    links = (link for part in parts if isinstance(part, Compare) for link in part.links())
    return [link for link in links if Var(total.variable) in link.sides and link.relations[0] not in ("==", "!=")]


def _narrowed(proof: Proof, total: Term) -> Term | None:
    """A bound on the index becomes an end of the range."""
    assert isinstance(total, Bind)
    one = proof.context.apart(total)
    ends = list(children(one.domain))
    for low, relation, high in map(rising, _tests(one)):
        is_upper = low == Var(one.variable)
        end = high if is_upper else low
        if proof.forms.names(end) <= proof.context.scope and proof.knows(st.whole(end)):
            ends[is_upper] = end if relation == "<=" else (sub if is_upper else add)(end, ONE)
    narrow = replace(one, domain=op("range", *ends), body=body_at(proof.forms, one, one), condition=None)
    with proof.limited(QUICK):
        wide = narrow.domain != one.domain and proof.exists(narrow) and proof.apply("extend", narrow, one.domain)
        if not (wide and proof.prove(same(total, children(wide)[1])) and proof.close(same(total, narrow))):
            return None
        return rewrite(proof, narrow, Rule(lambda part: is_op(part, "if"), _taken_branch))


def _taken_branch(proof: Proof, term: Term) -> Term | None:
    condition, yes, _ = children(term)
    return yes if proof.prove(condition) and proof.close(same(term, yes)) else None


_CONDITIONS = Rule(_has_condition, _numerator)
_FILTERS = Rule(_tests, _narrowed)
_CONSTANTS = Rule(_is_extreme_of_sum, _without_constant)
_LOGARITHMS = Rule(_is_compound_logarithm, _split_logarithm)


def _roots_of_products(proof: Proof, goal: Compare) -> list[Term]:
    return [part for part in outer_parts(goal) if is_op(part, "^") and is_binder(part.args[0], "prod")]


def _as_exponentials(proof: Proof, goal: Compare) -> bool:
    """A geometric mean is the exponential of the mean of the logarithms."""
    proof.say("by taking logarithms")
    changes: dict[Term, Term] = {}
    for part in _roots_of_products(proof, goal):
        product, exponent = children(part)
        if isinstance(product, Bind) and (total := logarithm_of(proof, proof.context.apart(product))):
            changes[part] = op("exp", mul(exponent, total))
    new = replaced(goal, changes.get)
    return (
        bool(changes)
        and all(proof.close(same(*pair)) for pair in changes.items())
        and proof.prove(new)
        and proof.close(goal)
    )


def _is_inside(rule: Rule, proof: Proof, goal: Compare) -> bool:
    """Whether the rule may apply in a sum or a mean, or to a product, where the other tactics do not reach."""
    hidden = [st.body_of(part) for part in outer_parts(goal) if st.is_linear(part)]
    products = [part for part in outer_parts(goal) if is_op(part, "ln") and any(map(is_aggregate, outer_parts(part)))]
    return ("simplified", rule) not in proof.done and any(map(rule.occurs_in, (*hidden, *products)))


def _simplify(rule: Rule, words: str, proof: Proof, goal: Compare) -> bool:
    proof.say(words)
    proof.done.add(("simplified", rule))
    return by_rewriting(proof, goal, rule)


def _tactic(name: str, rule: Rule) -> Tactic:
    return Tactic(name, 1, partial(_is_inside, rule), partial(_simplify, rule, f"by {name}"), is_decisive=True)


CONDITIONS = replace(
    _tactic("the definition of conditioning", _CONDITIONS),
    fits=lambda proof, goal: _CONDITIONS.occurs_in(goal) and ("simplified", _CONDITIONS) not in proof.done,
)
FILTERS = Tactic(
    "narrowing a range",
    1,
    lambda proof, goal: any(map(_tests, outer_parts(goal))) and ("simplified", _FILTERS) not in proof.done,
    partial(_simplify, _FILTERS, "by narrowing the range"),
    descends=True,
)
CONSTANTS = _tactic("taking a constant out of a supremum", _CONSTANTS)
MEANS = Tactic("taking logarithms", 1, _roots_of_products, _as_exponentials, is_decisive=True)
LOGARITHMS = _tactic("splitting logarithms", _LOGARITHMS)
