"""Reads what operators act on: numbers, brackets, fractions, norms and cases."""

from proofs_check.kernel.terms import Compare, Num, Op, Term, Var
from proofs_check.notation import limits
from proofs_check.notation.forms import INFINITY, ONE, TWO, conjunction, is_op, marked, shaped
from proofs_check.notation.parser.operators.functions import INVISIBLE, Functions
from proofs_check.notation.parser.symbols.flat_names import flat
from proofs_check.notation.parser.symbols.names import CALL_BRACKETS
from proofs_check.notation.parser.usage import EXTREMA
from proofs_check.notation.symbols import RELATION_SIGNS, table
from proofs_check.notation.tokens.plain import NotationError, Token, number_value
from proofs_check.notation.tokens.tree import BIG_SIGNS, Row, has, split

_ENCLOSING = table("⌈ ceil ⌊ floor | abs")
_BIG = table("∑ sum ∏ prod ⋃ ?union ⋂ ?intersection")
_NEGATIONS = table("< >= >= < > <= <= > == != != ==")
#: What may stand on each side of braces, which are invisible in print, when they hold a sum.
_BEFORE_SUM = {"end", ",", "+", "and", "or", "row", *_NEGATIONS}
_AFTER_SUM = {*_BEFORE_SUM, "-"}
_MATRIX_NORMS = dict.fromkeys(("F", "Frob", "fro", "HS"), "frobenius_norm") | {"op": "operator_norm"}
_UNINTERPRETED = ("limsup", "liminf", "esssup", "essinf")
_REACHING = (*EXTREMA, "arg", "lim", *_UNINTERPRETED)
_FACTOR_ENDS = ("+", "-", ",", ";", "mid", "dmid", "gap", "prose", "for", "if", "∀", "and", "or", *RELATION_SIGNS)


