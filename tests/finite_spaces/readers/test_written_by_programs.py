"""What pandas, R, SciPy, PHYLIP and networkx write is read as the space that was saved, or with a warning."""

import io
import json
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
import scipy.io
from scipy.spatial.distance import cdist, pdist, squareform

from finite_spaces import SpaceError, read_space

POINTS = [(10, 10), (11, 10), (10, 13), (14, 12)]
MATRIX = squareform(pdist(POINTS, "cityblock")).astype(int).tolist()
EDGES = [(i + 1, j + 1, MATRIX[i][j]) for i in range(4) for j in range(i + 1, 4)]


@pytest.fixture
def read(tmp_path):
    def read(content, name="space.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_space(tmp_path / name, **options)

    return read


def distances(space):
    return [[space.distance(x, y) for y in space.points] for x in space.points]


def table(header, row, values):
    """`row` is a pattern, where {i} counts from 0, {n} from 1, {a} is a letter, and {0}, {1}, ... are the values."""
    rows = [row.format(*each, i=i, n=i + 1, a="abcdef"[i]) for i, each in enumerate(values)]
    return "\n".join([header, *rows]) + "\n"


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("0,1", "{0},{1}"),
        ("0,1", "{0}.0,{1}.0"),
        (",0,1", "{i},{0},{1}"),
        ("0,1,target", "{0},{1},{i}"),
        (",0,1,label", "{i},{0},{1},yes"),
        (",id,x,y", "{i},10{i},{0},{1}"),
        (",name,x,y", "{i},{a},{0},{1}"),
        (",index,x,y", "{i},{n},{0},{1}"),
        (",level_0,index,x,y", "{i},{i},{n},{0},{1}"),
        (",Unnamed: 0,x,y", "{i},{i},{0},{1}"),
        (",Unnamed: 0,0,1", "{i},{a},{0},{1}"),
        ("Unnamed: 0,0,1", "{i},{0},{1}"),
        ("Unnamed: 0.1,Unnamed: 0,x,y", "{i},{i},{0},{1}"),
        (",Unnamed: 0.1,Unnamed: 0,x,y", "{i},{i},{i},{0},{1}"),
        ("|    |   x |   y |\n|---:|----:|----:|", "|  {i} |  {0} |  {1} |"),
        ('"","V1","V2"', '"{n}",{0},{1}'),
        (",v1,v2\n-,-,-", "{n},{0},{1}"),
        ('"V1","V2"', "{0},{1}"),
        ('"";"V1";"V2"', '"{n}";{0},0;{1}'),
        ('"V1" "V2"', '"{n}" {0} {1}'),
        ('"x"\t"y"', '"{a}"\t{0}\t{1}'),
        ('"x","y"', '"{n}",{0},{1}'),
        ("V1\tV2", "{n}\t{0}\t{1}"),
        ('"","X","x","y"', '"{n}",{n},{0},{1}'),
        ('"","X.1","X","V1","V2"', '"{n}",{n},{n},{0},{1}'),
        ('"X","x","y"', "{n},{0},{1}"),
        ("...1,x,y", "{n},{0},{1}"),
        ("# x y", "{0:.18e} {1:.18e}"),
    ],
)
def test_points(read, header, row):
    assert distances(read(table(header, row, POINTS), metric="l1")) == MATRIX


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("0,1,2,3", "{0},{1},{2},{3}"),
        (",0,1,2,3", "{i},{0},{1},{2},{3}"),
        (",0,1,2,3", "{a},{0},{1},{2},{3}"),
        (",Unnamed: 0,0,1,2,3", "{i},{i},{0},{1},{2},{3}"),
        (",Unnamed: 0,a,b,c,d", "{i},{a},{0},{1},{2},{3}"),
        ("Unnamed: 0,0,1,2,3", "{i},{0},{1},{2},{3}"),
        ('"","V1","V2","V3","V4"', '"{n}",{0},{1},{2},{3}'),
        ('"V1","V2","V3","V4"', "{0},{1},{2},{3}"),
        ('"V1" "V2" "V3" "V4"', '"{n}" {0} {1} {2} {3}'),
        ('"1" "2" "3" "4"', '"{n}" {0} {1} {2} {3}'),
        ('"1","2","3","4"', '"{n}",{0},{1},{2},{3}'),
        ('"1","2","3","4"', "{0},{1},{2},{3}"),
        ('"","X","X1","X2","X3","X4"', '"{n}",{n},{0},{1},{2},{3}'),
        ('"","X","a","b","c","d"', '"{n}","{a}",{0},{1},{2},{3}'),
        ("    4", "Sample {n}  {0:.4f} {1:.4f} {2:.4f} {3:.4f}"),
    ],
)
def test_matrices(read, header, row):
    assert distances(read(table(header, row, MATRIX), "outfile")) == MATRIX


