"""GML, the Graph Modelling Language: nested lists of keys and values."""

import html
import re
from dataclasses import dataclass, field

from finite_spaces.errors import SpaceError
from finite_spaces.readers.graphs.attributes import Link, linked_graph
from finite_spaces.readers.options import Graph, Options, chosen_graph

_TOKEN = re.compile(r'#.*|"[^"]*"|[\[\]"]|[^\s\[\]"]+|\n')


@dataclass
class _Block:
    key: str
    line: int
    values: dict[str, str] = field(default_factory=dict)
    blocks: list["_Block"] = field(default_factory=list)

    def named(self, key: str) -> list["_Block"]:
        return [block for block in self.blocks if block.key == key]

    def take(self, key: str) -> str:
        if key not in self.values:
            raise SpaceError(f"line {self.line}: this {self.key} has no {key}; add it")
        return self.values.pop(key)


def read_gml(text: str, options: Options) -> Graph:
    graph = chosen_graph(_parsed(text).named("graph"), options)
    directed = graph.values.get("directed", "0").lower() not in ("0", "false")
    nodes = graph.named("node")
    links = [
        Link(edge.take("source"), edge.take("target"), edge.values, edge.line, directed) for edge in graph.named("edge")
    ]
    labels = [node.values.get("label", node.values.get("name", "")) for node in nodes]
    return linked_graph([node.take("id") for node in nodes], links, options, labels)


def _parsed(text: str) -> _Block:
    open_blocks = [_Block("file", 1)]
    line, key = 1, None
    for match in _TOKEN.finditer(text):
        token = match[0]
        line += token.count("\n")
        if token == "\n" or token.startswith("#"):
            continue
        if token == '"':
            raise SpaceError(f"line {line}: a quote opens here and is not closed; close it")
        if key is None and token == "]" and len(open_blocks) > 1:
            open_blocks.pop()
        elif key is None and re.fullmatch(r"[^\W\d][\w.-]*", token):
            key = token.lower()
        elif key is None or token == "]":
            raise SpaceError(f"line {line}: expected a GML {'key' if key is None else 'value'}, not {token:.40}")
        elif token == "[":
            open_blocks[-1].blocks.append(block := _Block(key, line))
            open_blocks.append(block)
            key = None
        else:
            open_blocks[-1].values[key] = html.unescape(token.strip('"'))
            key = None
    if len(open_blocks) > 1:
        raise SpaceError(
            f"line {open_blocks[-1].line}: this {open_blocks[-1].key} is not closed; is the file cut short?"
        )
    return open_blocks[0]
