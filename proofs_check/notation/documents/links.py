"""Reads a link of a document, together with a few facts, as a claim."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from proofs_check.errors import InputError
from proofs_check.kernel.sorts import SortError, check_sorts
from proofs_check.kernel.terms import Claim, Term
from proofs_check.notation import limits
from proofs_check.notation.documents.formulas import Formula, as_formula
from proofs_check.notation.forms import SCALAR_LETTERS, letter
from proofs_check.notation.meaning.interpretation import interpret
from proofs_check.notation.meaning.naming import Declarations
from proofs_check.notation.parser.scope import Context, Place, Scope
from proofs_check.notation.parser.sentences import Sentence, Sentences
from proofs_check.notation.tokens.plain import NotationError

#: How many names are doubted one by one, each at the cost of one more reading.
_RETRIES, _RETRIES_FOR_FACTS = 4, 2


@dataclass(frozen=True)
class Reading:
    """`facts` has the hypotheses that each fact gave, which are none if it cannot be read or only gives a sort.

    A proof holds under what the reading `assumes`. Nothing may be refuted through one of its `guesses`. `bases` has
    the names on the page that each name in the claim comes from, such as `x` for `x_seq`.
    """

    claim: Claim
    facts: tuple[tuple[Term, ...], ...]
    assumes: tuple[str, ...]
    guesses: tuple[str, ...]
    bases: Mapping[str, frozenset[str]]


def read_link(
    link: Formula | str,
    facts: Iterable[Formula | str] = (),
    context: Context | None = None,
    log_base: str | int | None = None,
) -> Reading:
    r"""The link as the conclusion, and the facts as hypotheses. A link that cannot be read raises NotationError.

    >>> from proofs_check.notation import reading
    >>> reading(read_link(r"\|x_t\|^2 \le G^2", [r"\|x_t\| \le G"]).claim)
    'norm(x[t], 2)^2 <= G^2 for norm(x[t], 2) <= G, integer t, vector x'
    """
    formulas = [as_formula(each) for each in (link, *facts)]
    try:
        return _read(formulas, context or Context(), log_base)
    except NotationError:
        if len(formulas) == 1:
            raise
    reading = _read(formulas[:1], context or Context(), log_base)
    kept = formulas[:1]
    for fact in formulas[1:]:  # Some fact has no meaning beside the others, and costs only itself.
        try:
            reading = _read([*kept, fact], context or Context(), log_base)
            kept.append(fact)
        except NotationError:
            reading = _read(kept := [*kept, as_formula("")], context or Context(), log_base)
    return reading


def parsed(formula: Formula, scope: Scope, is_fact: bool) -> Sentence:
    parser = Sentences(formula.row, scope, True, Place("the formula", formula.text, formula.start))
    if not formula.row:
        raise NotationError("it is empty", formula.text, formula.start)
    sentence = parser.hypotheses(bare=True) if is_fact else parser.link()
    parser.finish()
    for part in sentence.parts:
        limits.checked_size(part)
    return sentence


class _Attempt(NamedTuple):
    """`cost` counts the misfits in the link, and then those in its facts."""

    reading: Reading | NotationError
    cost: tuple[float, float]
    scope: Scope


def _read(formulas: list[Formula], context: Context, log_base: str | int | None) -> Reading:
    """A letter often means another thing further off, so a sort from elsewhere is dropped if it does not fit."""

    def attempt(distrusted: frozenset[str]) -> _Attempt:
        base = None if log_base is None else str(log_base)
        scope = Scope(lenient=True, log_base=base, context=context, distrusted=distrusted)
        try:
            return _Attempt(_read_in(formulas, scope), (len(scope.misread), len(scope.misfits)), scope)
        except NotationError as error:
            scope.misread = list(scope.places)
            return _Attempt(error, (math.inf, 0), scope)

    best = attempt(frozenset())
    doubtful = _doubtful(best.scope.misread or best.scope.misfits, best.scope)
    for name in doubtful[: _RETRIES if best.cost[0] else _RETRIES_FOR_FACTS]:
        if any(best.cost):
            best = min(best, attempt(best.scope.distrusted | {name}), key=lambda each: each.cost)
    if best.cost[0] and (doubtful := _doubtful(list(best.scope.places), best.scope)):
        letters = {letter(text) for text, _ in formulas[0].usage.letters}
        own = frozenset(name for name in doubtful if letter(name) in letters)
        best = min(best, attempt(own), key=lambda each: each.cost)
    if isinstance(best.reading, NotationError):
        raise best.reading
    return best.reading


def _doubtful(names: list[str], scope: Scope) -> list[str]:
    """The names whose sort may be wrong, the likeliest first. A capital that is a matrix stays one, lest it commute."""
    told = [(name, sort) for (name, _), sort in scope.context.about(names).sorts]
    inferred = [(name, sort) for (name, _), sort in scope.sorts.items()] if scope.misread else []
    matrices = {name for name, sort in inferred or told if sort == "matrix" and name[0].isupper()}
    matrices -= {name for name, sort in inferred if sort not in ("matrix", "number")}
    ranked = [
        (sort == "number", sort == "vector", letter(name) not in SCALAR_LETTERS, name)
        for name, sort in (*told, *inferred)
        if name in names and (sort != "number" or scope.misread) and name not in matrices
    ]
    return list(dict.fromkeys(name for *_, name in sorted(ranked)))


def _read_in(formulas: list[Formula], scope: Scope) -> Reading:
    link = formulas[0]
    for formula in formulas:
        scope.usage.update(formula.usage)
    try:
        sentences = [parsed(link, scope, False), *(_fact(formula, scope) for formula in formulas[1:])]
        _refuse_complex(formulas, scope)
        said = Declarations(integers={name for sentence in sentences for name in sentence.integers})
        meaning = interpret([part for sentence in sentences for part in sentence.parts], scope, said)
        check_sorts(meaning.claim)
    except NotationError as error:
        raise NotationError(error.cause, link.text, error.offset) from None
    except (InputError, SortError) as error:
        raise NotationError(str(error), link.text, link.start) from None
    except RecursionError:
        raise NotationError(limits.TOO_NESTED, link.text, link.start) from None
    terms = iter(meaning.terms[1:])
    facts = [[next(terms) for _ in sentence.parts] for sentence in sentences[1:]]
    given = tuple(tuple(term for term in fact if term is not None) for fact in facts)
    return Reading(meaning.claim, given, tuple(scope.assumes), tuple(scope.guesses), meaning.bases)


def _refuse_complex(formulas: list[Formula], scope: Scope) -> None:
    """A fact that cannot be read is left out, but one that makes a name complex changes what the link says."""
    told = {name for formula in formulas for name in formula.complex_names}
    for name in sorted(formulas[0].names):
        if name in told or scope.context.has(name, "complex"):
            raise InputError(f"{scope.spellings.get(name, name)} is complex, and complex numbers are not supported")


def _fact(formula: Formula, scope: Scope) -> Sentence:
    notes = dict(scope.assumes), dict(scope.guesses)
    try:
        return parsed(formula, scope, True)
    except InputError:
        scope.assumes, scope.guesses = notes
        return Sentence(())
