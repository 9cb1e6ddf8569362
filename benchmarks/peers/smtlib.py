"""Write the search for a counterexample as an SMT-LIB problem, with the conditions under which each term has a value.

Roots and logarithms are new constants with defining equations, and floors use `to_int`. What a solver lacks
(factorials, and `exp` in Z3) is a new constant with elementary facts: `unsat` is then still a proof, but a model must
be re-evaluated.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from peers.points import constant, exact, fails_at
from proofs_check.kernel.terms import Call, Claim, Compare, Entry, Num, Op, Term, Var, free_variables

LARGEST_DEGREE = 1024


def node(head: str, *args: str) -> str:
    return f"({head} {' '.join(args)})"


def numeral(number: Fraction) -> str:
    size = f"{abs(number.numerator)}.0"
    size = size if number.denominator == 1 else f"(/ {size} {number.denominator}.0)"
    return f"(- {size})" if number < 0 else size


def product(base: str, count: int) -> str:
    return "1.0" if count == 0 else base if count == 1 else node("*", *[base] * count)


class Problem:
    """`text` is satisfiable if the claim fails somewhere; and only then, if `faithful`."""

    def __init__(self, claim: Claim, *, has_exp: bool) -> None:
        self.claim, self.has_exp, self.faithful = claim, has_exp, True
        self.lines: list[str] = []
        self.applications: dict[str, dict[tuple[str, ...], str]] = {}
        names = free_variables(claim.conclusion, *claim.given)
        self.variables = {name: f"v{number}" for number, name in enumerate(names)}
        for name, symbol in self.variables.items():
            self.lines.append(f"(declare-const {symbol} {'Int' if name in claim.integers else 'Real'})")
        for hypothesis in claim.given:
            self.state(self.holds(hypothesis))
        self.state(node("not", self.holds(claim.conclusion)))
        self.text = "\n".join(self.lines)

    def verdict(self, answer: str, model: Callable[[str], Fraction]) -> str:
        """Interpret the solver's answer. A candidate model that comes with `unknown` is tried too."""
        if answer == "unsat":
            return "proved"
        if answer == "sat" and self.faithful:
            return "refuted"
        try:
            point = {name: exact(model(symbol)) for name, symbol in self.variables.items()}
            return "refuted" if fails_at(self.claim, point) else "unknown"
        except LookupError:
            return "unknown"

    def state(self, fact: str) -> None:
        self.lines.append(f"(assert {fact})")

    def holds(self, statement: Term) -> str:
        needs: list[str] = []
        truth = self.write(statement, needs)
        return node("and", "true", *needs, truth)

    def opaque(self, name: str, args: tuple[str, ...], facts: Callable[[str], str], trend: str = "") -> str:
        """A constant for `name(args)`, tied to the earlier ones. With no function symbols, Z3 can use nlsat."""
        earlier = self.applications.setdefault(name, {})
        if args not in earlier:
            symbol = f"c{len(self.lines)}"
            self.lines.append(f"(declare-const {symbol} Real)")
            for others, other in earlier.items():
                same = node("and", "true", *(f"(= {a} {b})" for a, b in zip(args, others, strict=True)))
                self.state(f"(=> {same} (= {symbol} {other}))")
                if trend and len(args) == 1:
                    self.state(f"(=> (< {args[0]} {others[0]}) ({trend} {symbol} {other}))")
                    self.state(f"(=> (< {others[0]} {args[0]}) ({trend} {other} {symbol}))")
            earlier[args] = symbol
            self.state(facts(symbol))
        return earlier[args]

    def exp(self, x: str) -> str:
        if self.has_exp:
            return f"(exp {x})"
        self.faithful = False
        facts = f"(and (> @ 0.0) (>= @ (+ 1.0 {x})) (= (= {x} 0.0) (= @ 1.0)) (=> (< {x} 0.0) (< @ 1.0)))"
        return self.opaque("exp", (x,), lambda y: facts.replace("@", y), "<")

    def ln(self, x: str) -> str:
        return self.opaque("ln", (x,), lambda y: f"(=> (> {x} 0.0) (= {self.exp(y)} {x}))")

    def root(self, x: str, n: int) -> str:
        return self.opaque(f"root {n}", (x,), lambda y: f"(=> (>= {x} 0.0) (and (>= {y} 0.0) (= {product(y, n)} {x})))")

    def factorial(self, n: str) -> str:
        self.faithful = False
        return self.opaque("factorial", (n,), lambda y: f"(and (>= {y} 1.0) (>= {y} {n}))")

    def power(self, base: str, exponent: str, fixed: Fraction | None, needs: list[str]) -> str:
        if fixed is not None and max(abs(fixed.numerator), fixed.denominator) <= LARGEST_DEGREE:
            if fixed.denominator > 1:
                needs.append(f"(>= {base} 0.0)")
            if fixed < 0:
                needs.append(f"(distinct {base} 0.0)")
            size = product(self.root(base, fixed.denominator) if fixed.denominator > 1 else base, abs(fixed.numerator))
            return f"(/ 1.0 {size})" if fixed < 0 else size
        at_zero, negative = f"(and (= {base} 0.0) (>= {exponent} 0.0))", f"(< {base} 0.0)"
        needs.append(f"(or (> {base} 0.0) {at_zero} (and {negative} (is_int {exponent})))")
        size = self.exp(f"(* {exponent} {self.ln(f'(ite {negative} (- {base}) {base})')})")
        signed = f"(ite (and {negative} (not (is_int (/ {exponent} 2.0)))) (- {size}) {size})"
        return f"(ite (= {base} 0.0) (ite (= {exponent} 0.0) 1.0 0.0) {signed})"

    def guarded(self, guard: str, term: Term, needs: list[str]) -> str:
        inner: list[str] = []
        text = self.write(term, inner)
        needs.extend(f"(=> {guard} {need})" for need in inner)
        return text

    def write(self, term: Term, needs: list[str]) -> str:
        """The term in SMT-LIB. What it needs in order to have a value is appended to `needs`."""
        match term:
            case Num(number):
                return numeral(number)
            case Var(name):
                return f"(to_real {self.variables[name]})" if name in self.claim.integers else self.variables[name]
            case Call(name, _) | Entry(name, _):
                parts = tuple(self.write(arg, needs) for arg in (term.args if isinstance(term, Call) else [term.index]))
                if isinstance(term, Entry):
                    needs.append(f"(is_int {parts[0]})")
                trend = {"increasing": "<=", "decreasing": ">="}.get(dict(self.claim.functions).get(name, ""), "")
                whole = name in self.claim.integers
                return self.opaque(f"user {name}", parts, lambda y: f"(is_int {y})" if whole else "true", trend)
            case Compare(sides, relations):
                texts = [self.write(side, needs) for side in sides]
                heads = [{"==": "=", "!=": "distinct"}.get(relation, relation) for relation in relations]
                return node("and", "true", *map(node, heads, texts, texts[1:]))
            case Op("and" | "or" as name, (first, *rest)):
                text = self.write(first, needs)
                for arg in rest:
                    text = node(name, text, self.guarded(text if name == "and" else f"(not {text})", arg, needs))
                return text
            case Op("if", (condition, then, otherwise)):
                test = self.write(condition, needs)
                branches = self.guarded(test, then, needs), self.guarded(f"(not {test})", otherwise, needs)
                return node("ite", test, *branches)
            case Op() if (fixed := constant(term)) is not None:
                return numeral(fixed)
            case Op("^", (Op("e"), exponent)):
                return self.exp(self.write(exponent, needs))
            case Op("^", (base, exponent)):
                return self.power(self.write(base, needs), self.write(exponent, needs), constant(exponent), needs)
            case Op(name, args):
                return self.operation(name, [self.write(arg, needs) for arg in args], needs)
        raise NotImplementedError("a binder")

    def operation(self, name: str, args: list[str], needs: list[str]) -> str:
        match name, args:
            case "/", [_, divisor]:
                needs.append(f"(distinct {divisor} 0.0)")
            case "neg", [x]:
                return f"(- {x})"
            case "sqrt", [x]:
                return self.power(x, "0.5", Fraction(1, 2), needs)
            case "exp", [x]:
                return self.exp(x)
            case "e", []:
                self.state(f"(< 2.718281828459045 {self.exp('1.0')} 2.718281828459046)")
                return self.exp("1.0")
            case "pi", []:
                self.faithful &= self.has_exp
                digits = "(< 3.141592653589793 {} 3.141592653589794)"
                return "real.pi" if self.has_exp else self.opaque("pi", (), digits.format)
            case (("ln" | "log2" | "log10"), [x]):
                needs.append(f"(> {x} 0.0)")
                return self.ln(x) if name == "ln" else f"(/ {self.ln(x)} {self.ln(name[3:] + '.0')})"
            case (("sinh" | "cosh" | "tanh"), [x]):
                odd, even = (f"({sign} {self.exp(x)} (/ 1.0 {self.exp(x)}))" for sign in "-+")
                return node("/", even if name == "cosh" else odd, even if name == "tanh" else "2.0")
            case "floor", [x]:
                return f"(to_real (to_int {x}))"
            case "ceil", [x]:
                return f"(- (to_real (to_int (- {x}))))"
            case "abs", [x]:
                return f"(ite (< {x} 0.0) (- {x}) {x})"
            case (("min" | "max"), [best, *others]):
                for other in others:
                    best = f"(ite ({'<' if name == 'min' else '>'} {other} {best}) {other} {best})"
                return best
            case "factorial", [n]:
                needs.append(f"(and (is_int {n}) (>= {n} 0.0))")
                return self.factorial(n)
            case "binomial", [n, k]:
                needs.append(f"(and (is_int {n}) (is_int {k}) (>= {n} 0.0))")
                top, left, right = map(self.factorial, (n, k, f"(- {n} {k})"))
                return f"(ite (<= 0.0 {k} {n}) (/ {top} (* {left} {right})) 0.0)"
        return node(name, *args)
