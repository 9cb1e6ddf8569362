"""Nests tokens by their brackets, pairs bars, and spells a tree as LaTeX that shows its whole shape."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from proofs_check.notation import latex_commands as commands
from proofs_check.notation import limits
from proofs_check.notation.symbols import BRACKETS, GREEK, RELATION_SIGNS, VARIANTS, table
from proofs_check.notation.tokens.plain import Token, refused

Row = tuple[Token, ...]

GROUPS = frozenset({*BRACKETS, "|", "‖"})
BIG_SIGNS = frozenset({"∑", "∏", "∫", "⋃", "⋂", "big"})
_CLOSING = frozenset(BRACKETS.values())
_BARS = {side + bar: bar for side in ("", "left", "right") for bar in "|‖"} | {"mid": "|", "dmid": "‖"}
_DIVIDERS = table("| mid ‖ dmid")
_OPERAND_ENDS = frozenset({"name", "number", "!", "'", "∞", "…", "∅", "prose", *GROUPS})
_STARTS = frozenset({"name", "number", "function", "frac", "√", "∇", *BIG_SIGNS, *GROUPS})
_LAYOUT = frozenset({"&", "\\\\", "gap", "remark"})
_FONTS = table(r"""
    cal \mathcal scr \mathscr bb \mathbb frak \mathfrak bold \boldsymbol roman \mathrm typewriter \mathtt
    operator \operatorname italic \mathit word \mathit
""")
_ACCENTS = {suffix: command for command, suffix in reversed(commands.ACCENTS.items())} | {"bf": "boldsymbol"}
_COMMANDS = {glyph: f"\\{command}" for command, glyph in reversed(commands.GLYPHS.items()) if not glyph.isascii()}
_SPELT = table(r"""
    <= \le >= \ge == = != \ne := := notin \notin mid \mid dmid \parallel gap \quad row \\ frac \frac binom \binom
    over \over choose \choose ⌈ \lceil ⌉ \rceil ⌊ \lfloor ⌋ \rfloor ⟨ \langle ⟩ \rangle … \dots ' ' - - / / \{ \{ \} \}
