"""Reads a whole piece of input: a formula, a claim with its side conditions, hypotheses, a definition or names."""

import re
from dataclasses import dataclass, replace

from proofs_check.kernel.terms import (
    Bind,
    Compare,
    Num,
    Op,
    Term,
    Var,
    children,
    free_variables,
    map_children,
    substitute,
    subterms,
)
from proofs_check.notation import limits
from proofs_check.notation.definitions import Definition
from proofs_check.notation.forms import (
    INFINITY,
    INTEGERS,
    ONE,
    REALS,
    apart_from_family,
    conjunction,
    fresh,
    head_name,
    implication,
    is_marked,
    is_op,
    marked,
    mentioned,
    unnamed,
)
from proofs_check.notation.parser.dots import DOTS
from proofs_check.notation.parser.grammar import Grammar
from proofs_check.notation.parser.operators.binders import quantified_length
from proofs_check.notation.parser.operators.pieces import joined_pieces
from proofs_check.notation.parser.operators.ranges import Clause
from proofs_check.notation.parser.operators.sets import membership
from proofs_check.notation.parser.usage import is_one_symbol, past_marks
from proofs_check.notation.symbols import CONSTANTS, RELATION_SIGNS
from proofs_check.notation.tokens.plain import NotationError, Token
from proofs_check.notation.tokens.tree import Row, has, split

_MARKS = "hat|bar|tilde|dot|prime|star|plus|minus"


@dataclass(frozen=True, slots=True)
class Sentence:
    """The formulas in one piece of text, the conditions written after them, and the variables said to be integers."""

    parts: tuple[Term, ...]
    conditions: tuple[Term, ...] = ()
    integers: tuple[str, ...] = ()
    links: tuple[int, ...] = ()  # the offset of each relation outside all brackets


