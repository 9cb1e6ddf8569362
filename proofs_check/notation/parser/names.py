"""Reads names with their marks and scripts, and decides whether brackets after one hold its arguments."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import pairwise

from proofs_check.kernel.terms import Call, Entry, Op, Term, Var, free_variables
from proofs_check.notation import limits
from proofs_check.notation.definitions import Definition
from proofs_check.notation.forms import MEASURES, SCALAR_LETTERS, SPECTRAL, TWO, marked, mentioned, shaped
from proofs_check.notation.parser.cursor import Cursor
from proofs_check.notation.parser.flat_names import flat, flat_part
from proofs_check.notation.parser.usage import DIVIDERS, is_argument_list, is_one_symbol, is_step, past_marks, use_key
from proofs_check.notation.symbols import CONSTANTS, FUNCTIONS, KEYWORDS, RELATION_SIGNS
from proofs_check.notation.tokens.plain import NotationError, Token
from proofs_check.notation.tokens.tree import Row, has, leaves, places, spell, split

CALL_BRACKETS = ("(", "[", "\\{")
#: Fonts in which `name(...)` is one quantity, and never a product.
_NAMING_FONTS = ("operator", "roman", "typewriter", "cal", "scr", "bb", "frak")
_FUNCTION_LETTERS = ("f", "g", "h", "F", "ell", "phi", "psi", "Phi", "Psi", "Gamma")
#: A document compares and adds these without their arguments, but hardly ever multiplies a bracket by one.
_FUNCTIONS_ONLY = ("f", "F", "phi", "psi")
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


class Names(Cursor):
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
        bracketed = self.peek(2).kind == "(" or (self.peek(2).kind == "[" and symbol.first.style in _NAMING_FONTS)
        if bracketed and not self.scope.is_function(symbol.name):
            at, self.at = self.at, self.at + 2
            called, self.at = self.takes_arguments(symbol, raised=True), at
            if called:
                symbol.squared = self._is_square(symbol, row)
                return True
        if not self.lenient:
            return [token.text for token in row] == ["pi"] and symbol.first.text in ("V", "Q", "J", "A", "d")
        policy = row[0].text.partition("_")[0] == "pi" or (row[0].style in ("cal", "scr") and is_one_symbol(row))
        listed = has(row, _SEPARATORS) or row[0].kind in ("odd", "setminus", "not")
        iterated = symbol.key in self.scope.usage.iterated or self.scope.context.has(symbol.name, "iterated")
        step = iterated and is_step(row) and (row[0].kind == "name" or len(row) > 1)
        return policy or listed or step or (len(row) == 1 and row[0].text in ("0", "1"))

    def _is_square(self, symbol: Symbol, row: Row) -> bool:
        """Whether the superscript of `f^2(x)` squares the value. After a capital it often counts steps."""
        first = symbol.first
        others = [
            spell(line[end + 1].items)
            for line, at in places(self.whole)
            if line[at].text == first.text and has(line[(end := past_marks(line, at + 1)) : end + 1], ("^",))
            if end + 1 < len(line)
        ]
        if spell(row) != "2" or set(others) - {"2"} or not (first.text[0].islower() or len(first.text) > 1):
            return False
        self.scope.assume(f"{spell([first])}^2(...) is the square of a value")
        self.scope.guess(f"{spell([first])}^2(...) is a square, and no iterate")
        return True

    def _add_indices(self, symbol: Symbol, around: str, row: Row) -> None:
        pair = len(row) > 1 and all(token.kind in ("name", "'") or token.text in "01" for token in row[:1])
        ranked = len(row) == 1 and (row[0].kind == "(" or (row[0].kind == "[" and self.lenient))
        if around[0] == "_" and ranked and not has(row[0].items, (",", ":")):
            template, parts = self.parts(row[0].items)
            template = f"{row[0].kind}{template}{row[0].text}"  # An order statistic.
        elif pair and all(token.kind in ("name", "number", "'") and token.style != "word" for token in row):
            starts = [at for at, token in enumerate(row) if token.kind != "'"]
            parts = [self.anything(row[low:high]) for low, high in zip(starts, [*starts[1:], len(row)], strict=True)]
            template = ",".join("#" * len(parts))
        else:
            template, parts = self.parts(row)
        symbol.template += around % template
        symbol.parts += parts

    def parts(self, row: Row, called: bool = False) -> tuple[str, list[Term]]:
        """The arguments in a row, and a template of what stands between them. A relation there states nothing."""
        pieces, separators = split(row, _SEPARATORS)
        template, parts = "", list[Term]()
        for piece, separator in zip(pieces, [*separators, None], strict=True):
            if piece:
                dots = [token.kind for token in piece] == ["…"]
                part = self.opaque(row) if dots else self.anything(piece, in_set=called and _is_range(piece))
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

    def full_name(self) -> str:
        """A name that is being declared, with its subscript spelt out."""
        return self.symbol().flat

    def named(self, form: Term, name: str, first: Token) -> Term:
        """The form with a flat name, by which a hypothesis, a flag or a witness may call it."""
        if self.lenient:
            return form
        limits.checked_size(form)
        source = self.source(first)
        if source.count("{") != source.count("}") or self.peek().start < self.previous.end:  # Tokens were reordered.
            source = spell([token for token in self.row[: self.at] if token.start >= first.start])
        name = self.scope.name(name, form, source if self.latex or "(" in source else "")
        self.note(name, first)
        return Op(f"={name}", (form,))

    def flat_arguments(self, row: Row, forms: Sequence[Term]) -> str:
        pieces = split(row, (",",))[0]
        if len(pieces) != len(forms):
            return flat(row)
        return "_".join(flat_part(piece, form) for piece, form in zip(pieces, forms, strict=True))

    def name(self) -> Term:
        """Read a variable, a constant, a member of a family, or a call."""
        before, symbol = self.previous, self.symbol()
        first, scope = symbol.first, self.scope
        if symbol.template and symbol.flat in scope.definitions and not scope.definitions[symbol.flat].family:
            if indices := sorted(mentioned(*symbol.parts) & {*self.bound}):
                cause = f"`{self.source(first)}` is defined for one {indices[0]} alone, but here {indices[0]} varies"
                self.fail(f"{cause}; define a function of {indices[0]} instead", first)
        elif symbol.template and any(_is_member_of(symbol.name, *each) for each in scope.definitions.items()):
            scope.guess(f"the definition of one member of {symbol.name} says nothing of the others")
        if not symbol.template and symbol.name in (f"{symbol.stem}_plus", f"{symbol.stem}_minus"):
            scope.guess("a sign on a name is a label, and no positive or negative part")
            if symbol.stem in self.bound and symbol.name not in self.bound:
                return shaped(f"#^{{{'+' if symbol.name.endswith('plus') else '-'}}}", [Var(symbol.stem)])
        if symbol.squared:
            return Op("^", (self.call(symbol), TWO))
        if called := self.declared_call(symbol):
            return called
        if symbol.template and (symbol.flat in scope.definitions or symbol.flat in scope.names):
            return self._defined_member(symbol, symbol.flat)
        for name, definition in scope.definitions.items():
            if definition.family and name == symbol.name:
                return Call(name, tuple(map(Var, definition.parameters)))
            if definition.family == symbol.name and len(symbol.parts) == 1:
                return self._defined_member(symbol, name)
        if self.peek().kind in CALL_BRACKETS and self.takes_arguments(symbol):
            return self.call(symbol)
        if self._sees_index():
            index = self.value(self.take().items)
            if self.lenient or symbol.template[:1] == "^":
                return marked(Var(symbol.name), f"{symbol.template}[#]", [*symbol.parts, index])
            return Entry(symbol.flat, index)
        if (first.text, first.style) == ("C", "bb") and self.in_set and not scope.knows("C"):
            self.fail("complex numbers are not supported; write out the real and the imaginary part", first)
        if self._is_constant(symbol, before):
            if self.sees("(") and not self.lenient and before.kind != "number" and first.text == "pi":
                scope.warn("pi(...) is read as the constant times a factor; if it is a function, add --function pi")
            return Op(first.text)
        if self.sees("(") and not scope.knows(symbol.flat):
            self._allow_product(symbol)
        return self.member(symbol)

    def member(self, symbol: Symbol) -> Term:
        if [token.kind for token in symbol.subscript] == ["["] and symbol.template == "_{#}" and not self.lenient:
            return Entry(symbol.name, symbol.parts[0])
        if symbol.name in ("Sigma", "Pi") and has(symbol.subscript, ("==", "in", "<=", "<")):
            command = "sum" if symbol.name == "Sigma" else "prod"
            self.fail(f"`{self.source(symbol.first)}` has a letter for its sign; write \\{command}", symbol.first)
        flattens = symbol.template[:1] == "_" and "^" not in symbol.template
        return self.named(symbol.form, symbol.flat, symbol.first) if flattens else symbol.form

    def _defined_member(self, symbol: Symbol, name: str) -> Term:
        definition = self.scope.definitions.get(name)
        return Call(name, tuple(symbol.parts)) if definition and definition.family else Var(name)

    def declared_call(self, symbol: Symbol) -> Term | None:
        """A call of a function that is declared or defined: `f_k(x)` is f(k, x), and `a_{i,j}` is a(i, j)."""
        scope = self.scope
        definition = scope.definitions.get(symbol.flat)
        if symbol.flat in scope.words and self.sees("("):
            pieces = split(self.take().items, (",",))[0]
            return Call(symbol.flat, tuple(self.value(piece) for piece in pieces if piece or len(pieces) > 1))
        bracketed = self.sees("(") or (self.latex and self.peek().kind in CALL_BRACKETS)
        if scope.is_function(symbol.flat) and bracketed and not (definition and definition.family):
            return Call(symbol.flat, self.arguments())
        if not (symbol.template and scope.is_function(symbol.name)) or "^" in symbol.template:
            return None
        if self.sees("("):
            return Call(symbol.name, (*symbol.parts, *self.arguments()))
        indexed = len(symbol.parts) > 1 or set(free_variables(*symbol.parts)) & set(self.bound)
        return Call(symbol.name, tuple(symbol.parts)) if indexed else None

    def arguments(self) -> tuple[Term, ...]:
        group = self.take()
        self.demand_match(group)
        return tuple(self.value(piece) for piece in split(group.items, DIVIDERS)[0])

    def demand_match(self, group: Token) -> None:
        if group.kind + group.text in ("(]", "[)"):
            cause = "this bracket does not match the one that it closes; change one of them"
            raise NotationError(cause, offset=group.end - 1)

    def takes_arguments(self, symbol: Symbol, raised: bool = False) -> bool:
        """Whether the brackets here belong to the symbol before them, and are no factor."""
        first, group, scope, usage = symbol.first, self.peek(), self.scope, self.scope.usage
        known = scope.knows(symbol.flat) and symbol.flat not in scope.declared
        if known or (first.style == "word" and not raised) or (first.text, first.style) == ("e", "roman"):
            return False
        if first.style in _NAMING_FONTS:
            return True
        if group.kind != "(":
            functional = symbol.key in usage.called and first.text in MEASURES
            functional = functional or (first.text == "Pi" and bool(symbol.subscript)) or first.text in _FUNCTIONS_ONLY
            return group.kind == "[" and self.lenient and (functional or has(group.items, (*DIVIDERS, *RELATION_SIGNS)))
        evident, computed = is_argument_list(self.row, self.at, self.lenient), symbol.key in usage.computed
        inside = [token.kind for token in group.items]
        if evident and has(group.items, (*DIVIDERS, *RELATION_SIGNS)):
            return True
        if first.text in CONSTANTS and symbol.key.endswith("//") and not (self.lenient and evident):
            multiple = self.at > 1 and self.row[self.at - 2].kind == "number"
            if self.lenient or computed or multiple or symbol.key not in usage.called:
                return False
        if SPECTRAL.fullmatch(symbol.name) and not computed:
            return True
        if not self.lenient:
            labelled = inside == ["name"] or any(token.style == "cal" for token in symbol.subscript)
            if "_" in symbol.flat and labelled and not raised:
                return True
            if computed or symbol.flat in scope.declared:
                return False
        elif computed and first.text in SCALAR_LETTERS and not is_argument_list(self.row, self.at, lenient=False):
            return False
        elif evident or (first.text in _FUNCTIONS_ONLY and first.text not in {token.text for token in group.items}):
            return True
        elif any(token.kind == "name" and token.text == first.text for token in group.items) and computed:
            return False
        elif symbol.key not in usage.called:
            told = scope.context.is_function(symbol.key)
            if computed or told is not None:
                return bool(told) and not computed
        seldom_factor = first.text[0].isupper() or first.text in ("sigma", "zeta", "u")
        several = len(usage.arguments.get(symbol.key, ())) > 1 and seldom_factor and not self.lenient
        return symbol.key in usage.called or _is_customary(first) or several

    def call(self, symbol: Symbol) -> Term:
        evident = is_argument_list(self.row, self.at, self.lenient) or symbol.key in self.scope.usage.called
        group, first = self.take(), symbol.first
        template, parts = self.parts(group.items, called=True)
        template = spell([Token(group.kind, group.text, 0, 0, "", (Token("number", template, 0, 0),))])
        form = marked(Var(symbol.name), symbol.template + template, [*symbol.parts, *parts])
        if first.style in _NAMING_FONTS or ("_" in symbol.flat and "^" not in symbol.template):
            if self.lenient:
                return form
            return self.named(form, f"{symbol.flat}_{self.flat_arguments(group.items, parts)}", first)
        if not self.lenient and len(parts) == 1:
            name = symbol.flat
            if not _is_customary(first):
                self.scope.guess(f"{name}(...) is a call")
            self.scope.warn(
                f"{name}(...) is read as a call of an unknown function; confirm it with --function {name}, "
                f"or write {name}*(...) for a product"
            )
        elif self.lenient and not evident and not self.scope.context.is_function(symbol.key):
            self.scope.guess(f"{spell([first])}(...) is a call, and no product")
        return form

    def _is_constant(self, symbol: Symbol, before: Token) -> bool:
        first = symbol.first
        if first.text not in CONSTANTS or symbol.name.rstrip("_") != first.text or symbol.template:
            return False
        if symbol.name in self.bound or self.scope.knows(first.text):
            return False
        if not self.lenient or (first.text == "e" and (self.sees("^") or first.style == "roman")):
            return True
        if first.text == "pi":
            multiple = before.kind == "number" or self.sees("/") or [each.text for each in self.peek(1).items] == ["2"]
            if multiple or (symbol.key in self.scope.usage.computed and symbol.key not in self.scope.usage.called):
                return multiple or not self.scope.context.has(symbol.name, "variable")
            return False
        return not (self.scope.context.has(symbol.name, "variable") or self.peek().kind == "in")

    def _sees_index(self) -> bool:
        """In LaTeX, square brackets also group; they index only where there is nothing to group."""
        group = self.peek()
        if (group.kind, group.text) != ("[", "]"):
            return False
        if self.latex:
            step = is_step(group.items) and self.previous.kind == "name"
            step = step and use_key(self.row, self.at - 1) not in self.scope.usage.computed
            single = len(group.items) == 1 or (self.lenient and is_one_symbol(group.items))
            return group.style == "" and (single or step)
        return self.previous.end == group.start

    def _allow_product(self, symbol: Symbol) -> None:
        name, first = symbol.flat, symbol.first
        if first.style == "word" and self.previous.end == self.peek().start:
            known = sorted({*FUNCTIONS, *self.scope.functions, *self.scope.definitions})
            guess = f" (did you mean `{close[0]}`?)" if (close := get_close_matches(name.lower(), known)) else ""
            mend = f"declare it with --function {name}, or write {name}*(...) for a product"
            self.fail(f"`{name}` is not a known function{guess}; {mend}", first)
        if not self.lenient:
            if symbol.key not in self.scope.usage.computed or symbol.key in self.scope.usage.called:
                self.warn_of_product(name)
        elif symbol.key not in self.scope.usage.computed and self.scope.context.is_function(symbol.key) is None:
            self.scope.guess(f"{spell([first])}(...) is a product, and no call")
            self.scope.assume(f"{spell([first])} is a factor, and no function")
        elif _is_customary(first) or first.text in ("H", "sigma", "u"):
            self.scope.assume(f"{spell([first])} is a factor, and no function")

    def warn_of_product(self, name: str) -> None:
        self.scope.warn(f"{name}(...) is read as a product; if {name} is a function, add --function {name}")

    def placeholder(self) -> Term:
        """The dot in `p(· | x)`."""
        return shaped(spell([self.take()]))


def _is_customary(name: Token) -> bool:
    """Whether authors keep the name for functions."""
    estimate = name.text[0].isupper() and name.text.endswith(("_hat", "_tilde", "_bar"))
    return estimate or name.text.partition("_")[0] in _FUNCTION_LETTERS


def _is_member_of(family: str, name: str, definition: Definition) -> bool:
    """Whether `a_ij = i + j` may be meant for all its indices."""
    indices = set(name.removeprefix(f"{family}_").replace("_plus", "").replace("_minus", ""))
    general = not definition.family and bool(indices & definition.used_names) and family not in definition.outer_names
    return name.startswith(f"{family}_") and general


def _is_range(row: Row) -> bool:
    """Whether an argument is `[n]`."""
    return len(row) == 1 and (row[0].kind, row[0].text, len(row[0].items)) == ("[", "]", 1)


def _star(mark: Token) -> tuple[str, str]:
    return ("star", "*") if mark.text in "*∗" else (flat([mark]), spell([mark]))


def _is_bare_prose(token: Token) -> bool:
    return token.kind == "prose" and not token.items
