"""Reads the operators that bind less tightly than a product: connectives, relations, signs of sets, and sums."""

import re
from functools import reduce

from proofs_check.kernel.terms import RELATIONS, Bind, Compare, Op, Term, free_variables, subterms
from proofs_check.notation import limits
from proofs_check.notation.definitions import without_heads
from proofs_check.notation.forms import (
    ONE,
    conjunction,
    implication,
    is_op,
    shaped,
)
from proofs_check.notation.parser.evaluations import evaluated, sees_ends
from proofs_check.notation.parser.operators.binders import product_of
from proofs_check.notation.parser.operators.sets import membership
from proofs_check.notation.parser.products import Products
from proofs_check.notation.parser.scope import Place, Scope
from proofs_check.notation.symbols import REFUSED, RELATION_SIGNS, table
from proofs_check.notation.tokens.plain import Token
from proofs_check.notation.tokens.tree import Row, has, spell, split

_SET_SIGNS = table("cup union cap intersection setminus difference")
_REVERSED = table("supset subset preceq succeq prec succ gtrsim lesssim")
#: What binds less tightly than a sum.
_LOOSER = {*RELATION_SIGNS, *_SET_SIGNS, "over", "choose", "implies", "iff", "impliedby", "and", "or", "not", "∀", "∃"}
_UNSEEN_FENCE = re.compile(r"\\(left|[bB]igg?l?)\s*\.")
_MEMBERSHIP = ("in", "notin", "subset", "supset")


