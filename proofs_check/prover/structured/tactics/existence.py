"""Showing that a term has a value, where the kernel does not see it at once."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce

from proofs_check.expressions.building import add, mul, neg, number
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic import symbols
from proofs_check.kernel.logic.existence import is_steady
from proofs_check.kernel.logic.forms import is_determined
from proofs_check.kernel.logic.statements import ONE, ZERO, compare, defined, with_body
from proofs_check.kernel.polynomials import Monomial, Poly
from proofs_check.kernel.terms import Bind, Term, Var, children
from proofs_check.prover.structured.arithmetic import by_scalar
from proofs_check.prover.structured.proofs import GLANCE, QUICK, Proof
from proofs_check.prover.structured.shapes import (
    body_at,
    frame,
    head,
    is_arithmetic,
    is_binder,
    is_link,
    is_op,
    outer_parts,
    rising,
)
from proofs_check.prover.structured.writing import written

_MOST_MAJORANTS = 3


def by_scalar_domain(proof: Proof, term: Term) -> bool:
    """A function such as tan, whose domain only the scalar kernel knows."""
    return is_arithmetic(term) and by_scalar(proof, defined(term))


def by_twin(proof: Proof, term: Term) -> bool:
    """A supremum, say, exists if one does whose body is the same but for how it is written."""
    if not isinstance(term, Bind) or st.is_linear(term):
        return False
    known = [each for each, _ in proof.context.marks.values() if is_binder(each, term.kind) and each is not term]
    twins = (each for each in known if proof.forms.form(each) == proof.forms.form(term) and proof.has_value(each))
    return any(proof.apply("equal_bodies", twin, term, budget=QUICK) for twin in twins)


def existing(proof: Proof, model: Term) -> list[Term]:
    """The bodies, in the model's variable, at which its functional is known to exist."""
    forms = proof.forms
    marked = [term for (status, _), (term, _) in list(proof.context.marks.items()) if status != "true"]
    alike = [term for term in marked if st.is_linear(term) and frame(forms, term) == frame(forms, model)]
    bodies = [body_at(forms, term, model) for term in alike if proof.has_value(term)]
    bodies = [body for body in bodies if not _is_boolean(forms.form(body))]
    first = {forms.form(body): body for body in reversed(bodies) if forms.form(body).number is None or body == ONE}
    return list(first.values())[::-1]


def _is_boolean(p: Poly) -> bool:
    """Such a body is bounded, and tells nothing of any other."""
    return bool(p.atoms) and all(a.sort == "statement" for a in symbols.symbols(p))


def by_points(proof: Proof, model: Term, body: Term) -> dict[Monomial, Poly]:
    """The steady coefficient of each monomial that varies from point to point."""
    forms, found = proof.forms, dict[Monomial, Poly]()
    x = forms.form(Var(model.variable)).atoms[0] if isinstance(model, Bind) else None
    given = [] if x else [forms.form(each) for part in children(model)[1:] for each in children(part)]
    for monomial, c in forms.form(body):
        inside = tuple(
            item for item in monomial if (x in item[0].variables if x else not is_determined(item[0], given))
        )
        found[inside] = found.get(inside, Poly()) + Poly([(tuple(i for i in monomial if i not in inside), c)])
    return found


def as_combination(proof: Proof, term: Term) -> bool:
    """E[X^2] exists if E[(X - a)^2] and E[X] do, since its body is a combination of theirs."""
    if not st.is_linear(term) or (key := ("combining", proof.forms.form(term))) in proof.prover.busy:
        return False
    proof.prover.busy.add(key)  # The steps below ask whether such terms exist.
    try:
        return _combine(proof, term)
    finally:
        proof.prover.busy.discard(key)


