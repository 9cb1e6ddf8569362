"""Reads sets: intervals, ranges, lists, the number systems and set-builder notation, and membership of them."""

from functools import reduce

from proofs_check.kernel.terms import Bind, Compare, Num, Op, Term, Var, substitute
from proofs_check.notation import limits
from proofs_check.notation.forms import INFINITY, INTEGERS, ONE, REALS, ZERO, conjunction, fresh, is_op
from proofs_check.notation.parser.symbols.names import Names
from proofs_check.notation.tokens.plain import Token
from proofs_check.notation.tokens.tree import Row, has, split

_MINUS_INFINITY = Op("neg", (INFINITY,))
_SIGN_MARKS = {">0": ">", "++": ">", "+∗": ">", "+*": ">", "≥0": ">=", ">=0": ">="}


def filtered(domain: Term, variable: Var, condition: Term) -> Bind:
    return Bind("set", variable.name, domain, variable, condition)


def opened(member: Term, domain: Term) -> tuple[Term, Term | None]:
    """A set as a wider domain, and the condition that this member must meet."""
    if isinstance(domain, Bind) and domain.body == Var(domain.variable) and domain.condition is not None:
        return domain.domain, substitute(domain.condition, {domain.variable: member})
    return domain, None


def membership(member: Term, domain: Term) -> Term:
    if isinstance(domain, Op) and domain.name == "listed" and domain.args:
        choices: list[Term] = [Compare((member, value), ("==",)) for value in domain.args]
        return reduce(lambda left, right: Op("or", (left, right)), choices)
    wider, condition = opened(member, domain)
    if condition is not None and wider == REALS:
        return condition
    return conjunction([Op("in", (member, wider)), *([] if condition is None else [condition])])


def as_range(domain: Term) -> Term:
    """A list of consecutive whole numbers as a range."""
    if isinstance(domain, Op) and domain.name == "listed" and len(domain.args) > 1:
        first = domain.args[0]
        steps = range(len(domain.args))
        if (
            isinstance(first, Num)
            and first.value.denominator == 1
            and domain.args == tuple(Num(first.value + step) for step in steps)
        ):
            return Op("range", (first, domain.args[-1]))
    return domain


class Sets(Names):
    def a_set(self) -> Term:
        """Read what follows `in`."""
        outer, self.in_set = self.in_set, True
        try:
            low = self.number(self.side)
            return Op("range", (low, self.number(self.side))) if self.accept("..") else low
        finally:
            self.in_set = outer

    def bracketed_set(self) -> Term | None:
        """An interval or `[n]`, if the brackets here are one."""
        group = self.peek()
        pieces = split(group.items, (",", ";"))[0]
        if len(pieces) == 2 and (self.in_set or group.kind + group.text in ("(]", "[)")):
            self.take()
            return self._interval(group, self.value(pieces[0]), self.value(pieces[1]))
        if not self.in_set or group.kind != "[" or self.peek(1).kind == "..":
            return None
        self.take()
        if len(pieces) > 2 or has(group.items, ("..", "…")):
            return self.dotted_range(group.items)
        if len(ends := split(group.items, (":",))[0]) == 2:
            return Op("range", (self.value(ends[0]), self.value(ends[1])))
        inner = group.items[0].items if [token.kind for token in group.items] == ["["] else group.items
        return Op("range", (ONE, self.value(inner)))

    def _interval(self, group: Token, low: Term, high: Term) -> Term:
        member = fresh("z", low, high)
        sides, relations = list[Term]([member]), list[str]()
        if low != _MINUS_INFINITY:
            sides.insert(0, low)
            relations.append("<=" if group.kind == "[" else "<")
        if high != INFINITY:
            sides.append(high)
            relations.append("<=" if group.text == "]" else "<")
        return filtered(REALS, member, Compare(tuple(sides), tuple(relations))) if relations else REALS

    def dotted_range(self, row: Row) -> Term:
        """`1, ..., k`, `1, 2, ..., k` or `0, 1, 2, ...`."""
        halves = split(row, ("…", ".."))[0]
        before, after = ([piece for piece in split(half, (",",))[0] if piece] for half in (halves[0], halves[-1]))
        if len(halves) != 2 or not before or len(after) > 1:
            self.fail("expected a range of integers, as in \\{1, \\dots, k\\}", row[0])
        members = [self.value(piece) for piece in before]
        high = self.value(after[0]) if after else INFINITY
        first = members[0]
        for step, (member, piece) in enumerate(zip(members, before, strict=True)):
            following = Num(first.value + step) if isinstance(first, Num) else Op("+", (first, Num(ONE.value * step)))  # type: ignore[union-attr]
            if step and member != following:
                self.fail("a range goes up in steps of 1; rewrite it with such an index", piece[0])
        if (
            has(before[0], ("_",))
            and has(after[0] if after else before[0], ("_",))
            and before[0][0].kind == "name"
            and (not after or before[0][0].text == after[0][0].text)
        ):
            self.fail("dots between the members of a family are no range; write \\{x_i : i \\in [k]\\}", row[0])
        return Op("range", (first, high))

    def listed_set(self, row: Row) -> Term:
        """What stands in `\\{ \\}` with no condition."""
        if has(row, ("…", "..")):
            return self.dotted_range(row)
        if row and row[0].text == "\\pm":
            value = self.value(row[1:])
            return Op("listed", (Op("neg", (value,)), value))
        return Op("listed", tuple(self.value(piece) for piece in split(row, (",",))[0]) if row else ())

    def number_system(self) -> Term:
        r"""`\mathbb{R}`, `\mathbb{Z}` or `\mathbb{N}`, with a sign or a dimension."""
        letter = self.take()
        below, above = self.script("_") or (), self.script("^") or ()
        if above and all(token.kind in ("+", "*", ">", ">=") or token.text == "0" for token in above):
            below, above = (*below, *above), ()
        mark = "".join(token.text for token in below)
        relation = _SIGN_MARKS.get(mark)
        if letter.text == "N" and mark:
            relation = ">=" if mark == "0" else ">" if mark in ("+", "∗", "*", ">0") else None
        elif letter.text == "N" or mark == "+":
            relation = ">" if letter.text == "N" else ">=" if mark == "+" else relation
            cause = "authors differ on what this set holds; write the bound out, and use --int for an integer"
            self.doubt(f"\\mathbb{{{letter.text}}}{'_+' * bool(mark)} {'holds' if mark else 'lacks'} 0", cause, letter)
        if (mark and relation is None) or (above and (mark or letter.text != "R")):
            if not self.lenient:
                self.fail("this set is not known; write its bounds out", letter)
            return self.opaque([token for token in self.row[: self.at] if token.start >= letter.start])
        if above:
            return Op("?space", tuple(self.value(length) for length in _lengths(above)))
        domain = REALS if letter.text == "R" else INTEGERS
        return domain if relation is None else filtered(domain, Var("z"), Compare((Var("z"), ZERO), (relation,)))

    def tuples(self, entries: Term, length: Term) -> Term:
        """A power of a set."""
        limits.checked_size(entries)
        entries = as_range(entries)
        return Op("tuples" if is_op(entries, "range", "tuples") else "^", (entries, length))


def _lengths(row: Row) -> list[Row]:
    at = next((at for at, token in enumerate(row) if token.text == "×"), None)
    return [row] if at is None else [row[:at], row[at + 1 :]]
