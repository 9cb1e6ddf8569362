"""Reads a name with its primes, stars, labels and indices, and tells an index from an exponent."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from proofs_check.kernel.terms import Term, Var
from proofs_check.notation.forms import SCALAR_LETTERS, marked, shaped
from proofs_check.notation.parser.cursor import Cursor
from proofs_check.notation.parser.symbols.flat_names import flat
from proofs_check.notation.parser.usage import DIVIDERS, is_one_symbol, is_step, past_marks, use_key
from proofs_check.notation.symbols import KEYWORDS, RELATION_SIGNS
from proofs_check.notation.tokens.plain import NotationError, Token
from proofs_check.notation.tokens.tree import Row, has, leaves, places, spell, split

#: Fonts in which `name(...)` is one quantity, and never a product.
NAMING_FONTS = ("operator", "roman", "typewriter", "cal", "scr", "bb", "frak")
#: In `w_i^t` the superscript counts steps, and in `\\lambda_i^t` it is a power.
_ITERATED_LETTERS = (*"cfgmpruvwxyz", "ell", "theta")
#: A chosen action or the best arm is no exponent.
_CHOICES = ("a_{t}", "A_{t}", "I_{t}", "a^{\\ast}", "i^{\\ast}", "k^{\\ast}", "\\hat{k}")
_SEPARATORS = frozenset({*DIVIDERS, ":", *RELATION_SIGNS})
_SIGNS = ("+", "-", "*", "'", "odd", "related", "∞", "⊤", "∅")


@dataclass(slots=True)
class Symbol:
    """A name with its scripts. Marks and labels are part of `name`; whatever may vary is among the `parts`."""

    first: Token
    key: str
    name: str
    flat: str
    stem: str  # the name without its primes, if they are its only marks
    primes: int = 0
    template: str = ""
    parts: list[Term] = field(default_factory=list)
    subscript: Row = ()
    squared: bool = False  # as in f^2(x)

    @property
    def form(self) -> Term:
        return marked(Var(self.name), self.template, self.parts) if self.template else Var(self.name)


class Scripts(Cursor):
    @abstractmethod
    def takes_arguments(self, symbol: Symbol, raised: bool = False) -> bool:
        """Whether the brackets here belong to the symbol before them, and are no factor."""

    def symbol(self) -> Symbol:
        """Read a name with its primes, stars, labels and indices."""
        key = use_key(self.row, self.at) if self.sees("name") else ""
        first = self.expect("name", "a name")
        name = self.scope.symbol(first)
        if self._is_increment(first):
            letter = self.take()
            inner = self.scope.symbol(letter)
            name = self.scope.name(f"Delta_{inner}", ("Δ", inner), f"\\Delta {spell([letter])}")
            key = use_key(self.row, self.at - 1).replace("/", "Δ/", 1)
        symbol = Symbol(first, key, name, first.text if name.rstrip("_") == first.text else name, name)
        marks, below = list[tuple[str, str]](), ""  # each mark's word and LaTeX, and the subscript's word
        label: tuple[str, str] | None = None
        while True:
            if self.accept("'"):
                marks.append(("prime", "'"))
            elif self.sees("_") and (self.lenient or not symbol.subscript):
                row = self.script("_") or ()
                below = f"{below}_{flat(row)}"
                if self._is_label(row) and not symbol.subscript:
                    label = "".join(each.text for each in leaves(row)), spell(row)
                else:
                    self._add_indices(symbol, "_{%s}", row)
                symbol.subscript = row
            elif not (self.sees("^") and self._superscript(symbol, marks)):
                break
        above = "".join(f"_{word}" for word, _ in marks)
        if marks or label:
            shown = self.scope.spellings.get(name) or spell([first])
            raised = "".join("\\prime " if mark == "'" else f"{mark} " for _, mark in marks).strip()
            shown += "'" * len(marks) if {mark for _, mark in marks} <= {"'"} else f"^{{{raised}}}"
            shown += f"_{{{label[1]}}}" if label else ""
            shape = (f"{symbol.flat}{above}", "") if not label else (name, above, label[0])
            symbol.name = self.scope.name(symbol.flat + above + below * bool(label), shape, shown)
            symbol.primes = len(marks) if not label and {mark for _, mark in marks} == {"'"} else 0
        symbol.flat = symbol.flat + above + below if symbol.template else symbol.name
        self.note(symbol.name, first)
        return symbol

    def _is_increment(self, first: Token) -> bool:
        r"""Whether this is the `\Delta` of `\Delta x`, in a formula that has it nowhere else."""
        if not self.lenient or (first.text, first.style) != ("Delta", "") or not self.sees("name"):
            return False
        uses = [line[at + 1 : at + 2] for line, at in places(self.whole) if line[at].text == "Delta"]
        free = self.scope.symbol(self.peek()) not in self.bound and self.peek().style in ("", "bold")
        return free and all(has(after, ("name",)) for after in uses)

    def _is_label(self, row: Row) -> bool:
        r"""Whether a subscript only tells names apart, as in `x_{\max}`, `d_{VC}` and `f_*`."""
        if all(token.kind in _SIGNS or token.style == "symbol" for token in row):
            return True
        if len(row) == 1:
            worded = row[0].style in ("roman", "operator", "typewriter", "italic") or row[0].kind in KEYWORDS
            return row[0].kind == "function" or (worded and row[0].text not in self.bound) or _is_bare_prose(row[0])
        letters = "".join(token.text for token in row if token.kind == "name" and len(token.text) == 1)
        if len(letters) < len(row) or set(letters) & {*self.bound, *self._quantified()}:
            return False
        return letters.isupper() or (len(letters) > 2 and not set(letters) <= set("ijklmnst"))

    def _quantified(self) -> set[str]:
        r"""The names after each `\forall` or `for`, which may bind what stands before them."""
        heads = [
            split(line[at + 1 :], RELATION_SIGNS)[0][0]
            for line, at in places(self.whole)
            if line[at].kind in ("∀", "for")
        ]
        return {token.text for head in heads for token in head}

    def _superscript(self, symbol: Symbol, marks: list[tuple[str, str]]) -> bool:
        """Take a superscript that marks or indexes the name, and leave one that is an exponent."""
        script = self.peek(1)
        row = script.items if script.kind == "{" else (script,)
        if not row or (script.kind != "{" and not (script.kind == "*" and self.peek().text == "^")):
            return False
        count = next((at for at, token in enumerate(row) if token.kind not in ("*", "'")), len(row))
        if count:
            marks += [("prime", "'") if mark.kind == "'" else _star(mark) for mark in row[:count]]
            rest = row[count + (count < len(row) and row[count].kind == ",") :]
            again = [self.peek(), Token("{", "}", script.start, script.end, "", rest)] if rest else []
            self.row = [*self.row[: self.at], *again, *self.row[self.at + 2 :]]
            return True
        if symbol.first.text == "e" and not symbol.subscript and not symbol.first.style:
            return False
        word = self.lenient and row[0].style in ("roman", "typewriter") and row[0].text not in ("T", "c", "C")
        word = word or (self.lenient and row[0].text == "e" and self.scope.symbol(row[0]) not in self.bound)
        signed = row[0].kind in ("+", "-", "odd", "related") or row[0].style == "symbol"
        if len(row) == 1 and (signed or word or row[0].kind == "function" or _is_bare_prose(row[0])):
            marks.append((flat(row) or "marked", spell(row)))
        elif len(row) == 2 and row[0].kind == "(" and (row[1].kind == "⊤" or row[1].text == "T"):
            self._add_indices(symbol, "^{(%s)}", row[0].items)
            self.row = [*self.row[: self.at + 1], replace(script, items=row[1:]), *self.row[self.at + 2 :]]
            return False
        elif [token.kind for token in row] == ["("] and not has(row[0].items, ("/", "frac")):
            self._add_indices(symbol, "^{(%s)}", row[0].items)
        elif [token.kind for token in row] == ["["] and not has(row[0].items, ("/", "frac")):
            self._add_indices(symbol, "^{[%s]}", row[0].items)
        elif self._is_index(symbol, row):
            if not symbol.squared:
                self._add_indices(symbol, "^{%s}", row)
        else:
            return False
        self.at += 2
        return True

    def _is_index(self, symbol: Symbol, row: Row) -> bool:
        if row[0].kind == "⊤" or (row[-1].kind == "⊤" and len(row) == 2) or row[0].text == "T":
            return False
        bracketed = self.peek(2).kind == "(" or (self.peek(2).kind == "[" and symbol.first.style in NAMING_FONTS)
        if bracketed and not self.scope.is_function(symbol.name):
            at, self.at = self.at, self.at + 2
            called, self.at = self.takes_arguments(symbol, raised=True), at
            if called:
                symbol.squared = self._is_square(symbol, row)
                return True
        if not self.lenient:
            return [token.text for token in row] == ["pi"] and symbol.first.text in ("V", "Q", "J", "A", "d")
        if symbol.first.text == "pi" and is_step(row) and row[0].text != "n":  # A policy of some step.
            return not any(one.kind == "number" and other is symbol.first for one, other in pairwise(self.row))
        policy = row[0].text.partition("_")[0] == "pi" or (row[0].style in ("cal", "scr") and is_one_symbol(row))
        policy = policy or (symbol.first.style == "cal" and symbol.first.text in ("T", "B") and is_step(row))
        listed = has(row, _SEPARATORS) or row[0].kind in ("odd", "setminus", "not")
        iterated = symbol.key.replace("Δ", "") in self.scope.usage.iterated
        iterated = iterated or self.scope.context.has(symbol.name, "iterated")
        weight = row[0].text == "t" and has(symbol.subscript, ("name",)) and symbol.first.text in _ITERATED_LETTERS
        episode = row[0].text in ("k", "t", "tau") and spell(symbol.subscript[:1]) == "h"  # As in δ_h^k.
        weight = weight or (episode and symbol.first.text not in ("gamma", "lambda"))
        chosen = iterated and is_one_symbol(row) and has(row, ("_",))
        step = (iterated or weight) and (is_step(row) or chosen) and (row[0].kind == "name" or len(row) > 1)
        estimated = "_hat" in symbol.first.text and len(row) == 1 and row[0].text in ("i", "j", "k", "t")
        picked = spell(row) in _CHOICES and symbol.first.text not in SCALAR_LETTERS
        return policy or listed or step or estimated or picked or (len(row) == 1 and row[0].text in ("0", "1"))

    def _is_square(self, symbol: Symbol, row: Row) -> bool:
        """Whether the superscript of `f^2(x)` squares the value. After a capital it often counts steps."""
        first = symbol.first
        others = [
            spell(line[end + 1].items)
            for line, at in places(self.whole)
            if line[at].text == first.text and has(line[(end := past_marks(line, at + 1)) : end + 1], ("^",))
            if end + 1 < len(line)
        ]
        distance = first.text in ("H", "W", "D") and self.lenient and has(self.peek(2).items, DIVIDERS)
        if spell(row) != "2" or set(others) - {"2"} or not (first.text[0].islower() or len(first.text) > 1 or distance):
            return False
        self.scope.assume(f"{spell([first])}^2(...) is the square of a value")
        self.scope.guess(f"{spell([first])}^2(...) is a square, and no iterate")
        return True

    def _add_indices(self, symbol: Symbol, around: str, row: Row) -> None:
        ranked = len(row) == 1 and (row[0].kind == "(" or (row[0].kind == "[" and self.lenient))
        if around[0] == "_" and ranked and not has(row[0].items, (",", ":")):
            template, parts = self.parts(row[0].items)
            template = f"{row[0].kind}{template}{row[0].text}"  # An order statistic.
        elif self.lenient and [(token.text, token.style) for token in row] == [("pi", "")]:
            template, parts = "#", [self.variable(row[0])]  # A policy or a prior, and not the number.
        else:
            template, parts = self.indices(row)
        symbol.template += around % template
        symbol.parts += parts

    def indices(self, row: Row) -> tuple[str, list[Term]]:
        """Like `parts`, but letters side by side are several indices, and no product."""
        pair = len(row) > 1 and (row[0].kind in ("name", "'") or row[0].text in "01")
        if not (pair and all(token.kind in ("name", "number", "'") and token.style != "word" for token in row)):
            return self.parts(row)
        starts = [at for at, token in enumerate(row) if token.kind != "'"]
        parts = [self.anything(row[low:high]) for low, high in pairwise([*starts, len(row)])]
        return ",".join("#" * len(parts)), parts

    def parts(self, row: Row, called: bool = False) -> tuple[str, list[Term]]:
        """The arguments in a row, and a template of what stands between them. A relation there states nothing."""
        pieces, separators = split(row, _SEPARATORS)
        template, parts = "", list[Term]()
        for piece, separator in zip(pieces, [*separators, None], strict=True):
            if piece:
                dots = [token.kind for token in piece] == ["…"]
                part = self.opaque(row) if dots else self.anything(piece, in_set=called and _is_range(piece))
                if not called and len(pieces) > 1 and piece[0].kind == "(" and len(piece) == len(piece[0].items) == 1:
                    part = shaped("(#)", [part])  # A rank, as in X_{(i),j}.
                parts.append(self.opaque(piece) if self.is_statement(part) else part)
            elif not self.lenient and not has(separators, RELATION_SIGNS):
                self.fail("an argument is empty; fill it in", row[0] if row else self.previous)
            between = spell([separator]) if separator else ""
            template += "#" * bool(piece) + (between if between in ",;" else f" {between} ")
        return template, parts

    def marked_variables(self, row: Sequence[Token]) -> list[Term]:
        if len(row) == 1:
            return []
        bare = [
            token if token.kind != "{" or before.kind != "_" or self._is_label(token.items) else None
            for before, token in pairwise((row[0], *row))
        ]
        if None in bare and self.scope.symbol(row[0]) not in self.bound:
            row = [token for at, token in enumerate(row) if None not in bare[at : at + 2]]  # The family will do.
        try:
            return [self.within(row, self.symbol).form] if len(row) > 1 else []
        except NotationError:
            return []


def _is_range(row: Row) -> bool:
    """Whether an argument is `[n]`."""
    return len(row) == 1 and (row[0].kind, row[0].text, len(row[0].items)) == ("[", "]", 1)


def _star(mark: Token) -> tuple[str, str]:
    return ("star", "*") if mark.text in "*∗" else (flat([mark]), spell([mark]))


def _is_bare_prose(token: Token) -> bool:
    return token.kind == "prose" and not token.items
