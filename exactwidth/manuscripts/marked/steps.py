"""Turns the marked displays of a manuscript into steps, as a claims file would hold them."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from os import PathLike

from exactwidth.manuscripts.document import Display, Formula, Marker, Place, one_line, quoted
from exactwidth.manuscripts.loading import load
from exactwidth.manuscripts.marked.claims import for_markers, read_about_spaces, read_display
from exactwidth.manuscripts.marked.contents import Manuscript, MarkedStep, UnmarkedDisplay, WrittenLink
from exactwidth.manuscripts.markers import LISTS, SHARED, link_numbers, needs_display
from exactwidth.manuscripts.tex.files import shown_as
from proofs_check.api.text import Link, NotationError, free_names, read_names, split_display
from proofs_check.errors import InputError
from proofs_check.kernel.terms import Claim, Compare, Op, Term
from proofs_check.notation import to_plain

Table = dict[str, str | list[str]]
_TRUSTED = ("cited", "argued")
_AND = r" \quad\text{and}\quad "


def read_manuscript(path: str | PathLike[str], allow_inputs: Iterable[str | PathLike[str]] = ()) -> Manuscript:
    """The steps that are marked in a manuscript and in the files that it inputs.

    What cannot be read becomes a step with a `fault`. If that leaves no other step, all the faults are raised at once.
    """
    document = load(path, allow_inputs)
    markers = [item.marker if isinstance(item, Display) else item for item in document.items]
    ids = {name for marker in markers if isinstance(marker, Marker) for name in marker.options.get("id", ())}
    reading = _Reading(document.shared, ids, {shown_as(file): str(file) for file in document.files})
    steps: list[MarkedStep] = []
    for item, marker in zip(document.items, markers, strict=True):
        if isinstance(marker, Marker):
            steps += reading.steps(item if isinstance(item, Display) else None, marker)
    if steps and all(step.fault for step in steps):
        raise InputError("\n".join(step.fault for step in steps))
    unmarked = tuple(reading.unmarked(display) for display in document.displays if display.marker is None)
    shared = {key: list(values) for key, values in document.shared.options.items()} if document.shared else {}
    return Manuscript(document.title, tuple(steps), unmarked, shared, document.warnings, document.files)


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

    def fault(self, formula: Formula, start: int, end: int) -> str:
        faults = (fault for fault in formula.faults if start <= fault.offset < end)
        return next((f"{self.line(formula.place(offset))}: {reason}" for offset, reason in faults), "")

    def unmarked(self, display: Display) -> UnmarkedDisplay:
        formula = display.formula
        fault = self.fault(formula, 0, len(formula.latex))
        return UnmarkedDisplay(
            self.line(display.place), one_line(formula.typed.text), _formula(display)[0], _label(display), fault
        )

    def steps(self, display: Display | None, marker: Marker) -> list[MarkedStep]:
        """The marker's step, and then one for each link that is cited, argued or unreadable."""
        markers, source = [self.shared, marker] if self.shared else [marker], self.line(marker.place)
        keys = [key for each in markers for key in each.options]
        options = {key: [text for each in markers for text in each.options.get(key, ())] for key in keys}
        table: Table = {
            key: texts if key in LISTS else texts[-1] for key, texts in options.items() if key not in SHARED
        }
        where = self.line(display.place) if display else source
        table |= {"id": table.get("id") or fresh_id(_label(display), where, self.ids), "where": where}
        table.pop("checked", None)  # It speaks to a review, and changes no verdict of an audit.
        if display is None:
            mend = "put it just before \\[, equation, align, gather, multline or eqnarray"
            fault = f"{source}: no displayed formula follows this marker in its paragraph; {mend}"
            return [MarkedStep(table, where, source, fault=fault if needs_display(marker) else "")]
        step = MarkedStep(table, where, source, latex=quoted(display.formula.typed.text))
        return _Marked(self, display, markers, options, step).steps()


