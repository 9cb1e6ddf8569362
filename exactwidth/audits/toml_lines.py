"""TOML with line numbers. `tomllib` keeps none, so a second pass finds the line of each table and key."""

from __future__ import annotations

import re
import tomllib
from dataclasses import dataclass, field
from typing import Any

from proofs_check.errors import InputError

_TOKEN = re.compile(
    r'''(?P<string>"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:\\.|[^"\\\n])*"|\'[^\'\n]*\')'''
    r"|\#[^\n]*|(?P<word>[\w-]+)|(?P<sign>[\[\]{}=\n])",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:([bfnrt][A-Za-z]+)|.)", re.DOTALL)
_SINGLE_QUOTES = "put LaTeX in 'single quotes', where a backslash is only a backslash"


@dataclass
class Lines:
    """Where a table starts and where each of its keys is.

    `swallowed` has, for a key, a LaTeX command such as `\\nu` whose first letter TOML took for an escape.
    """

    start: int
    keys: dict[str, int] = field(default_factory=dict)
    swallowed: dict[str, str] = field(default_factory=dict)


def read_toml(text: str, name: str) -> tuple[dict[str, Any], Lines, list[Lines]]:
    """The document, the lines of its top level, and those of each `[[step]]`."""
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(_syntax_error(str(error), text, name)) from None
    except (RecursionError, ValueError):
        raise InputError(f"{name}: a value is nested too deeply or has too many digits; simplify it") from None
    return document, *_locate(text)


def _locate(text: str) -> tuple[Lines, list[Lines]]:
    top = table = Lines(1)
    steps: list[Lines] = []
    line, depth, key, in_value = 1, 0, "", False
    for token in _TOKEN.finditer(text):
        sign, string = token["sign"], token["string"]
        if sign == "\n" and not depth:
            key, in_value = "", False
        elif sign:
            depth += (sign in "[{") - (sign in "]}")
            in_value |= sign == "="
        elif not key and (string or token["word"]):
            key = token[0].strip("\"'")
            if depth == 2 and key == "step":
                steps.append(table := Lines(line))
            elif depth:
                top.keys.setdefault(key, line)
            else:
                table.keys.setdefault(key, line)
        elif in_value and string and string[0] == '"':
            for command in filter(None, _ESCAPE.findall(string)):
                table.swallowed.setdefault(key, f"TOML reads \\{command} as an escape; {_SINGLE_QUOTES}")
        line += token[0].count("\n")
    return top, steps


def _syntax_error(message: str, text: str, name: str) -> str:
    lines = text.split("\n")
    cause, _, position = message.rpartition(" (at ")
    found = re.match(r"line (\d+), column (\d+)", position)
    number = int(found[1]) if found else len(text.rstrip().split("\n"))
    written = lines[number - 1].strip()
    if re.search("[“”‘’]", written):
        mend = 'use straight quotes (") in place of curly ones'
    elif odd := re.search(r"[^\S \t]|[\u200b-\u200f]", lines[number - 1]):
        mend = f"replace the invisible character U+{ord(odd[0]):04X} with a plain space"
    elif "\\" in written and re.search("escape|hex", cause):
        mend = _SINGLE_QUOTES
    elif re.fullmatch(r"\[\s*step\s*\]", written):
        mend = "start each step with [[step]], in double brackets"
    elif "overwrite" in cause:
        mend = "write each key once in a step, and start each step with [[step]]"
    else:
        mend = 'write each line as key = "value" or key = ["one", "two"]'
    column = f" at column {found[2]}" if found else ""
    shown = "".join(character if character.isprintable() else " " for character in written[:200])
    cause = cause[:1].lower() + cause[1:]
    return f"{name}:{number}{_step_around(lines, number)}: not valid TOML{column} ({cause}); {mend}\n  {shown}"


def _step_around(lines: list[str], number: int) -> str:
    """The step that holds a line, as far as a file that does not parse can tell."""
    starts = [index for index, line in enumerate(lines) if re.match(r"\s*\[\[\s*step\s*\]\]", line)]
    count = sum(start < number for start in starts)
    if not count:
        return ""
    for line in lines[starts[count - 1] : [*starts, len(lines)][count]]:
        if found := re.match(r"""\s*id\s*=\s*["']([^"']+)["']""", line):
            return f", step {found[1]!r}"
    return f", step {count}"
