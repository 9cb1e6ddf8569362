"""Reads variables, constants and calls, and decides whether brackets after a name hold its arguments."""

import re
from collections.abc import Collection, Sequence
from difflib import get_close_matches

from proofs_check.kernel.terms import Call, Entry, Op, Term, Var, free_variables
from proofs_check.notation import limits
from proofs_check.notation.definitions import Definition
from proofs_check.notation.forms import (
    INDEX_LETTERS,
    MEASURES,
    SCALAR_LETTERS,
    SPECTRAL,
    TWO,
    letter,
    marked,
    mentioned,
    shaped,
)
from proofs_check.notation.parser.symbols.flat_names import flat, flat_part
from proofs_check.notation.parser.symbols.scripts import NAMING_FONTS, Scripts, Symbol
from proofs_check.notation.parser.usage import DIVIDERS, is_argument_list, is_one_symbol, is_step, use_key
from proofs_check.notation.symbols import CONSTANTS, FUNCTIONS, RELATION_SIGNS
from proofs_check.notation.tokens.plain import NotationError, Token
from proofs_check.notation.tokens.tree import Row, has, leaves, spell, split

CALL_BRACKETS = ("(", "[", "\\{")
_FUNCTION_LETTERS = ("f", "g", "h", "F", "ell", "phi", "psi", "Phi", "Psi", "Gamma")
#: A document compares and adds these without their arguments, but hardly ever multiplies a bracket by one.
_FUNCTIONS_ONLY = ("f", "F", "phi", "psi")
_OPERATORS = (("T", "cal"), ("B", "cal"), ("P", "bb"))
_VALUE_FUNCTIONS = ("V", "Q", "J", "f", "g", "v", "q")
#: Arguments as they are spelt: `x - y` or `2 y`, and `t + 1`.
_POINT, _STEP = re.compile(r"[a-z] [-+] \w|\d [a-z]"), re.compile(r"t [-+] \d")


