"""The steps under a theorem as an SVG graph: the theorem on the left, and each step to the right of all that use it."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape
from itertools import accumulate
from textwrap import wrap

from exactwidth.audits.results import PaperAudit
from exactwidth.audits.steps import FAILED, HOLDING
from exactwidth.audits.support import Support
from exactwidth.report.console import printable

_LINE, _GAP, _LETTER, _PADDING = 13, 26, 6.7, 29
#: Ids are broken over two lines in a graph that would otherwise be wider than this.
_PAGE = 1050
_MARKS = {**dict.fromkeys(HOLDING, "✓"), **dict.fromkeys(FAILED, "✗"), "unknown": "?"}


def dependency_graph(paper: PaperAudit, theorem: Support, anchors: Mapping[str, str]) -> str:
    """Each box links to its step. Another theorem is one box, since it has a graph of its own."""
    others = {support.theorem: support.status for support in paper.theorems if support is not theorem}
    below: dict[str, list[str]] = {}
    for user, used in theorem.edges:
        if user not in others:
            below.setdefault(user, []).append(used)
    columns, rows = _layout(theorem.theorem, below)
    for letters, lines in ((36, 1), (18, 2)):
        labels = {name: _label(name, letters, lines) for name in columns}
        widths = {name: round(max(map(len, label)) * _LETTER + _PADDING) for name, label in labels.items()}
        if (lefts := _lefts(columns, widths))[-1] <= _PAGE:
            break
    pitch = lines * _LINE + 16
    x = {name: lefts[column] for name, column in columns.items()}
    y = {name: round((row + 0.5) * pitch) for name, row in rows.items()}
    parts, repairs = [], {*theorem.repaired, *theorem.generalised}
    for user, used in [(name, other) for name in columns for other in below.get(name, ())]:
        start, level = x[user] + widths[user], y[user]
        path = f"M{start} {level}"
        if columns[used] > columns[user] + 1:  # Pass between the rows, so as not to seem to come from another box.
            level += pitch // 2 if y[used] >= level else -(pitch // 2)
            path += _bend(start, y[user], level)
        path += f"H{x[used] - _GAP}{_bend(x[used] - _GAP, level, y[used])}"
        parts.append(f'<path class="{"repair" if (user, used) in repairs else "use"}" d="{path}"/>')
    for name, label in labels.items():
        outcome = paper.by_id[name]
        state = theorem.status if name == theorem.theorem else others.get(name, outcome.verdict)
        about = escape(printable(f"{name}: {state} ({outcome.step.where})"))
        mark = "▸" if name in others or name == theorem.theorem else _MARKS.get(state, "·")
        parts.append(
            f'<a href="#{anchors[name]}" class="{state}" transform="translate({x[name]} {y[name]})">'
            f"<title>{about}</title>{_box(mark, label, widths[name])}</a>"
        )
    width, height = lefts[-1] - _GAP + 1, round((max(rows.values()) + 1) * pitch)
    return (
        f'<svg class="graph" viewBox="0 0 {width} {height}" style="max-width:{width}px;min-width:{width * 0.7:.0f}px" '
        f'role="group" aria-label="What {escape(printable(theorem.theorem))} rests on">{"".join(parts)}</svg>'
    )


def _bend(x: int, y: int, to: int) -> str:
    return f"C{x + _GAP / 2} {y} {x + _GAP / 2} {to} {x + _GAP} {to}"


def _label(name: str, letters: int, lines: int) -> list[str]:
    broken = wrap(printable(name), letters)
    return broken if len(broken) <= lines else [*broken[: lines - 1], "".join(broken[lines - 1 :])[: letters - 1] + "…"]


def _box(mark: str, label: list[str], width: int) -> str:
    height, top = len(label) * _LINE + 9, 4 - (len(label) - 1) * _LINE / 2
    texts = [f'<text x="21" y="{top + index * _LINE}">{escape(line)}</text>' for index, line in enumerate(label)]
    frame = f'<rect y="{-height / 2}" width="{width}" height="{height}" rx="5"/>'
    return f'{frame}<text x="8" y="4">{mark}</text>{"".join(texts)}'


def _lefts(columns: Mapping[str, int], widths: Mapping[str, int]) -> list[int]:
    """Where each column starts, and where one more would."""
    widest = [0] * (max(columns.values()) + 1)
    for name, column in columns.items():
        widest[column] = max(widest[column], widths[name] + _GAP)
    return list(accumulate(widest, initial=1))


def _layout(root: str, below: Mapping[str, list[str]]) -> tuple[dict[str, int], dict[str, float]]:
    """The column and the row of each step. A step hangs from its deepest user, which sits midway along its steps."""
    order = _users_first(root, below)
    position = {name: index for index, name in enumerate(order)}
    columns, parent = dict.fromkeys(order, 0), {}
    for user in order:
        for used in below.get(user, ()):
            if position[used] > position[user] and columns[used] <= columns[user]:
                columns[used], parent[used] = columns[user] + 1, user
    tree = {user: [used for used in below.get(user, ()) if parent.get(used) == user] for user in order}
    rows: dict[str, float] = {}
    leaves = 0
    for name in reversed(_users_first(root, tree)):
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
