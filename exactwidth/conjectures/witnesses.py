"""Rechecking a case against the claim as it was written, and finding what in it a reader needs to see."""

from collections.abc import Iterator
from fractions import Fraction

from exactwidth.conjectures.backends.real_metrics import is_metric
from exactwidth.conjectures.backends.reference import Bound, Reference
from exactwidth.conjectures.language.cases import Case
from exactwidth.conjectures.language.conjecture import Conjecture
from exactwidth.conjectures.language.slack import slack
from exactwidth.conjectures.language.sorts import CONSTANTS
from exactwidth.conjectures.results import Comparison, Witness, written
from exactwidth.conjectures.values import INFINITY, UNDEFINED, ZERO, apply, enclosure, is_term, settle
from proofs_check.deadline import Deadline
from proofs_check.kernel.evaluation import Undecided
from proofs_check.kernel.terms import Bind, Call, Compare, Op, Term, Var, children, free_sequences, free_variables


def witness(conjecture: Conjecture, case: Case, outcome: str, deadline: Deadline) -> Witness | None:
    """The case with its values, or None if by the definitions it is not a case with that outcome."""
    claim, named = conjecture.claim, (*conjecture.points, *conjecture.classes)
    at = Reference(case, deadline, conjecture.empty_classes)
    if not _is_case(conjecture, case) or at.outcome(claim.given, claim.conclusion) != outcome:
        return None
    values = dict.fromkeys((*named, *conjecture.variables), ZERO) | at.defaults | dict(case.values)
    try:
        comparison = None if outcome == "undefined" else _deciding(at, claim.conclusion, {}, claim.conclusion)
        culprit = _culprit(at, claim.conclusion, {}) if outcome == "undefined" else None
        measures = tuple((term, at.value(term, {})) for term in dict.fromkeys(_measures(claim.conclusion, frozenset())))
    except Undecided:
        comparison, culprit, measures = None, None, ()
    return Witness(
        case.distances,
        case.labels,
        {name: int(x) if name in named and isinstance(x, Fraction) else x for name, x in values.items()},
        conjecture.points,
        case.class_count if conjecture.has_classes else None,
        comparison,
        measures,
        culprit,
        case.names,
    )


def _is_case(conjecture: Conjecture, case: Case) -> bool:
    points, classes = range(len(case.distances)), range(1, case.class_count + 1)
    labels = set(case.labels or ())
    least = conjecture.fewest_points(case.class_count)
    return (
        # A larger space came from a user's file, and was checked as it was read.
        (len(points) > 40 or is_metric(case))
        and (not conjecture.has_classifier or (len(labels) >= least and labels <= set(classes)))
        and all(case.values.get(name) in points for name in conjecture.points)
        and all(case.values.get(name) in classes for name in conjecture.classes)
        and all(
            isinstance(value, Fraction) and value.denominator == 1
            for name, value in case.values.items()
            if conjecture.is_integer(name)
        )
    )


def _deciding(at: Reference, statement: Term, bound: Bound, whole: Term) -> Comparison | None:
    """The weakest of the parts that must all hold, or the strongest of the alternatives, down to one link."""
    parts: list[tuple[Term, Bound]]
    match statement:
        case Compare((left, right), (relation,)):
            shown = tuple((name, _shown(value)) for name, value in bound.items())
            one, other = (settle(side) if is_term(side := at.value(each, bound)) else side for each in (left, right))
            order = next((sign for sign in ("<", "==", ">") if apply(sign, one, other) is True), None)
            return Comparison(statement, one, relation, other, order, statement != whole, shown)
        case Compare():
            parts, pick = [(link, bound) for link in statement.links()], min
        case Op("not", (inner,)):
            return _deciding(at, inner, bound, whole)
        case Op("if", (condition, yes, no)):
            return _deciding(at, yes if at.value(condition, bound) is True else no, bound, whole)
        case Op(name, args):
            parts, pick = [(arg, bound) for arg in args], min if name == "and" else max
        case Bind(kind, _, _, body, _):
            parts = [(body, inner) for inner in at.instances(statement, bound) if inner is not None]
            pick = min if kind == "all" else max
        case _:
            return None
    ranked = [(rank, part) for part in parts if (rank := _strength(at, *part)) is not None]
    return _deciding(at, *pick(ranked, key=lambda each: each[0])[1], whole) if ranked else None


def _strength(at: Reference, statement: Term, bound: Bound) -> tuple[bool, Fraction | float] | None:
    if not isinstance(truth := at.value(statement, bound), bool):
        return None
    bounds = None if (gap := slack(statement)) is None else enclosure(at.value(gap, bound))
    return truth, bounds[0] if bounds else INFINITY if truth else -INFINITY


def _shown(value: Fraction | tuple[Fraction, ...]) -> str:
    return f"({', '.join(map(written, value))})" if isinstance(value, tuple) else written(value)


def _culprit(at: Reference, term: Term, bound: Bound) -> Term:
    """An innermost part that is reached and has no value."""
    parts: list[tuple[Term, Bound]] = [(child, bound) for child in children(term)]
    if isinstance(term, Bind):
        parts = [(term.body, inner) for inner in at.instances(term, bound) if inner is not None]
    elif isinstance(term, Op) and term.name == "if" and isinstance(test := at.value(term.args[0], bound), bool):
        parts = [parts[1 if test else 2]]
    return next((_culprit(at, *part) for part in parts if at.value(*part) is UNDEFINED), term)


def _measures(term: Term, bound: frozenset[str]) -> Iterator[Term]:
    """The uses of the vocabulary that no binder's variable enters."""
    inner = bound | {term.variable} if isinstance(term, Bind) else bound
    is_measure = isinstance(term, Call) or (isinstance(term, Var) and term.name in CONSTANTS)
    if is_measure and bound.isdisjoint((*free_variables(term), *free_sequences(term))):
        yield term
    for child in children(term):
        yield from _measures(child, inner)
