"""Rechecking a case against the claim as it was written, and finding what in it a reader needs to see."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from exactwidth.conjectures.backends.real_metrics import is_metric
from exactwidth.conjectures.backends.reference import Bound, Reference
from exactwidth.conjectures.language.cases import Case
from exactwidth.conjectures.language.conjecture import Conjecture
from exactwidth.conjectures.language.slack import slack
from exactwidth.conjectures.language.sorts import CONSTANTS, is_set, subsets_of
from exactwidth.conjectures.results import Comparison, Points, Witness, written
from exactwidth.conjectures.values import INFINITY, UNDEFINED, ZERO, Value, apply, enclosure, is_term, settle
from proofs_check.api.values import Undecided
from proofs_check.deadline import Deadline
from proofs_check.kernel.terms import Bind, Call, Compare, Op, Term, Var, children, free_sequences, free_variables

#: Whether each bound variable stands for points, and not for numbers.
OfPoints = Mapping[str, bool]
_OPPOSITES = {"==": "!=", "!=": "==", "in": "not in", "within": "not within"}


def witness(conjecture: Conjecture, case: Case, outcome: str, deadline: Deadline) -> Witness | None:
    """The case with its values, or None if by the definitions it is not a case with that outcome."""
    claim, named = conjecture.claim, (*conjecture.points, *conjecture.classes)
    at = Reference(case, deadline, conjecture.empty_classes)
    if not _is_case(conjecture, case) or at.outcome(claim.given, claim.conclusion) != outcome:
        return None
    values = dict.fromkeys((*named, *conjecture.variables), ZERO) | at.defaults | dict(case.values)
    try:
        comparison = None if outcome == "undefined" else _deciding(at, claim.conclusion, {}, {}, claim.conclusion)
        culprit = _culprit(at, claim.conclusion, {}) if outcome == "undefined" else None
        measures = tuple(
            (term, _value(at, term, {})) for term in dict.fromkeys(_measures(claim.conclusion, frozenset()))
        )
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


def _value(at: Reference, term: Term, bound: Bound) -> Value | Points:
    if is_set(term, bound):
        return UNDEFINED if (members := at.point_set(term, bound)) is None else members
    return settle(value) if is_term(value := at.value(term, bound)) else value


def _link(at: Reference, link: Term, relation: str, bound: Bound, of_points: OfPoints, whole: Term) -> Comparison:
    one, other = (_value(at, side, bound) for side in children(link))
    if isinstance(one, frozenset) or isinstance(other, frozenset):
        order: str | None = relation if at.value(link, bound) else _OPPOSITES[relation]
    else:
        order = next((sign for sign in ("<", "==", ">") if apply(sign, one, other) is True), None)
    shown, by_name = (
        tuple((name, _shown(value, names if of_points[name] else None)) for name, value in bound.items())
        for names in (None, at.case.names)
    )
    return Comparison(link, one, relation, other, order, link != whole, shown, by_name)


def _deciding(at: Reference, statement: Term, bound: Bound, of_points: OfPoints, whole: Term) -> Comparison | None:
    """The weakest of the parts that must all hold, or the strongest of the alternatives, down to one link."""
    parts: list[tuple[Term, Bound]]
    match statement:
        case Compare(_, (relation,)) | Op("in" | "subset" as relation, _):
            return _link(at, statement, "within" if relation == "subset" else relation, bound, of_points, whole)
        case Compare():
            parts, pick = [(link, bound) for link in statement.links()], min
        case Op("not", (inner,)):
            return _deciding(at, inner, bound, of_points, whole)
        case Op("if", (condition, yes, no)):
            return _deciding(at, yes if at.value(condition, bound) is True else no, bound, of_points, whole)
        case Op(name, args):
            parts, pick = [(arg, bound) for arg in args], min if name == "and" else max
        case Bind(kind, variable, domain, body, _):
            entries = domain.args[0] if isinstance(domain, Op) and domain.name == "tuples" else domain
            of_points = {**of_points, variable: is_set(subsets_of(entries) or entries, bound)}
            parts = [(body, inner) for inner in at.instances(statement, bound) if inner is not None]
            pick = min if kind == "all" else max
        case _:
            return None
    ranked = [(rank, part) for part in parts if (rank := _strength(at, *part)) is not None]
    return _deciding(at, *pick(ranked, key=lambda each: each[0])[1], of_points, whole) if ranked else None


def _strength(at: Reference, statement: Term, bound: Bound) -> tuple[bool, Fraction | float] | None:
    if not isinstance(truth := at.value(statement, bound), bool):
        return None
    bounds = None if (gap := slack(statement)) is None else enclosure(at.value(gap, bound))
    return truth, bounds[0] if bounds else INFINITY if truth else -INFINITY


def _shown(value: Fraction | tuple[Fraction, ...] | Points, names: Sequence[str] | None) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(_shown(entry, names) for entry in value)})"
    return names[int(value)] if names and isinstance(value, Fraction) else written(value, names)


def _culprit(at: Reference, term: Term, bound: Bound) -> Term:
    """An innermost part that is reached and has no value."""
    parts: list[tuple[Term, Bound]] = [(child, bound) for child in children(term)]
    if isinstance(term, Bind):
        parts = [(term.body, inner) for inner in at.instances(term, bound) if inner is not None]
    elif isinstance(term, Op) and term.name == "if" and isinstance(test := at.value(term.args[0], bound), bool):
        parts = [parts[1 if test else 2]]
    return next((_culprit(at, *part) for part in parts if _value(at, *part) is UNDEFINED), term)


def _measures(term: Term, bound: frozenset[str]) -> Iterator[Term]:
    """The uses of the vocabulary that no binder's variable enters."""
    inner = bound | {term.variable} if isinstance(term, Bind) else bound
    match term:
        case Call(name, _):
            is_measure = name != "subsets"
        case Var(name) | Op("size" as name, _):
            is_measure = name in CONSTANTS
        case _:
            is_measure = False
    if is_measure and bound.isdisjoint((*free_variables(term), *free_sequences(term))):
        yield term
    for child in children(term):
        yield from _measures(child, inner)
