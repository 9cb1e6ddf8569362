"""graph6 and sparse6, the formats of nauty: one graph a line, with points numbered from 0."""

import re

import numpy as np

from finite_spaces.errors import SpaceError
from finite_spaces.graphs import Edge
from finite_spaces.readers.options import Graph, Options, chosen_graph
from finite_spaces.readers.text import numbered_lines
from finite_spaces.storage import check_size

_CODE = re.compile(r"(?:>>(?:graph|sparse)6<<)?(:?)([?-~]+)")


def read_graph6(text: str, options: Options) -> Graph:
    return decode(*chosen_graph(codes(text), options))


def has_short_form(code: str) -> bool:
    """Whether the text is graph6 for 1 to 62 points: a letter for their number, then one for every six pairs."""
    count = ord(code[0]) - 63 if re.fullmatch("[?-~]+", code) else 0
    return 0 < count < 63 and len(code) == 1 + (count * (count - 1) // 2 + 5) // 6


def codes(text: str) -> list[tuple[int, str]]:
    """Each graph's line, with its number."""
    return [(line, code) for line, code in numbered_lines(text, ("#",)) if not code.endswith("6<<")]


def decode(line: int, code: str) -> Graph:
    match = _CODE.fullmatch(code)
    if match is None:
        cause = "a directed graph, in digraph6" if code.startswith(("&", ">>di")) else "not graph6 or sparse6"
        raise SpaceError(f"line {line}: this is {cause}; give an undirected graph in graph6")
    digits = np.frombuffer(match[2].encode(), np.uint8) - 63
    start, end = (2, 8) if code.startswith("~~", match.start(2)) else (1, 4) if digits[0] == 63 else (0, 1)
    count = sum(int(digit) << 6 * place for place, digit in enumerate(digits[start:end][::-1]))
    check_size(count)
    if match[1]:
        import networkx as nx

        pairs = list(nx.from_sparse6_bytes(f":{match[2]}".encode()).edges()) if len(digits) > end else []
    else:
        needed = count * (count - 1) // 2
        if len(digits) - end != (needed + 5) // 6:
            raise SpaceError(f"line {line}: this is not the length of graph6 for {count} points; is it cut short?")
        ones = np.flatnonzero(np.unpackbits(digits[end:, None], axis=1)[:, 2:].ravel()[:needed])
        firsts = np.arange(count) * (np.arange(count) - 1) // 2  # where the pairs (0, v), (1, v), ... start
        vs = np.searchsorted(firsts, ones, side="right") - 1
        pairs = list(zip((ones - firsts[vs]).tolist(), vs.tolist(), strict=True))
    return Graph([str(i) for i in range(count)], [Edge(u, v, None, line) for u, v in pairs])