class Operands(Functions):
    def operand(self) -> Term:
        """One operand. In a document, an operator that cannot be read is opaque, together with what it covers."""
        start, row, token = self.at, self.row, self.peek()
        if self.lenient and token.kind == "accent" and [each.kind for each in self.peek(1).items] == ["∇"]:
            self.at += 2
            self._skip_derived()
            return self.opaque(row[start : self.at])
        if not token.style and token.kind in ("name", "number", "(", "√"):
            return self._operand()
        reaches = token.kind in BIG_SIGNS or (token.text in _REACHING and token.style != "")
        reaches = reaches or (token.kind == "function" and token.text in EXTREMA)
        below = self.peek(2).items if self.peek(1).kind == "_" else ()
        binds = token.style in ("operator", "roman") and has(below, RELATION_SIGNS) and not self.average_here()
        reaches = reaches or (binds and not self.sees_indicator())
        tolerant = self.lenient or (token.text in _UNINTERPRETED and token.style in ("operator", "roman"))
        if not tolerant or not (reaches or token.kind in ("∇", "∂", "\\{", "⟨", "cases") or self.sees_derivative()):
            return self._operand()
        loose = self.loose[:]
        try:
            return self._operand()
        except NotationError as error:
            if error.cause == limits.TOO_NESTED:
                raise
        self.row, self.at, self.loose = row, start + 1, loose
        if reaches or token.kind == "frac":
            self.at += len(split(self.rest(), _FACTOR_ENDS)[0][0])
        elif token.kind in "∇∂":
            self._skip_derived()
        return self.opaque(row[start : self.at])

    def _skip_derived(self) -> None:
        """Pass what a `∇` or `∂` acts on: one operand, with its scripts and arguments."""
        self._skip_scripts()
        if self.starts_operand():
            while self.accept("function", "∇", "∂"):
                self._skip_scripts()
            if (kind := self.take().kind) != "name":
                self.at += {"frac": 2, "binom": 2, "√": 1 + self.sees("[")}.get(kind, 0)
                return
            self._skip_scripts()
        self.accept("(", "[")

    def _skip_scripts(self) -> None:
        while self.peek().kind in ("_", "^", "'"):
            self.at += 1 if self.sees("'") else 2

    def _operand(self) -> Term:
        token = self.peek()
        match token.kind:
            case "number" if not self.sees_indicator():
                return Num(number_value(self.take()))
            case "name" | "number":
                return self._named()
            case "(" | "[":
                return self.bracketed_set() or self._group()
            case "\\{":
                return self._curly()
            case "{":
                return self._braces()
            case "|" if self.lenient and self.peek(1).kind == "_" and not has(self.peek(2).items, ("==", "+")):
                return self._norm()
            case "|" if [(each.kind, len(each.items)) for each in token.items] == [("[", 1)]:
                return Op("abs", (self.within(self.take().items, self.a_set),))
            case "⌈" | "⌊" | "|":
                return Op(_ENCLOSING[token.kind], (self._enclosed(self.take().items),))
            case "‖":
                return self._norm()
            case "⟨":
                return self._inner_product()
            case "frac" if self.sees_derivative():
                return self.derivative()
            case "binom" if self.lenient and has(self.peek(2).items, (",", "<=")):
                return self.opaque([self.take(), self.take(), self.take()])
            case "frac" | "binom":
                self._refuse_derivative(self.take())
                parts = self._enclosed(self.take().items), self._enclosed(self.take().items)
                return Op("/" if token.kind == "frac" else "binomial", parts)
            case "√" | "∛" | "∜":
                return self.root()
            case "∑" | "∏" | "⋃" | "⋂":
                return self.big_operator(_BIG[token.kind], self.take())
            case "∫":
                return self.integral()
            case "∇":
                return self.gradient()
            case "function":
                return self.function()
            case "if" if self.peek(1).kind == "(":
                return self._conditional()
            case "cases":
                return self._cases()
            case "∞":
                self.take()
                return Var("inf") if "inf" in self.scope.names else INFINITY
            case "∅":
                self.take()
                return Op("listed")
            case "accent":
                return shaped(f"\\{self.take().text}{{#}}", [self.anything(self.take().items)])
            case "matrix":
                return self.opaque([self.take()])
            case "*" if self.peek(1).kind in ("end", ","):
                return self.placeholder()
            case "…":
                self.take()
                return self.unfolded_dots()
            case "prose" if self.lenient and not self.in_event and self.peek(1).kind not in ("name", "number"):
                return self.opaque([self.take()])
        self.fail(f"expected a number, a name or a bracket, but found {self.found()}")

    def unfolded_dots(self) -> Term:
        """The last token, dots with no evident pattern, as an unknown function of the side in which it stands."""
        if not self.lenient:
            self.fail("the pattern of these dots is not evident; write the sum or product with an index", self.previous)
        before, after = split(self.row[: self.at], RELATION_SIGNS)[0][-1], split(self.rest(), RELATION_SIGNS)[0][0]
        if len(before) == 1 and not after:
            self.fail("dots stand for steps that are left out", self.previous)
        return self.opaque((*before, *after))

    def _named(self) -> Term:
        token = self.peek()
        if self.sees_indicator():
            return self.indicator()
        if token.style == "bb" and token.text in ("R", "Z", "N") and (self.in_set or self.lenient):
            return self.number_system()
        if token.text == "1":
            self.doubt("a bold 1 is some vector", "an indicator needs a condition, as in \\mathbb{1}[x > 0]")
            self.take()
            return shaped("\\mathbf{1}")
        if name := self.average_here():
            return self.average(name)
        return self.word() or self.primed_call() or self.name()

    def _enclosed(self, row: Row) -> Term:
        outer, self.in_event = self.in_event, False
        try:
            return self.opaque(row) if self.lenient and has(row, ("prose",)) else self.value(row)
        finally:
            self.in_event = outer

    def _group(self) -> Term:
        group = self.take()
        self.demand_match(group)
        lone = group.kind == "[" and [token.kind for token in group.items] == ["name"] and len(self.row) > 1
        if lone and self.peek().kind not in "_^(":
            cause = "square brackets around one name may be a floor or a set; write floor(x), or remove them"
            self.doubt("square brackets around one name only group", cause, group)
        alone = self.lenient and not self.in_event and not has(self.row, ("and", "or", "not"))
        if alone and group.kind == "(" and has(group.items, RELATION_SIGNS) and self._is_whole_side():
            return Op("?event", (self.event(group.items),))
        if self.lenient and has(group.items, (",", ";", "mid", ":")) and not has(group.items[:1], ("∀", "∃")):
            template, parts = self.parts(group.items)
            return shaped(f"{group.kind}{template}{group.text}", parts)
        if has(group.items, (",",)) and not has(group.items, ("∀", "∃")):
            for piece in split(group.items, (",",))[0][:1]:
                self.within(piece, self.formula)
            comma = next(token for token in group.items if token.kind == ",")
            self.fail("a comma has no meaning in these brackets; to call a function, declare it with --function", comma)
        return self.within(group.items, self.formula, self.in_set and self.peek().kind != "..")

    def _is_whole_side(self) -> bool:
        """Whether the last token is all that stands between two signs of sets or of equality."""
        around = {self.peek().kind, self.row[self.at - 2].kind if self.at > 1 else "end"}
        return around != {"end"} and around <= {"end", "==", ":=", "subset", "supset", "cup", "cap"}

    def _curly(self) -> Term:
        r"""`\{ \}` hold a set, an event, or just a part of a formula."""
        group = self.take()
        row = group.items
        if has(row, (":", "mid")) and not has(row[:1], ("∀", "∃")):
            return self.set_builder(row)
        if has(row, ("∀", "∃", *RELATION_SIGNS)) or has(row, ("prose",)):
            return Op("?event", (self.event(row),))
        beside = {self.peek().kind, self.row[self.at - 2].kind if self.at > 1 else ""}
        single = len(row) == 1 and row[0].kind in ("name", "number") and self.peek().kind not in ("_", "^")
        if self.in_set or not row or single or has(row, (",", "…")) or beside & {"cup", "cap", "setminus"}:
            return self.listed_set(row)
        if self.lenient and self.sees("_") and self.peek(1).items[:1] and self.peek(1).items[0].kind != "+":
            return self.opaque([group])
        return self.within(row, self.formula)

    def _refuse_derivative(self, fraction: Token) -> None:
        above, below = self.peek().items, self.peek(1).items
        lettered = [token.text for token in (*above[:1], *below[:1])] == ["d", "d"]
        if fraction.kind == "frac" and lettered and has(below[1:2], ("name",)) and not self.scope.knows("d"):
            cause = "this can be read as a derivative or as a quotient; write it out, or put \\cdot after d"
            self.fail(cause, fraction)

    def _braces(self) -> Term:
        """Braces that are no command's argument. They must group as the printed page does."""
        before, group = self.previous, self.take()
        term = self.within(group.items, self.formula, self.in_set)
        kinds = {token.kind for token in group.items}
        if kinds & {"over", "choose"} or self.lenient:
            misleading = False
        elif kinds & {"+", "-"}:
            misleading = before.kind not in _BEFORE_SUM or self.peek().kind not in _AFTER_SUM
        else:
            several = is_op(term, "*", "/", "?dot") and kinds != {"frac", "{"} and not kinds <= {*CALL_BRACKETS}
            misleading = several and (self.peek().kind in ("^", "!") or before.kind == "/")
        if misleading:
            self.fail(INVISIBLE, group)
        return term

    def _norm(self) -> Term:
        group = self.take()
        inside = self.anything(group.items) if self.lenient else self._enclosed(group.items)
        below = self.script("_")
        if below and len(below) == 3 and below[0].text == "ell" and below[1].kind in "_^":
            below = below[2].items or below
        label = "".join(token.text for token in below or ())
        if self.sees("^") and [token.kind for token in self.peek(1).items] == ["*"]:
            below, label = (*(below or ()), *(self.script("^") or ())), "*" if below is None else f"{label}*"
        if below is None:
            form: Term = Op("norm", (inside,))
        elif label in ("*", "∗"):
            form = Op("some_norm", (inside, ONE))
        elif label in _MATRIX_NORMS:
            form = Op(_MATRIX_NORMS[label], (inside,))
        elif label in ("p", "q", "r", "∞") or (
            below[0].kind in ("number", "frac") and not has(below, (",", "to", "*"))
        ):
            form = Op("norm", (inside, self.value(below)))
            if not is_op(form.args[1], "infinity") and form.args[1] not in (ONE, TWO):
                below_one = isinstance(form.args[1], Num) and form.args[1].value < 1
                form = shaped("\\lVert #\\rVert_{#}", form.args) if below_one else form
        else:
            form = Op(
                "some_norm", (inside, shaped("#", [self.anything(below)]) if "*" not in label else self.opaque(below))
            )
        if self.lenient:
            return form
        return self.named(
            form, f"norm_{self.flat_arguments(group.items, [inside])}{'_' * bool(below)}{flat(below or ())}", group
        )

    def _inner_product(self) -> Term:
        group = self.take()
        pieces = split(group.items, (",", "mid", ";"))[0]
        if self.lenient and len(pieces) == 2 and (below := self.script("_")):
            usual = "".join(token.text for token in below) in ("2", *_MATRIX_NORMS)
            space = [] if usual else [shaped("#", [self.anything(below)])]
            return Op("inner", (*map(self.anything, pieces), *space))
        if len(pieces) != 2 or self.sees("_"):
            below = self.script("_") or ()
            template, parts = self.parts(group.items)
            shape = f"\\langle {template}\\rangle{'_{#}' * bool(below)}"
            return shaped(shape, [*parts, *([self.opaque(below)] if below else [])])
        args = [self.anything(piece) if self.lenient else self._enclosed(piece) for piece in pieces]
        form = Op("inner", tuple(args))
        return form if self.lenient else self.named(form, f"inner_{self.flat_arguments(group.items, args)}", group)

    def _conditional(self) -> Term:
        self.take()
        group = self.take()
        if len(pieces := split(group.items, (",",))[0]) != 3:
            self.fail("expected two commas, as in if(condition, a, b)", group)
        return Op("if", (self.condition(pieces[0]), self.value(pieces[1]), self.value(pieces[2])))

    def _cases(self) -> Term:
        group = self.take()
        rows: list[tuple[Term, Term]] = []
        otherwise = None
        for line in split([token for token in group.items if token.kind not in ("gap", "remark")], ("\\\\",))[0]:
            if not line:
                continue
            cells = [_trimmed(cell) for cell in split(line, ("&",))[0] if _trimmed(cell)]
            if len(cells) != 2 or otherwise is not None:
                self.fail("expected `&` and the condition of this case", line[-1])
            value, condition = self.value(cells[0]), cells[1][cells[1][0].kind in ("if", "for") :]
            if rows and [token.kind for token in condition] == ["otherwise"]:
                otherwise = value
            else:
                pieces = split(condition, (",",))[0] if self.lenient else [condition]
                rows.append((conjunction([self.condition(piece) for piece in pieces]), value))
        if otherwise is None and len(rows) == 2 and _complementary(rows[0][0], rows[1][0]):
            otherwise = rows.pop()[1]
        if otherwise is None and self.lenient and rows:
            otherwise = self.opaque([group])  # Whatever it is where no case applies.
        if otherwise is None:
            self.fail("these cases may not cover every point; make the last one \\text{otherwise}", group)
        for condition_met, value in reversed(rows):
            otherwise = Op("if", (condition_met, value, otherwise))
        return otherwise

    def indexed(self, term: Term) -> Term:
        """`(Ax)_i` or `[v]_j` in a document."""
        template, parts = self.indices(self.script("_") or ())
        return marked(term, f"_{{{template}}}", parts)


def _trimmed(cell: Row) -> Row:
    while cell and cell[-1].kind in (",", ".", ";"):
        cell = cell[:-1]
    return cell[1:] if cell and cell[0].kind in (",", ":") else cell


def _complementary(one: Term, other: Term) -> bool:
    if not (isinstance(one, Compare) and len(one.relations) == 1):
        return False
    return other == Compare(one.sides, (_NEGATIONS[one.relations[0]],))
