import gzip
import io
import sys
from fractions import Fraction

import networkx as nx
import pytest

from finite_spaces import FiniteSpace, SpaceError
from finite_spaces.enumeration.listed import list_spaces, read_spaces

GRAPHS = [nx.petersen_graph(), nx.path_graph(4), nx.empty_graph(4), nx.cycle_graph(4), nx.path_graph(70)]
GRAPH6 = b"".join(nx.to_graph6_bytes(graph, header=False) for graph in GRAPHS)


def distances(family):
    stacks = [block.stack() for size in family.sizes() for block in family.blocks(size, 2)]
    return [[list(row) for row in stack.distances(place)] for stack in stacks for place in range(len(stack))]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("all.g6", GRAPH6),
        ("all.txt", GRAPH6),
        ("all.g6", b"\xef\xbb\xbf>>graph6<<" + GRAPH6.replace(b"\n", b" \r\n\r\n")),
        ("all.g6.gz", gzip.compress(GRAPH6)),
        ("all.s6", b"".join(map(nx.to_sparse6_bytes, GRAPHS))),
        ("-", b">A geng -cd1D3 n=4 e=3-6\n" + GRAPH6 + b">Z 6 graphs generated in 0.00 sec\n"),
    ],
    ids=range(6),
)
def test_connected_graphs_are_read_smallest_first(tmp_path, monkeypatch, name, content):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    (tmp_path / name).write_bytes(content if name != "-" else b"")
    expected = [nx.floyd_warshall_numpy(GRAPHS[place]).tolist() for place in (1, 3, 0, 4)]
    assert distances(read_spaces(name, lambda: None)) == expected


def test_a_folder_may_mix_json_lists_and_single_spaces(tmp_path):
    (tmp_path / "many.json").write_text('[[[0, 0.1], [0.1, 0]], [[0, "1/3"], ["1/3", 0]]]')
    (tmp_path / "one.csv").write_text("source,target,weight\na,b,2\n")
    found = [matrix[0][1] for matrix in distances(read_spaces(tmp_path, lambda: None))]
    assert found == [Fraction(1, 10), Fraction(1, 3), 2]


@pytest.mark.parametrize("line", [b"C", b"C~~", b"hello world", b"\xff\xfe", b":", b"~"])
def test_a_bad_line_is_named(tmp_path, line):
    (tmp_path / "bad.g6").write_bytes(b"C~\n" + line + b"\n")
    with pytest.raises(SpaceError, match="line 2: not graph6"):
        read_spaces(tmp_path / "bad.g6", lambda: None)


def test_a_list_names_the_space_that_is_wrong():
    with pytest.raises(SpaceError, match="space 2 of the list"):
        list_spaces([nx.path_graph(2), nx.empty_graph(2)], lambda: None)
    with pytest.raises(SpaceError, match="rational distances"):
        list_spaces([FiniteSpace.from_points([[0, 0], [1, 1]])], lambda: None)
