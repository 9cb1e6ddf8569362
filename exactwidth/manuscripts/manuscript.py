"""Turns the marked displays of a manuscript into steps, as a claims file would hold them."""

import re
from os import PathLike
from pathlib import Path

from exactwidth.manuscripts.contents import Manuscript, MarkedStep, UnmarkedDisplay
from exactwidth.manuscripts.displays import Display, read_document
from exactwidth.manuscripts.formulas import for_markers, read_about_spaces, read_display
from exactwidth.manuscripts.markers import LISTS, SHARED, Marker
from exactwidth.manuscripts.sources import Piece, spell, text_of
from proofs_check.errors import InputError
from proofs_check.kernel.terms import Claim, Compare, Op, Term
from proofs_check.notation import to_plain
from proofs_check.notation.claims import read_names
from proofs_check.notation.definitions import free_names
from proofs_check.notation.tokens.plain import NotationError

Table = dict[str, str | list[str]]


def read_manuscript(path: str | PathLike[str]) -> Manuscript:
    r"""The steps that are marked in a `.tex` file and in those that it inputs. TeX itself is never run."""
    document = read_document(Path(path))
    steps: list[MarkedStep] = []
    unmarked: list[UnmarkedDisplay] = []
    ids = {value.text for _, marker in document.entries if marker for value in marker.options.get("id", [])}
    for display, marker in document.entries:
        if marker is not None:
            steps.append(_step(display, marker, document.shared, ids))
        elif display is not None:
            formula = _formula(display)[0]
            unmarked.append(
                UnmarkedDisplay(display.place, text_of(display.typed), formula, _label(formula), display.fault)
            )
    shared = {key: [value.text for value in values] for key, values in document.shared.items()}
    return Manuscript(
        document.title or Path(path).stem, tuple(steps), tuple(unmarked), shared, tuple(document.warnings)
    )


def fresh_id(label: str, place: str, taken: set[str]) -> str:
    """An id that is not yet taken, from a display's label or else from its line. It is taken from now on."""
    stem = re.sub(r"[^A-Za-z0-9]+", "-", label).strip("-") or f"line-{place.rpartition(':')[2]}"
    name, count = stem, 1
    while name in taken:
        count += 1
        name = f"{stem}-{count}"
    taken.add(name)
    return name


def _label(formula: str) -> str:
    match = re.search(r"\\label ?\{([^{}]*)\}", formula)
    return match[1] if match else ""


def _formula(display: Display) -> tuple[str, list[str]]:
    """The display's LaTeX with the place of each character. The environment is kept where it bears on the reading."""
    pieces = display.expanded
    if display.environment.startswith(("multline", "alignat", "IEEE")):
        begin, end = (Piece(f"\\{word}{{{display.environment}}}", display.place) for word in ("begin", "end"))
        pieces = [begin, *pieces, end]
    return spell(pieces)


def _step(display: Display | None, marker: Marker, shared: dict[str, list[Piece]], ids: set[str]) -> MarkedStep:
    values = {key: shared.get(key, []) + marker.options.get(key, []) for key in (*shared, *marker.options)}
    options = {key: [value.text for value in listed] for key, listed in values.items()}
    table: Table = {key: texts if key in LISTS else texts[-1] for key, texts in options.items() if key not in SHARED}
    where = display.place if display else marker.place
    formula, places = _formula(display) if display else ("", [])
    table |= {"id": table.get("id") or fresh_id(_label(formula), where, ids), "where": where}
    warnings: list[str] = []
    link_places: tuple[str, ...] = ()
    trusted = "cited" in options or "argued" in options
    if display is None or (display.fault and trusted):
        return MarkedStep(table, where, marker.place)
    if display.fault:
        raise InputError(display.fault)
    try:
        read = read_about_spaces if "over" in options or "max_points" in options else read_display
        claim, links = read(formula, options, warnings.append)
        if "up_to" in options:
            table["up_to"] = [_plain_limits(limits) for limits in options["up_to"]]
    except InputError as error:
        if trusted:
            return MarkedStep(table, where, marker.place)
        raise _located(error, formula, places, values, where, str(table["id"])) from None
    if len(links) == _link_count(claim.conclusion):
        link_places = tuple(places[offset] for offset in links)
    warnings += [] if "given" in shared or "over" in options else _stray_hypotheses(claim)
    table["claim"] = to_plain(claim.conclusion)
    lists = {
        "given": [to_plain(hypothesis) for hypothesis in claim.given],
        "int": list(claim.integers),
        "function": [f"{name}:{direction}".rstrip(":") for name, direction in claim.functions],
    }
    table |= {key: texts for key, texts in lists.items() if texts}
    return MarkedStep(table, where, marker.place, link_places, tuple(warnings))


def _plain_limits(limits: str) -> str:
    r"""`\ell = 40` as `ell=40`."""
    pairs = [limit.partition("=") for limit in limits.split(",")]
    return ",".join(",".join(read_names(name)) + sign + value.strip() for name, sign, value in pairs)


def _link_count(term: Term) -> int:
    if isinstance(term, Op) and term.name == "and":
        return sum(map(_link_count, term.args))
    return len(term.relations) if isinstance(term, Compare) else 0


def _stray_hypotheses(claim: Claim) -> list[str]:
    """Warnings of hypotheses that have no variable in common with the rest, which a misspelt name would cause."""
    # The name of an opaque quantity, such as N_X_gamma, holds those of its arguments.
    names = [
        {part for name in free_names(term) for part in name.split("_")} for term in (claim.conclusion, *claim.given)
    ]
    return [
        f"the hypothesis {to_plain(hypothesis)} shares no variable with the rest of the step; check its names"
        for position, hypothesis in enumerate(claim.given, 1)
        if names[position] and not any(names[position] & other for other in names[:position] + names[position + 1 :])
    ]


def _located(
    error: InputError, formula: str, places: list[str], values: dict[str, list[Piece]], where: str, name: str
) -> InputError:
    """The error with the file and line of the row, or of the marker, that caused it."""
    if not isinstance(error, NotationError):
        return InputError(f"{where}, step {name!r}: {for_markers(str(error))}")
    if error.text == formula:
        where = places[min(error.offset, len(formula.rstrip()) - 1)]
        row = [offset for offset, place in enumerate(places) if place == where]
        start = min(row[0], error.offset)
        error = NotationError(error.cause, formula[start : row[-1] + 1], error.offset - start, "the display")
    else:
        where = next((value.place for listed in values.values() for value in listed if error.text in value.text), where)
    return InputError(
        f"{where}, step {name!r}: cannot read {error.what}: {for_markers(error.cause)}\n{error.excerpt()}"
    )
