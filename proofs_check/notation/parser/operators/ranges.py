r"""Reads what a binder runs over: the subscript of `\sum` or `\sup`, or what follows `\forall`."""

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
    subterms,
)
from proofs_check.notation import limits
from proofs_check.notation.forms import (
    INDEX_LETTERS,
    INFINITY,
    INTEGERS,
    ONE,
    REALS,
    ZERO,
    apart_from_family,
    conjunction,
    fresh,
    head_name,
    is_marked,
    is_op,
    letter,
    marked,
    replaced,
    shaped,
    unnamed,
)
from proofs_check.notation.parser.operators.pieces import RISING, arranged, is_pattern, joined_pieces
from proofs_check.notation.parser.operators.sets import Sets, as_range, opened
from proofs_check.notation.parser.usage import free_letters
from proofs_check.notation.symbols import RELATION_SIGNS
from proofs_check.notation.tokens.plain import Token
from proofs_check.notation.tokens.tree import Row, has, leaves, split

RANGE = "give both ends of the range, as in \\sum_{i=1}^{k} or sum(... for i in 1..k)"
COUNTING = ("sum", "prod", "?union", "?intersection")


@dataclass(frozen=True, slots=True)
class Clause:
    """`pattern` is the variable as it is written: a name, a member such as `x_i`, or a tuple of those."""

    pattern: Term
    variable: str
    domain: Term
    condition: Term | None = None

    def also(self, condition: Term | None) -> "Clause":
        parts = [part for part in (self.condition, condition) if part is not None]
        return replace(self, condition=conjunction(parts) if parts else None)


def _are_indices(*names: str) -> bool:
    return sorted(names) in (["i", "j"], ["j", "k"], *([name, f"{name}_prime"] for name in "ijk"))


def _is_leading(side: Row) -> bool:
    r"""Whether a condition's first side is a variable or its value, as in `x \perp u` and `q(0) = 1`."""
    kinds = [token.kind for token in side]
    return kinds == ["name"] or (kinds == ["name", "("] and [each.kind for each in side[1].items] == ["number"])


