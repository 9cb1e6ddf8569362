"""The options that say how to read a SPACE, shared by every command that takes one."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from exactwidth.report.console import warn

if TYPE_CHECKING:
    from finite_spaces import FiniteSpace
    from finite_spaces.api.tables import PointColumns

SpaceFile = Annotated[Path, typer.Argument(metavar="SPACE", help="A graph, a distance matrix or a table of points.")]


def _option(name: str, metavar: str | None, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text)


_FORMATS = (
    "edges, matrix, adjacency, points, graphml, gml, pajek, graph6, json, adjlist, dimacs, pace, orlib, phylip, mtx"
)


@dataclass(frozen=True)
class SpaceOptions:
    """The keyword arguments of `read_space`, as flags."""

    format: Annotated[str | None, _option("--format", "NAME", f"Where the content does not say: {_FORMATS}.")] = None
    metric: Annotated[str | None, _option("--metric", "NAME", "For points: l1, l2, linf or hamming.")] = None
    weight: Annotated[str | None, _option("--weight", "NAME", "The column or attribute with edges' lengths.")] = None
    unweighted: Annotated[bool, _option("--unweighted", None, "Give every edge length 1.")] = False
    columns: Annotated[
        str | None,
        _option("--columns", "A,B,...", "The columns with the ends and length, or the coordinates; 1-64 is a range."),
    ] = None
    decimal: Annotated[str | None, _option("--decimal", "point|comma", "The decimal mark in tables.")] = None
    graph: Annotated[int | None, _option("--graph", "N", "Take the N-th graph of a file that holds several.")] = None
    header: Annotated[
        bool | None, _option("--header/--no-header", None, "Whether a table's first row is a header.")
    ] = None
    label: Annotated[str | None, _option("--label", "COLUMN", "For points: the column with their labels.")] = None
    closure: Annotated[bool, _option("--closure", None, "Replace a non-metric by its shortest paths.")] = False
    merge_duplicates: Annotated[bool, _option("--merge-duplicates", None, "Merge points at distance 0.")] = False
    undirected: Annotated[
        bool, _option("--undirected", None, "Ignore directions; of two distances take the smaller.")
    ] = False
    largest_component: Annotated[
        bool, _option("--largest-component", None, "Keep the largest component of a disconnected graph.")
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


def with_space_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command all these flags. It receives them in its keyword parameter `reading: SpaceOptions`."""
    flags = [flag.replace(kind=flag.KEYWORD_ONLY) for flag in inspect.signature(SpaceOptions).parameters.values()]
    own = [p for p in inspect.signature(command, eval_str=True).parameters.values() if p.name != "reading"]

    @functools.wraps(command)
    def expanded(**arguments: Any) -> None:
        reading = SpaceOptions(**{flag.name: arguments.pop(flag.name) for flag in flags})
        command(**arguments, reading=reading)

    expanded.__dict__["__signature__"] = inspect.Signature([*own, *flags])
    expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *flags)}
    return expanded
