"""Reads sums, products, extrema and quantifiers, in the plain form and with limits as in print."""

from collections.abc import Callable, Collection, Sequence
from functools import reduce
from itertools import pairwise

from proofs_check.kernel.terms import Bind, Op, Term, Var, free_variables, subterms
from proofs_check.kernel.vocabulary import BINDERS
from proofs_check.notation import limits
from proofs_check.notation.forms import HIDDEN, INDEX_LETTERS, head_name, is_op, letter, mentioned, unnamed
from proofs_check.notation.parser.operators.pieces import is_pattern, joined_pieces
from proofs_check.notation.parser.operators.ranges import COUNTING, RANGE, Clause, Ranges
from proofs_check.notation.parser.operators.suppressed import depending
from proofs_check.notation.parser.usage import is_big_operator
from proofs_check.notation.symbols import RELATION_SIGNS
from proofs_check.notation.tokens.plain import Token
from proofs_check.notation.tokens.tree import BIG_SIGNS, Row, has, leaves, spell, split

Factors = Sequence[tuple[str, Term]]
_ADDEND_ENDS = ("+", "-", ",", "and", "or", "mid", "dmid", *RELATION_SIGNS)
_QUANTIFIER_ENDS = (":", ".", "∀", "∃", "implies")


def product_of(factors: Factors) -> Term:
    return reduce(lambda left, right: Op(right[0], (left, right[1])), factors[1:], factors[0][1])


def quantified_length(row: Row) -> int:
    r"""How many tokens at the start of the row name variables and their range, as in `i, j \in [n]`."""
    end = 0
    for piece in joined_pieces(split(row, (*_QUANTIFIER_ENDS, "for", "if", "row"))[0][0]):
        if end and not is_pattern(piece) and not is_pattern(split(piece, RELATION_SIGNS)[0][0]):
            break
        end = row.index(piece[-1]) + 1
        if not is_pattern(piece):
            break
    return end


