"""Reads names with their primes and subscripts, calls of declared functions, and opaque quantities."""

import re
from difflib import get_close_matches
from itertools import pairwise

from proofs_check.kernel.terms import Call, Entry, Op, Term, Var, free_variables, rational, substitute
from proofs_check.notation import limits
from proofs_check.notation.cursor import Compound, Cursor
from proofs_check.notation.symbols import ASYMPTOTIC, BRACKETS, CONSTANTS, FOREIGN, FUNCTIONS, NAME_THE_CONSTANT, table
from proofs_check.notation.text import to_plain
from proofs_check.notation.tokens.plain import NotationError, Token, scan_plain

_WORDS = table(r"""
    + plus - minus * times / over ^ pow ! fact ' prime < lt <= le > gt >= ge == eq != ne | bar left| bar right| bar
    ‖ norm √ sqrt ∛ cbrt ∜ qdrt ∑ sum ∏ prod ∞ inf ∀ forall ∃ exists … dots .. to : with ; semi ( open ) close [ open
    ] close \{ set \} close ⌈ ceil ⌉ close ⌊ floor ⌋ close ⟨ inner ⟩ close { open } close := def . dot
""")
#: Fonts in which `name(...)` is one opaque quantity, and never a product.
_OPAQUE = ("operator", "roman", "cal", "bb", "frak")
_SPELT = ("name", "number", "function", "refused", "prose")
_CALL_BRACKETS = ("(", "[", "\\{")


def _spell(tokens: list[Token]) -> str:
    """The tokens as part of a name: `t+1` gives `t_plus_1`. Commas stay, to tell `i,j` from `i_j`."""
    spelling, joined = "", False
    for position, token in enumerate(tokens):
        around = [near.kind for near in tokens[max(position - 2, 0) : position + 3]]
        if (
            token.kind == "_"
            or (token.kind == "{" and around[-1:] == ["}"])
            or (token.kind == "}" and around[0] == "{")
        ):
            joined = False
            continue
        short = token.kind == "number" or (token.kind == "name" and len(token.text) == 1)
        word = token.text.replace(".", "p") if token.kind in _SPELT else token.kind
        word = word if word == "," else _WORDS.get(word) or re.sub("[^A-Za-z0-9_]", "", word)
        spelling += word if (short and joined) or word == "," or spelling[-1:] in ("", ",") else "_" + word
        joined = short
    return spelling


def split_at_commas(tokens: list[Token]) -> list[list[Token]]:
    """The tokens, cut at the commas outside all brackets."""
    parts: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token.kind in BRACKETS) - (token.kind in BRACKETS.values())
        if token.kind == "," and not depth:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


