"""Reads products and quotients, with the signs, powers and factorials of their factors."""

import re
from collections.abc import Callable
from functools import reduce
from itertools import pairwise

from proofs_check.kernel.terms import Bind, Num, Op, Term, Var, subterms
from proofs_check.notation import limits
from proofs_check.notation.forms import (
    MEASURES,
    ONE,
    ZERO,
    head_name,
    is_call,
    is_marked,
    is_op,
    letter,
    marked,
    mentioned,
    shaped,
)
from proofs_check.notation.parser.dots import DOTS, folded
from proofs_check.notation.parser.evaluations import evaluated, sees_ends
from proofs_check.notation.parser.operands import Operands
from proofs_check.notation.parser.operators.binders import product_of
from proofs_check.notation.parser.usage import is_argument_list
from proofs_check.notation.symbols import RELATION_SIGNS
from proofs_check.notation.tokens.plain import Token
from proofs_check.notation.tokens.tree import BIG_SIGNS, Row, has, leaves, places, spell, split

_POSTFIX = ("^", "_", "!", "'", "(")
_OPERATOR_WORD = re.compile(r"=?((arg)?(max|min)|sup|inf|sum|prod|lim|Sigma|Pi)_[a-z]|rank|det|tr|dim|Pr|Var")


class Products(Operands):
    def dotted(self, kind: str, sign: str) -> Term | None:
        """The sum or product here, if it has dots with an evident pattern."""
        ends = (*RELATION_SIGNS, ",", "and", "or", "for", "if", "gap", "row", "mid", "∀", "implies", "iff")
        row = split(self.rest(), ends if kind == "sum" else (*ends, "+", "-", "/"))[0][0]
        if kind == "sum":
            pieces = split(row, ("+",))[0]
        else:
            cuts = [at for at, token in enumerate(row) if not at or _starts_factor(row, at)]
            pieces = [row[low:high] for low, high in pairwise([*cuts, len(row)]) if row[low].kind != "*"]
        dots = [[token.kind for token in piece] == ["…"] for piece in pieces]
        if not any(dots) or not all(pieces) or has(row, ("-", *BIG_SIGNS)) or len(pieces) > limits.NESTING:
            return None
        if sum(token.kind == "…" for token in leaves(row)) > 1:  # Nested ones would be read again at every level.
            return None
        terms = [DOTS if is_dots else self.value(piece) for piece, is_dots in zip(pieces, dots, strict=True)]
        if (found := folded(kind, terms)) is None:
            return None
        self.at += len(row)
        self.scope.assume("dots stand for an index that counts in ones")
        return reduce(lambda left, right: Op(sign, (left, right)), found)

    def factors(self, stop: Callable[[], bool] | None = None) -> list[tuple[str, Term]]:
        if has(self.row, ("…",)) and not stop and (whole := self.dotted("prod", "*")):
            return [("", whole)]
        first = start = self.peek()
        factors = [("", self.signed())]
        barred = 0  # how many juxtaposed factors back the last `|...|` stands
        while self._sees_factor() and not (stop and stop()):
            sign = self.accept("*", "/", "odd")
            barred = 0 if sign else 1 if (start.kind, start.style) == ("|", "") else barred and barred + 1
            self.as_value(factors[0][1], first)
            if halved := not sign and self._follows_fraction(factors):
                self.scope.assume("a quotient of two numerals is a factor of what follows")
            elif not sign:
                self._check_juxtaposition(factors[-1], start, barred)
            elif (
                self.peek().kind in "+-"
                and self.row[self.at - 2].end == sign.start < sign.end < self.peek().start
                and not self.lenient
            ):
                self.fail("this can be read as a star on a name or as a product; write x_star, or x*(-y)", sign)
            kinds = {start.kind, self.peek().kind}  # of this factor and the last
            start, factor = self.peek(), self.number(self.signed)
            if sign and sign.kind == "/" and start.kind == "∑" and not isinstance(factor, Bind):
                self.doubt(
                    "a sum after a slash divides with all its factors",
                    "it is unclear how far this divisor runs; put it in brackets",
                    start,
                )
            if sign and (sign.kind == "odd" or self._is_no_product(sign, factors, factor)):
                factors = [("", shaped(f"# {spell([sign])} #", (product_of(factors), factor)))]
            elif not (sign or halved) and factors[-1][0] == "/" and not kinds & {"function", *BIG_SIGNS}:
                factors[-1] = ("/", Op("*", (factors[-1][1], factor)))  # A document's 1/2m.
            else:
                factors.append(("*" if not sign else "?dot" if sign.text in "·⋅∙" else sign.kind, factor))
            if len(factors) > limits.DEPTH:
                self.fail(limits.TOO_DEEP, start)
        return factors

    def _follows_fraction(self, factors: list[tuple[str, Term]]) -> bool:
        r"""Whether what comes next in a document is multiplied by a numerical fraction, as in `1/2 \|x\|^2`."""
        numerals = factors[-1][0] == "/" and all(isinstance(factor, Num) for _, factor in factors[-2:])
        return self.lenient and numerals and (self.peek().kind in ("‖", "⟨") or self.peek().spaced)

    def _is_no_product(self, sign: Token, factors: list[tuple[str, Term]], factor: Term) -> bool:
        """Whether the sign is a convolution, or the product of two measures or spaces, which does not commute."""
        left, right = head_name(factors[-1][1]), head_name(factor)
        if not self.lenient and not (self.latex and (sign.text == "∗" or {left, right} == {"f", "g"})):
            return False
        if sign.text == "×":
            bare = not any(is_marked(each) and is_call(getattr(each, "name", "")) for each in (factors[-1][1], factor))
            return bare and all(letter(name) in MEASURES or name.endswith(("_cal", "_bb")) for name in (left, right))
        return sign.text in ("*", "∗") and left in ("f", "g", "h", "p", "q", "mu", "nu", "phi", "psi", "K")

    def _sees_factor(self) -> bool:
        token = self.peek()
        if token.kind == "odd":
            return token.text not in ("\\pm", "\\mp", "⊕")
        return token.kind in ("*", "/") or self.starts_operand() or token.kind == "…"

    def _check_juxtaposition(self, last: tuple[str, Term], start: Token, barred: int) -> None:
        """Refuse a product with no sign wherever people would read it in two ways."""
        token, before, factor = self.peek(), self.previous, last[1]
        touching = before.end == token.start
        if last[0] == "/":
            divisor = self.source(start)
            cause = f"this can be read as .../({divisor}*...) or (.../{divisor})*...; add brackets or write `*`"
            self.doubt("the factors after a slash all divide", cause)
        if token.kind == "number":
            if before.kind == "number" and (start is before or touching or self.peek(1).kind != "^"):
                self.fail("two numbers stand side by side; join them, or put an operator between them")
            if not self.latex and self.peek(1).kind != "^":
                self.fail("a number after a factor may be an exponent or a subscript lost in pasting; write `^` or `*`")
        numerals = [[each.kind for each in self.peek(ahead).items] for ahead in (1, 2)] == [["number"]] * 2
        if isinstance(factor, Num) and token.kind == "frac" and numerals:
            cause = "this can be read as a mixed number or as a product; write `+` or `*` before the fraction"
            self.doubt("a numeral before a fraction multiplies it", cause)
        if barred > 1 and (token.kind, token.style) == ("|", ""):
            self.doubt(
                "each bar closes as soon as it can",
                "these bars can be paired in two ways; write abs(...), or \\lvert and \\rvert",
            )
        numbered = self.sees("(", "end") and [each.kind for each in token.items] == ["number"] and not self.depth
        if not touching and numbered:
            self.doubt(
                "a last numeral is a factor", "this may be the equation's number or a factor; remove it, or write `*`"
            )
        base = factor.args[0] if isinstance(factor, Op) and factor.name == "^" else None
        if self.lenient:
            return
        if not self.latex and start.kind == "name" and _OPERATOR_WORD.fullmatch(word := getattr(factor, "name", "")):
            word = word.lstrip("=")
            if not self.scope.knows(word) and not (token.kind == "(" and touching):
                self.fail(f"`{word}` is a variable here, and no operator; write `*` after it, or use LaTeX", start)
        if self.sees("(") and start.kind == "name" and isinstance(base, Var):
            self.warn_of_product(base.name)
        if touching and before.kind in ("number", "name") and (base == Op("e") or isinstance(base, Num)):
            self.fail("this factor may belong to the exponent; put the exponent in brackets, or write `*`")

    def signed(self) -> Term:
        if sign := self.accept("-", "+"):
            term = self.number(lambda: self.nested(self.signed))
            return Op("neg", (term,)) if sign.kind == "-" else term
        if self.lenient and self.peek().text in ("\\pm", "\\mp"):
            return shaped(f"{self.take().text} #", [self.nested(self.signed)])
        first, term = self.peek(), self.operand()
        if first.kind == "frac" and self.peek().kind in ("^", "!"):
            cause = "this may apply to the whole fraction or to its numerator; put the fraction in brackets"
            self.doubt("a power after a fraction is that of the whole", cause)
        if self.lenient and self.sees("refused") and self.peek().text in (")", "]"):
            self.doubt(f"the second `{self.take().text}`, which closes nothing, is a misprint", "")
        raised, scripts = False, 0
        while self.peek().kind in _POSTFIX:
            script = [token.kind for token in self.peek(1).items] if self.peek(1).kind == "{" else [self.peek(1).kind]
            signed = self.peek(2).kind in ("name", "number", "(", "function")
            bracketed = self.previous.kind in ("(", "[", "\\{") and first.kind != "name"
            if (
                self.peek().kind in "^_"
                and script == ["+"]
                and bracketed
                and (self.latex or self.sees("_") or not signed)
            ):
                self.at += 2
                term = Op("max", (self.as_value(term, first), ZERO))
            elif self.sees("!") or self.sees("^"):
                sign = self.take()
                term = self._raised(self.as_value(term, first), sign, raised and not self.lenient, first)
                raised = sign.kind == "^"
            elif first.kind == "[" and self.previous is first and sees_ends(self):
                term = evaluated(self, self.as_value(term, first))
            elif self.lenient and self.sees("_"):
                term = self.indexed(term)
            elif self.lenient and self.accept("'"):
                term = shaped("(#)'", [term])
            elif self.latex and self.sees("(") and self._is_applied(term):
                template, parts = self.parts(self.take().items)
                term = marked(term, f"({template})", parts)
            else:
                return term
            if (scripts := scripts + 1) > limits.NESTING:
                self.fail(limits.TOO_NESTED)
        return term

    def _is_applied(self, term: Term) -> bool:
        r"""Whether the brackets here hold the arguments of a compound function, as in `(f \circ g)(x)`."""
        compound = self.previous.kind in ("(", "[") or (isinstance(term, Op) and term.name[0] == "#")
        compound = compound and (self.lenient or bool(mentioned(term) & {"f", "g", "phi", "psi"}))
        functions = (
            self.lenient and "f" in mentioned(term) and mentioned(term) <= {"f", "g", "h"} and not is_op(term, "*")
        )
        bare = functions and not any(map(is_marked, subterms(term)))
        if not compound or bare or is_argument_list(self.row, self.at, lenient=False):
            return compound
        named = self.previous.items[-1:] and self.previous.items[-1].text in ("f", "g", "phi", "psi")
        return bool(named) and any(
            line[at].kind == "(" and spell(line[at - 1 : at]) == spell([self.previous])
            for line, at in places(self.whole)
            if at and is_argument_list(line, at, lenient=False)
        )

    def _raised(self, base: Term, sign: Token, raised: bool, first: Token) -> Term:
        if sign.kind == "!":
            if self.sees("!") or raised:
                self.fail("it is unclear what this factorial applies to; write factorial(...)", sign)
            return Op("factorial", (base,))
        if raised:
            self.fail("a double superscript can be grouped in two ways; add brackets", sign)
        row = self.peek().items if self.sees("{") else (self.peek(),)
        if row and (row[-1].kind == "⊤" or row[-1].text == "T") and [each.kind for each in row[:-1]] in ([], ["-"]):
            definite = row[-1].kind == "⊤" or row[-1].style in ("roman", "operator") or first.style == "bold"
            if definite or (len(row) == 1 and self._may_transpose(base, row[0])):
                self.take()
                if not definite:
                    return Op("?T", (base, self.variable(row[0]), ONE if self.starts_operand() else ZERO))
                return Op("transpose", (base if len(row) == 1 else Op("^", (base, Op("neg", (ONE,)))),))
        if is_op(base, "range", "listed") and self.sees("{"):
            return self.tuples(base, self.value(self.take().items))
        if not self.sees("{"):
            return Op("^", (base, self.number(lambda: self.nested(self.signed))))
        self.take()
        marks = bool(row) and (row[0].kind in ("*", "'", "odd", "related") or row[0].style == "symbol")
        marks = marks or has(row, (",", *RELATION_SIGNS)) or (has(row[1:2], ("/",)) and row[0].kind == "+")
        if self.lenient and (marks or [token.kind for token in row] in (["+"], ["-"], ["prose"], ["function"])):
            return shaped("(#)^{#}", [base, self.opaque(row)])
        if [token.kind for token in row] == ["("] and len(row[0].items) == 1 and first.kind in ("(", "["):
            return shaped("(#)^{(#)}", [base, self.value(row)])  # A derivative, a falling power or an index.
        return Op("^", (base, self.value(row)))

    def _may_transpose(self, base: Term, letter: Token) -> bool:
        plain = letter.kind == "name" and letter.style == "" and (self.latex or self.peek(1).kind not in "_([")
        defined = self.scope.knows("T") or "T" in self.bound
        return plain and not defined and bool(mentioned(base))


def _starts_factor(row: Row, at: int) -> bool:
    """Whether a factor or its sign starts here. Brackets after a name are taken for its arguments."""
    token, before = row[at], row[at - 1]
    if token.kind in ("_", "^", "'", "{", "!"):
        return False
    return before.kind not in ("function", "_", "^") and not (token.kind == "(" and before.kind in ("name", "{"))
