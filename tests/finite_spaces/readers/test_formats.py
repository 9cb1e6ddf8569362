"""Each format is read whole and exactly, or refused with its true cause and the flag that resolves it."""

import gzip
import json
import tracemalloc
from fractions import Fraction
from random import Random

import networkx as nx
import numpy as np
import pytest

from finite_spaces import FiniteSpace, SpaceError, read_space


@pytest.fixture
def read(tmp_path):
    def read(content, name="space.txt", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_space(tmp_path / name, **options)

    return read


def graphml(edges, default="undirected", key=""):
    return (
        f'<?xml version="1.0"?><graphml><key id="d0" for="edge" attr.name="weight" attr.type="double">{key}</key>'
        f'<graph edgedefault="{default}"><node id="a"/><node id="b"/><node id="c"/>\n{edges}</graph></graphml>'
    )


AB = '<edge source="a" target="b"><data key="d0">0.1</data></edge>'
BC = '<edge source="b" target="c"><data key="d0">1/3</data></edge>'
GML_NODES = 'node [ id 1 label "a" ] node [ id 2 label "b" ] node [ id 3 label "c" graphics [ x 1 ] ]\n'
NODES = '"nodes": [{"id": "a"}, {"id": "b"}, {"id": "c"}]'

# The path a - b - c, or 1 - 2 - 3, with lengths 1/10 and 1/3.
PATHS = {
    "graphml": graphml(AB + BC),
    "graphml default": graphml('<edge source="a" target="b"/>' + BC, key="<default>1e-1</default>"),
    "gml": f'Creator "x"\ngraph [ {GML_NODES} edge [ source 1 target 2 value 0.1 ] '
    "edge [ source 2 target 3 value 1/3 ] ]",
    "pajek": '% c\n*Vertices 3\n1 "a" 0.1 0.2\n2 b\n3 "c"\n*Arcs\n*Edges\n'
    "1 2 0.1 c Blue\n2 3 1/3\n*Partition p\n*Vertices 3\n1\n1\n2\n",
    "pajek matrix": "*Network n\n*Vertices 3\n*Matrix\n0 0.1 0\n0.1 0 1/3\n0 1/3 0\n",
    "json": f'{{{NODES}, "edges": [{{"source": "a", "target": "b", "weight": 0.1}}, '
    f'{{"source": "b", "target": "c", "weight": "1/3"}}]}}',
    "json by position": '{"nodes": [{"name": "a"}, {"name": "b"}, {"name": "c"}], '
    '"links": [{"source": 0, "target": 1, "value": 1e-1}, {"source": 1, "target": 2, "value": "1/3"}]}',
    "dimacs": "c a comment\np edge 3 4\ne 1 2 0.1\ne 2 1 0.1\ne 2 3 1/3\ne 3 2 1/3\n",
    "dimacs arcs": "p sp 3 4\na 1 2 0.1\na 2 1 0.1\na 2 3 1/3\na 3 2 1/3\n",
    "phylip": "  3\na  0 0.1 13/30\nb  0.1 0 1/3\nc  13/30 1/3 0\n",
    "phylip lower, wrapped": "3\na\nb 0.1\nc 13/30\n  1/3\n",
    "phylip upper": "3\na 0.1 13/30\nb 1/3\nc\n",
    "phylip, ten characters": "3\nHomo sapie0 0.1 13/30\nPan 2     0.1 0 1/3\nGorilla   13/30 1/3 0\n",
    "networkx": "a b {'weight': np.float64(0.1), 'colour': 'red'}\nb c {'weight': Fraction(1, 3)}\n",
    "parallel edges and a loop": "from,to,weight\na,b,5\nb,a,0.1\na,b,7\nb,c,1/3\nc,c,0\n",
    "gephi": "Source,Target,Type,Id,Label,Weight\na,b,Undirected,0,,0.1\nb,c,Undirected,1,,1/3\n",
    "pandas": ",weight,source,target\n0,0.1,a,b\n1,1/3,b,c\n",
    "header as a comment": "# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\tLength\n1\t2\t0.1\n2\t3\t1/3\n",
    "names through floats": "source target weight\n1.0 2.0 1.000e-01\n2 3 1/3\n",
    "hashtags": "source,target,weight\n#a,#b,0.1\n#b,#c,1/3\n",
    "units": "from;to;length\n;;(km)\na;b;0,1\nb;c;1/3\n",
    "aligned with tabs": "a\t\tb\t0.1\nb\tc\t\t\t1/3\n",
    "R's dist": "      a   b\nb   0.1\nc 13/30 1/3\n",
    "columns in another order": "c,a,b,town\n13/30,0,0.1,a\n1/3,0.1,0,b\n0,13/30,1/3,c\n",
    "remarks": ",a,b,c,note\na,0,0.1,13/30,ok\nb,0.1,0,1/3,ok\nc,13/30,1/3,0,\n",
    "a triangle of zeros": "0,0.1,13/30\n0,0,1/3\n0,0,0\n",
    "a count above": "3\n0 0.1 13/30\n0.1 0 1/3\n13/30 1/3 0\n",
}


@pytest.mark.parametrize("name", PATHS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_numbers_are_exact_in_every_format(read, name, encoding):
    space = read(PATHS[name].replace("\n", "\r\n").encode(encoding))
    a, b, c = space.points
    assert [space.distance(a, b), space.distance(b, c)] == [Fraction(1, 10), Fraction(1, 3)]
    assert space.diameter == Fraction(13, 30)


def _write_json(graph, path):
    path.write_text(json.dumps(nx.node_link_data(graph)))


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("write", [nx.write_graphml, nx.write_gml, nx.write_pajek, nx.write_edgelist, _write_json])
def test_what_networkx_writes(tmp_path, write):
    graph = nx.relabel_nodes(nx.connected_watts_strogatz_graph(30, 4, 0.3, seed=1), lambda i: f"é{i}")
    for i, edge in enumerate(graph.edges):
        graph.edges[edge]["weight"] = Random(i).random()
    write(graph, tmp_path / "graph")
    space, expected = read_space(tmp_path / "graph"), FiniteSpace.from_graph(graph)
    assert all(space.distance(x, y) == expected.distance(x, y) for x in graph for y in graph)


@pytest.mark.parametrize("count", [1, 2, 9, 70])
@pytest.mark.parametrize("encode", [nx.to_graph6_bytes, nx.to_sparse6_bytes])
def test_graph6(read, count, encode):
    graph = nx.compose(nx.path_graph(count), nx.gnp_random_graph(count, 0.1, seed=count))
    assert (read(encode(graph)).matrix == nx.floyd_warshall_numpy(graph)).all()


def test_pajek_lists_lose_no_edge(read):
    space = read("*Vertices 4\n*Edgeslist\n1 2 3 4\n2 3\n")
    assert sorted(space.to_graph().edges) == [("1", "2"), ("1", "3"), ("1", "4"), ("2", "3")]


def test_in_orlib_the_last_parallel_edge_counts(read):
    text = "3 3 1\n1 2 1\n2 3 1\n2 1 5\n"
    assert read(text, format="orlib").diameter == 6
    assert read(text, format="edges").diameter == 2


def test_pace_and_gzip(read):
    assert read(gzip.compress(b"p ds 3 2\n1 2\nc between\n2 3\n"), "graph.gr.gz").diameter == 2


def test_accents_in_either_encoding_and_either_form(read):
    assert read("from,to\nBâle,x\ny,Ba\u0302le\n").points == read("from,to\nBâle,x\ny,Bâle\n".encode("cp1252")).points


@pytest.mark.parametrize(
    ("text", "metric", "names", "diameter"),
    [
        ("id,x,y\n7,0,0\n9,3,4\n", "l2", ("7", "9"), 5),
        (",0,1\n0,0,0\n1,3,4\n", "linf", ("0", "1"), 4),
        ('"x" "y"\n"a" 0 0\n"b" 3 4\n', "l1", ("a", "b"), 7),
        ("length,width,species\n0,0,rose\n3,4,rose\n", "l2", ("0", "1"), 5),
        ("0011\n0101\n1100\n", "hamming", ("0011", "0101", "1100"), 4),
        ("name,sequence\np,ACGT\nq,ACCA\n", "hamming", ("p", "q"), 2),
        ("colour,size\nred,big\nred,small\nblue,big\n", "hamming", ("0", "1", "2"), 2),
        ("0,0,1\n1,0,1.0\n", "hamming", ("0", "1"), 1),
        ("a,b,c\nb,b,a\nc,b,c\n", "hamming", ("0", "1", "2"), 2),
    ],
)
def test_points(read, text, metric, names, diameter):
    space = read(text, metric=metric)
    assert (space.points, space.diameter) == (names, diameter)


RESOLVED = [
    ("1,2,3\n2,3,4\n", "--format edges", {"format": "edges"}, 7),
    ("0 0\n3 4\n6 8\n", "--format points", {"metric": "l2"}, 10),
    ("x,y\n0,0\n3,4\n", "--metric", {"metric": "l1"}, 7),
    ("from,to,weight\na,b,2\nb,c,\n", "line 3: the edge b – c has no weight.*--unweighted", {"unweighted": True}, 2),
    ("a b\nb c 2\nc d 3\n", "line 1: the edge a – b has no weight", {"unweighted": True}, 3),
    ("from,to,weight\na,b,2\nb,c,0\n", "line 3.*zero.*--merge-duplicates", {"merge_duplicates": True}, 2),
    ("from,to,weight\na,b,-2\n", "line 2: the edge a – b has the negative", {"unweighted": True}, 1),
    ("from,to\na,b\nb,c\nx,y\n", "2 components.*a to x.*--largest-component", {"largest_component": True}, 2),
    ("0,1,2\n3,0,2\n2,2,0\n", r"d\(0, 1\) = 1 but d\(1, 0\) = 3.*--undirected", {"undirected": True}, 2),
    (",a,b,c\na,0,1,5\nb,1,0,1\nc,5,1,0\n", r"d\(a, c\) = 5.*d\(a, b\).*--closure", {"closure": True}, 2),
    ("name,x\na,1\nb,1\nc,3\n", "a and b.*--merge-duplicates", {"merge_duplicates": True, "metric": "l1"}, 2),
    (graphml(AB + BC, "directed"), "line 2.*directed.*--undirected", {"undirected": True}, Fraction(13, 30)),
    ("*Vertices 2\n*Arcs\n1 2 3\n", "line 3.*directed", {"undirected": True}, 3),
    ("A_\nBg\n", "2 graphs.*--graph", {"graph": 2}, 2),
    ('from,to,weight\na,b,"1,250"\n', "line 2, column 3.*--decimal", {"decimal": "point"}, 1250),
    ("from;to;weight\na;b;1.250\n", "two ways.*--decimal", {"decimal": "point"}, Fraction(5, 4)),
    ("from,to,km,hours\na,b,5,2\n", "km, hours.*--weight", {"weight": "hours"}, 2),
    ("distance,shop,tract,demand\n2,s,t,9\n3,s,u,9\n", "--columns",
     {"format": "edges", "columns": "shop,tract,distance"}, 5),
    ("0,1,0,0,0\n1,0,1,0,0\n0,1,0,1,0\n0,0,1,0,1\n0,0,0,1,0\n", "--format adjacency", {"format": "adjacency"}, 4),
]  # fmt: skip


@pytest.mark.parametrize(("text", "message", "options", "diameter"), RESOLVED)
def test_a_refusal_names_the_flag_that_resolves_it(read, text, message, options, diameter):
    with pytest.raises(SpaceError, match=message):
        read(text, metric=options.get("metric") if len(options) > 1 else None)
    assert read(text, **options).diameter == diameter


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("PK\x03\x04", "save the sheet as CSV"),
        ("from,to,weight\n", "no edge"),
        ("from,to,weight\na,b,0,5\n", "line 2: this row has 4 cells"),
        ("a,b,n/a\nb,c,1\nc,d,2\n", "line 1, column 3: 'n/a' is not a number"),
        ('from,to,weight\n"a,b,1\nb,c,2\n', "line 2: a quote"),
        ("from,to,weight\na,b,1e999999999\n", "line 2.*digits"),
        ("from,to,weight\na,b,1\nTotal,,1\n", "line 3.*totals"),
        (",a,b,c\na,0,1,1\nb,1,0,\nc,1,1,0\n", "line 3: the distance from b to c is missing"),
        (",a,b,c,d\na,0,1,1,1\nb,1,0,1,1\nc,1,1,0,1\n", "not square"),
        (",a,b,c\na,0,1,1\nx,1,0,1\nc,1,1,0\n", "line 3: this row is x, but its column is b"),
        (",a,b\na,1,2\nb,2,0\n", "diagonal"),
        ("p edge 3 5\ne 1 2\ne 2 3\n", "5 edges are announced but 2"),
        ("p edge 2 1\ne 1 3\n", "line 2: 3 is not a point"),
        ("4\na 0 1\nb 1 0\n", "4 points are announced"),
        (graphml(AB + '<edge source="a" target="z"/>'), "z, which is not a node"),
        (graphml(AB)[:-12], "XML is broken"),
        ('<!DOCTYPE g [<!ENTITY a "b">]><graphml/>', "entities"),
        ("graph [\nnode [ id 1\n", "line 2: this node is not closed"),
        ('{"a": 1}', "not a node-link graph"),
    ],
)
def test_a_refusal_names_the_file_the_place_and_the_cause(read, text, message):
    with pytest.raises(SpaceError, match=f"space.txt.*{message}"):
        read(text)


