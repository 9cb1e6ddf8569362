"""A claim about spaces, read and checked, with all that it quantifies over."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from exactwidth.conjectures.language import sorts
from exactwidth.conjectures.language.slack import slack
from exactwidth.conjectures.language.sorts import (
    CLASS,
    CONSTANTS,
    DOMAINS,
    FUNCTIONS,
    POINT,
    STATEMENT,
    Depends,
    Sort,
    Survey,
)
from proofs_check.errors import InputError
from proofs_check.kernel.terms import Call, Claim, Num, Term, Var, subterms
from proofs_check.notation import parse, to_latex, to_plain, to_unicode
from proofs_check.notation.claims import refuse_split_names

EMPTY_CLASSES = ("forbid", "infinite", "diameter")
MAX_CLASSES = 16


@dataclass(frozen=True)
class Conjecture:
    claim: Claim
    points: tuple[str, ...]
    classes: tuple[str, ...]
    class_counts: tuple[int, ...]
    empty_classes: str
    #: The free variables and sequences of numbers.
    variables: tuple[str, ...]
    sequences: tuple[str, ...]
    vocabulary: frozenset[str]
    #: Whether renaming the classes leaves the claim as it is.
    symmetric: bool

    @property
    def has_classifier(self) -> bool:
        return not self.vocabulary.isdisjoint(sorts.OF_A_CLASSIFIER)

    @property
    def has_variables(self) -> bool:
        return bool(self.variables or self.sequences)

    @property
    def has_classes(self) -> bool:
        words = {*sorts.OF_A_CLASSIFIER, "function_cover", "class_count", "classes"}
        return bool(self.classes or self.vocabulary & words)

    def fewest_points(self, class_count: int) -> int:
        """No classifier with this many classes lives on fewer points."""
        needs_classifiers = self.has_classifier or "function_cover" in self.vocabulary
        return class_count if needs_classifiers and self.empty_classes == "forbid" else 1

    @cached_property
    def slack(self) -> Term | None:
        return slack(self.claim.conclusion)

    def is_integer(self, variable: str) -> bool:
        return variable.partition("[")[0] in self.claim.integers

    def reading(self, style: str = "plain") -> str:
        """The claim as it was understood, in the style plain, unicode or latex."""
        write = {"plain": to_plain, "unicode": to_unicode, "latex": to_latex}[style]
        words: Callable[[str], str] = (lambda text: rf"\text{{{text}}}") if style == "latex" else str
        parts = [
            words(f"{one if len(names) == 1 else many} ") + ", ".join(write(Var(name)) for name in names)
            for one, many, names in (
                ("point", "points", self.points),
                ("class", "classes", self.classes),
                ("integer", "integers", self.claim.integers),
            )
            if names
        ]
        parts += map(write, self.claim.given)
        gap = r" \quad " if style == "latex" else "  "
        return write(self.claim.conclusion) + (gap + words("for ") + ", ".join(parts) if parts else "")


def read_conjecture(
    claim: str | Term,
    *,
    given: Iterable[str | Term] | str = (),
    points: Iterable[str] | str = (),
    classes: Iterable[str] | str = (),
    class_count: int | Iterable[int] = 2,
    let: Iterable[str] | str = (),
    integers: Iterable[str] | str = (),
    log_base: str | int | None = None,
    empty_classes: str = "forbid",
    warn: Callable[[str], None] | None = None,
) -> Conjecture:
    """Read a claim in the vocabulary of spaces, and check its sorts. Raises InputError; searches nothing."""
    points, classes = _names("--point", points), _names("--class", classes)
    counts = _class_counts(class_count)
    if both := set(points) & set(classes):
        raise InputError(f"{min(both)} is named as a point and as a class; give them different names")
    if empty_classes not in EMPTY_CLASSES:
        raise InputError(f"--empty-classes is {empty_classes!r}; choose forbid, infinite or diameter")
    definitions = (let,) if isinstance(let, str) else tuple(let)

    def read(formula: Any) -> Term:
        if isinstance(formula, Term):
            return formula
        if not isinstance(formula, str):
            raise InputError(f"a claim or hypothesis is text, not {type(formula).__name__}; write it in the notation")
        names = (*CONSTANTS, *DOMAINS, *points, *classes)
        relay = warn and (lambda message: warn(_for_spaces(message)))
        try:
            return parse(
                formula, functions=tuple(FUNCTIONS), names=names, let=definitions, log_base=log_base, warn=relay
            )
        except InputError as error:
            raise InputError(_for_spaces(str(error))) from None

    texts = (claim, *([given] if isinstance(given, str | Term) else given))
    conclusion, *hypotheses = map(read, texts)
    refuse_split_names(texts, [(term,) for term in (conclusion, *hypotheses)])
    named = dict.fromkeys(points, Sort(POINT, Depends.CASE)) | dict.fromkeys(classes, Sort(CLASS, Depends.CASE))
    survey = Survey()
    for formula in (conclusion, *hypotheses):
        survey.expect(formula, STATEMENT, named)
        _check_class_numbers(formula, max(counts))
    if twice := survey.variables.keys() & survey.sequences.keys():
        raise InputError(f"{min(twice)} is used as a number and as a sequence; give them different names")
    whole = tuple(name for name in _split(integers) if name in survey.variables or name in survey.sequences)
    return Conjecture(
        Claim(conclusion, tuple(hypotheses), whole),
        points,
        classes,
        counts,
        empty_classes,
        tuple(survey.variables),
        tuple(survey.sequences),
        frozenset(survey.vocabulary),
        survey.symmetric,
    )


def _for_spaces(message: str) -> str:
    """The reader's advice, for a search: that has no unknown functions, only defined ones."""
    advice = r"(?:declare it with|add) --function(?: (\w+))?"
    return re.sub(advice, lambda found: f'define it with --let "{found[1] or "g"}(x) = ..."', message)


def _split(names: Iterable[str] | str) -> tuple[str, ...]:
    groups = [names] if isinstance(names, str) else names
    return tuple(dict.fromkeys(name for group in groups for name in re.findall(r"[^,\s]+", str(group))))


def _names(option: str, names: Iterable[str] | str) -> tuple[str, ...]:
    """The names as the notation spells them, so that x' is x_prime."""
    spelled = []
    for name in _split(names):
        try:
            term = parse(name)
        except InputError:
            term = None
        if not isinstance(term, Var) or term.name in (*FUNCTIONS, *CONSTANTS, *DOMAINS):
            mend = "; the number of classes is --classes" if option == "--class" and name.isdigit() else ""
            raise InputError(f"{option} {name}: that is reserved or is not a name; use one such as x, y or k{mend}")
        spelled.append(term.name)
    return tuple(dict.fromkeys(spelled))


def _class_counts(class_count: int | Iterable[int]) -> tuple[int, ...]:
    counts = list(class_count) if isinstance(class_count, Iterable) else [class_count]
    if not counts or not all(isinstance(count, int) and 2 <= count <= MAX_CLASSES for count in counts):
        raise InputError(f"--classes is {class_count!r}; give a number of classes from 2 to {MAX_CLASSES}")
    return tuple(sorted(set(counts)))


def _check_class_numbers(formula: Term, class_count: int) -> None:
    for call in subterms(formula):
        for arg, sort in zip(call.args, FUNCTIONS[call.name], strict=True) if isinstance(call, Call) else ():
            if sort == CLASS and isinstance(arg, Num) and arg.value not in range(1, class_count + 1):
                raise InputError(
                    f"in {to_plain(call)}: there is no class {arg.value}; the classes are 1 to {class_count}, "
                    "and --classes sets how many there are"
                )
