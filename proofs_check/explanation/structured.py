"""A certificate of format 2 in words: its steps in order, without those that only see to signs and existence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from proofs_check.explanation import scalar
from proofs_check.explanation.lines import Line, capitalised, listed
from proofs_check.kernel.analysis.paths import parameter
from proofs_check.kernel.logic import certificates
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.contexts import Context
from proofs_check.kernel.logic.laws import LAWS
from proofs_check.kernel.logic.steps import Apply, Choose, Linear, Scalar, Step, Within, descend, establish, opening
from proofs_check.kernel.terms import Bind, Call, Compare, Entry, Num, Op, Term, Var, map_children, subterms

_MOST_REASONS = 4
_MOST_NODES = 40  # in all the reasons that one line repeats
_LIFTS = ("lift", "lift_strictly", "equal_bodies")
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
    told = list(_tell(context, steps, 0))
    if not told:
        given = context.forms.form(claim.conclusion).number is None
        grounds = (
            "from the hypotheses" if given and claim.given else "from linearity and the algebra of numbers and events"
        )
        return [Line(0, f"It follows at once {grounds}.")]
    if not any(_says(context, term, claim.conclusion) for term in told[-1].terms) or told[-1].depth:
        told.append(Line(0, "Hence {}.", [claim.conclusion]))
    return [replace(line, terms=[*map(_as_written, line.terms)]) for line in told]


def _says(context: Context, one: Term, other: Term) -> bool:
    """Whether two statements differ only in how their terms are arranged."""
    forms = context.forms
    return forms.names(one) <= context.scope and forms.form(one) == forms.form(other)


def _as_written(term: Term) -> Term:
    match term := map_children(term, _as_written):
        case Op("expect", (Op("if", (event, st.ONE, st.ZERO)), *given)):
            return st.op("prob", event, *given)
        case Op("expect", (Num() as constant,)):
            return constant
        case Bind("sum", _, _, st.ZERO):
            return st.ZERO
        case Op("*", (Op("/", (st.ONE, below)), above)) if not isinstance(above, Bind):
            return st.op("/", above, below)
    return term


def _is_routine(statement: Term) -> bool:
    """Whether it only says that something exists, is whole, or has the sign that its form suggests."""
    while (wrapped := st.unwrap(statement)) is not None:
        statement = wrapped[1]
    match statement:
        case Op("and" | "not", parts):
            return all(map(_is_routine, parts))
        case Bind("any", _, _, st.TRUE) | Op("in", _):
            return True
        case Compare((left, right), (relation,)):
            is_plain = not any(
                isinstance(node, Bind | Call | Entry) or _is_average(node) for node in subterms(statement)
            )
            has_number = isinstance(left, Num) or isinstance(right, Num)
            is_short = sum(1 for _ in subterms(statement)) < (12 if has_number else 6)
            return left == right or relation == "!=" or statement == st.whole(right) or (is_plain and is_short)
    return False


def _is_average(term: Term) -> bool:
    return isinstance(term, Op) and term.name in (*st.AVERAGES, "if", "size", "norm", "inner")


def _tell(context: Context, steps: Sequence[Step], depth: int) -> Iterator[Line]:
    """The context learns each step's fact as in a replay, since a law's conclusion is not in the certificate."""
    for step in steps:
        if isinstance(step, Within):
            yield from () if _is_routine(step.statement) and not step.note else _subproof(context, step, depth)
        fact = step.statement if isinstance(step, Within | Linear | Scalar) else establish(context, step, frozenset())
        if isinstance(step, Choose) and isinstance(some := step.statement, Bind):
            chosen = [st.op("in", Var(step.variable), some.domain), *([] if fact == st.TRUE else [fact])]
            yield Line(depth, "Take {}." if fact == st.TRUE else "Take {} with {}.", chosen)
        elif isinstance(step, Apply) and not _is_routine(fact) and (words := _words(step)):
            yield Line(depth, capitalised(words) + ", {}.", [fact])
        elif isinstance(step, Linear | Scalar) and not _is_routine(fact):
            yield _arithmetic(step, depth)
        context.learn(fact, "true", frozenset())


def _words(step: Apply) -> str:
    if step.law not in _LIFTS:
        return LAWS[step.law].words and f"by {LAWS[step.law].words}"
    left, right = step.args
    is_chance = [isinstance(body := st.body_of(side), Op) and body.name == "if" for side in (left, right)]
    if step.law == "lift" and isinstance(left, Op) and is_chance[0] and not _mentions(right, "if"):
        name = "Chebyshev's" if _mentions(right, "^") and _mentions(left, "abs") else "Markov's"
        return f"taking expectations ({name} inequality)"
    return _VERBS.get(left.kind if isinstance(left, Bind) else "expect", "as the bodies agree")


def _mentions(term: Term, name: str) -> bool:
    return any(isinstance(node, Op) and node.name == name for node in subterms(term))


def _arithmetic(step: Linear | Scalar, depth: int) -> Line:
    facts = step.premises if isinstance(step, Scalar) else [fact for _, facts in step.rows for fact in facts]
    reasons = [fact for fact in dict.fromkeys(facts) if not _is_routine(fact)]
    words, laws = scalar.grounds(step.certificate) if isinstance(step, Scalar) else ("", [])
    by = f", by {words}" if words else ""
    if not reasons:
        return Line(depth, "{}" + by + ".", [step.statement, *laws])
    if len(reasons) > _MOST_REASONS or sum(1 for fact in reasons for _ in subterms(fact)) > _MOST_NODES:
        return Line(depth, "So {}" + by + ".", [step.statement, *laws])
    return Line(depth, "{}" + f", since {listed(len(reasons))}{by}.", [step.statement, *reasons, *laws])


def _subproof(context: Context, step: Within, depth: int) -> Iterator[Line]:
    inner, goal = descend(context, step.statement, step.variable, frozenset())
    wrapped = None if step.variable is None else st.unwrap(step.statement)
    if wrapped is None:
        told = list(_tell(inner, step.steps, depth + bool(step.note)))
        if step.note:
            yield Line(depth, f"We have {{}}, {step.note}" + (":" if told else "."), [step.statement, *step.subjects])
        yield from told
        return
    place = wrapped[0]
    terms: list[Term]
    if place.domain == st.REALS:
        words, terms = "for each real {}", [Var(step.variable or "")]
    elif place.domain is not None:
        words, terms = "for each {}", [st.op("in", Var(step.variable or ""), place.domain)]
    else:
        words, terms = ("almost surely", []) if place.condition is None else ("if {}", [place.condition])
    told = list(_tell(inner, step.steps, depth + 1)) or [Line(depth + 1, "{}.", [goal])]
    if len(told) == 1 and told[0].words.startswith(("{}", "For each", "Almost", "If")):
        rest = told[0].words[:1].lower() + told[0].words[1:]
        yield Line(depth, f"{capitalised(words)}, {rest}", [*terms, *told[0].terms])
    else:
        yield from (Line(depth, f"{capitalised(words)}:", terms), *told)