class Ranges(Sets):
    def pattern(self, row: Row) -> tuple[Term, str]:
        """The variable that is being bound, and its name."""
        if row[0].kind == "(":
            parts = [self.pattern(piece) for piece in split(row[0].items, (",",))[0]]
            form = shaped(f"({','.join('#' * len(parts))})", [part for part, _ in parts])
            return form, self.scope.name("_".join(name for _, name in parts), form)
        free = set(self.free)
        symbol = self.within(row, self.symbol)
        self.free = free
        self.bound.append(symbol.name)
        if not symbol.template:
            return symbol.form, symbol.name
        shown = " ".join(self.place.text[row[0].start : row[-1].end].split()) if self.latex else ""
        return symbol.form, self.scope.name(symbol.flat, symbol.form, shown)

    def clauses(self, kind: str, below: Row, above: Row | None = None) -> list[Clause]:
        """The variables of a binder, from the outermost. Their names stay in `bound` for the caller to remove."""
        below = below[0].items if [token.kind for token in below] == ["\\{"] and self.lenient else below
        (head, *filters), _ = split(below, (":", "mid", "if", "for"))
        clauses: list[Clause] = []
        waiting: list[tuple[Term, str]] = []
        apart = self.lenient and kind in ("sum", "prod", "min", "max", "sup", "inf")
        for piece in arranged(joined_pieces(head)) if apart else joined_pieces(head):
            if waiting and any(token.kind == ";" and token.end <= piece[0].start for token in head):
                clauses, waiting = [*clauses, *(Clause(*each, self._usual(kind, each[1])) for each in waiting)], []
            if is_pattern(piece):
                waiting.append(self.pattern(piece))
            elif found := self._clause(kind, piece, above, waiting, clauses):
                clauses, waiting = [*clauses, *found], []
            elif clauses or waiting:
                filters.append(piece)
            else:
                clauses.append(self._constrained(kind, piece))
        if above is not None and not any(is_op(clause.domain, "range") for clause in clauses):
            if not waiting:
                self.fail(RANGE, below[0])
            self.doubt("a sum with no lower end starts at 1", RANGE, below[0])
            clauses, waiting = [Clause(*each, Op("range", (ONE, self.value(above)))) for each in waiting], []
        if len(filters) == 1 and len(waiting) == 1 and has(filters[0], ("to",)):
            return [*clauses, Clause(*waiting[0], self.opaque(filters[0]))]  # The functions f : X → Y.
        clauses += [Clause(*each, self._usual(kind, each[1])) for each in waiting]
        if not clauses:
            self.fail(RANGE, below[0] if below else self.previous)
        for piece in (piece for row in filters for piece in joined_pieces(row)):
            clauses[-1] = clauses[-1].also(self._filter(piece))
        return clauses

    def _filter(self, row: Row) -> Term:
        if not self.lenient:
            return self.condition(row)
        form = self.anything(row)
        return form if self.is_statement(form) else self.opaque(row)

    def _usual(self, kind: str, variable: str) -> Term:
        return Op("?usual", (shaped(variable), ONE if kind in COUNTING or self._is_index_name(variable) else ZERO))

    def _is_index_name(self, variable: str) -> bool:
        stem = letter(variable)
        counts = stem in INDEX_LETTERS or (stem in ("t", "s") and stem in self.scope.usage.indices)
        return counts and "_bf" not in variable

    def _clause(
        self, kind: str, piece: Row, above: Row | None, waiting: list[tuple[Term, str]], earlier: list[Clause]
    ) -> list[Clause]:
        """The variables that this piece brings in, with those that wait for its range; none if it is a condition."""
        sides, signs = split(piece, RELATION_SIGNS)
        relations = [sign.kind for sign in signs]
        patterns = [*(each.pattern for each in earlier), *(form for form, _ in waiting)]
        taken = set(map(head_name, patterns))
        names = {self.scope.symbol(token) for token in leaves(piece) if token.kind == "name"}

        def is_new(side: Row) -> bool:
            return is_pattern(side) and not (len(side) == 1 and side[0].kind == "name" and side[0].text in taken)

        middle = [part for side in sides[1:-1] for part in split(side, (",",))[0]]
        rising = set(relations[:1] + relations[-1:]) <= set(RISING) and set(relations) <= {*RISING, "!="}
        if middle and rising and all(map(is_new, middle)):
            return self._chain(kind, sides, relations)
        if not relations or not is_new(sides[0]):
            return []
        rest = piece[len(sides[0]) + 1 :]
        if relations[0] == "==" and len(relations) == 1 and (above is not None or has(rest, ("…", "..", ","))):
            if has(rest, ("…", "..", ",")):
                domain = as_range(self.listed_set(rest))
            else:
                domain = Op("range", (self.value(rest), self.value(above or ())))
        elif names & taken and (relations[0] != "in" or not self._is_further(sides[0], patterns)):
            return []
        elif relations == ["in"] or (relations == ["sim"] and self.lenient and kind == "sum"):
            domain = self._domain(rest)
        elif relations == ["subset"]:
            domain = shaped("2^{#}", [self._domain(rest)])
        elif len(relations) == 1 and relations[0] in ("<", "<=", ">", ">=", "!="):
            used = any(token.text == sides[0][0].text for token in leaves(self.rest()))
            if earlier and not (used and (self.lenient or kind not in COUNTING)):
                return []
            return self._bounded(kind, sides, relations[0], above, waiting)
        else:
            return []
        return [self._over(*each, domain) for each in (*waiting, self.pattern(sides[0]))]

    def _is_further(self, side: Row, patterns: list[Term]) -> bool:
        r"""Whether this is a variable beside the others, as `h'` is beside `h` and `u_2` beside `u_1`."""
        if len(side) == 1:
            return True
        free = set(self.free)
        symbol, self.free = self.within(side, self.symbol), free
        return symbol.form not in patterns and Var(symbol.name) not in patterns

    def _domain(self, row: Row) -> Term:
        if self.lenient and not has(row, ("..",)):
            return self.anything(row, in_set=True)
        return self.within(row, self.a_set)

    def _over(self, pattern: Term, variable: str, domain: Term) -> Clause:
        wider, condition = opened(pattern, as_range(domain))
        if wider == INTEGERS and isinstance(condition, Compare) and condition.sides == (pattern, ZERO):
            return Clause(pattern, variable, Op("range", (ONE if condition.relations == (">",) else ZERO, INFINITY)))
        return Clause(pattern, variable, wider, condition)

    def _chain(self, kind: str, sides: list[Row], relations: list[str]) -> list[Clause]:
        r"""`1 \le i < j \le n`, `1 \le i, j \le n` or `0 < x \le 1`."""
        low, high = self.value(sides[0]), self.value(sides[-1])
        groups = [[self.pattern(part) for part in split(side, (",",))[0]] for side in sides[1:-1]]
        members = [each for group in groups for each in group]
        first = members[0][1]
        whole = kind in COUNTING or self._is_index_name(first) or (first, low) == ("t", ONE)
        whole = whole or (self.lenient and low == ONE and first in self.scope.usage.indices)
        if whole:
            low = Op("+", (low, ONE)) if relations[0] == "<" else low
            high = Op("-", (high, ONE)) if relations[-1] == "<" and high != INFINITY else high
        elif letter(first) in ("t", "d", "T", "N", "K") and kind in ("min", "max", "all", "any"):
            mend = f"for integers write {first} \\in \\{{a, \\dots, b\\}}, and for reals {first} \\in [a, b]"
            self.doubt(
                f"{first} is real", f"{first} may run over an interval or over its integers; {mend}", sides[0][0]
            )
        clauses = []
        for form, name in members:
            inside = Compare((low, form, high), (relations[0], relations[-1]))
            inside = inside.links()[0] if high == INFINITY else inside
            clauses.append(Clause(form, name, Op("range", (low, high))) if whole else Clause(form, name, REALS, inside))
        for lower, relation, higher in zip(groups, relations[1:-1], groups[1:], strict=False):
            for pair in ((one, other) for one, _ in lower for other, _ in higher):
                clauses[-1] = clauses[-1].also(Compare(pair, (relation,)))
        return clauses

    def _bounded(
        self, kind: str, sides: list[Row], relation: str, above: Row | None, waiting: list[tuple[Term, str]]
    ) -> list[Clause]:
        r"""`s > 0`, `k \ge 1`, `j \ne i` or `i < j`."""
        one, other = sides
        simple = all(side[0].kind == "name" and not has(side, ("_",)) and is_pattern(side) for side in sides if side)
        if not other:
            self.fail(RANGE, one[0])
        free = set(self.free)
        first, second = (self.within(side, self.symbol).name for side in sides) if simple else ("", "")
        self.free, turned = free, relation.translate(str.maketrans("<>", "><"))
        outside = {*self.bound, *(free_letters(self.whole) if simple and _are_indices(first, second) else ())}
        if simple and first in outside and second not in outside:
            one, other, relation = other, one, turned
        elif simple and kind in COUNTING and second not in outside and self._are_pairs(first, second):
            self.scope.guess(f"the sum over {min(first, second)} and {max(first, second)} runs over both")
            sides, relation = (sides, relation) if first < second else (sides[::-1], turned)
            pair = [self.pattern(side) for side in sides]
            clauses = [Clause(*each, self._usual(kind, pair[0][1])) for each in pair]
            return [clauses[0], clauses[1].also(Compare((pair[0][0], pair[1][0]), (relation,)))]
        bound = self.value(other)
        clauses = []
        for form, name in (*waiting, self.pattern(one)):
            condition = Compare((form, bound), (relation,))
            counted = kind in COUNTING or self._is_index_name(name)
            tail = kind == "sum" and head_name(bound) in ("m", "n", "M", "N") and name not in self.scope.usage.indices
            if counted and relation[0] == ">" and (above or tail or isinstance(bound, Num) or kind == "all"):
                low = bound if relation == ">=" else Op("+", (bound, ONE))
                clauses.append(Clause(form, name, Op("range", (low, self.value(above) if above else INFINITY))))
            elif above is not None:
                self.doubt("a sum with no lower end starts at 1", RANGE, one[0])
                clauses.append(Clause(form, name, Op("range", (ONE, self.value(above))), condition))
            elif counted and relation == "!=" and isinstance(bound, Var):
                clauses.append(Clause(form, name, Op("?usual", (shaped(f"{name} {bound.name}"), ONE)), condition))
            else:
                clauses.append(Clause(form, name, self._usual(kind, name), condition))
        return clauses

    def _are_pairs(self, one: str, other: str) -> bool:
        """Whether two indices that nothing else explains are both summed over: not if the body has the first alone."""
        body = {token.text for token in leaves(split(self.rest(), ("+", "-", *RELATION_SIGNS))[0][0])}
        return _are_indices(one, other) and (letter(other) in body or one not in body)

    def _constrained(self, kind: str, piece: Row) -> Clause:
        r"""A condition such as `\|v\| = 1`, whose first name is the variable."""
        lead = split(piece, RELATION_SIGNS)[0][0]
        if self.lenient and kind not in COUNTING and len(lead) < len(piece) and _is_leading(lead):
            form, name = self.pattern(lead[:1])
            return Clause(form, name, self._usual(kind, name), self._filter(piece))
        names = {token.text: token for token in leaves(lead[:1]) if token.kind == "name"}
        if len(names) != 1 or len(lead) == len(piece) or kind in COUNTING or has(lead, ("+", "-", "(", "name")):
            self.fail(RANGE, piece[0])
        form, name = self.pattern((*names.values(),))
        return Clause(form, name, self._usual(kind, name), self.condition(piece))

    def bind(self, kind: str, clause: Clause, body: Term, first: Token) -> Bind:
        """The binder, in whose scope the clause's pattern becomes its variable."""
        scope = [body] if clause.condition is None else [body, clause.condition]
        for part in scope:
            limits.checked_size(part)
        for name in free_variables(*scope):
            base, _, subscript = name.rpartition("_")
            plain = (name, "word") in self.scope.usage.letters and name not in self.scope.definitions
            if subscript == clause.variable and base and plain:
                place = self.scope.places[name]
                cause = f"`{name}` is one name and does not vary with {subscript}; write {base}[{subscript}]"
                self.fail(cause, replace(first, start=place.offset) if place.text == self.place.text else first)
        variable = clause.variable
        if self.lenient and (radius := _radius(clause)):
            variable = fresh(variable, *scope).name
            self.scope.spellings.setdefault(variable, self.scope.spellings.get(clause.variable, clause.variable))
            scope = [_renamed_beside(part, radius, clause.pattern, Var(variable)) for part in scope]
        elif isinstance(clause.pattern, Var) and not is_op(clause.domain, "tuples"):
            numeric = is_op(clause.domain, "range", "between", "reals", "towards")
            told = {self.scope.context.sort(variable, role) for role in ("", "_{#}")}
            alike = told == {"vector"} and _stands_alone(variable, body)
            variable, scope = apart_from_family(variable, scope, numeric or alike)
            if variable != clause.variable:
                shown = self.scope.spellings.setdefault(
                    variable, self.scope.spellings.get(clause.variable, clause.variable)
                )
                if not numeric:
                    self.scope.assume(f"{shown} with a subscript is no part of the variable {shown}")
        elif not isinstance(clause.pattern, Var):
            variable = variable if is_marked(clause.pattern) else fresh(variable, *scope).name
            scope = [self._matched(part, clause.pattern, Var(variable), first) for part in scope]
        return Bind(kind, variable, clause.domain, *scope)

    def _matched(self, form: Term, pattern: Term, value: Term, first: Token) -> Term:
        if isinstance(pattern, Var):
            return replaced(form, pattern, value)
        if is_marked(pattern):
            if is_entangled(pattern, form):
                self.fail("this variable is one member of a family whose other members vary too; rename it", first)
            return _without_flat_name(form, pattern, value)
        form = replaced(form, pattern, value)
        for position, part in enumerate(children(pattern), 1):
            head = Var(self.scope.name(f"part_{position}", position, f"\\pi_{{{position}}}"))
            form = self._matched(form, part, marked(head, "(#)", [value]), first)
        return form


