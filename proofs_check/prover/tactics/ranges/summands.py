"""Taking a general term apart: into what telescopes, and multiples of products that hold the index."""

from __future__ import annotations

from functools import reduce

from proofs_check.kernel import atoms as fn
from proofs_check.kernel import terms
from proofs_check.kernel.atoms import UNKNOWN
from proofs_check.kernel.functions import FUNCTIONS
from proofs_check.kernel.polynomials import ZERO, Atom, Monomial, Poly, Rational, Rejected, atom, lift, total
from proofs_check.kernel.signs import NONZERO
from proofs_check.kernel.terms import Bind, Call, Entry, Op, Term, Var, rational
from proofs_check.prover.context.shapes import all_atoms, size, term
from proofs_check.prover.oracle import oracle
from proofs_check.prover.tactics.ranges.antiderivatives import antidifference, parts_of
from proofs_check.prover.tactics.ranges.range_induction import Sweep


def is_explicit(p: Poly, i: Atom) -> bool:
    """Whether it depends on the index through built-in functions alone."""
    return not any(i in a.variables and a.kind in (*UNKNOWN, *fn.RANGED) for a in all_atoms(p))


def telescoped(along: Sweep, p: Poly) -> tuple[Poly, dict[Monomial, Poly]]:
    """(F, parts), where p is F(i) - F(i - 1) plus the parts: products that hold i, with their coefficients."""
    i, closed = along.index, ZERO
    for own in sorted(parts_of(p, i), key=lambda own: -_offset(own)):
        if (c := parts_of(p, i).get(own)) and any(a.args or e.denominator > 1 for a, e in own):
            earlier = along.simplest(along.at(term(own), along.i - 1))
            shifted = parts_of(earlier, i).keys()
            if own not in shifted and shifted <= parts_of(p, i).keys():
                closed, p = closed + c * term(own), p - c * (term(own) - earlier)
    parts = parts_of(p, i)
    groups: dict[Poly, list[Monomial]] = {}
    for own, c in parts.items():
        if is_explicit(term(own), i):
            groups.setdefault(c.primitive[1], []).append(own)
    for scale, members in groups.items():
        for chosen in [members, *([own] for own in members if len(members) > 1)]:
            if all(own in parts for own in chosen):
                found = antidifference(total(term(own, parts[own].primitive[0]) for own in chosen), i)
                if found is not None:
                    closed += scale * found
                    parts = {own: c for own, c in parts.items() if own not in chosen}
    return closed, parts


def _offset(own: Monomial) -> Rational:
    """Larger for the same product at a later index."""
    return sum(arg.terms.get((), 0) for a in all_atoms(term(own)) for arg in a.args if arg.variables)


def by_parts(along: Sweep, p: Poly) -> tuple[Poly, Poly] | None:
    """(F, rest) with p = F(i) - F(i - 1) + rest, where F has each entry whose predecessor is in p too (Abel)."""
    entries = [a for a in p.atoms if a.kind in UNKNOWN and along.index in a.variables]
    later = [a for a in entries if along.at(lift(a), along.i - 1).only_atom in entries]
    closed = Poly((m, c) for m, c in p if any(a in later for a, _ in m))
    return (closed, along.simplest(p - closed + along.at(closed, along.i - 1))) if closed else None


def basis(along: Sweep) -> dict[Monomial, Poly]:
    """For each product that is, but for a factor, the term of a sum in the goal: a running term that grows by it."""
    found: dict[Monomial, Poly] = {}
    known = [(t, fold) for fold in along.folds if fold.kind == "sum" and (t := along.term(fold))]
    for t, fold in sorted(known, key=lambda item: size(item[0])):
        if len(parts := parts_of(t, along.index)) == 1:
            ((own, c),) = parts.items()
            if own and own not in found and fold not in all_atoms(c) and oracle.proves(along.region, c, NONZERO):
                found[own] = along.partial(fold) * fn.power(c, -1)
    return found


def sum_of(along: Sweep, p: Poly) -> Atom:
    """A new sum over the range, whose general term is p."""
    parameters: list[Poly] = []

    def write(q: Poly) -> Term:
        if q.number is not None:
            return rational(q.number)
        if along.index not in q.variables:
            return place(q)
        summands = (
            reduce(lambda x, y: Op("*", (x, y)), [Op("^", (function(a), rational(e))) for a, e in own], write(c))
            for own, c in parts_of(q, along.index).items()
        )
        return reduce(lambda x, y: Op("+", (x, y)), summands) if q != along.i else Var("#0")

    def place(q: Poly) -> Term:
        parameters.append(q)
        return Var(f"#{len(parameters)}")

    def function(a: Atom) -> Term:
        if a == along.index:
            return Var("#0")
        if a.body is not None:
            inner = {f"#{k}": write(arg) if arg == along.i else place(arg) for k, arg in enumerate(a.args[2:], 1)}
            if any(along.index in q.variables for q in parameters):
                raise Rejected("an inner sum cannot be written out")
            body = terms.substitute(a.body, {"#0": Var("#inner"), **inner})
            domain = Op("range", tuple(map(write, a.args[:2])))
            return Bind("max" if a.kind == "greatest" else a.kind, "#inner", domain, body)
        args = tuple(map(write, a.args))
        if a.kind in UNKNOWN:
            return Entry(a.name, args[0]) if a.kind.endswith("entry") else Call(a.name, args)
        return Op(a.kind, args) if a.kind in FUNCTIONS else args[0]

    body = write(p)
    return atom("sum", (along.low, along.high, *parameters), "", body)
