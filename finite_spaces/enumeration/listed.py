"""A family that the user lists: a graph6 file or stream, other files of spaces, or objects in Python."""

import gzip
import hashlib
import json
import math
import re
import sys
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from finite_spaces.enumeration.stacks import Block, Stack, graph_metrics
from finite_spaces.errors import SpaceError
from finite_spaces.readers.graphs.graph6 import has_short_form
from finite_spaces.space import FiniteSpace

_GRAPH6 = re.compile(rb"[?-~]+")
_MARKS = re.compile(rb"^(\xef\xbb\xbf)?(>>(graph|sparse)6<<)?")
_SUFFIXES = (".g6", ".graph6", ".s6", ".sparse6")


@dataclass(frozen=True)
class PackedGraphs:
    """Graphs of one size, as the bits of their graph6 lines run together. Those that are not connected drop out."""

    size: int
    packed: bytes

    def contents(self) -> object:
        return self.packed

    def stack(self) -> Stack:
        sixes = np.frombuffer(self.packed, np.uint8).reshape(-1, _width(self.size)) - np.uint8(63)
        bits = np.unpackbits(sixes[:, :, None], axis=2)[:, :, 2:].reshape(len(sixes), -1)
        later, earlier = np.tril_indices(self.size, -1)
        adjacency = np.zeros((len(sixes), self.size, self.size), bool)
        adjacency[:, later, earlier] = adjacency[:, earlier, later] = bits[:, : len(later)]
        return Stack(graph_metrics(adjacency))


@dataclass
class Listed:
    """Spaces by their number of points. They are taken as listed: two that are isometric count twice."""

    name: str
    graphs: defaultdict[int, bytearray] = field(default_factory=lambda: defaultdict(bytearray))
    spaces: defaultdict[int, list[FiniteSpace]] = field(default_factory=lambda: defaultdict(list))

    def sizes(self) -> list[int]:
        return sorted({*self.graphs, *self.spaces})

    def estimate(self, size: int) -> int:
        return len(self.graphs.get(size, b"")) // _width(size) + len(self.spaces.get(size, ()))

    def blocks(self, size: int, spaces: int) -> Iterator[Block]:
        packed, step = self.graphs.get(size, bytearray()), spaces * _width(size)
        for start in range(0, len(packed), step):
            yield PackedGraphs(size, bytes(packed[start : start + step]))
        listed = self.spaces.get(size, [])
        for start in range(0, len(listed), spaces):
            some = tuple(listed[start : start + spaces])
            denominator = math.lcm(*(space.denominator for space in some))
            matrices = np.stack([space.matrix.astype(object) * (denominator // space.denominator) for space in some])
            yield Stack(matrices.astype(np.int64) if matrices.max() < 2**62 else matrices, denominator, some)

    def digest(self) -> str:
        """Changes whenever a space or their order does."""
        digest = hashlib.sha256()
        for size in self.sizes():
            digest.update(f" {size} ".encode() + self.graphs.get(size, b""))
            for space in self.spaces.get(size, ()):
                digest.update(repr((space.denominator, space.matrix.tolist())).encode())
        return digest.hexdigest()

    def add(self, where: str, item: Any) -> None:
        """Add a space, a networkx graph or a matrix."""
        try:
            if not isinstance(item, FiniteSpace):
                item = FiniteSpace.from_graph(item) if hasattr(item, "is_directed") else FiniteSpace.from_matrix(item)
        except SpaceError as error:
            raise SpaceError(f"{where}: {error}") from error
        if item.squared:
            raise SpaceError(f"{where}: a search needs rational distances; give them as a matrix or as edges")
        self.spaces[len(item)].append(item)

    def add_line(self, where: str, line: bytes) -> None:
        if has_short_form(line.decode("latin-1")):
            self.graphs[line[0] - 63] += line[1:] or b"?"
            return
        import networkx as nx

        try:
            if not _GRAPH6.fullmatch(line.removeprefix(b":")) or line.startswith(b":~~"):
                raise ValueError
            graph = nx.from_sparse6_bytes(line) if line.startswith(b":") else nx.from_graph6_bytes(line)
        except (nx.NetworkXError, ValueError, IndexError) as error:
            raise SpaceError(f"{where}: not graph6 or sparse6; give one graph a line, as geng writes them") from error
        if len(graph) and nx.is_connected(graph):
            self.add(where, graph)


def _width(size: int) -> int:
    """How many bytes a packed graph takes."""
    return max(1, (math.comb(size, 2) + 5) // 6)


def list_spaces(items: Iterable[Any], poll: Callable[[], object]) -> Listed:
    """The family of some spaces, networkx graphs or matrices. `poll` is called now and then, and may raise."""
    family = Listed("listed spaces")
    for number, item in enumerate(items, 1):
        poll()
        family.add(f"space {number} of the list", item)
    return family


def read_spaces(source: str | Path, poll: Callable[[], object]) -> Listed:
    """The family in a graph6 or sparse6 file, on standard input ("-"), in a folder, or in any file of a space."""
    if str(source) == "-":
        family = Listed("connected graphs on standard input")
        _add_lines(family, "standard input", sys.stdin.buffer, poll)
        return family
    path = Path(source)
    family = Listed(f"spaces in {path.name or path}")
    try:
        for file in sorted(path.glob("[!.]*")) if path.is_dir() else [path]:
            _add_file(family, file, poll)
    except (OSError, EOFError, zlib.error) as error:
        raise SpaceError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error
    if not family.spaces:
        family.name = f"connected graphs in {path.name or path}"
    return family


def _add_file(family: Listed, path: Path, poll: Callable[[], object]) -> None:
    from finite_spaces.readers.formats import read_space

    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as stream:
        head = next((line for line in stream if line.strip()), b"")
        first = _MARKS.sub(b"", head.strip())
        # A pipe has no name to go by, and cannot be opened twice.
        if path.name.lower().removesuffix(".gz").endswith(_SUFFIXES) or _is_graph6(first) or not path.is_file():
            _add_lines(family, str(path), chain([head], stream), poll)
            return
        matrices = _json_matrices(first + stream.read()) if first.startswith(b"[") else []
    for number, matrix in enumerate(matrices, 1):
        family.add(f"{path}, space {number}", matrix)
    if not matrices:
        family.add(str(path), read_space(path))


def _is_graph6(line: bytes) -> bool:
    if line.startswith(b":"):
        return bool(_GRAPH6.fullmatch(line[1:]))
    return len(line) > 1 and has_short_form(line.decode("latin-1"))


def _json_matrices(text: bytes) -> list[Any]:
    """The items of a JSON list of matrices, and nothing for any other text."""
    try:
        items = json.loads(text, parse_float=str)
    except (ValueError, RecursionError):
        return []
    nested = all(isinstance(item, list) and item and isinstance(item[0], list) for item in items)
    return list(items) if nested else []


def _add_lines(family: Listed, name: str, lines: Iterable[bytes], poll: Callable[[], object]) -> None:
    for number, raw in enumerate(lines, 1):
        poll()
        # geng's own remarks begin with ">A" and ">Z"; they land in the stream when its two outputs are joined.
        if (line := _MARKS.sub(b"", raw.strip())) and not line.startswith((b">A ", b">Z ", b"#")):
            family.add_line(f"{name}, line {number}", line)
