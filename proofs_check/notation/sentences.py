"""Reads a whole piece of input: a formula, a claim with its side conditions, hypotheses, a definition or names."""

from dataclasses import dataclass, replace

from proofs_check.kernel.terms import (
    RELATIONS,
    Compare,
    Op,
    Term,
    Var,
    free_sequences,
    free_variables,
    rational,
    substitute,
)
from proofs_check.notation import limits
from proofs_check.notation.binders import INDEX_LETTERS
from proofs_check.notation.grammar import Grammar, conjunction
from proofs_check.notation.symbols import BRACKETS, CONSTANTS
from proofs_check.notation.tokens.plain import NotationError

_LEFT_OVER = {
    ",": "a comma does not say how these parts are related; join claims with `and`, and give conditions with --given",
    "gap": "a wide space does not say how these parts are related; join them with `and`, or with \\text{for}",
    ":=": "this is a definition, with nothing to check; give it with --let, or write `=`",
    "for": "a side condition belongs among the hypotheses; give it with --given",
    "_": "only a name takes a subscript, and only one; remove this one",
    "'": "only a name takes a prime; write the derivative out",
}
_LEFT_OVER["if"] = _LEFT_OVER["∀"] = _LEFT_OVER["for"]


@dataclass(frozen=True, slots=True)
class Sentence:
    """The formulas in one piece of text, the conditions written after them, and the variables said to be integers."""

    parts: tuple[Term, ...]
    conditions: tuple[Term, ...] = ()
    integers: tuple[str, ...] = ()
    links: tuple[int, ...] = ()  # the offset of each relation outside all brackets