def _combine(proof: Proof, term: Term) -> bool:
    model = proof.context.apart(term) if isinstance(term, Bind) else term
    forms, sort = proof.forms, proof.forms.sort(term)
    is_mean = not isinstance(model, Bind) or model.kind == "expect"
    bodies = [body for body in existing(proof, model) if forms.sort(body) == sort]
    bodies += [ONE] if is_mean and sort == "number" else []
    rest, parts = st.body_of(model), list[Term]()
    rows = sorted(((body, by_points(proof, model, body)) for body in bodies), key=lambda row: -_degree(row[1]))
    for body, coefficients in rows:
        if coefficients and (wanted := by_points(proof, model, rest).get(lead := max(coefficients, key=_size))):
            weight = written(symbols.times([wanted, symbols.power(coefficients[lead], -1)]))
            if forms.sort(weight) == "number" and proof.exists(weight):
                parts.append(st.op("*", weight, body))
                rest = st.op("-", rest, parts[-1])
    for monomial, coefficient in by_points(proof, model, rest).items():
        body, weight = written(Poly([(monomial, 1)])), written(coefficient)
        if forms.sort(weight) != "number" or not (proof.has_value(weight) and _is_plain(proof, with_body(model, body))):
            return False
        parts.append(st.op("*", weight, body))
    if not parts:
        return False
    return (
        proof.apply("equal_bodies", with_body(model, reduce(lambda a, b: st.op("+", a, b), parts)), model) is not None
    )


def _is_plain(proof: Proof, term: Term) -> bool:
    """Whether a functional exists without any guess: as the kernel sees at once, or as a mean of what is bounded."""
    if proof.has_value(term) or (st.is_finite_sum(st.body_of(term)) and proof.apply("termwise", term, budget=QUICK)):
        return True
    bound = None if isinstance(term, Bind) else _size_bound(proof, st.body_of(term))
    return bound is not None and _is_between(proof, neg(bound), term, bound)


def _is_between(proof: Proof, low: Term, term: Term, high: Term) -> bool:
    return proof.apply("dominated", with_body(term, low), term, with_body(term, high), budget=QUICK) is not None


def by_parts(proof: Proof, term: Term) -> bool:
    """F[a/c] exists if F[a] does and c is steady, and F[a + b] if both parts do."""
    model = proof.context.apart(term) if isinstance(term, Bind) else term
    if not st.is_linear(model) or not is_op(body := st.body_of(model), "+", "-", "neg", "*", "/"):
        return False
    parts = [part for part in body.args if not is_steady(proof.forms, model, part)]
    if body.name in "*/" and (len(parts) != 1 or (body.name == "/" and parts[0] is not body.args[0])):
        return False
    if not all(proof.exists(with_body(model, part)) for part in parts):
        return False
    return proof.has_value(term)


def _size(monomial: Monomial) -> tuple[float, Monomial]:
    return sum(abs(float(e)) * (1 + (a.kind not in ("var", "entry"))) for a, e in monomial), monomial


def _degree(coefficients: dict[Monomial, Poly]) -> float:
    return max((_size(monomial)[0] for monomial in coefficients), default=0)


def as_term_of(proof: Proof, term: Term) -> bool:
    """E[X[j]] exists if the sum of the E[X[i]] does."""
    forms, found = proof.forms, False
    for whole in [marked for (status, _), (marked, _) in proof.context.marks.items() if status != "true"]:
        if (
            isinstance(whole, Bind)
            and whole.kind != "all"
            and any(head(part) == head(term) for part in outer_parts(whole.body))
        ):
            fits = forms.names(whole) & forms.names(term) and proof.has_value(whole)
            found |= bool(fits and proof.apply("has_terms", whole, budget=GLANCE))
    if found or any(isinstance(fact, Bind) for fact in proof.facts):
        proof.prover.gather(proof, term)
    return proof.has_value(term) or as_combination(proof, term)


def is_finite(proof: Proof, term: Term) -> bool:
    """A set is finite if it lies in the union of two that are."""
    if not is_op(term, "size"):
        return False
    domain = term.args[0]
    if is_op(domain, "union") and all(proof.exists(st.op("size", part)) for part in domain.args):
        return proof.apply("finite_part", domain, *domain.args) is not None
    sizes = [marked for marked, _ in proof.context.marks.values() if is_op(marked, "size")]
    larger = [*children(domain), *(f.args[1] for f in proof.facts if is_op(f, "subset")), *(s.args[0] for s in sizes)]
    finite = (
        each
        for each in larger
        if proof.forms.names(each) <= proof.context.scope
        and proof.forms.sort(each) == "set"
        and proof.has_value(st.op("size", each))
    )
    return any(proof.apply("finite_part", domain, each, each, budget=QUICK) for each in finite)