class Sentences(Grammar):
    def expression(self) -> Sentence:
        """One formula. Rows that each hold a statement are joined by `and`."""
        rows = [(self.peek(), self.formula())]
        while self.accept("row"):
            rows.append((self.peek(), self.formula()))
        term = rows[0][1] if len(rows) == 1 else conjunction([self.as_statement(row, first) for first, row in rows])
        links = tuple(self.links)
        return Sentence((self._for_each(term, only_indices=True),), links=links)

    def link(self) -> Sentence:
        """One statement of a document."""
        if has(split(self.row, RELATION_SIGNS)[0][0], (":",)) and has(self.row, ("to", "related")):
            self.at = len(self.row)
            return Sentence((Compare((self.opaque(self.row), ONE), ("==",)),))  # The type of a function.
        counts = has(self.row[1:2], ("==",)) and has(self.row, ("…",))
        if has(self.row, (",",)) and (counts or is_one_symbol(split(self.row, (",",))[0][0])):
            return Sentence((conjunction(self._hypothesis([], bare=False)),))
        return Sentence((self._for_each(self.statement(self.formula), only_indices=False),))

    def quantity(self) -> Sentence:
        """One formula that is no statement."""
        first, term = self.peek(), self.formula()
        if self.is_statement(term):
            self.fail("this is a statement; simplify takes an expression, so give one side, or use solve", first)
        return Sentence((term,))

    def _sees_condition(self) -> int:
        """How many tokens introduce a side condition here."""
        ahead = 0
        while self.peek(ahead).kind in (",", "gap", "row"):
            ahead += 1
        return ahead + 1 if self.peek(ahead).kind in ("for", "if", "∀") else 0

    def _for_each(self, term: Term, only_indices: bool) -> Term:
        r"""Read `\text{for all } i \in [k]` after a statement."""
        if (
            isinstance(term, Bind) and _leads_to_existence(term) and self._sees_condition()
        ):  # One constant serves for all.
            term = replace(term, body=self._for_each(term.body, only_indices=False))
            if self._sees_condition():
                self.fail("this condition may stand inside the `∃` or before it; write each quantifier first")
        while (ahead := self._sees_condition()) and self.is_statement(term):
            sign, rest = self.peek(ahead - 1), self.rest()[ahead:]
            if sign.kind == "if" and not only_indices:
                self.at += ahead
                return implication(self.statement(self.formula), term)
            row, outer = rest[: quantified_length(rest)], self.bound[:]
            try:
                clauses = self.clauses("all", row)
            except NotationError:
                return term
            finally:
                self.bound = outer
            limits.checked_size(term)
            if only_indices and not all(_is_index(clause, row, term) for clause in clauses):
                return term
            if any(head_name(clause.pattern) not in free_variables(term) for clause in clauses) and not only_indices:
                return term  # It is a condition, and binds nothing.
            self.at += ahead + len(row)
            term = self.bind_all("all", clauses, term, sign)
        return term

    def _sees_free_variables(self) -> bool:
        r"""Whether the `\forall` here only states conditions on real variables."""
        head = split(self.rest()[1:], (":",))[0][0]
        if not self.sees("∀") or not has(self.rest(), (":",)) or has(head, ("∃", "==", "..")):
            return False
        indexed = head[:1] and head[0].kind == "number" and any(each.text in "ijklmn" for each in head[2:3])
        listed = len(head) > 2 and head[1].kind == "in" and head[2].style != "bb" and not has(head[2].items, (",",))
        return not (indexed or listed or has(head, ("\\{",)))

    def claim(self) -> Sentence:
        r"""A statement, and any hypotheses after `for`, `if` or `\forall`."""
        if self._sees_free_variables():
            head = split(self.rest()[1:], (":",))[0][0]
            conditions = self.within(head, lambda: self.hypotheses(bare=True))
            self.at += len(head) + 2
            return replace(self.expression(), conditions=conditions.parts, integers=conditions.integers)
        sentence = self.expression()
        if not (ahead := self._sees_condition()):
            return sentence
        if has(self.row[: self.at], ("row",)):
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
                parts += self._shared_chain(parts.pop())
            else:
                parts += [kept for part in self._hypothesis(integers, bare) for kept in _undeclared(part, integers)]
            if not self.accept(",", ";", "gap", "row"):
                return Sentence(tuple(parts), integers=tuple(integers))
            while self.accept("gap", "and"):
                pass

    def _may_share_relations(self, last: Term) -> bool:
        if not (self.previous.kind == "," and isinstance(last, Compare) and len(last.relations) == 1):
            return False
        if not self.sees("name") or not head_name(last.sides[-1]) or last.relations[0][0] not in "<>":
            return False
        end = past_marks(self.row, self.at + 1)
        follows = self.row[end].kind if end < len(self.row) else "end"
        if follows != "," and follows[0] != last.relations[0][0]:
            return False
        # Nobody lists a name twice, so `m >= d, d >= 1` has one reading.
        return self.value(self.row[self.at : end]) != last.sides[-1]

    def _shared_chain(self, last: Term) -> list[Term]:
        """The rest of `0 < a, b < 1`. Each name lies between the ends if those are numerals."""
        assert isinstance(last, Compare)
        cause = "`a < b, c < d` may bound both b and c on both sides; give them as separate hypotheses"
        if not self.lenient:
            self.fail(cause)
        members = [last.sides[-1], *self._members()]
        upper = self.relations(Var(""))
        own = [substitute(upper, {"": members[-1]})]
        if not isinstance(last.sides[0], Num):
            return [last, *own]
        lower = [Compare((last.sides[0], member), last.relations) for member in members]
        return [*lower, *(substitute(upper, {"": member}) for member in members)]

    def _members(self) -> list[Term]:
        """The names of a list such as `a, b, c`, up to the relation that they share."""
        members: list[Term] = []
        while True:
            piece = split(self.rest(), (",", ":", *RELATION_SIGNS))[0][0]
            dots = self.lenient and bool(members) and [token.kind for token in piece] == ["…"]
            if not (dots or is_one_symbol(piece)):
                return members
            members.append(DOTS if dots else self.within(piece, self.name))
            self.at += len(piece)
            if not self.accept(","):
                return members

    def _hypothesis(self, integers: list[str], bare: bool) -> list[Term]:
        if whole := self.peek().text in ("integer", "integers") and self.peek(1).kind == "name":
            self.at += 1
        start, members = self.at, self._members()
        integers += [_flat(member) for member in members] if whole else []
        if members and self.previous.kind != ",":
            if (whole or bare) and self.sees("end"):
                return []
            piece = joined_pieces(self.rest())[0] if self.sees("==") else ()
            if has(piece, ("…",)) and has(piece, (",",)) and not has(piece[1:], RELATION_SIGNS):
                self.at += len(piece)
                return [membership(member, self.dotted_range(piece[1:])) for member in members]
            if len(members) > 1 and self.peek().kind in RELATION_SIGNS:
                pattern = self.relations(Var(""))
                limits.checked_size(Op("and", (pattern,) * len(members)))
                return self._shared(members, pattern)
        self.at = start
        return [self._for_each(self.statement(self.formula), only_indices=False)]

    def _shared(self, members: list[Term], pattern: Term) -> list[Term]:
        r"""`a, b > 0` for each member, and `x_1, \dots, x_n > 0` for each index."""
        if DOTS not in members:
            return [substitute(pattern, {"": member}) for member in members]
        first, last = members[0], members[-1]
        if not (is_marked(first) and is_marked(last) and len(children(first)) == len(children(last)) == 2):
            self.fail("dots leave the pattern to the reader")
        assert isinstance(first, Op)
        if head_name(first) != head_name(last):
            self.fail("dots leave the pattern to the reader")
        index = fresh("i", pattern, first, last)
        body = substitute(pattern, {"": Op(first.name, (first.args[0], index))})
        return [Bind("all", index.name, Op("range", (first.args[1], children(last)[1])), body)]

    def definition(self) -> tuple[str, Definition]:
        r"""`name = body`, `name(parameters) = body`, or `\eta_t = body` where the body has a `t`."""
        first = self._new_name()
        symbol, parameters = self.symbol(), list[str]()
        if group := self.accept("("):
            for piece in split(group.items, (",",))[0]:
                parameters.append(self.within(piece, self._declared_name))
                if parameters[-1] in parameters[:-1]:
                    self.fail("two parameters have this name; rename one", piece[0])
        if not self.accept("==", ":="):
            self.fail(f"expected `=`, as in t = D/alpha or h(u) = u^2, but found {self.found()}")
        self.note(symbol.flat, first)
        self.bound += parameters
        body = self.formula()
        limits.checked_size(body)
        for unused in sorted(set(parameters) - mentioned(body)):
            if any(name != unused and re.fullmatch(f"{unused}_({_MARKS})", name) for name in mentioned(body)):
                self.fail(
                    f"a marked {unused} is a name of its own, which does not vary with {unused}; rename it", first
                )
        family, indices = symbol.name, [part.name if isinstance(part, Var) else "" for part in symbol.parts]
        if first.style == "word" and not parameters and len(words := symbol.name.split("_")) == 2:
            family, indices = words[0], words[1:]
        variables = {*free_variables(body)} - {*self.scope.definitions, *parameters}
        recursive = any(is_marked(node) and head_name(node) == family for node in subterms(body))
        if indices and len(variables.intersection(indices)) == len(indices) and not recursive:
            return symbol.flat, Definition((*indices, *parameters), _varying(body, [*indices, *parameters]), family)
        body = substitute(body, self._indexed_words(body, parameters))
        for at, parameter in enumerate(parameters):
            parameters[at], (body,) = apart_from_family(parameter, [body], False)
        return symbol.flat, Definition(tuple(parameters), _varying(body, parameters))

    def _indexed_words(self, body: Term, parameters: list[str]) -> dict[str, Term]:
        """In plain text too, the `x_t` of `h(t) = x_t` varies with `t`."""
        members: dict[str, Term] = {}
        for name in set(free_variables(body)) - {*parameters, *self.scope.definitions, *self.scope.declared}:
            base, *words = name.split("_")
            if words[:1] and words[0] in parameters and (name, "word") in self.scope.usage.letters:
                if len(words) > 1:
                    self.fail(f"`{name}` is one name and does not vary with {words[0]}; write {base}[...]", self.row[0])
                members[name] = marked(Var(base), "_{#}", [Var(words[0])])
        return members

    def _new_name(self) -> Token:
        first = self.peek()
        if first.kind == "function" or (first.text in CONSTANTS and self.peek(1).kind not in ("_", "'", "^")):
            self.fail(f"`{first.text}` is built in; choose another name")
        return first

    def _declared_name(self) -> str:
        self._new_name()
        return self.symbol().flat

    def name_list(self) -> list[str]:
        names = [self._declared_name()]
        while self.accept(",") or self.sees("name"):
            names.append(self._declared_name())
        return names


