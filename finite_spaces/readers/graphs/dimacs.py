"""The formats that number their points from 1 and announce their sizes: DIMACS, PACE and OR-Library."""

from finite_spaces.errors import SpaceError
from finite_spaces.graphs import Edge
from finite_spaces.readers.graphs.attributes import weight_on_line
from finite_spaces.readers.options import Graph, Options
from finite_spaces.readers.text import numbered_lines
from finite_spaces.storage import check_size


def is_count(word: str) -> bool:
    return word.isascii() and word.isdigit() and len(word) < 19


def position(word: str, count: int, line: int) -> int:
    """The position of the point with this number."""
    if not is_count(word) or not 1 <= int(word) <= count:
        raise SpaceError(f"line {line}: {word:.40} is not a point; they are numbered from 1 to {count}")
    return int(word) - 1


def numbers_as_names(count: int) -> list[str]:
    check_size(count)
    return [str(number) for number in range(1, count + 1)]


def read_dimacs(text: str, options: Options) -> Graph:
    """`p KIND n m`, then edges as `e u v [w]`, `a u v w` or, in PACE, `u v`."""
    names: list[str] = []
    notes: list[str] = []
    edges, announced = [], 0
    for line, content in numbered_lines(text, ("c", "C", "#", "%")):
        kind, *words = content.lower().split()
        if kind == "p":
            if names or len(words) < 3 or not all(map(is_count, words[1:3])) or words[0] in ("hs", "cnf", "wcnf"):
                raise SpaceError(f"line {line}: expected one line such as `p edge POINTS EDGES`, announcing a graph")
            names, announced = numbers_as_names(int(words[1])), int(words[2])
        elif not names:
            raise SpaceError(f"line {line}: expected a line such as `p edge POINTS EDGES` before the edges")
        elif kind in ("s", "n", "v", "d", "x"):
            notes = notes or [f"line {line} is neither an edge nor a comment; lines like it were left out"]
        else:
            words = words if kind in ("e", "a") else [kind, *words]
            edges.append(_edge(words, len(names), line, options)._replace(directed=kind == "a"))
    # Files list each edge once or in both directions, and announce either number.
    distinct = len({frozenset(edge[:2]) for edge in edges})
    if names and announced not in (len(edges), distinct) and not announced == 2 * len(edges) == 2 * distinct:
        raise SpaceError(_miscounted(announced, len(edges)))
    if announced == 2 * len(edges) > 0:
        notes.append(
            f"{announced} edges are announced and {len(edges)} listed; took the count to be of both directions"
        )
    arcs = {edge[:3] for edge in edges}
    if all((v, u, weight) in arcs for u, v, weight in arcs):  # how the shortest-path format writes undirected roads
        edges = [edge._replace(directed=False) for edge in edges]
    return Graph(names, edges, notes)


def read_orlib(text: str, options: Options) -> Graph:
    """The p-median format: `n m p`, then `u v w`. Of parallel edges the last counts, as the library defines."""
    rows = [(line, content.replace(",", " ").split()) for line, content in numbered_lines(text, ("#", "%"))]
    line, head = rows[0] if rows else (1, [])
    if len(head) not in (2, 3) or not all(map(is_count, head)):
        raise SpaceError(f"line {line}: an OR-Library graph starts with three counts: points, edges and centres")
    names = numbers_as_names(int(head[0]))
    if int(head[1]) != len(rows) - 1:
        raise SpaceError(_miscounted(int(head[1]), len(rows) - 1))
    edges = [_edge(words, len(names), line, options) for line, words in rows[1:]]
    return Graph(names, list({frozenset(edge[:2]): edge for edge in edges}.values()))


def _edge(words: list[str], count: int, line: int, options: Options) -> Edge:
    if len(words) not in (2, 3):
        raise SpaceError(f"line {line}: expected two points and perhaps a weight, not {' '.join(words)!r:.60}")
    weight = weight_on_line(words[2], line) if len(words) == 3 and not options.unweighted else None
    return Edge(position(words[0], count, line), position(words[1], count, line), weight, line)


def _miscounted(announced: int, listed: int) -> str:
    return f"{announced:,} edges are announced but {listed:,} are listed; is the file whole? If so, correct the count"