class Grammar(Products):
    def __init__(self, row: Row, scope: Scope, latex: bool, place: Place) -> None:
        super().__init__(row, scope, latex, place)
        self.links: list[int] = []  # where each relation outside all brackets stands
        self.comparing = 0  # how many relations stand around this place, so that `∧` in an event is a minimum

    def formula(self) -> Term:
        if not has(self.row, _LOOSER):
            return self._sum()
        first, term = self.peek(), self._connected()
        if sign := self.accept("over", "choose"):
            parts = (self.as_value(term, first), self.number(self.side))
            return Op("/" if sign.kind == "over" else "binomial", parts)
        if not (sign := self.accept("implies", "iff", "impliedby")):
            return term
        left, right = self.as_statement(term, first), self.statement(self._connected)
        if self.peek().kind in ("implies", "iff", "impliedby"):
            self.fail("a chain of implications can be grouped in two ways; add brackets, or check each on its own")
        forward = implication(right, left) if sign.kind == "impliedby" else implication(left, right)
        limits.checked_size(forward)  # `iff` holds each side twice, so nesting it doubles the term.
        return Op("and", (forward, implication(right, left))) if sign.kind == "iff" else forward

    def _connected(self) -> Term:
        """Comparisons between `and`, which binds tighter, and `or`."""
        groups, signs = [[(self.peek(), self._comparison())]], dict[str, set[str]]()
        while sign := self.accept("and", "or"):
            signs.setdefault(sign.kind, set()).add(sign.text)
            groups += [[]] if sign.kind == "or" else []
            groups[-1].append((self.peek(), self._comparison()))
            if max(len(groups), len(groups[-1])) > limits.DEPTH and sign.text not in "∧∨":
                self.fail(limits.TOO_DEEP, sign)
        joined = [(group[0][0], self._joined("and", group, signs)) for group in groups]
        return self._joined("or", joined, signs)

    def _joined(self, word: str, parts: list[tuple[Token, Term]], signs: dict[str, set[str]]) -> Term:
        if len(parts) == 1:
            return parts[0][1]
        stated = [self.is_statement(part) or is_op(part, "?event") for _, part in parts]
        if signs[word] <= {"∧", "∨"} and not all(stated) and not (self.in_event and not self.comparing):
            name = "max" if word == "or" else "min"
            # Between numbers the sign has no agreed precedence, so it must stand alone in its brackets.
            for (first, part), is_stated in zip(parts, stated, strict=True):
                if is_stated or (is_op(part, "+", "-", "min", "max") and first.kind != "("):
                    self.fail(f"the reach of this {name}imum is unclear; write {name}(a, b)", first)
            return Op(name, tuple(part for _, part in parts))
        return reduce(lambda left, right: Op(word, (left, right)), (self.as_statement(p, f) for f, p in parts))

    def _comparison(self) -> Term:
        if self.accept("not"):
            return Op("not", (self.statement(lambda: self.nested(self._comparison)),))
        if self.peek().kind in ("∀", "∃"):
            return self.nested(self.quantifier)
        if not has(self.row, RELATION_SIGNS):
            return self.side()
        clause = split(self.rest(), ("and", "or", ",", "for", "if"))[0][0] if self.depth else self.row
        related, outer = has(clause, RELATION_SIGNS), self.in_set
        self.in_set = outer or (related and split(self.rest(), RELATION_SIGNS)[1][:1] != [] and self._starts_with_set())
        self.comparing += related
        try:
            first, term = self.peek(), self.side()
            self.in_set = outer
            goes_on = self.peek().kind in RELATION_SIGNS or self.sees("not", "in")
            return self.relations(self.as_value(term, first)) if goes_on else term
        finally:
            self.comparing -= related
            self.in_set = outer

    def _starts_with_set(self) -> bool:
        return next(token.kind for token in self.rest() if token.kind in RELATION_SIGNS) in ("subset", "supset")

    def relations(self, left: Term) -> Term:
        """The rest of a chain after its first side."""
        parts: list[Term] = []
        while sign := self._negated_in() or self.accept(*RELATION_SIGNS):
            kind = "==" if sign.kind == "in" and self._is_order_of(left) else self._relation(sign)
            right = self.nested(self.a_set) if kind in _MEMBERSHIP else self.law() if kind == "sim" else None
            right = self.number(self.side) if right is None else right
            if not self.depth and kind in RELATIONS:
                self.links.append(sign.start)
            last = parts[-1] if parts else None
            if kind in RELATIONS and isinstance(last, Compare) and last.sides[-1] is left:
                parts[-1] = Compare((*last.sides, right), (*last.relations, kind))
            else:
                parts.append(_stated(left, kind, right, spell([sign])))
                if kind not in RELATIONS:
                    limits.checked_size(parts[-1])
            left = right
        return conjunction(parts)

    def _is_order_of(self, left: Term) -> bool:
        """As in 3n + 5 ∈ O(n). A lone symbol may as well be a member of a set of that name, as in Q ∈ O(n)."""
        is_order = self.peek().text in ("O", "o", "Omega", "Theta") and self.peek(1).kind == "("
        return is_order and isinstance(left, Op) and left.name in ("+", "-", "*", "/", "sqrt", "ln")

    def _negated_in(self) -> Token | None:
        return Token("notin", "∉", self.take().start, self.take().end) if self.sees("not", "in") else None

    def _relation(self, sign: Token) -> str:
        if sign.text == "!=" and self._may_be_factorial(sign):
            self.fail("this can be read as `≠` or as a factorial and `=`; write `a != b` or `n! = b`", sign)
        if sign.kind in (":=", "=:") and not self.lenient:
            self.fail("this is a definition, with nothing to check; give it with --let, or write `=`", sign)
        if sign.kind == "approx":
            self.fail(f"`{spell([sign])}` {REFUSED['≈'].partition(';')[0]}", sign)
        if sign.kind in ("to", "related") and not (self.lenient or self.in_event):
            self.fail(f"`{spell([sign])}` is not supported; write a limit with \\lim, and an implication with =>", sign)
        return "==" if sign.kind in (":=", "=:") else sign.kind

    def _may_be_factorial(self, relation: Token) -> bool:
        touching = self.row[self.at - 2].end == relation.start
        return touching and (self.latex or has(self.row, ("!",)))

    def side(self) -> Term:
        first, term = self.peek(), self._sum()
        if self.peek().kind not in _SET_SIGNS:
            return term
        outer, self.in_set, signs = self.in_set, True, set[str]()
        while sign := self.accept(*_SET_SIGNS):
            term = Op(_SET_SIGNS[sign.kind], (term, self._sum()))
            if len(signs := signs | {sign.kind}) > 1:
                self.doubt("signs of sets group from the left", "these signs have no agreed order; add brackets", first)
        self.in_set = outer
        limits.checked_size(term)
        return term

    def _sum(self) -> Term:
        if has(self.row, ("…",)) and (term := self.dotted("sum", "+")):
            return term
        outer, addends = len(self.loose), 1
        first, term = self.peek(), product_of(self.factors())
        if self.sees("mid", "_") and (not self.lenient or has(self.peek(2).items, ("==",))):
            term = self._before_bar(self.as_value(term, first), first)
        while self.peek().kind in ("+", "-") or self.peek().text in ("\\pm", "\\mp", "⊕"):
            sign = self.take()
            if (addends := addends + 1) > limits.DEPTH:
                self.fail(limits.TOO_DEEP, sign)
            loose, start = self.loose[outer:], self.peek()
            addend = self.as_value(product_of(self.factors()), start)
            for variable in dict.fromkeys(loose) if not self.lenient else ():
                limits.checked_size(addend)
                if variable not in self.bound and variable in free_variables(without_heads(addend)):
                    mend = "put brackets around all that it covers"
                    self.fail(f"{variable} occurs after the end of the sum or product that binds it; {mend}", start)
            args = (self.as_value(term, first), addend)
            term = Op(sign.kind, args) if sign.kind != "odd" else shaped(f"# {spell([sign])} #", args)
        del self.loose[outer:]
        return term

    def _before_bar(self, term: Term, first: Token) -> Term:
        r"""The value of the first term of a sum, at the point under the `\big|` after it."""
        fenced, bar = _UNSEEN_FENCE.search(self.source(first)), self.take()
        derived = any(isinstance(node, Bind) and node.kind == "derivative" for node in subterms(term))
        if fenced or not sees_ends(self) or (derived and not isinstance(term, Bind)):
            self.fail("it is unclear what this bar evaluates; write [F(x)]_{x=a} or [F(x)]_{x=a}^{b}", bar)
        return evaluated(self, term)


def _stated(left: Term, kind: str, right: Term, sign: str) -> Term:
    if kind in RELATIONS:
        return Compare((left, right), (kind,))
    if kind in ("in", "notin"):
        return membership(left, right) if kind == "in" else Op("not", (membership(left, right),))
    if kind == "asymp":
        return Op("and", (Op("lesssim", (left, right)), Op("lesssim", (right, left))))
    if kind in ("to", "related"):
        return Compare((shaped(f"[# {sign.replace('#', '')} #]", (left, right)), ONE), ("==",))
    if kind in _REVERSED:
        return Op(_REVERSED[kind], (right, left))
    return Op("distributed" if kind == "sim" else kind, (left, right))