def _leads_to_existence(term: Term) -> bool:
    return isinstance(term, Bind) and (term.kind == "any" or (term.kind == "all" and _leads_to_existence(term.body)))


def _flat(member: Term) -> str:
    return getattr(member, "name", "").removeprefix("=")


def _is_index(clause: Clause, row: Row, statement: Term) -> bool:
    """Whether a clause after a claim binds an index. Any other is a condition on a free variable."""
    if not is_op(clause.domain, "range", "tuples"):
        return False
    members = [node for node in subterms(statement) if is_marked(node)]
    indexes = any(clause.variable in free_variables(*children(node)[1:]) for node in members)
    return indexes or (has(row, ("in", "==")) and INFINITY not in children(clause.domain))


def _undeclared(hypothesis: Term, integers: list[str]) -> list[Term]:
    r"""What is left of a hypothesis once `m \in \mathbb{Z}` is taken as a declaration."""
    match hypothesis:
        case Op("and", (Op("in", _) as left, right)):
            return [*_undeclared(left, integers), right]
        case Op("in", (_, domain)) if domain == REALS:
            return []
        case Op("in", (member, domain)) if domain == INTEGERS and _flat(member)[:1].isalpha():
            integers.append(_flat(member))
            return []
        case Op("in", (Var(name) as member, Op("range", (low, high)))):
            integers.append(name)
            return [Compare((low, member), ("<=",)) if high == INFINITY else Compare((low, member, high), ("<=", "<="))]
    return [hypothesis]


def _varying(body: Term, parameters: list[str]) -> Term:
    """The body without the flat names of what varies with a parameter. A parameter such as `x_i` stays one name."""
    if isinstance(body, Op) and body.name[0] == "=":
        if body.name[1:] in parameters:
            return Var(body.name[1:])
        if set(parameters) & mentioned(body):
            body = unnamed(body)
    return map_children(body, lambda child: _varying(child, parameters))
