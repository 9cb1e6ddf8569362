"""Prove a comparison as a weighted sum of facts, estimates and squares, in the inner products and norms that it has.

It proves `<g, x - y> - |x - y|^2/(2*eta) <= eta*|g|^2/2` given `eta > 0`, as |eta·g - x + y|^2/(2·eta) >= 0.
Atoms that involve vectors or declared functions are the *quantities*; the others are *parameters*, of which the
weights are rational functions.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from proofs_check.expressions.building import add, mul, neg
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic import symbols
from proofs_check.kernel.logic.laws.vectors import NORMS
from proofs_check.kernel.logic.statements import ZERO, compare, op
from proofs_check.kernel.polynomials import ONE, Atom, Monomial, Poly, lift, total
from proofs_check.kernel.terms import Bind, Call, Compare, Entry, Term, Var, children
from proofs_check.prover.structured.proofs import QUICK, Proof
from proofs_check.prover.structured.shapes import is_binder, is_link, is_op, outer_parts, rising
from proofs_check.prover.structured.spelling import Spelling, by_words, is_geometric, is_named
from proofs_check.prover.structured.tactics.vectors import squares
from proofs_check.prover.structured.tactics.vectors.conic import Combination, Linear, Problem, combinations
from proofs_check.prover.structured.tactics.vectors.equations import Rewriter, Row
from proofs_check.prover.structured.tactics.vectors.estimates import Estimator, Premise, offered
from proofs_check.prover.structured.tactics.vectors.ratios import Parameters, Ratio

_MOST_FACTS = 40
_MOST_PRODUCTS = 250
_MOST_ANSWERS = 3  # combinations that the kernel may refuse
_SHAPED = ("convex", "concave", "metric")


@dataclass(frozen=True)
class _Product:
    """`p` is the rewritten product of the premises' gaps, each taken from its larger side."""

    p: Poly
    premises: tuple[Premise, ...]

    @property
    def is_equation(self) -> bool:
        return any(each.statement.relations == ("==",) for each in self.premises)

    @property
    def is_strict(self) -> bool:
        return all(each.statement.relations[0] in "<>" for each in self.premises)


def is_quantity(proof: Proof, factor: Atom) -> bool:
    return is_geometric(factor) or (
        factor.kind == "call" and dict(proof.forms.claim.functions).get(factor.name) in _SHAPED
    )


def _sign(link: Compare) -> int:
    return -1 if "<" in link.relations[0] else 1


def _is_routine(fact: Compare) -> bool:
    """The sign of a norm or of a square, or a factor taken out of a norm."""
    size, other = fact.sides
    if is_op(size, *NORMS) and is_op(other, "*") and is_op(other.args[0], "abs") and is_op(other.args[1], *NORMS):
        return fact.relations == ("==",)
    is_size = is_op(size, *NORMS) or (is_op(size, "inner") and size.args[0] == size.args[1])
    return is_size and fact.relations == (">=",) and fact.sides[1] == ZERO


def _vectors_in(proof: Proof, term: Term) -> set[Atom]:
    parts = (part for part in outer_parts(term) if isinstance(part, Var | Entry | Call | Bind))
    return {a for part in parts for a in proof.forms.form(part).atoms if is_geometric(a)}


def bearing(proof: Proof, goal: Term) -> list[Compare]:
    """The comparisons of quantities that chains of shared names link to the goal, nearest first."""
    forms = proof.forms
    for order in squares.orders(proof):
        if proof.first_time("symmetric", forms.shape(order)):
            proof.apply("quadratic_form", order)
    links = [f for f in proof.facts if is_link(f) and f.relations != ("!=",) and st.unwrap(f) is None]
    facts = [f for f in links if any(is_quantity(proof, a) for a in forms.gap(f).atoms) and not _is_routine(f)]
    names, found = set(forms.names(goal)), list[Compare]()
    while near := [fact for fact in facts if forms.names(fact) & names or not forms.names(fact)]:
        found += near
        facts = [fact for fact in facts if not any(fact is each for each in near)]
        names.update(*map(forms.names, near))
    own = _vectors_in(proof, goal)
    return sorted(found, key=lambda fact: len(_vectors_in(proof, fact) - own))[:_MOST_FACTS]


