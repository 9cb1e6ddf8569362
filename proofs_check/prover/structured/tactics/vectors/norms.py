"""Bound norms by the triangle inequality, by Hölder's and by operator norms, and leave the rest to the scalar prover.

It proves `|A*x - A*y| <= L*|x - y|` given `|A| <= L`. Unlike a sum of squares, it may multiply and square its bounds.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from itertools import chain

from proofs_check.kernel.logic.laws.vectors import NORMS, norm_of
from proofs_check.kernel.logic.statements import both
from proofs_check.kernel.terms import Compare, Term
from proofs_check.prover.structured.proofs import QUICK, Proof
from proofs_check.prover.structured.shapes import is_aggregate, is_link, is_op, outer_parts, rising
from proofs_check.prover.structured.spelling import Spelling, by_words
from proofs_check.prover.structured.tactics.tactic import Tactic
from proofs_check.prover.structured.tactics.vectors.estimates import Estimator, Premise
from proofs_check.prover.structured.tactics.vectors.gram import Gram

_MOST_LINKS = 3  # in a chain of bounds
_MOST_BOUNDS = 8  # for each link; the scalar prover slows down with many


def _sizes(proof: Proof, terms: Iterable[Term]) -> set[object]:
    """The norms in the terms, and the products of single vectors that their inner products are made of."""
    found: set[object] = set()
    for part in (part for term in terms for part in outer_parts(term)):
        if is_op(part, *NORMS):
            found.add(proof.forms.form(part).primitive[1])
        elif is_op(part, "inner"):
            found.update(a for a in proof.forms.form(part).atoms if a.args)
    return found


def _offers(proof: Proof, gram: Gram) -> list[Premise]:
    """Each bound once, and none on the inner product of a vector with itself."""
    products = (part for part in gram.parts if is_op(part, "inner"))
    forms = [*map(proof.forms.gap, gram.facts), *map(proof.forms.form, products)]
    found = Estimator(gram.rewriter, gram.parts, [gram.target, *map(gram.rewriter.reduced, forms)]).of_norms()
    distinct: dict[object, Premise] = {}
    for each in found:
        is_idle = each.law == "hoelder" and each.args[0] == each.args[1]
        if each.law and not is_idle and not is_op(each.statement.sides[0], "inner"):  # Its size is bounded too.
            distinct.setdefault(proof.forms.gap(each.statement), each)
    return list(distinct.values())


def _by_chain(offers: list[Premise], wanted: set[object], proof: Proof, goal: Compare) -> bool:
    """Each round bounds from above what the last one brought in."""
    for _ in range(_MOST_LINKS):
        fitting = [each for each in offers if _is_wanted(proof, each, wanted)][:_MOST_BOUNDS]
        offers = [each for each in offers if each not in fitting]
        bounds = [each.statement for each in fitting if proof.apply(each.law, *each.args, budget=QUICK)]
        if not bounds:
            break
        proof.prover.gather(proof, both(*bounds))
        if proof.close(goal):
            return True
        wanted = wanted | _sizes(proof, bounds)
    return False


def _is_wanted(proof: Proof, offer: Premise, wanted: set[object]) -> bool:
    low = rising(offer.statement)[0]
    own = {proof.forms.form(low).primitive[1]} if is_op(low, *NORMS) else _sizes(proof, [low])
    return bool(own) and own <= wanted


def _by_bounds(proof: Proof, goal: Compare) -> bool:
    """First with the bounds that bring in no norm of which nothing is said, since few bounds are easier to combine."""
    gram = Gram(proof, goal)
    written = _sizes(proof, [goal, *gram.facts])

    def novelty(offer: Premise) -> int:
        return len(_sizes(proof, rising(offer.statement)[2:]) - written)

    offers = sorted(_offers(proof, gram), key=novelty)
    plain = [each for each in offers if not novelty(each)]
    products = (part for part in gram.parts if is_op(part, "inner"))
    wanted = _sizes(proof, [rising(goal)[0], *(rising(fact)[2] for fact in gram.facts), *products])
    choices = (plain, offers) if len(plain) < len(offers) else (offers,)
    return any(proof.have(goal, partial(_by_chain, chosen, wanted)) for chosen in choices)


def _recurrent(proof: Proof, goal: Compare) -> list[tuple[Term, Term]]:
    """The norms on the smaller side of vectors that a hypothesis equates with a sum, each with that sum."""
    norms = [part for part in outer_parts(rising(goal)[0]) if is_op(part, *NORMS)]
    stated = [h.sides for h in proof.forms.claim.given if is_link(h) and h.relations == ("==",)]
    return [(norm, value) for norm in norms for v, value in stated if v == norm.args[0] and is_op(value, "+", "-")]


def _by_summands(proof: Proof, goal: Compare) -> bool:
    """The triangle inequality for the sum as it is written. Solving v = r + c·P·v for a term would hide that."""
    norm, value = _recurrent(proof, goal)[0]
    spelling = Spelling(proof.forms, [value])
    pairs = [(spelling.term(c), spelling.word(word)) for word, c in by_words(proof.forms.form(value)).items()]
    if not (proof.apply("congruence", norm, norm_of(norm, value)) and proof.apply("triangle", norm, *chain(*pairs))):
        return False
    for _, v in pairs:
        while is_op(v, "*") and proof.apply("operator_bound", v.args[0], norm_of(norm, v.args[1])):
            v = v.args[1]
    return proof.close(goal)


def _has_sizes(proof: Proof, goal: Compare) -> bool:
    is_flat = not any(is_aggregate(part) and proof.forms.sort(part) == "number" for part in outer_parts(goal))
    stated = proof.forms.claim.given if goal is proof.forms.claim.conclusion else ()  # Side conditions are too many.
    return goal.relations != ("==",) and is_flat and bool(_sizes(proof, [goal, *stated]))


BOUNDS = Tactic("bounds on norms", 1, _has_sizes, _by_bounds)
SUMMANDS = Tactic("the triangle inequality", 1, _recurrent, _by_summands)