def test_every_choice_is_noted(read):
    notes = read("Roads\nfrom,to,km\nAyr,Elgin,5\nElgin,Ayr,4\nELGIN,Ayr,1\n").notes
    for choice in ("line 1 for a title", "km as the length", "Elgin and ELGIN", "the lightest"):
        assert any(choice in note for note in notes)


@pytest.mark.parametrize(
    "text",
    [
        "p ds 900000000 0\n",
        "*Vertices 900000000\n",
        "900000000\na 0\n",
        "from,to\n" + "".join(f"{i},{i + 1}\n" for i in range(12_000)),
    ],
    ids=["pace", "pajek", "phylip", "edges"],
)
def test_too_many_points_are_refused_before_the_memory_is_taken(read, text):
    tracemalloc.start()
    try:
        with pytest.raises(SpaceError, match="the limit is 12,000"):
            read(text)
        assert tracemalloc.get_traced_memory()[1] < 30e6
    finally:
        tracemalloc.stop()


def test_damaged_files_never_crash_a_reader(read):
    random = Random(0)
    texts = [*PATHS.values(), *(case[0] for case in RESOLVED), ":Fa@x^\n"]
    pieces = ["", "", "\n", ",", " ", '"', "0", "-", "#", "*", "\t", "[", "~", "e"]
    formats = [None] * 8 + ["edges", "matrix", "adjacency", "points", "phylip", "orlib", "graph6", "pajek", "dimacs"]
    outcomes = set()
    for _ in range(1500):
        text, format = random.choice(texts), random.choice(formats)
        for _ in range(random.randrange(4)):
            at = random.randrange(len(text) + 1)
            text = text[:at] + random.choice(pieces) + text[at + random.choice([0, 1, 1, 5, 30]) :]
        try:
            space = read(text, format=format, metric=random.choice(["l2", "hamming"]) if format == "points" else None)
            outcomes.add(bool(np.array_equal(space.matrix, space.matrix.T)))
        except SpaceError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}