class Names(Cursor):
    def name(self) -> Term:
        """Read a variable, constant, entry, call or opaque quantity."""
        first = self.peek()
        base, subscript = self.decorated_name()
        spelling = base if subscript is None else f"{base}_{_spell(subscript)}"
        name = spelling.replace(",", "_")
        self.places.setdefault(name, first)
        if self.is_function(name) and self.sees("("):
            return Call(name, self.arguments())
        if subscript is not None and self.is_function(base) and (self.sees("(") or "," in spelling):
            # f_k(x) is f(k, x), and a_{i,j} is a(i, j).
            indices = [index for part in split_at_commas(subscript) if (index := self.attempt(part)) is not None]
            if len(indices) == len(split_at_commas(subscript)):
                indices = [self.as_number(index, first) for index in indices]
                return Call(base, (*indices, *(self.arguments() if self.sees("(") else ())))
            self.fail(f"`{base}` is a function, and this subscript is no argument; declare {name} as well", first)
        known = name in self.scope.names or name in self.scope.definitions
        if not known:
            self._refuse_foreign(name, first)
        if first.text == "1" or (first.text, first.style) == ("I", "bb"):
            return self._indicator(subscript, first)
        if first.style in _OPAQUE and not known and (name, first.style) not in (("e", "roman"), ("pi", "roman")):
            if self.peek().kind in _CALL_BRACKETS:
                return self.opaque(spelling, self.skip_group(), first, subscript or [])
            raised = self.sees("^", "{") and self.tokens[self.closing(self.at + 1) + 1].kind in _CALL_BRACKETS
            if raised or (first.style in ("operator", "bb") and self.starts_operand()):
                self.fail(f"put the argument of `{self.source(first)}` in brackets, straight after it", first)
        if "_" in name and first.style != "word" and not known and self._sees_call(subscript or []):
            return self.opaque(spelling, self.skip_group(), first, subscript or [])
        if self._sees_index():
            return Entry(name, self.number(self.group))
        if self.sees("(") and not known:
            self._allow_product(name, first)
        if name in CONSTANTS and first.style in ("", "word", "roman", "italic") and not known:
            return Op(name)
        if name in CONSTANTS and not known:
            name = spelling = f"{name}_{first.style}"
        if first.style == "bold":
            self.warnings.append(f"{self.source(first)} is read as one number, and not as a vector")
        self._note_spelling(name, spelling, first)
        return Var(name) if subscript is None else self._subscripted(name, base, subscript, first)

    def is_function(self, name: str) -> bool:
        definition = self.scope.definitions.get(name)
        return name in self.scope.functions or (definition is not None and bool(definition.parameters))

    def decorated_name(self) -> tuple[str, list[Token] | None]:
        """A name with its primes and stars, and the tokens of its subscript."""
        name, subscript = self.expect("name", "a name").text, None
        while True:
            if self.accept("'"):
                name += "_prime"
            elif self.sees("^", "{", "*", "}") or self.sees("^", "{", "'") or self._sees_plain_star():
                self.take()
                marks = self.skip_group() if self.sees("{") else [self.take()]
                if any(mark.kind not in ("*", "'") for mark in marks):
                    self.fail("a superscript mixes a prime and a power; write (x')^2", marks[0])
                name += "".join("_star" if mark.kind == "*" else "_prime" for mark in marks)
            elif subscript is None and self.put_subscript_first():
                self.take()
                subscript = self.skip_group() if self.peek().kind in ("{", "(") else [self.take()]
                if not subscript or subscript[0].kind == "end":
                    self.fail("the subscript is empty; fill it in or remove it", self.previous)
            else:
                return name, subscript

    def full_name(self) -> str:
        """A name that is being declared, with its subscript spelt out."""
        base, subscript = self.decorated_name()
        return base if subscript is None else f"{base}_{_spell(subscript)}".replace(",", "_")

    def _sees_plain_star(self) -> bool:
        return not self.latex and self.sees("^", "*") and self.peek().text == "^"

    def put_subscript_first(self) -> bool:
        """Whether a subscript comes next, once `x^2_i` is turned into `x_i^2`."""
        if self.sees("^", "{"):
            middle = self.closing(self.at + 1) + 1
            if [token.kind for token in self.tokens[middle : middle + 2]] == ["_", "{"]:
                end = self.closing(middle + 1) + 1
                self.tokens[self.at : end] = self.tokens[middle:end] + self.tokens[self.at : middle]
        elif self.sees("^", "number", "_") and self.peek(3).kind in ("number", "name"):
            self.tokens[self.at : self.at + 4] = (
                self.tokens[self.at + 2 : self.at + 4] + self.tokens[self.at : self.at + 2]
            )
        return self.sees("_")

    def arguments(self) -> tuple[Term, ...]:
        opening = self.take()
        arguments = [self.number(lambda: self.nested(self.formula, bar=""))]
        while self.accept(","):
            arguments.append(self.number(lambda: self.nested(self.formula, bar="")))
        self.close(opening)
        return tuple(arguments)

    def _refuse_foreign(self, name: str, first: Token) -> None:
        if (name.removesuffix("_tilde") in ASYMPTOTIC or name.startswith("O_")) and self.peek().kind in _CALL_BRACKETS:
            self.fail(f"`{self.source(first)}(...)` {NAME_THE_CONSTANT}", first)
        if name in FOREIGN and (self.starts_operand() or self.sees("^")):
            self.fail(f"`{name}` is not built in; write {name}(x), and declare it with --function {name}", first)

    def _sees_call(self, subscript: list[Token]) -> bool:
        r"""Whether brackets after a marked letter cannot be a factor, as in `L_D(h)` and `\Pi_{\mathcal{H}}(2m)`."""
        if not self.sees("("):
            return False
        inside = self.tokens[self.at + 1 : self.closing(self.at)]
        kinds = [token.kind for token in inside]
        listed = len(split_at_commas(inside)) > 1 or "mid" in kinds or kinds.count("‖") == 1
        return kinds == ["name"] or listed or any(token.style == "cal" for token in subscript)

    def _sees_index(self) -> bool:
        """In LaTeX, square brackets also group; they index only where there is nothing to group."""
        if self.latex:
            return self.sees("[") and self.peek().style == "" and self.peek(2).kind == "]"
        return self.sees("[") and self.previous.end == self.peek().start

    def _allow_product(self, name: str, first: Token) -> None:
        touching = self.previous.end == self.peek().start
        if first.style == "word" and touching and name not in CONSTANTS:
            close = get_close_matches(
                name.lower(), sorted({*FUNCTIONS, *self.scope.functions, *self.scope.definitions})
            )
            guess = f" (did you mean `{close[0]}`?)" if close else ""
            mend = f"declare it with --function {name}, or write {name}*(...) for a product"
            self.fail(f"`{name}` is not a known function{guess}; {mend}", first)
        self.warn_of_product(name)

    def warn_of_product(self, name: str) -> None:
        self.warnings.append(f"{name}(...) is read as a product; if {name} is a function, add --function {name}")

    def _note_spelling(self, name: str, spelling: str, first: Token) -> None:
        """Refuse to give one name to two things that look different on the page."""
        if first.style == "word":
            return
        font = first.style if first.style in ("cal", "bb", "frak", "bold") else ""
        if self.spellings.setdefault(name, (font, spelling)) != (font, spelling):
            self.fail(f"`{self.source(first)}` and an earlier symbol would both be named {name}; rename one", first)

    def attempt(self, tokens: list[Token]) -> Term | None:
        """What these tokens say on their own, if they can be read with no doubt."""
        inner = type(self)(self.text, tokens, self.scope, self.latex)
        inner.depth = self.depth
        try:
            term = inner.nested(inner.formula)
            limits.checked_size(term)
        except NotationError:
            return None
        return term if inner.sees("end") and not inner.warnings else None

    def _subscripted(self, name: str, base: str, subscript: list[Token], first: Token) -> Term:
        index = self.attempt(subscript)
        if subscript[0].kind == "[" and subscript[-1].kind == "]" and index is not None:
            return Entry(base, self.as_number(index, subscript[0]))
        kinds = [token.kind for token in subscript]
        if base in ("Sigma", "Pi") and {"==", "in", "<=", "<"}.intersection(kinds):
            self.fail(
                f"`{self.source(first)}` has a letter for its sign; write \\{'sum' if base == 'Sigma' else 'prod'}",
                first,
            )
        if index is not None and (self.is_statement(index) or ("name", "name") in pairwise(kinds)):
            index = None
        mentions = frozenset(token.text for token in subscript if token.kind == "name")
        self.scope.compounds[name] = Compound(self.source(first), mentions, base, index)
        return Var(name)

    def opaque(self, head: str, inside: list[Token], first: Token, subscript: list[Token]) -> Term:
        """One variable for the whole of `head(inside)`, named after what it holds."""
        parts = split_at_commas(inside)
        if not all(parts):
            self.fail("an argument is empty; fill it in", first)
        terms = [self.attempt(part) for part in parts]
        normal = [part if term is None else scan_plain(to_plain(term)) for part, term in zip(parts, terms, strict=True)]
        spelling = ",".join([head, *map(_spell, normal)])
        name = spelling.replace(",", "_")
        self._note_spelling(name, spelling, first)
        self.places.setdefault(name, first)
        mentions = frozenset(token.text for token in inside + subscript if token.kind == "name")
        self.scope.compounds[name] = Compound(self.source(first), mentions)
        return Var(name)

    def norm(self) -> Term:
        """`‖w‖`, with any subscript, as an opaque quantity."""
        first = self.take()
        start = self.at
        while not self.accept("‖"):
            if self.peek().kind in ("end", *BRACKETS.values()):
                self.fail("this norm is never closed; close it", first)
            self.at = self.closing(self.at) + 1
        inside = self.tokens[start : self.at - 1]
        if self.put_subscript_first():
            self.take()
            inside += [Token(",", ",", 0, 0), *(self.skip_group() if self.sees("{") else [self.take()])]
        return self.opaque("norm", inside, first, [])

    def _indicator(self, subscript: list[Token] | None, first: Token) -> Term:
        if subscript is None and self.peek().kind in _CALL_BRACKETS:
            subscript = self.skip_group()
        if subscript and (subscript[0].kind, subscript[-1].kind) == ("\\{", "\\}"):
            subscript = subscript[1:-1]
        condition = self.attempt(subscript or [])
        if condition is None or not self.is_statement(condition):
            self.fail("an indicator needs a condition on numbers, as in \\mathbb{1}[x > 0]", first)
        return Op("if", (condition, rational(1), rational(0)))

    def depends(self, term: Term, variable: str) -> bool:
        """Whether the variable occurs in the term, be it only in a subscript."""
        compounds = self.scope.compounds
        return any(
            name == variable or (name in compounds and variable in compounds[name].mentions)
            for name in free_variables(term)
        )

    def under(self, variable: str, term: Term, has_entries: bool = False) -> Term:
        """The term as it reads where the variable is bound: `gamma_i` becomes the entry `gamma[i]`.

        If the variable is itself a tuple or a sequence, `s_1` becomes its entry too.
        """
        entries: dict[str, Term] = {}
        for name in free_variables(term):
            compound, place = self.scope.compounds.get(name), self.places.get(name, self.previous)
            if compound is None or name == variable:
                continue
            if variable not in compound.mentions and not (has_entries and compound.base == variable):
                continue
            if compound.index is None:
                mend = "declare it with --function, and separate its arguments by commas"
                self.fail(f"`{compound.source}` varies with {variable} but is not a sequence's entry; {mend}", place)
            index = self.under(variable, compound.index, has_entries)
            entries[name] = (
                Call(compound.base, (index,)) if self.is_function(compound.base) else Entry(compound.base, index)
            )
            self.scope.subscripted.add(compound.base)
        return substitute(term, entries) if entries else term