class Sentences(Grammar):
    def finish(self) -> None:
        self.at += self.sees("gap", "prose")
        kind = self.peek().kind
        if kind in BRACKETS.values():
            self.fail("this bracket closes nothing; remove it, or open it earlier")
        if kind != "end":
            self.fail(_LEFT_OVER.get(kind, f"expected an operator or the end, but found {self.found()}"))

    def expression(self) -> Sentence:
        """One formula. Rows that each hold a statement are joined by `and`."""
        rows = [(self.peek(), self.formula())]
        while self.accept("row"):
            rows.append((self.peek(), self.formula()))
        term = rows[0][1] if len(rows) == 1 else conjunction([self.as_statement(row, first) for first, row in rows])
        links = tuple(self.links)
        return Sentence((self._for_each_index(term),), links=links)

    def _sees_condition(self) -> int:
        """How many tokens introduce a side condition here."""
        ahead = 0
        while self.peek(ahead).kind in (",", "gap", "row"):
            ahead += 1
        return ahead + 1 if self.peek(ahead).kind in ("for", "if", "∀") else 0

    def _for_each_index(self, term: Term) -> Term:
        r"""Read `\text{for all } i \in [k]` after a statement."""
        if not (ahead := self._sees_condition()) or not self.is_statement(term):
            return term
        start, depth, bar = self.at, self.depth, self.bar
        self.at += ahead
        chained = self.peek(1).kind in ("<", "<=")
        try:
            variable, domain, _ = self.index_range()
        except NotationError:
            variable, domain = "", None
        limits.checked_size(term)
        compounds = [self.scope.compounds.get(name) for name in free_variables(term)]
        indexes = any(compound and variable in compound.mentions and compound.base for compound in compounds)
        if domain is None or isinstance(domain, Var) or (chained and not indexes):
            self.at, self.depth, self.bar = start, depth, bar
            return term
        return self.bind("all", variable, domain, term, None)

    def _sees_index_range(self) -> bool:
        r"""Whether the `\forall` here runs over a range of integers, and not over real numbers."""
        if self.sees("∀", "name", "in", "["):
            return not self.sees_interval(3)
        if self.sees("∀", "number", "<=", "name", "<="):
            return self.peek(3).text in INDEX_LETTERS
        return self.sees("∀", "name", "in", "\\{") or self.sees("∀", "name", "==") or self.peek(4).kind == ".."

    def claim(self) -> Sentence:
        r"""A statement, and any hypotheses after `for`, `if` or `\forall`."""
        if self.sees("∀") and not self._sees_index_range():
            self.take()
            conditions = self.hypotheses(bare=True)
            self.expect(":", "`:` between the conditions and the claim")
            self.links.clear()
            return replace(self.expression(), conditions=conditions.parts, integers=conditions.integers)
        sentence = self.expression()
        if not (ahead := self._sees_condition()):
            return sentence
        if any(token.kind == "row" for token in self.tokens[: self.at]):
            self.at += ahead - 1
            self.fail("this condition may cover one row or all of them; give it with --given")
        self.at += ahead
        conditions = self.hypotheses(bare=self.previous.kind != "if")
        return replace(sentence, conditions=conditions.parts, integers=conditions.integers)

    def hypotheses(self, bare: bool = False) -> Sentence:
        r"""Statements between commas, such as `a, b > 0, m \in \mathbb{Z}`; after "for all", also `bare` names."""
        parts: list[Term] = []
        integers: list[str] = []
        while True:
            if parts and self._may_share_relations(parts[-1]):
                self.fail("`a < b, c < d` may bound both b and c on both sides; give them as separate hypotheses")
            parts += self._hypothesis(integers, bare)
            if not self.accept(",", ";", "gap", "row"):
                return Sentence(tuple(parts), integers=tuple(integers))
            while self.accept("gap", "and"):
                pass

    def _may_share_relations(self, last: Term) -> bool:
        if not (self.previous.kind == "," and isinstance(last, Compare) and isinstance(last.sides[-1], Var)):
            return False
        if len(last.relations) > 1 or not self.sees("name"):
            return False
        start = self.at
        self.decorated_name()
        follows, self.at = self.peek().kind, start
        if follows != "," and not (follows[0] == last.relations[0][0] and follows[0] in "<>"):
            return False
        following, self.at = self.name(), start
        return following != last.sides[-1]  # Nobody lists a name twice, so `m >= d, d >= 1` has one reading.

    def _hypothesis(self, integers: list[str], bare: bool) -> list[Term]:
        start, members = self.at, []
        if whole := self.peek().text in ("integer", "integers") and self.peek(1).kind == "name":
            start = self.at = start + 1
        while self.sees("name"):
            first = self.at
            self.decorated_name()
            if self.peek().kind not in (",", ":", "in", "end", *RELATIONS):
                break
            self.at = first
            members.append(self.name())
            if not self.accept(","):
                break
        names = [member.name for member in members if isinstance(member, Var)]
        integers += names if whole else []
        if members and self.previous.kind != ",":
            if (whole or bare) and self.peek().kind in ("end", ":"):
                return []
            if self.sees("in", "name") and self.peek(1).style == "bb":
                return self._number_set(members, names, integers)
            if len(members) > 1:
                return self._shared(members)
        self.at = start
        return [self._for_each_index(self.statement(self.formula))]

    def _shared(self, members: list[Term]) -> list[Term]:
        """The rest of `a, b > 0` or `a, b in (0, 1)`, applied to each member."""
        sign = self.accept("in", *RELATIONS) or self.fail(f"expected a relation, but found {self.found()}")
        blank = Var("")
        pattern = self.membership(blank) if sign.kind == "in" else Compare((blank, self.number(self.sum)), (sign.kind,))
        limits.checked_size(Op("and", (pattern,) * len(members)))
        return [substitute(pattern, {"": member}) for member in members]

    def _number_set(self, members: list[Term], names: list[str], integers: list[str]) -> list[Term]:
        self.take()
        letter = self.take()
        mark = "".join(token.text for token in self.skip_group()) if self.accept("_", "^") else ""
        relation = {"": "", ">0": ">", "++": ">", "≥0": ">="}.get(mark)
        if letter.text == "N" or (letter.text, mark) == ("Z", "+"):
            relation = ">=" if mark == "0" else ">" if letter.text == "N" and mark in ("+", "*", ">0") else None
        if relation is None or letter.text not in ("N", "Z", "R"):
            self.fail(
                "authors differ on what this set holds; write the bound out, and use --int for an integer", letter
            )
        integers += names if letter.text != "R" else []
        return [Compare((member, rational(0)), (relation,)) for member in members if relation]

    def definition(self) -> tuple[str, tuple[str, ...], Term]:
        """`name = body` or `name(parameters) = body`."""
        first, name = self.peek(), self._new_name()
        parameters: list[str] = []
        if opening := self.accept("("):
            while not parameters or self.accept(","):
                place = self.peek()
                parameters.append(self._new_name())
                if parameters[-1] in parameters[:-1]:
                    self.fail("two parameters have this name; rename one", place)
            self.close(opening)
        if not self.accept("==", ":="):
            self.fail(f"expected `=`, as in t = D/alpha or h(u) = u^2, but found {self.found()}")
        self.places[name] = first
        body = self.formula()
        limits.checked_size(body)
        for parameter in parameters:
            # A parameter that is spelt with a subscript, as in h(i, x_i), stays one name.
            if not any(parameter in other.split("_") for other in parameters if other != parameter):
                body = self.under(parameter, body, parameter in free_sequences(body))
        return name, tuple(parameters), body

    def _new_name(self) -> str:
        first = self.peek()
        if first.kind == "function" or (first.text in CONSTANTS and self.peek(1).kind not in ("_", "'", "^")):
            self.fail(f"`{first.text}` is built in; choose another name")
        return self.full_name()

    def name_list(self) -> list[str]:
        names = [self._new_name()]
        while self.accept(",") or self.sees("name"):
            names.append(self._new_name())
        return names
