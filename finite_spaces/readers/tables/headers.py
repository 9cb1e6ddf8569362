"""What surrounds the data of a table: comments, titles, a row of units, repeated headers and footnotes."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

from finite_spaces.readers.cells import heading, is_numeric
from finite_spaces.readers.tables.splitting import COMMENTS, SPACE, Row

_MAX_TITLE_ROWS = 12
_SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?]|##+)")
_RULE = re.compile(r":?-+:?")  # under the header of a Markdown table
_UNIT = re.compile(r"|-+|–|[(\[]\D*[)\]]|[kcm]?m|mi|miles|min|h|s")


def trim(rows: list[Row], separator: str, names: Collection[str]) -> tuple[list[Row], list[Row], list[str]]:
    """The titles, the rows from the header on, and notes. A row with two of the `names` is the header for sure."""
    rows, notes = _without_comments(rows, names)
    if not rows:
        return [], [], notes
    start = _header_position(rows, names, separator)
    titles, rows = rows[:start], rows[start:]
    if len(rows) > 1 and all(map(_RULE.fullmatch, filter(None, rows[1].cells))) and separator == "|":
        del rows[1]
    if (end := _footnote_position(rows, separator)) < len(rows):
        notes.append(f"took line {rows[end].line} and what follows for a footnote")
        del rows[end:]
    if len(rows) > 2 and not any(map(is_numeric, rows[0].cells)) and _is_units(rows[1], rows[2]):
        notes.append(f"took line {rows.pop(1).line} for the units of the columns")
    if _names_in(rows[0], names) >= 2 and any(map(is_numeric, rows[-1].cells)) > any(map(is_numeric, rows[0].cells)):
        rows[1:] = [row for row in rows[1:] if row.cells != rows[0].cells]  # files that were joined end to end
    return titles, rows, notes


def _names_in(row: Row, names: Collection[str]) -> int:
    return len({heading(cell) for cell in row.cells[:100]}.intersection(names))


def _usual_width(rows: Sequence[Row]) -> int:
    """The commonest number of cells in a row of data, or of equally common numbers the greatest."""
    rows = rows[-200:]
    numeric = [row for row in rows if is_numeric(row.cells[-1])]
    rows = numeric if 2 * len(numeric) >= len(rows) else rows
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return max(widths, key=lambda width: (widths[width], width)) if 4 * widths.total() > len(rows) else 1


def _is_units(row: Row, below: Row) -> bool:
    marked = any(cell[:1] in ("(", "[", "-", "–") for cell in row.cells) or not row.cells[0]
    named = row.cells[0].isalpha()  # a point may be called m or s
    return marked and not named and all(map(_UNIT.fullmatch, row.cells)) and is_numeric(below.cells[-1])


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith(COMMENTS) and not _SPREADSHEET_ERROR.fullmatch(row.cells[0])


def _without_comments(rows: list[Row], names: Collection[str]) -> tuple[list[Row], list[str]]:
    """Drop the comments, but for a header that is written as one, and rows that start with a name such as `#3`."""
    plain = [row for row in rows if not _is_comment(row)]
    if len(plain) == len(rows):
        return rows, []
    width = _usual_width(plain or rows)
    tagged = any(re.match(r"#\w", cell) for row in rows for cell in row.cells[1:2])
    kept: list[Row] = []
    header, notes = None, []
    for row in rows:
        first, *rest = row.cells
        named = re.match(r"#\w", first) and len(row.cells) == width
        if not _is_comment(row) or (named and tagged):
            kept.append(row)
            continue
        if first == "#" and len(row.cells) == width and not kept and _names_in(row, names) >= 2:
            header = row  # its first column numbers the rows
            continue
        bare = first.lstrip("#%/ ")
        uncommented = Row(row.line, (bare, *rest) if bare else tuple(rest))
        if len(uncommented.cells) == width and not kept and _names_in(uncommented, names) >= min(2, width):
            header = uncommented
        elif named and width > 1:
            notes.append(f"took line {row.line} for a comment, since it starts with #")
    if header is not None and kept and _names_in(kept[0], names) < 2:
        kept.insert(0, header)
    return kept, notes[:3]


def _header_position(rows: Sequence[Row], names: Collection[str], separator: str) -> int:
    """How many rows of titles come first."""
    width = _usual_width(rows)
    top = rows[: _MAX_TITLE_ROWS + 1]
    gaps = [below.line - above.line for above, below in pairwise(rows[: 2 * _MAX_TITLE_ROWS])]
    # Whether a blank row parts each row from the next, where the rows further down have none.
    apart = [gap > min(gaps[i + 1 :], default=1) for i, gap in enumerate(gaps)]

    def is_title(i: int, header: Row) -> bool:
        filled = _filled(top[i])
        if _is_data(top[i]) and filled >= width:
            return False
        if apart[i] or filled < _filled(header):
            return True
        return separator == SPACE and (filled != width or _is_data(rows[-1]))

    wordy = [i for i, row in enumerate(top) if not any(map(is_numeric, row.cells)) and len(row.cells) >= width - 1]
    wordy = [i for i in wordy if not (i - 1 in wordy and i + 1 < len(top) and _is_units(top[i], top[i + 1]))]
    known = [i for i in wordy if _names_in(top[i], names) >= 2]
    likely = [i for i in wordy if i + 1 < len(top) and _filled(top[i]) > 1 and is_numeric(top[i + 1].cells[-1])]
    # Of several that name columns, such as the title "Distance from A to B", the header is the one that is all names.
    known.sort(key=lambda i: len(top[i].cells) - _names_in(top[i], names))
    for i in (*known, *likely):
        is_sentence = (
            separator == SPACE and len(top[i].cells) > max(len(row.cells) for row in rows[i + 1 :] or rows) + 1
        )
        if not is_sentence and all(is_title(j, top[i]) for j in range(i)):
            return i
    if width == 2 and len(top) > 1 and len(top[0].cells) == 2 and not top[0].cells[0] and _is_data(top[1]):
        return 0  # the heading of one column, beside the row names
    start = 0
    while start < len(top) - 1 and _is_prose(top[start], width, separator, apart[start]):
        start += 1
    for i in range(start + 1, len(top) - 1):  # details such as `Exported,2024-05-01`, with a blank row below them
        if apart[i - 1] and width > 2 and all(len(row.cells) == width for row in top[i:]):
            points = {cell for row in rows[i:] for cell in row.cells[:2] if not is_numeric(cell)}
            details = (
                _filled(row) < width and not is_numeric(row.cells[0]) and points.isdisjoint(row.cells)
                for row in top[start:i]
            )
            return i if all(details) else start
    return start


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _is_data(row: Row) -> bool:
    return _filled(row) > 1 and is_numeric(row.cells[-1])


def _is_prose(row: Row, width: int, separator: str, apart: bool = False) -> bool:
    words = sum(not is_numeric(cell) for cell in row.cells if cell)
    if separator != SPACE:
        return width > 1 and words == _filled(row) == 1
    unlike = len(row.cells) != width and (
        (words > 2 and (not _is_data(row) or words > width)) or words == len(row.cells) == 1 or apart
    )
    return unlike and 2 * words > len(row.cells)


def _footnote_position(rows: Sequence[Row], separator: str) -> int:
    """Where the sentences start that stand below the table, after a blank line."""
    width, end = _usual_width(rows), len(rows)
    while end > 1 and _is_prose(rows[end - 1], width, separator) and " " in " ".join(rows[end - 1].cells).strip():
        end -= 1
    return end if end < len(rows) and rows[end].line > rows[end - 1].line + 1 else len(rows)
