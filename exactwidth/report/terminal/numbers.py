"""Answers about numbers as lines of text: the verdict first, then the reason, then what to do."""

from __future__ import annotations

import itertools
import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from exactwidth.report.console import can_show_unicode, headline, show
from exactwidth.report.figures import number
from proofs_check.api.text import respelt
from proofs_check.kernel.terms import Claim, Compare, Entry, Num, Term, free_variables
from proofs_check.notation import reading, to_plain, to_unicode

if TYPE_CHECKING:
    from exactwidth.certificates import Verification
    from proofs_check.api.verdicts import Result, Sides, Values

_WIDTH = 80


def formula(term: Term, spellings: Mapping[str, str] | None = None) -> str:
    return to_unicode(term, spellings) if can_show_unicode() else to_plain(term)


def statement(claim: Claim) -> tuple[str, str]:
    """The conclusion, and the words from "for" onwards."""
    conclusion = reading(
        Claim(claim.conclusion, spellings=claim.spellings), "unicode" if can_show_unicode() else "plain"
    )
    return conclusion, reading(claim, "unicode" if can_show_unicode() else "plain").removeprefix(conclusion).strip()


def place(point: Values, spellings: Mapping[str, str] | None = None) -> str:
    """The values at a point. A run of equal entries is written as `a[1] = ... = a[40] = 1`."""
    parts = []
    for (_, value), run in itertools.groupby(
        point, lambda key: (key.name if isinstance(key, Entry) else key, point[key])
    ):
        keys = list(run)
        indices = [key.index.value for key in keys if isinstance(key, Entry) and isinstance(key.index, Num)]
        if len(indices) == len(keys) > 3 and indices[-1] - indices[0] == len(keys) - 1:
            parts.append(f"{formula(keys[0], spellings)} = ... = {formula(keys[-1], spellings)} = {number(value)}")
        else:
            parts += [f"{formula(key, spellings)} = {number(value)}" for key in keys]
    return ", ".join(parts)


def comparison(sides: Sides) -> str:
    relation = "=" if sides.relation == "==" else sides.relation
    return f"{sides.left} {relation} {sides.right}" + (f", by {sides.gap}" if sides.gap else "")


def _at(claim: Claim, opening: str, point: Values, what: str, model: Mapping[str, str] | None = None) -> Iterator[str]:
    spellings = dict(claim.spellings) if can_show_unicode() else {}
    values = place(point, spellings)
    if model:
        lead = f"{opening} {values}, where" if point else f"{opening.removesuffix('at')}where"
        yield from wrapped(lead, point=True)
        for name, value in model.items():
            yield from (f"  {line}" for line in wrapped(f"{respelt(name, spellings)} is {value}"))
        yield from [f"the sides are then {what}"] if what else []
    elif not point:
        yield from [what] if what else []
    elif not what or len(line := f"{opening} {values}:   {what}") <= _WIDTH - 2:
        yield from wrapped(line if what else f"{opening} {values}", point=True)
    else:
        yield from wrapped(f"{opening} {values}:", point=True)
        yield f"  {what}"


def wrapped(text: str, point: bool = False) -> list[str]:
    """Lines that break at spaces; in a point, only between two values."""
    text = re.sub(r"(?<!,) ", "\0", text) if point else text
    lines = textwrap.wrap(text, _WIDTH - 2, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)
    return [line.replace("\0", " ") for line in lines]


def grounds(result: Result) -> Iterator[str]:
    """The lines that follow the verdict."""
    sides = comparison(result.sides) if result.sides else ""
    basis = "the kernel replayed its certificate"
    if result.evidence == "solver":
        basis = "it rests on Z3, and has no certificate"
    spellings = dict(result.claim.spellings)
    if result.sides and result.sides.link != result.claim.conclusion:
        which = "failing" if result.verdict == "refuted" else "tightest"
        yield f"the {which} part is {formula(result.sides.link, spellings)}"
    match result.verdict:
        case "refuted" if result.reason:
            yield from _at(result.claim, "along", result.point or {}, result.reason)
        case "refuted":
            yield from _at(result.claim, "at", result.point or {}, sides, result.model)
        case "undefined":
            yield from _at(result.claim, "at", result.point or {}, result.reason or "")
            yield from ["add a hypothesis that rules this point out"] if result.point else []
        case "vacuous":
            yield "the hypotheses contradict each other, so the claim says nothing"
            yield basis
        case "proved":
            yield basis
            yield from wrapped(_constants(result.constants))
            yield from _at(result.claim, "the hypotheses hold at", result.example_point or {}, "", result.model)
            yield from wrapped(f"{result.reason}, so it may be vacuous") if result.reason else []
        case "checked" if not free_variables(result.claim.conclusion, *result.claim.given):
            yield "it holds by exact evaluation, with no certificate"
        case "checked":
            yield from wrapped(f"it holds in {_cases(result.cases or 0)} with {result.scope}")
            yield from ["some of them rest on Z3"] if result.evidence == "solver" else []
            yield "this is a finite check, not a proof"
        case _:
            yield from wrapped(result.reason or "")
            yield from _at(result.claim, "tightest at", result.tightest_point or {}, sides)
            yield from wrapped(f"tried: {'; '.join(result.tried)}") if result.tried else []
            yield from wrapped(_advice(result.claim))
    for assumption in result.assumes:
        yield from wrapped(f"it assumes that {assumption}")


def _constants(constants: Mapping[str, str]) -> str:
    words = {"upper": "with the constant {}", "lower": "with the lower constant {}", "threshold": "from {} on"}
    text = ", ".join(words[name].format(value) for name, value in constants.items())
    return f"it holds {text}" + (", if K >= 1 serves the orders that are given" if "K" in text else "") if text else ""


def _cases(count: int) -> str:
    return "the one case" if count == 1 else f"all {count:,} cases"


def _advice(claim: Claim) -> str:
    whole = [name for name in free_variables(claim.conclusion, *claim.given) if name in claim.integers]
    return "try smaller steps" + (f", --up-to {whole[0]}=40," if whole else "") + " or a longer --timeout"


def show_result(result: Result, more: Iterable[str] = ()) -> None:
    conclusion, conditions = statement(result.claim)
    if len(conclusion) + len(conditions) <= _WIDTH - 15:
        show(headline(result.verdict, f"{conclusion}     {conditions}".rstrip()))
    else:
        show(headline(result.verdict, conclusion), *([" " * 10 + conditions] if conditions else []))
    show(*(f"  {line}".rstrip() for line in (*grounds(result), *more)))


def show_verification(verification: Verification) -> None:
    if verification.valid:
        show(headline("valid", verification.reading or ""))
        show(*(f"  it assumes that {clause}" for clause in getattr(verification, "assumes", ())))
    else:
        show(headline("rejected", verification.reason or ""))
        show(*([f"  its own claim, not confirmed, is {verification.reading}"] if verification.reading else []))


def show_reading(plain: str, unicode: str, latex: str, term: Term | None) -> None:
    show(plain, *([f"  unicode:  {unicode}"] if can_show_unicode() else []), f"  latex:    {latex}")
    if isinstance(term, Compare) and len(term.relations) > 1:
        show(*(f"  link {i}:   {to_plain(link)}" for i, link in enumerate(term.links(), 1)))