@pytest.mark.parametrize(
    ("header", "row", "options"),
    [
        (",source,target,weight", "{i},{0},{1},{2}", {}),
        (",Unnamed: 0,source,target,km", "{i},{i},{0},{1},{2}", {}),
        ("0,1,2", "p{0},p{1},{2}", {}),
        (",0,1,2", "{i},p{0},p{1},{2}", {}),
        (",0,1,2", "{i},{0},{1},{2}", {"format": "edges"}),
        ("0,1,2", "{0},{1},{2}.0", {"format": "edges"}),
        ("0,1,2", "{0},{1},{2}", {"format": "edges", "header": True}),
        ("level_0,level_1,0", "p{0},p{1},{2}", {}),
        (",,0", "p{0},p{1},{2}", {}),
        ('"","V1","V2","V3"', '"{n}",{0},{1},{2}', {}),
        ('"from" "to" "weight"', '"{n}" {0} {1} {2}', {}),
        ('"","Var1","Var2","value"', '"{n}","p{0}","p{1}",{2}', {}),
        ('"","X","from","to","km"', '"{n}",{n},{0},{1},{2}', {}),
    ],
)
def test_edges(read, header, row, options):
    assert distances(read(table(header, row, EDGES), **options)) == MATRIX


@pytest.mark.parametrize(
    ("content", "points", "flag", "mended"),
    [
        ("0\n16\n27\n20\n", 4, "--header", 3),
        ("0,1\n10,10\n11,10\n10,12\n", 3, "--no-header", 4),
        ("0,1\n2,3\n1,0\n4,4\n", 4, "--header", 3),
    ],
)
def test_a_first_row_that_may_be_either_is_noted_with_a_flag_that_works(read, content, points, flag, mended):
    space = read(content, metric="l1")
    assert len(space) == points and flag in space.notes[0]
    space = read(content, metric="l1", header=flag == "--header")
    assert (len(space), space.notes) == (mended, ())


def test_one_column_beside_its_row_names(read):
    assert read(",x\n0,16\n1,27\n2,20\n", metric="l1").diameter == 11


def test_row_numbers_with_no_header_are_noted(read):
    content = table("", "{i},{0},{1}", POINTS)
    assert "counts the rows" in read(content, metric="l1").notes[0]
    assert distances(read(content, metric="l1", columns="2-3")) == MATRIX
    with pytest.raises(SpaceError, match="from 1 to 3"):
        read(content, metric="l1", columns="2-4")


def test_what_only_looks_like_row_names_or_a_range_is_data(read):
    assert read('"","X","Y"\n"1",1,5\n"2",2,7\n"3",3,7\n', metric="l1").diameter == 4
    assert read(",X,y\n0,1,5\n1,2,7\n2,3,7\n", metric="l1").diameter == 4
    assert read(",Unnamed: 0,x,y\n0,0,1,5\n1,1,2,7\n2,2,3,7\n", metric="l1", columns="3,4").diameter == 4
    assert read("1-2,b\n1,5\n4,9\n", metric="l1", columns="1-2").diameter == 3


