"""The operators of the notation, from the loosest (implication) to the tightest (powers and factorials)."""

from functools import reduce

from proofs_check.kernel.terms import RELATIONS, Bind, Compare, Num, Op, Term, Var, rational
from proofs_check.notation import limits
from proofs_check.notation.cursor import Scope
from proofs_check.notation.operands import Operands
from proofs_check.notation.text import to_plain
from proofs_check.notation.tokens.plain import Token


def conjunction(parts: list[Term]) -> Term:
    return reduce(lambda left, right: Op("and", (left, right)), parts)


def _implication(premise: Term, consequence: Term) -> Term:
    return Op("or", (Op("not", (premise,)), consequence))


class Grammar(Operands):
    def __init__(self, text: str, tokens: list[Token], scope: Scope, latex: bool) -> None:
        super().__init__(text, tokens, scope, latex)
        self.links: list[int] = []  # where each relation outside all brackets stands

    def formula(self) -> Term:
        first, term = self.peek(), self._connected("or")
        if sign := self.accept("over", "choose"):
            parts = (self.as_number(term, first), self.number(self.sum))
            return Op("/" if sign.kind == "over" else "binomial", parts)
        if not (sign := self.accept("implies", "iff")):
            return term
        left, right = self.as_statement(term, first), self.statement(lambda: self._connected("or"))
        if self.peek().kind in ("implies", "iff"):
            self.fail("a chain of implications can be grouped in two ways; add brackets, or check each on its own")
        forward = _implication(left, right)
        limits.checked_size(forward)  # `iff` holds each side twice, so nesting it doubles the term.
        return forward if sign.kind == "implies" else Op("and", (forward, _implication(right, left)))

    def _connected(self, word: str) -> Term:
        parts: list[tuple[Term, Token]] = []
        signs = set()
        while True:
            first = self.peek()
            parts.append((self._connected("and") if word == "or" else self._comparison(), first))
            if not (sign := self.accept(word)):
                break
            signs.add(sign.text)
        if not signs:
            return parts[0][0]
        if signs <= {"∧", "∨"} and not all(self.is_statement(part) for part, _ in parts):
            return self._extremum("max" if word == "or" else "min", parts)
        return reduce(lambda left, right: Op(word, (left, right)), (self.as_statement(*part) for part in parts))

    def _extremum(self, name: str, parts: list[tuple[Term, Token]]) -> Term:
        """`a ∨ b` between numbers. It has no agreed precedence, so it must stand alone in its brackets."""
        for part, first in parts:
            if self.is_statement(part) or (isinstance(part, Op) and part.name in ("+", "-", "min", "max")):
                self.fail(f"the reach of this {name}imum is unclear; write {name}(a, b)", first)
        return Op(name, tuple(part for part, _ in parts))

    def _comparison(self) -> Term:
        if self.accept("not"):
            return Op("not", (self.statement(lambda: self.nested(self._comparison)),))
        if self.peek().kind in ("∀", "∃"):
            return self.nested(self.quantifier)
        first, term = self.peek(), self.sum()
        if self.accept("in"):
            member = self.as_number(term, first)
            term = self.nested(lambda: self.membership(member))
            limits.checked_size(term)
            return term
        if self.peek().kind not in RELATIONS:
            return term
        sides, relations = [self.as_number(term, first)], []
        while relation := self.accept(*RELATIONS):
            if relation.text == "!=" and self._may_be_factorial(relation):
                self.fail("this can be read as `≠` or as a factorial and `=`; write `a != b` or `n! = b`", relation)
            if not self.depth:
                self.links.append(relation.start)
            relations.append(relation.kind)
            sides.append(self.number(self.sum))
        return Compare(tuple(sides), tuple(relations))

    def _may_be_factorial(self, relation: Token) -> bool:
        touching = self.tokens[self.at - 2].end == relation.start
        return touching and (self.latex or any(token.kind == "!" for token in self.tokens))

    def sum(self) -> Term:
        outer, addends = len(self.loose), 1
        first, term = self.peek(), self.product()
        while sign := self.accept("+", "-"):
            if (addends := addends + 1) > limits.DEPTH:
                self.fail(limits.TOO_DEEP, sign)
            loose, start = self.loose[outer:], self.peek()
            addend = self.number(self.product)
            for variable in dict.fromkeys(loose):
                limits.checked_size(addend)
                if self.depends(addend, variable):
                    mend = "put brackets around all that it covers"
                    self.fail(f"{variable} occurs after the end of the sum or product that binds it; {mend}", start)
            term = Op(sign.kind, (self.as_number(term, first), addend))
        del self.loose[outer:]
        return term

    def product(self) -> Term:
        first = start = self.peek()
        term = factor = self.signed()
        divided, factors = False, 1
        barred = 0  # how many juxtaposed factors back the last `|...|` stands
        while (sign := self.accept("*", "/")) or self.starts_operand():
            barred = 0 if sign else 1 if start.kind == self.previous.kind == "|" else barred and barred + 1
            if not sign:
                self._check_juxtaposition(factor, start, divided, barred)
            elif (
                self.peek().kind in ("+", "-")
                and self.tokens[self.at - 2].end == sign.start < sign.end < self.peek().start
            ):
                self.fail("this can be read as a star on a name or as a product; write x_star, or x*(-y)", sign)
            divided, factors = sign is not None and sign.kind == "/", factors + 1
            start, factor = self.peek(), self.number(self.signed)
            if divided and start.kind == "∑" and not isinstance(factor, Bind):
                self.fail("it is unclear how far this divisor runs; put it in brackets", start)
            term = Op("/" if divided else "*", (self.as_number(term, first), factor))
        self.factors = factors
        return term

    def _check_juxtaposition(self, factor: Term, start: Token, divided: bool, barred: int) -> None:
        """Refuse a product with no sign wherever people would read it in two ways."""
        token, before = self.peek(), self.previous
        touching = before.end == token.start
        if divided:
            limits.checked_size(factor)
            divisor = to_plain(Op("/", (Var("..."), factor))).removeprefix(".../")
            self.fail(f"this can be read as .../({divisor}*...) or (.../{divisor})*...; add brackets or write `*`")
        if token.kind == "number":
            if before.kind == "number" and (start is before or touching or self.peek(1).kind != "^"):
                self.fail("two numbers stand side by side; join them, or put an operator between them")
            if not self.latex and self.peek(1).kind != "^":
                self.fail("a number after a factor may be an exponent or a subscript lost in pasting; write `^` or `*`")
        if isinstance(factor, Num) and self.sees("frac", "{", "number", "}", "{", "number", "}"):
            self.fail("this can be read as a mixed number or as a product; write `+` or `*` before the fraction")
        if barred > 1 and token.kind == "|":
            self.fail("these bars can be paired in two ways; write abs(...), or \\lvert and \\rvert")
        if not touching and self.sees("(", "number", ")", "end"):
            self.fail("this may be the equation's number or a factor; remove it, or write `*`")
        base = factor.args[0] if isinstance(factor, Op) and factor.name == "^" else None
        if self.sees("(") and start.kind == "name" and isinstance(base, Var):
            self.warn_of_product(base.name)
        if touching and before.kind in ("number", "name") and (base == Op("e") or isinstance(base, Num)):
            self.fail("this factor may belong to the exponent; put the exponent in brackets, or write `*`")

    def signed(self) -> Term:
        if sign := self.accept("-", "+"):
            term = self.number(lambda: self.nested(self.signed))
            return Op("neg", (term,)) if sign.kind == "-" else term
        first, term = self.peek(), self.operand()
        if self.previous.kind in (")", "]") and (self.sees("_", "{", "+", "}") or self.sees("_", "+")):
            self.at += 4 if self.peek(1).kind == "{" else 2
            term = Op("max", (self.as_number(term, first), rational(0)))
        if first.kind == "frac" and self.peek().kind in ("^", "!"):
            self.fail("this may apply to the whole fraction or to its numerator; put the fraction in brackets")
        raised = False
        while sign := self.accept("^", "!"):
            term = self.as_number(term, first)
            if sign.kind == "!":
                if self.sees("!") or raised:
                    self.fail("it is unclear what this factorial applies to; write factorial(...)", sign)
                term = Op("factorial", (term,))
            elif raised:
                self.fail("a double superscript can be grouped in two ways; add brackets", sign)
            else:
                term, raised = Op("^", (term, self._exponent(first))), True
        return term

    def _exponent(self, base: Token) -> Term:
        if base.style == "bold" and self.sees("{", "name", "}") and self.peek(1).text == "T":
            self.fail("a transpose belongs to vectors, and claims are about numbers; name the product")
        named = base.kind == "name" and base.text != "e"
        if named and self.sees("{", "(") and self.closing(self.at + 1) + 1 == self.closing(self.at):
            self.fail(
                "a superscript in brackets may be an index, a derivative or a power; use a subscript, or drop them"
            )
        return self.number(self.group if self.sees("{") else lambda: self.nested(self.signed))