def rewriter_for(proof: Proof, goal: Term) -> Rewriter:
    facts = bearing(proof, goal)
    terms = [goal, *facts, *squares.orders(proof)]
    rewriter = Rewriter(proof, Spelling(proof.forms, terms))
    for fact in sorted(facts, key=lambda fact: not any(is_op(side, "transpose") for side in fact.sides)):
        if proof.forms.sort(fact.sides[0]) != "number":
            rewriter.add(fact)
    rewriter.normalise_arguments(terms)
    return rewriter


class Gram:
    def __init__(self, proof: Proof, goal: Compare) -> None:
        self.proof, self.forms, self.goal = proof, proof.forms, goal
        self.rewriter = rewriter_for(proof, goal)
        if goal.relations[0] in "<>" and squares.orders(proof):
            proof.prover.gather(proof, goal)  # Only instances of a strict order are strict.
        self.spelling = self.rewriter.spelling
        self.facts = [fact for fact in bearing(proof, goal) if self.forms.sort(fact.sides[0]) == "number"]
        self.spelling.read(self.facts)
        self.target = self._gap(goal)
        self._bounds = self._plain_bounds()
        self.came_close = False  # A combination was found, though a side condition of it was not proved.
        self.parts = [
            part for term in (goal, *self.facts) for part in outer_parts(term) if self.forms.is_supported(part)
        ]
        stated = (part for equation in self.rewriter.rules.values() for part in outer_parts(equation))
        self.parts += [part for part in stated if is_binder(part, "derivative")]
        vectors = (self.rewriter.reduced(self.forms.form(p)) for p in self.parts if self.forms.sort(p) == "vector")
        self._coefficients = {a for v in vectors for c in by_words(v).values() for a in c.atoms if not _is_size(a)}
        self._operators = [part for part in self.parts if is_op(part, "operator_norm", "frobenius_norm")]
        norms = [op(name, *children(part)) for part in self._operators for name in ("operator_norm", part.name)]
        sizes = {a for norm in norms for a in self.forms.form(norm).atoms}
        if any(is_named(a, "inner", "norm") or (a.kind == "base" and a not in sizes) for a in self.target.atoms):
            self._coefficients |= sizes

    def _gap(self, link: Compare) -> Poly:
        return self.rewriter.reduced(self.forms.gap(link)) * _sign(link)

    def _is_unknown(self, factor: Atom) -> bool:
        return factor in self._bounds or (is_quantity(self.proof, factor) and factor not in self._coefficients)

    def _plain_bounds(self) -> set[Atom]:
        """Numbers such as f(x) or D that only bound quantities and each other. Weights should not depend on them."""
        proof, gaps = self.proof, [self._gap(fact) for fact in self.facts]
        own = {id(fact) for fact in self.facts}
        others = {a for fact in proof.facts if is_link(fact) and id(fact) not in own for a in self._atoms(fact)}
        found = {a for p in gaps for a in p.atoms if a.kind in ("var", "call", "entry") and not is_quantity(proof, a)}
        found = {a for a in found - others if symbols.sort_of(a) == "number"}
        for monomial in (m for p in (self.target, *gaps) for m in p.terms):
            if any(is_quantity(proof, a) or (a in found and e != 1) for a, e in monomial):
                found -= {a for a, _ in monomial}
            found -= {x for a, _ in monomial for arg in a.args for x in arg.atoms}
        shared = ({a for a, _ in m} & found for p in (self.target, *gaps) for m in p.terms)
        return found.difference(*(atoms for atoms in shared if len(atoms) > 1))

    def _columns(self, p: Poly) -> dict[Monomial, Poly]:
        """The coefficient of each product of quantities."""
        found: dict[Monomial, list[tuple[Monomial, object]]] = {}
        for monomial, c in p:
            own = tuple(item for item in monomial if self._is_unknown(item[0]))
            found.setdefault(own, []).append((tuple(item for item in monomial if item not in own), c))
        return {own: Poly(terms) for own, terms in found.items()}  # type: ignore[arg-type]

    def prove(self) -> bool:
        if not self.target and self.goal.relations[0] not in "<>":
            return self._finish(self.goal, [])
        premises = [Premise(fact) for fact in self.facts]
        polys = [self.target, *(self._gap(fact) for fact in self.facts)]
        estimator = Estimator(self.rewriter, self.parts, polys)
        premises += [*estimator.of_functions(), *self._of_absolute_values()]
        has_norms = self._operators or any(_is_norm(m) for p in polys for m in self._columns(p))
        # Squares alone settle most goals, and make a far smaller program.
        if not any(map(_is_norm, self._columns(self.target))) and self._by(premises):
            return True
        if not has_norms and all(len(m) < 2 and all(e == 1 for _, e in m) for m in self._columns(self.target)):
            return False
        estimator = Estimator(self.rewriter, self.parts, [*polys, *(self._gap(each.statement) for each in premises)])
        return self._by([*premises, *estimator.of_norms()])

    def _of_absolute_values(self) -> Iterator[Premise]:
        for part in self.parts:
            if is_op(part, "abs") and any(map(self._is_unknown, self.forms.form(part).atoms)):
                yield from (Premise(compare(part, ">=", side)) for side in (part.args[0], neg(part.args[0])))

    def _by(self, premises: list[Premise]) -> bool:
        products = self._products(premises)
        atoms = list(dict.fromkeys(a for p in (self.target, *(each.p for each in products)) for a in p.atoms))
        blocks = list(squares.of_vectors(self.rewriter, atoms))
        products += [_Product(self._gap(each.statement), (each,)) for each in self._for_blocks(blocks)]
        powers = {(a, e) for m in self._columns(self.target) for a, e in m if len(m) > 1 or e != 1}
        if powers:
            bases = [lift(a, 1 if e.denominator == 1 else e / abs(e.numerator)) for a, e in sorted(powers)]
            blocks.append(squares.of_numbers(self.proof, [self.spelling.term(p) for p in dict.fromkeys(bases)]))
        pairs = [
            {(i, j): self._pairing(block, i, j) for j in range(len(block.basis)) for i in range(j + 1)}
            for block in blocks
        ]
        products.append(_Product(ONE, ()))
        field = self._parameters([self.target, *(each.p for each in products), *(p for b in pairs for p in b.values())])
        left, relation, right = rising(self.goal)
        goals = [(self.goal, self.target)]
        if relation == "==":
            goals = [(compare(left, ">=", right), self.target), (compare(left, "<=", right), -self.target)]
        problem = Problem(
            field,
            {},
            [self._linear(field, each.p) for each in products],
            frozenset(k for k, each in enumerate(products) if each.is_equation),
            frozenset(k for k, each in enumerate(products) if each.is_strict and relation == "<"),
            [{place: self._linear(field, p) for place, p in block.items()} for block in pairs],
        )
        for goal, target in goals:
            found = combinations(problem.aimed_at(self._linear(field, target)), self.proof.prover.deadline)
            rows = (self._rows(field, products, blocks, each) for each in itertools.islice(found, _MOST_ANSWERS))
            if not any(each is not None and self._finish(goal, each) for each in rows):
                return False
        return True

    def _pairing(self, block: squares.Squares, i: int, j: int) -> Poly:
        u, v = block.basis[i], block.basis[j]
        return self.rewriter.reduced(self.forms.form(block.pair(u, v)))

    def _for_blocks(self, blocks: Sequence[squares.Squares]) -> Iterator[Premise]:
        """Each spare equation against each vector, and the Cauchy-Schwarz inequality of each semidefinite form."""
        vectors = blocks[0].basis if blocks and self.forms.sort(blocks[0].basis[0]) == "vector" else ()
        for equation, z in itertools.product(self.rewriter.spare, vectors):
            if self.forms.sort(equation.sides[0]) == "vector":
                yield from offered(self.proof, "congruence", *(op("inner", z, side) for side in equation.sides))
        known = squares.orders(self.proof)
        if any(is_named(a, "trace") for a in self.target.atoms):
            for one, other in itertools.combinations(known, 2):
                yield from offered(self.proof, "semidefinite_trace", one, other)
        if any(sum(e for _, e in m) > 1 for m in self._columns(self.target)):
            halves = [v for part in self.parts if is_op(part, "inner") for v in part.args]
            for order, (u, v) in itertools.product(known, itertools.combinations([*vectors[:6], *halves[:4]], 2)):
                yield from offered(self.proof, "cauchy_schwarz", order, u, v)

    def _products(self, premises: list[Premise]) -> list[_Product]:
        """The premises; and those that only compare norms, times the norms that turn them into what else occurs."""
        found: dict[tuple[Poly, bool], _Product] = {}

        def keep(each: _Product) -> bool:
            key = each.p.primitive[1] * (1 if each.is_equation or each.p.primitive[0] > 0 else -1), each.is_equation
            return each.p.number is None and (found.setdefault(key, each) is each)

        written = {a for fact in (self.goal, *self.facts) for a in self._gap(fact).atoms}
        premises = [
            each
            for each in premises
            if not is_op(each.statement.sides[0], "abs")
            or written.issuperset(self.forms.form(each.statement.sides[0]).atoms)
        ]
        for premise in sorted(premises, key=lambda each: each.statement.relations[0] not in "<>"):
            keep(_Product(self._gap(premise.statement), (premise,)))
        norms = {
            next(iter(p.terms)): part
            for part in self.spelling.parts.values()
            if is_op(part, *NORMS) and len(p := self.forms.form(part)) == 1 and _is_norm(next(iter(p.terms)))
        }
        bounds = [(each, self._columns(each.p)) for each in found.values()]
        bounds = [(each, own) for each, own in bounds if any(own) and all(_is_norm(m) for m in own if m)]

        def multiply(each: _Product, factors: Monomial) -> list[Monomial]:
            if not all((item,) in norms for item in factors):
                return []
            extra = [p for item in factors for p in offered(self.proof, "nonnegative_norm", norms[item,])]
            p = self.rewriter.reduced(symbols.times([each.p, *(self.forms.gap(p.statement) for p in extra)]))
            return [*self._columns(p)] if keep(_Product(p, (*each.premises, *extra))) else []

        wanted = [m for p in (self.target, *(each.p for each in found.values())) for m in self._columns(p)]
        for each, own in bounds:
            if each.premises[0].law in ("", "operator_bound") and len(own) - (() in own) <= 2:
                wanted += [m for factor in own if len(factor) == 1 for m in multiply(each, factor)]
        for monomial in wanted:  # The list grows.
            if len(found) > _MOST_PRODUCTS:
                break
            for item in monomial if 1 < len(monomial) <= 3 and _is_norm(monomial) else ():
                for each, own in bounds:
                    if (item,) in own and len(own) > 1:
                        new = multiply(each, tuple(other for other in monomial if other != item))
                        wanted += [m for m in new if m not in wanted]
        # |<u, v>| <= |u|·|v| has two halves, whose product bounds the square.
        if any(e == 2 and is_named(a, "inner") for m in self._columns(self.target) for a, e in m):
            halves = [
                each for each in found.values() if [p.law for p in each.premises] in (["hoelder"], ["trace_bound"])
            ]
            for one, other in itertools.pairwise(halves):
                keep(_Product(symbols.times([one.p, other.p]), (*one.premises, *other.premises)))
        return list(found.values())

    def _parameters(self, polys: Sequence[Poly]) -> Parameters:
        monomials = {m: None for p in polys for c in self._columns(p).values() for m, _ in c}
        used = [term for m in monomials for term, _ in self.spelling.factors(m)]
        for factor in {a for m in monomials for a, _ in m}:
            if is_op(term := self.spelling.atom(factor), "size", "dimension") and self.proof.first_time(
                "counted", factor
            ):
                self.proof.prover.gather(self.proof, compare(term, ">=", ZERO))
        for part in self._operators:
            self.proof.apply("matrix_norms", *children(part))
            self.proof.apply("nonnegative_norm", op("operator_norm", *children(part)))
        facts = [f for f in self.proof.facts if is_op(f, "or") or _constrains(self.proof, f)]
        facts = [f for f in facts if not any(map(self._is_unknown, self._atoms(f)))]
        for left, _, right in map(rising, self.facts):
            for size, bound in ((left, right), (right, left)):
                is_size = is_op(size, *NORMS, "abs") or (isinstance(size, Call) and self._is_metric(size))
                if is_size and size is left and not any(map(self._is_unknown, self.forms.form(bound).atoms)):
                    facts.append(compare(bound, ">=", ZERO))
        return Parameters(used, facts, self.forms)

    def _is_metric(self, call: Call) -> bool:
        return dict(self.forms.claim.functions).get(call.name) == "metric"

    def _atoms(self, fact: Term) -> tuple[Atom, ...]:
        return self.forms.gap(fact).atoms if is_link(fact) else self.forms.form(fact).atoms

    def _linear(self, field: Parameters, p: Poly) -> Linear:
        found = {}
        for column, c in self._columns(p).items():
            ratio = field.zero
            for monomial, number in c:
                factors = (field.of(term) ** e for term, e in self.spelling.factors(monomial))
                ratio += reduce(Ratio.__mul__, factors, field.number(number))
            found[column] = ratio
        return {column: ratio for column, ratio in found.items() if ratio}

    def _rows(
        self, field: Parameters, products: Sequence[_Product], blocks: Sequence[squares.Squares], found: Combination
    ) -> list[Row] | None:
        proof, rows, self.came_close = self.proof, list[Row](), True

        def signed(weight: Ratio, relation: str) -> Term | None:
            term = field.term(weight)
            if not proof.exists(term) or (relation and not proof.prove(compare(term, relation, ZERO), QUICK)):
                return None
            return term

        for k, weight in found.weights.items():
            each = products[k]
            for premise in each.premises:
                if not (
                    proof.apply(premise.law, *premise.args) if premise.law else proof.prove(premise.statement, QUICK)
                ):
                    return None
            is_strict = each.is_strict and self.goal.relations[0] in "<>" and bool(np.all(field.values(weight) > 0))
            if (term := signed(weight, "" if each.is_equation else ">" if is_strict else ">=")) is None:
                return None
            flips = sum(_sign(premise.statement) < 0 for premise in each.premises)
            rows.append((neg(term) if flips % 2 else term, [premise.statement for premise in each.premises]))
        for b, weight, coefficients in found.squares:
            block = blocks[b]
            v = reduce(add, (mul(field.term(c), block.basis[i]) for i, c in coefficients.items()))
            if (term := signed(weight, ">=")) is None or not block.prove(v):
                return None
            rows.append((term, [compare(block.pair(v, v), ">=", ZERO)]))
        return rows

    def _finish(self, goal: Compare, rows: list[Row]) -> bool:
        """What is left vanishes by the equations of vectors, and then by those of the parameters."""
        proof, forms = self.proof, self.forms
        left, relation, right = rising(goal)
        goal = compare(right, relation.replace("<", ">"), left)
        used = (symbols.times([forms.form(c), *(forms.gap(f) for f in facts if is_link(f))]) for c, facts in rows)
        rest = self.rewriter.reduced(forms.gap(goal) - total(used), rows)
        for column, c in self._columns(rest).items():
            if not proof.prove(fact := compare(self.spelling.term(c), "==", ZERO), QUICK):
                return False
            rows.append((self.spelling.term(Poly([(column, 1)])), [fact]))
        return proof.linear(goal, rows)


def _constrains(proof: Proof, fact: Term) -> bool:
    """Whether it compares numbers, and does more than call one of them whole."""
    if not is_link(fact) or proof.forms.sort(fact.sides[0]) != "number" or is_op(fact.sides[0], "floor"):
        return False
    return proof.forms.gap(fact).number is None


def _is_size(factor: Atom) -> bool:
    return is_named(factor, "inner", "trace", *NORMS) or (factor.kind == "base" and is_geometric(factor))


def _is_norm(monomial: Monomial) -> bool:
    """Whether it is a product of norms. A Euclidean one is the root of its square."""
    return bool(monomial) and all(is_named(a, *NORMS) or e.denominator == 2 for a, e in monomial)


def has_quantities(proof: Proof, goal: Term) -> bool:
    return is_link(goal) and any(is_quantity(proof, a) for side in children(goal) for a in proof.forms.form(side).atoms)
