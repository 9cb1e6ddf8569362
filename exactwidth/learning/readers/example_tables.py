"""Tables for committees: labelled examples with numeric features, and the weights of perceptrons."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np

from exactwidth.learning.combiners import Bits
from exactwidth.learning.outputs import Array
from exactwidth.learning.readers.point_tables import check_width, label_in
from exactwidth.learning.training.pdelta import Training
from finite_spaces.api.numbers import exact, read_number
from finite_spaces.api.tables import Row, Table, heading, is_numeric, read_table, row_name_columns
from proofs_check.errors import InputError

_ROW_NAMES = ("", "#", "id", "index", "row", "unnamed0")
_ONES, _ZEROS = ("1", "+1", "true", "yes", "positive"), ("0", "-1", "−1", "false", "no", "negative")
#: A decimal with one reading; 1.234 could be a thousand and more.
_PLAIN = re.compile(r"(?![-+]?[1-9][0-9]{0,2}\.[0-9]{3}$)[-+]?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,2})?")


@dataclass(frozen=True)
class Weights:
    """Perceptrons over the named columns of a table of examples."""

    features: list[int]
    weights: list[list[Fraction]]
    thresholds: list[Fraction]
    names: list[str] | None


class ExampleTable:
    """A table with a label column. Every other column is a feature, unless it names the rows or holds no number."""

    def __init__(self, path: Path, label: str, decimal: str | None, warn: Callable[[str], None]) -> None:
        self.table, self._warn = read_table(path, expected=(label,), decimal=decimal), warn
        for note in self.table.notes:
            warn(f"{path}: {note}")
        self._label, self._rows = self.table.column(label), self.table.body
        if not self._rows:
            raise InputError(f"{path}: there are no examples under the header")
        for row in self._rows:
            check_width(self.table, row)

    def names(self, columns: Sequence[int]) -> list[str]:
        return [self.table.header.cells[column] for column in columns]

    def features(self, chosen: Sequence[str] = ()) -> list[int]:
        if chosen:
            columns = [self.table.column(name) for name in chosen]
            if self._label in columns or len(set(columns)) < len(columns):
                raise InputError("--features names the label column, or one column twice")
            return columns
        header = self.table.header.cells
        columns = [column for column in range(len(header)) if column != self._label]
        named = row_name_columns(self.table) or int(heading(header[0]) in _ROW_NAMES)
        if named and self._label >= named:
            first = "column" if named == 1 else f"{named} columns"
            self._warn(f"{self.table.source}: took the first {first} for the rows' names; --features chooses columns")
            del columns[:named]
        columns = self._without_text(self.table, columns)
        if not columns:
            raise InputError(f"{self.table.place(self.table.header)}: there is no column of numbers beside the label")
        return columns

    def numbers(self, columns: Sequence[int]) -> Array:
        """The features, as floats if each prints as the number in its cell, and otherwise as Fractions."""
        known: dict[str, float | Fraction] = {}
        plain = self.table.decimal != "comma"

        def number(row: Row, column: int) -> float | Fraction:
            cell = row.cell(column)
            if plain and _PLAIN.fullmatch(cell) and (len(cell) <= 15 or repr(float(cell)) == cell):
                return float(cell)
            if cell not in known:
                value = self.table.number(row, column)
                known[cell] = float(value) if abs(value) < 10**300 and exact(float(value)) == value else value
            return known[cell]

        values = [number(row, column) for row in self._rows for column in columns]
        kind = object if any(isinstance(value, Fraction) for value in known.values()) else np.float64
        return np.array(values, kind).reshape(len(self._rows), len(columns))

    def labels(self, positive: str | None) -> tuple[Bits, str]:
        """Which examples have the label that is taken for 1, and that label."""
        found: dict[str, None] = {}
        labels = []
        for row in self._rows:
            labels.append(label := label_in(self.table, row, self._label, "the example"))
            found[label] = None
            if len(found) > 2:
                raise InputError(
                    f"{self.table.place(row, self._label)}: {label!r} is a third label, after "
                    f"{' and '.join(map(repr, list(found)[:2]))}; a committee tells two classes apart"
                )
        if positive is None:
            positive = _positive(list(found))
        elif positive not in found and len(found) == 2:
            raise InputError(f"no example has the label {positive}; the labels are {' and '.join(found)}")
        return np.array([label == positive for label in labels]), positive

    def weights(self, path: Path, chosen: Sequence[str] = ()) -> Weights:
        """One row for each unit, with a column for each feature and perhaps `unit`, and `threshold` or `bias`."""
        expected = (*self.table.header.cells, "unit", "threshold", "bias")
        table = read_table(path, expected=expected, decimal=self.table.decimal)
        for note in table.notes:
            self._warn(f"{path}: {note}")
        header = table.header.cells
        own = {heading(name) for column, name in enumerate(self.table.header.cells) if column != self._label}

        def special(*names: str) -> int | None:
            return table.find(*(name for name in names if name not in own))

        threshold, bias = special("threshold", "theta", "θ"), special("bias", "intercept")
        unit = special("unit", "name", "perceptron") if header[0] else 0
        if threshold is not None and bias is not None:
            raise InputError(f"{table.place(table.header)}: there is both a threshold and a bias; keep one")
        columns = [column for column in range(len(header)) if column not in (threshold, bias, unit)]
        headless = all(map(is_numeric, header)) and not all(heading(name) in own for name in header)
        if not headless:
            columns = [c for c in columns if heading(header[c]) in own or self._without_text(table, [c])]
        if not headless and any(heading(header[column]) in own for column in columns):
            features = self._named_features(table, columns, chosen)
        else:
            features = self.features(chosen)
            if headless and len(columns) == len(features) + 1:
                threshold = columns.pop()
                self._warn(f"{path}: took the last column for the thresholds")
            if len(columns) != len(features):
                raise InputError(
                    f"{table.place(table.header)}: there are {len(columns)} weights for {len(features)} features; head "
                    f"the columns with the features' names ({', '.join(self.names(features)[:6])}) and threshold"
                )
        rows = table.rows if headless else table.body
        if not rows:
            raise InputError(f"{path}: there are no units under the header; give one row for each")
        weights, thresholds = [], []
        for row in rows:
            check_width(table, row)
            if unit is not None and heading(row.cell(unit)) in ("total", "sum", "mean", "average"):
                raise InputError(f"{table.place(row)}: {row.cell(unit)} looks like no unit; remove or rename the row")
            weights.append([table.number(row, column) for column in columns])
            offset = -table.number(row, bias) if bias is not None else Fraction(0)
            thresholds.append(offset if threshold is None else table.number(row, threshold))
            if not any(weights[-1]) and not thresholds[-1]:
                raise InputError(f"{table.place(row)}: every weight is 0, so the unit has no margin; remove the row")
        names = None if unit is None else [row.cell(unit) for row in rows]
        usable = names and all(name.isidentifier() for name in names) and len(set(names)) == len(names)
        return Weights(features, weights, thresholds, names if usable else None)

    def _without_text(self, table: Table, columns: Sequence[int]) -> list[int]:
        kept = []
        for column in columns:
            if not table.body or any(is_numeric(row.cell(column)) for row in table.body):
                kept.append(column)
            else:
                self._warn(f"{table.place(table.header, column)}: ignored this column, which has no numbers")
        return kept

    def _named_features(self, table: Table, columns: Sequence[int], chosen: Sequence[str]) -> list[int]:
        features = []
        for column in columns:
            feature = self.table.find(name := table.header.cells[column])
            if feature is None or feature == self._label or feature in features:
                raise InputError(
                    f"{table.place(table.header, column)}: {name} is not a further feature of {self.table.source}; "
                    "name each column after one feature, or threshold"
                )
            features.append(feature)
        if unused := [column for column in self.features(chosen) if column not in features]:
            self._warn(f"{table.source} has no weight for {', '.join(self.names(unused)[:6])}, so that is ignored")
        return features


def _positive(labels: list[str]) -> str:
    """The label that stands for 1: the usual words if they are used, else the larger number or the later name."""
    ones = [label for label in labels if label.casefold() in _ONES]
    others = [label for label in labels if label.casefold() not in _ZEROS]
    if len(labels) == 1:
        if others and not ones:
            raise InputError(f"every label is {labels[0]}; say with --positive which label stands for 1")
        return ones[0] if ones else "1"
    numbers = {label: value for label in labels if (value := read_number(label)) is not None}
    if len(numbers) == 2:
        return max(numbers, key=numbers.__getitem__)
    return ones[0] if len(ones) == 1 else max(others or labels)


def weights_csv(trained: Training, features: Sequence[str]) -> str:
    """The weights in full, so that reading them back gives the same margins."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    # A spreadsheet would run a heading such as =x as a formula.
    writer.writerow([*("'" + name if name[:1] in "=+-@" else name for name in features), "threshold"])
    writer.writerows(np.column_stack([trained.weights, trained.thresholds]).tolist())
    return text.getvalue()
