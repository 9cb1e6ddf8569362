"""The steps under a theorem as an SVG graph: the theorem on the left, and each step to the right of all that use it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape

from exactwidth.audits.support import Support
from exactwidth.report.console import printable

_ROW, _HEIGHT, _GAP, _LETTER, _PADDING = 31, 23, 30, 6.7, 30
_LONGEST = 30
_MARKS = {"proved": "✓", "checked": "✓", "refuted": "✗", "undefined": "✗", "vacuous": "✗", "unknown": "?"}


@dataclass(frozen=True)
class Node:
    verdict: str
    anchor: str
    where: str


def dependency_graph(support: Support, nodes: Mapping[str, Node]) -> str:
    """Each box links to its step. The page's style sheet gives the colours."""
    columns, rows = _layout(support)
    labels = {name: printable(name if len(name) <= _LONGEST else name[: _LONGEST - 1] + "…") for name in columns}
    widths = {name: round(len(label) * _LETTER + _PADDING) for name, label in labels.items()}
    widest = [0] * (max(columns.values()) + 1)
    for name, column in columns.items():
        widest[column] = max(widest[column], widths[name])
    lefts = [1]
    for width in widest:
        lefts.append(lefts[-1] + width + _GAP)
    x = {name: lefts[column] for name, column in columns.items()}
    y = {name: round(row * _ROW + _ROW / 2) for name, row in rows.items()}
    parts, repairs = [], set(support.repaired)
    for user, used in support.edges:
        turn, bend = x[used] - _GAP, x[used] - _GAP / 2
        path = f"M{x[user] + widths[user]} {y[user]}H{turn}C{bend} {y[user]} {bend} {y[used]} {x[used]} {y[used]}"
        if columns[used] != columns[user] + 1:  # Leave the row at once, so as not to seem to come from a box on it.
            start, middle = x[user] + widths[user], (x[user] + widths[user] + x[used]) / 2
            path = f"M{start} {y[user]}C{middle} {y[user]} {middle} {y[used]} {x[used]} {y[used]}"
        parts.append(f'<path class="{"repair" if (user, used) in repairs else "use"}" d="{path}"/>')
    for name, label in labels.items():
        node = nodes[name]
        parts.append(
            f'<a href="#{node.anchor}" class="{node.verdict}" transform="translate({x[name]} {y[name]})">'
            f"<title>{escape(printable(f'{name}: {node.verdict} ({node.where})'))}</title>"
            f'<rect y="{-_HEIGHT / 2}" width="{widths[name]}" height="{_HEIGHT}" rx="5"/>'
            f'<text x="8" y="4">{_MARKS.get(node.verdict, "·")}</text><text x="21" y="4">{escape(label)}</text></a>'
        )
    width, height = lefts[-1] - _GAP + 1, round((max(rows.values()) + 1) * _ROW)
    return (
        f'<svg class="graph" viewBox="0 0 {width} {height}" style="max-width:{width}px;min-width:{width * 0.7:.0f}px" '
        f'role="group" aria-label="What {escape(printable(support.theorem))} rests on">{"".join(parts)}</svg>'
    )


def _layout(support: Support) -> tuple[dict[str, int], dict[str, float]]:
    """The column and the row of each step. A step hangs from its deepest user, which sits midway along its steps."""
    below: dict[str, list[str]] = {}
    for user, used in support.edges:
        below.setdefault(user, []).append(used)
    order = _users_first(support.theorem, below)
    position = {name: index for index, name in enumerate(order)}
    columns, parent = dict.fromkeys(order, 0), {}
    for user in order:
        for used in below.get(user, ()):
            if position[used] > position[user] and columns[used] <= columns[user]:
                columns[used], parent[used] = columns[user] + 1, user
    tree = {user: [used for used in below.get(user, ()) if parent.get(used) == user] for user in order}
    rows: dict[str, float] = {}
    leaves = 0
    for name in reversed(_users_first(support.theorem, tree)):
        rows[name] = (rows[tree[name][0]] + rows[tree[name][-1]]) / 2 if tree[name] else leaves
        leaves += not tree[name]
    return columns, rows


def _users_first(root: str, below: Mapping[str, list[str]]) -> list[str]:
    """The reverse of a depth-first finishing order, with no recursion: a proof may be thousands of steps deep."""
    finished, seen, stack = [], {root}, [(root, iter(below.get(root, ())))]
    while stack:
        name = next((name for name in stack[-1][1] if name not in seen), None)
        if name is None:
            finished.append(stack.pop()[0])
        else:
            seen.add(name)
            stack.append((name, iter(below.get(name, ()))))
    return finished[::-1]
