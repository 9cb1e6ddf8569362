"""Reads what operators act on: numbers, brackets, fractions, roots, built-in functions and cases."""

from proofs_check.kernel.functions import ARITY
from proofs_check.kernel.terms import Compare, Num, Op, Term, Var, rational
from proofs_check.notation import limits
from proofs_check.notation.binders import Binders
from proofs_check.notation.symbols import BRACKETS, table
from proofs_check.notation.text import to_plain
from proofs_check.notation.tokens.plain import Token, number_value

_ENCLOSING = table("⌈ ceil ⌊ floor | abs left| abs")
_LOGARITHMS = table("e ln 2 log2 10 log10")
_NEGATIONS = table("< >= >= < > <= <= > == != != ==")
_INVISIBLE = "braces do not show in print, so the page groups this differently; use round brackets"
_VISIBLE = ("(", "[", "\\{")
#: What may stand on each side of braces, which are invisible in print, when they hold a sum.
_BEFORE_SUM = {"end", ",", "+", "and", "or", "row", *_NEGATIONS, *BRACKETS}
_AFTER_SUM = {"end", ",", "+", "-", "and", "or", "row", *_NEGATIONS, *BRACKETS.values()}


class Operands(Binders):
    def operand(self) -> Term:
        token = self.peek()
        match token.kind:
            case "number":
                return Num(number_value(self.take()))
            case "name":
                return self.name()
            case "(" | "[" | "\\{":
                return self.group()
            case "{":
                return self._braces()
            case "⌈" | "⌊" | "|" | "left|":
                return Op(_ENCLOSING[token.kind], (self.number(self.group),))
            case "‖":
                return self.norm()
            case "⟨":
                return self.opaque("inner", self.skip_group(), token, [])
            case "frac" | "binom":
                self._refuse_derivative(self.take())
                name = "/" if token.kind == "frac" else "binomial"
                return Op(name, (self.number(self.group), self.number(self.group)))
            case "√" | "∛" | "∜":
                return self._root()
            case "∑" | "∏":
                return self.big_operator("sum" if token.kind == "∑" else "prod", self.take())
            case "function":
                return self._function()
            case "if" if self.peek(1).kind == "(":
                return self.nested(self._conditional, bar="")
            case "cases":
                return self.nested(self._cases, bar="")
            case "∞" if "inf" in self.scope.names:
                self.take()
                return Var("inf")
            case "∞":
                self.fail("infinity is not a number here; state the claim for every finite value, as in 1..k")
            case "…":
                self.fail("dots leave the pattern to the reader; write the sum or product with an index")
        self.fail(f"expected a number, a name or a bracket, but found {self.found()}")

    def _refuse_derivative(self, fraction: Token) -> None:
        below = self.closing(self.at) + 2
        above, (letter, variable) = self.peek(1), (self.tokens[below:] + self.tokens[-1:] * 2)[:2]
        if fraction.kind == "frac" and above.text == letter.text == "d" and variable.kind == "name":
            self.fail(
                "this can be read as a derivative or as a quotient; write it out, or put \\cdot after d", fraction
            )

    def _braces(self) -> Term:
        """Braces that are no command's argument. They must group as the printed page does."""
        before, opening, start = self.previous, self.peek(), self.at
        term = self.group()
        kinds, position = set(), start + 1
        while position < self.at - 1:
            kinds.add(self.tokens[position].kind)
            position = self.closing(position) + 1
        scripted = self.peek().kind in ("^", "!")
        if kinds & {"+", "-"} and "|" not in kinds:
            misleading = before.kind not in _BEFORE_SUM or self.peek().kind not in _AFTER_SUM
        else:
            several = isinstance(term, Op) and term.name in "*/" and kinds != {"frac", "{"} and not kinds <= {*_VISIBLE}
            misleading = several and (scripted or before.kind == "/")
        if misleading:
            self.fail(_INVISIBLE, opening)
        return term

    def _root(self) -> Term:
        sign = self.take()
        degree = {"∛": rational(3), "∜": rational(4)}.get(sign.kind)
        if sign.style == "command":
            degree = self.number(self.group) if self.sees("[") else None
            radicand = self.number(self.group)
        elif self.peek().kind in ("(", "[", "{"):
            radicand = self.number(self.group)
            self._refuse_power("sqrt", radicand)
        else:
            radicand = self._bare_argument(sign, "sqrt" if degree is None else sign.text)
        if degree is None or degree == rational(2):
            return Op("sqrt", (radicand,))
        return Op("^", (radicand, Op("/", (rational(1), degree))))

    def _bare_argument(self, function: Token, name: str) -> Term:
        """The argument of a function with no brackets, which must be one factor that nothing could extend."""
        if not self.starts_operand():
            self.fail(f"`{name}` needs an argument, as in {name}(x), and cannot name a variable", function)
        braced = self.sees("{")
        read = self.group if braced else self.signed if function.kind == "function" else self.operand
        argument = self.number(lambda: self.nested(read))
        limits.checked_size(argument)
        if braced and isinstance(argument, Op) and argument.name in ("+", "-"):
            self.fail(_INVISIBLE, function)
        # Nobody takes the quotient in `ln n/n` or `ln n/ln 2` for the argument.
        settled = self.sees("/", "function") or (
            isinstance(argument, Var)
            and self.peek(1).text == argument.name
            and self.peek(2).kind not in ("_", "'", "^")
        )
        divided = self.sees("/") and not (settled and function.kind == "function")
        if self.starts_operand() or divided or self.peek().kind in ("^", "!"):
            first, sign = to_plain(argument), "*" if self.starts_operand() else self.peek().kind
            readings = f"{name}({first}{sign}...) or {name}({first}){sign}..."
            self.fail(f"this can be read as {readings}; put the whole argument of `{name}` in brackets", function)
        return argument

    def _function(self) -> Term:
        token = self.take()
        name = token.text
        if name in ("min", "max") and self.sees("_"):
            return self.big_operator(name, token)
        if name == "tuples":
            self.fail("`tuples` is a set, and stands only after `in`, as in sum(... for s in tuples(0..1, m))", token)
        if name in ("log", "lg") or ARITY.get(name) == 1:
            return self._unary(token)
        if self.peek().kind == "{" and self.peek(1).kind in _VISIBLE:
            opening = self.take()
            term = self.nested(lambda: self._listed(token), bar="")
            self.close(opening)
            return term
        return self.nested(lambda: self._listed(token), bar="")

    def _listed(self, function: Token) -> Term:
        """A function of several arguments, or a binder in the plain form."""
        name = function.text
        example = {
            "binomial": "binomial(n, k)",
            "all": "all(x[i] > 0 for i in 1..k)",
            "any": "any(x[i] > 0 for i in 1..k)",
        }
        usage = example.get(name, f"{name}(a, b)" if name in ARITY else f"{name}(x[i] for i in 1..k)")
        opening = self.accept(*_VISIBLE) or self.fail(f"`{name}` is built in; write it as in {usage}", function)
        first, term = self.peek(), self.formula()
        if self.sees("for") and name != "binomial":
            term = self.comprehension(name, term, first)
        elif name in ARITY:
            arguments = [self.as_number(term, first)]
            while self.accept(","):
                arguments.append(self.number(self.formula))
            if ARITY[name] not in (None, len(arguments)):
                self.fail(f"`{name}` takes {ARITY[name]} arguments, as in {usage}", function)
            term = Op(name, tuple(arguments))
        else:
            self.fail(f"expected `for`, as in {usage}, but found {self.found()}")
        self.close(opening)
        return term

    def _unary(self, function: Token) -> Term:
        name, base, power = function.text, None, None
        if name == "log" and self.put_subscript_first():
            self.take()
            base = self.number(self.group if self.sees("{") else self.operand)
        if self.accept("^"):
            first = self.peek()
            marked = self.sees("{", "-") or self.sees("{", "(") or self.sees("{", "*") or self.sees("-")
            if marked:
                mend = f"write the power as ({name}(x))^n, or write the function out"
                self.fail(f"this superscript may mean a power, an inverse or an iterate of `{name}`; {mend}", first)
            power = self.number(self.group if self.peek().kind in ("{", "(") else self._single)
        if name == "lg" and self.scope.log_base not in ("2", "10"):
            mend = "write log2 or log10, or give --log-base 2 or 10"
            self.fail(f"`lg` is base 2 in computer science and base 10 elsewhere; {mend}", function)
        if name in ("log", "lg") and base is None:
            if self.scope.log_base is None:
                self.fail("`log` has no base; write ln, log2 or log10, or give --log-base e, 2 or 10", function)
            name = _LOGARITHMS[self.scope.log_base]
        argument = self._argument(function, name)
        if base is None:
            term = Op(name, (argument,))
        elif to_plain(base) in _LOGARITHMS:
            term = Op(_LOGARITHMS[to_plain(base)], (argument,))
        else:
            term = Op("/", (Op("ln", (argument,)), Op("ln", (base,))))
        return term if power is None else Op("^", (term, power))

    def _single(self) -> Term:
        return Var(self.take().text) if self.sees("name") else self.nested(self.operand)

    def _argument(self, function: Token, name: str) -> Term:
        wrapped = self.sees("{") and self.peek(1).kind in _VISIBLE
        wrapped = wrapped and self.closing(self.at + 1) + 1 == self.closing(self.at)
        if wrapped or self.peek().kind in _VISIBLE:
            argument, *others = self.arguments()
            if others:
                mend = "write ln(x)/ln(b) for the base b" if function.text == "log" else f"write {name}(x)"
                self.fail(f"`{function.text}` takes one argument; {mend}", function)
            if (self.latex or self.peek().style == "glyph") and name not in (
                "sqrt",
                "abs",
                "ceil",
                "floor",
                "factorial",
            ):
                self._refuse_power(name, argument)
            return argument
        return self._bare_argument(function, name)

    def _refuse_power(self, name: str, argument: Term) -> None:
        """In print, the brackets of `ln(2m)^2` may be those of the function or those of the power."""
        if self.peek().kind in ("^", "!"):
            limits.checked_size(argument)
            inside, sign = to_plain(argument), "^..." if self.sees("^") else "!"
            readings = f"{name}(({inside}){sign}) or ({name}({inside})){sign}"
            self.fail(f"this can be read as {readings}; add the brackets of the one that is meant")

    def _conditional(self) -> Term:
        self.take()
        opening = self.take()
        parts = [self.statement(self.formula)]
        for _ in range(2):
            self.expect(",", "a comma, as in if(condition, a, b)")
            parts.append(self.number(self.formula))
        self.close(opening)
        return Op("if", tuple(parts))

    def _cases(self) -> Term:
        opening = self.take()
        rows: list[tuple[Term, Term]] = []
        otherwise = None
        while not rows or (otherwise is None and not self.sees("endcases")):
            value = self.number(self.sum)
            self.accept(",")
            self.expect("&", "`&` and the condition of this case")
            self.accept("if", "for")
            if rows and self.accept("otherwise"):
                otherwise = value
            else:
                rows.append((self.statement(self.formula), value))
            self.accept(",", ".", ";")
            self.accept("\\\\")
        self.close(opening)
        if otherwise is None and len(rows) == 2 and _complementary(rows[0][0], rows[1][0]):
            otherwise = rows.pop()[1]
        if otherwise is None:
            self.fail("these cases may not cover every point; make the last one \\text{otherwise}", opening)
        for condition, value in reversed(rows):
            otherwise = Op("if", (condition, value, otherwise))
        return otherwise


def _complementary(one: Term, other: Term) -> bool:
    if not (isinstance(one, Compare) and len(one.relations) == 1):
        return False
    return other == Compare(one.sides, (_NEGATIONS[one.relations[0]],))
