"""Tables, paragraphs and a bound's JSON, as all the learning commands give them."""

import textwrap
from collections.abc import Sequence

from exactwidth.learning.bounds import BoundValue
from exactwidth.report.decimals import decimal_text


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(len(row[i]) for row in rows) for i in range(len(rows[0]))]
    return [
        "  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows
    ]


def wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, 79, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)


def value_json(value: BoundValue) -> dict[str, object]:
    return {"lower": decimal_text(value.lower), "upper": decimal_text(value.upper), "vacuous": value.vacuous}
