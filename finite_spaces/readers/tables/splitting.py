"""From the text of a table to its cells: finding the separator, and honouring quotes."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from finite_spaces.errors import SpaceError
from finite_spaces.readers.cells import is_numeric
from finite_spaces.readers.text import numbered_lines

COMMENTS = ("#", "%", "//")
SPACE = " "

_QUOTED = re.compile(r'"[^"]*"')
_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|([^ \t]+)')
_DECIMAL_COMMA = re.compile(r"[-+−]?[0-9]+,[0-9]+(?:[eE][-+]?[0-9]+)?")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_INVISIBLE = "\u200b\u200e\u200f\u2060"


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]

    def cell(self, column: int) -> str:
        """The text in a column, which is empty if the row stops short of it."""
        return self.cells[column] if column < len(self.cells) else ""


def find_separator(text: str) -> str:
    """The first of tab, semicolon, bar and comma that most lines have; otherwise SPACE, for any run of blanks."""
    if declared := re.match(r'"?sep=(.)"?\s', text, re.IGNORECASE):
        return declared[1]
    lines = [_QUOTED.sub("q", line[:4000]) for _, line in islice(numbered_lines(text, COMMENTS), 200)]
    shares = {mark: sum(mark in line for line in lines) for mark in "\t;|,"}
    most = max(shares.values())
    for mark, share in shares.items():
        holders = [line for line in lines if mark in line]
        if not share or 2 * share < min(len(lines) - 3, 2 * most) or 3 * share < 2 * most - 1:
            continue
        if mark == "\t" and any(re.search(r"[;,]\t|\t[;,]", line) for line in holders[-2:]):
            continue  # tabs that only pad another separator
        if mark == "\t" and any(_runs_of_numbers(cell) for line in holders for cell in line.split("\t")):
            return SPACE
        if mark in lines[-1] or mark in lines[(len(lines) - 1) // 2]:
            return SPACE if mark == "," and _commas_are_decimal(holders) else mark
    return SPACE


def _runs_of_numbers(cell: str) -> bool:
    words = cell.split()
    return len(words) > 1 and all(map(is_numeric, words)) and not is_numeric(cell.strip())


def _commas_are_decimal(lines: list[str]) -> bool:
    """Whether lines such as `a b 0,5` have blanks between their cells, and commas only inside numbers."""
    fitting = [all(_DECIMAL_COMMA.fullmatch(word) for word in line.split() if "," in word) for line in lines]
    spaced = 2 * sum(len(line.split()) > 1 for line in lines) > len(lines)
    return spaced and (all(fitting) or (all(fitting[1:]) and len(fitting) > 2 and " " in lines[0]))


def split_rows(text: str, separator: str) -> Iterator[Row]:
    """Each row that holds anything, with its cells stripped and without the empty cells at its end."""
    shared: dict[str, str] = {}  # a large matrix repeats few texts many times
    for line, cells in _words(text) if separator == SPACE else _fields(text, separator):
        if len(shared) > 2_000_000:
            shared.clear()
        for cell in set(cells).difference(shared):
            shared[cell] = _cleaned(cell)
        cells = list(map(shared.__getitem__, cells))
        while cells and not cells[-1]:
            cells.pop()
        if cells and not (line == 1 and cells[0].lower().startswith("sep=")):
            yield Row(line, tuple(cells))


def _cleaned(cell: str) -> str:
    cell = cell.strip()
    if cell.isascii():
        return cell
    cell = cell.strip(_INVISIBLE).strip()
    return narrow if is_numeric(narrow := cell.translate(_FULL_WIDTH)) else cell


def _words(text: str) -> Iterator[tuple[int, list[str]]]:
    for number, line in numbered_lines(text):
        if '"' in line:
            yield number, [bare or quoted.replace('""', '"') for quoted, bare in _WORD.findall(line)]
        else:
            yield number, line.split()


def _fields(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    lines = (match[0] for match in re.finditer(r".*\n|.+", text))
    # A quote in a comment opens nothing.
    lines = (line.replace('"', "") if line.startswith(COMMENTS) and line.count('"') % 2 else line for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            if reader.line_num > start and any(cell.count("\n") and separator in cell for cell in cells):
                raise csv.Error
            yield start, cells
            start = reader.line_num + 1
    except csv.Error:
        raise SpaceError(f"line {start}: a quote opens here and is not closed; close it or remove it") from None
