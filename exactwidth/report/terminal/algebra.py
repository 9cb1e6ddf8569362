"""Answers of the algebra commands as lines of text: the answer, then its grounds, then what to copy."""

from __future__ import annotations

from collections.abc import Iterator

from exactwidth.report.console import can_show_unicode, headline, show
from exactwidth.report.terminal.numbers import formula, place, statement, wrapped
from proofs_check.algebra import Interval, Optimum, Sharpening, Simplification, Solution, Unrolling
from proofs_check.api.terms import FALSE, TRUE, as_fraction, compare
from proofs_check.api.values import evaluation, written
from proofs_check.api.verdicts import Answer
from proofs_check.kernel.terms import Claim, Compare, Num, Term, Var

_WIDTH = 78


def show_answer(answer: Simplification | Solution | Sharpening | Optimum | Unrolling) -> None:
    if isinstance(answer, Simplification):
        word, title, *lines = _simplification(answer)
    elif answer.verdict == "vacuous":
        word, title, *lines = "vacuous", answer.reason or "", *_claim("in", answer.claim), *_basis(answer)
    elif isinstance(answer, Optimum | Unrolling):
        word, title, *lines = _optimum(answer) if isinstance(answer, Optimum) else _unrolling(answer)
    else:
        word, title, *lines = _solution(answer) if isinstance(answer, Solution) else _sharpening(answer)
    show(headline(word, title), *(f"  {line}" for line in lines))


def _claim(opening: str, claim: Claim) -> Iterator[str]:
    conclusion, conditions = statement(claim)
    if len(line := f"{opening} {conclusion}     {conditions}".strip()) <= _WIDTH:
        yield line
    else:
        yield from filter(str.strip, (f"{opening} {conclusion}".strip(), f"  {conditions}"))


def _basis(answer: Answer) -> Iterator[str]:
    if answer.evidence == "solver":
        yield "it rests on Z3 in part, with no certificate for that part"
    elif answer.proofs:
        yield "the kernel replayed " + (
            "its certificate" if len(answer.proofs) == 1 else f"{len(answer.proofs)} certificates"
        )
    if answer.verdict == "unknown":
        yield "try more hypotheses, a smaller formula or a longer --timeout"


def _copies(plain: str | None, latex: str | None) -> list[str]:
    return [f"plain:  {plain}", f"latex:  {latex}"]


def _about(term: Term | None) -> str:
    """A few digits of a closed form that is not rational."""
    try:
        return f" = {written(evaluation.value(term))}" if term and as_fraction(term) is None else ""
    except ArithmeticError:
        return ""


def _simplification(answer: Simplification) -> Iterator[str]:
    conclusion, conditions = statement(answer.statement)
    if answer.verdict != "proved":
        conclusion = formula(answer.expression)
    fits = len(conclusion) + len(conditions) <= _WIDTH - 13
    yield from (answer.verdict, f"{conclusion}     {conditions}".rstrip() if fits else conclusion)
    yield from [f"        {conditions}"] if conditions and not fits else []
    yield from [f"at {place(answer.point)}"] if answer.point else []
    yield from wrapped(answer.reason or "")
    if answer.unproved:
        yield f"not proved, but numerically it is {_RELATIONS[answer.relation]} {formula(answer.unproved)}"
    yield from _basis(answer)
    yield from _copies(answer.result, answer.latex) if answer.verdict == "proved" else ()


_RELATIONS = {"==": "equal to", "<=": "at most", ">=": "at least"}


def _interval(interval: Interval) -> str:
    low, high = (formula(end) if end else None for end in (interval.low_term, interval.high_term))
    if interval.is_point:
        return f"{{{low}}}"
    return f"{'(['[interval.low_closed]}{low or '−∞'}, {high or '∞'}{')]'[interval.high_closed]}"


def _where(condition: Term, name: str) -> str:
    x = formula(Var(name))
    return f"every {x}" if condition == TRUE else f"no {x}" if condition == FALSE else formula(condition)


