"""Conventions under which a link that fails as it is read is right as it is meant."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction

from exactwidth.review.arguing.matching import Atom, atoms
from exactwidth.review.arguing.proving import Trial
from exactwidth.review.sampling.fitting import Samples
from exactwidth.review.suspicion.edits import Edit
from exactwidth.review.suspicion.repairs import operator_of, tally_of
from proofs_check.api.terms import ONE, ZERO, as_fraction, compare, op
from proofs_check.kernel.terms import Compare, Op, Term, Var, map_children, rational, subterms

_MOST_NAMES = 4
#: The sine of so large a multiple of a sampled value has either sign, also where the value is positive.
_SCRAMBLING = rational(1000)


def is_rounding(link: Compare, whole: Trial) -> bool:
    """Whether a decimal on one side of an equation is the other side to its last digit."""
    for side, other in (link.sides, link.sides[::-1]) if link.relations == ("==",) else ():
        value = as_fraction(side)
        if value is not None and value.denominator > 1 and operator_of(side) != "/":
            units = (Fraction(1, 10**digits) for digits in range(1, 30))
            unit = next((unit for unit in units if (value / unit).denominator == 1), Fraction(0))
            close = compare(op("abs", op("-", side, other)), "<", rational(unit))
            return tally_of(close, whole).holds
    return False


def has_drifting_constant(link: Term, whole: Trial) -> bool:
    """Whether an inequality has on both sides a `C` that nothing defines. By custom it may grow from line to line."""
    if not isinstance(link, Compare) or link.relations == ("==",):
        return False
    unfolded = whole.argument.unfolded
    return all(Var("C") in (atom for atom, _ in atoms(unfolded(side))) for side in link.sides)


def has_foregone_event(link: Compare, whole: Trial) -> bool:
    """Whether the facts settle an event that a side weighs, so that the side is always 0 or always 1.

    They then hold on another event, or are only assumed. Such a side is an extreme, and so tells no direction.
    """
    weighing = [side for side in link.sides if any(operator_of(part) in ("prob", "if") for part in subterms(side))]
    extremes = (compare(side, "==", value) for side in weighing for value in (ZERO, ONE))
    return any(tally_of(each, whole).holds for each in extremes)


def holds_if_normalised(trial: Trial, repair: Edit) -> bool:
    """Whether the link holds for unit vectors, for signs or for indicators. Texts say so once, in words."""
    claim = trial.argument.claim
    assumed = set(trial.argument.side_conditions)
    for normalised, normal_form in _normalisations(trial, repair):
        given = [each if each in assumed else _replaced(each, normalised, normal_form) for each in claim.given]
        samples = Samples(claim, given)
        conclusion = _replaced(claim.conclusion, normalised, normal_form)
        if len(samples.unmet) <= len(trial.samples.unmet) and samples.tally(conclusion).holds:
            return True
    return False


def _normalisations(trial: Trial, repair: Edit) -> Iterator[tuple[set[str], Callable[[Term], Term]]]:
    """Some names, and what turns any value of them into a normalised one."""
    claim = trial.argument.claim
    unknowns = list(dict.fromkeys(atom for atom, _ in atoms(claim.conclusion)))
    vectors = {atom.name for atom in unknowns if isinstance(atom, Var) and atom.name in claim.vectors}
    if vectors and repair.kind not in ("sign", "exponent"):  # An author drops a length of 1, and does not square it.
        yield vectors, lambda x: op("/", x, Op("norm", (x, rational(2))))
    if repair.link.relations != ("==",):
        return
    ranged = {
        atom.name
        for ground in trial.grounds
        if ground.kind == "range" and ground.statement
        for atom, _ in atoms(ground.statement)
    }
    barred = {*claim.vectors, *claim.matrices, *claim.sets, *claim.events, *ranged}
    families = [atom.name for atom in unknowns if not isinstance(atom, Var) or atom.name in claim.random]
    for name in [name for name in dict.fromkeys(families) if name not in barred][:_MOST_NAMES]:
        yield {name}, lambda x: _coin(x, rational(-1))
        if name in claim.random:
            yield {name}, lambda x: _coin(x, ZERO)


def _coin(seed: Term, tails: Term) -> Term:
    return Op("if", (compare(op("sin", op("*", _SCRAMBLING, seed)), ">", ZERO), ONE, tails))


def _replaced(term: Term, names: set[str], change: Callable[[Term], Term]) -> Term:
    inner = map_children(term, lambda child: _replaced(child, names, change))
    return change(inner) if isinstance(term, Atom) and term.name in names else inner
