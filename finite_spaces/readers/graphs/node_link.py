"""Node-link JSON, as networkx and D3 write it."""

import json
from typing import Any

from finite_spaces.errors import SpaceError
from finite_spaces.readers.graphs.attributes import Link, linked_graph
from finite_spaces.readers.options import Graph, Options


def read_node_link(text: str, options: Options) -> Graph:
    try:
        data = json.loads(text, parse_float=str, parse_int=str, parse_constant=str)
    except json.JSONDecodeError as error:
        raise SpaceError(f"line {error.lineno}: the JSON is broken: {error.msg}") from None
    except RecursionError:
        raise SpaceError("the JSON is nested too deeply to be a graph") from None
    if isinstance(data, dict) and "adjacency" in data:
        data["links"] = _adjacent(data)
    keys = [key for key in ("links", "edges") if isinstance(data, dict) and key in data]
    if len(keys) != 1 or not isinstance(data[keys[0]], list) or not isinstance(data.get("nodes"), list):
        raise SpaceError('this JSON is not a node-link graph, which has a list "nodes" and one list "links" or "edges"')
    nodes = [node if isinstance(node, dict) else {"id": node} for node in data["nodes"]]
    directed = data.get("directed") not in (None, False, "0", "false")
    links = []
    for number, link in enumerate(data[keys[0]], 1):
        ends = ("from", "to") if isinstance(link, dict) and "source" not in link else ("source", "target")
        if not isinstance(link, dict) or any(link.get(end) is None for end in ends):
            raise SpaceError(f'entry {number} of "{keys[0]}" needs a "source" and a "target"; add them')
        attributes = {key: _text(value) for key, value in link.items() if key not in ends and value is not None}
        links.append(Link(_text(link[ends[0]]), _text(link[ends[1]]), attributes, 0, directed))
    ids = [_text(node.get("id", node.get("name", i))) for i, node in enumerate(nodes)]
    positions = [str(i) for i in range(len(nodes))]
    used = {end for link in links for end in link[:2]}
    if used.isdisjoint(ids) and used <= set(positions):  # older files refer to nodes by position
        return linked_graph(positions, links, options, ids)
    return linked_graph(ids, links, options)


def _adjacent(data: dict[str, Any]) -> list[Any]:
    """The links of networkx's `adjacency_data`, which lists each node's neighbours."""
    try:
        pairs = zip(data["nodes"], data["adjacency"], strict=True)
        return [{**link, "source": node["id"], "target": link["id"]} for node, links in pairs for link in links]
    except (KeyError, TypeError, ValueError):
        raise SpaceError('"adjacency" needs a list of neighbours for each of the "nodes", each with an "id"') from None


def _text(value: Any) -> str:
    if isinstance(value, list):
        return f"({', '.join(map(str, value))})"
    return str(value).strip()