def _solution(answer: Solution) -> Iterator[str]:
    if answer.term is None:
        yield from ("unknown", answer.reason or "", *_claim("for", answer.claim))
    else:
        title, intervals = _where(answer.term, answer.variable), answer.intervals or ()
        if len(intervals) > 1 and can_show_unicode():
            title = f"{formula(Var(answer.variable))} ∈ {' ∪ '.join(map(_interval, intervals))}"
        elif len(intervals) == 1 and None in (ends := (intervals[0].low_term, intervals[0].high_term)):
            title += _about(ends[0] or ends[1])
        yield from ("exact" if answer.exact else "suffices", title)
        opening = (
            "makes it true that" if answer.term in (TRUE, FALSE) else "is exactly where" if answer.exact else "implies"
        )
        yield from _claim(opening, answer.claim)
        yield from wrapped(answer.reason or "")
    if answer.necessary_term:
        yield f"it is necessary that {_where(answer.necessary_term, answer.variable)}"
    if answer.unproved:
        yield f"not proved, but numerically it holds for {_where(answer.unproved, answer.variable)}"
    yield from _basis(answer)
    yield from _copies(answer.condition, answer.latex) if answer.term not in (None, TRUE, FALSE) else ()


def _sharpening(answer: Sharpening) -> Iterator[str]:
    c, least = Var(answer.variable), answer.direction == "least"
    name, better = formula(c), "smaller" if least else "larger"
    if answer.term:
        yield from ("sharp" if answer.sharp else "works", f"{name} = {formula(answer.term)}{_about(answer.term)}")
        yield from _claim(f"is the {answer.direction} constant with" if answer.sharp else "in", answer.claim)
    elif answer.limit:
        yield from ("works", formula(compare(c, ">" if least else "<", answer.limit)) + _about(answer.limit))
        yield from _claim("in", answer.claim)
    elif answer.lower is not None and answer.upper is not None:
        ends = Compare((Num(answer.lower), c, Num(answer.upper)), ("<", "<=") if least else ("<=", "<"))
        yield from ("enclosed", formula(ends), *_claim(f"for the {answer.direction} constant with", answer.claim))
    elif answer.works is not None:
        yield from ("works", f"{name} = {formula(Num(answer.works))}", *_claim("in", answer.claim))
    else:
        yield from (answer.verdict, answer.reason or "", *_claim("in", answer.claim))
    values = [place(answer.point)] if answer.point else []
    values += [f"{name} = {value}" for name, value in answer.model.items()]
    at = f" at {'; '.join(values)}" if values else ""
    if answer.sharp or answer.verdict == "refuted":
        large = f", for {answer.parameter} large enough" if answer.parameter else ""
        yield from wrapped(f"each {better + ' ' if answer.sharp else ''}{name} fails{at}{large}")
    elif answer.limit:
        yield from wrapped(f"{name} = {formula(answer.limit)} fails{at}")
    elif answer.verdict == "undefined" and at:
        yield from (at.strip(), "add a hypothesis that rules this point out")
    elif answer.fails is not None:
        yield from wrapped(f"{name} = {formula(Num(answer.fails))} fails{at}")
    if answer.term and not answer.sharp:
        yield f"it seems to be the {answer.direction} constant, but that was not proved"
    elif answer.term:
        yield from wrapped(answer.reason or "")
    if answer.estimate and not answer.term and (answer.works is None or as_fraction(answer.estimate) != answer.works):
        yield f"not proved, but numerically the {answer.direction} constant is {formula(answer.estimate)}"
    yield from _basis(answer)


def _optimum(answer: Optimum) -> Iterator[str]:
    x, expression = formula(Var(answer.variable)), formula(answer.expression)
    conditions = statement(answer.claim)[1]
    if answer.term is None or answer.place is None:
        yield from (answer.verdict, f"{expression}     {conditions}".rstrip(), *wrapped(answer.reason or ""))
        yield from _basis(answer) if answer.proofs else ()
        return
    best, bound = ("least", "at most") if answer.least else ("greatest", "at least")
    yield from (best if answer.exact else bound, f"{formula(answer.term)}{_about(answer.term)}")
    yield f"at {x} = {formula(answer.place)}"
    yield from wrapped(f"{f'is the {best} value' if answer.exact else 'bounds the value there'} of {expression}")
    yield from wrapped(f"  {conditions}") if conditions else ()
    yield from (*wrapped(answer.reason or ""), *_basis(answer), *_copies(answer.value, answer.latex))


def _unrolling(answer: Unrolling) -> Iterator[str]:
    t = formula(Var(answer.variable))
    if answer.statement is None:
        yield from (answer.verdict, statement(answer.claim)[0], *wrapped(answer.reason or ""))
        return
    at_least = "≥" if can_show_unicode() else ">="
    yield from ("proved", f"{formula(answer.statement)}     for every integer {t} {at_least} {answer.first}")
    yield from _claim(f"by induction, if for each {t} {at_least} {answer.start}:", answer.claim)
    yield from (*_basis(answer), *_copies(answer.result, answer.latex))
