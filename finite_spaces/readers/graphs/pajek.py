"""Pajek networks, with edges in any of the sections *Edges, *Arcs, *Edgeslist, *Arcslist and *Matrix."""

import re
from dataclasses import dataclass, field

from finite_spaces.errors import SpaceError
from finite_spaces.graphs import Edge
from finite_spaces.readers.graphs.attributes import weight_on_line
from finite_spaces.readers.graphs.dimacs import is_count, numbers_as_names, position
from finite_spaces.readers.options import Graph, Options, chosen_graph
from finite_spaces.readers.text import numbered_lines

_WORD = re.compile(r'"([^"]*)"|(\S+)')
_ABOUT_VERTICES = ("partition", "vector", "permutation", "cluster", "hierarchy")


@dataclass
class _Section:
    name: str
    line: int
    arguments: list[str]
    rows: list[tuple[int, list[str]]] = field(default_factory=list)


def read_pajek(text: str, options: Options) -> Graph:
    vertices, *sections = chosen_graph(_networks(text), options)
    if not vertices.arguments or not is_count(vertices.arguments[0]):
        raise SpaceError(f"line {vertices.line}: *Vertices needs the number of vertices after it")
    numbers = numbers_as_names(int(vertices.arguments[0]))
    labels, count = list(numbers), len(numbers)
    for line, words in vertices.rows:
        labels[position(words[0], count, line)] = words[1] if len(words) > 1 else words[0]
    edges = []
    for section in sections:
        directed = section.name.startswith("arcs")
        if section.name == "matrix":
            edges += _matrix_edges(section, count, vertices.arguments[1:2])
        elif section.name in ("edges", "arcs"):
            edges += [_edge(words, count, line, directed) for line, words in section.rows]
        elif section.name in ("edgeslist", "arcslist"):
            for line, (source, *targets) in section.rows:
                edges += [_edge([source, target], count, line, directed) for target in targets]
        else:
            raise SpaceError(f"line {section.line}: *{section.name} is not a section of a Pajek network; remove it")
    if options.unweighted:
        edges = [edge._replace(weight=None) for edge in edges]
    if len(set(labels)) < count:
        return Graph(numbers, edges, ["the points are named by their numbers, since some labels repeat"])
    return Graph(labels, edges)


def _networks(text: str) -> list[list[_Section]]:
    """Each network of the file, as its *Vertices and the sections that follow."""
    networks: list[list[_Section]] = []
    section, aside = None, False
    for line, content in numbered_lines(text, ("%", "#")):
        words = [bare or quoted for quoted, bare in _WORD.findall(content)]
        if content.startswith("*"):
            section = _Section(words[0][1:].lower(), line, words[1:])
            if section.name in ("network", *_ABOUT_VERTICES):
                aside = section.name != "network"
            elif section.name == "vertices" and not aside:
                networks.append([section])
            elif not aside and networks:
                networks[-1].append(section)
        elif section is not None:
            section.rows.append((line, words))
    if not networks:
        raise SpaceError("a Pajek network needs a line `*Vertices N`, and this file has none")
    return networks


def _edge(words: list[str], count: int, line: int, directed: bool) -> Edge:
    if len(words) < 2:
        raise SpaceError(f"line {line}: an edge needs two ends")
    drawing = len(words) > 3 and len(words) % 2 == 0 and words[2].isalnum() and words[2][0].isalpha()  # `c Blue`
    weight = weight_on_line(words[2], line) if len(words) > 2 and not drawing else None
    return Edge(position(words[0], count, line), position(words[1], count, line), weight, line, directed)


def _matrix_edges(section: _Section, count: int, first_mode: list[str]) -> list[Edge]:
    """An adjacency matrix, in which 0 is no edge. In a two-mode network it has a row for each of the first mode."""
    offset = position(first_mode[0], count, section.line) + 1 if first_mode else 0
    height, width = offset or count, count - offset
    cells = [(line, word) for line, words in section.rows for word in words]
    if len(cells) != height * width:
        raise SpaceError(f"line {section.line}: the matrix has {len(cells)} entries, not {height} × {width}")
    values = {word: weight_on_line(word, line) for word, line in {word: line for line, word in cells}.items()}
    arcs = {
        (i // width, offset + i % width): (values[word], line) for i, (line, word) in enumerate(cells) if values[word]
    }
    return [
        Edge(u, v, weight, line, not offset and arcs.get((v, u), (0, 0))[0] != weight)
        for (u, v), (weight, line) in arcs.items()
    ]
