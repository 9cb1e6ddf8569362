"""The options that say how to read a SPACE, shared by every command that takes one."""

import inspect
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from exactwidth.cli.options import Command, option, with_flags
from exactwidth.report.console import warn

if TYPE_CHECKING:
    from finite_spaces import FiniteSpace
    from finite_spaces.api.tables import PointColumns

SpaceFile = Annotated[Path, typer.Argument(metavar="SPACE", help="A graph, a distance matrix or a table of points.")]


_FORMATS = (
    "edges, matrix, adjacency, points, graphml, gml, pajek, graph6, json, adjlist, dimacs, pace, orlib, phylip, mtx"
)


@dataclass(frozen=True)
class SpaceOptions:
    """The keyword arguments of `read_space`, as flags."""

    format: Annotated[str | None, option("--format", "NAME", f"Where the content does not say: {_FORMATS}.")] = None
    metric: Annotated[str | None, option("--metric", "NAME", "For points: l1, l2, linf or hamming.")] = None
    weight: Annotated[str | None, option("--weight", "NAME", "The column or attribute with edges' lengths.")] = None
    unweighted: Annotated[bool, option("--unweighted", None, "Give every edge length 1.")] = False
    columns: Annotated[
        str | None,
        option("--columns", "A,B,...", "The columns with the ends and length, or the coordinates; 1-64 is a range."),
    ] = None
    decimal: Annotated[str | None, option("--decimal", "point|comma", "The decimal mark in tables.")] = None
    graph: Annotated[int | None, option("--graph", "N", "Take the N-th graph of a file that holds several.")] = None
    header: Annotated[bool | None, option("--header/--no-header", None, "Whether a table's first row is a header.")] = (
        None
    )
    label: Annotated[str | None, option("--label", "COLUMN", "For points: the column with their labels.")] = None
    closure: Annotated[bool, option("--closure", None, "Replace a non-metric by its shortest paths.")] = False
    merge_duplicates: Annotated[bool, option("--merge-duplicates", None, "Merge points at distance 0.")] = False
    undirected: Annotated[
        bool, option("--undirected", None, "Ignore directions; of two distances take the smaller.")
    ] = False
    largest_component: Annotated[
        bool, option("--largest-component", None, "Keep the largest component of a disconnected graph.")
    ] = False

    def load(self, path: Path) -> "FiniteSpace":
        """Read the space, and tell the user of each choice that was made in reading it."""
        from finite_spaces import read_space

        space = read_space(path, **{**asdict(self), "columns": self._columns})
        for note in space.notes:
            warn(f"{path}: {note}")
        return space

    def labelled_points(self, path: Path) -> "PointColumns | None":
        """The rows of a space that was loaded from a table of points with a column of labels; else None."""
        from finite_spaces.api.tables import Options, labelled_points
        from finite_spaces.api.text import read_text

        if (self.metric is None and self.format != "points") or not path.is_file():
            return None
        metric = self.metric and self.metric.lower()
        options = Options(
            metric=metric, columns=self._columns, decimal=self.decimal, header=self.header, label=self.label
        )
        found = labelled_points(read_text(path), str(path), options)
        return None if found.label is None else found

    @property
    def _columns(self) -> tuple[str, ...]:
        return tuple(name.strip() for name in self.columns.split(",")) if self.columns else ()


def with_space_options(command: Command) -> Command:
    """Give a command all these flags. It receives them in its keyword parameter `reading: SpaceOptions`."""
    return with_flags(command, "reading", [*inspect.signature(SpaceOptions).parameters.values()], SpaceOptions)