def _radius(clause: Clause) -> Term | None:
    r"""The `B_w` of `\|w\| \le B_w`, whose subscript is a label."""
    match clause.condition:
        case Compare((Op("norm" | "some_norm", (inside, *_)), Op("@_{#}", (_, label)) as radius), _):
            return radius if inside == label == clause.pattern else None
    return None


def _renamed_beside(form: Term, kept: Term, old: Term, new: Term) -> Term:
    if form in (kept, old):
        return kept if form == kept else new
    return map_children(form, lambda child: _renamed_beside(child, kept, old, new))


def _stands_alone(name: str, form: Term) -> bool:
    nodes = list(subterms(form))
    return nodes.count(Var(name)) > sum(is_marked(node) and head_name(node) == name for node in nodes)


def is_entangled(member: Term, form: Term) -> bool:
    """Whether another mention of the member's family may be that member, or hold it."""
    inner = {node.variable for node in subterms(form) if isinstance(node, Bind)}
    name, numbered = head_name(member), all(isinstance(part, Num) for part in children(member)[1:])
    others = [node for node in subterms(form) if is_marked(node) and head_name(node) == name]
    if any(inner & set(free_variables(*children(node)[1:])) for node in others):
        return True
    return not numbered and _stands_alone(name, form)


def _without_flat_name(form: Term, member: Term, value: Term) -> Term:
    for wrapped in {node for node in subterms(form) if node != member and unnamed(node) == member}:
        form = replaced(form, wrapped, value)
    return replaced(form, member, value)
