"""Every layout of a table, saved in every way that people save one, gives the same space."""

from fractions import Fraction
from itertools import combinations
from random import Random

import pytest

from finite_spaces import read_space
from finite_spaces.literals import as_typed

NAMES = ["Zürich", "Genève", "Bâle", "Łódź", "Köln", "Malmö", "Åre"]


def entries(count, seed):
    """Distances between 10 and 20, which always make a metric."""
    random = Random(seed)
    upper = {pair: Fraction(random.randrange(41, 80), 4) for pair in combinations(range(count), 2)}
    return [[upper.get((min(i, j), max(i, j)), Fraction(0)) for j in range(count)] for i in range(count)]


def shaped(matrix, shape):
    keep = {
        "full": lambda i, j: True,
        "blank diagonal": lambda i, j: i != j,
        "lower": lambda i, j: j <= i,
        "strict lower": lambda i, j: j < i,
        "upper": lambda i, j: j >= i,
        "strict upper": lambda i, j: j > i,
    }[shape]
    return [[value if keep(i, j) else "" for j, value in enumerate(row)] for i, row in enumerate(matrix)]


def text_of(rows, separator=",", comma=False, quote=False):
    def cell(value):
        text = as_typed(value).replace(".", "," if comma else ".") if isinstance(value, Fraction) else value
        return f'"{text}"' if quote else text

    return "".join(separator.join(map(cell, row)) + "\n" for row in rows)


DIALECTS = {
    "clean": lambda rows: text_of(rows).encode(),
    "tabs": lambda rows: text_of(rows, "\t").encode(),
    "blanks": lambda rows: text_of(rows, "   ").encode(),
    "blanks, decimal commas": lambda rows: text_of(rows, " ", comma=True).encode(),
    "German Excel": lambda rows: text_of(rows, ";", comma=True).replace("\n", "\r\n").encode("utf-8-sig"),
    "Unicode text": lambda rows: text_of(rows, "\t", comma=True).replace("\n", "\r\n").encode("utf-16"),
    "quoted decimal commas": lambda rows: text_of(rows, comma=True, quote=True).encode(),
    "title": lambda rows: ("Road distances, 2024\n\n" + text_of(rows, ";", comma=True)).encode(),
    "padded title": lambda rows: text_of([["Survey", "", ""], ["", "", ""], *rows]).encode(),
    "title over blanks": lambda rows: (
        "Table 1: how far the towns are from one another\n" + text_of(rows, " ")
    ).encode(),
    "spaces and blank rows": lambda rows: text_of(rows, " , ").replace("\n", " \n\n").encode(),
    "comment and footnote": lambda rows: ("# from a map\n" + text_of(rows) + "\nSource: a survey\n").encode(),
    "sep line, old Mac": lambda rows: ("sep=|\n" + text_of(rows, "|")).replace("\n", "\r").encode(),
    "code fence": lambda rows: ("```csv\n" + text_of(rows) + "```\n").encode(),
    "margin": lambda rows: text_of([["", *row] for row in rows]).encode(),
}


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (tmp_path / "space.csv").write_bytes(content)
        return read_space(tmp_path / "space.csv", **options)

    return read


def distances(space, names):
    return [[space.distance(x, y) for y in names] for x in names]


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("shape", ["full", "blank diagonal", "lower", "strict lower", "upper", "strict upper"])
@pytest.mark.parametrize("naming", ["none", "header", "rows", "both", "corner", "numbers"])
def test_matrices(read, dialect, shape, naming):
    if "blanks" in dialect and (shape == "blank diagonal" or (naming == "numbers" and shape != "full")):
        return  # blanks cannot show which cells are empty
    for count in (4, 7):
        matrix = entries(count, seed=count)
        names = (
            [str(i + (naming == "numbers")) for i in range(count)] if naming in ("none", "numbers") else NAMES[:count]
        )
        rows = shaped(matrix, shape)
        if naming not in ("none", "header"):
            rows = [[name, *row] for name, row in zip(names, rows, strict=True)]
        if naming not in ("none", "rows"):
            rows.insert(0, {"header": [], "corner": ["Town"]}.get(naming, [""]) + names)
        space = read(DIALECTS[dialect](rows))
        assert list(space.points) == names
        assert distances(space, names) == matrix


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("header", ["source target weight", "FROM To Weight", "city1 city2 km", "a b minutes", ""])
@pytest.mark.parametrize("count", [2, 3, 5])
def test_edges(read, dialect, header, count):
    matrix = entries(count, seed=1)
    rows = [[NAMES[i], NAMES[j], matrix[i][j]] for i, j in combinations(range(count), 2)]
    space = read(DIALECTS[dialect]([header.split()] * bool(header) + rows))
    assert len(space) == count
    assert distances(space, NAMES[:count]) == matrix


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("header", ["Name X Y", "x y", "town east north", ""])
def test_points(read, dialect, header):
    coordinates = [[Fraction(1, 2), Fraction(-3)], [Fraction(5, 4), Fraction(2)], [Fraction(0), Fraction(1, 10)]]
    names = ["0", "1", "2"] if header == "x y" else NAMES[:3]
    rows = [row if header == "x y" else [name, *row] for name, row in zip(names, coordinates, strict=True)]
    space = read(DIALECTS[dialect]([header.split()] * bool(header) + rows), metric="l1")
    assert list(space.points) == names
    assert distances(space, names) == [[abs(a - c) + abs(b - d) for c, d in coordinates] for a, b in coordinates]
