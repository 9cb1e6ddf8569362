"""A picture of a witness: its weighted graph, coloured by class, with the named points marked."""

import math
import threading
import warnings
from pathlib import Path
from typing import Any

from exactwidth.conjectures.results import Witness, written
from exactwidth.files import write_atomically
from exactwidth.report.plots.images import image_bytes, image_format

#: Okabe and Ito's colours, which readers with any colour blindness can tell apart. Shapes differ too, for print.
_COLOURS = ("#56B4E9", "#E69F00", "#009E73", "#F0E442", "#CC79A7", "#D55E00", "#BBBBBB")
_SHAPES = "osDph"
_DRAWING = threading.Lock()


def draw(witness: Witness, path: Path) -> None:
    write_atomically(path, _rendered(witness, image_format(path)))


def svg(witness: Witness) -> str:
    """One `<svg>` element, ready to go into a page. It refers to nothing outside itself."""
    text = _rendered(witness, "svg").decode()
    return text[text.index("<svg") :]


def _rendered(witness: Witness, kind: str) -> bytes:
    import matplotlib
    from matplotlib.figure import Figure

    settings: Any = {
        "svg.fonttype": "none",
        "svg.hashsalt": "exactwidth",
        "text.parse_math": False,
        "text.usetex": False,
    }
    blank = {"svg": dict.fromkeys(("Date", "Creator", "Format", "Type")), "pdf": {"CreationDate": None}}
    with _DRAWING, matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        side = min(1.6 + 0.45 * len(witness.distances), 12)
        figure = Figure(figsize=(side, side))
        _plot(witness, figure.add_axes((0, 0, 1, 1)))
        return image_bytes(figure, kind, dpi=150, bbox_inches="tight", metadata=blank.get(kind))


def _plot(witness: Witness, axes: Any) -> None:
    size, edges = len(witness.distances), witness.edges
    spots = _layout(witness)
    unit = all(weight == 1 for *_, weight in edges) and size > 6
    for i, j, weight in edges:
        one, other = spots[i], spots[j]
        axes.plot([one.real, other.real], [one.imag, other.imag], color="#777777", linewidth=1.2, zorder=1)
        if not unit:
            # Off centre, where the diagonals of a symmetric drawing would cross.
            at, box = one + (other - one) * (0.5 if len(edges) <= size else 0.38), {"color": "white", "pad": 1.5}
            axes.text(at.real, at.imag, written(weight), ha="center", va="center", fontsize=9, bbox=box, zorder=2)
    labels = witness.labels or (0,) * size
    for label in sorted({*labels, *range(1, (witness.class_count or 0) + 1)} if witness.labels else {0}):
        members = [spot for spot, own in zip(spots, labels, strict=True) if own == label]
        axes.scatter(
            [spot.real for spot in members],
            [spot.imag for spot in members],
            s=380,
            c=_COLOURS[(label - 1) % len(_COLOURS)] if label else "#DDDDDD",
            marker=_SHAPES[max(label - 1, 0) % len(_SHAPES)],
            edgecolors="black",
            label=f"class {label}{'' if members else ' (empty)'}",
            zorder=3,
            clip_on=False,
        )
    for place, spot in enumerate(spots):
        name = str(place) if witness.names is None else "".join(filter(str.isprintable, witness.names[place]))
        axes.text(spot.real, spot.imag, name, ha="center", va="center", fontsize=10, zorder=4)
        if marks := [each for each in witness.points if witness.values[each] == place]:
            away = _free_side(spot, [spots[i + j - place] for i, j, _ in edges if place in (i, j)])
            offset = ((18 + 3 * len(", ".join(marks))) * away.real, 22 * away.imag)
            style = {"ha": "center", "va": "center", "fontsize": 12, "fontweight": "bold", "fontstyle": "italic"}
            axes.annotate(", ".join(marks), (spot.real, spot.imag), offset, textcoords="offset points", **style)
    if witness.labels:
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3, frameon=False, markerscale=0.5, fontsize=9)
    axes.set_xlim(-1.35, 1.35)
    axes.set_ylim(min(spot.imag for spot in spots) - 0.4, max(spot.imag for spot in spots) + 0.4)
    axes.set_aspect("equal")
    axes.set_axis_off()


def _layout(witness: Witness) -> list[complex]:
    """Places in the unit disc, with the longest extent level. They follow the distances, evened out a little."""
    import networkx as nx

    size = len(witness.distances)
    if size == 1:
        return [0j]
    diameter = max(map(max, witness.distances))
    lengths = {i: {j: 0.15 + float(d / diameter) for j, d in enumerate(row)} for i, row in enumerate(witness.distances)}
    starts = [nx.circular_layout(range(size))]
    starts += [nx.random_layout(range(size), seed=seed) for seed in range(5 if size <= 30 else 0)]
    layouts = [nx.kamada_kawai_layout(nx.empty_graph(size), dist=lengths, pos=start) for start in starts]
    pairs = [(i, j) for i in range(size) for j in range(i)]

    def distortion(spots: list[complex]) -> float:
        ratios = [abs(spots[i] - spots[j]) / lengths[i][j] for i, j in pairs]
        return round(math.sqrt(sum(ratio**2 for ratio in ratios)) / sum(ratios), 4)

    spots = min(([complex(*layout[i]) for i in range(size)] for layout in layouts), key=distortion)
    first, last = max(pairs, key=lambda pair: round(abs(spots[pair[0]] - spots[pair[1]]), 3))
    middle, half = (spots[first] + spots[last]) / 2, (spots[first] - spots[last]) / 2
    return [(spot - middle) / half for spot in spots]


def _free_side(spot: complex, neighbours: list[complex]) -> complex:
    """The direction from a point that keeps furthest from its edges, upwards if that is as good as any."""
    taken = [(other - spot) / abs(other - spot) for other in neighbours if other != spot]
    directions = [1j * complex(math.cos(turn * math.pi / 4), math.sin(turn * math.pi / 4)) for turn in range(8)]
    return max(directions, key=lambda way: min([1.3, *(abs(way - edge) for edge in taken)]))
