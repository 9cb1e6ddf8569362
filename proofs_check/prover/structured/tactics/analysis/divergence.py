"""Notice a series, an integral or an extreme value that the conclusion assumes to exist, though it plainly cannot.

`sum(a[k] for k in 1..infinity)` is one, given `a[k] >= 1/k`. The body is proved to lie beyond an explicit one, whose
growth is only sampled. That can cost a proof, but cannot make one.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import product

from proofs_check.expressions.building import add, mul, neg, number, sub
from proofs_check.kernel.analysis.derivatives import is_explicit
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.existence import is_assumed
from proofs_check.kernel.logic.laws.extremes import EXTREMES, side
from proofs_check.kernel.logic.statements import ONE, ZERO, compare, op
from proofs_check.kernel.polynomials import Poly
from proofs_check.kernel.terms import Bind, Op, Term, subterms
from proofs_check.prover.analysis.plans import at
from proofs_check.prover.structured.proofs import QUICK, Proof
from proofs_check.prover.structured.shapes import is_binder
from proofs_check.prover.structured.tactics.analysis.bounding import variants
from proofs_check.prover.structured.tactics.analysis.evaluating import points_of
from proofs_check.prover.structured.writing import written

_NEAR, _FAR = number(10**3), number(10**6)
#: How much the body times its weight must grow from near to far. That of 1/k is level; ln k doubles.
_GROWTH_OF_MASS, _GROWTH_OF_VALUES = number(Fraction(99, 100)), number(Fraction(3, 2))


def has_infinite_assumption(proof: Proof) -> bool:
    forms = proof.forms
    binders = (part for part in subterms(forms.claim.conclusion) if is_binder(part, "sum", "integral", *EXTREMES))
    free = (part for part in binders if any(_approaches(part, ONE)) and forms.names(part) <= proof.context.scope)
    assumed = (part for part in dict.fromkeys(free) if forms.sort(part) == "number" and is_assumed(forms, part))
    return any(_diverges(proof, proof.context.apart(part)) for part in assumed)


def _approaches(term: Bind, distance: Term) -> Iterator[tuple[Term, Term]]:
    """A point that far out towards each open end of the domain, and the length that it stands for."""
    match term.domain:
        case Op("reals" | "integers"):
            yield from ((distance, distance), (neg(distance), distance))
        case Op("range" | "between" as name, (low, high)):
            step = op("/", ONE, distance)
            for end, outwards, inside in ((high, distance, sub(high, step)), (low, neg(distance), add(low, step))):
                if st.is_infinite(end):
                    yield outwards, distance
                elif name == "between":
                    yield inside, step


def _diverges(proof: Proof, term: Bind) -> bool:
    ways = (side(term),) if term.kind in EXTREMES else ("<=", ">=")
    parts = dict.fromkeys(_explicit_part(proof, term, body) for body in (term.body, *variants(proof, term)))
    for part, way in product((part for part in parts if part != ZERO), ways):
        grows = _grows(proof, replace(term, body=part if way == "<=" else neg(part)))
        if grows and proof.prove(st.pointwise(term, compare(part, way, term.body)), QUICK):
            return True
    return False


def _explicit_part(proof: Proof, term: Bind, body: Term) -> Term:
    """The summands of the body, multiplied out, that apply nothing unknown to the variable."""
    return written(Poly(each for each in proof.forms.form(body) if is_explicit(written(Poly([each])), term.variable)))


def _grows(proof: Proof, term: Bind) -> bool:
    """Whether the explicit body seems to make the term infinite, whatever the other unknowns are."""
    points, is_extreme = points_of(proof), term.kind in EXTREMES
    for ends in zip(_approaches(term, _NEAR), _approaches(term, _FAR), strict=True):
        near, far = (mul(ONE if is_extreme else length, at(term, x)) for x, length in ends)
        growth = _GROWTH_OF_VALUES if is_extreme else _GROWTH_OF_MASS
        is_kept = at(term, ends[1][0], term.condition or st.TRUE)
        test = st.both(is_kept, compare(near, ">", ZERO), compare(far, ">", mul(growth, near)))
        values = points.values(test)
        if values and all(value == 1 for value in values):
            return True
    return False
