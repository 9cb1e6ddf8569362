"""Turns the marked displays of a manuscript into steps, as a claims file would hold them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike

from exactwidth.manuscripts.contents import Manuscript, MarkedStep, UnmarkedDisplay
from exactwidth.manuscripts.document import Display, Marker, Place
from exactwidth.manuscripts.formulas import for_markers, read_about_spaces, read_display
from exactwidth.manuscripts.loading import load
from exactwidth.manuscripts.markers import LISTS, SHARED, needs_display
from exactwidth.manuscripts.tex.files import shown_as
from proofs_check.errors import InputError
from proofs_check.kernel.terms import Claim, Compare, Op, Term
from proofs_check.notation import to_plain
from proofs_check.notation.claims import read_names
from proofs_check.notation.definitions import free_names
from proofs_check.notation.tokens.plain import NotationError

Table = dict[str, str | list[str]]


def read_manuscript(path: str | PathLike[str], allow_inputs: Iterable[str | PathLike[str]] = ()) -> Manuscript:
    """The steps that are marked in a manuscript and in the files that it inputs. Every fault is reported at once."""
    document = load(path, allow_inputs)
    marked = [
        (item, item.marker) if isinstance(item, Display) else (None, item)
        for item in document.items
        if isinstance(item, (Display, Marker))
    ]
    ids = {name for _, marker in marked if marker for name in marker.options.get("id", ())}
    reading = _Reading(document.shared, ids, {shown_as(file): str(file) for file in document.files})
    steps, unmarked, faults = [], [], []
    for display, marker in marked:
        try:
            if marker is not None:
                steps.append(reading.step(display, marker))
            elif display is not None:
                unmarked.append(reading.unmarked(display))
        except InputError as error:
            faults.append(str(error))
    if faults:
        raise InputError("\n".join(faults))
    shared = {key: list(values) for key, values in document.shared.options.items()} if document.shared else {}
    return Manuscript(document.title, tuple(steps), tuple(unmarked), shared, document.warnings, document.files)


def fresh_id(label: str, place: str, taken: set[str]) -> str:
    """An id that is not yet taken, from a display's label or else from its line. It is taken from now on."""
    stem = re.sub(r"[^A-Za-z0-9]+", "-", label).strip("-") or f"line-{place.rpartition(':')[2]}"
    name, count = stem, 1
    while name in taken:
        count += 1
        name = f"{stem}-{count}"
    taken.add(name)
    return name


def _label(display: Display | None) -> str:
    return display.labels[0].name if display and display.labels else ""


def _formula(display: Display) -> tuple[str, int]:
    """The display's LaTeX, with its environment where that bears on the reading, and the length of what that adds."""
    name = display.environment
    if not name.startswith(("multline", "alignat", "IEEE")):
        return display.formula.latex, 0
    opening = f"\\begin{{{name}}}" + "{}" * (name != "multline")
    return f"{opening}{display.formula.latex}\\end{{{name}}}", len(opening)


@dataclass(frozen=True)
class _Reading:
    shared: Marker | None
    ids: set[str]
    names: Mapping[str, str]  # each file as the user named it

    def line(self, place: Place) -> str:
        return f"{self.names.get(place.file, place.file)}:{place.line}"

    def fault(self, display: Display) -> str:
        faults = display.formula.faults
        return f"{self.line(display.formula.place(faults[0].offset))}: {faults[0].reason}" if faults else ""

    def unmarked(self, display: Display) -> UnmarkedDisplay:
        text = " ".join(re.sub(r"(?<!\\)%.*", "", display.formula.typed.text).split())
        return UnmarkedDisplay(
            self.line(display.place), text, _formula(display)[0], _label(display), self.fault(display)
        )

    def step(self, display: Display | None, marker: Marker) -> MarkedStep:
        markers, source = [self.shared, marker] if self.shared else [marker], self.line(marker.place)
        options = {
            key: [text for each in markers for text in each.options.get(key, ())] for m in markers for key in m.options
        }
        table: Table = {
            key: texts if key in LISTS else texts[-1] for key, texts in options.items() if key not in SHARED
        }
        where = self.line(display.place) if display else source
        table |= {"id": table.get("id") or fresh_id(_label(display), where, self.ids), "where": where}
        trusted = "cited" in options or "argued" in options
        if display is None and needs_display(marker):
            mend = "put it just before \\[, equation, align, gather, multline or eqnarray"
            raise InputError(f"{source}: no displayed formula follows this marker in its paragraph; {mend}")
        if display is None or (display.formula.faults and trusted):
            return MarkedStep(table, where, source)
        if display.formula.faults:
            raise InputError(self.fault(display))
        warnings: list[str] = []
        formula, shift = _formula(display)
        try:
            read = read_about_spaces if "over" in options or "max_points" in options else read_display
            claim, links = read(formula, options, warnings.append)
            if "up_to" in options:
                table["up_to"] = [_plain_limits(limits) for limits in options["up_to"]]
        except InputError as error:
            if trusted:
                return MarkedStep(table, where, source)
            raise self.located(error, display, markers, str(table["id"])) from None
        links = links if len(links) == _link_count(claim.conclusion) else ()
        link_places = tuple(self.line(display.formula.place(offset - shift)) for offset in links)
        if not (self.shared and "given" in self.shared.options) and "over" not in options:
            warnings += _stray_hypotheses(claim)
        table["claim"] = to_plain(claim.conclusion)
        lists = {
            "given": [to_plain(hypothesis) for hypothesis in claim.given],
            "int": list(claim.integers),
            "function": [f"{name}:{direction}".rstrip(":") for name, direction in claim.functions],
        }
        table |= {key: texts for key, texts in lists.items() if texts}
        return MarkedStep(table, where, source, link_places, tuple(warnings))

    def located(self, error: InputError, display: Display, markers: list[Marker], name: str) -> InputError:
        """The error with the file and line of the row, or of the marker, that caused it."""
        place, (formula, shift) = display.place, _formula(display)
        if not isinstance(error, NotationError):
            return InputError(f"{self.line(place)}, step {name!r}: {for_markers(str(error))}")
        if error.text == formula:
            origin = display.formula.origin(min(error.offset - shift, len(display.formula.latex.rstrip()) - 1))
            place, text = origin.place, origin.source.text
            row = text[origin.start - place.column + 1 :].partition("\n")[0]
            error = NotationError(
                error.cause, row.lstrip(), place.column - 1 - len(row) + len(row.lstrip()), "the display"
            )
        else:
            values = [
                pair for m in markers for key in m.options for pair in zip(m.options[key], m.places[key], strict=True)
            ]
            place = next((at for text, at in values if error.text in text), place)
        cause = f"cannot read {error.what}: {for_markers(error.cause)}"
        return InputError(f"{self.line(place)}, step {name!r}: {cause}\n{error.excerpt()}")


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
