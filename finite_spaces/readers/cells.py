"""Cells as spreadsheets write them: headings, blanks, and numbers with a decimal point or comma and grouped digits."""

import re
from collections.abc import Iterable
from fractions import Fraction

from finite_spaces.literals import read_number

DECIMAL_MARKS = ("point", "comma")

BLANKS = frozenset(("", "-", "–", "—", ".", "NA", "N/A", "NaN", "nan"))

_SPACES = " '’_\u00a0\u202f\u2009"
_GROUPED = {
    "point": re.compile(rf"[-+−]?[1-9][0-9]{{0,2}}(?:([,{_SPACES}])[0-9]{{3}})(?:\1[0-9]{{3}})*(?:\.[0-9]*)?"),
    "comma": re.compile(rf"[-+−]?[1-9][0-9]{{0,2}}(?:([.{_SPACES}])[0-9]{{3}})(?:\1[0-9]{{3}})*(?:,[0-9]*)?"),
}
_NUMBER = re.compile(rf"[-+−]?[.,]?[0-9](?:[0-9.,/]|[{_SPACES}][0-9]{{3}}| ?/ ?)*(?:[eE][-+]?[0-9]+)?")


def heading(cell: str) -> str:
    """A column's name without its letter case, punctuation and unit: `Road_Length (km)` is `roadlength`."""
    return re.sub(r"\s*[(\[].*[)\]]$|[\W_]", "", cell[:200].casefold()) or cell


def is_numeric(cell: str) -> bool:
    """Whether the cell looks like a number under either decimal mark."""
    return _NUMBER.fullmatch(cell) is not None


def is_word(cell: str) -> bool:
    """Whether the cell is neither a blank nor a number."""
    return cell not in BLANKS and not is_numeric(cell)


def number_with(cell: str, mark: str) -> Fraction | None:
    """The value of the cell if `mark` is its decimal mark."""
    if grouped := _GROUPED[mark].fullmatch(cell):
        cell = cell.replace(grouped[1], "")
    if mark == "comma":
        return None if "." in cell else read_number(cell.replace(",", "."))
    return read_number(cell)


def evident_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks that some cell proves, by being a number under that mark alone."""
    marks: set[str] = set()
    for cell in cells:
        if ("." in cell or "," in cell) and len(cell) < 60 and is_numeric(cell):
            fitting = [mark for mark in DECIMAL_MARKS if number_with(cell, mark) is not None]
            if len(fitting) == 1:
                marks.update(fitting)
    return marks
