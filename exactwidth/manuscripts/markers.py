"""The comments that mark a display, such as `% exactwidth: id grid-size; given D > 0; int m`."""

import re
from collections.abc import Callable

from exactwidth.manuscripts.document import Marker, Place
from proofs_check.errors import InputError

SORTS = ("random", "event", "vector", "matrix", "set", "independent", "large")
#: The options that a marker in the preamble gives to every step.
SHARED = ("given", "int", "let", "function", "log_base", *SORTS)
#: The options that may be repeated.
LISTS = ("given", "int", "let", "function", "uses", "up_to", "point", "class", "link", *SORTS)
_FORMULAS = ("given", "int", "let", "function", "up_to", *SORTS)

_MARKER = re.compile(r"%[%\s]*exactwidth\s*(?::(.*)|$)", re.IGNORECASE | re.DOTALL)
_NO_COLON = re.compile(r"%[%\s]*exactwidth\s+(id|given|int|let|function|checked)\s", re.IGNORECASE)
_OPTION = re.compile(r"(?:--)?([A-Za-z][\w-]*)\s*[=:]?\s*(.*)", re.DOTALL)


def line(place: Place) -> str:
    return f"{place.file}:{place.line}"


def read_marker(comment: str, place: Place) -> Marker | None:
    """The marker that this comment is, if it is one."""
    if _NO_COLON.match(comment):
        raise InputError(f"{line(place)}: the marker lacks its colon; write `% exactwidth:`")
    match = _MARKER.match(comment)
    if match is None:
        return None
    marker = Marker(place, {}, {})
    for item in _items(match[1] or ""):
        option = _OPTION.fullmatch(item + " by the author" * (item == "checked"))
        if option is None or not option[2]:
            form = "write a key and its value, as in `given x > 0`, with `;` between options"
            raise InputError(f"{line(place)}: cannot read `{item[:40]}` in the marker; {form}")
        key, value = option[1].replace("-", "_"), option[2]
        if key in ("claim", "where"):
            raise InputError(f"{line(place)}: `{key}` comes from the display itself; remove it from the marker")
        quoted = len(value) > 2 and value[0] == value[-1] == '"' and '"' not in value[1:-1]
        marker = joined(marker, Marker(place, {key: (value[1:-1] if quoted else value,)}, {key: (place,)}))
    return marker


def joined(first: Marker, second: Marker) -> Marker:
    options, places = dict(first.options), dict(first.places)
    for key, values in second.options.items():
        if key in options and key not in LISTS:
            mend = "remove one, or put the second marker before its own display"
            raise InputError(f"{line(second.place)}: the display already has `{key}`, from {line(first.place)}; {mend}")
        options[key], places[key] = options.get(key, ()) + values, places.get(key, ()) + second.places[key]
    return Marker(first.place, options, places)


def expanded(marker: Marker, expand: Callable[[str], str]) -> Marker:
    """The marker with the macros in its formulas expanded."""
    options = {
        key: tuple(expand(value) if key in _FORMULAS and "\\" in value else value for value in values)
        for key, values in marker.options.items()
    }
    return Marker(marker.place, options, marker.places)


def for_every_step(marker: Marker) -> Marker:
    for key in marker.options:
        if key not in SHARED:
            cause = f"a marker in the preamble is for every step, and takes only {', '.join(SHARED)}"
            raise InputError(f"{line(marker.places[key][0])}: {cause}; move `{key}` to the marker of a display")
    return marker


def link_numbers(marker: Marker) -> set[int]:
    """The links, counted from 1, to which the marker's `cited`, `argued` or `checked` is confined."""
    words = [word.strip() for value in marker.options.get("link", ()) for word in value.split(",")]
    if not all(re.fullmatch("[1-9][0-9]{0,5}", word) for word in words):
        raise InputError(f"{line(marker.places['link'][0])}: `link` takes numbers from 1, as in `link 2, 3`")
    return set(map(int, words))


def needs_display(marker: Marker) -> bool:
    """A step that is cited, argued or a theorem may have no formula."""
    theorem = marker.options.get("kind") == ("theorem",) and "uses" in marker.options
    return not (theorem or "cited" in marker.options or "argued" in marker.options)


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
