"""Tables about the points of a space: a classifier's labels, a sample, and a distribution."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from finite_spaces import FiniteSpace, SpaceError
from finite_spaces.api.numbers import as_typed
from finite_spaces.api.tables import PointColumns, Row, Table, read_table
from proofs_check.errors import InputError

_POINT = ("point", "node", "vertex", "name", "id", "x")
_LABEL = ("label", "class", "category", "y")
_PROBABILITY = ("probability", "prob", "p", "weight", "mass")
_GAPS = ("", "NA", "N/A", "#N/A", "n/a", "NaN", "nan", "NULL", "null", "?")


@dataclass(frozen=True)
class PointTables:
    """A reader of tables about one space. `warn` hears of each choice that it makes.

    `own` is the table that the space was read from, if it has labels. That file then serves as labels or as a sample.
    """

    space: FiniteSpace
    decimal: str | None
    warn: Callable[[str], None]
    own: PointColumns | None = None

    def labels(self, path: Path) -> dict[Hashable, str]:
        found: dict[Hashable, tuple[str, Row]] = {}
        for table, row, point, label, _ in self._rows(path, (_POINT, _LABEL)):
            first, earlier = found.setdefault(point, (label, row))
            if first != label:
                raise InputError(
                    f"{table.place(row)}: point {point} is labelled {label}, but {first} on line {earlier.line}; "
                    "a classifier gives it one label"
                )
        if missing := [point for point in self.space.points if point not in found]:
            others = f", nor have {len(missing) - 1:,} more" if len(missing) > 1 else ""
            raise InputError(
                f"{path}: point {missing[0]} has no label{others}; add a row for every point, or pass this file as "
                "--sample alone, to label each point by its nearest neighbour"
            )
        return {point: label for point, (label, _) in found.items()}

    def sample(self, path: Path, classes: Sequence[Hashable] | None = None) -> list[tuple[Hashable, str]]:
        """The examples. A label that is not among `classes` draws a warning, as it may be a slip."""
        examples, known = [], set(classes or ())
        for table, row, point, label, _ in self._rows(path, (_POINT, _LABEL)):
            if classes is not None and label not in known:
                known.add(label)
                self.warn(f"{table.place(row)}: the classifier gives no point the label {label}; it counts as a class")
            examples.append((point, label))
        return examples

    def distribution(self, path: Path) -> list[tuple[Hashable, str, Fraction]]:
        atoms, lines = [], []
        for table, row, point, label, column in self._rows(path, (_POINT, _LABEL, _PROBABILITY)):
            cell = row.cell(column)
            bare = Row(row.line, (*row.cells[:column], cell.removesuffix("%").strip()))
            chance = table.number(bare, column) / (100 if cell.endswith("%") else 1)
            if not 0 <= chance <= 1:
                raise InputError(f"{table.place(row, column)}: the probability {cell} is not between 0 and 1")
            atoms.append((point, label, chance))
            lines.append(row.line)
        if (total := sum((chance for _, _, chance in atoms), Fraction(0))) != 1:
            raise InputError(
                f"{path}, lines {lines[0]} to {lines[-1]}: the probabilities sum to {as_typed(total)}, not 1. They are "
                "read exactly, so write 1/3 and not 0.333"
            )
        return atoms

    def _rows(self, path: Path, wanted: Sequence[Sequence[str]]) -> Iterator[tuple[Table, Row, Hashable, str, int]]:
        """Each row with its point and label, and the place of the last wanted column."""
        if (own := self.own) and own.label is not None and path.exists() and path.samefile(own.table.source):
            for row, name in zip(own.rows, own.names(), strict=True):
                yield own.table, row, self._point(name), label_in(own.table, row, own.label, f"point {name}"), own.label
            return
        table = read_table(path, expected=[name for names in wanted for name in names], decimal=self.decimal)
        for note in table.notes:
            self.warn(f"{path}: {note}")
        columns, rows = self._layout(table, wanted)
        if not rows:
            raise InputError(f"{path}: there are no rows under the header")
        spellings: dict[str, str] = {}
        seen: set[str] = set()
        for row in rows:
            check_width(table, row)
            if not (name := row.cell(columns[0])):
                raise InputError(f"{table.place(row, columns[0])}: the point is missing; name one, or remove the row")
            try:
                point = self._point(name)
            except SpaceError as error:
                raise InputError(f"{table.place(row)}: {error}") from None
            if (label := label_in(table, row, columns[1], f"point {name}")) not in seen:
                seen.add(label)
                other = spellings.setdefault(unicodedata.normalize("NFKC", label).casefold().rstrip("."), label)
                if other != label:
                    self.warn(f"{table.place(row)}: the labels {label} and {other} are taken for different classes")
            yield table, row, point, label, columns[-1]

    def _point(self, name: str) -> Hashable:
        try:
            return self.space.points[self.space.index(name)]
        except SpaceError:
            if _whole(name) == name:
                raise
            return self._point(_whole(name))

    def _layout(self, table: Table, wanted: Sequence[Sequence[str]]) -> tuple[list[int], Sequence[Row]]:
        header = table.header.cells
        found = [table.find(*names) for names in wanted]
        headed = None not in found or any(table.find(names[0]) is not None for names in wanted)
        if not headed and len(header) == len(wanted) and self._is_point(header[0]):
            return list(range(len(wanted))), table.rows
        spare = [column for column in range(len(header)) if column not in found]
        if found.count(None) == len(spare) == 1:
            found[found.index(None)] = spare.pop()
        if None in found:
            raise InputError(
                f"{table.place(table.header)}: no column is named {wanted[found.index(None)][0]}; this line has "
                f"{', '.join(header[:8])}. Start the table with the header {','.join(names[0] for names in wanted)}"
            )
        if named := [header[column] for column in spare if header[column]]:
            self.warn(f"{table.source}: ignored the column{'s' * (len(named) > 1)} {', '.join(named[:8])}")
        return [column for column in found if column is not None], table.body

    def _is_point(self, name: str) -> bool:
        try:
            self._point(name)
        except SpaceError:
            return False
        return True


def check_width(table: Table, row: Row) -> None:
    if len(row.cells) > len(table.header.cells):
        raise InputError(
            f"{table.place(row)}: there are {len(row.cells)} cells, but {len(table.header.cells)} on line "
            f"{table.header.line}; put quotes round a cell that holds the separator"
        )


def label_in(table: Table, row: Row, column: int, owner: str) -> str:
    if (label := row.cell(column)) in _GAPS:
        mark = f" ({label} marks a gap)" if label else ""
        raise InputError(f"{table.place(row, column)}: {owner} has no label{mark}; give it one")
    return _whole(unicodedata.normalize("NFC", label))


def _whole(name: str) -> str:
    """A spreadsheet may save the name 3 as 3.0."""
    match = re.fullmatch(r"(-?\d+)[.,]0{1,2}", name)
    return match[1] if match else name
