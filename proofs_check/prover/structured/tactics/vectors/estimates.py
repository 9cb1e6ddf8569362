"""The inequalities that a goal's norms, convex functions and metrics suggest. Each is proved only if it gets used."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic import symbols
from proofs_check.kernel.logic.laws import LAWS
from proofs_check.kernel.logic.laws.convexity import curvature, moved
from proofs_check.kernel.logic.laws.vectors import DIMENSION, NORMS, norm_of
from proofs_check.kernel.logic.statements import INFINITY, ONE, TWO, op
from proofs_check.kernel.polynomials import Poly, Rejected, constant, total
from proofs_check.kernel.terms import Call, Compare, Op, Term, children, subterms
from proofs_check.prover.structured.proofs import Proof
from proofs_check.prover.structured.shapes import is_binder, is_link, is_op
from proofs_check.prover.structured.spelling import by_words, is_geometric, is_named, paths
from proofs_check.prover.structured.tactics.vectors.equations import Rewriter

K = TypeVar("K", bound=Hashable)

_MOST_NORMED = 12  # vectors, and as many matrices
_MOST_POINTS = 6  # of one convex function or metric
_MOST_PARTS = 4  # in one use of the triangle inequality or of convexity
_MOST_SPLITS = 4  # of one vector
DUALS: Mapping[Term, Term] = {ONE: INFINITY, TWO: TWO, INFINITY: ONE}


@dataclass(frozen=True)
class Premise:
    """A comparison that is a fact already, or that a law gives at these arguments."""

    statement: Compare
    law: str = ""
    args: tuple[Term, ...] = ()


def offered(proof: Proof, law: str, *args: Term) -> Iterator[Premise]:
    """The comparisons of numbers that the law would give."""
    try:
        conclusion = LAWS[law].instance(proof.context, args).conclusion
        proof.context.admit(conclusion, "statement")
    except Rejected:
        return
    for part in conclusion.args if is_op(conclusion, "and") else (conclusion,):
        if is_link(part) and proof.forms.sort(part.sides[0]) == "number":
            yield Premise(part, law, args)


def dimension(proof: Proof) -> Term:
    """As the hypotheses name it, if they do."""
    equations = (fact.sides for fact in proof.facts if is_link(fact) and fact.relations == ("==",))
    names = (side for sides in equations if DIMENSION in sides for side in sides if DIMENSION not in subterms(side))
    return next(names, DIMENSION)


def splittings(
    whole: Mapping[K, Poly], pool: Sequence[tuple[Term, Mapping[K, Poly]]], most: int = _MOST_PARTS
) -> Iterator[list[tuple[Poly, Term]]]:
    """Ways to write a combination of words as a combination of a few members of the pool."""
    if not whole:
        yield []
    elif most:
        word = min(whole, key=lambda w: sum(w in parts for _, parts in pool))
        for k, (member, parts) in enumerate(pool):
            if word in parts and (c := _quotient(whole[word], parts[word])) is not None:
                rest = {w: whole.get(w, Poly()) - symbols.times([c, parts.get(w, Poly())]) for w in {**whole, **parts}}
                if len(rest := {w: d for w, d in rest.items() if d}) <= len(whole) + (most == _MOST_PARTS):
                    yield from (
                        [(c, member), *found] for found in splittings(rest, [*pool[:k], *pool[k + 1 :]], most - 1)
                    )


def _quotient(p: Poly, q: Poly) -> Poly | None:
    if p.primitive[1] == q.primitive[1]:
        return constant(p.primitive[0]) * symbols.power(constant(q.primitive[0]), -1)
    return symbols.times([p, symbols.power(q, -1)]) if q.number else None


class Estimator:
    """`parts` are the outer parts of the goal and of the facts, and `quantities` their rewritten forms, in order."""

    def __init__(self, rewriter: Rewriter, parts: Sequence[Term], quantities: Sequence[Poly]) -> None:
        self.rewriter, self.proof, self.forms, self.spelling = (
            rewriter,
            rewriter.proof,
            rewriter.forms,
            rewriter.spelling,
        )
        self.parts = list({self.forms.shape(part): part for part in parts}.values())
        matrices = [part.args[0] for part in parts if is_op(part, "operator_norm", "frobenius_norm")]
        self.operators = list({self.forms.form(a): a for a in matrices}.values())
        self.target = quantities[0]
        self.atoms = {a for p in quantities for a in p.atoms}

    def _form(self, term: Term) -> Poly:
        return self.rewriter.reduced(self.forms.form(term))

    def _distinct(self, values: Sequence[Term], most: int, key: Callable[[Poly], Poly] = lambda p: p) -> list[Term]:
        """Rewritten, since each function has been equated with its value at the rewritten arguments."""
        found: dict[Poly, Term] = {}
        for value in values:
            if (own := key(p := self._form(value))) not in found and len(found) < most:
                found[own] = value if p == self.forms.form(value) else self.spelling.term(p, self.forms.sort(value))
        return list(found.values())

    def _splits(self, whole: Mapping[K, Poly], pool: Sequence[tuple[Term, Mapping[K, Poly]]]) -> Iterator[list[Term]]:
        found = {frozenset(each): each for each in itertools.islice(splittings(whole, pool), 12 * _MOST_SPLITS)}
        for each in sorted(found.values(), key=len)[:_MOST_SPLITS]:
            yield [term for c, member in each for term in (self.spelling.term(c), member)]

    def of_norms(self) -> Iterator[Premise]:
        norms = [part for part in self.parts if is_op(part, *NORMS)]
        for sort in ("number", "vector", "matrix"):
            kinds = self._kinds(norms, sort)
            values = self._normed(norms, sort) if kinds else []
            pool = [(v, by_words(self.forms.form(v))) for v in values] if sort != "number" else []
            for kind, v in itertools.product(kinds, values):
                self.spelling.read([norm := norm_of(kind, v)])
                yield from offered(self.proof, "nonnegative_norm", norm)
                for other in kinds if is_op(kind, "norm") else ():
                    if is_op(other, "norm") and _order(kind.args[1]) < _order(other.args[1]):
                        yield from offered(self.proof, "compare_norms", norm, other, dimension(self.proof))
            for k, (_, whole) in enumerate(pool):
                for parts in self._splits(whole, [*pool[:k], *pool[k + 1 :]]):
                    for kind in kinds:
                        yield from offered(self.proof, "triangle", kind, *parts)
                        if len(parts) == 2:
                            yield from offered(self.proof, "homogeneous_norm", norm_of(kind, parts[1]), parts[0])
            yield from self._products(kinds, values) if sort != "number" else ()

    def _kinds(self, norms: Sequence[Op], sort: str) -> list[Op]:
        """One norm of each kind that is written, and of the kinds that join them."""
        kinds = [norm for norm in norms if self.forms.sort(norm.args[0]) == sort]
        if sort == "vector":
            zero = op("zero_vector")
            exponents = [norm.args[1] for norm in kinds if norm.name == "norm"]
            euclidean = not exponents or {ONE, INFINITY} & set(exponents) or self.operators
            kinds += [op("norm", zero, p) for p in (*filter(None, map(DUALS.get, exponents)), *[TWO] * bool(euclidean))]
        elif sort == "matrix" and kinds:
            kinds.append(op("operator_norm", op("identity")))
            if any(is_named(a, "trace") for a in self.atoms):
                kinds.append(op("frobenius_norm", op("identity")))
        return list({(kind.name, kind.args[1:]): kind for kind in kinds}.values())

    def _normed(self, norms: Sequence[Op], sort: str) -> list[Term]:
        """What is written inside norms, then the halves of inner products, and the factors of products."""
        values = [norm.args[0] for norm in norms if self.forms.sort(norm.args[0]) == sort]
        if sort == "vector":
            written = {self._form(v).primitive[1] for v in values}
            for part in self.parts:
                if is_op(part, "inner") and (
                    len(written) < 2 or written & {self._form(v).primitive[1] for v in part.args}
                ):
                    values += part.args
        if sort != "number" and self.operators:
            words = [word for v in values for word in by_words(self._form(v))]
            name = "inner" if sort == "vector" else "trace"
            words += [path[1:] for a in sorted(self.atoms) if is_named(a, name) for path in paths(a)]
            images = [op("*", a, v) for a in self.operators for v in values]
            values += [image for image in images if not set(words).isdisjoint(by_words(self._form(image)))]
            inside = [part for part in self.parts if is_op(part, "*") and self.forms.sort(part.args[0]) == "matrix"]
            values += [v for part in inside if self.forms.sort(part) == sort for v in (part, part.args[1])]
            values += [self.spelling.word(word[k:]) for word in words for k in range(len(word))]
        values = [v for v in values if self.forms.sort(v) == sort and self._form(v)]
        return self._distinct(values, _MOST_NORMED, lambda p: p.primitive[1])

    def _products(self, kinds: Sequence[Op], values: Sequence[Term]) -> Iterator[Premise]:
        """Bounds on the inner products that occur, and on the images under matrices whose norms are written."""
        forms = {self.forms.form(v).primitive[1] for v in values}
        for a in self.operators:
            yield from offered(self.proof, "matrix_norms", a)
            for each, v in itertools.product((a, op("transpose", a)), values):
                if self._form(image := op("*", each, v)).primitive[1] in forms:
                    for kind in kinds:
                        yield from offered(self.proof, "operator_bound", each, norm_of(kind, v))
                        if isinstance(fact := self.rewriter.equate(norm_of(kind, image)), Compare):
                            yield Premise(fact)
        for u, v in itertools.combinations_with_replacement(values, 2):
            is_vector = self.forms.sort(u) == "vector"
            product = op("inner", u, v) if is_vector else op("trace", op("*", op("transpose", u), v))
            if self.atoms.isdisjoint(a for a in self._form(product).atoms if is_geometric(a)):
                continue
            for w in (v, op("neg", v)) if u is not v else (v,):
                if not is_vector:
                    yield from offered(self.proof, "trace_bound", u, w)
                for one, other in itertools.product(kinds, repeat=2) if is_vector else ():
                    if _may_be_dual(one, other):
                        yield from offered(self.proof, "hoelder", norm_of(one, u), norm_of(other, w))

    def of_functions(self) -> Iterator[Premise]:
        calls = [part for part in self.parts if isinstance(part, Call)]
        kinds = dict(self.forms.claim.functions)
        for name in dict.fromkeys(call.name for call in calls if kinds.get(call.name) == "metric"):
            points = self._distinct([x for call in calls if call.name == name for x in call.args], _MOST_POINTS)
            for x, y, z in itertools.product(points, repeat=3):
                yield from offered(self.proof, "metric", Call(name, (x, y)), z)
        families: dict[Poly, tuple[Term, int, list[Term]]] = {}
        for slope in (part for part in self.parts if is_binder(part, "derivative")):
            if isinstance(call := self.forms.put(slope.body, slope.variable, children(slope.domain)[0]), Call):
                calls.append(call)
        for call in calls:
            if (bend := curvature(self.proof.context, call)) is not None:
                key = self.forms.form(moved(call, bend[0], op("*", st.ZERO, call.args[bend[0]])))
                families.setdefault(key, (call, bend[0], []))[2].append(call.args[bend[0]])
        for value, slot, found in families.values():
            yield from self._of_convexity(value, slot, self._distinct(found, _MOST_POINTS))

    def _of_convexity(self, value: Term, slot: int, points: list[Term]) -> Iterator[Premise]:
        slopes = [part for part in self.parts if is_binder(part, "derivative")]
        for slope in slopes:
            for y in self._distinct([*points, *(children(each.domain)[0] for each in slopes)], _MOST_POINTS):
                yield from offered(self.proof, "tangent", slope, y)
        for z in points:
            others = [x for x in points if x is not z]
            ends = {a for x in others for a in self.forms.form(x).atoms if len(self.forms.form(x)) == 1}

            def position(x: Term, ends: set[object] = ends) -> dict[object, Poly]:  # type: ignore[assignment]
                """The coefficients of the point, and under None its weight."""
                found: dict[object, Poly] = {None: constant(1)}
                for monomial, c in self.forms.form(x):
                    own = symbols.linear_part(monomial) or tuple(item for item in monomial if item[0] in ends)
                    found[own] = found.get(own, Poly()) + Poly([(tuple(i for i in monomial if i not in own), c)])
                return found

            for parts in self._splits(position(z), [(x, position(x)) for x in others]):
                yield from offered(self.proof, "chord", value, *parts)
            yield from self._of_stated_chord(value, slot, z, others)

    def _of_stated_chord(self, value: Term, slot: int, z: Term, others: list[Term]) -> Iterator[Premise]:
        """With the weights that the goal gives the function's values, if those put the chord above z."""
        atoms = [self.forms.form(moved(value, slot, x)).atoms[0] for x in (z, *others)]
        own, *weights = (self.target.by_powers(atom).get(1, Poly()) for atom in atoms)
        pairs = [(c * (-1 / Fraction(own.number)), x) for c, x in zip(weights, others, strict=True) if c and own.number]
        is_chord = len(pairs) > 1 and total(c for c, _ in pairs).number == 1
        if is_chord and total(symbols.times([c, self._form(x)]) for c, x in pairs) == self._form(z):
            yield from offered(self.proof, "chord", value, *(t for c, x in pairs for t in (self.spelling.term(c), x)))


def _may_be_dual(one: Op, other: Op) -> bool:
    p, q = one.args[1], other.args[1]
    if "some_norm" in (one.name, other.name):
        return one.name == other.name and {p, q} == {st.ZERO, ONE}
    return DUALS.get(p) == q or not (p in DUALS or q in DUALS or p == q)


def _order(p: Term) -> float:
    return float("inf") if p == INFINITY else float(getattr(p, "value", "nan"))
