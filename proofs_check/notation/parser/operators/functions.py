"""Reads the built-in functions and operators, whose names are words, and roots."""

from collections.abc import Callable
from dataclasses import replace

from proofs_check.kernel.functions import ARITY
from proofs_check.kernel.terms import Op, Term, Var, rational
from proofs_check.kernel.vocabulary import BINDERS, OPERATORS
from proofs_check.notation import limits
from proofs_check.notation.forms import ONE, TWO, ZERO, head_name, is_op, letter, marked, shaped
from proofs_check.notation.parser.operators.binders import product_of
from proofs_check.notation.parser.operators.calculus import Calculus
from proofs_check.notation.parser.symbols.names import CALL_BRACKETS
from proofs_check.notation.parser.usage import is_big_operator, is_one_symbol, past_marks, use_key
from proofs_check.notation.symbols import NAME_THE_CONSTANT, NOTIONS, RELATION_SIGNS, SOFT_FUNCTIONS, table
from proofs_check.notation.tokens.plain import Token
from proofs_check.notation.tokens.tree import Row, has, spell, split

INVISIBLE = "braces do not show in print, so the page groups this differently; use round brackets"
_LOGARITHMS = {Op("e"): "ln", TWO: "log2", rational(10): "log10"}
_BASES = table("e ln 2 log2 10 log10")
_OF_MATRICES = table("tr trace Tr trace trace trace Trace trace det determinant")
_GROWTH = table("O big_o o little_o Omega big_omega Theta big_theta")
_BIG_LETTERS = table("Sigma sum Pi prod")
_IN_PROBABILITY = ("o_{p}", "o_{P}", "o_{\\mathbb{P}}")
_SIZES = ("n", "m", "T", "d", "k", "N", "t", "K", "epsilon", "eta", "delta")
_EXAMPLES = {"binomial": "binomial(n, k)", "all": "all(x[i] > 0 for i in 1..k)", "any": "any(x[i] > 0 for i in 1..k)"}


