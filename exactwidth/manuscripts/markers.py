"""The comments that mark a display as a step, such as `% exactwidth: id grid-size; given D > 0; int m`."""

import re
from dataclasses import dataclass, field

from exactwidth.manuscripts.sources import Piece
from proofs_check.errors import InputError

#: The options that may be repeated, and that a marker in the preamble gives to every step.
SHARED = ("given", "int", "let", "function", "log_base")
LISTS = ("given", "int", "let", "function", "uses", "up_to", "point", "class")

_MARKER = re.compile(r"%[%\s]*exactwidth\s*(?::(.*)|$)", re.IGNORECASE | re.DOTALL)
_NO_COLON = re.compile(r"%[%\s]*exactwidth\s+(id|given|int|let|function)\s", re.IGNORECASE)
_OPTION = re.compile(r"(?:--)?([A-Za-z][\w-]*)\s*[=:]?\s*(.*)", re.DOTALL)


@dataclass
class Marker:
    """The options of the markers before one display: each key with its values, and the place of each value."""

    place: str
    options: dict[str, list[Piece]] = field(default_factory=dict)

    def add(self, comment: Piece) -> None:
        match = _MARKER.match(comment.text)
        for item in _items((match and match[1]) or ""):
            option = _OPTION.fullmatch(item)
            if option is None or not option[2]:
                form = "write a key and its value, as in `given x > 0`, with `;` between options"
                raise InputError(f"{comment.place}: cannot read `{item[:40]}` in the marker; {form}")
            key, value = option[1].replace("-", "_"), option[2]
            if key in ("claim", "where"):
                raise InputError(f"{comment.place}: `{key}` comes from the display itself; remove it from the marker")
            if key in self.options and key not in LISTS:
                mend = "remove one, or put the second marker before its own display"
                raise InputError(f"{comment.place}: the display already has `{key}`, from {self.place}; {mend}")
            quoted = len(value) > 2 and value[0] == value[-1] == '"' and '"' not in value[1:-1]
            self.options.setdefault(key, []).append(Piece(value[1:-1] if quoted else value, comment.place))

    @property
    def needs_display(self) -> bool:
        """A step that is cited, argued or a theorem may have no formula."""
        theorem = [value.text for value in self.options.get("kind", [])] == ["theorem"] and "uses" in self.options
        return not (theorem or "cited" in self.options or "argued" in self.options)


def is_marker(comment: Piece) -> bool:
    if _NO_COLON.match(comment.text):
        raise InputError(f"{comment.place}: the marker lacks its colon; write `% exactwidth:`")
    return _MARKER.match(comment.text) is not None


def _items(text: str) -> list[str]:
    r"""The text cut at each `;` that is outside brackets and quotes, and is not the space `\;`."""
    items, depth, quoted = [""], 0, False
    for token in re.findall(r"\\.|.", text, re.DOTALL):
        quoted ^= token == '"'
        depth += (token in "{([") - (token in "})]")
        if token == ";" and depth <= 0 and not quoted:
            items.append("")
            depth = 0
        else:
            items[-1] += token
    return [item.strip() for item in items if item.strip()]
