"""A claim about spaces, read and checked, with all that it quantifies over."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from exactwidth.conjectures.language import sorts
from exactwidth.conjectures.language.slack import finite_slack
from exactwidth.conjectures.language.sorts import (
    CLASS,
    CONSTANTS,
    DOMAINS,
    FUNCTIONS,
    POINT,
    STATEMENT,
    UNRESERVED,
    Depends,
    Sort,
    Survey,
)
from proofs_check.api.text import read_names, refuse_split_names
from proofs_check.errors import InputError
from proofs_check.kernel.terms import Bind, Call, Claim, Num, Op, Term, Var, map_children, subterms
from proofs_check.notation import parse, to_latex, to_plain, to_unicode

EMPTY_CLASSES = ("forbid", "infinite", "diameter")
MAX_CLASSES = 16
_ATTAINED = {"sup": "max", "inf": "min"}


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
    #: The sequences that points index.
    weightings: tuple[str, ...] = ()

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
        return finite_slack(self.claim.conclusion)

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

    texts = (claim, *([given] if isinstance(given, str | Term) else given))
    named = dict.fromkeys(points, Sort(POINT, Depends.CASE)) | dict.fromkeys(classes, Sort(CLASS, Depends.CASE))

    def read(formula: Any, words: tuple[str, ...]) -> tuple[Term, list[str]]:
        warnings: list[str] = []
        if isinstance(formula, str):
            known: dict[str, Any] = {"functions": tuple(FUNCTIONS), "names": (*CONSTANTS, *DOMAINS, *named)}
            try:
                formula = parse(formula, **known, words=words, let=definitions, log_base=log_base, warn=warnings.append)
            except InputError as error:
                raise InputError(_for_spaces(str(error))) from None
        if not isinstance(formula, Term):
            raise InputError(f"a claim or hypothesis is text, not {type(formula).__name__}; write it in the notation")
        Survey().expect(term := _in_standard_form(formula, {}), STATEMENT, named)
        return term, warnings

    def read_either_way(formula: Any) -> Term:
        """`size(S)` counts a set, and `size(size - 1)` is a product."""
        try:
            term, warnings = read(formula, (*UNRESERVED, "size"))
        except InputError as error:
            try:
                term, warnings = read(formula, tuple(UNRESERVED))
            except InputError:
                raise error from None
        if warn is not None:
            for message in warnings:
                warn(_for_spaces(message))
        return term

    conclusion, *hypotheses = map(read_either_way, texts)
    refuse_split_names(texts, [(term,) for term in (conclusion, *hypotheses)])
    survey = Survey()
    for formula in (conclusion, *hypotheses):
        survey.expect(formula, STATEMENT, named)
        _check_class_numbers(formula, max(counts))
    if twice := survey.variables.keys() & survey.sequences.keys():
        raise InputError(f"{min(twice)} is used as a number and as a sequence; give them different names")
    spelled = [name for listed in _split(integers) for name in read_names(listed, "the integer's name")]
    whole = tuple(name for name in spelled if name in survey.variables or name in survey.sequences)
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
        tuple(name for name, by_points in survey.sequences.items() if by_points),
    )


def _in_standard_form(term: Term, bound: Mapping[str, object]) -> Term:
    """With one spelling for the size of a set, and for an extreme, which over finitely many values is attained."""
    match term:
        case Bind(kind, variable, domain, body, condition):
            inner = {**bound, variable: frozenset() if sorts.subsets_of(domain) else None}
            body, condition = _in_standard_form(body, inner), condition and _in_standard_form(condition, inner)
            return Bind(_ATTAINED.get(kind, kind), variable, _in_standard_form(domain, bound), body, condition)
        case Call("size", (inside,)):
            return Op("size", (_in_standard_form(inside, bound),))
        case Op("abs", (inside,)) if sorts.is_set(inside, bound):
            return Op("size", (_in_standard_form(inside, bound),))
    return map_children(term, lambda child: _in_standard_form(child, bound))


def _for_spaces(message: str) -> str:
    """The reader's advice, for a search: that has no unknown functions, only defined ones, and no free sets."""
    message = re.sub(r"declare it with --set (\w+)", r"bind it with `for \1 in subsets(points)`", message)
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
        for arg, sort in zip(call.args, sorts.SIGNATURES[call.name], strict=True) if isinstance(call, Call) else ():
            if sort == CLASS and isinstance(arg, Num) and arg.value not in range(1, class_count + 1):
                raise InputError(
                    f"in {to_plain(call)}: there is no class {arg.value}; the classes are 1 to {class_count}, "
                    "and --classes sets how many there are"
                )
