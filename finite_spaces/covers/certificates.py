"""Cover certificates as JSON: writing one, and checking one with nothing but the space's distances and `replay`."""

import json
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from os import PathLike
from typing import Any

import numpy as np

from finite_spaces.covers.problems import Step
from finite_spaces.covers.replay import Rejected, replay
from finite_spaces.errors import SpaceError
from finite_spaces.graphs import Edge, graph_parts
from finite_spaces.literals import counted, exact
from finite_spaces.parts import Repairs
from finite_spaces.readers.text import located, read_text
from finite_spaces.roots import Distance, exact_distance
from finite_spaces.space import FiniteSpace, SpaceLike, as_space
from finite_spaces.storage import at_most, check_size, integers

FORMAT = 1

# The shapes of JSON values: a type, [shape] for a list of any length, or a tuple of shapes for a list of that length.
_STEPS: dict[str, tuple[Any, ...]] = {
    "drop": (str, [int]),
    "replace": (str, [(int, int)]),
    "force": (str, [int]),
    "split": (str, [int], int),
    "weigh": (str, [int], [int], int),
    "branch": (str, int, [[int]]),
}
_KEYS: dict[str, Any] = {"space": dict, "radius": str, "centres": [str], "lower": int, "steps": [list]}
_SPACES: tuple[dict[str, Any], ...] = (
    {"points": [str], "edges": [(int, int, str)]},
    {"points": [str], "metric": str, "coordinates": [[str]]},
    {"points": [str], "distances": [[str]]},
)


@dataclass(frozen=True)
class Verification:
    valid: bool
    reading: str
    """The statement that the certificate makes. It is established only if `valid`."""
    reason: str = ""
    """Why the certificate is rejected."""

    def __bool__(self) -> bool:
        return self.valid


def write_certificate(
    space: FiniteSpace,
    radius: Distance,
    centres: Sequence[Hashable],
    lower: int,
    steps: list[Step],
    below: Distance | None = None,
) -> dict[str, Any]:
    """The centres cover at `radius`, and the steps show that `lower` are needed there, or at any radius `below`."""
    names = _names(space)
    return {
        "kind": "cover",
        "format": FORMAT,
        "radius": str(radius),
        "centres": [names[space.index(centre)] for centre in centres],
        "lower": lower,
        **({} if below is None else {"below": str(below)}),
        "space": {"points": names, **_definition(space)},
        "steps": [[part.tolist() if isinstance(part, np.ndarray) else part for part in step] for step in steps],
    }


def _names(space: FiniteSpace) -> list[str]:
    names = [str(point) for point in space.points]
    return names if len(set(names)) == len(names) else [repr(point) for point in space.points]


def _definition(space: FiniteSpace) -> dict[str, Any]:
    if space.edges is not None:
        return {"edges": [[u, v, str(Fraction(weight, space.denominator))] for (u, v), weight in space.edges.items()]}
    if space.coordinates is not None:
        metric, vectors = space.coordinates
        return {"metric": metric, "coordinates": [[str(value) for value in vector] for vector in vectors]}
    rows = [integers(row[:i]).tolist() for i, row in enumerate(space.stored)]
    texts = {entry: str(space.value(entry)) for entry in set().union(*rows)}
    return {"distances": [[texts[entry] for entry in row] for row in rows]}


def verify_cover(certificate: Mapping[str, Any] | str | PathLike[str], space: SpaceLike | None = None) -> Verification:
    """Replay a certificate, given as JSON data or as its file. With `space`, demand that it is about that space."""
    data = _loaded(certificate) if isinstance(certificate, str | PathLike) else certificate
    reading = ""
    try:
        _check_shape(data)
        own = _space(data["space"])
        radius = exact_distance(data["radius"])
        below = exact_distance(data["below"], "below") if "below" in data else None
        reading = _reading(own, radius, len(data["centres"]), data["lower"], below)
        if space is not None:
            _check_same(own, as_space(space))
        near = own.within(radius)
        covered = near[[own.index(centre) for centre in data["centres"]]].any(axis=0)
        if not covered.all():
            raise Rejected(f"no centre is within {radius} of the point {own.points[int(covered.argmin())]}")
        if below is None:
            replay(near, data["lower"], data["steps"])
        elif below != 0:
            level = own.threshold(below)
            replay(at_most(own.stored, level - (own.value(level) == below)), data["lower"], data["steps"])
        elif data["steps"]:
            raise Rejected("no radius is below 0, so there is nothing for the steps to prove")
    except (Rejected, SpaceError) as error:
        return Verification(False, reading, str(error))
    return Verification(True, reading)


