"""A certificate of format 2 in words: its steps in order, without those that only see to signs and existence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from proofs_check.explanation import scalar
from proofs_check.explanation.lines import Line, capitalised, listed
from proofs_check.explanation.tidying import as_written, rising
from proofs_check.expressions.statements import size
from proofs_check.kernel.analysis.paths import parameter
from proofs_check.kernel.logic import certificates
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.contexts import Context
from proofs_check.kernel.logic.laws import LAWS
from proofs_check.kernel.logic.steps import Apply, Choose, Linear, Scalar, Step, Within, descend, establish, opening
from proofs_check.kernel.terms import Bind, Call, Compare, Entry, Num, Op, Term, Var, free_variables, subterms

_MOST_REASONS = 4
_MOST_NODES = 40  # in all the reasons that one line repeats
_LIFTS = ("lift", "lift_strictly", "equal_bodies")
_UNTOLD = ("through", "square")  # Linearity goes without saying, and a square is cited where it is used.
_VERBS = {"expect": "taking expectations", "sum": "summing", "integral": "integrating", "prod": "multiplying"}


def lines(certificate: dict[str, Any]) -> list[Line]:
    if certificate["kind"] == "path":
        path = certificates.check_refutation(claim := certificates.read(certificate)[0], certificate)
        told = [Line(0, "Let {} tend to infinity through the integers, and take", [Var(parameter(claim))])]
        told += [Line(1, "{}", [Compare(pair, ("==",))]) for pair in path.values.items()]
        told += [
            Line(0, "{} is within {} of {}.", [part, error, value]) for part, (value, error) in path.estimates.items()
        ]
        return [*told, Line(0, "In the end the hypotheses hold, and by the leading terms the conclusion fails.")]
    if "constants" in certificate:
        inner = certificate["proof"]
        told = (lines if certificates.is_structured(inner) else scalar.lines)(inner)
        return [Line(0, "Put explicit constants in the place of the orders of growth."), *told]
    claim, steps = certificates.read(certificate)
    context = opening(claim)
    told = _without_idle_choices(list(_tell(context, steps, 0, claim.conclusion)))
    if not told:
        given = context.forms.form(claim.conclusion).number is None
        grounds = (
            "from the hypotheses" if given and claim.given else "from linearity and the algebra of numbers and events"
        )
        return [Line(0, f"It follows at once {grounds}.")]
    if not any(_says(context, term, claim.conclusion) for term in told[-1].terms) or told[-1].depth:
        told.append(Line(0, "Hence {}.", [claim.conclusion]))
    return [replace(line, terms=[*map(as_written, line.terms)]) for line in told]


def _without_idle_choices(told: list[Line]) -> list[Line]:
    """A point that only shows a set not to be empty is never mentioned again."""

    def is_idle(position: int, line: Line) -> bool:
        later = free_variables(*(term for other in told[position + 1 :] for term in other.terms))
        return line.words == "Take {}." and free_variables(*line.terms)[0] not in later

    return [line for position, line in enumerate(told) if not is_idle(position, line)]


def _says(context: Context, one: Term, other: Term) -> bool:
    """Whether two statements differ only in how their terms are arranged."""
    forms = context.forms
    return forms.names(one) | forms.names(other) <= context.scope and forms.form(one) == forms.form(other)


def _innermost(statement: Term) -> Term:
    while (wrapped := st.unwrap(statement)) is not None:
        statement = wrapped[1]
    return statement


def _is_sign(statement: Term) -> bool:
    """Whether it compares with 0, as the sign of a factor does; or with a sum of zeros, after a lift."""
    statement = as_written(_innermost(statement))
    return isinstance(statement, Compare) and st.ZERO in statement.sides and "==" not in statement.relations


def _is_routine(statement: Term, goal: Term) -> bool:
    """Whether it only says that something exists, is whole, or has a sign, where the goal says more."""
    match statement := _innermost(statement):
        case Op("and" | "not", parts):
            return all(_is_routine(part, goal) for part in parts)
        case Bind("any", _, _, st.TRUE) | Op("in", _) | Compare((Op("if" | "size", _), _), ("==",)) if (
            not _has_aggregate(statement.sides[1:] if isinstance(statement, Compare) else ())
        ):
            return True
        case Compare((left, right), (relation,)):
            has_number = isinstance(left, Num) or isinstance(right, Num)
            is_short = not _has_aggregate([statement]) and size(statement) < 6 * (1 + has_number)
            is_sign = _is_sign(statement) and not _is_sign(goal) and not _is_square(statement)
            return left == right or relation == "!=" or statement == st.whole(right) or is_short or is_sign
    return False


def _is_square(link: Compare) -> bool:
    return any(isinstance(side, Op) and side.name in ("inner", "*") and len(set(side.args)) == 1 for side in link.sides)


def _has_aggregate(terms: Sequence[Term]) -> bool:
    names = (*st.AVERAGES, "if", "size", "norm", "inner")
    nodes = (node for term in terms for node in subterms(term))
    return any(isinstance(node, Bind | Call | Entry) or (isinstance(node, Op) and node.name in names) for node in nodes)


def _tell(context: Context, steps: Sequence[Step], depth: int, goal: Term, quiet: int = 0) -> Iterator[Line]:
    """The lines of all but the first `quiet` steps.

    The context learns each step's fact as in a replay, since a law's conclusion is not in the certificate.
    """
    for position, step in enumerate(steps):
        if isinstance(step, Within) and position >= quiet and not _is_routine(step.statement, goal):
            yield from _subproof(context, step, depth)
        fact = step.statement if isinstance(step, Within | Linear | Scalar) else establish(context, step, frozenset())
        shown = goal if isinstance(fact, Compare) and _says(context, fact, goal) else fact
        if position < quiet:
            pass
        elif isinstance(step, Choose) and isinstance(some := step.statement, Bind):
            chosen = [st.op("in", Var(step.variable), some.domain), *([] if fact == st.TRUE else [fact])]
            yield Line(depth, "Take {}." if fact == st.TRUE else "Take {} with {}.", chosen)
        elif isinstance(step, Apply) and not _is_routine(fact, goal) and (words := _words(step)):
            yield Line(depth, capitalised(words) + ", {}.", [shown])
        elif isinstance(step, Linear | Scalar) and not _is_routine(fact, goal):
            yield _arithmetic(step, depth, goal if shown is goal else rising(fact), goal)
        context.learn(fact, "true", frozenset())


def _words(step: Apply) -> str:
    if step.law not in _LIFTS:
        return "" if step.law in _UNTOLD else LAWS[step.law].words and f"by {LAWS[step.law].words}"
    left, right = step.args
    is_chance = [isinstance(body := st.body_of(side), Op) and body.name == "if" for side in (left, right)]
    if step.law == "lift" and isinstance(left, Op) and is_chance[0] and not _mentions(right, "if"):
        name = "Chebyshev's" if _mentions(right, "^") and _mentions(left, "abs") else "Markov's"
        return f"taking expectations ({name} inequality)"
    return _VERBS.get(left.kind if isinstance(left, Bind) else "expect", "as the bodies agree")


def _mentions(term: Term, name: str) -> bool:
    return any(isinstance(node, Op) and node.name == name for node in subterms(term))


def _arithmetic(step: Linear | Scalar, depth: int, statement: Term, goal: Term) -> Line:
    facts = step.premises if isinstance(step, Scalar) else [fact for _, facts in step.rows for fact in facts]
    reasons = [fact for fact in dict.fromkeys(facts) if not _is_routine(fact, goal)]
    laws = scalar.formulas(step.certificate) if isinstance(step, Scalar) else []
    by = f", by {listed(len(laws))}" if laws else ""
    if not reasons:
        return Line(depth, "{}" + by + ".", [statement, *laws])
    if len(reasons) > _MOST_REASONS or size(*reasons) > _MOST_NODES:
        return Line(depth, "So {}" + by + ".", [statement, *laws])
    return Line(depth, "{}" + f", since {listed(len(reasons))}{by}.", [statement, *reasons, *laws])


def _by_method(inner: Context, step: Within, depth: int) -> Iterator[Line]:
    """A subproof whose last subject is a statement gets that from a known result, whose own proof is left out."""
    subjects, goal, quiet = step.subjects, step.statement, 0
    if len(subjects) > step.note.count("{}"):
        facts = (getattr(each, "statement", st.TRUE) for each in step.steps)
        found = [k + 1 for k, fact in enumerate(facts) if _says(inner, fact, subjects[-1])]
        quiet = len(step.steps) if _says(inner, goal, subjects[-1]) else next(iter(found), 0)
    if quiet:
        yield Line(depth, capitalised(step.note) + ", {}.", subjects)
    told = list(_tell(inner, step.steps, depth, goal, quiet))
    is_repeated = any(line.words.lower().startswith(step.note.partition(" of {}")[0]) for line in told)
    if step.note and not quiet and not is_repeated:
        yield Line(depth, f"We argue {step.note}.", subjects[: step.note.count("{}")])
    yield from told


def _subproof(context: Context, step: Within, depth: int) -> Iterator[Line]:
    inner, goal = descend(context, step.statement, step.variable, frozenset())
    wrapped = None if step.variable is None else st.unwrap(step.statement)
    if wrapped is None:
        yield from _by_method(inner, step, depth)
        return
    place = wrapped[0]
    terms: list[Term]
    if place.domain == st.REALS:
        words, terms = "for each real {}", [Var(step.variable or "")]
    elif place.domain is not None:
        words, terms = "for each {}", [st.op("in", Var(step.variable or ""), place.domain)]
    else:
        words, terms = ("almost surely", []) if place.condition is None else ("if {}", [place.condition])
    told = list(_tell(inner, step.steps, depth + 1, goal)) or [Line(depth + 1, "{}.", [goal])]
    if len(told) == 1:
        rest = told[0].words.removeprefix("So ")
        yield Line(depth, f"{capitalised(words)}, {rest[:1].lower()}{rest[1:]}", [*terms, *told[0].terms])
    else:
        yield from (Line(depth, f"{capitalised(words)}:", terms), *told)