""")
_FENCES = {"|": ("\\lvert", "\\rvert"), "‖": ("\\lVert", "\\rVert")}


def nest(tokens: Sequence[Token]) -> Row:
    """The tokens with each pair of brackets as one. A bracket with no partner becomes a "refused" token.

    That token keeps its text if it only repeats the bracket before it.
    """
    rows: list[list[Token]] = [[]]
    opened: list[Token] = []
    surplus = sum((token.kind == ")") - (token.kind == "(") for token in tokens)
    surplus *= sum(token.kind == "[" for token in tokens) == sum(token.kind == "]" for token in tokens)
    for token in tokens:
        row = rows[-1]
        if token.kind == "]" and row and row[-1].kind == "in":
            token = replace(token, kind="(")  # The interval ]a, b].
        if token.kind in BRACKETS:
            if len(opened) > limits.NESTING + 1:
                return (refused(limits.TOO_NESTED, token.start, tokens[-1].end),)
            opened.append(token)
            rows.append([])
        elif token.kind not in _CLOSING:
            row.append(token)
        else:
            while opened and opened[-1].kind == "\\{" and token.kind != "\\}":
                items = rows.pop()
                rows[-1] += _unclosed(opened.pop(), items)
            repeats = bool(row) and row[-1].text == token.kind in (")", "]")
            spare = repeats and surplus > 0 and token.kind == ")" and not has(row, (",",))  # As in [f(x)) + 1].
            fits = opened and (BRACKETS[opened[-1].kind] == token.kind or {opened[-1].kind, token.kind} <= set("()[]"))
            if fits and not (spare and opened[-1].kind == "["):
                first, items = opened.pop(), rows.pop()
                if first.kind not in ("cases", "matrix"):
                    items = [item for item in items if item.kind not in _LAYOUT or _is_kept(item, items)]
                rows[-1].append(
                    Token(first.kind, token.kind, first.start, token.end, first.style, _finish(items), first.spaced)
                )
            else:
                cause = "does not match the one that it closes; change one of them"
                cause = cause if opened else "closes nothing; remove it, or open it earlier"
                stray = refused(f"this bracket {cause}", token.start, token.end)
                doubled = repeats and (spare or not opened)
                rows[-1].append(replace(stray, text=token.kind) if doubled else stray)
    while opened:
        items = rows.pop()
        rows[-1] += _unclosed(opened.pop(), items)
    return _finish(rows[0])


def _is_kept(layout: Token, items: list[Token]) -> bool:
    """A wide space between two operands is no product. Other layout means nothing inside brackets."""
    at = items.index(layout)
    spaced = layout.kind == "gap" and 0 < at < len(items) - 1
    return spaced and items[at - 1].kind in _OPERAND_ENDS and items[at + 1].kind in ("name", "number")


def _unclosed(opening: Token, items: list[Token]) -> list[Token]:
    if opening.kind == "\\{" and items and items[0].kind == "matrix":
        return [replace(items[0], kind="cases", text="endcases", start=opening.start, style=""), *items[1:]]
    if opening.kind == "\\{" and has(items, ("\\\\",)) and has(items, RELATION_SIGNS):
        return items  # A brace beside a system of statements.
    cause = f"this bracket is never closed; add `{BRACKETS[opening.kind]}`"
    return [refused(cause, opening.start, opening.end), *items]


def _finish(items: list[Token]) -> Row:
    if has(items, _BARS):
        readings = [_paired(items, eager=True)]
        if len(doubled := _doubled(items)) < len(items):
            readings.insert(0, _paired(doubled, eager=True))
        readings.append(_paired(items, eager=False))
        if any(item.kind.startswith("left") for item in items):  # Authors write \lVert for both ends.
            readings.append(
                _paired([replace(item, kind=_BARS.get(item.kind, item.kind)) for item in items], eager=True)
            )
        items = min(readings, key=_unpaired)
    return _subscripts_first(items)


def _subscripts_first(items: list[Token]) -> Row:
    for at in range(len(items) - 3):
        if items[at].kind == "^" and items[at + 2].kind == "_":
            scripts = items[at + 1].kind, items[at + 3].kind
            if scripts in (("{", "{"), ("number", "number"), ("number", "name")):
                items[at : at + 4] = [*items[at + 2 : at + 4], *items[at : at + 2]]
    return tuple(items)


def _doubled(items: list[Token]) -> list[Token]:
    """`||` as one double bar."""
    joined: list[Token] = []
    for item in items:
        last = joined[-1] if joined else item
        if joined and last.kind == item.kind and _BARS.get(item.kind) == "|" and last.end == item.start:
            kind = "dmid" if item.kind == "mid" else item.kind.replace("|", "‖")
            joined[-1] = replace(last, kind=kind, text=kind, end=item.end)
        else:
            joined.append(item)
    return joined


def _unpaired(items: list[Token]) -> int:
    return sum(item.kind in ("mid", "dmid") for item in leaves(items))


def ends_operand(row: Sequence[Token]) -> bool:
    at = len(row) - 1
    while at > 1 and row[at - 1].kind in ("^", "_") and row[at].kind == "{":
        at -= 2
    if at == 0 and row[0].kind == "*":
        return True  # The place for an argument, as in |·|.
    return at >= 0 and row[at].kind in _OPERAND_ENDS and row[at].style != "operator"


def _paired(items: list[Token], eager: bool) -> list[Token]:
    """Bars as brackets, and those left over as dividers. If `eager`, a bar closes wherever it can."""
    rows: list[list[Token]] = [[]]
    opened: list[Token] = []

    def give_up() -> None:
        bar, inside = opened.pop(), rows.pop()
        rows[-1] += [replace(bar, kind=_DIVIDERS[_BARS[bar.kind]]), *inside]

    for at, item in enumerate(items):
        if (bar := _BARS.get(item.kind)) is None:
            while opened and item.kind in (*RELATION_SIGNS, ",") and not opened[-1].kind.startswith("left"):
                give_up()
            rows[-1].append(item)
            continue
        if item.kind.startswith("right"):
            while any(each.kind == f"left{bar}" for each in opened) and opened[-1].kind != f"left{bar}":
                give_up()
        last = opened[-1].kind if opened else ""
        divider = item.kind in ("mid", "dmid")
        may_close = _BARS.get(last) == bar and ends_operand(rows[-1]) and (last in ("mid", "dmid")) == divider
        may_open = at + 1 < len(items) and items[at + 1].kind in _STARTS
        if item.kind.startswith("right"):
            closes = _BARS.get(last) == bar
        else:
            closes = may_close and not (item.kind + last).count("left") and (eager or not may_open)
        if closes:
            first, inside = opened.pop(), [each for each in rows.pop() if each.kind not in _LAYOUT]
            sized = "sized" if first.kind != bar else ""
            rows[-1].append(Token(bar, bar, first.start, item.end, sized, _subscripts_first(inside), first.spaced))
        elif item.kind.startswith("right") or (divider and ends_operand(rows[-1])):
            rows[-1].append(replace(item, kind=_DIVIDERS[bar]))
        elif len(opened) > limits.NESTING:
            return [refused(limits.TOO_NESTED, item.start, item.end)]
        else:
            opened.append(item)
            rows.append([])
    while opened:
        give_up()
    return rows[0]


def leaves(row: Sequence[Token]) -> Iterator[Token]:
    """Every token of the tree in the order of writing, groups before what they hold."""
    for token in row:
        yield token
        if token.items:
            yield from leaves(token.items)


def places(row: Sequence[Token]) -> Iterator[tuple[Sequence[Token], int]]:
    """The row and the position of every token of the tree, but for those inside words."""
    for at, token in enumerate(row):
        yield row, at
        if token.items and token.kind != "prose":
            yield from places(token.items)


def split(row: Sequence[Token], kinds: Collection[str]) -> tuple[list[Row], list[Token]]:
    """The parts between the tokens of these kinds, and those tokens."""
    cuts = [at for at, token in enumerate(row) if token.kind in kinds]
    if not cuts:
        return [tuple(row)], []
    parts = [tuple(row[low + 1 : high]) for low, high in zip([-1, *cuts], [*cuts, len(row)], strict=True)]
    return parts, [row[at] for at in cuts]


def has(row: Sequence[Token], kinds: Collection[str]) -> bool:
    for token in row:  # noqa: SIM110  This is the parser's commonest question, and a loop is twice as fast.
        if token.kind in kinds:
            return True
    return False


def spell(row: Sequence[Token], holes: Collection[int] = ()) -> str:
    """LaTeX for the tree, alike for trees that look alike. Names that start at one of the `holes` become `#`."""
    text = ""
    for token in row:
        piece = "#" if token.kind == "name" and token.start in holes else _spelt(token, holes)
        if token.spaced:
            text += " \\,"
        text += piece if not text or piece[:1] in "_^{',;" or text[-1] in "_^" else f" {piece}"
    return text


def _spelt(token: Token, holes: Collection[int]) -> str:
    kind, text = token.kind, token.text
    if kind == "name":
        return spell_name(text, token.style)
    if kind == "number":
        return text
    if kind in ("cases", "matrix"):
        name = next((name for name, fence in commands.MATRICES.items() if fence == token.style), "cases")
        return f"\\begin{{{name}}} {spell(token.items, holes)} \\end{{{name}}}"
    if kind in GROUPS:
        opening, closing = _FENCES.get(kind) or (_SPELT.get(kind, kind), _SPELT.get(text, text))
        return f"{opening}{' ' * opening[-1].isalpha()}{spell(token.items, holes)}{closing}"
    if kind == "prose" or (kind in ("for", "if", "otherwise", "and", "or", "not", ":") and text[0].isalpha()):
        return f"\\text{{ {text.replace('#', '')} }}" if text not in ("land", "lor") else f"\\{text}"
    if kind == "function":
        known = text in ("ln", "log", "lg", "exp", "min", "max", "sinh", "cosh", "tanh")
        return f"\\{text}" if known else f"\\operatorname{{{text}}}"
    if kind in ("accent", "√") and (kind == "accent" or token.style):
        return f"\\{text}"
    if kind == "remark":
        return ""
    return _SPELT.get(kind) or _COMMANDS.get("∗" if text == "*" else text, text or "?")


@lru_cache(1024)
def spell_name(text: str, style: str) -> str:
    stem, accents = text, list[str]()
    while style != "word" and (parts := stem.rpartition("_"))[0] and parts[2] in _ACCENTS:
        stem = parts[0]
        accents.insert(0, _ACCENTS[parts[2]])
    if style == "symbol":
        shown = f"\\{stem}"
    elif stem in GREEK and style not in ("roman", "operator", "typewriter"):
        glyphs = {name: glyph for glyph, name in VARIANTS.items()} if style == "variant" else GREEK
        shown = _COMMANDS[glyphs.get(stem, GREEK[stem])]
    else:
        shown = stem.replace("_", "\\_")
    if style in _FONTS and not (style == "word" and stem in GREEK):
        shown = f"{_FONTS[style]}{{{shown}}}"
    for accent in accents:
        shown = f"\\{accent}{{{shown}}}"
    return shown
