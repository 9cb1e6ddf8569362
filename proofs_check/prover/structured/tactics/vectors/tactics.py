"""The tactics for vectors and matrices. All but the first reduce a goal to comparisons that the first can prove."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from proofs_check.expressions.building import neg, power, sub
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.laws.vectors import NORMS, norm_of
from proofs_check.kernel.logic.statements import TWO, ZERO, compare, op
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Bind, Call, Claim, Compare, Op, Term, children, subterms
from proofs_check.prover.structured.proofs import QUICK, Proof
from proofs_check.prover.structured.shapes import combination, is_link, is_op, leaves, outer_parts, replaced, rising
from proofs_check.prover.structured.spelling import ZEROS, Spelling, by_words
from proofs_check.prover.structured.tactics.tactic import Tactic
from proofs_check.prover.structured.tactics.vectors.estimates import dimension
from proofs_check.prover.structured.tactics.vectors.gram import Gram, bearing, has_quantities, is_quantity, rewriter_for

_MOST_WORDS = 4  # in what is to be squared
_AGGREGATES = ("linear", "expect", "bind")
_MEASURES = ("entropy", "kl", "total_variation")
_PRODUCTS = ("*", "inner", "outer", "transpose", "trace", "coordinate")


def describe(proof: Proof, part: Term) -> None:
    """The signs of norms and distances, and the meaning of the measures of information."""
    match part:
        case Op(name, (v, *kind)) if name in NORMS:
            proof.apply("nonnegative_norm", part)
            if name == "frobenius_norm" or (name == "norm" and kind == [TWO]):
                proof.apply("square", v)
            _take_out_factor(proof, part)
        case Op("inner", (u, v)) if proof.forms.form(u) == proof.forms.form(v):
            proof.apply("square", u)
        case Op(_, args) | Compare(args, _) if Op("dimension") in args and proof.first_time("dimension"):
            proof.apply("whole_dimension")
        case Op("determinant", (Op("+", (a, Op("outer", (u, v)))),)):  # It is det A times det(I + A^-1 u v').
            update = op("outer", op("*", op("inverse", a), u), v)
            _ = proof.apply("determinant", a, update) and proof.apply("determinant", a, op("+", op("identity"), update))
        case Op("inverse", (Op("*", (c, a)) | Op("/", (a, c)) as multiple,)) if proof.forms.sort(c) == "number":
            undone = op("/" if multiple.name == "*" else "*", op("inverse", a), c)
            if proof.forms.form(c).number is None and proof.has_value(undone) and proof.apply("inverse", multiple):
                proof.apply("congruence", op("*", op("*", part, multiple), undone), op("*", op("identity"), undone))
        case Op("entropy" | "kl" | "total_variation", _):
            proof.apply("information", part)
        case Call(name, (x, _)) if dict(proof.forms.claim.functions).get(name) == "metric":
            proof.apply("metric", part, x)


def _take_out_factor(proof: Proof, norm: Op) -> None:
    """The norm of c·v is |c| times that of v."""
    v = norm.args[0]
    if proof.forms.sort(v) != "number" and len(words := by_words(proof.forms.form(v))) == 1:
        ((word, factor),), spelling = words.items(), Spelling(proof.forms, [v])
        if factor.number is None:
            proof.apply("homogeneous_norm", norm_of(norm, spelling.word(word)), spelling.term(factor))


def _by_coefficients(proof: Proof, goal: Compare) -> bool:
    """Each word has a coefficient that is 0, as the scalar prover shows."""
    spelling = Spelling(proof.forms, [goal])
    for word, factor in by_words(proof.forms.gap(goal)).items():
        product = op("*", spelling.term(factor), v := spelling.word(word))
        if factor.number is not None or not proof.apply("congruence", product, op("*", ZERO, v), budget=QUICK):
            return False
    return proof.close(goal)


@lru_cache(maxsize=4)
def _failures(claim: Claim) -> set[object]:
    """The goals that had no combination, each with its facts. Every round of the search meets them again."""
    return set()


def by_gram(proof: Proof, goal: Compare) -> bool:
    forms = proof.forms
    if not proof.exists(goal) or proof.knows(goal):
        return proof.knows(goal)
    facts = frozenset(forms.shape(fact) for fact in proof.facts if not isinstance(fact, Bind))
    if (key := (forms.gap(goal), goal.relations, facts)) in _failures(forms.claim):
        return False
    with np.errstate(all="ignore"), suppress(Rejected):  # The kernel refuses a form that is too large.
        gram = Gram(proof, goal)
        if gram.prove() or gram.came_close:
            return proof.knows(goal)
    _failures(forms.claim).add(key)
    return False


def _is_equation_of_arrays(proof: Proof, goal: Term) -> bool:
    return is_link(goal) and goal.relations == ("==",) and proof.forms.sort(goal.sides[0]) != "number"


def _by_extension(proof: Proof, goal: Compare) -> bool:
    """By rewriting; or against an arbitrary vector; or since the difference has no length."""
    left, right = goal.sides
    rewriter = rewriter_for(proof, goal)
    if rewriter.settle(left, right):
        return True
    simpler = rewriter.spelling.term(rewriter.reduced(proof.forms.form(left)), proof.forms.sort(left))
    if _by_coefficients(proof, compare(simpler, "==", right)) and rewriter.settle(left, simpler) and proof.close(goal):
        return True
    gap = op("-", left, right)
    rest = rewriter.reduced(proof.forms.form(gap))
    if not proof.first_time("extension", rest.primitive[1]):
        return False
    names, words = proof.forms.names(goal), by_words(rest)
    is_plain = all(len(word) == 1 and word[0].kind in ("var", "entry", "call") for word in words)
    is_bound = any(not proof.forms.names(fact).isdisjoint(names) for fact in bearing(proof, goal))
    if is_plain and not is_bound and all(c.number for c in words.values()):
        return False
    if proof.apply("equal_vectors", left, right):
        return True
    size = op("norm", gap, TWO) if proof.forms.sort(gap) == "vector" else op("frobenius_norm", gap)
    vanishes = compare(size, "<=", ZERO)
    return (
        is_bound
        and len(words) <= _MOST_WORDS
        and proof.budget > QUICK
        and proof.have(vanishes, _by_squaring, 1)
        and proof.apply("definite_norm", size) is not None
    )


def _inverses(proof: Proof, goal: Term) -> list[Op]:
    """Those that are first factors in an equation of vectors or matrices."""
    if not _is_equation_of_arrays(proof, goal) or ("cleared",) in proof.done:
        return []
    first = {word[0] for word in by_words(proof.forms.form(op("-", *children(goal)))) if word}
    inverses = [part for part in outer_parts(goal) if is_op(part, "inverse")]
    return [part for part in inverses if proof.forms.form(part).only_atom in first or _is_product(proof, part.args[0])]


def _is_product(proof: Proof, matrix: Term) -> bool:
    """The normal form takes the inverse of a product apart."""
    words = by_words(proof.forms.form(matrix))
    return len(words) == 1 and all(len(word) > 1 and c.number for word, c in words.items())


def _by_clearing(proof: Proof, goal: Compare) -> bool:
    """inverse(A)·u = v if u = A·v."""
    if rewriter_for(proof, goal).settle(*goal.sides):
        return True
    forms, undone, spelling = proof.forms, _inverses(proof, goal)[0], Spelling(proof.forms, [goal])
    (a,) = undone.args
    proof.done.add(("cleared",))
    proof.say("by multiplying by {}", a)
    if _is_product(proof, a):
        images = [op("*", a, side) for side in goal.sides]
        return proof.prove(st.same(*images)) and bool(proof.apply("congruence", *(op("*", undone, x) for x in images)))
    u = v = ZEROS[forms.sort(goal.sides[0])]
    for word, c in by_words(forms.gap(goal)).items():
        if word[:1] == (forms.form(undone).only_atom,):
            u = op("+", u, op("*", spelling.term(c), spelling.word(word[1:])))
        else:
            v = op("-", v, op("*", spelling.term(c), spelling.word(word)))
    return bool(
        proof.prove(st.same(u, image := op("*", a, v)))
        and proof.apply("inverse", a)
        and proof.apply("congruence", op("*", undone, u), op("*", undone, image))
        and proof.apply("congruence", op("*", op("*", undone, a), v), op("*", op("identity"), v))
        and proof.close(goal)
    )


def _is_about_definiteness(proof: Proof, goal: Term) -> bool:
    if is_link(goal):
        return is_op(goal.sides[0], "determinant") and goal.sides[1] == ZERO and goal.relations[0] in ("!=", ">", ">=")
    return is_op(goal, "succeq", "succ")


def _by_definiteness(proof: Proof, goal: Term) -> bool:
    if not is_link(goal):
        return proof.apply("semidefinite", goal) is not None
    (a,) = children(goal.sides[0])
    if is_op(a, "transpose") or (is_op(a, "*") and all(proof.forms.sort(each) == "matrix" for each in a.args)):
        parts = [compare(op("determinant", each), "!=", ZERO) for each in a.args]
        if all(map(proof.prove, parts)) and proof.apply("determinant", a.args[0], a.args[-1]) and proof.close(goal):
            return True
    return proof.apply("invertible", a) is not None


def _isolated(proof: Proof, goal: Compare, *names: str) -> Iterator[tuple[Term, Term]]:
    """Parts with these names that stand, with a numeric coefficient, on the smaller side; each with its bound."""
    left, _, right = rising(goal)
    for c, leaf in combination(sub(left, right), lambda term: is_op(term, *names))[0]:
        if (weight := proof.forms.form(c).number or 0) > 0:
            rest = proof.forms.form(sub(right, left)) * (1 / Fraction(weight)) + proof.forms.form(leaf)
            yield leaf, Spelling(proof.forms, [goal]).term(rest)


def _by_images(proof: Proof, goal: Compare) -> bool:
    norm, bound = next(_isolated(proof, goal, "operator_norm"))
    return bool(proof.apply("least_operator_bound", norm, bound)) and proof.close(goal)


def _absolute_values(proof: Proof, goal: Compare) -> list[Term]:
    """Those of quantities that stand on the smaller side."""
    left, relation, _ = rising(goal)
    found = leaves(left, lambda term: is_op(term, "abs")) if relation != "==" else []
    return [leaf for leaf in found if any(is_quantity(proof, a) for a in proof.forms.form(leaf).atoms)]


def _by_both_signs(proof: Proof, goal: Compare) -> bool:
    leaf = _absolute_values(proof, goal)[0]
    (inside,) = children(leaf)
    cases = [replaced(goal, {leaf: side}.get) for side in (inside, neg(inside))]
    return all(map(proof.prove, cases)) and proof.scalar(goal, cases)


def _has_roots(proof: Proof, goal: Compare) -> bool:
    gap = proof.forms.gap(goal)
    roots = any(e.denominator == 2 for monomial, _ in gap for _, e in monomial)
    return roots and len(gap) <= _MOST_WORDS and _is_flat(proof, goal)


def _by_squaring(proof: Proof, goal: Any) -> bool:
    """a <= b if a^2 <= b^2 and b >= 0."""
    left, relation, right = rising(goal)
    signs = [compare(side, ">=", ZERO) for side in ((left, right) if relation == "==" else (right,))]
    squared = compare(power(left, TWO), relation, power(right, TWO))
    if proof.forms.form(right).number == 0 and relation != "==":
        signs = []
    proof.say("by squaring both sides")
    if not (all(proof.prove(sign, QUICK) for sign in signs) and proof.have(squared, _closed_or_gram)):
        return False
    return proof.scalar(goal, [squared, *signs])


def _closed_or_gram(proof: Proof, goal: Term) -> bool:
    proof.prover.gather(proof, goal)
    return is_link(goal) and (by_gram(proof, goal) or proof.close(goal))


def _sums_in(proof: Proof, term: Term) -> Iterator[Term]:
    """The sums and means of vectors or matrices that the term is a polynomial in."""
    if st.is_linear(term):
        yield from [term] if proof.forms.sort(term) != "number" else []
    elif is_op(term, *_PRODUCTS, "+", "-", "neg", "/"):
        yield from (found for child in term.args for found in _sums_in(proof, child))


def _nested(proof: Proof, goal: Term) -> list[tuple[Term, Term]]:
    """Numbers that are linear in a sum or a mean of vectors or matrices, each with it."""
    if not has_quantities(proof, goal) or not any(map(st.is_linear, outer_parts(goal))):
        return []
    spelling = Spelling(proof.forms, [goal])
    atoms = (spelling.product(a) for a in proof.forms.gap(goal).atoms if a.kind == "carrier")  # type: ignore[arg-type]
    return [(term, found) for term in atoms if (found := next(_sums_in(proof, term), None)) is not None]


def _by_moving_inside(proof: Proof, goal: Compare) -> bool:
    """<z, F[v]> is F[<z, v>], which can be compared point by point."""
    products: list[Term] = [part for part in outer_parts(goal) if is_op(part, "inner", "trace")]
    nests = ((part, next(_sums_in(proof, part), None)) for part in products)
    facts = {part: total and proof.apply("through", part, total, budget=QUICK) for part, total in nests}
    as_written = replaced(goal, lambda part: (fact := facts.get(part)) and children(fact)[1])
    if is_link(as_written) and not _nested(proof, as_written):
        return proof.prove(as_written) and proof.close(goal)
    spelling = Spelling(proof.forms, [goal])
    for term, functional in _nested(proof, goal):
        if (fact := proof.apply("through", term, functional, budget=QUICK)) is None:
            return False
        spelling.prefer(proof.forms.form(term).atoms[0], children(fact)[1])
    other = Compare((spelling.term(proof.forms.gap(goal)), ZEROS["number"]), goal.relations)
    return proof.prove(other) and proof.close(goal)


def _speaks_of_coordinates(proof: Proof, goal: Term) -> bool:
    return has_quantities(proof, goal) and any(
        is_op(part, "coordinate", *_MEASURES) for term in (goal, *proof.forms.claim.given) for part in subterms(term)
    )


def _by_coordinates(proof: Proof, goal: Compare) -> bool:
    """Write inner products, norms and measures of information as sums over the coordinates."""
    size, sums = dimension(proof), dict[Term, Term]()
    for part in dict.fromkeys(part for term in (goal, *bearing(proof, goal)) for part in outer_parts(term)):
        if is_op(part, *_MEASURES) and (facts := proof.apply("information", part)):
            sums[part] = children(children(facts)[-1])[1]
        elif is_op(part, "inner", "norm"):
            fact = proof.apply("coordinates", part, size, budget=QUICK)
            if isinstance(fact, Compare):
                sums[part if part.name == "inner" or part.args[1] == st.ONE else fact.sides[0]] = fact.sides[1]
                if (
                    part.name == "norm"
                    and part.args[1] == TWO
                    and proof.close(same := st.same(part, op("sqrt", fact.sides[1])))
                ):
                    sums[part] = children(same)[1]
    other = replaced(goal, sums.get)
    return proof.close(goal) or (other is not goal and proof.prove(other) and proof.close(goal))


def _is_flat(proof: Proof, goal: Compare) -> bool:
    """Whether it has quantities, and no sum, mean or supremum of numbers for another tactic to open."""
    return has_quantities(proof, goal) and all(a.kind not in _AGGREGATES for a in proof.forms.gap(goal).atoms)


GRAM = Tactic("sums of squares of vectors", 1, _is_flat, by_gram)
GRAM_OF_MEANS = replace(GRAM, fits=lambda proof, goal: has_quantities(proof, goal) and not _is_flat(proof, goal))
EXTENSION = Tactic("equality of vectors", 0, _is_equation_of_arrays, _by_extension, any_goal=True)
CLEARING = Tactic("clearing an inverse", 1, _inverses, _by_clearing, any_goal=True, is_decisive=True)
DEFINITENESS = Tactic("quadratic forms", 0, _is_about_definiteness, _by_definiteness, any_goal=True)
BOTH_SIGNS = Tactic("both signs of an absolute value", 0, _absolute_values, _by_both_signs)
SQUARING = Tactic("squaring both sides", 1, _has_roots, _by_squaring)
INSIDE = Tactic("moving inner products inside sums", 0, _nested, _by_moving_inside)
COORDINATES = Tactic("writing out the coordinates", 1, _speaks_of_coordinates, _by_coordinates)
IMAGES = Tactic("bounding images", 2, lambda proof, goal: any(_isolated(proof, goal, "operator_norm")), _by_images)
