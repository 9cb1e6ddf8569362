"""What the user says about how to read a file, and the graph that a reader hands back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from finite_spaces.errors import SpaceError
from finite_spaces.graphs import Edge
from finite_spaces.literals import counted
from finite_spaces.parts import Repairs

T = TypeVar("T")


@dataclass(frozen=True)
class Options:
    """The arguments of `read_space`, each of which is a flag on the command line."""

    format: str | None = None
    metric: str | None = None
    weight: str | None = None
    unweighted: bool = False
    columns: tuple[str, ...] = ()
    decimal: str | None = None
    graph: int | None = None
    header: bool | None = None
    label: str | None = None
    repairs: Repairs = field(default_factory=Repairs)


@dataclass(frozen=True)
class Graph:
    """A graph as its file states it, before any check."""

    names: Sequence[str]
    edges: Sequence[Edge]
    notes: Sequence[str] = ()


def chosen_graph(graphs: Sequence[T], options: Options) -> T:
    """The only graph of a file, or the one that --graph names."""
    if not graphs:
        raise SpaceError("the file holds no graph")
    if (options.graph is None and len(graphs) > 1) or (
        options.graph is not None and not 1 <= options.graph <= len(graphs)
    ):
        raise SpaceError(
            f"the file holds {counted(len(graphs), 'graph')}, and one space is needed; "
            f"choose with --graph N, for N from 1 to {len(graphs)}"
        )
    return graphs[(options.graph or 1) - 1]
