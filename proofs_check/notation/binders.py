"""Reads sums, products, extrema and quantifiers, in the plain form and with limits as in print."""

from proofs_check.kernel.terms import Bind, Compare, Num, Op, Term, Var, free_variables, rational
from proofs_check.notation import limits
from proofs_check.notation.names import Names, split_at_commas
from proofs_check.notation.symbols import CONSTANTS
from proofs_check.notation.tokens.plain import Token

INDEX_LETTERS = ("i", "j", "k", "l", "ell", "m", "n")
_RANGE = "give both ends of the range, as in \\sum_{i=1}^{k} or sum(... for i in 1..k)"


class Binders(Names):
    def bound_variable(self) -> str:
        first, name = self.peek(), self.full_name()
        if name in CONSTANTS:
            self.fail(f"`{self.source(first)}` cannot name a variable here; choose another letter", first)
        return name

    def bind(self, kind: str, variable: str, domain: Term, body: Term, condition: Term | None) -> Bind:
        scope = [body] if condition is None else [body, condition]
        for part in scope:
            limits.checked_size(part)
        for name in free_variables(*scope):
            base, _, subscript = name.rpartition("_")
            place = self.places.get(name)
            if (
                subscript == variable
                and base
                and place
                and place.style == "word"
                and name not in self.scope.definitions
            ):
                self.fail(f"`{name}` is one name and does not vary with {variable}; write {base}[{variable}]", place)
        is_tuple = isinstance(domain, Op) and domain.name == "tuples"
        return Bind(kind, variable, domain, *(self.under(variable, part, is_tuple) for part in scope))

    def comprehension(self, kind: str, body: Term, first: Token) -> Term:
        """Read `for i in 1..k if condition`, once or more, after the body."""
        body = self.as_statement(body, first) if kind in ("all", "any") else self.as_number(body, first)
        clauses = []
        while self.accept("for"):
            variable = self.bound_variable()
            self.expect("in", "`in` and a range, as in `for i in 1..k`")
            domain = self.nested(self.domain)
            clauses.append((variable, domain, self.statement(self.formula) if self.accept("if") else None))
        if len(clauses) > 1 and kind in ("min", "max"):
            self.fail(f"`{kind}` takes one `for`; write {kind}({kind}(... for j in ...) for i in ...)", first)
        for variable, domain, condition in reversed(clauses):
            body = self.bind(kind, variable, domain, body, condition)
        return body

    def domain(self) -> Term:
        """`1..k`, `tuples(0..1, m)`, the name of a set, `[k]`, `{1, ..., k}` or `{0, 1}^m`."""
        first = self.peek()
        if (first.kind, first.text) == ("function", "tuples"):
            self.take()
            opening = self.expect("(", "`(`, as in tuples(0..1, m)")
            entries = self.nested(self.domain)
            self.expect(",", "a comma and the length, as in tuples(0..1, m)")
            length = self.number(self.sum)
            self.close(opening)
            return Op("tuples", (entries, length))
        if self.sees_interval():
            self.fail("an index runs over integers, not over an interval; for a real variable, give a hypothesis")
        if first.kind == "\\{" or (first.kind == "[" and self.tokens[self.closing(self.at) + 1].kind != ".."):
            domain = (
                self._listed_range() if first.kind == "\\{" else Op("range", (rational(1), self.number(self.group)))
            )
            return Op("tuples", (domain, self.number(self.group))) if self.accept("^") else domain
        low = self.number(self.sum)
        if self.accept(".."):
            return Op("range", (low, self.number(self.sum)))
        if not isinstance(low, Var):
            self.fail("expected a range such as 1..k", first)
        return low

    def sees_interval(self, ahead: int = 0) -> bool:
        start = self.at + ahead
        if self.peek(ahead).kind not in ("(", "["):
            return False
        return len(split_at_commas(self.tokens[start + 1 : self.closing(start)])) > 1

    def _listed_range(self) -> Term:
        opening = self.take()
        domain = self.dotted_range(self.number(self.sum))
        self.close(opening)
        return domain

    def dotted_range(self, low: Term) -> Term:
        """Read the rest of `1, ..., k`, `1, 2, ..., k` or `0, 1` after its first member."""
        last = low
        while self.sees(",", "number") and self.peek(2).kind in (",", "\\}", "…"):
            self.take()
            first, member = self.peek(), self.sum()
            if not (isinstance(last, Num) and member == Num(last.value + 1)):
                self.fail("a range goes up in steps of 1; rewrite it with such an index", first)
            last = member
        self.accept(",")
        if self.accept("…", ".."):
            self.accept(",")
            last = self.number(self.sum)
        elif last is low or not (isinstance(low, Num) and low.value.denominator == 1):
            self.fail("expected a range of integers, as in \\{1, \\dots, k\\}")
        return Op("range", (low, last))

    def index_range(self, counting: bool = False) -> tuple[str, Term | None, Term | None]:
        r"""Read `i \in D`, `1 \le i \le k`, `i = 1, \dots, k` or `i = 1`: the variable, and its domain or its start.

        Unless it is `counting` terms or factors, `0 \le x \le 1` may be an interval, so it needs an index's letter.
        """
        start, first = self.at, self.peek()
        if self.sees("name"):
            variable = self.bound_variable()
            if self.accept("in"):
                return variable, self.domain(), None
            if self.accept("=="):
                low = self.number(self.sum)
                if self.sees(",", "…") or self.sees("…") or self.sees("..") or self.sees(",", "number", ","):
                    return variable, self.dotted_range(low), None
                return variable, None, low
            self.at = start
        low = self.number(self.sum)
        if (below := self.accept("<", "<=")) and self.sees("name"):
            variable = self.bound_variable()
            if above := self.accept("<", "<="):
                high = self.number(self.sum)
                if not (counting or variable in INDEX_LETTERS or (variable, low) == ("t", rational(1))):
                    mend = f"for integers write {variable} \\in \\{{a, \\dots, b\\}}, and for reals give a hypothesis"
                    self.fail(f"{variable} may run over an interval or over its integers; {mend}", first)
                low = Op("+", (low, rational(1))) if below.kind == "<" else low
                high = Op("-", (high, rational(1))) if above.kind == "<" else high
                return variable, Op("range", (low, high)), None
        self.fail(_RANGE, first)

    def _filter(self) -> Term | None:
        condition = None
        while self.accept(",", ":"):
            more = self.statement(self.formula)
            condition = more if condition is None else Op("and", (condition, more))
        return condition

    def big_operator(self, kind: str, first: Token) -> Term:
        r"""Read `\sum_{i=1}^k body` after its sign. The body runs to the next plus, minus or relation."""
        if not self.put_subscript_first() or self.peek(1).kind not in ("{", "("):
            self.fail(_RANGE, first)
        self.take()
        opening = self.take()
        variable, domain, low = self.nested(lambda: self.index_range(kind in ("sum", "prod")), bar="")
        condition = self.nested(self._filter, bar="")
        self.close(opening)
        if low is not None and self.accept("^"):
            domain = Op("range", (low, self.number(self.group if self.sees("{") else self.signed)))
        if domain is None:
            self.fail(_RANGE, first)
        body = self.number(lambda: self.nested(self.product))
        limits.checked_size(body)
        self.loose.append(variable)
        if self.factors > 1 and isinstance(body, Op) and not self.depends(body.args[1], variable):
            if kind != "sum":
                cause = f"the last factor has no {variable}, so it may be inside or outside the {kind}"
                self.fail(f"{cause}; put brackets around what it covers", first)
            if isinstance(body.args[1], Bind):  # Two sums side by side: either grouping has the same value.
                return Op(body.name, (self.bind(kind, variable, domain, body.args[0], condition), body.args[1]))
        return self.bind(kind, variable, domain, body, condition)

    def quantifier(self) -> Term:
        r"""Read `\forall i \in D, filter: statement`."""
        kind = "all" if self.take().kind == "∀" else "any"
        first = self.peek()
        variable, domain, _ = self.index_range()
        if domain is None:
            self.fail(_RANGE, first)
        condition = self.statement(self.formula) if self.accept(",") else None
        if condition is not None and not self.sees(":"):
            return self.bind(kind, variable, domain, condition, None)
        self.accept(":", "gap")
        return self.bind(kind, variable, domain, self.statement(self.formula), condition)

    def membership(self, member: Term) -> Term:
        r"""Read the set after `x \in`: an interval, or a list of values."""
        opening = self.accept("(", "[", "]", "\\{") or self.fail(
            "expected an interval such as (0, 1]; to make a variable an integer, use --int"
        )
        if opening.kind == "\\{":
            choice: Term = Compare((member, self.number(self.sum)), ("==",))
            while self.accept(","):
                choice = Op("or", (choice, Compare((member, self.number(self.sum)), ("==",))))
            self.close(opening)
            return choice
        sides, relations = [member], []
        if self.sees("-", "∞"):
            self.at += 2
        else:
            sides.insert(0, self.number(self.sum))
            relations.append("<=" if opening.kind == "[" else "<")
        self.expect(",", "a comma between the ends of an interval")
        self.at += self.sees("+", "∞")
        high = None if self.accept("∞") else self.number(self.sum)
        closing = self.accept(")", "]") or self.fail(f"expected `)` or `]`, but found {self.found()}")
        if high is not None:
            sides.append(high)
            relations.append("<=" if closing.kind == "]" else "<")
        if not relations:
            self.fail("every number is in this interval; remove the condition", opening)
        return Compare(tuple(sides), tuple(relations))