def _loaded(path: str | PathLike[str]) -> Any:
    with located(path):
        text = read_text(path)
        try:
            return json.loads(text)
        except (ValueError, RecursionError) as error:
            raise SpaceError(f"this is not a certificate, which is JSON: {error}") from None


def _fits(value: Any, shape: Any) -> bool:
    if isinstance(shape, type):
        return type(value) is shape and (not isinstance(value, int) or 0 <= value < 2**62)
    if type(value) is not list:
        return False
    if isinstance(shape, tuple):
        return len(value) == len(shape) and all(map(_fits, value, shape))
    return all(_fits(item, shape[0]) for item in value)


def _check_shape(data: Any) -> None:
    if not isinstance(data, Mapping) or data.get("kind") != "cover":
        raise Rejected('this is not a certificate of the kind "cover"')
    if not _fits(data.get("format"), int) or data["format"] != FORMAT:
        raise Rejected(f"this version reads format {FORMAT}, not {data.get('format')!r:.20}")
    for key, shape in (_KEYS | ({"below": str} if "below" in data else {})).items():
        if not _fits(data.get(key), shape):
            raise Rejected(f'"{key}" is missing or malformed')
    if unknown := set(data) - {"kind", "format", "below", *_KEYS}:
        raise Rejected(f"the key {min(map(str, unknown))!r:.40} has no meaning in a certificate")
    space = data["space"]
    if not any(space.keys() == form.keys() and all(_fits(space[key], form[key]) for key in form) for form in _SPACES):
        raise Rejected('"space" is malformed')
    for number, step in enumerate(data["steps"], 1):
        if not step or not isinstance(step[0], str) or step[0] not in _STEPS or not _fits(step, _STEPS[step[0]]):
            raise Rejected(f"step {number} is malformed")


def _space(data: Mapping[str, Any]) -> FiniteSpace:
    points = data["points"]
    check_size(count := len(points))
    if "edges" in data:
        if any(max(u, v) >= count for u, v, _ in data["edges"]):
            raise Rejected("an edge ends at no point")
        edges = [Edge(u, v, exact(weight, "a weight")) for u, v, weight in data["edges"]]
        return FiniteSpace.from_parts(graph_parts(points, edges, Repairs()))
    if "coordinates" in data:
        return FiniteSpace.from_points(data["coordinates"], data["metric"], points)
    rows = data["distances"]
    if list(map(len, rows)) != list(range(count)):
        raise Rejected("the distances are not a triangle with a row for each point")
    return FiniteSpace.from_matrix(
        [[*row, "0", *(later[i] for later in rows[i + 1 :])] for i, row in enumerate(rows)], points
    )


def _check_same(own: FiniteSpace, given: FiniteSpace) -> None:
    position = {name: i for i, name in enumerate(_names(given))}
    if odd := set(position).symmetric_difference(own.points):
        raise Rejected(f"it is about another space: only one of the two has the point {min(map(str, odd))}")
    order = np.array([position[str(name)] for name in own.points])
    alike = (own.denominator, own.squared) == (given.denominator, given.squared)
    for i, x in enumerate(own.points):
        sides = [integers(own.stored[i, :i]), integers(given.stored[order[i], order[:i]])]
        if not alike:  # compare the squares of the distances, over one denominator
            powers = [1 if side.squared else 2 for side in (own, given)]
            sides = [
                sides[0].astype(object) ** powers[0] * given.denominator ** powers[1],
                sides[1].astype(object) ** powers[1] * own.denominator ** powers[0],
            ]
        for j in np.flatnonzero(sides[0] != sides[1]):
            raise Rejected(
                f"it is about another space, in which d({x}, {own.points[j]}) = {own.distance(x, own.points[j])}"
            )


def _reading(space: FiniteSpace, radius: Distance, upper: int, lower: int, below: Distance | None) -> str:
    where = f"in a space of {counted(len(space), 'point')} and diameter {space.diameter}"
    if below is None:
        return f"N({radius}) = {upper} {where}" if lower == upper else f"{lower} <= N({radius}) <= {upper} {where}"
    return f"N({radius}) <= {upper}" + (f", and N(r) >= {lower} for r < {below}, " if below != 0 else " ") + where
