"""How formulas use their letters, judged from the tokens alone: as functions, as numbers, or as indices."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from proofs_check.notation.forms import SCALAR_LETTERS
from proofs_check.notation.symbols import FONT_SUFFIXES, RELATION_SIGNS
from proofs_check.notation.tokens.plain import Token
from proofs_check.notation.tokens.tree import BIG_SIGNS, Row, has, leaves, spell, split

DIVIDERS = (",", ";", "mid", "dmid")
EXTREMA = ("min", "max", "sup", "inf", "argmin", "argmax")
#: Beside these a letter is only mentioned, which a function may be as well as a number.
_NEUTRAL = {"", *DIVIDERS, ":", "in", "notin", "sim", "to", "subset", "∀", "∃", "odd", "∇", "∂", "gap", "for"}
_COMPLEMENTS = ("c", "\\mathrm{c}", "\\complement")
_ARITHMETIC = ("frac", "binom", "√", "^", "function")
_ORDERS = ("O", "O_tilde", "o", "Omega", "Theta")
_POINTS = ("a", "g", "s", "u", "v", "w", "x", "y", "z", "theta", "mu", "omega")


def past_marks(row: Sequence[Token], at: int) -> int:
    """The position after the primes, stars and subscripts that start here."""
    while at < len(row):
        script = row[at + 1] if at + 1 < len(row) else row[at]
        starred = script.kind == "*" or (script.items and all(mark.kind in ("*", "'") for mark in script.items))
        if row[at].kind == "'":
            at += 1
        elif row[at].kind == "_" or (row[at].kind == "^" and starred):
            at += 2
        else:
            break
    return min(at, len(row))


def use_key(row: Sequence[Token], at: int) -> str:
    """What the symbol here shares with the others of its family: `x_t^*` and `x_1^*` give the same."""
    marks = [token.kind for token in row[at + 1 : past_marks(row, at + 1)] if token.kind in ("'", "^", "_")]
    font = "" if row[at].style == "variant" else FONT_SUFFIXES.get(row[at].style, "")
    return f"{row[at].text}/{font}/{''.join(sorted(marks))}"


def is_one_symbol(row: Sequence[Token]) -> bool:
    """Whether the row is a name with its marks, or with a bracketed superscript too."""
    if not row or row[0].kind != "name":
        return False
    rest = row[past_marks(row, 1) :]
    return not rest or (len(rest) == 2 and rest[0].kind == "^" and [each.kind for each in rest[1].items] == ["("])


def is_argument_list(row: Sequence[Token], at: int, lenient: bool) -> bool:
    """Whether the brackets here would be needless, or meaningless, around a factor."""
    inside, after = row[at].items, row[at + 1].kind if at + 1 < len(row) else ""
    if row[at].text != ")":
        return False
    if has(inside, (*DIVIDERS, *RELATION_SIGNS)) or is_one_symbol(inside) or [each.kind for each in inside] == ["*"]:
        return True
    if [each.kind for each in inside] == ["number"] and after not in ("^", "!") and row[at - 1].end == row[at].start:
        return True
    complement = len(inside) > 2 and inside[0].text[:1].isupper() and inside[-2].kind == "^"
    if has(inside, ("cup", "cap", "setminus")) or (
        complement and is_one_symbol(inside[:-2]) and spell(inside[-1].items or inside[-1:]) in _COMPLEMENTS
    ):
        return True
    if not lenient:
        return False
    ungrouped = not has(inside, ("+", "-", "/", "*", "odd", "frac", "and", "or", *BIG_SIGNS))
    return ungrouped and (after not in ("^", "!") or len(inside) == 1)


def is_step(row: Sequence[Token]) -> bool:
    """Whether a superscript could count steps, as `t` and `k + 1` do."""
    kinds = [token.kind for token in row]
    counter = bool(row) and row[0].text in ("t", "k", "i", "j", "n", "s", "T", "K", "tau", "ell")
    return counter and kinds in (["name"], ["name", "+", "number"], ["name", "-", "number"])


def _iterates(arguments: Row, between: Sequence[str] = DIVIDERS) -> list[str]:
    """The keys of the points such as `x^k` that are whole arguments. A norm or a function is seldom of a power."""
    return [
        use_key(piece, 0)
        for piece in split(arguments, between)[0]
        if is_one_symbol(piece[:-2]) and piece[-2].kind == "^" and piece[0].text.partition("_")[0] in _POINTS
        if is_step(piece[-1].items) and piece[-1].items[0].text != "T"
    ]


def is_big_operator(row: Sequence[Token], at: int) -> bool:
    scripted = at + 1 < len(row) and row[at + 1].kind == "_"
    return row[at].kind in BIG_SIGNS or (scripted and row[at].text in EXTREMA)


def free_letters(row: Row) -> set[str]:
    """The names that surely stand outside every big operator."""
    found: set[str] = set()
    inside = False
    for at, token in enumerate(row):
        inside = is_big_operator(row, at) or (inside and token.kind not in ("+", "-", *RELATION_SIGNS))
        if not inside:
            found |= {token.text} if token.kind == "name" else free_letters(token.items)
    return found


@dataclass
class Usage:
    """Each set but `indices` and `letters` holds the keys of `use_key`."""

    arguments: dict[str, set[str]] = field(default_factory=dict)  # what stands in brackets straight after it
    called: set[str] = field(default_factory=set)  # before brackets that only a function would need
    surely_called: set[str] = field(default_factory=set)  # before brackets that not even a careless factor has
    computed: set[str] = field(default_factory=set)  # an operand of arithmetic, with no brackets after it
    divisors: set[str] = field(default_factory=set)  # a whole denominator, or a numerator: one formula's alone
    mentioned: set[str] = field(default_factory=set)  # anywhere with no brackets after it
    members: set[str] = field(default_factory=set)  # in a list, or before a sign of membership
    iterated: set[str] = field(default_factory=set)  # with a superscript that no power has, as in x^{t+1} = ...
    indices: set[str] = field(default_factory=set)  # the names in the subscripts of names
    letters: set[tuple[str, str]] = field(default_factory=set)  # each name with its style

    def add(self, row: Row, lenient: bool, arithmetic: bool = False) -> None:
        for at, token in enumerate(row):
            before = row[at - 1].kind if at else ""
            if token.kind == "name":
                self._add_name(row, at, lenient, arithmetic)
            elif token.items and token.kind != "prose":
                if lenient and token.kind in ("‖", "⟨"):
                    self.iterated.update(_iterates(token.items, (*DIVIDERS, "+", "-")))
                below = at > 1 and row[at - 2].kind == "frac"
                if (below or before == "frac") and is_one_symbol(token.items):
                    self.divisors.add(use_key(token.items, 0))
                self.add(token.items, lenient, before in _ARITHMETIC or below or token.kind in "⌈⌊")

    def _add_name(self, row: Row, at: int, lenient: bool, arithmetic: bool) -> None:
        key, end = use_key(row, at), past_marks(row, at + 1)
        self.letters.add((row[at].text, row[at].style))
        if at + 2 < len(row) and row[at + 1].kind == "_" and row[at].style != "operator":
            self.indices.update(each.text for each in leaves(row[at + 2 : at + 3]) if each.kind == "name")
        if has(row[end : end + 1], ("^",)) and end + 1 < len(row) and row[at].text != "e":
            script = row[end + 1].items
            indexed = spell(script) == "t" and row[at].text not in SCALAR_LETTERS
            indexed = indexed or len(script) == 3 or has(row[at:end], ("_",)) or has(row[end + 2 : end + 3], (":=",))
            updated = not at and not arithmetic and indexed and has(row[end + 2 : end + 3], ("==", ":=", "related"))
            updated = updated or (not at and row[at].text in _POINTS and has(row[end + 2 : end + 3], ("in", "sim")))
            if (updated and is_step(script)) or [each.text for each in script] in (["0"], ["1"]):
                self.iterated.add(key)
            if row[at].text.endswith("_hat") and spell(script) in ("i", "j", "k"):  # What it estimates has that index.
                self.iterated.add(f"{row[at].text.removesuffix('_hat')}//")
        raised = [token.kind for token in row[end : end + 3 : 2]] == ["^", "("]
        if (bracket := end + 2 * raised) < len(row) and row[bracket].kind in ("(", "[", "\\{"):
            if row[bracket].kind == "(":
                self.arguments.setdefault(key, set()).add(spell(row[bracket].items))
                if is_argument_list(row, bracket, lenient):
                    self.called.add(key)
                    self.iterated.update(_iterates(row[bracket].items) if row[at].text not in _ORDERS else ())
                twice_raised = has(row[bracket].items, ("^",)) and has(row[bracket + 1 : bracket + 2], ("^",))
                if is_argument_list(row, bracket, lenient=False) and not twice_raised:
                    self.surely_called.add(key)
            return
        self.mentioned.add(key)
        before, after = row[at - 1].kind if at else "", row[end].kind if end < len(row) else ""
        if after in (",", "in", "sim") or before == ",":
            self.members.add(key)
        if (arithmetic or not {before, after} <= _NEUTRAL) and before not in ("∇", "∂") and after != "odd":
            self.computed.add(key)

    def update(self, other: "Usage") -> None:
        for key, arguments in other.arguments.items():
            self.arguments.setdefault(key, set()).update(arguments)
        self.called |= other.called
        self.surely_called |= other.surely_called
        self.computed |= other.computed
        self.mentioned |= other.mentioned
        self.members |= other.members
        self.iterated |= other.iterated
        self.indices |= other.indices
        self.letters |= other.letters