class Binders(Ranges):
    def comprehension(self, kind: str, body: Term, first: Token) -> Term:
        """Read `for i in 1..k if condition`, once or more, after the body."""
        body = self.as_statement(body, first) if BINDERS[kind].body == "statement" else self.as_value(body, first)
        clauses = []
        while self.accept("for"):
            symbol = self.symbol()
            if symbol.first.text in ("e", "pi") and symbol.name == f"{symbol.first.text}_":
                self.fail(f"`{symbol.first.text}` cannot name a variable here; choose another letter", symbol.first)
            self.expect("in", "`in` and a range, as in `for i in 1..k`")
            name = self.scope.name(symbol.flat, symbol.form) if symbol.template else symbol.name
            clause = self._over(symbol.form, name, self.nested(self.a_set))
            clauses.append(clause.also(self.statement(self.formula) if self.accept("if") else None))
        if len(clauses) > 1 and kind not in ("sum", "prod", "all", "any"):
            self.fail(f"`{kind}` takes one `for`; write {kind}({kind}(... for j in ...) for i in ...)", first)
        return self.bind_all(kind, clauses, body, first)

    def bind_all(self, kind: str, clauses: Sequence[Clause], body: Term, first: Token) -> Term:
        for clause in reversed(clauses):
            body = self.bind(kind, clause, body, first)
        return body

    def big_operator(self, kind: str, first: Token) -> Term:
        r"""Read `\sum_{i=1}^k body` after its sign. The body runs to the next plus, minus or relation."""
        if (below := self.script("_") or self._unstated_index(kind)) is None:
            self.fail(RANGE, first)
        above = self._upper_limit()
        if above and len(below) == 1 and below[0].kind == "number" and (index := self._unstated_index(kind)):
            below = (*index, Token("==", "=", below[0].start, below[0].start), *below)
        outer = self.bound[:]
        try:
            clauses = self.clauses(kind, below, above)
            if len(clauses) > 1 and kind in ("argmin", "argmax"):
                self.fail(f"`{kind}` takes one variable", first)
            variables = {name for clause in clauses for name in (clause.variable, head_name(clause.pattern))}
            variables |= {
                name for clause in clauses if not head_name(clause.pattern) for name in mentioned(clause.pattern)
            }
            body, after = self.reach(kind, variables, first)
        finally:
            self.bound = outer
        for clause in clauses:
            body = self.with_suppressed(kind, clause, body, variables)
        self.loose += [clause.variable for clause in clauses]
        return product_of([("", self.bind_all(kind, clauses, body, first)), *after])

    def with_suppressed(self, kind: str, clause: Clause, body: Term, variables: Collection[str]) -> Term:
        """A body that does not show its variable. Constants are often summed, but nobody maximises one."""
        shown, scope = mentioned(body), self.scope
        if shown & {clause.variable, *mentioned(clause.pattern)} or not self.latex:
            return body
        inner = [node for node in subterms(body) if isinstance(node, Bind) and node.kind == kind]
        # Once it has been maximised over inside, the variable is truly gone.
        spent = any(node.domain == clause.domain or letter(node.variable) == letter(clause.variable) for node in inner)
        adds = spent or kind in ("sum", "prod", "integral")

        def worded(name: str) -> bool:
            return is_op(unnamed(body), "prob") and (name, "roman") in scope.usage.letters

        def varies(name: str) -> bool:
            marked = letter(name) == letter(head_name(clause.pattern)) or name.endswith("_dot")
            return name not in scope.definitions and (not adds or marked or worded(name) or self._names_function(name))

        ends = [node for node in subterms(body) if is_op(node, "range")] if self.lenient else []
        restored = depending(body, clause.pattern, {*self.bound, *variables, *mentioned(*ends) & {"n", "m"}}, varies)
        variable = scope.spellings.get(clause.variable, clause.variable)
        if HIDDEN in repr(restored):
            scope.guess(f"what stands under the {kind.lstrip('?')} depends on {variable} without showing it")
            return restored
        if shown - {*self.bound, *variables}:
            scope.assume(f"what does not show {variable} does not vary with it")
        return body

    def _names_function(self, name: str) -> bool:
        key, usage = f"{name}//", self.scope.usage
        bare = key in usage.mentioned and not self.scope.knows(name)
        own = self.own_usage
        called = key in usage.called and key not in own.divisors and (key in own.called or key not in own.computed)
        return bare and (called or name in ("f", "F") or (name[0].isupper() and "_hat" in name))

    def _unstated_index(self, kind: str) -> Row | None:
        r"""The `j` of `\sum |w_j|`: the one index that the body has and that nothing else explains."""
        body = list(leaves(split(self.rest(), _ADDEND_ENDS)[0][0]))
        scripts = [after for sign, after in pairwise(body) if sign.kind == "_"]
        indices = {
            each.text: each
            for each in leaves(scripts)
            if each.text in (*INDEX_LETTERS, "r", "t") and each.kind == "name"
        }
        unbound = [token for name, token in indices.items() if name not in (*self.bound, *self.free)]
        if not self.lenient or kind not in COUNTING or len(unbound) != 1 or has(body, BIG_SIGNS) or self.sees("^"):
            return None
        return (unbound[0],)

    def _upper_limit(self) -> Row | None:
        if self.latex or not self.sees("^") or self.peek(1).kind in ("{", "("):
            return self.script("^")
        self.take()
        start = self.at
        self.nested(self.signed)
        return tuple(self.row[start : self.at])

    def reach(
        self, kind: str, variables: Collection[str], first: Token, stop: Callable[[], bool] | None = None
    ) -> tuple[Term, Factors]:
        """The body of an operator whose end no bracket marks, and the factors after it that stand outside."""
        start, shadows = self.at, bool(self.free.intersection(variables))
        factors = self.nested(lambda: self.factors(stop))
        body = self.as_value(product_of(factors), first)
        limits.checked_size(body)
        if self.lenient and not shadows and self._continues(variables, self.row[start : self.at]):
            self.scope.guess(f"the {kind.lstrip('?')} covers the terms after it that hold its variable")
            while self._continues(variables, ()):
                body = Op(self.take().kind, (body, product_of(self.nested(self.factors))))
            return body, ()
        varying = [at for at, (_, factor) in enumerate(factors) if set(variables) & set(free_variables(factor))]
        if len(factors) == 1 or varying[-1:] == [len(factors) - 1] or kind in ("expect", "limit", "derivative"):
            return body, ()
        if kind == "sum":  # Of two sums side by side, either grouping has the same value.
            return (product_of(factors[:-1]), factors[-1:]) if isinstance(factors[-1][1], Bind) else (body, ())
        last = factors[-1][1]
        if kind != "prod" and (self.lenient or kind not in ("min", "max")) and getattr(last, "kind", "sum") == "sum":
            return body, ()
        name = min(variables, key=len, default="") or max(variables)
        cause = f"the last factor has no {name}, so it may be inside or outside the {kind}"
        self.doubt(f"the {kind} ends with its variable", f"{cause}; put brackets around what it covers", first)
        cut = varying[-1] + 1 if varying else len(factors)
        return product_of(factors[:cut]), factors[cut:]

    def _continues(self, variables: Collection[str], body: Sequence[Token]) -> bool:
        """Whether the next addend holds a variable that would be unbound there."""
        if self.peek().kind not in ("+", "-"):
            return False
        addend = split(self.rest()[1:], _ADDEND_ENDS)[0][0]
        own = [name.removesuffix("_bf") for name in variables if self.bound.count(name) <= 1]
        return bool(_unbound_letters(addend).intersection(own)) and spell(addend) != spell(body)

    def quantifier(self) -> Term:
        r"""Read `\forall i \in D, filter: statement`."""
        sign = self.take()
        kind, rest = "all" if sign.kind == "∀" else "any", self.rest()
        (head, *_), ends = split(rest, _QUANTIFIER_ENDS)
        typed = bool(ends) and ends[0].kind == ":" and len(ends) > 1 and has(split(rest, (":",))[0][1], ("to",))
        if typed:
            head = rest[: rest.index(ends[1])]
        elif not ends or ends[0].kind == "implies" or (ends[0].kind in "∀∃" and len(joined_pieces(head)) > 2):
            head = rest[: quantified_length(rest)]
        self.at += len(head)
        while self.accept(":", ",", ".", "gap"):
            pass
        outer = self.bound[:]
        try:
            clauses = self.clauses(kind, head)
            body = self.statement(self.formula)
        finally:
            self.bound = outer
        return self.bind_all(kind, clauses, body, sign)

    def set_builder(self, row: Row) -> Bind:
        r"""`\{r \in S : condition\}` or `\{f(x) : x \in S\}`."""
        head = split(row, (":", "mid"))[0][0]
        tail, outer = row[len(head) + 1 :], self.bound[:]
        try:
            if is_pattern(split(head, RELATION_SIGNS)[0][0]) and not self._is_image(head, tail):
                (clause, *others) = self.clauses("set", row)
                body = clause.pattern
            else:
                (clause, *others) = self.clauses("set", tail)
                body = self.value(head)
        finally:
            self.bound = outer
        if others or (not isinstance(clause.pattern, Var) and body is clause.pattern):
            self.fail("a set is built over one variable", row[0])
        return self.bind("set", clause, body, row[0])

    def _is_image(self, head: Row, tail: Row) -> bool:
        r"""Whether the head is a member that the condition indexes, as in `\{x_i : i \in S\}`."""
        return has(head, ("_",)) and not has(head, RELATION_SIGNS) and bool(tail) and tail[0].text != head[0].text


