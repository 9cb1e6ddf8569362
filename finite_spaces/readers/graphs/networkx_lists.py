"""The text files of networkx: edge lists with a dictionary on each line, adjacency lists, and tuples as names."""

import re
from collections.abc import Iterator
from itertools import islice

from finite_spaces.errors import SpaceError
from finite_spaces.readers.graphs.attributes import Link, linked_graph
from finite_spaces.readers.graphs.dimacs import is_count
from finite_spaces.readers.options import Graph, Options
from finite_spaces.readers.text import numbered_lines

#: A tuple, whose members may be tuples or calls such as np.int64(1).
_TUPLE = r"\((?:[^()\n]|\((?:[^()\n]|\([^()\n]*\))*\))*\)"
_DICTIONARY = r"\{(|['\"].*)\}"
#: Two names, which may hold blanks if another mark parts them, and a dictionary.
_EDGES = [
    re.compile(rf"({_TUPLE}|[^\s,]+)[\s,]+({_TUPLE}|[^\s,]+)[\s,]+{_DICTIONARY}"),
    *(re.compile(rf"({_TUPLE}|[^{m}]+){m}({_TUPLE}|[^{m}]+){m}{_DICTIONARY}") for m in "\t;,"),
]
_ITEM = re.compile(r"""['"]([^'"]+)['"]:\s*(?:Fraction\((-?\d+), (\d+)\)|(?:[\w.]+\()?['"]?([^,'")]*))""")
_LONGEST_LINE = 2000


def _opening(text: str) -> list[str]:
    return [line[:_LONGEST_LINE] for _, line in islice(numbered_lines(text, ("#",)), 20)]


def has_dictionaries(text: str) -> bool:
    return any(re.search(rf"[^\s,;][\s,;]+{_DICTIONARY}$", line) for line in _opening(text)[:1])


def is_adjacency_list(text: str) -> bool:
    """networkx heads one with three comments, the second of which is the time."""
    return re.match(r"#.*\n# GMT ", text) is not None


def with_quoted_tuples(text: str) -> str:
    """An edge list whose names are tuples, such as `(0, 0) (0, 1) 1.5`, with each as one cell of a table."""
    lines = _opening(text)
    if '"' in text[:_LONGEST_LINE] or 2 * sum(bool(re.match(rf"{_TUPLE}[\s,;|]+\(", x)) for x in lines) <= len(lines):
        return text
    return re.sub(_TUPLE, r'"\g<0>"', text)


def read_dictionary_edges(text: str, options: Options) -> Graph:
    """Lines such as `a b {'weight': 0.1}`."""
    links = []
    for number, line in numbered_lines(text, ("#",)):
        match = next(filter(None, (pattern.fullmatch(line) for pattern in _EDGES)), None)
        if match is None:
            raise SpaceError(
                f"line {number}: expected two names without blanks, then attributes like {{'weight': 2}}; "
                "for names with blanks, write the file with tabs between them"
            )
        links.append(Link(match[1], match[2], _attributes(match[3]), number, False))
    return linked_graph(list(dict.fromkeys(end for link in links for end in link[:2])), links, options)


def read_adjacency_list(text: str, options: Options) -> Graph:
    """Each point and its neighbours on one line; or the point and their number, then each with its attributes."""
    lines = list(numbered_lines(text, ("#",)))
    multiline = any(line.endswith("}") for _, line in lines)
    nodes: dict[str, None] = {}
    links = []
    for source, neighbours in _blocks(iter(lines)) if multiline else _lines(lines):
        nodes[source] = None
        links += neighbours
    return linked_graph(list(nodes | dict.fromkeys(link.target for link in links)), links, options)


def _lines(lines: list[tuple[int, str]]) -> Iterator[tuple[str, list[Link]]]:
    mark = next((mark for mark in "\t;," if any(mark in re.sub(_TUPLE, "", line) for _, line in lines)), r"\s")
    for number, line in lines:
        if names := [name.strip() for name in re.findall(rf"{_TUPLE}|[^{mark}]+", line)]:
            yield names[0], [Link(names[0], target, {}, number, False) for target in names[1:]]


def _blocks(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[str, list[Link]]]:
    for number, line in lines:
        head = re.fullmatch(r"(.*[^\s,;])[\s,;]+(\d+)", line)
        if head is None or not is_count(head[2]):
            raise SpaceError(f"line {number}: expected a point and the number of its neighbours")
        below = [
            (at, re.fullmatch(rf"([^{{]*[^\s,;{{])[\s,;]+{_DICTIONARY}", x)) for at, x in islice(lines, int(head[2]))
        ]
        links = [Link(head[1], match[1], _attributes(match[2]), at, False) for at, match in below if match]
        if len(links) != int(head[2]):
            raise SpaceError(f"line {number}: expected {head[2]} lines below, each like b {{'weight': 2}}")
        yield head[1], links


def _attributes(items: str) -> dict[str, str]:
    return {key: f"{top}/{bottom}" if top else value for key, top, bottom, value in _ITEM.findall(items)}
