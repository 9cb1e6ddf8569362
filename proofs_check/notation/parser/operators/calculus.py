"""Reads integrals, limits, derivatives and gradients."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from proofs_check.kernel.terms import Bind, Call, Num, Op, Term, Var, children, rational, subterms
from proofs_check.notation.forms import (
    HESSIAN,
    INDEX_LETTERS,
    INFINITY,
    MEASURES,
    ONE,
    REALS,
    SCALAR_LETTERS,
    fresh,
    head_name,
    is_marked,
    letter,
    marked,
    mentioned,
    shaped,
    unnamed,
)
from proofs_check.notation.parser.operators.indicators import Indicators
from proofs_check.notation.parser.operators.ranges import Clause
from proofs_check.notation.parser.operators.suppressed import depending
from proofs_check.notation.parser.symbols.names import CALL_BRACKETS
from proofs_check.notation.parser.symbols.scripts import Symbol
from proofs_check.notation.parser.usage import is_one_symbol, past_marks
from proofs_check.notation.symbols import RELATION_SIGNS
from proofs_check.notation.tokens.plain import Token
from proofs_check.notation.tokens.tree import Row, has, leaves, places, spell, split

_SIDES = {"\\downarrow": "from_above", "\\searrow": "from_above", "\\uparrow": "from_below", "\\nearrow": "from_below"}
_COUNTS = ("i", "j", "k", "m", "n", "N", "K", "M")


def _is_d(token: Token) -> bool:
    return token.kind == "∂" or ((token.kind, token.text) == ("name", "d") and token.style != "bold")


def _is_value_of(variable: Row, point: Row) -> bool:
    """Whether the point is the variable, or one of its values such as `x_t` or `x^*`."""
    named = len(variable) == 1 and is_one_symbol(point) and letter(point[0].text) == variable[0].text
    return named or spell(point) == spell(variable)


def _has_relatives(body: Term, variable: Term) -> bool:
    """Whether the body has the whole of which the variable is a part, or a member that may be the variable."""
    nodes, name = list(subterms(body)), head_name(variable)
    members = [node for node in nodes if is_marked(node) and head_name(node) == name]
    if not is_marked(variable):
        return bool(members) and nodes.count(variable) == len(members)
    numbered = all(isinstance(part, Num) for member in members for part in children(member)[1:])
    return nodes.count(Var(name)) > len(members) or not (numbered or set(members) == {variable})


class Calculus(Indicators):
    def integral(self) -> Term:
        first = self.take()
        below, above = self.script("_"), self.script("^")
        self._lower_differential()
        start, end = self._differential(first)
        body, variable = tuple(self.row[self.at : start]), tuple(self.row[start + 1 : end])
        body = body[:-1] if body and body[-1].kind in ("*", "gap") else body
        self.at, measure = end, list[Term]()
        if self.lenient and is_one_symbol(variable) and letter(variable[0].text) in MEASURES and not above:
            return self._against(variable, below, body, first)
        if variable[-1].kind == "(":
            variable, measure = variable[-1].items, [self.anything(variable[:-1])]
        if variable[0].text[:1].isupper() and spell(variable[1:]) in ("_{t}", "_{s}"):
            self.fail("an integral against a process is not supported", first)
        if below and [each.text for each in below[:2]] in ([variable[0].text, "∈"], [variable[0].text, "="]):
            below = below[2:] or below
        if below is not None and above is not None and not measure:
            domain = Op("between", (self.value(below), self.value(above)))
        else:
            region = [self.anything(script, in_set=True) for script in (below, above) if script]
            whole = region == [REALS] and not measure
            name = f"\\int{'_{#}' * bool(below)}{'^{#}' * bool(above)}{' d#' * len(measure)}"
            domain = Op("measure", (shaped(name, [*region, *measure]),))
            domain = Op("between", (Op("neg", (INFINITY,)), INFINITY)) if whole else domain
        outer = self.bound[:]
        try:
            pattern, name = self.pattern(variable)
            integrand = self.value(body) if body else ONE
        finally:
            self.bound = outer
        unseen = domain.name == "measure" or bool(mentioned(integrand) & {"f", "g", "h", "F", "phi", "psi"})
        unseen = unseen or name in (*MEASURES, "v") or name[0].isupper()
        if unseen and mentioned(integrand) and head_name(pattern) not in mentioned(integrand):
            self.fail("the integrand does not show its variable; write it as in \\int f(x) \\,dx", first)
        clause = Clause(pattern, name, domain)
        return self.bind("integral", clause, self.with_suppressed("integral", clause, integrand, ()), first)

    def _against(self, measure: Row, region: Row | None, body: Row, first: Token) -> Term:
        r"""`\int_A f \,d\mu`, in which everything but the customary constants depends on a point that is not shown."""
        integrand, named = self.value(body) if body else ONE, self.anything(measure)
        if head_name(named) in mentioned(integrand):
            self.fail("the integrand does not show its variable; write it as in \\int f(x) \\,dx", first)
        point = Var(self.scope.name("point", "point", "\\cdot"))
        if point.name in mentioned(integrand):
            self.fail("neither integral shows its variable", first)
        parts = [self.anything(region, in_set=True)] if region else []
        domain = Op("measure", (shaped(f"\\int{'_{#}' * bool(region)} d#", [*parts, named]),))
        self.scope.guess("an integrand depends on a point that it does not show")
        varying = depending(integrand, point, self.bound, lambda name: name not in (*SCALAR_LETTERS, "c"))
        return Bind("integral", point.name, domain, varying)

    def _lower_differential(self) -> None:
        r"""Turn `\frac{f(x)\,dx}{g(x)}` into `\frac{f(x)}{g(x)}\,dx`."""
        top = self.peek(1).items if self.sees("frac") and not self.sees_derivative() else ()
        ended = not has(self.row[self.at + 3 : self.at + 4], ("name", "function", "frac", "(", "*", "[", "√"))
        if len(top) > 1 and top[-2].text == "d" and top[-1].kind == "name" and ended:
            one = Token("number", "1", top[0].start, top[0].start)
            above = replace(self.peek(1), items=top[:-2] or (one,))
            self.row = [*self.row[: self.at + 1], above, self.peek(2), *top[-2:], *self.row[self.at + 3 :]]

    def _differential(self, first: Token) -> tuple[int, int]:
        """Where the `dx` of this integral starts and ends."""
        row, inner, at = self.row, 0, self.at
        while at + 1 < len(row) and row[at].kind not in RELATION_SIGNS:
            inner += row[at].kind == "∫"
            if row[at].text == "d" and row[at].kind == row[at + 1].kind == "name":
                end = past_marks(row, at + 2)
                end += end < len(row) and row[end].kind == "(" and is_one_symbol(row[end].items)
                after = row[end] if end < len(row) else first
                if row[at].style or after.kind not in ("name", "^", "(", "frac", "function") or after.text == "d":
                    if not inner:
                        return at, end
                    inner -= 1
            at += 1
        self.fail("this integral does not end in its differential; add one, as in \\int_0^1 f(x) \\,dx", first)

    def limit(self) -> Term:
        first = self.take()
        sides, arrows = split(self.script("_") or (), ("to", "related"))
        if len(sides) != 2 or not is_one_symbol(sides[0]) or not sides[1]:
            self.fail("say what tends to what, as in \\lim_{n \\to \\infty}", first)
        target, kind = sides[1], "towards" if arrows[0].kind == "to" else _SIDES.get(arrows[0].text, "towards")
        sign = target[-1].items if len(target) > 2 and target[-2].kind in "^_" else target[-1:]
        if len(target) > 1 and [token.kind for token in sign] in (["+"], ["-"]):
            kind = "from_above" if sign[0].kind == "+" else "from_below"
            target = target[: -2 if target[-1].items else -1]
        point, outer = self.value(target), self.bound[:]
        try:
            pattern, name = self.pattern(sides[0])
            body, _ = self.reach("limit", {name}, first)
        finally:
            self.bound = outer
        self.loose.append(name)
        self._demand_variable(body, pattern, first)
        counted = name in _COUNTS or name in self.scope.usage.indices or name in self.scope.declared
        domain = Op("towards" if point == INFINITY else kind, (point,))
        domain = Op("along_integers") if point == INFINITY and counted else domain
        return self.bind("limit", Clause(pattern, name, domain), body, first)

    def _demand_variable(self, body: Term, pattern: Term, first: Token) -> None:
        """What does not show the variable may depend on it all the same, so it is never taken for a constant."""
        if head_name(pattern) not in mentioned(body) and mentioned(body):
            self.fail(f"this does not show how it depends on {head_name(pattern)}; write its argument out", first)

    def sees_derivative(self) -> bool:
        above, below = self.peek(1).items, self.peek(2).items
        if not (self.sees("frac") and above and len(below) > 1 and _is_d(above[0]) and _is_d(below[0])):
            return False
        if above[0].kind == "∂" or above[0].style or below[0].style:
            return True
        alone = len(above) == 1 or (above[1].kind == "^" and len(above) == 3)
        usage = self.scope.usage
        if self.lenient and below[1].kind in ("name", "function", "("):
            return below[1].kind == "name" or (len(above) > 1 and above[1].kind in ("name", "function", "("))
        return below[1].kind == "name" and (alone or bool(usage.called)) and not self.scope.knows("d")

    def derivative(self) -> Term:
        r"""`\frac{d}{dx} body`, `\frac{d^2 f(x)}{dx^2}` or `\frac{df}{dx}(a)`."""
        partial = self.peek(1).items[0].kind == "∂"
        first, above, below = self.take(), self.take().items[1:], self.take().items[1:]
        order = above[1].items if has(above[:1], ("^",)) and len(above) > 1 else ()
        above = above[2:] if order else above
        if order and not (len(below) > 2 and below[-2].kind == "^" and spell(below[-1].items) == spell(order)):
            self.fail("a mixed derivative is not supported; write one derivative after the other", first)
        variable = below[:-2] if order else below
        if not is_one_symbol(variable):
            self.fail("this can be read as a derivative or as a quotient; write it out, or put \\cdot after d", first)
        if above and letter(above[0].text) in MEASURES and letter(variable[0].text) in (*MEASURES, "zeta", "lambda"):
            self.fail("the density of one measure against another is not supported; give it a name", first)
        count = self.value(order) if order else ONE
        if is_one_symbol(above) and self.sees("(") and not has(self.peek().items, (",", ";")):
            if (partial or len(variable) > 1) and not _is_value_of(variable, self.peek().items):
                self.fail("this may be one of several partial derivatives; write the function's arguments out", first)
            function = self.within(above, self.symbol)
            return self._derivative_at(lambda at: self.applied(function, at), self.value(self.take().items), count)
        body = self.value(above) if above else self._differentiated(variable, first)
        return self._by(variable, body, count, first)

    def _differentiated(self, variable: Row, first: Token) -> Term:
        if self.peek().kind in CALL_BRACKETS and self.peek(1).kind != "^" and not self._follows(variable):
            return self.number(self.operand)
        return self.reach("derivative", (), first, lambda: self.sees_derivative() or self.sees("∇"))[0]

    def _follows(self, variable: Row) -> bool:
        """Whether a factor that holds the variable comes after the brackets here."""
        later = split(self.rest()[1:], ("+", "-", ",", *RELATION_SIGNS))[0][0]
        if found := f" {variable[0].text} " in f" {spell(later).replace(chr(92), ' ')} ":
            self.scope.guess("a derivative covers the whole product after it")
        return found

    def _by(self, variable: Row, body: Term, order: Term, first: Token) -> Term:
        point = self.within(variable, lambda: self.member(self.symbol()))
        outer = self.bound[:]
        pattern, name = self.pattern(variable)
        self.bound = outer
        self._demand_variable(body, pattern, first)
        if _has_relatives(body, pattern):
            self.fail(f"it is unclear how the other members of its family vary with {spell(variable)}", first)
        if len(mentioned(body)) > 1:
            self.scope.assume(f"only what shows {spell(variable)} depends on it")
        return self.bind("derivative", Clause(pattern, name, Op("at", (point, order))), body, first)

    def _derivative_at(self, function: Callable[[Term], Term], point: Term, order: Term) -> Term:
        variable = fresh("z", function(ONE))
        return Bind("derivative", variable.name, Op("at", (point, order)), function(variable))

    def applied(self, function: Symbol, argument: Term) -> Term:
        if self.scope.is_function(function.name):
            return Call(function.name, (*function.parts, argument))
        return marked(Var(function.name), f"{function.template}(#)", [*function.parts, argument])

    def primed_call(self) -> Term | None:
        """`f'(x)` as a derivative, where `f` is a function and `f'` is no name of its own."""
        end, scope = past_marks(self.row, self.at + 1), self.scope
        primed = any(token.kind == "'" or has(token.items, ("'",)) for token in self.row[self.at + 1 : end])
        if (
            not primed
            or end == len(self.row)
            or self.row[end].kind != "("
            or has(self.row[end].items, (",", ";", "mid"))
        ):
            return None
        start, row, symbol = self.at, self.row, self.symbol()
        key = symbol.key.replace("'", "").replace("^", "")
        known = scope.is_function(symbol.stem) or key in scope.usage.called or scope.context.is_function(key)
        rival = self.lenient and symbol.primes == 1 and symbol.stem in ("h", "p", "q", "pi_", "P", "Q", "V")
        if symbol.key.replace("'", "''") in scope.usage.called:
            known, rival = True, False
        customary = symbol.stem in ("f", "g", "phi", "psi") and symbol.key not in scope.usage.computed
        # Another formula of a document may bound the derivative as a whole, as in |f'| ≤ 1.
        bounded = self.lenient and known and symbol.key not in {*scope.usage.members, *self.own_usage.mentioned}
        own = scope.knows(symbol.name) or (symbol.key in scope.usage.mentioned and not bounded)
        own = own or symbol.name in self.bound
        if not symbol.primes or own or rival or not (known or customary or symbol.primes > 1):
            self.at, self.row = start, row
            return None
        if not scope.is_function(symbol.stem):
            scope.assume(f"{scope.spellings.get(symbol.name, symbol.name)} is a derivative")
        symbol.name = symbol.stem
        point = self.value(self.take().items)
        return self._derivative_at(lambda at: self.applied(symbol, at), point, rational(symbol.primes))

    def _is_whole_gradient(self, variable: Row, function: Sequence[Token]) -> bool:
        r"""Whether the subscript of `\nabla_w f(...)` only names the one argument of the function."""
        subscripts = {
            spell(line[at + 2 : at + 3]) if has(line[at + 1 : at + 2], ("_",)) else ""
            for line, at in places(self.whole)
            if line[at].kind == "∇"
        }
        if variable[0].text in {token.text for token in leaves(function)}:
            return False
        argument = self.peek().items
        absent = variable[0].text not in {token.text for token in leaves(argument)}
        whole = len(variable) == 1 and variable[0].text not in INDEX_LETTERS and len(subscripts) == 1
        return _is_value_of(variable, argument) or (absent and whole)

    def _hessian(self) -> Term | None:
        end = past_marks(self.row, self.at + 1)
        if not (self.sees("name") and has(self.row[end : end + 1], ("(",))) or self.average_here():
            return None
        function = self.symbol()
        template, parts = self.parts(self.take().items)
        varies = function.name in self.bound or function.name in self.scope.definitions
        head = "#" if varies else self.scope.spellings.get(function.name, function.name)
        args = [*[Var(function.name)] * varies, *function.parts, *parts]
        return shaped(f"{HESSIAN} {head}{function.template}({template})", args)

    def gradient(self) -> Term:
        r"""`\nabla f(x)` or `\nabla_w body`."""
        start, first = self.at, self.take()
        below, above = self.script("_"), self.script("^")
        if above and spell(above) == "2" and not below and (hessian := self._hessian()):
            return hessian
        if above or (below and not is_one_symbol(below)) or not self.starts_operand():
            self.fail("of the derivatives of a function of vectors, only the gradient and the Hessian are read", first)
        end = past_marks(self.row, self.at + 1)
        if self.sees("name") and not self.average_here() and has(self.row[end : end + 1], ("(",)):
            at, row, function = self.at, self.row, self.symbol()
            parametrised = mentioned(*function.parts) & {"theta", "w"}  # The gradient may be by the parameter.
            single = not has(self.peek().items, (",", ";", "mid")) and not parametrised
            if single and (below is None or self._is_whole_gradient(below, row[at:end])):
                point = self.value(self.take().items)
                return self._derivative_at(lambda at: self.applied(function, at), point, ONE)
            self.at, self.row = at, row
        if below is None:
            # Of f(w, z), only the author knows the variable: the gradient is some function of the arguments.
            inner = unnamed(self.nested(self.operand))
            if not (isinstance(inner, Op) and is_marked(inner)) or not self.lenient:
                self.fail("say what this gradient is taken by, as in \\nabla_w f(w, z)", first)
            head = head_name(inner)
            name = self.scope.name(f"grad_{head}", ("∇", head), f"\\nabla {self.scope.spellings.get(head, head)}")
            self.scope.guess(f"{spell(self.row[start : self.at])} is some vector")
            if head in self.bound:
                return shaped(f"\\nabla #{inner.name[1:]}", children(inner))
            return Op(inner.name, (Var(name), *children(inner)[1:]))
        if self.sees("function") or (self.sees("name") and not self.average_here()):
            body = self.nested(self.operand)
        else:
            body = self._differentiated(below, first)
        return self._by(below, body, ONE, first)