def _unbound_letters(row: Row) -> set[str]:
    r"""The letters that an addend surely does not bind, as `x` in `\lambda \sum_i g_i(x)`."""
    found, own = set[str](), set[str]()
    for at, token in enumerate(row):
        below = row[at + 2].items if has(row[at + 1 : at + 2], ("_",)) and at + 2 < len(row) else ()
        differential = [each for each in range(at, len(row)) if row[each].text == "d"] if token.kind == "∫" else []
        if is_big_operator(row, at) and not (differential or (below and token.kind != "∫")):
            break
        averages = (token.style == "bb" and token.text in "EPV") or token.text in ("Pr", "Var", "Cov", "E")
        if differential:
            own.update(each.text for each in leaves(row[differential[0] :]))
        elif is_big_operator(row, at) or has(below, ("sim", "to", "in")) or (averages and spell(below) not in "tk"):
            drawn = [split(piece, ("sim",))[0][0] for piece in split(below, (",",))[0]]
            own.update(each.text for piece in drawn for each in leaves(piece))
        starred = has(row[at + 1 : at + 2], ("^",)) and spell(row[at + 2 : at + 3]) == "{\\ast}"
        if not (starred or has(row[at + 1 : at + 2], ("'",))):  # `x'` and `x^*` are other names.
            found |= ({token.text} if token.kind == "name" else _unbound_letters(token.items)) - own
    return found
