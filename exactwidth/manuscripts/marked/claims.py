"""Reads a display, under its marker's options, as a claim."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from exactwidth.manuscripts.markers import SORTS
from proofs_check.api.text import (
    FUNCTIONS,
    GREEK,
    KEYWORDS,
    Latex,
    is_latex,
    parse_linked,
    read_linked_claim,
    read_names,
)
from proofs_check.kernel.terms import Claim, Compare, Var

Options = Mapping[str, Sequence[str]]

_PLAIN_WORDS = {*FUNCTIONS, *KEYWORDS, "pi", "integer", *(name for name in GREEK if len(name) > 2)}
_PLAIN_SIGNS = re.compile(r"\*\*|\.\.|_\w\w|\^[-(]|\^[0-9]{2}")
_LONG_HEAD = re.compile(r"\s*[A-Za-z]{2}")
_OPTION = re.compile(r"--(given|let|int|function|log-base|random|event|vector|matrix|set|independent|large)\b")


def in_manuscript(text: str, is_definition: bool = False) -> str:
    """A marker's formula is LaTeX, unless it can only be plain text, as `0 < alpha <= D` can."""
    words = set(re.findall("[A-Za-z]+", text))
    plain = words & _PLAIN_WORDS or _PLAIN_SIGNS.search(text) or (is_definition and _LONG_HEAD.match(text))
    return text if plain and not is_latex(text) else Latex(text)


def read_display(formula: str, options: Options, warn: Callable[[str], object]) -> tuple[Claim, tuple[int, ...]]:
    """The claim, and the offset of each of its links in the formula."""
    warnings: list[str] = []
    sorts: dict[str, Any] = {key: options[key] for key in SORTS if key in options}
    claim, links = read_linked_claim(
        Latex(formula),
        [in_manuscript(hypothesis) for hypothesis in options.get("given", ())],
        options.get("int", ()),
        _definitions(options),
        options.get("function", ()),
        _log_base(options),
        warn=warnings.append,
        **sorts,
    )
    # A letter that the marker bounds or declares an integer is a number, so `m(...)` needs no warning.
    sides = [side for hypothesis in claim.given if isinstance(hypothesis, Compare) for side in hypothesis.sides]
    numbers = {*claim.integers, *(side.name for side in sides if isinstance(side, Var))}
    for message in warnings:
        if message.partition("(...)")[0] not in numbers:
            warn(for_markers(message))
    return claim, links


def read_about_spaces(formula: str, options: Options, warn: Callable[[str], object]) -> tuple[Claim, tuple[int, ...]]:
    """`read_display` in the vocabulary of spaces. The search checks the sorts of its points and classes."""
    from exactwidth.conjectures.language.sorts import CONSTANTS, DOMAINS, FUNCTIONS, UNRESERVED

    known = tuple(FUNCTIONS), (*CONSTANTS, *DOMAINS), _definitions(options), _log_base(options)
    (conclusion, links), *given = (
        parse_linked(text, *known, latex=None, warn=lambda message: warn(for_markers(message)), words=UNRESERVED)
        for text in (Latex(formula), *map(in_manuscript, options.get("given", ())))
    )
    integers = tuple(name for text in options.get("int", ()) for name in read_names(text))
    return Claim(conclusion, tuple(hypothesis for hypothesis, _ in given), integers), links


def _definitions(options: Options) -> list[str]:
    return [in_manuscript(definition, is_definition=True) for definition in options.get("let", ())]


def _log_base(options: Options) -> str | None:
    """A step's own base comes after the preamble's."""
    return next(reversed(options.get("log_base", ())), None)


def for_markers(message: str) -> str:
    """The reader's advice, which names options of the command line, in terms of a marker."""
    return _OPTION.sub(lambda option: f"the marker's option {option[1].replace('-', '_')}", message)