def bounds_of(proof: Proof, x: Term) -> tuple[Term, Term] | None:
    """Constants between which a hypothesis puts a random term."""
    proof.prover.gather(proof, x)
    forms, lows, highs = proof.forms, list[Term](), list[Term]()
    p = forms.form(x)
    for fact in proof.facts:
        for link in fact.args if is_op(fact, "or") else [fact]:
            if is_link(link) and link.relations != ("!=",) and forms.is_random(link):
                low, relation, high = rising(link)
                if is_op(low, "abs") and forms.form(low.args[0]) == p:
                    lows, highs = [*lows, neg(high)], [*highs, high]
                lows += [low] if forms.form(high) == p else [high] if relation == "==" and forms.form(low) == p else []
                highs += [high] if forms.form(low) == p else [low] if relation == "==" and forms.form(high) == p else []
    lower = (b for b in lows if not forms.is_random(b) and proof.prove(st.surely(compare(b, "<=", x)), QUICK))
    upper = (b for b in highs if not forms.is_random(b) and proof.prove(st.surely(compare(x, "<=", b)), QUICK))
    least, most = next(lower, None), next(upper, None)
    return None if least is None or most is None else (least, most)


def _majorants(proof: Proof, model: Term) -> Iterator[Term]:
    """Guesses at a body that is at least the absolute value of the model's."""
    body = st.body_of(model)
    is_mean = not isinstance(model, Bind) or model.kind == "expect"
    if not isinstance(model, Bind) and (bound := _size_bound(proof, body)) is not None:
        yield bound
    for square in (each for each in existing(proof, model) if is_mean and is_op(each, "^") and each.args[1] == st.TWO):
        signed = body.args[0] if is_op(body, "abs") else body
        (scale, own), (unit, root) = (proof.forms.form(each).primitive for each in (signed, children(square)[0]))
        if own == root:
            yield mul(number(abs(Fraction(scale) / unit)), add(ONE, square))
    squares = {each.args[0]: each for each in existing(proof, model) if is_op(each, "^") and each.args[1] == st.TWO}
    if is_op(body, "*") and all(factor in squares for factor in body.args):
        yield add(*(squares[factor] for factor in body.args))
    if alike := _alike(proof, model):
        sizes = [st.op("if", compare(each, ">=", ZERO), each, neg(each)) if is_mean else each for each in alike]
        yield mul(st.TWO, reduce(add, sizes, ONE if is_mean else ZERO))


def _alike(proof: Proof, model: Term) -> list[Term]:
    """A few bodies that share a name with the model's, and at which its functional exists."""
    forms, names = proof.forms, proof.forms.names(st.body_of(model))
    found = [each for each in existing(proof, model) if forms.sort(each) == "number" and forms.names(each) & names]
    return found[:_MOST_MAJORANTS] if found and proof.prover.is_thorough() else []


def _size_bound(proof: Proof, term: Term) -> Term | None:
    """A constant that is at least the term's absolute value, by interval arithmetic on the hypotheses' bounds."""
    if proof.forms.sort(term) != "number":
        return None
    if not proof.forms.is_random(term):
        return st.op("abs", term)
    if is_op(term, "+", "-", "*", "neg", "abs", "max", "min", "exp", "if"):
        parts = [_size_bound(proof, part) for part in term.args[term.name == "if" :]]
        if len(known := [part for part in parts if part]) == len(parts):
            return st.op("exp", known[0]) if term.name == "exp" else reduce(mul if term.name == "*" else add, known)
    if is_op(term, "^", "/") and not proof.forms.is_random(term.args[1]) and (top := _size_bound(proof, term.args[0])):
        return st.op(term.name, top, st.op("abs", term.args[1]) if term.name == "/" else term.args[1])
    if is_op(term, "^") and term.args[0] == st.op("e"):
        return _size_bound(proof, st.op("exp", term.args[1]))
    ends = bounds_of(proof, term)
    return ends and add(*(st.op("abs", end) for end in ends))


def is_dominated(proof: Proof, term: Term) -> bool:
    """E[X*Y] exists if X and Y are bounded, or if E[X^2] and E[Y^2] exist."""
    if not st.is_linear(term) or proof.forms.sort(term) != "number":
        return False
    model = proof.context.apart(term) if isinstance(term, Bind) else term
    if any(_is_between(proof, ZERO, model, body) for body in _alike(proof, model)):
        return True
    return any(_is_between(proof, neg(bound), model, bound) for bound in _majorants(proof, model))