@dataclass(frozen=True)
class _Marked:
    """A marked display. `step` is its step before the formula is read."""

    reading: _Reading
    display: Display
    markers: list[Marker]
    options: Mapping[str, list[str]]
    step: MarkedStep

    def steps(self) -> list[MarkedStep]:
        formula, (latex, shift) = self.display.formula, _formula(self.display)
        is_trusted = any(key in self.options for key in _TRUSTED)
        if "link" in self.options:
            return self.by_link(self.chosen_links(is_trusted))
        try:
            if fault := self.reading.fault(formula, 0, len(formula.latex)):
                raise InputError(fault)
            return [self.read(self.step, latex, lambda offset: offset - shift)]
        except InputError as error:
            if is_trusted:
                return [self.step]
            parts = self.by_link(set()) if len(self.links) > 1 else []
            # A fault that is in no one link, or in all of them, is the whole display's.
            return parts if len(parts) > 1 else [replace(self.step, fault=str(error))]

    @cached_property
    def links(self) -> dict[int, Link]:
        """The links by number, if the display says no more than that each of them holds."""
        statements = split_display(self.display.formula.latex).statements
        if any(
            each.conditions or each.variables or each.qualifier or each.joint not in ("", "and") for each in statements
        ):
            return {}
        return dict(enumerate((link for each in statements for link in each.links), 1))

    def chosen_links(self, is_trusted: bool) -> set[int]:
        numbers = link_numbers(self.markers[-1])
        if not is_trusted:
            raise InputError(f"{self.step.marker_place}: `link` says which link is cited or argued; add one of those")
        if not numbers <= self.links.keys():
            cause = f"the display has {len(self.links)} links" if self.links else "the display is not a plain chain"
            raise InputError(f"{self.step.marker_place}: there is no link {max(numbers)} to take apart; {cause}")
        return numbers

    def by_link(self, trusted: set[int]) -> list[MarkedStep]:
        """One step for the links that can be checked, which uses a step for each of the others."""
        formula, table = self.display.formula, self.step.table
        own = {key: value for key, value in table.items() if key not in ("link", *_TRUSTED)}
        apart, kept, sorts = [], [], self.sorts_of_whole()
        for number, link in self.links.items():
            written, span = self.written(number, link), (link.left.start, link.right.end)
            part = replace(
                self.step,
                table={"id": f"{table['id']}.{number}", "where": written.where},
                where=written.where,
                latex=written.latex,
            )
            if number in trusted:
                apart.append(
                    replace(part, table={**part.table, **{key: table[key] for key in _TRUSTED if key in table}})
                )
                continue
            try:
                if fault := self.reading.fault(formula, *span):
                    raise InputError(fault)
                self.read(replace(self.step, table=own), link.formula.latex, partial(_within, link), sorts)
                kept.append((written, link.formula.latex))
            except InputError as error:
                apart.append(replace(part, fault=str(error)))
        if not kept:
            return apart if trusted else []
        own["uses"] = [*own.get("uses", ()), *(str(part.table["id"]) for part in apart)]
        step = self.read(replace(self.step, table=own), _AND.join(latex for _, latex in kept), lambda _: 0, sorts)
        unread = tuple(str(part.table["id"]) for part in apart if part.fault)
        return [replace(step, links=tuple(written for written, _ in kept), unread=unread), *apart]

    def sorts_of_whole(self) -> dict[str, tuple[str, ...]]:
        """The options for the vectors and matrices that the whole display shows, which one link alone may not."""
        try:
            claim = read_display(self.display.formula.latex, self.options, lambda _: None)[0]
        except InputError:
            return {}
        found = {"vector": claim.vectors, "matrix": claim.matrices}
        return {key: (*self.options.get(key, ()), *names) for key, names in found.items() if names}

    def written(self, number: int, link: Link) -> WrittenLink:
        formula = self.display.formula
        latex = quoted(formula.source(link.left.start, link.right.end))
        return WrittenLink(number, self.reading.line(formula.place(link.start)), latex)

    def read(
        self,
        step: MarkedStep,
        latex: str,
        offset_of: Callable[[int], int],
        sorts: Mapping[str, tuple[str, ...]] | None = None,
    ) -> MarkedStep:
        """The step with this claim. `offset_of` takes an offset of `latex` to one of the display."""
        options, table, shared = {**self.options, **(sorts or {})}, dict(step.table), self.reading.shared
        warnings: list[str] = []
        try:
            is_about_spaces = "over" in options or "max_points" in options
            claim, offsets = (read_about_spaces if is_about_spaces else read_display)(latex, options, warnings.append)
            if "up_to" in options:
                table["up_to"] = [_plain_limits(limits) for limits in options["up_to"]]
        except InputError as error:
            raise self.located(error, latex, offset_of) from None
        typed = {link.start: self.written(number, link).latex for number, link in self.links.items()}
        links = tuple(
            WrittenLink(number, self.reading.line(self.display.formula.place(at)), typed.get(at, ""))
            for number, at in enumerate(map(offset_of, offsets), 1)
            if len(offsets) == _link_count(claim.conclusion)
        )
        if not (shared and "given" in shared.options) and not is_about_spaces:
            warnings += _stray_hypotheses(claim)
        lists = {
            "given": [to_plain(hypothesis) for hypothesis in claim.given],
            "int": list(claim.integers),
            "function": [f"{name}:{direction}".rstrip(":") for name, direction in claim.functions],
        }
        table |= {"claim": to_plain(claim.conclusion), **{key: texts for key, texts in lists.items() if texts}}
        return replace(step, table=table, claim=claim, links=links, warnings=tuple(warnings))

    def located(self, error: InputError, latex: str, offset_of: Callable[[int], int]) -> InputError:
        """The error with the file and line of the row, or of the marker, that caused it."""
        place, formula, name = self.display.place, self.display.formula, self.step.table["id"]
        if not isinstance(error, NotationError):
            return InputError(f"{self.reading.line(place)}, step {name!r}: {for_markers(str(error))}")
        if error.text == latex:
            origin = formula.origin(min(offset_of(error.offset), len(formula.latex.rstrip()) - 1))
            place = origin.place
            row = origin.source.text[origin.start - place.column + 1 :].partition("\n")[0]
            indent = len(row) - len(row.lstrip())
            error = NotationError(error.cause, row[indent:], place.column - 1 - indent, "the display")
        else:
            for marker in self.markers:
                for key, values in marker.options.items():
                    pairs = zip(values, marker.places[key], strict=True)
                    place = next((at for value, at in pairs if error.text in value), place)
        cause = f"cannot read {error.what}: {for_markers(error.cause)}"
        return InputError(f"{self.reading.line(place)}, step {name!r}: {cause}\n{error.excerpt()}")


def _within(link: Link, offset: int) -> int:
    """A link's text is rewritten before it is read, so a fault in it is put at its relation."""
    return link.start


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