class Names(Scripts):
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
            if definition.family == symbol.name and symbol.parts:
                return self._defined_member(symbol, name)
        if self.peek().kind in CALL_BRACKETS and self.takes_arguments(symbol):
            value = self.call(symbol)
            picked = self.lenient and self.sees("[") and spell(self.peek().items) in INDEX_LETTERS
            return marked(value, "[#]", [self.value(self.take().items)]) if picked else value
        if self.lenient and self._sees_operand_of(symbol):
            image = self._image(symbol)
            template, parts = self.parts(self.take().items) if self.sees("(") else ("", [])
            return marked(image, f"({template})", parts) if parts else image
        if self._sees_index():
            index = self.value(self.take().items)
            if self.lenient or symbol.template[:1] == "^":
                return marked(Var(symbol.name), f"{symbol.template}[#]", [*symbol.parts, index])
            return Entry(symbol.flat, index)
        imaginary = (symbol.flat, first.style) in (("i", "roman"), ("i_rm", "roman")) and len(self.row) > 1
        if imaginary or ((first.text, first.style) == ("C", "bb") and self.in_set and not scope.knows("C")):
            self.fail("complex numbers are not supported; write out the real and the imaginary part", first)
        if self._is_constant(symbol, before):
            if self.sees("(") and not self.lenient and before.kind != "number" and first.text == "pi":
                scope.warn("pi(...) is read as the constant times a factor; if it is a function, rename it")
            return Op(first.text)
        if self.sees("(") and not scope.knows(symbol.flat):
            self._allow_product(symbol)
        return self.member(symbol)

    def _sees_operand_of(self, symbol: Symbol) -> bool:
        r"""Whether this is the `Q` of `\mathcal{T} Q`. A Bellman operator is no matrix."""
        operators = [(token.text, token.style) in _OPERATORS for token in (symbol.first, self.peek())]
        return operators[0] and self.sees("name") and (operators[1] or letter(self.peek().text) in _VALUE_FUNCTIONS)

    def _image(self, operator: Symbol) -> Term:
        self.scope.guess(f"{spell([operator.first])} is any function of what follows it")
        inner = self.symbol()
        operand = self.nested(lambda: self._image(inner)) if self._sees_operand_of(inner) else inner.form
        return marked(Var(operator.name), f"{operator.template}(#)", [*operator.parts, operand])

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
        if not (definition and definition.family):
            return Var(name)
        called = len(definition.parameters) > len(symbol.parts) and self.sees("(")
        return Call(name, (*symbol.parts, *(self.arguments() if called else ())))

    def declared_call(self, symbol: Symbol) -> Term | None:
        """A call of a function that is declared or defined: `f_k(x)` is f(k, x), and `a_{i,j}` is a(i, j)."""
        scope = self.scope
        definition = scope.definitions.get(symbol.flat)
        if symbol.flat in scope.words and self.sees("("):
            pieces = split(self.take().items, (",",))[0]
            return Call(symbol.flat, tuple(self.value(piece) for piece in pieces if piece or len(pieces) > 1))
        bracketed = self.sees("(") or (self.latex and self.peek().kind in CALL_BRACKETS)
        if scope.is_function(symbol.flat) and bracketed and not (definition and definition.family):
            between = [token.kind for token in split(self.peek().items, DIVIDERS)[1]]
            if len(first := scope.dividers.setdefault(symbol.flat, between)) == len(between) and first != between:
                self.fail(f"`{symbol.flat}` has other signs between its arguments elsewhere; use two names")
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
        first, group, scope, usage = symbol.first, self.peek(), self.scope, self.scope.usage
        known = scope.knows(symbol.flat) and symbol.flat not in scope.declared
        if known or (first.style == "word" and not raised) or (first.text, first.style) == ("e", "roman"):
            return False
        if first.style in NAMING_FONTS:
            return not (self.lenient and self._is_named_factor(symbol))
        if group.kind != "(":
            functional = first.text in MEASURES and (symbol.key in usage.called or not has(group.items, ("+", "-")))
            functional = functional or (first.text == "Pi" and bool(symbol.subscript)) or first.text in _FUNCTIONS_ONLY
            scripted = self.peek(1).kind in ("_", "^") and first.text in MEASURES
            listed = has(group.items, RELATION_SIGNS) or (group.kind == "[" and has(group.items, DIVIDERS))
            return self.lenient and (
                listed or (functional and group.kind == "[" and not (self._sees_index() or scripted))
            )
        evident, computed = is_argument_list(self.row, self.at, self.lenient), symbol.key in usage.computed
        inside = [token.kind for token in group.items]
        if evident and has(group.items, (*DIVIDERS, *RELATION_SIGNS)):
            return True
        if self.lenient and raised and self.peek(1).kind == "_":  # As in σ^2 (P)_{ii}.
            return False
        if first.text in CONSTANTS and symbol.key.endswith("//") and not (self.lenient and evident):
            multiple = self.at > 1 and self.row[self.at - 2].kind == "number"
            if self.lenient or computed or multiple or symbol.key not in usage.called:
                return False
        projects = self.lenient and first.text == "Pi" and bool(symbol.subscript)
        if (SPECTRAL.fullmatch(symbol.name) or projects) and not computed:
            return True
        if not self.lenient:
            labelled = inside == ["name"] or any(token.style == "cal" for token in symbol.subscript)
            if "_" in symbol.flat and labelled and not raised:
                return True
            if computed or symbol.flat in scope.declared:
                return False
        elif computed and self._is_plainly_a_factor(symbol, raised):
            return False
        elif evident or self._is_always_applied(symbol):
            return True
        elif any(token.kind == "name" and token.text == first.text for token in group.items) and computed:
            return symbol.key not in self.own_usage.computed and symbol.key in usage.called
        elif symbol.key not in usage.called:
            told = scope.context.is_function(symbol.key)
            if computed or told is not None:
                return bool(told) and not computed
            if symbol.subscript and first.text not in SCALAR_LETTERS and _STEP.fullmatch(spell(group.items)):
                return True
        if symbol.key in usage.called or _is_customary(first):
            return True
        if several := not self.lenient and _is_seldom_factor(symbol, usage.arguments.get(symbol.key, ())):
            scope.guess(f"{symbol.flat}(...) is a call")
        return several

    def _is_plainly_a_factor(self, symbol: Symbol, raised: bool) -> bool:
        """Of a letter that is computed with: as in `η (a b)`, or in `M^2 (a b) = M`, which computes with it itself."""
        if symbol.first.text in SCALAR_LETTERS and not is_argument_list(self.row, self.at, lenient=False):
            return True
        if symbol.key in self.own_usage.divisors and symbol.first.text not in _FUNCTIONS_ONLY:
            return self.peek(1).kind == "^" or not is_argument_list(self.row, self.at, lenient=True)
        scripted = raised or bool(symbol.subscript) or self.peek(1).kind == "^"
        doubted = symbol.key in self.scope.usage.surely_called or _is_customary(symbol.first)
        return scripted and not doubted and symbol.key in self.own_usage.computed

    def _is_always_applied(self, symbol: Symbol) -> bool:
        """Whether the letter is a function in a document, although it also stands with no arguments."""
        text = symbol.first.text
        if text in ("g", "h"):
            return symbol.name in self.bound and symbol.key not in self.own_usage.computed
        return text in _FUNCTIONS_ONLY and text not in {token.text for token in self.peek().items}

    def _is_named_factor(self, symbol: Symbol) -> bool:
        r"""Whether a word such as `\mathrm{Wealth}_t` is a number elsewhere, and the brackets after it are needed."""
        usage = self.scope.usage
        if not self.sees("(") or is_argument_list(self.row, self.at, lenient=True) or symbol.key in usage.called:
            return False
        number = symbol.key in usage.computed or self.scope.context.is_function(symbol.key) is False
        if factor := number and bool(symbol.subscript) and len(symbol.first.text) > 2:
            self.scope.assume(f"{spell([symbol.first])} is a factor, and no function")
        return factor

    def call(self, symbol: Symbol) -> Term:
        evident = is_argument_list(self.row, self.at, self.lenient) or symbol.key in self.scope.usage.called
        group, first = self.take(), symbol.first
        template, parts = self.parts(group.items, called=True)
        template = spell([Token(group.kind, group.text, 0, 0, "", (Token("number", template, 0, 0),))])
        form = marked(Var(symbol.name), symbol.template + template, [*symbol.parts, *parts])
        if first.style in NAMING_FONTS or ("_" in symbol.flat and "^" not in symbol.template):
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
            indexed = any(key.startswith("pi//") and key != "pi//" for key in self.scope.usage.mentioned)
            if indexed and len(self.row) == 1:
                return not self.scope.context.has(symbol.name, "variable") and symbol.key in self.own_usage.computed
            multiple = before.kind == "number" or self.sees("/") or [each.text for each in self.peek(1).items] == ["2"]
            if multiple or (symbol.key in self.scope.usage.computed and symbol.key not in self.scope.usage.called):
                return multiple or not self.scope.context.has(symbol.name, "variable")
            return False
        return not (self.scope.context.has(symbol.name, "variable") or self.peek().kind == "in")

    def _sees_index(self) -> bool:
        """In LaTeX, square brackets also group; they index only where there is nothing to group."""
        group = self.peek()
        if (group.kind, group.text) != ("[", "]") or (self.sees("[", "_") and has(self.peek(2).items[:1], ("+",))):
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
                if name[0].isupper() and not has(list(leaves(self.peek().items)), ("name",)):
                    self.scope.guess(f"{name}(...) is a product")
                if name == "H":
                    self.scope.assume("H is a factor, and no function")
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


def _is_seldom_factor(symbol: Symbol, arguments: Collection[str]) -> bool:
    """Whether a name that only ever stands before these brackets is likelier a function than a factor."""
    text = symbol.first.text
    if len(arguments) < 2:
        return False
    if text[0].isupper() or text in ("sigma", "zeta", "u"):
        return True
    if text == "delta" or text.endswith(("_hat", "_tilde", "_bar")):
        return all(map(_POINT.fullmatch, arguments))
    return bool(symbol.subscript) and all(map(_STEP.fullmatch, arguments))


def _is_member_of(family: str, name: str, definition: Definition) -> bool:
    """Whether `a_ij = i + j` may be meant for all its indices."""
    indices = set(name.removeprefix(f"{family}_").replace("_plus", "").replace("_minus", ""))
    general = not definition.family and bool(indices & definition.used_names) and family not in definition.outer_names
    return name.startswith(f"{family}_") and general
