"""GraphML. Weights are taken from the text, so they stay exact whatever type the file declares."""

from dataclasses import dataclass, field
from xml.parsers import expat

from finite_spaces.errors import SpaceError
from finite_spaces.readers.graphs.attributes import Link, linked_graph
from finite_spaces.readers.options import Graph, Options, chosen_graph


@dataclass
class _Element:
    tag: str
    attributes: dict[str, str]
    line: int
    text: str = ""
    children: list["_Element"] = field(default_factory=list)

    def named(self, tag: str) -> list["_Element"]:
        return [child for child in self.children if child.tag == tag]

    def required(self, name: str) -> str:
        if name not in self.attributes:
            raise SpaceError(f"line {self.line}: this <{self.tag}> has no {name}; add it")
        return self.attributes[name].strip()


def read_graphml(text: str, options: Options) -> Graph:
    root = _parsed(text)
    if root.tag != "graphml":
        raise SpaceError(f"this is XML with the root <{root.tag}>, not GraphML; export the graph as GraphML")
    keys = [key for key in root.named("key") if key.attributes.get("for", "all") in ("edge", "all")]
    names = {key.required("id"): key.attributes.get("attr.name", key.required("id")) for key in keys}
    defaults = {names[key.required("id")]: default.text for key in keys for default in key.named("default")}
    ids, links = [], []
    graphs = [chosen_graph(root.named("graph"), options)]
    for graph in graphs:
        if hyperedges := graph.named("hyperedge"):
            raise SpaceError(f"line {hyperedges[0].line}: a hyperedge has no length; replace it with edges")
        for node in graph.named("node"):
            ids.append(node.required("id"))
            graphs += node.named("graph")
        for edge in graph.named("edge"):
            data = {names.get(key := item.required("key"), key): item.text for item in edge.named("data")}
            direction = edge.attributes.get("directed", graph.attributes.get("edgedefault", ""))
            directed = direction.strip().lower() in ("true", "1", "directed")
            links.append(Link(edge.required("source"), edge.required("target"), defaults | data, edge.line, directed))
    return linked_graph(ids, links, options)


def _parsed(text: str) -> _Element:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    open_elements = [_Element("", {}, 0)]
    margin = text[: len(text) - len(text.lstrip())].count("\n")

    def start(tag: str, attributes: dict[str, str]) -> None:
        element = _Element(tag.rpartition(":")[2].lower(), attributes, parser.CurrentLineNumber + margin)
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def characters(data: str) -> None:
        if open_elements[-1].tag in ("data", "default"):
            open_elements[-1].text += data

    def entity(*_: object) -> None:
        raise SpaceError(f"line {parser.CurrentLineNumber + margin}: XML entities are not expanded; write them out")

    parser.StartElementHandler, parser.CharacterDataHandler, parser.EntityDeclHandler = start, characters, entity
    parser.EndElementHandler = lambda _: open_elements.pop()
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        raise SpaceError(f"line {error.lineno + margin}: the XML is broken: {expat.ErrorString(error.code)}") from None
    return open_elements[0].children[0]
