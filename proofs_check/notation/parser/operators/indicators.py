"""Reads indicators, and tells them from the vector of ones and the identity."""

from proofs_check.kernel.terms import Term, Var, free_variables
from proofs_check.notation.forms import (
    indicator,
    mentioned,
    shaped,
)
from proofs_check.notation.parser.operators.probability import EVENT_LETTERS, EVENT_SIGNS, Probability
from proofs_check.notation.parser.operators.sets import membership
from proofs_check.notation.parser.symbols.names import CALL_BRACKETS
from proofs_check.notation.parser.usage import is_one_symbol, past_marks
from proofs_check.notation.symbols import RELATION_SIGNS
from proofs_check.notation.tokens.tree import Row, has, leaves, spell

_INDICATORS = ("1", "I", "chi", "Ind", "ind", "ind_")


class Indicators(Probability):
    def sees_indicator(self) -> bool:
        if (token := self.peek()).text not in _INDICATORS:
            return False
        after = self.row[past_marks(self.row, self.at + 1) :]
        inside = self.peek(2).items if self.peek(1).kind == "_" else after[0].items if after else ()
        inside = inside[0].items if len(inside) == 1 and inside[0].items else inside
        if token.text == "1" and token.kind == "name":
            return (
                self.peek(1).kind == "_"
                or (self.peek(1).kind in CALL_BRACKETS and not has(inside, ("+", "-")))
                or has(inside, RELATION_SIGNS)
            )
        if (token.text, token.style) == ("I", "bb") and (self.peek(1).kind in CALL_BRACKETS or inside):
            return self.peek(1).kind != "_" or has(inside, RELATION_SIGNS) or inside[0].text[0].isupper()
        named = not self.scope.knows(token.text)
        below = self.peek(2).items or (self.peek(2),)
        numeral = token.kind == "number" and self.latex and self.peek(1).kind == "_"
        interval = below[0].kind in ("(", "[") and has(inside, (",",))
        if numeral and (interval or (not self.lenient and below[0].text[:1].isupper())):
            return True
        if named and token.text in ("1", "chi") and self.peek(1).kind == "_" and spell(below) in EVENT_LETTERS:
            return True
        return named and self.latex and self.peek(1).kind in ("_", *CALL_BRACKETS) and has(inside, EVENT_SIGNS)

    def _is_point(self, below: Row) -> bool:
        """Whether the brackets after an indicator hold its argument, and are no factor."""
        inside = self.peek().items
        if is_one_symbol(inside):
            return True
        stated = has(list(leaves(below)), RELATION_SIGNS)
        if stated or has(inside, (",",)) or any(token.text[:1].isupper() for token in inside):
            return False
        self.scope.guess("the brackets after an indicator hold its argument")
        return True

    def indicator(self) -> Term:
        start, first = self.at, self.take()
        below = self.script("_")
        if below is not None and self.sees("(") and self._is_point(below):
            point = self.value(self.take().items)
            stated = has(below[0].items if len(below) == 1 and below[0].items else below, RELATION_SIGNS)
            if not stated:
                return indicator(membership(point, self.anything(below, in_set=True)))
            # The condition names its own variable, or else the point.
            holds = self.event(below[0].items if len(below) == 1 and below[0].items else below)
            if isinstance(point, Var) and point.name in mentioned(holds):
                return indicator(holds)
            return indicator(shaped(spell(self.row[start : self.at]), map(Var, free_variables(holds, point))))
        row = self.take().items if below is None else below
        while len(row) == 1 and row[0].kind in CALL_BRACKETS and not has(row[0].items, (":",)):
            row = row[0].items
        sized = bool(row) and row[0].text in ("n", "m", "d", "k") and not has(row, EVENT_SIGNS)
        beside = (self.row[max(start - 2, 0) : start], self.rest()[:2])
        transposed = any(spell(script) in ("^{\\top}", "^{T}") for script in beside)
        if below is not None and first.text == "1" and (sized or (self.lenient and transposed)):
            return self.opaque(self.row[start : self.at])  # A vector of ones, or of zeros and ones.
        return indicator(self.event(row))