class Functions(Calculus):
    def word(self) -> Term | None:
        """Read the notion that the next name stands for, if it is one. A declared name keeps its own meaning."""
        token, after = self.peek(), self.peek(1)
        text, upright = token.text, token.style in ("operator", "roman")
        if self.scope.knows(text) or text in self.bound:
            return None
        called = after.kind == "(" and (after.start == token.end or token.style == "typewriter")
        if text in NOTIONS and token.style in ("word", "typewriter") and called:
            return self.nested(self._notion)
        if text in SOFT_FUNCTIONS and self._is_soft_function(token, called):
            return self._unary(replace(self.take(), text=SOFT_FUNCTIONS[text]))
        if self.lenient and text in _BIG_LETTERS and after.kind == "_" and has(self.peek(2).items, ("==", "in")):
            return self.big_operator(_BIG_LETTERS[text], self.take())
        if upright and text == "card" and after.kind == "\\{":
            self.take()
            return Op("size", (self.within([self.take()], self.a_set),))
        if upright and text == "arg" and after.text in ("min", "max"):
            self.at += 2
            return self.big_operator(f"arg{after.text}", token)
        if upright and text in ("sup", "inf", "argmin", "argmax"):
            return self._extremum(self.take())
        if upright and text == "lim":
            return self.limit()
        binds = upright and after.kind == "_" and has(self.peek(2).items, RELATION_SIGNS)
        if upright and ((binds and self.lenient) or text in ("limsup", "liminf", "esssup", "essinf")):
            self.fail(f"`{text}` is not supported; state the bound for every value", token)
        if upright and text in _OF_MATRICES and (self.lenient or after.kind != "_"):
            self.take()
            name, group = _OF_MATRICES[text], self.peek()
            if self.lenient and self.sees("name"):  # The trace of the whole product, which would else be no number.
                return Op(name, (product_of(self.nested(lambda: self.factors(self._sees_another(token)))),))
            form = Op(name, (self._argument(token, text, powers=False),))
            flat = self.flat_arguments(group.items, form.args) if group.kind in CALL_BRACKETS else ""
            return self.named(form, f"{text}_{flat}", token) if flat else form
        if token.style == "bb" and letter(text) in ("E", "Q") and not self.in_set and after.kind not in CALL_BRACKETS:
            return self._functional()
        operator = token.style == "operator" or (upright and len(text) > 2 and text.islower())
        if (growth := self._growth()) or not operator or after.kind in ("_", "^", *CALL_BRACKETS):
            return growth
        self.take()
        if not self.starts_operand() or not (token.style == "operator" or (self.sees("name") and self.peek().spaced)):
            self.at -= 1
            return None
        return marked(self.variable(token), "(#)", [self._bare_argument(token, text)])

    def _functional(self) -> Term | None:
        r"""`\hat{\mathbb{E}}_n f g`, which is no factor."""
        start, row, first, symbol = self.at, self.row, self.peek(), self.symbol()
        if not self.starts_operand() or self.peek().kind in CALL_BRACKETS:
            self.at, self.row = start, row
            return None
        body = product_of(self.nested(lambda: self.factors(self._sees_another(first))))
        self.scope.guess(f"{spell([first])} is any function of the product after it")
        return marked(Var(symbol.name), f"{symbol.template}[#]", [*symbol.parts, body])

    def _sees_another(self, operator: Token) -> Callable[[], bool]:
        return lambda: self.peek().kind in ("*", "/", "function") or self.peek().style == operator.style

    def _is_soft_function(self, token: Token, called: bool) -> bool:
        if token.text == "Gamma":
            unbracketed = use_key(self.row, self.at) in self.scope.usage.mentioned
            return self.peek(1).kind == "(" and not unbracketed and not has(self.peek(1).items, (",", ";"))
        if token.style == "word":
            return called or self.peek(1).kind in ("name", "number", "(")
        return token.style in ("operator", "roman") and self.peek(1).kind != "end"

    def _growth(self) -> Term | None:
        token, start = self.peek(), self.at
        stem, end = token.text.removesuffix("_tilde"), past_marks(self.row, self.at + 1)
        group = self.row[end] if end < len(self.row) else token
        if stem not in (*_GROWTH, "omega", "poly", "polylog") or group.kind not in CALL_BRACKETS:
            return None
        of_numeral = end > start + 1 and [each.kind for each in group.items] == ["number"]  # o_P(1) or Ω_d(1)
        if self.lenient and stem in ("Omega", "Theta", "omega") and not of_numeral:
            of_a_size = not is_one_symbol(group.items) or group.items[0].text in _SIZES
            used = use_key(self.row, self.at) in self.scope.usage.mentioned
            if used or not of_a_size or end > start + 1 or has(group.items, (",", ";")):
                return None
        elif end > start + 1 and stem != "O" and not (of_numeral or spell(self.row[start:end]) in _IN_PROBABILITY):
            return None
        self.at = end + 1
        if token.text in _GROWTH and end == start + 1:
            return Op(_GROWTH[token.text], (self.value(group.items),))
        cause = f"`{spell(self.row[start:end])}(...)` {NAME_THE_CONSTANT}"
        self.doubt("nothing is known of a bound that hides factors", cause, token)
        # Two such terms need not be equal, however alike they look.
        unique = shaped("{}" * len(self.scope.owners) + spell(self.row[start : self.at]), map(Var, self.bound))
        self.scope.name("hidden", unique)
        return unique

    def _notion(self) -> Term:
        """An operator or binder of the vocabulary under its own name, as in `norm(x, 2)`."""
        function, group = self.take(), self.take()
        name = function.text
        if name in BINDERS and (has(group.items, ("for",)) or name not in OPERATORS):
            return self.within(group.items, lambda: self._comprehension(function))
        record = OPERATORS[name]
        if name in ("expect", "prob", "variance", "covariance") and has(group.items, ("mid",)):
            return Op(name, tuple(self._averaged(name, group)))
        outer, self.in_event = self.in_event, True
        try:
            pieces = split(group.items, (",",))[0] if group.items else []
            places = [*record.takes, *record.takes[-1:] * len(pieces)]
            args = [self._of_sort(piece, place) for piece, place in zip(pieces, places, strict=False)]
        finally:
            self.in_event = outer
        least = 1 if name == "norm" else len(record.takes) - record.optional
        if len(pieces) < least or (len(pieces) > len(record.takes) and not record.repeated):
            self.fail(f"`{name}` takes {len(record.takes)} arguments", function)
        return Op(name, tuple(args))

    def _of_sort(self, row: Row, place: str) -> Term:
        return self.within(row, self.a_set if place == "set" else self.formula)

    def _comprehension(self, function: Token) -> Term:
        name, first, body = function.text, self.peek(), self.formula()
        if not self.sees("for"):
            self.fail(f"expected `for`, as in {self._usage(name)}, but found {self.found()}")
        return self.comprehension(name, body, first)

    def _usage(self, name: str) -> str:
        return _EXAMPLES.get(name, f"{name}(a, b)" if name in ARITY else f"{name}(x[i] for i in 1..k)")

    def _extremum(self, function: Token) -> Term:
        if self.sees("_"):
            return self.big_operator(function.text, function)
        group = self.peek().items[0] if self.sees("{") and len(self.peek().items) == 1 else self.peek()
        if group.kind == "\\{" and has(group.items, (":", "mid")):
            self.take()
            return replace(self.set_builder(group.items), kind=function.text)
        if function.kind != "function" or (self.lenient and group.kind not in CALL_BRACKETS):
            self.fail(f"say what `{function.text}` runs over, as in \\{function.text}_{{x \\in S}}", function)
        return self._listed(function)

    def function(self) -> Term:
        token = self.take()
        name = token.text
        if name in ("min", "max"):
            return self._extremum(token)
        if name == "tuples":
            pieces = split(self.peek().items, (",",))[0]
            if not self.in_set or not self.accept("(") or len(pieces) != 2:
                self.fail(
                    "`tuples` is a set, and stands only after `in`, as in sum(... for s in tuples(0..1, m))", token
                )
            return Op("tuples", (self.within(pieces[0], self.a_set), self.value(pieces[1])))
        if self.lenient and name in ("sum", "prod", "all", "any"):
            return self.variable(token)
        return self._unary(token) if name in ("log", "lg") or ARITY.get(name) == 1 else self._listed(token)

    def _listed(self, function: Token) -> Term:
        """A function of several arguments, or a binder in the plain form."""
        name, group = function.text, self.take()
        group = group.items[0] if group.kind == "{" and len(group.items) == 1 else group
        if group.kind not in CALL_BRACKETS:
            self.fail(f"`{name}` is built in; write it as in {self._usage(name)}", function)
        self.demand_match(group)
        if name not in ARITY or (has(group.items, ("for",)) and name in BINDERS):
            return self.within(group.items, lambda: self._comprehension(function))
        pieces = split(group.items, (",", ";") if self.lenient else (",",))[0]
        if ARITY[name] not in (None, len(pieces)):
            self.fail(f"`{name}` takes {ARITY[name]} arguments, as in {self._usage(name)}", function)
        if len(pieces) == 1 and (self.lenient or group.kind == "\\{" or spell(pieces[0][1:]) == "_{i}"):
            return shaped(f"\\{name}(#)", [self.anything(pieces[0])])  # Of a set, or of a vector's entries.
        dots = [self.lenient and [token.kind for token in piece] == ["…"] for piece in pieces]
        return Op(
            name, tuple(self.opaque(group.items) if d else self.value(p) for p, d in zip(pieces, dots, strict=True))
        )

    def _unary(self, function: Token) -> Term:
        name, base, power = function.text, None, None
        if name in ("log", "ln") and self.peek().kind in ("_", "^") and spell(self.peek(1).items) == "+":
            self.at += 2
            self.scope.assume(f"{name} with a plus is its positive part")
            return Op("max", (self._unary(function), ZERO))
        if name == "log" and (below := self.script("_")):
            base = self.value(below)
        if above := self.script("^"):
            if self.lenient and above[0].kind == "-" and name in ("log", "ln"):
                self.doubt("a negative power of a logarithm is no inverse function", "")
            elif above[0].kind in ("-", "(", "*", "+"):
                mend = f"write the power as ({name}(x))^n, or write the function out"
                self.fail(f"this superscript may mean a power, an inverse or an iterate of `{name}`; {mend}", above[0])
            power = self.value(above)
        if name in ("log", "lg") and base is None:
            name = self._logarithm(function)
        argument = self._argument(function, name)
        if base is None or base in _LOGARITHMS:
            term = Op(name if base is None else _LOGARITHMS[base], (argument,))
        else:
            term = Op("/", (Op("ln", (argument,)), Op("ln", (base,))))
        return term if power is None else Op("^", (term, power))

    def _logarithm(self, function: Token) -> str:
        base = self.scope.log_base
        if function.text == "lg" and base not in ("2", "10"):
            mend = "write log2 or log10, or give --log-base 2 or 10"
            self.doubt(
                "lg has the base 2", f"`lg` is base 2 in computer science and base 10 elsewhere; {mend}", function
            )
            return "log2"
        if base is None:
            if not self.lenient:
                self.fail("`log` has no base; write ln, log2 or log10, or give --log-base e, 2 or 10", function)
            self.scope.assume("log is the natural logarithm")
        return _BASES[base or "e"]

    def _argument(self, function: Token, name: str, powers: bool = True) -> Term:
        group = self.peek()
        group = group.items[0] if group.kind == "{" and len(group.items) == 1 else group
        if group.kind not in CALL_BRACKETS:
            return self._bare_argument(function, name)
        self.take()
        self.demand_match(group)
        if has(group.items, (",",)):
            mend = "write ln(x)/ln(b) for the base b" if function.text == "log" else f"write {name}(x)"
            self.fail(f"`{function.text}` takes one argument; {mend}", function)
        argument = self.value(group.items)
        fenced = name in ("sqrt", "abs", "ceil", "floor", "factorial", "Gamma") or not powers
        if (self.latex or self.peek().style == "glyph") and not fenced:
            return self._before_power(name, argument, group)
        return argument

    def _before_power(self, name: str, argument: Term, group: Token) -> Term:
        """In print, the brackets of `ln(2m)^2` may be those of the function or those of the power."""
        if self.peek().kind in ("^", "!"):
            inside, sign = spell(group.items), "^..." if self.sees("^") else "!"
            readings = f"{name}(({inside}){sign}) or ({name}({inside})){sign}"
            cause = f"this can be read as {readings}; add the brackets of the one that is meant"
            self.doubt(f"a power after {name}(...) is that of the function's value", cause)
            if self.accept("!"):
                return Op("factorial", (argument,))
        return argument

    def _bare_argument(self, function: Token, name: str) -> Term:
        """The argument of a function with no brackets. In a single claim, nothing may be able to extend it."""
        if not self.starts_operand() and not (self.lenient and self.sees("-")):
            self.fail(f"`{name}` needs an argument, as in {name}(x), and cannot name a variable", function)
        first, braced = self.peek(), self.sees("{")
        if braced:
            argument = self.value(self.take().items)
        else:
            argument = self.number(lambda: self.nested(self.operand if function.kind in "√∛∜" else self.signed))
        limits.checked_size(argument)
        if braced and is_op(argument, "+", "-"):
            self.doubt(f"the braces after {name} hold its argument", INVISIBLE, function)
        # Nobody takes the quotient in `ln n/n` or `ln n/ln 2` for the argument.
        settled = self.sees("/", "function") or (
            isinstance(argument, Var) and self.peek(1).text == first.text and self.peek(2).kind not in ("_", "'", "^")
        )
        divided = self.sees("/") and not (settled and function.kind not in "√∛∜")
        if not (self.starts_operand() or divided or self.peek().kind in ("^", "!")):
            return argument
        shown, sign = self.source(first), "*" if self.starts_operand() else self.peek().kind
        readings = f"{name}({shown}{sign}...) or {name}({shown}){sign}..."
        if not self.lenient:
            self.fail(f"this can be read as {readings}; put the whole argument of `{name}` in brackets", function)
        return argument if braced else self._extended(name, first, argument)

    def _extended(self, name: str, first: Token, argument: Term) -> Term:
        r"""`\log 2m` and `\log 1/\delta` as authors mean them: a numeral is seldom the whole argument."""
        if self.sees("∏") and not self.peek().spaced:
            self.doubt(f"{name} covers the product after it", "")
            return Op("*", (argument, self.nested(self.signed)))
        if self.sees("function") or is_big_operator(self.row, self.at) or self.peek().spaced:
            return argument
        factors = [("", argument)]
        while first.kind == "number" or (first.kind == "name" and head_name(argument) and self.sees("name")):
            divided = self.sees("/") and self.peek(1).kind != "function" and first.kind == "number"
            plain = self.peek().kind in ("name", "|", "√") and not self.average_here() and self.peek().text != "d"
            if not (divided or plain):
                break
            factors.append((self.take().kind if divided else "*", self.nested(self.signed)))
        self.doubt(f"the argument of {name} is {self.source(first)}", "")
        return product_of(factors)

    def root(self) -> Term:
        sign = self.take()
        degree: Term | None = {"∛": rational(3), "∜": rational(4)}.get(sign.kind)
        if sign.style == "command":
            degree = self.value(self.take().items) if self.sees("[") else None
            radicand = self.value(self.take().items)
        elif self.peek().kind in ("(", "[", "{"):
            group = self.take()
            radicand = self._before_power("sqrt", self.value(group.items), group)
        else:
            radicand = self._bare_argument(sign, "sqrt" if degree is None else sign.text)
        return Op("sqrt", (radicand,)) if degree in (None, TWO) else Op("^", (radicand, Op("/", (ONE, degree or ONE))))