@pytest.mark.parametrize("part", [lambda i: slice(i), lambda i: slice(i + 1), lambda i: slice(i + 1, 4)])
@pytest.mark.parametrize("name", ["Sample {}", "Taxon {} b", "{}", "Sequence0{}"])
def test_phylip_names_of_ten_columns(read, name, part):
    rows = [f"{name.format(i + 1):10}" + " ".join(f"{d:.1f}" for d in row[part(i)]) for i, row in enumerate(MATRIX)]
    space = read("\n".join(["    4", *rows]), "d.phy")
    assert (space.points[1], distances(space)) == (name.format(2), MATRIX)


@pytest.mark.parametrize("separator", ["\n", ",", " "])
def test_the_condensed_distances_of_pdist(read, separator):
    content = separator.join(f"{d:.18e}" for d in pdist(POINTS, "cityblock"))
    with pytest.raises(SpaceError, match=r"pdist \(--format matrix"):
        read(content)
    assert distances(read(content, format="matrix")) == MATRIX


@pytest.mark.parametrize("kind", [np.array, scipy.sparse.coo_array, lambda m: scipy.sparse.triu(np.array(m))])
@pytest.mark.parametrize("symmetry", [None, "general"])
def test_matrix_market(read, kind, symmetry):
    scipy.io.mmwrite(stream := io.BytesIO(), kind(MATRIX), symmetry=symmetry)
    assert distances(read(stream.getvalue(), "d.mtx")) == MATRIX


@pytest.mark.parametrize(
    ("matrix", "digits", "flag"),
    [
        (cdist(line := [(0, 0), (1, 1), (4, 4)], line), "%.17g", "closure"),
        (cdist(line := [(0, 0), (1, 1), (2, 2)], line), "%.2f", "closure"),
        (np.array(MATRIX) + 2.2e-16 * np.eye(4), "%.17g", "closure"),
        (np.array(MATRIX) * (1 + 2e-15 * np.tri(4)), "%.17g", "undirected"),
    ],
)
def test_a_rounding_error_is_called_one(read, matrix, digits, flag):
    np.savetxt(stream := io.StringIO(), matrix, digits, ",")
    with pytest.raises(SpaceError, match=f"rounding error.*--{flag}"):
        read(stream.getvalue())
    assert len(read(stream.getvalue(), **{flag: True})) == len(matrix)


def test_a_real_violation_is_not_called_a_rounding_error(read):
    with pytest.raises(SpaceError, match="inequality fails, since"):
        read("0,1.5,3.5\n1.5,0,1.5\n3.5,1.5,0\n")


def as_json(data):
    return lambda graph, path: path.write_text(json.dumps(data(graph)))


WRITERS = {
    "dictionaries": nx.write_edgelist,
    "dictionaries, tabs": lambda graph, path: nx.write_edgelist(graph, path, delimiter="\t"),
    "dictionaries, semicolons": lambda graph, path: nx.write_edgelist(graph, path, delimiter=";"),
    "weights": nx.write_weighted_edgelist,
    "weights, commas": lambda graph, path: nx.write_weighted_edgelist(graph, path, delimiter=","),
    "bare": lambda graph, path: nx.write_edgelist(graph, path, data=False),
    "bare adjacency list": nx.write_adjlist,
    "multiline": nx.write_multiline_adjlist,
    "adjacency JSON": as_json(nx.adjacency_data),
}


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("name", [lambda p: p, lambda p: (p, "a"), lambda p: f"n{p[0]}{p[1]}"])
def test_networkx(tmp_path, writer, name):
    graph = nx.relabel_nodes(nx.grid_2d_graph(2, 3), name)
    nx.set_edge_attributes(graph, 1.5, "weight")
    WRITERS[writer](graph, path := tmp_path / "graph.txt")
    space, length = read_space(path), 1 if writer.startswith("bare") else Fraction(3, 2)
    lengths = dict(nx.shortest_path_length(graph))
    assert sorted(map(sorted, distances(space))) == sorted(
        sorted(length * d for d in lengths[x].values()) for x in graph
    )
